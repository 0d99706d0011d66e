// Parallax occlusion mapping: Tatarchuk, "Practical Parallax Occlusion Mapping", 2006. The ray moves the position that
// all three projections read, and not their UVs one by one, so they agree where they blend.
// A depth is a share of the whole relief: 0 on the surface, and 1 where the height map is black.

/// How far a ray travels along the surface as it goes `depth` toward `direction`'s side of it.
fn parallax_slide(direction: vec3f, normal: vec3f, depth: f32) -> vec3f {
    let rise = dot(direction, normal);
    return (direction - normal * rise) * (depth / max(rise, 0.02));
}

/// The share of the depth that is kept. It goes where it is under a pixel or two, and at the very silhouette.
fn parallax_fade(depth_in_pixels: f32, facing: f32) -> f32 {
    return smoothstep(0.5, 2.0, depth_in_pixels) * smoothstep(0.0, 0.06, facing);
}

/// Where a ray meets the relief, from a depth on each side and the gap between the two there.
fn parallax_crossing(over: vec2f, under: vec2f) -> f32 {
    return mix(over.x, under.x, over.y / max(over.y - under.y, 1e-6));
}

/// How much relief that stands `excess` above a ray to the sun hides, after the ray has risen by `risen`.
fn parallax_shadow(excess: f32, risen: f32) -> f32 {
    return saturate(excess / (0.12 * risen + 0.02));
}

/// The mip level for a ray's reads of a map of `size` texels: that of a pixel's narrower side, as anisotropic filtering has it.
fn parallax_level(ddx: vec2f, ddy: vec2f, size: vec2f) -> f32 {
    let squares = vec2f(dot(ddx * size, ddx * size), dot(ddy * size, ddy * size));
    return 0.5 * log2(max(max(min(squares.x, squares.y), max(squares.x, squares.y) / 16.0), 1.0));
}
