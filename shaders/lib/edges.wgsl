// Edges: lines that are found in the picture, and then drawn at an exact width.
//
// Each sample of a pixel is compared with the same sample of the four pixels around it. Where the two lie on different
// sides of an edge, there is a cut half way between them. The mean of a pixel's cuts is a seed: a short piece of the edge,
// placed to a fraction of a pixel. Jump flooding (see `flood.wgsl`) spreads the seeds, and a pixel is inked by its
// distance from the best of them. Comparing depths, normals and identities goes back to Saito and Takahashi,
// "Comprehensible Rendering of 3-D Shapes", 1990.

const EDGE_NONE = 0u;
/// A crease, or a border between one object's materials. The line is centred on it.
const EDGE_INNER = 1u;
/// Two objects that have lines meet. The line is centred on it.
const EDGE_MEETING = 2u;
/// Something narrower than two pixels. The line runs along both its sides.
const EDGE_HAIR = 3u;
/// An object meets one that has no line, or nearly touches the ground. The line lies outside it, as at a silhouette.
const EDGE_CONTACT = 4u;
const EDGE_SILHOUETTE = 5u;

struct EdgeSample {
    object: u32,
    /// 0 for a surface that has no line.
    material: u32,
    /// Any depth that changes evenly across a plane on screen, as 1 / z does. It is 0 for the background.
    nearness: f32,
    normal: vec3f,
}

struct EdgeCut {
    kind: u32,
    /// 1 if the line belongs to the first of the two samples, and -1 if to the second.
    owner: f32,
}

/// The sums of some of a pixel's cuts.
struct EdgeSums {
    count: f32,
    /// How many belong to the pixel's own samples.
    owned: f32,
    offset: vec2f,
    outward: vec2f,
    kind: u32,
    /// Of the nearest sample that a line belongs to.
    nearness: f32,
    material: u32,
}

struct EdgeTally {
    one_sided: EdgeSums,
    centred: EdgeSums,
    /// How many of the pixel's samples are beside a cut that is one-sided, one that is centred, and either.
    cut_samples: vec3f,
    has_hair: bool,
}

struct EdgeSeed {
    kind: u32,
    /// From the middle of the pixel that holds it.
    offset: vec2f,
    /// Across the edge, away from what the line belongs to. It is zero if the edge has no one direction.
    outward: vec2f,
    nearness: f32,
    material: u32,
}

/// Whether the second of four samples in a row stands in front of the third. On one surface, however steep, the drop
/// between them is no greater than the drop on one side or the other.
fn edge_is_step(row: vec4f, least: f32) -> bool {
    let drops = row.xyz - row.yzw;
    return (row.y > 0.0) & ((row.z == 0.0) | (drops.y > 1.5 * max(max(drops.x, drops.z), 0.0) + least));
}

/// Whether what lies behind a step comes in front of it within a few pixels, as the ground does under a round foot. It
/// would hide a line that hung at the foot's depth.
fn edge_is_over_ground(row: vec4f) -> bool {
    return (row.w < row.y) & (row.z > 0.0) & (mix(row.z, row.w, 8.0) > row.y);
}

/// `outer` has the nearness of the samples before `own` and beyond `other`. `least_step` is in the same unit.
fn edge_cut(own: EdgeSample, other: EdgeSample, outer: vec2f, least_step: f32, crease_cosine: f32) -> EdgeCut {
    let row = vec4f(outer.x, own.nearness, other.nearness, outer.y);
    let is_own_nearer = own.nearness > other.nearness;
    let outward = select(row.wzyx, row, is_own_nearer);
    if edge_is_step(outward, least_step) {
        let has_line = select(other.material, own.material, is_own_nearer) != 0u;
        let kind = select(EDGE_SILHOUETTE, EDGE_CONTACT, edge_is_over_ground(outward));
        return EdgeCut(select(EDGE_NONE, kind, has_line), select(-1.0, 1.0, is_own_nearer));
    }
    let is_one_object = own.object == other.object;
    if (own.material == 0u) | (other.material == 0u) {
        let is_contact = !is_one_object & (own.material != other.material);
        return EdgeCut(select(EDGE_NONE, EDGE_CONTACT, is_contact), select(-1.0, 1.0, own.material != 0u));
    }
    if !is_one_object | (own.material != other.material) {
        let is_first = select(own.material > other.material, own.object > other.object, own.material == other.material);
        return EdgeCut(select(EDGE_MEETING, EDGE_INNER, is_one_object), select(-1.0, 1.0, is_first));
    }
    // Any order will do, so long as it holds all along the crease.
    let order = dot(own.normal - other.normal, vec3f(0.53, 0.81, 0.25));
    return EdgeCut(select(EDGE_NONE, EDGE_INNER, dot(own.normal, other.normal) < crease_cosine), select(-1.0, 1.0, order > 0.0));
}

fn edge_summed(before: EdgeSums, cut: EdgeCut, own: EdgeSample, other: EdgeSample, place: vec2f, toward: vec2f) -> EdgeSums {
    var sums = before;
    sums.count += 1.0;
    sums.owned += saturate(cut.owner);
    sums.offset += place + 0.5 * toward;
    sums.outward += toward * cut.owner;
    sums.kind = select(max(sums.kind, cut.kind), EDGE_CONTACT, (sums.kind == EDGE_CONTACT) | (cut.kind == EDGE_CONTACT));
    let nearness = select(other.nearness, own.nearness, cut.owner > 0.0);
    sums.material = select(sums.material, select(other.material, own.material, cut.owner > 0.0), nearness > sums.nearness);
    sums.nearness = max(sums.nearness, nearness);
    return sums;
}

