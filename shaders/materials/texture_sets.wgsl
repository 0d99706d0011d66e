// Reads a set of the maps that triplanar mapping projects. With layers, each map is an atlas that has a cell for each set.
// A set's height and occlusion ride in the alpha of its albedo and its normal where they fit, which saves a read.
//#include materials/finish.wgsl
//#include materials/layer_rules.wgsl
//#include lib/hex_tiling.wgsl
//#include lib/parallax.wgsl
//#include lib/triplanar.wgsl

override HAS_SET_ALBEDO: bool; // triplanar_albedo_map
override HAS_SET_NORMAL: bool; // triplanar_normal_map
override HAS_SET_DETAILS: bool; // triplanar_details_map
override HEIGHT_IN_ALBEDO: bool;
override OCCLUSION_IN_NORMAL: bool;
override MAPS_ROUGHNESS: bool;
override MAPS_METALLIC: bool;
/// An atlas has all its greens turned up already.
override HAS_GREEN_DOWN: bool;
override TILES_HEXAGONS: bool; // triplanar.hex

//#group Triplanar
var<uniform> triplanar_normal_strength: f32; // triplanar.normal_strength
var<uniform> triplanar_hex_rotation: f32; // triplanar.hex_rotation
var triplanar_albedo_map: ColorMap; // triplanar.albedo
var triplanar_normal_map: NormalMap; // triplanar.normal
/// Height, occlusion, roughness and metallic, in one texture.
var triplanar_details_map: DataMap;

//#group Layers
/// The columns and rows of the atlases.
var<uniform> layer_grid: vec2f;

//#trim
/// One sample of a set of maps, or a weighted sum of several.
struct Texel {
    albedo: vec3f,
    normal: vec3f,
    height: f32,
    occlusion: f32,
    roughness: f32,
    metallic: f32,
    /// How much of it came along each axis.
    weights: vec3f,
    /// The colours that stand for the layers that it came from.
    layers: vec3f,
}

fn no_texel() -> Texel {
    var texel: Texel;
    return texel;
}

/// What a set with no maps holds.
fn plain_texel() -> Texel {
    var texel: Texel;
    texel.albedo = vec3f(1.0);
    texel.normal = vec3f(0.0, 0.0, 1.0);
    texel.height = 0.5;
    texel.occlusion = 1.0;
    texel.roughness = surface_roughness;
    texel.metallic = surface_metallic;
    return texel;
}

/// Every map is blended by the same weights.
fn add_texel(so_far: Texel, texel: Texel, weight: f32) -> Texel {
    var sum = so_far;
    sum.albedo += texel.albedo * weight;
    sum.normal += texel.normal * weight;
    sum.height += texel.height * weight;
    sum.occlusion += texel.occlusion * weight;
    sum.roughness += texel.roughness * weight;
    sum.metallic += texel.metallic * weight;
    sum.weights += texel.weights * weight;
    sum.layers += texel.layers * weight;
    return sum;
}

fn unpacked_normal(stored: vec3f) -> vec3f {
    return triplanar_unpack_normal(stored, vec2f(1.0, select(1.0, -1.0, HAS_GREEN_DOWN)) * triplanar_normal_strength);
}

/// In an atlas, 0 marks a set that has no such map.
fn finish_from(stored: f32, plain: f32) -> f32 {
    if HAS_LAYERS {
        return select(plain, stored, stored > 0.002);
    }
    return stored;
}

