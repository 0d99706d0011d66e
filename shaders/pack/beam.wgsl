// A beam: one quad along it, and a disc at each end that shows when it is seen end-on.
//#include pack/common/air.wgsl
//#include lib/particles.wgsl

//#group Beam
/// From the beam's start to its end. The object stands at its middle.
var<private> beam_span: vec3f = vec3f(2.0, 0.0, 0.0);
var<private> beam_width: f32; // beam.width
var<private> beam_color: Color; // beam.color
var<private> beam_intensity: f32; // beam.intensity
var<private> beam_pulse: f32; // beam.pulse
var<private> beam_frequency: f32; // beam.frequency
var<private> beam_flow: f32; // beam.flow
var<private> beam_caps: bool; // beam.caps
/// The ripples along the beam.
@group(0) @binding(0) var body_map: ColorMap;
/// The disc at each end.
@group(0) @binding(1) var cap_map: ColorMap;

/// The second u is 0 on the body, and -1 or 1 on a cap.
fn look_vertex(vertex: Vertex, model: mat4x4f, sight: Sight, sun: Sun) -> Point {
    let throb = 1.0 - beam_pulse * (0.5 - 0.5 * cos(fract(clock * beam_frequency) * 6.2831853));
    let width = beam_width * (0.4 + 0.6 * throb);
    let span = linear_part(model) * beam_span;
    let centre = model[3].xyz + span * vertex.uvs.z / 2.0;
    let ripple = max(beam_width * 10.0, 1e-3);
    var sides = beam_quad(span, width, toward_eye(sight, centre), sight.axes);
    var uv = vec2f(vertex.uvs.x, vertex.uvs.y * length(span) / ripple + fract(clock * beam_flow / ripple));
    if vertex.uvs.z != 0.0 {
        let axes = billboard_viewpoint(toward_eye(sight, centre), sight.axes, 1.0) * select(0.0, width * 1.5, beam_caps);
        sides = mat2x3f(axes[0], axes[1]);
        uv = vertex.uvs.xy;
    }
    // A little white in the colour makes the core clip to white while the halo keeps its hue.
    let color = (beam_color + 0.2 * max(beam_color.r, max(beam_color.g, beam_color.b))) * beam_intensity * throb;
    let world = centre + sides[0] * vertex.position.x + sides[1] * vertex.position.y;
    return plain_point(world, sight.axes[2], vec4f(uv, vertex.uvs.zw), vec4f(color, 1.0));
}

fn look_surface(point: Point, sight: Sight, pixel: Pixel) -> Surface {
    let body = textureSample(body_map, filtering, point.uvs.xy);
    let cap = textureSample(cap_map, filtering, point.uvs.xy);
    return plain_surface(point.world, point.color * select(body, cap, abs(point.uvs.z) > 0.5), point.normal);
}

/// The light that the beam adds.
fn look_color(surface: Surface, sight: Sight, sun: Sun, unshadowed: f32) -> vec3f {
    return displayed(surface.albedo * surface.alpha);
}

fn look_lamp(surface: Surface, sight: Sight, to_lamp: vec3f) -> vec3f {
    return vec3f(0.0);
}
