// One toon model, whose inputs cover MToon's. The glowing rim, the matcap and the moving UVs follow the specification
// of VRMC_materials_mtoon 1.0. `toon_lit` in daylight.wgsl puts them together.
//#include lib/lighting.wgsl
//#include lib/space.wgsl

struct Toon {
    steps: f32,
    softness: f32,
    /// The value of n.l at which the shade ends.
    threshold: f32,
    /// 1 blurs a border along a straight line, and 0 along an S curve.
    straight: f32,
    /// Its colour times its strength.
    rim: vec3f,
    rim_width: f32,
    /// 0 makes the rim a band, and anything more a glow.
    rim_power: f32,
    rim_lift: f32,
    /// How much the sunlight multiplies the rim and the matcap.
    rim_lighting: f32,
    highlight: f32,
    /// The least n.h within the highlight.
    highlight_cosine: f32,
    takes_shadows: f32,
    /// What a matcap adds here.
    matcap: vec3f,
}

/// `basics` are steps, softness, rim strength and rim width.
fn toon_plain(basics: vec4f) -> Toon {
    return Toon(basics.x, basics.y, 0.12, 0.0, vec3f(basics.z), basics.w, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, vec3f(0.0));
}

/// For a surface whose colour a ramp has shaded already, so that only shadows are left to darken it.
fn toon_without_tones(toon: Toon) -> Toon {
    var even = toon;
    even.steps = 2.0;
    even.threshold = -4.0;
    return even;
}

/// The light along the silhouette, before the sun multiplies it.
fn toon_rim_light(toon: Toon, albedo: vec3f, facing_eye: f32, facing_sun: f32) -> vec3f {
    if toon.rim_power > 0.0 {
        // The floor keeps pow defined.
        return toon.rim * pow(clamp(1.0 - facing_eye + toon.rim_lift, 1e-6, 1.0), toon.rim_power);
    }
    return toon.rim * toon_rim(facing_eye, toon.rim_width, toon.softness) * saturate(facing_sun + 0.7) * (albedo * 0.7 + 0.3);
}

/// 1 where the surface mirrors the sun, and 0 elsewhere: Blinn's highlight of 1977, cut off at one angle.
fn toon_spot(toon: Toon, normal: vec3f, to_eye: vec3f, to_sun: vec3f) -> f32 {
    // In terms of the cosine, the edge is about as soft as the tones' are.
    let blur = max((1.0 - toon.highlight_cosine) * toon.softness, 1e-5);
    return smoothstep(-blur, blur, dot(normal, unit_or_zero(to_eye + to_sun)) - toon.highlight_cosine);
}

/// Where a ramp is read. At the default threshold its middle is where the surface turns from the sun.
fn toon_ramp_uv(facing_sun: f32, threshold: f32) -> vec2f {
    return vec2f((facing_sun - (threshold - 0.12)) * 0.5 + 0.5, 0.5);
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
fn toon_shadow_clearance(facing_sun: f32, span: f32) -> f32 {
    return span * saturate((0.12 - facing_sun) * 10.0);
}
