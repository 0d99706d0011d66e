//! Blended and additive quads: billboards and their copies, particles and beams.
//!
//! A compute pass makes and culls them, and they are sorted together. Another finds where each layer of the
//! see-through order falls among them. Each slice between two layers is one indirect draw, whose size the CPU never learns.

use anyhow::Result;
use wgpu::{Buffer, BufferUsages, ShaderStages, TextureView};

use super::masks::IDENTITY_FORMAT;
use super::scene_depth;
use super::sprite_build::{Built, CHUNK, Sources};
use super::sprite_sort;
use crate::asset::Wrap;
use crate::gpu::{Bound, Call, Depth, Job, Plan, Recipe, Resource, Work};
use crate::render::layers::Layer;
use crate::render::prepared::{Entry, Prepared};
use crate::render::resources::TRILINEAR;
use crate::render::uniforms::{self, Slice};
use crate::render::variant::{Set, Variant};
use crate::scene::{Alpha, View};
use crate::stage::{Form, Lighting, Stage};

const QUAD: Polygon = Polygon { indices: &[0, 1, 2, 2, 1, 3], radius: 0.0 };
const TRIANGLE: &[u32] = &[0, 1, 2];
/// In pixels. On a software adapter, smaller sprites cost more in triangles than in area, so each gets one and not two.
const MOST_TRIANGLE_AREA: f32 = 100.0;
const WORKGROUP: u32 = 64;
/// The key of a sprite that does not show.
pub const CULLED: u32 = u32::MAX;

/// What each sprite is drawn as.
#[derive(Clone, Copy)]
struct Polygon {
    indices: &'static [u32],
    /// A triangle's, from [`crate::asset::Image::triangle_radius`].
    radius: f32,
}

#[derive(Default)]
pub struct Sprites<'a>(Sources<'a>);

impl<'a> Sprites<'a> {
    pub fn gather(stage: &'a Stage) -> Result<Self> {
        let mut sources = Sources::default();
        if stage.output.shows_surfaces {
            stage.parts.iter().filter(|part| part.form == Form::Sprite).try_for_each(|part| sources.add_quad(part))?;
            stage.effects.iter().try_for_each(|effect| sources.add_effect(effect))?;
        }
        Ok(Self(sources))
    }

    /// Each source has its effect's number.
    pub fn of_effects(stage: &'a Stage) -> Result<Self> {
        let mut sources = Sources::default();
        stage.effects.iter().try_for_each(|effect| sources.add_effect(effect))?;
        Ok(Self(sources))
    }

    pub fn is_empty(&self) -> bool {
        self.0.count() == 0
    }

    pub fn have_soft_edges(&self) -> bool {
        self.0.materials.iter().any(|it| it.facing.soft > 0.0)
    }

    /// Whether one whole image and a colour are all that any of their pixels needs.
    fn are_plain(&self, view: View) -> bool {
        let materials = &self.0.materials;
        let are_alike = self.0.images.len() == 1 && materials.iter().all(|it| it.alpha == materials[0].alpha);
        let need_more = materials.iter().any(|it| it.is_lit() || it.sheet.repeats() || it.sheet.is_flipbook());
        are_alike
            && !need_more
            && !self.have_soft_edges()
            && matches!(view, View::Shaded | View::Albedo | View::Overdraw)
    }

