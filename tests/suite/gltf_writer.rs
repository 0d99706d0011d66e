//! Builds small glTF files for tests.

use glam::Vec3;
use serde_json::{Value, json};

pub struct Gltf {
    pub json: Value,
    pub bytes: Vec<u8>,
}

pub const QUAD: [[f32; 3]; 4] = [[-1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [1.0, -1.0, 0.0]];

pub fn push(list: &mut Value, item: Value) -> usize {
    let items = list.as_array_mut().unwrap();
    items.push(item);
    items.len() - 1
}

impl Gltf {
    fn empty() -> Self {
        let material = json!({ "pbrMetallicRoughness": {}, "extensions": { "KHR_materials_unlit": {} } });
        let meshes = json!([{ "primitives": [{ "attributes": {}, "material": 0 }] }]);
        let json = json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }], "meshes": meshes, "materials": [material], "accessors": [], "bufferViews": [] });
        Self { json, bytes: Vec::new() }
    }

    /// A strip of two triangles, 2 m wide, with `corners.png` upright on it.
    pub fn card() -> Self {
        let mut gltf = Self::empty();
        gltf.attribute("POSITION", &QUAD);
        gltf.attribute("TEXCOORD_0", &[[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]);
        gltf.primitive()["mode"] = json!(5);
        gltf.json["images"] = json!([{ "uri": "corners.png" }]);
        gltf.json["textures"] = json!([{ "source": 0 }]);
        gltf.material()["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
        gltf
    }

    /// A red box with hard edges, and its corners.
    pub fn block(size: Vec3) -> (Self, Vec<[f32; 3]>) {
        let faces = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).flat_map(|out| {
            let (across, up) = (Vec3::new(out.y, out.z, out.x), out.cross(Vec3::new(out.y, out.z, out.x)));
            [0, 1, 2, 2, 1, 3]
                .map(|corner| ((out + across * QUAD[corner][0] + up * QUAD[corner][1]) * size / 2.0).to_array())
        });
        let (mut gltf, corners) = (Self::empty(), faces.collect::<Vec<_>>());
        gltf.attribute("POSITION", &corners);
        gltf.material()["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 0, 0, 1]);
        (gltf, corners)
    }

    /// A plain card that faces +Z, with these keys of MToon.
    pub fn mtoon(keys: Value) -> Self {
        let mut gltf = Self::card();
        *gltf.material() = json!({ "name": "skin", "extensions": { "VRMC_materials_mtoon": keys } });
        gltf
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn material(&mut self) -> &mut Value {
        &mut self.json["materials"][0]
    }

    /// Views are deliberately left unaligned.
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        self.bytes.push(0);
        let view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        push(&mut self.json["bufferViews"], view)
    }

    pub fn typed<T: bytemuck::Pod, const N: usize>(&mut self, code: u32, values: &[[T; N]]) -> usize {
        let (view, kind) = (
            self.view(bytemuck::cast_slice(values.as_flattened())),
            if N == 1 { "SCALAR".into() } else { format!("VEC{N}") },
        );
        push(
            &mut self.json["accessors"],
            json!({ "bufferView": view, "componentType": code, "count": values.len(), "type": kind }),
        )
    }

    pub fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        self.typed(5126, values)
    }

    pub fn attribute<const N: usize>(&mut self, name: &str, values: &[[f32; N]]) {
        self.primitive()["attributes"][name] = self.floats(values).into();
    }

    /// A clip with keys at 0 and 2 seconds.
    pub fn animate<const N: usize>(&mut self, node: usize, path: &str, interpolation: &str, values: &[[f32; N]]) {
        let sampler = json!({ "input": self.floats(&[[0.0], [2.0]]), "output": self.floats(values), "interpolation": interpolation });
        self.json["animations"] = json!([{ "name": "move", "samplers": [sampler], "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }] }]);
    }

    pub fn text(&self) -> String {
        let (mut json, data) =
            (self.json.clone(), base64::Engine::encode(&base64::prelude::BASE64_STANDARD, &self.bytes));
        json["buffers"] =
            json!([{ "byteLength": self.bytes.len(), "uri": format!("data:application/octet-stream;base64,{data}") }]);
        json.to_string()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        let chunk = |kind: &[u8], mut bytes: Vec<u8>| {
            bytes.resize(bytes.len().next_multiple_of(4), b' ');
            [&(bytes.len() as u32).to_le_bytes(), kind, &bytes].concat()
        };
        let body = [chunk(b"JSON", json.to_string().into()), chunk(b"BIN\0", self.bytes.clone())].concat();
        [b"glTF\x02\0\0\0", &(body.len() as u32 + 12).to_le_bytes()[..], &body].concat()
    }
}
