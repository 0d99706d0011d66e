// A face, whose shadow comes from a face map or from its own shape, and turns with the head.
//#include materials/base_color.wgsl
//#include lib/face.wgsl

override IS_FACE: bool;
override HAS_FACE_MAP: bool; // face_map

//#group Face
var face_map: DataMap; // toon.face_map
/// 1 if the model faces +Z, and -1 if it faces -Z, as a VRM 0.x does.
var<uniform> face_front: f32;
/// The least corner of the face's box, in its object at rest.
var<uniform> face_low: vec3f;
/// The greatest corner of that box.
var<uniform> face_high: vec3f;
/// The first row of the matrix that takes the posed head back to its object at rest. The add-on sets it.
var<uniform> head_x: vec4f;
/// The second row of that matrix.
var<uniform> head_y: vec4f;
/// The third row of that matrix.
var<uniform> head_z: vec4f;

/// The way that a point counts as facing, and then the way to the sun.
fn face_varying(vertex: Vertex, placement: Placement, camera: Camera) -> vec4f {
    let position = vec4f(vertex.position, 1.0);
    let corners = vec4f(face_low.xz, face_high.xz) * face_front;
    let axis = face_axis(min(corners.xy, corners.zw), max(corners.xy, corners.zw));
    let to_sun = unit_or_zero(inverse_of(placement.axes) * camera.to_sun);
    let level_sun = vec2f(dot(unit_or_zero(head_x.xyz), to_sun), dot(unit_or_zero(head_z.xyz), to_sun));
    let from_axis = vec2f(dot(head_x, position), dot(head_z, position)) * face_front - axis;
    let height = (2.0 * dot(head_y, position) - face_low.y - face_high.y) / max(face_high.y - face_low.y, 1e-9);
    return vec4f(face_direction(from_axis, height), level_sun * face_front);
}

/// How far toward the sun to look for a shadow, so that the nose and the hair cast none on the face.
fn face_shadow_clearance() -> f32 {
    return 1.5 * distance(face_low, face_high);
}

/// What takes the place of n.l, less the threshold: 0 on the shadow's border, and above 0 in the light.
fn face_light(varyings: Varyings) -> f32 {
    var lead = face_lead_of_shape(varyings.face.xy, varyings.face.zw);
    if HAS_FACE_MAP {
        lead = face_lead_of_map(textureSample(face_map, filtering, varyings.uv).rg, varyings.face.zw);
    }
    return sin(clamp(lead, -1.5707963, 1.5707963));
}
