//! Spreads the edges of one mask outward by jump flooding, so that each pixel near them knows its nearest.
//!
//! Wide lines spread on a lattice of every second pixel, for a quarter of the work. Each seed keeps its exact place, so
//! a pixel that takes its neighbour's errs only along the edge, which hardly changes a long distance.

use anyhow::Result;
use glam::{UVec2, Vec2};
use wgpu::TextureView;

use super::masks::{self, IDENTITY_FORMAT};
use crate::asset::Bounds;
use crate::gpu::{Attachments, Bound, Call, Depth, Gpu, Plan, Resource, Target, Work};
use crate::render::prepared::{Entry, Prepared};
use crate::render::variant::{Portion, Variant};
use crate::stage::Stage;

/// In pixels. A narrower line would show the lattice.
const LEAST_LATTICE_WIDTH: f32 = 8.0;

/// What a flood starts from.
pub struct Edges {
    /// A number of its own among the frame's floods.
    pub slot: usize,
    pub mask: TextureView,
    pub styles: wgpu::Buffer,
    /// Holds all that the mask shows.
    pub covered: Bounds,
    /// Of the widest line with its glow, in pixels.
    pub reach: u32,
    pub narrowest: f32,
}

/// The seeds of one mask, with one jump of a pixel still to take.
pub struct Field {
    inputs: Bound,
    variant: Variant,
    scissor: [u32; 4],
}

impl Edges {
    fn inputs(&self, gpu: &Gpu, seeds: &TextureView, first_seeds: &TextureView) -> Bound {
        gpu.bind(vec![
            Resource::Integers(self.mask.clone()),
            Resource::Integers(seeds.clone()),
            Resource::Storage(self.styles.clone()),
            Resource::Integers(first_seeds.clone()),
        ])
    }

    pub fn spread(&self, prepared: &Prepared<'_>, plan: &mut Plan) -> Result<Field> {
        let (gpu, size) = (prepared.gpu, prepared.stage.output.size);
        let lattice = self.narrowest >= LEAST_LATTICE_WIDTH;
        let variant = Variant { supersample: masks::supersample(prepared), lattice, ..prepared.variant };
        let near = |reach: u32| around(prepared.stage, self.covered, reach);
        // Gives the seeds that it leaves. Two targets take turns.
        let mut pass = |fragment, jump: u32, read: &TextureView, size: UVec2, scissor: [u32; 4]| {
            let target =
                |turn| Target { slot: 2 * self.slot + turn, ..Target::new("flood seeds", size, IDENTITY_FORMAT) };
            let written = gpu.target(target(usize::from(gpu.target(target(0))? == *read)))?;
            let recipe = Entry::new("flood", "vs_cover", fragment).recipe(variant, &[IDENTITY_FORMAT]);
            let groups = vec![prepared.camera.bound.clone(), self.inputs(gpu, read, read)];
            let mut call = gpu.call(recipe, groups, Work::Vertices(0..3))?.instanced(jump..jump + 1);
            call.scissor = Some(scissor);
            plan.render("flood", Attachments::cleared(&[&written], None), vec![call]);
            anyhow::Ok(written)
        };

        let first_seeds = pass("fs_seed", 0, &self.mask, size, near(0))?;
        let (mut seeds, mut spread) = (first_seeds.clone(), 0);
        if lattice {
            // It has one point past the picture, so that every pixel lies between four.
            let size = size / 2 + 1;
            let halved = |[left, top, width, height]: [u32; 4]| [left / 2, top / 2, width / 2 + 1, height / 2 + 1];
            seeds = pass("fs_gather", 0, &seeds, size, halved(near(1)))?;
            for jump in jumps(self.reach.div_ceil(2)) {
                spread += 2 * jump;
                seeds = pass("fs_jump", jump, &seeds, size, halved(near(spread + 1)))?;
            }
        } else {
            let jumps = jumps(self.reach);
            for &jump in &jumps[..jumps.len() - 1] {
                spread += jump;
                seeds = pass("fs_jump", jump, &seeds, size, near(spread))?;
            }
        }
        Ok(Field { inputs: self.inputs(gpu, &seeds, &first_seeds), variant, scissor: near(self.reach) })
    }
}

impl Field {
    pub fn line_call(&self, prepared: &Prepared<'_>, fragment: &'static str, portion: Portion) -> Result<Call> {
        let depth = if portion == Portion::Solid { Depth::Write } else { Depth::Test };
        let recipe =
            prepared.blended(Entry::new("flood", "vs_cover", fragment), Variant { portion, ..self.variant }, depth);
        let groups = vec![prepared.camera.bound.clone(), self.inputs.clone()];
        let mut call = prepared.gpu.call(recipe, groups, Work::Vertices(0..3))?;
        call.scissor = Some(self.scissor);
        Ok(call)
    }
}

/// Jumps that add up to at least `reach`, longest first. Each is at most one more than twice the later ones.
fn jumps(reach: u32) -> Vec<u32> {
    let mut jumps = vec![1];
    loop {
        let covered: u32 = jumps.iter().sum();
        if covered >= reach {
            jumps.reverse();
            return jumps;
        }
        // Short jumps may triple. Long ones only double, or a seed lost early is too far off to be found again.
        let longest_safe = if covered < 5 { 2 * covered + 1 } else { covered + 1 };
        let (still_needed, last) = (reach - covered, jumps[jumps.len() - 1]);
        jumps.push(longest_safe.min(still_needed).max(last));
    }
}

/// The left, top, width and height of the part of the picture that is within `reach` pixels of a box.
pub fn around(stage: &Stage, bounds: Bounds, reach: u32) -> [u32; 4] {
    let (lens, size) = (&stage.lens, stage.output.size);
    let corners = bounds.corners().map(|corner| lens.display_from_view * lens.view_from_world * corner.extend(1.0));
    if corners.iter().any(|clip| clip.w <= 1e-6) {
        return [0, 0, size.x, size.y];
    }
    let pixels = corners.map(|clip| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * size.as_vec2() / 2.0);
    // Two more pixels allow for rounding.
    let margin = reach as f32 + 2.0;
    let low = (pixels.into_iter().fold(Vec2::MAX, Vec2::min) - margin).as_uvec2().min(size);
    let high = (pixels.into_iter().fold(Vec2::MIN, Vec2::max) + margin).as_uvec2().min(size);
    let UVec2 { x: width, y: height } = high.saturating_sub(low);
    [low.x, low.y, width, height]
}
