//! glTF materials, textures and images.

use std::sync::Arc;

use anyhow::Result;
use glam::{Affine2, Vec3};
use rayon::prelude::*;
use serde_json::Value;

use super::buffers::read_uri;
use super::{Document, Source, item, list, mtoon, number, numbers, whole};
use crate::asset::import::{clay, decode_image};
use crate::asset::{Image, Material, Slot, TextureUse, Wrap};
use crate::scene::Alpha;

pub struct Textures<'a> {
    json: &'a Value,
    images: Vec<Option<Arc<Image>>>,
}

/// The file's materials, then one for primitives with none, then one for those with only vertex colours.
pub fn convert_all(document: &Document<'_>, source: &mut Source<'_>) -> Result<Vec<Material>> {
    let textures = Textures { json: document.json, images: images(document, source) };
    let materials = list(&document.json["materials"]).iter().enumerate().map(|(index, description)| {
        let mut material = convert(description, &textures)?;
        mtoon::apply(
            &mut material,
            description,
            &document.json["extensions"]["VRM"]["materialProperties"][index],
            &textures,
        )?;
        Ok(material)
    });
    materials.chain([Ok(clay()), Ok(Material::named("vertex colours"))]).collect()
}

fn images(document: &Document<'_>, source: &mut Source<'_>) -> Vec<Option<Arc<Image>>> {
    let read = |(index, image): (usize, &Value)| {
        let uri = image["uri"].as_str();
        let name = uri.filter(|uri| !uri.starts_with("data:")).map_or_else(|| format!("image {index}"), str::to_owned);
        let bytes =
            uri.map_or_else(|| Ok(document.view(&image["bufferView"])?.0.to_vec()), |uri| read_uri(uri, source));
        (name, bytes)
    };
    let files: Vec<(String, Result<Vec<u8>>)> = list(&document.json["images"]).iter().enumerate().map(read).collect();
    let decoded: Vec<_> = files.into_par_iter().map(|(name, bytes)| decode_image(&bytes?, &name)).collect();
    decoded.into_iter().map(|image| source.usable(image)).collect()
}

impl Textures<'_> {
    pub fn by_index(&self, index: &Value) -> Result<Option<TextureUse>> {
        if index.is_null() {
            return Ok(None);
        }
        let (_, texture) = item(self.json, "textures", index)?;
        let extensions = &texture["extensions"];
        let sources = [&extensions["EXT_texture_webp"], &extensions["KHR_texture_basisu"], texture];
        let image = sources.into_iter().find_map(|it| self.images.get(whole(&it["source"])?)?.clone());
        let sampler = whole(&texture["sampler"]).map_or(&Value::Null, |index| &self.json["samplers"][index]);
        let wrap = ["wrapS", "wrapT"].map(|key| match whole(&sampler[key]) {
            Some(33071) => Wrap::Clamp,
            Some(33648) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        Ok(image.map(|image| TextureUse { wrap, nearest: sampler["magFilter"] == 9728, ..TextureUse::plain(image) }))
    }

    pub fn by_info(&self, info: &Value) -> Result<Option<TextureUse>> {
        let moved = &info["extensions"]["KHR_texture_transform"];
        let (scale, offset) = (numbers(&moved["scale"], [1.0; 2]), numbers(&moved["offset"], [0.0; 2]));
        let transform =
            Affine2::from_scale_angle_translation(scale.into(), -number(&moved["rotation"], 0.0), offset.into());
        let second_uvs = whole(&moved["texCoord"]).or(whole(&info["texCoord"])) == Some(1);
        Ok(self.by_index(&info["index"])?.map(|texture| TextureUse { transform, second_uvs, ..texture }))
    }
}

fn convert(from: &Value, textures: &Textures<'_>) -> Result<Material> {
    let (pbr, extensions) = (&from["pbrMetallicRoughness"], &from["extensions"]);
    let glossy = &extensions["KHR_materials_pbrSpecularGlossiness"];
    let (color, base, metallic, roughness) = if glossy.is_object() {
        (&glossy["diffuseFactor"], &glossy["diffuseTexture"], 0.0, 1.0 - 0.7 * number(&glossy["glossinessFactor"], 1.0))
    } else {
        let factor = |key: &str| number(&pbr[key], 1.0);
        (&pbr["baseColorFactor"], &pbr["baseColorTexture"], factor("metallicFactor"), factor("roughnessFactor"))
    };
    let mut material = Material {
        color: numbers(color, [1.0; 4]).into(),
        emissive: Vec3::from(numbers(&from["emissiveFactor"], [0.0; 3]))
            * number(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0),
        metallic,
        roughness,
        normal_scale: number(&from["normalTexture"]["scale"], 1.0),
        occlusion_strength: number(&from["occlusionTexture"]["strength"], 1.0),
        alpha: match from["alphaMode"].as_str() {
            Some("MASK") => Alpha::Cutout,
            Some("BLEND") => Alpha::Blend,
            _ => Alpha::Opaque,
        },
        cutoff: number(&from["alphaCutoff"], 0.5),
        two_sided: from["doubleSided"] == true,
        unlit: extensions["KHR_materials_unlit"].is_object(),
        ..Material::named(from["name"].as_str().unwrap_or_default())
    };
    for (slot, info) in [
        (Slot::Base, base),
        (Slot::Normal, &from["normalTexture"]),
        (Slot::MetallicRoughness, &pbr["metallicRoughnessTexture"]),
        (Slot::Occlusion, &from["occlusionTexture"]),
        (Slot::Emissive, &from["emissiveTexture"]),
    ] {
        material.textures[slot as usize] = textures.by_info(info)?;
    }
    // Without its map, an emissive factor would light the whole surface.
    if from["emissiveTexture"].is_object() && material.textures[Slot::Emissive as usize].is_none() {
        material.emissive = Vec3::ZERO;
    }
    Ok(material)
}
