//! Cuts a large section's triangles into runs of neighbours, so that those out of view need not be drawn.
//!
//! Level ground gets runs of its own, since a triplanar top set may cover it whole.

use std::ops::Range;

use glam::Vec3;

use super::{Bounds, Mesh};

const LEAST_TRIANGLES: usize = 128;
const MOST_RUNS: usize = 256;
/// Past this many, a new order takes too long to find and too much memory. Dense meshes tend to have a fair one.
const MOST_REORDERED: usize = 250_000;
/// The cosine of 22°.
const LEVEL: f32 = 0.927;

pub struct Run {
    pub indices: Range<u32>,
    /// Around its positions and around its normals: at rest, in the mesh's own space.
    pub bounds: Bounds,
    pub normals: Bounds,
}

/// A section's indices in a new order, and the runs of them.
pub struct Reordered {
    pub indices: Vec<u32>,
    runs: Vec<Range<u32>>,
}

#[derive(Clone, Copy)]
struct Triangle {
    number: usize,
    centre: Vec3,
}

/// Halves a group across its longest side, again and again, until none has more than `most`.
fn add_groups(triangles: &mut [Triangle], most: usize, groups: &mut Vec<Vec<usize>>) {
    if triangles.len() <= most {
        let mut numbers = Vec::from_iter(triangles.iter().map(|it| it.number));
        // The mesh's own order may have been chosen to reuse vertices.
        numbers.sort_unstable();
        return groups.extend(Some(numbers).filter(|it| !it.is_empty()));
    }
    let (axis, half) = (Bounds::of(triangles.iter().map(|it| it.centre)).size().max_position(), triangles.len() / 2);
    triangles.select_nth_unstable_by(half, |a, b| a.centre[axis].total_cmp(&b.centre[axis]));
    let (near, far) = triangles.split_at_mut(half);
    [near, far].into_iter().for_each(|half| add_groups(half, most, groups));
}

impl Mesh {
    /// Fewer triangles are drawn sooner than they are culled.
    pub fn is_worth_cutting(&self, section: usize) -> bool {
        self.triangles_of(section).len() >= 32 * LEAST_TRIANGLES
    }

    /// Triangles to a run.
    fn run_length(&self, section: usize) -> usize {
        self.triangles_of(section).len().div_ceil(MOST_RUNS).max(LEAST_TRIANGLES)
    }

    /// `None` if it has too many triangles.
    pub fn reordered(&self, section: usize) -> Option<Reordered> {
        let (geometry, triangles) = (&self.geometry, self.triangles_of(section));
        if triangles.len() > MOST_REORDERED {
            return None;
        }
        let (mut by_slope, mut groups) = ([Vec::new(), Vec::new()], Vec::new());
        for (number, corners) in triangles.iter().enumerate() {
            let is_level = corners.iter().all(|it| geometry.normals[*it as usize].y >= LEVEL);
            let centre = corners.iter().map(|it| geometry.positions[*it as usize] / 3.0).sum();
            by_slope[usize::from(is_level)].push(Triangle { number, centre });
        }
        by_slope.iter_mut().for_each(|triangles| add_groups(triangles, self.run_length(section), &mut groups));

        let (mut indices, mut runs) = (Vec::new(), Vec::new());
        for group in groups {
            let start = indices.len() as u32;
            indices.extend(group.into_iter().flat_map(|number| triangles[number]));
            runs.push(start..indices.len() as u32);
        }
        Some(Reordered { indices, runs })
    }

    /// They are of the `reordered` indices, or else of the mesh's own.
    pub fn runs(&self, section: usize, reordered: Option<&Reordered>) -> Vec<Run> {
        let all = reordered.map_or(&self.geometry.indices, |it| &it.indices);
        let run = |indices: Range<u32>| {
            let vertices = &all[indices.start as usize..indices.end as usize];
            let around = |vectors: &[Vec3]| Bounds::of(vertices.iter().map(|it| vectors[*it as usize]));
            Run { indices, bounds: around(&self.geometry.positions), normals: around(&self.geometry.normals) }
        };
        if let Some(reordered) = reordered {
            return reordered.runs.iter().cloned().map(run).collect();
        }
        let (whole, length) = (&self.sections[section].indices, 3 * self.run_length(section));
        whole.clone().step_by(length).map(|start| run(start..whole.end.min(start + length as u32))).collect()
    }
}
