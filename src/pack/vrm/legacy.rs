//! Writes a material as VRM 0.x has it: as the properties of a Unity shader. `asset/import/gltf/vrm0.rs` goes the other way.

use anyhow::{Context, Result};
use glam::Vec4;
use image::RgbaImage;
use serde_json::{Value, json};

use super::current::write_gltf;
use super::file::{File, number, numbers, set_or_remove, table};
use super::mtoon::{Change, as_grey};
use crate::asset::mips::{decode_color, encode_color};
use crate::scene::{Alpha, srgb_from_linear};

struct Properties(Value);

impl Properties {
    fn float(&mut self, name: &str, value: f32) {
        table(&mut self.0, "floatProperties")[name] = number(value);
    }

    fn color(&mut self, name: &str, linear: Vec4) {
        table(&mut self.0, "vectorProperties")[name] =
            numbers(linear.truncate().map(srgb_from_linear).extend(linear.w).to_array());
    }

    fn texture(&mut self, name: &str, index: Option<Value>) {
        set_or_remove(table(&mut self.0, "textureProperties"), name, index);
    }

    fn image(&mut self, name: &str, file: &mut File, pixels: Option<RgbaImage>) -> Result<()> {
        self.texture(name, pixels.map(|it| file.add_image(it)).transpose()?.map(Value::from));
        Ok(())
    }

    /// Of some keywords that rule each other out, the one at `chosen` is switched on.
    fn keyword(&mut self, names: &[&str], chosen: Option<usize>) {
        for (place, name) in names.iter().enumerate() {
            set_or_remove(table(&mut self.0, "keywordMap"), name, (chosen == Some(place)).then_some(true.into()));
        }
    }

    fn set_alpha(&mut self, alpha: Alpha, cutoff: f32) {
        let mode = (alpha as usize).min(2);
        self.keyword(&["_ALPHATEST_ON", "_ALPHABLEND_ON"], mode.checked_sub(1));
        self.0["renderQueue"] = [2000, 2450, 3000][mode].into();
        table(&mut self.0, "tagMap")["RenderType"] = ["Opaque", "TransparentCutout", "Transparent"][mode].into();
        // Unity's numbers for one and zero, or for alpha and one minus alpha.
        let [source, destination, writes_depth] = if mode < 2 { [1.0, 0.0, 1.0] } else { [5.0, 10.0, 0.0] };
        let floats =
            [("_SrcBlend", source), ("_DstBlend", destination), ("_ZWrite", writes_depth), ("_Cutoff", cutoff)];
        floats.into_iter().chain([("_BlendMode", mode as f32)]).for_each(|(name, value)| self.float(name, value));
    }

    fn set_outline(&mut self, file: &mut File, change: &Change<'_>) -> Result<()> {
        if let Some(width) = change.of(|it| it.line_width) {
            self.keyword(&["MTOON_OUTLINE_WIDTH_WORLD", "MTOON_OUTLINE_WIDTH_SCREEN"], width.map(|it| it.0.into()));
            self.float("_OutlineWidthMode", width.map_or(0.0, |it| 1.0 + f32::from(it.0)));
            self.float("_OutlineCullMode", 1.0);
            width.inspect(|(on_screen, width)| {
                self.float("_OutlineWidth", width * if *on_screen { 200.0 } else { 100.0 })
            });
            // Past this distance a line on screen would thin.
            width.filter(|it| it.0).inspect(|_| self.float("_OutlineScaledMaxDistance", 10.0));
        }
        if let Some(color) = change.of(|it| it.line_color) {
            let is_lit = color.map(|it| it.1 > 0.0);
            self.keyword(&["MTOON_OUTLINE_COLOR_FIXED", "MTOON_OUTLINE_COLOR_MIXED"], is_lit.map(usize::from));
            if let Some((color, mix)) = color {
                self.color("_OutlineColor", color.extend(1.0));
                self.float("_OutlineColorMode", f32::from(mix > 0.0));
                self.float("_OutlineLightingMix", mix);
            }
        }
        let mask = change.of(|it| it.line_mask.clone()).filter(|_| change.after.line_width.is_some());
        mask.map_or(Ok(()), |it| {
            self.image("_OutlineWidthTexture", file, it.map(|(image, channel)| as_grey(&image, channel)))
        })
    }
}

