//! Bloom: spreads the light above 1 by halving it again and again, and adding the levels up on the way back.

use anyhow::Result;
use glam::{UVec2, Vec2};
use wgpu::{BufferUsages, TextureFormat, TextureView};

use crate::asset::Wrap;
use crate::gpu::{Attachments, Plan, Recipe, Resource, Target, Work};
use crate::render::prepared::{Entry, Prepared};
use crate::render::resources::Filter;
use crate::render::uniforms::BloomStep;
use crate::render::variant::Variant;

const FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// The heights in texels between which levels count. As they are no share of the picture's own, the glow looks the
/// same at any size.
const HEIGHTS: [f32; 2] = [5.6, 720.0];

/// Each level's size and its share of the glow, from the finest.
fn levels(picture: UVec2) -> Vec<(UVec2, f32)> {
    let sizes = std::iter::successors(Some((picture + 1) / 2), |size| (size.y > 11).then(|| (size + 1) / 2));
    let octaves = |ratio: f32| ratio.log2().clamp(1e-3, 1.0);
    let weigh = |size: UVec2| (size, octaves(HEIGHTS[1] / size.y as f32) * octaves(size.y as f32 / HEIGHTS[0]));
    let weighed: Vec<(UVec2, f32)> = sizes.map(weigh).collect();
    let total: f32 = weighed.iter().map(|level| level.1).sum();
    weighed.into_iter().map(|(size, weight)| (size, weight / total)).collect()
}

pub fn sampler(prepared: &Prepared<'_>) -> Resource {
    Resource::Sampler(prepared.resources.sampler([Wrap::Clamp; 2], Filter::Bilinear))
}

/// Gives the spread light, at half the picture's size. `canvas` has one sample or four.
pub fn plan(prepared: &Prepared<'_>, canvas: Resource, plan: &mut Plan) -> Result<TextureView> {
    let (gpu, levels) = (prepared.gpu, levels(prepared.stage.output.size));
    let targets =
        levels.iter().enumerate().map(|(slot, it)| gpu.target(Target { slot, ..Target::new("bloom", it.0, FORMAT) }));
    let targets = targets.collect::<Result<Vec<_>>>()?;
    let mut draw = |fragment: &'static str, inputs: Vec<Resource>, target: &TextureView| {
        let blend = fragment == "fs_doubled";
        let recipe = Recipe { blend, ..Entry::new("bloom", "vs_level", fragment).recipe(Variant::PLAIN, &[FORMAT]) };
        let call = gpu.call(recipe, vec![prepared.camera.bound.clone(), gpu.bind(inputs)], Work::Vertices(0..3))?;
        let cleared = Attachments::cleared(&[target], None);
        plan.render("bloom", Attachments { clear: cleared.clear.filter(|_| !blend), ..cleared }, vec![call]);
        anyhow::Ok(())
    };

    let first = if matches!(canvas, Resource::Samples(_)) { "fs_excess_of_samples" } else { "fs_excess" };
    draw(first, vec![canvas], &targets[0])?;
    for pair in targets.windows(2) {
        draw("fs_halved", vec![Resource::Texture(pair[0].clone()), sampler(prepared)], &pair[1])?;
    }
    for slot in (1..targets.len()).rev() {
        // All but the coarsest level have been weighed by the step before.
        let coarser = if slot + 1 == targets.len() { levels[slot].1 } else { 1.0 };
        let step = BloomStep { coarser, own: levels[slot - 1].1, spare: Vec2::ZERO };
        let step = Resource::Uniform(gpu.upload("bloom step", slot, &[step], BufferUsages::UNIFORM)?);
        draw(
            "fs_doubled",
            vec![Resource::Texture(targets[slot].clone()), sampler(prepared), step],
            &targets[slot - 1],
        )?;
    }
    Ok(targets[0].clone())
}
