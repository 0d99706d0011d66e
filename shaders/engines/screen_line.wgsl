// What floods and edges share: both grow a line from a mask, in passes over the picture.
//#include materials/wobble.wgsl

override SHOWS_THROUGH_WALLS: bool;
override HAS_EDGES: bool;

//#group Outline
/// The line's width in pixels.
var<uniform> outline_thickness: f32;
var<uniform> outline_color: Color; // outline.color
var<uniform> outline_glow: f32; // outline.glow
/// Where the camera is that the line is flooded for. The add-on sets it.
var<uniform> flood_eye: vec3f;
/// The objects that have this line, at twice the picture's size.
var mask_map: DataMap;
/// The seeds of the pass before.
var seed_map: DataMap;

struct FloodLine {
    color: vec3f,
    opacity: f32,
    /// Along the view, in metres.
    depth: f32,
}

//#trim
/// The camera's ray through a pixel.
struct PixelRay {
    /// From -1 to 1 across the picture.
    place: vec2f,
    clip_from_view: mat4x4f,
    world_from_view: mat4x4f,
}

/// A texel's three numbers, each from 0 to 1. They are below 0 where there is no object.
fn mask_code(texel: vec2i) -> vec3f {
    return (textureLoad(mask_map, clamp(texel, vec2i(0), vec2i(textureDimensions(mask_map)) - 1), 0).rgb - 0.2) / 0.8;
}

fn mask_depth(code: vec3f) -> f32 {
    return exp2(round(code.x * 20.0 - 6.0 - code.y) + code.y);
}

fn in_seed_map(pixel: vec2i) -> vec2i {
    return clamp(pixel, vec2i(0), vec2i(textureDimensions(seed_map)) - 1);
}

/// The passes know no object's place, so a line's wobble lies in the world.
fn wobble_on_ray(ray: PixelRay, depth: f32) -> vec2f {
    let middle = ray.clip_from_view * vec4f(0.0, 0.0, -depth, 1.0);
    let in_view = vec3f((ray.place * middle.w - middle.xy) / vec2f(ray.clip_from_view[0][0], ray.clip_from_view[1][1]), -depth);
    let pixel_size = wobble_pixel_size(in_view, ray.clip_from_view, f32(textureDimensions(seed_map).y));
    return line_wobble((ray.world_from_view * vec4f(in_view, 1.0)).xyz, pixel_size);
}
