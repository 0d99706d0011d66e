//! The built-in meshes and images. All come from formulas, most of them when a scene first names them.

mod cards;
mod character;
mod characters;
mod coast;
mod heroine;
mod isosurface;
mod landscapes;
mod materials;
mod noise;
mod panoramas;
mod premade;
mod props;
mod rocks;
mod shapes;
mod sprites;
mod toon_maps;
mod town;

use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use image::RgbaImage;

use super::meshes::geometry::Geometry;
use super::{Image, Material, Mesh, Model, Panorama, panorama};
use crate::scene::{shortened, suggestion};

pub static CLOUD_NOISE: LazyLock<Arc<Image>> = LazyLock::new(|| Image::new(sprites::cloud_noise()));

pub const QUAD: &str = "quad";
/// The meshes whose seed the panel offers beside the triplanar settings.
pub const CAVES: [&str; 2] = ["cave", "cavern"];
/// The mesh and the image of `render.floor`.
pub const FLOOR: [&str; 2] = ["plane", "disc"];
/// A beam's body and its end caps.
pub const BEAM_IMAGES: [&str; 2] = ["beam", "glow"];

enum Recipe {
    Shape(fn() -> Geometry),
    Seeded(fn(u32) -> Geometry),
    Rigged(fn() -> Result<Model>),
}

const MESHES: &[(&str, Recipe)] = &[
    (QUAD, Recipe::Shape(shapes::quad)),
    ("plane", Recipe::Shape(shapes::plane)),
    ("cube", Recipe::Shape(shapes::cube)),
    ("rounded-cube", Recipe::Shape(|| shapes::rounded_cube(48))),
    ("sphere", Recipe::Shape(|| shapes::sphere(96))),
    ("cylinder", Recipe::Shape(shapes::cylinder)),
    ("torus", Recipe::Shape(|| shapes::torus(0.35, 0.15, 64))),
    ("gear", Recipe::Shape(shapes::gear)),
    ("missile", Recipe::Shape(props::missile)),
    ("campfire", Recipe::Shape(props::campfire)),
    ("oak", Recipe::Seeded(props::oak)),
    ("spruce", Recipe::Seeded(props::spruce)),
    ("boulder", Recipe::Seeded(landscapes::boulder)),
    ("canyon", Recipe::Seeded(landscapes::canyon)),
    ("cave", Recipe::Seeded(landscapes::cave)),
    ("cavern", Recipe::Seeded(rocks::cavern)),
    ("island", Recipe::Seeded(rocks::island)),
    ("cliff", Recipe::Seeded(rocks::cliff)),
    ("crystals", Recipe::Seeded(rocks::crystals)),
    ("hills", Recipe::Seeded(landscapes::hills)),
    ("coast", Recipe::Seeded(coast::coast)),
    ("house", Recipe::Seeded(town::house)),
    ("street-lamp", Recipe::Shape(town::street_lamp)),
    ("heroine", Recipe::Rigged(heroine::heroine)),
    ("fox", Recipe::Rigged(characters::fox)),
    ("wizard", Recipe::Rigged(characters::wizard)),
    ("robot", Recipe::Rigged(characters::robot)),
    ("mushroom", Recipe::Rigged(characters::mushroom)),
];

type Painter = fn() -> RgbaImage;

const IMAGES: &[(&str, Painter)] = &[
    ("letter", cards::letter),
    ("grid", cards::grid),
    ("oak-card", cards::oak),
    ("spruce-card", cards::spruce),
    ("tuft", cards::tuft),
    ("flowers", cards::flowers),
    ("disc", sprites::disc),
    ("glow", sprites::glow),
    ("beam", sprites::beam),
    ("smoke", sprites::smoke),
    ("flame", sprites::flame),
    ("fireball", sprites::fireball),
    ("spark", sprites::spark),
    ("leaf", sprites::leaf),
    ("shaft", sprites::shaft),
    ("rune", sprites::rune),
    ("shockwave", sprites::shockwave),
    ("ramp-warm", toon_maps::warm_ramp),
    ("ramp-cool", toon_maps::cool_ramp),
    ("matcap-gloss", toon_maps::gloss),
    ("matcap-steel", toon_maps::steel),
];

