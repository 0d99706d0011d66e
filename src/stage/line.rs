//! A part's outline: the scene's settings or a VRM material's own, in the units that its mode draws in.

use glam::{Vec3, Vec4};

use super::frame::{Frame, Length};
use crate::asset::{self, FileOutline, Slot, TextureUse};
use crate::scene::{
    Color, FOV_SCALED_CONSTANT, MaskSource, Object, Outline, OutlineMode, OutlineSource, Placed, Rule, Scene,
    ThicknessUnit,
};

/// Stands for no greatest width.
const UNLIMITED: f32 = 1e6;
/// The length of a wobble's waves, in points.
const WAVELENGTH: f32 = 64.0;
/// A line that is drawn anew repeats after this many drawings.
const DRAWINGS: f64 = 64.0;

#[derive(Clone, PartialEq)]
pub struct Line {
    /// As the scene gives them. Each field below takes the place of its own.
    pub settings: Outline,
    /// Never `Off`.
    pub mode: OutlineMode,
    /// In metres for `World`, the formula's T for `FovScaled`, and otherwise in pixels.
    pub thickness: f32,
    /// The least and the greatest width, in pixels.
    pub least: f32,
    pub most: f32,
    pub color: Vec3,
    pub hard_edges: HardEdges,
    pub light_tint: f32,
    /// Whether that light is the surface's own shaded colour, as in MToon.
    pub is_lit_as_surface: bool,
    /// The width of inner lines, in pixels.
    pub inner: f32,
    pub mask_map: Option<TextureUse>,
    pub width_mask: Mask,
    pub depth_mask: Mask,
    /// In pixels.
    pub glow: f32,
    pub wobble: Wobble,
}

/// Lengths are in pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Wobble {
    pub reach: f32,
    pub wavelength: f32,
    /// Its whole part is the number of the drawing that shows.
    pub drawing: f32,
}

/// What keeps a hull wide where its welded normals alone would leave it thin.
#[derive(Clone, Copy, PartialEq)]
pub enum HardEdges {
    Strips,
    /// Miters, but strips around a flat card, whose hull shows nothing.
    StripsOnCards,
    Miters,
    Nothing,
}

/// The channel that is read from the mask's texture, and from the vertex colour: 1 for it, and 0 for the others.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mask {
    pub from_texture: Vec4,
    pub from_vertex: Vec4,
}

impl Mask {
    pub(super) fn new(source: MaskSource) -> Self {
        let (from_texture, from_vertex) = match source {
            MaskSource::None => (Vec4::ZERO, Vec4::ZERO),
            MaskSource::TextureRed => (Vec4::X, Vec4::ZERO),
            MaskSource::TextureGreen => (Vec4::Y, Vec4::ZERO),
            MaskSource::TextureBlue => (Vec4::Z, Vec4::ZERO),
            MaskSource::TextureAlpha => (Vec4::W, Vec4::ZERO),
            MaskSource::VertexRed => (Vec4::ZERO, Vec4::X),
            MaskSource::VertexGreen => (Vec4::ZERO, Vec4::Y),
            MaskSource::VertexBlue => (Vec4::ZERO, Vec4::Z),
            MaskSource::VertexAlpha => (Vec4::ZERO, Vec4::W),
        };
        Self { from_texture, from_vertex }
    }
}

/// Whether the vertex colours are taken for a mask, and so do not tint the surface.
pub fn masks_with_vertex_colors(outline: &Outline) -> bool {
    [outline.width_mask, outline.depth_mask].iter().any(|it| Mask::new(*it).from_vertex.truncate() != Vec3::ZERO)
}

/// A part that gives only a colour recolours the file's line. One from the scene or the object replaces that line.
fn defers_to_file(scene: &Scene, object: &Object, outline: &Outline, is_recolored: bool) -> bool {
    let (default, gives) = (Outline::default(), |key: &str| object.outline.gives(key));
    let has_width =
        gives("mode") || gives("thickness") || (outline.mode, outline.thickness) != (default.mode, default.thickness);
    let has_color = scene.outline.color != default.color || (gives("color") && !is_recolored);
    outline.source == OutlineSource::File || (outline.source == OutlineSource::Auto && !has_width && !has_color)
}

