//! Finds where each shadow map will be read, so that nothing is drawn in the rest of it.
//!
//! Seen from the sun, the lit things in view cover some patch. Only a caster that overlaps that patch can shade them.
//! And a map is never read where a finer one is.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::shadows::{Cascade, Grid, Shadows};
use super::tiles::Tiles;
use crate::asset::Bounds;

/// The patch is kept as a polygon with this many sides, at even angles.
const SIDES: usize = 16;
/// How far a look-up can stray, by its filter and its step off the surface.
const MARGIN_TEXELS: f32 = 8.0;
/// The share of a map's width that `sun_visibility` takes from it alone.
pub const TRUSTED_SHARE: f32 = 0.96;

/// The tiles of one shadow map that are to be drawn.
#[derive(Clone, Copy)]
pub struct ShadeNeeds {
    pub grid: Grid,
    pub tiles: Tiles,
}

impl ShadeNeeds {
    /// Whether a caster within this box may matter.
    pub fn takes(&self, caster: Bounds) -> bool {
        self.tiles.meets(self.grid.tiles_under(caster))
    }
}

/// For each of the maps. All that may be shaded lies between the points of `receivers`.
pub fn tiles_read(shadows: &Shadows, receivers: &[Vec3]) -> Vec<Tiles> {
    let across = Vec::from_iter(receivers.iter().map(|it| shadows.view_from_world.transform_point3(*it).truncate()));
    let reach = |way: Vec2| across.iter().map(|point| point.dot(way)).fold(f32::NEG_INFINITY, f32::max);
    let ways: [Vec2; SIDES] = std::array::from_fn(|side| Vec2::from_angle(TAU * side as f32 / SIDES as f32));
    let sides = ways.map(|way| (way, reach(way)));
    let rounding = 1e-5 * Bounds::of(receivers.iter().copied()).farthest().min(f32::MAX);
    let read_in = |(index, cascade): (usize, &Cascade)| {
        let [texel, tile] = [shadows.side, Tiles::ACROSS].map(|count| 2.0 * cascade.radius / count as f32);
        let half = tile / 2.0 + MARGIN_TEXELS * texel + rounding;
        Tiles::such_that(|at| {
            // The map's rows run down.
            let centre = cascade.centre + ((at.as_vec2() + 0.5) * tile - cascade.radius) * Vec2::new(1.0, -1.0);
            let is_within = |it: &Cascade| (centre - it.centre).abs().max_element() + half < it.radius * TRUSTED_SHARE;
            let is_beyond = |(way, reach): &(Vec2, f32)| centre.dot(*way) - half * way.abs().element_sum() > *reach;
            !shadows.cascades[..index].iter().any(is_within) && !sides.iter().any(is_beyond)
        })
    };
    shadows.cascades.iter().enumerate().map(read_in).collect()
}
