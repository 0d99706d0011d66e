// What passes between a material and its host: the workbench, Godot, three.js, Unity or Bevy.
//
// At each vertex the host fills a `Placement`, calls `place`, and hands that and a `Vertex` to the material's vertex
// function. At each pixel the material gives a `Surface`. The host lights it by calling `indirect_light` once, and
// `sun_light` or `lamp_light` for each of its lights. Then the host adds its fog, and tone-maps.
//
// The world is right-handed with Y up, and texture v points down.
//
// An `override` is a switch. A shader is specialised for each material: the branches that its switches rule out are
// removed, and so is all that is then unused, down to the fields of each struct that is marked `//#trim`.
//
// A `var<uniform>` or a map with no binding is a parameter, in the `//#group` above it. A comment after a parameter or
// a switch may name the scene key that it takes its value and its help from. Such a switch is on unless that key is 0,
// or the number after `!=`. A switch may name a map instead. That is all it takes for a key of `toon`, `billboard`,
// `outline`, `triplanar`, `emitter` or `beam`. `src/stage/inputs` gives all other values.
//
// Test a loop's condition at its top: Godot 4.6 crashes on one that ends with its `break`.
//#include lib/space.wgsl

// A switch is a `bool` or a `u32`. A parameter is an `f32`, a `vec2f`, a `vec3f`, a `vec4f`, or one of these.

alias Color = vec3f;
alias ColorMap = texture_2d<f32>;
alias NormalMap = texture_2d<f32>;
alias DataMap = texture_2d<f32>;

/// Stands for each map's own sampler.
var filtering: sampler;

const SHADING_TOON = 0u;
const SHADING_PBR = 1u;
const SHADING_UNLIT = 2u;
/// A particle that is lit as a soft ball.
const SHADING_BALL = 3u;
const SHADING_LAMBERT = 4u;

const ALPHA_OPAQUE = 0u;
const ALPHA_CUTOUT = 1u;
const ALPHA_BLEND = 2u;
const ALPHA_ADD = 3u;

// Hosts go by these switches alone.
override SHADING: u32;
override IS_LIT = SHADING != SHADING_UNLIT;
/// One of the alpha modes: how the result goes into the picture.
override BLENDING: u32;
override IS_TRANSLUCENT = BLENDING == ALPHA_BLEND || BLENDING == ALPHA_ADD;
/// Its `coverage` may be 0.
override HAS_HOLES: bool;
override HAS_EMISSION: bool;
/// Back faces show, and take the reverse of their normals.
override FLIPS_BACK_FACES: bool;
override TAKES_FOG: bool;
override TAKES_SHADOWS: bool;
/// It has an `offset` or a `shadow_clearance`.
override MOVES_SHADOW_PROBE: bool;
/// A billboard's shadow is cast by a copy that faces the sun and cuts through it, so it looks past that copy.
override CLEARS_OWN_SHADOW: bool;
/// Parallax gives it a depth, and so an `own_shadow`.
override HAS_RELIEF: bool; // triplanar.parallax
/// A panorama lights the scene, so the light in toon shade is not flat.
override ENVIRONMENT: bool;
/// The host keeps colour maps with their colour multiplied by their alpha.
override PREMULTIPLIED_MAPS: bool;

//#group Clock
/// The scene's time in seconds.
var<uniform> clock: f32;

//#trim
/// The camera that is drawing, which in a shadow pass is the light's.
struct Camera {
    position: vec3f,
    /// Right, up and backward.
    axes: mat3x3f,
    clip_from_view: mat4x4f,
    /// Of the picture, in pixels.
    height: f32,
    /// Where the main camera is, in a shadow pass too.
    viewer: vec3f,
    /// Dotted with a position, it gives the metres to a point of the main camera's screen there.
    point_size: vec4f,
    /// The share of its distance by which a quad on the floor must come nearer to pass the host's depth test.
    decal_lift: f32,
    /// The direction toward the host's main light.
    to_sun: vec3f,
}

//#trim
/// In the mesh's own space, after skinning.
struct Vertex {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
    uv: vec2f,
    second_uv: vec2f,
    color: vec4f,
    /// Before skinning, in metres.
    rest_position: vec3f,
    rest_normal: vec3f,
    /// What the brush multiplies an outline's width by.
    painted_width: f32,
    /// How much further a hull's corner goes, to keep its width at a hard edge.
    miter: f32,
}

