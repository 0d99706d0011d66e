//! Tiling texture sets. Each is one function of (u, v); its normal and occlusion maps are derived from its height.

use std::sync::{Arc, OnceLock};

use glam::{FloatExt, Vec2, Vec3};
use rayon::prelude::*;

use super::noise::{cells, ramp, random, tiled, tiled_fractal};
use super::{paint, rgb};
use crate::asset::{Image, mips};

const MAPS: [&str; 5] = ["albedo", "normal", "occlusion", "height", "roughness"];
const SIDE: i32 = 512;

struct Sample {
    color: Vec3,
    height: f32,
    roughness: f32,
}

struct Set {
    name: &'static str,
    /// The height map's full range, as a share of the tile's width.
    relief: f32,
    sample: fn(Vec2) -> Sample,
}

const SETS: [Set; 5] = [
    Set { name: "rock", relief: 0.07, sample: rock },
    Set { name: "grass", relief: 0.008, sample: grass },
    Set { name: "bricks", relief: 0.025, sample: bricks },
    Set { name: "cobbles", relief: 0.05, sample: cobbles },
    Set { name: "heath", relief: 0.03, sample: heath },
];

pub fn names() -> impl Iterator<Item = String> {
    SETS.iter().flat_map(|set| MAPS.map(|map| format!("{}-{map}", set.name)))
}

pub fn map(name: &str) -> Option<Arc<Image>> {
    static BAKED: [OnceLock<[Arc<Image>; 5]>; SETS.len()] = [const { OnceLock::new() }; SETS.len()];
    let index = names().position(|known| known == name)?;
    let set = index / MAPS.len();
    Some(BAKED[set].get_or_init(|| bake(&SETS[set]))[index % MAPS.len()].clone())
}

fn bake(set: &Set) -> [Arc<Image>; 5] {
    let centre = |at: i32| (Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) + 0.5) / SIDE as f32;
    let samples: Vec<Sample> = (0..SIDE * SIDE).into_par_iter().map(|at| (set.sample)(centre(at))).collect();
    let near = |uv: Vec2, x: i32, y: i32| {
        let texel = ((uv * SIDE as f32).as_ivec2() + glam::IVec2::new(x, y)) & (SIDE - 1);
        &samples[(texel.y * SIDE + texel.x) as usize]
    };
    let rise = |uv: Vec2, x: i32, y: i32| (near(uv, x, y).height - near(uv, 0, 0).height) * set.relief * SIDE as f32;
    let bytes = |value: Vec3| (value * 255.0 + 0.5).extend(255.0).to_array().map(|channel| channel as u8);
    let normal =
        |uv: Vec2| Vec3::new(rise(uv, -1, 0) - rise(uv, 1, 0), rise(uv, 0, 1) - rise(uv, 0, -1), 2.0).normalize();
    let openness = |uv: Vec2| {
        let horizon = |(x, y): (i32, i32)| {
            [2, 5, 12].map(|step| rise(uv, x * step, y * step) / (1.4 * step as f32)).into_iter().fold(0.0, f32::max)
        };
        [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|way| 1.0 / (1.0 + 1.2 * horizon(way))).iter().sum::<f32>() / 4.0
    };
    let maps: [&(dyn Fn(Vec2) -> [u8; 4] + Sync); 5] = [
        &|uv| mips::encode_color(near(uv, 0, 0).color.extend(1.0)),
        &|uv| bytes(normal(uv) * 0.5 + 0.5),
        &|uv| bytes(Vec3::splat(openness(uv))),
        &|uv| bytes(Vec3::splat(near(uv, 0, 0).height)),
        &|uv| bytes(Vec3::splat(near(uv, 0, 0).roughness)),
    ];
    maps.map(|texel| Image::new(paint(SIDE as u32, SIDE as u32, texel)))
}

fn warped(uv: Vec2, counts: [i32; 2], reach: f32, seed: u32) -> Vec2 {
    uv + reach * Vec2::new(tiled_fractal(uv, counts, 3, seed), tiled_fractal(uv, counts, 3, seed + 7))
}

/// Bedded sandstone: wide slabs, each broken into tilted facets.
fn rock(uv: Vec2) -> Sample {
    let bent = warped(uv, [4, 4], 0.018, 1);
    let (slab, chip) = (cells(bent, [3, 7], 2), cells(bent, [9, 17], 3));
    let grain = tiled_fractal(uv, [24, 32], 4, 4);
    let beds = tiled_fractal(bent, [1, 14], 3, 5);
    let open = ramp(-0.5, 0.4, tiled(uv, [5, 5], 6));
    let crack = (1.0 - ramp(0.0, 0.05, slab.to_edge)) * (0.25 + 0.75 * open);
    let slab_face = (0.6 + 0.3 * slab.random.z + 0.3 * slab.from_centre.dot(slab.random.truncate()))
        * ramp(-0.12, 0.16, slab.to_edge);
    let chip_face =
        (0.5 * chip.random.z + chip.from_centre.dot(chip.random.truncate())) * ramp(-0.02, 0.12, chip.to_edge);
    let tone = rgb(0xa9795a).lerp(rgb(0xd9b88f), ramp(-0.9, 0.9, beds + 0.5 * slab.random.x));
    let weathered = tone.lerp(rgb(0x9c9088), 0.5 * ramp(0.0, 0.9, tiled_fractal(uv, [6, 2], 3, 8)));
    Sample {
        color: weathered * (1.0 + 0.12 * grain + 0.08 * chip.random.x) * (1.0 - 0.45 * crack),
        height: 0.22 + 0.5 * slab_face + 0.075 * chip_face + 0.035 * beds + 0.014 * grain - 0.08 * crack,
        roughness: 0.82 + 0.1 * grain,
    }
}

