//! Spreads the edges of one mask outward by jump flooding, so that each pixel near them knows its nearest.
//!
//! Wide lines spread on a lattice of every second pixel, for a quarter of the work. Each seed keeps its exact place, so
//! a pixel that takes its neighbour's errs only along the edge, which hardly changes a long distance.

use anyhow::Result;
use glam::{UVec2, Vec2};
use wgpu::TextureView;

use super::masks::{self, IDENTITY_FORMAT, Mask};
use crate::asset::Bounds;
use crate::gpu::{Attachments, Bound, Call, Depth, Gpu, Plan, Recipe, Resource, Target, Work, Workaround};
use crate::render::prepared::{Entry, Prepared};
use crate::render::variant::{Texels, Variant};
use crate::stage::Stage;

/// In pixels. A narrower line would show the lattice.
const LEAST_LATTICE_WIDTH: f32 = 8.0;

/// What a flood starts from.
pub struct Silhouettes {
    /// A number of its own among the frame's floods.
    pub slot: usize,
    pub mask: Mask,
    pub styles: TextureView,
    /// Holds all that the mask shows.
    pub covered: Bounds,
    /// Of the widest line with its glow, in pixels.
    pub reach: u32,
    /// The width of the narrowest line, in pixels.
    pub narrowest: f32,
    pub any_wobbles: bool,
}

/// The seeds of one mask, with one jump of a pixel still to take.
pub struct Field {
    inputs: Bound,
    variant: Variant,
    scissor: [u32; 4],
}

impl Silhouettes {
    fn inputs(&self, gpu: &Gpu, seeds: &TextureView, first_seeds: &TextureView) -> Bound {
        gpu.bind(vec![
            Resource::Integers(self.mask.identities.clone()),
            Resource::Integers(seeds.clone()),
            Resource::Integers(self.styles.clone()),
            Resource::Integers(first_seeds.clone()),
        ])
    }

    /// Two targets of each size take turns.
    fn target(&self, gpu: &Gpu, on_lattice: bool, turn: usize, picture: UVec2) -> Result<TextureView> {
        // The lattice has one point past the picture, so that every pixel lies between four.
        let (label, size) = if on_lattice { ("flood lattice", picture / 2 + 1) } else { ("flood seeds", picture) };
        gpu.target(Target { slot: 2 * self.slot + turn % 2, ..Target::new(label, size, IDENTITY_FORMAT) })
    }

    /// Finds the pixels on the mask's edges.
    fn seed(&self, prepared: &Prepared<'_>, variant: Variant, plan: &mut Plan) -> Result<TextureView> {
        let gpu = prepared.gpu;
        let seeds = self.target(gpu, false, 0, prepared.stage.output.size)?;
        // The mask's depth skips the empty pixels. A finer mask's cannot, as attachments must all be one size.
        let occupied = (variant.supersample == 1 && !gpu.needs(Workaround::CoarseFarDepth)).then_some(&self.mask.depth);
        let depth = if occupied.is_some() { Depth::Occupied } else { Depth::None };
        let recipe = Recipe { depth, ..Entry::new("flood", "vs_cover", "fs_seed").recipe(variant, &[IDENTITY_FORMAT]) };
        // Seeding reads no seeds, so the mask stands in for them.
        let groups =
            vec![prepared.camera.bound.clone(), self.inputs(gpu, &self.mask.identities, &self.mask.identities)];
        let call = gpu.call(recipe, groups, Work::Vertices(0..3))?.within(around(prepared.stage, self.covered, 0));
        plan.render(
            "flood",
            Attachments { keeps_depth: true, ..Attachments::cleared(&[&seeds], occupied) },
            vec![call],
        );
        Ok(seeds)
    }

    /// It must come straight after the mask's own pass, because seeding reads the mask's depth.
    pub fn spread(&self, prepared: &Prepared<'_>, plan: &mut Plan) -> Result<Field> {
        let (gpu, size) = (prepared.gpu, prepared.stage.output.size);
        let lattice = self.narrowest >= LEAST_LATTICE_WIDTH;
        let variant = Variant {
            supersample: masks::supersample(prepared),
            lattice,
            any_wobbles: self.any_wobbles,
            ..prepared.variant
        };
        let near = |reach: u32| around(prepared.stage, self.covered, reach);

        let first_seeds = self.seed(prepared, variant, plan)?;
        let (mut seeds, mut spread) = (first_seeds.clone(), 0);
        for ((fragment, jump), turn) in passes(self.reach, lattice).into_iter().zip(1..) {
            let written = self.target(gpu, lattice, turn, size)?;
            let recipe = Entry::new("flood", "vs_cover", fragment).recipe(variant, &[IDENTITY_FORMAT]);
            let groups = vec![prepared.camera.bound.clone(), self.inputs(gpu, &seeds, &seeds)];
            let call = gpu.call(recipe, groups, Work::Vertices(0..3))?.instanced(jump..jump + 1);
            spread += jump;
            let call = call.within(if lattice { halved(near(2 * spread + 1)) } else { near(spread) });
            plan.render("flood", Attachments::cleared(&[&written], None), vec![call]);
            seeds = written;
        }
        Ok(Field { inputs: self.inputs(gpu, &seeds, &first_seeds), variant, scissor: near(self.reach) })
    }
}

/// The entry point and the length of jump of each pass after the seeding. One more jump is taken as the line is drawn.
fn passes(reach: u32, lattice: bool) -> Vec<(&'static str, u32)> {
    let jumping = |reach: u32| jumps(reach).into_iter().map(|jump| ("fs_jump", jump));
    if lattice {
        return [("fs_gather", 0)].into_iter().chain(jumping(reach.div_ceil(2))).collect();
    }
    let mut passes = Vec::from_iter(jumping(reach));
    passes.pop();
    passes
}

/// The points of the lattice among some pixels.
fn halved([left, top, width, height]: [u32; 4]) -> [u32; 4] {
    [left / 2, top / 2, width / 2 + 1, height / 2 + 1]
}

impl Field {
    pub fn line_call(&self, prepared: &Prepared<'_>, fragment: &'static str, texels: Texels) -> Result<Call> {
        let depth = if texels == Texels::Solid { Depth::Write } else { Depth::Test };
        let recipe =
            prepared.blended(Entry::new("flood", "vs_cover", fragment), Variant { texels, ..self.variant }, depth);
        let groups = vec![prepared.camera.bound.clone(), self.inputs.clone()];
        Ok(prepared.gpu.call(recipe, groups, Work::Vertices(0..3))?.within(self.scissor))
    }
}

/// Jumps that add up to at least `reach`, longest first. Each is at most one more than twice the later ones.
pub fn jumps(reach: u32) -> Vec<u32> {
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
