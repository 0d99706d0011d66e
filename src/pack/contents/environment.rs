//! An environment as packs carry it: in 8-bit maps for the pack's own shaders, and as an HDR file for the engine.

use std::sync::Arc;

use anyhow::Result;
use image::codecs::hdr::HdrEncoder;
use image::imageops::{self, FilterType};
use image::{Rgb32FImage, Rgba, RgbaImage};

use crate::asset::{Image, Panorama};

pub const ENVIRONMENT_FILE: &str = "textures/environment.hdr";

const WIDEST_SKY: u32 = 2048;
const STRIP_WIDTH: u32 = 512;
/// As many as `shaders/pack/common/environment.wgsl` reads.
const STRIPS: usize = 6;

pub struct Environment {
    pub sky: Arc<Image>,
    /// The last levels, one below another.
    pub strips: Arc<Image>,
    pub hdr: Vec<u8>,
    /// In radians.
    pub turn: f32,
    pub intensity: f32,
}

/// The curve keeps the darks fine, and still reaches past 100.
fn squeezed(light: &Rgb32FImage) -> RgbaImage {
    RgbaImage::from_fn(light.width(), light.height(), |x, y| {
        let [red, green, blue] = light.get_pixel(x, y).0.map(|it| ((it / (1.0 + it)).sqrt() * 255.0).round() as u8);
        Rgba([red, green, blue, u8::MAX])
    })
}

impl Environment {
    pub fn new(panorama: &Panorama, light: &crate::scene::Light) -> Result<Self> {
        let sky = panorama.light_of(panorama.levels.iter().filter(|level| level.width() > WIDEST_SKY).count());
        let mut hdr = Vec::new();
        HdrEncoder::new(&mut hdr).encode(
            &Vec::from_iter(sky.pixels().copied()),
            sky.width() as usize,
            sky.height() as usize,
        )?;

        let height = STRIP_WIDTH / 2;
        let mut strips = RgbaImage::new(STRIP_WIDTH, height * STRIPS as u32);
        for strip in 0..STRIPS {
            let level = squeezed(&panorama.light_of((panorama.levels.len() + strip).saturating_sub(STRIPS)));
            let fitted = imageops::resize(&level, STRIP_WIDTH, height, FilterType::Triangle);
            imageops::replace(&mut strips, &fitted, 0, i64::from(height) * strip as i64);
        }
        let (turn, intensity) = (light.environment_turn.to_radians(), light.environment_intensity);
        Ok(Self { sky: Image::new(squeezed(&sky)), strips: Image::new(strips), hdr, turn, intensity })
    }
}
