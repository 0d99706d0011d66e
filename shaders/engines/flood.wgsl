// A flood outline, in passes over the picture: `flood_seed` once, `flood_jump` for each halving of the line's reach,
// and `flood_line` to draw it. A seed is its offset from the pixel that holds it, its object's number, and its depth.
// Edges take the same passes, with seeds of their own.
//#include engines/edges.wgsl
//#include lib/flood.wgsl

/// The number and the depth of what a texel of the mask shows. No object is number 0, a long way off.
fn mask_at(texel: vec2i) -> vec2f {
    let code = mask_code(texel);
    return select(vec2f(floor(code.z * 24.0) + 1.0, mask_depth(code)), vec2f(0.0, 60000.0), code.z < -0.1);
}

fn nearer(one: vec2f, other: vec2f) -> vec2f {
    return select(one, other, other.y < one.y);
}

/// The nearest thing in a pixel.
fn owner_of(pixel: vec2i) -> vec2f {
    let top = nearer(mask_at(pixel * 2), mask_at(pixel * 2 + vec2i(1, 0)));
    return nearer(top, nearer(mask_at(pixel * 2 + vec2i(0, 1)), mask_at(pixel * 2 + 1)));
}

/// A number and a reversed depth, as `flood_sample` takes them.
fn as_words(found: vec2f) -> vec2u {
    return vec2u(u32(found.x), bitcast<u32>(1.0 / found.y));
}

/// A seed where a silhouette passes through this pixel, and otherwise zero.
fn flood_seed(pixel: vec2i) -> vec4f {
    if HAS_EDGES {
        return edges_seed(pixel);
    }
    let owner = owner_of(pixel);
    if owner.x == 0.0 {
        return vec4f(0.0);
    }
    var sums = vec3f(0.0);
    for (var index = 0u; index < 16u; index++) {
        let place = vec2i(vec2u(index % 4u, index / 4u));
        sums += flood_sample(as_words(owner), as_words(mask_at(pixel * 2 + place - 1)), vec2f(place) - 1.5);
    }
    return select(vec4f(0.0), vec4f(flood_edge_offset(sums.z / 16.0, sums.xy, 2.0, 0.25), owner), sums.z < 16.0);
}

/// The best of the nine seeds around a pixel that are `jump` pixels apart.
fn flood_jump(pixel: vec2i, jump: i32) -> vec4f {
    if HAS_EDGES {
        return edges_jump(vec2f(pixel), jump);
    }
    let own = mask_at(pixel * 2).x;
    let reach = outline_thickness + outline_glow + select(2.0, 2.0 + outline_wobble, WOBBLES);
    var best = vec4f(0.0);
    var least_cost = 0xffffffffu;
    for (var index = 0u; index < 9u; index++) {
        let neighbour = pixel + (vec2i(vec2u(index % 3u, index / 3u)) - 1) * jump;
        let source = in_seed_map(neighbour);
        let seed = textureLoad(seed_map, source, 0);
        let offset = seed.xy + vec2f(source - pixel);
        let gap = length(offset);
        // Objects take their turns from near to far, and the seeds of one object differ only in their gaps.
        let is_rival = (best.z != seed.z) & (best.z > 0.0);
        let cost = flood_cost(gap, reach, select(1u, select(2u, 0u, seed.w < best.w), is_rival));
        // An object's line is never drawn across the object, beyond the pixels of its own edge.
        // These jumps halve, so no seed has to pass its reach.
        let is_usable = (seed.z > 0.0) & (gap < reach) & ((seed.z != own) | (gap < 1.5));
        if is_usable & (cost < least_cost) {
            best = vec4f(offset, seed.zw);
            least_cost = flood_cost(gap, reach, 1u);
        }
    }
    return best;
}

/// Takes the last jump and gives the line, at the depth of the edge that it grew from.
fn flood_line(pixel: vec2i, ray: PixelRay) -> FloodLine {
    if HAS_EDGES {
        return edges_line(pixel, ray);
    }
    let seed = flood_jump(pixel, 1);
    let width = select(outline_thickness, max(outline_thickness + wobble_on_ray(ray, seed.w).x, 0.0), WOBBLES);
    let corner = pixel * 2;
    let found = vec4f(mask_at(corner).x, mask_at(corner + vec2i(1, 0)).x, mask_at(corner + vec2i(0, 1)).x, mask_at(corner + 1).x);
    let share_left = dot(min(abs(found - seed.z), vec4f(1.0)), vec4f(0.25));
    // It is blended over the whole pixel, so its own share alone would leave a fringe of the background.
    let opacity = flood_opacity(length(seed.xy) - 0.25, width, outline_glow) * saturate(2.0 * share_left) * sign(seed.z);
    // Where the object shares the pixel, the line must pass the depth test against it.
    let depth = seed.w * select(1.0, 0.99, share_left < 1.0);
    return FloodLine(outline_color, opacity, depth);
}
