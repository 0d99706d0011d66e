//! Bakes a mesh's surface into maps on its second UVs, with the shader that draws it.

use anyhow::Result;
use image::RgbaImage;
use wgpu::TextureFormat::{self, Rgba8Unorm, Rgba8UnormSrgb};

use crate::asset::mips;
use crate::gpu::{Attachments, Plan, Target};
use crate::render::prepared::{Entry, Prepared};
use crate::render::resources::Resources;
use crate::stage::Stage;

const FORMATS: [TextureFormat; 3] = [Rgba8UnormSrgb, Rgba8Unorm, Rgba8Unorm];

/// Colour, the tangent-space normal, and occlusion with roughness and metallic.
pub async fn run(resources: Resources<'_>, stage: &Stage) -> Result<[RgbaImage; 3]> {
    let gpu = resources.gpu;
    let prepared = Prepared::new(resources, stage, stage.parts.iter().map(|part| (part, 0)), &[], FORMATS[0])?;
    let (all_round, mut calls, mut plan) = (prepared.camera.all_round(), Vec::new(), Plan::default());
    for (index, batch) in prepared.batches(|_| true) {
        let recipe = Entry::new("surface", "vs_unwrapped", "fs_unwrapped").recipe(batch.look.variant, &FORMATS);
        calls.extend(prepared.mesh_call(&all_round, index, recipe)?);
    }
    let target =
        |slot: usize| gpu.target(Target { slot, ..Target::new("unwrapped", stage.output.size, FORMATS[slot]) });
    let targets = [target(0)?, target(1)?, target(2)?];
    plan.render("unwrapped", Attachments::cleared(&targets.each_ref(), None), calls);
    gpu.record(plan).await?;

    let read = |slot: usize| gpu.read_image(targets[slot].texture());
    let mut maps = [read(0).await?, read(1).await?, read(2).await?];
    // Filtering reads past a chart's edge, and must find the chart's own values there.
    let covered: Vec<bool> = maps[1].pixels().map(|texel| texel[3] > 0).collect();
    maps.iter_mut().for_each(|map| mips::dilate(map, &covered));
    Ok(maps)
}
