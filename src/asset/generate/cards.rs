//! Painted cards: test patterns, and plants built up from thousands of brush marks.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec4};
use image::RgbaImage;

use super::noise::ramp;
use super::{paint, rgb};
use crate::asset::mips::{decode_color, encode_color};

/// The letter F, which shows any mirroring or turn, with a red bar along +u and a green one along +v.
pub fn letter() -> RgbaImage {
    paint(256, 256, |uv| {
        let inside = |[left, top, right, bottom]: [f32; 4]| uv.x > left && uv.x < right && uv.y > top && uv.y < bottom;
        let strokes = [[0.33, 0.2, 0.46, 0.76], [0.33, 0.2, 0.73, 0.32], [0.33, 0.43, 0.64, 0.54]];
        let color = match () {
            () if strokes.into_iter().any(inside) => 0x23304a,
            () if inside([0.08, 0.87, 0.9, 0.92]) => 0xe5533d,
            () if inside([0.08, 0.1, 0.13, 0.92]) => 0x3fa66b,
            () if inside([0.025, 0.025, 0.975, 0.975]) => 0xf6efe0,
            () => 0x23304a,
        };
        encode_color(rgb(color).extend(1.0))
    })
}

pub fn grid() -> RgbaImage {
    paint(256, 256, |uv| {
        let line = |count: f32, width: f32| {
            ramp(width, width * 0.4, (0.5 - ((uv * count).fract() - 0.5).abs()).min_element() / count)
        };
        encode_color(Vec3::splat(1.0 - 0.3 * line(1.0, 0.012) - 0.1 * line(4.0, 0.006)).extend(1.0))
    })
}

/// A square picture whose coordinates run from 0 to 1, with y up.
struct Canvas {
    image: RgbaImage,
    random: Rng,
}

impl Canvas {
    fn new(side: u32, seed: u64) -> Self {
        Self { image: RgbaImage::new(side, side), random: Rng::with_seed(seed) }
    }

    fn signed(&mut self) -> f32 {
        self.random.f32() * 2.0 - 1.0
    }

    /// A round-ended stroke whose radius changes along it.
    fn stroke(&mut self, from: Vec2, to: Vec2, radii: [f32; 2], color: Vec3) {
        let side = self.image.width() as f32;
        let [from, to] = [from, to].map(|point| Vec2::new(point.x, 1.0 - point.y) * side);
        let solid = encode_color(color.extend(1.0));
        let reach = radii[0].max(radii[1]) * side + 1.0;
        let (low, high) = ((from.min(to) - reach).as_uvec2(), (from.max(to) + reach).min(Vec2::splat(side)).as_uvec2());
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let offset = Vec2::new(x as f32 + 0.5, y as f32 + 0.5) - from;
            let along = (offset.dot(to - from) / (to - from).length_squared().max(1e-6)).clamp(0.0, 1.0);
            let cover = ((radii[0] + (radii[1] - radii[0]) * along) * side + 0.5
                - offset.distance((to - from) * along))
            .min(1.0);
            if cover == 1.0 {
                self.image[(x, y)].0 = solid;
            } else if cover > 0.0 {
                let under = decode_color(self.image[(x, y)].0);
                let alpha = cover + under.w * (1.0 - cover);
                self.image[(x, y)].0 = encode_color(Vec4::from((under.truncate().lerp(color, cover / alpha), alpha)));
            }
        }
    }

    /// A blade or stem that bends as it rises. Returns its tip.
    fn blade(&mut self, root: Vec2, height: f32, lean: f32, width: f32, colors: [Vec3; 2]) -> Vec2 {
        let at = |t: f32| root + Vec2::new(lean * t * t, height * t * (1.0 - 0.25 * lean.abs() * t));
        for step in 0..8 {
            let (from, to) = (step as f32 / 8.0, (step + 1) as f32 / 8.0);
            self.stroke(at(from), at(to), [from, to].map(|t| width * (1.1 - t * t)), colors[0].lerp(colors[1], to));
        }
        at(1.0)
    }
}

fn shade(tones: [u32; 3], light: f32) -> Vec3 {
    let [dark, middle, bright] = tones.map(rgb);
    dark.lerp(middle, ramp(0.0, 0.55, light)).lerp(bright, ramp(0.5, 1.05, light))
}

