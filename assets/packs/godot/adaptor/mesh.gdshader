shader_type spatial;
render_mode skip_vertex_transform;
#if CULLS_FRONT
render_mode cull_front;
#endif
#if CULLS_NOTHING
render_mode cull_disabled;
#endif
#if IGNORES_DEPTH
render_mode depth_test_disabled;
#endif
#if HIDES_WHAT_IS_BEHIND
render_mode depth_draw_always;
#endif
#if !IS_LIT
render_mode unshaded;
#endif
#if IS_LIT && SHADING != SHADING_PBR
render_mode diffuse_toon, specular_disabled;
#endif
#if IS_LIT && !TAKES_SHADOWS
render_mode shadows_disabled;
#endif
#if !ADDS_FOG
render_mode fog_disabled;
#endif
#if IS_TRANSLUCENT && !IS_LIT && !IS_OUTLINE && CURRENT_RENDERER == RENDERER_COMPATIBILITY
// Compatibility blends sRGB numbers, so there this works out its own blend against the solid scene.
render_mode blend_premul_alpha;
uniform sampler2D solid_scene : hint_screen_texture, filter_nearest;
#else
#if BLENDING == ALPHA_ADD
render_mode blend_add;
#endif
#endif

#include "common.gdshaderinc"
{{material}}

uniform sampler2D scene_depth : hint_depth_texture, filter_nearest;
group_uniforms SetByTheAddon;
/** Whether the main light casts shadows. */
uniform bool sun_has_shadows = false;
/** That of the environment's tone mapping. */
uniform float scene_exposure = 1.0;
/** The colour of the environment's depth fog, and 1 over the distance at which it ends. */
uniform vec4 scene_fog = vec4(0.0);
/** Whether the mesh has a skin or blend shapes. */
uniform bool is_deformed = false;
{{varyings}}
{{surface_varyings}}
#if IS_LIT && CURRENT_RENDERER == RENDERER_COMPATIBILITY
varying float s_clearness;
#endif
varying flat uint s_packed_albedo;
/** Leave it at 0. As a uniform, it has Godot apply the ambient light early, which frees registers for more waves. */
uniform float no_metal = 0.0;

// As R11G11B10 floats. The colour then takes one register while Godot reads its shadow maps.
uint packed_color(vec3 color) {
    uint halves = packHalf2x16(color.rg) + 0x80008u;
    return (halves >> 4u & 0x7ffu) | (halves >> 20u << 11u) | ((packHalf2x16(color.bb) + 16u) >> 5u << 22u);
}

vec3 unpacked_color(uint bits) {
    return vec3(unpackHalf2x16((bits & 0x7ffu) << 4u | (bits >> 11u & 0x7ffu) << 20u), unpackHalf2x16(bits >> 22u << 5u).x);
}

