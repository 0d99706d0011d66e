//! The joints that carry each vertex of a skinned mesh, in sets of four as GPUs and glTF have them.

use glam::Vec4;
use serde::{Deserialize, Serialize};

/// Of a vertex with more, the strongest are kept.
pub const MOST_JOINTS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Influences {
    pub joints: [u32; 4],
    pub weights: Vec4,
}

impl Influences {
    pub fn sole(joint: u32) -> Self {
        Self { joints: [joint; 4], weights: Vec4::X }
    }
}

/// As many sets as the vertex with the most joints needs. Each vertex has its strongest joint first, and weights that
/// add up to 1. `carriers` gives a vertex's joints and weights; if none has any weight, the first takes it all.
pub fn in_sets<I: Iterator<Item = (u32, f32)>>(count: usize, carriers: impl Fn(usize) -> I) -> Vec<Vec<Influences>> {
    let (mut sets, mut own) = (Vec::<Vec<Influences>>::new(), Vec::<(u32, f32)>::new());
    for vertex in 0..count {
        own.clear();
        own.extend(carriers(vertex));
        let first = own.first().map_or(0, |it| it.0);
        own.retain(|(_, weight)| *weight != 0.0);
        own.sort_by(|a, b| b.1.total_cmp(&a.1));
        own.truncate(MOST_JOINTS);
        let mut sum: f32 = own.iter().map(|it| it.1).sum();
        if !sum.is_normal() {
            (own, sum) = (vec![(first, 1.0)], 1.0);
        }
        sets.resize_with(sets.len().max(own.len().div_ceil(4)), || vec![Influences::default(); count]);
        for (slot, (joint, weight)) in own.iter().enumerate() {
            let set = &mut sets[slot / 4][vertex];
            (set.joints[slot % 4], set.weights[slot % 4]) = (*joint, weight / sum);
        }
    }
    sets
}
