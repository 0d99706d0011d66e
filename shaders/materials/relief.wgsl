// Parallax: follows the eye's ray, and then the sun's, through the height of the blended maps.
//#include materials/planes.wgsl
//#include lib/tutorial/parallax.wgsl

const PARALLAX_VERSION_CORRECT = 0u;
const PARALLAX_VERSION_TUTORIAL = 1u;

override PARALLAX_VERSION: u32; // triplanar.parallax_version

//#group Triplanar
var<uniform> triplanar_parallax: f32; // triplanar.parallax

/// A ray takes a step for every two pixels that it crosses, up to this many.
const MOST_STEPS: f32 = 32.0;
const MOST_SUN_STEPS: f32 = 12.0;
const REFINEMENTS = 3;

/// A ray through the whole depth of the relief.
struct ReliefRay {
    /// How far it goes along the surface, in tiles.
    slide: vec3f,
    /// How many pixels of the picture it crosses.
    pixels: f32,
}

fn slid(site: mat3x3f, slide: vec3f) -> mat3x3f {
    return mat3x3f(site[0] + slide, site[1], site[2]);
}

/// The depth at which the eye's ray meets the relief.
fn relief_depth(ray: ReliefRay, showing: Showing, site: mat3x3f, normal: vec3f) -> f32 {
    if PARALLAX_VERSION == PARALLAX_VERSION_TUTORIAL {
        return tutorial_parallax_depth(read_layers(true, showing, site, normal).height);
    }
    let stride = 1.0 / clamp(ray.pixels / 2.0, 1.0, MOST_STEPS);
    var over = vec2f(0.0);
    var under = vec2f(-1.0);
    var depth = 0.0;
    var refinements = select(0, REFINEMENTS, ray.pixels <= 0.0);
    for (var turn = 0; turn < 40 && refinements < REFINEMENTS; turn++) {
        let gap = 1.0 - read_layers(true, showing, slid(site, ray.slide * depth), normal).height - depth;
        if gap > 0.0 && depth < 1.0 {
            over = vec2f(depth, gap);
        } else {
            under = vec2f(depth, gap);
        }
        let is_crossed = under.x >= 0.0;
        depth = select(min(depth + stride, 1.0), parallax_crossing(over, under), is_crossed);
        refinements += select(0, 1, is_crossed);
    }
    return depth;
}

/// How much of the sun is hidden from a point at `depth`.
fn relief_shadow(ray: ReliefRay, depth: f32, showing: Showing, site: mat3x3f, normal: vec3f) -> f32 {
    let stride = depth / clamp(ray.pixels * depth / 3.0, 2.0, MOST_SUN_STEPS);
    var shadow = 0.0;
    var risen = stride;
    while risen < depth && shadow < 1.0 && ray.pixels > 0.0 {
        let height = read_layers(true, showing, slid(site, ray.slide * risen), normal).height;
        shadow = max(shadow, parallax_shadow(height - (1.0 - depth + risen), risen));
        risen += max(stride, 0.01);
    }
    return shadow;
}
