//! Vertices and triangles as importers and generators make them.

use anyhow::{Result, ensure};
use glam::{Mat4, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::morph::{Morph, Move};
use crate::asset::{Influences, parcel};

pub const MAX_TRIANGLES: usize = 50_000_000;

pub fn check_triangle_count(triangles: usize) -> Result<()> {
    ensure!(triangles <= MAX_TRIANGLES, "it has {triangles} triangles or more; the limit is 50 million");
    Ok(())
}

/// Every list but `positions` and `indices` may be empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Geometry {
    #[serde(with = "parcel::plain")]
    pub positions: Vec<Vec3>,
    #[serde(with = "parcel::plain")]
    pub normals: Vec<Vec3>,
    /// Along u, with the sign of the bitangent in w. Zero where the file gives none.
    #[serde(with = "parcel::plain")]
    pub tangents: Vec<Vec4>,
    /// What multiplies the line's width, where that has been painted.
    #[serde(with = "parcel::plain")]
    pub widths: Vec<f32>,
    /// With v pointing down the image.
    pub uvs: [Vec<Vec2>; 2],
    /// Linear.
    #[serde(with = "parcel::plain")]
    pub colors: Vec<Vec4>,
    /// Each set has an entry for every vertex.
    pub influences: Vec<Vec<Influences>>,
    pub morphs: Vec<Morph>,
    #[serde(with = "parcel::plain")]
    pub indices: Vec<u32>,
}

impl Geometry {
    pub fn check(&self) -> Result<()> {
        let count = self.positions.len();
        check_triangle_count(self.indices.len() / 3)?;
        if let Some(index) = self.indices.iter().find(|index| **index as usize >= count) {
            anyhow::bail!("a triangle uses vertex {index}, but there are only {count}");
        }
        ensure!(self.positions.iter().all(|it| it.abs().cmplt(Vec3::splat(1e15)).all()), "a vertex is NaN or infinite");
        let own = [self.normals.len(), self.uvs[0].len(), self.uvs[1].len(), self.colors.len()];
        ensure!(own.iter().all(|length| *length == 0 || *length == count), "its vertex attributes differ in length");
        Ok(())
    }

    pub fn is_skinned(&self) -> bool {
        !self.influences.is_empty()
    }

    /// Each joint that has a share in a vertex, and that share.
    pub fn carriers(&self, vertex: usize) -> impl Iterator<Item = (u32, f32)> {
        let sets = self.influences.iter().map(move |set| set[vertex]);
        sets.flat_map(|it| it.joints.into_iter().zip(it.weights.to_array())).filter(|(_, weight)| *weight != 0.0)
    }

    /// The positions after some morph targets, each by its number and weight, and then any joints.
    pub fn deformed(&self, morphs: impl Iterator<Item = (usize, f32)>, joints: &[Mat4]) -> Vec<Vec3> {
        let mut posed = self.positions.clone();
        for (target, weight) in morphs {
            self.morphs[target].moves.iter().for_each(|it| posed[it.vertex as usize] += it.position * weight);
        }
        for (vertex, position) in posed.iter_mut().enumerate().filter(|_| !joints.is_empty()) {
            *position = (self.blend_of(joints, vertex) * position.extend(1.0)).truncate();
        }
        posed
    }

    /// The weighted sum of the matrices of a vertex's joints.
    pub fn blend_of(&self, joints: &[Mat4], vertex: usize) -> Mat4 {
        self.carriers(vertex).map(|(joint, weight)| joints[(joint as usize).min(joints.len() - 1)] * weight).sum()
    }

