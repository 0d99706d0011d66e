//! Sorts the sprites' keys. Both sorts are stable, so sprites with equal keys never swap from frame to frame.

use std::time::Instant;

use anyhow::Result;
use wgpu::{Buffer, BufferUsages};

use crate::gpu::Recorder;
use crate::render::stage::Stage;
use crate::render::uniforms::Sorted;

const CULLED: u32 = u32::MAX;

fn bytes(count: u32) -> u64 {
    u64::from(count) * size_of::<Sorted>() as u64
}

/// Gives a buffer of the sorted keys.
pub fn on_gpu(stage: &Stage<'_>, recorder: &mut Recorder<'_>, keys: &Buffer, count: u32) -> Result<Buffer> {
    let device = &stage.gpu.device;
    let sorted = stage.gpu.scratch("sort keys", 1, bytes(count), keys.usage())?;
    let mut sorter = stage.renderer.sorter.borrow_mut();
    let sorter = sorter.get_or_insert_with(|| lampshade::KeyValueSorter::new(&device.wgpu, &device.queue));
    recorder.span("sprite sort", |encoder| sorter.record_sort(encoder, keys, &sorted, count))?;
    Ok(sorted)
}

/// Sorts `keys` in place by way of the CPU, and gives the number of visible sprites.
pub fn on_cpu(stage: &Stage<'_>, recorder: &mut Recorder<'_>, keys: &Buffer, count: u32) -> Result<u32> {
    let readable = stage.gpu.scratch("sort keys", 2, bytes(count), BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
    recorder.encoder.copy_buffer_to_buffer(keys, 0, &readable, 0, bytes(count));
    recorder.submit()?;
    let mut order: Vec<Sorted> = stage.gpu.read_buffer(&readable, bytes(count), bytemuck::pod_collect_to_vec)?;
    let started = Instant::now();
    radsort::sort_by_key(&mut order, |it| it.key);
    stage.gpu.device.queue.write_buffer(keys, 0, bytemuck::cast_slice(&order));
    recorder.cpu_times.push(("sprite sort (CPU)", started.elapsed().as_secs_f64() * 1e3));
    Ok(order.partition_point(|it| it.key != CULLED) as u32)
}
