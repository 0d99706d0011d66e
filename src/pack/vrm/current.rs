//! Writes a material as VRM 1.0 has it.

use anyhow::Result;
use image::RgbaImage;
use serde_json::{Value, json};

use super::file::{File, number, numbers, set_or_remove, table};
use super::mtoon::{Change, as_grey};
use crate::scene::Alpha;

const EXTENSION: &str = "VRMC_materials_mtoon";

fn added(file: &mut File, pixels: Option<RgbaImage>) -> Result<Option<Value>> {
    pixels.map(|it| Ok(json!({ "index": file.add_image(it)? }))).transpose()
}

/// What glTF itself says of a material. A VRM 0.x has this too, for readers that know no more.
pub fn write_gltf(file: &mut File, material: &mut Value, change: &Change<'_>) -> Result<()> {
    if let Some(color) = change.of(|it| it.color) {
        table(material, "pbrMetallicRoughness")["baseColorFactor"] = numbers(color.to_array());
    }
    if let Some(image) = change.after.base_map.as_ref().filter(|it| !change.is_own_base_map(it)) {
        let texture = added(file, Some(image.pixels.clone()))?;
        set_or_remove(table(material, "pbrMetallicRoughness"), "baseColorTexture", texture);
    }
    if let Some((alpha, cutoff)) = change.of(|it| it.alpha) {
        material["alphaMode"] = ["OPAQUE", "MASK", "BLEND", "BLEND"][alpha as usize].into();
        set_or_remove(material, "alphaCutoff", (alpha == Alpha::Cutout).then(|| number(cutoff)));
    }
    change.of(|it| it.two_sided).inspect(|it| material["doubleSided"] = (*it).into());
    Ok(())
}

fn write_outline(file: &mut File, mtoon: &mut Value, change: &Change<'_>) -> Result<()> {
    if let Some(width) = change.of(|it| it.line_width) {
        let mode = width.map_or("none", |it| if it.0 { "screenCoordinates" } else { "worldCoordinates" });
        mtoon["outlineWidthMode"] = mode.into();
        width.inspect(|it| mtoon["outlineWidthFactor"] = number(it.1));
    }
    if let Some((color, mix)) = change.of(|it| it.line_color).flatten() {
        (mtoon["outlineColorFactor"], mtoon["outlineLightingMixFactor"]) = (numbers(color.to_array()), number(mix));
    }
    if let Some(mask) = change.of(|it| it.line_mask.clone()).filter(|_| change.after.line_width.is_some()) {
        let texture = added(file, mask.map(|(image, channel)| as_grey(&image, channel)))?;
        set_or_remove(mtoon, "outlineWidthMultiplyTexture", texture);
    }
    Ok(())
}

pub fn write(file: &mut File, index: usize, change: &Change<'_>) -> Result<()> {
    let mut material = file.json["materials"][index].take();
    write_gltf(file, &mut material, change)?;
    let base_map = material["pbrMetallicRoughness"].get("baseColorTexture").cloned();
    let mtoon = table(table(&mut material, "extensions"), EXTENSION);
    if change.before.is_none() {
        mtoon["specVersion"] = "1.0".into();
        file.declare(EXTENSION);
    }
    change.of(|it| it.shade).inspect(|it| mtoon["shadeColorFactor"] = numbers(it.to_array()));
    // A shade map that is not the file's own is the colour map.
    change
        .of(|it| it.shade_map.clone())
        .inspect(|it| set_or_remove(mtoon, "shadeMultiplyTexture", it.as_ref().and(base_map)));
    change.of(|it| it.border.0).inspect(|it| mtoon["shadingShiftFactor"] = number(-it));
    change.of(|it| it.border.1).inspect(|it| mtoon["shadingToonyFactor"] = number(1.0 - it));
    change.of(|it| it.rim_color).inspect(|it| mtoon["parametricRimColorFactor"] = numbers(it.to_array()));
    let rim_keys = ["parametricRimFresnelPowerFactor", "parametricRimLiftFactor", "rimLightingMixFactor"];
    for (place, key) in rim_keys.into_iter().enumerate() {
        change.of(|it| it.rim[place]).inspect(|it| mtoon[key] = number(*it));
    }
    if let Some(matcap) = change.of(|it| it.matcap.clone()) {
        set_or_remove(mtoon, "matcapTexture", added(file, matcap.map(|it| it.pixels.clone()))?);
    }
    let matcap_color = change.of(|it| it.matcap.as_ref().map(|_| it.matcap_color)).flatten();
    matcap_color.inspect(|it| mtoon["matcapFactor"] = numbers(it.to_array()));
    write_outline(file, mtoon, change)?;
    file.json["materials"][index] = material;
    Ok(())
}
