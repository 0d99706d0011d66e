// Lines that are found in the picture: seeding, the jumps, and drawing the line. `lib/edges.wgsl` explains the method.
//#include passes/common/edge_seeds.wgsl
//#include lib/tutorial/edges.wgsl

struct EdgeStyle {
    color: vec3f,
    is_lit: f32,
    thickness: f32,
    inner_width: f32,
    is_sobel: f32,
    spare: f32,
    wobble: Wobble,
}

/// Four texels for each style.
@group(1) @binding(0) var styles: texture_2d<u32>;
/// What `edge_sample_of` in `surface.wgsl` gave, and the depth.
@group(1) @binding(1) var surface_texels: texture_2d<u32>;
@group(1) @binding(1) var surface_samples: texture_multisampled_2d<u32>;
@group(1) @binding(2) var depth_texels: texture_2d<f32>;
@group(1) @binding(2) var depth_samples: texture_multisampled_2d<f32>;
/// What the pass before this one left.
@group(1) @binding(1) var seeds: texture_2d<u32>;
/// The surfaces again, for the pass that also reads the seeds.
@group(1) @binding(2) var inked_samples: texture_multisampled_2d<u32>;

const STYLES_IN_ROW = 128u;
/// A step must be as deep as this many pixels are wide.
const LEAST_STEP = 4.0;
/// A seed may be this far from the true edge, in pixels. A line overlaps its object by as much, so that no gap opens.
const SEED_ERROR = 0.15;

struct CoverVaryings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) jump: u32,
}

