//! Compiles a pipeline the first time that a frame asks for it. A frame's new render pipelines are compiled side by side.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};

use super::programs::{Module, Specialisation};
use super::{Bound, Gpu, Workaround};
use crate::shader::Switches;
use crate::{panics, platform};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RenderKey {
    module: u64,
    /// Without its switches, which the module stands for.
    recipe: Recipe,
    layouts: Vec<wgpu::BindGroupLayout>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ComputeKey {
    module: u64,
    layouts: Vec<wgpu::BindGroupLayout>,
}

/// It is filled in before the first pass that uses it is recorded.
pub type Promised = Arc<OnceLock<wgpu::RenderPipeline>>;

/// A render pipeline that is yet to be compiled.
pub struct Order {
    recipe: Recipe,
    module: Arc<Module>,
    layout: wgpu::PipelineLayout,
    pipeline: Promised,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Depth {
    None,
    Write,
    /// Written, with a bias for steep slopes.
    Shadow,
    /// Written, whatever is there.
    Replace,
    Test,
    /// For a covering triangle: it passes only where depth has been written.
    Occupied,
    /// Attached, but neither tested nor written.
    Ignore,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub shader: Specialisation,
    pub buffers: &'static [Option<wgpu::VertexBufferLayout<'static>>],
    pub topology: wgpu::PrimitiveTopology,
    pub cull: Option<wgpu::Face>,
    pub mirrored: bool,
    pub formats: Vec<wgpu::TextureFormat>,
    /// Premultiplied alpha.
    pub blend: bool,
    /// Alpha is the share of the samples to draw in, and is not written.
    pub alpha_is_cover: bool,
    pub samples: u32,
    pub depth: Depth,
}

impl Recipe {
    pub fn new(
        shader: &'static str,
        vertex: &'static str,
        fragment: Option<&'static str>,
        switches: Switches,
        formats: &[wgpu::TextureFormat],
    ) -> Self {
        Self {
            shader: Specialisation { entries: [Some(vertex), fragment], ..Specialisation::compute(shader, switches) },
            buffers: &[],
            topology: wgpu::PrimitiveTopology::TriangleList,
            cull: None,
            mirrored: false,
            formats: formats.to_vec(),
            blend: false,
            alpha_is_cover: false,
            samples: 1,
            depth: Depth::None,
        }
    }

    fn depth_state(&self) -> Option<wgpu::DepthStencilState> {
        let slope_scale = if self.depth == Depth::Shadow { -1.5 } else { 0.0 };
        (self.depth != Depth::None).then(|| wgpu::DepthStencilState {
            format: wgpu::TextureFormat::Depth32Float,
            depth_write_enabled: Some(matches!(self.depth, Depth::Write | Depth::Shadow | Depth::Replace)),
            depth_compare: Some(match self.depth {
                Depth::Ignore | Depth::Replace => wgpu::CompareFunction::Always,
                Depth::Occupied => wgpu::CompareFunction::Less,
                _ => wgpu::CompareFunction::GreaterEqual,
            }),
            stencil: wgpu::StencilState::default(),
            bias: wgpu::DepthBiasState { slope_scale, ..Default::default() },
        })
    }
}

impl Order {
    fn compile(&self, device: &wgpu::Device) {
        let (Self { recipe, layout, .. }, module) = (self, self.module.compiled(device));
        let [vertex, fragment] = recipe.shader.entries;
        let blend = recipe.blend.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let target = |(place, format): (usize, &wgpu::TextureFormat)| {
            let is_cover = recipe.alpha_is_cover && place == 0;
            let write_mask = if is_cover { wgpu::ColorWrites::COLOR } else { wgpu::ColorWrites::ALL };
            Some(wgpu::ColorTargetState { format: *format, blend, write_mask })
        };
        let targets = Vec::from_iter(recipe.formats.iter().enumerate().map(target));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: vertex,
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: vertex,
                compilation_options: Default::default(),
                buffers: recipe.buffers,
            },
            fragment: fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState {
                topology: recipe.topology,
                cull_mode: recipe.cull,
                front_face: if recipe.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                ..Default::default()
            },
            depth_stencil: recipe.depth_state(),
            multisample: wgpu::MultisampleState {
                count: recipe.samples,
                alpha_to_coverage_enabled: recipe.alpha_is_cover,
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        });
        self.pipeline.get_or_init(|| pipeline);
    }
}

impl Gpu {
    fn pipeline_layout(&self, layouts: &[wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
        let bind_group_layouts: &[_] = &layouts.iter().map(Some).collect::<Vec<_>>();
        self.device.wgpu.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts,
            immediate_size: 0,
        })
    }

    pub(super) fn render_pipeline(&self, mut recipe: Recipe, groups: &[Bound]) -> Result<Promised> {
        let module = self.module(&recipe.shader)?;
        (recipe.shader.switches, recipe.shader.manual_taps) = Default::default();
        let key = RenderKey { module: module.id, recipe, layouts: groups.iter().map(|it| it.layout.clone()).collect() };
        Ok(self.render_pipelines.get(key, |RenderKey { recipe, layouts, .. }| {
            let (recipe, layout, pipeline) = (recipe.clone(), self.pipeline_layout(layouts), Promised::default());
            self.orders.borrow_mut().push(Order { recipe, module, layout, pipeline: pipeline.clone() });
            pipeline
        }))
    }

    /// Compiles the render pipelines that calls have asked for. A fault forgets them all, so that none is kept broken.
    pub(super) fn compile_orders(&self) -> Result<()> {
        let (orders, device) = (self.orders.take(), &self.device.wgpu);
        if orders.is_empty() {
            return Ok(());
        }
        self.created.update(|count| count + orders.len() as u64);
        let together = if self.needs(Workaround::SerialCompilation) { orders.len() } else { 1 };
        let fault = OnceLock::new();
        platform::in_parallel(orders.chunks(together).collect(), |orders| {
            if let Err(report) = panics::caught(|| orders.iter().for_each(|order| order.compile(device))) {
                fault.get_or_init(|| anyhow!(report));
            }
        });
        let outcome = self.device.check().and(fault.into_inner().map_or(Ok(()), Err));
        outcome.inspect_err(|_| self.set_shaders(self.shaders()))
    }

    pub(super) fn compute_pipeline(&self, shader: &Specialisation, groups: &[Bound]) -> Result<wgpu::ComputePipeline> {
        let module = self.module(shader)?;
        let key = ComputeKey { module: module.id, layouts: groups.iter().map(|it| it.layout.clone()).collect() };
        self.compute_pipelines.try_get(key, |ComputeKey { layouts, .. }| {
            let pipeline = self.creating().create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(shader.shader),
                layout: Some(&self.pipeline_layout(layouts)),
                module: module.compiled(&self.device.wgpu),
                entry_point: None,
                // Shaders clear their own: the generated code for it is very slow to compile on Mesa.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            });
            self.device.check().map(|()| pipeline)
        })
    }
}
