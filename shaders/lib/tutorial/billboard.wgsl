// Billboards as tutorials write them, faults included. Each returns the rotation and scale that a vertex gets.
//#include lib/space.wgsl

/// Scale from the lengths of a matrix's columns, which loses its signs.
fn tutorial_rescaled(basis: mat3x3f, model: mat3x3f) -> mat3x3f {
    return mat3x3f(basis[0] * length(model[0]), basis[1] * length(model[1]), basis[2] * length(model[2]));
}

/// Takes the transpose for the inverse, so the object's own rotation survives.
fn tutorial_rotation_inherited(model: mat3x3f, facing: mat3x3f) -> mat3x3f {
    return model * transpose(inverse_of(model)) * facing * transpose(model);
}

/// Zeroes y after normalising, so up is only cos(elevation) long. Overhead the original gives NaN; this gives nothing.
fn tutorial_yaw_on_position(model: mat3x3f, to_eye: vec3f) -> mat3x3f {
    let normal = vec3f(to_eye.x, 0.0, to_eye.z);
    let right = unit_or_zero(cross(vec3f(0.0, 1.0, 0.0), normal));
    return tutorial_rescaled(mat3x3f(right, cross(normal, right), normal), model);
}

/// Replaces the camera's up alone, so its right is no longer perpendicular once it rolls.
fn tutorial_yaw_on_view(model: mat3x3f, camera: mat3x3f) -> mat3x3f {
    return tutorial_rescaled(mat3x3f(camera[0], vec3f(0.0, 1.0, 0.0), camera[2]), model);
}

/// Builds the basis before the model matrix, switches up near the pole, and adds a scalar for the third axis.
fn tutorial_object_space(model: mat3x3f, to_eye: vec3f) -> mat3x3f {
    let normal = unit_or_zero(inverse_of(model) * to_eye);
    let up = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), abs(normal.y) > 0.999);
    let right = unit_or_zero(cross(up, normal));
    return model * mat3x3f(right, cross(normal, right), vec3f(normal.z));
}
