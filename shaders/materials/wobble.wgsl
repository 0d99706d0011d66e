// What makes any line look drawn by hand.
//#include materials/contract.wgsl
//#include lib/wobble.wgsl

override WOBBLES: bool;
override IS_REDRAWN: bool; // outline.wobble_rate

//#group Outline
var<uniform> outline_wobble: f32; // outline.wobble
var<uniform> outline_wobble_rate: f32; // outline.wobble_rate
/// The length of its waves, in pixels.
var<uniform> outline_wavelength: f32;
/// The drawing that shows when the clock is at 0.
var<uniform> outline_drawing: f32;

/// In pixels. `point` is in the object, where a pixel is `pixel_size` wide.
fn line_wobble(point: vec3f, pixel_size: f32) -> vec2f {
    let drawing = floor(select(outline_drawing, outline_drawing + fract(clock * outline_wobble_rate / 64.0) * 64.0, IS_REDRAWN));
    return outline_wobble * wobble_offset(point, outline_wavelength * pixel_size, drawing);
}
