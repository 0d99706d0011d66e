//! Draws the sun's glare and ghosts.

use anyhow::Result;

use crate::gpu::{Call, Depth, Recipe, Resource, Work};
use crate::render::stage::Stage;
use crate::render::{Frame, Purpose};
use crate::scene::View;

/// An orthographic picture has no place for a sun at infinity.
pub fn is_drawn(frame: &Frame<'_>) -> bool {
    let scene = frame.scene;
    scene.flare.intensity > 0.0
        && scene.render.view == View::Shaded
        && !scene.camera.is_orthographic()
        && frame.purpose != Purpose::Outlined
}

pub fn calls(stage: &Stage<'_>, distances: &wgpu::TextureView) -> Result<Vec<Call>> {
    if !is_drawn(stage.frame) {
        return Ok(Vec::new());
    }
    let recipe = Recipe {
        topology: wgpu::PrimitiveTopology::TriangleStrip,
        ..stage.recipe("flare", "vs_flare", "fs_flare", Depth::Ignore, true)
    };
    let groups = vec![stage.camera.bound.clone(), stage.gpu.bind(vec![Resource::Integers(distances.clone())])];
    Ok(vec![stage.gpu.call(recipe, groups, Work::Vertices(0..4))?.instanced(0..stage.frame.scene.flare.ghosts + 1)])
}
