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

pub struct Runs {
    /// The indices that the runs are of, if those are not the mesh's own.
    pub reordered: Option<Vec<u32>>,
    pub runs: Vec<Run>,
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
        self.sections[section].indices.len() / 3 >= 32 * LEAST_TRIANGLES
    }

    pub fn runs(&self, section: usize) -> Runs {
        let whole = &self.sections[section].indices;
        let own = &self.geometry.indices[whole.start as usize..whole.end as usize];
        let (triangles, _) = own.as_chunks::<3>();
        let length = triangles.len().div_ceil(MOST_RUNS).max(LEAST_TRIANGLES);
        if triangles.len() > MOST_REORDERED {
            return Runs { reordered: None, runs: self.runs_of(own.chunks(3 * length), whole.start) };
        }
        let groups = self.neighbours(triangles, length).into_iter();
        let groups =
            Vec::from_iter(groups.map(|it| Vec::from_iter(it.into_iter().flat_map(|number| triangles[number]))));
        Runs { runs: self.runs_of(groups.iter().map(Vec::as_slice), 0), reordered: Some(groups.concat()) }
    }

    /// The triangles' numbers, in groups of at most `length`.
    fn neighbours(&self, triangles: &[[u32; 3]], length: usize) -> Vec<Vec<usize>> {
        let (geometry, mut by_slope, mut groups) = (&self.geometry, [Vec::new(), Vec::new()], Vec::new());
        for (number, corners) in triangles.iter().enumerate() {
            let is_level = corners.iter().all(|it| geometry.normals[*it as usize].y >= LEVEL);
            let centre = corners.iter().map(|it| geometry.positions[*it as usize] / 3.0).sum();
            by_slope[usize::from(is_level)].push(Triangle { number, centre });
        }
        by_slope.iter_mut().for_each(|triangles| add_groups(triangles, length, &mut groups));
        groups
    }

    /// `groups` lie end to end, from the index numbered `end`.
    fn runs_of<'a>(&self, groups: impl Iterator<Item = &'a [u32]>, mut end: u32) -> Vec<Run> {
        let run = |vertices: &[u32]| {
            let around = |vectors: &[Vec3]| Bounds::of(vertices.iter().map(|it| vectors[*it as usize]));
            let start = end;
            end += vertices.len() as u32;
            Run {
                indices: start..end,
                bounds: around(&self.geometry.positions),
                normals: around(&self.geometry.normals),
            }
        };
        groups.map(run).collect()
    }
}
