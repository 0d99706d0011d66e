//! A garment as it is being made: the materials and twins that suit one mesh.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{NoFrustumCulling, RenderLayers, VisibilityRange};
use bevy::ecs::query::QueryData;
use bevy::light::NotShadowCaster;
use bevy::math::Affine3A;
use bevy::mesh::MeshTag;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;

use crate::garment::{Garment, OwnMaterial, Twin};
use crate::look::{Look, MaterialEntry, Role, Style};
use crate::placing::rows_of;
use crate::wardrobe::{Wardrobe, hash_of};
use crate::{LookMaterial, Wears, own};

/// An impostor's distance, for a mesh that has none.
const NEVER: f32 = 1e9;

/// One of the game's meshes.
#[derive(QueryData)]
pub(crate) struct Dressed {
    pub entity: Entity,
    pub mesh: &'static Mesh3d,
    pub standard: Option<&'static MeshMaterial3d<StandardMaterial>>,
    pub own: Option<&'static OwnMaterial>,
    pub garment: Option<&'static Garment>,
    pub skin: Option<&'static SkinnedMesh>,
    pub weights: Option<&'static MeshMorphWeights>,
    layers: Option<&'static RenderLayers>,
    tag: Option<&'static MeshTag>,
}

impl DressedItem<'_, '_> {
    /// Whether it is one material's share of a glTF file's mesh.
    pub fn is_primitive(&self) -> bool {
        self.mesh.0.path().and_then(|it| it.label()).is_some_and(|it| it.contains("/Primitive"))
    }
}

pub(crate) struct Fitting<'a, 'w, 's> {
    pub garment: Garment,
    pub mesh: DressedItem<'w, 's>,
    pub wearer: Entity,
    pub wears: &'a Wears,
    pub look: &'a Look,
    pub style: &'a Style,
    pub own: &'a StandardMaterial,
    /// Those that hold of the mesh and its material.
    pub facts: Vec<&'a str>,
    pub bounds: Aabb,
    pub world_from_mesh: Affine3A,
    pub pivot: Entity,
    pub pivot_from_mesh: Affine3A,
    /// It has one once its impostor is baked.
    pub impostor_distance: Option<f32>,
}

impl Fitting<'_, '_, '_> {
    pub fn material(&self, entry: &MaterialEntry) -> LookMaterial {
        let mut material = LookMaterial::new(self.look, entry, |fact| self.facts.contains(&fact));
        own::keep(&mut material, entry, self.own);
        let size = self.world_from_mesh.transform_vector3a(self.bounds.half_extents).length() * 2.0;
        let reach = self.pivot_from_mesh.transform_point3a(self.bounds.center).length()
            + self.pivot_from_mesh.transform_vector3a(self.bounds.half_extents).length();
        // In steps, so that copies of nearly one size share a material.
        let span = 1.25_f32.powf(size.max(1e-6).log(1.25).ceil());
        for (name, value) in
            [("toon_span", span), ("billboard_radius", reach), ("mask_number", (hash_of(self.wearer) % 24) as f32)]
        {
            entry.kept.contains(name).then(|| material.set(name, &[value]));
        }
        let rest = self.garment.rest.map_or(Affine3A::IDENTITY, |it| it.1);
        if entry.kept.contains("face_low") {
            let [first, second] = [self.bounds.min(), self.bounds.max()].map(|it| rest.transform_point3a(it));
            material.set("face_low", &first.min(second).to_array());
            material.set("face_high", &first.max(second).to_array());
        }
        rows_of("rest", rest)
            .into_iter()
            .chain(rows_of("object", self.pivot_from_mesh))
            .for_each(|(name, row)| material.set(&name, &row));
        if self.style.material(Role::Impostor).is_some() && self.impostor_distance.is_none() {
            material.set("impostor_distance", &[NEVER]);
        }
        self.wears.overrides.iter().for_each(|(name, values)| material.set(name, values));
        material.state.is_mirrored =
            self.world_from_mesh.matrix3.determinant() < 0.0 && !matches!(entry.role, Role::Flood | Role::Bake);
        material
    }

    pub fn kept(
        &mut self,
        material: LookMaterial,
        wardrobe: &mut Wardrobe,
        materials: &mut Assets<LookMaterial>,
    ) -> Handle<LookMaterial> {
        let by_overrides = self.wears.overrides.keys().any(|it| material.has(it)).then_some(self.wearer);
        let by_pivot = (self.pivot != self.mesh.entity && material.has("object_x")).then_some(self.mesh.entity);
        let by_head = material.has("head_x").then_some(self.mesh.entity);
        let handle = wardrobe.keep(materials, material, by_pivot.or(by_head).or(by_overrides));
        self.garment.materials.push(handle.clone());
        handle
    }

    /// The shaders may move vertices out of the mesh's own bounds.
    pub fn is_moved(&self) -> bool {
        self.style.turns || self.style.reach > 1.0
    }

    /// The distances at which the mesh itself shows.
    pub fn range(&self) -> Option<VisibilityRange> {
        self.impostor_distance.map(|it| VisibilityRange::abrupt(0.0, it))
    }

    /// A child of the mesh that draws another in the same pose.
    pub fn add_twin<'c>(
        &mut self,
        commands: &'c mut Commands,
        mesh: Handle<Mesh>,
        material: Handle<LookMaterial>,
    ) -> EntityCommands<'c> {
        let own = &self.mesh;
        let mut twin =
            commands.spawn((Twin, Mesh3d(mesh), MeshMaterial3d(material), ChildOf(own.entity), NotShadowCaster));
        twin.insert((own.layers.cloned().unwrap_or_default(), own.tag.cloned().unwrap_or_default()));
        twin.insert_if(NoFrustumCulling, || own.skin.is_some() || own.weights.is_some() || self.is_moved());
        own.skin.map(|it| twin.insert(it.clone()));
        own.weights.map(|it| twin.insert(it.clone()));
        self.range().map(|it| twin.insert(it));
        self.garment.twins.push(twin.id());
        twin
    }
}
