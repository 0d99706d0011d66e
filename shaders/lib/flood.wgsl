// Flood outlines: a line drawn from each pixel's distance to the nearest silhouette.

/// The line's opacity `gap` pixels outside a silhouette, with an anti-aliased edge and a glow beyond it.
fn flood_opacity(gap: f32, width: f32, glow: f32) -> f32 {
    let solid = saturate(width + 0.5 - gap) * saturate(width * 2.0);
    let falloff = saturate(1.0 - (gap - width) / max(glow, 1e-6));
    return max(solid, select(0.0, 0.6 * falloff * falloff * falloff, glow > 0.0));
}

/// Where a silhouette passes a pixel, from the share of a window `span` pixels wide that is covered and the sum of
/// the covered samples' offsets. `inset` moves the result inward, so that it lies on the object.
fn flood_edge_offset(covered: f32, offsets: vec2f, span: f32, inset: f32) -> vec2f {
    // A hair's offsets nearly cancel, and must not be blown up into a direction.
    let outward = -offsets / max(length(offsets), 2.0);
    // A square window is wider along a diagonal, but its corners hold little of it.
    let along = span * max(max(abs(outward.x), abs(outward.y)), 0.7) * (1.0 + 1.6 * min(abs(outward.x), abs(outward.y)) * abs(covered - 0.5));
    return outward * clamp((covered - 0.5) * along - inset, -1.0, 0.45);
}