type Sky = fn(glam::Vec3) -> glam::Vec3;

const PANORAMAS: &[(&str, Sky)] = &[("studio", panoramas::studio), ("sunset", panoramas::sunset)];

/// The images that are sheets of frames, with as many columns as rows.
const FLIPBOOKS: [&str; 3] = ["smoke", "flame", "fireball"];

/// Generated shapes turn by less than this wherever they are meant to look smooth.
const CREASE_DEGREES: f32 = 50.0;

pub fn mesh_names() -> Vec<String> {
    MESHES.iter().map(|(name, _)| (*name).into()).collect()
}

/// Whether it is made in no time.
pub fn is_plain_shape(name: &str) -> bool {
    MESHES.iter().any(|(known, recipe)| *known == name && matches!(recipe, Recipe::Shape(_)))
}

pub fn image_names() -> Vec<String> {
    IMAGES.iter().map(|(name, _)| (*name).into()).chain(materials::names()).collect()
}

pub fn panorama_names() -> Vec<String> {
    PANORAMAS.iter().map(|(name, _)| (*name).into()).collect()
}

/// The columns, and the rows, of a built-in image. `None` for any other name.
pub fn frames_a_side(name: &str) -> Option<u32> {
    let frames = if FLIPBOOKS.contains(&name) { sprites::FRAMES_A_SIDE } else { 1 };
    image_names().iter().any(|known| known == name).then_some(frames)
}

/// Whether an image is to be painted from samples that others share.
pub fn is_of_a_set(name: &str) -> bool {
    materials::names().any(|known| known == name) && premade::file_of(name).is_none()
}

pub fn is_seeded(name: &str) -> bool {
    MESHES.iter().any(|(known, recipe)| *known == name && matches!(recipe, Recipe::Seeded(_)))
}

fn unknown(kind: &str, name: &str, known: &[String]) -> String {
    format!("no built-in {kind} is named `{}`; {}", shortened(name), suggestion(name, known.iter().map(String::as_str)))
}

pub fn model(name: &str, seed: u32) -> Result<Model> {
    let (_, recipe) =
        MESHES.iter().find(|(known, _)| *known == name).with_context(|| unknown("mesh", name, &mesh_names()))?;
    let geometry = match recipe {
        Recipe::Shape(make) => make(),
        Recipe::Seeded(make) => premade::geometry(name, seed).unwrap_or_else(|| make(seed)),
        Recipe::Rigged(make) => return make()?.finish(),
    };
    let material = Material { two_sided: name == QUAD, ..Material::named("surface") };
    Model::of_mesh(Mesh::new(vec![(geometry, 0)], CREASE_DEGREES)?, vec![material]).finish()
}

pub fn image(name: &str) -> Result<Arc<Image>> {
    premade::image(name).map_or_else(|| painted(name), |pixels| pixels.map(Image::new))
}

fn painted(name: &str) -> Result<Arc<Image>> {
    let painted = IMAGES.iter().find(|(known, _)| *known == name).map(|(_, paint)| Image::new(paint()));
    painted.or_else(|| materials::map(name)).with_context(|| unknown("image", name, &image_names()))
}

pub fn panorama(name: &str) -> Result<Panorama> {
    let found = PANORAMAS.iter().find(|(known, _)| *known == name);
    let (_, light) = found.with_context(|| unknown("environment", name, &panorama_names()))?;
    Ok(Panorama::painted(2048, |uv| light(panorama::direction_at(uv))))
}

fn rgb(hex: u32) -> glam::Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes();
    super::mips::decode_color([red, green, blue, 0]).truncate()
}

/// Fills an image from a function of (u, v), with v pointing down, that gives bytes.
fn paint(width: u32, height: u32, texel: impl Fn(glam::Vec2) -> [u8; 4] + Sync) -> RgbaImage {
    use rayon::prelude::*;
    let mut image = RgbaImage::new(width, height);
    bytemuck::cast_slice_mut::<u8, [u8; 4]>(&mut image).par_chunks_mut(width as usize).enumerate().for_each(
        |(y, row)| {
            for (x, out) in row.iter_mut().enumerate() {
                *out = texel(glam::Vec2::new((x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32));
            }
        },
    );
    image
}
