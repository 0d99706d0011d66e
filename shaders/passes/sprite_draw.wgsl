// Draws one slice of the sprites, from a texture array.
//#include passes/common/sprite.wgsl
//#include lib/outline.wgsl

@group(1) @binding(1) var sprites: texture_2d<u32>;
@group(1) @binding(2) var<storage> order: array<Sorted>;
@group(1) @binding(3) var layers: texture_2d_array<f32>;
@group(1) @binding(4) var layer_sampler: sampler;
@group(1) @binding(5) var scene_depth: texture_2d<u32>;
@group(1) @binding(6) var<uniform> slice: Slice;

/// A pick passes through a sprite where it is fainter than this.
const LEAST_PICKED = 0.25;
/// Marks an identity as a sprite's.
const EFFECT = 0x80000000u;

struct Varyings {
    @builtin(position) clip: vec4f,
    /// The UV, the layer, and 1 for additive.
    @location(0) place: vec4f,
    @location(1) color: vec4f,
    /// The flipbook's grid, its frame, and how far to fade into the next.
    @location(2) @interpolate(flat) sheet: vec4f,
    /// The soft edge's range, 1 if the texture repeats, and the roughness and metallic.
    @location(3) @interpolate(flat) traits: vec4f,
    @location(4) world: vec3f,
    @location(5) normal: vec3f,
    @location(6) @interpolate(flat) toon: vec4f,
    @location(7) @interpolate(flat) shade: vec3f,
    /// The kind of shading, and the source's number.
    @location(8) @interpolate(flat) numbers: vec2u,
}

struct Plain {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
}

fn sprite_at(vertex: u32, chunk: u32) -> Sprite {
    let place = slice.start + chunk * CHUNK + vertex / select(4u, 3u, TRIANGLES);
    var slot = min(place, slice.end - 1u);
    if SORTED {
        slot = order[slot].sprite;
    }
    let first = textureLoad(sprites, sprite_texel(slot, 0u), 0);
    let second = textureLoad(sprites, sprite_texel(slot, 1u), 0);
    let third = textureLoad(sprites, sprite_texel(slot, 2u), 0);
    // What fills up the slice's last chunk is given no size.
    let size = f32(place < slice.end);
    return Sprite(bitcast<vec3f>(first.xyz), first.w, bitcast<vec3f>(second.xyz) * size, second.w, bitcast<vec3f>(third.xyz) * size, third.w);
}

fn corner_of(vertex: u32) -> vec2f {
    return vec2f(vec2u(vertex & 1u, (vertex >> 1u) & 1u)) * 2.0 - 1.0;
}

fn color_of(sprite: Sprite) -> vec4f {
    return vec4f(unpack2x16float(sprite.red_green), unpack2x16float(sprite.blue_alpha));
}

/// In view space: the quad's own, on the side that shows, or that of the ball which a lit particle stands for.
fn normal_at(sprite: Sprite, offset: vec3f, shading: u32) -> vec3f {
    if VIEW == VIEW_SHADED && shading == SHADING_BALL {
        return unit_or_zero(offset) * 1.3 + vec3f(0.0, 0.0, 0.5);
    }
    let across = unit_or_zero(cross(sprite.right, sprite.up));
    return across * sign(dot(across, select(-sprite.centre, vec3f(0.0, 0.0, 1.0), is_orthographic())));
}

@vertex
fn vs_sprite(@builtin(vertex_index) vertex: u32, @builtin(instance_index) chunk: u32) -> Varyings {
    let sprite = sprite_at(vertex, chunk);
    let number = sprite.source_and_frame & 0xffffu;
    let sheet = sources[number].sheet;
    let material = sources[number].material;
    let corner = corner_of(vertex);
    let offset = sprite.right * corner.x + sprite.up * corner.y;
    let uv = (corner * vec2f(0.5, -0.5) + 0.5) * sheet.tiling + sheet.offset;
    // The frame is kept in 65,536ths of the flipbook, and one more of those makes up for its rounding.
    let step = sheet.grid.x * sheet.grid.y / 65536.0;
    let frame = f32(sprite.source_and_frame >> 16u) * step;

    var out: Varyings;
    out.clip = to_display(sprite.centre + offset);
    out.place = vec4f(uv, sources[number].layer, sources[number].additive);
    out.color = color_of(sprite);
    out.sheet = vec4f(sheet.grid, frame + step, fract(frame) * sheet.cross_fade);
    out.traits = vec4f(sources[number].soft, f32(sheet_repeats(sheet)), material.roughness, material.metallic);
    out.world = camera_axes() * (sprite.centre + offset);
    out.normal = camera_axes() * normal_at(sprite, offset, material.shading);
    out.toon = material.toon;
    out.shade = material.shade;
    out.numbers = vec2u(material.shading, number);
    return out;
}

