// Where an object, or one scattered copy of it, stands.
//#include materials/directional.wgsl
//#include materials/flatten.wgsl

override VARIES_COPIES: bool;
override TURNS_COPIES: bool;
/// The host has given each copy its size already.
override COPIES_ARE_SIZED: bool;
/// A mesh and its impostor share the pixels between two distances.
override FADES_TO_IMPOSTOR: bool;
/// The billboard is one part of a model.
override TURNS_ABOUT_ANCHOR: bool;

//#group Copies
var<uniform> scatter_vary: f32; // scatter.vary
var<uniform> impostor_distance: f32; // impostor.distance
var<uniform> impostor_fade: f32; // impostor.fade

//#trim
/// world = origin + axes * position
struct Placement {
    axes: mat3x3f,
    origin: vec3f,
    /// The object's scale, with its signs.
    scale: vec3f,
    /// The point of the object that a billboard turns about.
    anchor: vec3f,
    /// Which of a scattered object's copies this is.
    copy: u32,
    /// Where that point, or else the object's origin, is in the world.
    centre: vec3f,
    brightness: f32,
    /// 0 where the copy is all mesh, and 1 where it is all impostor.
    impostor_share: f32,
    /// The larger scale of its right and its up.
    width: f32,
    /// The column and the row of a directional billboard's picture in its sheet.
    cell: vec2f,
}

/// Gives a copy its own size, turn and brightness, and turns a billboard toward the camera.
fn place(given: Placement, camera: Camera) -> Placement {
    var placement = given;
    placement.centre = placement.origin;
    if VARIES_COPIES || TURNS_COPIES {
        let variation = copy_variation(placement.copy, select(0.0, scatter_vary, VARIES_COPIES));
        if TURNS_COPIES {
            placement.axes = turn_about_vertical(variation.z * 6.2831853) * placement.axes;
        }
        if VARIES_COPIES && !COPIES_ARE_SIZED {
            placement.axes *= variation.x;
            placement.scale *= variation.x;
        }
        if VARIES_COPIES {
            placement.brightness = variation.y;
        }
    }
    if FADES_TO_IMPOSTOR {
        let remoteness = distance(placement.centre, camera.viewer) / max(impostor_distance, 1e-9);
        placement.impostor_share = saturate(1.0 + (remoteness - 1.0) / max(impostor_fade, 1e-4));
    }
    if IS_DIRECTIONAL {
        placement.cell = directional_cell(placement.axes, placement.centre, placement.copy, camera);
        placement.width = length(placement.axes[0]);
    }
    if BILLBOARD != BILLBOARD_OFF {
        if TURNS_ABOUT_ANCHOR {
            placement.centre += placement.axes * placement.anchor;
            placement.origin = placement.centre;
        }
        let turned = billboard_axes(placement.axes, placement.scale, placement.centre, camera);
        placement.axes = billboard_sized(turned, placement.centre, camera);
        if IS_DIRECTIONAL {
            placement.axes = directional_axes(placement.axes, placement.scale, camera);
        }
        placement.width = max(length(placement.axes[0]), length(placement.axes[1]));
    }
    if HAS_PIVOT {
        placement.origin -= placement.axes * vec3f(billboard_pivot, 0.0);
    }
    return placement;
}

/// Where a point of the mesh is drawn, in view space.
fn position_in_view(position: vec3f, placement: Placement, camera: Camera) -> vec3f {
    return flattened(drawn_position(placement.origin + placement.axes * position, camera), placement.centre, camera);
}

/// Shrinks a mesh to its centre once its impostor has `share` of the pixels, so that it draws nothing.
fn unless_replaced(in_view: vec3f, share: f32, placement: Placement, camera: Camera) -> vec3f {
    if FADES_TO_IMPOSTOR {
        return select(in_view, to_view(placement.centre, camera), placement.impostor_share >= share);
    }
    return in_view;
}
