#include <common>
#include <morphtarget_pars_vertex>
#include <skinning_pars_vertex>
#include <logdepthbuf_pars_vertex>
#include <clipping_planes_pars_vertex>
{{material}}

uniform float picture_height;
uniform vec3 viewer;
#ifndef USE_UV1
attribute vec2 uv1;
#endif
attribute vec4 tangent;
attribute vec4 color;
#if IS_LIT
#if defined(USE_SHADOWMAP) && NUM_SUN_LIGHT_SHADOWS > 0
varying vec4 vSunShadowWorldPosition;
varying vec3 vSunShadowWorldNormal;
#endif
#endif
varying vec3 v_in_view;
{{varyings}}

// Morphs and skins a vertex as three.js does.
void deform(inout vec3 transformed, inout vec3 objectNormal, inout vec3 objectTangent) {
    #include <morphinstance_vertex>
    #include <morphnormal_vertex>
    #include <morphtarget_vertex>
#define USE_TANGENT
    #include <skinbase_vertex>
    #include <skinnormal_vertex>
    #include <skinning_vertex>
}

void finish(inout vec4 mvPosition) {
    gl_Position = projectionMatrix * mvPosition;
    #include <logdepthbuf_vertex>
    #include <clipping_planes_vertex>
}

void main() {
    vec3 posed_position = position;
    vec3 posed_normal = normal;
#if HAS_STRIPS
    vec3 posed_tangent = tangent.xyz;
#else
    vec3 posed_tangent = vec3(0.0);
#endif
    deform(posed_position, posed_normal, posed_tangent);
    Vertex posed;
    posed.position = posed_position;
    posed.normal = posed_normal;
    posed.tangent = vec4(posed_tangent, 1.0);
#if OWN_V_UP
    posed.uv = vec2(uv.x, 1.0 - uv.y);
#else
    posed.uv = uv;
#endif
#if OWN_V_UP && !IS_OUTLINE
    posed.second_uv = vec2(uv1.x, 1.0 - uv1.y);
#else
    posed.second_uv = uv1;
#endif
    posed.color = mix(vec4(1.0), color, float(HAS_COLORS));
    float copy = copy_number + float(gl_InstanceID);
#ifdef USE_INSTANCING_COLOR
#if NUMBERS_IN_COLORS
    copy = instanceColor.r;
#else
    posed.color *= vec4(instanceColor, 1.0);
#endif
#endif
    posed.rest_position = position;
    posed.rest_normal = normal;
    Camera camera;
    camera.position = cameraPosition;
    camera.axes = transpose(mat3(viewMatrix));
    camera.clip_from_view = projectionMatrix;
    camera.height = picture_height;
    camera.viewer = viewer;
    camera.point_size = point_size_of(camera);
    camera.decal_lift = 0.003;
    camera.to_sun = sun_direction;
    mat4 model = modelMatrix;
#ifdef USE_INSTANCING
    model *= instanceMatrix;
#endif
    Varyings varyings = model_vertex(posed, model, copy, camera);
    vec4 in_view = varyings.position;
    finish(in_view);
    v_in_view = in_view.xyz;
#if IS_LIT
#if defined(USE_SHADOWMAP) && NUM_SUN_LIGHT_SHADOWS > 0
    vSunShadowWorldPosition = vec4(in_view.xyz * mat3(viewMatrix) + cameraPosition, -in_view.z);
    vSunShadowWorldNormal = varyings.normal;
#if UNDOES_FLATTENING
    vSunShadowWorldPosition.xyz += varyings.flattening;
#endif
#if HAS_SHADOW_CLEARANCE
    vSunShadowWorldPosition.xyz += sun_direction * varyings.shadow_clearance;
#endif
#endif
#endif
{{write_varyings}}
}
