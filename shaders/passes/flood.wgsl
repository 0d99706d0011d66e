// Flood outlines: seeding, the jumps, and drawing the line. `lib/flood.wgsl` explains the method.
//#include passes/common/edge_seeds.wgsl

struct FloodStyle {
    color: vec3f,
    /// It leaves all that seeding needs in the second texel.
    spare: f32,
    width: f32,
    glow: f32,
    is_lit: f32,
    /// The object writes no depth, so it cannot hide the line that runs under its edge.
    is_translucent: f32,
    wobble: Wobble,
}

/// Each texel is an identity and a depth. There are SUPERSAMPLE of them each way to a pixel.
@group(1) @binding(0) var mask: texture_2d<u32>;
/// What the pass before this one left.
@group(1) @binding(1) var seeds: texture_2d<u32>;
/// Four texels for each rank.
@group(1) @binding(2) var styles: texture_2d<u32>;
/// The silhouettes' own seeds, before any jump.
@group(1) @binding(3) var first_seeds: texture_2d<u32>;

/// Added to an identity, it stands for every copy of the object.
const EVERY_COPY = 0x100000u;
const STYLES_IN_ROW = 128u;

struct CoverVaryings {
    @builtin(position) clip: vec4f,
    /// The instance's number: a jump's length, or the identity whose fringe is drawn.
    @location(0) @interpolate(flat) number: u32,
}

