// Draws a mesh into the mask that a flood outline grows from.
//#include pack/common/base_color.wgsl
//#include pack/common/placing.wgsl

//#group Mask
/// Objects with different numbers, up to 24, draw their lines over each other.
var<private> mask_number: f32;

fn look_vertex(vertex: Vertex, model: mat4x4f, sight: Sight, sun: Sun) -> Point {
    let placement = place_mesh(vertex, model, sight);
    var point = plain_point(placed_position(placement, sight, vertex.position), vertex.normal, vertex.uvs, vertex_tint(vertex, 1.0));
    point.first = vec4f(fract((mask_number + vertex.copy * 5.0 + 0.5) / 24.0));
    return point;
}

/// Its colour is the depth in octaves, the same again more finely, and the object's number.
/// Each stays above 0.2, where an engine's colour conversions are exact enough, and black is no object.
fn look_surface(point: Point, sight: Sight, pixel: Pixel) -> Surface {
    let octaves = log2(max(-to_view(sight, point.world).z, 0.02));
    let code = 0.2 + 0.8 * vec3f((octaves + 6.0) / 20.0, fract(octaves), point.first.x);
    let alpha = base_texel(point.uvs, looping_frame()).a;
    return plain_surface(point.world, vec4f(code, select(1.0, 0.0, is_hole(alpha, point.color.a))), point.normal);
}

fn look_color(surface: Surface, sight: Sight, sun: Sun, unshadowed: f32) -> vec3f {
    return surface.albedo;
}

fn look_lamp(surface: Surface, sight: Sight, to_lamp: vec3f) -> vec3f {
    return vec3f(0.0);
}
