// What `webgpu.js` calls for the three passes of a flood.

fn run_seed(coordinates: vec2f) -> vec4f {
    return flood_seed(vec2i(coordinates));
}

fn run_jump(coordinates: vec2f, jump: f32) -> vec4f {
    return flood_jump(vec2i(coordinates), i32(jump));
}

/// Its first column is the line, and its second has the depth.
fn run_pixel(coordinates: vec2f, place: vec2f, clip_from_view: mat4x4f, world_from_view: mat4x4f) -> mat4x4f {
    var ray: PixelRay;
    ray.place = place;
    ray.clip_from_view = clip_from_view;
    ray.world_from_view = world_from_view;
    let line = flood_line(vec2i(coordinates), ray);
    return mat4x4f(vec4f(line.color, line.opacity), vec4f(line.depth), vec4f(0.0), vec4f(0.0));
}