/// The settings that come nearest to a VRM material's own line, while an object wears that. `height` is the picture's.
pub fn files_own_line(
    scene: &Scene,
    object: &Object,
    file: &asset::Material,
    scale: Vec3,
    height: f32,
) -> Option<Outline> {
    let (set, mtoon) = (object.outline.over(&scene.outline)?.into_owned(), file.mtoon.as_ref()?);
    let settings = |own: FileOutline| {
        let (mode, native) = own_width(own, scale, height);
        let per_unit = if set.unit == ThicknessUnit::Pixels { set.native_per_pixel(mode, height) } else { 1.0 };
        let (thickness, color) = ((native / per_unit).min(256.0), Color::nearest(own.color));
        Outline { mode, thickness, color, light_tint: own.light_mix, ..set.clone() }
    };
    defers_to_file(scene, object, &set, false)
        .then(|| mtoon.outline.map_or(Outline { thickness: 0.0, ..set.clone() }, settings))
}

/// The mode of a file's own line, and its thickness in that mode's unit.
fn own_width(own: FileOutline, scale: Vec3, height: f32) -> (OutlineMode, f32) {
    if own.on_screen {
        (OutlineMode::Pixels, own.width * height)
    } else {
        (OutlineMode::World, own.width * scale.abs().element_product().cbrt())
    }
}

impl Line {
    /// `object` has `rules` applied. `None` when the material gets no line, or one that would not show.
    pub fn new(
        frame: &Frame<'_>,
        object: &Object,
        rules: &[&Rule],
        file: &asset::Material,
        placed: &Placed,
        is_solid: bool,
    ) -> Option<Self> {
        let outline = object.outline.over(&frame.scene.outline)?;
        let (mut line, own) = (Self::as_set(frame, &outline), file.mtoon.as_ref().and_then(|it| it.outline));
        if let (Some(own), Some(map), None) = (own, &file.textures[Slot::OutlineMask as usize], &line.mask_map) {
            (line.mask_map, line.width_mask.from_texture) = (Some(map.clone()), Vec4::AXES[own.mask_channel]);
        }
        let is_asked_for = rules.iter().any(|it| it.gives("outline"));
        let is_recolored = rules.iter().any(|it| it.settings.outline.gives("color"));
        if file.mtoon.is_some() && defers_to_file(frame.scene, object, &outline, is_recolored) {
            line = match own {
                Some(own) => line.with_files_own(frame, own, placed, is_recolored, object.outline.gives("light_tint")),
                None if is_asked_for && outline.source == OutlineSource::Auto => line,
                None => Self { mode: OutlineMode::Pixels, thickness: 0.0, least: 0.0, ..line },
            };
        }
        // Edges are found among solid things.
        if line.mode == OutlineMode::Edges && (frame.edges_as_hulls || !is_solid) {
            line.mode = OutlineMode::Pixels;
        }
        // Small details still belong to the silhouette that a flood grows from.
        let is_wanted = line.is_flood() || (line.mode != OutlineMode::Off && (file.takes_outline || is_asked_for));
        (is_wanted && (line.has_geometry() || line.has_flood() || line.has_edges())).then_some(line)
    }

    fn as_set(frame: &Frame<'_>, outline: &Outline) -> Self {
        let (height, pixels_per_point) = (frame.height_in_points(), frame.scale);
        let (mode, thickness) = match outline.mode {
            // The formula needs a field of view, which an orthographic camera lacks.
            OutlineMode::FovScaled if frame.scene.camera.is_orthographic() => {
                (OutlineMode::Pixels, outline.reference_pixels(height) * pixels_per_point)
            }
            OutlineMode::World | OutlineMode::FovScaled => (outline.mode, outline.native_thickness(height)),
            on_screen => (on_screen, outline.thickness * pixels_per_point),
        };
        let is_even = mode == OutlineMode::Edges && outline.inner == 0.0;
        let most = outline.max_width.max(outline.min_width) * pixels_per_point;
        Self {
            settings: outline.clone(),
            mode,
            thickness,
            least: outline.min_width * pixels_per_point,
            most: if outline.max_width > 0.0 { most } else { UNLIMITED },
            color: outline.color.linear(),
            hard_edges: match (outline.welded, outline.creases) {
                (false, _) => HardEdges::Nothing,
                (true, false) => HardEdges::Miters,
                // A long edge can wobble only on a strip.
                (true, true) if frame.plain_hulls && outline.wobble == 0.0 => HardEdges::StripsOnCards,
                (true, true) => HardEdges::Strips,
            },
            light_tint: outline.light_tint,
            is_lit_as_surface: false,
            inner: if is_even { thickness } else { outline.inner * pixels_per_point },
            mask_map: frame.library.data_image(&outline.mask).cloned().map(TextureUse::plain),
            width_mask: Mask::new(outline.width_mask),
            depth_mask: Mask::new(outline.depth_mask),
            glow: outline.glow * pixels_per_point,
            wobble: Wobble {
                reach: outline.wobble * pixels_per_point,
                wavelength: WAVELENGTH * pixels_per_point,
                // The nudge keeps a time that is a whole number of drawings from rounding down.
                drawing: (frame.time * f64::from(outline.wobble_rate) + 1e-4).rem_euclid(DRAWINGS) as f32,
            },
        }
    }

