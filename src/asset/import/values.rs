//! Conventions that several formats share.

use glam::{DVec3, Vec2, Vec3, Vec4};

use crate::asset::Material;
use crate::scene::linear_from_srgb;

pub const MISSING_VERTEX: &str = "a face uses a vertex that the file does not have";

/// Text formats put v = 0 at the image's bottom.
pub fn flipped_uv(u: f32, v: f32) -> Vec2 {
    Vec2::new(u, 1.0 - v)
}

/// The colour of a file that names none: light enough to show a line, dark enough to show light.
pub fn clay() -> Material {
    Material { color: Vec4::new(0.72, 0.68, 0.62, 1.0), ..Material::named("default") }
}

/// What stands for full strength among a file's colours. Scanners write 0 to 255 where others write 0 to 1.
pub fn full_strength(colors: impl Iterator<Item = Vec3>) -> f32 {
    if colors.map(Vec3::max_element).any(|strongest| strongest > 2.0) { 255.0 } else { 1.0 }
}

pub fn linear_color(encoded: Vec3, full_strength: f32) -> Vec3 {
    (encoded / full_strength).map(linear_from_srgb)
}

/// Where to take a model's origin to be. If its vertices are far off for its size, f32 could not tell them apart.
pub fn origin_for(positions: impl Iterator<Item = DVec3>) -> DVec3 {
    let (low, high) =
        positions.fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(low, high), it| (low.min(it), high.max(it)));
    let (centre, size) = (low.midpoint(high), (high - low).max_element());
    let reach = centre.abs().max_element();
    if size > 0.0 && reach > 500.0 * size && reach < 1e15 { centre } else { DVec3::ZERO }
}

pub fn vector(it: ufbx::Vec3) -> Vec3 {
    Vec3::new(it.x as f32, it.y as f32, it.z as f32)
}

pub fn rgb(color: &ufbx::Vec4) -> Vec3 {
    Vec3::new(color.x as f32, color.y as f32, color.z as f32)
}

pub fn precise(it: ufbx::Vec3) -> DVec3 {
    DVec3::new(it.x, it.y, it.z)
}
