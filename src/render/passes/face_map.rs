//! Bakes the shadow that `toon.face` gives a part into a face map, through the part's own UVs.

use anyhow::{Result, ensure};
use glam::UVec2;
use image::RgbaImage;

use super::deform;
use crate::asset::mips;
use crate::gpu::{Attachments, Plan, Target};
use crate::render::prepared::{Entry, Prepared};
use crate::render::resources::Resources;
use crate::stage::{Part, Stage};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const SIDE: u32 = 1024;
/// A face that has less of its texture than this only picks colours from a palette.
const LEAST_AREA: f32 = 0.002;

/// A map can hold a shadow only if each point of the face has a texel to itself.
fn check_uvs(part: &Part) -> Result<()> {
    let geometry = &part.mesh.geometry;
    ensure!(!geometry.uvs[0].is_empty(), "it has no UVs");
    let indices = part.mesh.sections[part.section].indices.clone();
    let areas = geometry.indices[indices.start as usize..indices.end as usize].chunks_exact(3).map(|triangle| {
        let [a, b, c] = [0, 1, 2].map(|corner| geometry.uvs[0][triangle[corner] as usize]);
        (b - a).perp_dot(c - a) / 2.0
    });
    let (signed, whole) = areas.fold((0.0, 0.0), |(signed, whole), area| (signed + area, whole + area.abs()));
    ensure!(whole > LEAST_AREA, "its UVs cover almost none of a texture");
    ensure!(f32::abs(signed) > 0.3 * whole, "its UVs are mirrored or folded, so both cheeks would have one shadow");
    Ok(())
}

pub async fn run(resources: Resources<'_>, stage: &Stage, parts: &[&Part]) -> Result<RgbaImage> {
    parts.iter().try_for_each(|part| check_uvs(part))?;
    let prepared = Prepared::new(resources, stage, parts.iter().map(|part| (*part, 0)), &[], FORMAT)?;
    let target = resources.gpu.target(Target::new("face map", UVec2::splat(SIDE), FORMAT))?;
    let (mut plan, mut calls) = (Plan::default(), Vec::new());
    deform::plan(&prepared, &mut plan)?;
    for (index, batch) in prepared.batches(|_| true) {
        let recipe = Entry::new("surface", "vs_face_map", "fs_face_map").recipe(batch.look.variant, &[FORMAT]);
        calls.extend(prepared.mesh_call(&prepared.camera.all_round(), index, recipe)?);
    }
    plan.render("face map", Attachments::cleared(&[&target], None), calls);
    resources.gpu.record(plan).await?;
    let mut map = resources.gpu.read_image(target.texture()).await?;
    let covered = Vec::from_iter(map.pixels().map(|texel| texel[3] > 0));
    ensure!(covered.contains(&true), "its UVs lie outside the texture");
    mips::dilate(&mut map, &covered);
    map.pixels_mut().for_each(|texel| texel[3] = u8::MAX);
    Ok(map)
}
