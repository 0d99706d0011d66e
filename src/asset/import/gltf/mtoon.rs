//! MToon, as inputs to the one toon model.

use anyhow::Result;
use glam::{Vec2, Vec3};
use serde_json::Value;

use super::json::{number, numbers};
use super::textures::Textures;
use crate::asset::{BLUR_OF_SOFTNESS, FileOutline, MToon, Material, Slot, UvMotion};
use crate::scene::Toon;

/// Set for a VRM 0.x material, because 0.x reads both its masks from red where 1.0 has green and blue.
pub const MASKS_ARE_RED: &str = "masksAreRed";
/// Likewise, for a setting that 1.0 dropped.
pub const SHADOW_RATE: &str = "shadowRate";

/// Does nothing unless `mtoon` is there.
pub fn apply(material: &mut Material, mtoon: &Value, textures: &Textures<'_>) -> Result<()> {
    if !mtoon.is_object() {
        return Ok(());
    }
    let factor = |key: &str, absent: f32| number(&mtoon[key], absent);
    let color = |key: &str, absent: f32| Vec3::from(numbers(&mtoon[key], [absent; 3]));
    let channel = |own: usize| if mtoon[MASKS_ARE_RED] == true { 0 } else { own };
    let toon = Toon {
        threshold: -factor("shadingShiftFactor", 0.0),
        softness: (1.0 - factor("shadingToonyFactor", 0.9)).max(0.0) / BLUR_OF_SOFTNESS,
        linear: true,
        receive_shadows: factor(SHADOW_RATE, 1.0) >= 0.5,
        rim: 1.0,
        // A power of 0 would choose the other kind of rim.
        rim_power: factor("parametricRimFresnelPowerFactor", 5.0).max(1e-4),
        rim_lift: factor("parametricRimLiftFactor", 0.0),
        rim_lighting: factor("rimLightingMixFactor", 1.0),
        ..Toon::default()
    };
    let on_screen = mtoon["outlineWidthMode"] == "screenCoordinates";
    let outline = (on_screen || mtoon["outlineWidthMode"] == "worldCoordinates").then(|| FileOutline {
        on_screen,
        width: factor("outlineWidthFactor", 0.0),
        color: color("outlineColorFactor", 0.0),
        light_mix: factor("outlineLightingMixFactor", 1.0),
        mask_channel: channel(1),
    });
    let motion = UvMotion {
        scroll: Vec2::new(factor("uvAnimationScrollXSpeedFactor", 0.0), factor("uvAnimationScrollYSpeedFactor", 0.0)),
        turn: factor("uvAnimationRotationSpeedFactor", 0.0),
        mask_channel: channel(2),
    };
    material.mtoon = Some(Box::new(MToon {
        toon,
        shade: color("shadeColorFactor", 0.0),
        rim_color: color("parametricRimColorFactor", 0.0),
        matcap_color: color("matcapFactor", 1.0),
        shift_scale: number(&mtoon["shadingShiftTexture"]["scale"], 1.0),
        motion,
        outline,
    }));
    // It is marked unlit only for readers that do not know MToon, which has no use for these two maps.
    (material.unlit, material.metallic) = (false, 0.0);
    for (slot, key) in [
        (Slot::MetallicRoughness, ""),
        (Slot::Occlusion, ""),
        (Slot::Shade, "shadeMultiplyTexture"),
        (Slot::Shift, "shadingShiftTexture"),
        (Slot::Rim, "rimMultiplyTexture"),
        (Slot::Matcap, "matcapTexture"),
        (Slot::MotionMask, "uvAnimationMaskTexture"),
        (Slot::OutlineMask, "outlineWidthMultiplyTexture"),
    ] {
        material.textures[slot as usize] = textures.by_info(&mtoon[key])?;
    }
    Ok(())
}