void vertex() {
    Camera camera;
    camera.position = INV_VIEW_MATRIX[3].xyz;
    camera.axes = mat3(INV_VIEW_MATRIX);
    camera.clip_from_view = PROJECTION_MATRIX;
#if IS_MASK
    camera.height = VIEWPORT_SIZE.y / 2.0;
#else
    camera.height = VIEWPORT_SIZE.y;
#endif
    camera.viewer = MAIN_CAM_INV_VIEW_MATRIX[3].xyz;
    camera.point_size = point_size_of(camera);
    camera.decal_lift = 0.003;
    camera.to_sun = sun_direction;
    Vertex posed;
    posed.position = VERTEX;
    posed.normal = NORMAL;
    posed.tangent = vec4(TANGENT, 1.0);
    posed.uv = UV;
    posed.second_uv = UV2;
    posed.color = COLOR;
#if HAS_REST_POSE
    // Godot has skinned the vertex already.
    posed.rest_position = is_deformed ? CUSTOM0.xyz : VERTEX;
    posed.rest_normal = is_deformed ? CUSTOM1.xyz : NORMAL;
#else
    posed.rest_position = VERTEX;
    posed.rest_normal = NORMAL;
#endif
#if HAS_STRIPS && CURRENT_RENDERER == RENDERER_COMPATIBILITY
    // Compatibility loses the tangents of a mesh that it deforms, so the strips along hard edges stay closed.
    posed.second_uv.x = is_deformed ? min(UV2.x, 8.0) : UV2.x;
#endif
#if COUNTS_INSTANCES
    float copy = float(INSTANCE_ID);
#else
    float copy = copy_number + INSTANCE_CUSTOM.x + INSTANCE_CUSTOM.y * 1024.0;
#endif
    Varyings varyings = model_vertex(posed, MODEL_MATRIX, copy, camera);
    VERTEX = varyings.position.xyz;
#if IS_LIT
    NORMAL = mat3(VIEW_MATRIX) * varyings.normal;
#endif
#if HAS_SHADOW_CLEARANCE && CURRENT_RENDERER == RENDERER_COMPATIBILITY
    // Compatibility looks for the sun's shadow at VERTEX and not at LIGHT_VERTEX, so a billboard's clearance goes there.
    POSITION = PROJECTION_MATRIX * vec4(VERTEX, 1.0);
    VERTEX += mat3(VIEW_MATRIX) * sun_direction * (IN_SHADOW_PASS ? 0.0 : varyings.shadow_clearance);
#endif
#if UNDOES_FLATTENING && !HAS_SHADOW_CLEARANCE && CURRENT_RENDERER == RENDERER_COMPATIBILITY
    POSITION = PROJECTION_MATRIX * vec4(VERTEX, 1.0);
#endif
#if UNDOES_FLATTENING && CURRENT_RENDERER == RENDERER_COMPATIBILITY
    VERTEX += mat3(VIEW_MATRIX) * varyings.flattening;
#endif
{{write_varyings}}
}

// The metres from a point in view space to the solid scene behind it.
float gap_behind(vec3 in_view, vec2 screen_uv, mat4 view_from_clip) {
    float depth = textureLod(scene_depth, screen_uv, 0.0).r;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    depth = depth * 2.0 - 1.0;
#endif
    vec4 solid = view_from_clip * vec4(0.0, 0.0, depth, 1.0);
    return in_view.z - solid.z / solid.w;
}

