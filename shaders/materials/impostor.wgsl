// A quad that shows baked views of a mesh, in its place. `lib/impostor.wgsl` has the maths.
//#include materials/outline.wgsl
//#include lib/impostor.wgsl

/// It shows one side view on an upright quad, in place of three blended views.
override IS_FLAT: bool;
/// It shows its nearest view alone, which is enough for a shadow.
override SHOWS_NEAREST_VIEW: bool;
override BLENDS_VIEWS = !IS_FLAT && !SHOWS_NEAREST_VIEW;
override HAS_PARALLAX: bool;
/// The atlas was baked from above the horizon alone.
override IS_HEMISPHERE: bool;
/// Otherwise the normal atlas has the silhouette in its alpha, and is premultiplied by that.
override HAS_HEIGHTS: bool;
/// It draws its object's outline around its silhouette.
override HAS_LINE: bool;
/// Otherwise the line is found by looking around each pixel for the silhouette.
override HAS_DISTANCES: bool; // atlas_distance_map

//#group Impostor
/// The colour of every view, with its silhouette in alpha.
var atlas_color_map: ColorMap;
/// The normal in the model's space, and in alpha the height toward the viewer.
var atlas_normal_map: DataMap;
/// Multiplies the emission.
var atlas_emission_map: ColorMap;
/// How far each texel is from the silhouette, in radii of the ball.
var atlas_distance_map: DataMap;
/// The columns and the rows of poses. Each has all the views.
var<uniform> atlas_poses: vec2f;
/// The number of views along each side of a pose, as it was baked.
var<uniform> atlas_views: f32;
/// The centre and radius of the ball that each view shows.
var<uniform> atlas_ball: vec4f;
/// How much more than that ball a view shows, where an engine has baked it. A clear border keeps views apart.
var<uniform> atlas_margin: f32;
/// A cone that holds the model within that ball: its radius, its slope, and half its height.
var<uniform> atlas_cone: vec3f;

//#trim
struct AtlasTexel {
    /// Premultiplied.
    color: vec4f,
    normal_and_height: vec4f,
    emission: vec3f,
    /// To each view's silhouette in pixels, and those views' weights.
    distances: vec3f,
    weights: vec3f,
}

/// The camera that baked a cell of the atlas.
fn baked_camera(cell: vec2f) -> mat3x3f {
    return impostor_camera(direction_from_octahedron(cell / (atlas_views - 1.0), IS_HEMISPHERE));
}

/// Under perspective a ray's start is not linear across the quad. Were it exact at the corners, it would be off in the
/// middle, where the model is. So it is found along the `middle` ray.
fn corner_ray(cell: vec2f, corner: vec3f, to_eye: vec3f, middle: vec3f) -> vec4f {
    let camera = baked_camera(cell);
    return vec4f(impostor_ray(camera, corner, middle).xy, impostor_ray(camera, corner, to_eye).zw);
}

fn baked_radius() -> f32 {
    return select(atlas_ball.w * (1.0 + atlas_margin), atlas_ball.w, HAS_HEIGHTS);
}

/// The most that the light multiplies a line's width by.
fn widest_share() -> f32 {
    return select(1.0, max(outline_lit_ratio, 1.0), FOLLOWS_LIGHT);
}

