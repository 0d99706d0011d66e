//! Cuts a large section's triangles into runs, so that those out of view need not be drawn.
//!
//! A file's triangles keep their order, so how much is saved depends on that. Generated landscapes are put in a good one.

use std::ops::Range;

use glam::Vec3;

use super::{Bounds, Mesh};

const LEAST_TRIANGLES: usize = 256;
const MOST_RUNS: usize = 256;

pub struct Run {
    pub indices: Range<u32>,
    /// At rest, in the mesh's own space.
    pub bounds: Bounds,
}

impl Mesh {
    /// Fewer triangles are drawn sooner than they are culled.
    pub fn is_worth_cutting(&self, section: usize) -> bool {
        self.sections[section].indices.len() / 3 >= 16 * LEAST_TRIANGLES
    }

    pub fn runs(&self, section: usize) -> Vec<Run> {
        let whole = &self.sections[section].indices;
        let length = 3 * (whole.len() / 3).div_ceil(MOST_RUNS).max(LEAST_TRIANGLES);
        let run = |start: u32| {
            let indices = start..whole.end.min(start + length as u32);
            let vertices = &self.geometry.indices[indices.start as usize..indices.end as usize];
            Run { indices, bounds: Bounds::of(vertices.iter().map(|it| self.geometry.positions[*it as usize])) }
        };
        whole.clone().step_by(length).map(run).collect()
    }
}

/// Reorders triangles so that each run is a patch, by halving the longest side again and again.
pub fn gather_neighbours(indices: &mut [u32], positions: &[Vec3]) {
    let runs = indices.len().div_ceil(3 * LEAST_TRIANGLES);
    if runs <= 1 {
        return meshopt::optimize_vertex_cache_in_place(indices, positions.len());
    }
    let axis = Bounds::of(indices.iter().map(|it| positions[*it as usize])).size().max_position();
    let place = |triangle: &[u32; 3]| triangle.iter().map(|it| positions[*it as usize][axis]).sum::<f32>();
    let half = runs / 2 * LEAST_TRIANGLES;
    indices.as_chunks_mut::<3>().0.select_nth_unstable_by(half, |a, b| place(a).total_cmp(&place(b)));
    let (first, second) = indices.split_at_mut(3 * half);
    gather_neighbours(first, positions);
    gather_neighbours(second, positions);
}
