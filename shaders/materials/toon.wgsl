// One toon model, whose inputs cover MToon's. The glowing rim and the matcap follow the specification of
// VRMC_materials_mtoon 1.0. Under a white sun and an ambient light of 1, it is MToon under a light of pi.
//#include materials/face.wgsl

/// MToon's shade colour stands alone, where the toon setting multiplies the surface's.
override SHADE_STANDS_ALONE: bool;
override HAS_SHADE_MAP: bool; // shade_map
override HAS_SHIFT_MAP: bool; // shift_map
override HAS_RIM_MAP: bool; // rim_map
override HAS_MATCAP: bool; // matcap_map
override HAS_RAMP: bool; // ramp_map
override HAS_OCCLUSION: bool;
override HAS_LINEAR_BORDERS: bool; // toon.linear
override HAS_HIGHLIGHT: bool; // toon.highlight
override HAS_RIM: bool; // toon.rim
override RIM_GLOWS: bool; // toon.rim_power
override RIM_IN_PIXELS: bool; // toon.rim_pixels
override HAS_RIM_BAND = HAS_RIM && !RIM_GLOWS;
override HAS_PIXEL_RIM = SHADING == SHADING_TOON && HAS_RIM && RIM_IN_PIXELS;
override HAS_GLEAM = HAS_MATCAP || (HAS_RIM && RIM_GLOWS);
override RIM_IGNORES_SUN: bool; // toon.rim_lighting != 1

//#group Toon
var<uniform> toon_steps: f32; // toon.steps
var<uniform> toon_threshold: f32; // toon.threshold
var<uniform> toon_softness: f32; // toon.softness
var<uniform> toon_shade: Color; // toon.shade
/// Multiplies the ambient light, which toon shade shows more of than a matte surface does.
var<uniform> toon_ambient_gain: vec3f;
var<uniform> toon_highlight: f32; // toon.highlight
var<uniform> toon_highlight_size: f32; // toon.highlight_size
var<uniform> toon_rim_strength: f32; // toon.rim
var<uniform> toon_rim_color: Color; // toon.rim_color
var<uniform> toon_rim_width: f32; // toon.rim_width
var<uniform> toon_rim_pixels: f32; // toon.rim_pixels
var<uniform> toon_rim_power: f32; // toon.rim_power
var<uniform> toon_rim_lift: f32; // toon.rim_lift
var<uniform> toon_rim_lighting: f32; // toon.rim_lighting
var<uniform> toon_matcap_color: Color; // toon.matcap_color
var matcap_map: ColorMap; // toon.matcap
var ramp_map: ColorMap; // toon.ramp
/// Multiplies the colour in shade.
var shade_map: ColorMap;
/// Its red is added to n.l.
var shift_map: DataMap;
/// Multiplies the shift map.
var<uniform> shift_scale: f32;
/// Multiplies the rim and the matcap.
var rim_map: ColorMap;

//#group Placement
/// Where the shade map's u and v axes point.
var<uniform> shade_transform: vec4f;
/// Shifts the shade map. A z of 1 reads the second set of UVs.
var<uniform> shade_offset: vec3f;
/// Where the shift map's u and v axes point.
var<uniform> shift_transform: vec4f;
/// Shifts the shift map. A z of 1 reads the second set of UVs.
var<uniform> shift_offset: vec3f;
/// Where the rim map's u and v axes point.
var<uniform> rim_transform: vec4f;
/// Shifts the rim map. A z of 1 reads the second set of UVs.
var<uniform> rim_offset: vec3f;
/// Where the matcap's u and v axes point.
var<uniform> matcap_transform: vec4f;
/// Shifts the matcap within its image.
var<uniform> matcap_offset: vec3f;

/// The matcap and the glowing rim, which need no light.
fn toon_gleam(surface: Surface, camera: Camera) -> vec3f {
    var gleam = vec3f(0.0);
    if HAS_MATCAP {
        let uv = placed_uv(toon_matcap_uv(surface.normal, surface.to_eye, camera.axes[1]), matcap_transform, matcap_offset);
        gleam += toon_matcap_color * textureSampleLevel(matcap_map, filtering, uv, 0.0).rgb;
    }
    if HAS_RIM && RIM_GLOWS {
        gleam += plain_rim() * toon_rim_glow(dot(surface.normal, surface.to_eye), toon_rim_power, toon_rim_lift);
    }
    return gleam;
}

/// The colour in shade, before any map.
fn plain_shade(albedo: vec3f) -> vec3f {
    return select(albedo * toon_shade, toon_shade, SHADE_STANDS_ALONE);
}

/// The rim's colour, before any map.
fn plain_rim() -> vec3f {
    return toon_rim_color * toon_rim_strength;
}

