// Draws `materials/impostor.wgsl`, with one quad for each copy.
//#include materials/impostor.wgsl
//#include passes/common/mesh.wgsl

@vertex
fn vs_impostor(@builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32) -> Varyings {
    let signs = vec2f(vec2u(corner & 1u, corner >> 1u)) * 2.0 - 1.0;
    return projected(impostor_vertex(signs, place_object(index), view_camera()));
}

struct Drawn {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

/// It has the depth of the baked surface, so it meets the ground and its neighbours where the mesh would.
@fragment
fn fs_impostor(varyings: Varyings) -> Drawn {
    let surface = impostor_pixel(varyings, pixel_of(varyings, true), view_camera());
    if surface.coverage == 0.0 {
        discard;
    }
    let position = to_display(to_view(varyings.world + surface.offset, view_camera()));
    return Drawn(shaded(surface, varyings.world, varyings.position.xy), saturate(position.z / max(position.w, 1e-9)));
}

@fragment
fn fs_depth(varyings: Varyings) {
    let surface = impostor_pixel(varyings, pixel_of(varyings, true), view_camera());
    if surface.is_hole || lets_sun_through(varyings.position.xy) {
        discard;
    }
}
