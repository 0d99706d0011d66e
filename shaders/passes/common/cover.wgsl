// The vertex stage of a pass over the whole picture.
//#include passes/common/view.wgsl

@vertex
fn vs_cover(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return covering_triangle(vertex);
}
