//! Times frames while the camera orbits one degree a frame. A frame ends when the GPU has finished it.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::Result;

use super::Shot;
use crate::render::Renderer;
use crate::stage::{Frame, Purpose};

const WARM_UP_FRAMES: u32 = 8;
/// Timestamps cost a little, so passes are timed in frames of their own.
const PASS_FRAMES: u32 = 5;

pub struct Report {
    pub frame_ms: f64,
    /// From the program's start, so it includes loading and compiling.
    pub first_frame_ms: f64,
    /// Buffers, textures and pipelines made during the timed frames.
    pub created: u64,
    pub passes: BTreeMap<&'static str, f64>,
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn run(renderer: &Renderer, shot: &Shot<'_>, purpose: Purpose, frames: u32, started: Instant) -> Result<Report> {
    let (mut scene, mut time) = (shot.scene.clone(), shot.time);
    let mut next_frame = || {
        let begun = Instant::now();
        let passes = renderer
            .block_on(renderer.draw(&Frame { scene: &scene, time, purpose, is_live: true, ..shot.frame() }, 0))?
            .times;
        renderer.block_on(renderer.gpu.device.idle())?;
        let milliseconds = begun.elapsed().as_secs_f64() * 1e3;
        scene.camera.orbit(1_f64.to_radians(), 0.0);
        time += 1.0 / 60.0;
        anyhow::Ok((milliseconds, passes))
    };
    next_frame()?;
    let first_frame_ms = started.elapsed().as_secs_f64() * 1e3;
    (1..WARM_UP_FRAMES.min(frames)).try_for_each(|_| next_frame().map(drop))?;
    let created_before = renderer.gpu.created();
    let frame_ms = median((0..frames).map(|_| Ok(next_frame()?.0)).collect::<Result<_>>()?);
    let created = renderer.gpu.created() - created_before;
    renderer.gpu.timing.set(true);
    let mut passes: BTreeMap<&'static str, Vec<f64>> = BTreeMap::new();
    for _ in 0..PASS_FRAMES.min(frames) {
        next_frame()?
            .1
            .into_iter()
            .for_each(|(label, milliseconds)| passes.entry(label).or_default().push(milliseconds));
    }
    renderer.gpu.timing.set(false);
    Ok(Report {
        frame_ms,
        first_frame_ms,
        created,
        passes: passes.into_iter().map(|(label, times)| (label, median(times))).collect(),
    })
}
