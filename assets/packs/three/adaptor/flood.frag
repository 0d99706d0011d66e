#include <fog_pars_fragment>
{{material}}

uniform mat4 projectionMatrix;
uniform float logDepthBufFC;
uniform int jump;

void add_fog(inout float vFogDepth) {
    #include <fog_fragment>
}

// The three passes of a flood.
void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#if defined(SEEDING)
    gl_FragColor = flood_seed(pixel);
#elif defined(JUMPING)
    gl_FragColor = flood_jump(pixel, jump);
#else
    PixelRay ray;
    ray.place = gl_FragCoord.xy / vec2(textureSize(seed_map, 0)) * 2.0 - 1.0;
    ray.clip_from_view = projectionMatrix;
    ray.world_from_view = inverse(viewMatrix);
    FloodLine line = flood_line(pixel, ray);
    if (line.opacity <= 0.0) discard;
#if !SHOWS_THROUGH_WALLS
    vec4 clip = projectionMatrix * vec4(0.0, 0.0, -line.depth, 1.0);
#if defined(USE_REVERSED_DEPTH_BUFFER)
    gl_FragDepth = clip.z / clip.w;
#elif defined(USE_LOGARITHMIC_DEPTH_BUFFER)
    gl_FragDepth = projectionMatrix[3][3] == 1.0 ? clip.z * 0.5 + 0.5 : log2(1.0 + clip.w) * logDepthBufFC * 0.5;
#else
    gl_FragDepth = clip.z / clip.w * 0.5 + 0.5;
#endif
#endif
    gl_FragColor = vec4(line.color, line.opacity);
    #include <tonemapping_fragment>
    #include <colorspace_fragment>
#if TAKES_FOG
    add_fog(line.depth);
#endif
#endif
}
