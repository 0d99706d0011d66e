// What passes between an engine's adaptor and a pack's shaders. Each shader for meshes has four functions:
//
//   look_vertex(vertex, model, sight, sun) -> Point     where a vertex goes
//   look_surface(point, sight, pixel) -> Surface        what is there. An alpha of 0 is a hole
//   look_lamp(surface, sight, to_lamp) -> vec3f         the share of a lamp's light to add to its emission
//   look_color(surface, sight, sun, unshadowed) -> vec3f    its linear colour
//
// Everything is in a right-handed world with Y up, and texture v points down.
//
// A `var<private>` or a map becomes a material parameter, in the `//#group` above it. It is described by its own
// comment, or by the scene key after it, which also gives its default.
//#include lib/space.wgsl

alias Color = vec3f;
alias ColorMap = texture_2d<f32>;
alias NormalMap = texture_2d<f32>;
alias DataMap = texture_2d<f32>;

/// Stands for each map's own sampler.
@group(1) @binding(0) var filtering: sampler;

//#group Clock
/// The scene's time in seconds.
var<private> clock: f32;

/// The camera that is drawing, which in a shadow pass is the light's.
struct Sight {
    eye: vec3f,
    /// Right, up and backward.
    axes: mat3x3f,
    clip_from_view: mat4x4f,
    /// Of the picture, in pixels.
    height: f32,
    /// Where the main camera is, in a shadow pass too.
    viewer: vec3f,
}

/// The main light. A colour of 1 is as bright as shadelab's sun at intensity 1.
struct Sun {
    toward: vec3f,
    color: vec3f,
}

/// In the object's space, after skinning.
struct Vertex {
    position: vec3f,
    normal: vec3f,
    tangent: vec3f,
    uvs: vec4f,
    color: vec4f,
    rest_position: vec3f,
    rest_normal: vec3f,
    /// Which of a scattered object's copies this is.
    copy: f32,
}

/// What a vertex hands to its pixels. Each shader has its own use for the last three.
struct Point {
    world: vec3f,
    normal: vec3f,
    uvs: vec4f,
    color: vec4f,
    first: vec4f,
    second: vec4f,
    third: vec4f,
}

struct Pixel {
    place: vec2f,
    is_front: bool,
    /// The depth along the view of the solid scene there, in metres.
    behind: f32,
}

struct Surface {
    world: vec3f,
    albedo: vec3f,
    alpha: f32,
    normal: vec3f,
    /// Metallic, roughness and occlusion.
    finish: vec3f,
    emission: vec3f,
    /// The colour in toon shade.
    shade: vec3f,
    /// How far toward the sun to look for a shadow, to get past the surface's own caster.
    clearance: f32,
    /// What multiplies the toon rim and the matcap, and what is added to n.l.
    toon: vec4f,
}

/// A point with nothing more to hand on.
fn plain_point(world: vec3f, normal: vec3f, uvs: vec4f, color: vec4f) -> Point {
    return Point(world, normal, uvs, color, vec4f(0.0), vec4f(0.0), vec4f(0.0));
}

/// A matte surface that gives no light.
fn plain_surface(world: vec3f, color: vec4f, normal: vec3f) -> Surface {
    return Surface(world, color.rgb, color.a, normal, vec3f(0.0, 1.0, 1.0), vec3f(0.0), color.rgb, 0.0, vec4f(1.0, 1.0, 1.0, 0.0));
}

fn is_orthographic(sight: Sight) -> bool {
    return sight.clip_from_view[3][3] == 1.0;
}

fn toward_eye(sight: Sight, world: vec3f) -> vec3f {
    return select(unit_or_up(sight.eye - world), sight.axes[2], is_orthographic(sight));
}

fn to_view(sight: Sight, world: vec3f) -> vec3f {
    return (world - sight.eye) * sight.axes;
}

fn linear_part(model: mat4x4f) -> mat3x3f {
    return mat3x3f(model[0].xyz, model[1].xyz, model[2].xyz);
}

fn axis_lengths(axes: mat3x3f) -> vec3f {
    return vec3f(length(axes[0]), length(axes[1]), length(axes[2]));
}

/// Where a map is read. `offset.z` is 1 for the second set of UVs.
fn map_uv(uvs: vec4f, transform: vec4f, offset: vec3f) -> vec2f {
    let uv = select(uvs.xy, uvs.zw, offset.z > 0.5);
    return transform.xy * uv.x + transform.zw * uv.y + offset.xy;
}
