//! Morph targets, kept sparse: a face rig has hundreds, and each moves a few of the vertices.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What one vertex gains at weight 1.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Move {
    pub vertex: u32,
    pub position: Vec3,
    pub normal: Vec3,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Morph {
    #[serde(with = "crate::asset::parcel::plain")]
    pub moves: Vec<Move>,
    /// Otherwise the normals turn as the triangles do.
    pub has_normals: bool,
}

impl Morph {
    /// Leaves out what does not move, and takes a NaN for no move.
    pub fn new(moves: impl Iterator<Item = Move>, has_normals: bool) -> Self {
        let finite = |gain: Vec3| if gain.is_finite() { gain } else { Vec3::ZERO };
        let moves = moves.map(|it| Move { position: finite(it.position), normal: finite(it.normal), ..it });
        Self { moves: moves.filter(|it| it.position != Vec3::ZERO || it.normal != Vec3::ZERO).collect(), has_normals }
    }

    /// The same targets for new vertices, where vertex `n` is a copy of `sources[n]`.
    pub fn gather(morphs: &[Self], sources: &[u32]) -> Vec<Self> {
        if morphs.is_empty() {
            return Vec::new();
        }
        let mut copies: Vec<(u32, u32)> = sources.iter().copied().zip(0..).collect();
        copies.sort_unstable();
        let copied = |it: &Move| {
            let (it, later) = (*it, &copies[copies.partition_point(|(source, _)| *source < it.vertex)..]);
            let own = later.iter().take_while(move |(source, _)| *source == it.vertex);
            own.map(move |(_, vertex)| Move { vertex: *vertex, ..it })
        };
        morphs.iter().map(|it| Self { moves: it.moves.iter().flat_map(copied).collect(), ..*it }).collect()
    }
}