/// `corner` is two signs. The tangent, the bitangent and the normal carry the atlas's normals into the world.
fn impostor_vertex(corner: vec2f, placement: Placement, drawing_camera: Camera) -> Varyings {
    let camera = flattened_camera(placement.centre, drawing_camera);
    let world_from_ball = placement.axes * baked_radius();
    let ball_from_world = inverse_of(world_from_ball);
    let centre = placement.origin + placement.axes * atlas_ball.xyz;
    var direction = unit_or_zero(ball_from_world * toward_eye(centre, camera));
    var nearness = 0.0;
    if IS_FLAT {
        direction = billboard_axis(vec3f(0.0, 1.0, 0.0), direction, impostor_camera(direction))[2];
    } else {
        // With a branch on the camera, Mesa 22's lavapipe compiles the shader anew for every draw, and never frees it.
        let in_perspective = min(1.0 / max(length(ball_from_world * (centre - camera.position)), 1e-6), 0.5);
        nearness = select(in_perspective, 0.0, is_orthographic(camera));
    }
    let card = impostor_camera(direction);
    let radius = length(world_from_ball * direction);
    var on_card = impostor_corner(corner, atlas_cone, direction, nearness);
    var line_width = 0.0;
    if HAS_LINE {
        let pixel_size = max(metres_per_pixel(to_view(centre, drawing_camera), camera.clip_from_view, camera.height), 1e-20);
        line_width = plain_width(to_view(centre, drawing_camera), pixel_size, camera);
        // The quad's sides slope, so they need more room than its ends.
        on_card += corner * vec2f(2.0, 1.2) * (line_width * widest_share() + select(1.0, strip_margin(), WOBBLES)) * pixel_size / max(length(world_from_ball * card[0]), 1e-20);
    }
    let in_ball = card * vec3f(on_card, 0.0);
    let world = centre + world_from_ball * in_ball;
    let share = select(1.0, placement.impostor_share, FADES_TO_IMPOSTOR);

    var varyings: Varyings;
    varyings.position = vec4f(flattened(to_view(select(world, centre, FADES_TO_IMPOSTOR && share <= 0.0), drawing_camera), placement.centre, drawing_camera), 1.0);
    varyings.world = world;
    varyings.impostor = vec4f(share, select(1.0, placement.brightness, VARIES_COPIES), radius, line_width);
    var views = impostor_views(select(direction, vec3f(0.0, 0.0, 1.0), IS_FLAT), atlas_views, IS_HEMISPHERE);
    var axes = placement.axes;
    if IS_FLAT {
        varyings.first_ray = vec4f(on_card, 0.0, 0.0);
        varyings.cells = vec4f(views[1].xy, 0.0, 0.0);
        axes = axes * card * transpose(baked_camera(views[1].xy));
    } else {
        if SHOWS_NEAREST_VIEW || (HAS_LINE && !HAS_DISTANCES) {
            views = impostor_nearest_first(views);
        }
        let to_eye = unit_or_zero(ball_from_world * toward_eye(world, camera));
        varyings.first_ray = corner_ray(views[0].xy, in_ball, to_eye, direction);
        varyings.second_ray = corner_ray(views[1].xy, in_ball, to_eye, direction);
        varyings.third_ray = corner_ray(views[2].xy, in_ball, to_eye, direction);
        varyings.cells = vec4f(views[0].xy, views[1].xy);
        varyings.last_cell = vec4f(views[2].xy, views[0].z, views[1].z);
    }
    if PLAYS_CLIP {
        let pose = cell_in_grid(clip_frame(placement.copy), atlas_poses.x) * atlas_views;
        varyings.cells += pose.xyxy;
        varyings.last_cell += vec4f(pose, 0.0, 0.0);
    }
    let for_normals = normal_matrix(axes);
    varyings.tangent = for_normals[0];
    varyings.bitangent = for_normals[1];
    varyings.normal = for_normals[2];
    return varyings;
}

fn atlas_uv(in_cell: vec2f, cell: vec2f) -> vec2f {
    let uv = impostor_uv(in_cell, cell, atlas_views);
    return select(uv, uv / atlas_poses, PLAYS_CLIP);
}

/// How the atlases are read at one pixel.
struct Reading {
    level: f32,
    /// Across one view.
    texels: f32,
    /// In radii of the ball.
    pixel_size: f32,
}

fn reading_at(varyings: Varyings) -> Reading {
    var reading: Reading;
    reading.texels = f32(textureDimensions(atlas_color_map).x) / select(atlas_views, atlas_views * atlas_poses.x, PLAYS_CLIP);
    reading.pixel_size = max(max(length(dpdx(varyings.first_ray.xy)), length(dpdy(varyings.first_ray.xy))), 1e-9);
    // Below four texels a view would mix with its neighbours.
    reading.level = clamp(log2(max(reading.pixel_size * reading.texels / 2.0, 1.0)), 0.0, log2(reading.texels) - 2.0);
    return reading;
}

/// Adds one baked view along the eye's ray.
fn add_view(so_far: AtlasTexel, ray: vec4f, cell: vec2f, weight: f32, reading: Reading) -> AtlasTexel {
    let level = reading.level;
    var in_cell = ray.xy;
    if HAS_PARALLAX && BLENDS_VIEWS {
        let height = textureSampleLevel(atlas_normal_map, filtering, atlas_uv(in_cell, cell), level).w;
        in_cell += ray.zw * (height * 2.0 - 1.0);
    }
    let uv = atlas_uv(in_cell, cell);
    let color = unpremultiplied(textureSampleLevel(atlas_color_map, filtering, uv, level));
    var sum = so_far;
    sum.color += vec4f(color.rgb, 1.0) * (min(color.a, impostor_greatest_alpha(in_cell, reading.texels, level)) * weight);
    sum.normal_and_height += textureSampleLevel(atlas_normal_map, filtering, uv, level) * weight;
    sum.emission += textureSampleLevel(atlas_emission_map, filtering, uv, level).rgb * weight;
    if HAS_LINE && HAS_DISTANCES {
        // A line may reach past the view's border.
        let inner = clamp(in_cell, vec2f(2.0 / reading.texels - 1.0), vec2f(1.0 - 2.0 / reading.texels));
        let within = textureSampleLevel(atlas_distance_map, filtering, atlas_uv(inner, cell), max(level - 1.0, 0.0)).r;
        sum.distances = vec3f((within + distance(in_cell, inner)) / reading.pixel_size, sum.distances.xy);
        sum.weights = vec3f(weight, sum.weights.xy);
    }
    return sum;
}

