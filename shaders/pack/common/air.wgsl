// The sky's light, the haze, and the last steps of every colour.
//#include pack/common/contract.wgsl
//#include lib/daylight.wgsl

//#group Light
var<private> light_ambient: f32; // light.ambient
var<private> light_sky: Color; // light.sky
var<private> light_horizon: Color; // light.horizon
var<private> light_ground: Color; // light.ground
var<private> light_haze: f32; // light.haze
/// Rolls highlights off as shadelab does. Turn it off if the project has tone mapping of its own.
var<private> light_tonemap: bool;
/// Lets the light above white through, for the engine's bloom.
var<private> light_overflows: bool;

fn daylight(sun: Sun) -> Daylight {
    return Daylight(sun.toward, sun.color, light_sky, light_horizon, light_ground, light_ambient);
}

/// The colour that is shown.
fn displayed(color: vec3f) -> vec3f {
    let peak = max(max(color.r, color.g), max(color.b, 1.0));
    if light_overflows {
        return select(color, tonemap(color) + color * (1.0 - 1.0 / peak), light_tonemap);
    }
    return select(min(color, vec3f(1.0)), tonemap(color), light_tonemap);
}

/// A colour as it is seen through the haze.
fn hazed(color: vec3f, from_eye: vec3f) -> vec3f {
    return displayed(mix(light_horizon, color, haze_clearness(from_eye, light_haze / 1000.0)));
}

/// Added light covers nothing, so it only fades: the haze in front of it is there already.
fn hazed_glow(color: vec3f, from_eye: vec3f) -> vec3f {
    return displayed(color * haze_clearness(from_eye, light_haze / 1000.0));
}
