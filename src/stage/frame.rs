//! A frame's size, time and quality, and the render settings that follow from them.

use glam::{DVec3, UVec2, Vec3};

use crate::asset::Library;
use crate::scene::{Background, Scene, View};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Picture,
    /// A quicker picture for a moving view: no MSAA, plainer filtering, and one small shadow map.
    Draft,
    /// Only the objects that have an outline switched on, for measuring it.
    Outlined,
    /// Real meshes in place of impostors, and no shadows, for finding what lies under a pixel.
    Pick,
}

/// Some of an object's surfaces, to be pointed out: those on or under a node, those of a material, or those of both.
#[derive(Clone, Copy, PartialEq)]
pub struct Highlight {
    pub object: usize,
    pub node: Option<usize>,
    pub material: Option<usize>,
}

/// Everything that decides a picture.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub scene: &'a Scene,
    pub library: &'a Library,
    pub time: f64,
    /// In pixels.
    pub size: UVec2,
    /// Pixels per point. Widths and sizes on screen are set in points.
    pub scale: f32,
    pub purpose: Purpose,
    pub highlight: Option<Highlight>,
    /// It may keep parts of the last frame's shadow maps. Those were rounded from another eye, so it is not for a
    /// picture that must be the same each time.
    pub is_live: bool,
    /// Hulls go without the strips of `outline.creases`, as they do in a pack.
    pub plain_hulls: bool,
    /// Hulls with inner lines take the place of edges, as they do in some engines.
    pub edges_as_hulls: bool,
    /// It is to be looked at and not packed, so it has any floor.
    pub is_staged: bool,
}

/// The picture's size and quality, and what it shows.
#[derive(Clone, Copy)]
pub struct Output {
    pub size: UVec2,
    pub scale: f32,
    pub samples: u32,
    pub anisotropy: u32,
    pub is_draft: bool,
    /// The hull view is resolved to the shaded one without surfaces.
    pub view: View,
    pub shows_surfaces: bool,
    pub background: Background,
    pub tonemap: bool,
    pub bloom: f32,
    pub occlusion: f32,
    pub occlusion_radius: f32,
}

impl Output {
    /// A plain background that is laid under the picture at the end, so that tone mapping can leave it as it was typed.
    pub fn backdrop(&self) -> Option<Vec3> {
        match self.background {
            Background::Solid(color) if self.tonemap => Some(color.linear()),
            _ => None,
        }
    }
}

/// A length in metres that may grow with the distance from the eye, as the size of a pixel does.
#[derive(Clone, Copy, Default)]
pub struct Length {
    pub fixed: f32,
    pub per_metre: f32,
}

impl Length {
    pub fn at(self, distance: f32) -> f32 {
        self.fixed + self.per_metre * distance
    }

    pub fn times(self, factor: f32) -> Self {
        Self { fixed: self.fixed * factor, per_metre: self.per_metre * factor }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { fixed: self.fixed + other.fixed, per_metre: self.per_metre + other.per_metre }
    }

    /// At least as long as either, at any distance.
    pub fn max(self, other: Self) -> Self {
        Self { fixed: self.fixed.max(other.fixed), per_metre: self.per_metre.max(other.per_metre) }
    }
}

impl<'a> Frame<'a> {
    /// A finished picture, with a pixel to each point.
    pub fn new(scene: &'a Scene, library: &'a Library, time: f64, size: UVec2) -> Self {
        Self {
            scene,
            library,
            time,
            size,
            scale: 1.0,
            purpose: Purpose::Picture,
            highlight: None,
            is_live: false,
            plain_hulls: false,
            edges_as_hulls: false,
            is_staged: false,
        }
    }

    pub fn relative_to_eye(&self, point: DVec3) -> Vec3 {
        (point - self.scene.camera.eye()).as_vec3()
    }

    pub fn height_in_points(&self) -> f32 {
        self.size.y as f32 / self.scale
    }

    /// The size of one pixel.
    pub fn pixel(&self) -> Length {
        let camera = &self.scene.camera;
        let at_target = 2.0 * camera.half_height() / f64::from(self.size.y);
        if camera.is_orthographic() {
            Length { fixed: at_target as f32, per_metre: 0.0 }
        } else {
            Length { fixed: 0.0, per_metre: (at_target / camera.distance()) as f32 }
        }
    }

    /// The tangent of the angle between the view's axis and a corner of the picture.
    pub fn corner_slope(&self) -> f32 {
        self.pixel().per_metre * self.size.as_vec2().length() / 2.0
    }

    pub fn output(&self) -> Output {
        let (render, is_draft) = (&self.scene.render, self.purpose == Purpose::Draft);
        let view = if render.view == View::Hull { View::Shaded } else { render.view };
        let is_lit = view == View::Shaded && matches!(self.purpose, Purpose::Picture | Purpose::Draft);
        Output {
            size: self.size,
            scale: self.scale,
            samples: if is_draft { 1 } else { render.sample_count() },
            anisotropy: if is_draft { 1 } else { render.anisotropy },
            is_draft,
            view,
            shows_surfaces: render.view != View::Hull,
            background: render.background,
            tonemap: render.tonemap && view == View::Shaded,
            bloom: if is_lit { render.bloom } else { 0.0 },
            occlusion: if is_lit { render.occlusion } else { 0.0 },
            occlusion_radius: render.occlusion_radius,
        }
    }
}
