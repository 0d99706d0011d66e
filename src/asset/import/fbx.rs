//! FBX and OBJ, both read by ufbx, converted to metres with Y up.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use glam::{DVec3, Mat4, Quat, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::source::Source;
use super::values::{MISSING_VERTEX, clay, flipped_uv, full_strength, linear_color, origin_for, precise, rgb, vector};
use super::{fbx_material, polygon, smoothing};
use crate::asset::animation::{Channel, Clip, Interpolation, Property};
use crate::asset::geometry::{Geometry, check_triangle_count};
use crate::asset::morph::{Morph, Move};
use crate::asset::nodes::{Joint, Node};
use crate::asset::{Material, Mesh, Model, Part};

/// For meshes with neither normals nor smoothing groups.
const CREASE_DEGREES: f32 = 40.0;
const MAX_CLIP_SECONDS: f64 = 3600.0;
/// Past this, ufbx's own way of cutting a polygon into triangles is too slow.
const MAX_SMALL_POLYGON: u32 = 64;

/// Keeps a count that a file only claims from being believed.
fn within_reason(file_bytes: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: (256 << 20) + 256 * file_bytes, ..Default::default() }
}

/// `mtl` is given for an OBJ, and holds its materials.
pub fn import(bytes: &[u8], mtl: Option<&[u8]>, source: &mut Source<'_>) -> Result<Model> {
    let (is_obj, size) = (mtl.is_some(), bytes.len() + mtl.map_or(0, <[u8]>::len));
    let options = || ufbx::LoadOpts {
        file_format: if is_obj { ufbx::FileFormat::Obj } else { ufbx::FileFormat::Fbx },
        temp_allocator: within_reason(size),
        result_allocator: within_reason(size),
        obj_mtl_data: mtl.unwrap_or_default().into(),
        obj_merge_objects: true,
        obj_merge_groups: true,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        use_blender_pbr_material: true,
        clean_skin_weights: true,
        node_depth_limit: 1024,
        ..Default::default()
    };
    let mut loaded = ufbx::load_memory(bytes, options());
    if is_obj && loaded.is_err() {
        // ufbx refuses faces that number normals or UVs when the file has none. A zero normal is generated later.
        loaded = ufbx::load_memory(&[bytes, b"\nvn 0 0 0\nvt 0 0\n"].concat(), options());
    }
    let scene = loaded.map_err(describe)?;
    scene.metadata.warnings.iter().filter_map(|it| fault(it.type_, is_obj)).for_each(|it| source.warn(it.into()));
    let mut materials = fbx_material::convert_all(&scene, is_obj, source);
    let uncolored = materials.len();
    materials.extend([clay(), Material::named("vertex colours")]);

    // An OBJ's vertices are all in one space.
    let origin =
        origin_for(scene.meshes.iter().filter(|_| is_obj).flat_map(|it| it.vertices.iter().copied().map(precise)));
    let mut model = Model { materials, origin, ..Model::default() };
    let mut meshes: FxHashMap<(u32, Vec<usize>), Arc<Mesh>> = FxHashMap::default();
    // ufbx lists parents before their children.
    for node in &scene.nodes {
        let index = model.nodes.len();
        let transform = &node.local_transform;
        model.nodes.push(Node {
            name: node.element.name.as_ref().into(),
            parent: node
                .parent
                .as_ref()
                .map(|parent| parent.element.typed_id as usize)
                .filter(|parent| *parent < index),
            translation: vector(transform.translation),
            rotation: quaternion(transform.rotation),
            scale: vector(transform.scale),
            morph_names: node
                .mesh
                .iter()
                .flat_map(|mesh| blend_channels(mesh))
                .map(|channel| channel.element.name.to_string())
                .collect(),
            morph_weights: node
                .mesh
                .iter()
                .flat_map(|mesh| blend_channels(mesh))
                .map(|channel| channel.weight as f32)
                .collect(),
            ..Node::default()
        });
        let Some(mesh) = node.mesh.as_ref().filter(|_| is_shown(node)) else { continue };
        let plain = uncolored + usize::from(mesh.vertex_color.exists);
        let own = |slot: usize| node.materials.get(slot).map_or(plain, |material| material.element.typed_id as usize);
        let key = (mesh.element.typed_id, (0..mesh.materials.len().max(1)).map(own).collect::<Vec<usize>>());
        if !meshes.contains_key(&key) {
            meshes.insert(key.clone(), convert_mesh(mesh, &key.1, origin, is_obj.then_some(bytes))?);
        }
        model.parts.push(Part { skin: skin(mesh, index), ..Part::rigid(index, meshes[&key].clone()) });
    }
    for stack in &scene.anim_stacks {
        match bake(&scene, stack, size) {
            Ok(clip) if clip.duration() > 0.0 => model.clips.push(clip),
            Ok(_) => {}
            Err(error) => source.warn(format!("clip {} is left out: {error:#}", &*stack.element.name)),
        }
    }
    Ok(model)
}

