// A material's colour and alpha, with a billboard's tiling and flipbook, and where each of its maps is read.
//#include materials/placement.wgsl
//#include lib/coverage.wgsl
//#include lib/toon.wgsl

override IS_MASK: bool;
/// How the colour's alpha is read.
override ALPHA_MODE: u32;
/// What is opaque or a cut-out is blended all the same, by its object's opacity.
override FADES: bool;
override HAS_BASE_MAP: bool; // base_map
override HAS_VERTEX_COLORS: bool;
/// It is a particle, a beam, or a quad that is drawn with them.
override IS_QUAD: bool;
override TINTS_BY_VERTEX = HAS_VERTEX_COLORS || VARIES_COPIES || FADES_NEAR_CAMERA || IS_QUAD;
/// The colour map's texels are not blended, as in a palette or an atlas of tiles.
override IS_PIXELATED: bool;
override USES_CENTROID_UVS: bool;
/// Some map has a transform, or reads the second set of UVs.
override HAS_UV_TRANSFORMS: bool;
override MOVES_UVS: bool;
override HAS_MOTION_MAP: bool; // motion_map
override TILES: bool;
override SCROLLS: bool;
override IS_FLIPBOOK: bool;
override CROSS_FADES: bool; // billboard.cross_fade

//#group Surface
/// Multiplies the colour map.
var<uniform> surface_color: Color;
/// Multiplies the colour map's alpha.
var<uniform> surface_opacity: f32;
var<uniform> surface_cutoff: f32; // object.cutoff
/// Fades the surface as a whole, once it has been cut out.
var<uniform> surface_fade: f32;
/// The colour map.
var base_map: ColorMap;

//#group Flipbook
var<uniform> sheet_tiling: vec2f; // billboard.tiling
var<uniform> sheet_offset: vec2f; // billboard.offset
var<uniform> sheet_scroll: vec2f; // billboard.scroll
var<uniform> sheet_columns: f32; // billboard.columns
var<uniform> sheet_rows: f32; // billboard.rows
var<uniform> sheet_frame_rate: f32; // billboard.frame_rate
/// The frame that shows when the clock is at 0.
var<uniform> sheet_frame: f32;

//#group Motion
/// How far the UVs scroll in a second, and how many radians they turn.
var<uniform> motion_speed: vec3f;
/// How far they have scrolled and turned when the clock is at 0.
var<uniform> motion_start: vec3f;
/// Multiplies that motion.
var motion_map: DataMap;
/// 1 for the channel of the motion map that counts.
var<uniform> motion_channel: vec4f;

//#group Placement
/// Where the colour map's u and v axes point.
var<uniform> base_transform: vec4f;
/// Shifts the colour map. A z of 1 reads the second set of UVs.
var<uniform> base_offset: vec3f;
/// Where the motion map's u and v axes point.
var<uniform> motion_transform: vec4f;
/// Shifts the motion map. A z of 1 reads the second set of UVs.
var<uniform> motion_offset: vec3f;

fn material_color() -> vec4f {
    return vec4f(surface_color, select(surface_opacity, 1.0, ALPHA_MODE == ALPHA_OPAQUE));
}

/// The frame that a looping flipbook has reached.
fn looping_frame() -> f32 {
    let frames = sheet_columns * sheet_rows;
    return sheet_frame + fract(clock * sheet_frame_rate / frames + 1e-6) * frames;
}

/// The material's colour, as one copy has it.
fn copy_color(placement: Placement, camera: Camera) -> vec4f {
    var color = material_color();
    if VARIES_COPIES {
        color *= vec4f(vec3f(placement.brightness), 1.0);
    }
    return faded_near_camera(color, placement.centre, camera);
}

/// What a mesh's vertex hands on for its colour.
fn color_varyings(vertex: Vertex, placement: Placement, camera: Camera) -> Varyings {
    var varyings: Varyings;
    varyings.uv = vertex.uv;
    varyings.second_uv = vertex.second_uv;
    varyings.centroid_uvs = vec4f(vertex.uv, vertex.second_uv);
    varyings.frame = looping_frame();
    varyings.color = copy_color(placement, camera);
    if HAS_VERTEX_COLORS {
        varyings.color *= vertex.color;
    }
    return varyings;
}

