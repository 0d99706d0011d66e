//! Reads a game's own material in the terms of a look's shaders.

use bevy::math::Affine2;
use bevy::mesh::UvChannel;
use bevy::prelude::*;

use crate::look::MaterialEntry;
use crate::material::LookMaterial;

fn maps_of(own: &StandardMaterial) -> [(&'static str, &Option<Handle<Image>>, &UvChannel); 5] {
    [
        ("base", &own.base_color_texture, &own.base_color_channel),
        ("normal", &own.normal_map_texture, &own.normal_map_channel),
        ("finish", &own.metallic_roughness_texture, &own.metallic_roughness_channel),
        ("occlusion", &own.occlusion_texture, &own.occlusion_channel),
        ("emission", &own.emissive_texture, &own.emissive_channel),
    ]
}

/// Each fact that holds switches on some of a shader's code.
pub(crate) fn holds(fact: &str, own: &StandardMaterial, mesh: &Mesh) -> bool {
    let has_map = |slot: &str| maps_of(own).iter().any(|it| it.0.eq_ignore_ascii_case(slot) && it.1.is_some());
    match fact.trim_start_matches("OWN_") {
        "EMISSION" => own.emissive.to_vec3() != Vec3::ZERO,
        "UV_TRANSFORM" => {
            own.uv_transform != Affine2::IDENTITY || maps_of(own).iter().any(|it| *it.2 == UvChannel::Uv1)
        }
        "CUTOUT" => matches!(own.alpha_mode, AlphaMode::Mask(_) | AlphaMode::AlphaToCoverage),
        "BLEND" => matches!(own.alpha_mode, AlphaMode::Blend | AlphaMode::Premultiplied | AlphaMode::Multiply),
        "ADD" => own.alpha_mode == AlphaMode::Add,
        "TWO_SIDED" => own.cull_mode.is_none(),
        "VERTEX_COLORS" | "MESH_COLORS" => mesh.contains_attribute(Mesh::ATTRIBUTE_COLOR),
        "FACETS" => !mesh.contains_attribute(Mesh::ATTRIBUTE_NORMAL),
        other => other.strip_suffix("_MAP").is_some_and(has_map),
    }
}

/// Gives a material whatever its look keeps of the game's own. The look's colour and opacity multiply the game's.
pub(crate) fn keep(material: &mut LookMaterial, entry: &MaterialEntry, own: &StandardMaterial) {
    let color = own.base_color.to_linear();
    let (tint, [opacity]) = (Vec3::from(material.get("surface_color")), material.get("surface_opacity"));
    let mut set = |name: &str, values: &[f32]| entry.kept.contains(name).then(|| material.set(name, values));
    set("surface_color", &(tint * color.to_vec3()).to_array());
    set("surface_opacity", &[opacity * color.alpha]);
    set("surface_cutoff", &[if let AlphaMode::Mask(cutoff) = own.alpha_mode { cutoff } else { 0.5 }]);
    set("surface_emission", &own.emissive.to_f32_array_no_alpha());
    set("surface_metallic", &[own.metallic]);
    set("surface_roughness", &[own.perceptual_roughness]);
    set("normal_strength", &[1.0]);
    set("occlusion_strength", &[1.0]);
    for (slot, _, channel) in maps_of(own) {
        let set_of_uvs = f32::from(*channel == UvChannel::Uv1);
        set(&format!("{slot}_transform"), &own.uv_transform.matrix2.to_cols_array());
        set(&format!("{slot}_offset"), &own.uv_transform.translation.extend(set_of_uvs).to_array());
    }
    for (name, image) in maps_of(own).map(|(slot, image, _)| (format!("{slot}_map"), image)) {
        if entry.kept.contains(&name) {
            material.set_map(&name, image.as_ref());
        }
    }
}