fn is_shown(node: &ufbx::Node) -> bool {
    std::iter::successors(Some(node), |it| it.parent.as_deref()).all(|it| it.visible)
}

fn describe(error: ufbx::Error) -> anyhow::Error {
    use ufbx::ErrorType;
    anyhow!(match error.type_ {
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => "it claims far more data than it holds",
        ErrorType::TruncatedFile => "the file is cut short",
        ErrorType::BadIndex => MISSING_VERTEX,
        ErrorType::NodeDepthLimit => "its nodes are nested over 1024 deep",
        ErrorType::UnsupportedVersion => "its FBX version is not supported",
        _ => "the file is broken or cut short",
    })
}

/// What ufbx reads past, where that can change the picture.
fn fault(warning: ufbx::WarningType, is_obj: bool) -> Option<&'static str> {
    use ufbx::WarningType;
    Some(match warning {
        WarningType::TruncatedArray => "a list of its normals, UVs or colours is too short",
        WarningType::MissingGeometryData => "a mesh lacks some of its data",
        WarningType::IndexClamped => "a face uses a normal, UV or colour that the file does not have",
        WarningType::BadBase64Content => "an embedded texture is broken",
        WarningType::BadUnicode if !is_obj => "some of its names are not UTF-8 text, and may be misread",
        _ => return None,
    })
}

fn quaternion(it: ufbx::Quat) -> Quat {
    crate::asset::animation::rotation(&[it.x, it.y, it.z, it.w].map(|part| part as f32))
}

fn matrix(it: &ufbx::Matrix) -> Mat4 {
    let columns = [it.m00, it.m10, it.m20, it.m01, it.m11, it.m21, it.m02, it.m12, it.m22, it.m03, it.m13, it.m23];
    glam::Affine3A::from_cols_array(&columns.map(|entry| entry as f32)).into()
}

fn blend_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    (&mesh.blend_deformers).into_iter().flat_map(|deformer| &deformer.channels)
}

/// The last joint is the mesh's own node, for vertices that no bone holds.
fn skin(mesh: &ufbx::Mesh, node: usize) -> Vec<Joint> {
    let Some(skin) = mesh.skin_deformers.first() else { return Vec::new() };
    let own = Joint { node, joint_from_mesh: Mat4::IDENTITY };
    let joint = |cluster: &ufbx::SkinCluster| match &cluster.bone_node {
        Some(bone) => {
            Joint { node: bone.element.typed_id as usize, joint_from_mesh: matrix(&cluster.geometry_to_bone) }
        }
        None => own,
    };
    (&skin.clusters).into_iter().map(joint).chain([own]).collect()
}

