//! Draws and dispatches as plain values.

use std::ops::Range;

use anyhow::Result;

use super::handover::Handover;
use super::pipelines::Promised;
use super::{Bound, Gpu, Recipe, Specialisation};

#[derive(Clone)]
pub enum Work {
    Vertices(Range<u32>),
    /// One draw is made for each range.
    Indices(wgpu::Buffer, Vec<Range<u32>>),
    /// The GPU says how many indices to draw, at `offset` in `arguments`.
    Indirect {
        indices: wgpu::Buffer,
        arguments: wgpu::Buffer,
        offset: u64,
        /// A guess at how much it draws, for [`Handover`].
        likely_vertices: u32,
    },
}

impl Work {
    pub fn indexed(indices: wgpu::Buffer, range: Range<u32>) -> Self {
        Self::Indices(indices, vec![range])
    }
}

#[derive(Clone)]
pub struct Call {
    pipeline: Promised,
    groups: Vec<Bound>,
    work: Work,
    buffers: Vec<wgpu::Buffer>,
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
    /// Clears the first colour to this, any others to 0, and the depth to 0 unless `keeps_depth`. Otherwise both are kept.
    pub clear: Option<wgpu::Color>,
    pub keeps_depth: bool,
    /// Nothing reads the depth afterwards, or the samples that have been resolved. A tiled GPU then never writes them out.
    pub is_last_use: bool,
}

impl Attachments {
    /// Keeps what is there.
    pub fn over(color: &wgpu::TextureView) -> Self {
        Self { colors: vec![color.clone()], ..Self::default() }
    }

    /// Whether a pass on these can go on within one on `earlier`.
    pub(super) fn continues(&self, earlier: &Self) -> bool {
        self.clear.is_none() && (&self.colors, &self.depth) == (&earlier.colors, &earlier.depth)
    }

    pub fn cleared(colors: &[&wgpu::TextureView], depth: Option<&wgpu::TextureView>) -> Self {
        Self {
            colors: colors.iter().copied().cloned().collect(),
            depth: depth.cloned(),
            clear: Some(wgpu::Color::TRANSPARENT),
            ..Self::default()
        }
    }
}

/// One run of a compute shader.
pub struct Job {
    pub groups: Vec<Bound>,
    pub workgroups: u32,
}

pub struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    jobs: Vec<Job>,
    /// More workgroups than this wrap into rows.
    row: u32,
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

    /// `None` when there are no jobs.
    pub fn dispatch(&self, shader: &Specialisation, jobs: Vec<Job>) -> Result<Option<Dispatch>> {
        let Some(first) = jobs.first() else { return Ok(None) };
        let pipeline = self.compute_pipeline(shader, &first.groups)?;
        Ok(Some(Dispatch { pipeline, jobs, row: self.device.limits.max_compute_workgroups_per_dimension }))
    }
}

impl Call {
    pub fn with_buffers(self, buffers: Vec<wgpu::Buffer>) -> Self {
        Self { buffers, ..self }
    }

    /// The same draw, of other instances.
    pub fn instanced(&self, instances: Range<u32>) -> Self {
        Self {
            pipeline: self.pipeline.clone(),
            groups: self.groups.clone(),
            work: self.work.clone(),
            buffers: self.buffers.clone(),
            instances: vec![instances],
            ..*self
        }
    }

    pub fn within(self, scissor: [u32; 4]) -> Self {
        Self { scissor: Some(scissor), ..self }
    }

    /// `whole` is the target's own area.
    pub(super) fn record(&self, pass: &mut wgpu::RenderPass<'_>, whole: [u32; 4], handover: &mut Handover<'_>) {
        pass.set_pipeline(self.pipeline.get().expect("a recorder compiles what has been ordered"));
        self.groups
            .iter()
            .zip(0..)
            .for_each(|(bound, index)| pass.set_bind_group(index, &bound.group, bound.offset.as_slice()));
        self.buffers.iter().zip(0..).for_each(|(buffer, slot)| pass.set_vertex_buffer(slot, buffer.slice(..)));
        // Both outlast a draw, so each call sets its own.
        let [left, top, width, height] = self.viewport.unwrap_or(whole).map(|it| it as f32);
        pass.set_viewport(left, top, width, height, 0.0, 1.0);
        let [left, top, width, height] = self.scissor.unwrap_or(whole);
        pass.set_scissor_rect(left, top, width, height);
        if let Work::Indices(indices, _) | Work::Indirect { indices, .. } = &self.work {
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        }
        for instances in &self.instances {
            match &self.work {
                Work::Vertices(vertices) => {
                    handover
                        .in_batches(pass, vertices.clone(), instances.clone(), |pass, run, some| pass.draw(run, some))
                }
                Work::Indices(_, runs) => runs.iter().for_each(|run| {
                    handover.in_batches(pass, run.clone(), instances.clone(), |pass, run, some| {
                        pass.draw_indexed(run, 0, some)
                    })
                }),
                Work::Indirect { arguments, offset, likely_vertices, .. } => {
                    handover.before_draw(pass, *likely_vertices);
                    pass.draw_indexed_indirect(arguments, *offset);
                }
            }
        }
    }
}

impl Dispatch {
    pub(super) fn record(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipeline);
        for Job { groups, workgroups } in &self.jobs {
            groups
                .iter()
                .zip(0..)
                .for_each(|(bound, index)| pass.set_bind_group(index, &bound.group, bound.offset.as_slice()));
            pass.dispatch_workgroups(self.row.min(*workgroups), workgroups.div_ceil(self.row), 1);
        }
    }
}