struct Composited {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn style_of(material: u32) -> EdgeStyle {
    let index = max(material, 1u) - 1u;
    let place = vec2u(index % STYLES_IN_ROW * 4u, index / STYLES_IN_ROW);
    let ink = bitcast<vec4f>(textureLoad(styles, place, 0));
    let widths = bitcast<vec4f>(textureLoad(styles, place + vec2u(1u, 0u), 0));
    let wobble = wobble_of(textureLoad(styles, place + vec2u(2u, 0u), 0), textureLoad(styles, place + vec2u(3u, 0u), 0));
    return EdgeStyle(ink.rgb, ink.w, widths.x, widths.y, widths.z, widths.w, wobble);
}

@vertex
fn vs_cover(@builtin(vertex_index) vertex: u32, @builtin(instance_index) jump: u32) -> CoverVaryings {
    return CoverVaryings(covering_triangle(vertex), jump);
}

fn in_picture(pixel: vec2i) -> vec2i {
    return clamp(pixel, vec2i(0), vec2i(view.size) - 1);
}

fn has_four_samples() -> bool {
    return MULTISAMPLED || SUPERSAMPLE == 2u;
}

fn texel_of(pixel: vec2i, sample: i32) -> vec2i {
    return in_picture(pixel) * i32(SUPERSAMPLE) + vec2i(sample & 1, sample >> 1u);
}

/// From the middle of its pixel, in a grid of four.
fn square_place(sample: i32) -> vec2f {
    return vec2f(vec2i(sample & 1, sample >> 1u)) / 2.0 - 0.25;
}

/// MSAA turns that grid by a little.
fn msaa_place(sample: i32) -> vec2f {
    let square = square_place(sample);
    return square + vec2f(-square.y, square.x) / 2.0;
}

fn place_of(sample: i32) -> vec2f {
    return select(select(vec2f(0.0), square_place(sample), has_four_samples()), msaa_place(sample), MULTISAMPLED);
}

fn nearness_at(pixel: vec2i, sample: i32) -> f32 {
    if MULTISAMPLED {
        return textureLoad(depth_samples, in_picture(pixel), sample).r;
    }
    return textureLoad(depth_texels, texel_of(pixel, sample), 0).r;
}

fn words_at(pixel: vec2i, sample: i32) -> vec4u {
    if MULTISAMPLED {
        return textureLoad(surface_samples, in_picture(pixel), sample);
    }
    return textureLoad(surface_texels, texel_of(pixel, sample), 0);
}

fn sample_of(words: vec4u, nearness: f32) -> EdgeSample {
    let normal = edge_unpacked_normal((vec2f(vec2u(words.z & 0xffu, words.z >> 8u)) - 128.0) / 127.0);
    return EdgeSample(words.x & 0xffu, words.y, nearness, normal);
}

/// A tally, and the sum of the scales that its lines' own surfaces give their widths.
struct Found {
    tally: EdgeTally,
    one_sided_scale: f32,
    centred_scale: f32,
}

fn with_cut(before: Found, pixel: vec2i, sample: i32, toward: vec2i) -> Found {
    let words = words_at(pixel, sample);
    let other_words = words_at(pixel + toward, sample);
    let own = sample_of(words, nearness_at(pixel, sample));
    let other = sample_of(other_words, nearness_at(pixel + toward, sample));
    let outer = vec2f(nearness_at(pixel - toward, sample), nearness_at(pixel + 2 * toward, sample));
    let nearest = max(own.nearness, other.nearness);
    var cut = edge_cut(own, other, outer, nearest - depth_behind(nearest, LEAST_STEP), cos(radians(f32(words.x >> 8u))));
    if FINDS_RIMS {
        cut.kind = select(EDGE_NONE, cut.kind, cut.kind == EDGE_SILHOUETTE);
    }
    let scale = f32(select(other_words.w, words.w, cut.owner > 0.0)) / 256.0;
    var found = before;
    found.tally = edge_with_cut(before.tally, cut, own, other, place_of(sample), vec2f(toward));
    found.one_sided_scale += scale * (found.tally.one_sided.count - before.tally.one_sided.count);
    found.centred_scale += scale * (found.tally.centred.count - before.tally.centred.count);
    return found;
}

/// Written out, because the guard that wgpu adds to a loop keeps drivers from unrolling it.
fn with_sample(before: Found, pixel: vec2i, sample: i32) -> Found {
    var found = with_cut(before, pixel, sample, vec2i(1, 0));
    found = with_cut(found, pixel, sample, vec2i(-1, 0));
    found = with_cut(found, pixel, sample, vec2i(0, 1));
    found = with_cut(found, pixel, sample, vec2i(0, -1));
    found.tally = edge_with_sample(before.tally, found.tally);
    return found;
}

fn metres_at(pixel: vec2i) -> f32 {
    return min(linear_depth(nearness_at(pixel, 0), view.depth_from_display), 1000.0);
}

fn column_of_metres(pixel: vec2i, reach: i32) -> vec3f {
    return vec3f(metres_at(pixel - vec2i(0, reach)), metres_at(pixel), metres_at(pixel + vec2i(0, reach)));
}

/// A seed that inks its own pixel and no other. The tutorial widens a line by spreading the filter's taps.
fn sobel_edge(pixel: vec2i, material: u32) -> Edge {
    let reach = max(i32(style_of(material).thickness / 2.0), 1);
    let aside = vec2i(reach, 0);
    let depths = mat3x3f(column_of_metres(pixel - aside, reach), column_of_metres(pixel, reach), column_of_metres(pixel + aside, reach));
    return Edge(EdgeSeed(select(EDGE_NONE, EDGE_INNER, tutorial_sobel(depths)), vec2f(0.0), vec2f(0.0), nearness_at(pixel, 0), material), 0.55);
}

@fragment
fn fs_seed(in: CoverVaryings) -> @location(0) vec4u {
    let pixel = vec2i(in.clip.xy);
    var found: Found;
    found = with_sample(found, pixel, 0);
    if has_four_samples() {
        found = with_sample(with_sample(with_sample(found, pixel, 1), pixel, 2), pixel, 3);
    }
    var seed = edge_seed(found.tally, select(1.0, 4.0, has_four_samples()));
    let is_one_sided = seed.kind >= EDGE_HAIR;
    let scale = select(found.centred_scale / max(found.tally.centred.count, 1.0), found.one_sided_scale / max(found.tally.one_sided.count, 1.0), is_one_sided);
    if FINDS_RIMS {
        seed.outward = -seed.outward;
        return packed_edge(Edge(seed, scale));
    }
    let style = style_of(seed.material);
    if ANY_SOBEL {
        let material = words_at(pixel, 0).y;
        if material != 0u && style_of(material).is_sobel > 0.0 {
            return packed_edge(sobel_edge(pixel, material));
        }
        seed.kind = select(seed.kind, EDGE_NONE, style.is_sobel > 0.0);
    }
    return packed_edge(Edge(seed, scale * edge_radius(seed.kind, style.thickness, style.inner_width)));
}

/// The words of a seed, with its offset apart.
struct Best {
    words: vec4u,
    offset: vec2f,
    cost: f32,
}

fn better(best: Best, point: vec2f, texel: vec2i) -> Best {
    let source = in_picture(texel);
    let words = textureLoad(seeds, source, 0);
    var edge = unpacked_edge(words);
    edge.seed.offset += vec2f(source) + 0.5 - point;
    let cost = edge_cost(edge.seed, edge.radius);
    let wins = edge.seed.kind != EDGE_NONE && cost < best.cost;
    return Best(select(best.words, words, wins), select(best.offset, edge.seed.offset, wins), select(best.cost, cost, wins));
}

fn best_of_nine(point: vec2f, jump: i32) -> Edge {
    let texel = vec2i(point);
    var best = better(Best(vec4u(0u), vec2f(0.0), 1e4), point, texel);
    best = better(best, point, texel + vec2i(-jump, 0));
    best = better(best, point, texel + vec2i(jump, 0));
    best = better(best, point, texel + vec2i(0, -jump));
    best = better(best, point, texel + vec2i(0, jump));
    best = better(best, point, texel + vec2i(-jump, -jump));
    best = better(best, point, texel + vec2i(jump, -jump));
    best = better(best, point, texel + vec2i(-jump, jump));
    best = better(best, point, texel + vec2i(jump, jump));
    var edge = unpacked_edge(best.words);
    edge.seed.offset = best.offset;
    return edge;
}

@fragment
fn fs_jump(in: CoverVaryings) -> @location(0) vec4u {
    return packed_edge(best_of_nine(in.clip.xy, i32(in.jump)));
}

/// The edge whose line is drawn at a pixel, how far off and where in the scene that is, and how far the line may stray.
struct Drawn {
    edge: Edge,
    gap: f32,
    from_eye: vec3f,
    wobble: f32,
}

/// A line that wobbles shows what would have been drawn a little way off.
fn drawn_at(point: vec2f) -> Drawn {
    let edge = unpacked_edge(textureLoad(seeds, vec2i(point), 0));
    // Most pixels leave here, before they pay for any noise.
    if edge.seed.kind == EDGE_NONE {
        discard;
    }
    let from_eye = world_at(point + edge.seed.offset, edge.seed.nearness);
    if !ANY_WOBBLES {
        return Drawn(edge, edge_distance(edge.seed), from_eye, 0.0);
    }
    let wobble = style_of(edge.seed.material).wobble;
    let moved = best_of_nine(point - wobble_at(from_eye, wobble), 1);
    let gap = edge_distance(moved.seed);
    // A line that strays outward still reaches back to its object, or specks of background would show between them.
    let unmoved = edge_distance(edge.seed);
    let is_same_edge = edge.seed.material == moved.seed.material && dot(edge.seed.outward, moved.seed.outward) > 0.5;
    let reaches_back = min(edge.seed.kind, moved.seed.kind) >= EDGE_CONTACT && is_same_edge && unmoved - gap < wobble.reach + 0.25;
    return Drawn(moved, select(gap, max(gap, min(unmoved, 0.5)), reaches_back), from_eye, wobble.reach);
}

fn ink(drawn: Drawn, gap: f32) -> Composited {
    let seed = drawn.edge.seed;
    let excess = edge_excess(seed, drawn.edge.radius, select(1.0, 4.0, has_four_samples()));
    let opacity = edge_opacity(seed, gap, drawn.edge.radius - excess);
    if seed.kind == EDGE_NONE || opacity <= 0.0 || (TEXELS != TEXELS_ALL && (opacity >= 1.0) != (TEXELS == TEXELS_SOLID)) {
        discard;
    }
    let style = style_of(seed.material);
    let color = vec4f(style.color, 1.0) * opacity;
    let depth = 2.0 * seed.nearness - depth_behind(seed.nearness, edge_lift(seed, drawn.wobble));
    return Composited(finish(select(color, hazed(color, drawn.from_eye), HAZE && style.is_lit > 0.0)), min(depth, 1.0));
}

@fragment
fn fs_line(in: CoverVaryings) -> Composited {
    let drawn = drawn_at(in.clip.xy);
    return ink(drawn, drawn.gap);
}

/// With MSAA the line takes only the samples that its object leaves, so that side is as smooth as the object's own edge.
/// It runs once for each sample, because the SPIR-V that wgpu makes of `sample_mask` is invalid (wgpu issue 7311).
@fragment
fn fs_line_in_samples(in: CoverVaryings, @builtin(sample_index) sample: u32) -> Composited {
    let drawn = drawn_at(floor(in.clip.xy) + 0.5);
    let seed = drawn.edge.seed;
    let line = ink(drawn, max(drawn.gap, 0.0));
    var overlap = SEED_ERROR;
    if MULTISAMPLED {
        // On a ragged edge a seed is farther off than that, and would leave specks of what is behind it in the line.
        overlap = select(SEED_ERROR, 1.0, textureLoad(inked_samples, vec2i(in.clip.xy), sample).y != seed.material);
    }
    if seed.kind >= EDGE_CONTACT && drawn.gap + dot(msaa_place(i32(sample)), seed.outward) <= -overlap {
        discard;
    }
    return line;
}
