// The workbench's ambient light, from its sky or its environment, and its ambient occlusion.
//#include passes/common/view.wgsl
//#include lib/environment.wgsl
//#include lib/sky.wgsl

@group(0) @binding(3) var environment: texture_2d<f32>;
@group(0) @binding(4) var environment_sampler: sampler;
@group(0) @binding(5) var ssao_map: texture_2d<f32>;

/// The last level is 16 texels high. GL may have no way to count them.
fn last_environment_level() -> f32 {
    return round(log2(f32(textureDimensions(environment).y) / 16.0));
}

fn environment_light(direction: vec3f, level: f32) -> vec3f {
    let uv = environment_uv(direction, view.environment.y);
    return textureSampleLevel(environment, environment_sampler, uv, level).rgb * view.environment.x;
}

/// `src/pack/contents/ambient.rs` gives engines the same two colours.
fn hemisphere_light(normal: vec3f) -> vec3f {
    let above = mix(view.horizon, view.sky, 0.4);
    let below = mix(view.horizon, view.ground, 0.7) * 0.8;
    return mix(below, above, normal.y * 0.5 + 0.5) * view.ambient * 0.55;
}

fn diffuse_ambient(normal: vec3f) -> vec3f {
    if ENVIRONMENT {
        return environment_light(normal, last_environment_level()) * view.ambient;
    }
    return select(hemisphere_light(normal), vec3f(min(view.ambient, 1.0)), SHADING == SHADING_TOON);
}

fn specular_ambient(direction: vec3f, roughness: f32) -> vec3f {
    if ENVIRONMENT {
        return environment_light(direction, environment_level(roughness, last_environment_level())) * view.ambient;
    }
    let mirrored = sky_gradient(SkyColors(view.sky, view.horizon, view.ground), direction) * view.ambient;
    return mix(mirrored, hemisphere_light(direction), roughness);
}

fn place_in_picture(world: vec3f) -> vec2f {
    let clip = to_display(to_view(world, view_camera()));
    return clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
}

/// The share of its light that a solid surface keeps, at a place from 0 to 1 across the picture.
fn ambient_occlusion(place: vec2f) -> f32 {
    let size = vec2f(textureDimensions(ssao_map));
    let texel = clamp(place * size, vec2f(0.5), size - 0.5);
    return textureSampleLevel(ssao_map, environment_sampler, texel / size, 0.0).r;
}
