//! Tiling texture sets. Each is one function of (u, v); its normal and occlusion maps are derived from its height.

use std::sync::{Arc, OnceLock};

use glam::{FloatExt, IVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::noise::{cells, ramp, random, tiled, tiled_fractal};
use super::{paint, rgb};
use crate::asset::{Image, mips};

type Painter = fn(&Tile<'_>, IVec2) -> [u8; 4];

const MAPS: [(&str, Painter); 5] = [
    ("albedo", |tile, texel| mips::encode_color(tile.at(texel).color.extend(1.0))),
    ("normal", |tile, texel| bytes(tile.normal(texel) * 0.5 + 0.5)),
    ("occlusion", |tile, texel| bytes(Vec3::splat(tile.openness(texel)))),
    ("height", |tile, texel| bytes(Vec3::splat(tile.at(texel).height))),
    ("roughness", |tile, texel| bytes(Vec3::splat(tile.at(texel).roughness))),
];
const SIDE: i32 = 512;

/// The colours of a rock's beds, from the softest to the hardest.
const SANDSTONE: [u32; 4] = [0x9c5238, 0xc4744a, 0xdc9d66, 0xecc797];
const SLATE: [u32; 4] = [0x5d6278, 0x7b8196, 0x9a9ca8, 0xb9b6b4];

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

const SETS: [Set; 10] = [
    Set { name: "rock", relief: 0.075, sample: |uv| bedded_rock(uv, SANDSTONE) },
    Set { name: "slate", relief: 0.075, sample: |uv| bedded_rock(uv, SLATE) },
    Set { name: "moss", relief: 0.02, sample: moss },
    Set { name: "snow", relief: 0.02, sample: snow },
    Set { name: "tiles", relief: 0.012, sample: tiles },
    Set { name: "grass", relief: 0.008, sample: grass },
    Set { name: "bricks", relief: 0.025, sample: bricks },
    Set { name: "cobbles", relief: 0.05, sample: cobbles },
    Set { name: "heath", relief: 0.03, sample: heath },
    Set { name: "sand", relief: 0.03, sample: sand },
];

pub fn names() -> impl Iterator<Item = String> {
    SETS.iter().flat_map(|set| MAPS.map(|(map, _)| format!("{}-{map}", set.name)))
}

/// Each map is painted when it is first asked for, from samples that the set's others share.
pub fn map(name: &str) -> Option<Arc<Image>> {
    static SAMPLES: [OnceLock<Vec<Sample>>; SETS.len()] = [const { OnceLock::new() }; SETS.len()];
    static PAINTED: [OnceLock<Arc<Image>>; SETS.len() * MAPS.len()] =
        [const { OnceLock::new() }; SETS.len() * MAPS.len()];
    let index = names().position(|known| known == name)?;
    let (number, (_, texel)) = (index / MAPS.len(), MAPS[index % MAPS.len()]);
    let set = &SETS[number];
    let painted = PAINTED[index].get_or_init(|| {
        let tile = Tile { samples: SAMPLES[number].get_or_init(|| sampled(set)), relief: set.relief };
        Image::new(paint(SIDE as u32, SIDE as u32, |uv| texel(&tile, (uv * SIDE as f32).as_ivec2())))
    });
    Some(painted.clone())
}

fn sampled(set: &Set) -> Vec<Sample> {
    let centre = |at: i32| (Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) + 0.5) / SIDE as f32;
    (0..SIDE * SIDE).into_par_iter().map(|at| (set.sample)(centre(at))).collect()
}

fn bytes(value: Vec3) -> [u8; 4] {
    let scaled = value * 255.0 + 0.5;
    [scaled.x as u8, scaled.y as u8, scaled.z as u8, 255]
}

/// A set's samples, which repeat each way.
struct Tile<'a> {
    samples: &'a [Sample],
    relief: f32,
}

impl Tile<'_> {
    fn at(&self, texel: IVec2) -> &Sample {
        &self.samples[((texel.y & (SIDE - 1)) * SIDE + (texel.x & (SIDE - 1))) as usize]
    }

    /// In texels.
    fn rise(&self, from: IVec2, step: IVec2) -> f32 {
        (self.at(from.wrapping_add(step)).height - self.at(from).height) * self.relief * SIDE as f32
    }

    fn normal(&self, texel: IVec2) -> Vec3 {
        let slope = |way: IVec2| self.rise(texel, way) - self.rise(texel, -way);
        Vec3::new(slope(IVec2::NEG_X), slope(IVec2::Y), 2.0).normalize()
    }

    /// How much of the sky it sees, judged by the horizon along each diagonal.
    fn openness(&self, texel: IVec2) -> f32 {
        let mut sum = 0.0;
        for way in [IVec2::new(1, 1), IVec2::new(1, -1), IVec2::new(-1, 1), IVec2::new(-1, -1)] {
            let slope = |steps: i32| self.rise(texel, way * steps) / (1.4 * steps as f32);
            sum += 1.0 / (1.0 + 1.2 * slope(2).max(slope(5)).max(slope(12)).max(0.0));
        }
        sum / 4.0
    }
}

