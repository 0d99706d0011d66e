//! Sorts the files of a texture set into the triplanar slots by the words in their names, and packs its details.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::{Rgba, RgbaImage, imageops};

use super::Image;
use crate::scene::{ImageName, Triplanar};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Map {
    Albedo,
    /// Listed before `Normal`, so that a set with both ends up green-up.
    NormalGreenDown,
    Normal,
    Occlusion,
    Height,
    Roughness,
    Metallic,
    /// Occlusion, roughness and metallic in red, green and blue. The last two are read as they lie.
    Packed,
}

pub fn classify(path: &Path) -> Option<Map> {
    let stem = path.file_stem()?.to_string_lossy().to_lowercase();
    let words: Vec<&str> = stem.split(|it: char| !it.is_ascii_alphabetic()).filter(|word| !word.is_empty()).collect();
    let green_down = words.iter().any(|word| matches!(*word, "dx" | "directx" | "normaldx"));
    // The last telling word wins: "metal_plate_color" is a colour map.
    words.iter().rev().find_map(|word| {
        Some(match *word {
            "color" | "colour" | "col" | "albedo" | "basecolor" | "basecolour" | "diffuse" | "diff" => Map::Albedo,
            "normal" | "normals" | "normalgl" | "normaldx" | "nor" | "nrm" | "norm" if green_down => {
                Map::NormalGreenDown
            }
            "normal" | "normals" | "normalgl" | "nor" | "nrm" | "norm" => Map::Normal,
            "ambientocclusion" | "occlusion" | "ao" | "occ" => Map::Occlusion,
            "displacement" | "height" | "disp" | "bump" => Map::Height,
            "roughness" | "rough" | "rgh" => Map::Roughness,
            "metalness" | "metallic" | "metal" => Map::Metallic,
            "arm" | "orm" | "metallicroughness" => Map::Packed,
            _ => return None,
        })
    })
}

/// Sets each recognised file's slot. A colour map starts a new set, so it clears the others.
pub fn fill(triplanar: &mut Triplanar, paths: &[PathBuf]) {
    let mut maps: Vec<(Map, &PathBuf)> = paths.iter().filter_map(|path| Some((classify(path)?, path))).collect();
    maps.sort();
    for (map, path) in maps {
        let name = ImageName(path.to_string_lossy().into_owned());
        match map {
            Map::Albedo => {
                let Triplanar { normal, occlusion, height, roughness_map, metallic_map, .. } = triplanar;
                for slot in [normal, occlusion, height, roughness_map, metallic_map] {
                    slot.0.clear();
                }
                triplanar.albedo = name;
            }
            Map::Normal | Map::NormalGreenDown => (triplanar.normal, triplanar.green_down) = (name, map != Map::Normal),
            Map::Occlusion => triplanar.occlusion = name,
            Map::Height => triplanar.height = name,
            Map::Roughness => triplanar.roughness_map = name,
            Map::Metallic => triplanar.metallic_map = name,
            Map::Packed => (triplanar.roughness_map, triplanar.metallic_map) = (name.clone(), name),
        }
    }
}

/// Where a height, an occlusion, a roughness and a metallic map each keep their value.
const SOURCE_CHANNELS: [usize; 4] = [0, 1, 1, 2];

/// `host`, with a map of the same size in its alpha. `detail` is that map's place in the list above.
pub fn with_detail(host: &Image, map: &Image, detail: usize) -> RgbaImage {
    let mut packed = host.pixels.clone();
    packed.pixels_mut().zip(map.pixels.pixels()).for_each(|(to, from)| to[3] = from[SOURCE_CHANNELS[detail]]);
    packed
}

/// Height, occlusion, roughness and metallic maps as one image, so that they cost one fetch.
pub fn details(maps: [Option<&Arc<Image>>; 4]) -> RgbaImage {
    let (width, height) = Image::largest(maps.into_iter().flatten());
    let mut packed = RgbaImage::from_pixel(width, height, Rgba([128, 255, 255, 255]));
    for (channel, map) in maps.into_iter().enumerate().filter_map(|(channel, map)| Some((channel, &map?.pixels))) {
        let resized = (map.dimensions() != (width, height))
            .then(|| imageops::resize(map, width, height, imageops::FilterType::Triangle));
        let source = resized.as_ref().unwrap_or(map);
        packed.pixels_mut().zip(source.pixels()).for_each(|(to, from)| to[channel] = from[SOURCE_CHANNELS[channel]]);
    }
    packed
}
