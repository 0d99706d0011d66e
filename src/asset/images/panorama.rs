//! An equirectangular environment at its full range, with the blurred copies that rough surfaces mirror.

use std::f32::consts::{PI, TAU};

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3};
use image::{Rgb32FImage, RgbaImage};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::asset::{AssetId, parcel};

const MAX_WIDTH: u32 = 8192;
/// The smallest level that is not blurred. The three after it are for lighting.
const LEAST_WIDTH: u32 = 256;
/// Far above any sun, and low enough for sums of it to stay finite.
const BRIGHTEST: f32 = 1e7;

#[derive(Serialize, Deserialize)]
pub struct Panorama {
    pub id: AssetId,
    /// A mip chain in the RGB9E5 format. The last level is the light that falls on a matte surface, and the two before
    /// it are what rough surfaces mirror. `shaders/lib/environment.wgsl` chooses among them.
    #[serde(with = "parcel::pixels::levels")]
    pub levels: Vec<RgbaImage>,
    /// The mean colours overhead, at the horizon and below, for what needs no more: haze, and the light on a line.
    pub bands: [Vec3; 3],
}

/// Linear light, twice as wide as it is high.
#[derive(Clone)]
struct Level {
    width: u32,
    texels: Vec<Vec3>,
}

/// The middle of the image lies along -Z, and its top is straight up.
pub fn direction_at(uv: Vec2) -> Vec3 {
    let ((across, ahead), (level, up)) = (((uv.x - 0.5) * TAU).sin_cos(), (uv.y * PI).sin_cos());
    Vec3::new(across * level, up, -ahead * level)
}

impl Level {
    fn painted(width: u32, light: impl Fn(Vec2) -> Vec3 + Sync) -> Self {
        Self { width, texels: (0..width * width / 2).into_par_iter().map(|at| light(Self::uv(width, at))).collect() }
    }

    fn uv(width: u32, index: u32) -> Vec2 {
        Vec2::new((index % width) as f32 + 0.5, ((index / width) as f32 + 0.5) * 2.0) / width as f32
    }

    fn halved(&self) -> Self {
        let (width, row) = (self.width / 2, self.width as usize);
        let mean = |at: u32| {
            let corner = 2 * (at / width) as usize * row + 2 * (at % width) as usize;
            [0, 1, row, row + 1].map(|step| self.texels[corner + step]).into_iter().sum::<Vec3>() / 4.0
        };
        Self { width, texels: (0..width * width / 2).into_par_iter().map(mean).collect() }
    }

    /// Each texel's direction, its light, and its area on the sphere up to a common factor.
    fn patches(&self) -> Vec<(Vec3, Vec3, f32)> {
        let uvs = (0..).map(|index| Self::uv(self.width, index));
        uvs.zip(&self.texels).map(|(uv, light)| (direction_at(uv), *light, (uv.y * PI).sin())).collect()
    }

    /// The mean light round each direction, weighed by a function of the cosine from it.
    fn blurred(&self, width: u32, lobe: impl Fn(f32) -> f32 + Sync) -> Self {
        let patches = self.patches();
        Self::painted(width, |uv| {
            let middle = direction_at(uv);
            weighted_mean(patches.iter().map(|(way, light, area)| (*light, area * lobe(way.dot(middle).max(0.0)))))
        })
    }

    fn encoded(&self) -> RgbaImage {
        let bytes = self.texels.par_iter().flat_map_iter(|light| rgb9e5(*light).to_le_bytes()).collect();
        RgbaImage::from_raw(self.width, self.width / 2, bytes).unwrap_or_default()
    }
}

fn weighted_mean(lights: impl Iterator<Item = (Vec3, f32)>) -> Vec3 {
    let sum: glam::Vec4 = lights.map(|(light, weight)| light.extend(1.0) * weight).sum();
    sum.truncate() / sum.w
}

/// GGX's lobe for an eye that looks along the normal, as in Karis, "Real Shading in Unreal Engine 4", 2013.
fn rough_lobe(roughness: f32) -> impl Fn(f32) -> f32 {
    move |cosine| cosine / ((1.0 + cosine) / 2.0 * (roughness.powi(4) - 1.0) + 1.0).powi(2)
}

/// Three 9-bit numbers that share one power of two.
pub fn rgb9e5(light: Vec3) -> u32 {
    let light = light.min(Vec3::splat(65408.0));
    // The factor keeps the largest number from rounding up to 512.
    let power = (light.max_element() * (512.0 / 511.0)).max(1.0 / 65536.0).log2().floor().min(15.0) + 1.0;
    let numbers = (light * (9.0 - power).exp2()).round().min(Vec3::splat(511.0)).as_uvec3();
    numbers.x | numbers.y << 9 | numbers.z << 18 | ((power + 15.0) as u32) << 27
}

