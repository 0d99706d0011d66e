// The line around a mesh: an inverted hull, the strips that complete it along hard edges, and inner lines.
//
// A hull's vertices each move by the line's width, so it falls short where a welded normal is far from the
// silhouette's own. There, a strip with a quarter disc at each end is drawn on the outer side of every crease that is a
// silhouette. Without strips, a miter makes up some of the loss. An inner line is two strips, one in each face.
//
// A hull wobbles vertex by vertex. A strip may be long, so it is drawn wider and cut to its wobbling shape pixel by pixel.
//#include materials/finish.wgsl
//#include materials/wobble.wgsl
//#include lib/outline.wgsl

const OUTLINE_OFF = 0u;
const OUTLINE_WORLD = 1u;
const OUTLINE_FOV_SCALED = 2u;
const OUTLINE_PIXELS = 3u;
const OUTLINE_FLOOD = 4u;
const OUTLINE_EDGES = 5u;

override OUTLINE: u32; // outline.mode
override TAPERS: bool; // outline.taper
override HAS_MIN_WIDTH: bool; // outline.min_width
override HAS_MAX_WIDTH: bool; // outline.max_width
override FOLLOWS_LIGHT: bool; // outline.lit_ratio != 1
override HAS_SETBACK: bool; // outline.depth_offset
override TINTS_BY_SURFACE: bool; // outline.surface_tint
override HAS_MASK_MAP: bool; // mask_map
override MASKS_BY_VERTEX: bool;
/// Its line is found in the picture, so its surface says how wide that is.
override HAS_EDGES: bool;
override IS_PAINTED: bool;
override HAS_MITERS: bool;
/// Its width may fall below a pixel. It would break up there, so it stays one pixel wide and fades instead.
override MAY_THIN: bool;
/// The mesh's faces have twins on their backs.
override IS_DOUBLED: bool;
override IS_TWO_SIDED: bool;
/// The light on the line is its surface's own shaded colour, as in MToon.
override IS_LIT_AS_SURFACE: bool;

//#group Outline
/// The line's width in the mode's own unit: metres for world, T for fov-scaled, and otherwise pixels.
var<uniform> outline_thickness: f32;
var<uniform> outline_color: Color; // outline.color
var<uniform> outline_lit_ratio: f32; // outline.lit_ratio
var<uniform> outline_setback: f32; // outline.depth_offset
var<uniform> outline_taper_start: f32; // outline.taper
var<uniform> outline_min_width: f32; // outline.min_width
var<uniform> outline_max_width: f32; // outline.max_width
var<uniform> outline_surface_tint: f32; // outline.surface_tint
var<uniform> outline_light_tint: f32; // outline.light_tint
var<uniform> outline_inner_width: f32; // outline.inner
var<uniform> outline_inner_angle: f32; // outline.inner_angle

//#group Masks
var mask_map: DataMap; // outline.mask
/// 1 for the channel of the mask map that multiplies the width.
var<uniform> width_from_map: vec4f;
/// 1 for the channel of the vertex colour that multiplies the width.
var<uniform> width_from_vertex: vec4f;
/// 1 for the channel of the mask map that multiplies the setback.
var<uniform> setback_from_map: vec4f;
/// 1 for the channel of the vertex colour that multiplies the setback.
var<uniform> setback_from_vertex: vec4f;

//#group Placement
/// Where the mask map's u and v axes point.
var<uniform> mask_transform: vec4f;
/// Shifts the mask map. A z of 1 reads the second set of UVs.
var<uniform> mask_offset: vec3f;

//#trim
/// One vertex of the strip along an edge. Positions are in view space.
struct Strip {
    start: vec3f,
    end: vec3f,
    /// A point within each of the edge's two faces. An inner line lies in the left one.
    left: vec3f,
    right: vec3f,
    /// The edge has only one face.
    is_open: bool,
    is_at_end: bool,
    /// From 0 to 1 round the quarter disc at that end, or -1 at its centre.
    turn: f32,
    /// -1 if start, end and left run clockwise on the left face's front.
    winding: f32,
}

/// A value times the channels that are picked from the mask map and from the vertex colour.
fn masked(value: f32, vertex: Vertex, from_map: vec4f, from_vertex: vec4f) -> f32 {
    if !HAS_MASK_MAP && !MASKS_BY_VERTEX {
        return value;
    }
    var share = 1.0;
    if HAS_MASK_MAP {
        let uv = select(vertex.uv, vertex.second_uv, HAS_UV_TRANSFORMS && mask_offset.z > 0.5);
        share += dot(from_map, textureSampleLevel(mask_map, filtering, placed_uv(uv, mask_transform, mask_offset), 0.0) - 1.0);
    }
    if MASKS_BY_VERTEX {
        share += dot(from_vertex, vertex.color - 1.0);
    }
    return value * share;
}

/// A width after the masks and the brush.
fn painted(width: f32, vertex: Vertex) -> f32 {
    return masked(select(width, width * vertex.painted_width, IS_PAINTED), vertex, width_from_map, width_from_vertex);
}

