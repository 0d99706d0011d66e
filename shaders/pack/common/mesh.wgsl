// What the two shaders for a mesh's surface share.
//#include pack/common/placing.wgsl
//#include pack/common/shading.wgsl
//#include lib/tangents.wgsl
//#include lib/triplanar.wgsl

//#group Shading
/// Gives each pixel its triangle's normal.
var<private> surface_is_faceted: bool;

//#group Toon
/// Back faces keep their normals, as those that were bent toward a sphere should.
var<private> toon_keeps_normals: bool;
/// The width of the model before its scale. Above 0, its own shadow does not darken a side that is turned from the sun.
var<private> toon_span: f32;

/// What a pixel's normal is multiplied by.
fn side_of(pixel: Pixel) -> f32 {
    return select(-1.0, 1.0, pixel.is_front | toon_keeps_normals);
}

/// Hands on the rest pose in metres, with the impostor's share and the shadow's clearance beside it,
/// and then the way to the sun and the model's span.
fn look_vertex(vertex: Vertex, model: mat4x4f, sight: Sight, sun: Sun) -> Point {
    let placement = place_mesh(vertex, model, sight);
    let world = placed_position(placement, sight, vertex.position);
    let tint = vertex_tint(vertex, placement.brightness) * vec4f(1.0, 1.0, 1.0, fade_near_camera(sight, placement.centre));
    var point = plain_point(world, transform_normal(placement.axes, vertex.normal), vertex.uvs, tint);
    let size = axis_lengths(linear_part(model));
    let clearance = billboard_radius * max(length(placement.axes[0]), length(placement.axes[1]));
    point.first = vec4f(vertex.rest_position * size, placement.impostor_share);
    point.second = vec4f(unit_or_up(vertex.rest_normal * size.yzx * size.zxy), clearance);
    point.third = vec4f(sun.toward, toon_span * max(size.x, max(size.y, size.z)));
    return point;
}

/// A position's changes across and down one pixel.
fn steps_of(position: vec3f) -> mat2x3f {
    return mat2x3f(dpdx(position), dpdy(position));
}

fn tangent_frame(position: vec3f, normal: vec3f, uv: vec2f) -> mat3x3f {
    return tangent_frame_from_steps(normal, steps_of(position), mat2x2f(dpdx(uv), dpdy(uv)));
}

fn front_normal(point: Point) -> vec3f {
    let normal = unit_or_up(point.normal);
    return select(normal, normal_of_triangle(steps_of(point.world), normal), surface_is_faceted);
}

/// A surface of this colour, with its alpha settled and its normal on the side that shows.
fn mesh_surface(point: Point, sight: Sight, pixel: Pixel, color: vec4f) -> Surface {
    var surface = plain_surface(point.world, color, front_normal(point) * side_of(pixel));
    let is_left_to_impostor = point.first.w > dither(pixel.place);
    surface.alpha = final_alpha(color.a * fade_near_surface(sight, point.world, pixel)) * select(1.0, 0.0, is_left_to_impostor);
    surface.shade = color.rgb * toon_shade;
    surface.clearance = point.second.w + toon_shadow_clearance(dot(surface.normal, point.third.xyz), point.third.w);
    return surface;
}
