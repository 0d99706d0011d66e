// Applies morph targets and a skin to a mesh once a frame, for every later pass to draw.
//#include lib/space.wgsl

struct Influences {
    joints: vec4u,
    weights: vec4f,
}

/// Nine numbers a vertex: position, normal and welded normal.
@group(0) @binding(0) var<storage> rest: array<f32>;
/// Each target's offsets, laid out like the rest pose.
@group(0) @binding(1) var<storage> morphs: array<f32>;
@group(0) @binding(2) var<storage> influences: array<Influences>;
/// First the counts of joints and targets, then three rows for each joint, then each target's number and weight.
@group(0) @binding(3) var<storage> pose: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> posed: array<f32>;

fn joint_rows(joint: u32) -> mat3x4f {
    let at = 1u + 3u * min(joint, u32(pose[0].x) - 1u);
    return mat3x4f(pose[at], pose[at + 1u], pose[at + 2u]);
}

@compute @workgroup_size(64)
fn cs_deform(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let vertex = id.y * groups.x * 64u + id.x;
    if vertex * 9u >= arrayLength(&rest) {
        return;
    }
    let joints = u32(pose[0].x);
    var rows = mat3x4f(vec4f(1.0, 0.0, 0.0, 0.0), vec4f(0.0, 1.0, 0.0, 0.0), vec4f(0.0, 0.0, 1.0, 0.0));
    if joints > 0u {
        let own = influences[vertex];
        rows = joint_rows(own.joints.x) * own.weights.x + joint_rows(own.joints.y) * own.weights.y
            + joint_rows(own.joints.z) * own.weights.z + joint_rows(own.joints.w) * own.weights.w;
    }
    let linear = transpose(mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz));
    for (var which = 0u; which < 3u; which++) {
        let at = vertex * 9u + which * 3u;
        var value = vec3f(rest[at], rest[at + 1u], rest[at + 2u]);
        for (var slot = 0u; slot < u32(pose[0].y); slot++) {
            let morph = pose[1u + 3u * joints + slot];
            let source = u32(morph.x) * arrayLength(&rest) + at;
            value += morph.y * vec3f(morphs[source], morphs[source + 1u], morphs[source + 2u]);
        }
        value = select(transform_normal(linear, value), vec4f(value, 1.0) * rows, which == 0u);
        posed[at] = value.x;
        posed[at + 1u] = value.y;
        posed[at + 2u] = value.z;
    }
}
