// The workbench as a host: it lights a material's surface, or shows one of its properties.
//#include materials/lighting.wgsl
//#include passes/common/ambient.wgsl
//#include passes/common/edge_seeds.wgsl
//#include passes/common/shadows.wgsl

/// For each pixel, the nearest silhouette of what has a rim of constant width.
@group(0) @binding(6) var rim_seeds: texture_2d<u32>;

fn silhouette_distance(position: vec3f) -> f32 {
    let seed = unpacked_edge(textureLoad(rim_seeds, vec2u(position.xy), 0)).seed;
    let gap = edge_distance(seed);
    // A pixel on the silhouette also holds whatever is behind it.
    let is_behind = position.z < depth_behind(seed.nearness, 24.0 * (abs(gap) + 1.0));
    return select(gap, 1e4, seed.kind == EDGE_NONE || gap < -1.0 || is_behind);
}

/// Gives a material's vertex its place in clip space.
fn projected(in_view: Varyings) -> Varyings {
    var varyings = in_view;
    varyings.position = to_display(varyings.position.xyz);
    return varyings;
}

fn pixel_of(varyings: Varyings, is_front: bool) -> Pixel {
    var pixel: Pixel;
    pixel.coordinates = varyings.position.xy;
    pixel.is_front = is_front;
    pixel.to_eye = toward_eye(varyings.world, view_camera());
    pixel.samples = view.samples;
    pixel.silhouette_distance = silhouette_distance(varyings.position.xyz);
    return pixel;
}

/// 1 at 1 m, falling with the distance squared, and eased to nothing at `range` as KHR_lights_punctual advises.
/// A lamp counts as 10 cm away at the least, as if it had a bulb.
fn lamp_falloff(squared_distance: f32, range: f32) -> f32 {
    let share = squared_distance / (range * range);
    let window = saturate(1.0 - share * share);
    return window * window / max(squared_distance, 0.01);
}

fn light_of_lamps(surface: Surface, world: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    // With a uniform count, Mesa 22's lavapipe compiles the shader anew for every draw, and never frees it.
    var has_more = true;
    for (var index = 0u; has_more; index++) {
        has_more = view.lamps[index].has_next != 0u;
        let span = view.lamps[index].position - world;
        var lamp: DirectLight;
        lamp.direction = unit_or_zero(span);
        lamp.color = view.lamps[index].light * lamp_falloff(dot(span, span), view.lamps[index].range);
        sum += lamp_light(surface, lamp);
    }
    return sum;
}

/// `drawn` is where its pixel is in the world.
fn lit_color(surface: Surface, drawn: vec3f, coordinates: vec2f) -> vec3f {
    let world = select(drawn, drawn + surface.offset, MOVES_SHADOW_PROBE);
    var ambient: AmbientLight;
    ambient.diffuse = diffuse_ambient(surface.normal);
    ambient.specular = specular_ambient(reflect(-surface.to_eye, surface.normal), surface.roughness);
    var sun: DirectLight;
    sun.direction = view.to_sun;
    sun.color = view.sunlight;
    sun.ambient = ambient.diffuse;
    let probe = select(world, world + view.to_sun * surface.shadow_clearance, MOVES_SHADOW_PROBE);
    sun.shadow = select(1.0, sun_visibility(probe, surface.geometric_normal), SHADOWS);

    var color = indirect_light(surface, ambient) + sun_light(surface, sun);
    if LAMPS {
        color += light_of_lamps(surface, world);
    }
    if SSAO && (ALPHA_MODE == ALPHA_OPAQUE || ALPHA_MODE == ALPHA_CUTOUT || TEXELS == TEXELS_SOLID) {
        color *= ambient_occlusion(select(place_in_picture(world), coordinates / view.size, FLATTENS));
    }
    return select(color, color + surface.emission, HAS_EMISSION);
}

/// A surface that has this colour, as it goes into the picture.
fn blended(color: vec3f, surface: Surface, world: vec3f) -> vec4f {
    var result = vec4f(color, select(1.0, 0.0, BLENDING == ALPHA_ADD));
    if IS_TRANSLUCENT && TEXELS != TEXELS_SOLID {
        result *= surface.opacity;
    }
    if HAZE && TAKES_FOG {
        result = hazed(result, select(world, world + surface.offset, MOVES_SHADOW_PROBE));
    }
    // Alpha-to-coverage reads this. It is not written, so the picture's own alpha stays whole.
    if BLENDING == ALPHA_CUTOUT {
        result.a = surface.coverage;
    }
    return finish(result);
}

/// Numbers to be stored as they are, in a picture that will encode them.
fn as_data(value: vec3f) -> vec3f {
    return linear_from_srgb(saturate(value));
}

/// A surface's colour in the view that is chosen.
fn viewed_color(surface: Surface, world: vec3f, coordinates: vec2f) -> vec3f {
    if VIEW == VIEW_NORMALS {
        return as_data(surface.normal * 0.5 + 0.5);
    }
    if VIEW == VIEW_CAMERA_NORMALS {
        return as_data((surface.normal * view_camera().axes * 127.0 + 128.0) / 255.0);
    }
    if VIEW == VIEW_DEPTH {
        let camera = view_camera();
        let in_heights = -to_view(world + surface.offset, camera).z * camera.clip_from_view[1][1] / 2.0;
        return as_data(vec3f(select(1.0 / (1.0 + in_heights / 6.0), 1.0 - in_heights / 2.0, is_orthographic(camera))));
    }
    if VIEW == VIEW_EMISSION {
        return surface.emission;
    }
    if VIEW == VIEW_WEIGHTS {
        return as_data(surface.weights);
    }
    if VIEW == VIEW_LAYERS {
        return as_data(surface.layers);
    }
    if VIEW == VIEW_SHADED && IS_LIT {
        return lit_color(surface, world, coordinates);
    }
    return surface.albedo;
}

fn shaded(surface: Surface, world: vec3f, coordinates: vec2f) -> vec4f {
    return blended(viewed_color(surface, world, coordinates), surface, world);
}
