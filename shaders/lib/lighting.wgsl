// Physical and toon lighting under one sun. Colours are linear, and directions are unit vectors.

/// What a surface reflects toward the eye, as a share of sunlight: Lambert diffuse and GGX specular.
fn physical_sun(albedo: vec3f, metallic: f32, roughness: f32, normal: vec3f, to_eye: vec3f, to_sun: vec3f) -> vec3f {
    let sum = to_eye + to_sun;
    let halfway = sum * inverseSqrt(max(dot(sum, sum), 1e-12));
    let facing_sun = saturate(dot(normal, to_sun));
    let facing_eye = max(dot(normal, to_eye), 1e-3);
    // The floor keeps a point sun's highlight wider than a pixel.
    let width = max(roughness * roughness, 0.01);
    let alignment = saturate(dot(normal, halfway));
    let spread = alignment * alignment * (width * width - 1.0) + 1.0;
    let visible = 0.5 / max(mix(2.0 * facing_sun * facing_eye, facing_sun + facing_eye, width), 1e-4);
    let fresnel = mix(mix(vec3f(0.04), albedo, metallic), vec3f(1.0), fifth_power(1.0 - saturate(dot(to_eye, halfway))));
    return (albedo * (1.0 - metallic) + fresnel * visible * width * width / (spread * spread)) * facing_sun;
}

fn fifth_power(value: f32) -> f32 {
    let squared = value * value;
    return squared * squared * value;
}

/// The share of its surroundings that a surface mirrors. Rough surfaces gain less at grazing angles.
fn physical_reflectance(albedo: vec3f, metallic: f32, roughness: f32, facing_eye: f32) -> vec3f {
    let head_on = mix(vec3f(0.04), albedo, metallic);
    return mix(head_on, max(head_on, vec3f((1.0 - roughness) * (1.0 - roughness))), fifth_power(1.0 - saturate(facing_eye)));
}

/// From 0 in shade to 1 in full light, in `steps` flat tones.
fn toon_tone(facing_sun: f32, steps: f32, softness: f32) -> f32 {
    let borders = steps - 1.0;
    // The first border sits a little inside the lit side, where shadow maps are still reliable.
    let level = (facing_sun - 0.12) * borders / 0.88;
    let nearest = clamp(round(level), 0.0, borders - 1.0);
    let blur = max(softness * 0.5, 1e-3);
    return (nearest + smoothstep(-blur, blur, level - nearest)) / borders;
}

fn toon_rim(facing_eye: f32, width: f32, softness: f32) -> f32 {
    let blur = max(softness * 0.5, 1e-3);
    return 1.0 - smoothstep(-blur, blur, facing_eye - width);
}

/// Leaves colours below 0.7 alone, and eases brighter ones toward white.
fn tonemap(color: vec3f) -> vec3f {
    let peak = max(max(color.r, color.g), max(color.b, 1e-6));
    let excess = max(peak - 0.7, 0.0);
    let eased = min(peak, 0.7) + 0.3 * excess / (excess + 0.3);
    return mix(color * eased / peak, vec3f(eased), excess * excess / (excess * excess + 6.0));
}
