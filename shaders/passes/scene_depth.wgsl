// Copies the depth buffer as distances, which soft edges and the lens flare read while it is still in use.
//#include passes/common/view.wgsl

@group(1) @binding(0) var depth: texture_2d<f32>;

@vertex
fn vs_cover(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return covering_triangle(vertex);
}

@fragment
fn fs_distance(@builtin(position) pixel: vec4f) -> @location(0) u32 {
    let stored = textureLoad(depth, vec2i(pixel.xy), 0).r;
    return bitcast<u32>(select(1e30, linear_depth(stored, view.depth_from_display), stored > 0.0));
}
