// The parameters of the eight triplanar layers. They are spelled out because engines' materials hold no arrays of structs.
//#include materials/contract.wgsl

override HAS_LAYERS = HAS_LAYER_1;
/// Some set's maps are not square.
override HAS_ASPECTS: bool;

//#group Triplanar
/// The base maps' width over their height.
var<uniform> triplanar_aspect: f32;

override HAS_LAYER_1: bool;
//#group Layer1
/// Multiplies its albedo.
var<uniform> layer_1_tint: Color;
/// Its scale, its maps' width over their height, 1 to project from above alone, and its height blend.
var<uniform> layer_1_maps: vec4f;
/// In degrees: its least and greatest slope, its edge's width, and how far noise moves that.
var<uniform> layer_1_slope: vec4f;
/// The same for its altitude, in metres.
var<uniform> layer_1_altitude: vec4f;
/// Its noise's patches to the metre, the share of the surface that they cover, and its seed, or 0 if it has no noise.
var<uniform> layer_1_noise: vec3f;
/// 0 for no mask, 1 to 4 for a channel of the mask texture, and 5 to 8 for one of the vertex colour.
var<uniform> layer_1_mask: f32;

override HAS_LAYER_2: bool;
//#group Layer2
/// Multiplies its albedo.
var<uniform> layer_2_tint: Color;
/// Its scale, its maps' width over their height, 1 to project from above alone, and its height blend.
var<uniform> layer_2_maps: vec4f;
/// In degrees: its least and greatest slope, its edge's width, and how far noise moves that.
var<uniform> layer_2_slope: vec4f;
/// The same for its altitude, in metres.
var<uniform> layer_2_altitude: vec4f;
/// Its noise's patches to the metre, the share of the surface that they cover, and its seed, or 0 if it has no noise.
var<uniform> layer_2_noise: vec3f;
/// 0 for no mask, 1 to 4 for a channel of the mask texture, and 5 to 8 for one of the vertex colour.
var<uniform> layer_2_mask: f32;

override HAS_LAYER_3: bool;
//#group Layer3
/// Multiplies its albedo.
var<uniform> layer_3_tint: Color;
/// Its scale, its maps' width over their height, 1 to project from above alone, and its height blend.
var<uniform> layer_3_maps: vec4f;
/// In degrees: its least and greatest slope, its edge's width, and how far noise moves that.
var<uniform> layer_3_slope: vec4f;
/// The same for its altitude, in metres.
var<uniform> layer_3_altitude: vec4f;
/// Its noise's patches to the metre, the share of the surface that they cover, and its seed, or 0 if it has no noise.
var<uniform> layer_3_noise: vec3f;
/// 0 for no mask, 1 to 4 for a channel of the mask texture, and 5 to 8 for one of the vertex colour.
var<uniform> layer_3_mask: f32;

override HAS_LAYER_4: bool;
//#group Layer4
/// Multiplies its albedo.
var<uniform> layer_4_tint: Color;
/// Its scale, its maps' width over their height, 1 to project from above alone, and its height blend.
var<uniform> layer_4_maps: vec4f;
/// In degrees: its least and greatest slope, its edge's width, and how far noise moves that.
var<uniform> layer_4_slope: vec4f;
/// The same for its altitude, in metres.
var<uniform> layer_4_altitude: vec4f;
/// Its noise's patches to the metre, the share of the surface that they cover, and its seed, or 0 if it has no noise.
var<uniform> layer_4_noise: vec3f;
/// 0 for no mask, 1 to 4 for a channel of the mask texture, and 5 to 8 for one of the vertex colour.
var<uniform> layer_4_mask: f32;

override HAS_LAYER_5: bool;
//#group Layer5
/// Multiplies its albedo.
var<uniform> layer_5_tint: Color;
/// Its scale, its maps' width over their height, 1 to project from above alone, and its height blend.
var<uniform> layer_5_maps: vec4f;
/// In degrees: its least and greatest slope, its edge's width, and how far noise moves that.
var<uniform> layer_5_slope: vec4f;
/// The same for its altitude, in metres.
var<uniform> layer_5_altitude: vec4f;
/// Its noise's patches to the metre, the share of the surface that they cover, and its seed, or 0 if it has no noise.
var<uniform> layer_5_noise: vec3f;
/// 0 for no mask, 1 to 4 for a channel of the mask texture, and 5 to 8 for one of the vertex colour.
var<uniform> layer_5_mask: f32;

override HAS_LAYER_6: bool;
//#group Layer6
/// Multiplies its albedo.
var<uniform> layer_6_tint: Color;
/// Its scale, its maps' width over their height, 1 to project from above alone, and its height blend.
var<uniform> layer_6_maps: vec4f;
/// In degrees: its least and greatest slope, its edge's width, and how far noise moves that.
var<uniform> layer_6_slope: vec4f;
/// The same for its altitude, in metres.
var<uniform> layer_6_altitude: vec4f;
/// Its noise's patches to the metre, the share of the surface that they cover, and its seed, or 0 if it has no noise.
var<uniform> layer_6_noise: vec3f;
/// 0 for no mask, 1 to 4 for a channel of the mask texture, and 5 to 8 for one of the vertex colour.
var<uniform> layer_6_mask: f32;

