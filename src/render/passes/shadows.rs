//! Draws the sun's shadow maps. Billboards face the sun here, as they would face any other viewer.

use anyhow::Result;

use super::masks;
use crate::gpu::{Attachments, Depth, Plan};
use crate::render::prepared::Prepared;

pub fn plan(prepared: &Prepared<'_>, plan: &mut Plan) -> Result<()> {
    let Some(side) = prepared.stage.shadows.as_ref().map(|shadows| shadows.side) else { return Ok(()) };
    let mut calls = Vec::new();
    for (viewpoint, index) in prepared.sun.iter().zip(0..) {
        let [left, top, width, height] = viewpoint.needs.as_ref().map_or([0, 0, side, side], |it| it.texels);
        for mut call in masks::depth_calls(prepared, viewpoint, Depth::Shadow, |batch| batch.material().casts_shadow)? {
            call.viewport = Some([index * side, 0, side, side]);
            call.scissor = Some([index * side + left, top, width, height]);
            calls.push(call);
        }
    }
    plan.render("shadows", Attachments::cleared(&[], Some(&prepared.shadow_map)), calls);
    Ok(())
}
