//! Cuts the sprites into indirect draws, whose sizes the CPU never learns.
//!
//! A slice is the sprites between two layers of the see-through order. Lavapipe draws each in portions, so that it
//! can fill one while it sets up the next.

use anyhow::Result;
use wgpu::{Buffer, BufferUsages, ShaderStages};

use super::sprite_build::CHUNK;
use crate::gpu::{Bound, Call, Job, Plan, Recipe, Resource, Work};
use crate::render::layers::Layer;
use crate::render::prepared::Prepared;
use crate::render::uniforms::{self, Slice};

const WORKGROUP: u32 = 64;
/// Any slice may lie in any portion, so most of the draws are empty. The slices share this many, but each has one at
/// least.
const SHARED_DRAWS: u32 = 128;
/// The key of a sprite that does not show.
pub const CULLED: u32 = u32::MAX;

/// The least key of each slice, and then [`CULLED`].
pub fn cuts(layers: &[Layer]) -> Vec<u32> {
    // A sprite whose key equals a layer's goes before it.
    let ends = layers.iter().map(|layer| layer.key.saturating_add(1));
    [0].into_iter().chain(ends).chain([CULLED]).collect()
}

/// What each sprite is drawn as.
#[derive(Clone, Copy)]
pub struct Polygon {
    indices: &'static [u32],
    /// A triangle's, from [`crate::asset::Image::triangle_radius`].
    radius: f32,
}

impl Polygon {
    pub const QUAD: Self = Self { indices: &[0, 1, 2, 2, 1, 3], radius: 0.0 };

    pub fn triangle(radius: f32) -> Self {
        Self { indices: &[0, 1, 2], radius }
    }
}

pub struct Slices {
    /// A [`Slice`] for each portion of each slice.
    buffer: Buffer,
    polygon: Polygon,
    sprites: u32,
    slices: u32,
    portions: u32,
}

impl Slices {
    /// Each draw holds its whole portion, until [`Self::plan_cuts`] has run. `sprites` is a multiple of [`CHUNK`].
    pub fn upload(prepared: &Prepared<'_>, sprites: u32, layers: &[Layer], polygon: Polygon) -> Result<Self> {
        let (slices, indices_each) = (layers.len() as u32 + 1, polygon.indices.len() as u32);
        let portions =
            prepared.gpu.portions_for(sprites.saturating_mul(indices_each)).min(SHARED_DRAWS / slices).max(1);
        let portion_start = |portion: u32| sprites / CHUNK * portion / portions * CHUNK;

        let mut list = Vec::new();
        for keys in cuts(layers).windows(2) {
            for portion in 0..portions {
                let (start, end) = (portion_start(portion), portion_start(portion + 1));
                list.push(Slice {
                    indices: CHUNK * indices_each,
                    instances: (end - start) / CHUNK,
                    start,
                    end,
                    radius: polygon.radius,
                    first_key: keys[0],
                    end_key: keys[1],
                    count: sprites,
                    draws: slices * portions,
                    ..Slice::default()
                });
            }
        }
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::INDIRECT;
        let buffer = prepared.gpu.upload("sprite slices", 0, &uniforms::spaced(list.into_iter()), usage)?;
        Ok(Self { buffer, polygon, sprites, slices, portions })
    }

    /// Cuts each down to the sprites within its keys. `keys` must be sorted by then.
    pub fn plan_cuts(&self, prepared: &Prepared<'_>, keys: &Buffer, plan: &mut Plan) -> Result<()> {
        let inputs = vec![Resource::Storage(keys.clone()), Resource::Writable(self.buffer.clone())];
        let groups = vec![prepared.gpu.bind_for(ShaderStages::COMPUTE, inputs)];
        let job = Job { groups, workgroups: (self.slices * self.portions).div_ceil(WORKGROUP) };
        plan.compute("sprite build", prepared.gpu.dispatch("sprite_slices", Vec::new(), vec![job])?);
        Ok(())
    }

    /// Shows each draw its own [`Slice`].
    pub fn window(&self) -> Resource {
        Resource::Window(self.buffer.clone(), size_of::<Slice>() as u64)
    }

    /// Gives each slice's calls, from far to near. `inputs` must hold [`Self::window`].
    pub fn calls(&self, prepared: &Prepared<'_>, recipe: &Recipe, inputs: &Bound) -> Result<Vec<Vec<Call>>> {
        let indices = prepared.resources.repeated(self.polygon.indices, CHUNK)?;
        // The mean of full and empty draws.
        let likely_vertices = self.sprites / (self.slices * self.portions) * self.polygon.indices.len() as u32;
        let call = |slice: u32, portion: u32| {
            let offset = (slice * self.portions + portion) * uniforms::stride::<Slice>() as u32;
            let groups = vec![prepared.camera.bound.clone(), Bound { offset: Some(offset), ..inputs.clone() }];
            let (indices, arguments) = (indices.clone(), self.buffer.clone());
            let work = Work::Indirect { indices, arguments, offset: offset.into(), likely_vertices };
            prepared.gpu.call(recipe.clone(), groups, work)
        };
        (0..self.slices).map(|slice| (0..self.portions).map(|portion| call(slice, portion)).collect()).collect()
    }
}
