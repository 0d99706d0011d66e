// Finds which triplanar layers show at a pixel, before any of their maps is read.
//#include materials/layer_table.wgsl
//#include lib/layers.wgsl

override LAYERS_GO_BY_SLOPE: bool;
override LAYERS_GO_BY_ALTITUDE: bool;
override LAYERS_HAVE_NOISE: bool;
override LAYERS_HAVE_MASKS: bool;
override LAYERS_READ_COLORS: bool;
override HAS_LAYER_MASK_MAP: bool; // layer_mask_map

//#group Layers
/// How many layers lie over the base.
var<uniform> layer_count: f32;
/// The altitude of the world's origin.
var<uniform> layer_origin_altitude: f32;
var layer_mask_map: DataMap; // triplanar.mask

/// Past the last layer.
const NO_LAYER: f32 = 9.0;

//#trim
/// What the rules ask about a pixel.
struct Ground {
    /// In metres.
    position: vec3f,
    normal: vec3f,
    altitude: f32,
    texture_masks: vec4f,
    vertex_masks: vec4f,
}

struct Showing {
    /// The last layer that covers all beneath it, or 0 for the base.
    lowest: f32,
    /// Of layers 1 to 4, and 5 to 8. Those beneath the lowest are at -1.
    first_margins: vec4f,
    last_margins: vec4f,
}

/// 1 in the place of `number` among four numbers from `first` on.
fn place_among_four(number: f32, first: f32) -> vec4f {
    return step(abs(vec4f(0.0, 1.0, 2.0, 3.0) + (first - number)), vec4f(0.5));
}

fn ground_at(position: vec3f, normal: vec3f, varyings: Varyings) -> Ground {
    var ground: Ground;
    ground.position = position;
    ground.normal = normal;
    ground.altitude = varyings.world.y + layer_origin_altitude;
    ground.texture_masks = select(vec4f(0.0), textureSample(layer_mask_map, filtering, varyings.uv), HAS_LAYER_MASK_MAP);
    ground.vertex_masks = select(vec4f(0.0), varyings.layer_masks, LAYERS_READ_COLORS);
    return ground;
}

fn margin_of_rules(layer: Layer, ground: Ground, noise: f32) -> f32 {
    var margin = 1.0;
    if LAYERS_GO_BY_SLOPE {
        margin = min(margin, layer_slope_margin(ground.normal, layer.slope, noise));
    }
    if LAYERS_GO_BY_ALTITUDE {
        margin = min(margin, layer_altitude_margin(ground.altitude, layer.altitude, noise));
    }
    if LAYERS_HAVE_NOISE {
        margin = min(margin, layer_patch_margin(layer.noise.y, noise));
    }
    if LAYERS_HAVE_MASKS {
        let mask = dot(ground.texture_masks, place_among_four(layer.mask, 1.0)) + dot(ground.vertex_masks, place_among_four(layer.mask, 5.0));
        // The spare hundredth lets a mask of 8 bits reach both ends.
        margin = min(margin, select(1.0, mask * 2.02 - 1.01, layer.mask > 0.0));
    }
    return max(margin, -1.0);
}

fn margin_of(layer: Layer, ground: Ground) -> f32 {
    var noise = 0.0;
    if LAYERS_HAVE_NOISE && layer.noise.z > 0.0 {
        noise = layer_noise(ground.position * layer.noise.x + (layer.noise.z - 1.0) * 7.3);
    }
    return margin_of_rules(layer, ground, noise);
}

/// Works down from the top, and stops at the first layer that covers everything.
fn layers_showing(ground: Ground) -> Showing {
    var showing = Showing(0.0, vec4f(-1.0), vec4f(-1.0));
    var number = layer_count;
    while number > showing.lowest {
        let margin = margin_of(layer_numbered(number), ground);
        showing.first_margins += place_among_four(number, 1.0) * (margin + 1.0);
        if HAS_LAYER_5 {
            showing.last_margins += place_among_four(number, 5.0) * (margin + 1.0);
        }
        showing.lowest = select(0.0, number, margin >= 1.0);
        number -= 1.0;
    }
    return showing;
}

fn margin_in(showing: Showing, number: f32) -> f32 {
    let early = dot(showing.first_margins, place_among_four(number, 1.0));
    return select(early, early + dot(showing.last_margins, place_among_four(number, 5.0)), HAS_LAYER_5);
}

/// The next layer above `number` that shows, or `NO_LAYER`.
fn next_showing(showing: Showing, number: f32) -> f32 {
    if !HAS_LAYER_2 {
        return select(NO_LAYER, 1.0, (number < 1.0) & (showing.first_margins.x > -1.0));
    }
    let first = vec4f(1.0, 2.0, 3.0, 4.0);
    let early = first + NO_LAYER * max(step(first, vec4f(number)), step(showing.first_margins, vec4f(-1.0)));
    let late = first + 4.0 + NO_LAYER * max(step(first + 4.0, vec4f(number)), step(showing.last_margins, vec4f(-1.0)));
    let least = select(early, min(early, late), HAS_LAYER_5);
    return min(min(least.x, least.y), min(least.z, least.w));
}

/// What the view of layers paints one with: grey for the base, and then hues that lie far apart.
fn layer_color(number: f32) -> vec3f {
    let hue = saturate(abs(fract((number - 1.0) * 0.375 + vec3f(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
    return select(vec3f(0.25), hue, number > 0.0);
}