fn warped(uv: Vec2, counts: [i32; 2], reach: f32, seed: u32) -> Vec2 {
    uv + reach * Vec2::new(tiled_fractal(uv, counts, 3, seed), tiled_fractal(uv, counts, 3, seed + 7))
}

/// Level beds of uneven thickness, the hard ones standing out as ledges. A few cracks run down through many beds.
fn bedded_rock(uv: Vec2, tones: [u32; 4]) -> Sample {
    const BEDS: i32 = 9;
    let jagged = warped(uv, [7, 5], 0.016, 1);
    let (block, facet) = (cells(jagged, [3, 2], 2), cells(warped(uv, [6, 6], 0.006, 3), [8, 6], 3));
    // Each block has slipped a little along its cracks.
    let depth = uv.y + 0.017 * tiled_fractal(uv, [2, 4], 4, 5) + 0.006 * block.random.y;
    let level = depth * BEDS as f32 + 0.5 * tiled(Vec2::new(0.3, depth), [1, 6], 6);
    let (bed, down) = (level.floor() as i32, level - level.floor());
    let hardness = |bed: i32| {
        let own = random(glam::IVec3::new(bed.rem_euclid(BEDS), 0, 0), 9).x;
        let along = tiled(Vec2::new(uv.x, bed.rem_euclid(BEDS) as f32 / BEDS as f32 + 0.04), [3, BEDS], 7);
        (0.5 + 0.42 * own + 0.2 * along).clamp(0.0, 1.0)
    };
    let hard = hardness(bed).lerp(hardness(bed + 1), ramp(0.86, 1.0, down));
    let seam = ramp(0.16, 0.0, down.min(1.0 - down)) * ramp(-0.5, 0.6, tiled(uv, [3, 7], 10));
    let sheets = tiled_fractal(Vec2::new(uv.x, depth), [2, 46], 2, 11);
    let opening = ramp(-0.15, 0.55, tiled(uv, [3, 3], 12));
    let crack = ramp(0.004 + 0.022 * opening, 0.0, block.to_edge) * opening;
    let chipped =
        (facet.from_centre.dot(facet.random.truncate()) + 0.3 * facet.random.z) * ramp(-0.01, 0.1, facet.to_edge);
    let grain = tiled_fractal(uv, [28, 40], 3, 4);

    let tone = (hard * 3.0 + 0.28 * sheets).clamp(0.0, 2.999);
    let color = rgb(tones[tone as usize]).lerp(rgb(tones[tone as usize + 1]), tone.fract());
    let stain = ramp(0.1, 1.0, tiled_fractal(uv, [11, 1], 3, 8));
    Sample {
        color: color
            * (1.0 + 0.06 * grain + 0.07 * facet.random.x)
            * (1.0 - 0.2 * stain - 0.14 * seam)
            * (1.0 - 0.65 * crack),
        height: 0.3 + 0.36 * hard + 0.16 * chipped + 0.018 * sheets + 0.008 * grain
            - 0.07 * seam
            - 0.14 * opening * ramp(0.09, 0.0, block.to_edge),
        roughness: 0.82 + 0.1 * grain,
    }
}

/// Soft cushions, brightest at their crowns.
fn moss(uv: Vec2) -> Sample {
    let cushion = cells(warped(uv, [14, 14], 0.016, 51), [16, 16], 52);
    let (dome, fuzz) = (1.0 - cushion.from_centre.length_squared() * 1.6, tiled_fractal(uv, [90, 90], 2, 53));
    let lush = 0.45 * dome + 0.5 * tiled_fractal(uv, [4, 4], 3, 54) + 0.25 * fuzz;
    Sample {
        color: rgb(0x3f7d34).lerp(rgb(0x9cc646), ramp(-0.6, 1.1, lush)),
        height: 0.3 + 0.4 * dome + 0.08 * fuzz,
        roughness: 0.95,
    }
}

fn snow(uv: Vec2) -> Sample {
    let (drifts, grain) = (tiled_fractal(warped(uv, [3, 3], 0.04, 61), [3, 6], 3, 62), tiled(uv, [128, 128], 63));
    Sample {
        color: rgb(0xdfe9f7).lerp(rgb(0xfdfdff), ramp(-0.9, 0.5, drifts)),
        height: 0.55 + 0.3 * drifts + 0.012 * grain,
        roughness: 0.6,
    }
}

