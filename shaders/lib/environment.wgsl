// Reads an equirectangular environment whose last mip level is the light on a matte surface, and whose two before
// that are blurred as a roughness of 0.64 and of 0.36 would.

/// The middle of the image lies along -Z. `turn` is a share of a full turn, anticlockwise from above.
fn environment_uv(direction: vec3f, turn: f32) -> vec2f {
    // The nudge keeps atan2 defined at the poles.
    let around = atan2(direction.x, 1e-12 - direction.z) / 6.2831853;
    return vec2f(0.5 + around + turn, acos(clamp(direction.y, -1.0, 1.0)) / 3.1415927);
}

/// The level that a surface mirrors, where `last` is the number of the last.
fn environment_level(roughness: f32, last: f32) -> f32 {
    return max(last - 5.0 * (1.0 - sqrt(saturate(roughness))), 0.0);
}
