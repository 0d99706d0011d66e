//! Draws the quads that stand in for a model, from its baked views.

use anyhow::Result;

use crate::gpu::{Call, Depth, Recipe, Work};
use crate::render::prepared::{Entry, Prepared, Viewpoint};
use crate::render::variant::Variant;

fn quad_call(prepared: &Prepared<'_>, viewpoint: &Viewpoint, index: usize, recipe: Recipe) -> Result<Option<Call>> {
    let recipe = Recipe { topology: wgpu::PrimitiveTopology::TriangleStrip, ..recipe };
    prepared.pulling_call(viewpoint, index, recipe, Work::Vertices(0..4), Vec::new())
}

pub fn calls(prepared: &Prepared<'_>) -> Result<Vec<Call>> {
    let calls =
        prepared.batches(|batch| batch.is_impostor() && prepared.stage.output.shows_surfaces).map(|(index, batch)| {
            let recipe =
                prepared.opaque(Entry::new("impostor", "vs_impostor", "fs_impostor"), batch.look.variant, Depth::Write);
            quad_call(
                prepared,
                &prepared.camera,
                index,
                Recipe { alpha_is_cover: prepared.smooths_cutouts(), ..recipe },
            )
        });
    calls.filter_map(Result::transpose).collect()
}

pub fn depth_call(prepared: &Prepared<'_>, viewpoint: &Viewpoint, index: usize, depth: Depth) -> Result<Option<Call>> {
    let variant = Variant { nearest: true, ..prepared.batches[index].look.variant };
    let recipe = Entry::new("impostor", "vs_impostor", "fs_depth").recipe(variant, &[]);
    quad_call(prepared, viewpoint, index, Recipe { depth, ..recipe })
}
