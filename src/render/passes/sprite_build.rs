//! Lists what the frame's sprites come from, and plans the compute pass that makes and culls them.
//! The list's length depends on the scene's entries, never on how many sprites they make.

use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{UVec2, UVec4, Vec2, Vec3, Vec4};
use wgpu::{Buffer, BufferUsages, ShaderStages};

use super::sprite_sort;
use crate::asset::scatter::Points;
use crate::asset::{Image, Slot};
use crate::gpu::{Gpu, Job, Plan, Resource, Target, with_room};
use crate::render::packing;
use crate::render::prepared::Prepared;
use crate::render::resources::WHITE;
use crate::render::uniforms::{Source, Sprite, SpriteJob};
use crate::render::variant::{Kind, Numbered, Set, Variant};
use crate::scene::Alpha;
use crate::stage::{Effect, Material, Part, Shape, Stage};

/// Quads are drawn in instances of this many, from one small index buffer.
pub const CHUNK: u32 = 256;
/// Sprites in a row of their texture.
pub const ROW: u32 = 1024;
const WORKGROUP: u32 = 64;
/// A source of this many sprites is built by a job of its own. The rest share one.
const MANY: u32 = 4096;
/// A sprite has 16 bits for its source's number.
const MAX_SOURCES: usize = u16::MAX as usize;

#[derive(Default)]
pub struct Sources<'a> {
    pub materials: Vec<&'a Material>,
    /// The layers of one texture array.
    pub images: Vec<Arc<Image>>,
    list: Vec<Source>,
    kinds: Vec<Kind>,
    copies: Vec<Option<&'a Arc<Points>>>,
    /// The emitters' trails and curves.
    lists: Vec<Vec4>,
    are_shaped: bool,
}

pub struct Built {
    pub sources: Buffer,
    pub sprites: wgpu::TextureView,
    pub keys: Buffer,
    /// A multiple of [`CHUNK`].
    pub count: u32,
}

/// One quad at the eye.
fn plain_source(material: &Material) -> Source {
    Source {
        material: packing::material(material),
        facing: packing::facing(&material.facing),
        sheet: packing::sheet(&material.sheet),
        mode: material.facing.mode.number(),
        right: Vec3::X,
        up: Vec3::Y,
        count: 1,
        scale: Vec2::ONE,
        soft: material.facing.soft,
        near_fade: material.facing.near_fade,
        vary: material.vary,
        turn: packing::turn(material),
        additive: (material.alpha == Alpha::Add).into(),
        ..Source::default()
    }
}

fn shared_workgroups(source: &Source) -> u32 {
    if source.count < MANY { source.count.div_ceil(WORKGROUP) } else { 0 }
}

/// A texture holds the sprites: lavapipe's vertex stage reads it faster than a buffer, and it can be larger.
fn records(gpu: &Gpu, count: u32) -> Result<wgpu::TextureView> {
    let (rows, limit) = (count.div_ceil(ROW).max(1), gpu.device.limits.max_texture_dimension_2d);
    ensure!(rows <= limit, "there are {count} blended billboards; this device allows {}", limit * ROW);
    let size =
        UVec2::new(ROW * (size_of::<Sprite>() / size_of::<UVec4>()) as u32, limit.min(with_room(rows.into()) as u32));
    gpu.target(Target { is_computed: true, ..Target::new("sprites", size, wgpu::TextureFormat::Rgba32Uint) })
}

impl<'a> Sources<'a> {
    pub fn add_quad(&mut self, part: &'a Part) -> Result<()> {
        let placement = &part.placements[0];
        let [right, up, _, origin] = [0, 1, 2, 3].map(|column| placement.world_from_object.col(column).truncate());
        let count = part.copies.as_ref().map_or(1, |copies| copies.offsets.len() as u32);
        let source =
            Source { origin, right, up, count, scale: placement.scale.truncate(), ..plain_source(&part.material) };
        self.add(Kind::Copies, source, &part.material, part.copies.as_ref())
    }

    pub fn add_effect(&mut self, effect: &'a Effect) -> Result<()> {
        let plain = Source { origin: effect.origin, ..plain_source(&effect.material) };
        let (kind, source) = match &effect.shape {
            Shape::Beam { span, width } => (Kind::Beam, Source { right: Vec3::X * *width, up: *span, ..plain }),
            Shape::Cap { width } => (Kind::Copies, Source { scale: Vec2::splat(*width), ..plain }),
            Shape::Particles(stream) => {
                let particles = packing::particles(stream, &mut self.lists);
                self.are_shaped |= particles.turbulence > 0.0 || particles.size_curve.y + particles.gradient.y > 0;
                (Kind::Particles, Source { particles, count: stream.births.count, seed: stream.settings.seed, ..plain })
            }
        };
        self.add(kind, source, &effect.material, None)
    }

