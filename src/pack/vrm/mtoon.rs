//! A material in the terms of MToon 1.0, as near as those come to it. `asset/import/gltf/mtoon.rs` goes the other way.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use image::RgbaImage;

use crate::asset::{self, BLUR_OF_SOFTNESS, Image, Slot};
use crate::scene::{Alpha, OutlineMode};
use crate::stage::{Lighting, Line, Material};

/// An S curve is as steep in its middle as a straight blur of this share of its width.
const STRAIGHT_SHARE: f32 = 2.0 / 3.0;

/// Colours are linear.
pub struct MToon {
    pub color: Vec4,
    pub base_map: Option<Arc<Image>>,
    /// With its cutoff.
    pub alpha: (Alpha, f32),
    pub two_sided: bool,
    pub shade: Vec3,
    pub shade_map: Option<Arc<Image>>,
    /// The n·l of the shade's border, and half the span that it is blurred over.
    pub border: (f32, f32),
    pub takes_shadows: bool,
    pub rim_color: Vec3,
    /// Its power, its lift and its lighting mix.
    pub rim: [f32; 3],
    pub matcap_color: Vec3,
    pub matcap: Option<Arc<Image>>,
    /// Whether it is a share of the picture's height, and not in metres; and the width. `None` for no line.
    pub line_width: Option<(bool, f32)>,
    /// With its lighting mix.
    pub line_color: Option<(Vec3, f32)>,
    /// With the channel that counts.
    pub line_mask: Option<(Arc<Image>, usize)>,
}

/// What is to be written into one material.
pub struct Change<'a> {
    /// `None` if it is not MToon yet.
    pub before: Option<MToon>,
    pub after: MToon,
    pub own: &'a asset::Material,
}

impl Change<'_> {
    /// The new value of some fields, unless the file has it already.
    pub fn of<T: PartialEq>(&self, fields: impl Fn(&MToon) -> T) -> Option<T> {
        Some(fields(&self.after)).filter(|new| self.before.as_ref().is_none_or(|old| fields(old) != *new))
    }

    pub fn is_own_base_map(&self, image: &Arc<Image>) -> bool {
        self.own.textures[Slot::Base as usize].as_ref().is_some_and(|it| it.image == *image)
    }
}

fn width_of(line: &Line, height: f32, scale: Vec3) -> (bool, f32) {
    match line.mode {
        OutlineMode::World => (false, line.thickness / scale.abs().element_product().cbrt().max(1e-9)),
        OutlineMode::FovScaled => (true, line.settings.reference_pixels(height) / height),
        _ => (true, line.thickness / height),
    }
}

/// One channel in all three, since the two versions read different ones.
pub fn as_grey(image: &Image, channel: usize) -> RgbaImage {
    let mut grey = image.pixels.clone();
    grey.pixels_mut().for_each(|texel| texel.0 = [texel[channel], texel[channel], texel[channel], u8::MAX]);
    grey
}

impl MToon {
    /// `height` is the picture's that widths in pixels refer to, and `scale` is the object's.
    pub fn of(material: &Material, height: f32, scale: Vec3) -> Self {
        let (tones, toon, color) = (&material.tones, &material.tones.settings, material.color * material.tint);
        let image = |slot: Slot| material.map(slot).map(|it| it.image.clone());
        let (shade, shade_map) = match tones.own_shade {
            Some(own) => (own * material.tint.truncate(), image(Slot::Shade)),
            None if material.lighting == Lighting::Unlit => (color.truncate(), image(Slot::Base)),
            None => (color.truncate() * toon.shade.linear(), image(Slot::Base)),
        };
        // A band becomes a glow that has half its strength where the band ends.
        let band_power = 0.5_f32.ln() / (1.0 - toon.rim_width).clamp(0.01, 0.99).ln();
        let line = material.line.as_ref().filter(|it| it.thickness > 0.0);
        let mask = line.and_then(|it| Some((it.mask_map.as_ref()?, it.width_mask.from_texture)));
        Self {
            color: color.clamp(Vec4::ZERO, Vec4::ONE),
            base_map: image(Slot::Base),
            alpha: (material.alpha, material.cutoff),
            two_sided: material.two_sided,
            shade: shade.min(Vec3::ONE),
            shade_map,
            border: (
                toon.threshold,
                (toon.softness * BLUR_OF_SOFTNESS * if toon.linear { 1.0 } else { STRAIGHT_SHARE }).min(1.0),
            ),
            takes_shadows: toon.receive_shadows,
            rim_color: (tones.rim_color * toon.rim).min(Vec3::ONE),
            rim: [if toon.rim_power > 0.0 { toon.rim_power } else { band_power }, toon.rim_lift, toon.rim_lighting],
            matcap_color: tones.matcap_color,
            matcap: image(Slot::Matcap),
            line_width: line.map(|it| width_of(it, height, scale)),
            line_color: line.map(|it| (it.color, it.light_tint)),
            line_mask: mask
                .filter(|it| it.1 != Vec4::ZERO)
                .map(|(map, channel)| (map.image.clone(), channel.max_position())),
        }
    }
}
