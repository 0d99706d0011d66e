//! The figures that a lesson shows beside its sliders. Each is read from rendered pictures.

use anyhow::Result;
use glam::Vec3;
use image::{Rgba, RgbaImage};

use super::{Shot, measure};
use crate::render::Renderer;
use crate::scene::lessons::Gauge;
use crate::scene::{Background, NormalBlend, Object, OutlineMode, Samples, Scene, View};
use crate::stage::Frame;

/// A projection that meets a surface at this cosine or less is stretched to twice its length or more.
const STREAK_COSINE: f32 = 0.5;
/// Where no projection has this much of the weight, more than one shows.
const SOLE_WEIGHT: f32 = 0.9;

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub name: &'static str,
    pub value: f32,
    pub unit: &'static str,
}

/// A list of figures for the scene, and another for the right side of a comparison. What is out of view has none.
pub async fn read(renderer: &Renderer, shot: &Shot<'_>, gauge: Gauge) -> Result<Vec<Vec<Reading>>> {
    let mut sides = Vec::new();
    for scene in std::iter::once(shot.scene.clone()).chain(shot.scene.right_side()?) {
        let shot = Shot { scene: &Scene { right: None, overlay: Default::default(), ..scene }, ..*shot };
        sides.push(match gauge {
            Gauge::Card => card(renderer, &shot).await?,
            Gauge::Line => line(renderer, &shot).await?,
            Gauge::Ink => ink(renderer, &shot).await?,
            Gauge::Blend => blend(renderer, &shot).await?,
            Gauge::Normals => normals(renderer, &shot).await?,
        });
    }
    Ok(sides)
}

/// The first object that `is_subject` picks, alone on nothing.
async fn alone(renderer: &Renderer, shot: &Shot<'_>, view: View, is_subject: fn(&Object) -> bool) -> Result<RgbaImage> {
    let mut scene = Scene { emitters: Vec::new(), beams: Vec::new(), ..shot.scene.clone() };
    let subject = scene.objects.iter().position(is_subject);
    scene.objects.iter_mut().enumerate().for_each(|(index, object)| object.visible &= Some(index) == subject);
    (scene.render.background, scene.render.view, scene.render.msaa) = (Background::Transparent, view, Samples::Four);
    scene.outline.mode = OutlineMode::Off;
    super::pixels(renderer, &Frame { scene: &scene, ..shot.frame() }).await
}

/// The first billboard's area on screen, as a share of what it would have if it were parallel to the screen.
async fn card(renderer: &Renderer, shot: &Shot<'_>) -> Result<Vec<Reading>> {
    let is_card = |object: &Object| object.billboard.on;
    let Some(card) = shot.scene.objects.iter().find(|it| is_card(it)) else { return Ok(Vec::new()) };
    let (picture, camera) = (alone(renderer, shot, View::Albedo, is_card).await?, &shot.scene.camera);
    let is_on_border = |x: u32, y: u32| x == 0 || y == 0 || x + 1 == picture.width() || y + 1 == picture.height();
    let depth = (camera.eye() - card.position).dot(camera.axes().z_axis);
    if depth <= 0.0 || picture.enumerate_pixels().any(|(x, y, pixel)| pixel[3] > 0 && is_on_border(x, y)) {
        return Ok(Vec::new());
    }
    let nearness = if camera.is_orthographic() { 1.0 } else { camera.distance() / depth };
    let pixels_per_metre = (f64::from(picture.height()) / (2.0 * camera.half_height()) * nearness) as f32;
    let covered = picture.pixels().map(|pixel| u64::from(pixel[3])).sum::<u64>() as f32 / 255.0;
    let parallel = (card.scale.x * card.scale.y).abs() * pixels_per_metre.powi(2);
    Ok(vec![Reading { name: "area", value: 100.0 * covered / parallel, unit: "%" }])
}

