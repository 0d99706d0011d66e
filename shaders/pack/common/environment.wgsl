// The light from an environment, in the sky's place.
//#include pack/common/air.wgsl
//#include lib/environment.wgsl

//#group Environment
/// Whether the environment's map takes the sky's place.
var<private> environment_enabled: bool;
var<private> environment_turn: f32; // light.environment_turn
var<private> environment_intensity: f32; // light.environment_intensity
/// The environment in 8 bits, as the square root of light / (1 + light). A surface's has six strips, from sharp to matte.
@group(0) @binding(22) var environment_map: DataMap;

/// One of a number of `strips` that lie one below another.
fn environment_strip(direction: vec3f, strip: f32, strips: f32) -> vec3f {
    let uv = environment_uv(direction, environment_turn / 360.0);
    let margin = 0.5 * strips / f32(textureDimensions(environment_map).y);
    let stored = textureSampleLevel(environment_map, filtering, vec2f(uv.x, (strip + clamp(uv.y, margin, 1.0 - margin)) / strips), 0.0).rgb;
    return stored * stored / max(1.0 - stored * stored, vec3f(0.004)) * environment_intensity;
}

fn surroundings_of(sun: Sun, normal: vec3f, to_eye: vec3f, roughness: f32) -> Surroundings {
    if environment_enabled {
        let level = environment_level(roughness, 5.0);
        let way = reflect(-to_eye, normal);
        let mirrored = mix(environment_strip(way, floor(level), 6.0), environment_strip(way, ceil(level), 6.0), fract(level));
        let diffuse = environment_strip(normal, 5.0, 6.0) * light_ambient;
        return Surroundings(diffuse, mirrored * light_ambient, diffuse);
    }
    return sky_surroundings(daylight(sun), normal, to_eye, roughness);
}
