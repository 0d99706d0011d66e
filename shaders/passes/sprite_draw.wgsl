// Draws one slice of the sprites. They may have many materials, whose colour maps are the layers of one texture array.
//#include passes/common/sprite.wgsl

/// The sprites have more than one source.
override MIXES_SOURCES: bool;

//#group Sprite
/// The layer of the texture array that holds its colour map.
var<uniform> sprite_layer: f32;

@group(1) @binding(0) var sprites: texture_2d<u32>;
@group(1) @binding(1) var<storage> order: array<Sorted>;
@group(1) @binding(2) var layers: texture_2d_array<f32>;
@group(1) @binding(3) var layer_sampler: sampler;
@group(1) @binding(4) var scene_depth: texture_2d<u32>;
@group(1) @binding(5) var<uniform> slice: Slice;

/// A pick passes through a sprite where it is fainter than this.
const LEAST_PICKED = 0.25;
/// Marks an identity as a sprite's.
const EFFECT = 0x80000000u;

fn size_of_base_map() -> vec2u {
    return textureDimensions(layers);
}

fn read_base_map_grad(uv: vec2f, ddx: vec2f, ddy: vec2f) -> vec4f {
    return textureSampleGrad(layers, layer_sampler, uv, i32(sprite_layer), ddx, ddy);
}

fn read_base_map(uv: vec2f) -> vec4f {
    if LAYERS_REPEAT {
        let gradients = mat2x2f(dpdx(uv), dpdy(uv));
        let margin = flipbook_margin(gradients, vec2f(1.0), vec2f(size_of_base_map()));
        return read_base_map_grad(select(clamp(uv, margin, 1.0 - margin), uv, TILES), gradients[0], gradients[1]);
    }
    return textureSample(layers, layer_sampler, uv, i32(sprite_layer));
}

@vertex
fn vs_sprite(@builtin(vertex_index) number: u32, @builtin(instance_index) chunk: u32) -> Varyings {
    let in_order = slice.start + chunk * CHUNK + number / 4u;
    var slot = min(in_order, slice.end - 1u);
    if SORTED {
        slot = order[slot].sprite;
    }
    let first = textureLoad(sprites, sprite_texel(slot, 0u), 0);
    let second = textureLoad(sprites, sprite_texel(slot, 1u), 0);
    let third = textureLoad(sprites, sprite_texel(slot, 2u), 0);
    if MIXES_SOURCES {
        source_number = first.w & 0xffffu;
    }
    // What fills up the slice's last chunk is given no size.
    let size = f32(in_order < slice.end);
    var quad: Quad;
    quad.centre = bitcast<vec3f>(first.xyz);
    quad.right = bitcast<vec3f>(second.xyz) * size;
    quad.up = bitcast<vec3f>(third.xyz) * size;
    quad.color = vec4f(unpack2x16float(second.w), unpack2x16float(third.w));
    // The frame is kept in 65,536ths of the flipbook, and one more of those makes up for its rounding.
    quad.frame = f32((first.w >> 16u) + 1u) * sheet_columns * sheet_rows / 65536.0;

    var varyings = projected(quad_vertex(quad, vec2f(vec2u(number & 1u, (number >> 1u) & 1u)) - 0.5, view_camera()));
    varyings.instance = first.w & 0xffffu;
    return varyings;
}

fn surface_at(varyings: Varyings) -> Surface {
    if MIXES_SOURCES {
        source_number = varyings.instance;
    }
    var pixel = pixel_of(varyings, true);
    let behind = bitcast<f32>(textureLoad(scene_depth, vec2i(varyings.position.xy), 0).r);
    pixel.gap = behind - linear_depth(varyings.position.z, view.depth_from_display);
    return surface_pixel(varyings, pixel, view_camera());
}

@fragment
fn fs_sprite(varyings: Varyings) -> @location(0) vec4f {
    let surface = surface_at(varyings);
    return shaded(surface, varyings.world, varyings.position.xy);
}

@fragment
fn fs_identity(varyings: Varyings) -> @location(0) vec2u {
    let surface = surface_at(varyings);
    if surface.base_alpha < LEAST_PICKED {
        discard;
    }
    return vec2u(EFFECT | varyings.instance, 0u);
}
