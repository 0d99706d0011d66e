//! Reads an outline's width from rendered pictures.
//!
//! The outlined objects are drawn on nothing, with their lines and without. Each point on the outer edge of the
//! first picture gives one width: its distance to the nearest point on the edge of the second. A gap reads as 0.

use anyhow::Result;
use glam::{DVec3, IVec2, Vec2, Vec3};
use image::RgbaImage;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Shot;
use crate::asset::Library;
use crate::render::Renderer;
use crate::scene::{
    Background, Camera, MeshName, Object, Outline, OutlineMode, Samples, Scene, ThicknessUnit, Usage, View,
};
use crate::stage::{Frame, Purpose};

const BUCKET_PIXELS: f32 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Widths {
    pub min: f32,
    pub mean: f32,
    pub max: f32,
}

/// In pixels of the picture. `None` when no outlined object has an edge in view.
pub async fn outline_widths(renderer: &Renderer, shot: &Shot<'_>) -> Result<Option<Widths>> {
    let mut lined = Scene { right: None, ..shot.library.dressed(shot.scene).into_owned() };
    // Albedo needs no lighting, and covers the same pixels.
    (lined.render.background, lined.render.msaa, lined.render.view) =
        (Background::Transparent, Samples::Four, View::Albedo);
    lined.overlay.observer = false;
    let mut bare = lined.clone();
    for index in (0..lined.objects.len()).filter(|index| lined.objects[*index].outline.on) {
        bare.set(&format!("object.{index}.outline.mode"), &"off".into())?;
        bare.set(&format!("object.{index}.outline.source"), &"scene".into())?;
    }
    let coverage = async |scene: &Scene| {
        let drawn = renderer.draw(&Frame { scene, purpose: Purpose::Outlined, ..shot.frame() }, usize::MAX).await?;
        renderer.gpu.read_image(drawn.picture.texture()).await
    };
    let (outer, surfaces, size) =
        (contour(&coverage(&lined).await?), coverage(&bare).await?, shot.frame().size.as_vec2());
    let inner: Vec<Vec2> = contour(&surfaces).into_iter().chain(slivers(&surfaces)).collect();
    let mut buckets: FxHashMap<IVec2, Vec<Vec2>> = FxHashMap::default();
    inner.iter().for_each(|point| buckets.entry((*point / BUCKET_PIXELS).as_ivec2()).or_default().push(*point));
    // Near the picture's border, the surface that a line belongs to may be out of view.
    let width_at = |point: &Vec2| nearest(&buckets, *point, point.min(size - *point).min_element());
    let widths: Vec<f32> = if inner.is_empty() { Vec::new() } else { outer.par_iter().filter_map(width_at).collect() };
    Ok((!widths.is_empty()).then(|| Widths {
        min: widths.iter().copied().fold(f32::MAX, f32::min),
        mean: (widths.iter().copied().map(f64::from).sum::<f64>() / widths.len() as f64) as f32,
        max: widths.iter().copied().fold(0.0, f32::max),
    }))
}

/// Points where alpha crosses one half. Each is placed by the coverage of the two pixels around it.
fn contour(image: &RgbaImage) -> Vec<Vec2> {
    let alpha = |x: u32, y: u32| f32::from(image[(x, y)][3]) / 255.0;
    let mut points = Vec::new();
    for (x, y) in (1..image.height()).flat_map(|y| (1..image.width()).map(move |x| (x, y))) {
        for (before, step) in [(alpha(x - 1, y), Vec2::X), (alpha(x, y - 1), Vec2::Y)] {
            let here = alpha(x, y);
            if (before > 0.49) != (here > 0.49) {
                let covered = before + here;
                let past_before = if before > here { covered - 0.5 } else { 1.5 - covered };
                points.push(Vec2::new(x as f32, y as f32) + 0.5 + step * (past_before - 1.0));
            }
        }
    }
    points
}

/// Pixels of features too thin to cover half of any, such as the tip of a sharp corner.
fn slivers(image: &RgbaImage) -> impl Iterator<Item = Vec2> {
    let is_solid = |x: u32, y: u32| image.get_pixel_checked(x, y).is_some_and(|pixel| pixel[3] > 125);
    let is_alone =
        move |x: u32, y: u32| (0..9).all(|at| !is_solid((x + at % 3).wrapping_sub(1), (y + at / 3).wrapping_sub(1)));
    image
        .enumerate_pixels()
        .filter(move |(x, y, pixel)| pixel[3] > 0 && is_alone(*x, *y))
        .map(|(x, y, _)| Vec2::new(x as f32, y as f32) + 0.5)
}

