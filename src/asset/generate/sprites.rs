//! Images for effects: glows, flipbooks and floor markings. They are pale, so that scenes can tint them.

use std::f32::consts::{PI, TAU};

use glam::{IVec3, Vec2, Vec3};
use image::RgbaImage;

use super::noise::{ramp, random, solid_fractal, tiled, tiled_fractal};
use super::paint;
use crate::asset::mips::encode_color;

pub const FRAMES_A_SIDE: u32 = 4;

fn white(alpha: f32) -> [u8; 4] {
    encode_color(Vec3::ONE.extend(alpha))
}

fn centred(uv: Vec2) -> Vec2 {
    Vec2::new(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0)
}

/// A flipbook from a function of the place in a frame and the share of the sequence played.
fn flipbook(texels: u32, frame: impl Fn(Vec2, f32) -> [u8; 4] + Sync) -> RgbaImage {
    let side = FRAMES_A_SIDE as f32;
    let played = |uv: Vec2| (uv * side).floor().dot(Vec2::new(1.0, side)) / (side * side - 1.0);
    paint(texels, texels, |uv| frame(centred((uv * side).fract()), played(uv)))
}

pub fn glow() -> RgbaImage {
    paint(128, 128, |uv| {
        let radius = centred(uv).length();
        white((0.75 * (-radius * radius * 22.0).exp() + 0.3 * (-radius * 3.5).exp()) * ramp(1.0, 0.5, radius))
    })
}

/// Solid in its middle, and fading to its rim.
pub fn disc() -> RgbaImage {
    paint(256, 256, |uv| white(ramp(1.0, 0.3, centred(uv).length())))
}

/// A hot core in a halo, with ripples that repeat along v.
pub fn beam() -> RgbaImage {
    paint(128, 128, |uv| {
        let across = centred(uv).x.abs() * (1.0 + 0.22 * tiled_fractal(uv, [3, 4], 2, 1));
        white(((-across * across * 70.0).exp() + 0.3 * (-across * 3.5).exp()) * ramp(1.0, 0.5, centred(uv).x.abs()))
    })
}

/// A cluster of billows that swells, churns and thins.
pub fn smoke() -> RgbaImage {
    flipbook(512, |point, played| {
        let churn = solid_fractal((point * 2.4).extend(played * 1.3), 4, 2);
        let billow = |index: i32| {
            let own = random(IVec3::splat(index), 3);
            let centre = Vec2::from_angle(index as f32 * 2.4 + 0.4 * played * own.x)
                * (index as f32 / 11.0).sqrt()
                * (0.42 + 0.08 * played);
            let radius = 0.33 + 0.07 * own.y;
            (1.0 - (point.distance(centre) / radius + 0.16 * churn).powi(2)) * (0.8 + 0.2 * own.z)
        };
        let depth = (0..12).map(billow).fold(-1.0, f32::max);
        let alpha =
            ramp(-0.25, 0.55 + 0.5 * played, depth + played * (0.45 * churn - 0.15)) * ramp(0.98, 0.8, point.length());
        encode_color(Vec3::splat(0.55 + 0.4 * depth.max(0.0) + 0.08 * churn).extend(alpha))
    })
}

/// A tongue of fire that frays as it rises.
pub fn flame() -> RgbaImage {
    flipbook(512, |point, played| {
        let swirl = |seed: u32| solid_fractal(Vec3::new(point.x * 2.2, point.y * 1.4 - played * 1.6, played), 3, seed);
        let bent = point + Vec2::new(swirl(4), swirl(5)) * (0.1 + 0.13 * (point.y + 1.0));
        let heat = 1.0
            - Vec2::new(bent.x * (1.75 + 0.9 * bent.y), (bent.y + 0.05) * 1.2).length()
            - 0.3 * played * (0.6 + swirl(6));
        let color = Vec3::new(1.0, 0.32, 0.06).lerp(Vec3::ONE, ramp(0.15, 0.75, heat));
        encode_color(color.extend(ramp(0.02, 0.22, heat) * ramp(0.98, 0.8, point.abs().max_element())))
    })
}

fn to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    point.distance(
        from + (to - from) * ((point - from).dot(to - from) / (to - from).length_squared().max(1e-9)).clamp(0.0, 1.0),
    )
}

/// Rings around a seven-pointed star, with a band of made-up glyphs.
pub fn rune() -> RgbaImage {
    paint(512, 512, |uv| {
        let (point, corner) = (centred(uv), |index: i32| Vec2::from_angle(index as f32 * TAU / 7.0 + PI / 2.0) * 0.68);
        let radius = point.length();
        let rings = [0.93, 0.895, 0.72, 0.68, 0.3, 0.12].map(|ring| (radius - ring).abs());
        let star = (0..7).map(|index| {
            to_segment(point, corner(index), corner(index + 2)).min((point.distance(corner(index) * 0.68) - 0.05).abs())
        });
        let around = (point.to_angle() / TAU + 0.5) * 28.0;
        let in_glyph = Vec2::new((around.fract() - 0.5) * TAU * radius / 28.0, radius - 0.807);
        let node = |index: i32| {
            (random(IVec3::new(around as i32, index, 0), 7).truncate() * 1.49).round() * Vec2::new(0.038, 0.046)
        };
        let glyph = (0..4).map(|index| to_segment(in_glyph, node(index), node(index + 1)));
        let gap = rings.into_iter().chain(star).chain(glyph).fold(1.0, f32::min);
        white((ramp(0.008, 0.003, gap) + 0.16 * (-gap * 35.0).exp() + 0.015) * ramp(1.0, 0.95, radius))
    })
}

