// Wobble: how far a hand-drawn line strays from its place.
//
// The noise lies in the object, so it stays there as the camera moves. Of its octaves, the two whose waves are nearest
// to one length on screen are blended, as in Bénard and others, "Dynamic Solid Textures for Real-Time Coherent
// Stylization", 2009.

/// Two numbers from -1 to 1, in waves about 2 pi long. Each `drawing` has waves of its own.
fn wobble_noise(point: vec3f, drawing: f32) -> vec2f {
    let phases = drawing * vec4f(2.4, 4.1, 1.7, 5.3);
    let bends = sin(vec2f(dot(point, vec3f(-0.41, 0.33, 0.29)), dot(point, vec3f(0.23, -0.37, 0.43))) + phases.xy);
    return sin(vec2f(dot(point, vec3f(0.71, 0.83, -0.47)), dot(point, vec3f(-0.79, 0.61, 0.67))) + 1.9 * bends + phases.zw);
}

/// An offset on screen that is at most 1 long. `wavelength` is in the same unit as `point`.
fn wobble_offset(point: vec3f, wavelength: f32, drawing: f32) -> vec2f {
    let octave = log2(max(wavelength, 1e-20) / 6.2831853);
    let scaled = point * exp2(-floor(octave));
    let offset = mix(wobble_noise(scaled, drawing), wobble_noise(scaled * 0.5, drawing), smoothstep(0.0, 1.0, fract(octave)));
    return offset / max(length(offset), 1.0);
}

/// The size of a pixel as if the camera looked straight at a position in view space, so that turning changes nothing.
fn wobble_pixel_size(position: vec3f, clip_from_view: mat4x4f, picture_height: f32) -> f32 {
    return 2.0 * select(length(position), 1.0, clip_from_view[3][3] == 1.0) / (abs(clip_from_view[1][1]) * picture_height);
}
