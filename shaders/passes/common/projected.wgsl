// Samples and blends the triplanar maps, in the variant that the settings choose.
// They are bound in place of six of the material's own, which `Projection::SLOTS` in src/stage/projection.rs lists.
//#include passes/common/draw.wgsl
//#include lib/triplanar.wgsl
//#include lib/triplanar_blend.wgsl
//#include lib/tutorial/triplanar.wgsl

/// A lesser weight cannot change an 8-bit colour, so it is not worth a fetch.
const LEAST_WEIGHT = 0.001;

/// A value and its derivatives across and down the picture.
alias Spot = mat3x3f;

struct Projected {
    texel: Texel,
    weights: vec3f,
}

fn fetch(top: bool, tile: vec2f, tile_across: vec2f, tile_down: vec2f) -> Texel {
    let maps = select(MAPS, TOP_MAPS, top);
    // A map wider than it is tall repeats sooner down the tile, so that its texels stay square.
    let shape = vec2f(1.0, select(draw.projection.aspects.x, draw.projection.aspects.y, top));
    let uv = tile * shape;
    let across = tile_across * shape;
    let down = tile_down * shape;
    var texel = Texel(vec3f(1.0), vec3f(0.0, 0.0, 1.0), vec4f(0.5, 1.0, draw.projection.finish));
    var normal = vec3f(0.5, 0.5, 1.0);
    var details = texel.details;
    if top {
        if has(maps, MAP_ALBEDO) { texel.albedo = sample_slanted(emissive_map, emissive_sampler, uv, across, down).rgb; }
        if has(maps, MAP_NORMAL) { normal = sample_slanted(shift_map, shift_sampler, uv, across, down).rgb; }
        if has(maps, MAP_DETAILS) { details = sample_slanted(rim_map, rim_sampler, uv, across, down); }
    } else {
        if has(maps, MAP_ALBEDO) { texel.albedo = sample_slanted(shade_map, shade_sampler, uv, across, down).rgb; }
        if has(maps, MAP_NORMAL) { normal = sample_slanted(normal_map, normal_sampler, uv, across, down).rgb; }
        if has(maps, MAP_DETAILS) { details = sample_slanted(metal_map, metal_sampler, uv, across, down); }
    }
    texel.normal = triplanar_unpack_normal(normal, draw.projection.normal_strength);
    texel.details = select(texel.details, details, vec4<bool>(true, true, has(maps, MAP_ROUGHNESS), has(maps, MAP_METALLIC)));
    return texel;
}

fn fetch_tiled(top: bool, uv: vec2f, across: vec2f, down: vec2f) -> Texel {
    if !HEX {
        return fetch(top, uv, across, down);
    }
    var sum = Texel();
    var total = 0.0;
    for (var index = 0u; index < 3u; index++) {
        let corner = hex_corner(uv, index);
        let shuffle = hex_shuffle(corner.xy, draw.projection.hex_angle);
        let texel = fetch(top, hex_uv(uv, corner.xy, shuffle), hex_turn(across, shuffle), hex_turn(down, shuffle));
        let weight = hex_weight(corner.z, texel.albedo);
        sum = texel_sum(sum, texel_weighted(hex_unturned(texel, shuffle), weight));
        total += weight;
    }
    return hex_mean(sum, total);
}

fn plane_frame(axis: u32, normal: vec3f) -> mat3x3f {
    var frame = triplanar_frame(axis, normal);
    if LAYOUT == LAYOUT_ZY {
        frame = tutorial_frame_zy(axis, frame[2]);
    } else if LAYOUT == LAYOUT_YZ {
        frame = tutorial_frame_yz(axis, frame[2]);
    }
    return triplanar_turned(frame, draw.projection.planes[axis].zw);
}

/// One projection's sample. Its normal is that plane's term of the blend.
fn sample_plane(top: bool, axis: u32, spot: Spot, normal: vec3f, wanted: bool) -> Texel {
    if !wanted {
        return Texel();
    }
    let frame = plane_frame(axis, normal);
    let uv = triplanar_uv(frame, spot[0]) + draw.projection.planes[axis].xy;
    var texel = fetch_tiled(top, uv, triplanar_uv(frame, spot[1]), triplanar_uv(frame, spot[2]));
    if NORMAL_BLEND == NORMAL_SWIZZLE {
        texel.normal = triplanar_swizzle(frame, texel.normal);
    } else if NORMAL_BLEND == NORMAL_UDN {
        texel.normal = triplanar_udn(frame, texel.normal, normal);
    } else if NORMAL_BLEND == NORMAL_WHITEOUT {
        texel.normal = triplanar_whiteout(frame, texel.normal, normal);
    } else if NORMAL_BLEND == NORMAL_REORIENTED {
        texel.normal = triplanar_reoriented(frame, texel.normal, normal);
    } else if NORMAL_BLEND == NORMAL_GRADIENT {
        texel.normal = triplanar_slope(frame, texel.normal);
    }
    return texel;
}

