// What every pass knows about the camera and the light. World positions are relative to the camera.
//#include passes/common/switches.wgsl
//#include materials/contract.wgsl

struct Lamp {
    position: vec3f,
    range: f32,
    /// Colour times intensity.
    light: vec3f,
    /// 0 for the last lamp.
    has_next: u32,
}

struct View {
    view_from_world: mat4x4f,
    /// The projection that the techniques answer to.
    clip_from_view: mat4x4f,
    /// The projection that draws. It differs from the one above only for the observer.
    display_from_view: mat4x4f,
    /// Undoes the drawing projection's depth.
    depth_from_display: mat4x4f,
    /// Turns a point of the picture and its depth into a place in the world.
    world_from_display: mat4x4f,
    /// Turns a point of the picture into a direction in the sky.
    sky_from_display: mat4x4f,
    /// Gives metres across the sunlight, and the depth in the shadow maps.
    shadow_from_world: mat4x4f,
    /// Each shadow map's centre, 1 over its half width, and its texel's size. The last one fills the list.
    cascades: array<vec4f, 4>,
    /// Dotted with a world position: the camera's metres per point of the screen there, in shadow passes too.
    point_size: vec4f,
    /// What is laid under the picture as it is tone mapped, premultiplied.
    backdrop: vec4f,
    size: vec2f,
    cascade_count: f32,
    /// The distance to the camera's target.
    focus: f32,
    to_sun: vec3f,
    /// Pixels per point: 2 in a picture at twice the scale.
    scale: f32,
    sunlight: vec3f,
    ambient: f32,
    sky: vec3f,
    spare_after_sky: f32,
    horizon: vec3f,
    haze: f32,
    ground: vec3f,
    /// How many samples of a pixel a cut-out can cover one by one.
    samples: f32,
    /// The lens flare's intensity, size and sun radius.
    flare: vec3f,
    bloom: f32,
    /// The environment's intensity, and the share of a full turn that it is turned by.
    environment: vec2f,
    /// Ambient occlusion's strength and its reach.
    occlusion: vec2f,
    spare: vec4f,
    lamps: array<Lamp, 32>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var shadow_map: texture_depth_2d;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

/// Outside every view, so that a triangle with all its corners here is dropped.
const NOWHERE = vec4f(2.0, 2.0, 2.0, 1.0);

fn view_camera() -> Camera {
    var camera: Camera;
    camera.axes = transpose(mat3x3f(view.view_from_world[0].xyz, view.view_from_world[1].xyz, view.view_from_world[2].xyz));
    camera.clip_from_view = view.clip_from_view;
    camera.height = view.size.y;
    camera.point_size = view.point_size;
    // A driver may snap the floor's corners to a sixteenth of a pixel, which in a small picture tilts it noticeably.
    camera.decal_lift = clamp(0.7 / view.size.y, 0.001, 0.005);
    camera.to_sun = view.to_sun;
    return camera;
}

fn to_display(in_view: vec3f) -> vec4f {
    return view.display_from_view * vec4f(in_view, 1.0);
}

/// One triangle that covers the picture, at the far plane.
fn covering_triangle(vertex: u32) -> vec4f {
    return vec4f(vec2f(vec2u(vertex & 1u, vertex >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

/// A premultiplied colour as it is seen through the haze. Squaring the distance, as OpenGL's EXP2 fog does, keeps what
/// is near crisp. Added light has no alpha, so it only fades: the haze in front of it is there already.
fn hazed(color: vec4f, from_eye: vec3f) -> vec4f {
    let clearness = exp(-view.haze * view.haze * dot(from_eye, from_eye));
    return vec4f(mix(view.horizon * color.a, color.rgb, clearness), color.a);
}

/// Every colour that is drawn ends here, whatever drew it. It is premultiplied.
fn finish(color: vec4f) -> vec4f {
    if VIEW == VIEW_OVERDRAW {
        // Red fills in 8 layers, green in 32 and blue in 128.
        return vec4f(0.125, 0.03125, 0.0078125, 0.0);
    }
    // White is the limit, as an 8-bit target makes it, unless more is of use. Then sums must fit in 16-bit floats.
    return vec4f(min(color.rgb, vec3f(select(1.0, 256.0, TONEMAP || BLOOM))), color.a);
}

/// The part of a colour that blooms. It has the colour's own hue. The limit stands in for an overflow.
fn light_above_white(color: vec3f) -> vec3f {
    let light = min(color, vec3f(60000.0));
    return light * (1.0 - 1.0 / max(max(light.r, light.g), max(light.b, 1.0)));
}
