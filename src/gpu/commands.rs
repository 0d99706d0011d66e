//! Draw calls as plain values, and the recorder that runs lists of them as passes.

use std::ops::Range;

use anyhow::Result;

use super::{Bound, Gpu, PassTime, Recipe, Switches};

#[derive(Clone)]
pub enum Work {
    Vertices(Range<u32>),
    Indices(wgpu::Buffer, Range<u32>),
    /// Indices, and a buffer that says how many to draw.
    Indirect(wgpu::Buffer, wgpu::Buffer),
}

pub struct Call {
    pipeline: wgpu::RenderPipeline,
    groups: Vec<Bound>,
    work: Work,
    pub buffers: Vec<wgpu::Buffer>,
    /// One draw is made for each range.
    pub instances: Vec<Range<u32>>,
    /// Left, top, width and height.
    pub viewport: Option<[u32; 4]>,
    pub scissor: Option<[u32; 4]>,
}

#[derive(Clone, Default)]
pub struct Attachments {
    pub colors: Vec<wgpu::TextureView>,
    pub resolve: Option<wgpu::TextureView>,
    pub depth: Option<wgpu::TextureView>,
    /// Clears the colours to this, and the depth to 0. Otherwise both are kept.
    pub clear: Option<wgpu::Color>,
}

impl Attachments {
    pub fn cleared(colors: &[&wgpu::TextureView], depth: Option<&wgpu::TextureView>) -> Self {
        Self {
            colors: colors.iter().copied().cloned().collect(),
            resolve: None,
            depth: depth.cloned(),
            clear: Some(wgpu::Color::TRANSPARENT),
        }
    }
}

pub struct Recorder<'a> {
    pub(super) gpu: &'a Gpu,
    pub encoder: wgpu::CommandEncoder,
    pub(super) timed: Vec<&'static str>,
    /// Work that the CPU did in place of a pass.
    pub cpu_times: Vec<PassTime>,
}

impl Gpu {
    pub fn call(&self, recipe: Recipe, groups: Vec<Bound>, work: Work) -> Result<Call> {
        let pipeline = self.render_pipeline(recipe, &groups)?;
        Ok(Call {
            pipeline,
            groups,
            work,
            buffers: Vec::new(),
            instances: std::iter::once(0..1).collect(),
            viewport: None,
            scissor: None,
        })
    }

    pub fn recorder(&self) -> Recorder<'_> {
        let encoder = self.device.wgpu.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        Recorder { gpu: self, encoder, timed: Vec::new(), cpu_times: Vec::new() }
    }
}

impl Call {
    pub fn instanced(self, instances: Range<u32>) -> Self {
        Self { instances: vec![instances], ..self }
    }

    fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        self.groups
            .iter()
            .zip(0..)
            .for_each(|(bound, index)| pass.set_bind_group(index, &bound.group, bound.offset.as_slice()));
        self.buffers.iter().zip(0..).for_each(|(buffer, slot)| pass.set_vertex_buffer(slot, buffer.slice(..)));
        if let Some([left, top, width, height]) = self.viewport.map(|area| area.map(|it| it as f32)) {
            pass.set_viewport(left, top, width, height, 0.0, 1.0);
        }
        if let Some([left, top, width, height]) = self.scissor {
            pass.set_scissor_rect(left, top, width, height);
        }
        if let Work::Indices(indices, _) | Work::Indirect(indices, _) = &self.work {
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        }
        for instances in &self.instances {
            match &self.work {
                Work::Vertices(vertices) => pass.draw(vertices.clone(), instances.clone()),
                Work::Indices(_, indices) => pass.draw_indexed(indices.clone(), 0, instances.clone()),
                Work::Indirect(_, arguments) => pass.draw_indexed_indirect(arguments, 0),
            }
        }
    }
}

impl Recorder<'_> {
    pub fn render(&mut self, label: &'static str, attachments: &Attachments, calls: &[Call]) {
        fn operations<V>(clear: Option<V>) -> wgpu::Operations<V> {
            wgpu::Operations {
                load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
                store: wgpu::StoreOp::Store,
            }
        }
        let Attachments { colors, resolve, depth, clear } = attachments;
        let color = |view| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: resolve.as_ref(),
                ops: operations(*clear),
            })
        };
        let depth = depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(operations(clear.map(|_| 0.0))),
            stencil_ops: None,
        });
        let timestamp_writes = self.timestamps(label).map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        });
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &colors.iter().map(color).collect::<Vec<_>>(),
            depth_stencil_attachment: depth,
            timestamp_writes,
            ..Default::default()
        });
        calls.iter().for_each(|call| call.record(&mut pass));
    }

    fn compute_pass(&mut self, label: &'static str) -> wgpu::ComputePass<'_> {
        let timestamp_writes = self.timestamps(label).map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        });
        self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes })
    }

    /// Runs a shader once for each job: its bind groups, and its number of workgroups. A count past the limit
    /// of one dimension wraps into rows.
    pub fn compute(
        &mut self,
        label: &'static str,
        shader: &'static str,
        switches: Switches,
        jobs: &[(Vec<Bound>, u32)],
    ) -> Result<()> {
        let Some((first, _)) = jobs.first() else { return Ok(()) };
        let (pipeline, row) = (
            self.gpu.compute_pipeline(shader, switches, first)?,
            self.gpu.device.limits.max_compute_workgroups_per_dimension,
        );
        let mut pass = self.compute_pass(label);
        pass.set_pipeline(&pipeline);
        for (groups, count) in jobs {
            groups.iter().zip(0..).for_each(|(bound, index)| pass.set_bind_group(index, &bound.group, &[]));
            pass.dispatch_workgroups(row.min(*count), count.div_ceil(row), 1);
        }
        Ok(())
    }

    /// Sends what has been recorded so far.
    pub fn submit(&mut self) -> Result<()> {
        let encoder = std::mem::replace(&mut self.encoder, self.gpu.recorder().encoder);
        self.gpu.device.queue.submit([encoder.finish()]);
        self.gpu.device.check()
    }
}
