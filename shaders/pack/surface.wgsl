// A mesh or a billboard, with its own maps.
//#include pack/common/mesh.wgsl
//#include pack/common/mtoon.wgsl

//#group Maps
/// The tangent-space normal map.
@group(0) @binding(1) var normal_map: NormalMap;
/// Scales the normal map's slopes. At 0 the map is not read.
var<private> normal_strength: f32;
/// Multiplies roughness by its green, and metallic by its blue.
@group(0) @binding(2) var finish_map: DataMap;
/// Darkens by its red.
@group(0) @binding(3) var occlusion_map: DataMap;
var<private> occlusion_strength: f32; // triplanar.occlusion_strength
/// Multiplies the emission.
@group(0) @binding(4) var emission_map: ColorMap;
/// Its red is added to n.l in toon shading.
@group(0) @binding(7) var shift_map: DataMap;
/// Multiplies the shift map.
var<private> shift_scale: f32;
/// Multiplies the toon rim and the matcap.
@group(0) @binding(8) var rim_map: ColorMap;

//#group Placement
/// Where the normal map's u and v axes point.
var<private> normal_transform: vec4f = vec4f(1.0, 0.0, 0.0, 1.0);
/// Shifts the normal map. A z of 1 reads the second set of UVs.
var<private> normal_offset: vec3f;
/// Where the finish map's u and v axes point.
var<private> finish_transform: vec4f = vec4f(1.0, 0.0, 0.0, 1.0);
/// Shifts the finish map. A z of 1 reads the second set of UVs.
var<private> finish_offset: vec3f;
/// Where the occlusion map's u and v axes point.
var<private> occlusion_transform: vec4f = vec4f(1.0, 0.0, 0.0, 1.0);
/// Shifts the occlusion map. A z of 1 reads the second set of UVs.
var<private> occlusion_offset: vec3f;
/// Where the emission map's u and v axes point.
var<private> emission_transform: vec4f = vec4f(1.0, 0.0, 0.0, 1.0);
/// Shifts the emission map. A z of 1 reads the second set of UVs.
var<private> emission_offset: vec3f;
/// Where the shift map's u and v axes point.
var<private> shift_transform: vec4f = vec4f(1.0, 0.0, 0.0, 1.0);
/// Shifts the shift map. A z of 1 reads the second set of UVs.
var<private> shift_offset: vec3f;
/// Where the rim map's u and v axes point.
var<private> rim_transform: vec4f = vec4f(1.0, 0.0, 0.0, 1.0);
/// Shifts the rim map. A z of 1 reads the second set of UVs.
var<private> rim_offset: vec3f;

fn look_surface(point: Point, sight: Sight, pixel: Pixel) -> Surface {
    let uvs = moved_uvs(point.uvs);
    var surface = mesh_surface(point, sight, pixel, point.color * base_texel(uvs, looping_frame()));
    if normal_strength != 0.0 {
        let uv = map_uv(uvs, normal_transform, normal_offset);
        let mapped = triplanar_unpack_normal(textureSample(normal_map, filtering, uv).rgb, vec2f(normal_strength));
        surface.normal = unit_or_up(tangent_frame(point.world, front_normal(point), uv) * mapped) * side_of(pixel);
    }
    let finish = textureSample(finish_map, filtering, map_uv(uvs, finish_transform, finish_offset));
    let occlusion = textureSample(occlusion_map, filtering, map_uv(uvs, occlusion_transform, occlusion_offset));
    let emission = textureSample(emission_map, filtering, map_uv(uvs, emission_transform, emission_offset));
    let shift = textureSample(shift_map, filtering, map_uv(uvs, shift_transform, shift_offset));
    let rim = textureSample(rim_map, filtering, map_uv(uvs, rim_transform, rim_offset));
    surface.finish = vec3f(surface_metallic * finish.b, surface_roughness * finish.g, mix(1.0, occlusion.r, occlusion_strength));
    surface.emission = surface_emission * emission.rgb;
    surface.shade = shade_at(uvs, surface.albedo);
    surface.toon = vec4f(rim.rgb, shift.r * shift_scale);
    return surface;
}
