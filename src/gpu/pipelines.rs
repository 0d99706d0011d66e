//! Compiles a pipeline the first time that a frame asks for it. A frame's new render pipelines are compiled side by side.
//!
//! Shaders choose their variants with WGSL `override` constants, called switches here. Only the switches that an
//! entry point reads go into its key, so a setting never recompiles a pipeline that it cannot affect.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};

use super::{Bound, Gpu, pruning};
use crate::{panics, platform};

/// A switch that is left out is 0.
pub type Switches = Vec<(&'static str, u32)>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct EntryPoints {
    shader: &'static str,
    names: [Option<&'static str>; 2],
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RenderKey {
    recipe: Recipe,
    layouts: Vec<wgpu::BindGroupLayout>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ComputeKey {
    shader: &'static str,
    switches: Switches,
}

/// It is filled in before the first pass that uses it is recorded.
pub type Promised = Arc<OnceLock<wgpu::RenderPipeline>>;

/// A render pipeline that is yet to be compiled.
pub struct Order {
    recipe: Recipe,
    module: Arc<Module>,
    /// What its entry points use of that.
    stages: Arc<naga::Module>,
    layout: wgpu::PipelineLayout,
    pipeline: Promised,
}

pub struct Module {
    text: String,
    /// With every switch still open. It is made only if it is needed.
    whole: OnceLock<wgpu::ShaderModule>,
    parsed: naga::Module,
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
    pub shader: &'static str,
    pub vertex: &'static str,
    pub fragment: Option<&'static str>,
    pub switches: Switches,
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
        fragment: &'static str,
        formats: &[wgpu::TextureFormat],
    ) -> Self {
        Self {
            shader,
            vertex,
            fragment: Some(fragment),
            switches: Switches::new(),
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
    /// The shader, and the switches that it still needs. A browser takes only text, so there nothing is pruned.
    fn shader(&self, device: &wgpu::Device) -> Result<(wgpu::ShaderModule, Vec<(&str, f64)>)> {
        let Some(source_of) = platform::SOURCE_OF_MODULE else {
            let whole = self.module.whole(device, self.recipe.shader).clone();
            return Ok((whole, constants(&self.module.parsed, &self.recipe.switches)));
        };
        let source = source_of(pruning::pruned(&self.stages, &constants(&self.stages, &self.recipe.switches))?);
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(self.recipe.shader), source };
        Ok((device.create_shader_module(descriptor), Vec::new()))
    }

    fn compile(&self, device: &wgpu::Device) -> Result<()> {
        let (Self { recipe, layout, .. }, (module, constants)) = (self, self.shader(device)?);
        let options = || wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let blend = recipe.blend.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let write_mask = if recipe.alpha_is_cover { wgpu::ColorWrites::COLOR } else { wgpu::ColorWrites::ALL };
        let targets: Vec<_> = recipe
            .formats
            .iter()
            .map(|format| Some(wgpu::ColorTargetState { format: *format, blend, write_mask }))
            .collect();
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(recipe.vertex),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some(recipe.vertex),
                compilation_options: options(),
                buffers: recipe.buffers,
            },
            fragment: recipe.fragment.map(|entry| wgpu::FragmentState {
                module: &module,
                entry_point: Some(entry),
                compilation_options: options(),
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
        Ok(())
    }
}

/// A value for each of a module's switches.
fn constants<'a>(module: &'a naga::Module, switches: &Switches) -> Vec<(&'a str, f64)> {
    let value =
        |name: &str| switches.iter().find(|(known, _)| *known == name).map_or(0.0, |(_, value)| f64::from(*value));
    switch_names(module).map(|name| (name, value(name))).collect()
}

fn switch_names(module: &naga::Module) -> impl Iterator<Item = &str> {
    module.overrides.iter().filter_map(|(_, it)| it.name.as_deref())
}

impl Module {
    fn whole(&self, device: &wgpu::Device, name: &str) -> &wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(self.text.as_str().into());
        self.whole
            .get_or_init(|| device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source }))
    }
}

impl Gpu {
    fn module(&self, name: &'static str) -> Result<Arc<Module>> {
        self.modules.try_get(name, |_| {
            let assembled = self.shaders.borrow().assemble(&format!("passes/{name}.wgsl"))?;
            let (parsed, _) = assembled.validate()?;
            Ok(Arc::new(Module { text: assembled.text, whole: OnceLock::new(), parsed }))
        })
    }

    fn pipeline_layout(&self, layouts: &[wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
        let bind_group_layouts: &[_] = &layouts.iter().map(Some).collect::<Vec<_>>();
        self.device.wgpu.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts,
            immediate_size: 0,
        })
    }

    pub(super) fn render_pipeline(&self, mut recipe: Recipe, groups: &[Bound]) -> Result<Promised> {
        let module = self.module(recipe.shader)?;
        let entries = EntryPoints { shader: recipe.shader, names: [Some(recipe.vertex), recipe.fragment] };
        let stages = self.stages.get(entries, |entries| pruning::with_only(&module.parsed, &entries.names).into());
        recipe.switches.retain(|(name, _)| switch_names(&stages).any(|it| it == *name));
        let key = RenderKey { recipe, layouts: groups.iter().map(|it| it.layout.clone()).collect() };
        Ok(self.render_pipelines.get(key, |RenderKey { recipe, layouts }| {
            let (recipe, layout, pipeline) = (recipe.clone(), self.pipeline_layout(layouts), Promised::default());
            self.orders.borrow_mut().push(Order { recipe, module, stages, layout, pipeline: pipeline.clone() });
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
        // GL has one context, and a thread that waits long for it panics.
        let together = if self.device.info.backend == wgpu::Backend::Gl { orders.len() } else { 1 };
        let fault = OnceLock::new();
        platform::in_parallel(orders.chunks(together).collect(), |orders| {
            let outcome = panics::caught(|| orders.iter().try_for_each(|order| order.compile(device)));
            if let Err(error) = outcome.unwrap_or_else(|report| Err(anyhow!(report))) {
                fault.get_or_init(|| error);
            }
        });
        let outcome = self.device.check().and(fault.into_inner().map_or(Ok(()), Err));
        outcome.inspect_err(|_| self.render_pipelines.clear())
    }

    /// A compute shader has one entry point.
    pub(super) fn compute_pipeline(
        &self,
        shader: &'static str,
        switches: Switches,
        groups: &[Bound],
    ) -> Result<wgpu::ComputePipeline> {
        self.compute_pipelines.try_get(ComputeKey { shader, switches }, |ComputeKey { switches, .. }| {
            let module = self.module(shader)?;
            let pipeline = self.creating().create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(shader),
                layout: Some(&self.pipeline_layout(&groups.iter().map(|it| it.layout.clone()).collect::<Vec<_>>())),
                module: module.whole(&self.device.wgpu, shader),
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &constants(&module.parsed, switches),
                    // Shaders clear their own: the generated code for it is very slow to compile on Mesa.
                    zero_initialize_workgroup_memory: false,
                },
                cache: None,
            });
            self.device.check().map(|()| pipeline)
        })
    }
}
