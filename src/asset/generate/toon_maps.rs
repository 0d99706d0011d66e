//! Ramps and matcaps for toon shading.

use glam::{Vec2, Vec3};
use image::RgbaImage;

use super::noise::ramp;
use super::{paint, rgb};
use crate::asset::mips::encode_color;

/// The first colour, and then each other from its place on, with half the width of its border.
fn bands(first: u32, others: &[(f32, f32, u32)]) -> RgbaImage {
    paint(256, 4, |uv| {
        let over = |under: Vec3, &(from, blur, color): &(f32, f32, u32)| {
            under.lerp(rgb(color), ramp(from - blur, from + blur, uv.x))
        };
        encode_color(others.iter().fold(rgb(first), over).extend(1.0))
    })
}

/// For skin: a red band lies between shade and light.
pub fn warm_ramp() -> RgbaImage {
    bands(0xb590a8, &[(0.5, 0.05, 0xf0958a), (0.58, 0.012, 0xfff0e4), (0.85, 0.1, 0xffffff)])
}

pub fn cool_ramp() -> RgbaImage {
    bands(0x6670b4, &[(0.56, 0.008, 0xa4b8e0), (0.74, 0.008, 0xffffff)])
}

/// From the light that each of a ball's normals adds.
fn ball(light: impl Fn(Vec3) -> Vec3 + Sync) -> RgbaImage {
    paint(256, 256, |uv| {
        let across = (Vec2::new(uv.x, 1.0 - uv.y) * 2.0 - 1.0).clamp_length_max(1.0);
        encode_color(light(across.extend((1.0 - across.length_squared()).max(0.0).sqrt())).extend(1.0))
    })
}

/// A bright spot at the upper left, and a faint bounce opposite.
pub fn gloss() -> RgbaImage {
    ball(|normal| {
        let spot = ramp(0.955, 0.97, normal.dot(Vec3::new(-0.42, 0.55, 0.72).normalize()));
        let bounce = ramp(0.62, 0.9, normal.dot(Vec3::new(0.6, -0.8, 0.0)));
        Vec3::splat(0.6 * spot) + rgb(0x6088c0) * 0.5 * bounce
    })
}

/// A sky over a bright horizon, as polished metal mirrors them.
pub fn steel() -> RgbaImage {
    ball(|normal| {
        let height = normal.y + 0.25 * normal.x * normal.x;
        let sky = rgb(0xfff4e0).lerp(rgb(0x5078b0), ramp(0.2, 0.6, height)) * ramp(0.17, 0.2, height);
        sky * 0.45 + rgb(0x806040) * 0.4 * ramp(-0.3, -0.9, height)
    })
}
