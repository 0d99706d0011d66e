//! MToon, as inputs to the one toon model. A VRM 0.x material is first restated in VRM 1.0's terms.

use anyhow::Result;
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use super::json::{number, numbers, whole};
use super::textures::Textures;
use crate::asset::{FileOutline, MToon, Material, Slot, UvMotion};
use crate::scene::{Alpha, Toon, linear_from_srgb};

/// Set by [`restated`], because 0.x reads both its masks from red where 1.0 has green and blue.
const MASKS_ARE_RED: &str = "masksAreRed";
/// Likewise, for a setting that 1.0 dropped.
const SHADOW_RATE: &str = "shadowRate";
/// Half of the span of n·l that a softness of 1 blurs.
const BLUR_OF_SOFTNESS: f32 = 0.44;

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
    let writes_depth = material.alpha == Alpha::Blend && mtoon["transparentWithZWrite"] == true;
    let offset = factor("renderQueueOffsetNumber", 0.0) as i32;
    material.mtoon = Some(Box::new(MToon {
        toon,
        shade: color("shadeColorFactor", 0.0),
        rim_color: color("parametricRimColorFactor", 0.0),
        matcap_color: color("matcapFactor", 1.0),
        shift_scale: number(&mtoon["shadingShiftTexture"]["scale"], 1.0),
        motion,
        writes_depth,
        // All that write depth come before all that do not.
        queue: offset.clamp(-1000, 1000) - if writes_depth { 2001 } else { 0 },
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

/// The glTF material that VRM 0.x's `properties` stand for, if they are MToon's. What they leave out stays as in `gltf`.
pub fn restated(gltf: &Value, properties: &Value) -> Option<Value> {
    let mut material = Some(gltf.clone()).filter(|it| it.is_object() && properties["shader"] == "VRM/MToon")?;
    let float = |name: &str, absent: f32| number(&properties["floatProperties"][name], absent);
    let vector = |name: &str| &properties["vectorProperties"][name];
    let color = |name: &str, absent: [f32; 4]| {
        let [red, green, blue, alpha] = numbers(vector(name), absent);
        [linear_from_srgb(red), linear_from_srgb(green), linear_from_srgb(blue), alpha]
    };
    // Every map but the matcap is placed as the main one is. Unity's v points up.
    let [left, bottom, wide, tall] = numbers(vector("_MainTex"), [0.0, 0.0, 1.0, 1.0]);
    let placing = json!({ "KHR_texture_transform": { "offset": [left, 1.0 - tall - bottom], "scale": [wide, tall] } });
    let index = |name: &str| whole(&properties["textureProperties"][name]);
    let texture = |name: &str| index(name).map(|index| json!({ "index": index, "extensions": placing }));
    let has = |keyword: &str| properties["keywordMap"][keyword] == true;

    let own = &gltf["pbrMetallicRoughness"];
    let base_color =
        if vector("_Color").is_array() { json!(color("_Color", [1.0; 4])) } else { own["baseColorFactor"].clone() };
    let base_texture = texture("_MainTex").unwrap_or(own["baseColorTexture"].clone());
    material["pbrMetallicRoughness"] = json!({ "baseColorFactor": base_color, "baseColorTexture": base_texture });
    if let Some(normal) = texture("_BumpMap") {
        material["normalTexture"] = normal;
        material["normalTexture"]["scale"] = float("_BumpScale", 1.0).into();
    }
    let mut strength = gltf["extensions"]["KHR_materials_emissive_strength"].clone();
    if vector("_EmissionColor").is_array() {
        // Unlike the others, this colour is stored linear.
        (material["emissiveFactor"], strength) = (vector("_EmissionColor").clone(), Value::Null);
        material["emissiveTexture"] = texture("_EmissionMap").into();
    }
    if has("_ALPHABLEND_ON") || has("_ALPHATEST_ON") {
        material["alphaMode"] = if has("_ALPHABLEND_ON") { "BLEND" } else { "MASK" }.into();
        material["alphaCutoff"] = float("_Cutoff", 0.5).into();
    }
    material["doubleSided"] = (float("_CullMode", if gltf["doubleSided"] == true { 0.0 } else { 2.0 }) == 0.0).into();

    // In 0.x the border runs from the shift toward 1, and `toony` narrows it from that end.
    let (start, toony) = (float("_ShadeShift", 0.0), float("_ShadeToony", 0.9));
    let half_blur = (1.0 - start) * (1.0 - toony) / 2.0;
    let (width_mode, writes_depth) = (float("_OutlineWidthMode", 0.0) as usize, float("_ZWrite", 0.0) == 1.0);
    let usual_queue = if writes_depth { 2501.0 } else { 3000.0 };
    let mtoon = json!({
        MASKS_ARE_RED: true,
        SHADOW_RATE: float("_ReceiveShadowRate", 1.0),
        "transparentWithZWrite": writes_depth,
        "renderQueueOffsetNumber": number(&properties["renderQueue"], usual_queue) - usual_queue,
        "shadeColorFactor": color("_ShadeColor", [0.97, 0.81, 0.86, 1.0]),
        "shadeMultiplyTexture": texture("_ShadeTexture"),
        "shadingShiftFactor": -(start + half_blur),
        "shadingToonyFactor": 1.0 - half_blur,
        "matcapTexture": index("_SphereAdd").map(|index| json!({ "index": index })),
        "parametricRimColorFactor": color("_RimColor", [0.0; 4]),
        "parametricRimFresnelPowerFactor": float("_RimFresnelPower", 1.0),
        "parametricRimLiftFactor": float("_RimLift", 0.0),
        "rimMultiplyTexture": texture("_RimTexture"),
        "rimLightingMixFactor": float("_RimLightingMix", 0.0),
        "outlineWidthMode": (["none", "worldCoordinates", "screenCoordinates"].get(width_mode)),
        "outlineWidthFactor": float("_OutlineWidth", 0.0) / if width_mode == 2 { 200.0 } else { 100.0 },
        "outlineWidthMultiplyTexture": texture("_OutlineWidthTexture"),
        "outlineColorFactor": color("_OutlineColor", [0.0; 4]),
        "outlineLightingMixFactor": float("_OutlineColorMode", 0.0) * float("_OutlineLightingMix", 1.0),
        "uvAnimationMaskTexture": texture("_UvAnimMaskTexture"),
        "uvAnimationScrollXSpeedFactor": float("_UvAnimScrollX", 0.0),
        "uvAnimationScrollYSpeedFactor": -float("_UvAnimScrollY", 0.0),
        // It counts whole turns.
        "uvAnimationRotationSpeedFactor": float("_UvAnimRotation", 0.0) * std::f32::consts::TAU,
    });
    material["extensions"] = json!({ "VRMC_materials_mtoon": mtoon, "KHR_materials_emissive_strength": strength });
    Some(material)
}