/// Premultiplied.
fn texel_at(in: Varyings) -> vec4f {
    let grid = in.sheet.xy;
    let is_flipbook = grid.x * grid.y > 1.0;
    let repeats = in.traits.y > 0.0;
    let whole = mat2x2f(dpdx(in.place.xy), dpdy(in.place.xy));
    var steps = whole;
    if is_flipbook {
        steps = flipbook_steps(whole, grid);
    }
    let margin = flipbook_margin(steps, grid, vec2f(textureDimensions(layers))) * f32(is_flipbook || !repeats);
    let within = select(in.place.xy, fract(in.place.xy), repeats);
    let layer = i32(in.place.z + 0.5);
    let texel = textureSampleGrad(layers, layer_sampler, flipbook_uv(within, in.sheet.z, grid, margin), layer, steps[0], steps[1]);
    if !is_flipbook {
        return texel;
    }
    let next = textureSampleGrad(layers, layer_sampler, flipbook_uv(within, in.sheet.z + 1.0, grid, margin), layer, steps[0], steps[1]);
    // Where the rounding was made up across a frame's border, the fade belongs to the frame before.
    return mix(texel, next, select(in.sheet.w, 0.0, in.sheet.w > fract(in.sheet.z) + 0.5));
}

@fragment
fn fs_sprite(in: Varyings) -> @location(0) vec4f {
    let texel = texel_at(in);
    var color = in.color * vec4f(texel.rgb / max(texel.a, 1e-4), texel.a);
    if in.traits.x > 0.0 {
        let gap = bitcast<f32>(textureLoad(scene_depth, vec2i(in.clip.xy), 0).r) - linear_depth(in.clip.z, view.depth_from_display);
        color.a *= soft_fade(gap, in.traits.x);
    }
    var material: Material;
    if STYLED {
        material = sources[in.numbers.y].material;
    }
    material.roughness = in.traits.z;
    material.metallic = in.traits.w;
    material.toon = in.toon;
    material.shade = in.shade;
    material.shading = in.numbers.x;
    var surface = plain_surface(material, color, in.normal);
    surface.is_additive = in.place.w > 0.5;
    return shade(with_lamplight(surface, in.world), in.world, ShadowProbe(in.world, in.normal));
}

@fragment
fn fs_identity(in: Varyings) -> @location(0) vec2u {
    if texel_at(in).a * in.color.a < LEAST_PICKED {
        discard;
    }
    return vec2u(EFFECT | in.numbers.y, 0u);
}

/// A corner of the smaller of two triangles: the one around the quad, and the one around what its image shows.
fn triangle_corner(corner: u32, pixels: f32) -> vec2f {
    let around_quad = select(select(vec2f(3.0, -1.0), vec2f(-1.0, 3.0), corner == 2u), vec2f(-1.0), corner == 0u);
    let around_image = select(select(vec2f(1.7320508, -1.0), vec2f(0.0, 2.0), corner == 2u), vec2f(-1.7320508, -1.0), corner == 0u);
    // Under three pixels, the image's mipmaps have spread its light into the corners.
    return select(around_quad, around_image * max(slice.radius, 1.0), slice.radius < 1.24 && pixels > 3.0);
}

/// For frames whose sprites are unlit and share one whole image and one alpha mode, with no soft edges.
@vertex
fn vs_plain(@builtin(vertex_index) vertex: u32, @builtin(instance_index) chunk: u32) -> Plain {
    let sprite = sprite_at(vertex, chunk);
    var corner = corner_of(vertex);
    if TRIANGLES {
        let pixel = metres_per_pixel(sprite.centre, view.clip_from_view, view.size.y);
        corner = triangle_corner(vertex % 3u, 2.0 * min(length(sprite.right), length(sprite.up)) / pixel);
    }
    return Plain(to_display(sprite.centre + sprite.right * corner.x + sprite.up * corner.y), corner * vec2f(0.5, -0.5) + 0.5, color_of(sprite));
}

@fragment
fn fs_plain(in: Plain) -> @location(0) vec4f {
    // A software adapter then skips the fetch for a block that is wholly outside, and still has its derivatives.
    if TRIANGLES && any(in.uv != saturate(in.uv)) {
        discard;
    }
    let color = textureSample(layers, layer_sampler, in.uv, 0) * vec4f(in.color.rgb, 1.0) * in.color.a;
    return finish(color, vec3f(0.0), false, ALPHA == ALPHA_ADD);
}
