//! Blended and additive quads. A compute pass makes and culls them, they are sorted together, and one call draws them.

use anyhow::{Result, ensure};
use glam::{UVec2, UVec4, Vec2, Vec4};
use wgpu::{Buffer, BufferUsages};

use super::sprite_sort;
use super::sprite_sources::{LIT_AS_BALL, Sources};
use crate::asset::{Wrap, generate};
use crate::gpu::{Call, Depth, Gpu, Recorder, Resource, Target, Work, with_room};
use crate::render::stage::Stage;
use crate::render::textures::TRILINEAR;
use crate::render::uniforms::{DrawArguments, Sorted, Source, Sprite};
use crate::render::{Frame, Purpose};
use crate::scene::{Alpha, BillboardMode, BillboardVersion, Object, SortOrder, View};

/// Quads are drawn in instances of this many, from one small index buffer.
const CHUNK: u32 = 256;
/// Sprites in a row of their texture.
const ROW: u32 = 1024;
const QUAD: &[u32] = &[0, 1, 2, 2, 1, 3];
const WORKGROUP: u32 = 64;
const MAX_SOURCES: usize = u16::MAX as usize;

/// Whether an object's colour is drawn here instead of as a mesh.
pub fn takes(frame: &Frame<'_>, object: &Object) -> bool {
    matches!(object.alpha, Alpha::Blend | Alpha::Add)
        && object.mesh.0 == generate::QUAD
        && object.text.is_empty()
        && object.hidden.is_empty()
        && !(object.triplanar.on || object.impostor.on || frame.purpose == Purpose::Bake)
        && object.billboard.over(&frame.scene.billboard).is_none_or(|it| it.version == BillboardVersion::Correct)
}

pub struct Built {
    sources: Sources,
    source_buffer: Buffer,
    sprites: wgpu::TextureView,
    order: Buffer,
    /// A number of chunks, or the buffer in which the GPU counted them.
    chunks: Result<u32, Buffer>,
}

fn sorts_by_distance(frame: &Frame<'_>, sources: &[Source]) -> bool {
    let is_parallel = |source: &Source| source.additive > 0.0 || source.mode == BillboardMode::ViewPlane as u32;
    match frame.scene.render.sort {
        SortOrder::Auto => !(frame.scene.camera.is_orthographic() || sources.iter().all(is_parallel)),
        chosen => chosen == SortOrder::Distance,
    }
}

/// A texture holds the sprites: lavapipe's vertex stage reads it faster than a buffer, and it can be larger.
fn records(gpu: &Gpu, count: u32) -> Result<wgpu::TextureView> {
    let (rows, limit) = (count.div_ceil(ROW).max(1), gpu.device.limits.max_texture_dimension_2d);
    ensure!(rows <= limit, "there are {count} blended billboards; this device allows {}", limit * ROW);
    let size =
        UVec2::new(ROW * (size_of::<Sprite>() / size_of::<UVec4>()) as u32, limit.min(with_room(rows.into()) as u32));
    gpu.target(Target { is_computed: true, ..Target::new("sprites", size, wgpu::TextureFormat::Rgba32Uint) })
}

