//! Puts a look on one mesh.

use bevy::camera::primitives::MeshAabb;
use bevy::camera::visibility::{NoFrustumCulling, RenderLayers, VisibilityRange};
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;

use crate::fitting::{Dressed, DressedItem, Fitting};
use crate::garment::{self, Garment, OwnMaterial, cut_of, lend};
use crate::impostor::Impostor;
use crate::look::{Look, Role, Strips};
use crate::placing::{FollowsHead, Tree, TurnsAbout};
use crate::wardrobe::{Wardrobe, hash_of};
use crate::weld::Weld;
use crate::{LookMaterial, Wears, hull, own};

/// What a tailor reads.
#[derive(SystemParam)]
pub(crate) struct Game<'w, 's> {
    tree: Tree<'w, 's>,
    children: Query<'w, 's, &'static Children>,
    wearers: Query<'w, 's, &'static Wears>,
    dressed: Query<'w, 's, Dressed>,
    looks: Res<'w, Assets<Look>>,
    own_materials: Res<'w, Assets<StandardMaterial>>,
}

#[derive(SystemParam)]
pub(crate) struct Tailor<'w, 's> {
    commands: Commands<'w, 's>,
    wardrobe: ResMut<'w, Wardrobe>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<LookMaterial>>,
}

/// A mesh goes on waiting until its assets have loaded.
pub(crate) fn dress(mut tailor: Tailor, game: Game, plain: Local<StandardMaterial>) {
    for mesh in std::mem::take(&mut tailor.wardrobe.waiting).into_iter().flat_map(|it| game.dressed.get(it)) {
        let entity = mesh.entity;
        if tailor.dress(&game, mesh, &plain).is_none() {
            tailor.wardrobe.waiting.insert(entity);
        }
    }
}

fn is_readable(mesh: &Mesh) -> bool {
    mesh.primitive_topology() == PrimitiveTopology::TriangleList && mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).is_ok()
}

impl Tailor<'_, '_> {
    fn dress(&mut self, game: &Game, mesh: DressedItem, plain: &StandardMaterial) -> Option<()> {
        let (entity, handle) = (mesh.entity, mesh.standard.map(|it| it.0.clone()).or(mesh.own.map(|it| it.0.clone())));
        let wearer = game.tree.lineage(entity).find_map(|it| Some((it, game.wearers.get(it).ok()?)));
        let shape = self.meshes.get(mesh.mesh);
        let Some((wearer, wears)) = wearer.filter(|_| shape.is_none_or(is_readable)) else {
            self.commands.entity(entity).queue(garment::take_off);
            self.give_back(&mesh);
            return Some(());
        };
        let (shape, look) = (shape?, game.looks.get(&wears.look)?);
        let (style, bounds) = (game.tree.style_for(look, entity, wearer)?, shape.compute_aabb().unwrap_or_default());
        let own = handle.as_ref().map_or(Some(plain), |it| game.own_materials.get(it))?;

        let named = (!style.pivot.is_empty()).then(|| game.tree.ancestor_named(entity, wearer, &style.pivot)).flatten();
        let pivot = if style.turns { named.unwrap_or(wearer) } else { entity };
        let holds = |fact: &&str| match *fact {
            "OWN_CARD" => bounds.half_extents.min_element() <= bounds.half_extents.max_element() * 1e-3,
            "OWN_SPACE" => pivot != entity,
            _ => own::holds(fact, own, shape),
        };
        let asked = style.materials.iter().flat_map(|it| it.facts.iter().chain(it.states.iter().map(|it| &it.fact)));
        let rest = mesh.garment.and_then(|it| it.rest).filter(|it| it.0 == wearer);
        let garment = Garment {
            sources: [wears.look.id().untyped(), mesh.mesh.id().untyped()]
                .into_iter()
                .chain(handle.as_ref().map(|it| it.id().untyped()))
                .collect(),
            cut: cut_of(wearer, wears),
            rest: rest.or_else(|| Some((wearer, game.tree.rest_matrix(entity, wearer)))),
            ..default()
        };
        let fitting = Fitting {
            facts: asked.map(String::as_str).chain(["OWN_CARD"]).filter(holds).collect(),
            world_from_mesh: game.tree.matrix(entity, None),
            pivot_from_mesh: game.tree.matrix(entity, Some(pivot)),
            impostor_distance: None,
            garment,
            mesh,
            wearer,
            wears,
            look,
            style,
            own,
            bounds,
            pivot,
        };
        self.sew(game, fitting, handle)
    }

    fn give_back(&mut self, mesh: &DressedItem) {
        if let Some(own) = mesh.own {
            self.commands.entity(mesh.entity).remove::<OwnMaterial>().insert_if_new(MeshMaterial3d(own.0.clone()));
        }
    }

