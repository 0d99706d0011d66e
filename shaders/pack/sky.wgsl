// The sky.
//#include pack/common/environment.wgsl

//#group Light
var<private> light_clouds: f32; // light.clouds
/// The noise that the clouds are made of.
@group(0) @binding(0) var cloud_map: DataMap;

/// The sky's colour in a direction.
fn look_sky(direction: vec3f, sun: Sun) -> vec3f {
    let day = daylight(sun);
    let uvs = cloud_uvs(day, direction);
    let densities = vec2f(textureSample(cloud_map, filtering, uvs.xy).r, textureSample(cloud_map, filtering, uvs.zw).r);
    let painted = select(sky_clear(day, direction), sky_clouded(day, direction, light_clouds, densities), light_clouds > 0.0);
    return displayed(select(painted, environment_strip(direction, 0.0, 1.0), environment_enabled));
}