/// The distance to the nearest bucketed point, if one is within `limit`.
fn nearest(buckets: &FxHashMap<IVec2, Vec<Vec2>>, point: Vec2, limit: f32) -> Option<f32> {
    let (home, mut best) = ((point / BUCKET_PIXELS).as_ivec2(), f32::MAX);
    for ring in (0..).take_while(|ring| (ring - 1) as f32 * BUCKET_PIXELS <= limit) {
        if best < (ring - 1) as f32 * BUCKET_PIXELS {
            break;
        }
        let sides = (-ring..=ring).flat_map(|at| [(at, -ring), (at, ring), (-ring, at), (ring, at)]);
        let points = sides.filter_map(|offset| buckets.get(&(home + IVec2::from(offset)))).flatten();
        best = points.map(|other| other.distance(point)).fold(best, f32::min);
    }
    (best <= limit).then_some(best)
}

/// A mode's name, and its points: a FOV or a distance, then a width.
pub type Curve = (&'static str, Vec<[f64; 2]>);

#[derive(Clone)]
pub struct Curves {
    pub by_fov: Vec<Curve>,
    pub by_distance: Vec<Curve>,
}

/// Measures a scene's outline settings on a small sphere, as the camera changes.
#[derive(Clone, PartialEq)]
pub struct Probe {
    outline: Outline,
    camera: Camera,
    height: u32,
}

impl Probe {
    const RADIUS_PIXELS: f64 = 24.0;
    const WIDTH_PIXELS: u32 = 320;

    pub fn new(scene: &Scene, height: u32) -> Self {
        let Camera { fov, dolly_zoom, .. } = scene.camera;
        // Rounded, so that an orbit's rounding errors do not call for a new plot.
        let position = DVec3::Z * ((scene.camera.position.distance(scene.camera.target) * 1e3).round() / 1e3).max(0.05);
        let outline = Outline { mask: Default::default(), ..scene.outline.clone() };
        Self { outline, camera: Camera { fov, dolly_zoom, position, ..Camera::default() }, height }
    }

    pub async fn curves(&self, renderer: &Renderer) -> Result<Curves> {
        let by_fov = [10.0, 15.0, 20.0, 30.0, 45.0, 60.0, 80.0, 100.0, 120.0]
            .map(|fov| (f64::from(fov), Camera { fov, ..self.camera.clone() }));
        let farthest = (self.camera.distance() * 1.25).max(20.0);
        let by_distance = [0.025, 0.05, 0.08, 0.125, 0.18, 0.25, 0.4, 0.65, 1.0].map(|share| {
            (
                share * farthest,
                Camera { position: DVec3::Z * share * farthest, dolly_zoom: false, ..self.camera.clone() },
            )
        });
        let mut library = Library::default();
        Ok(Curves {
            by_fov: self.each_mode(renderer, &mut library, &by_fov).await?,
            by_distance: self.each_mode(renderer, &mut library, &by_distance).await?,
        })
    }

    async fn each_mode(
        &self,
        renderer: &Renderer,
        library: &mut Library,
        cameras: &[(f64, Camera)],
    ) -> Result<Vec<Curve>> {
        let thickness = self.outline.reference_pixels(self.height as f32);
        let mut curves = Vec::new();
        for mode in
            [OutlineMode::World, OutlineMode::FovScaled, OutlineMode::Pixels, OutlineMode::Flood, OutlineMode::Edges]
        {
            let mut points = Vec::new();
            for (x, camera) in cameras {
                let scale =
                    Vec3::splat((4.0 * Self::RADIUS_PIXELS * camera.half_height() / f64::from(self.height)) as f32);
                let sphere =
                    Object { mesh: MeshName("sphere".into()), scale, outline: Usage::new(true), ..Object::default() };
                let outline = Outline {
                    mode,
                    thickness,
                    unit: ThicknessUnit::Pixels,
                    glow: 0.0,
                    wobble: 0.0,
                    ..self.outline.clone()
                };
                let scene = Scene { camera: camera.clone(), outline, objects: vec![sphere], ..Scene::default() };
                library.load(&scene, &|_| {})?;
                let size = glam::UVec2::new(Self::WIDTH_PIXELS + 4 * thickness as u32, self.height);
                let shot = Shot::new(&scene, library, 0.0, size);
                let widths = renderer.gpu.device.finish(outline_widths(renderer, &shot)).await?;
                points.extend(widths.map(|widths| [*x, widths.mean.into()]));
            }
            curves.push((OutlineMode::CHOICES[mode as usize].name, points));
        }
        Ok(curves)
    }
}
