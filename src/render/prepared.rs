//! What all of a frame's passes share: the stage's batches and views, uploaded, and the means to make calls from them.

use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{Mat4, UVec2};
use wgpu::{BufferUsages, ShaderStages, TextureFormat};

use super::atlas::Atlas;
use super::batch::{self, Batch};
use super::fill;
use super::look::Look;
use super::resources::{Filter, PLACED_STREAMS, Resources, Stream, TRILINEAR, UNPLACED_STREAMS};
use super::uniforms::{self, Draw};
use super::variant::Variant;
use crate::asset::{Bounds, Wrap};
use crate::gpu::{Bound, Call, Depth, Gpu, Recipe, Resource, Target, Work};
use crate::scene::View;
use crate::stage::{Deformation, Part, ShadeNeeds, Stage};

pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const EDGE_SEED_FORMAT: TextureFormat = TextureFormat::Rgba32Uint;
const SSAO_FORMAT: TextureFormat = TextureFormat::R8Unorm;

/// The camera, or the sun for one shadow map.
#[derive(Clone)]
pub struct Viewpoint {
    /// Group 0 of every pass.
    pub bound: Bound,
    pub view_from_world: Mat4,
    pub clip_from_world: Mat4,
    /// What is worth drawing, if this is the sun.
    needs: Option<ShadeNeeds>,
    /// The view and the shadow maps.
    inputs: Vec<Resource>,
    ambient: Vec<Resource>,
}

pub struct Prepared<'a> {
    pub stage: &'a Stage,
    pub resources: Resources<'a>,
    pub gpu: &'a Gpu,
    /// The switches that hold for the whole picture.
    pub variant: Variant,
    /// Of the target that colours are blended in.
    pub format: TextureFormat,
    pub batches: Vec<Batch<'a>>,
    pub camera: Viewpoint,
    /// The cascades lie side by side.
    pub shadow_map: wgpu::TextureView,
    pub sun: Vec<Viewpoint>,
    /// The share of its light that each pixel keeps, if there is ambient occlusion.
    pub ssao: Option<wgpu::TextureView>,
    /// Each pixel's nearest silhouette, if something has a rim of constant width.
    pub rim_seeds: Option<wgpu::TextureView>,
    /// Where each of the stage's deformations leaves its vertices.
    pub posed: Vec<wgpu::Buffer>,
    draws: Bound,
    placements: wgpu::Buffer,
}

/// Which shader, and which of its entry points.
#[derive(Clone, Copy)]
pub struct Entry {
    shader: &'static str,
    vertex: &'static str,
    fragment: Option<&'static str>,
}

impl Entry {
    pub fn new(shader: &'static str, vertex: &'static str, fragment: &'static str) -> Self {
        Self { shader, vertex, fragment: Some(fragment) }
    }

    pub fn depth_only(shader: &'static str, vertex: &'static str) -> Self {
        Self { shader, vertex, fragment: None }
    }

    pub fn recipe(self, variant: Variant, formats: &[TextureFormat]) -> Recipe {
        Recipe::new(self.shader, self.vertex, self.fragment, variant.switches(), formats)
    }
}

impl Viewpoint {
    /// `slot` is a number of its own among the frame's views. `ambient` are bound after its own inputs.
    fn new(
        resources: Resources<'_>,
        view: uniforms::View,
        slot: usize,
        shadow_map: &wgpu::TextureView,
        ambient: Vec<Resource>,
    ) -> Result<Self> {
        let inputs = vec![
            Resource::Uniform(resources.gpu.upload("view", slot, &[view], BufferUsages::UNIFORM)?),
            Resource::Depth(shadow_map.clone()),
            Resource::Comparison(resources.sampler([Wrap::Clamp; 2], Filter::Comparison)),
        ];
        let stages = ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE;
        Ok(Self {
            bound: resources.gpu.bind_for(stages, [inputs.clone(), ambient.clone()].concat()),
            inputs,
            ambient,
            needs: None,
            view_from_world: view.view_from_world,
            clip_from_world: view.clip_from_view * view.view_from_world,
        })
    }

