#import bevy_pbr::mesh_view_bindings as bindings
#ifndef PREPASS_PIPELINE
#import bevy_pbr::{pbr_functions, view_transformations}
#import bevy_core_pipeline::tonemapping::tone_mapping
#endif

/// Covers the picture. Only the camera that the line was flooded for draws it.
@vertex
fn vertex(@location(0) corner: vec3f) -> @builtin(position) vec4f {
    var is_shown = distance(bindings::view.world_position, flood_eye) < 0.01 + 1e-5 * length(flood_eye);
#ifdef JUMP
    is_shown = true;
#endif
    return vec4f(corner.xy * f32(is_shown), 0.5, 1.0);
}

struct LinePixel {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

#ifndef PREPASS_PIPELINE
/// With a `JUMP` it is a pass: the one that seeds at 0, and otherwise a jump of that many pixels.
@fragment
fn fragment(@builtin(position) position: vec4f) -> LinePixel {
    let pixel = vec2i(position.xy - bindings::view.viewport.xy);
#ifdef JUMP
    if #JUMP == 0 {
        return LinePixel(flood_seed(pixel), 0.5);
    }
    return LinePixel(flood_jump(pixel, #JUMP), 0.5);
#else
    var ray: PixelRay;
    ray.place = view_transformations::frag_coord_to_ndc(position).xy;
    ray.clip_from_view = bindings::view.clip_from_view;
    ray.world_from_view = bindings::view.world_from_view;
    let line = flood_line(pixel, ray);
    if line.opacity <= 0.0 {
        discard;
    }
    let depth = view_transformations::view_z_to_depth_ndc(-line.depth);
    var color = vec4f(line.color, line.opacity);
#if TAKES_FOG
#ifdef DISTANCE_FOG
    let world = view_transformations::position_ndc_to_world(view_transformations::frag_coord_to_ndc(vec4f(position.xy, depth, 1.0)));
    color = pbr_functions::apply_fog(bindings::fog, color, world, bindings::view.world_position, position.xy);
#endif
#endif
#ifdef TONEMAP_IN_SHADER
    color = tone_mapping(color, bindings::view.color_grading);
#endif
    return LinePixel(color, depth);
#endif
}
#endif