pub fn build(stage: &Stage<'_>, recorder: &mut Recorder<'_>) -> Result<Option<Built>> {
    let (gpu, mut sources) = (stage.gpu, Sources::new(stage.frame));
    let Some(last) = sources.list.last().copied().filter(|_| stage.view() != View::Hull) else { return Ok(None) };
    ensure!(sources.list.len() < MAX_SOURCES, "there are over {MAX_SOURCES} blended objects; use `scatter` for copies");
    let is_sorted = sources.need_sorting();
    // A last source of invisible sprites fills the last chunk.
    let count: u32 = sources.list.iter().map(|source| source.count).sum();
    let total = count.next_multiple_of(CHUNK);
    sources.list.push(Source { count: total - count, color: Vec4::ZERO, ..last });
    let sets: Vec<_> = sources.points.iter().flatten().collect();
    let zero_offset = sets.iter().map(|set| set.offsets.len() as u32).sum();
    let (mut sprite, mut group, mut offset) = (0, 0, 0);
    for (source, points) in sources.list.iter_mut().zip(sources.points.iter().chain([&None])) {
        (source.first_sprite, source.first_group, source.first_offset) =
            (sprite, group, if points.is_some() { offset } else { zero_offset });
        (sprite, group, offset) = (
            sprite + source.count,
            group + source.count.div_ceil(WORKGROUP),
            offset + points.as_ref().map_or(0, |_| source.count),
        );
    }

    let storage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    let source_buffer = gpu.upload("sprite sources", 0, &sources.list, storage)?;
    let sprites = records(gpu, total)?;
    let keys =
        gpu.scratch("sort keys", 0, u64::from(total * u32::from(is_sorted)) * size_of::<Sorted>() as u64, storage)?;
    let arguments =
        DrawArguments { indices: CHUNK * QUAD.len() as u32, sources: sources.list.len() as u32, ..Default::default() };
    let arguments = gpu.upload("sprite arguments", 0, &[arguments], storage | BufferUsages::INDIRECT)?;
    let read = [
        source_buffer.clone(),
        stage.renderer.copy_offsets(&sets)?,
        gpu.upload("trails", 0, &sources.trails, storage)?,
    ];
    let written = [
        Resource::WritableTexels(sprites.clone()),
        Resource::Writable(keys.clone()),
        Resource::Writable(arguments.clone()),
    ];
    let inputs =
        gpu.bind_for(wgpu::ShaderStages::COMPUTE, read.map(Resource::Storage).into_iter().chain(written).collect());
    let on_gpu = is_sorted && !stage.renderer.sorts_on_cpu;
    let switches = vec![
        ("VIEW", stage.view() as u32),
        ("KINDS", sources.list.iter().fold(0, |kinds, source| kinds | 1 << source.kind)),
        ("SORTED", is_sorted.into()),
        ("BY_DISTANCE", sorts_by_distance(stage.frame, &sources.list).into()),
        ("COUNTED", on_gpu.into()),
    ];
    recorder.compute("sprite build", "sprite_build", switches, &[(vec![stage.camera.bound.clone(), inputs], group)])?;

    let chunks = if on_gpu {
        sprite_sort::on_gpu(gpu, recorder, &keys, total)?;
        Err(arguments)
    } else if is_sorted {
        Ok(sprite_sort::on_cpu(gpu, recorder, &keys, total)?.div_ceil(CHUNK))
    } else {
        Ok(total / CHUNK)
    };
    Ok(Some(Built { sources, source_buffer, sprites, order: keys, chunks }))
}

impl Built {
    pub fn reads_depth(&self) -> bool {
        self.sources.list.iter().any(|source| source.soft > 0.0)
    }

    pub fn call(self, stage: &Stage<'_>, distances: &wgpu::TextureView) -> Result<Call> {
        let (renderer, list) = (stage.renderer, &self.sources.list);
        let is_whole_image =
            |it: &Source| (it.sheet.tiling, it.sheet.offset, it.sheet.grid) == (Vec2::ONE, Vec2::ZERO, Vec2::ONE);
        let is_like_first = |it: &Source| (it.layer, it.additive) == (list[0].layer, list[0].additive);
        let is_plain = !self.reads_depth()
            && list.iter().all(|it| is_whole_image(it) && is_like_first(it) && it.lighting != LIT_AS_BALL);
        let (vertex, fragment, wrap) =
            if is_plain { ("vs_plain", "fs_plain", Wrap::Clamp) } else { ("vs_sprite", "fs_sprite", Wrap::Repeat) };
        let mut recipe = stage.recipe("sprite_draw", vertex, fragment, Depth::Test, true);
        recipe
            .switches
            .extend([("SORTED", self.sources.need_sorting().into()), ("SINGLE_SAMPLE", (recipe.samples == 1).into())]);
        let inputs = stage.gpu.bind(vec![
            Resource::Storage(self.source_buffer),
            Resource::Integers(self.sprites),
            Resource::Storage(self.order),
            Resource::Layers(renderer.layers(&self.sources.images)?),
            Resource::Sampler(renderer.sampler([wrap; 2], TRILINEAR)),
            Resource::Integers(distances.clone()),
        ]);
        let (groups, indices) = (vec![stage.camera.bound.clone(), inputs], renderer.repeated(QUAD, CHUNK)?);
        match self.chunks {
            Ok(chunks) => Ok(stage
                .gpu
                .call(recipe, groups, Work::Indices(indices, 0..CHUNK * QUAD.len() as u32))?
                .instanced(0..chunks)),
            Err(arguments) => stage.gpu.call(recipe, groups, Work::Indirect(indices, arguments)),
        }
    }
}
