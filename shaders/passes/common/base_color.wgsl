// A material's colour map, with a billboard's tiling and flipbook.
//#include passes/common/draw.wgsl
//#include lib/particles.wgsl

override FLIPBOOK: bool;

/// With straight alpha.
fn base_texel(uvs: vec4f) -> vec4f {
    if !has_texture(SLOT_BASE) {
        return vec4f(1.0);
    }
    let sheet = draw.sheet;
    let uv = slot_uv(SLOT_BASE, uvs) * sheet.tiling + sheet.offset;
    var texel: vec4f;
    if FLIPBOOK {
        let margin = 0.5 * sheet.grid / vec2f(textureDimensions(base_map));
        let within = select(fract(uv), uv, all(sheet.tiling == vec2f(1.0)) && all(sheet.offset == vec2f(0.0)));
        let across = dpdx(uv) / sheet.grid;
        let down = dpdy(uv) / sheet.grid;
        let current = textureSampleGrad(base_map, base_sampler, flipbook_uv(within, sheet.frame, sheet.grid, margin), across, down);
        let next = textureSampleGrad(base_map, base_sampler, flipbook_uv(within, sheet.frame + 1.0, sheet.grid, margin), across, down);
        texel = mix(current, next, fract(sheet.frame) * sheet.cross_fade);
    } else if TAPS > 1u && ALPHA != ALPHA_CUTOUT {
        texel = sample_slanted(base_map, base_sampler, uv, dpdx(uv), dpdy(uv));
    } else {
        texel = textureSample(base_map, base_sampler, uv);
    }
    if ALPHA == ALPHA_OPAQUE {
        return vec4f(texel.rgb, 1.0);
    }
    return vec4f(texel.rgb / max(texel.a, 1e-4), texel.a);
}

fn vertex_tint(vertex: Vertex, it: Instance) -> vec4f {
    return mix(vec4f(1.0), vertex.color, draw.material.vertex_tint) * draw.material.color * vec4f(vec3f(it.brightness), 1.0);
}
