//! Finds where each shadow map will be read, so that nothing is drawn in the rest of it.
//!
//! Seen from the sun, the lit things in view cover some patch. Only a caster that overlaps that patch can shade them.
//! And a map is never read where a finer one is.

use std::f32::consts::TAU;

use glam::{Mat4, UVec2, Vec2, Vec3};

use super::shadows::{Cascade, Shadows};
use crate::asset::Bounds;

/// The patch is kept as a polygon with this many sides, at even angles.
const SIDES: usize = 16;
/// How far a look-up can stray, by its filter and its step off the surface.
const MARGIN_TEXELS: f32 = 8.0;
/// The share of a map's width that `sun_visibility` takes from it alone.
pub const TRUSTED_SHARE: f32 = 0.96;

/// What one shadow map has to hold.
#[derive(Clone)]
pub struct ShadeNeeds {
    view_from_world: Mat4,
    /// Each side's outward direction across the sunlight, and how far that way the patch reaches.
    sides: [(Vec2, f32); SIDES],
    /// Squares in which finer maps are read.
    finer: Vec<Cascade>,
    /// The left, top, width and height of the patch in the map.
    pub texels: [u32; 4],
}

impl ShadeNeeds {
    /// For each of the maps. All that may be shaded lies between the points of `receivers`.
    pub fn of(shadows: &Shadows, receivers: &[Vec3]) -> Vec<Self> {
        let across =
            Vec::from_iter(receivers.iter().map(|it| shadows.view_from_world.transform_point3(*it).truncate()));
        let rounding = 1e-5 * Bounds::of(receivers.iter().copied()).farthest().min(f32::MAX);
        let needs = |(index, cascade): (usize, &Cascade)| {
            let texel = 2.0 * cascade.radius / shadows.side as f32;
            let margin = MARGIN_TEXELS * texel + rounding;
            let reach =
                |way: Vec2| across.iter().map(|point| point.dot(way)).fold(f32::NEG_INFINITY, f32::max) + margin;
            // The map's rows run down.
            let texel_at = |point: Vec2| {
                let from_corner = (point - cascade.centre) * Vec2::new(1.0, -1.0) + cascade.radius;
                (from_corner / texel).as_uvec2().min(UVec2::splat(shadows.side))
            };
            let top_left = texel_at(Vec2::new(-reach(Vec2::NEG_X), reach(Vec2::Y)));
            let size = texel_at(Vec2::new(reach(Vec2::X), -reach(Vec2::NEG_Y))).saturating_sub(top_left);
            let trusted = |it: &Cascade| Cascade { radius: it.radius * TRUSTED_SHARE - margin, ..*it };
            Self {
                view_from_world: shadows.view_from_world,
                sides: std::array::from_fn(|side| Vec2::from_angle(TAU * side as f32 / SIDES as f32))
                    .map(|way| (way, reach(way))),
                finer: shadows.cascades[..index].iter().map(trusted).collect(),
                texels: [top_left.x, top_left.y, size.x, size.y],
            }
        };
        shadows.cascades.iter().enumerate().map(needs).collect()
    }

    /// Whether a caster within this box may matter.
    pub fn takes(&self, caster: Bounds) -> bool {
        let centre = self.view_from_world.transform_point3(caster.centre()).truncate();
        let half = (self.view_from_world.abs().transform_vector3(caster.size()) / 2.0).truncate();
        let is_within = |square: &Cascade| ((centre - square.centre).abs() + half).max_element() < square.radius;
        let is_beyond = |(way, reach): &(Vec2, f32)| centre.dot(*way) - half.dot(way.abs()) > *reach;
        !self.finer.iter().any(is_within) && !self.sides.iter().any(is_beyond)
    }
}
