//! A VRM's own JSON and data, to be changed and framed again.

use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use serde_json::{Value, json};

use crate::files;
use crate::pack::glb::{append, framed};
use crate::pack::looks::png;

pub struct File {
    pub json: Value,
    binary: Vec<u8>,
    /// The images that have been added, and their textures.
    added: Vec<(RgbaImage, usize)>,
}

/// A table under a key. Whatever else is there gives way to an empty one.
pub fn table<'a>(parent: &'a mut Value, key: &str) -> &'a mut Value {
    if !parent[key].is_object() {
        parent[key] = json!({});
    }
    &mut parent[key]
}

/// `None` takes the key out.
pub fn set_or_remove(table: &mut Value, key: &str, value: Option<Value>) {
    match value {
        Some(value) => table[key] = value,
        None => drop(table.as_object_mut().map(|it| it.shift_remove(key))),
    }
}

/// With the digits of an f32, and no more.
pub fn number(value: f32) -> Value {
    value.to_string().parse::<f64>().unwrap_or_default().into()
}

pub fn numbers(values: impl IntoIterator<Item = f32>) -> Value {
    values.into_iter().map(number).collect()
}

impl File {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let glb =
            gltf::Glb::from_slice(files::without_bom(bytes)).context("it is not a binary glTF, as a VRM must be")?;
        let json: Value = serde_json::from_str(String::from_utf8_lossy(&glb.json).trim_end_matches('\0'))?;
        ensure!(json["buffers"][0].is_object() && json["buffers"][0]["uri"].is_null(), "its data lies in another file");
        Ok(Self { json, binary: glb.bin.unwrap_or_default().into(), added: Vec::new() })
    }

    /// Gives its texture's index.
    pub fn add_image(&mut self, pixels: RgbaImage) -> Result<usize> {
        if let Some((_, texture)) = self.added.iter().find(|it| it.0 == pixels) {
            return Ok(*texture);
        }
        let bytes = png(pixels.clone(), false)?;
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        let image = json!({ "bufferView": append(&mut self.json["bufferViews"], view), "mimeType": "image/png" });
        let source = append(&mut self.json["images"], image);
        // Some readers of VRM 0.x cannot do without a sampler.
        let sampler = append(&mut self.json["samplers"], json!({ "magFilter": 9729, "minFilter": 9987 }));
        let texture = append(&mut self.json["textures"], json!({ "source": source, "sampler": sampler }));
        self.added.push((pixels, texture));
        Ok(texture)
    }

    pub fn declare(&mut self, extension: &str) {
        if !self.json["extensionsUsed"].as_array().is_some_and(|all| all.iter().any(|it| it == extension)) {
            append(&mut self.json["extensionsUsed"], extension.into());
        }
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        framed(serde_json::to_vec(&self.json)?, self.binary)
    }
}
