//! Flood outlines: one mask of all the flooded objects, and a few passes that spread its edges outward.
//! The passes depend on the widest line, never on the number of objects.

use anyhow::Result;
use glam::{UVec2, Vec2, Vec3};

use super::surfaces::{self, IDENTITY_FORMAT};
use crate::asset::Bounds;
use crate::gpu::{Attachments, Call, Depth, Recipe, Recorder, Resource, Target, Work};
use crate::render::batch::{Batch, Role};
use crate::render::stage::Stage;
use crate::render::uniforms::FloodStyle;
use crate::render::{DEPTH, Frame};
use crate::scene::OutlineMode;

/// An identity has 14 bits for its object's rank, above 6 for its copy.
const MAX_RANK: usize = (1 << 14) - 2;
const MAX_REACH: f32 = 2040.0;

fn is_flooded(batch: &Batch) -> bool {
    batch.look.traits.outline == OutlineMode::Flood && batch.role != Role::Impostor
}

/// Numbers the flooded objects from near to far, and gives each one's style.
pub fn rank(frame: &Frame<'_>, batches: &mut [Batch]) -> Vec<FloodStyle> {
    let members = batches.iter().filter(|batch| is_flooded(batch)).flat_map(|batch| &batch.members);
    let mut objects: Vec<(f32, usize)> =
        members.map(|member| (member.bounds.centre().length(), member.object)).collect();
    objects.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    objects.dedup();
    let mut ranks = vec![0; frame.scene.objects.len()];
    objects.iter().enumerate().for_each(|(rank, (_, object))| ranks[*object] = rank.min(MAX_RANK));
    for member in batches.iter_mut().flat_map(|batch| &mut batch.members) {
        member.placement.id = (ranks[member.object] as u32 + 1) << 6;
    }
    let style = |(_, object): &(f32, usize)| {
        let outline = frame.scene.objects[*object].outline.or_shared(&frame.scene.outline);
        let width = (outline.thickness * frame.scale).min(MAX_REACH);
        let glow = (outline.glow * frame.scale).min(MAX_REACH - width);
        FloodStyle {
            color: outline.color.linear(),
            width,
            glow,
            through_walls: outline.through_walls.into(),
            spare: Vec2::ZERO,
        }
    };
    objects.iter().map(style).collect()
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
        jumps.push(
            (if covered < 5 { 2 * covered + 1 } else { covered + 1 }).min(reach - covered).max(jumps[jumps.len() - 1]),
        );
    }
}

/// The corners, in pixels, of a rectangle around the flooded objects.
fn covered_area(stage: &Stage<'_>) -> (Vec2, Vec2) {
    let (view, size) = (&stage.camera.uniform, stage.frame.size.as_vec2());
    let (mut low, mut high) = (size, Vec2::ZERO);
    for (_, batch) in stage.batches(is_flooded) {
        let solids = batch.members.iter().map(|member| batch.bounds_of(member).grown(-member.line_room));
        let bounds = solids.fold(Bounds::EMPTY, Bounds::union);
        for bits in 0..8 {
            let corner =
                Vec3::select(glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), bounds.min, bounds.max);
            let clip = view.display_from_view * view.view_from_world * corner.extend(1.0);
            let pixel = (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * size / 2.0;
            (low, high) = if clip.w > 1e-6 { (low.min(pixel), high.max(pixel)) } else { (Vec2::ZERO, size) };
        }
    }
    (low, high)
}

/// The left, top, width and height of the part of a picture within `reach` of an area.
fn around((low, high): (Vec2, Vec2), reach: u32, size: UVec2) -> [u32; 4] {
    // Two more pixels allow for rounding.
    let margin = reach as f32 + 2.0;
    let [low, high] = [low - margin, high + margin].map(|corner| corner.as_uvec2().min(size));
    let UVec2 { x: width, y: height } = high.saturating_sub(low);
    [low.x, low.y, width, height]
}

/// Records the flood, and gives the call that draws its lines into the picture.
pub fn record(stage: &Stage<'_>, recorder: &mut Recorder<'_>) -> Result<Vec<Call>> {
    let Some(reach) = stage.flood_styles.iter().map(|style| style.width + style.glow + 1.0).reduce(f32::max) else {
        return Ok(Vec::new());
    };
    let (gpu, size) = (stage.gpu, stage.frame.size);
    // Integer targets cannot be multisampled everywhere, so a finer mask gives the smooth edge.
    let fine =
        stage.frame.samples() > 1 && size.element_product() <= 8_300_000 && gpu.check_picture_size(size * 2).is_ok();
    let supersample = if fine { 2 } else { 1 };
    let mask = gpu.target(Target::new("flood mask", size * supersample, IDENTITY_FORMAT))?;
    let mask_depth = gpu.target(Target::new("depth", size * supersample, DEPTH))?;
    recorder.render(
        "flood mask",
        &Attachments::cleared(&[&mask], Some(&mask_depth)),
        &surfaces::identity_calls(stage, is_flooded)?,
    );

    let styles = gpu.upload("flood styles", 0, &stage.flood_styles, wgpu::BufferUsages::STORAGE)?;
    let seeds =
        |slot: usize| gpu.target(Target { slot: slot % 2, ..Target::new("flood seeds", size, IDENTITY_FORMAT) });
    let (covered, mut spread) = (covered_area(stage), 0);
    let mut step = |mut recipe: Recipe, source: usize, jump: u32| {
        recipe.switches.push(("SUPERSAMPLE", supersample));
        let inputs = gpu.bind(vec![
            Resource::Integers(mask.clone()),
            Resource::Integers(seeds(source)?),
            Resource::Storage(styles.clone()),
        ]);
        let mut call =
            gpu.call(recipe, vec![stage.camera.bound.clone(), inputs], Work::Vertices(0..3))?.instanced(jump..jump + 1);
        spread += jump;
        call.scissor = Some(around(covered, spread, size));
        anyhow::Ok(call)
    };
    let jumps = jumps(reach.ceil() as u32);
    for (index, jump) in [0].iter().chain(&jumps[..jumps.len() - 1]).enumerate() {
        let recipe =
            Recipe::new("flood", "vs_cover", if index == 0 { "fs_seed" } else { "fs_jump" }, &[IDENTITY_FORMAT]);
        recorder.render("flood", &Attachments::cleared(&[&seeds(index)?], None), &[step(recipe, index + 1, *jump)?]);
    }
    Ok(vec![step(stage.recipe("flood", "vs_cover", "fs_line", Depth::Test, true), jumps.len() - 1, 1)?])
}
