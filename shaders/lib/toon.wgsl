// The maths of toon shading. The glowing rim, the matcap and the moving UVs follow the specification of
// VRMC_materials_mtoon 1.0.
//#include lib/space.wgsl

/// Of the borders between `steps` flat tones, the number of the nearest, and how far across its blur n.l is, from 0 to 1.
/// The first border is at `threshold`.
fn toon_nearest_border(NoL: f32, threshold: f32, steps: f32, softness: f32) -> vec2f {
    let borders = steps - 1.0;
    let spacing = max(1.0 - threshold, 1e-3) / borders;
    let nearest = clamp(round((NoL - threshold) / spacing), 0.0, borders - 1.0);
    // Two borders' blurs may meet, but not overlap.
    let blur = min(max(softness, 2e-3) * 0.88 / borders, select(spacing, 4.0, borders < 1.5));
    return vec2f(nearest, saturate((NoL - threshold - nearest * spacing) / blur + 0.5));
}

/// 1 where n.v is under `width`, and 0 elsewhere.
fn toon_rim_band(NoV: f32, width: f32, softness: f32) -> f32 {
    let blur = max(softness * 0.5, 1e-3);
    return 1.0 - smoothstep(-blur, blur, NoV - width);
}

fn toon_rim_glow(NoV: f32, power: f32, lift: f32) -> f32 {
    // The floor keeps pow defined.
    return pow(clamp(1.0 - NoV + lift, 1e-6, 1.0), power);
}

/// 1 where n.h is above `least`, and 0 elsewhere: Blinn's highlight of 1977, cut off at one angle.
fn toon_spot(NoH: f32, least: f32, softness: f32) -> f32 {
    // In terms of the cosine, the edge is about as soft as the tones' are.
    let blur = max((1.0 - least) * softness, 1e-5);
    return smoothstep(-blur, blur, NoH - least);
}

/// Where a ramp is read. At the default threshold its middle is where the surface turns from the sun.
fn toon_ramp_uv(NoL: f32, threshold: f32) -> vec2f {
    return vec2f((NoL - (threshold - 0.12)) * 0.5 + 0.5, 0.5);
}

/// Where a matcap is read. Its axes are square to the line of sight, so it does not slide toward the picture's edge.
fn toon_matcap_uv(normal: vec3f, to_eye: vec3f, camera_up: vec3f) -> vec2f {
    let right = unit_or_zero(cross(camera_up, to_eye));
    return 0.5 + 0.5 * vec2f(dot(right, normal), -dot(cross(to_eye, right), normal));
}

/// Turns a UV by `motion.z` radians about the texture's middle, and then shifts it by `motion.xy`.
fn toon_moved_uv(uv: vec2f, motion: vec3f) -> vec2f {
    let centred = uv - 0.5;
    return centred * cos(motion.z) + vec2f(centred.y, -centred.x) * sin(motion.z) + 0.5 + motion.xy;
}

/// How far toward the sun to look for a shadow. A side that is turned away looks past the whole `span` of its
/// model, since that side's own shadow would hide any light that a low threshold gives it.
fn toon_shadow_clearance(NoL: f32, span: f32) -> f32 {
    return span * saturate((0.12 - NoL) * 10.0);
}

/// How many pixels inside its silhouette a point is, from how fast n.v falls. It is exact on a sphere or a cylinder, and
/// a flat face has no silhouette to find.
fn toon_silhouette_distance(NoV: f32) -> f32 {
    let sine = max(sqrt(max(1.0 - NoV * NoV, 0.0)), 0.5);
    return sine * max(NoV, 0.0) / ((1.0 + sine) * max(length(vec2f(dpdx(NoV), dpdy(NoV))), 1e-6));
}
