// Asks the maths for a pixel's colour, under three.js's shadow.
#include <packing>
#ifndef DEPTH_ONLY
#include <shadowmap_pars_fragment>
#endif

uniform mat4 projectionMatrix;
uniform sampler2D scene_depth;

varying vec3 v_world;
varying vec3 v_normal;
varying vec4 v_uvs;
varying vec4 v_color;
varying vec4 v_first;
varying vec4 v_second;
varying vec4 v_third;

#if NUM_DIR_LIGHT_SHADOWS > 0 && defined(USE_SHADOWMAP) && !defined(DEPTH_ONLY)
uniform mat4 directionalShadowMatrix[NUM_DIR_LIGHT_SHADOWS];

float unshadowed(Surface surface, Sun sun) {
    DirectionalLightShadow shadow = directionalLightShadows[0];
    vec3 lifted = surface.world + sun.toward * surface.clearance + (surface.normal + sun.toward) * shadow.shadowNormalBias;
    vec4 place = directionalShadowMatrix[0] * vec4(lifted, 1.0);
    return getShadow(directionalShadowMap[0], shadow.shadowMapSize, shadow.shadowIntensity, shadow.shadowBias, shadow.shadowRadius, place);
}
#else
float unshadowed(Surface surface, Sun sun) {
    return 1.0;
}
#endif

// The depth along the view of the solid scene at this pixel.
float depth_behind() {
#ifdef SOFT
    float depth = texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r * 2.0 - 1.0;
    vec4 in_view = inverse(projectionMatrix) * vec4(0.0, 0.0, depth, 1.0);
    return -in_view.z / in_view.w;
#else
    return 1e9;
#endif
}

// What three.js's point lights add to a surface.
vec3 lamplight(Surface surface, Sight sight) {
    vec3 sum = vec3(0.0);
#if NUM_POINT_LIGHTS > 0 && !defined(DEPTH_ONLY)
    vec3 in_view = (viewMatrix * vec4(surface.world, 1.0)).xyz;
    for (int index = 0; index < NUM_POINT_LIGHTS; index++) {
        IncidentLight light;
        getPointLightInfo(pointLights[index], in_view, light);
        sum += look_lamp(surface, sight, light.direction * mat3(viewMatrix)) * light.color / PI;
    }
#endif
    return sum;
}

void main() {
    Sight sight = Sight(cameraPosition, transpose(mat3(viewMatrix)), projectionMatrix, picture_height, viewer);
#ifdef FLIP_SIDED
    bool is_front = !gl_FrontFacing;
#else
    bool is_front = gl_FrontFacing;
#endif
    vec2 from_top_left = vec2(gl_FragCoord.x, picture_height - gl_FragCoord.y);
    Point point = Point(v_world, v_normal, v_uvs, v_color, v_first, v_second, v_third);
    Surface surface = look_surface(point, sight, Pixel(from_top_left, is_front, depth_behind()));

#ifdef DEPTH_ONLY
    if (surface.alpha < 0.5) discard;
    gl_FragColor = packDepthToRGBA(gl_FragCoord.z);
#else
    if (surface.alpha < 0.002) discard;
    Sun sun = main_sun();
    surface.emission += lamplight(surface, sight);
    gl_FragColor = vec4(look_color(surface, sight, sun, unshadowed(surface, sun)), surface.alpha);
    #include <colorspace_fragment>
#endif
}
