// Where an object, or one scattered copy of it, stands.
//#include pack/common/facing.wgsl
//#include lib/coverage.wgsl

//#group Billboard
/// Multiplies a billboard's scale. It holds the signs of a mirror, which a matrix cannot give back.
var<private> billboard_scale: vec3f = vec3f(1.0);
/// How far the mesh reaches from its centre. A billboard looks this far past its own shadow.
var<private> billboard_radius: f32;
/// The point of the model that a billboard turns about.
var<private> billboard_anchor: vec3f;
/// The direction in the model that a billboard turns to its right.
var<private> billboard_own_right: vec3f = vec3f(1.0, 0.0, 0.0);
/// The direction in the model that a billboard turns upward.
var<private> billboard_own_up: vec3f = vec3f(0.0, 1.0, 0.0);

//#group Copies
var<private> scatter_vary: f32; // scatter.vary
var<private> scatter_turn: bool; // scatter.turn
var<private> impostor_distance: f32; // impostor.distance
var<private> impostor_fade: f32; // impostor.fade

/// world = origin + axes * position
struct Placement {
    axes: mat3x3f,
    origin: vec3f,
    centre: vec3f,
    brightness: f32,
    /// 0 where the copy is all mesh, and 1 where it is all impostor.
    impostor_share: f32,
}

/// Gives a copy its own size, turn and brightness.
fn place_copy(vertex: Vertex, model: mat4x4f, sight: Sight) -> Placement {
    let centre = model[3].xyz;
    let variation = copy_variation(u32(vertex.copy), scatter_vary);
    let turn = turn_about_vertical(select(0.0, variation.z * 6.2831853, scatter_turn));
    let far = distance(centre, sight.viewer) / max(impostor_distance, 1e-9);
    let share = select(0.0, saturate(1.0 + (far - 1.0) / max(impostor_fade, 1e-4)), impostor_distance > 0.0);
    return Placement(turn * linear_part(model) * variation.x, centre, centre, variation.y, share);
}

/// The same, turned toward the camera if it is a billboard.
fn place_mesh(vertex: Vertex, model: mat4x4f, sight: Sight) -> Placement {
    var placement = place_copy(vertex, model, sight);
    if billboard_mode != BILLBOARD_OFF {
        let scale = axis_lengths(placement.axes) * billboard_scale;
        placement.centre += placement.axes * billboard_anchor;
        let turned = billboard_matrix(facing_axes(sight, placement.centre, 0.0), scale);
        placement.axes = turned * transpose(mat3x3f(billboard_own_right, billboard_own_up, cross(billboard_own_right, billboard_own_up)));
        placement.origin = placement.centre - turned * vec3f(billboard_pivot, 0.0) - placement.axes * billboard_anchor;
    }
    return placement;
}

/// Where a vertex goes. A mesh that its impostor has wholly replaced shrinks to nothing.
fn placed_position(placement: Placement, sight: Sight, position: vec3f) -> vec3f {
    let world = lifted_off_floor(sight, placement.origin + placement.axes * position);
    return select(world, placement.centre, placement.impostor_share >= 1.0);
}
