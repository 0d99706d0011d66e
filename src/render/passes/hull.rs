//! Draws hull outlines, the strips along creases that make `pixels` exact on hard edges, and inner lines.
//!
//! A hull is the mesh again, pushed outward, with its front faces culled. The surface's depth hides all but its rim.
//! A translucent surface writes no depth, so two masks hide its hull instead: one of the nearest such object at each
//! pixel, and one of the farthest. The line itself is solid and writes depth, so it needs no place in any order.

use anyhow::Result;

use super::masks::{self, COPY_BITS};
use crate::gpu::{Call, Depth, Plan, Recipe, Resource, Work};
use crate::render::batch::Batch;
use crate::render::prepared::{Entry, Prepared, Viewpoint};
use crate::render::resources::{Edges, Stream};
use crate::render::variant::Variant;
use crate::stage::{Line, Part};

/// Vertices 0 and 6 are a crease's ends, each followed by its arc: two fans, and the strip between them.
const CREASE_TRIANGLES: &[u32] =
    &[0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 6, 7, 8, 6, 8, 9, 6, 9, 10, 6, 10, 11, 0, 1, 7, 0, 7, 6];

fn is_drawn_here(batch: &Batch<'_>) -> bool {
    batch.line().is_some_and(Line::has_geometry)
}

/// What the masks show for a part.
pub fn id_of(part: &Part) -> u32 {
    (part.object as u32 + 1) << COPY_BITS
}

fn line_calls(prepared: &Prepared<'_>, camera: &Viewpoint, index: usize) -> Result<Vec<Call>> {
    let batch = &prepared.batches[index];
    let (Some(line), Some(material)) = (batch.line(), &batch.look.line) else { return Ok(Vec::new()) };
    let variant = Variant {
        ssao: false,
        centroid_uvs: false,
        knows_silhouettes: false,
        supersample: masks::supersample(prepared),
        ..batch.look.variant
    };
    let fragment = if batch.material().shows_its_hull() { "fs_masked_line" } else { "fs_line" };
    let recipe = |vertex: &'static str| {
        let opaque = prepared.opaque(Entry::new("hull", vertex, fragment), variant, Depth::Write);
        Recipe { blend: opaque.blend || material.switches.is_on("BLENDING"), ..opaque }
    };
    let mut calls = Vec::new();
    if line.has_hull() {
        calls.extend(prepared.mesh_call(
            camera,
            index,
            Recipe { cull: Some(wgpu::Face::Front), ..recipe("vs_hull") },
        )?);
    }
    if let Some(strips) = batch.part.strips().filter(|_| line.has_hull()) {
        calls.extend(strips_call(prepared, camera, index, recipe("vs_crease"), Edges::Hull(strips))?);
    }
    if line.has_inner_strips() {
        calls.extend(strips_call(
            prepared,
            camera,
            index,
            recipe("vs_inner"),
            Edges::Inner(line.settings.inner_angle.to_bits()),
        )?);
    }
    Ok(calls)
}

fn strips_call(
    prepared: &Prepared<'_>,
    camera: &Viewpoint,
    index: usize,
    recipe: Recipe,
    edges: Edges,
) -> Result<Option<Call>> {
    let (part, resources) = (prepared.batches[index].part, prepared.resources);
    let creases = resources.creases(&part.mesh, edges)?;
    let (own, each) = (&creases.ranges[part.section], CREASE_TRIANGLES.len() as u32);
    if own.is_empty() {
        return Ok(None);
    }
    let work = Work::indexed(resources.repeated(CREASE_TRIANGLES, own.end)?, own.start * each..own.end * each);
    let pulled =
        vec![prepared.vertices(&prepared.batches[index])?, creases.all, resources.stream(&part.mesh, Stream::Paint)?];
    prepared.pulling_call(camera, index, recipe, work, pulled)
}

/// The camera, with the two masks beside it.
fn plan_masks(prepared: &Prepared<'_>, plan: &mut Plan) -> Result<Viewpoint> {
    let mut planned = Vec::new();
    for (slot, farthest) in [false, true].into_iter().enumerate() {
        let calls = masks::identity_calls(prepared, |batch| {
            let variant = Variant { farthest, texels: batch.translucent_texels(), ..batch.look.variant };
            (is_drawn_here(batch) && batch.material().shows_its_hull()).then_some(variant)
        })?;
        planned.push(Resource::Integers(masks::plan(prepared, "hull masks", slot, calls, plan)?.identities));
    }
    Ok(prepared.camera.with_textures(prepared.gpu, planned))
}

/// Plans any masks, and gives the calls that draw the lines.
pub fn plan(prepared: &Prepared<'_>, plan: &mut Plan) -> Result<Vec<Call>> {
    let needs_masks = prepared.batches(is_drawn_here).any(|(_, batch)| batch.material().shows_its_hull());
    let masked = needs_masks.then(|| plan_masks(prepared, plan)).transpose()?;
    let mut calls = Vec::new();
    for (index, batch) in prepared.batches(is_drawn_here) {
        let camera = masked.as_ref().filter(|_| batch.material().shows_its_hull()).unwrap_or(&prepared.camera);
        calls.extend(line_calls(prepared, camera, index)?);
    }
    Ok(calls)
}