fn read_maps(uv: vec2f, ddx: vec2f, ddy: vec2f) -> Texel {
    var texel = plain_texel();
    if HAS_SET_ALBEDO {
        let albedo = textureSampleGrad(triplanar_albedo_map, filtering, uv, ddx, ddy);
        texel.albedo = albedo.rgb;
        if HEIGHT_IN_ALBEDO {
            texel.height = albedo.a;
        }
    }
    if HAS_SET_NORMAL {
        let normal = textureSampleGrad(triplanar_normal_map, filtering, uv, ddx, ddy);
        texel.normal = unpacked_normal(normal.rgb);
        if OCCLUSION_IN_NORMAL {
            texel.occlusion = normal.a;
        }
    }
    if HAS_SET_DETAILS {
        let details = textureSampleGrad(triplanar_details_map, filtering, uv, ddx, ddy);
        texel.height = details.r;
        texel.occlusion = details.g;
        texel.roughness = select(texel.roughness, finish_from(details.b, texel.roughness), MAPS_ROUGHNESS);
        texel.metallic = select(texel.metallic, finish_from(details.a, texel.metallic), MAPS_METALLIC);
    }
    return texel;
}

/// A ray needs no more than the height, and the albedo that hex tiles are weighed by. One plain read of one level will do.
fn read_height(uv: vec2f, ddx: vec2f, ddy: vec2f) -> Texel {
    var texel = plain_texel();
    if HEIGHT_IN_ALBEDO || (HAS_SET_ALBEDO && TILES_HEXAGONS) {
        let albedo = textureSampleLevel(triplanar_albedo_map, filtering, uv, parallax_level(ddx, ddy, vec2f(textureDimensions(triplanar_albedo_map))));
        texel.albedo = albedo.rgb;
        texel.height = albedo.a;
    }
    if HAS_SET_DETAILS {
        texel.height = textureSampleLevel(triplanar_details_map, filtering, uv, parallax_level(ddx, ddy, vec2f(textureDimensions(triplanar_details_map)))).r;
    }
    return texel;
}

fn read_wanted(layer: Layer, uv: vec2f, ddx: vec2f, ddy: vec2f) -> Texel {
    if HAS_RELIEF && layer.is_for_ray {
        return read_height(uv, ddx, ddy);
    }
    return read_maps(uv, ddx, ddy);
}

/// A map wider than it is tall repeats sooner down the tile, so that its texels stay square.
fn with_aspect(uv: vec2f, layer: Layer) -> vec2f {
    return select(uv, uv * vec2f(1.0, layer.maps.y), HAS_ASPECTS);
}

fn read_set(layer: Layer, uv: vec2f, ddx: vec2f, ddy: vec2f) -> Texel {
    if HAS_LAYERS {
        let across = layer_atlas_gradient(with_aspect(ddx, layer), layer_grid);
        let down = layer_atlas_gradient(with_aspect(ddy, layer), layer_grid);
        return read_wanted(layer, layer_atlas_uv(with_aspect(uv, layer), layer.number, layer_grid), across, down);
    }
    return read_wanted(layer, with_aspect(uv, layer), with_aspect(ddx, layer), with_aspect(ddy, layer));
}

/// The same, or with hex tiling the blend of three shifted and turned copies.
fn read_tiled(layer: Layer, uv: vec2f, ddx: vec2f, ddy: vec2f) -> Texel {
    if !TILES_HEXAGONS {
        return read_set(layer, uv, ddx, ddy);
    }
    var sum = no_texel();
    var total = 0.0;
    for (var index = 0u; index < 3u; index++) {
        let corner = hex_corner(uv, index);
        let shuffle = hex_shuffle(corner.xy, radians(triplanar_hex_rotation));
        var texel = read_set(layer, hex_uv(uv, corner.xy, shuffle), hex_turn(ddx, shuffle), hex_turn(ddy, shuffle));
        // The normal is turned back and made a slope. Slopes add up where unit normals would not.
        texel.normal = vec3f(hex_turn(texel.normal.xy, shuffle) / texel.normal.z, 1.0);
        let weight = hex_weight(corner.z, texel.albedo);
        sum = add_texel(sum, texel, weight);
        total += weight;
    }
    var mean = add_texel(no_texel(), sum, 1.0 / total);
    mean.normal = normalize(mean.normal);
    return mean;
}
