// Meshes: their lit surfaces, their depth, their identities, their views baked for impostors, and their maps baked onto UVs.
//#include materials/impostor.wgsl
//#include materials/surface.wgsl
//#include passes/common/mesh.wgsl

/// The least alpha that rounds to whole in 8 bits.
const SOLID_ALPHA: f32 = 0.998;

@group(0) @binding(7) var nearest_depths: texture_2d<f32>;

struct Baked {
    @location(0) color: vec4f,
    @location(1) normal_and_height: vec4f,
    @location(2) emission: vec4f,
}

struct ColorAndEdges {
    @location(0) color: vec4f,
    @location(1) edge_sample: vec4u,
}

struct Unwrapped {
    @location(0) color: vec4f,
    @location(1) normal: vec4f,
    @location(2) finish: vec4f,
}

fn surface_at(varyings: Varyings, is_front: bool) -> Surface {
    return surface_pixel(varyings, pixel_of(varyings, is_front), view_camera());
}

/// Whether a texel of a blended surface is left to its other draw.
fn is_for_other_draw(surface: Surface) -> bool {
    return (surface.base_alpha >= SOLID_ALPHA) != (TEXELS == TEXELS_SOLID);
}

@vertex
fn vs_surface(attributes: Attributes) -> Varyings {
    var varyings = projected(surface_vertex(vertex_of(attributes, attributes.index), placement_of(attributes), view_camera()));
    if FARTHEST {
        varyings.position.z = varyings.position.w - varyings.position.z;
    }
    varyings.instance = identity_of(attributes.index);
    return varyings;
}

fn color_of(surface: Surface, varyings: Varyings) -> vec4f {
    if (HAS_HOLES && surface.coverage == 0.0) || (TEXELS != TEXELS_ALL && is_for_other_draw(surface)) {
        discard;
    }
    return shaded(surface, varyings.world, varyings.position.xy);
}

@fragment
fn fs_surface(varyings: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return color_of(surface_at(varyings, is_front), varyings);
}

/// Takes either what its model's nearest surface hides, or the rest.
@fragment
fn fs_peeled(varyings: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let depth = varyings.position.z;
    // The map has one depth for the pixel's middle, which this triangle may miss.
    let slack = fwidth(depth) + depth * 1e-6;
    let color = color_of(surface_at(varyings, is_front), varyings);
    if (depth + slack >= textureLoad(nearest_depths, vec2u(varyings.position.xy), 0).x) != IN_FRONT {
        discard;
    }
    return color;
}

fn is_left_out(varyings: Varyings) -> bool {
    let surface = surface_at(varyings, true);
    return select(surface.is_hole, surface.is_hole | is_for_other_draw(surface), TEXELS != TEXELS_ALL);
}

@fragment
fn fs_depth(varyings: Varyings) {
    if is_left_out(varyings) || lets_sun_through(varyings.position.xy) {
        discard;
    }
}

@fragment
fn fs_identity(varyings: Varyings) -> @location(0) vec2u {
    if ALPHA_MODE != ALPHA_OPAQUE && is_left_out(varyings) {
        discard;
    }
    return vec2u(varyings.instance, bitcast<u32>(varyings.position.z));
}

@fragment
fn fs_silhouette(varyings: Varyings) -> @location(0) vec4f {
    if ALPHA_MODE != ALPHA_OPAQUE && is_left_out(varyings) {
        discard;
    }
    return vec4f(1.0);
}

/// What multiplies the width of a line that is found in the picture. A rim's is the width itself.
fn edge_scale(vertex: Vertex, varyings: Varyings) -> f32 {
    if FINDS_RIMS {
        return toon_rim_pixels;
    }
    let camera = view_camera();
    let width = hull_width(vertex, to_view(varyings.world, camera), varyings.normal, 1.0, camera);
    return select(painted(1.0, vertex), width / max(outline_thickness, 1e-6), outline_thickness > 0.0);
}

/// It also hands on what `passes/edges.wgsl` compares. A hash tells a batch's copies apart.
@vertex
fn vs_with_edges(attributes: Attributes) -> Varyings {
    let vertex = vertex_of(attributes, attributes.index);
    let instance = instance_of(attributes.index);
    var varyings = projected(surface_vertex(vertex, placement_of(attributes), view_camera()));
    let style = select(select(0u, instance.id >> COPY_BITS, HAS_EDGES), u32(HAS_PIXEL_RIM), FINDS_RIMS);
    varyings.instance = (style << 16u) | ((instance.object + select(0u, attributes.index * 157u, SCATTERED)) & 0xffu);
    varyings.line_opacity = select(0.0, edge_scale(vertex, varyings), HAS_EDGES || FINDS_RIMS);
    return varyings;
}