//#trim
/// What a vertex hands to its pixels.
struct Varyings {
    /// A material gives it in view space, and the host projects it.
    @builtin(position) position: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) second_uv: vec2f,
    /// Both sets. With MSAA a pixel's middle can lie outside its triangle, and so in the next cell of an atlas.
    @location(4) @interpolate(perspective, centroid) centroid_uvs: vec4f,
    @location(5) color: vec4f,
    @location(6) tangent: vec3f,
    @location(7) bitangent: vec3f,
    @location(8) rest_position: vec3f,
    @location(9) rest_normal: vec3f,
    /// Of a flipbook.
    @location(10) @interpolate(flat) frame: f32,
    /// 0 where a copy is all mesh, and 1 where it is all impostor.
    @location(11) @interpolate(flat) impostor_share: f32,
    @location(12) @interpolate(flat) shadow_clearance: f32,
    @location(13) line_opacity: f32,
    /// Where the eye's ray meets each of an impostor's three views: see `impostor_ray`.
    @location(14) first_ray: vec4f,
    @location(15) second_ray: vec4f,
    @location(16) third_ray: vec4f,
    /// The cells of the first two views.
    @location(17) @interpolate(flat) cells: vec4f,
    /// The cell of the third view, then the weights of the first two.
    @location(18) @interpolate(flat) last_cell: vec4f,
    /// An impostor's share of its pixels, its brightness, its radius, and its line's width in pixels.
    @location(19) @interpolate(flat) impostor: vec4f,
    /// In the head's own space: the way that a face counts as facing, and then the way to the sun.
    @location(21) face: vec4f,
    /// From where a flattened point is drawn to where it is.
    @location(22) flattening: vec3f,
    /// For a line that wobbles: its place in the object, and the size of a pixel there.
    @location(23) stroke: vec4f,
    /// Its offset from its edge and its reach, both times that size, and 1 if it is an inner line.
    @location(24) stroke_offset: vec4f,
    /// The vertex colour, where triplanar layers take it for their masks.
    @location(25) layer_masks: vec4f,
    /// For the host's own use.
    @location(20) @interpolate(flat) instance: u32,
}

//#trim
struct Pixel {
    /// From the picture's top left.
    coordinates: vec2f,
    is_front: bool,
    to_eye: vec3f,
    /// The metres from it to the solid scene behind it.
    gap: f32,
    /// How many samples a cut-out can cover one by one.
    samples: f32,
    /// How many pixels it is inside its surface's silhouette, if the host has found that.
    silhouette_distance: f32,
}

//#trim
/// Colours are linear.
struct Surface {
    albedo: vec3f,
    normal: vec3f,
    /// Before any normal map.
    geometric_normal: vec3f,
    to_eye: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    emission: vec3f,
    /// What it is blended by.
    opacity: f32,
    /// The share of the pixel that it covers.
    coverage: f32,
    /// The alpha of its colour map and its tint, before any cutoff or fade.
    base_alpha: f32,
    /// Whether a line, a shadow and a pick pass through.
    is_hole: bool,
    /// The colour in toon shade.
    shade: vec3f,
    /// It is added to n.l in toon shading.
    shading_shift: f32,
    /// It takes the place of n.l on a face.
    face_light: f32,
    /// How many pixels it is inside its silhouette.
    silhouette_distance: f32,
    /// The colour of a toon's band of rim light.
    rim: vec3f,
    /// A matcap and a glowing rim, which the sun multiplies.
    gleam: vec3f,
    /// The length of a soft ball's normal, which is less in its middle.
    roundness: f32,
    /// From the pixel to where the surface really is.
    offset: vec3f,
    /// How far toward the sun to look for a shadow, to get past the surface's own caster.
    shadow_clearance: f32,
    /// Of the triplanar projections.
    weights: vec3f,
    /// The triplanar layers' own colours, by their shares.
    layers: vec3f,
    /// How much of the sun its own relief hides.
    own_shadow: f32,
}

fn is_orthographic(camera: Camera) -> bool {
    return camera.clip_from_view[3][3] == 1.0;
}

fn to_view(world: vec3f, camera: Camera) -> vec3f {
    return (world - camera.position) * camera.axes;
}

fn toward_eye(world: vec3f, camera: Camera) -> vec3f {
    let offset = camera.position - world;
    let squared = dot(offset, offset);
    return select(offset * inverseSqrt(max(squared, 1e-20)), camera.axes[2], is_orthographic(camera) | (squared < 1e-20));
}

/// For a host in which a point is one pixel of this camera.
fn point_size_of(camera: Camera) -> vec4f {
    let backward = camera.axes[2] * camera.clip_from_view[2][3];
    let divisor = vec4f(backward, camera.clip_from_view[3][3] - dot(backward, camera.position));
    return divisor * 2.0 / (abs(camera.clip_from_view[1][1]) * camera.height);
}