    /// Draws each island of UVs in by a hair, so that rounding at its edge cannot reach the next cell of an atlas.
    /// That is never more than a small part of one of the `texels` across it.
    pub fn inset_uvs(&mut self, texels: u32) {
        const SHARE: f32 = 1.0 / 256.0;
        let most = 1.0 / (16.0 * texels as f32);
        for uvs in self.uvs.iter_mut().filter(|it| !it.is_empty()) {
            let mut middles = vec![Vec3::ZERO; uvs.len()];
            for corners in self.indices.as_chunks::<3>().0 {
                let middle = corners.iter().map(|it| uvs[*it as usize]).sum::<Vec2>() / 3.0;
                corners.iter().for_each(|it| middles[*it as usize] += middle.extend(1.0));
            }
            for (uv, sum) in uvs.iter_mut().zip(middles).filter(|(_, sum)| sum.z > 0.0) {
                *uv += ((sum.truncate() / sum.z - *uv) * SHARE).clamp_length_max(most);
            }
        }
    }

    pub fn bends(&self) -> bool {
        !(self.influences.is_empty() && self.morphs.is_empty())
    }

    /// New geometry whose vertex `n` is vertex `sources[n]` of this one.
    pub fn gather(&self, sources: &[u32], indices: Vec<u32>) -> Self {
        fn pick<T: Copy>(values: &[T], sources: &[u32]) -> Vec<T> {
            if values.is_empty() { Vec::new() } else { sources.iter().map(|at| values[*at as usize]).collect() }
        }
        Self {
            positions: pick(&self.positions, sources),
            normals: pick(&self.normals, sources),
            tangents: pick(&self.tangents, sources),
            widths: pick(&self.widths, sources),
            uvs: [pick(&self.uvs[0], sources), pick(&self.uvs[1], sources)],
            colors: pick(&self.colors, sources),
            influences: self.influences.iter().map(|set| pick(set, sources)).collect(),
            morphs: Morph::gather(&self.morphs, sources),
            indices,
        }
    }

    /// Triangles that share no vertices, with one for each of `corners`.
    pub fn gather_corners(&self, corners: &[u32]) -> Self {
        self.gather(corners, (0..corners.len() as u32).collect())
    }

    pub fn without_unused_vertices(self) -> Self {
        let mut renumbered = vec![u32::MAX; self.positions.len()];
        let mut sources = Vec::new();
        for index in &self.indices {
            if renumbered[*index as usize] == u32::MAX {
                renumbered[*index as usize] = sources.len() as u32;
                sources.push(*index);
            }
        }
        if sources.len() == self.positions.len() {
            return self;
        }
        self.gather(&sources, self.indices.iter().map(|index| renumbered[*index as usize]).collect())
    }

    /// Joins two, giving neutral values to whichever lacks an attribute.
    pub fn append(&mut self, other: Self) {
        fn join<T: Clone>(own: &mut Vec<T>, other: Vec<T>, (before, after): (usize, usize), neutral: T) {
            if !own.is_empty() || !other.is_empty() {
                own.resize(before, neutral.clone());
                own.extend(other);
                own.resize(after, neutral);
            }
        }
        if self.positions.is_empty() {
            *self = other;
            return;
        }
        let counts = (self.positions.len(), self.positions.len() + other.positions.len());
        self.indices.extend(other.indices.iter().map(|index| index + counts.0 as u32));
        self.positions.extend(other.positions);
        join(&mut self.normals, other.normals, counts, Vec3::Y);
        self.uvs.iter_mut().zip(other.uvs).for_each(|(own, other)| join(own, other, counts, Vec2::ZERO));
        join(&mut self.tangents, other.tangents, counts, Vec4::ZERO);
        join(&mut self.widths, other.widths, counts, 1.0);
        join(&mut self.colors, other.colors, counts, Vec4::ONE);
        self.influences.resize(self.influences.len().max(other.influences.len()), Vec::new());
        let mut sets = other.influences.into_iter();
        for (number, own) in self.influences.iter_mut().enumerate() {
            let neutral = if number == 0 { Influences::sole(0) } else { Influences::default() };
            join(own, sets.next().unwrap_or_default(), counts, neutral);
        }
        self.morphs.resize(self.morphs.len().max(other.morphs.len()), Morph::default());
        for (own, other) in self.morphs.iter_mut().zip(other.morphs) {
            own.moves.extend(other.moves.iter().map(|it| Move { vertex: it.vertex + counts.0 as u32, ..*it }));
            own.has_normals |= other.has_normals;
        }
    }
}