    fn add(
        &mut self,
        kind: Kind,
        source: Source,
        material: &'a Material,
        copies: Option<&'a Arc<Points>>,
    ) -> Result<()> {
        ensure!(
            self.list.len() + 1 < MAX_SOURCES,
            "there are over {MAX_SOURCES} blended objects; use `scatter` for copies"
        );
        let image = material.map(Slot::Base).map_or(&*WHITE, |map| &map.image);
        let layer = self.images.iter().position(|known| known == image).unwrap_or_else(|| {
            self.images.push(image.clone());
            self.images.len() - 1
        });
        self.list.push(Source { kind: kind.number(), layer: layer as f32, ..source });
        self.kinds.push(kind);
        self.materials.push(material);
        self.copies.push(copies);
        Ok(())
    }

    pub fn count(&self) -> u32 {
        self.list.iter().map(|source| source.count).sum()
    }

    /// A guess at how many pixels a sprite covers, on average.
    pub fn mean_area(&self, stage: &Stage) -> f32 {
        let area = |(source, copies): (&Source, &Option<&Arc<Points>>)| {
            let distance = source.origin.length().max(copies.map_or(0.0, |it| it.bounds.radius() / 2.0));
            let pixel = stage.output.pixel.at(distance);
            let size = if source.kind == Kind::Particles.number() { source.particles.size.max_element() } else { 1.0 };
            let magnified = if source.facing.screen_size > 0.0 { source.facing.screen_size } else { pixel.recip() };
            source.count as f32 * (source.scale * size * magnified).element_product().abs()
        };
        self.list.iter().zip(&self.copies).map(area).sum::<f32>() / self.count() as f32
    }

    /// Gives each source its place among the sprites, the workgroups and the copies' offsets.
    /// One more, of invisible sprites, fills the last chunk.
    fn laid_out(&self) -> Vec<Source> {
        let mut filler = Source { count: self.count().next_multiple_of(CHUNK) - self.count(), ..self.list[0] };
        filler.material.color = Vec4::ZERO;
        let zero_offset = self.copies.iter().flatten().map(|set| set.offsets.len() as u32).sum();
        let (mut sprite, mut group, mut offset, mut list) = (0, 0, 0, Vec::new());
        for (source, copies) in self.list.iter().chain([&filler]).zip(self.copies.iter().chain([&None])) {
            let first_offset = if copies.is_some() { offset } else { zero_offset };
            list.push(Source { first_sprite: sprite, first_group: group, first_offset, ..*source });
            sprite += source.count;
            group += shared_workgroups(source);
            offset += copies.map_or(0, |_| source.count);
        }
        list
    }

    /// There must be some sprites. They get keys if `variant` is sorted.
    pub fn plan(&self, prepared: &Prepared<'_>, variant: Variant, plan: &mut Plan) -> Result<Built> {
        let (gpu, list, count) = (prepared.gpu, self.laid_out(), self.count().next_multiple_of(CHUNK));
        let storage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let built = Built {
            sources: gpu.upload("sprite sources", 0, &list, storage)?,
            sprites: records(gpu, count)?,
            keys: gpu.scratch("sort keys", 0, if variant.sorted { sprite_sort::bytes(count) } else { 0 }, storage)?,
            count,
        };
        let sets: Vec<_> = self.copies.iter().flatten().copied().collect();
        let inputs = [
            Resource::Storage(built.sources.clone()),
            Resource::Storage(prepared.resources.copy_offsets(&sets)?),
            Resource::Storage(gpu.upload("emitter lists", 0, &self.lists, storage)?),
            Resource::WritableTexels(built.sprites.clone()),
            Resource::Writable(built.keys.clone()),
        ];
        let job = |slot: usize, job: SpriteJob, workgroups: u32| {
            let own = Resource::Uniform(gpu.upload("sprite job", slot, &[job], BufferUsages::UNIFORM)?);
            let inputs = gpu.bind_for(ShaderStages::COMPUTE, inputs.iter().cloned().chain([own]).collect());
            anyhow::Ok(Job { groups: vec![prepared.camera.bound.clone(), inputs], workgroups })
        };
        let shared = packing::sprite_job(prepared.stage, list.len());
        let workgroups = list.iter().map(shared_workgroups).sum();
        let shared_jobs = if workgroups > 0 { vec![job(0, shared, workgroups)?] } else { Vec::new() };
        let mut own_jobs = Vec::new();
        for (source, number) in list.iter().zip(0..).filter(|(source, _)| source.count >= MANY) {
            let own = SpriteJob { sole: Source { first_group: 0, ..*source }, sole_number: number, ..shared };
            own_jobs.push(job(1 + number as usize, own, source.count.div_ceil(WORKGROUP))?);
        }

        let Variant { sorted, footprints, by_distance, .. } = variant;
        let (kinds, shaped) = (Set::of(self.kinds.iter().copied()), self.are_shaped);
        for (sole, jobs) in [(false, shared_jobs), (true, own_jobs)] {
            let variant = Variant { kinds, shaped, sorted, footprints, by_distance, sole, ..Variant::PLAIN };
            plan.compute("sprite build", gpu.dispatch("sprite_build", variant.switches(), jobs)?);
        }
        Ok(built)
    }
}