/// The object and the crease angle, the line's style, the normal, and the scale of the line's width.
fn edge_sample_of(surface: Surface, varyings: Varyings) -> vec4u {
    let normal = vec2u(edge_packed_normal(surface.geometric_normal) * 127.0 + 128.5);
    let angle = select(0u, u32(round(outline_inner_angle)), HAS_EDGES);
    return vec4u((varyings.instance & 0xffu) | (angle << 8u), varyings.instance >> 16u, normal.x | (normal.y << 8u), u32(clamp(varyings.line_opacity, 0.0, 255.0) * 256.0));
}

@fragment
fn fs_with_edges(varyings: Varyings, @builtin(front_facing) is_front: bool) -> ColorAndEdges {
    let surface = surface_at(varyings, is_front);
    return ColorAndEdges(color_of(surface, varyings), edge_sample_of(surface, varyings));
}

@fragment
fn fs_edges_alone(varyings: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4u {
    if ALPHA_MODE != ALPHA_OPAQUE && is_left_out(varyings) {
        discard;
    }
    return edge_sample_of(surface_at(varyings, is_front), varyings);
}

/// Draws each instance once for every view, into that view's cell of the atlas.
@vertex
fn vs_bake(attributes: Attributes) -> Varyings {
    let side = u32(atlas_views);
    let index = attributes.index / (side * side);
    var varyings = surface_vertex(vertex_of(attributes, index), place_mesh(index), view_camera());
    let cell = vec2f(vec2u(attributes.index % side, attributes.index / side % side));
    let in_ball = (varyings.world - atlas_ball.xyz) * baked_camera(cell) / atlas_ball.w;
    varyings.position = vec4f((impostor_uv(in_ball.xy, cell, atlas_views) - 0.5) * vec2f(2.0, -2.0), in_ball.z * 0.5 + 0.5, 1.0);
    return varyings;
}

@fragment
fn fs_bake(varyings: Varyings, @builtin(front_facing) is_front: bool) -> Baked {
    let surface = surface_at(varyings, is_front);
    if ALPHA_MODE != ALPHA_OPAQUE && surface.base_alpha < surface_cutoff {
        discard;
    }
    let normal_and_height = vec4f(surface.normal * 0.5 + 0.5, varyings.position.z);
    return Baked(vec4f(surface.albedo * surface.occlusion, 1.0), normal_and_height, vec4f(surface.emission, 1.0));
}

/// Lays the mesh flat on its second UVs.
@vertex
fn vs_unwrapped(attributes: Attributes) -> Varyings {
    var varyings = surface_vertex(vertex_of(attributes, attributes.index), placement_of(attributes), view_camera());
    varyings.position = vec4f((attributes.uvs.zw - 0.5) * vec2f(2.0, -2.0), 0.5, 1.0);
    return varyings;
}

/// glTF's three maps. The normal's alpha marks the texels that the mesh covers.
@fragment
fn fs_unwrapped(varyings: Varyings) -> Unwrapped {
    let surface = surface_at(varyings, true);
    let normal = surface.normal * tangent_frame(varyings.world, unit_or_up(varyings.normal), varyings.second_uv);
    let alpha = select(surface.base_alpha, 1.0, ALPHA_MODE == ALPHA_OPAQUE);
    let finish_maps = vec4f(surface.occlusion, surface.roughness, surface.metallic, 1.0);
    return Unwrapped(vec4f(surface.albedo, alpha), vec4f(unit_or_up(normal) * 0.5 + 0.5, 1.0), finish_maps);
}

/// Lays a face flat on its own UVs.
@vertex
fn vs_face_map(attributes: Attributes) -> Varyings {
    var varyings = surface_vertex(vertex_of(attributes, attributes.index), placement_of(attributes), view_camera());
    varyings.position = vec4f((attributes.uvs.xy - 0.5) * vec2f(2.0, -2.0), 0.5, 1.0);
    return varyings;
}

@fragment
fn fs_face_map(varyings: Varyings) -> @location(0) vec4f {
    return vec4f(face_texel(varyings.face.xy), 0.0, 1.0);
}