struct Composited {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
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

fn style_of(tag: u32) -> FloodStyle {
    let index = max(flood_rank(tag), 1u) - 1u;
    let place = vec2u(index % STYLES_IN_ROW * 4u, index / STYLES_IN_ROW);
    let first = bitcast<vec4f>(textureLoad(styles, place, 0));
    let second = bitcast<vec4f>(textureLoad(styles, place + vec2u(1u, 0u), 0));
    let wobble = wobble_of(textureLoad(styles, place + vec2u(2u, 0u), 0), textureLoad(styles, place + vec2u(3u, 0u), 0));
    return FloodStyle(first.rgb, first.w, second.x, second.y, second.z, second.w, wobble);
}

fn inset() -> f32 {
    return 0.5 / f32(SUPERSAMPLE);
}

@vertex
fn vs_cover(@builtin(vertex_index) vertex: u32, @builtin(instance_index) number: u32) -> CoverVaryings {
    return CoverVaryings(covering_triangle(vertex), number);
}

fn cover(pixel: vec2i, place: vec2i, owner: vec2u) -> vec3f {
    let other = mask_at(pixel * i32(SUPERSAMPLE) + place - 1);
    return flood_sample(owner, other, vec2f(place) - f32(SUPERSAMPLE + 1u) / 2.0);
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
fn fs_seed(in: CoverVaryings) -> @location(0) vec2u {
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
    let offset = flood_edge_offset(share, sums.xy, f32(side) / f32(SUPERSAMPLE), inset());
    return select(vec2u(0u), flood_pack(offset, flood_tag(owner.x, style.width + style.glow + select(0.0, style.wobble.reach, ANY_WOBBLES))), share < 1.0);
}

/// A pixel in search of a seed, among texels that lie `spacing` pixels apart.
struct Search {
    pixel: vec2i,
    spacing: i32,
    /// The identity at the pixel.
    own: u32,
}

fn better(best: FloodSeed, search: Search, texel: vec2i) -> FloodSeed {
    let source = clamp(texel, vec2i(0), vec2i(textureDimensions(seeds)) - 1);
    return flood_better(best, textureLoad(seeds, source, 0).xy, vec2f(source * search.spacing - search.pixel), search.own);
}

fn best_of_nine(search: Search, jump: i32) -> FloodSeed {
    let texel = search.pixel / search.spacing;
    var best = better(flood_no_seed(), search, texel);
    best = better(best, search, texel + vec2i(-jump, 0));
    best = better(best, search, texel + vec2i(jump, 0));
    best = better(best, search, texel + vec2i(0, -jump));
    best = better(best, search, texel + vec2i(0, jump));
    best = better(best, search, texel + vec2i(-jump, -jump));
    best = better(best, search, texel + vec2i(jump, -jump));
    best = better(best, search, texel + vec2i(-jump, jump));
    return better(best, search, texel + vec2i(jump, jump));
}

fn jumped(pixel: vec2i, spacing: i32, jump: i32) -> vec2u {
    let best = best_of_nine(Search(pixel, spacing, mask_at(pixel * i32(SUPERSAMPLE)).x), jump);
    return flood_pack(best.offset, best.tag);
}

/// Each point of the lattice takes the best seed of the pixels around it.
@fragment
fn fs_gather(in: CoverVaryings) -> @location(0) vec2u {
    return jumped(vec2i(in.clip.xy) * 2, 1, 1);
}

@fragment
fn fs_jump(in: CoverVaryings) -> @location(0) vec2u {
    let spacing = select(1, 2, LATTICE);
    return jumped(vec2i(in.clip.xy) * spacing, spacing, i32(in.number));
}

/// The last jump. From a lattice, a pixel takes the best of the four points around it, and of its own first seed.
fn last_seed(pixel: vec2i, own: u32) -> FloodSeed {
    if !LATTICE {
        return best_of_nine(Search(pixel, 1, own), 1);
    }
    let search = Search(pixel, 2, own);
    let corner = pixel / 2;
    var best = flood_better(flood_no_seed(), textureLoad(first_seeds, pixel, 0).xy, vec2f(0.0), own);
    best = better(best, search, corner);
    best = better(best, search, corner + vec2i(1, 0));
    best = better(best, search, corner + vec2i(0, 1));
    return better(best, search, corner + 1);
}

/// How much of a pixel an object does not cover, in a mask of 2 x 2 texels to a pixel.
fn share_left_by(pixel: vec2i, identity: u32) -> f32 {
    let corner = pixel * 2;
    let found = vec4u(mask_at(corner).x, mask_at(corner + vec2i(1, 0)).x, mask_at(corner + vec2i(0, 1)).x, mask_at(corner + 1).x);
    return dot(vec4f(found != vec4u(identity)), vec4f(0.25));
}

fn is_for_other_draw(opacity: f32, tag: u32, wanted: u32) -> bool {
    let is_wanted = flood_identity(tag) == wanted || (wanted >= EVERY_COPY && flood_rank(tag) == flood_rank(wanted));
    return (TEXELS == TEXELS_SOLID && opacity < 1.0) || (TEXELS == TEXELS_TRANSLUCENT && (opacity >= 1.0 || !is_wanted));
}

/// Takes the last jump and draws the line, at the depth of the edge that it grew from.
fn line_at(in: CoverVaryings, through_walls: bool) -> Composited {
    let pixel = vec2i(in.clip.xy);
    let owner = owner_of(pixel);
    let best = last_seed(pixel, owner.x);
    if best.tag == 0u {
        discard;
    }
    let style = style_of(best.tag);
    let edge = bitcast<f32>(owner_of(vec2i(in.clip.xy + best.offset)).y);
    var width = style.width;
    if ANY_WOBBLES {
        width = max(width + wobble_at(world_at(in.clip.xy + best.offset, edge), style.wobble).x, 0.0);
    }
    var opacity = flood_opacity(length(best.offset) - inset(), width, style.glow);
    let covers_own = owner.x == flood_identity(best.tag);
    if SUPERSAMPLE == 2u && covers_own && style.is_translucent > 0.0 {
        opacity *= share_left_by(pixel, owner.x);
    }
    if opacity <= 0.0 || (covers_own && SUPERSAMPLE == 1u) || is_for_other_draw(opacity, best.tag, in.number) {
        discard;
    }
    // A twentieth of a pixel keeps a written depth from fighting with the faint rim of the object itself.
    var depth = select(depth_behind(edge, select(0.0, 0.05, TEXELS == TEXELS_SOLID)), 1.0, through_walls);
    if covers_own && style.is_translucent == 0.0 {
        // The line shows only in the samples that the object leaves. 16 pixels clear even a steep silhouette.
        depth = depth_behind(min(edge, bitcast<f32>(owner.y)), 16.0);
    }
    let color = vec4f(style.color, 1.0) * opacity;
    return Composited(finish(select(color, hazed(color, world_at(in.clip.xy, edge)), HAZE && style.is_lit > 0.0)), depth);
}

@fragment
fn fs_line(in: CoverVaryings) -> Composited {
    return line_at(in, false);
}

@fragment
fn fs_line_through_walls(in: CoverVaryings) -> Composited {
    return line_at(in, true);
}
