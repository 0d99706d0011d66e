//! A billboard's settings as the shaders take them. Facing itself is worked out there.

use glam::{Vec2, Vec3};

use super::Look;
use crate::render::uniforms::{Facing, Sheet};
use crate::scene::{Billboard, BillboardMode};

pub const PLAIN_SHEET: Sheet =
    Sheet { tiling: Vec2::ONE, offset: Vec2::ZERO, grid: Vec2::ONE, frame: 0.0, cross_fade: 0.0 };

/// Wraps in f64, so that motion stays smooth however long the clock has run.
fn cycled(rate: f32, time: f64, period: f32) -> f32 {
    (f64::from(rate) * time).rem_euclid(period.into()) as f32
}

pub fn repeats(billboard: &Billboard) -> bool {
    billboard.tiling != Vec2::ONE || billboard.offset != Vec2::ZERO || billboard.scroll != Vec2::ZERO
}

pub fn facing(billboard: &Billboard, time: f64) -> Facing {
    Facing {
        axis: billboard.axis.normalize_or(Vec3::Y),
        tilt: billboard.tilt,
        pivot: billboard.pivot,
        spin: (billboard.spin + cycled(billboard.spin_rate, time, 360.0)).to_radians(),
        screen_size: billboard.screen_size,
    }
}

pub fn sheet(billboard: &Billboard, time: f64) -> Sheet {
    let grid = Vec2::new(billboard.columns as f32, billboard.rows as f32);
    Sheet {
        tiling: billboard.tiling,
        offset: billboard.offset + billboard.scroll.map(|rate| cycled(rate, time, 1.0)),
        grid,
        frame: cycled(billboard.frame_rate, time, grid.element_product()),
        cross_fade: billboard.cross_fade.into(),
    }
}

pub(super) fn apply(look: &mut Look, billboard: &Billboard, time: f64) {
    (look.draw.facing, look.draw.sheet) = (facing(billboard, time), sheet(billboard, time));
    look.traits.is_billboard = billboard.mode != BillboardMode::Off;
    look.switches.extend([
        ("BILLBOARD", billboard.mode as u32),
        ("TUTORIAL", billboard.version as u32),
        ("FLIPBOOK", (billboard.columns * billboard.rows > 1).into()),
    ]);
}
