// The sky, or nothingness, drawn wherever nothing else was.
//#include passes/common/surroundings.wgsl

@group(1) @binding(0) var cloud_noise: texture_2d<f32>;
@group(1) @binding(1) var cloud_sampler: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn vs_sky(@builtin(vertex_index) vertex: u32) -> Varyings {
    let clip = covering_triangle(vertex);
    return Varyings(clip, (view.sky_from_display * vec4f(clip.xy, 1.0, 0.0)).xyz);
}

@fragment
fn fs_sky(in: Varyings) -> @location(0) vec4f {
    let direction = normalize(in.direction);
    if ENVIRONMENT {
        // The level is worked out here, since the image's own coordinates jump at its seam.
        let texels = length(dpdy(direction)) * f32(textureDimensions(environment).y) / 3.1415927;
        return finish_unlit(environment_light(direction, clamp(log2(max(texels, 1.0)), 0.0, last_environment_level() - 3.0)));
    }
    if CLOUDS {
        let uvs = cloud_uvs(daylight(), direction);
        let densities = vec2f(textureSample(cloud_noise, cloud_sampler, uvs.xy).r, textureSample(cloud_noise, cloud_sampler, uvs.zw).r);
        return finish_unlit(sky_clouded(daylight(), direction, view.clouds, densities));
    }
    return finish_unlit(sky_clear(daylight(), direction));
}

@fragment
fn fs_nothing() -> @location(0) vec4f {
    return vec4f(0.0);
}
