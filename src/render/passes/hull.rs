//! Draws hull outlines, and the strips along creases that make `pixels` exact on hard edges.

use anyhow::Result;

use super::surfaces::culled_face;
use crate::gpu::{Call, Depth, Recipe, Work};
use crate::render::batch::{Batch, Role};
use crate::render::meshes::Stream;
use crate::render::stage::Stage;
use crate::scene::OutlineMode;

/// Vertices 0 and 6 are a crease's ends, each followed by its arc: two fans, and the strip between them.
const CREASE_TRIANGLES: &[u32] =
    &[0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 6, 7, 8, 6, 8, 9, 6, 9, 10, 6, 10, 11, 0, 1, 7, 0, 7, 6];

/// The lines of the opaque batches, or of the blended ones, which come after their colour.
pub fn calls(stage: &Stage<'_>, blended: bool) -> Result<Vec<Call>> {
    let has_hull = |batch: &Batch| {
        let traits = batch.look.traits;
        !matches!(traits.outline, OutlineMode::Off | OutlineMode::Flood) && batch.role != Role::Impostor
    };
    let mut calls = Vec::new();
    if blended {
        // A blended surface writes no depth, so its hull would show through it as a solid blot.
        for (index, batch) in stage.batches(|batch| batch.look.is_blended() && has_hull(batch)) {
            let recipe = Recipe {
                cull: culled_face(batch),
                ..stage.recipe("surface", "vs_masked", "fs_occluder", Depth::Write, true)
            };
            calls.extend(stage.mesh_call(&stage.camera, index, recipe)?);
        }
    }
    for (index, batch) in stage.batches(|batch| batch.look.is_blended() == blended && has_hull(batch)) {
        let traits = batch.look.traits;
        let is_plain = traits.plain_line;
        let [hull, crease, fragment] = if is_plain {
            ["vs_plain_hull", "vs_plain_crease", "fs_plain_line"]
        } else {
            ["vs_hull", "vs_crease", "fs_line"]
        };
        let recipe = |vertex: &'static str| {
            let mut recipe = stage.recipe("hull", vertex, fragment, Depth::Write, !is_plain);
            recipe.switches.push(("MODULATED", (!is_plain).into()));
            recipe
        };
        calls.extend(stage.mesh_call(
            &stage.camera,
            index,
            Recipe { cull: Some(wgpu::Face::Front), ..recipe(hull) },
        )?);
        if traits.creases && (traits.outline == OutlineMode::Pixels || batch.mesh.is_doubled) {
            let (creases, runs) = stage.renderer.creases(&batch.mesh)?;
            let (run, each) = (&runs[batch.section], CREASE_TRIANGLES.len() as u32);
            if !run.is_empty() {
                let work = Work::Indices(
                    stage.renderer.repeated(CREASE_TRIANGLES, run.end)?,
                    run.start * each..run.end * each,
                );
                let pulled = vec![stage.posed(batch)?, creases, stage.renderer.stream(&batch.mesh, Stream::Paint)?];
                calls.extend(stage.pulling_call(&stage.camera, index, recipe(crease), work, pulled)?);
            }
        }
    }
    Ok(calls)
}
