//! One of each kind of thing that can be drawn, and the files that they use.

use std::path::PathBuf;

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::asset::generate;
use crate::files::Store;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Model,
    Impostor,
    Quad,
    Particle,
    Beam,
}

/// Each is red, about 1.5 m across and a little off centre. A line is green.
#[derive(Clone)]
pub struct Drawable {
    pub name: String,
    pub kind: Kind,
    /// Settings with semicolons between them.
    pub keys: String,
    /// What should look the same, by another way through the renderer.
    pub twin: Option<Box<Drawable>>,
}

impl Drawable {
    fn new(name: &str, kind: Kind, keys: &str) -> Self {
        let start = match kind {
            Kind::Model | Kind::Impostor => "mesh=ball.gltf;scale=[1.5,1.5,1.5];position=[0.3,0.15,0];color=#ff0000",
            Kind::Quad => "mesh=quad;scale=[1.5,1.5,1.5];position=[0.3,0.15,0];color=#ff0000;billboard=true",
            Kind::Particle => {
                "rate=0.01;lifetime=100;size=[1.5,1.5];fade=[0,0];velocity=[0.2,0.1,0];color=#ff0000;color_end=#ff0000;texture=white.png"
            }
            Kind::Beam => "width=1;intensity=0.5;color=#ff0000",
        };
        Self { name: name.into(), kind, keys: format!("{start};{keys}"), twin: None }
    }

    fn like(self, kind: Kind, keys: &str) -> Self {
        Self { twin: Some(Self::new("twin", kind, keys).into()), ..self }
    }

    pub fn has(&self, setting: &str) -> bool {
        self.keys.contains(setting)
    }

    pub fn is_object(&self) -> bool {
        !matches!(self.kind, Kind::Particle | Kind::Beam)
    }

    /// Its shadow thins by degrees, which a test of its own measures.
    pub fn is_faded(&self) -> bool {
        self.is_object() && self.has("opacity=0.6") && !self.has("alpha=")
    }

    pub fn is_translucent(&self) -> bool {
        !self.is_object() || self.has("opacity") || self.has("alpha=add")
    }

    pub fn is_lit(&self) -> bool {
        self.is_object() || self.has("lit=true")
    }

    pub fn unlit(&self) -> &'static str {
        match self.kind {
            Kind::Particle => "it.lit=false",
            Kind::Beam => "",
            _ => "it.shading=unlit",
        }
    }
}

pub fn all() -> Vec<Drawable> {
    use Kind::*;
    const NUMBERS: &str = "toon={threshold=0.7,softness=1,linear=true}";
    const MAPS: &str = "toon={ramp='ramp-warm',matcap='matcap-gloss',matcap_color='#800000',rim_lighting=0}";
    let mut all = vec![
        Drawable::new("opaque mesh", Model, "shading=pbr"),
        Drawable::new("cut-out mesh", Model, "alpha=cutout;texture=hole.png"),
        // At 1, one of its facets has no area, and lavapipe gives the sample that it still covers a wild place.
        Drawable::new("flattened face", Model, "flatten=0.99;toon={face=true}"),
        Drawable::new("blended mesh", Model, "opacity=0.6"),
        Drawable::new("additive mesh", Model, "alpha=add"),
        Drawable::new("skinned mesh", Model, "mesh=skinned.gltf;scale=[0.75,0.75,0.75]").like(Model, ""),
        Drawable::new("blended quad", Quad, "alpha=blend;opacity=0.6;toon.steps=5")
            .like(Quad, "opacity=0.6;toon.steps=5"),
        Drawable::new("physical quad", Quad, "alpha=blend;opacity=0.6;shading=pbr")
            .like(Quad, "opacity=0.6;shading=pbr"),
        Drawable::new("particle", Particle, "opacity=0.6").like(Quad, "opacity=0.6;shading=unlit"),
        Drawable::new("lit particle", Particle, "opacity=0.6;lit=true"),
        Drawable::new("additive particle", Particle, "alpha=add;opacity=0.6;lit=true"),
        Drawable::new("beam", Beam, ""),
        Drawable::new("impostor", Impostor, "impostor=true").like(Model, ""),
        Drawable::new("toon quad", Quad, &format!("alpha=blend;opacity=0.6;{NUMBERS}"))
            .like(Quad, &format!("opacity=0.6;{NUMBERS}")),
        Drawable::new("toon impostor", Impostor, &format!("impostor=true;{MAPS}")).like(Model, MAPS),
    ];
    for mode in ["view-plane", "viewpoint", "axis", "ground"] {
        let keys = format!("billboard.mode={mode};alpha=cutout;texture=hole.png");
        all.push(Drawable::new(&format!("{mode} billboard"), Quad, &keys));
        let faded = format!("billboard.mode={mode};opacity=0.6");
        all.push(
            Drawable::new(&format!("blended {mode} billboard"), Quad, &format!("{faded};alpha=blend"))
                .like(Quad, &faded),
        );
    }
    for mode in ["world", "fov-scaled", "pixels", "flood", "edges"] {
        let keys = format!("outline={{mode='{mode}',thickness=4,color='#00ff00'}}");
        all.push(Drawable::new(&format!("{mode} outline"), Model, &keys));
        if matches!(mode, "pixels" | "flood") {
            all.push(Drawable::new(&format!("{mode} outline on glass"), Model, &format!("{keys};opacity=0.4")));
        }
    }
    all
}