fn sample_sides(spot: Spot, normal: vec3f, wanted: bool) -> Projected {
    let settings = draw.projection;
    if MAPPING != MAPPING_TRIPLANAR && MAPPING != MAPPING_BIPLANAR {
        let axis = select(select(2u, 1u, MAPPING == MAPPING_Y), 0u, MAPPING == MAPPING_X);
        return Projected(sample_plane(false, axis, spot, normal, wanted), vec3f(vec3u(0u, 1u, 2u) == vec3u(axis)));
    }
    var strengths = triplanar_strengths(normal, settings.offset);
    var axes = vec3u(0u, 1u, 2u);
    if MAPPING == MAPPING_BIPLANAR {
        strengths = biplanar_strengths(normal, settings.offset);
        axes = (axes + 1u + biplanar_weakest(normal)) % 3u;
    }
    if BLEND == BLEND_AVERAGE {
        strengths = select(vec3f(1.0), sign(strengths), MAPPING == MAPPING_BIPLANAR);
    }
    var weights = triplanar_sharpen(strengths, settings.sharpness);
    let needed = select(weights, strengths, BLEND == BLEND_HEIGHT) * f32(wanted);
    let first = sample_plane(false, axes.x, spot, normal, needed[axes.x] > LEAST_WEIGHT);
    let second = sample_plane(false, axes.y, spot, normal, needed[axes.y] > LEAST_WEIGHT);
    let third = sample_plane(false, axes.z, spot, normal, MAPPING != MAPPING_BIPLANAR && needed[axes.z] > LEAST_WEIGHT);
    let fetched = vec3f((needed > vec3f(LEAST_WEIGHT)) | vec3<bool>(!wanted));
    if BLEND == BLEND_HEIGHT {
        let heights = triplanar_by_axis(vec3f(first.details.x, second.details.x, third.details.x), axes);
        weights = triplanar_height_weights(strengths, heights, settings.sharpness);
    }
    weights = triplanar_sampled_weights(weights, fetched);
    return Projected(triplanar_blend(first, second, third, vec3f(weights[axes.x], weights[axes.y], weights[axes.z])), weights);
}

/// The blended maps at a point given in tiles, with the finished normal in the same space.
fn project(position: vec3f, normal: vec3f, uv: vec2f, tangent_frame: mat3x3f) -> Projected {
    let settings = draw.projection;
    if MAPPING == MAPPING_UV {
        var texel = fetch_tiled(false, uv * settings.scale, dpdx(uv) * settings.scale, dpdy(uv) * settings.scale);
        texel.normal = normalize(tangent_frame * texel.normal);
        return Projected(texel, vec3f(0.0));
    }
    let spot = Spot(position + settings.origin, dpdx(position), dpdy(position));
    let has_top = TOP_MAPS != 0u;
    var limit = settings.top_cosine;
    if has_top && TOP_NOISE {
        limit += settings.top_edge.y * triplanar_top_noise(spot[0] * settings.top_edge.z);
    }
    let softness = settings.top_edge.x;
    var result = sample_sides(spot, normal, !has_top || triplanar_soft_top_cover(normal, limit, softness, 0.0, 1.0) < 1.0);
    if has_top {
        let top = sample_plane(true, 1u, spot * settings.top_scale, normal, triplanar_soft_top_cover(normal, limit, softness, 1.0, 0.0) > 0.0);
        let cover = triplanar_soft_top_cover(normal, limit, softness, top.details.x, result.texel.details.x);
        result = Projected(triplanar_overlay(result.texel, top, cover), mix(result.weights, vec3f(0.0, 1.0, 0.0), cover));
    }
    if NORMAL_BLEND == NORMAL_TUTORIAL {
        result.texel.normal = tutorial_normal(tangent_frame, result.texel.normal);
    } else if NORMAL_BLEND == NORMAL_GRADIENT {
        result.texel.normal = triplanar_surface_gradient(normal, result.texel.normal);
    } else {
        result.texel.normal = unit_or_zero(result.texel.normal);
    }
    return result;
}
