//! Draws the lines that show how the techniques work.

use anyhow::Result;

use crate::gpu::{Call, Depth, Recipe, Work};
use crate::render::prepared::{Entry, Prepared};
use crate::render::resources::Stream;
use crate::render::variant::Variant;
use crate::stage::Form;

/// The two triangles of a thick line.
const LINE_CORNERS: u32 = 6;

pub fn calls(prepared: &Prepared<'_>) -> Result<Vec<Call>> {
    let (overlay, camera, mut calls) = (&prepared.stage.overlay, &prepared.camera, Vec::new());
    let recipe = |vertex: &'static str, variant: Variant, depth: Depth| {
        prepared.opaque(Entry::new("overlay", vertex, "fs_overlay"), variant, depth)
    };
    for (index, batch) in prepared.batches(|batch| !batch.material().is_caption && batch.part.form != Form::Highlight) {
        let (mesh, variant) = (&batch.part.mesh, batch.look.variant);
        let (is_billboard, is_outlined) = (batch.material().facing.turns(), batch.line().is_some());
        if overlay.wireframe && (is_billboard || is_outlined) {
            let indices = &mesh.sections[batch.part.section].indices;
            let work =
                Work::indexed(prepared.resources.stream(mesh, Stream::Wires)?, indices.start * 2..indices.end * 2);
            let wires =
                Recipe { topology: wgpu::PrimitiveTopology::LineList, ..recipe("vs_wire", variant, Depth::Test) };
            calls.extend(prepared.streamed_call(camera, index, wires, work)?);
        }
        if overlay.normals && is_outlined && prepared.resources.can_pull(mesh) {
            let work = Work::Vertices(0..mesh.geometry.positions.len() as u32 * 2 * LINE_CORNERS);
            let normals = recipe("vs_normals", variant, Depth::Test);
            calls.extend(prepared.pulling_call(camera, index, normals, work, vec![prepared.vertices(batch)?])?);
        }
        if overlay.basis && is_billboard {
            let basis = recipe("vs_basis", variant, Depth::Ignore);
            calls.extend(prepared.pulling_call(
                camera,
                index,
                basis,
                Work::Vertices(0..4 * LINE_CORNERS),
                Vec::new(),
            )?);
        }
    }
    if overlay.observer {
        let frustum = recipe("vs_frustum", prepared.variant, Depth::Ignore);
        calls.push(prepared.gpu.call(frustum, vec![camera.bound.clone()], Work::Vertices(0..12 * LINE_CORNERS))?);
    }
    Ok(calls)
}
