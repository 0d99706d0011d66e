//! Picks the meshes behind which no other mesh, and no sky, need be drawn.

use super::batch::Batch;
use super::prepared::{Prepared, Viewpoint};
use crate::asset::Bounds;
use crate::scene::Alpha;
use crate::stage::{Form, HiddenSpace, Occluder, is_in_view};

const MOST_TRIANGLES: usize = 100_000;

/// The camera, for draws that test depth against the solid meshes.
pub fn camera(prepared: &Prepared<'_>) -> Viewpoint {
    // Hardware tests depth before it shades. With MSAA llvmpipe shades what is hidden too, so there it pays to look first.
    let shades_the_hidden = prepared.gpu.device.is_software() && prepared.stage.output.samples > 1;
    prepared.camera.skipping(shades_the_hidden.then(|| hidden_space(prepared)).flatten())
}

pub fn hidden_space(prepared: &Prepared<'_>) -> Option<HiddenSpace> {
    let (output, clip_from_world) = (&prepared.stage.output, prepared.camera.clip_from_world);
    // An observer sees what the camera does not.
    if !output.may_skip_hidden || prepared.stage.overlay.observer {
        return None;
    }
    let may_hide = |batch: &Batch<'_>| {
        let is_solid =
            batch.part.form == Form::Mesh && batch.part.fade.is_none() && batch.material().alpha == Alpha::Opaque;
        is_solid && batch.can_cull_by_runs() && is_in_view(batch.members[0].placement.bounds, clip_from_world)
    };
    let (mut chosen, mut around, mut room) = (Vec::new(), Bounds::EMPTY, MOST_TRIANGLES);
    for (_, batch) in prepared.batches(may_hide) {
        let (mesh, section) = (&batch.part.mesh, batch.part.section);
        let Some(left) = room.checked_sub(mesh.triangles_of(section).len()) else { continue };
        (room, around) = (left, around.union(batch.members[0].placement.bounds));
        chosen.push((batch, prepared.resources.neighbours(mesh, section)));
    }
    if chosen.is_empty() {
        return None;
    }
    let occluders = Vec::from_iter(chosen.iter().map(|(batch, neighbours)| Occluder {
        mesh: &batch.part.mesh,
        section: batch.part.section,
        neighbours,
        world_from_mesh: batch.members[0].placement.world_from_mesh(),
        is_mirrored: batch.members[0].placement.is_mirrored,
    }));
    HiddenSpace::new(&occluders, around, clip_from_world, output.size)
}
