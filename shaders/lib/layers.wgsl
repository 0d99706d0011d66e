// Layers of triplanar maps. Each rule gives a margin: -1 or less where the layer is absent, 1 or more where it covers
// all beneath it, and between those across its edge. A layer's margin is the least of its rules'.

/// From about -0.5 to 0.5, with a patch to each unit. It is a sum of gyroids, each bent by those before, and needs no texture.
fn layer_noise(point: vec3f) -> f32 {
    var place = point * 3.1415927;
    var sum = 0.0;
    var weight = 0.3;
    for (var octave = 0; octave < 4; octave++) {
        sum += weight * dot(sin(place), cos(place.yzx));
        place = (place.zxy * 0.8 + place.yzx * vec3f(0.6, -0.6, 0.6)) * 2.1 + sum * 4.0 + 1.7;
        weight *= 0.55;
    }
    return sum;
}

/// `rule` is in degrees: the least slope, the greatest, the edge's width, and how far `noise` moves it.
/// Near a limit the normal's y changes by that limit's sine for each radian, so no arc cosine is needed.
fn layer_slope_margin(normal: vec3f, rule: vec4f, noise: f32) -> f32 {
    let limits = radians(rule.xy);
    let inside = degrees((cos(limits) - normal.y) * vec2f(1.0, -1.0) / max(sin(limits), vec2f(0.02)));
    let nearest = min(select(inside.x, 1e9, rule.x <= 0.0), select(inside.y, 1e9, rule.y >= 180.0));
    return 2.0 * (nearest - rule.w * noise) / max(rule.z, 1e-3);
}

/// `rule` is the same, in metres.
fn layer_altitude_margin(altitude: f32, rule: vec4f, noise: f32) -> f32 {
    return 2.0 * (min(altitude - rule.x, rule.y - altitude) - rule.w * noise) / max(rule.z, 1e-6);
}

/// For patches that cover about `share` of a surface.
fn layer_patch_margin(share: f32, noise: f32) -> f32 {
    let odds = max(share, 1e-9) / max(1.0 - share, 1e-9);
    return (0.18 * log(odds) - noise) * 6.0;
}

/// How much a layer covers. `rise` is its height less that of what lies beneath it. The heights decide `height_blend`
/// of the edge, so sand fills the gaps between stones before it covers them. After Mishkinis, "Advanced Terrain Texture
/// Splatting", 2013.
fn layer_cover(margin: f32, rise: f32, height_blend: f32) -> f32 {
    let blur = max(1.0 - height_blend, 1e-3);
    return smoothstep(-blur, blur, margin + height_blend * rise);
}

/// Where a tile's `uv` lies in an atlas of `grid` cells, each of which has an eighth of a tile more on every side.
fn layer_atlas_uv(uv: vec2f, number: f32, grid: vec2f) -> vec2f {
    let row = floor((number + 0.5) / grid.x);
    return (vec2f(number - row * grid.x, row) + fract(uv) * 0.8 + 0.1) / grid;
}

/// A read that spanned over a quarter of a tile would reach the next cell.
fn layer_atlas_gradient(gradient: vec2f, grid: vec2f) -> vec2f {
    return gradient * (0.8 * inverseSqrt(max(16.0 * dot(gradient, gradient), 1.0))) / grid;
}
