// Projects sets of maps along the three axes, and blends them. `lib/triplanar.wgsl` has the maths.
//#include materials/texture_sets.wgsl
//#include lib/tutorial/triplanar.wgsl

const PROJECTION_UV = 0u;
const PROJECTION_X = 1u;
const PROJECTION_Y = 2u;
const PROJECTION_Z = 3u;
const PROJECTION_TRIPLANAR = 4u;
const PROJECTION_BIPLANAR = 5u;

const WEIGHTING_AVERAGE = 0u;
const WEIGHTING_NORMAL = 1u;
const WEIGHTING_HEIGHT = 2u;

const LAYOUT_UNMIRRORED = 0u;
const LAYOUT_TUTORIAL_ZY = 1u;
const LAYOUT_TUTORIAL_YZ = 2u;

const NORMALS_TUTORIAL = 0u;
const NORMALS_SWIZZLE = 1u;
const NORMALS_UDN = 2u;
const NORMALS_WHITEOUT = 3u;
const NORMALS_REORIENTED = 4u;
const NORMALS_SURFACE_GRADIENT = 5u;

override PROJECTION: u32; // triplanar.projection
override WEIGHTING: u32; // triplanar.blend
override LAYOUT: u32; // triplanar.layout
override NORMALS: u32; // triplanar.normal_blend
override TURNS_PLANES: bool; // triplanar.rotation
override SHIFTS_PLANES: bool;

//#group Triplanar
var<uniform> triplanar_scale: f32; // triplanar.scale
var<uniform> triplanar_sharpness: f32; // triplanar.sharpness
var<uniform> triplanar_offset: f32; // triplanar.offset
var<uniform> triplanar_shift_x: vec2f; // triplanar.shift_x
var<uniform> triplanar_shift_y: vec2f; // triplanar.shift_y
var<uniform> triplanar_shift_z: vec2f; // triplanar.shift_z
var<uniform> triplanar_rotation: vec3f; // triplanar.rotation

/// A lesser weight cannot change an 8-bit colour, so it is not worth a read.
const LEAST_WEIGHT: f32 = 0.001;

/// 1 along an axis, and 0 along the other two.
fn axis_vector(axis: u32) -> vec3f {
    return vec3f(f32(axis == 0u), f32(axis == 1u), f32(axis == 2u));
}

fn plane_frame(axis: u32, normal: vec3f) -> mat3x3f {
    var frame = triplanar_frame(axis, normal);
    if LAYOUT == LAYOUT_TUTORIAL_ZY {
        frame = tutorial_frame_zy(axis, frame[2]);
    } else if LAYOUT == LAYOUT_TUTORIAL_YZ {
        frame = tutorial_frame_yz(axis, frame[2]);
    }
    if TURNS_PLANES {
        let angle = radians(dot(triplanar_rotation, axis_vector(axis)));
        frame = triplanar_turned(frame, vec2f(cos(angle), sin(angle)));
    }
    return frame;
}

/// One projection's term of the blended normal.
fn normal_term(frame: mat3x3f, mapped: vec3f, normal: vec3f) -> vec3f {
    if NORMALS == NORMALS_SURFACE_GRADIENT {
        return triplanar_slope(frame, mapped);
    }
    if NORMALS == NORMALS_REORIENTED {
        return triplanar_reoriented(frame, mapped, normal);
    }
    if NORMALS == NORMALS_WHITEOUT {
        return triplanar_whiteout(frame, mapped, normal);
    }
    if NORMALS == NORMALS_UDN {
        return triplanar_udn(frame, mapped, normal);
    }
    return select(mapped, triplanar_swizzle(frame, mapped), NORMALS == NORMALS_SWIZZLE);
}

/// One projection's sample. The columns of `site` are a position in tiles and its two gradients.
fn read_plane(layer: Layer, axis: u32, site: mat3x3f, normal: vec3f) -> Texel {
    let frame = plane_frame(axis, normal);
    var uv = triplanar_uv(frame, site[0]);
    if SHIFTS_PLANES {
        uv += select(select(triplanar_shift_z, triplanar_shift_y, axis == 1u), triplanar_shift_x, axis == 0u);
    }
    var texel = read_tiled(layer, uv, triplanar_uv(frame, site[1]), triplanar_uv(frame, site[2]));
    texel.normal = normal_term(frame, texel.normal, normal);
    texel.weights = axis_vector(axis);
    return texel;
}

/// How strongly each axis projects onto a surface, before sharpening.
fn axis_strengths(normal: vec3f) -> vec3f {
    if PROJECTION == PROJECTION_BIPLANAR {
        return biplanar_strengths(normal, triplanar_offset);
    }
    return triplanar_strengths(normal, triplanar_offset);
}

