// How the workbench stores the seeds of `lib/edges.wgsl`, and what it draws a line on screen with.
//#include passes/common/view.wgsl
//#include lib/edges.wgsl
//#include lib/flood.wgsl
//#include lib/wobble.wgsl

struct Edge {
    seed: EdgeSeed,
    /// In pixels.
    radius: f32,
}

/// What a line needs to wobble on its object.
struct Wobble {
    origin: vec3f,
    /// In pixels.
    reach: f32,
    wavelength: f32,
    drawing: f32,
    spare: vec2f,
}

fn packed_edge(edge: Edge) -> vec4u {
    let tag = (edge.seed.material << 16u) | (u32(min(edge.radius * 16.0, 8191.0)) << 3u) | edge.seed.kind;
    return vec4u(flood_pack(edge.seed.offset, tag), pack2x16snorm(edge.seed.outward), bitcast<u32>(edge.seed.nearness));
}

fn unpacked_edge(words: vec4u) -> Edge {
    let seed = EdgeSeed(words.y & 7u, flood_unpack_offset(words.x), unpack2x16snorm(words.z), bitcast<f32>(words.w), words.y >> 16u);
    return Edge(seed, f32((words.y >> 3u) & 8191u) / 16.0);
}

/// A reversed depth, moved away from the eye by as many metres as `pixels` span there.
fn depth_behind(depth: f32, pixels: f32) -> f32 {
    return flood_depth_behind(depth, pixels, view.clip_from_view, view.size.y);
}

/// Relative to the eye. The floor keeps a point that has no depth from infinity.
fn world_at(coordinates: vec2f, depth: f32) -> vec3f {
    let world = view.world_from_display * vec4f((coordinates / view.size - 0.5) * vec2f(2.0, -2.0), depth, 1.0);
    return world.xyz / max(world.w, 1e-9);
}

/// Two texels of a table of styles.
fn wobble_of(first: vec4u, second: vec4u) -> Wobble {
    return Wobble(bitcast<vec3f>(first.xyz), bitcast<f32>(first.w), bitcast<f32>(second.x), bitcast<f32>(second.y), vec2f(0.0));
}

/// In pixels.
fn wobble_at(world: vec3f, wobble: Wobble) -> vec2f {
    let wavelength = wobble.wavelength * wobble_pixel_size(world, view.clip_from_view, view.size.y);
    return wobble.reach * wobble_offset(world - wobble.origin, wavelength, wobble.drawing);
}
