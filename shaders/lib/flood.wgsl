// Flood outlines: a line drawn from each pixel's distance to the nearest silhouette.

/// The line's opacity `gap` pixels outside a silhouette, with an anti-aliased edge and a glow beyond it.
fn flood_opacity(gap: f32, width: f32, glow: f32) -> f32 {
    let solid = saturate(width + 0.5 - gap) * saturate(width * 2.0);
    let falloff = saturate(1.0 - (gap - width) / max(glow, 1e-6));
    return max(solid, select(0.0, 0.6 * falloff * falloff * falloff, glow > 0.0));
}

/// Where a silhouette passes a pixel, from the share of a window `span` pixels wide that is covered and the sum of
/// the covered samples' offsets. `inset` moves the result inward, so that it stays inside the pixel.
fn flood_edge_offset(covered: f32, offsets: vec2f, span: f32, inset: f32) -> vec2f {
    let outward = -offsets / max(length(offsets), 1e-6);
    return outward * clamp((covered - 0.5) * span - inset, -0.45, 0.45);
}
