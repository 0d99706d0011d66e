// The parallax of most tutorials, to be compared with `lib/parallax.wgsl`.

/// It takes the height where the ray enters for the height where it lands. At a low angle those lie far apart.
fn tutorial_parallax_depth(height: f32) -> f32 {
    return 1.0 - height;
}
