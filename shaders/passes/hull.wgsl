// Draws `materials/outline.wgsl`. Strips have no vertex buffers: each pulls its edge from a list of creases.
//#include materials/outline.wgsl
//#include passes/common/mesh.wgsl

override IS_WELDED: bool; // outline.welded

/// Of the translucent objects that have a hull: the identity and depth of the nearest, and the identity of the farthest.
@group(0) @binding(7) var nearest_mask: texture_2d<u32>;
@group(0) @binding(8) var farthest_mask: texture_2d<u32>;

@group(3) @binding(2) var<storage> miters: array<f32>;
/// An edge's two ends, then the far corner of each of its triangles.
@group(3) @binding(2) var<storage> creases: array<vec4u>;
/// Six words a vertex: two sets of UVs, then the colour in 16-bit channels.
@group(3) @binding(3) var<storage> paint: array<u32>;

/// Each end of a strip has its centre and this many points on its quarter disc.
const ARC_POINTS = 5u;

fn with_identity(in_view: Varyings, index: u32) -> Varyings {
    var varyings = projected(in_view);
    varyings.instance = identity_of(index);
    return varyings;
}

@vertex
fn vs_hull(attributes: Attributes) -> Varyings {
    var vertex = vertex_of(attributes, attributes.index);
    vertex.normal = select(attributes.normal, attributes.welded_normal, IS_WELDED);
    vertex.miter = miters[attributes.number];
    return with_identity(hull_vertex(vertex, placement_of(attributes), view_camera()), attributes.index);
}

fn crease_of(number: u32) -> vec4u {
    return creases[number / (2u * ARC_POINTS + 2u)];
}

fn is_at_end(number: u32) -> bool {
    return number / (ARC_POINTS + 1u) % 2u == 1u;
}

fn pulled_vertex(number: u32) -> Vertex {
    let crease = crease_of(number);
    let own = select(crease.x, crease.y, is_at_end(number));
    let at = own * 6u;
    var vertex: Vertex;
    vertex.position = posed_vector(own, 0u);
    vertex.normal = posed_vector(own, 2u);
    vertex.uv = bitcast<vec2f>(vec2u(paint[at], paint[at + 1u]));
    vertex.second_uv = bitcast<vec2f>(vec2u(paint[at + 2u], paint[at + 3u]));
    vertex.color = vec4f(unpack2x16unorm(paint[at + 4u]), unpack2x16unorm(paint[at + 5u]));
    vertex.painted_width = posed[draw.widths_at + own];
    vertex.miter = 1.0;
    return vertex;
}

fn pulled_strip(number: u32, placement: Placement) -> Strip {
    let crease = crease_of(number);
    var strip: Strip;
    strip.start = position_in_view(posed_vector(crease.x, 0u), placement, view_camera());
    strip.end = position_in_view(posed_vector(crease.y, 0u), placement, view_camera());
    strip.left = position_in_view(posed_vector(crease.z, 0u), placement, view_camera());
    strip.right = position_in_view(posed_vector(crease.w, 0u), placement, view_camera());
    strip.is_open = crease.z == crease.w;
    strip.is_at_end = is_at_end(number);
    strip.turn = (f32(number % (ARC_POINTS + 1u)) - 1.0) / f32(ARC_POINTS - 1u);
    strip.winding = sign(determinant(placement.axes));
    return strip;
}

@vertex
fn vs_crease(@builtin(vertex_index) number: u32, @builtin(instance_index) index: u32) -> Varyings {
    let placement = place_mesh(index);
    return with_identity(crease_vertex(pulled_vertex(number), pulled_strip(number, placement), placement, view_camera()), index);
}

@vertex
fn vs_inner(@builtin(vertex_index) number: u32, @builtin(instance_index) index: u32) -> Varyings {
    let placement = place_mesh(index);
    return with_identity(inner_vertex(pulled_vertex(number), pulled_strip(number, placement), placement, view_camera()), index);
}

/// A line keeps its colour in every view.
fn line_color(varyings: Varyings) -> vec4f {
    let surface = outline_pixel(varyings, pixel_of(varyings, true), view_camera());
    if HAS_HOLES && surface.coverage == 0.0 {
        discard;
    }
    return blended(select(surface.albedo, lit_color(surface, varyings.world, varyings.position.xy), IS_LIT), surface, varyings.world);
}

@fragment
fn fs_line(varyings: Varyings) -> @location(0) vec4f {
    return line_color(varyings);
}

/// It runs for each sample. The four samples of a pixel lie one in each quarter, as the texels of a fine mask do.
@fragment
fn fs_masked_line(varyings: Varyings, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
    let position = varyings.position;
    let texel = vec2u(position.xy) * SUPERSAMPLE + vec2u(sample, sample >> 1u) % SUPERSAMPLE;
    let to_texel = (vec2f(texel) + 0.5) / f32(SUPERSAMPLE) - position.xy;
    let depth = position.z + dot(vec2f(dpdx(position.z), dpdy(position.z)), to_texel);
    let nearest = textureLoad(nearest_mask, texel, 0).xy;
    let farthest = textureLoad(farthest_mask, texel, 0).x;
    // Where the nearest and the farthest differ, the hull's own surface could be between them.
    let is_behind_one_other = nearest.x == farthest && nearest.x != varyings.instance;
    let color = line_color(varyings);
    if depth < bitcast<f32>(nearest.y) && !is_behind_one_other {
        discard;
    }
    return color;
}