fn convert_mesh(mesh: &ufbx::Mesh, materials: &[usize], origin: DVec3, obj: Option<&[u8]>) -> Result<Arc<Mesh>> {
    check_triangle_count(mesh.num_triangles)?;
    anyhow::ensure!(mesh.vertex_indices.iter().all(|at| (*at as usize) < mesh.num_vertices), MISSING_VERTEX);
    let mut corners = vec![Vec::new(); materials.len()];
    let mut triangulated = vec![0; mesh.max_face_triangles * 3];
    for (index, face) in mesh.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3) {
        let slot = mesh.face_material.get(index).map_or(0, |slot| *slot as usize).min(materials.len() - 1);
        if face.num_indices <= MAX_SMALL_POLYGON {
            let count = ufbx::triangulate_face(&mut triangulated, mesh, *face) as usize;
            corners[slot].extend_from_slice(&triangulated[..count * 3]);
        } else {
            let points = &mesh.vertex_indices.as_ref()[face.index_begin as usize..][..face.num_indices as usize];
            let place = |at: &u32| (precise(mesh.vertices[*at as usize]) - origin).as_vec3().into();
            let outline: Vec<[f32; 3]> = points.iter().map(place).collect();
            corners[slot].extend(polygon::triangulate(&outline)?.iter().map(|corner| face.index_begin + corner));
        }
    }
    let mut shared = Shared {
        origin,
        grouped: smoothing::normals(mesh, obj),
        full_color: full_strength(mesh.vertex_color.values.iter().map(rgb)),
        newest: vec![u32::MAX; mesh.num_vertices],
    };
    let pieces =
        corners.iter().zip(materials).map(|(corners, material)| (geometry(mesh, corners, &mut shared), *material));
    Mesh::turned_outward(pieces.collect(), CREASE_DEGREES)
}

/// What is worked out once for all of a mesh's materials.
struct Shared {
    origin: DVec3,
    /// The normals that smoothing groups give, and each corner's number among them.
    grouped: (Vec<u32>, Vec<ufbx::Vec3>),
    full_color: f32,
    /// Each position heads a short chain of the vertices made from it, so no hashing is needed.
    newest: Vec<u32>,
}

/// Makes one vertex of all the corners that agree in position, normal, UV and colour.
fn geometry(mesh: &ufbx::Mesh, corners: &[u32], shared: &mut Shared) -> Geometry {
    let Shared { origin, grouped, full_color, newest } = shared;
    let (normal_numbers, normals): (&[u32], &[ufbx::Vec3]) = if mesh.vertex_normal.exists {
        (&mesh.vertex_normal.indices, &mesh.vertex_normal.values)
    } else {
        (&grouped.0, &grouped.1)
    };
    let normal =
        |corner: usize| normal_numbers.get(corner).and_then(|at| normals.get(*at as usize)).map(|it| vector(*it));
    let uv = |corner: usize| {
        let value = mesh.vertex_uv.indices.get(corner).and_then(|at| mesh.vertex_uv.values.get(*at as usize));
        value.map(|it| flipped_uv(it.x as f32, it.y as f32))
    };
    let color = |corner: usize| {
        let value = mesh.vertex_color.indices.get(corner).and_then(|at| mesh.vertex_color.values.get(*at as usize));
        value.map(|it| linear_color(rgb(it), *full_color).extend(it.w as f32 / if it.w > 2.0 { 255.0 } else { 1.0 }))
    };
    let tangent = |corner: usize| {
        let read = |it: &ufbx::VertexVec3| {
            it.indices.get(corner).and_then(|at| it.values.get(*at as usize)).map(|it| vector(*it))
        };
        let [along, up] = [&mesh.vertex_tangent, &mesh.vertex_bitangent].map(|it| read(it).unwrap_or_default());
        along.extend(normal(corner).unwrap_or_default().cross(along).dot(up).signum())
    };
    let (mut kept, mut older): (Vec<usize>, Vec<u32>) = Default::default();
    let indices = corners.iter().map(|corner| {
        let corner = *corner as usize;
        let head = &mut newest[mesh.vertex_indices[corner] as usize];
        let chain = std::iter::successors(Some(*head), |at| older.get(*at as usize).copied());
        let same =
            |other: usize| (normal(other), uv(other), color(other)) == (normal(corner), uv(corner), color(corner));
        let found = chain.take(16).find(|at| kept.get(*at as usize).is_some_and(|other| same(*other)));
        found.unwrap_or_else(|| {
            older.push(std::mem::replace(head, kept.len() as u32));
            kept.push(corner);
            *head
        })
    });
    let indices = indices.collect();
    let points: Vec<usize> = kept.iter().map(|corner| mesh.vertex_indices[*corner] as usize).collect();
    points.iter().for_each(|point| newest[*point] = u32::MAX);
    let each = |wanted: bool| kept.iter().copied().filter(move |_| wanted);
    let (joints, weights) =
        mesh.skin_deformers.first().iter().flat_map(|skin| points.iter().map(|point| influences(skin, *point))).unzip();
    let morph = |channel: &ufbx::BlendChannel| {
        let Some(shape) = &channel.target_shape else { return Morph::default() };
        let moved: BTreeSet<u32> = shape.offset_vertices.iter().copied().collect();
        let offset = |point: u32| vector(ufbx::get_blend_shape_vertex_offset(shape, point as usize));
        Morph::new(moved.into_iter().map(|vertex| Move { vertex, position: offset(vertex), normal: Vec3::ZERO }), false)
    };
    let by_point: Vec<Morph> = blend_channels(mesh).map(morph).collect();
    Geometry {
        positions: points.iter().map(|point| (precise(mesh.vertices[*point]) - *origin).as_vec3()).collect(),
        tangents: each(mesh.vertex_tangent.exists && mesh.vertex_bitangent.exists).map(tangent).collect(),
        widths: Vec::new(),
        normals: each(!normals.is_empty()).map(|corner| normal(corner).unwrap_or_default()).collect(),
        uvs: [each(mesh.vertex_uv.exists).map(|corner| uv(corner).unwrap_or_default()).collect(), Vec::new()],
        colors: each(mesh.vertex_color.exists).map(|corner| color(corner).unwrap_or(Vec4::ONE)).collect(),
        joints,
        weights,
        morphs: Morph::gather(&by_point, &points.iter().map(|point| *point as u32).collect::<Vec<_>>()),
        indices,
    }
}

