// What an MToon material adds to both its surface and its line: a shade of its own, and moving UVs.
//#include pack/common/toon.wgsl

//#group Maps
/// Multiplies the colour in toon shade.
@group(0) @binding(5) var shade_map: ColorMap;
/// Makes the shade colour stand alone, as MToon's does. Otherwise it multiplies the surface's colour.
var<private> shade_stands_alone: bool;
/// How far the UVs scroll in a second, and how many radians they turn.
var<private> motion_speed: vec3f;
/// Multiplies that motion.
@group(0) @binding(6) var motion_map: DataMap;
/// 1 for the channel of the motion map that counts.
var<private> motion_channel: vec4f = vec4f(0.0, 0.0, 1.0, 0.0);

//#group Placement
/// Where the shade map's u and v axes point.
var<private> shade_transform: vec4f = vec4f(1.0, 0.0, 0.0, 1.0);
/// Shifts the shade map. A z of 1 reads the second set of UVs.
var<private> shade_offset: vec3f;
/// Where the motion map's u and v axes point.
var<private> motion_transform: vec4f = vec4f(1.0, 0.0, 0.0, 1.0);
/// Shifts the motion map. A z of 1 reads the second set of UVs.
var<private> motion_offset: vec3f;

fn moved_uvs(uvs: vec4f) -> vec4f {
    let mask = textureSampleLevel(motion_map, filtering, map_uv(uvs, motion_transform, motion_offset), 0.0);
    let motion = motion_speed * clock * dot(mask, motion_channel);
    return vec4f(toon_moved_uv(uvs.xy, motion), toon_moved_uv(uvs.zw, motion));
}

/// The colour in toon shade of a surface that has this `albedo`.
fn shade_at(uvs: vec4f, albedo: vec3f) -> vec3f {
    let texel = textureSample(shade_map, filtering, map_uv(uvs, shade_transform, shade_offset));
    return select(albedo, vec3f(1.0), shade_stands_alone) * toon_shade * texel.rgb;
}
