//! Turns glTF primitives, plain or Draco-compressed, into meshes.

use std::sync::Arc;

use anyhow::Result;
use glam::Vec4;
use serde_json::Value;

use super::accessor::{Component, Elements};
use super::{Document, Source, draco, item, list, whole};
use crate::asset::Mesh;
use crate::asset::mesh::{Geometry, Morph};

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

fn mode(primitive: &Value) -> usize {
    whole(&primitive["mode"]).unwrap_or(TRIANGLES)
}

/// What the JSON says a node will draw, so that a huge file is refused before anything is read.
pub fn promised_triangles(json: &Value, node: &Value) -> usize {
    let count = |accessor: &Value| whole(&json["accessors"][whole(accessor)?]["count"]);
    let triangles = |primitive: &Value| {
        let corners = count(&primitive["indices"]).or(count(&primitive["attributes"]["POSITION"])).unwrap_or(0);
        match mode(primitive) {
            TRIANGLES => corners / 3,
            STRIP | FAN => corners.saturating_sub(2),
            _ => 0,
        }
    };
    let instanced = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"].as_object();
    let instances = instanced.into_iter().flat_map(|it| it.values()).filter_map(count).max().unwrap_or(1);
    let primitives = whole(&node["mesh"]).map_or(&[][..], |mesh| list(&json["meshes"][mesh]["primitives"]));
    primitives.iter().map(triangles).fold(0, usize::saturating_add).saturating_mul(instances)
}

pub fn mesh(document: &Document<'_>, mesh: &Value, source: &mut Source<'_>) -> Result<Arc<Mesh>> {
    let mut pieces = Vec::new();
    for primitive in list(&mesh["primitives"]) {
        if !(TRIANGLES..=FAN).contains(&mode(primitive)) {
            source.warn("points and lines are not drawn".into());
        } else if !primitive["attributes"]["POSITION"].is_null() {
            let geometry = geometry(document, primitive)?;
            let material = match &primitive["material"] {
                Value::Null => list(&document.json["materials"]).len() + usize::from(!geometry.colors.is_empty()),
                index => item(document.json, "materials", index)?.0,
            };
            pieces.push((geometry, material));
        }
    }
    // The specification asks for flat shading where normals are missing.
    Mesh::new(pieces, 0.0)
}

fn geometry(document: &Document<'_>, primitive: &Value) -> Result<Geometry> {
    let compression = &primitive["extensions"]["KHR_draco_mesh_compression"];
    let draco =
        compression.is_object().then(|| draco::decode(document.view(&compression["bufferView"])?.0)).transpose()?;
    let attribute = |name: &str| -> Result<Elements> {
        let index = &primitive["attributes"][name];
        match (&draco, whole(&compression["attributes"][name])) {
            _ if index.is_null() => {
                Ok(Elements { bytes: Vec::new(), component: Component::F32, width: 1, normalized: false })
            }
            (Some(draco), Some(id)) => draco::attribute(draco, id, item(document.json, "accessors", index)?.1),
            _ => document.accessor(index),
        }
    };
    let vectors = |name: &str| Ok::<_, anyhow::Error>(bytemuck::cast_vec(attribute(name)?.to_arrays([0.0; 3])));
    let uvs = |name: &str| Ok::<_, anyhow::Error>(bytemuck::cast_vec(attribute(name)?.to_arrays([0.0; 2])));
    let fours = |name: &str, absent: [f32; 4]| attribute(name).map(|it| it.to_arrays(absent));
    let positions: Vec<glam::Vec3> = vectors("POSITION")?;
    let corners = match &draco {
        Some(draco) => draco.faces.iter().flatten().map(|point| usize::from(*point) as u32).collect(),
        None if primitive["indices"].is_null() => (0..positions.len() as u32).collect(),
        None => document.accessor(&primitive["indices"])?.to_indices(),
    };
    let sets = [0, 1].map(|set| {
        Ok::<_, anyhow::Error>((
            fours(&format!("JOINTS_{set}"), [0.0; 4])?,
            fours(&format!("WEIGHTS_{set}"), [0.0; 4])?,
        ))
    });
    let sets = sets.into_iter().collect::<Result<Vec<_>>>()?;
    let (joints, weights) = (0..sets[0].0.len()).map(|vertex| strongest(&sets, vertex)).unzip();
    let morph = |target: &Value| {
        let [positions, normals] =
            ["POSITION", "NORMAL"].map(|name| document.floats(&target[name], [0.0; 3]).map(bytemuck::cast_vec));
        Ok(Morph { positions: positions?, normals: normals? })
    };
    Ok(Geometry {
        positions,
        normals: vectors("NORMAL")?,
        uvs: [uvs("TEXCOORD_0")?, uvs("TEXCOORD_1")?],
        colors: fours("COLOR_0", [1.0; 4])?.into_iter().map(Vec4::from).collect(),
        joints,
        weights,
        morphs: list(&primitive["targets"]).iter().map(morph).collect::<Result<_>>()?,
        indices: triangle_list(corners, if draco.is_some() { TRIANGLES } else { mode(primitive) }),
    })
}

type JointsAndWeights = (Vec<[f32; 4]>, Vec<[f32; 4]>);

/// The four strongest of a vertex's joints.
fn strongest(sets: &[JointsAndWeights], vertex: usize) -> ([u32; 4], Vec4) {
    let mut pairs = [(0.0, 0.0); 8];
    let given =
        sets.iter().filter_map(|(joints, weights)| Some((*joints.get(vertex)?).into_iter().zip(*weights.get(vertex)?)));
    pairs.iter_mut().zip(given.flatten()).for_each(|(slot, pair)| *slot = pair);
    pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
    (std::array::from_fn(|slot| pairs[slot].0 as u32), Vec4::from_array(std::array::from_fn(|slot| pairs[slot].1)))
}

fn triangle_list(mut corners: Vec<u32>, mode: usize) -> Vec<u32> {
    match mode {
        STRIP => {
            corners.windows(3).enumerate().flat_map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]).collect()
        }
        FAN => corners.windows(2).skip(1).flat_map(|pair| [corners[0], pair[0], pair[1]]).collect(),
        _ => {
            corners.truncate(corners.len() / 3 * 3);
            corners
        }
    }
}
