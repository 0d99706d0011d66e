//! Times each pass on the GPU, where the adapter has timestamps.

use anyhow::Result;
use wgpu::BufferUsages;

use super::{Device, Recorder};

const MAX_PASSES: u32 = 64;

/// A label, and the milliseconds of all the passes that have it.
pub type PassTime = (&'static str, f64);

pub struct Timer(wgpu::QuerySet);

impl Timer {
    pub fn new(device: &Device) -> Option<Self> {
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 * MAX_PASSES };
        device
            .wgpu
            .features()
            .contains(wgpu::Features::TIMESTAMP_QUERY)
            .then(|| Self(device.wgpu.create_query_set(&descriptor)))
    }
}

impl<'a> Recorder<'a> {
    /// The set and first index for a pass's two timestamps.
    pub(super) fn timestamps(&mut self, label: &'static str) -> Option<(&'a wgpu::QuerySet, u32)> {
        let used = self.timed.len() as u32;
        let timer = self.gpu.timer.as_ref().filter(|_| self.gpu.timing.get() && used < MAX_PASSES)?;
        self.timed.push(label);
        Some((&timer.0, 2 * used))
    }

    /// Submits, and gives the passes' times if timing is on.
    pub fn finish(mut self) -> Result<Vec<PassTime>> {
        let (gpu, count) = (self.gpu, 2 * self.timed.len() as u32);
        let Some(timer) = gpu.timer.as_ref().filter(|_| count > 0) else {
            return self.submit().map(|()| Vec::new());
        };
        let size = u64::from(count) * 8;
        let resolved = gpu.scratch("timestamps", 0, size, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC)?;
        let readable = gpu.scratch("timestamps", 1, size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        self.encoder.resolve_query_set(&timer.0, 0..count, &resolved, 0);
        self.encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, size);
        self.submit()?;
        let ticks: Vec<[u64; 2]> = gpu.read_buffer(&readable, size, bytemuck::pod_collect_to_vec)?;
        let (mut times, mut busy_until) = (self.cpu_times, 0);
        for (label, [start, end]) in self.timed.into_iter().zip(ticks) {
            // A pass can begin while the one before is still running; the overlap counts once.
            let milliseconds = end.saturating_sub(start.max(busy_until)) as f64
                * f64::from(gpu.device.queue.get_timestamp_period())
                / 1e6;
            busy_until = end;
            match times.iter_mut().find(|(known, _)| *known == label) {
                Some((_, total)) => *total += milliseconds,
                None => times.push((label, milliseconds)),
            }
        }
        Ok(times)
    }
}
