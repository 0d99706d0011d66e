//! Draws the sky, or nothingness, behind the opaque surfaces.

use anyhow::Result;

use crate::asset::mips::Encoding;
use crate::asset::{Wrap, generate};
use crate::gpu::{Call, Depth, Resource, Work};
use crate::render::prepared::{Entry, Prepared, Viewpoint};
use crate::render::resources::TRILINEAR;
use crate::render::variant::Variant;
use crate::scene::{Background, View};

pub fn calls(prepared: &Prepared<'_>, camera: &Viewpoint) -> Result<Vec<Call>> {
    let output = &prepared.stage.output;
    let fragment = match output.background {
        _ if output.view == View::Overdraw => return Ok(Vec::new()),
        Background::Solid(_) if output.backdrop().is_none() => return Ok(Vec::new()),
        Background::Sky => "fs_sky",
        // The picture starts opaque, because cut-outs write no alpha.
        Background::Solid(_) | Background::Transparent => "fs_nothing",
    };
    let variant = Variant { clouds: prepared.stage.light.clouds > 0.0, ..prepared.variant };
    let noise = prepared.gpu.bind(vec![
        Resource::Texture(prepared.resources.texture(Some(&generate::CLOUD_NOISE), Encoding::Data)),
        Resource::Sampler(prepared.resources.sampler([Wrap::Repeat; 2], TRILINEAR)),
    ]);
    let recipe = prepared.opaque(Entry::new("sky", "vs_sky", fragment), variant, Depth::Test);
    let call = prepared.gpu.call(recipe, vec![camera.bound.clone(), noise], Work::Vertices(0..3))?;
    let Some(hidden) = &camera.hidden else { return Ok(vec![call]) };
    Ok(hidden.openings().into_iter().map(|opening| call.clone().within(opening)).collect())
}
