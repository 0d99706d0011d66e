//! Makes a texture of each pixel's distance, for soft edges and the lens flare.

use anyhow::Result;
use glam::UVec2;

use super::surfaces;
use crate::gpu::{Attachments, Depth, Recipe, Recorder, Resource, Target, Work};
use crate::render::DEPTH;
use crate::render::stage::Stage;

/// It holds each f32's bits, since GL may refuse to draw into a float texture.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Uint;

/// A single texel stands in when nothing reads it.
pub fn target(stage: &Stage<'_>, is_read: bool) -> Result<wgpu::TextureView> {
    stage.gpu.target(Target::new("distances", if is_read { stage.frame.size } else { UVec2::ONE }, FORMAT))
}

pub fn record(
    stage: &Stage<'_>,
    recorder: &mut Recorder<'_>,
    depth: &wgpu::TextureView,
    distances: &wgpu::TextureView,
) -> Result<()> {
    let mut depth = depth.clone();
    // Multisampled depth can be neither resolved nor, on GL, read. So it is drawn again with one sample.
    if stage.frame.samples() > 1 {
        depth = stage.gpu.target(Target::new("depth", stage.frame.size, DEPTH))?;
        recorder.render(
            "scene depth",
            &Attachments::cleared(&[], Some(&depth)),
            &surfaces::depth_calls(stage, &stage.camera, Depth::Write, |_| true)?,
        );
    }
    let groups = vec![stage.camera.bound.clone(), stage.gpu.bind(vec![Resource::Unfiltered(depth)])];
    let copy = stage.gpu.call(
        Recipe::new("scene_depth", "vs_cover", "fs_distance", &[FORMAT]),
        groups,
        Work::Vertices(0..3),
    )?;
    recorder.render("scene depth", &Attachments::cleared(&[distances], None), &[copy]);
    Ok(())
}