    /// The same, for the passes that draw the ambient occlusion or the rims, which cannot have those bound too.
    pub fn without_ambient(&self, gpu: &Gpu) -> Self {
        Self { bound: gpu.bind(self.inputs.clone()), ..self.clone() }
    }

    /// The same, with more textures bound after its own.
    pub fn with_textures(&self, gpu: &Gpu, more: Vec<Resource>) -> Self {
        Self { bound: gpu.bind([self.inputs.clone(), self.ambient.clone(), more].concat()), ..self.clone() }
    }

    pub fn needing(&self, needs: ShadeNeeds) -> Self {
        Self { needs: Some(needs), ..self.clone() }
    }

    /// Whether something in view, within this box, is worth drawing.
    fn takes(&self, bounds: Bounds) -> bool {
        self.needs.as_ref().is_none_or(|it| it.takes(bounds))
    }

    /// The same, but nothing is culled: this projection puts every point within its sides.
    pub fn all_round(&self) -> Self {
        Self { clip_from_world: Mat4::ZERO, ..self.clone() }
    }
}

/// A draft's has a quarter of the pixels.
fn ssao_target(gpu: &Gpu, stage: &Stage) -> Result<Option<wgpu::TextureView>> {
    let size = if stage.output.is_draft { (stage.output.size + 1) / 2 } else { stage.output.size };
    (stage.output.occlusion > 0.0).then(|| gpu.target(Target::new("ssao", size, SSAO_FORMAT))).transpose()
}

fn room_to_pose(resources: Resources<'_>, slot: usize, deformation: &Deformation) -> Result<wgpu::Buffer> {
    // Only a test reads it back.
    let usage = BufferUsages::STORAGE | BufferUsages::VERTEX | BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
    let mesh = &deformation.mesh;
    let vertices = mesh.geometry.positions.len();
    ensure!(resources.can_pull(mesh), "an animated mesh has {vertices} vertices, more than this device can pose");
    resources.gpu.scratch("posed vertices", slot, resources.stream(mesh, Stream::Rest)?.size(), usage)
}