void fragment() {
    Varyings varyings;
{{read_varyings}}
    Camera camera;
    camera.axes = mat3(INV_VIEW_MATRIX);
    camera.to_sun = sun_direction;
    Pixel pixel;
    pixel.coordinates = FRAGCOORD.xy;
    // Under a mirror Godot culls the other side, but still calls it the front.
    pixel.is_front = FRONT_FACING != (determinant(mat3(MODEL_MATRIX)) < 0.0);
    pixel.to_eye = mat3(INV_VIEW_MATRIX) * (PROJECTION_MATRIX[3][3] == 1.0 ? vec3(0.0, 0.0, 1.0) : VIEW);
    pixel.gap = gap_behind(VERTEX, SCREEN_UV, INV_PROJECTION_MATRIX);
    pixel.samples = 4.0;
    Surface surface = {{pixel_function}}(varyings, pixel, camera);
#if HAS_HOLES
    if (surface.coverage < 0.4) {
        discard;
    }
#endif
#if HIDES_WHAT_IS_BEHIND && !IS_OUTLINE
    if (surface.opacity < 0.002) {
        discard;
    }
#endif
#if IS_TRANSLUCENT
    ALPHA = surface.opacity;
#endif
#if IS_MASK
    // It holds numbers, not colours.
    ALBEDO = surface.albedo;
#endif
#if !IS_MASK && (!IS_LIT || SHADING == SHADING_PBR)
    ALBEDO = color_out(surface.albedo);
#endif
#if IS_LIT && SHADING != SHADING_PBR
    // Godot multiplies this by its ambient light.
    AmbientLight white;
    white.diffuse = vec3(1.0);
    ALBEDO = color_out(indirect_light(surface, white));
#endif
#if SHADING == SHADING_PBR
    METALLIC = surface.metallic;
    ROUGHNESS = surface.roughness;
#endif
#if SHADING == SHADING_PBR && HAS_OCCLUSION
    AO = surface.occlusion;
#endif
#if IS_LIT && HAS_EMISSION
    EMISSION = color_out(surface.emission);
#endif
#if IS_LIT && !KEEPS_VERTEX_NORMAL
    NORMAL = mat3(VIEW_MATRIX) * surface.normal;
#endif
#if HAS_PLAIN_SHADE
    METALLIC = no_metal;
    SPECULAR = 0.0;
    s_packed_albedo = packed_color(surface.albedo);
#endif
#if IS_LIT && MOVES_SHADOW_PROBE && CURRENT_RENDERER != RENDERER_COMPATIBILITY
    LIGHT_VERTEX = VERTEX + mat3(VIEW_MATRIX) * (surface.offset + sun_direction * surface.shadow_clearance);
#endif
#if HAS_SHADOW_CLEARANCE && CURRENT_RENDERER == RENDERER_COMPATIBILITY
    // Fog and lamps go by its real place.
    LIGHT_VERTEX = VERTEX - mat3(VIEW_MATRIX) * sun_direction * varyings.shadow_clearance;
#endif
{{write_surface}}
#if IS_LIT && CURRENT_RENDERER == RENDERER_COMPATIBILITY
    s_clearness = max(1.0 - pow(smoothstep(0.0, 1.0, length(VERTEX) * scene_fog.w), 0.93), 1e-3);
#endif
#if IS_TRANSLUCENT && !IS_LIT && !IS_OUTLINE && CURRENT_RENDERER == RENDERER_COMPATIBILITY
    vec3 solid = color_in(textureLod(solid_scene, SCREEN_UV, 0.0).rgb) / scene_exposure;
#if BLENDING == ALPHA_ADD
    ALPHA = 0.0;
#endif
    ALBEDO = max(color_out(solid * (1.0 - ALPHA) + surface.albedo * surface.opacity) - color_out(solid) * (1.0 - ALPHA), 0.0);
#endif
}

#if IS_LIT
// It adds to SPECULAR_LIGHT, which Godot does not multiply by ALBEDO.
void light() {
    Surface surface;
{{read_surface}}
#if HAS_PLAIN_SHADE
    surface.albedo = unpacked_color(s_packed_albedo);
    surface.shade = plain_shade(surface.albedo);
#endif
#if HAS_PLAIN_SHADE && HAS_OCCLUSION
    surface.shade *= surface.occlusion;
#endif
#if HAS_RIM_BAND && !HAS_RIM_MAP && !RIM_IN_PIXELS && !IS_OUTLINE
    surface.rim = plain_rim();
#endif
    surface.normal = NORMAL;
    surface.to_eye = PROJECTION_MATRIX[3][3] == 1.0 ? vec3(0.0, 0.0, 1.0) : VIEW;
    DirectLight incoming;
    incoming.direction = LIGHT;
    incoming.color = LIGHT_COLOR / PI;
    if (LIGHT_IS_DIRECTIONAL) {
        incoming.shadow = ATTENUATION;
        // Only the main light takes the ambient light's place.
        incoming.ambient = dot(mat3(INV_VIEW_MATRIX) * LIGHT, sun_direction) > 0.999 ? scene_ambient : vec3(0.0);
        vec3 added = sun_light(surface, incoming);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
        // Compatibility draws a light that has shadows in a pass of its own, and adds that in sRGB.
        vec3 shaded = mix(scene_fog.rgb, ALBEDO * scene_ambient, s_clearness) * scene_exposure;
        float kept = s_clearness * scene_exposure;
        added = max(sun_has_shadows ? color_in(color_out(shaded + added * kept) - color_out(shaded)) / kept : added, 0.0);
#endif
        SPECULAR_LIGHT += added;
    } else {
        SPECULAR_LIGHT += lamp_light(surface, incoming) * ATTENUATION;
    }
}
#endif
