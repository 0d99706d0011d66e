// Face shading. A face's normals break its shadow into blotches, so each point is given the angle at which the sun
// leaves it, as the sun goes round the head from the front. Directions are in the head's own space, as their x and z.

/// How far round from the front the sun is, in radians. A sun that is nearly overhead counts as in front, or the
/// shadow would leap across as the sun passes over.
fn face_sun_angle(to_sun: vec2f) -> f32 {
    return atan2(abs(to_sun.x), to_sun.y + 1e-6) * smoothstep(0.0, 0.25, length(to_sun));
}

/// By how many radians a texel of a face map is lit. The margins keep black in shade and white in light.
fn face_lead_of_map(texel: vec2f, to_sun: vec2f) -> f32 {
    let value = select(texel.g, texel.r, to_sun.x >= 0.0);
    return (value * 1.04 - 0.02) * 3.1415927 - face_sun_angle(to_sun);
}

/// The same for a point that faces `from_axis`. Only its place counts, so no bump can break the shadow.
fn face_lead_of_shape(from_axis: vec2f, to_sun: vec2f) -> f32 {
    let angle = face_sun_angle(to_sun);
    let level_sun = vec2f(select(-1.0, 1.0, to_sun.x >= 0.0) * sin(angle), cos(angle));
    return asin(clamp(dot(from_axis, level_sun) / max(length(from_axis), 1e-9), -1.0, 1.0));
}

/// The texel that lights a point as `face_lead_of_shape` does.
fn face_texel(from_axis: vec2f) -> vec2f {
    let turns = atan2(from_axis.x, from_axis.y + 1e-9) / 3.1415927;
    return saturate((vec2f(turns, -turns) + 0.52) / 1.04);
}

/// Which way a point of the face counts as facing. `height` is -1 at the chin and 1 at the crown. Turning the points
/// outward toward those ends curves the shadow's border along the jaw and the brow.
fn face_direction(from_axis: vec2f, height: f32) -> vec2f {
    return from_axis * vec2f(1.0, sqrt(1.0 - 0.9 * min(height * height, 1.0)));
}

/// The x and z of the upright axis of a head whose face fills this box. A face with no skull behind it is taken to
/// have one as deep as it is wide.
fn face_axis(low: vec2f, high: vec2f) -> vec2f {
    return vec2f((low.x + high.x) / 2.0, high.y - max(high.x - low.x, high.y - low.y) / 2.0);
}
