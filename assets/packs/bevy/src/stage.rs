//! The scene's camera, sun and background.

use bevy::camera::ScalingMode;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster};
use bevy::post_process::bloom::{Bloom, BloomCompositeMode, BloomPrefilter};
use bevy::prelude::*;

use crate::manifest::Manifest;
use crate::material::Wears;

/// In lux: what makes white, facing the sun, come out white at Bevy's default exposure.
pub const SUN_ILLUMINANCE: f32 = 3135.6;

pub(crate) fn spawn(mut commands: Commands, manifest: Res<Manifest>, mut meshes: ResMut<Assets<Mesh>>) {
    let Manifest { camera, sun, .. } = &*manifest;
    let (near, far, scaling_mode) =
        (camera.near, camera.far, ScalingMode::FixedVertical { viewport_height: camera.height });
    let projection = if camera.height > 0.0 {
        Projection::from(OrthographicProjection { near, far, scaling_mode, ..OrthographicProjection::default_3d() })
    } else {
        let near_clip_plane = Vec4::new(0.0, 0.0, -1.0, -near);
        Projection::from(PerspectiveProjection {
            fov: camera.fov.to_radians(),
            near,
            far,
            near_clip_plane,
            ..default()
        })
    };
    let mut eye = commands.spawn((
        Camera3d::default(),
        Camera { clear_color: Color::from(LinearRgba::from_f32_array(manifest.background)).into(), ..default() },
        projection,
        Transform::from_translation(camera.position).with_rotation(camera.rotation),
        Msaa::from_samples(manifest.samples),
        Tonemapping::None,
        DebandDither::Disabled,
    ));
    if manifest.materials.iter().any(|it| it.parameters["billboard_soft"].as_f64() > Some(0.0)) {
        eye.insert(DepthPrepass);
    }

    if manifest.bloom > 0.0 {
        // With this boost its levels count alike, so each takes a part of the whole.
        let intensity = manifest.bloom / 7.0;
        eye.insert(Bloom {
            intensity,
            low_frequency_boost: 1.0 - intensity,
            prefilter: BloomPrefilter { threshold: 1.0, threshold_softness: 0.0 },
            composite_mode: BloomCompositeMode::Additive,
            ..Bloom::NATURAL
        });
    }

    let distance = sun.shadow_distance.max(1.0);
    let cascades = CascadeShadowConfigBuilder {
        minimum_distance: 0.0,
        first_cascade_far_bound: distance / 10.0,
        maximum_distance: distance,
        ..default()
    };
    let light = DirectionalLight {
        color: LinearRgba::from_f32_array_no_alpha(sun.color).into(),
        illuminance: sun.intensity * SUN_ILLUMINANCE,
        shadow_maps_enabled: sun.shadow_distance > 0.0,
        ..default()
    };
    commands.spawn((light, cascades.build(), Transform::from_rotation(sun.rotation)));

    if let Ok(sky) = usize::try_from(manifest.sky) {
        commands.spawn((Mesh3d(meshes.add(Rectangle::new(2.0, 2.0))), Wears(sky), NoFrustumCulling, NotShadowCaster));
    }
}
