//! The device, and caches of everything made on it. Nothing here knows a technique.
//!
//! Passes describe what they need as plain values each frame; equal descriptions get the same object back,
//! and objects that go unasked-for are dropped. Whatever needs the GPU's answer is `async`: a command waits for it
//! with [`Device::block_on`], and the window polls it.

mod bindings;
mod cache;
mod commands;
#[cfg(test)]
mod compilers;
mod device;
mod handover;
pub mod layout;
mod memory;
mod pipelines;
mod plan;
mod pruning;
mod shaders;
mod timer;

use std::cell::{Cell, RefCell};

pub use bindings::{Bound, Resource};
pub use cache::Cache;
pub use commands::{Attachments, Call, Job, Work};
pub use device::{Device, adapters, instance};
pub use memory::{Target, view_of, with_room};
pub use pipelines::{Depth, Recipe, Switches};
pub use plan::{Plan, Processor, Recorder};
pub use shaders::{Assembled, Shaders};
pub use timer::PassTime;

pub struct Gpu {
    pub device: Device,
    shaders: RefCell<Shaders>,
    layouts: Cache<bindings::Group<wgpu::BindingType>, wgpu::BindGroupLayout>,
    groups: Cache<bindings::Group<Resource>, Bound>,
    modules: Cache<&'static str, std::sync::Arc<pipelines::Module>>,
    stages: Cache<pipelines::EntryPoints, std::sync::Arc<naga::Module>>,
    render_pipelines: Cache<pipelines::RenderKey, pipelines::Promised>,
    orders: RefCell<Vec<pipelines::Order>>,
    compute_pipelines: Cache<pipelines::ComputeKey, wgpu::ComputePipeline>,
    buffers: Cache<memory::Scratch, wgpu::Buffer>,
    targets: Cache<Target, wgpu::TextureView>,
    timestamps: Option<wgpu::QuerySet>,
    handover_marks: Option<wgpu::QuerySet>,
    /// Whether recorders time their passes. A timed frame ends only when the GPU has finished it.
    pub timing: Cell<bool>,
    created: Cell<u64>,
}

impl Gpu {
    pub fn new(device: Device, shaders: Shaders) -> Self {
        // Lifetimes are in frames. Bind groups and targets hold large textures alive, so theirs are short.
        Self {
            timestamps: timer::timestamps(&device.wgpu),
            handover_marks: handover::marks(&device.wgpu),
            device,
            shaders: shaders.into(),
            layouts: Cache::new(u64::MAX),
            groups: Cache::new(6),
            modules: Cache::new(u64::MAX),
            stages: Cache::new(u64::MAX),
            render_pipelines: Cache::new(100_000).holding_at_most(256),
            orders: RefCell::default(),
            compute_pipelines: Cache::new(u64::MAX),
            buffers: Cache::new(6),
            targets: Cache::new(6),
            timing: false.into(),
            created: 0.into(),
        }
    }

    /// Ends a frame, and drops what recent frames have not used.
    pub fn end_frame(&self) {
        self.groups.sweep();
        self.render_pipelines.sweep();
        self.buffers.sweep();
        self.targets.sweep();
    }

    pub fn shaders(&self) -> Shaders {
        self.shaders.borrow().clone()
    }

    pub fn set_shaders(&self, shaders: Shaders) {
        self.shaders.replace(shaders);
        self.modules.clear();
        self.stages.clear();
        self.render_pipelines.clear();
        self.orders.take();
        self.compute_pipelines.clear();
    }

    /// How many buffers, textures and pipelines have been made so far.
    pub fn created(&self) -> u64 {
        self.created.get()
    }

    fn creating(&self) -> &wgpu::Device {
        self.created.update(|count| count + 1);
        &self.device.wgpu
    }
}
