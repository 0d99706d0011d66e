//! The second step of a frame: uploads what a stage needs, and plans its passes in order.

use std::sync::Arc;

use anyhow::Result;
use wgpu::TextureView;

use super::atlas::Atlas;
use super::layers;
use super::passes::canvas::Canvas;
use super::passes::edge_field::{self, Samples};
use super::passes::edges::Edges;
use super::passes::flood::Floods;
use super::passes::sprites::Sprites;
use super::passes::{
    deform, flare, hull, impostor, overlay, scene_depth, selection, shadows, sky, ssao, surfaces, translucent,
};
use super::prepared::Prepared;
use super::resources::Resources;
use crate::gpu::Plan;
use crate::stage::{Form, Part, Stage};

/// A sprite's colour needs no batch, but its line and its overlays do.
fn needs_batch(stage: &Stage, part: &Part) -> bool {
    part.form != Form::Sprite || part.material.line.is_some() || stage.overlay.basis || stage.overlay.wireframe
}

/// `kept` is what the shadow maps hold, and becomes what they will hold once the plan has been recorded.
pub fn prepare(
    resources: Resources<'_>,
    stage: &Stage,
    atlases: &[Arc<Atlas>],
    picture: &TextureView,
    kept: &mut Option<shadows::Kept>,
) -> Result<Plan> {
    let sprites = Sprites::gather(resources, stage)?;
    let reads_depth = sprites.have_soft_edges() || stage.flare.is_some();
    let (floods, edges) = (Floods::rank(stage), Edges::gather(stage));
    let edge_samples = edges.target(resources.gpu, stage)?;
    let canvas = Canvas::new(resources.gpu, stage, picture, reads_depth || edge_samples.is_some())?;
    let id_of = |part: &Part| floods.id_of(part).or(edges.id_of(part)).unwrap_or(hull::id_of(part));
    let parts = stage.parts.iter().filter(|part| needs_batch(stage, part)).map(|part| (part, id_of(part)));
    let prepared = &Prepared::new(resources, stage, parts, atlases, canvas.format())?;
    let distances = scene_depth::target(prepared, reads_depth)?;

    // First, what the picture's own passes read.
    let mut plan = Plan::default();
    deform::plan(prepared, &mut plan)?;
    *kept = shadows::plan(prepared, kept.take(), &mut plan)?;
    ssao::plan(prepared, &mut plan)?;
    edge_field::plan_rims(prepared, &mut plan)?;
    let hulls = hull::plan(prepared, &mut plan)?;
    let flood_lines = floods.plan(prepared, &mut plan)?;
    let layers = [translucent::plan(prepared, &mut plan)?, impostor::layers(prepared)?, flood_lines.fringes];

    // Then the picture, from what is solid to what lies on top.
    let mut solid = surfaces::opaque(prepared, edge_samples.is_some())?;
    let kept_samples = edge_samples.map(|surfaces| Samples { surfaces, depth: canvas.depth.clone() });
    if let Some(samples) = &kept_samples {
        let mut with_samples = canvas.first_pass(stage, false, true);
        with_samples.colors.push(samples.surfaces.clone());
        plan.render("surfaces", with_samples, std::mem::take(&mut solid));
    }
    let has_begun = kept_samples.is_some();
    let (edge_lines, edge_fringe) = edges.plan(prepared, kept_samples, &mut plan)?;
    let layers = layers::in_order(layers.into_iter().flatten().chain(edge_fringe).collect());
    let slices = sprites.plan(prepared, &layers, &distances, &mut plan)?;
    solid.extend([impostor::calls(prepared)?, sky::calls(prepared)?].concat());
    let see_through_label = if layers.is_empty() { "sprites" } else { "transparent" };
    let mut later = vec![
        ("hulls", hulls),
        ("edge lines", edge_lines),
        ("flood lines", flood_lines.in_the_scene),
        (see_through_label, layers::interleave(layers, slices)),
        ("flood lines", flood_lines.through_walls),
        ("overlays", overlay::calls(prepared)?),
    ];
    later.retain(|(_, calls)| !calls.is_empty());
    let last = later.len();
    let solid_pass = if has_begun { canvas.pass(false) } else { canvas.first_pass(stage, last == 0, reads_depth) };
    plan.render("surfaces", solid_pass, solid);
    if reads_depth {
        scene_depth::plan(prepared, &canvas.depth, &distances, &mut plan)?;
    }
    for ((label, calls), number) in later.into_iter().zip(1..) {
        plan.render(label, canvas.pass(number == last), calls);
    }
    canvas.plan_finish(prepared, &mut plan)?;

    // These are no part of the scene's light, so they go on after tone mapping.
    translucent::plan_captions(prepared, picture, &mut plan)?;
    flare::plan(prepared, &distances, picture, &mut plan)?;
    selection::plan(prepared, picture, &mut plan)?;
    Ok(plan)
}
