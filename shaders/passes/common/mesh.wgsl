// The vertices and the instances of one batch of meshes, as materials take them. Group 2 is the material's own.
//#include passes/common/shading.wgsl

/// The matrices are transposed, to multiply a row vector.
struct Instance {
    world_from_mesh: mat3x4f,
    world_from_object: mat3x4f,
    object_from_mesh: mat3x4f,
    rest_from_mesh: mat3x4f,
    scale: vec3f,
    id: u32,
    /// The point of the object that a billboard turns about.
    anchor: vec3f,
    /// Its object's place in the scene.
    object: u32,
}

struct Draw {
    /// A copy of the batch's first instance, for when it has no other: a uniform is cheaper to read.
    sole: Instance,
    /// Where tangents and painted widths start in `posed`.
    tangents_at: u32,
    widths_at: u32,
    /// Of the whole model, before its scale.
    radius: f32,
    /// The share of the sun that it blocks.
    solidity: f32,
}

@group(1) @binding(0) var<uniform> draw: Draw;
@group(1) @binding(1) var<storage> instances: array<Instance>;

@group(3) @binding(0) var<storage> copy_offsets: array<f32>;
/// Nine numbers a vertex: position, normal and welded normal. Any tangents and painted widths follow.
@group(3) @binding(1) var<storage> posed: array<f32>;

const COPY_BITS = 6u;

/// Otherwise `place` has nothing to do, and a mesh goes straight to the world.
override IS_PLACED_AS_OBJECT = VARIES_COPIES || TURNS_COPIES || FADES_TO_IMPOSTOR || HAS_PIVOT || FLATTENS || IS_DIRECTIONAL || BILLBOARD != BILLBOARD_OFF;

//#trim
struct Attributes {
    @builtin(vertex_index) number: u32,
    @builtin(instance_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) welded_normal: vec3f,
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
    @location(5) rest_position: vec3f,
    @location(6) rest_normal: vec3f,
    /// The rows of its instance's `world_from_mesh`.
    @location(7) row_x: vec4f,
    @location(8) row_y: vec4f,
    @location(9) row_z: vec4f,
}

fn linear_part(rows: mat3x4f) -> mat3x3f {
    return transpose(mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz));
}

fn translation_part(rows: mat3x4f) -> vec3f {
    return vec3f(rows[0].w, rows[1].w, rows[2].w);
}

fn posed_vector(number: u32, which: u32) -> vec3f {
    let at = number * 9u + which * 3u;
    return vec3f(posed[at], posed[at + 1u], posed[at + 2u]);
}

fn instance_of(index: u32) -> Instance {
    if SOLE {
        return draw.sole;
    }
    return instances[index];
}

/// What a mask shows for an instance. Its low bits tell a batch's copies apart.
fn identity_of(index: u32) -> u32 {
    let instance = instance_of(index);
    return instance.id | select(0u, index % (1u << COPY_BITS), SCATTERED);
}

fn placement_at(index: u32, rows: mat3x4f) -> Placement {
    var placement: Placement;
    placement.axes = linear_part(rows);
    placement.origin = translation_part(rows);
    if SCATTERED {
        placement.origin += vec3f(copy_offsets[index * 3u], copy_offsets[index * 3u + 1u], copy_offsets[index * 3u + 2u]);
    }
    return placement;
}

fn place_object(index: u32) -> Placement {
    let instance = instance_of(index);
    var placement = placement_at(index, instance.world_from_object);
    placement.scale = instance.scale;
    placement.anchor = instance.anchor;
    placement.copy = index;
    return place(placement, view_camera());
}

fn place_mesh(index: u32) -> Placement {
    let instance = instance_of(index);
    if !IS_PLACED_AS_OBJECT {
        return placement_at(index, instance.world_from_mesh);
    }
    var placement = place_object(index);
    placement.origin += placement.axes * translation_part(instance.object_from_mesh);
    placement.axes *= linear_part(instance.object_from_mesh);
    return placement;
}

/// The same. An attribute is fetched once for the instance, where storage is read again for every vertex.
fn placement_of(attributes: Attributes) -> Placement {
    if SOLE || IS_PLACED_AS_OBJECT {
        return place_mesh(attributes.index);
    }
    return placement_at(attributes.index, mat3x4f(attributes.row_x, attributes.row_y, attributes.row_z));
}

fn vertex_of(attributes: Attributes, index: u32) -> Vertex {
    let instance = instance_of(index);
    let tangent_at = draw.tangents_at + attributes.number * 4u;
    var vertex: Vertex;
    vertex.position = attributes.position;
    vertex.normal = attributes.normal;
    vertex.tangent = vec4f(posed[tangent_at], posed[tangent_at + 1u], posed[tangent_at + 2u], posed[tangent_at + 3u]);
    vertex.uv = attributes.uvs.xy;
    vertex.second_uv = attributes.uvs.zw;
    vertex.color = attributes.color;
    vertex.rest_position = vec4f(attributes.rest_position, 1.0) * instance.rest_from_mesh;
    vertex.rest_normal = transform_normal(linear_part(instance.rest_from_mesh), attributes.rest_normal);
    vertex.painted_width = posed[draw.widths_at + attributes.number];
    return vertex;
}

/// Whether a texel of a shadow map is left open.
fn lets_sun_through(texel: vec2f) -> bool {
    if DITHERS_SHADOW {
        return draw.solidity < dither(texel);
    }
    return false;
}
