//! Draws meshes in colour.
//!
//! A blended mesh is drawn in two goes. Its solid texels go with the opaque things and write depth, so that they hide
//! what is behind them whatever the order. The rest are layers of the back-to-front order.

use anyhow::Result;
use wgpu::Face;

use crate::asset::{Run, Slot};
use crate::gpu::{Attachments, Call, Depth, Plan, Recipe};
use crate::render::batch::Batch;
use crate::render::layers::{self, Layer};
use crate::render::prepared::{Entry, Prepared, Viewpoint};
use crate::render::variant::{Portion, Variant};
use crate::scene::{Alpha, View};
use crate::stage::{Form, Material};

fn entry(prepared: &Prepared<'_>, batch: &Batch<'_>, portion: Portion) -> Entry {
    let (material, view) = (batch.material(), prepared.stage.output.view);
    let needs_normal =
        material.triplanar.is_some() || view == View::Normals || (view == View::Shaded && material.is_lit());
    let is_even =
        material.map(Slot::Base).is_none() && batch.part.mesh.geometry.colors.is_empty() && material.vary == 0.0;
    if material.alpha == Alpha::Cutout || batch.part.fade.is_some() || portion != Portion::Whole {
        Entry::new("surface", "vs_surface", "fs_cut")
    } else if needs_normal {
        Entry::new("surface", "vs_surface", "fs_surface")
    } else if is_even {
        Entry::new("surface", "vs_depth", "fs_even")
    } else {
        Entry::new("surface", "vs_flat", "fs_flat")
    }
}

fn is_drawn_here(prepared: &Prepared<'_>, batch: &Batch<'_>) -> bool {
    batch.part.form == Form::Mesh && prepared.stage.output.shows_surfaces
}

/// Where a driver runs both sides of every branch, ground that shows only its top set gets a shader without the sides.
fn draws_top_apart(prepared: &Prepared<'_>, batch: &Batch<'_>) -> bool {
    let (material, variant) = (batch.material(), batch.look.variant);
    let has_top = material.triplanar.as_ref().is_some_and(|it| it.has_top());
    let has_own_normals = !(material.two_sided || variant.faceted);
    variant.masks_branches && prepared.is_in_runs(batch) && has_top && has_own_normals
}

/// Small things come first, since they tend to stand in front of large ones and hide their costlier pixels.
pub fn opaque(prepared: &Prepared<'_>, camera: &Viewpoint) -> Result<Vec<Call>> {
    let mut batches: Vec<_> =
        prepared.batches(|it| is_drawn_here(prepared, it) && it.solid_portion().is_some()).collect();
    // Classes eight times apart keep the order steady as things move.
    let size_class = |batch: &Batch<'_>| batch.members[0].placement.bounds.radius().max(1.0).log(8.0) as u32;
    batches.sort_by_key(|(_, batch)| size_class(batch));
    let mut calls = Vec::new();
    for (index, batch) in batches {
        let portion = batch.solid_portion().unwrap_or(Portion::Whole);
        let recipe = |all_top: bool| Recipe {
            cull: batch.culled_face(),
            alpha_is_cover: batch.material().alpha == Alpha::Cutout && prepared.smooths_cutouts(),
            ..prepared.opaque(
                entry(prepared, batch, portion),
                Variant { portion, all_top, ..batch.look.variant },
                Depth::Write,
            )
        };
        if draws_top_apart(prepared, batch) {
            for all_top in [false, true] {
                let wanted = |run: &Run| batch.is_all_top(run) == all_top;
                calls.extend(prepared.runs_call(camera, index, recipe(all_top), wanted)?);
            }
        } else {
            calls.extend(prepared.mesh_call(camera, index, recipe(false))?);
        }
    }
    Ok(calls)
}

/// A layer for each piece of the batches that `wanted` picks. `recipe` says what they are drawn into.
fn see_through(
    prepared: &Prepared<'_>,
    wanted: impl Fn(&Material) -> bool,
    recipe: impl Fn(Entry, Variant, Depth) -> Recipe,
) -> Result<Vec<Layer>> {
    let (order, mut layers) = (&prepared.stage.order, Vec::new());
    for (index, batch) in
        prepared.batches(|it| is_drawn_here(prepared, it) && it.material().is_see_through() && wanted(it.material()))
    {
        let portion = batch.sheer_portion();
        let layering = batch.material().layering;
        let depth = if layering.is_some_and(|it| it.writes_depth) { Depth::Write } else { Depth::Test };
        let recipe = recipe(entry(prepared, batch, portion), Variant { portion, ..batch.look.variant }, depth);
        // Of a closed mesh, the faces that look away are the farther ones.
        let culled: &[Face] = if batch.material().two_sided { &[Face::Front, Face::Back] } else { &[Face::Back] };
        let mut calls = Vec::new();
        for face in culled {
            calls.extend(prepared.mesh_call(
                &prepared.camera,
                index,
                Recipe { cull: Some(*face), ..recipe.clone() },
            )?);
        }
        for piece in batch.pieces(prepared.camera.clip_from_world) {
            let calls = calls.iter().map(|call| call.instanced(piece.instances.clone())).collect();
            let among_equals = (layering.map_or(0, |it| it.queue), order.key(piece.bounds.centre()));
            layers.push((among_equals, Layer { key: order.key(piece.middle), calls }));
        }
    }
    // Layers with equal keys keep this order.
    layers.sort_by_key(|(among_equals, _)| *among_equals);
    Ok(layers.into_iter().map(|(_, layer)| layer).collect())
}

pub fn layers(prepared: &Prepared<'_>) -> Result<Vec<Layer>> {
    see_through(prepared, |it| !it.is_caption, |entry, variant, depth| prepared.blended(entry, variant, depth))
}

pub fn plan_captions(prepared: &Prepared<'_>, picture: &wgpu::TextureView, plan: &mut Plan) -> Result<()> {
    let recipe = |entry: Entry, variant: Variant, _: Depth| Recipe {
        blend: true,
        ..entry.recipe(variant, &[picture.texture().format()])
    };
    let captions = see_through(prepared, |it| it.is_caption, recipe)?;
    if !captions.is_empty() {
        plan.render("captions", Attachments::over(picture), layers::interleave(layers::in_order(captions), Vec::new()));
    }
    Ok(())
}
