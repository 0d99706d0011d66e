//! The sun's shadow maps: one around the camera's target, and a wider one when the scene needs it.
//!
//! Their sizes depend only on the distance to the target and they move in whole texels, so shadows hold still
//! while the camera orbits or pans.

use anyhow::Result;
use glam::{DVec3, Mat3, Mat4, UVec2, Vec3, Vec4};

use super::surfaces;
use crate::asset::Bounds;
use crate::gpu::{Attachments, Depth, Recorder, Target};
use crate::render::batch::Batch;
use crate::render::stage::{Stage, Viewpoint};
use crate::render::{DEPTH, Frame, Purpose, Renderer, uniforms};
use crate::scene::{Camera, View};

const SIDE: u32 = 2048;
const DRAFT_SIDE: u32 = 512;

pub struct Cascades {
    pub map: wgpu::TextureView,
    side: u32,
    viewpoints: Vec<Viewpoint>,
}

fn stepped(radius: f64) -> f64 {
    ((radius.max(1e-4).log2() * 4.0).ceil() / 4.0).exp2()
}

impl Cascades {
    /// Also writes into `view` what surfaces need in order to look the shadows up.
    pub fn fit(
        renderer: &Renderer,
        frame: &Frame<'_>,
        batches: &[Batch],
        view: &mut uniforms::View,
    ) -> Result<Option<Self>> {
        let (scene, camera) = (frame.scene, &frame.scene.camera);
        let casters = batches
            .iter()
            .filter(|it| it.look.traits.casts_shadow)
            .fold(Bounds::EMPTY, |all, batch| all.union(batch.bounds()));
        let is_seen = scene.render.view == View::Shaded && matches!(frame.purpose, Purpose::Picture | Purpose::Draft);
        if !(scene.render.shadows
            && is_seen
            && casters.radius().is_finite()
            && batches.iter().any(|it| it.look.traits.lit))
        {
            return Ok(None);
        }
        let whole = (casters.centre().as_dvec3() + camera.eye(), stepped(f64::from(casters.radius()) * 1.05));
        let close = stepped(
            1.3 * if camera.is_orthographic() {
                camera.half_height() * 2.0
            } else {
                camera.distance().min(camera.half_height() * 4.0)
            },
        );
        let around_target = |radius: f64| if whole.1 <= radius * 1.5 { whole } else { (camera.target, radius) };
        let (side, mut spheres) = match frame.purpose {
            Purpose::Draft => (DRAFT_SIDE, vec![around_target(close * 2.0)]),
            _ => (SIDE, vec![around_target(close), around_target(close * 6.0)]),
        };
        spheres.dedup();

        let axes = Camera { position: view.to_sun.as_dvec3(), ..Camera::default() }.axes();
        let view_from_world = Mat4::from_mat3(Mat3::transpose(&axes.as_mat3()));
        let depths = casters.transformed(view_from_world);
        let (span, mut viewpoints) = (depths.size().z * 1.02 + 1e-3, Vec::new());
        for (index, (centre, radius)) in spheres.iter().enumerate() {
            let texel = 2.0 * radius / f64::from(side);
            let snapped: DVec3 = (axes.transpose() * *centre / texel).round() * texel;
            let offset = (snapped - axes.transpose() * camera.eye()).as_vec3().with_z(depths.centre().z);
            let zoom = Vec3::new(1.0 / *radius as f32, 1.0 / *radius as f32, 1.0 / span);
            let clip_from_view =
                Mat4::from_translation(Vec3::Z / 2.0 - offset * zoom) * Mat4::from_diagonal(Vec4::from((zoom, 1.0)));
            view.shadow_from_world[index] = clip_from_view * view_from_world;
            view.shadow_texels[index] = texel as f32;
            let uniform =
                uniforms::View { view_from_world, clip_from_view, display_from_view: clip_from_view, ..*view };
            viewpoints.push(Viewpoint::new(renderer, uniform, index + 1, None)?);
        }
        view.cascades = spheres.len() as f32;
        let map = renderer.gpu.target(Target::new("shadows", UVec2::new(side * spheres.len() as u32, side), DEPTH))?;
        Ok(Some(Self { map, side, viewpoints }))
    }
}

/// Billboards face the sun here, as they would face any other viewer.
pub fn record(stage: &Stage<'_>, recorder: &mut Recorder<'_>) -> Result<()> {
    let Some(cascades) = &stage.shadows else { return Ok(()) };
    let mut calls = Vec::new();
    for (viewpoint, index) in cascades.viewpoints.iter().zip(0..) {
        for mut call in surfaces::depth_calls(stage, viewpoint, Depth::Shadow, |batch| batch.look.traits.casts_shadow)?
        {
            call.viewport = Some([index * cascades.side, 0, cascades.side, cascades.side]);
            calls.push(call);
        }
    }
    recorder.render("shadows", &Attachments::cleared(&[], Some(&cascades.map)), &calls);
    Ok(())
}
