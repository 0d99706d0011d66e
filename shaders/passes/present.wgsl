// Copies part of a finished picture to the window, over a chequerboard where it is transparent.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var picture_sampler: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

/// `area` and `source` are each a left, top, right and bottom, from 0 to 1.
@vertex
fn vs_present(@builtin(vertex_index) corner: u32, @location(0) area: vec4f, @location(1) source: vec4f) -> Varyings {
    let share = vec2f(vec2u(corner & 1u, corner >> 1u));
    return Varyings(vec4f((mix(area.xy, area.zw, share) - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0), mix(source.xy, source.zw, share));
}

/// Both the picture and the window hold encoded values, because egui blends in them.
@fragment
fn fs_present(in: Varyings) -> @location(0) vec4f {
    let color = textureSampleLevel(picture, picture_sampler, in.uv, 0.0);
    let square = vec2u(in.clip.xy) >> vec2u(4u);
    return vec4f(color.rgb + (1.0 - color.a) * (0.5 + 0.1 * f32((square.x ^ square.y) & 1u)), 1.0);
}