fn grass(uv: Vec2) -> Sample {
    let bent = warped(uv, [12, 12], 0.02, 11);
    let blades = tiled(bent, [150, 40], 12).max(tiled(bent, [44, 160], 13));
    let clumps = tiled_fractal(uv, [14, 14], 3, 14);
    let green =
        rgb(0x5a8f34).lerp(rgb(0x8fb545), ramp(-1.1, 1.1, 0.6 * tiled_fractal(uv, [3, 3], 3, 15) + 0.5 * clumps));
    Sample { color: green * (0.9 + 0.3 * blades), height: 0.45 + 0.25 * blades + 0.25 * clumps, roughness: 0.9 }
}

fn bricks(uv: Vec2) -> Sample {
    let bent = warped(uv, [10, 10], 0.0035, 21);
    let row = (bent.y * 8.0).floor();
    let place = Vec2::new(bent.x * 4.0 + 0.5 * row.rem_euclid(2.0), bent.y * 8.0);
    let own = random(place.floor().as_ivec2().rem_euclid(glam::IVec2::new(4, 8)).extend(0), 22);
    let from_edges = (0.5 - (place - place.floor() - 0.5).abs()) * Vec2::new(2.0, 1.0);
    let brick = ramp(0.04, 0.13, super::noise::smooth_min(from_edges.x, from_edges.y, 0.12));
    let grain = tiled_fractal(uv, [32, 32], 4, 23);
    let clay = rgb(0xa84e36).lerp(rgb(0xd98d5c), 0.5 + 0.5 * own.x) * (1.0 + 0.15 * own.y + 0.14 * grain);
    Sample {
        color: (rgb(0xc9bfae) * (0.85 + 0.15 * grain)).lerp(clay, ramp(0.05, 0.45, brick)),
        height: 0.15 + brick * (0.62 + 0.15 * own.z) + 0.045 * grain,
        roughness: 0.95.lerp(0.65, brick),
    }
}

fn cobbles(uv: Vec2) -> Sample {
    let stone = cells(warped(uv, [6, 6], 0.01, 31), [6, 6], 32);
    let grain = tiled_fractal(uv, [28, 28], 4, 33);
    let dome = 1.0 - (1.0 - ramp(-0.1, 0.42, stone.to_edge)).powi(2);
    let exposed = ramp(0.015, 0.06, stone.to_edge);
    let color =
        rgb(0x8592a3).lerp(rgb(0xcdbda4), 0.5 + 0.5 * stone.random.x) * (1.0 + 0.2 * stone.random.y + 0.12 * grain);
    Sample {
        color: (rgb(0x55573a) * (1.0 + 0.4 * grain)).lerp(color, exposed),
        height: 0.05 + dome * (0.75 + 0.15 * stone.random.z) + 0.02 * grain,
        roughness: 0.95.lerp(0.5, exposed),
    }
}

/// Turf with bare patches and stones: features large enough for their repetition to show.
fn heath(uv: Vec2) -> Sample {
    let turf = grass(uv);
    let grain = tiled_fractal(uv, [40, 40], 3, 41);
    let bare = ramp(0.1, 0.4, tiled_fractal(uv, [3, 3], 5, 42));
    let pebble = cells(warped(uv, [20, 20], 0.006, 43), [16, 16], 44);
    let dome = (1.0 - pebble.from_centre.length_squared() / (0.03 + 0.1 * pebble.random.x.abs())).max(0.0).sqrt()
        * ramp(0.0, 0.1, pebble.to_edge);
    let stone = dome * ramp(0.75, 0.8, pebble.random.z + bare);
    let ground = turf.color.lerp(rgb(0xb39468) * (1.0 + 0.2 * grain), bare);
    Sample {
        color: ground.lerp(rgb(0xb5b0a6) * (1.0 + 0.3 * pebble.random.y), ramp(0.0, 0.3, stone)),
        height: (0.3 + 0.25 * turf.height).lerp(0.2 + 0.03 * grain, bare) + 0.45 * stone,
        roughness: 0.9 - 0.25 * stone,
    }
}
