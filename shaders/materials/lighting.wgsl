// What a surface gives back of a host's lights. Only dot products are taken, so the host may work in any space.
//#include materials/toon.wgsl
//#include lib/lighting.wgsl

//#trim
/// A colour of 1 is as bright as shadelab's sun at intensity 1.
struct DirectLight {
    direction: vec3f,
    /// A lamp's has its falloff in it.
    color: vec3f,
    /// For the sun: 0 in shadow, and 1 in the open.
    shadow: f32,
    /// For the sun: the diffuse ambient light, which a toon's lit side gives up for it.
    ambient: vec3f,
}

//#trim
struct AmbientLight {
    /// What a white matte surface shows. For a toon it should be the same on all sides.
    diffuse: vec3f,
    /// What the surface mirrors, blurred by its roughness.
    specular: vec3f,
}

fn indirect_light(surface: Surface, ambient: AmbientLight) -> vec3f {
    if SHADING == SHADING_TOON {
        return surface.shade * ambient.diffuse * toon_ambient_gain;
    }
    if SHADING == SHADING_PBR {
        let reflectance = ambient_reflectance(surface.albedo, surface.metallic, surface.roughness, dot(surface.normal, surface.to_eye));
        return (surface.albedo * (1.0 - surface.metallic) * ambient.diffuse + reflectance * ambient.specular) * surface.occlusion;
    }
    return surface.albedo * ambient.diffuse;
}

fn lamp_light(surface: Surface, lamp: DirectLight) -> vec3f {
    if SHADING == SHADING_TOON {
        return toon_lamp_light(surface, lamp.direction) * lamp.color;
    }
    if SHADING == SHADING_BALL {
        return surface.albedo * wrapped_light(dot(surface.normal, lamp.direction) * surface.roundness) * lamp.color;
    }
    // With the default ambient light, 0.75 brings white facing the sun to about 1.
    let irradiance = lamp.color * saturate(dot(surface.normal, lamp.direction)) * 0.75;
    if SHADING == SHADING_PBR {
        let brdf = physical_brdf(surface.albedo, surface.metallic, surface.roughness, surface.normal, surface.to_eye, lamp.direction);
        return brdf * irradiance * mix(surface.occlusion, 1.0, 0.5);
    }
    return surface.albedo * irradiance;
}

fn sun_light(surface: Surface, sun: DirectLight) -> vec3f {
    let shadow = select(sun.shadow, sun.shadow * (1.0 - surface.own_shadow), HAS_RELIEF);
    if SHADING == SHADING_TOON {
        return toon_sun_light(surface, sun.direction, sun.color, shadow, sun.ambient * toon_ambient_gain);
    }
    return select(lamp_light(surface, sun), lamp_light(surface, sun) * shadow, TAKES_SHADOWS);
}