fn axis_weights(normal: vec3f) -> vec3f {
    if WEIGHTING == WEIGHTING_AVERAGE {
        return select(vec3f(1.0), sign(axis_strengths(normal)), PROJECTION == PROJECTION_BIPLANAR);
    }
    if PROJECTION == PROJECTION_BIPLANAR {
        return triplanar_sharpen(axis_strengths(normal), triplanar_sharpness);
    }
    return triplanar_weights(normal, triplanar_offset, triplanar_sharpness);
}

fn unless_from_above(weights: vec3f, layer: Layer) -> vec3f {
    if HAS_LAYERS {
        return select(weights, axis_vector(1u), layer.maps.z > 0.0);
    }
    return weights;
}

fn first_axis(weights: vec3f) -> u32 {
    return select(select(2u, 1u, weights.y > 0.0), 0u, weights.x > 0.0);
}

/// Each turn reads a pixel's next plane, so neighbours that need different planes still share their turns.
fn blend_by_normal(layer: Layer, site: mat3x3f, normal: vec3f) -> Texel {
    var weights = unless_from_above(axis_weights(normal), layer);
    weights *= step(vec3f(LEAST_WEIGHT), weights);
    weights /= max(dot(weights, vec3f(1.0)), 1e-6);
    var sum = no_texel();
    while dot(weights, vec3f(1.0)) > 0.0 {
        let axis = first_axis(weights);
        sum = add_texel(sum, read_plane(layer, axis, site, normal), dot(weights, axis_vector(axis)));
        weights *= 1.0 - axis_vector(axis);
    }
    return sum;
}

/// The weights are known only once all the planes have been read.
fn blend_by_height(layer: Layer, site: mat3x3f, normal: vec3f) -> Texel {
    var strengths = unless_from_above(axis_strengths(normal), layer);
    // Strengths do not sum to 1, and where three planes meet a biplanar blend has almost none.
    strengths *= step(vec3f(LEAST_WEIGHT * min(dot(strengths, vec3f(1.0)), 1.0)), strengths);
    var along_x = no_texel();
    var along_y = no_texel();
    var along_z = no_texel();
    var unread = strengths;
    while dot(unread, vec3f(1.0)) > 0.0 {
        let axis = first_axis(unread);
        let texel = read_plane(layer, axis, site, normal);
        if axis == 0u {
            along_x = texel;
        } else if axis == 1u {
            along_y = texel;
        } else {
            along_z = texel;
        }
        unread *= 1.0 - axis_vector(axis);
    }
    let weights = triplanar_height_weights(strengths, vec3f(along_x.height, along_y.height, along_z.height), triplanar_sharpness);
    return add_texel(add_texel(add_texel(no_texel(), along_x, weights.x), along_y, weights.y), along_z, weights.z);
}

fn read_planes(layer: Layer, site: mat3x3f, normal: vec3f) -> Texel {
    if PROJECTION != PROJECTION_TRIPLANAR && PROJECTION != PROJECTION_BIPLANAR {
        let axis = select(select(2u, 1u, PROJECTION == PROJECTION_Y), 0u, PROJECTION == PROJECTION_X);
        return read_plane(layer, select(axis, 1u, HAS_LAYERS && layer.maps.z > 0.0), site, normal);
    }
    if WEIGHTING == WEIGHTING_HEIGHT {
        return blend_by_height(layer, site, normal);
    }
    return blend_by_normal(layer, site, normal);
}

/// Reads only the layers that show, from the lowest up. Their normals are still slopes, which blend truly.
fn read_layers(is_for_ray: bool, showing: Showing, site: mat3x3f, normal: vec3f) -> Texel {
    if !HAS_LAYERS {
        var base = layer_numbered(0.0);
        base.is_for_ray = is_for_ray;
        return read_planes(base, site, normal);
    }
    var sum = no_texel();
    var number = showing.lowest;
    while number < NO_LAYER {
        var layer = layer_numbered(number);
        layer.is_for_ray = is_for_ray;
        var texel = read_planes(layer, site * layer.maps.x, normal);
        texel.albedo *= layer.tint;
        texel.layers = layer_color(number);
        let cover = select(1.0, layer_cover(margin_in(showing, number), texel.height - sum.height, layer.maps.w), number > showing.lowest);
        sum = add_texel(add_texel(no_texel(), sum, 1.0 - cover), texel, cover);
        number = next_showing(showing, number);
    }
    return sum;
}
