//! Draws the lines that show how the techniques work.

use anyhow::Result;

use crate::gpu::{Call, Depth, Recipe, Work};
use crate::render::Purpose;
use crate::render::batch::Role;
use crate::render::meshes::Stream;
use crate::render::stage::Stage;
use crate::scene::OutlineMode;

/// The two triangles of a thick line.
const LINE_CORNERS: u32 = 6;

pub fn calls(stage: &Stage<'_>) -> Result<Vec<Call>> {
    let (overlay, camera, mut calls) = (&stage.frame.scene.overlay, &stage.camera, Vec::new());
    if stage.frame.purpose == Purpose::Outlined {
        return Ok(calls);
    }
    let recipe = |vertex: &'static str, depth: Depth| stage.recipe("overlay", vertex, "fs_overlay", depth, false);
    for (index, batch) in stage.batches(|batch| batch.role != Role::Impostor && !batch.look.traits.is_caption) {
        let (traits, mesh) = (batch.look.traits, &batch.mesh);
        let is_outlined = traits.outline != OutlineMode::Off;
        if overlay.wireframe && (traits.is_billboard || is_outlined) {
            let indices = &mesh.sections[batch.section].indices;
            let work = Work::Indices(stage.renderer.stream(mesh, Stream::Wires)?, indices.start * 2..indices.end * 2);
            calls.extend(stage.streamed_call(
                camera,
                index,
                Recipe { topology: wgpu::PrimitiveTopology::LineList, ..recipe("vs_wire", Depth::Test) },
                work,
            )?);
        }
        if overlay.normals && is_outlined && stage.renderer.can_pull(mesh) {
            let work = Work::Vertices(0..mesh.geometry.positions.len() as u32 * 2 * LINE_CORNERS);
            calls.extend(stage.pulling_call(
                camera,
                index,
                recipe("vs_normals", Depth::Test),
                work,
                vec![stage.posed(batch)?],
            )?);
        }
        if overlay.basis && traits.is_billboard {
            calls.extend(stage.pulling_call(
                camera,
                index,
                recipe("vs_basis", Depth::Ignore),
                Work::Vertices(0..4 * LINE_CORNERS),
                Vec::new(),
            )?);
        }
    }
    if overlay.observer {
        calls.push(stage.gpu.call(
            recipe("vs_frustum", Depth::Ignore),
            vec![camera.bound.clone()],
            Work::Vertices(0..12 * LINE_CORNERS),
        )?);
    }
    Ok(calls)
}