fn png(side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    RgbaImage::from_fn(side, side, |x, y| Rgba(texel(x, y))).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A ball, the same with a joint that doubles its size, and both again with a red glow.
fn balls() -> Vec<(String, Vec<u8>)> {
    let sphere = generate::model("sphere", 0).unwrap();
    let geometry = &sphere.parts[0].mesh.geometry;
    let count = geometry.positions.len();
    let (joints, weights) = (vec![0; 4 * count], [1.0_f32, 0.0, 0.0, 0.0].repeat(count));
    let lists: [(&[u8], usize, u32, &str); 6] = [
        (bytemuck::cast_slice(&geometry.positions), count, 5126, "VEC3"),
        (bytemuck::cast_slice(&geometry.normals), count, 5126, "VEC3"),
        (bytemuck::cast_slice(&geometry.uvs[0]), count, 5126, "VEC2"),
        (&joints, count, 5121, "VEC4"),
        (bytemuck::cast_slice(&weights), count, 5126, "VEC4"),
        (bytemuck::cast_slice(&geometry.indices), geometry.indices.len(), 5125, "SCALAR"),
    ];
    let (mut bytes, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    for (list, count, component, kind) in lists {
        accessors.push(json!({ "bufferView": views.len(), "count": count, "componentType": component, "type": kind }));
        views.push(json!({ "buffer": 0, "byteOffset": bytes.len(), "byteLength": list.len() }));
        bytes.extend(list);
    }
    let attributes = json!({ "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "JOINTS_0": 3, "WEIGHTS_0": 4 });
    let file = |mesh_node: &serde_json::Value, glow: f32| {
        json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0, 1] }], "nodes": [mesh_node, { "scale": [2, 2, 2] }],
            "meshes": [{ "primitives": [{ "attributes": attributes, "indices": 5, "material": 0 }] }],
            "materials": [{ "pbrMetallicRoughness": { "metallicFactor": 0 }, "emissiveFactor": [glow, 0, 0] }],
            "skins": [{ "joints": [1] }], "accessors": accessors, "bufferViews": views,
            "buffers": [{ "uri": "ball.bin", "byteLength": bytes.len() }],
        })
    };
    let mut files = vec![("ball.bin".into(), bytes.clone())];
    for (name, node) in [("ball", json!({ "mesh": 0 })), ("skinned", json!({ "mesh": 0, "skin": 0 }))] {
        files.push((format!("{name}.gltf"), file(&node, 0.0).to_string().into()));
        files.push((format!("glowing-{name}.gltf"), file(&node, 1.0).to_string().into()));
    }
    files
}

pub fn store() -> Store {
    let images = [
        ("white.png", png(4, |_, _| [255; 4])),
        // The hole is to one side, so that a mirror shows.
        ("hole.png", png(64, |x, y| if (8..24).contains(&x) && (8..24).contains(&y) { [0; 4] } else { [255; 4] })),
        // The first of 4 x 4 frames is red, and the others are blue.
        ("sheet.png", png(256, |x, y| if x < 64 && y < 64 { [255, 0, 0, 255] } else { [0, 0, 255, 255] })),
    ];
    let files = images.map(|(name, bytes)| (name.into(), bytes)).into_iter().chain(balls());
    Store::of(files.map(|(name, bytes)| (PathBuf::from(name), bytes)))
}
