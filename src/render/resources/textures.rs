//! Images as mipmapped textures, and the samplers that read them.

use std::sync::{Arc, LazyLock};

use anyhow::{Result, ensure};
use image::{Rgba, RgbaImage};
use wgpu::{AddressMode, FilterMode, MipmapFilterMode, TextureFormat, TextureView};

use super::{Resources, asset_cache};
use crate::asset::mips::{self, Encoding};
use crate::asset::texture_set::{Maps, Page};
use crate::asset::{AssetId, Image, Minify, Panorama, Wrap};
use crate::gpu::{Cache, Resource, view_of};
use crate::stage::Pixels;

/// Images that share an array are resampled to one size, which this bounds.
const MAX_SHARED_LAYER_SIDE: u32 = 2048;

pub static WHITE: LazyLock<Arc<Image>> = LazyLock::new(|| Image::new(RgbaImage::from_pixel(1, 1, Rgba([255; 4]))));

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Image(AssetId, Encoding),
    Details([Option<AssetId>; 4]),
    WithDetail { host: AssetId, map: AssetId, detail: usize },
    Atlas(Vec<([Option<AssetId>; 6], bool)>, Page),
    Layers(Vec<AssetId>),
    Panorama(AssetId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Filter {
    AsFile {
        nearest: bool,
        minify: Minify,
    },
    /// From the nearest mip level alone.
    Bilinear,
    Linear {
        anisotropy: u32,
    },
    Comparison,
}

pub const TRILINEAR: Filter = Filter::Linear { anisotropy: 1 };

#[derive(Clone, PartialEq, Eq, Hash)]
struct Sampling {
    wrap: [Wrap; 2],
    filter: Filter,
}

pub struct Textures {
    views: Cache<Key, TextureView>,
    samplers: Cache<Sampling, wgpu::Sampler>,
}

impl Textures {
    pub fn new() -> Self {
        Self { views: asset_cache(1), samplers: Cache::new(u64::MAX) }
    }

    pub fn sweep(&self) {
        self.views.sweep();
    }
}

impl Resources<'_> {
    fn within_limit(&self, (width, height): (u32, u32)) -> (u32, u32) {
        let limit = self.gpu.device.limits.max_texture_dimension_2d;
        let fitted = |side: u32| (side * limit / width.max(height).max(limit)).max(1);
        if width.max(height) > limit {
            self.warn(format!("a {width}x{height} texture was scaled down to this device's limit of {limit} px"));
        }
        (fitted(width), fitted(height))
    }

    fn upload(&self, pixels: &RgbaImage, encoding: Encoding) -> TextureView {
        let levels = mips::chain(pixels, encoding, self.within_limit(pixels.dimensions()));
        let format = if encoding == Encoding::Data { TextureFormat::Rgba8Unorm } else { TextureFormat::Rgba8UnormSrgb };
        view_of(&self.gpu.texture(&[levels], 1, format))
    }

    pub fn texture(&self, pixels: &Pixels, encoding: Encoding) -> TextureView {
        let key = match pixels {
            Pixels::Image(image) => Key::Image(image.id, encoding),
            Pixels::Details(maps) => Key::Details(maps.each_ref().map(|map| Some(map.as_ref()?.id))),
            Pixels::WithDetail { host, map, detail } => Key::WithDetail { host: host.id, map: map.id, detail: *detail },
            Pixels::Atlas(sets, page) => Key::Atlas(sets.iter().map(Maps::identity).collect(), *page),
        };
        self.uploads.textures.views.get(key, |_| self.upload(&pixels.image().pixels, encoding))
    }

    /// It stands in for a texture that there is none of.
    pub fn white(&self) -> TextureView {
        self.texture(&Pixels::Image(WHITE.clone()), Encoding::Data)
    }

    pub fn white_map(&self) -> [Resource; 2] {
        [Resource::Texture(self.white()), Resource::Sampler(self.sampler([Wrap::Clamp; 2], TRILINEAR))]
    }

    /// Levels that are too wide for the device are left out.
    pub fn panorama(&self, panorama: &Panorama) -> TextureView {
        self.uploads.textures.views.get(Key::Panorama(panorama.id), |_| {
            let (widest, _) = self.within_limit(panorama.levels[0].dimensions());
            let levels = panorama.levels.iter().filter(|level| level.width() <= widest).cloned().collect();
            view_of(&self.gpu.texture(&[levels], 1, TextureFormat::Rgb9e5Ufloat))
        })
    }

    /// A premultiplied texture array.
    pub fn layers(&self, images: &[Arc<Image>]) -> Result<TextureView> {
        let limit = self.gpu.device.limits.max_texture_array_layers as usize - 1;
        ensure!(images.len() <= limit, "blended billboards use {} images; this device allows {limit}", images.len());
        Ok(self.uploads.textures.views.get(Key::Layers(images.iter().map(|image| image.id).collect()), |_| {
            let (width, height) = self.within_limit(Image::largest(images.iter()));
            let cap = if images.len() > 1 { MAX_SHARED_LAYER_SIDE } else { u32::MAX };
            let size = (width.min(cap), height.min(cap));
            // White times alpha is just alpha, which needs no sRGB curve and is cheaper to filter without one.
            let are_masks =
                images.iter().all(|it| it.pixels.pixels().all(|texel| texel.0[..3] == [255; 3] || texel[3] == 0));
            let chain = |image: &Arc<Image>| {
                if !are_masks {
                    return mips::chain(&image.pixels, Encoding::Premultiplied, size);
                }
                let mut mask = image.pixels.clone();
                mask.pixels_mut().for_each(|texel| texel.0 = [texel[3]; 4]);
                mips::chain(&mask, Encoding::Data, size)
            };
            let chains: Vec<_> = images.iter().map(chain).collect();
            let format = if are_masks { TextureFormat::Rgba8Unorm } else { TextureFormat::Rgba8UnormSrgb };
            // GL takes one layer for a plain texture, and a multiple of six for cube maps.
            let depth = images.len() + usize::from(images.len() == 1 || images.len().is_multiple_of(6));
            let dimension = Some(wgpu::TextureViewDimension::D2Array);
            self.gpu
                .texture(&chains, depth as u32, format)
                .create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
        }))
    }

    pub fn sampler(&self, wrap: [Wrap; 2], filter: Filter) -> wgpu::Sampler {
        self.uploads.textures.samplers.get(Sampling { wrap, filter }, |_| {
            let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
                Wrap::Repeat => AddressMode::Repeat,
                Wrap::Clamp => AddressMode::ClampToEdge,
                Wrap::Mirror => AddressMode::MirrorRepeat,
            });
            let (nearest, minify) = match filter {
                Filter::AsFile { nearest, minify } => (nearest, minify),
                Filter::Comparison | Filter::Bilinear => (false, Minify { blends_levels: false, ..Minify::SMOOTH }),
                Filter::Linear { .. } => (false, Minify::SMOOTH),
            };
            let blending = |blends: bool| if blends { FilterMode::Linear } else { FilterMode::Nearest };
            self.gpu.device.wgpu.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                mag_filter: blending(!nearest),
                min_filter: blending(minify.blends_texels),
                mipmap_filter: if minify.blends_levels { MipmapFilterMode::Linear } else { MipmapFilterMode::Nearest },
                // At a level of 0 the filter for magnifying would be used.
                lod_max_clamp: if minify.has_mipmaps { 32.0 } else { 0.25 },
                anisotropy_clamp: if let Filter::Linear { anisotropy } = filter { anisotropy as u16 } else { 1 },
                compare: (filter == Filter::Comparison).then_some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            })
        })
    }
}
