//! Specular-glossiness materials as metallic-roughness ones, by the conversion that Khronos gives with the extension.

use std::sync::Arc;

use anyhow::Result;
use glam::{Vec3, Vec4};
use image::{Rgba, RgbaImage, imageops};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::json::{number, numbers};
use super::textures::Textures;
use crate::asset::mips::{decode_color, encode_color};
use crate::asset::{Image, Material, Slot, TextureUse};

/// What anything but a metal mirrors, head on.
const DIELECTRIC: f32 = 0.04;

/// Keeps the maps that it has made, since many materials may be alike.
#[derive(Default)]
pub struct Converter(FxHashMap<String, [Arc<Image>; 2]>);

/// The base colour and the metallic share that reflect as `diffuse` and `specular` do.
fn as_metallic(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
    let brightness = |color: Vec3| (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt();
    let diffused = diffuse * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
    let (b, c) = (brightness(diffused) + brightness(specular) - 2.0 * DIELECTRIC, DIELECTRIC - brightness(specular));
    let root = (-b + (b * b - 4.0 * DIELECTRIC * c).max(0.0).sqrt()) / (2.0 * DIELECTRIC);
    let metallic = if c > 0.0 { 0.0 } else { root.clamp(0.0, 1.0) };
    let from_diffuse = diffused / (1.0 - metallic).max(1e-6);
    let from_specular = (specular - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-6);
    (from_diffuse.lerp(from_specular, metallic * metallic).clamp(Vec3::ZERO, Vec3::ONE), metallic)
}

impl Converter {
    /// Does nothing unless `glossy` is there.
    pub fn apply(&mut self, material: &mut Material, glossy: &Value, textures: &Textures<'_>) -> Result<()> {
        if !glossy.is_object() {
            return Ok(());
        }
        let diffuse = Vec4::from(numbers(&glossy["diffuseFactor"], [1.0; 4]));
        let specular =
            Vec3::from(numbers(&glossy["specularFactor"], [1.0; 3])).extend(number(&glossy["glossinessFactor"], 1.0));
        let maps =
            [textures.by_info(&glossy["diffuseTexture"])?, textures.by_info(&glossy["specularGlossinessTexture"])?];
        let convert = |diffuse: Vec4, specular: Vec4| {
            let (color, metallic) = as_metallic(diffuse.truncate(), specular.truncate());
            (color.extend(diffuse.w), 1.0 - specular.w, metallic)
        };
        (material.color, material.roughness, material.metallic) = convert(diffuse, specular);
        let mut converted = [None, None];
        if let Some(placed) = maps.iter().flatten().next() {
            let images = self.0.entry(glossy.to_string()).or_insert_with(|| {
                let (width, height) = Image::largest(maps.iter().flatten().map(|it| &it.image));
                let fitted = |map: &TextureUse| imageops::resize(&map.image.pixels, width, height, imageops::Triangle);
                let sources = maps.each_ref().map(|map| map.as_ref().map(fitted));
                let [mut base, mut finish] = [(); 2].map(|()| RgbaImage::new(width, height));
                for (x, y, own) in base.enumerate_pixels_mut() {
                    let [a, b] =
                        sources.each_ref().map(|it| it.as_ref().map_or(Vec4::ONE, |it| decode_color(it[(x, y)].0)));
                    let (color, roughness, metallic) = convert(diffuse * a, specular * b);
                    own.0 = encode_color(color);
                    finish[(x, y)] = Rgba([1.0, roughness, metallic, 1.0].map(|it| (it * 255.0 + 0.5) as u8));
                }
                [base, finish].map(Image::new)
            });
            converted = images.clone().map(|image| Some(TextureUse { image, ..placed.clone() }));
            (material.color, material.roughness, material.metallic) = (Vec4::ONE, 1.0, 1.0);
        }
        [material.textures[Slot::Base as usize], material.textures[Slot::MetallicRoughness as usize]] = converted;
        Ok(())
    }
}
