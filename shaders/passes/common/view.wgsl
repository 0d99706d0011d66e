// What every pass knows about the camera and the light. World positions are relative to the camera.
//#include lib/space.wgsl
//#include lib/lighting.wgsl

struct View {
    view_from_world: mat4x4f,
    /// The projection that the techniques answer to.
    clip_from_view: mat4x4f,
    /// The projection that draws. It differs from the one above only for the observer.
    display_from_view: mat4x4f,
    /// Undoes the drawing projection's depth.
    depth_from_display: mat4x4f,
    /// Turns a point of the picture into a direction in the sky.
    sky_from_display: mat4x4f,
    shadow_from_world: array<mat4x4f, 2>,
    /// Dotted with a world position: the camera's metres per point of the screen there, in shadow passes too.
    point_size: vec4f,
    size: vec2f,
    /// A shadow texel's size in metres, in each cascade.
    shadow_texels: vec2f,
    to_sun: vec3f,
    /// Pixels per point: 2 in a picture at twice the scale.
    scale: f32,
    sunlight: vec3f,
    ambient: f32,
    sky: vec3f,
    clouds: f32,
    horizon: vec3f,
    haze: f32,
    ground: vec3f,
    /// How many samples of a pixel a cut-out can cover one by one.
    samples: f32,
    /// The lens flare's intensity, size and sun radius.
    flare: vec3f,
    cascades: f32,
    spare: vec3f,
    /// The distance to the camera's target.
    focus: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var shadow_map: texture_depth_2d;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

override VIEW: u32;
override TONEMAP: bool;

const VIEW_SHADED = 0u;
const VIEW_ALBEDO = 1u;
const VIEW_NORMALS = 2u;
const VIEW_WEIGHTS = 3u;
const VIEW_OVERDRAW = 5u;
/// Red fills in 8 layers, green in 32 and blue in 128.
const OVERDRAW_STEP = vec4f(0.125, 0.03125, 0.0078125, 0.0);
/// Outside every view, so that a triangle with all its corners here is dropped.
const NOWHERE = vec4f(2.0, 2.0, 2.0, 1.0);

fn camera_axes() -> mat3x3f {
    return transpose(mat3x3f(view.view_from_world[0].xyz, view.view_from_world[1].xyz, view.view_from_world[2].xyz));
}

fn is_orthographic() -> bool {
    return view.clip_from_view[3][3] == 1.0;
}

fn toward_eye(world: vec3f) -> vec3f {
    let squared = dot(world, world);
    return select(-world * inverseSqrt(max(squared, 1e-20)), camera_axes()[2], is_orthographic() || squared < 1e-20);
}

fn to_view(world: vec3f) -> vec3f {
    return (view.view_from_world * vec4f(world, 1.0)).xyz;
}

fn to_display(in_view: vec3f) -> vec4f {
    return view.display_from_view * vec4f(in_view, 1.0);
}

/// One triangle that covers the picture, at the far plane.
fn covering_triangle(vertex: u32) -> vec4f {
    return vec4f(vec2f(vec2u(vertex & 1u, vertex >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn sky_gradient(direction: vec3f) -> vec3f {
    let low = 1.0 - abs(direction.y);
    let squared = low * low;
    return mix(select(view.ground, view.sky, direction.y > 0.0), view.horizon, squared * squared * select(squared * squared, low, direction.y > 0.0));
}

fn ambient_light(normal: vec3f) -> vec3f {
    let above = mix(view.horizon, view.sky, 0.4);
    return mix(mix(view.horizon, view.ground, 0.7) * 0.8, above, normal.y * 0.5 + 0.5) * view.ambient * 0.55;
}

fn hazed(color: vec3f, world: vec3f) -> vec3f {
    // Squaring the distance keeps what is near crisp.
    return mix(view.horizon, color, exp(-view.haze * view.haze * dot(world, world)));
}

fn output_color(color: vec3f) -> vec3f {
    if TONEMAP {
        return tonemap(color);
    }
    return color;
}

/// Numbers to be stored as they are, in a target that will encode them.
fn output_data(value: vec3f) -> vec3f {
    return linear_from_srgb(saturate(value));
}
