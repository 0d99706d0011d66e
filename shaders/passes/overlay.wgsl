// Lines that show how the techniques work: wireframes, normals, billboard bases and the camera's frustum.
//#include passes/common/mesh.wgsl
//#include lib/outline.wgsl

struct LineVaryings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
}

/// One of the six corners of a line `width` points wide, between two places in view space.
fn thick_line(start: vec3f, end: vec3f, corner: u32, width: f32, color: vec3f) -> LineVaryings {
    let ends = array(to_display(start), to_display(end));
    let at_end = (0x32u >> corner) & 1u;
    let side = f32((0x2cu >> corner) & 1u) * 2.0 - 1.0;
    let heading = normalize((ends[1].xy * ends[0].w - ends[0].xy * ends[1].w) * view.size + vec2f(1e-9, 0.0));
    let offset = (vec2f(-heading.y, heading.x) * side + heading * (f32(at_end) * 2.0 - 1.0)) * width * view.scale / view.size;
    let clip = select(ends[0], ends[1], at_end == 1u);
    return LineVaryings(clip + vec4f(offset * clip.w, 0.0, 0.0), color);
}

fn in_front(position: vec3f) -> vec3f {
    return outline_depth_offset(position, -2.0 * metres_per_pixel(position, view.clip_from_view, view.size.y), view.clip_from_view);
}

@vertex
fn vs_wire(attributes: Attributes) -> LineVaryings {
    return LineVaryings(to_display(in_front(position_in_view(attributes.position, placement_of(attributes), view_camera()))), vec3f(0.02, 0.25, 1.0));
}

/// Twelve corners a vertex: its shading normal, then its welded one.
@vertex
fn vs_normals(@builtin(vertex_index) number: u32, @builtin(instance_index) index: u32) -> LineVaryings {
    let placement = place_mesh(index);
    let object = place_object(index);
    let welded = number / 6u % 2u;
    let start = position_in_view(posed_vector(number / 12u, 0u), placement, view_camera());
    let normal = transform_normal(placement.axes, posed_vector(number / 12u, 1u + welded)) * view_camera().axes;
    let reach = draw.radius * length(object.axes[1]) * select(0.11, 0.15, welded == 1u);
    return thick_line(start, start + normal * reach, number % 6u, 1.5, select(vec3f(0.0, 0.75, 0.9), vec3f(1.0, 0.35, 0.0), welded == 1u));
}

/// Three axes, then the pivot.
@vertex
fn vs_basis(@builtin(vertex_index) number: u32, @builtin(instance_index) index: u32) -> LineVaryings {
    let object = place_object(index);
    let axis = vec3f(vec3u(0u, 1u, 2u) == vec3u(number / 6u));
    let is_pivot = number >= 18u;
    let tip = object.centre + unit_or_zero(object.axes * axis) * draw.radius * 0.7 * length(object.axes[1]);
    return thick_line(to_view(object.centre, view_camera()), to_view(tip, view_camera()), number % 6u, select(3.0, 8.0, is_pivot), select(axis * 0.9 + 0.04, vec3f(1.0), is_pivot));
}

fn frustum_corner(corner: u32, depth: f32) -> vec3f {
    let projection = view.clip_from_view;
    let signs = vec2f(vec2u(((corner + 1u) >> 1u) & 1u, (corner >> 1u) & 1u)) * 2.0 - 1.0;
    return vec3f(signs * (projection[3][3] - projection[2][3] * depth) / vec2f(projection[0][0], projection[1][1]), -depth);
}

/// Four rays, and a frame across them at the target and near the eye.
@vertex
fn vs_frustum(@builtin(vertex_index) number: u32) -> LineVaryings {
    let edge = number / 6u;
    let depth = view.focus * select(1.0, 0.12, edge >= 8u);
    let start = select(frustum_corner(edge + 1u, depth), frustum_corner(edge, 0.0), edge < 4u);
    return thick_line(start, frustum_corner(edge, depth), number % 6u, 2.0, vec3f(1.0, 0.6, 0.05));
}

@fragment
fn fs_overlay(in: LineVaryings) -> @location(0) vec4f {
    return finish(vec4f(in.color, 1.0));
}
