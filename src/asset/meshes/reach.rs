//! Boxes from which a posed mesh's own box follows, without a visit to its vertices.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

use super::bounds::Bounds;
use super::geometry::Geometry;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reach {
    rest: Bounds,
    /// Each morph target that moves anything, and a box around its moves.
    morphs: Vec<(usize, Bounds)>,
    /// Each joint that carries anything, and a box around those vertices.
    joints: BTreeMap<u32, Bounds>,
}

impl Reach {
    pub fn of(geometry: &Geometry) -> Self {
        let targets = geometry.morphs.iter().enumerate().filter(|(_, morph)| !morph.moves.is_empty());
        // The vertices that a target leaves alone move by zero.
        let morphs =
            targets.map(|(target, it)| (target, Bounds::of(it.moves.iter().map(|it| it.position).chain([Vec3::ZERO]))));
        let mut joints = BTreeMap::new();
        for (vertex, position) in geometry.positions.iter().enumerate() {
            for (joint, _) in geometry.carriers(vertex) {
                let carried = joints.entry(joint).or_insert(Bounds::EMPTY);
                *carried = carried.union(Bounds::at(*position));
            }
        }
        Self { rest: Bounds::of(geometry.positions.iter().copied()), morphs: morphs.collect(), joints }
    }

    /// A skinned vertex is a weighted mean of where its joints put it, so a box around all of those holds it.
    pub fn posed(&self, morph_weights: &[f32], joint_matrices: &[Mat4]) -> Bounds {
        let moves = self.morphs.iter().filter_map(|(target, moves)| {
            morph_weights.get(*target).map(|weight| Bounds::of([moves.min * *weight, moves.max * *weight]))
        });
        let moved = moves.fold(Bounds::at(Vec3::ZERO), Bounds::swept);
        let carried = self.joints.iter().filter_map(|(joint, bounds)| {
            joint_matrices.get(*joint as usize).map(|matrix| bounds.swept(moved).transformed(*matrix))
        });
        // Vertices with no joints at all, in a mesh that is skinned elsewhere, go with the first joint.
        let whole = self.rest.swept(moved);
        carried.reduce(Bounds::union).unwrap_or(joint_matrices.first().map_or(whole, |first| whole.transformed(*first)))
    }
}