fn read_views(varyings: Varyings, reading: Reading) -> AtlasTexel {
    var sum: AtlasTexel;
    sum = add_view(sum, varyings.first_ray, varyings.cells.xy, select(1.0, varyings.last_cell.z, BLENDS_VIEWS), reading);
    if BLENDS_VIEWS {
        let weights = varyings.last_cell.zw;
        sum = add_view(sum, varyings.second_ray, varyings.cells.zw, weights.y, reading);
        sum = add_view(sum, varyings.third_ray, varyings.last_cell.xy, 1.0 - weights.x - weights.y, reading);
    }
    return sum;
}

/// The share of a pixel that lies within `width` pixels of the silhouette.
fn within_line(texel: AtlasTexel, width: f32, varyings: Varyings, reading: Reading) -> f32 {
    if HAS_DISTANCES {
        return saturate(width + 0.5 - impostor_median(texel.distances, texel.weights));
    }
    var most = 0.0;
    for (var tap = 0u; tap < 12u; tap++) {
        let angle = f32(tap) * 0.5235988;
        let around = varyings.first_ray.xy + vec2f(cos(angle), sin(angle)) * width * reading.pixel_size;
        let alpha = textureSampleLevel(atlas_color_map, filtering, atlas_uv(around, varyings.cells.xy), reading.level).a;
        most = max(most, min(alpha, impostor_greatest_alpha(around, reading.texels, reading.level)));
    }
    return most;
}

/// Lays the line under a surface that has been cut out. Like a hull, it is solid and takes no light.
fn with_line(cut_out: Surface, texel: AtlasTexel, varyings: Varyings, pixel: Pixel, camera: Camera, reading: Reading) -> Surface {
    var width = varyings.impostor.w;
    if FOLLOWS_LIGHT {
        width *= outline_light_factor(cut_out.normal, camera.to_sun, outline_lit_ratio);
    }
    if WOBBLES {
        width += line_wobble(vec3f(varyings.first_ray.xy, 0.0), reading.pixel_size).x;
    }
    let own = cutout_coverage(texel.color.a, 0.5, pixel);
    var reach = floor(within_line(texel, width, varyings, reading) * pixel.samples + 0.5) / pixel.samples;
    if FADES_TO_IMPOSTOR {
        // The mesh's hull goes at the same moment.
        reach *= step(0.5, varyings.impostor.x);
    }
    let inked = max(reach - own, 0.0) / max(max(reach, own), 1e-4);
    let ink = select(outline_color, outline_tinted(outline_color, cut_out.albedo, outline_surface_tint), TINTS_BY_SURFACE);
    var surface = cut_out;
    surface.coverage = select(cut_out.coverage, reach, inked > 0.0);
    surface.opacity = mix(surface_fade, 1.0, inked) * max(reach, own);
    if !IS_LIT {
        surface.albedo = mix(cut_out.albedo, ink, inked);
        return surface;
    }
    surface.albedo *= 1.0 - inked;
    surface.shade *= 1.0 - inked;
    surface.gleam *= 1.0 - inked;
    surface.emission = mix(cut_out.emission, ink, inked);
    // Black metal that faces the eye has no rim and no gloss.
    surface.metallic = mix(cut_out.metallic, 1.0, inked);
    surface.normal = select(cut_out.normal, unit_or_zero(pixel.to_eye + 0.4 * cross(pixel.to_eye, camera.axes[0])), inked > 0.5);
    return surface;
}

fn impostor_pixel(varyings: Varyings, pixel: Pixel, camera: Camera) -> Surface {
    let reading = reading_at(varyings);
    let texel = read_views(varyings, reading);
    let without_height = vec4f(texel.normal_and_height.xyz / max(texel.normal_and_height.w, 1e-4), 0.75);
    let baked = select(without_height, texel.normal_and_height, HAS_HEIGHTS) * 2.0 - 1.0;
    let radius = varyings.impostor.z;
    var surface: Surface;
    surface.albedo = texel.color.rgb / max(texel.color.a, 1e-4) * varyings.impostor.y * surface_color;
    surface.is_hole = texel.color.a < 0.5;
    surface.coverage = cutout_coverage(texel.color.a, 0.5, pixel);
    surface.opacity = surface.coverage * surface_fade;
    if FADES_TO_IMPOSTOR {
        surface.coverage *= f32(varyings.impostor.x > dither(pixel.coordinates));
    }
    surface.normal = unit_or_zero(mat3x3f(varyings.tangent, varyings.bitangent, varyings.normal) * baked.xyz);
    surface.geometric_normal = surface.normal;
    surface.to_eye = flattened_to_eye(pixel.to_eye, camera);
    surface.silhouette_distance = toon_silhouette_distance(dot(surface.normal, surface.to_eye));
    surface.metallic = surface_metallic;
    surface.roughness = surface_roughness;
    surface.occlusion = 1.0;
    if EMITS {
        surface.emission = surface_emission * texel.emission;
    }
    surface.offset = pixel.to_eye * baked.w * radius;
    // The caster is a quad through the copy's middle, so the shadow is looked for a little past it.
    surface.shadow_clearance = radius * 0.3;
    surface = with_shading_inputs(surface, varyings, camera);
    if HAS_LINE {
        surface = with_line(surface, texel, varyings, pixel, camera, reading);
    }
    return surface;
}