pub fn oak() -> RgbaImage {
    let mut canvas = Canvas::new(512, 3);
    let fork = Vec2::new(0.49, 0.26);
    canvas.stroke(Vec2::new(0.5, 0.0), fork, [0.042, 0.026], rgb(0x54392a));
    canvas.stroke(Vec2::new(0.478, 0.0), fork - Vec2::X * 0.014, [0.014, 0.009], rgb(0x85603f));
    let clumps = [
        (0.5, 0.58, 0.24),
        (0.52, 0.83, 0.13),
        (0.34, 0.76, 0.13),
        (0.69, 0.74, 0.13),
        (0.2, 0.59, 0.125),
        (0.81, 0.57, 0.125),
        (0.43, 0.63, 0.13),
        (0.62, 0.57, 0.125),
        (0.17, 0.43, 0.095),
        (0.83, 0.42, 0.09),
        (0.33, 0.43, 0.12),
        (0.66, 0.39, 0.11),
    ];
    for (x, y, _) in clumps {
        canvas.stroke(fork, Vec2::new(x, y), [0.018, 0.005], rgb(0x4a3226));
    }
    for (x, y, radius) in clumps {
        for _ in 0..(radius * radius * 30000.0) as u32 {
            let within = Vec2::from_angle(canvas.signed() * PI) * canvas.random.f32().sqrt();
            let place = Vec2::new(x, y) + within * Vec2::new(1.1, 0.9) * radius;
            let light = 0.3 + 0.42 * within.dot(Vec2::new(-0.45, 0.9)) + 0.55 * (y - 0.3) + 0.13 * canvas.signed();
            let leaf = Vec2::from_angle(within.to_angle() + canvas.signed()) * 0.018;
            canvas.stroke(place, place + leaf, [0.01, 0.003], shade([0x24533a, 0x55933c, 0xc0d95c], light));
        }
    }
    canvas.image
}

pub fn spruce() -> RgbaImage {
    let mut canvas = Canvas::new(512, 5);
    canvas.stroke(Vec2::new(0.5, 0.0), Vec2::new(0.5, 0.96), [0.022, 0.003], rgb(0x54392a));
    for tier in 0..11 {
        let rise = tier as f32 / 10.0;
        let (top, reach) = (0.3 + 0.68 * rise.powf(0.9), 0.3 * (1.0 - rise) + 0.035);
        for _ in 0..(reach * 130.0) as u32 + 4 {
            let side = (canvas.signed() * PI / 2.0).sin();
            let (droop, tone) = (
                0.06 + 0.11 * (1.0 - rise) * (1.0 - 0.35 * side * side) + 0.02 * canvas.signed(),
                0.1 * canvas.signed(),
            );
            for step in 0..22 {
                let t = step as f32 / 21.0;
                let place = Vec2::new(0.5 + side * reach * t, top - droop * t * (1.5 - 0.5 * t));
                let needle = Vec2::new(0.012 * side + 0.011 * canvas.signed(), -0.02);
                let light = 0.72 * t * t - 0.28 * side * t + 0.22 * rise + tone;
                canvas.stroke(place, place + needle, [0.006, 0.0015], shade([0x173f38, 0x2f7247, 0x93c25c], light));
            }
        }
    }
    canvas.image
}

fn blades(canvas: &mut Canvas, count: u32, tallest: f32) {
    for blade in 0..count {
        let (side, front) = (canvas.signed(), blade as f32 / count as f32);
        let (height, lean) = (tallest * (0.5 + 0.5 * canvas.random.f32()), 0.22 * side + 0.08 * canvas.signed());
        let tip = shade([0x4f8a34, 0x8dbb48, 0xd3df72], 0.35 + 0.4 * front + 0.25 * canvas.signed());
        canvas.blade(Vec2::new(0.5 + 0.17 * side, 0.0), height, lean, 0.017, [rgb(0x588c36), tip]);
    }
}

pub fn tuft() -> RgbaImage {
    let mut canvas = Canvas::new(256, 7);
    blades(&mut canvas, 26, 0.95);
    canvas.image
}

pub fn flowers() -> RgbaImage {
    let mut canvas = Canvas::new(256, 9);
    for (side, height, petal) in
        [(-0.9, 0.68, 0xfff7ec), (0.1, 0.86, 0xffd447), (1.0, 0.62, 0xf58fb0), (-0.2, 0.5, 0xfff7ec)]
    {
        let head =
            canvas.blade(Vec2::new(0.5 + 0.1 * side, 0.0), height, 0.2 * side, 0.011, [rgb(0x588c36), rgb(0x7fae45)]);
        for turn in 0..6 {
            let out = Vec2::from_angle(turn as f32 * TAU / 6.0 + side) * Vec2::new(0.06, 0.048);
            canvas.stroke(head, head + out, [0.012, 0.028], rgb(petal));
        }
        canvas.stroke(head, head, [0.024; 2], rgb(0xf29a2e));
    }
    blades(&mut canvas, 12, 0.5);
    canvas.image
}
