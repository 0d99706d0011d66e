// `materials/outline.wgsl` in an engine. The add-on builds the line's mesh as it loads, with welded normals.
//
// On the hull, the second u is the miter. On a strip it is 8 times a whole number, which says the strip's kind and the
// vertex's place in it, plus the angle of one of the edge's faces from the normal. The second v is the other face's
// angle, and the tangent runs along the edge. A pack's models have their painted widths in their colours' alpha.
//#include engines/mesh.wgsl
//#include materials/outline.wgsl

const WIDEST_PAINT = 4.0;

/// `kind` is 0 beside a hard edge, and 1 or 2 at the start or the end of an inner line.
fn strip_of(vertex: Vertex, kind: f32, number: f32, angles: vec2f, placement: Placement, camera: Camera) -> Strip {
    let along = unit_or_up(vertex.tangent.xyz);
    let raised = unit_or_up(vertex.normal - along * dot(vertex.normal, along));
    let beside = cross(along, raised);
    let view_from_mesh = transpose(camera.axes) * placement.axes;
    var strip: Strip;
    strip.start = position_in_view(vertex.position, placement, camera);
    let reach = length(strip.start) * 0.01;
    strip.end = strip.start + reach * unit_or_up(view_from_mesh * along);
    strip.left = strip.start + reach * unit_or_up(view_from_mesh * (raised * cos(angles.x) + beside * sin(angles.x)));
    strip.right = strip.start + reach * unit_or_up(view_from_mesh * (raised * cos(angles.y) + beside * sin(angles.y)));
    strip.is_open = abs(angles.x - angles.y) < 1e-3;
    strip.turn = (number - 2.0) / 3.0;
    strip.winding = sign(determinant(placement.axes)) * select(1.0, -1.0, kind > 1.5);
    return strip;
}

fn model_vertex(posed: Vertex, model: mat4x4f, copy: f32, camera: Camera) -> Varyings {
    let placement = place_model(model, copy, camera);
    let whole = floor(posed.second_uv.x / 8.0);
    let angles = posed.second_uv - vec2f(whole * 8.0, 0.0);
    var vertex = posed;
    vertex.painted_width = posed.color.a * WIDEST_PAINT;
    vertex.miter = select(posed.second_uv.x, 1.0, HAS_STRIPS && whole > 0.5);
    if HAS_STRIPS && whole > 0.5 {
        let kind = floor(whole / 8.0);
        let strip = strip_of(vertex, kind, whole - kind * 8.0, angles, placement, camera);
        if HAS_INNER_LINES && (!HAS_CREASE_STRIPS || kind > 0.5) {
            return inner_vertex(vertex, strip, placement, camera);
        }
        return crease_vertex(vertex, strip, placement, camera);
    }
    return hull_vertex(vertex, placement, camera);
}
