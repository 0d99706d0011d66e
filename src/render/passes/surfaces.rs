//! Draws meshes in colour.
//!
//! A blended mesh is drawn twice. Its solid texels go with the opaque things and write depth, so that they hide
//! what is behind them whatever the order. `translucent.rs` draws the rest.

use anyhow::Result;

use super::edge_field;
use crate::gpu::{Call, Depth, Recipe};
use crate::render::batch::Batch;
use crate::render::prepared::{Entry, Prepared};
use crate::render::variant::{Texels, Variant};
use crate::scene::Alpha;
use crate::stage::Form;

pub fn entry() -> Entry {
    Entry::new("surface", "vs_surface", "fs_surface")
}

pub fn is_drawn_here(prepared: &Prepared<'_>, batch: &Batch<'_>) -> bool {
    batch.part.form == Form::Mesh && prepared.stage.output.shows_surfaces
}

/// Small things come first, since they tend to stand in front of large ones and hide their costlier pixels.
/// With `finds_edges` they draw into a second target too.
pub fn opaque(prepared: &Prepared<'_>, finds_edges: bool) -> Result<Vec<Call>> {
    let entry = if finds_edges { Entry::new("surface", "vs_with_edges", "fs_with_edges") } else { entry() };
    let mut batches: Vec<_> =
        prepared.batches(|it| is_drawn_here(prepared, it) && it.solid_texels().is_some()).collect();
    // Classes eight times apart keep the order steady as things move.
    let size_class = |batch: &Batch<'_>| batch.members[0].placement.bounds.radius().max(1.0).log(8.0) as u32;
    batches.sort_by_key(|(_, batch)| size_class(batch));
    let mut calls = Vec::new();
    for (index, batch) in batches {
        let texels = batch.solid_texels().unwrap_or(Texels::All);
        let mut recipe = Recipe {
            cull: batch.culled_face(),
            alpha_is_cover: batch.material().alpha == Alpha::Cutout && prepared.smooths_cutouts(),
            ..prepared.opaque(entry, Variant { texels, ..batch.look.variant }, Depth::Write)
        };
        recipe.formats.extend(finds_edges.then_some(edge_field::SAMPLE_FORMAT));
        calls.extend(prepared.mesh_call(&prepared.camera, index, recipe)?);
    }
    Ok(calls)
}