/// Blended from the four texels round a UV.
pub fn panorama_texel(image: &Rgb32FImage, uv: Vec2) -> Vec3 {
    let (width, height) = (image.width() as i32, image.height() as i32);
    let place = uv * Vec2::new(width as f32, height as f32) - 0.5;
    let (corner, share) = (place.floor().as_ivec2(), place - place.floor());
    let texel = |across: i32, down: i32| {
        let (x, y) = ((corner.x + across).rem_euclid(width), (corner.y + down).clamp(0, height - 1));
        Vec3::from(image.get_pixel(x as u32, y as u32).0).map(|it| if it > 0.0 { it.min(BRIGHTEST) } else { 0.0 })
    };
    texel(0, 0).lerp(texel(1, 0), share.x).lerp(texel(0, 1).lerp(texel(1, 1), share.x), share.y)
}

impl Panorama {
    pub fn check_size((width, height): (u32, u32)) -> Result<()> {
        ensure!(
            width <= MAX_WIDTH && height <= MAX_WIDTH / 2,
            "the environment is {width}x{height}; the limit is {MAX_WIDTH}x{}",
            MAX_WIDTH / 2
        );
        Ok(())
    }

    /// An image of any shape is stretched over the whole sphere.
    pub fn of_image(linear: &Rgb32FImage) -> Self {
        let width = linear.width().next_power_of_two().clamp(LEAST_WIDTH, MAX_WIDTH);
        Self::painted(width, |uv| panorama_texel(linear, uv))
    }

    /// `width` is a power of two.
    pub fn painted(width: u32, light: impl Fn(Vec2) -> Vec3 + Sync) -> Self {
        let (mut level, mut levels) = (Level::painted(width, light), Vec::new());
        while level.width >= LEAST_WIDTH {
            levels.push(level.encoded());
            level = level.halved();
        }
        let coarse = level.halved();
        let blurred =
            [coarse.blurred(128, rough_lobe(0.36)), coarse.blurred(64, rough_lobe(0.64)), coarse.blurred(32, |it| it)];
        levels.extend(blurred.iter().map(Level::encoded));
        // The limit keeps a sun from bleaching its whole band.
        let band = |heights: std::ops::Range<f32>| {
            let within = coarse.patches().into_iter().filter(|(way, ..)| heights.contains(&way.y));
            weighted_mean(within.map(|(_, light, area)| (light.min(Vec3::splat(4.0)), area)))
        };
        Self { id: AssetId::fresh(), levels, bands: [0.4..1.0, 0.0..0.15, -1.0..-0.1].map(band) }
    }

    /// One level as linear light.
    pub fn light_of(&self, level: usize) -> Rgb32FImage {
        let packed = &self.levels[level];
        Rgb32FImage::from_fn(packed.width(), packed.height(), |x, y| {
            let bits = u32::from_le_bytes(packed.get_pixel(x, y).0);
            image::Rgb([0, 9, 18].map(|shift| (bits >> shift & 511) as f32 * ((bits >> 27) as f32 - 24.0).exp2()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_even_sky_is_the_same_at_every_level_and_any_brightness() {
        let mut random = fastrand::Rng::with_seed(1);
        for power in [-9, 0, 6, 15] {
            let light = Vec3::new(1.0, random.f32(), random.f32()) * 2_f32.powi(power);
            let panorama = Panorama::painted(256, |_| light);
            for level in 0..panorama.levels.len() {
                let read = Vec3::from(panorama.light_of(level).get_pixel(5, 5).0);
                assert!(read.abs_diff_eq(light, light.x / 256.0), "{read} for {light}");
            }
        }
    }

    #[test]
    fn a_small_sun_lights_a_matte_surface_by_its_area_and_the_cosine() {
        let (sun, radius) = (direction_at(Vec2::new(8.5 / 32.0, 4.5 / 16.0)), 0.03_f32);
        let is_sun = |uv: Vec2| direction_at(uv).angle_between(sun) < radius;
        let panorama = Panorama::painted(2048, |uv| Vec3::splat(if is_sun(uv) { 1e5 } else { 0.0 }));
        let matte = panorama.light_of(panorama.levels.len() - 1);
        for (x, y) in [(8, 4), (12, 6), (24, 11)] {
            let facing = direction_at(Vec2::new((x as f32 + 0.5) / 32.0, (y as f32 + 0.5) / 16.0)).dot(sun).max(0.0);
            assert!((matte.get_pixel(x, y)[0] - 1e5 * radius * radius * facing).abs() < 2.0, "{x}, {y}");
        }
    }
}