/// A sharp front with streaks trailing inward.
pub fn shockwave() -> RgbaImage {
    paint(512, 512, |uv| {
        let point = centred(uv);
        let (behind, around) = (0.93 - point.length(), Vec2::new(point.to_angle() / TAU + 0.5, 0.3));
        let trail = (-behind.max(0.0) * (13.0 + 6.0 * tiled_fractal(around, [26, 1], 3, 8))).exp();
        white(
            (0.45 * trail + 0.55 * (-behind.abs() * 70.0).exp())
                * ramp(-0.03, 0.0, behind)
                * (0.85 + 0.15 * tiled(around, [9, 1], 9)),
        )
    })
}

/// Tiling noise that the sky turns into clouds.
pub fn cloud_noise() -> RgbaImage {
    paint(256, 256, |uv| [((0.5 + 0.4 * tiled_fractal(uv, [5, 5], 5, 10)) * 255.0) as u8; 4])
}

/// Round billows with crisp edges, which are eaten away as it plays. Tinted hot it is fire, and dark it is smoke.
pub fn fireball() -> RgbaImage {
    flipbook(768, |point, played| {
        let churn = solid_fractal((point * 3.0).extend(played * 0.9), 3, 12);
        let billow = |index: i32| {
            let own = random(IVec3::splat(index), 13);
            let out = (index as f32 / 15.0).sqrt();
            let centre = Vec2::from_angle(index as f32 * 2.4 + 0.3 * played * own.x) * out * (0.5 + 0.08 * played);
            let radius = 0.43 - 0.17 * out + 0.05 * own.y;
            let offset = (point - centre) / radius * (1.0 + 0.09 * churn);
            let bulge = (1.0 - offset.length_squared()).max(0.0).sqrt();
            let front = if bulge > 0.0 { bulge * radius + 0.22 * (1.0 - out) } else { -1.0 };
            (front, (1.0 - offset.length()) * radius, 0.55 * bulge + 0.3 * offset.y + 0.25 * (1.0 - out))
        };
        let billows: [(f32, f32, f32); 16] = std::array::from_fn(|index| billow(index as i32));
        let (front, _, light) = billows.into_iter().fold(billows[0], |a, b| if b.0 > a.0 { b } else { a });
        let inside = billows.iter().fold(-1.0, |most: f32, it| most.max(it.1));
        let eaten = front.max(0.0) + 0.2 * churn + 0.12 - 0.95 * ramp(0.35, 1.15, played);
        let alpha = ramp(0.0, 0.035, inside) * ramp(-0.04, 0.07, eaten);
        encode_color(Vec3::splat(0.22 + 0.78 * ramp(-0.1, 0.95, light + 0.12 * churn)).extend(alpha))
    })
}

/// A glint with four points.
pub fn spark() -> RgbaImage {
    paint(128, 128, |uv| {
        let point = centred(uv).abs();
        let star = ramp(1.0, 0.55, point.x.sqrt() + point.y.sqrt());
        white((star + 0.3 * (-point.length() * 5.0).exp()).min(1.0) * ramp(1.0, 0.8, point.length()))
    })
}

pub fn leaf() -> RgbaImage {
    paint(128, 128, |uv| {
        let point = centred(uv);
        let (across, up) = (point.x - 0.14 * (point.y * 2.2).sin(), point.y);
        let blade = 0.48 * (1.0 - ((up - 0.1) / 0.8).powi(2)) * (1.0 - 0.3 * up) - across.abs();
        let stalk = (0.03 - across.abs()).min(up + 0.94).min(-up);
        let vein = ramp(0.05, 0.01, across.abs()).max(0.5 * ramp(0.8, 1.0, ((up - across.abs()) * 17.0).sin()));
        encode_color(Vec3::splat((0.85 + 0.15 * across.signum()) * (1.0 - 0.4 * vein)).extend(ramp(
            -0.015,
            0.015,
            blade.max(stalk),
        )))
    })
}

/// Rays of light in dusty air, which spread and fade toward the bottom.
pub fn shaft() -> RgbaImage {
    paint(256, 256, |uv| {
        let across = centred(uv).x / (0.72 + 0.26 * uv.y);
        let rays = 0.7 + 0.3 * tiled_fractal(Vec2::new(across * 0.5 + 0.5, 0.3), [7, 1], 3, 14);
        white(rays * ramp(1.0, 0.35, across.abs()) * ramp(0.0, 0.12, uv.y) * (1.0 - 0.65 * uv.y) * ramp(1.0, 0.9, uv.y))
    })
}