/// Adds what toon shading needs to a surface that has its albedo and its normal.
fn with_toon_inputs(plain: Surface, varyings: Varyings, camera: Camera) -> Surface {
    var surface = plain;
    if HAS_RAMP {
        surface.shade = surface.albedo * textureSampleLevel(ramp_map, filtering, vec2f(0.0, 0.5), 0.0).rgb;
    } else {
        surface.shade = plain_shade(surface.albedo);
    }
    if HAS_SHADE_MAP && !HAS_RAMP {
        surface.shade *= textureSample(shade_map, filtering, map_uv(varyings, shade_transform, shade_offset)).rgb;
    }
    if HAS_OCCLUSION {
        surface.shade *= surface.occlusion;
    }
    if HAS_SHIFT_MAP {
        surface.shading_shift = shift_scale * textureSample(shift_map, filtering, map_uv(varyings, shift_transform, shift_offset)).r;
    }
    if IS_FACE {
        surface.face_light = face_light(varyings);
    }
    surface.rim = plain_rim();
    if RIM_IN_PIXELS {
        surface.rim *= saturate(toon_rim_pixels + 0.5 - surface.silhouette_distance);
    }
    surface.gleam = toon_gleam(surface, camera);
    if HAS_RIM_MAP {
        let mask = textureSample(rim_map, filtering, map_uv(varyings, rim_transform, rim_offset)).rgb;
        surface.rim *= mask;
        surface.gleam *= mask;
    }
    if HAS_GLEAM && RIM_IGNORES_SUN {
        surface.emission += surface.gleam * (1.0 - toon_rim_lighting);
        surface.gleam *= toon_rim_lighting;
    }
    return surface;
}

/// The value of n.l at which the shade ends.
fn shade_border(surface: Surface) -> f32 {
    return select(toon_threshold, toon_threshold - surface.shading_shift, HAS_SHIFT_MAP);
}

/// From 0 in shade to 1 in full light, in flat tones.
fn toon_tone(surface: Surface, NoL: f32) -> f32 {
    let border = toon_nearest_border(NoL, shade_border(surface), toon_steps, toon_softness);
    return (border.x + select(smoothstep(0.0, 1.0, border.y), border.y, HAS_LINEAR_BORDERS)) / (toon_steps - 1.0);
}

fn toon_specular(surface: Surface, to_light: vec3f) -> f32 {
    let NoH = dot(surface.normal, unit_or_zero(surface.to_eye + to_light));
    return toon_highlight * toon_spot(NoH, cos(radians(toon_highlight_size)), toon_softness);
}

/// What the sun adds to the shade. `ambient` is the light that the shade has.
fn toon_sun_light(surface: Surface, to_sun: vec3f, sunlight: vec3f, shadow: f32, ambient: vec3f) -> vec3f {
    let NoL = select(dot(surface.normal, to_sun), shade_border(surface) + surface.face_light, IS_FACE);
    var albedo = surface.albedo;
    if HAS_RAMP {
        albedo *= textureSampleLevel(ramp_map, filtering, toon_ramp_uv(NoL, shade_border(surface)), 0.0).rgb;
    }
    var tone = select(toon_tone(surface, NoL), 1.0, HAS_RAMP);
    if TAKES_SHADOWS {
        tone *= smoothstep(0.2, 0.8, shadow);
    }
    // Under a dim sun the lit side sinks to the shade's level, and no further.
    let in_light = max(albedo * sunlight, min(surface.shade, albedo) * ambient);
    var color = (in_light - surface.shade * ambient) * tone;
    if HAS_HIGHLIGHT {
        color += sunlight * tone * toon_specular(surface, to_sun);
    }
    if HAS_GLEAM {
        color += sunlight * surface.gleam;
    }
    if HAS_RIM_BAND {
        // It fades on the side that is turned from the light.
        var band = saturate(NoL + 0.7);
        if !RIM_IN_PIXELS {
            band *= toon_rim_band(dot(surface.normal, surface.to_eye), toon_rim_width, toon_softness);
        }
        color += surface.rim * band * (albedo * 0.7 + 0.3) * select(sunlight, mix(vec3f(1.0), sunlight, toon_rim_lighting), RIM_IGNORES_SUN);
    }
    return color;
}

/// A lamp has the sun's tones, but no shade of its own.
fn toon_lamp_light(surface: Surface, to_lamp: vec3f) -> vec3f {
    let tone = toon_tone(surface, dot(surface.normal, to_lamp));
    return select(surface.albedo, surface.albedo + toon_specular(surface, to_lamp), HAS_HIGHLIGHT) * tone;
}
