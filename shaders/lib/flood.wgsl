// Flood outlines: a line drawn from each pixel's distance to the nearest silhouette.
//
// Pixels on a silhouette become seeds. In each later pass a pixel looks at nine others, a jump apart, and keeps the
// best of their seeds. The jumps shrink, so the passes grow only with the logarithm of the width. This is jump
// flooding (Rong and Tan, 2006), as Golus uses it in "The Quest for Very Wide Outlines", 2020.
//
// A seed is stored as two words. One is its offset from the pixel that holds it. The other is a tag: the line's reach
// in pixels, over the object's rank in 14 bits, over its copy in 6. Ranks go from near to far, and 0 is no object.

const FLOOD_COPY_BITS = 6u;

struct FloodSeed {
    offset: vec2f,
    tag: u32,
    /// The least wins.
    cost: u32,
}

fn flood_no_seed() -> FloodSeed {
    return FloodSeed(vec2f(0.0), 0u, 0xffffffffu);
}

/// `identity` is a rank and a copy. The reach is two pixels more than the line and its glow, for the soft edge.
fn flood_tag(identity: u32, width: f32) -> u32 {
    return identity | (min(u32(width + 2.0), 2047u) << 20u);
}

fn flood_identity(tag: u32) -> u32 {
    return tag & 0xfffffu;
}

fn flood_rank(tag: u32) -> u32 {
    return flood_identity(tag) >> FLOOD_COPY_BITS;
}

/// Keeps the offset in sixteenths of a pixel.
fn flood_pack(offset: vec2f, tag: u32) -> vec2u {
    let steps = bitcast<vec2u>(vec2i(round(offset * 16.0))) & vec2u(0xffffu);
    return vec2u(steps.x | (steps.y << 16u), tag);
}

fn flood_unpack_offset(word: u32) -> vec2f {
    return vec2f(bitcast<vec2i>(vec2u(word << 16u, word)) >> vec2u(16u)) / 16.0;
}

/// For 0 to 2047. Adding 2^17 leaves them in a float's low bits, at less cost than a conversion.
fn flood_sixty_fourths(pixels: f32) -> u32 {
    return bitcast<u32>(pixels + 131072.0) & 0x1ffffu;
}

/// Well inside its line the nearer object wins. In the last two pixels, whichever line is closer does.
fn flood_cost(gap: f32, reach: f32, rank: u32) -> u32 {
    let is_deep = gap < reach - 2.0;
    return select(1u << 31u, rank << 17u, is_deep) | flood_sixty_fourths(select(gap - reach + 2.0, gap, is_deep));
}

/// The better of `best` and the seed that is stored `jump` pixels away. `own` is the identity at this pixel.
fn flood_better(best: FloodSeed, stored: vec2u, jump: vec2f, own: u32) -> FloodSeed {
    let offset = flood_unpack_offset(stored.x) + jump;
    let gap = length(offset);
    let reach = f32(stored.y >> 20u);
    // A seed may have to jump past its reach to come back within it. An object's line is never drawn across the object,
    // beyond the pixels of its own edge.
    let is_usable = gap < min(2.0 * reach, 2047.0) && (flood_identity(stored.y) != own || gap < 1.5);
    let cost = flood_cost(gap, reach, flood_rank(stored.y));
    let wins = is_usable && cost < best.cost;
    return FloodSeed(select(best.offset, offset, wins), select(best.tag, stored.y, wins), select(best.cost, cost, wins));
}

/// A reversed depth, moved away from the eye by as many metres as `pixels` span there.
fn flood_depth_behind(depth: f32, pixels: f32, clip_from_view: mat4x4f, picture_height: f32) -> f32 {
    let step = 2.0 * pixels / (clip_from_view[1][1] * picture_height);
    return select(depth / (1.0 + step), depth - step * clip_from_view[2][2], clip_from_view[3][3] == 1.0);
}

/// The line's opacity `gap` pixels outside a silhouette, with an anti-aliased edge and a glow beyond it.
fn flood_opacity(gap: f32, width: f32, glow: f32) -> f32 {
    let solid = saturate(width + 0.5 - gap) * saturate(width * 2.0);
    let falloff = saturate(1.0 - (gap - width) / max(glow, 1e-6));
    return max(solid, select(0.0, 0.6 * falloff * falloff * falloff, glow > 0.0));
}

/// One sample of the window around a pixel: its `offset` and 1 if the pixel's `owner` covers it, and otherwise zero.
/// `owner` and `found` are each an identity and the bits of a reversed depth.
fn flood_sample(owner: vec2u, found: vec2u, offset: vec2f) -> vec3f {
    // Where a nearer object cuts across this one, the edge is that object's.
    return f32(found.x == owner.x || found.y > owner.y) * vec3f(offset, 1.0);
}

/// Where a silhouette passes a pixel, from the share of a window `span` pixels wide that is covered and the sum of
/// the covered samples' offsets. `inset` moves the result inward, so that it lies on the object.
fn flood_edge_offset(covered: f32, offsets: vec2f, span: f32, inset: f32) -> vec2f {
    // A hair's offsets nearly cancel, and must not be blown up into a direction.
    let outward = -offsets / max(length(offsets), 2.0);
    // A square window is wider along a diagonal, but its corners hold little of it.
    let along = span * max(max(abs(outward.x), abs(outward.y)), 0.7) * (1.0 + 1.6 * min(abs(outward.x), abs(outward.y)) * abs(covered - 0.5));
    return outward * clamp((covered - 0.5) * along - inset, -1.0, 0.45);
}
