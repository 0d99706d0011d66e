// Draws every sprite of the frame in one call, from a texture array.
//#include passes/common/sprite.wgsl
//#include lib/outline.wgsl

@group(1) @binding(1) var sprites: texture_2d<u32>;
@group(1) @binding(2) var<storage> order: array<Sorted>;
@group(1) @binding(3) var layers: texture_2d_array<f32>;
@group(1) @binding(4) var layer_sampler: sampler;
@group(1) @binding(5) var scene_depth: texture_2d<u32>;

override SORTED: bool;
/// Without MSAA a shader can cut a quad out of a larger triangle and lose nothing.
override SINGLE_SAMPLE: bool;

struct Varyings {
    @builtin(position) clip: vec4f,
    /// The UV, the layer, and 1 for additive.
    @location(0) place: vec4f,
    @location(1) color: vec4f,
    /// The flipbook's grid, its frame, and how far to fade into the next.
    @location(2) @interpolate(flat) sheet: vec4f,
    /// The soft edge's range, and 1 if the texture repeats.
    @location(3) @interpolate(flat) edge: vec2f,
}

struct Plain {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
}

fn sprite_at(vertex: u32, chunk: u32) -> Sprite {
    var slot = chunk * CHUNK + vertex / 4u;
    if SORTED {
        slot = order[slot].sprite;
    }
    let first = textureLoad(sprites, sprite_texel(slot, 0u), 0);
    let second = textureLoad(sprites, sprite_texel(slot, 1u), 0);
    let third = textureLoad(sprites, sprite_texel(slot, 2u), 0);
    return Sprite(bitcast<vec3f>(first.xyz), first.w, bitcast<vec3f>(second.xyz), second.w, bitcast<vec3f>(third.xyz), third.w);
}

fn corner_of(vertex: u32) -> vec2f {
    return vec2f(vec2u(vertex & 1u, (vertex >> 1u) & 1u)) * 2.0 - 1.0;
}

fn color_of(sprite: Sprite) -> vec4f {
    return vec4f(unpack2x16float(sprite.red_green), unpack2x16float(sprite.blue_alpha));
}

fn blended(texel: vec4f, color: vec4f, additive: f32) -> vec4f {
    if VIEW == VIEW_OVERDRAW {
        return OVERDRAW_STEP;
    }
    let alpha = texel.a * color.a;
    var light = select(texel.rgb, texel.aaa, VIEW == VIEW_NORMALS) * color.rgb * color.a;
    if TONEMAP {
        // Added light is mapped as it lands; a blended colour is mapped before its alpha thins it.
        let cover = mix(max(alpha, 1e-4), 1.0, additive);
        light = tonemap(light / cover) * cover;
    }
    return vec4f(light, alpha * (1.0 - additive));
}

@vertex
fn vs_sprite(@builtin(vertex_index) vertex: u32, @builtin(instance_index) chunk: u32) -> Varyings {
    let sprite = sprite_at(vertex, chunk);
    let number = sprite.source_and_frame & 0xffffu;
    let sheet = sources[number].sheet;
    let corner = corner_of(vertex);
    let offset = sprite.right * corner.x + sprite.up * corner.y;
    var color = color_of(sprite);
    if VIEW == VIEW_SHADED && sources[number].lighting == 3u {
        // Light wraps far round a ball of smoke.
        let normal = camera_axes() * (unit_or_zero(offset) * 1.3 + vec3f(0.0, 0.0, 0.5));
        color *= vec4f(ambient_light(normalize(normal)) + view.sunlight * saturate(0.45 + 0.42 * dot(normal, view.to_sun)), 1.0);
    }
    let uv = (corner * vec2f(0.5, -0.5) + 0.5) * sheet.tiling + sheet.offset;
    let frame = f32(sprite.source_and_frame >> 16u) / 65536.0 * sheet.grid.x * sheet.grid.y;
    let repeats = any(sheet.tiling != vec2f(1.0)) || any(sheet.offset != vec2f(0.0));
    return Varyings(
        to_display(sprite.centre + offset),
        vec4f(uv, sources[number].layer, sources[number].additive),
        color,
        vec4f(sheet.grid, frame + sheet.grid.x * sheet.grid.y / 65536.0, fract(frame) * sheet.cross_fade),
        vec2f(sources[number].soft, f32(repeats)),
    );
}

@fragment
fn fs_sprite(in: Varyings) -> @location(0) vec4f {
    let grid = in.sheet.xy;
    let across = dpdx(in.place.xy) / grid;
    let down = dpdy(in.place.xy) / grid;
    let repeats = in.edge.y > 0.0;
    let within = select(in.place.xy, fract(in.place.xy), repeats);
    let half_texel = max(0.5 / vec2f(textureDimensions(layers)), abs(across) + abs(down)) * grid;
    let margin = select(min(half_texel, vec2f(0.5)), vec2f(0.0), repeats && grid.x * grid.y == 1.0);
    let layer = i32(in.place.z + 0.5);
    var texel = textureSampleGrad(layers, layer_sampler, flipbook_uv(within, in.sheet.z, grid, margin), layer, across, down);
    if grid.x * grid.y > 1.0 {
        let next = flipbook_uv(within, in.sheet.z + 1.0, grid, margin);
        texel = mix(texel, textureSampleGrad(layers, layer_sampler, next, layer, across, down), select(in.sheet.w, 0.0, in.sheet.w > fract(in.sheet.z) + 0.5));
    }
    var color = in.color;
    if in.edge.x > 0.0 {
        let gap = bitcast<f32>(textureLoad(scene_depth, vec2i(in.clip.xy), 0).r) - linear_depth(in.clip.z, view.depth_from_display);
        color.a *= soft_fade(gap, in.edge.x);
    }
    return blended(texel, color, in.place.w);
}

/// For frames whose sprites share one whole image and one alpha mode, with no soft edges or ball lighting.
@vertex
fn vs_plain(@builtin(vertex_index) vertex: u32, @builtin(instance_index) chunk: u32) -> Plain {
    let sprite = sprite_at(vertex, chunk);
    var corner = corner_of(vertex);
    // A sprite of a few pixels costs more in triangles than in area, so one triangle around it replaces the two.
    let reach = (length(sprite.right) + length(sprite.up)) / metres_per_pixel(sprite.centre, view.clip_from_view, view.size.y);
    if SINGLE_SAMPLE && reach < 10.0 {
        corner = corner_of(select(vertex, 1u, (vertex & 3u) == 3u)) * 2.0 + 1.0;
    }
    return Plain(to_display(sprite.centre + sprite.right * corner.x + sprite.up * corner.y), corner * vec2f(0.5, -0.5) + 0.5, color_of(sprite));
}

@fragment
fn fs_plain(in: Plain) -> @location(0) vec4f {
    let inside = !SINGLE_SAMPLE || (in.uv.x <= 1.0 && in.uv.y >= 0.0);
    return blended(textureSample(layers, layer_sampler, in.uv, 0), in.color, f32(!SORTED)) * f32(inside);
}
