//! A frame's passes as a plain list, and the recording of that list.

use anyhow::Result;
use wgpu::{Buffer, BufferUsages};

use super::commands::{Attachments, Call, Dispatch};
use super::handover::Handover;
use super::{Gpu, PassTime, timer};
use crate::platform::Instant;

type Change = Box<dyn FnOnce(&[u8]) -> Vec<u32>>;

enum Step {
    Render(Box<Attachments>, Vec<Call>),
    Compute(Dispatch),
    Copy {
        from: Buffer,
        to: Buffer,
    },
    /// The CPU reads the start of a buffer, and writes something else in its place.
    Rewrite {
        buffer: Buffer,
        size: u64,
        change: Change,
    },
}

/// Steps in order. Each has the label under which it is timed.
#[derive(Default)]
pub struct Plan(Vec<(&'static str, Step)>);

impl Plan {
    pub fn render(&mut self, label: &'static str, attachments: Attachments, calls: Vec<Call>) {
        self.0.push((label, Step::Render(Box::new(attachments), calls)));
    }

    pub fn compute(&mut self, label: &'static str, dispatch: Option<Dispatch>) {
        self.0.extend(dispatch.map(|it| (label, Step::Compute(it))));
    }

    pub fn copy(&mut self, from: Buffer, to: Buffer) {
        self.0.push(("copy", Step::Copy { from, to }));
    }

    pub fn rewrite(&mut self, label: &'static str, buffer: Buffer, size: u64, change: Change) {
        self.0.push((label, Step::Rewrite { buffer, size, change }));
    }

    /// Joins each run of passes on the same attachments. Between two passes a tiled GPU stores every sample, and loads it again.
    fn merged(self) -> Self {
        let mut steps: Vec<(&'static str, Step)> = Vec::new();
        for (label, step) in self.0 {
            match (steps.last_mut(), step) {
                (Some((_, Step::Render(earlier, all))), Step::Render(own, calls)) if own.continues(earlier) => {
                    (earlier.resolve, earlier.is_last_use) = (own.resolve, own.is_last_use);
                    all.extend(calls);
                }
                (_, step) => steps.push((label, step)),
            }
        }
        Self(steps)
    }

    /// How many passes draw on multisampled targets, and how many of those store their depth.
    #[cfg(test)]
    pub fn multisampled_passes(self) -> (usize, usize) {
        let passes = self
            .merged()
            .0
            .into_iter()
            .filter_map(|(_, it)| if let Step::Render(on, _) = it { Some(on) } else { None });
        let passes = Vec::from_iter(passes.filter(|it| it.colors.iter().any(|it| it.texture().sample_count() > 1)));
        (passes.len(), passes.iter().filter(|it| !it.is_last_use).count())
    }

    #[cfg(test)]
    pub fn call_count(&self) -> usize {
        self.0.iter().map(|(_, step)| if let Step::Render(_, calls) = step { calls.len() } else { 0 }).sum()
    }
}

pub struct Recorder<'a> {
    gpu: &'a Gpu,
    pub encoder: wgpu::CommandEncoder,
    /// The label of each pass that has timestamps.
    timed: Vec<&'static str>,
    handover: Handover<'a>,
}

impl Gpu {
    pub fn recorder(&self) -> Recorder<'_> {
        let encoder = self.device.wgpu.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        Recorder { gpu: self, encoder, timed: Vec::new(), handover: Handover::new(self.marks_to_hand_over()) }
    }

    /// The last step of a frame. It submits the plan, and gives the passes' times if timing is on.
    pub async fn record(&self, plan: Plan) -> Result<Vec<PassTime>> {
        let (mut recorder, mut cpu_times) = (self.recorder(), Vec::new());
        self.upload_uniforms();
        // A pass can be timed only as a whole.
        for (label, step) in if self.timing.get() { plan } else { plan.merged() }.0 {
            match step {
                Step::Render(attachments, calls) => recorder.render(label, &attachments, &calls)?,
                Step::Compute(dispatch) => recorder.compute(label, &dispatch),
                Step::Copy { from, to } => recorder.encoder.copy_buffer_to_buffer(&from, 0, &to, 0, from.size()),
                Step::Rewrite { buffer, size, change } => {
                    let rewrite = |bytes: &[u8]| {
                        let started = Instant::now();
                        self.device.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&change(bytes)));
                        (label, started.elapsed().as_secs_f64() * 1e3)
                    };
                    cpu_times.push(recorder.read(&buffer, size, rewrite).await?);
                }
            }
        }
        recorder.finish(cpu_times).await
    }
}

