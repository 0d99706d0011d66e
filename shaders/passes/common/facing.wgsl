// Picks a billboard's basis, and describes its texture and its scattered copies.
//#include passes/common/view.wgsl
//#include lib/billboard.wgsl
//#include lib/random.wgsl

struct Facing {
    axis: vec3f,
    tilt: f32,
    pivot: vec2f,
    spin: f32,
    screen_size: f32,
}

struct Sheet {
    tiling: vec2f,
    offset: vec2f,
    grid: vec2f,
    frame: f32,
    cross_fade: f32,
}

fn sheet_repeats(sheet: Sheet) -> bool {
    return any(sheet.tiling != vec2f(1.0)) || any(sheet.offset != vec2f(0.0));
}

fn facing_basis(mode: u32, facing: Facing, centre: vec3f) -> mat3x3f {
    var basis = billboard_ground();
    if mode == MODE_VIEW_PLANE {
        basis = billboard_view_plane(camera_axes(), facing.tilt);
    } else if mode == MODE_VIEWPOINT {
        basis = billboard_viewpoint(toward_eye(centre), camera_axes(), facing.tilt);
    } else if mode == MODE_AXIS {
        basis = billboard_axis(facing.axis, toward_eye(centre), camera_axes());
    }
    return basis;
}

/// What a billboard's scale is multiplied by to hold its size on screen.
fn facing_magnification(facing: Facing, centre: vec3f) -> f32 {
    return select(1.0, facing.screen_size * max(dot(view.point_size, vec4f(centre, 1.0)), 0.0), facing.screen_size > 0.0);
}

/// Draws a quad that lies on a surface in front of it, without moving it on screen.
fn lifted_off_floor(in_view: vec3f) -> vec3f {
    let orthographic = in_view + vec3f(0.0, 0.0, 2e-5 / max(view.clip_from_view[2][2], 1e-12));
    // A driver may snap the floor's corners to a sixteenth of a pixel, which in a small picture tilts it noticeably.
    let share = clamp(0.7 / view.size.y, 0.001, 0.005);
    return select(in_view * (1.0 - share), orthographic, is_orthographic());
}
