//! Turns glTF primitives, plain or Draco-compressed, into meshes.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::Vec4;
use serde_json::Value;

use super::accessor::{self, Accessor};
use super::buffers::Document;
use super::draco;
use super::json::{item, list, whole};
use crate::asset::Mesh;
use crate::asset::geometry::{Geometry, check_triangle_count};
use crate::asset::import::source::Source;
use crate::asset::morph::{Morph, Move};

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

fn mode(primitive: &Value) -> usize {
    whole(&primitive["mode"]).unwrap_or(TRIANGLES)
}

/// What the JSON says of a mesh, so that a huge file is refused before anything is read.
#[derive(Clone, Copy, Default)]
pub struct Promise {
    pub triangles: usize,
    pub targets: usize,
}

impl Promise {
    pub fn of(json: &Value, mesh: &Value) -> Self {
        let triangles = |primitive: &Value| {
            let lists = [&primitive["indices"], &primitive["attributes"]["POSITION"]];
            let corners = lists.into_iter().find_map(|index| accessor::count(json, index)).unwrap_or(0);
            match mode(primitive) {
                TRIANGLES => corners / 3,
                STRIP | FAN => corners.saturating_sub(2),
                _ => 0,
            }
        };
        let primitives = list(&mesh["primitives"]);
        Self {
            triangles: primitives.iter().map(triangles).fold(0, usize::saturating_add),
            targets: primitives.iter().map(|it| list(&it["targets"]).len()).max().unwrap_or(0),
        }
    }
}

pub fn mesh(document: &Document<'_>, mesh: &Value, source: &mut Source<'_>) -> Result<Arc<Mesh>> {
    let (mut pieces, mut triangles) = (Vec::new(), 0);
    for primitive in list(&mesh["primitives"]) {
        if !(TRIANGLES..=FAN).contains(&mode(primitive)) {
            source.warn("points and lines are not drawn".into());
        } else if !primitive["attributes"]["POSITION"].is_null() {
            let geometry = geometry(document, primitive)?;
            triangles += geometry.indices.len() / 3;
            check_triangle_count(triangles)?;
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
    let attribute = |name: &str| -> Result<Option<Accessor<'_>>> {
        let index = &primitive["attributes"][name];
        match (&draco, whole(&compression["attributes"][name])) {
            _ if index.is_null() => Ok(None),
            (Some(draco), Some(id)) => {
                draco::attribute(draco, id, item(document.json, "accessors", index)?.1).map(Some)
            }
            _ => document.accessor(index).map(Some),
        }
    };
    let positions = attribute("POSITION")?.context("a primitive has no positions")?;
    let mut corners = match &draco {
        Some(draco) => draco.faces.iter().flatten().map(|point| usize::from(*point) as u32).collect(),
        None if primitive["indices"].is_null() => (0..positions.count as u32).collect(),
        None => document.accessor(&primitive["indices"])?.indices(),
    };
    let used = Used::by(&mut corners, positions.count)?;
    let fours = |name: String| used.read(attribute(&name)?, [0.0; 4]);
    let sets = [0, 1].map(|set| anyhow::Ok((fours(format!("JOINTS_{set}"))?, fours(format!("WEIGHTS_{set}"))?)));
    let sets = sets.into_iter().collect::<Result<Vec<_>>>()?;
    let (joints, weights) = (0..sets[0].0.len()).map(|vertex| strongest(&sets, vertex)).unzip();
    // Only a normal map has a use for them, and the specification has them ignored where there are no normals.
    let is_mapped =
        whole(&primitive["material"]).is_some_and(|it| document.json["materials"][it]["normalTexture"].is_object());
    let has_normals = !primitive["attributes"]["NORMAL"].is_null();
    let needs_tangents = is_mapped && has_normals;
    Ok(Geometry {
        positions: used.read(Some(positions), [0.0; 3])?,
        normals: used.read(attribute("NORMAL")?, [0.0; 3])?,
        tangents: used.read(attribute("TANGENT")?.filter(|_| needs_tangents), [0.0; 4])?,
        widths: Vec::new(),
        uvs: [used.read(attribute("TEXCOORD_0")?, [0.0; 2])?, used.read(attribute("TEXCOORD_1")?, [0.0; 2])?],
        colors: used.read(attribute("COLOR_0")?, [1.0; 4])?,
        joints,
        weights,
        morphs: list(&primitive["targets"])
            .iter()
            .map(|it| morph(document, it, &used, has_normals))
            .collect::<Result<_>>()?,
        indices: triangle_list(corners, if draco.is_some() { TRIANGLES } else { mode(primitive) }),
    })
}

/// The vertices to read for one primitive. Many primitives may each use a few from the same long lists.
struct Used {
    vertices: Vec<u32>,
    out_of: usize,
}

impl Used {
    /// Renumbers `corners` to match.
    fn by(corners: &mut [u32], out_of: usize) -> Result<Self> {
        if let Some(index) = corners.iter().find(|index| **index as usize >= out_of) {
            bail!("a triangle uses vertex {index}, but there are only {out_of}");
        }
        if out_of <= corners.len() {
            return Ok(Self { vertices: (0..out_of as u32).collect(), out_of });
        }
        let mut vertices = corners.to_vec();
        vertices.sort_unstable();
        vertices.dedup();
        corners.iter_mut().for_each(|corner| *corner = vertices.partition_point(|vertex| *vertex < *corner) as u32);
        Ok(Self { vertices, out_of })
    }

    /// Empty when there is no accessor.
    fn read<T: From<[f32; N]>, const N: usize>(
        &self,
        accessor: Option<Accessor<'_>>,
        absent: [f32; N],
    ) -> Result<Vec<T>> {
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        ensure!(accessor.count == self.out_of, "its vertex attributes differ in length");
        Ok(self.vertices.iter().map(|vertex| accessor.array(*vertex as usize, absent).into()).collect())
    }
}

/// Where the mesh `has_normals`, a target that gives none leaves them as they are.
fn morph(document: &Document<'_>, target: &Value, used: &Used, has_normals: bool) -> Result<Morph> {
    document.spend(used.vertices.len())?;
    let gains = |name: &str| {
        let accessor = (!target[name].is_null()).then(|| document.accessor(&target[name])).transpose()?;
        used.read::<glam::Vec3, 3>(accessor, [0.0; 3])
    };
    let (positions, normals) = (gains("POSITION")?, gains("NORMAL")?);
    let moves = (0..used.vertices.len()).map(|vertex| {
        let [position, normal] = [&positions, &normals].map(|gains| gains.get(vertex).copied().unwrap_or_default());
        Move { vertex: vertex as u32, position, normal }
    });
    Ok(Morph::new(moves, has_normals))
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