/// The thickness in pixels at a position in view space, where a pixel is `pixel_size` metres wide.
fn thickness_in_pixels(position: vec3f, pixel_size: f32, camera: Camera) -> f32 {
    if OUTLINE == OUTLINE_WORLD {
        return outline_thickness / pixel_size;
    }
    if OUTLINE == OUTLINE_FOV_SCALED {
        // With no FOV to scale by, it keeps the width that it has at 45 degrees.
        let at_reference = outline_thickness * 0.002716 * camera.height;
        return select(outline_fov_scaled(position, outline_thickness, camera.clip_from_view) / pixel_size, at_reference, is_orthographic(camera));
    }
    return outline_thickness;
}

/// In pixels, before the light and any mask have a say.
fn plain_width(position: vec3f, pixel_size: f32, camera: Camera) -> f32 {
    var width = thickness_in_pixels(position, pixel_size, camera);
    if TAPERS {
        width *= outline_taper(length(position), outline_taper_start);
    }
    if HAS_MAX_WIDTH {
        width = min(width, outline_max_width);
    }
    if HAS_MIN_WIDTH {
        width = max(width, outline_min_width);
    }
    return width;
}

fn hull_width(vertex: Vertex, position: vec3f, normal: vec3f, pixel_size: f32, camera: Camera) -> f32 {
    var width = plain_width(position, pixel_size, camera);
    if FOLLOWS_LIGHT {
        width *= outline_light_factor(normal, camera.to_sun, outline_lit_ratio);
    }
    return painted(width, vertex);
}

/// A vertex's place in its object in metres, and the size of a pixel there, as wobble takes them.
fn stroke_at(vertex: Vertex, position: vec3f, placement: Placement, camera: Camera) -> vec4f {
    return vec4f(vertex.position * axis_lengths(placement.axes), wobble_pixel_size(position, camera.clip_from_view, camera.height));
}

/// A vertex of a line that is `width` pixels wide, once it has moved to `moved` in view space.
fn line_varyings(vertex: Vertex, placement: Placement, camera: Camera, moved: vec3f, normal: vec3f, width: f32) -> Varyings {
    var varyings = color_varyings(vertex, placement, camera);
    varyings.position = vec4f(unless_replaced(moved, 0.5, placement, camera), 1.0);
    varyings.world = placement.origin + placement.axes * vertex.position;
    varyings.normal = normal;
    varyings.line_opacity = saturate(width);
    varyings.stroke = stroke_at(vertex, position_in_view(vertex.position, placement, camera), placement, camera);
    return varyings;
}

/// How much wider than its line a strip is drawn.
fn strip_margin() -> f32 {
    return outline_wobble + 1.0;
}

/// Moves a vertex along `outward`, in view space. `sink` pushes it away by that many of the line's own widths.
fn expanded(vertex: Vertex, placement: Placement, camera: Camera, normal: vec3f, outward: vec3f, sink: f32, is_strip: bool) -> Varyings {
    let position = position_in_view(vertex.position, placement, camera);
    let pixel_size = max(metres_per_pixel(position, camera.clip_from_view, camera.height), 1e-20);
    let width = hull_width(vertex, position, normal, pixel_size, camera);
    var pixels = select(width, max(width, 1.0), MAY_THIN);
    if HAS_MITERS {
        pixels *= vertex.miter;
    }
    let reach = select(pixels, pixels + select(0.0, strip_margin(), is_strip), WOBBLES);
    // A flattened object is seen along the view's axis, so moving along that must not move it on screen.
    let unslanted = select(outward, outward + vec3f(position.xy * (flatten_share * outward.z / min(position.z, -1e-6)), 0.0), FLATTENS && !is_orthographic(camera));
    var moved = select(
        outline_world(position, unslanted, reach * pixel_size),
        outline_pixels(position, outward, reach, camera.clip_from_view, camera.height),
        OUTLINE == OUTLINE_PIXELS,
    );
    // A quarter of a pixel keeps the hull behind a two-sided surface that it would otherwise coincide with.
    var setback = (0.25 + sink * reach) * pixel_size;
    if WOBBLES && !is_strip {
        let stroke = stroke_at(vertex, position, placement, camera);
        moved += vec3f(line_wobble(stroke.xyz, stroke.w) * pixel_size * saturate(width), 0.0);
        setback += 2.0 * outline_wobble * pixel_size;
    }
    if HAS_SETBACK {
        setback += masked(outline_setback, vertex, setback_from_map, setback_from_vertex);
    }
    if IS_DOUBLED {
        // The twin of a thin tube's far wall would be pushed out through its near wall.
        setback += max(moved.z - position.z, 0.0);
    }
    var varyings = line_varyings(vertex, placement, camera, outline_depth_offset(moved, setback, camera.clip_from_view), normal, width);
    varyings.stroke_offset = vec4f(select(vec3f(0.0, 0.0, 1e4), vec3f(outward.xy * reach, pixels), is_strip) * varyings.stroke.w, 0.0);
    return varyings;
}