/// What an MToon material needs of a material that was another shader's.
fn begun(gltf: &Value, change: &Change<'_>) -> Properties {
    let mut own = Properties(json!({ "name": gltf["name"].as_str().unwrap_or_default(), "shader": "VRM/MToon" }));
    own.float("_MToonVersion", 38.0);
    table(&mut own.0, "vectorProperties")["_MainTex"] = json!([0, 0, 1, 1]);
    own.0["vectorProperties"]["_EmissionColor"] = numbers(change.own.emissive.extend(1.0).to_array());
    own.texture("_MainTex", gltf["pbrMetallicRoughness"]["baseColorTexture"].get("index").cloned());
    own.texture("_EmissionMap", gltf["emissiveTexture"].get("index").cloned());
    own.texture("_BumpMap", gltf["normalTexture"].get("index").cloned());
    own.keyword(&["_NORMALMAP"], gltf["normalTexture"].is_object().then_some(0));
    own
}

pub fn write(file: &mut File, index: usize, change: &Change<'_>) -> Result<()> {
    let mut gltf = file.json["materials"][index].take();
    write_gltf(file, &mut gltf, change)?;
    let listed = file.json["extensions"]["VRM"]["materialProperties"].get(index).filter(|it| it.is_object());
    let listed = listed.with_context(|| format!("the VRM has no properties for its material {}", change.own.name))?;
    let mut own = if change.before.is_some() { Properties(listed.clone()) } else { begun(&gltf, change) };
    let base_map = gltf["pbrMetallicRoughness"]["baseColorTexture"].get("index").cloned();
    let is_replaced = change.after.base_map.as_ref().is_some_and(|it| !change.is_own_base_map(it));
    let base_map = listed["textureProperties"].get("_MainTex").filter(|_| !is_replaced).cloned().or(base_map);
    if change.of(|it| it.base_map.clone()).is_some() {
        own.texture("_MainTex", base_map.clone());
        listed["vectorProperties"]
            .get("_MainTex")
            .inspect(|it| table(&mut own.0, "vectorProperties")["_MainTex"] = (*it).clone());
    }
    change.of(|it| it.color).inspect(|it| own.color("_Color", *it));
    change.of(|it| it.alpha).inspect(|(alpha, cutoff)| own.set_alpha(*alpha, *cutoff));
    change.of(|it| it.two_sided).inspect(|it| own.float("_CullMode", if *it { 0.0 } else { 2.0 }));
    change.of(|it| it.shade).inspect(|it| own.color("_ShadeColor", it.extend(1.0)));
    change.of(|it| it.shade_map.clone()).inspect(|it| own.texture("_ShadeTexture", it.as_ref().and(base_map)));
    if let Some((border, half_blur)) = change.of(|it| it.border) {
        let start = (border - half_blur).clamp(-1.0, 0.999);
        own.float("_ShadeShift", start);
        own.float("_ShadeToony", (1.0 - 2.0 * half_blur / (1.0 - start)).max(0.0));
    }
    change.of(|it| it.takes_shadows).inspect(|it| own.float("_ReceiveShadowRate", f32::from(*it)));
    change.of(|it| it.rim_color).inspect(|it| own.color("_RimColor", it.extend(1.0)));
    for (place, name) in ["_RimFresnelPower", "_RimLift", "_RimLightingMix"].into_iter().enumerate() {
        change.of(|it| it.rim[place]).inspect(|it| own.float(name, *it));
    }
    // This version has no colour for a matcap, so it goes into the image.
    if let Some((matcap, color)) = change.of(|it| (it.matcap.clone(), it.matcap_color)) {
        let mut pixels = matcap.map(|it| it.pixels.clone());
        let texels = pixels.iter_mut().flat_map(|it| it.pixels_mut());
        texels.for_each(|texel| texel.0 = encode_color(decode_color(texel.0) * color.extend(1.0)));
        own.image("_SphereAdd", file, pixels)?;
    }
    own.set_outline(file, change)?;
    (file.json["materials"][index], file.json["extensions"]["VRM"]["materialProperties"][index]) = (gltf, own.0);
    Ok(())
}