    fn with_files_own(
        self,
        frame: &Frame<'_>,
        own: FileOutline,
        placed: &Placed,
        keeps_color: bool,
        keeps_tint: bool,
    ) -> Self {
        let (mode, thickness) = own_width(own, placed.scale, frame.size.y as f32);
        let color = if keeps_color { self.color } else { own.color };
        let light_tint = if keeps_tint || self.light_tint > 0.0 { self.light_tint } else { own.light_mix };
        Self {
            mode,
            thickness,
            color,
            light_tint,
            is_lit_as_surface: light_tint > 0.0,
            hard_edges: HardEdges::Nothing,
            inner: self.settings.inner * frame.scale,
            ..self
        }
    }

    /// Either may be lacking beside inner lines.
    pub fn has_hull(&self) -> bool {
        !(self.is_flood() || self.mode == OutlineMode::Edges) && (self.thickness > 0.0 || self.least > 0.0)
    }

    /// Whether strips along the mesh's own edges draw inner lines.
    pub fn has_inner_strips(&self) -> bool {
        self.mode != OutlineMode::Edges && self.inner > 0.0
    }

    /// Whether any of it is drawn with triangles.
    pub fn has_geometry(&self) -> bool {
        self.has_hull() || self.has_inner_strips()
    }

    pub fn has_edges(&self) -> bool {
        self.mode == OutlineMode::Edges && (self.thickness > 0.0 || self.inner > 0.0)
    }

    pub fn wobbles(&self) -> bool {
        self.wobble.reach > 0.0
    }

    /// How far in pixels an edge's line can lie from it, before any brush widens it.
    pub fn edge_reach(&self) -> f32 {
        let scale =
            if self.thickness > 0.0 { self.thickness.clamp(self.least, self.most) / self.thickness } else { 1.0 };
        self.thickness.max(self.inner / 2.0) * scale * self.settings.lit_ratio.max(1.0)
    }

    pub fn has_flood(&self) -> bool {
        self.is_flood() && (self.thickness > 0.0 || self.glow > 0.0)
    }

    /// Whether two floods can be one.
    pub fn floods_like(&self, other: &Self) -> bool {
        let look = |it: &Self| (it.thickness, it.glow, it.color, it.settings.through_walls, it.wobble);
        look(self) == look(other)
    }

    pub fn is_flood(&self) -> bool {
        self.mode == OutlineMode::Flood
    }

    /// Whether it may be under a pixel wide anywhere.
    pub fn may_thin(&self) -> bool {
        let is_masked = self.mask_map.is_some() || self.width_mask.from_vertex != Vec4::ZERO;
        let varies = is_masked || self.settings.lit_ratio != 1.0 || self.settings.taper > 0.0 || self.wobbles();
        let is_in_pixels = matches!(self.mode, OutlineMode::Pixels | OutlineMode::Flood);
        varies
            || !is_in_pixels
            || self.thickness.clamp(self.least, self.most) < 1.0
            || (self.inner > 0.0 && self.inner < 1.0)
    }

    /// How far beyond the surface the line can lie, where it is widest.
    pub(super) fn reach(&self, frame: &Frame<'_>) -> Length {
        let pixels = |count: f32| frame.pixel().times(count);
        let width = match self.mode {
            OutlineMode::World => Length { fixed: self.thickness, per_metre: 0.0 },
            OutlineMode::FovScaled => {
                Length { fixed: 0.0, per_metre: self.thickness * FOV_SCALED_CONSTANT * frame.scene.camera.fov }
            }
            // It grows from the surface's own pixels, so there is none unless the surface is in view.
            OutlineMode::Flood => return Length::default(),
            OutlineMode::Edges => return pixels(self.edge_reach() + self.wobble.reach),
            OutlineMode::Pixels | OutlineMode::Off => pixels(self.thickness),
        };
        let miter = if self.hard_edges == HardEdges::Strips { 1.0 } else { asset::LONGEST_MITER };
        // A line thinner than a pixel is drawn one pixel wide.
        width
            .max(pixels(self.least.max(1.0)))
            .times(self.settings.lit_ratio.max(1.0) * miter)
            .plus(pixels(self.wobble.reach))
    }
}
