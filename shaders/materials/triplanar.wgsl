// Textures a surface by projection, with no need of UVs.
//#include materials/relief.wgsl
//#include lib/tangents.wgsl

override TRIPLANAR: bool;
override IN_OBJECT_SPACE: bool; // triplanar.space
/// The first two blends bend the normal even where there is no map.
override BENDS_NORMALS = HAS_SET_NORMAL || NORMALS == NORMALS_TUTORIAL || NORMALS == NORMALS_SWIZZLE;

//#group Triplanar
var<uniform> triplanar_occlusion_strength: f32; // triplanar.occlusion_strength
/// Where the pattern starts, in tiles. It is 0 unless the object is a long way from the world's origin.
var<uniform> triplanar_origin: vec3f;

fn on_visible_side(normal: vec3f, pixel: Pixel) -> vec3f {
    return select(normal, select(-normal, normal, pixel.is_front), FLIPS_BACK_FACES);
}

/// A position's changes across and down one pixel.
fn gradients_of(position: vec3f) -> mat2x3f {
    return mat2x3f(dpdx(position), dpdy(position));
}

fn tangent_frame(position: vec3f, normal: vec3f, uv: vec2f) -> mat3x3f {
    return tangent_frame_from_gradients(normal, gradients_of(position), mat2x2f(dpdx(uv), dpdy(uv)));
}

/// A step along the surface in the world, as a step in tiles. The columns of `world` are the changes of the world's
/// position across and down one pixel, and the normal there.
fn in_tiles(slide: vec3f, world: mat3x3f, site: mat3x3f, normal: vec3f) -> vec3f {
    if !IN_OBJECT_SPACE {
        return slide * triplanar_scale;
    }
    let shares = slide * mat3x3f(cross(world[1], world[2]), cross(world[2], world[0]), cross(world[0], world[1]));
    let volume = dot(world[0], cross(world[1], world[2]));
    return mat3x3f(site[1], site[2], normal * triplanar_scale) * shares / select(volume, 1.0, abs(volume) < 1e-30);
}

/// `to_eye` and `to_sun` are in the world. It gives the site that the eye sees, and then its own shadow.
fn through_relief(to_eye: vec3f, to_sun: vec3f, world: mat3x3f, showing: Showing, site: mat3x3f, normal: vec3f) -> vec4f {
    let pixel_size = max(length(cross(world[0], to_eye)), 1e-12);
    let facing = dot(to_eye, world[2]);
    let reach = triplanar_parallax * parallax_fade(triplanar_parallax / pixel_size, facing);
    let down = -parallax_slide(to_eye, world[2], reach);
    let ray = ReliefRay(in_tiles(down, world, site, normal), reach / pixel_size * max(length(cross(to_eye, world[2])), 1e-3));
    let depth = relief_depth(ray, showing, site, normal);
    let seen = slid(site, ray.slide * depth);
    var shadow = 0.0;
    if TAKES_SHADOWS {
        let up = parallax_slide(to_sun, world[2], reach);
        let to_light = ReliefRay(in_tiles(up, world, site, normal), select(0.0, length(up) / pixel_size, dot(to_sun, world[2]) > 0.0));
        shadow = relief_shadow(to_light, depth, showing, seen, normal);
    }
    return vec4f(seen[0], shadow);
}

/// The blended maps by the mesh's own UVs, with the finished normal.
fn read_by_uvs(position: vec3f, normal: vec3f, uv: vec2f) -> Texel {
    let tile = uv * triplanar_scale;
    var texel = read_tiled(layer_numbered(0.0), tile, dpdx(tile), dpdy(tile));
    texel.normal = normalize(tangent_frame(position, normal, uv) * texel.normal);
    return texel;
}

fn finished_normal(blended: vec3f, normal: vec3f, uv_frame: mat3x3f) -> vec3f {
    if NORMALS == NORMALS_SURFACE_GRADIENT {
        return triplanar_surface_gradient(normal, blended);
    }
    if NORMALS == NORMALS_TUTORIAL {
        return tutorial_normal(uv_frame, blended);
    }
    return unit_or_zero(blended);
}

fn with_triplanar(plain: Surface, varyings: Varyings, pixel: Pixel, camera: Camera) -> Surface {
    var surface = plain;
    let position = select(varyings.world, varyings.rest_position, IN_OBJECT_SPACE);
    let normal = select(surface.normal, on_visible_side(unit_or_up(varyings.rest_normal), pixel), IN_OBJECT_SPACE);
    var texel: Texel;
    if PROJECTION == PROJECTION_UV {
        texel = read_by_uvs(position, normal, varyings.uv);
    } else {
        let tiles = position * triplanar_scale;
        let uv_frame = tangent_frame(position, normal, varyings.uv);
        var site = mat3x3f(select(tiles - triplanar_origin, tiles, IN_OBJECT_SPACE), dpdx(tiles), dpdy(tiles));
        var showing: Showing;
        if HAS_LAYERS {
            showing = layers_showing(ground_at(site[0] / triplanar_scale, normal, varyings));
        }
        if HAS_RELIEF {
            let world = mat3x3f(dpdx(varyings.world), dpdy(varyings.world), surface.normal);
            let seen = through_relief(surface.to_eye, camera.to_sun, world, showing, site, normal);
            site = mat3x3f(seen.xyz, site[1], site[2]);
            surface.own_shadow = seen.w;
        }
        texel = read_layers(false, showing, site, normal);
        texel.normal = finished_normal(texel.normal, normal, uv_frame);
    }
    surface.albedo *= texel.albedo;
    surface.weights = texel.weights;
    surface.layers = select(vec3f(0.25), texel.layers, HAS_LAYERS);
    if BENDS_NORMALS && IN_OBJECT_SPACE {
        surface.normal = normal_from_rest(texel.normal, normal, gradients_of(position), surface.normal, gradients_of(varyings.world));
    } else if BENDS_NORMALS {
        surface.normal = texel.normal;
    }
    if HAS_OCCLUSION {
        surface.occlusion = mix(1.0, texel.occlusion, triplanar_occlusion_strength);
    }
    if MAPS_ROUGHNESS || MAPS_METALLIC {
        surface.roughness = texel.roughness;
        surface.metallic = texel.metallic;
    }
    return surface;
}
