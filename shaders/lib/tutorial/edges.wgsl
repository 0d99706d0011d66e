// Edges as tutorials find them.

/// Sobel's filter on a 3x3 block of depths in metres. It measures the slope, and ground that runs away from the eye is
/// as steep as any step.
fn tutorial_sobel(depths: mat3x3f) -> bool {
    let weights = vec3f(1.0, 2.0, 1.0);
    let down_columns = weights * depths;
    let along_rows = depths * weights;
    return length(vec2f(down_columns.z - down_columns.x, along_rows.z - along_rows.x)) > 1.0;
}