/// The four strongest bones on a point. ufbx sorts them by weight.
fn influences(skin: &ufbx::SkinDeformer, point: usize) -> ([u32; 4], Vec4) {
    let (mut joints, mut weights) = ([skin.clusters.len() as u32; 4], Vec4::ZERO);
    let (first, count) =
        skin.vertices.get(point).map_or((0, 0), |it| (it.weight_begin as usize, it.num_weights as usize));
    for (slot, weight) in skin.weights.iter().skip(first).take(count.min(4)).enumerate() {
        (joints[slot], weights[slot]) = (weight.cluster_index, weight.weight as f32);
    }
    (joints, weights)
}

fn bake(scene: &ufbx::Scene, stack: &ufbx::AnimStack, file_bytes: usize) -> Result<Clip> {
    anyhow::ensure!(stack.time_end - stack.time_begin <= MAX_CLIP_SECONDS, "it is over an hour long");
    let options = ufbx::BakeOpts {
        trim_start_time: true,
        temp_allocator: within_reason(file_bytes),
        result_allocator: within_reason(file_bytes),
        ..Default::default()
    };
    let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(describe)?;
    let channel = |node: usize, property: Property, keys: Vec<(f64, Vec<f32>)>| {
        let times = keys.iter().map(|key| key.0 as f32).collect();
        Channel::new(node, property, Interpolation::Linear, times, keys.into_iter().flat_map(|key| key.1).collect())
    };
    let vectors =
        |keys: &[ufbx::BakedVec3]| keys.iter().map(|key| (key.time, vector(key.value).to_array().to_vec())).collect();
    let mut channels = Vec::new();
    for moving in baked.nodes.iter() {
        let node = moving.typed_id as usize;
        let turns = moving.rotation_keys.iter().map(|key| (key.time, quaternion(key.value).to_array().to_vec()));
        channels.push(channel(node, Property::Translation, vectors(&moving.translation_keys))?);
        channels.push(channel(node, Property::Rotation, turns.collect())?);
        channels.push(channel(node, Property::Scale, vectors(&moving.scale_keys))?);
    }
    let elements: FxHashMap<u32, &ufbx::BakedElement> = baked.elements.iter().map(|it| (it.element_id, it)).collect();
    for node in &scene.nodes {
        for (slot, blend) in node.mesh.iter().flat_map(|mesh| blend_channels(mesh)).enumerate() {
            let properties = elements.get(&blend.element.element_id).into_iter().flat_map(|it| it.props.iter());
            for property in properties.filter(|it| &*it.name == "DeformPercent") {
                let keys = property.keys.iter().map(|key| (key.time, vec![key.value.x as f32 / 100.0])).collect();
                channels.push(
                    channel(node.element.typed_id as usize, Property::Weights(slot), keys).context("a blend shape")?,
                );
            }
        }
    }
    Ok(Clip { name: stack.element.name.to_string(), channels: channels.into() })
}
