// Joins Bevy's two stages to the maths below, in the main pass and in those that draw only depth.
#import bevy_pbr::mesh_view_bindings as bindings
#import bevy_pbr::{mesh_bindings, mesh_functions, morph, skinning}
#ifndef PREPASS_PIPELINE
#import bevy_pbr::{clustered_forward, mesh_view_types, prepass_utils, shadows, view_transformations}
#endif

struct Attributes {
    @builtin(instance_index) instance: u32,
    @builtin(vertex_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
#ifdef HAS_SECOND_UV
    @location(3) second_uv: vec2f,
#endif
#ifdef HAS_TANGENT
    @location(4) tangent: vec4f,
#endif
#ifdef HAS_COLOR
    @location(5) color: vec4f,
#endif
#ifdef SKINNED
    @location(6) joints: vec4u,
    @location(7) weights: vec4f,
#endif
}

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    @location(4) first: vec4f,
    @location(5) second: vec4f,
    @location(6) third: vec4f,
}

fn camera_sight() -> Sight {
    let view = &bindings::view;
    let axes = mat3x3f(view.world_from_view[0].xyz, view.world_from_view[1].xyz, view.world_from_view[2].xyz);
    return Sight(view.world_position, axes, view.clip_from_view, view.viewport.w, view.lod_view_world_position);
}

/// Morphed and skinned, in the object's space.
fn posed_vertex(in: Attributes) -> Vertex {
    let copy = f32(mesh_functions::get_tag(in.instance));
    var posed = Vertex(in.position, in.normal, vec3f(1.0, 0.0, 0.0), vec4f(in.uv, 0.0, 0.0), vec4f(1.0), in.position, in.normal, copy);
#ifdef HAS_SECOND_UV
    posed.uvs = vec4f(in.uv, in.second_uv);
#endif
#ifdef HAS_TANGENT
    posed.tangent = in.tangent.xyz;
#endif
#ifdef HAS_COLOR
    posed.color = in.color;
#endif
#ifdef MORPH_TARGETS
    let number = in.index - mesh_bindings::mesh[in.instance].first_vertex_index;
    for (var shape = 0u; shape < morph::layer_count(in.instance); shape++) {
        let weight = morph::weight_at(shape, in.instance);
        posed.position += weight * morph::morph_position(number, shape, in.instance);
        posed.normal += weight * morph::morph_normal(number, shape, in.instance);
    }
#endif
#ifdef SKINNED
    let skin = mesh_functions::get_local_from_world(in.instance) * skinning::skin_model(in.joints, in.weights, in.instance);
    posed.position = (skin * vec4f(posed.position, 1.0)).xyz;
    posed.normal = skinning::skin_normals(skin, posed.normal);
    posed.tangent = (skin * vec4f(posed.tangent, 0.0)).xyz;
#endif
    return posed;
}

@vertex
fn vertex(in: Attributes) -> Varyings {
    let sun = Sun(settings.sun_toward, settings.sun_color);
    let point = look_vertex(posed_vertex(in), mesh_functions::get_world_from_local(in.instance), camera_sight(), sun);
    let clip = bindings::view.clip_from_world * vec4f(point.world, 1.0);
    return Varyings(clip, point.world, point.normal, point.uvs, point.color, point.first, point.second, point.third);
}

fn surface_at(in: Varyings, is_front: bool, behind: f32) -> Surface {
    let point = Point(in.world, in.normal, in.uvs, in.color, in.first, in.second, in.third);
    return look_surface(point, camera_sight(), Pixel(in.clip.xy, is_front, behind));
}

#ifdef PREPASS_PIPELINE
@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) {
    if surface_at(in, is_front, 1e9).alpha < 0.5 {
        discard;
    }
}
#else
/// The depth along the view of the solid scene at a pixel.
fn depth_behind(place: vec4f) -> f32 {
#ifdef DEPTH_PREPASS
    return min(-view_transformations::depth_ndc_to_view_z(max(prepass_utils::prepass_depth(place, 0u), 1e-9)), 1e9);
#else
    return 1e9;
#endif
}

fn unshadowed(surface: Surface, sun: Sun, place: vec2f) -> f32 {
    let flags = bindings::lights.directional_lights[0].flags;
    if bindings::lights.n_directional_lights == 0u || (flags & mesh_view_types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) == 0u {
        return 1.0;
    }
    let depth = view_transformations::position_world_to_view(surface.world).z;
    return shadows::fetch_directional_shadow(0u, vec4f(surface.world + sun.toward * surface.clearance, 1.0), surface.normal, depth, place);
}

/// What Bevy's point lights add to a surface.
fn lamplight(surface: Surface, place: vec2f) -> vec3f {
    let depth = view_transformations::position_world_to_view(surface.world).z;
    let cluster = clustered_forward::view_fragment_cluster_index(place, depth, is_orthographic(camera_sight()));
    let ranges = clustered_forward::unpack_clusterable_object_index_ranges(cluster);
    var sum = vec3f(0.0);
    for (var index = ranges.first_point_light_index_offset; index < ranges.first_spot_light_index_offset; index++) {
        let lamp = bindings::clustered_lights.data[clustered_forward::get_clusterable_object_id(index)];
        let span = lamp.position_radius.xyz - surface.world;
        let share = dot(span, span) * lamp.color_inverse_square_range.w;
        let window = saturate(1.0 - share * share);
        let light = lamp.color_inverse_square_range.rgb * window * window / max(dot(span, span), 0.01);
        sum += look_lamp(surface, camera_sight(), normalize(span)) * light;
    }
    return sum * bindings::view.exposure / 3.1415927;
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    var surface = surface_at(in, is_front, depth_behind(in.clip));
    surface.emission += lamplight(surface, in.clip.xy);
    let sun = Sun(settings.sun_toward, settings.sun_color);
    let color = look_color(surface, camera_sight(), sun, unshadowed(surface, sun, in.clip.xy));
    if surface.alpha < 0.002 {
        discard;
    }
#ifdef ADDED
    return vec4f(color, 0.0);
#else
    return vec4f(color, surface.alpha);
#endif
}
#endif
