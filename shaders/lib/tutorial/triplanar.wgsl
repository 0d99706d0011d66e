// Triplanar layouts as tutorials write them. With no signs, one face of each pair is mirrored.

/// zy, xz, xy.
fn tutorial_frame_zy(axis: u32, facing: vec3f) -> mat3x3f {
    let across = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), axis == 0u);
    return mat3x3f(across, select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), axis == 1u), facing);
}

/// yz, zx, xy, which also lays the X faces on their sides.
fn tutorial_frame_yz(axis: u32, facing: vec3f) -> mat3x3f {
    let along = vec3f(vec3u(0u, 1u, 2u) == vec3u(axis));
    return mat3x3f(along.zxy, along.yzx, facing);
}

/// Applies the mesh's tangent frame to the average of three samples that were never in that frame.
fn tutorial_normal(tangent_frame: mat3x3f, averaged: vec3f) -> vec3f {
    return normalize(tangent_frame * averaged);
}
