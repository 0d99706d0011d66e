// `lib/edges.wgsl` in an engine, whose mask has too few channels for a whole sample. So each row of a pixel's four texels
// is one sample: one texel has its depth and its object, and the other its normal and its material.
//
// A seed is its offset, one whole number that holds its kind, its direction and its width's scale, and its depth.
//#include engines/screen_line.wgsl
//#include lib/edges.wgsl
//#include lib/outline.wgsl

override TAPERS: bool; // outline.taper
override FOLLOWS_LIGHT: bool; // outline.lit_ratio != 1

//#group Outline
var<uniform> outline_inner_width: f32; // outline.inner
var<uniform> outline_inner_angle: f32; // outline.inner_angle
var<uniform> outline_lit_ratio: f32; // outline.lit_ratio
var<uniform> outline_taper_start: f32; // outline.taper
var<uniform> outline_min_width: f32; // outline.min_width

//#group Light
/// The direction toward the main light. The add-on sets it.
var<uniform> sun_direction: vec3f;

/// As a share of the depth. The mask holds depths no more finely.
const LEAST_STEP = 0.008;
const DIRECTIONS = 16.0;
const SCALE_STEPS = 12.0;

fn edge_sample_at(pixel: vec2i, row: i32) -> EdgeSample {
    let corner = clamp(pixel, vec2i(0), vec2i(textureDimensions(mask_map)) / 2 - 1) * 2;
    let left = mask_code(corner + vec2i(0, row));
    let right = mask_code(corner + vec2i(1, row));
    let is_left_depth = (left.z > -0.1) & (left.z < 16.0 / 26.0);
    let of_depth = select(right, left, is_left_depth);
    let of_normal = select(left, right, is_left_depth);
    let is_there = (of_depth.z > -0.1) & (of_depth.z < 16.0 / 26.0);
    let material = u32(max(of_normal.z * 26.0, 1.0));
    return EdgeSample(u32(max(of_depth.z * 26.0, 0.0)), select(0u, material, is_there), select(0.0, 1.0 / mask_depth(of_depth), is_there), edge_unpacked_normal(of_normal.xy * 2.0 - 1.0));
}

/// Whether the nearer surface goes on after a gap of one pixel. The mask is finer than the picture, so a cut-out has such
/// holes there that do not show, and each would get a blot.
fn is_pinhole(own: f32, other: f32, outer: vec2f) -> bool {
    let nearer = max(own, other);
    return abs(select(outer.x, outer.y, own > other) - nearer) < LEAST_STEP * nearer;
}

fn edge_tally_at(pixel: vec2i) -> EdgeTally {
    var tally: EdgeTally;
    for (var row = 0; row < 2; row++) {
        let own = edge_sample_at(pixel, row);
        let before = tally;
        for (var side = 0; side < 4; side++) {
            let toward = select(vec2i(side * 2 - 1, 0), vec2i(0, side * 2 - 5), side > 1);
            let other = edge_sample_at(pixel + toward, row);
            let outer = vec2f(edge_sample_at(pixel - toward, row).nearness, edge_sample_at(pixel + 2 * toward, row).nearness);
            var cut = edge_cut(own, other, outer, LEAST_STEP * max(own.nearness, other.nearness), cos(radians(outline_inner_angle)));
            cut.kind = select(cut.kind, EDGE_NONE, cut.kind >= EDGE_CONTACT && is_pinhole(own.nearness, other.nearness, outer));
            tally = edge_with_cut(tally, cut, own, other, vec2f(0.0, f32(row) * 0.5 - 0.25), vec2f(toward));
        }
        tally = edge_with_sample(before, tally);
    }
    return tally;
}

/// The normal of the nearest surface beside an edge, on the side that its line belongs to.
fn edge_normal(pixel: vec2i, seed: EdgeSeed) -> vec3f {
    return edge_sample_at(pixel + vec2i(round(seed.offset - 1.2 * seed.outward)), 0).normal;
}

fn edges_seed(pixel: vec2i) -> vec4f {
    let seed = edge_seed(edge_tally_at(pixel), 2.0);
    if seed.kind == EDGE_NONE {
        return vec4f(0.0);
    }
    var scale = 1.0;
    if TAPERS {
        scale = max(outline_taper(1.0 / seed.nearness, outline_taper_start), outline_min_width / max(outline_thickness, 1e-3));
    }
    if FOLLOWS_LIGHT {
        scale *= outline_light_factor(edge_normal(pixel, seed), sun_direction, outline_lit_ratio);
    }
    let turns = fract(atan2(seed.outward.y, seed.outward.x + 1e-6) / 6.2831853 + 0.5 / DIRECTIONS);
    let direction = select(DIRECTIONS, min(floor(turns * DIRECTIONS), DIRECTIONS - 1.0), length(seed.outward) > 0.5);
    let code = f32(seed.kind) + 5.0 * (direction + (DIRECTIONS + 1.0) * min(round(scale * SCALE_STEPS), 23.0));
    return vec4f(seed.offset, code, 1.0 / seed.nearness);
}

fn unpacked_edge(stored: vec4f) -> EdgeSeed {
    let code = u32(max(stored.z - 0.5, 0.0));
    let direction = f32(code / 5u % 17u);
    let angle = direction / DIRECTIONS * 6.2831853;
    let outward = vec2f(cos(angle), sin(angle)) * f32(direction < DIRECTIONS);
    return EdgeSeed(select(EDGE_NONE, code % 5u + 1u, stored.z > 0.5), stored.xy, outward, 0.0, 0u);
}

fn radius_of(stored: vec4f) -> f32 {
    let scale = floor((stored.z - 0.5) / (5.0 * (DIRECTIONS + 1.0))) / SCALE_STEPS;
    return scale * edge_radius(unpacked_edge(stored).kind, outline_thickness, outline_inner_width);
}

/// The best of the nine seeds around a point that are `jump` pixels apart.
fn edges_jump(point: vec2f, jump: i32) -> vec4f {
    var best = vec4f(0.0);
    var least_cost = 1e4;
    for (var index = 0u; index < 9u; index++) {
        let source = in_seed_map(vec2i(round(point)) + (vec2i(vec2u(index % 3u, index / 3u)) - 1) * jump);
        let stored = textureLoad(seed_map, source, 0) + vec4f(vec2f(source) - point, 0.0, 0.0);
        let cost = edge_cost(unpacked_edge(stored), radius_of(stored));
        if (stored.z > 0.5) & (cost < least_cost) {
            best = stored;
            least_cost = cost;
        }
    }
    return best;
}

fn edges_line(pixel: vec2i, ray: PixelRay) -> FloodLine {
    var stored = edges_jump(vec2f(pixel), 1);
    if WOBBLES {
        stored = edges_jump(vec2f(pixel) - wobble_on_ray(ray, stored.w), 1);
    }
    let seed = unpacked_edge(stored);
    let pixel_size = metres_per_pixel(vec3f(0.0, 0.0, -stored.w), ray.clip_from_view, f32(textureDimensions(seed_map).y));
    // The mask's depths are coarse, so a line keeps well to its own side of the surface.
    let margin = select(0.25, -0.5, edge_hangs_free(seed) && !WOBBLES) * LEAST_STEP * stored.w;
    let lift = edge_lift(seed, select(0.0, outline_wobble, WOBBLES)) * pixel_size + margin;
    let radius = radius_of(stored) - edge_excess(seed, radius_of(stored), 2.0);
    let opacity = edge_opacity(seed, edge_distance(seed), radius) * f32(stored.z > 0.5);
    return FloodLine(outline_color, opacity, max(stored.w - lift, 0.7 * stored.w));
}
