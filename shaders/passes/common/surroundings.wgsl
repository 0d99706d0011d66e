// The environment and the contact shading. A pass that calls none of this may bind other textures in their places.
//#include passes/common/view.wgsl
//#include lib/environment.wgsl

@group(0) @binding(3) var environment: texture_2d<f32>;
@group(0) @binding(4) var environment_sampler: sampler;
@group(0) @binding(5) var contact_map: texture_2d<f32>;

/// The last level is 16 texels high. GL may have no way to count them.
fn last_environment_level() -> f32 {
    return round(log2(f32(textureDimensions(environment).y) / 16.0));
}

fn environment_light(direction: vec3f, level: f32) -> vec3f {
    let uv = environment_uv(direction, view.environment.y);
    return textureSampleLevel(environment, environment_sampler, uv, level).rgb * view.environment.x;
}

fn surroundings_of(normal: vec3f, to_eye: vec3f, roughness: f32) -> Surroundings {
    if !ENVIRONMENT {
        return sky_surroundings(daylight(), normal, to_eye, roughness);
    }
    let last = last_environment_level();
    let diffuse = environment_light(normal, last) * view.ambient;
    return Surroundings(diffuse, environment_light(reflect(-to_eye, normal), environment_level(roughness, last)) * view.ambient, diffuse);
}

/// The share of its light that a solid surface keeps.
fn contact_shading(world: vec3f) -> f32 {
    if !CONTACT || ALPHA == ALPHA_ADD || (ALPHA == ALPHA_BLEND && PORTION != PORTION_SOLID) {
        return 1.0;
    }
    let clip = to_display(to_view(world));
    let size = vec2f(textureDimensions(contact_map));
    let texel = clamp((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * size, vec2f(0.5), size - 0.5);
    return textureSampleLevel(contact_map, environment_sampler, texel / size, 0.0).r;
}