async fn line(renderer: &Renderer, shot: &Shot<'_>) -> Result<Vec<Reading>> {
    let widths = measure::outline_widths(renderer, shot).await?;
    let named = widths.into_iter().flat_map(|it| [("least", it.min), ("mean", it.mean), ("greatest", it.max)]);
    Ok(named.map(|(name, pixels)| Reading { name, value: pixels / shot.scale, unit: " px" }).collect())
}

/// The share of all that is drawn that its lines darken.
async fn ink(renderer: &Renderer, shot: &Shot<'_>) -> Result<Vec<Reading>> {
    let mut lined = shot.scene.clone();
    (lined.render.background, lined.render.view) = (Background::Transparent, View::Albedo);
    let mut bare = lined.clone();
    bare.outline.mode = OutlineMode::Off;
    let lined = super::pixels(renderer, &Frame { scene: &lined, ..shot.frame() }).await?;
    let bare = super::pixels(renderer, &Frame { scene: &bare, ..shot.frame() }).await?;
    let share = mean_of(&lined, &bare, |a, b| f32::from(channels(a).length() < 0.7 * channels(b).length()));
    Ok(Vec::from_iter(share.map(|it| Reading { name: "ink", value: 100.0 * it, unit: "%" })))
}

/// The floor is triplanar too, and is not what a lesson is about.
fn is_textured(object: &Object) -> bool {
    object.triplanar.on && object.name != "floor"
}

fn channels(pixel: &Rgba<u8>) -> Vec3 {
    Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into()) / 255.0
}

fn normal_in(pixel: &Rgba<u8>) -> Vec3 {
    (channels(pixel) * 2.0 - 1.0).normalize_or_zero()
}

/// Over the pixels that both pictures cover whole.
fn mean_of(first: &RgbaImage, second: &RgbaImage, value: impl Fn(&Rgba<u8>, &Rgba<u8>) -> f32) -> Option<f32> {
    let covered = first.pixels().zip(second.pixels()).filter(|(a, b)| a[3] == u8::MAX && b[3] == u8::MAX);
    let (sum, count) = covered.fold((0.0, 0.0), |(sum, count), (a, b)| (sum + f64::from(value(a, b)), count + 1.0));
    (count > 0.0).then(|| (sum / count) as f32)
}

/// How much of the colour comes from stretched projections, and how much of the surface shows more than one.
async fn blend(renderer: &Renderer, shot: &Shot<'_>) -> Result<Vec<Reading>> {
    let mut smooth = shot.scene.clone();
    smooth.triplanar.normal_strength = 0.0;
    let normals = alone(renderer, &Shot { scene: &smooth, ..*shot }, View::Normals, is_textured).await?;
    let weights = alone(renderer, shot, View::Weights, is_textured).await?;
    let streaked = mean_of(&weights, &normals, |weights, normal| {
        channels(weights).dot(normal_in(normal).abs().map(|cosine| f32::from(cosine <= STREAK_COSINE)))
    });
    let mixed = mean_of(&weights, &normals, |weights, _| f32::from(channels(weights).max_element() < SOLE_WEIGHT));
    let named = [("streaked", streaked), ("mixed", mixed)].into_iter();
    Ok(named.filter_map(|(name, share)| Some(Reading { name, value: 100.0 * share?, unit: "%" })).collect())
}

/// The mean angle between the shaded normals and those of the blended height field.
async fn normals(renderer: &Renderer, shot: &Shot<'_>) -> Result<Vec<Reading>> {
    let mut exact = shot.scene.clone();
    exact.triplanar.normal_blend = NormalBlend::SurfaceGradient;
    let own = alone(renderer, shot, View::Normals, is_textured).await?;
    let exact = alone(renderer, &Shot { scene: &exact, ..*shot }, View::Normals, is_textured).await?;
    let error = mean_of(&own, &exact, |a, b| normal_in(a).dot(normal_in(b)).clamp(-1.0, 1.0).acos().to_degrees());
    Ok(Vec::from_iter(error.map(|value| Reading { name: "error", value, unit: "°" })))
}
