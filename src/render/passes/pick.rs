//! Finds what lies under a pixel by drawing identities, so that billboards, poses and cut-outs pick as they look.

use anyhow::Result;
use glam::UVec2;

use super::deform;
use super::surfaces::{self, IDENTITY_FORMAT};
use crate::gpu::{Attachments, Target};
use crate::render::DEPTH;
use crate::render::batch::Batch;
use crate::render::stage::Stage;

/// The low bits of an id tell scattered copies apart.
const COPY_BITS: u32 = 6;

pub fn number(batches: &mut [Batch]) {
    for (member, number) in batches.iter_mut().flat_map(|batch| &mut batch.members).zip(1_u32..) {
        member.placement.id = number << COPY_BITS;
    }
}

/// The object and the material.
pub fn at(stage: &Stage<'_>, pixel: UVec2) -> Result<Option<(usize, usize)>> {
    let (gpu, size) = (stage.gpu, stage.frame.size);
    let pixel = pixel.min(size - 1);
    let (ids, depth) =
        (gpu.target(Target::new("pick", size, IDENTITY_FORMAT))?, gpu.target(Target::new("depth", size, DEPTH))?);
    let mut calls = surfaces::identity_calls(stage, |_| true)?;
    calls.iter_mut().for_each(|call| call.scissor = Some([pixel.x, pixel.y, 1, 1]));
    let mut recorder = gpu.recorder();
    deform::record(stage, &mut recorder)?;
    recorder.render("pick", &Attachments::cleared(&[&ids], Some(&depth)), &calls);
    recorder.finish()?;
    let at = (pixel.y * size.x + pixel.x) as usize * 8;
    let id: u32 = bytemuck::pod_read_unaligned(&gpu.read_texture(ids.texture())?[at..at + 4]);
    let mut members = stage.batches.list.iter().flat_map(|batch| &batch.members);
    Ok(members
        .find(|member| member.placement.id >> COPY_BITS == id >> COPY_BITS)
        .map(|member| (member.object, member.material)))
}
