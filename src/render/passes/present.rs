//! Copies finished pictures, or parts of them, to the window.

use anyhow::Result;
use glam::Vec4;

use crate::asset::Wrap;
use crate::gpu::{Attachments, Recipe, Recorder, Resource, Work};
use crate::render::Renderer;
use crate::render::textures::{Filter, TRILINEAR};

/// `area` and `source` are each a left, top, right and bottom, from 0 to 1.
pub struct Patch {
    pub picture: wgpu::TextureView,
    pub area: Vec4,
    pub source: Vec4,
    /// Shows enlarged pixels as squares.
    pub blocky: bool,
}

const PATCHES: &[Option<wgpu::VertexBufferLayout<'static>>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: 32,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4],
})];

impl Renderer {
    pub fn present(&self, recorder: &mut Recorder<'_>, target: &wgpu::TextureView, patches: &[Patch]) -> Result<()> {
        let places: Vec<[Vec4; 2]> = patches.iter().map(|patch| [patch.area, patch.source]).collect();
        let places = self.gpu.upload("patches", 0, &places, wgpu::BufferUsages::VERTEX)?;
        let calls = patches.iter().zip(0..).map(|(patch, index)| {
            let sampler = self.sampler([Wrap::Clamp; 2], if patch.blocky { Filter::Nearest } else { TRILINEAR });
            let picture = self.gpu.bind(vec![Resource::Texture(patch.picture.clone()), Resource::Sampler(sampler)]);
            let plain = Recipe::new("present", "vs_present", "fs_present", &[target.texture().format()]);
            let recipe = Recipe { buffers: PATCHES, topology: wgpu::PrimitiveTopology::TriangleStrip, ..plain };
            let mut call = self.gpu.call(recipe, vec![picture], Work::Vertices(0..4))?.instanced(index..index + 1);
            call.buffers = vec![places.clone()];
            Ok(call)
        });
        let attachments = Attachments { clear: Some(wgpu::Color::BLACK), ..Attachments::cleared(&[target], None) };
        recorder.render("present", &attachments, &calls.collect::<Result<Vec<_>>>()?);
        Ok(())
    }
}