    /// `own` is absent where the game has a material of its own making, which then draws the surface.
    fn sew(&mut self, game: &Game, mut fitting: Fitting, own: Option<Handle<StandardMaterial>>) -> Option<()> {
        let (entity, style) = (fitting.mesh.entity, fitting.style);
        let hull = if fitting.wears.shows_line && style.material(Role::Line).is_some() {
            Some(self.hull(game, &fitting)?)
        } else {
            None
        };
        self.add_impostor(&mut fitting);
        if let Some((mesh, entry)) = hull.zip(style.material(Role::Line)) {
            let material = fitting.kept(fitting.material(entry), &mut self.wardrobe, &mut self.materials);
            fitting.add_twin(&mut self.commands, mesh, material);
        }
        self.add_mask(&mut fitting);
        let entry = style.material(Role::Unlit).filter(|_| fitting.own.unlit).or(style.material(Role::Surface));
        let surface = entry.filter(|_| own.is_some()).map(|it| fitting.material(it));
        let casts_shadow = surface.as_ref().is_none_or(|it| it.state.casts_shadow);
        let surface = surface.map(|it| fitting.kept(it, &mut self.wardrobe, &mut self.materials));
        let own = own.filter(|_| surface.is_some() || style.materials.is_empty());
        if own.is_none() {
            self.give_back(&fitting.mesh);
        }

        let (range, is_moved) = (fitting.range(), fitting.is_moved());
        let turning =
            TurnsAbout { pivot: fitting.pivot, materials: fitting.garment.materials.iter().map(Handle::id).collect() };
        let rest = fitting.garment.rest.map(|it| it.1).filter(|_| entry.is_some_and(|it| it.kept.contains("head_x")));
        let face = rest.map(|rest| FollowsHead { rest, materials: turning.materials.clone() });
        let mut mesh = self.commands.entity(entity);
        mesh.queue(garment::take_off).insert(fitting.garment);
        own.map(|it| mesh.remove::<MeshMaterial3d<StandardMaterial>>().insert(OwnMaterial(it)));
        surface.map(|it| mesh.queue(lend(MeshMaterial3d(it))));
        range.map(|it| mesh.queue(lend(it)));
        is_moved.then(|| mesh.queue(lend(NoFrustumCulling)));
        (!casts_shadow).then(|| mesh.queue(lend(NotShadowCaster)));
        face.map(|it| mesh.queue(lend(it)));
        (turning.pivot != entity).then(|| mesh.queue(lend(turning)));
        Some(())
    }

    /// glTF's loader makes a mesh of each material of a node. Their hulls have to meet.
    fn hull(&mut self, game: &Game, fitting: &Fitting) -> Option<Handle<Mesh>> {
        let (own, settings) = (fitting.mesh.mesh.id(), &fitting.style.hull);
        let parent = game.tree.parents.get(fitting.mesh.entity).ok().filter(|_| fitting.mesh.is_primitive());
        let siblings = parent
            .into_iter()
            .flat_map(|it| game.children.get(it.parent()))
            .flatten()
            .flat_map(|it| game.dressed.get(*it));
        let others = siblings.filter(|it| it.is_primitive() && it.mesh.id() != own).map(|it| it.mesh.id());
        let ids = Vec::from_iter(others.chain([own]));
        let has_creases =
            settings.strips == Strips::All || (settings.strips == Strips::Cards && fitting.facts.contains(&"OWN_CARD"));
        let cut =
            (settings.has_shell, settings.is_welded, settings.second_uvs, settings.inner_angle.to_bits(), has_creases);
        let key = (own, hash_of((&ids, cut)));
        if !self.wardrobe.hulls.contains_key(&key) {
            let mut meshes = ids.iter().map(|it| self.meshes.get(*it)).collect::<Option<Vec<_>>>()?;
            meshes.retain(|it| is_readable(it));
            let hull = hull::build(meshes.last()?, &Weld::new(&meshes), meshes.len() - 1, settings, has_creases);
            self.wardrobe.hulls.insert(key, self.meshes.add(hull));
        }
        self.wardrobe.hulls.get(&key).cloned()
    }

    fn add_mask(&mut self, fitting: &mut Fitting) {
        let entries = fitting.style.material(Role::Flood).zip(fitting.style.material(Role::Mask));
        let Some((flood, mask)) = entries.filter(|_| fitting.wears.shows_line) else { return };
        let [flood, mask] =
            [flood, mask].map(|it| fitting.kept(fitting.material(it), &mut self.wardrobe, &mut self.materials));
        let layer = self.wardrobe.floods.get(&flood.id()).copied().unwrap_or_else(|| self.wardrobe.take_layer());
        self.wardrobe.floods.insert(flood.id(), layer);
        fitting
            .add_twin(&mut self.commands, fitting.mesh.mesh.0.clone(), mask)
            .insert(RenderLayers::none().with(layer));
    }

    /// A mesh that bends stays a mesh.
    fn add_impostor(&mut self, fitting: &mut Fitting) {
        let entries = fitting.style.material(Role::Bake).zip(fitting.style.material(Role::Impostor));
        let Some((bake, entry)) = entries.filter(|_| fitting.mesh.skin.is_none() && fitting.mesh.weights.is_none())
        else {
            return;
        };
        let (mut bake, mesh) = (fitting.material(bake), &fitting.mesh.mesh.0);
        let ball = Vec3::from(fitting.bounds.center).extend(fitting.bounds.half_extents.length()).to_array();
        bake.set("atlas_ball", &ball);
        let bake = self.wardrobe.keep(&mut self.materials, bake, None);
        let (key, resolution) =
            ((mesh.id(), hash_of((&bake, fitting.style.bake_resolution))), fitting.style.bake_resolution);
        let impostor =
            self.wardrobe.impostors.entry(key).or_insert_with(|| Impostor::new(mesh.clone(), bake, resolution));
        let Some((quad, [colors, normals])) = impostor.baked_for(fitting.mesh.entity) else { return };

        fitting.impostor_distance = Some(0.0);
        let mut material = fitting.material(entry);
        material.set("atlas_ball", &ball);
        material.set_map("atlas_color_map", Some(&colors));
        material.set_map("atlas_normal_map", Some(&normals));
        fitting.impostor_distance = Some(material.get::<1>("impostor_distance")[0]);
        let casts_shadow = material.state.casts_shadow;
        let material = fitting.kept(material, &mut self.wardrobe, &mut self.materials);
        let mut twin = fitting.add_twin(&mut self.commands, quad, material);
        twin.remove::<VisibilityRange>().insert(NoFrustumCulling);
        casts_shadow.then(|| twin.remove::<NotShadowCaster>());
    }
}
