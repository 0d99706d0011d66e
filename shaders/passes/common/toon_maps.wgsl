// What a material's maps add to its toon shading.
//#include passes/common/draw.wgsl

/// MToon's own: emission, and the colour, the border and the rim of its shading.
fn with_shading_maps(plain: Surface, uvs: vec4f) -> Surface {
    var surface = plain;
    if has_texture(SLOT_EMISSIVE) {
        surface.emissive *= textureSample(emissive_map, emissive_sampler, slot_uv(SLOT_EMISSIVE, uvs)).rgb;
    }
    if OWN_SHADE {
        surface.shade = draw.material.shade;
    }
    if has_texture(SLOT_SHADE) {
        surface.shade *= textureSample(shade_map, shade_sampler, slot_uv(SLOT_SHADE, uvs)).rgb;
    }
    if has_texture(SLOT_SHIFT) {
        surface.toon.threshold -= textureSample(shift_map, shift_sampler, slot_uv(SLOT_SHIFT, uvs)).r * draw.material.shift_scale;
    }
    surface.toon.matcap = select(vec3f(0.0), draw.material.matcap_color, has_texture(SLOT_MATCAP));
    if has_texture(SLOT_RIM) {
        let texel = textureSample(rim_map, rim_sampler, slot_uv(SLOT_RIM, uvs)).rgb;
        surface.toon.rim *= texel;
        surface.toon.matcap *= texel;
    }
    return surface;
}

/// The lamps, the matcap and the ramp, which all go by the normal. The surface comes with what multiplies its matcap.
fn with_normals_maps(plain: Surface, world: vec3f) -> Surface {
    var surface = with_lamplight(plain, world);
    if has_texture(SLOT_MATCAP) {
        let uv = toon_matcap_uv(surface.normal, toward_eye(world), camera_axes()[1]);
        surface.toon.matcap *= textureSampleLevel(matcap_map, matcap_sampler, placed_uv(SLOT_MATCAP, uv), 0.0).rgb;
    }
    if has_texture(SLOT_RAMP) && VIEW == VIEW_SHADED {
        let uv = toon_ramp_uv(dot(surface.normal, view.to_sun), surface.toon.threshold);
        surface.shade = surface.albedo * textureSampleLevel(ramp_map, ramp_sampler, vec2f(0.0, 0.5), 0.0).rgb;
        surface.albedo *= textureSampleLevel(ramp_map, ramp_sampler, uv, 0.0).rgb;
        surface.toon = toon_without_tones(surface.toon);
    }
    return surface;
}

/// Looks `clearance` toward the sun, or further where a side that is turned away may be lit.
fn shadow_probe(world: vec3f, normal: vec3f, clearance: f32) -> ShadowProbe {
    var reach = clearance;
    if FAR_SIDE {
        reach += toon_shadow_clearance(dot(normal, view.to_sun), draw.span);
    }
    return ShadowProbe(world + view.to_sun * reach, normal);
}
