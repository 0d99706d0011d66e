//! Where a mesh lies in the thing that wears a look, and which of the look's parts it is.

use bevy::ecs::system::SystemParam;
use bevy::gltf::GltfMaterialName;
use bevy::math::Affine3A;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

use crate::look::{Look, Style};
use crate::material::{self, LookMaterial};

/// On a billboard's mesh that is not its own pivot.
#[derive(Component)]
pub(crate) struct TurnsAbout {
    pub pivot: Entity,
    pub materials: Vec<AssetId<LookMaterial>>,
}

/// On a mesh that has a face.
#[derive(Component)]
pub(crate) struct FollowsHead {
    /// From the mesh at rest to its wearer.
    pub rest: Affine3A,
    pub materials: Vec<AssetId<LookMaterial>>,
}

/// In a pattern `*` stands for any text, and `\*` for a star.
fn fits(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.replace("\\*", "\0"), name.replace('*', "\0"));
    let [start, middle @ .., end] = &Vec::from_iter(pattern.split('*'))[..] else { return pattern == name };
    let between = name.strip_prefix(start).and_then(|it| it.strip_suffix(end));
    between.and_then(|it| middle.iter().try_fold(it, |left, word| Some(left.split_once(word)?.1))).is_some()
}

pub(crate) fn rows_of(prefix: &str, matrix: Affine3A) -> [(String, [f32; 4]); 3] {
    [("x", 0), ("y", 1), ("z", 2)]
        .map(|(axis, row)| (format!("{prefix}_{axis}"), Mat4::from(matrix).row(row).to_array()))
}

#[derive(SystemParam)]
pub(crate) struct Tree<'w, 's> {
    pub parents: Query<'w, 's, &'static ChildOf>,
    transforms: Query<'w, 's, &'static Transform>,
    names: Query<'w, 's, &'static Name>,
    material_names: Query<'w, 's, &'static GltfMaterialName>,
    skins: Query<'w, 's, &'static SkinnedMesh>,
    bind_poses: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
}

impl Tree<'_, '_> {
    /// The entity itself comes first.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::once(entity).chain(self.parents.iter_ancestors(entity))
    }

    /// From local transforms, because a new entity has no global one yet. With no `ancestor` it goes to the world.
    pub fn matrix(&self, entity: Entity, ancestor: Option<Entity>) -> Affine3A {
        let steps = self.lineage(entity).take_while(|it| Some(*it) != ancestor).flat_map(|it| self.transforms.get(it));
        steps.fold(Affine3A::IDENTITY, |inner, it| it.compute_affine() * inner)
    }

    pub fn ancestor_named(&self, mesh: Entity, wearer: Entity, pattern: &str) -> Option<Entity> {
        let mut within = self.lineage(mesh).take_while(|it| *it != wearer).chain([wearer]);
        within.find(|it| fits(pattern, self.names.get(*it).map_or("", Name::as_str)))
    }

    pub fn style_for<'a>(&self, look: &'a Look, mesh: Entity, wearer: Entity) -> Option<&'a Style> {
        let material = self.material_names.get(mesh).map_or("", |it| &it.0);
        let applying = Vec::from_iter((0..look.parts.len()).filter(|place| {
            let part = &look.parts[*place];
            let node_fits = part.node.is_empty() || self.ancestor_named(mesh, wearer, &part.node).is_some();
            node_fits && (part.material.is_empty() || fits(&part.material, material))
        }));
        look.styles.iter().find(|it| it.parts == applying).or(look.styles.first())
    }

    /// From a skinned mesh as its head has moved it, to the same at rest.
    fn undo_head(&self, mesh: Entity) -> Option<Affine3A> {
        let skin = self.skins.get(mesh).ok()?;
        let is_head = |joint: &Entity| self.names.get(*joint).is_ok_and(|it| it.to_lowercase().contains("head"));
        let head = skin.joints.iter().position(is_head).unwrap_or(0);
        let joint_from_mesh = Affine3A::from_mat4(*self.bind_poses.get(&skin.inverse_bindposes)?.get(head)?);
        Some((self.matrix(*skin.joints.get(head)?, None) * joint_from_mesh).inverse() * self.matrix(mesh, None))
    }

    /// From a mesh at rest to its wearer, in metres.
    pub fn rest_matrix(&self, mesh: Entity, wearer: Entity) -> Affine3A {
        let by_skin = self.skins.get(mesh).ok().and_then(|skin| {
            let joint_from_mesh = Affine3A::from_mat4(*self.bind_poses.get(&skin.inverse_bindposes)?.first()?);
            let wearer_from_joint = self.matrix(wearer, None).inverse() * self.matrix(*skin.joints.first()?, None);
            Some(squared_up(wearer_from_joint * joint_from_mesh))
        });
        let size = self.matrix(wearer, None).to_scale_rotation_translation().0.abs();
        Affine3A::from_scale(size) * by_skin.unwrap_or_else(|| self.matrix(mesh, Some(wearer)))
    }
}

/// A skin's first joint says how large its rest pose is and which way is up. This takes out whatever a clip has added.
fn squared_up(matrix: Affine3A) -> Affine3A {
    let nearest_axis = |it: Vec3| Vec3::AXES[it.abs().max_position()] * it.signum();
    let [x, y, z] = Vec3::AXES.map(|axis| matrix.transform_vector3(axis));
    let up = nearest_axis(y);
    let right = nearest_axis(x.reject_from_normalized(up));
    Affine3A::from_mat3(Mat3::from_cols(right * x.length(), up * y.length(), right.cross(up) * z.length()))
}

pub(crate) fn follow_pivots(
    meshes: Query<(Entity, &TurnsAbout)>,
    tree: Tree,
    mut materials: ResMut<Assets<LookMaterial>>,
) {
    for (mesh, turning) in &meshes {
        for (name, row) in rows_of("object", tree.matrix(mesh, Some(turning.pivot))) {
            turning.materials.iter().for_each(|id| material::update(&mut materials, *id, &name, row));
        }
    }
}

pub(crate) fn follow_heads(
    meshes: Query<(Entity, &FollowsHead)>,
    tree: Tree,
    mut materials: ResMut<Assets<LookMaterial>>,
) {
    for (mesh, face) in &meshes {
        for (name, row) in rows_of("head", face.rest * tree.undo_head(mesh).unwrap_or_default()) {
            face.materials.iter().for_each(|id| material::update(&mut materials, *id, &name, row));
        }
    }
}
