// Copies the depth buffer as distances, which soft edges and the lens flare read while it is still in use.
//#include passes/common/cover.wgsl

@group(1) @binding(0) var pixels: texture_2d<f32>;
@group(1) @binding(0) var samples: texture_multisampled_2d<f32>;

fn distance_bits(depth: f32) -> u32 {
    return bitcast<u32>(select(1e30, linear_depth(depth, view.depth_from_display), depth > 0.0));
}

@fragment
fn fs_pixel(@builtin(position) place: vec4f) -> @location(0) u32 {
    return distance_bits(textureLoad(pixels, vec2i(place.xy), 0).r);
}

/// The first and the last sample lie either side of the pixel's centre. The farther leaves no halo around an edge.
@fragment
fn fs_samples(@builtin(position) place: vec4f) -> @location(0) u32 {
    let pixel = vec2i(place.xy);
    return distance_bits(min(textureLoad(samples, pixel, 0).r, textureLoad(samples, pixel, 3).r));
}
