// Inverted-hull outlines: draw the mesh again with front faces culled, and move each vertex with these.
// Positions and normals are in view space. Use normals that are welded by position.
// The shell is described in Akenine-Möller and others, Real-Time Rendering, under "Outline Rendering".

/// Vertical field of view, in radians, of a perspective projection.
fn vertical_fov(clip_from_view: mat4x4f) -> f32 {
    return 2.0 * atan(1.0 / abs(clip_from_view[1][1]));
}

/// The size of one pixel at a position, in either projection.
fn metres_per_pixel(position: vec3f, clip_from_view: mat4x4f, picture_height: f32) -> f32 {
    let divisor = clip_from_view[2][3] * position.z + clip_from_view[3][3];
    return 2.0 * abs(divisor) / (abs(clip_from_view[1][1]) * picture_height);
}

/// A fixed offset in metres, which thins with distance and with a wider FOV.
fn outline_world(position: vec3f, normal: vec3f, metres: f32) -> vec3f {
    return position + normal * metres;
}

/// The toon formula's offset in metres, for `outline_world`. Its width on screen is close to constant, not exactly so.
fn outline_fov_scaled(position: vec3f, thickness: f32, clip_from_view: mat4x4f) -> f32 {
    return thickness * 0.00005 * degrees(vertical_fov(clip_from_view)) * min(abs(position.z), 1.0) * length(position);
}

/// Moves a position by `pixels` on screen and leaves its depth alone.
/// On a silhouette the normal's xy is perpendicular to the silhouette, at any FOV and anywhere in the picture.
fn outline_pixels(position: vec3f, normal: vec3f, pixels: f32, clip_from_view: mat4x4f, picture_height: f32) -> vec3f {
    let outward = normal.xy * inverseSqrt(max(dot(normal.xy, normal.xy), 1e-12));
    return position + vec3f(outward * pixels * metres_per_pixel(position, clip_from_view, picture_height), 0.0);
}

/// What the width is multiplied by: 1 in shade and `lit_ratio` facing the light.
fn outline_light_factor(normal: vec3f, to_light: vec3f, lit_ratio: f32) -> f32 {
    return mix(lit_ratio, 1.0, 1.0 - saturate(dot(normal, to_light)));
}

/// Mixes a line's colour toward a darker shade of the surface under it.
fn outline_tinted(color: vec3f, surface: vec3f, share: f32) -> vec3f {
    return mix(color, surface * surface * 0.3, share);
}

/// What the width is multiplied by so that, past `start` metres, the line shrinks along with the object.
fn outline_taper(eye_distance: f32, start: f32) -> f32 {
    return select(1.0, start / max(eye_distance, 1e-6), start > 0.0 && eye_distance > start);
}

/// Pushes a position away from the eye by `metres` without moving it on screen.
fn outline_depth_offset(position: vec3f, metres: f32, clip_from_view: mat4x4f) -> vec3f {
    let orthographic = clip_from_view[3][3] == 1.0;
    return position + metres * select(position / max(length(position), 1e-6), vec3f(0.0, 0.0, -1.0), orthographic);
}

/// The normal of the plane through the eye and an edge, pointing away from the edge's two triangles.
/// It is zero unless the edge is a silhouette. `left` and `right` are the triangles' far corners.
/// Pass it to `outline_pixels` to draw a strip along a hard edge, where a welded normal falls short.
fn outline_crease_normal(start: vec3f, end: vec3f, left: vec3f, right: vec3f, clip_from_view: mat4x4f) -> vec3f {
    let sight = select(start, vec3f(0.0, 0.0, -1.0), clip_from_view[3][3] == 1.0);
    let plane = cross(end - start, sight);
    let across = plane / max(length(plane), 1e-30);
    let sides = vec2f(dot(across, left - start), dot(across, right - start));
    // A triangle seen edge-on may round to either side, and must not break the line.
    let folds = sides.x * sides.y >= -1e-4 * dot(sides, sides);
    return select(vec3f(0.0), across * -sign(sides.x + sides.y), folds);
}

/// A direction on the quarter disc that rounds off one end of a crease's strip. `side` is the unit direction of the
/// crease's normal on screen. `turn` goes from 0, which gives `side`, to 1, which points along the edge and past its end.
fn outline_crease_arc(start: vec3f, end: vec3f, side: vec2f, at_end: bool, turn: f32, clip_from_view: mat4x4f) -> vec2f {
    // The edge's direction on screen, scaled by both ends' depths so that nothing is divided.
    let depths = select(-vec2f(start.z, end.z), vec2f(1.0), clip_from_view[3][3] == 1.0);
    let along = end.xy * depths.x - start.xy * depths.y;
    let heading = vec2f(-side.y, side.x);
    let ahead = heading * select(-1.0, 1.0, (dot(heading, along) > 0.0) == at_end);
    return side * cos(turn * 1.5707963) + ahead * sin(turn * 1.5707963);
}

/// For one half of an inner line, the unit direction on screen from its edge into the triangle whose far corner is
/// `own`. It is zero where the edge is a silhouette. `other` is the far corner of the edge's other triangle.
fn outline_inner_side(start: vec3f, end: vec3f, own: vec3f, other: vec3f, clip_from_view: mat4x4f) -> vec2f {
    let sight = select(start, vec3f(0.0, 0.0, -1.0), clip_from_view[3][3] == 1.0);
    let plane = cross(end - start, sight);
    let across = plane / max(length(plane.xy), 1e-30);
    let sides = vec2f(dot(across, own - start), dot(across, other - start));
    return select(vec2f(0.0), across.xy * sign(sides.x), sides.x * sides.y < -1e-4 * dot(sides, sides));
}

/// A corner of that half: `pixels` along `outward` on screen, and as much nearer the eye as keeps it clear of a
/// face that has the unit normal `face`.
fn outline_inner_corner(position: vec3f, outward: vec2f, pixels: f32, face: vec3f, clip_from_view: mat4x4f, picture_height: f32) -> vec3f {
    let pixel = metres_per_pixel(position, clip_from_view, picture_height);
    let aside = vec3f(outward * pixels * pixel, 0.0);
    let ray = select(normalize(position + aside), vec3f(0.0, 0.0, -1.0), clip_from_view[3][3] == 1.0);
    let slant = dot(ray, face);
    // A face that is seen almost edge-on would pull the line through whatever stands before it.
    let rise = clamp(dot(aside, face) * slant / max(slant * slant, 1e-6), 0.0, 12.0 * pixels * pixel);
    return position + aside - ray * (rise + (1.0 + 0.5 * pixels) * pixel);
}