/// What multiplies the colour map.
fn base_tint(varyings: Varyings) -> vec4f {
    return select(material_color(), varyings.color, TINTS_BY_VERTEX);
}

/// The set of UVs that a map with this offset reads.
fn uv_set(varyings: Varyings, offset: vec3f) -> vec2f {
    if USES_CENTROID_UVS {
        return select(varyings.centroid_uvs.xy, varyings.centroid_uvs.zw, HAS_UV_TRANSFORMS && offset.z > 0.5);
    }
    return select(varyings.uv, varyings.second_uv, HAS_UV_TRANSFORMS && offset.z > 0.5);
}

fn placed_uv(uv: vec2f, transform: vec4f, offset: vec3f) -> vec2f {
    if HAS_UV_TRANSFORMS {
        return transform.xy * uv.x + transform.zw * uv.y + offset.xy;
    }
    return uv;
}

/// Where a map is read.
fn map_uv(varyings: Varyings, transform: vec4f, offset: vec3f) -> vec2f {
    var uv = uv_set(varyings, offset);
    if MOVES_UVS {
        var motion = motion_start + motion_speed * clock;
        if HAS_MOTION_MAP {
            let still_uv = placed_uv(uv_set(varyings, motion_offset), motion_transform, motion_offset);
            motion *= dot(textureSampleLevel(motion_map, filtering, still_uv, 0.0), motion_channel);
        }
        uv = toon_moved_uv(uv, motion);
    }
    return placed_uv(uv, transform, offset);
}

fn flipbook_texel(uv: vec2f, frame: f32) -> vec4f {
    let grid = vec2f(sheet_columns, sheet_rows);
    let gradients = flipbook_gradients(mat2x2f(dpdx(uv), dpdy(uv)), grid);
    let margin = flipbook_margin(gradients, grid, vec2f(textureDimensions(base_map)));
    let within = select(uv, fract(uv), TILES);
    let current = textureSampleGrad(base_map, filtering, flipbook_uv(within, frame, grid, margin), gradients[0], gradients[1]);
    if CROSS_FADES {
        let next = textureSampleGrad(base_map, filtering, flipbook_uv(within, frame + 1.0, grid, margin), gradients[0], gradients[1]);
        return mix(current, next, fract(frame));
    }
    return current;
}

fn tiled_uv(uv: vec2f) -> vec2f {
    let tiled = uv * sheet_tiling + sheet_offset;
    return select(tiled, tiled + fract(sheet_scroll * clock), SCROLLS);
}

/// With straight alpha.
fn base_texel(varyings: Varyings) -> vec4f {
    if !HAS_BASE_MAP {
        return vec4f(1.0);
    }
    var uv = map_uv(varyings, base_transform, base_offset);
    // A quad's are tiled at its corners.
    if TILES && !IS_QUAD {
        uv = tiled_uv(uv);
    }
    if IS_FLIPBOOK {
        return unpremultiplied(flipbook_texel(uv, varyings.frame));
    }
    // A mask has twice the picture's resolution, but a cut-out must have the picture's outline there.
    if IS_MASK {
        return unpremultiplied(textureSampleGrad(base_map, filtering, uv, 2.0 * dpdx(uv), 2.0 * dpdy(uv)));
    }
    return unpremultiplied(textureSample(base_map, filtering, uv));
}

fn unpremultiplied(texel: vec4f) -> vec4f {
    if PREMULTIPLIED_MAPS && ALPHA_MODE != ALPHA_OPAQUE {
        return vec4f(texel.rgb / max(texel.a, 1e-4), texel.a);
    }
    return texel;
}

/// The share of a pixel that a cut-out covers.
fn cutout_coverage(alpha: f32, cutoff: f32, pixel: Pixel) -> f32 {
    if IS_PIXELATED {
        return step(cutoff, alpha);
    }
    return coverage_of_cutout(alpha, cutoff, length(vec2f(dpdx(alpha), dpdy(alpha))), pixel.samples);
}

/// Opacity fades a blended surface as a whole, so there only the texel counts.
fn is_below_cutoff(texel_alpha: f32, tint_alpha: f32) -> bool {
    if ALPHA_MODE == ALPHA_OPAQUE {
        return false;
    }
    return select(texel_alpha, texel_alpha * tint_alpha, ALPHA_MODE == ALPHA_CUTOUT) < surface_cutoff;
}