/// Glazed squares, each with a round flower: any stretching shows at once.
fn tiles(uv: Vec2) -> Sample {
    let (cell, within) = ((uv * 4.0).as_ivec2(), (uv * 4.0).fract() - 0.5);
    let [ground, petal] = match (cell.x + cell.y) % 2 {
        0 => [0x1b8f9c, 0xfdf3dc],
        _ => [0xfdf3dc, [0xe8603c, 0x27508f][cell.y as usize % 2]],
    };
    let flower = ramp(0.012, -0.012, within.length() - 0.27 - 0.07 * (within.to_angle() * 4.0).cos().abs());
    let glaze = rgb(ground).lerp(rgb(petal), flower).lerp(rgb(0xf7b733), ramp(0.125, 0.105, within.length()));
    let inside = ramp(0.495, 0.455, within.abs().max_element());
    let ripple = tiled_fractal(uv, [10, 10], 2, 71);
    Sample {
        color: rgb(0x4d4a52).lerp(glaze * (1.0 + 0.05 * ripple), ramp(0.1, 0.4, inside)),
        height: 0.2 + 0.55 * inside + 0.1 * flower + 0.04 * ripple,
        roughness: 0.9.lerp(0.25, inside),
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
    let own = random(place.floor().as_ivec2().rem_euclid(IVec2::new(4, 8)).extend(0), 22);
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

/// Turf with bare patches, stones and drifts of flowers: features large enough for their repetition to show.
fn heath(uv: Vec2) -> Sample {
    let turf = grass(uv);
    let grain = tiled_fractal(uv, [40, 40], 3, 41);
    let bare = ramp(0.1, 0.4, tiled_fractal(uv, [3, 3], 5, 42));
    let pebble = cells(warped(uv, [20, 20], 0.006, 43), [16, 16], 44);
    let dome = (1.0 - pebble.from_centre.length_squared() / (0.03 + 0.1 * pebble.random.x.abs())).max(0.0).sqrt()
        * ramp(0.0, 0.1, pebble.to_edge);
    let stone = dome * ramp(0.75, 0.8, pebble.random.z + bare);
    let bloom = cells(uv, [56, 56], 45);
    let drift = |centre: Vec2, radius: f32, hex: u32, under: Vec3| {
        let gap = ((uv - centre + 0.5).rem_euclid(Vec2::ONE) - 0.5).length() + 0.05 * tiled_fractal(uv, [7, 7], 2, 46);
        let petals = ramp(0.5, 0.38, bloom.from_centre.length())
            * f32::from(ramp(radius * 1.3, radius * 0.6, gap) > bloom.random.x.abs());
        under.lerp(rgb(hex) * (1.0 + 0.2 * bloom.random.y), petals)
    };
    let earth = turf.color.lerp(rgb(0xb39468) * (1.0 + 0.2 * grain), bare);
    let ground = drift(Vec2::new(0.25, 0.3), 0.16, 0xe8483c, drift(Vec2::new(0.7, 0.75), 0.13, 0xfad648, earth));
    Sample {
        color: ground.lerp(rgb(0xb5b0a6) * (1.0 + 0.3 * pebble.random.y), ramp(0.0, 0.3, stone)),
        height: (0.3 + 0.25 * turf.height).lerp(0.2 + 0.03 * grain, bare) + 0.45 * stone,
        roughness: 0.9 - 0.25 * stone,
    }
}

/// Ripples left by the wind, with a few shells and dark grains.
fn sand(uv: Vec2) -> Sample {
    let bent = warped(uv, [3, 3], 0.05, 81);
    let ripple = ((bent.x * 2.0 + bent.y * 9.0) * std::f32::consts::TAU).sin() * ramp(-0.9, 0.5, tiled(uv, [4, 4], 82));
    let (grain, drifts) = (tiled(uv, [230, 230], 83), tiled_fractal(uv, [3, 3], 3, 84));
    let bit = cells(uv, [22, 22], 85);
    let shell = ramp(0.13, 0.07, bit.from_centre.length()) * f32::from(bit.random.z > 0.78);
    let color = rgb(0xd9bd88).lerp(rgb(0xefdcae), 0.5 + 0.2 * ripple + 0.25 * drifts) * (1.0 + 0.08 * grain);
    Sample {
        color: color.lerp(rgb(0x8f7f70).lerp(rgb(0xfff6ea), ramp(-0.3, 0.3, bit.random.x)), shell),
        height: 0.5 + 0.09 * ripple + 0.08 * drifts + 0.006 * grain + 0.07 * shell,
        roughness: 0.85,
    }
}
