// The material of a mesh, a billboard or a particle.
//#include materials/finish.wgsl
//#include materials/triplanar.wgsl

override HAS_NORMAL_MAP: bool; // normal_map
override HAS_FINISH_MAP: bool; // finish_map
override HAS_OCCLUSION_MAP: bool; // occlusion_map
/// The normal map goes by the mesh's own tangents.
override HAS_TANGENTS: bool;
/// A pixel's normal is its triangle's, as that is posed.
override IS_FACETED: bool;
/// The host gives each pixel's distance from the silhouette. Otherwise the surface's curve has to tell.
override KNOWS_SILHOUETTES: bool;

//#group Surface
/// The tangent-space normal map.
var normal_map: NormalMap;
/// Scales the normal map's slopes.
var<uniform> normal_strength: f32;
/// Multiplies roughness by its green, and metallic by its blue.
var finish_map: DataMap;
/// Darkens by its red.
var occlusion_map: DataMap;
var<uniform> occlusion_strength: f32; // triplanar.occlusion_strength

//#group Billboard
/// How far the mesh reaches from its centre. A billboard looks this far past its own shadow.
var<uniform> billboard_radius: f32;

//#group Placement
/// Where the normal map's u and v axes point.
var<uniform> normal_transform: vec4f;
/// Shifts the normal map. A z of 1 reads the second set of UVs.
var<uniform> normal_offset: vec3f;
/// Where the finish map's u and v axes point.
var<uniform> finish_transform: vec4f;
/// Shifts the finish map. A z of 1 reads the second set of UVs.
var<uniform> finish_offset: vec3f;
/// Where the occlusion map's u and v axes point.
var<uniform> occlusion_transform: vec4f;
/// Shifts the occlusion map. A z of 1 reads the second set of UVs.
var<uniform> occlusion_offset: vec3f;

fn surface_vertex(given: Vertex, placement: Placement, camera: Camera) -> Varyings {
    var vertex = given;
    if IS_DIRECTIONAL {
        vertex = directional_vertex(given, placement.cell, camera);
    }
    var varyings = color_varyings(vertex, placement, camera);
    let world = placement.origin + placement.axes * vertex.position;
    varyings.position = vec4f(unless_replaced(position_in_view(vertex.position, placement, camera), 1.0, placement, camera), 1.0);
    if IS_DIRECTIONAL && BILLBOARD != BILLBOARD_GROUND {
        varyings.position = vec4f(lifted(varyings.position.xyz, sprite_lift * placement.width, camera), 1.0);
    }
    varyings.world = world;
    varyings.normal = transform_normal(placement.axes, vertex.normal);
    if HAS_TANGENTS {
        varyings.tangent = unit_or_zero(placement.axes * vertex.tangent.xyz);
        varyings.bitangent = unit_or_zero(placement.axes * cross(vertex.normal, vertex.tangent.xyz) * vertex.tangent.w);
    }
    varyings.rest_position = vertex.rest_position;
    varyings.rest_normal = vertex.rest_normal;
    varyings.layer_masks = vertex.color;
    varyings.impostor_share = placement.impostor_share;
    varyings.shadow_clearance = select(billboard_radius * placement.width, face_shadow_clearance(), IS_FACE);
    varyings.face = face_varying(vertex, placement, camera);
    varyings.flattening = camera.axes * (to_view(world, camera) - varyings.position.xyz);
    return varyings;
}

fn front_normal(varyings: Varyings) -> vec3f {
    let normal = unit_or_up(varyings.normal);
    return select(normal, normal_of_triangle(gradients_of(varyings.world), normal), IS_FACETED);
}

fn mapped_normal(varyings: Varyings, normal: vec3f) -> vec3f {
    let uv = map_uv(varyings, normal_transform, normal_offset);
    let mapped = triplanar_unpack_normal(textureSample(normal_map, filtering, uv).rgb, vec2f(normal_strength));
    var frame = tangent_frame(varyings.world, normal, uv);
    if HAS_TANGENTS {
        frame = tangent_frame_stored(varyings.tangent, varyings.bitangent, frame);
    }
    return unit_or_up(frame * mapped);
}

/// Its colour, and how much of it shows.
fn colored_surface(varyings: Varyings, pixel: Pixel) -> Surface {
    let tint = base_tint(varyings);
    let texel = base_texel(varyings);
    let alpha = tint.a * texel.a;
    var surface: Surface;
    surface.albedo = select(tint.rgb, tint.rgb * texel.rgb, HAS_BASE_MAP && !TRIPLANAR);
    surface.base_alpha = alpha;
    surface.is_hole = is_below_cutoff(texel.a, tint.a);
    surface.coverage = select(1.0, cutout_coverage(alpha, surface_cutoff, pixel), ALPHA_MODE == ALPHA_CUTOUT);
    surface.opacity = select(saturate(alpha), surface.coverage * surface_fade, FADES);
    if FADES_TO_IMPOSTOR {
        surface.coverage *= step(varyings.impostor_share, dither(pixel.coordinates));
    }
    if HAS_SOFT_EDGES {
        surface.opacity *= soft_fade(pixel.gap, billboard_soft);
    }
    return surface;
}

fn surface_pixel(varyings: Varyings, pixel: Pixel, camera: Camera) -> Surface {
    var surface = colored_surface(varyings, pixel);
    let normal = front_normal(varyings);
    surface.geometric_normal = on_visible_side(normal, pixel);
    surface.normal = on_visible_side(select(normal, mapped_normal(varyings, normal), HAS_NORMAL_MAP), pixel);
    surface.roundness = length(varyings.normal);
    surface.to_eye = flattened_to_eye(pixel.to_eye, camera);
    surface.silhouette_distance = select(toon_silhouette_distance(dot(surface.geometric_normal, surface.to_eye)), pixel.silhouette_distance, KNOWS_SILHOUETTES);
    surface.metallic = surface_metallic;
    surface.roughness = surface_roughness;
    surface.occlusion = 1.0;
    if HAS_FINISH_MAP {
        let finish = textureSample(finish_map, filtering, map_uv(varyings, finish_transform, finish_offset));
        surface.roughness *= finish.g;
        surface.metallic *= finish.b;
    }
    if HAS_OCCLUSION_MAP {
        let occlusion = textureSample(occlusion_map, filtering, map_uv(varyings, occlusion_transform, occlusion_offset)).r;
        surface.occlusion = mix(1.0, occlusion, occlusion_strength);
    }
    if EMITS {
        surface.emission = emission_at(varyings);
    }
    if CLEARS_OWN_SHADOW {
        surface.shadow_clearance = varyings.shadow_clearance;
    }
    if UNDOES_FLATTENING {
        surface.offset = varyings.flattening;
    }
    if TRIPLANAR {
        surface = with_triplanar(surface, varyings, pixel, camera);
    }
    return with_shading_inputs(surface, varyings, camera);
}