/// Draw it with front faces culled, and give it welded normals.
fn hull_vertex(vertex: Vertex, placement: Placement, camera: Camera) -> Varyings {
    let normal = transform_normal(placement.axes, vertex.normal);
    let outward = normal * camera.axes;
    // Moved across the screen alone, a sliver that faces the eye can turn over and rise out of its slanting surface.
    let sink = select(0.0, clamp(4.0 * outward.z, 0.0, 2.0), OUTLINE == OUTLINE_PIXELS);
    return expanded(vertex, placement, camera, normal, outward, sink, false);
}

/// Which way on screen a strip's vertex moves, if the strip lies to `side` of its edge.
fn strip_direction(strip: Strip, side: vec2f, camera: Camera) -> vec2f {
    let on_arc = outline_crease_arc(strip.start, strip.end, side, strip.is_at_end, strip.turn, camera.clip_from_view);
    return select(on_arc, vec2f(0.0), strip.turn < 0.0);
}

/// The strip has no width unless its edge is a silhouette.
fn crease_vertex(vertex: Vertex, strip: Strip, placement: Placement, camera: Camera) -> Varyings {
    let across = outline_crease_normal(strip.start, strip.end, strip.left, strip.right, camera.clip_from_view);
    let outward = strip_direction(strip, unit_or_zero(vec3f(across.xy, 0.0)).xy, camera);
    // An open edge often lies on another surface, as a decal's does, and should stay under it.
    let sink = select(0.0, 2.0, strip.is_open);
    return expanded(vertex, placement, camera, transform_normal(placement.axes, vertex.normal), vec3f(outward, 0.0), sink, true);
}

/// The strip has no width where its edge is a silhouette, or its face is hidden.
fn inner_vertex(vertex: Vertex, strip: Strip, placement: Placement, camera: Camera) -> Varyings {
    let face = unit_or_zero(cross(unit_or_zero(strip.end - strip.start), unit_or_zero(strip.left - strip.start))) * strip.winding;
    var side = outline_inner_side(strip.start, strip.end, strip.left, strip.right, camera.clip_from_view);
    if !IS_TWO_SIDED {
        side *= f32(dot(face, select(-strip.start, vec3f(0.0, 0.0, 1.0), is_orthographic(camera))) > 0.0);
    }
    let width = painted(outline_inner_width, vertex);
    let position = select(strip.start, strip.end, strip.is_at_end);
    let outward = strip_direction(strip, side, camera);
    let half_width = max(width, 1.0) / 2.0;
    let reach = select(half_width, half_width + strip_margin(), WOBBLES);
    let moved = outline_inner_corner(position, outward, reach, face, camera.clip_from_view, camera.height);
    var varyings = line_varyings(vertex, placement, camera, moved, transform_normal(placement.axes, vertex.normal), width);
    varyings.stroke_offset = vec4f(vec3f(outward * reach, half_width) * varyings.stroke.w, 1.0);
    return varyings;
}

/// The share of a strip's pixel that its wobbling line covers. Dividing by the pixel's size undoes perspective.
fn stroke_coverage(varyings: Varyings) -> f32 {
    let offset = varyings.stroke_offset.xyz / varyings.stroke.w;
    let gap = length(offset.xy);
    let stray = gap - dot(line_wobble(varyings.stroke.xyz, varyings.stroke.w), offset.xy / max(gap, 1e-4));
    return saturate(offset.z + 0.5 - select(stray, abs(stray), varyings.stroke_offset.w > 0.5));
}

/// A surface that gives `ink` times the light on the line. The rest of the ink glows, whatever the light.
fn lit_line(ink: vec3f, under: vec3f, varyings: Varyings, pixel: Pixel, camera: Camera) -> Surface {
    var surface: Surface;
    surface.albedo = select(vec3f(1.0), under, IS_LIT_AS_SURFACE);
    surface.normal = unit_or_up(varyings.normal);
    surface.to_eye = pixel.to_eye;
    if EMITS {
        surface.emission = emission_at(varyings);
    }
    surface = with_shading_inputs(surface, varyings, camera);
    let lit_ink = ink * outline_light_tint;
    surface.albedo *= lit_ink;
    surface.shade *= lit_ink;
    surface.rim *= lit_ink;
    surface.gleam *= lit_ink;
    surface.emission = surface.emission * lit_ink + ink - lit_ink;
    return surface;
}

fn outline_pixel(varyings: Varyings, pixel: Pixel, camera: Camera) -> Surface {
    let tint = base_tint(varyings);
    let texel = base_texel(varyings);
    let under = tint.rgb * texel.rgb;
    let ink = select(outline_color, outline_tinted(outline_color, under, outline_surface_tint), TINTS_BY_SURFACE);
    var surface: Surface;
    if IS_LIT {
        surface = lit_line(ink, under, varyings, pixel, camera);
    } else {
        surface.albedo = ink;
    }
    surface.opacity = select(1.0, saturate(varyings.line_opacity), MAY_THIN);
    if WOBBLES {
        surface.opacity *= stroke_coverage(varyings);
    }
    // An opacity below one level in 255 would only write depth.
    surface.coverage = step(0.004, surface.opacity);
    if ALPHA_MODE != ALPHA_OPAQUE {
        surface.coverage *= f32(!is_below_cutoff(texel.a, tint.a));
    }
    return surface;
}
