//! The materials and textures of FBX and OBJ files.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::Source;
use crate::asset::{Image, Material, Slot, TextureUse, Wrap, files};
use crate::scene::Alpha;

/// Joins every MTL file that an OBJ names. ufbx alone would read just one, and only from the path as written.
pub fn read_libraries(obj: &[u8], source: &mut Source<'_>) -> Vec<u8> {
    let lines = obj.split(|byte| *byte == b'\n').filter_map(|line| line.trim_ascii_start().strip_prefix(b"mtllib"));
    let mut joined = Vec::new();
    for line in lines.collect::<std::collections::BTreeSet<&[u8]>>() {
        let line = String::from_utf8_lossy(line.trim_ascii());
        // A line is one name with spaces in it, or several names.
        let several = files::find_beside(source.path, &line).is_none()
            && line.split_whitespace().all(|name| files::extension(name.as_ref()) == "mtl");
        for name in if several { line.split_whitespace().collect() } else { vec![&*line] } {
            match source.read_beside(name) {
                Ok(bytes) => {
                    joined.extend(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).iter().chain(b"\n"))
                }
                Err(error) => source.warn(format!("material library {error:#}")),
            }
        }
    }
    joined
}

pub fn convert_all(scene: &ufbx::Scene, is_obj: bool, source: &mut Source<'_>) -> Vec<Material> {
    let mut images: FxHashMap<String, Option<Arc<Image>>> = FxHashMap::default();
    let mut texture = |map: &ufbx::MaterialMap| {
        let layered = map.texture.as_ref()?;
        let file: &ufbx::Texture = layered.file_textures.first()?;
        let name = [&file.relative_filename, &file.absolute_filename].into_iter().find(|name| !name.is_empty())?;
        let image = images.entry(name.to_string()).or_insert_with(|| match &*file.content {
            [] => source.image_beside(name),
            embedded => source.usable(super::decode_image(embedded, name)),
        });
        let wrap = [file.wrap_u, file.wrap_v]
            .map(|mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
        let [scale, shift] =
            [file.uv_transform.scale, file.uv_transform.translation].map(|it| super::fbx::vector(it).truncate());
        let transform = flip * Affine2::from_scale_angle_translation(scale, 0.0, shift) * flip;
        Some(TextureUse { wrap, transform, ..TextureUse::plain(image.clone()?) })
    };
    let convert = |from: &ufbx::Material| {
        let pbr = &from.pbr;
        let color = |map: &ufbx::MaterialMap| {
            Vec3::new(map.value_vec4.x as f32, map.value_vec4.y as f32, map.value_vec4.z as f32)
        };
        let number =
            |map: &ufbx::MaterialMap, absent: f32| if map.has_value { map.value_vec4.x as f32 } else { absent };
        let mut material = Material { name: from.element.name.to_string(), ..super::clay() };
        let base = texture(&pbr.base_color);
        // A colour map replaces the colour; exporters leave anything in the latter.
        if base.is_some() {
            material.color = glam::Vec4::ONE;
        } else if pbr.base_color.has_value && pbr.base_color.texture.is_none() {
            material.color = color(&pbr.base_color).extend(1.0);
        }
        let dissolve = ufbx::find_prop(&from.element.props, "obj|d").filter(|_| is_obj);
        material.color.w = dissolve.map_or(number(&pbr.opacity, 1.0), |it| it.value_vec4.x as f32);
        if base.as_ref().is_some_and(|it| it.image.pixels.pixels().any(|texel| texel[3] < 128)) {
            material.alpha = Alpha::Cutout;
        }
        // Several exporters write 0 to mean opaque.
        if material.color.w > 0.0 && material.color.w < 1.0 {
            material.alpha = Alpha::Blend;
        } else {
            material.color.w = 1.0;
        }
        material.metallic = number(&pbr.metalness, 0.0).clamp(0.0, 1.0);
        material.roughness = number(&pbr.roughness, 0.7).clamp(0.2, 1.0);
        material.textures[Slot::Emissive as usize] = texture(&pbr.emission_color);
        let glow = if pbr.emission_color.texture.is_some() {
            Vec3::from(glam::BVec3::splat(material.textures[Slot::Emissive as usize].is_some()))
        } else {
            color(&pbr.emission_color)
        };
        material.emissive = glow * number(&pbr.emission_factor, 1.0);
        material.textures[Slot::Base as usize] = base;
        // The same slot is used for grey bump maps, which are not normals.
        let is_bluish = |it: &TextureUse| it.image.pixels.pixels().any(|texel| texel[2] > texel[0].saturating_add(64));
        material.textures[Slot::Normal as usize] =
            texture(&pbr.normal_map).or_else(|| texture(&from.fbx.bump)).filter(is_bluish);
        material
    };
    (&scene.materials).into_iter().map(convert).collect()
}