/// Adds the cut between a sample at `place` in its pixel and the one a pixel `toward` it.
fn edge_with_cut(before: EdgeTally, cut: EdgeCut, own: EdgeSample, other: EdgeSample, place: vec2f, toward: vec2f) -> EdgeTally {
    var tally = before;
    if cut.kind >= EDGE_CONTACT {
        tally.one_sided = edge_summed(tally.one_sided, cut, own, other, place, toward);
    } else if cut.kind != EDGE_NONE {
        tally.centred = edge_summed(tally.centred, cut, own, other, place, toward);
    }
    return tally;
}

/// Counts a sample whose four cuts have taken a tally from `before` to `after`.
fn edge_with_sample(before: EdgeTally, after: EdgeTally) -> EdgeTally {
    var tally = after;
    let added = vec2f(after.one_sided.count - before.one_sided.count, after.centred.count - before.centred.count);
    tally.cut_samples += min(vec3f(added, added.x + added.y), vec3f(1.0));
    let owned = after.one_sided.owned - before.one_sided.owned;
    let outward = after.one_sided.outward - before.one_sided.outward;
    tally.has_hair = tally.has_hair | (owned > abs(outward.x) + abs(outward.y) + 0.5);
    return tally;
}

fn edge_seed_of(sums: EdgeSums) -> EdgeSeed {
    let has_direction = length(sums.outward) > 0.45 * sums.count;
    let is_hair = !has_direction & (sums.kind >= EDGE_CONTACT) & (2.0 * sums.owned > sums.count);
    let outward = select(vec2f(0.0), sums.outward / max(length(sums.outward), 0.1), has_direction);
    return EdgeSeed(select(sums.kind, EDGE_HAIR, is_hair), sums.offset / max(sums.count, 1.0), outward, sums.nearness, sums.material);
}

/// A pixel beside the edge has cuts at only some of its samples, and their mean would be off. So it gets no seed.
fn edge_seed(tally: EdgeTally, samples: f32) -> EdgeSeed {
    var seed = edge_seed_of(tally.centred);
    if tally.has_hair | ((tally.cut_samples.x > 0.0) & (tally.cut_samples.x >= tally.cut_samples.y)) {
        seed = edge_seed_of(tally.one_sided);
    }
    seed.kind = select(EDGE_NONE, seed.kind, (tally.cut_samples.z >= samples) | tally.has_hair);
    return seed;
}

/// How far from its edge a line reaches.
fn edge_radius(kind: u32, thickness: f32, inner_width: f32) -> f32 {
    return select(select(thickness, thickness / 2.0, kind == EDGE_MEETING), inner_width / 2.0, kind == EDGE_INNER);
}

/// From a seed to a pixel, as a piece of edge one pixel long. It is negative on the side that a one-sided line leaves.
fn edge_distance(seed: EdgeSeed) -> f32 {
    let across = -dot(seed.offset, seed.outward);
    let along = max(length(seed.offset + across * seed.outward) - 0.5, 0.0);
    let gap = length(vec2f(across, along));
    // Near the edge's own direction the side is unsure, and another seed is nearer anyway.
    return select(gap, -gap, (seed.kind >= EDGE_CONTACT) & (across < 0.45 * gap));
}

/// How far a pixel is beyond a seed's line. The least wins.
fn edge_cost(seed: EdgeSeed, radius: f32) -> f32 {
    let gap = edge_distance(seed);
    return select(gap - radius, -gap, gap < 0.0);
}

/// A one-sided line covers the whole pixel that its edge passes through, or the background would show between them.
fn edge_opacity(seed: EdgeSeed, gap: f32, radius: f32) -> f32 {
    if seed.kind >= EDGE_CONTACT {
        return saturate(2.0 * gap + 1.0) * saturate(radius + 0.33 - gap) * saturate(radius);
    }
    return saturate(radius + 0.5 - gap) * saturate(2.0 * radius);
}

/// With few samples a slanted edge is a staircase, whose outer corners widen a line that grows to one side by this much.
fn edge_excess(seed: EdgeSeed, radius: f32, samples: f32) -> f32 {
    return select(0.0, min(0.1 * (4.0 - samples), radius / 5.0), seed.kind >= EDGE_CONTACT);
}

fn edge_hangs_free(seed: EdgeSeed) -> bool {
    return (seed.kind == EDGE_SILHOUETTE) | (seed.kind == EDGE_HAIR);
}

/// By how many pixels' widths a line must come nearer than its edge. One that lies on a surface has to clear that
/// surface, even at 2.5 degrees. One that hangs free lies just behind its object, so that it leaves no blots on a ragged
/// cut-out.
fn edge_lift(seed: EdgeSeed, wobble: f32) -> f32 {
    let gap = edge_distance(seed);
    let on_surface = 24.0 * (abs(gap) + wobble + 1.0);
    let in_air = 12.0 * (wobble + saturate(1.0 - gap)) - 1.0;
    return select(on_surface, in_air, edge_hangs_free(seed));
}

/// A direction as two numbers from -1 to 1: Cigolle and others, "A Survey of Efficient Representations for Independent
/// Unit Vectors", 2014.
fn edge_packed_normal(normal: vec3f) -> vec2f {
    let point = normal / max(abs(normal.x) + abs(normal.y) + abs(normal.z), 1e-6);
    return select(point.xy, (1.0 - abs(point.yx)) * (2.0 * step(vec2f(0.0), point.xy) - 1.0), point.z < 0.0);
}

fn edge_unpacked_normal(point: vec2f) -> vec3f {
    let z = 1.0 - abs(point.x) - abs(point.y);
    return normalize(vec3f(point - (2.0 * step(vec2f(0.0), point) - 1.0) * saturate(-z), z));
}
