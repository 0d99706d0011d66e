//! Finds the edges where a hull pushed along welded normals falls short of its width.

use glam::Vec3;
use rayon::prelude::*;

use super::Mesh;

/// A welded normal this far from a face (14°) costs 3% of the width.
const LEAST_COSINE: f32 = 0.97;
/// Faces closer to flat than this never show a silhouette between them.
const FLAT_COSINE: f32 = 0.99999;

/// An edge's two ends, then the far corner of each of its triangles. An open edge has the same corner twice.
pub type Crease = [u32; 4];

impl Mesh {
    /// The creases of each section.
    pub fn creases(&self) -> Vec<Vec<Crease>> {
        let (positions, indices) = (&self.geometry.positions, &self.geometry.indices);
        let vertex = |corner: u32, step: u32| indices[(corner - corner % 3 + (corner + step) % 3) as usize];
        let position = |vertex: u32| positions[vertex as usize];
        let normal = |corner: u32| {
            let [a, b, c] = [0, 1, 2].map(|step| position(vertex(corner, step)));
            (b - a).normalize_or_zero().cross((c - a).normalize_or_zero()).normalize_or_zero()
        };
        let with_area = (0..indices.len() as u32).into_par_iter().filter(|corner| normal(*corner) != Vec3::ZERO);
        let ends = |corner: u32| [0, 1].map(|step| self.weld[vertex(corner, step) as usize]);
        let mut edges: Vec<[u32; 3]> = with_area
            .map(|corner| (ends(corner), corner))
            .map(|([a, b], corner)| [a.min(b), a.max(b), corner])
            .collect();
        edges.par_sort_unstable();

        let bends = !self.geometry.joints.is_empty() || !self.geometry.morphs.is_empty();
        let mut creases = vec![Vec::new(); self.sections.len()];
        let far_corner = |edge: &[u32; 3]| self.weld[vertex(edge[2], 2) as usize];
        for sharing in edges.chunk_by_mut(|a, b| a[..2] == b[..2]) {
            // Two faces that each have a twin on their back still make one pair.
            sharing.sort_by_key(far_corner);
            let is_doubled =
                sharing.len() == 4 && sharing.chunks(2).all(|twins| far_corner(&twins[0]) == far_corner(&twins[1]));
            let sharing = if is_doubled { &sharing[1..3] } else { &sharing[..] };
            // Where three or more faces meet there is no one pair, so each is treated as open.
            let pairs = sharing
                .chunks(if sharing.len() == 2 { 2 } else { 1 })
                .map(|pair| (pair[0][2], pair[pair.len() - 1][2]));
            for (own, other) in pairs {
                let crease = [vertex(own, 0), vertex(own, 1), vertex(own, 2), vertex(other, 2)];
                let faces = [normal(own), normal(other)];
                let strays =
                    |end: &u32| faces.iter().any(|face| face.dot(self.welded_normals[*end as usize]) < LEAST_COSINE);
                let concave = faces[0].dot(position(crease[3]) - position(crease[0])) > 0.0;
                let cosine = faces[0].dot(faces[1]);
                let can_show = bends || is_doubled || (cosine < FLAT_COSINE && (!concave || cosine < -0.999));
                if own == other || (can_show && crease[..2].iter().any(strays)) {
                    creases[self.sections.partition_point(|section| section.indices.end <= own)].push(crease);
                }
            }
        }
        creases
    }
}
