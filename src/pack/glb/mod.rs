//! Writes binary glTF. The `gltf` crate validates the document and frames it.

pub mod animation;
pub mod material;
mod mesh;
pub mod model;
pub mod rig;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use glam::{Quat, Vec3};
use serde_json::{Value, json};

pub use self::mesh::Primitive;
use super::request::Engine;

const FLOAT: u32 = 5126;
const VERTICES: u32 = 34962;

pub struct Glb {
    json: Value,
    binary: Vec<u8>,
    roots: Vec<usize>,
    extensions: BTreeSet<&'static str>,
    most_joints: usize,
}

/// A node's name and transform.
pub fn placed(name: &str, translation: Vec3, rotation: Quat, scale: Vec3) -> Value {
    let rotation = Some(rotation.normalize()).filter(|it| it.is_finite()).unwrap_or_default();
    json!({ "name": name, "translation": translation.to_array(), "rotation": rotation.to_array(), "scale": scale.to_array() })
}

pub fn append(list: &mut Value, item: Value) -> usize {
    let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
    items.push(item);
    let place = items.len() - 1;
    *list = Value::Array(items);
    place
}

impl Glb {
    pub fn new(engine: Engine) -> Self {
        let json = json!({ "asset": { "version": "2.0", "generator": "shadelab" } });
        Self {
            json,
            binary: Vec::new(),
            roots: Vec::new(),
            extensions: BTreeSet::new(),
            most_joints: engine.most_joints(),
        }
    }

    /// Adds to a top-level list, and gives the item's index.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    pub fn node(&mut self, parent: Option<usize>, node: Value) -> usize {
        let index = self.add("nodes", node);
        match parent {
            Some(parent) => drop(append(&mut self.json["nodes"][parent]["children"], index.into())),
            None => self.roots.push(index),
        }
        index
    }

    /// Declares an extension, and gives its name back.
    pub fn using(&mut self, extension: &'static str) -> &'static str {
        self.extensions.insert(extension);
        extension
    }

    pub fn extend(&mut self, extension: &'static str, value: Value) {
        let name = self.using(extension);
        self.json["extensions"][name] = value;
    }

    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    /// An accessor of items that are each `width` numbers.
    fn floats(&mut self, numbers: &[f32], width: usize, target: Option<u32>) -> usize {
        let mut accessor = float_accessor(numbers.len() / width, numbers, width);
        accessor["bufferView"] = self.view(bytemuck::cast_slice(numbers), target).into();
        self.add("accessors", accessor)
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        let scene = if self.roots.is_empty() { json!({}) } else { json!({ "nodes": self.roots }) };
        self.json["scene"] = self.add("scenes", scene).into();
        if !self.binary.is_empty() {
            self.add("buffers", json!({ "byteLength": self.binary.len() }));
        }
        if !self.extensions.is_empty() {
            self.json["extensionsUsed"] = json!(self.extensions);
        }
        let text = serde_json::to_vec(&self.json)?;
        gltf::Document::from_json(gltf::json::Root::from_slice(&text)?)?;
        framed(text, self.binary)
    }
}

pub fn framed(json: Vec<u8>, binary: Vec<u8>) -> Result<Vec<u8>> {
    let length = u32::try_from(json.len() + binary.len() + 32);
    ensure!(length.is_ok(), "a model of the pack would pass glTF's limit of 4 GB");
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: length? };
    let bin = Some(binary).filter(|it| !it.is_empty()).map(Into::into);
    Ok(gltf::Glb { header, json: json.into(), bin }.to_vec()?)
}

/// With the bounds of `numbers`, which positions and times must have.
fn float_accessor(count: usize, numbers: &[f32], width: usize) -> Value {
    let kind = match width {
        1 => "SCALAR".into(),
        16 => "MAT4".into(),
        _ => format!("VEC{width}"),
    };
    let mut accessor = json!({ "componentType": FLOAT, "type": kind, "count": count });
    if width == 1 || width == 3 {
        let bound = |pick: fn(f32, f32) -> f32| {
            Vec::from_iter((0..width).map(|at| numbers.iter().skip(at).step_by(width).copied().reduce(pick)))
        };
        (accessor["min"], accessor["max"]) = (json!(bound(f32::min)), json!(bound(f32::max)));
    }
    accessor
}
