// Places a mesh in an engine.
//#include engines/facts.wgsl
//#include materials/lighting.wgsl

/// The object is mirrored or skewed, so the lengths of its matrix's columns are not its scale.
override CORRECTS_SCALE: bool;
override HAS_CREASE_STRIPS: bool;
override HAS_INNER_LINES: bool;
override HAS_STRIPS = HAS_CREASE_STRIPS || HAS_INNER_LINES;
override IS_BAKE: bool;
override IS_OUTLINE: bool;
override IS_IMPOSTOR: bool;
/// Its vertices say how far toward the sun to look for a shadow.
override HAS_SHADOW_CLEARANCE = MOVES_SHADOW_PROBE && (CLEARS_OWN_SHADOW || IS_IMPOSTOR);
/// Each instance of a draw is a copy of its own, whatever number it was given.
override COUNTS_INSTANCES = IS_MASK || IS_BAKE;
/// An engine that skins before the shader runs is given the rest pose in attributes of its own.
override HAS_REST_POSE: bool;
override CULLS_FRONT: bool;
override CULLS_NOTHING: bool;
override IGNORES_DEPTH: bool;
/// It is translucent and writes depth, so its clear pixels must be discarded.
override HIDES_WHAT_IS_BEHIND: bool;
/// No map, projection or back face changes the normal that the vertices give.
override KEEPS_VERTEX_NORMAL: bool;
/// A toon's shade follows from its albedo alone.
override HAS_PLAIN_SHADE = SHADING == SHADING_TOON && !(HAS_RAMP || HAS_SHADE_MAP || IS_OUTLINE);
override ADDS_FOG = TAKES_FOG && BLENDING != ALPHA_ADD;

//#group Light
/// The direction toward the main light, for an engine whose vertices cannot see its lights. The add-on sets it.
var<uniform> sun_direction: vec3f;
/// What a white matte surface shows in shade, for an engine whose lights cannot see that. The add-on sets it.
var<uniform> scene_ambient: vec3f;

//#group Copies
/// Which of a scattered object's copies this is, if it is drawn by itself.
var<uniform> copy_number: f32;

//#group Surface
/// How many samples the picture has. A cut-out covers them one by one.
var<uniform> msaa_samples: f32;

//#group Billboard
/// Multiplies a billboard's scale. It holds the signs of a mirror, which a matrix cannot give back.
var<uniform> billboard_scale: vec3f;

//#group Placement
/// The first row of the matrix from the mesh to the object that it turns with. The add-on sets it.
var<uniform> object_x: vec4f;
/// The second row of that matrix.
var<uniform> object_y: vec4f;
/// The third row of that matrix.
var<uniform> object_z: vec4f;
/// The first row of the matrix from the mesh at rest to its object, in metres. The add-on sets it.
var<uniform> rest_x: vec4f;
/// The second row of that matrix.
var<uniform> rest_y: vec4f;
/// The third row of that matrix.
var<uniform> rest_z: vec4f;

fn model_axes(model: mat4x4f) -> mat3x3f {
    return mat3x3f(model[0].xyz, model[1].xyz, model[2].xyz);
}

fn axes_of_rows(x: vec4f, y: vec4f, z: vec4f) -> mat3x3f {
    return transpose(mat3x3f(x.xyz, y.xyz, z.xyz));
}

/// A billboard's meshes all turn together, and a flattened object's are flattened, about their object's origin.
fn place_model(model: mat4x4f, copy: f32, camera: Camera) -> Placement {
    var placement: Placement;
    placement.axes = model_axes(model);
    placement.origin = model[3].xyz;
    let mesh_axes = axes_of_rows(object_x, object_y, object_z);
    let mesh_origin = vec3f(object_x.w, object_y.w, object_z.w);
    if (BILLBOARD != BILLBOARD_OFF || FLATTENS) && OWN_SPACE {
        placement.axes *= inverse_of(mesh_axes);
        placement.origin -= placement.axes * mesh_origin;
    }
    placement.scale = select(axis_lengths(placement.axes), axis_lengths(placement.axes) * billboard_scale, CORRECTS_SCALE);
    placement.copy = u32(copy);
    placement = place(placement, camera);
    if (BILLBOARD != BILLBOARD_OFF || FLATTENS) && OWN_SPACE {
        placement.origin += placement.axes * mesh_origin;
        placement.axes *= mesh_axes;
    }
    return placement;
}

/// With its rest position and normal in its object's space.
fn resting_in_object(posed: Vertex) -> Vertex {
    var vertex = posed;
    let axes = axes_of_rows(rest_x, rest_y, rest_z);
    vertex.rest_position = axes * posed.rest_position + vec3f(rest_x.w, rest_y.w, rest_z.w);
    vertex.rest_normal = transform_normal(axes, posed.rest_normal);
    return vertex;
}
