// Blended and additive quads: what each comes from, and the record that is made of it every frame.
//#include passes/common/facing.wgsl
//#include passes/common/shading.wgsl
//#include lib/particles.wgsl
//#include passes/common/sorted.wgsl

/// Sprites in a row of their texture.
const ROW = 1024u;

struct Particles {
    velocity: vec3f,
    spread: f32,
    gravity: vec3f,
    drag: f32,
    extent: vec3f,
    shape: u32,
    color_end: vec3f,
    stretch: f32,
    size: vec2f,
    fade: vec2f,
    /// The newest particle's number, and its age.
    newest: u32,
    newest_age: f32,
    interval: f32,
    lifetime: f32,
    /// Where the emitter's past places start in `lists`, and the steps between them: before now, and per second.
    trail: u32,
    trail_lead: f32,
    trail_rate: f32,
    spin: f32,
    /// The signs of the parent's scale.
    mirror: vec3f,
    /// Whether a particle plays its flipbook once over its life.
    plays_once: f32,
    /// How many particles start at once in a burst, or 0 in a steady stream.
    volley: u32,
    turbulence: f32,
    swirl_size: f32,
    clock: f32,
    /// Where each curve starts in `lists`, and how many points it has.
    size_curve: vec2u,
    gradient: vec2u,
}

struct Source {
    material: Material,
    facing: Facing,
    sheet: Sheet,
    particles: Particles,
    origin: vec3f,
    kind: u32,
    /// The object's own right and up. For a beam, its width in x and its span.
    right: vec3f,
    mode: u32,
    up: vec3f,
    count: u32,
    scale: vec2f,
    soft: f32,
    near_fade: f32,
    first_sprite: u32,
    first_group: u32,
    first_offset: u32,
    seed: u32,
    layer: f32,
    vary: f32,
    turn: f32,
    additive: f32,
}

/// In view space. It is kept as three texels.
struct Sprite {
    centre: vec3f,
    /// The source's number, and above it the share of the flipbook that has played.
    source_and_frame: u32,
    right: vec3f,
    red_green: u32,
    up: vec3f,
    blue_alpha: u32,
}

@group(1) @binding(0) var<storage> sources: array<Source>;

fn sprite_texel(slot: u32, part: u32) -> vec2u {
    return vec2u(slot % ROW * 3u + part, slot / ROW);
}
