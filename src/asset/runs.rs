//! Cuts a large section's triangles into runs, so that those out of view need not be drawn.
//!
//! Triangles keep their order, so how much is saved depends on how near to each other neighbours in it are.

use std::ops::Range;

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
