//! Sorts the sprites' keys. Both sorts are stable, so sprites with equal keys never swap from frame to frame.

use std::time::Instant;

use anyhow::Result;
use wgpu::{Buffer, BufferUsages};

use crate::gpu::{Gpu, Recorder, Resource};
use crate::render::uniforms::{SortStep, Sorted};

const CULLED: u32 = u32::MAX;
const DIGITS: u32 = 256;
/// Every block adds up all the blocks' tallies, so blocks are kept few and long.
const MAX_BLOCKS: u32 = 256;
const MIN_BLOCK: u32 = 8 * DIGITS;

fn bytes(count: u32) -> u64 {
    u64::from(count) * size_of::<Sorted>() as u64
}

/// Sorts `keys` in place, a byte at a time. `count` is a multiple of [`DIGITS`].
pub fn on_gpu(gpu: &Gpu, recorder: &mut Recorder<'_>, keys: &Buffer, count: u32) -> Result<()> {
    let block = count.div_ceil(MAX_BLOCKS).next_multiple_of(DIGITS).max(MIN_BLOCK);
    let blocks = count.div_ceil(block);
    let buffers = [keys.clone(), gpu.scratch("sort keys", 1, bytes(count), BufferUsages::STORAGE)?];
    let tallies = gpu.scratch("sort tallies", 0, u64::from(MAX_BLOCKS * DIGITS) * 4, BufferUsages::STORAGE)?;
    for byte in 0..size_of::<u32>() {
        let step = SortStep { count, block, shift: 8 * byte as u32, ..Default::default() };
        let resources = vec![
            Resource::Uniform(gpu.upload("sort step", byte, &[step], BufferUsages::UNIFORM)?),
            Resource::Storage(buffers[byte % 2].clone()),
            Resource::Writable(tallies.clone()),
            Resource::Writable(buffers[1 - byte % 2].clone()),
        ];
        let job = [(vec![gpu.bind_for(wgpu::ShaderStages::COMPUTE, resources)], blocks)];
        for shader in ["sort_tally", "sort_move"] {
            recorder.compute("sprite sort", shader, Vec::new(), &job)?;
        }
    }
    Ok(())
}

/// Sorts `keys` in place by way of the CPU, and gives the number of visible sprites.
pub fn on_cpu(gpu: &Gpu, recorder: &mut Recorder<'_>, keys: &Buffer, count: u32) -> Result<u32> {
    let readable = gpu.scratch("sort keys", 2, bytes(count), BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
    recorder.encoder.copy_buffer_to_buffer(keys, 0, &readable, 0, bytes(count));
    recorder.submit()?;
    let mut order: Vec<Sorted> = gpu.read_buffer(&readable, bytes(count), bytemuck::pod_collect_to_vec)?;
    let started = Instant::now();
    radsort::sort_by_key(&mut order, |it| it.key);
    gpu.device.queue.write_buffer(keys, 0, bytemuck::cast_slice(&order));
    recorder.cpu_times.push(("sprite sort (CPU)", started.elapsed().as_secs_f64() * 1e3));
    Ok(order.partition_point(|it| it.key != CULLED) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gpu_sort_is_ordered_and_stable_on_every_backend() {
        for gpu in crate::render::tests::renderer_on_each_adapter().map(|it| it.gpu) {
            let mut random = fastrand::Rng::with_seed(3);
            // One short block, a short last block, many equal keys, and the most blocks there can be.
            for (chunks, mask) in [(1, u32::MAX), (19, u32::MAX), (40, 0x8101_0003), (9, 0), (2300, u32::MAX)] {
                let count = chunks * DIGITS;
                let mut pairs: Vec<[u32; 2]> = (0..count).map(|sprite| [random.u32(..) & mask, sprite]).collect();
                let keys = gpu.filled_buffer("keys", &pairs, BufferUsages::STORAGE | BufferUsages::COPY_SRC).unwrap();
                let readable =
                    gpu.buffer("keys", keys.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST).unwrap();
                let mut recorder = gpu.recorder();
                on_gpu(&gpu, &mut recorder, &keys, count).unwrap();
                recorder.encoder.copy_buffer_to_buffer(&keys, 0, &readable, 0, keys.size());
                recorder.submit().unwrap();
                let sorted: Vec<[u32; 2]> =
                    gpu.read_buffer(&readable, keys.size(), bytemuck::pod_collect_to_vec).unwrap();
                pairs.sort();
                assert!(sorted == pairs, "{count} keys on {:?}", gpu.device.info.backend);
            }
        }
    }
}