override HAS_LAYER_7: bool;
//#group Layer7
/// Multiplies its albedo.
var<uniform> layer_7_tint: Color;
/// Its scale, its maps' width over their height, 1 to project from above alone, and its height blend.
var<uniform> layer_7_maps: vec4f;
/// In degrees: its least and greatest slope, its edge's width, and how far noise moves that.
var<uniform> layer_7_slope: vec4f;
/// The same for its altitude, in metres.
var<uniform> layer_7_altitude: vec4f;
/// Its noise's patches to the metre, the share of the surface that they cover, and its seed, or 0 if it has no noise.
var<uniform> layer_7_noise: vec3f;
/// 0 for no mask, 1 to 4 for a channel of the mask texture, and 5 to 8 for one of the vertex colour.
var<uniform> layer_7_mask: f32;

override HAS_LAYER_8: bool;
//#group Layer8
/// Multiplies its albedo.
var<uniform> layer_8_tint: Color;
/// Its scale, its maps' width over their height, 1 to project from above alone, and its height blend.
var<uniform> layer_8_maps: vec4f;
/// In degrees: its least and greatest slope, its edge's width, and how far noise moves that.
var<uniform> layer_8_slope: vec4f;
/// The same for its altitude, in metres.
var<uniform> layer_8_altitude: vec4f;
/// Its noise's patches to the metre, the share of the surface that they cover, and its seed, or 0 if it has no noise.
var<uniform> layer_8_noise: vec3f;
/// 0 for no mask, 1 to 4 for a channel of the mask texture, and 5 to 8 for one of the vertex colour.
var<uniform> layer_8_mask: f32;

//#trim
/// Number 0 is the base, which has no rules. The parameters above say what each field holds.
struct Layer {
    number: f32,
    tint: vec3f,
    maps: vec4f,
    slope: vec4f,
    altitude: vec4f,
    noise: vec3f,
    mask: f32,
    /// Only its height is to be read.
    is_for_ray: bool,
}

fn layer_numbered(number: f32) -> Layer {
    var layer: Layer;
    layer.number = number;
    layer.tint = vec3f(1.0);
    layer.maps = vec4f(1.0, select(1.0, triplanar_aspect, HAS_ASPECTS), 0.0, 0.0);
    if HAS_LAYER_1 && number == 1.0 {
        layer.tint = layer_1_tint;
        layer.maps = layer_1_maps;
        layer.slope = layer_1_slope;
        layer.altitude = layer_1_altitude;
        layer.noise = layer_1_noise;
        layer.mask = layer_1_mask;
    }
    if HAS_LAYER_2 && number == 2.0 {
        layer.tint = layer_2_tint;
        layer.maps = layer_2_maps;
        layer.slope = layer_2_slope;
        layer.altitude = layer_2_altitude;
        layer.noise = layer_2_noise;
        layer.mask = layer_2_mask;
    }
    if HAS_LAYER_3 && number == 3.0 {
        layer.tint = layer_3_tint;
        layer.maps = layer_3_maps;
        layer.slope = layer_3_slope;
        layer.altitude = layer_3_altitude;
        layer.noise = layer_3_noise;
        layer.mask = layer_3_mask;
    }
    if HAS_LAYER_4 && number == 4.0 {
        layer.tint = layer_4_tint;
        layer.maps = layer_4_maps;
        layer.slope = layer_4_slope;
        layer.altitude = layer_4_altitude;
        layer.noise = layer_4_noise;
        layer.mask = layer_4_mask;
    }
    if HAS_LAYER_5 && number == 5.0 {
        layer.tint = layer_5_tint;
        layer.maps = layer_5_maps;
        layer.slope = layer_5_slope;
        layer.altitude = layer_5_altitude;
        layer.noise = layer_5_noise;
        layer.mask = layer_5_mask;
    }
    if HAS_LAYER_6 && number == 6.0 {
        layer.tint = layer_6_tint;
        layer.maps = layer_6_maps;
        layer.slope = layer_6_slope;
        layer.altitude = layer_6_altitude;
        layer.noise = layer_6_noise;
        layer.mask = layer_6_mask;
    }
    if HAS_LAYER_7 && number == 7.0 {
        layer.tint = layer_7_tint;
        layer.maps = layer_7_maps;
        layer.slope = layer_7_slope;
        layer.altitude = layer_7_altitude;
        layer.noise = layer_7_noise;
        layer.mask = layer_7_mask;
    }
    if HAS_LAYER_8 && number == 8.0 {
        layer.tint = layer_8_tint;
        layer.maps = layer_8_maps;
        layer.slope = layer_8_slope;
        layer.altitude = layer_8_altitude;
        layer.noise = layer_8_noise;
        layer.mask = layer_8_mask;
    }
    return layer;
}
