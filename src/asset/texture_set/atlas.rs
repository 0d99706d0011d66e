//! Lays the base and all its layers side by side, so that any number of them takes three maps in any engine.
//!
//! Each cell holds one tile, and an eighth of a tile more on each side. That border keeps the mipmaps of a cell clear of
//! its neighbours down to four texels a tile, which is as far as `layer_atlas_gradient` lets a read go.

use std::borrow::Cow;

use glam::{UVec2, Vec2};
use image::{RgbaImage, imageops};
use rayon::prelude::*;

use super::details::SOURCE_CHANNELS;
use super::maps::Maps;
use crate::asset::Image;

/// WebGPU promises no larger texture.
const MAX_SIDE: u32 = 8192;
const LEAST_TILE: u32 = 32;

/// Which maps an atlas holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Page {
    Albedo { with_height: bool },
    Normal { with_occlusion: bool },
    Details,
}

/// Where one channel of a cell comes from.
struct Source<'a> {
    map: Option<&'a Image>,
    channel: usize,
    /// Stands for a map that the set lacks.
    plain: u8,
    change: fn(u8) -> u8,
}

impl Page {
    fn sources(self, set: &Maps) -> [Source<'_>; 4] {
        let of = |slot: usize, channel: usize, plain: u8| Source {
            map: set.all()[slot].map(|it| &**it),
            channel,
            plain,
            change: |it| it,
        };
        let detail = |detail: usize, plain: u8| of(2 + detail, SOURCE_CHANNELS[detail], plain);
        let alpha = |source, is_wanted: bool| if is_wanted { source } else { Source { map: None, ..of(0, 0, 255) } };
        // A 0 tells the shader that the set has no such map.
        let finish = |number: usize| Source { change: |it| it.max(1), ..detail(number, 0) };
        match self {
            Self::Albedo { with_height } => {
                [of(0, 0, 255), of(0, 1, 255), of(0, 2, 255), alpha(detail(0, 128), with_height)]
            }
            Self::Normal { with_occlusion } => {
                let green =
                    if set.green_down { Source { change: |it| 255 - it, ..of(1, 1, 128) } } else { of(1, 1, 128) };
                [of(1, 0, 128), green, of(1, 2, 255), alpha(detail(1, 255), with_occlusion)]
            }
            Self::Details => [detail(0, 128), detail(1, 255), finish(2), finish(3)],
        }
    }
}

/// The columns and rows of cells.
pub fn atlas_grid(sets: usize) -> UVec2 {
    let columns = (sets as f32).sqrt().ceil() as u32;
    UVec2::new(columns, (sets as u32).div_ceil(columns))
}

/// A map as a square of `side` texels. Enlarging blends across its edges, so that it still tiles.
fn as_tile(map: &RgbaImage, side: u32) -> Cow<'_, RgbaImage> {
    let size = UVec2::from(map.dimensions());
    if size == UVec2::splat(side) {
        return Cow::Borrowed(map);
    }
    if size.max_element() > side {
        return Cow::Owned(imageops::resize(map, side, side, imageops::FilterType::Triangle));
    }
    Cow::Owned(RgbaImage::from_fn(side, side, |x, y| {
        let place = (UVec2::new(x, y).as_vec2() + 0.5) * size.as_vec2() / side as f32 - 0.5 + size.as_vec2();
        let texel = |step: Vec2| glam::Vec4::from(map[((place + step).as_uvec2() % size).into()].0.map(f32::from));
        let row = |down: f32| texel(Vec2::new(0.0, down)).lerp(texel(Vec2::new(1.0, down)), place.x.fract());
        image::Rgba(row(0.0).lerp(row(1.0), place.y.fract()).round().to_array().map(|it| it as u8))
    }))
}

pub fn atlas(sets: &[Maps], page: Page) -> RgbaImage {
    let (grid, sources) = (atlas_grid(sets.len()), Vec::from_iter(sets.iter().map(|set| page.sources(set))));
    let sides = sources.iter().flatten().filter_map(|it| Some(UVec2::from(it.map?.pixels.dimensions()).max_element()));
    let most = 1 << (MAX_SIDE * 4 / 5 / grid.x).ilog2();
    let tile = sides.max().unwrap_or(1).next_power_of_two().clamp(LEAST_TILE, most);
    let (cell, border) = (tile * 5 / 4, tile / 8);
    let mut atlas = RgbaImage::new(grid.x * cell, grid.y * cell);
    for (number, sources) in (0..).zip(&sources) {
        let corner = UVec2::new(number % grid.x, number / grid.x) * cell;
        let mut tiles = rustc_hash::FxHashMap::default();
        for map in sources.iter().filter_map(|it| it.map) {
            tiles.entry(map.id).or_insert_with(|| as_tile(&map.pixels, tile));
        }
        let tiles = sources.each_ref().map(|it| it.map.map(|map| &tiles[&map.id]));
        let rows = bytemuck::cast_slice_mut::<u8, [u8; 4]>(&mut atlas).par_chunks_mut((grid.x * cell) as usize);
        rows.skip(corner.y as usize).take(cell as usize).enumerate().for_each(|(y, row)| {
            let within = |at: usize| (at as u32 + tile - border) % tile;
            for (x, texel) in row[corner.x as usize..][..cell as usize].iter_mut().enumerate() {
                *texel = std::array::from_fn(|at| {
                    let Source { channel, plain, change, .. } = sources[at];
                    tiles[at].map_or(plain, |tile| change(tile[(within(x), within(y))][channel]))
                });
            }
        });
    }
    atlas
}