impl<'a> Recorder<'a> {
    /// The set and first index for a pass's two timestamps.
    fn timestamps(&mut self, label: &'static str) -> Option<(&'a wgpu::QuerySet, u32)> {
        let used = self.timed.len() as u32;
        let set = self.gpu.timestamps.as_ref().filter(|_| self.gpu.timing.get() && used < timer::MAX_PASSES)?;
        self.timed.push(label);
        Some((set, 2 * used))
    }

    pub fn render(&mut self, label: &'static str, attachments: &Attachments, calls: &[Call]) -> Result<()> {
        fn operations<V>(clear: Option<V>, is_discarded: bool) -> wgpu::Operations<V> {
            wgpu::Operations {
                load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
                store: if is_discarded { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store },
            }
        }
        self.gpu.compile_orders()?;
        let Attachments { colors, resolve, depth, clear, keeps_depth, is_last_use } = attachments;
        let size = colors.iter().chain(depth).next().map(|view| view.texture().size()).unwrap_or_default();
        let color = |(place, view)| {
            let clear = clear.map(|it| if place == 0 { it } else { wgpu::Color::TRANSPARENT });
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: resolve.as_ref(),
                ops: operations(clear, *is_last_use && resolve.is_some()),
            })
        };
        let depth = depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(operations((clear.is_some() && !keeps_depth).then_some(0.0), *is_last_use)),
            stencil_ops: None,
        });
        let timestamp_writes = self.timestamps(label).map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        });
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &colors.iter().enumerate().map(color).collect::<Vec<_>>(),
            depth_stencil_attachment: depth,
            timestamp_writes,
            ..Default::default()
        });
        calls.iter().for_each(|call| call.record(&mut pass, [0, 0, size.width, size.height], &mut self.handover));
        // On GL the last call's scissor would also crop the averaging of the samples.
        pass.set_scissor_rect(0, 0, size.width, size.height);
        Ok(())
    }

    fn compute(&mut self, label: &'static str, dispatch: &Dispatch) {
        let timestamp_writes = self.timestamps(label).map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        });
        let descriptor = wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes };
        dispatch.record(&mut self.encoder.begin_compute_pass(&descriptor));
    }

    /// Sends what has been recorded so far.
    pub fn submit(&mut self) -> Result<()> {
        let encoder = std::mem::replace(&mut self.encoder, self.gpu.recorder().encoder);
        self.gpu.device.queue.submit([encoder.finish()]);
        self.gpu.device.check()
    }

    /// Submits, and hands over the first `size` bytes that the work so far leaves in a buffer.
    pub async fn read<T>(&mut self, buffer: &Buffer, size: u64, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let readable = self.gpu.scratch("readback", 0, size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        self.encoder.copy_buffer_to_buffer(buffer, 0, &readable, 0, size);
        self.submit()?;
        self.gpu.read_buffer(&readable, size, read).await
    }

    async fn finish(mut self, mut times: Vec<PassTime>) -> Result<Vec<PassTime>> {
        let (gpu, count) = (self.gpu, 2 * self.timed.len() as u32);
        let Some(set) = gpu.timestamps.as_ref().filter(|_| count > 0) else {
            return self.submit().map(|()| Vec::new());
        };
        let size = u64::from(count) * size_of::<u64>() as u64;
        let resolved = gpu.scratch("timestamps", 0, size, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC)?;
        self.encoder.resolve_query_set(set, 0..count, &resolved, 0);
        let ticks = self.read(&resolved, size, bytemuck::pod_collect_to_vec).await?;
        timer::add_up(&mut times, self.timed.into_iter().zip(ticks), gpu.device.queue.get_timestamp_period());
        Ok(times)
    }
}
