//! An outline's settings, or a VRM material's own, as the shaders take them.

use glam::Vec4;

use super::{Look, Subject};
use crate::asset::TextureUse;
use crate::render::Frame;
use crate::render::uniforms::Stroke;
use crate::scene::{Alpha, MaskSource, OutlineMode};

/// The channel that a mask reads from the texture, and from the vertex colour.
fn channels(source: MaskSource) -> (Vec4, Vec4) {
    match source as usize {
        0 => (Vec4::ZERO, Vec4::ZERO),
        texture @ 1..=4 => (Vec4::AXES[texture - 1], Vec4::ZERO),
        vertex => (Vec4::ZERO, Vec4::AXES[vertex - 5]),
    }
}

/// `mask` arrives as the material's own mask, and leaves as the one to bind.
pub(super) fn apply(look: &mut Look, mask: &mut Option<TextureUse>, frame: &Frame<'_>, subject: &Subject<'_>) {
    let Subject { object, material, .. } = *subject;
    let file_mask = mask.take();
    let Some(outline) = object.outline.over(&frame.scene.outline) else { return };
    let ((width_from_texture, width_from_vertex), (depth_from_texture, depth_from_vertex)) =
        (channels(outline.width_mask), channels(outline.depth_mask));
    if (width_from_vertex + depth_from_vertex).truncate() != glam::Vec3::ZERO {
        look.draw.material.vertex_tint = 0.0;
    }
    let height = frame.height_in_points();
    let (mut mode, thickness) = match outline.mode {
        OutlineMode::FovScaled if frame.scene.camera.is_orthographic() => {
            (OutlineMode::Pixels, outline.reference_pixels(height) * frame.scale)
        }
        OutlineMode::World | OutlineMode::FovScaled => (outline.mode, outline.native_thickness(height)),
        on_screen => (on_screen, outline.thickness * frame.scale),
    };
    let mut stroke = Stroke {
        color: outline.color.linear(),
        thickness,
        width_from_texture,
        width_from_vertex,
        depth_from_texture,
        depth_from_vertex,
        lit_ratio: outline.lit_ratio,
        depth_offset: outline.depth_offset,
        taper: outline.taper,
        welded: outline.welded.into(),
        least: outline.min_width * frame.scale,
        most: if outline.max_width > 0.0 { outline.max_width.max(outline.min_width) * frame.scale } else { 1e6 },
        surface_tint: outline.surface_tint,
        light_tint: outline.light_tint,
    };
    *mask = frame.library.image(&outline.mask).cloned().map(TextureUse::plain);
    let follows_file = material.shade.is_some() && outline.defers_to_file();
    if let Some(own) = material.outline {
        if mask.is_none() && file_mask.is_some() {
            (*mask, stroke.width_from_texture) = (file_mask, Vec4::AXES[own.mask_channel]);
        }
        if follows_file {
            let object_size = subject.placed.scale.abs().element_product().cbrt();
            (mode, stroke.thickness) = if own.on_screen {
                (OutlineMode::Pixels, own.width * frame.size.y as f32)
            } else {
                (OutlineMode::World, own.width * object_size)
            };
            (stroke.color, stroke.light_tint) = (own.color, own.light_mix);
        }
    }
    // Small details still belong to the silhouette that a flood grows from.
    let is_left_out =
        object.no_outline.contains(&material.name) || (!material.takes_outline && mode != OutlineMode::Flood);
    let is_invisible =
        stroke.thickness <= 0.0 && stroke.least == 0.0 && !(mode == OutlineMode::Flood && outline.glow > 0.0);
    if is_left_out || is_invisible || (follows_file && material.outline.is_none()) {
        return;
    }
    let has_holes = look.traits.alpha == Alpha::Cutout;
    let varies = mask.is_some()
        || width_from_vertex + depth_from_vertex != Vec4::ZERO
        || stroke.lit_ratio != 1.0
        || stroke.taper > 0.0;
    let is_tinted = stroke.surface_tint + stroke.light_tint > 0.0;
    let is_even = mode == OutlineMode::Pixels && (stroke.least.max(1.0)..=stroke.most).contains(&stroke.thickness);
    look.traits.plain_line = is_even && look.traits.alpha == Alpha::Opaque && !(varies || is_tinted);
    look.traits.outline = mode;
    look.traits.creases = outline.welded && outline.creases && !has_holes && !follows_file;
    look.switches.push(("OUTLINE", mode as u32));
    look.draw.stroke = stroke;
}
