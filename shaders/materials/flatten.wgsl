// Takes the perspective out of an object, as NiloToon's perspective removal does. Depths stay as they are, so the object
// keeps its place among the others, and only the main camera flattens it, so it keeps its shadow.
//#include materials/billboard.wgsl

override FLATTENS: bool;
/// The host looks for shadows where a pixel is drawn, so it is told where the surface really is.
override UNDOES_FLATTENING: bool;

//#group Flatten
var<uniform> flatten_share: f32; // object.flatten

/// The depth that perspective divides a point by. At a share of 1 it is the centre's for every point.
fn flattened_depth(depth: f32, centre_depth: f32) -> f32 {
    return max(mix(depth, centre_depth, flatten_share), 0.05 * centre_depth);
}

fn can_flatten(centre_depth: f32, camera: Camera) -> bool {
    return !is_orthographic(camera) & (centre_depth > 1e-4) & (distance(camera.position, camera.viewer) < 0.1);
}

/// Moves a position in view space across the view. `centre` is the object's origin in the world.
fn flattened(position: vec3f, centre: vec3f, camera: Camera) -> vec3f {
    if !FLATTENS {
        return position;
    }
    let centre_depth = -to_view(centre, camera).z;
    let scale = -position.z / max(flattened_depth(-position.z, centre_depth), 1e-9);
    return vec3f(position.xy * select(1.0, scale, can_flatten(centre_depth, camera)), position.z);
}

/// The camera, moved back to where it would see the object as it is flattened.
fn flattened_camera(centre: vec3f, camera: Camera) -> Camera {
    var moved = camera;
    if FLATTENS {
        let centre_depth = -to_view(centre, camera).z;
        moved.position += camera.axes[2] * select(0.0, centre_depth * flatten_share / max(1.0 - flatten_share, 0.01), can_flatten(centre_depth, camera));
    }
    return moved;
}

/// The way to the eye, as rim lights and highlights should take it.
fn flattened_to_eye(to_eye: vec3f, camera: Camera) -> vec3f {
    if !FLATTENS {
        return to_eye;
    }
    return unit_or_up(mix(to_eye, camera.axes[2] * dot(to_eye, camera.axes[2]), flatten_share));
}
