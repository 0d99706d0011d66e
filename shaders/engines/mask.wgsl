// Draws a mesh into the mask that a flood outline grows from, or that edges are found in.
//#include engines/mesh.wgsl
//#include materials/surface.wgsl
//#include lib/edges.wgsl

override HAS_EDGES: bool;

//#group Mask
/// Objects with different numbers, up to 24, draw their lines over each other.
var<uniform> mask_number: f32;
/// Edges run between an object's materials that have different numbers, up to 10.
var<uniform> mask_material: f32;

/// It hands on the object's number and the depth in the place of a tangent.
fn model_vertex(vertex: Vertex, model: mat4x4f, copy: f32, camera: Camera) -> Varyings {
    var varyings = surface_vertex(vertex, place_model(model, copy, camera), camera);
    varyings.tangent = vec3f(fract((mask_number + copy * 5.0 + 0.5) / select(24.0, 16.0, HAS_EDGES)), -varyings.position.z, 0.0);
    return varyings;
}

/// Its colour is the depth in octaves, the same again more finely, and the object's number. For edges, every second
/// texel has the normal and the material's number instead.
/// Each stays above 0.2, where an engine's colour conversions are exact enough, and black is no object.
fn mask_pixel(varyings: Varyings, pixel: Pixel, camera: Camera) -> Surface {
    let octaves = log2(max(varyings.tangent.y, 0.02));
    var code = vec3f((octaves + 6.0) / 20.0, fract(octaves), varyings.tangent.x);
    if HAS_EDGES {
        let normal = edge_packed_normal(on_visible_side(front_normal(varyings), pixel));
        let material = 16.0 + 10.0 * fract((mask_material + 0.5) / 10.0);
        let is_odd = fract((floor(pixel.coordinates.x) + floor(pixel.coordinates.y)) / 2.0) > 0.25;
        code = select(vec3f(code.xy, code.z * 16.0 / 26.0), vec3f(normal * 0.5 + 0.5, material / 26.0), is_odd);
    }
    let tint = base_tint(varyings);
    let texel = base_texel(varyings);
    var surface: Surface;
    surface.albedo = 0.2 + 0.8 * code;
    surface.coverage = f32(!is_below_cutoff(texel.a, tint.a));
    return surface;
}
