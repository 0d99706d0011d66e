shader_type spatial;
render_mode unshaded, cull_disabled;
#if SHOWS_THROUGH_WALLS
render_mode depth_test_disabled;
#endif
#if !TAKES_FOG
render_mode fog_disabled;
#endif

#include "common.gdshaderinc"
{{material}}

// Covers the picture. Only the camera that the line was flooded for draws it.
void vertex() {
    bool is_its_camera = distance(INV_VIEW_MATRIX[3].xyz, flood_eye) < 0.01 + 1e-5 * length(flood_eye);
    POSITION = vec4(VERTEX.xy * float(is_its_camera), 0.5, 1.0);
}

// Draws a flood outline over the picture, from the seeds that flood_view.gd has spread.
void fragment() {
    PixelRay ray;
    ray.place = SCREEN_UV * 2.0 - 1.0;
    ray.clip_from_view = PROJECTION_MATRIX;
    ray.world_from_view = INV_VIEW_MATRIX;
    FloodLine line = flood_line(ivec2(SCREEN_UV * vec2(textureSize(seed_map, 0))), ray);
    if (line.opacity <= 0.0) {
        discard;
    }
    vec4 clip = PROJECTION_MATRIX * vec4(0.0, 0.0, -line.depth, 1.0);
#if TAKES_FOG
    vec4 in_view = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, clip.z / clip.w, 1.0);
    LIGHT_VERTEX = in_view.xyz / in_view.w;
#endif
#if !SHOWS_THROUGH_WALLS
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    DEPTH = clip.z / clip.w * 0.5 + 0.5;
#else
    DEPTH = clip.z / clip.w;
#endif
#endif
    ALBEDO = color_out(line.color);
    ALPHA = line.opacity;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    // Blending sRGB numbers would thicken a dark line. This undoes that, for a backdrop that contrasts with it.
    float ink = dot(line.color, vec3(0.21, 0.72, 0.07));
    float backdrop = ink < 0.25 ? 0.5 : 0.1;
    vec3 encoded = color_out(vec3(backdrop, mix(backdrop, ink, line.opacity), ink));
    ALPHA = (encoded.y - encoded.x) / (encoded.z - encoded.x);
#endif
}
