//! A material as a file gives it.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::sprite_sheet::SpriteSheet;
use crate::asset::images::image::Image;
use crate::asset::parcel;
use crate::scene::{Alpha, Color, Toon};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

/// How a texture is read where its texels are smaller than pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Minify {
    pub blends_texels: bool,
    pub has_mipmaps: bool,
    pub blends_levels: bool,
}

impl Minify {
    pub const SMOOTH: Self = Self { blends_texels: true, has_mipmaps: true, blends_levels: true };
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextureUse {
    #[serde(with = "parcel::shared")]
    pub image: Arc<Image>,
    pub second_uvs: bool,
    pub transform: Affine2,
    pub wrap: [Wrap; 2],
    pub nearest: bool,
    pub minify: Minify,
}

impl TextureUse {
    pub fn plain(image: Arc<Image>) -> Self {
        let (transform, wrap, minify) = (Affine2::IDENTITY, [Wrap::Repeat; 2], Minify::SMOOTH);
        Self { image, second_uvs: false, transform, wrap, nearest: false, minify }
    }

    pub fn clamped(image: Arc<Image>) -> Self {
        Self { wrap: [Wrap::Clamp; 2], ..Self::plain(image) }
    }
}

/// What a material's texture is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Base,
    Normal,
    MetallicRoughness,
    Occlusion,
    Emissive,
    Shade,
    OutlineMask,
    /// Its red is added to n·l.
    Shift,
    /// Multiplies the rim and the matcap.
    Rim,
    MotionMask,
    Matcap,
    Ramp,
    Face,
}

impl Slot {
    pub const COUNT: usize = 13;
    pub const ALL: [Self; Self::COUNT] = [
        Self::Base,
        Self::Normal,
        Self::MetallicRoughness,
        Self::Occlusion,
        Self::Emissive,
        Self::Shade,
        Self::OutlineMask,
        Self::Shift,
        Self::Rim,
        Self::MotionMask,
        Self::Matcap,
        Self::Ramp,
        Self::Face,
    ];
}

/// The outline that an MToon material asks for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FileOutline {
    /// Whether `width` is a share of the picture's height. Otherwise it is in the model's units.
    pub on_screen: bool,
    pub width: f32,
    pub color: Vec3,
    pub light_mix: f32,
    pub mask_channel: usize,
}

/// MToon's UV animation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UvMotion {
    pub scroll: Vec2,
    /// In radians, about the middle of the texture.
    pub turn: f32,
    pub mask_channel: usize,
}

impl UvMotion {
    pub fn moves(&self) -> bool {
        self.scroll != Vec2::ZERO || self.turn != 0.0
    }
}

/// How a VRM orders a blended material.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layering {
    pub writes_depth: bool,
    /// Among its model's layers, a higher one is drawn later.
    pub queue: i32,
}

impl Layering {
    /// All that write depth come before all that do not.
    pub fn new(writes_depth: bool, offset: f32) -> Self {
        Self { writes_depth, queue: (offset as i32).clamp(-1000, 1000) - if writes_depth { 2001 } else { 0 } }
    }
}

/// Half of the span of n·l that a softness of 1 blurs.
pub const BLUR_OF_SOFTNESS: f32 = 0.44;

/// What an MToon material adds. Its colours are linear, and finer than a setting's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MToon {
    pub toon: Toon,
    /// It stands alone, where the toon setting multiplies the surface's colour.
    pub shade: Vec3,
    pub rim_color: Vec3,
    pub matcap_color: Vec3,
    pub shift_scale: f32,
    /// For one second.
    pub motion: UvMotion,
    pub outline: Option<FileOutline>,
}

impl MToon {
    /// As near as settings come to it, for showing.
    pub fn as_settings(&self) -> Toon {
        let own = Toon {
            shade: Color::nearest(self.shade),
            matcap_color: Color::nearest(self.matcap_color),
            ..self.toon.clone()
        };
        if self.rim_color == Vec3::ZERO {
            Toon { rim: 0.0, rim_power: 0.0, ..own }
        } else {
            Toon { rim_color: Color::nearest(self.rim_color), ..own }
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Material {
    pub name: String,
    pub color: Vec4,
    pub emissive: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub alpha: Alpha,
    pub cutoff: f32,
    pub layering: Option<Layering>,
    pub two_sided: bool,
    pub unlit: bool,
    /// False for details, such as eyes, that a line would smother.
    pub takes_outline: bool,
    pub mtoon: Option<Box<MToon>>,
    /// Present if its maps are a sprite sheet's.
    pub sheet: Option<Arc<SpriteSheet>>,
    pub textures: [Option<TextureUse>; Slot::COUNT],
}

impl Material {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            color: Vec4::ONE,
            emissive: Vec3::ZERO,
            metallic: 0.0,
            roughness: 0.7,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha: Alpha::Opaque,
            cutoff: 0.5,
            layering: None,
            two_sided: false,
            unlit: false,
            takes_outline: true,
            mtoon: None,
            sheet: None,
            textures: Default::default(),
        }
    }
}
