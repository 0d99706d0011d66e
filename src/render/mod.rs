//! Draws a scene. The window, screenshots, tests and benchmarks all call [`Renderer::draw`].

mod atlas;
mod batch;
mod fill;
mod layers;
pub mod listing;
mod look;
mod material;
mod overlaps;
mod passes;
mod picture;
mod prepared;
mod resources;
mod skinning;
#[cfg(test)]
pub mod tests;
mod uniforms;
mod variant;

use std::cell::Cell;
use std::sync::Arc;

use anyhow::Result;
use glam::UVec2;

pub use self::atlas::Atlas;
pub use self::passes::present::Patch;
use self::passes::{bake, face_map, pick, present, shadows, unwrapped};
use self::resources::{Resources, Uploads, asset_cache};
use crate::gpu::{Cache, Device, Gpu, PassTime, Recorder, Target};
use crate::shader::Shaders;
use crate::stage::{Bake, Frame, Part, Purpose, Stage, Thing};

pub struct Drawn {
    /// Premultiplied. It is drawn over by the next frame of the same size and slot.
    pub picture: wgpu::TextureView,
    pub times: Vec<PassTime>,
}

/// Its frames share buffers, so each must end before the next begins.
pub struct Renderer {
    pub gpu: Gpu,
    pub format: wgpu::TextureFormat,
    uploads: Uploads,
    atlases: Cache<Bake, Arc<Atlas>>,
    /// The two sides of a comparison share them, and keep only what they cast alike.
    kept_shadows: Cell<Option<shadows::Kept>>,
}

impl Renderer {
    pub fn new(device: Device, shaders: Shaders) -> Self {
        Self {
            gpu: Gpu::new(device, shaders),
            format: wgpu::TextureFormat::Rgba8UnormSrgb,
            uploads: Uploads::new(),
            atlases: asset_cache(20).holding_at_most(8),
            kept_shadows: Cell::default(),
        }
    }

    /// `slot` tells apart pictures that must exist at once, such as the two sides of a comparison.
    pub async fn draw(&self, frame: &Frame<'_>, slot: usize) -> Result<Drawn> {
        let picture = self.gpu.target(Target { slot, ..Target::new("picture", frame.size, self.format) })?;
        let stage = Stage::resolve(frame)?;
        let mut atlases = Vec::new();
        for bake in &stage.bakes {
            atlases.push(self.atlas(bake).await?);
        }
        // They are put back only if the frame is drawn to its end.
        let mut kept_shadows = self.kept_shadows.take();
        let plan = picture::prepare(self.resources(), &stage, &atlases, &picture, &mut kept_shadows)?;
        let times = self.gpu.record(plan).await?;
        self.kept_shadows.set(kept_shadows);
        self.end_frame();
        Ok(Drawn { picture, times })
    }

    /// An atlas is an asset like any other, and is made only when none is kept for an equal request.
    pub async fn atlas(&self, request: &Bake) -> Result<Arc<Atlas>> {
        if let Some(atlas) = self.atlases.find(request) {
            return Ok(atlas);
        }
        let atlas = bake::run(self.resources(), request).await?;
        Ok(self.atlases.keep(request.clone(), atlas.into()))
    }

    /// The maps of a stage that [`Stage::of_unwrapped`] made.
    pub async fn unwrapped_maps(&self, stage: &Stage) -> Result<[image::RgbaImage; 3]> {
        let maps = unwrapped::run(self.resources(), stage).await?;
        self.end_frame();
        Ok(maps)
    }

    /// One map for some of a stage's parts that are a face.
    pub async fn face_map(&self, stage: &Stage, parts: &[&Part]) -> Result<image::RgbaImage> {
        let map = face_map::run(self.resources(), stage, parts).await?;
        self.end_frame();
        Ok(map)
    }

    /// What lies under a pixel.
    pub async fn pick(&self, frame: &Frame<'_>, pixel: UVec2) -> Result<Option<Thing>> {
        pick::run(self.resources(), &Stage::resolve(&Frame { purpose: Purpose::Pick, ..*frame })?, pixel).await
    }

    /// Copies pictures to the window. A `background` is sRGB-encoded, and fills what no patch covers.
    pub fn present(
        &self,
        recorder: &mut Recorder<'_>,
        target: &wgpu::TextureView,
        patches: &[Patch],
        background: Option<[u8; 3]>,
    ) -> Result<()> {
        present::record(self.resources(), recorder, target, patches, background)
    }

    /// Waits for the GPU, as a command may and the window may not.
    pub fn block_on<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.gpu.device.block_on(work)
    }

    pub fn warn(&self, warning: String) {
        self.resources().warn(warning);
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.uploads.warnings.take().into_iter().collect()
    }

    fn resources(&self) -> Resources<'_> {
        Resources { gpu: &self.gpu, uploads: &self.uploads }
    }

    fn end_frame(&self) {
        self.gpu.end_frame();
        self.uploads.sweep();
        self.atlases.sweep();
    }
}