    /// Gives a call for the sprites behind each of `layers`, and one for those in front of them all.
    pub fn plan(
        &self,
        prepared: &Prepared<'_>,
        layers: &[Layer],
        distances: &TextureView,
        plan: &mut Plan,
    ) -> Result<Vec<Call>> {
        if self.is_empty() {
            return Ok(Vec::new());
        }
        let (materials, output) = (&self.0.materials, &prepared.stage.output);
        let are_plain = self.are_plain(output.view);
        let may_trim = are_plain && output.samples == 1 && prepared.gpu.device.is_software();
        let triangles = may_trim && self.0.mean_area(prepared.stage) < MOST_TRIANGLE_AREA;
        let variant = Variant {
            shadings: Set::of(materials.iter().map(|it| it.lighting)),
            coarse_shadows: materials.iter().all(|it| matches!(it.lighting, Lighting::Ball | Lighting::Unlit)),
            styled: materials.iter().any(|it| !it.tones.is_plain()),
            alpha: materials[0].alpha,
            // Light adds up the same in any order.
            sorted: !layers.is_empty() || materials.iter().any(|it| it.alpha == Alpha::Blend),
            by_distance: prepared.stage.order.by_distance,
            triangles,
            ..prepared.variant
        };
        let built = self.0.plan(prepared, variant, plan)?;
        let shape = match triangles {
            true => Polygon { indices: TRIANGLE, radius: prepared.resources.triangle_radius(&self.0.images[0]) },
            false => QUAD,
        };
        let slices = upload_slices(prepared, &built, layers, shape)?;
        if variant.sorted {
            sprite_sort::plan(prepared.gpu, prepared.resources.processor, &built.keys, built.count, plan)?;
            let inputs = vec![Resource::Storage(built.keys.clone()), Resource::Writable(slices.clone())];
            let groups = vec![prepared.gpu.bind_for(ShaderStages::COMPUTE, inputs)];
            let job = Job { groups, workgroups: (layers.len() as u32 + 1).div_ceil(WORKGROUP) };
            plan.compute("sprite build", prepared.gpu.dispatch("sprite_slices", Vec::new(), vec![job])?);
        }
        let (entry, wrap) = if are_plain {
            (Entry::new("sprite_draw", "vs_plain", "fs_plain"), Wrap::Clamp)
        } else {
            (Entry::new("sprite_draw", "vs_sprite", "fs_sprite"), Wrap::Repeat)
        };
        let (recipe, inputs) =
            (prepared.blended(entry, variant, Depth::Test), self.bind(prepared, built, &slices, wrap, distances)?);
        (0..=layers.len()).map(|index| slice_call(prepared, recipe.clone(), &inputs, &slices, shape, index)).collect()
    }

    /// Draws each sprite's source, for picking.
    pub fn plan_identities(&self, prepared: &Prepared<'_>, plan: &mut Plan) -> Result<Option<Call>> {
        if self.is_empty() {
            return Ok(None);
        }
        let built = self.0.plan(prepared, Variant::PLAIN, plan)?;
        let slices = upload_slices(prepared, &built, &[], QUAD)?;
        let inputs = self.bind(prepared, built, &slices, Wrap::Repeat, &scene_depth::target(prepared, false)?)?;
        let recipe = Entry::new("sprite_draw", "vs_sprite", "fs_identity").recipe(Variant::PLAIN, &[IDENTITY_FORMAT]);
        slice_call(prepared, Recipe { depth: Depth::Write, ..recipe }, &inputs, &slices, QUAD, 0).map(Some)
    }

    fn bind(
        &self,
        prepared: &Prepared<'_>,
        built: Built,
        slices: &Buffer,
        wrap: Wrap,
        distances: &TextureView,
    ) -> Result<Bound> {
        Ok(prepared.gpu.bind(vec![
            Resource::Storage(built.sources),
            Resource::Integers(built.sprites),
            Resource::Storage(built.keys),
            Resource::Layers(prepared.resources.layers(&self.0.images)?),
            Resource::Sampler(prepared.resources.sampler([wrap; 2], TRILINEAR)),
            Resource::Integers(distances.clone()),
            Resource::Window(slices.clone(), size_of::<Slice>() as u64),
        ]))
    }
}

/// Each holds all the sprites, until the slicing pass has cut it down to those within its keys.
fn upload_slices(prepared: &Prepared<'_>, built: &Built, layers: &[Layer], shape: Polygon) -> Result<Buffer> {
    // A sprite whose key equals a layer's goes before it.
    let ends = layers.iter().map(|layer| layer.key.saturating_add(1));
    let cuts: Vec<u32> = [0].into_iter().chain(ends).chain([CULLED]).collect();
    let whole = Slice {
        indices: CHUNK * shape.indices.len() as u32,
        instances: built.count / CHUNK,
        end: built.count,
        radius: shape.radius,
        count: built.count,
        slices: layers.len() as u32 + 1,
        ..Slice::default()
    };
    let slices = cuts.windows(2).map(|pair| Slice { first_key: pair[0], end_key: pair[1], ..whole });
    let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::INDIRECT;
    prepared.gpu.upload("sprite slices", 0, &uniforms::spaced(slices), usage)
}

fn slice_call(
    prepared: &Prepared<'_>,
    recipe: Recipe,
    inputs: &Bound,
    slices: &Buffer,
    shape: Polygon,
    index: usize,
) -> Result<Call> {
    let (offset, indices) = (index * uniforms::stride::<Slice>(), prepared.resources.repeated(shape.indices, CHUNK)?);
    let groups = vec![prepared.camera.bound.clone(), Bound { offset: Some(offset as u32), ..inputs.clone() }];
    prepared.gpu.call(recipe, groups, Work::Indirect { indices, arguments: slices.clone(), offset: offset as u64 })
}