impl<'a> Prepared<'a> {
    /// Only `parts` get batches. Each comes with the id that masks show for it.
    pub fn new(
        resources: Resources<'a>,
        stage: &'a Stage,
        parts: impl Iterator<Item = (&'a Part, u32)>,
        atlases: &[Arc<Atlas>],
        format: TextureFormat,
    ) -> Result<Self> {
        let batches = batch::gather(parts, |part| Look::in_picture(resources, stage, part, atlases));
        Self::of_batches(resources, stage, batches, format)
    }

    pub fn of_batches(
        resources: Resources<'a>,
        stage: &'a Stage,
        batches: Vec<Batch<'a>>,
        format: TextureFormat,
    ) -> Result<Self> {
        let gpu = resources.gpu;
        gpu.upload_uniforms();
        let members = batches.iter().flat_map(|batch| &batch.members);
        let placements: Vec<_> = members.map(|it| fill::instance(it.placement, it.id, it.part.object)).collect();
        let draws = batches.iter().map(|it| fill::draw(it.part, placements[it.first_placement as usize]));
        let draws = gpu.upload("draws", 0, &uniforms::spaced(draws), BufferUsages::UNIFORM)?;
        let placements = gpu.upload("placements", 0, &placements, BufferUsages::STORAGE | BufferUsages::VERTEX)?;
        let draws =
            gpu.bind(vec![Resource::Window(draws, size_of::<Draw>() as u64), Resource::Storage(placements.clone())]);

        let (view, no_shadows) = (fill::view(stage), gpu.target(Target::new("no shadows", UVec2::ONE, DEPTH))?);
        let (mut shadow_map, mut sun) = (no_shadows.clone(), Vec::new());
        if let Some(shadows) = &stage.shadows {
            let size = UVec2::new(shadows.cascades.len() as u32, 1) * shadows.side;
            shadow_map = gpu.target(Target::new("shadows", size, DEPTH))?;
            for (cascade, slot) in shadows.cascades.iter().zip(1..) {
                let (view_from_world, clip_from_view) = (shadows.view_from_world, shadows.clip_from_view(cascade));
                let view =
                    uniforms::View { view_from_world, clip_from_view, display_from_view: clip_from_view, ..view };
                sun.push(Viewpoint::new(resources, view, slot, &no_shadows, Vec::new())?);
            }
        }
        let ssao = ssao_target(gpu, stage)?;
        let has_rims = batches.iter().any(|it| it.look.variant.knows_silhouettes);
        let rim_size = if has_rims { stage.output.size } else { UVec2::ONE };
        let rim_seeds = gpu.target(Target::new("rims", rim_size, EDGE_SEED_FORMAT))?;
        let environment = stage.environment.as_ref().map(|panorama| resources.panorama(panorama));
        let or_white = |it: Option<wgpu::TextureView>| it.unwrap_or_else(|| resources.white());
        let ambient = vec![
            Resource::Texture(or_white(environment)),
            Resource::Sampler(resources.sampler([Wrap::Repeat, Wrap::Clamp], TRILINEAR)),
            Resource::Texture(or_white(ssao.clone())),
            Resource::Integers(rim_seeds.clone()),
        ];
        let camera = Viewpoint::new(resources, view, 0, &shadow_map, ambient)?;
        let posed = stage.deformations.iter().enumerate().map(|(slot, it)| room_to_pose(resources, slot, it));
        let (posed, variant) = (posed.collect::<Result<_>>()?, Variant::of_picture(stage));
        Ok(Self {
            stage,
            resources,
            gpu,
            variant,
            format,
            batches,
            camera,
            shadow_map,
            sun,
            ssao,
            rim_seeds: has_rims.then_some(rim_seeds),
            posed,
            draws,
            placements,
        })
    }

    pub fn counts_layers(&self) -> bool {
        self.stage.output.view == View::Overdraw
    }

    /// A recipe that draws over what is in the picture.
    pub fn opaque(&self, entry: Entry, variant: Variant, depth: Depth) -> Recipe {
        Recipe {
            samples: self.stage.output.samples,
            depth: if self.counts_layers() { Depth::Ignore } else { depth },
            blend: self.counts_layers(),
            ..entry.recipe(variant, &[self.format])
        }
    }

    /// A recipe that blends with it.
    pub fn blended(&self, entry: Entry, variant: Variant, depth: Depth) -> Recipe {
        Recipe { blend: true, ..self.opaque(entry, variant, depth) }
    }

    /// Whether cut-outs can cover part of a pixel.
    pub fn smooths_cutouts(&self) -> bool {
        self.stage.output.samples > 1 && !self.counts_layers()
    }

    /// Each with its number.
    pub fn batches(&self, wanted: impl Fn(&Batch<'_>) -> bool) -> impl Iterator<Item = (usize, &Batch<'a>)> {
        self.batches.iter().enumerate().filter(move |(_, batch)| wanted(batch))
    }

    /// As they are posed.
    pub fn vertices(&self, batch: &Batch<'_>) -> Result<wgpu::Buffer> {
        let at_rest = || self.resources.stream(batch.mesh(), Stream::Rest);
        batch.part.deformation.map_or_else(at_rest, |at| Ok(self.posed[at].clone()))
    }

    /// Whether a batch is drawn cluster by cluster. An observer sees what the camera does not, and would find it in tatters.
    pub fn is_in_clusters(&self, batch: &Batch<'_>) -> bool {
        batch.can_cull_by_clusters() && !self.stage.overlay.observer
    }

    /// Draws a batch's triangles. `None` when none of it is in view.
    pub fn mesh_call(&self, viewpoint: &Viewpoint, index: usize, recipe: Recipe) -> Result<Option<Call>> {
        let batch = &self.batches[index];
        let Part { mesh, section, .. } = batch.part;
        let (indices, clusters) = if self.is_in_clusters(batch) {
            let (indices, clusters) = self.resources.clusters(mesh, *section)?;
            let clusters = batch.indices(clusters.iter(), viewpoint.clip_from_world, |it| viewpoint.takes(it));
            (indices, clusters)
        } else {
            (self.resources.stream(mesh, Stream::Indices)?, vec![mesh.sections[*section].indices.clone()])
        };
        let is_in_view = !clusters.is_empty();
        Ok(self.streamed_call(viewpoint, index, recipe, Work::Indices(indices, clusters))?.filter(|_| is_in_view))
    }

    /// Draws other indices into a batch's vertices. A recipe that names its own streams keeps them.
    pub fn streamed_call(
        &self,
        viewpoint: &Viewpoint,
        index: usize,
        recipe: Recipe,
        work: Work,
    ) -> Result<Option<Call>> {
        let batch = &self.batches[index];
        // Asked for before culling, so that what is out of view stays uploaded.
        let [paint, rest] = [Stream::Paint, Stream::Rest].map(|stream| self.resources.stream(batch.mesh(), stream));
        let buffers = vec![self.vertices(batch)?, paint?, rest?, self.placements.clone()];
        let streams = if batch.look.variant.sole { UNPLACED_STREAMS } else { PLACED_STREAMS };
        let layout = if recipe.buffers.is_empty() { streams } else { recipe.buffers };
        let recipe = Recipe { buffers: layout, mirrored: batch.is_mirrored(), ..recipe };
        let switches = &batch.look.material_for(&recipe).switches;
        // Binding one buffer for all the meshes that read none lets them share a bind group.
        let reads_tails = switches.is_on("HAS_TANGENTS") || switches.is_on("IS_PAINTED");
        let mut pulled = vec![if reads_tails { buffers[0].clone() } else { self.resources.copy_offsets(&[])? }];
        pulled.extend(
            switches.is_on("HAS_MITERS").then(|| self.resources.stream(batch.mesh(), Stream::Miters)).transpose()?,
        );
        Ok(self.pulling_call(viewpoint, index, recipe, work, pulled)?.map(|call| call.with_buffers(buffers)))
    }

    /// Draws with a batch's settings and no vertex buffers. `pulled` follow the copies' offsets in group 3.
    pub fn pulling_call(
        &self,
        viewpoint: &Viewpoint,
        index: usize,
        mut recipe: Recipe,
        work: Work,
        pulled: Vec<wgpu::Buffer>,
    ) -> Result<Option<Call>> {
        let batch = &self.batches[index];
        let offsets = self.resources.copy_offsets(batch.part.copies.as_ref().as_slice())?;
        let mut instances = batch.instances(viewpoint.clip_from_world, |it| viewpoint.takes(it));
        if instances.is_empty() {
            return Ok(None);
        }
        // Copies are in order of z. Drawing the near ones first lets the depth test spare the far ones' pixels.
        if batch.part.copies.is_some() && viewpoint.view_from_world.z_axis.z > 0.0 {
            instances.reverse();
        }
        let groups = vec![
            viewpoint.bound.clone(),
            Bound { offset: Some((index * uniforms::stride::<Draw>()) as u32), ..self.draws.clone() },
            batch.look.material_for(&recipe).apply(self.resources, &mut recipe.shader)?,
            self.gpu
                .bind_for(ShaderStages::VERTEX, [offsets].into_iter().chain(pulled).map(Resource::Storage).collect()),
        ];
        let mut call = self.gpu.call(recipe, groups, work)?;
        call.instances = instances;
        Ok(Some(call))
    }
}
