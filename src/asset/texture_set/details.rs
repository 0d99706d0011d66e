//! Packs a set's grey maps together, so that they cost fewer fetches.

use std::sync::Arc;

use image::{Rgba, RgbaImage, imageops};

use crate::asset::Image;

/// Where a height, an occlusion, a roughness and a metallic map each keep their value.
pub(super) const SOURCE_CHANNELS: [usize; 4] = [0, 1, 1, 2];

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
