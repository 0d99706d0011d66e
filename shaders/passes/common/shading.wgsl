// Lights a surface, or shows one of its properties.
//#include passes/common/draw.wgsl

struct Surface {
    albedo: vec3f,
    alpha: f32,
    normal: vec3f,
    metallic: f32,
    emissive: vec3f,
    roughness: f32,
    /// The colour in toon shade.
    shade: vec3f,
    occlusion: f32,
    weights: vec3f,
}

override SHADING: u32;
override SHADOWS: bool;
/// One filtered tap in place of four, for surfaces too far off to show the difference.
override COARSE_SHADOWS: bool;

const SHADING_TOON = 0u;
const SHADING_UNLIT = 2u;

fn plain_surface(color: vec4f, normal: vec3f) -> Surface {
    let material = draw.material;
    return Surface(color.rgb, color.a, normal, material.metallic, material.emissive, material.roughness, color.rgb * material.shade, 1.0, vec3f(0.0));
}

fn sun_visibility(world: vec3f, normal: vec3f) -> f32 {
    if !SHADOWS {
        return 1.0;
    }
    let in_near = (view.shadow_from_world[0] * vec4f(world, 1.0)).xy;
    let far = view.cascades > 1.0 && max(abs(in_near.x), abs(in_near.y)) > 0.97;
    // Stepping off the surface by the filter's reach keeps it from shadowing itself.
    let lifted = vec4f(world + (normal * 2.0 + view.to_sun) * select(view.shadow_texels.x, view.shadow_texels.y, far), 1.0);
    let point = select(view.shadow_from_world[0] * lifted, view.shadow_from_world[1] * lifted, far).xyz;
    let uv = (point.xy * vec2f(0.5, -0.5) + 0.5 + vec2f(f32(far), 0.0)) / vec2f(view.cascades, 1.0);
    let reach = 0.8 / vec2f(textureDimensions(shadow_map));
    let depth = max(point.z, 1e-6);
    var lit: f32;
    if COARSE_SHADOWS {
        lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv, depth);
    } else {
        lit = (textureSampleCompareLevel(shadow_map, shadow_sampler, uv + reach * vec2f(1.0, 0.45), depth)
            + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + reach * vec2f(-0.45, 1.0), depth)
            + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - reach * vec2f(1.0, 0.45), depth)
            + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - reach * vec2f(-0.45, 1.0), depth)) / 4.0;
    }
    return mix(lit, 1.0, smoothstep(0.96, 0.995, max(abs(point.x), abs(point.y))));
}

fn toon_color(surface: Surface, to_eye: vec3f, sun: f32) -> vec3f {
    let toon = draw.material.toon;
    let facing_sun = dot(surface.normal, view.to_sun);
    let in_shade = surface.shade * min(view.ambient, 1.0) * surface.occlusion;
    let tone = toon_tone(facing_sun, toon.x, toon.y) * smoothstep(0.2, 0.8, sun);
    let rim = toon.z * toon_rim(dot(surface.normal, to_eye), toon.w, toon.y) * saturate(facing_sun + 0.7) * view.sunlight;
    return mix(in_shade, max(surface.albedo * view.sunlight, in_shade), tone) + rim * (surface.albedo * 0.7 + 0.3);
}

fn physical_color(surface: Surface, to_eye: vec3f, sun: f32) -> vec3f {
    let direct = physical_sun(surface.albedo, surface.metallic, surface.roughness, surface.normal, to_eye, view.to_sun);
    let mirrored = reflect(-to_eye, surface.normal);
    let surroundings = mix(sky_gradient(mirrored) * view.ambient, ambient_light(mirrored), surface.roughness);
    let reflected = surroundings * physical_reflectance(surface.albedo, surface.metallic, surface.roughness, dot(surface.normal, to_eye));
    let diffuse = surface.albedo * (1.0 - surface.metallic) * ambient_light(surface.normal);
    // With the default ambient light, 0.75 brings white facing the sun to about 1.
    return direct * view.sunlight * sun * 0.75 * mix(surface.occlusion, 1.0, 0.5) + (diffuse + reflected) * surface.occlusion;
}

/// Premultiplied. Shadows are looked up at `in_shadow_map`, lifted along `smooth_normal`.
fn shade(surface: Surface, world: vec3f, in_shadow_map: vec3f, smooth_normal: vec3f) -> vec4f {
    var color = surface.albedo;
    if VIEW == VIEW_OVERDRAW {
        return OVERDRAW_STEP;
    } else if VIEW == VIEW_NORMALS {
        color = output_data(surface.normal * 0.5 + 0.5);
    } else if VIEW == VIEW_WEIGHTS {
        color = output_data(surface.weights);
    } else if VIEW == VIEW_SHADED && SHADING != SHADING_UNLIT {
        let sun = sun_visibility(in_shadow_map, smooth_normal);
        if SHADING == SHADING_TOON {
            color = toon_color(surface, toward_eye(world), sun);
        } else {
            color = physical_color(surface, toward_eye(world), sun);
        }
        color = hazed(color + surface.emissive, world);
    }
    let alpha = select(saturate(surface.alpha), 1.0, ALPHA <= ALPHA_CUTOUT);
    return vec4f(output_color(color) * alpha, select(alpha, 0.0, ALPHA == ALPHA_ADD));
}
