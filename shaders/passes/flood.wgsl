// Flood outlines. Silhouette pixels become seeds, and jumps of shrinking length hand each pixel its best seed.
//
// A seed is its offset from the pixel that holds it, in sixteenths of a pixel, and a tag: the object's identity,
// with the line's reach in pixels above it. Identities are ranked by distance, so where two lines overlap the
// nearer object's wins.
//#include passes/common/view.wgsl
//#include lib/flood.wgsl

struct FloodStyle {
    color: vec3f,
    width: f32,
    glow: f32,
    through_walls: f32,
    spare: vec2f,
}

/// Each texel is an identity and a depth. There are SUPERSAMPLE of them each way to a pixel.
@group(1) @binding(0) var mask: texture_2d<u32>;
@group(1) @binding(1) var seeds: texture_2d<u32>;
@group(1) @binding(2) var<storage> styles: array<FloodStyle>;

override SUPERSAMPLE: u32;
const IDENTITY = 0xfffffu;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) jump: i32,
}

struct Composited {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

struct Seed {
    offset: vec2f,
    tag: u32,
    cost: u32,
}

fn mask_at(texel: vec2i) -> vec2u {
    return textureLoad(mask, clamp(texel, vec2i(0), vec2i(view.size) * i32(SUPERSAMPLE) - 1), 0).xy;
}

fn nearer(first: vec2u, second: vec2u) -> vec2u {
    return select(first, second, second.y > first.y);
}

/// The nearest thing in a pixel.
fn owner_of(pixel: vec2i) -> vec2u {
    let corner = pixel * i32(SUPERSAMPLE);
    if SUPERSAMPLE == 1u {
        return mask_at(corner);
    }
    return nearer(nearer(mask_at(corner), mask_at(corner + vec2i(1, 0))), nearer(mask_at(corner + vec2i(0, 1)), mask_at(corner + 1)));
}

fn style_of(identity: u32) -> FloodStyle {
    return styles[((identity & IDENTITY) >> 6u) - 1u];
}

fn inset() -> f32 {
    return 0.5 / f32(SUPERSAMPLE);
}

fn packed(offset: vec2f, tag: u32) -> vec2u {
    let steps = bitcast<vec2u>(vec2i(round(offset * 16.0))) & vec2u(0xffffu);
    return vec2u(steps.x | (steps.y << 16u), tag);
}

/// The jump's length arrives as the instance's number.
@vertex
fn vs_cover(@builtin(vertex_index) vertex: u32, @builtin(instance_index) jump: u32) -> Varyings {
    return Varyings(covering_triangle(vertex), i32(jump));
}

/// A sample's offset from the pixel's middle, and 1, if the owner covers it.
fn cover(pixel: vec2i, place: vec2i, owner: vec2u) -> vec3f {
    let other = mask_at(pixel * i32(SUPERSAMPLE) + place - 1);
    // Where a nearer object cuts across this one, the edge is that object's.
    return f32(other.x == owner.x || other.y > owner.y) * vec3f(vec2f(place) - f32(SUPERSAMPLE + 1u) / 2.0, 1.0);
}

/// Written out, because the guard that wgpu adds to a loop keeps drivers from unrolling it.
fn row_cover(pixel: vec2i, y: i32, owner: vec2u) -> vec3f {
    let sums = cover(pixel, vec2i(0, y), owner) + cover(pixel, vec2i(1, y), owner) + cover(pixel, vec2i(2, y), owner);
    if SUPERSAMPLE == 2u {
        return sums + cover(pixel, vec2i(3, y), owner);
    }
    return sums;
}

@fragment
fn fs_seed(in: Varyings) -> @location(0) vec2u {
    let pixel = vec2i(in.clip.xy);
    let owner = owner_of(pixel);
    if owner.x == 0u {
        return vec2u(0u);
    }
    let side = i32(SUPERSAMPLE) + 2;
    var sums = row_cover(pixel, 0, owner) + row_cover(pixel, 1, owner) + row_cover(pixel, 2, owner);
    if SUPERSAMPLE == 2u {
        sums += row_cover(pixel, 3, owner);
    }
    let share = sums.z / f32(side * side);
    let style = style_of(owner.x);
    let reach = min(u32(style.width + style.glow + 2.0), 2047u);
    let offset = flood_edge_offset(share, sums.xy, f32(side) / f32(SUPERSAMPLE), inset());
    return select(vec2u(0u), packed(offset, owner.x | (reach << 20u)), share < 1.0);
}

/// For 0 to 2047. Adding 2^17 leaves them in a float's low bits, at less cost than a conversion.
fn sixty_fourths(pixels: f32) -> u32 {
    return bitcast<u32>(pixels + 131072.0) & 0x1ffffu;
}

fn better(best: Seed, pixel: vec2i, jump: vec2i, own: u32) -> Seed {
    let source = clamp(pixel + jump, vec2i(0), vec2i(view.size) - 1);
    let stored = textureLoad(seeds, source, 0).xy;
    let offset = vec2f(bitcast<vec2i>(vec2u(stored.x << 16u, stored.x)) >> vec2u(16u)) / 16.0 + vec2f(source - pixel);
    let gap = length(offset);
    let reach = f32(stored.y >> 20u);
    let identity = stored.y & IDENTITY;
    // An object's line is never drawn across the object, beyond the pixels of its own edge.
    let usable = gap < reach && (identity != own || gap < 1.5);
    // Well inside its line the nearer object wins; in the last pixels, whichever line is closer does.
    let is_deep = gap < reach - 2.0;
    let cost = select(1u << 31u, (identity >> 6u) << 17u, is_deep) | sixty_fourths(select(gap - reach + 2.0, gap, is_deep));
    let wins = usable && cost < best.cost;
    return Seed(select(best.offset, offset, wins), select(best.tag, stored.y, wins), select(best.cost, cost, wins));
}

fn best_seed(pixel: vec2i, jump: i32, own: u32) -> Seed {
    var best = Seed(vec2f(0.0), 0u, 0xffffffffu);
    best = better(best, pixel, vec2i(0, 0), own);
    best = better(best, pixel, vec2i(-jump, 0), own);
    best = better(best, pixel, vec2i(jump, 0), own);
    best = better(best, pixel, vec2i(0, -jump), own);
    best = better(best, pixel, vec2i(0, jump), own);
    best = better(best, pixel, vec2i(-jump, -jump), own);
    best = better(best, pixel, vec2i(jump, -jump), own);
    best = better(best, pixel, vec2i(-jump, jump), own);
    return better(best, pixel, vec2i(jump, jump), own);
}

@fragment
fn fs_jump(in: Varyings) -> @location(0) vec2u {
    let pixel = vec2i(in.clip.xy);
    let best = best_seed(pixel, in.jump, mask_at(pixel * i32(SUPERSAMPLE)).x);
    return packed(best.offset, best.tag);
}

/// A depth 16 pixels further on, which clears even a surface that is steep at its silhouette.
fn behind(depth: f32) -> f32 {
    let step = 32.0 / (view.clip_from_view[1][1] * view.size.y);
    return select(depth / (1.0 + step), depth - step * view.clip_from_view[2][2], is_orthographic());
}

/// Takes the last jump and draws the line, at the depth of the edge that it grew from.
@fragment
fn fs_line(in: Varyings) -> Composited {
    let pixel = vec2i(in.clip.xy);
    let owner = owner_of(pixel);
    let best = best_seed(pixel, in.jump, owner.x);
    if best.tag == 0u {
        discard;
    }
    let style = style_of(max(best.tag, 64u));
    var opacity = flood_opacity(length(best.offset) - inset(), style.width, style.glow);
    let covers_own = owner.x == (best.tag & IDENTITY);
    // On the object's own edge the line goes behind it, and shows only in the samples that the object leaves.
    var depth = bitcast<f32>(owner_of(vec2i(in.clip.xy + best.offset)).y);
    depth = select(depth, behind(min(depth, bitcast<f32>(owner.y))), covers_own);
    if style.through_walls > 0.0 && !covers_own {
        depth = 1.0;
    }
    if opacity <= 0.0 || (covers_own && SUPERSAMPLE == 1u) {
        discard;
    }
    return Composited(select(vec4f(output_color(style.color), 1.0) * opacity, OVERDRAW_STEP, VIEW == VIEW_OVERDRAW), depth);
}
