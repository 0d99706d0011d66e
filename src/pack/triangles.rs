//! Counts what a scene's lines will cost in an engine.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::request::{Engine, Request};
use crate::stage::{Line, Part};

/// Two fans and a quad, in both windings.
const TRIANGLES_PER_STRIP: usize = 16;

/// Of one copy of each object, with its hull.
#[derive(Clone, Copy, PartialEq)]
pub struct Triangles {
    pub plain: usize,
    /// With the strips of `outline.creases`.
    pub exact: usize,
}

impl Triangles {
    pub fn count(request: &Request<'_>) -> Result<Self> {
        let mut known = FxHashMap::default();
        let mut count = |creases: bool| -> Result<usize> {
            let of_part = |part: &Part| {
                let own = part.mesh.sections[part.section].indices.len() / 3;
                let edges = part.strips().map_or(0, |strips| {
                    known.entry((part.mesh.id, strips)).or_insert_with(|| part.mesh.creases(strips))[part.section].len()
                });
                // Only a model's file has a hull in a flood's place.
                let has_hull = |line: &Line| line.has_geometry() || !request.engine.has_shaders();
                let hull = if part.material.line.as_ref().is_some_and(has_hull) {
                    own + edges * TRIANGLES_PER_STRIP
                } else {
                    0
                };
                part.placements.len() * (own + hull)
            };
            Ok(Request { creases, ..*request }.stage(request.time)?.parts.iter().map(of_part).sum())
        };
        // MToon has no strips.
        Ok(Self { plain: count(false)?, exact: count(request.engine != Engine::Vrm)? })
    }
}
