// Works out every sprite from its source, culls it, and gives it a sort key.
//#include passes/common/sprite.wgsl

struct SpriteJob {
    /// The planes of wide see-through things, each positive on the eye's side.
    dividers: array<vec4f, 3>,
    divider_count: u32,
    source_count: u32,
    /// With `SOLE`, the one source that this job builds, and its number. A uniform is cheaper to read.
    sole_number: u32,
    spare: u32,
    sole: Source,
}

@group(1) @binding(1) var<storage> copy_offsets: array<f32>;
/// The emitters' lists, as pairs of a position and a rotation, and their curves, as values with an age in w.
@group(1) @binding(2) var<storage> lists: array<vec4f>;
@group(1) @binding(3) var sprites: texture_storage_2d<rgba32uint, write>;
@group(1) @binding(4) var<storage, read_write> keys: array<Sorted>;
@group(1) @binding(5) var<uniform> job: SpriteJob;

struct Quad {
    centre: vec3f,
    sides: mat2x3f,
    color: vec4f,
    frame: f32,
}

fn source_of(group: u32) -> u32 {
    var low = 0u;
    var high = job.source_count;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if sources[middle].first_group <= group {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

fn faced(source: Source, centre: vec3f, size: f32, spin: f32) -> mat2x3f {
    if source.mode == MODE_OFF {
        return mat2x3f(source.right, source.up) * size;
    }
    let basis = billboard_spin(facing_basis(source.mode, source.facing, centre), source.facing.spin + spin);
    return mat2x3f(basis[0] * source.scale.x, basis[1] * source.scale.y) * size * facing_magnification(source.facing, centre);
}

fn copy_quad(source: Source, index: u32) -> Quad {
    let at = (source.first_offset + index) * 3u;
    let centre = source.origin + vec3f(copy_offsets[at], copy_offsets[at + 1u], copy_offsets[at + 2u]);
    let variation = copy_variation(index, source.vary);
    var sides = faced(source, centre, variation.x, 0.0);
    if source.mode == MODE_OFF {
        sides = turn_about_vertical(variation.z * source.turn) * sides;
    }
    return Quad(centre, sides, source.material.color * vec4f(vec3f(variation.y), 1.0), source.sheet.frame);
}

/// `curve` is where its points start, and how many there are.
fn over_life(curve: vec2u, life: f32) -> vec3f {
    var before = lists[curve.x];
    var value = before.xyz;
    for (var index = 1u; index < curve.y; index++) {
        let after = lists[curve.x + index];
        value = mix(value, after.xyz, saturate((life - before.w) / max(after.w - before.w, 1e-6)));
        before = after;
    }
    return value;
}

/// Index 0 is the oldest, so that particles with equal keys keep their order as they age.
fn particle_quad(source: Source, index: u32) -> Quad {
    let it = source.particles;
    let elders = source.count - 1u - index;
    let volleys = elders / max(it.volley, 1u);
    let age = it.newest_age + f32(volleys) * it.interval;
    let life = age / it.lifetime;
    let seed = particle_seed(it.newest - (elders - volleys * it.volley), source.seed);
    let numbers = random_triple(seed + 2u) * 2.0 - 1.0;

    let steps = it.trail_lead + min(age, it.lifetime) * it.trail_rate;
    let at = it.trail + 2u * u32(steps);
    let emitter = source.origin + mix(lists[at].xyz, lists[at + 2u].xyz, fract(steps));
    let rotation = normalize(mix(lists[at + 1u], lists[at + 3u], fract(steps)));
    let velocity = rotated(rotation, it.mirror * (it.velocity + it.spread * point_in_ball(random_triple(seed + 1u))));
    let start = emitter + rotated(rotation, it.mirror * particle_birthplace(it.shape, random_triple(seed)) * it.extent / 2.0);

    var quad: Quad;
    quad.centre = start + particle_travel(velocity, it.gravity, it.drag, age);
    var size = mix(it.size.x, it.size.y, life) * (1.0 + source.vary * numbers.x) * f32(life < 1.0);
    var color = mix(source.material.color.rgb, it.color_end, saturate(life));
    if SHAPED {
        let clock = select(age, it.clock, it.volley == 0u);
        quad.centre += it.turbulence * particle_swirl((quad.centre - emitter) / it.swirl_size, random_triple(seed + 3u), clock, age);
        size *= select(1.0, over_life(it.size_curve, life).x, it.size_curve.y > 0u);
        color = select(color, over_life(it.gradient, life), it.gradient.y > 0u);
    }
    if it.stretch > 0.0 {
        let streak = particle_velocity(velocity, it.gravity, it.drag, age) * it.stretch;
        quad.sides = stretched_quad(streak, size, toward_eye(quad.centre), camera_axes()) * f32(life < 1.0);
    } else {
        quad.sides = faced(source, quad.centre, size, particle_angle(numbers.yz, it.spin, age));
    }
    quad.color = vec4f(color, source.material.color.a * particle_fade(life, it.fade));
    let frames = source.sheet.grid.x * source.sheet.grid.y;
    let whole_life = saturate(life) * (frames - source.sheet.cross_fade);
    quad.frame = select(source.sheet.frame + floor(frames * (numbers.z * 0.5 + 0.5)), whole_life, it.plays_once > 0.0);
    return quad;
}

fn is_in_view(centre: vec3f, radius: f32) -> bool {
    let projection = view.clip_from_view;
    let zoom = vec2f(projection[0][0], projection[1][1]);
    let divisor = projection[2][3] * centre.z + projection[3][3];
    let outside = (abs(centre.xy) * zoom - divisor) * inverseSqrt(zoom * zoom + projection[2][3] * projection[2][3]);
    return radius > 0.0 && max(max(outside.x, outside.y), centre.z) < radius;
}

/// What has a smaller key is drawn first. `src/stage/order.rs` explains the order.
fn sort_key(world: vec3f, in_view: vec3f) -> u32 {
    let bits = bitcast<u32>(select(-in_view.z, length(in_view), BY_DISTANCE));
    var key = select(~bits & 0x7fffffffu, bits, bits >= 0x80000000u);
    // Each divider puts the sprite's side of it above the rest of the key, so the first counts most.
    for (var remaining = job.divider_count; remaining > 0u; remaining--) {
        let is_in_front = dot(job.dividers[remaining - 1u], vec4f(world, 1.0)) >= 0.0;
        key = (u32(is_in_front) << 31u) | (key >> 1u);
    }
    return min(key, CULLED - 1u);
}

/// A box around a quad, in four bytes. `src/render/passes/sprite_tiles.rs` explains its use.
fn footprint(centre: vec3f, sides: mat2x3f) -> u32 {
    // The picture's y runs down.
    let middle = to_display(centre) * vec4f(1.0, -1.0, 1.0, 1.0);
    let reach = abs(view.display_from_view * vec4f(sides[0], 0.0)) + abs(view.display_from_view * vec4f(sides[1], 0.0));
    // What reaches behind the eye runs off the picture.
    let nearest = max(middle.w - reach.w, 1e-20);
    let farthest = max(middle.w + reach.w, 1e-20);
    let low = middle.xy - reach.xy;
    let high = middle.xy + reach.xy;
    let box = vec4f(min(low / nearest, low / farthest), max(high / nearest, high / farthest)) * 0.5 + 0.5;
    // A driver may snap corners to a sixteenth of a pixel.
    let margin = 0.0625 / view.size;
    return pack4x8unorm(box + vec4f(-margin, margin));
}

/// Four numbers are cast at once, because Metal refuses to cast a three-number field of a struct.
fn texel_of(vector: vec3f, bits: u32) -> vec4u {
    return vec4u(bitcast<vec4u>(vec4f(vector, 0.0)).xyz, bits);
}

fn store(slot: u32, sprite: Sprite) {
    textureStore(sprites, sprite_texel(slot, 0u), texel_of(sprite.centre, sprite.source_and_frame));
    textureStore(sprites, sprite_texel(slot, 1u), texel_of(sprite.right, sprite.red_green));
    textureStore(sprites, sprite_texel(slot, 2u), texel_of(sprite.up, sprite.blue_alpha));
}

@compute @workgroup_size(64)
fn cs_build(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = id.y * groups.x + id.x;
    var number = job.sole_number;
    var source = job.sole;
    if !SOLE {
        number = source_of(group);
        source = sources[number];
    }
    let index = (group - source.first_group) * 64u + lane;
    if index >= source.count {
        return;
    }
    var quad: Quad;
    if has(KINDS, KIND_PARTICLES) && source.kind == KIND_PARTICLES {
        quad = particle_quad(source, index);
    } else if has(KINDS, KIND_BEAM) && source.kind == KIND_BEAM {
        quad = Quad(source.origin, beam_quad(source.up, source.right.x, toward_eye(source.origin), camera_axes()), source.material.color, 0.0);
    } else if has(KINDS, KIND_COPIES) {
        quad = copy_quad(source, index);
    }
    let anchor = to_view(quad.centre);
    var centre = to_view(quad.centre - quad.sides * source.facing.pivot);
    var sides = transpose(camera_axes()) * quad.sides * 0.5;
    if source.mode == MODE_GROUND {
        let lifted = lifted_off_floor(centre);
        sides = mat2x3f(lifted_off_floor(centre + sides[0]) - lifted, lifted_off_floor(centre + sides[1]) - lifted);
        centre = lifted;
    }
    // The limit keeps the colour within a 16-bit float.
    let color = min(vec4f(quad.color.rgb, quad.color.a * soft_fade(-anchor.z, source.near_fade)), vec4f(60000.0));
    let visible = color.a > 0.0 && is_in_view(centre, length(sides[0]) + length(sides[1]));
    let played = u32(fract(quad.frame / (source.sheet.grid.x * source.sheet.grid.y) + 0.5 / 65536.0) * 65536.0);
    sides *= f32(visible);

    let slot = source.first_sprite + index;
    store(slot, Sprite(centre, number | (played << 16u), sides[0], pack2x16float(color.rg), sides[1], pack2x16float(color.ba)));
    if SORTED {
        let key = select(CULLED, sort_key(quad.centre, anchor), visible);
        keys[slot] = Sorted(key, select(slot, footprint(centre, sides), FOOTPRINTS));
    }
}
