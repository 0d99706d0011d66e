// Joins Godot's three stages to the maths that was included before this.

render_mode skip_vertex_transform;

// Compatibility blends sRGB numbers. There, what is see-through works out its own blend against the solid scene.
#if (defined(BLEND) || defined(ADD)) && !defined(OUTLINE) && CURRENT_RENDERER == RENDERER_COMPATIBILITY
#define BLENDS_ITSELF
#undef LIT
render_mode blend_premul_alpha;
uniform sampler2D solid_scene : hint_screen_texture, filter_nearest;
#elif defined(ADD)
render_mode blend_add;
#endif

#ifdef LIT
render_mode ambient_light_disabled, specular_disabled;
#else
render_mode unshaded;
#endif

#ifdef SOFT
uniform sampler2D scene_depth : hint_depth_texture, filter_nearest;
#endif

group_uniforms SetByScripts;
/** The direction toward the main light. Godot tells only the last stage of its lights, so look.gd sets this. */
uniform vec3 sun_toward = vec3(0.0, 1.0, 0.0);
/** The main light's linear colour, times its energy. */
uniform vec3 sun_color = vec3(1.0);
/** Whether the main light casts shadows. */
uniform bool sun_has_shadows = false;
/** Which copy this is, of a scattered model that has a skeleton. */
uniform float copy_number = 0.0;
/** Whether the mesh has a skin or blend shapes. */
uniform bool is_deformed = false;
#ifdef MASK
/** The render layer of the camera that draws this mask. */
uniform int mask_layer = 0;
#endif
group_uniforms;

varying vec3 v_world;
varying vec3 v_normal;
varying vec4 v_uvs;
varying vec4 v_color;
varying vec4 v_first;
varying vec4 v_second;
varying vec4 v_third;

#ifdef LIT
// The surface, from fragment() to light().
varying vec4 s_albedo;
varying vec3 s_world;
varying vec3 s_normal;
varying vec3 s_finish;
varying vec3 s_emission;
varying vec3 s_shade;
varying vec4 s_toon;
#endif

const Sun NO_SUN = Sun(vec3(0.0, 1.0, 0.0), vec3(0.0));

Sight sight_of(mat4 world_from_view, mat4 projection, float height, vec3 viewer) {
#ifdef MASK
	height /= 2.0;
#endif
	return Sight(world_from_view[3].xyz, mat3(world_from_view), projection, height, viewer);
}

void vertex() {
	// Godot has skinned the vertex already, so a triplanar mesh keeps its rest pose in its custom channels.
#ifdef TRIPLANAR
	vec3 rest_position = CUSTOM0.xyz;
	vec3 rest_normal = vec3(CUSTOM0.w, CUSTOM1.xy);
#else
	vec3 rest_position = VERTEX;
	vec3 rest_normal = NORMAL;
#endif
#ifdef OUTLINE
	vec3 along_edge = TANGENT;
#else
	vec3 along_edge = vec3(1.0, 0.0, 0.0);
#endif
	vec4 uvs = vec4(UV, UV2);
#if defined(OUTLINE) && CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// Compatibility loses the tangents of a mesh that it deforms, so the strips along hard edges stay closed.
	uvs.z = is_deformed ? min(uvs.z, 8.0) : uvs.z;
#endif
	float copy = copy_number + INSTANCE_CUSTOM.x + INSTANCE_CUSTOM.y * 1024.0;
	Vertex posed = Vertex(VERTEX, NORMAL, along_edge, uvs, COLOR, rest_position, rest_normal, copy);
	Sight sight = sight_of(INV_VIEW_MATRIX, PROJECTION_MATRIX, VIEWPORT_SIZE.y, MAIN_CAM_INV_VIEW_MATRIX[3].xyz);
	Point point = look_vertex(posed, MODEL_MATRIX, sight, Sun(sun_toward, sun_color));

	VERTEX = (VIEW_MATRIX * vec4(point.world, 1.0)).xyz;
	NORMAL = mat3(VIEW_MATRIX) * point.normal;
#ifdef MASK
	if (CAMERA_VISIBLE_LAYERS != uint(mask_layer)) {
		VERTEX = vec3(0.0);
	}
#endif
#if defined(LIT) && (defined(SURFACE) || defined(TRIPLANAR)) && CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// Compatibility looks for the sun's shadow at VERTEX and not at LIGHT_VERTEX, so a billboard's clearance goes there.
	POSITION = PROJECTION_MATRIX * vec4(VERTEX, 1.0);
	VERTEX += mat3(VIEW_MATRIX) * sun_toward * (IN_SHADOW_PASS ? 0.0 : point.second.w);
#endif
	v_world = point.world;
	v_normal = point.normal;
	v_uvs = point.uvs;
	v_color = point.color;
	v_first = point.first;
	v_second = point.second;
	v_third = point.third;
}

void fragment() {
	float behind = 1e9;
#ifdef SOFT
	float depth = textureLod(scene_depth, SCREEN_UV, 0.0).r;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depth = depth * 2.0 - 1.0;
#endif
	vec4 in_view = INV_PROJECTION_MATRIX * vec4(0.0, 0.0, depth, 1.0);
	behind = -in_view.z / in_view.w;
#endif
	Sight sight = sight_of(INV_VIEW_MATRIX, PROJECTION_MATRIX, VIEWPORT_SIZE.y, INV_VIEW_MATRIX[3].xyz);
	Point point = Point(v_world, v_normal, v_uvs, v_color, v_first, v_second, v_third);
	// Under a mirror Godot culls the other side, but still calls it the front.
	bool is_front = FRONT_FACING != (determinant(mat3(MODEL_MATRIX)) < 0.0);
	Surface surface = look_surface(point, sight, Pixel(FRAGCOORD.xy, is_front, behind));

#if defined(BLEND) || defined(ADD)
	if (surface.alpha < 0.002) {
		discard;
	}
#elif defined(CUTOUT) || defined(FADES) || defined(MASK)
	if (surface.alpha < 0.4) {
		discard;
	}
#endif

#if defined(MASK)
	// It holds numbers, not colours.
	ALBEDO = surface.albedo;
#elif defined(BLENDS_ITSELF)
	vec3 color = look_color(surface, sight, Sun(sun_toward, sun_color), 1.0);
	vec3 solid = textureLod(solid_scene, SCREEN_UV, 0.0).rgb;
#ifdef ADD
	ALPHA = 0.0;
	ALBEDO = color_out(color_in(solid) + color) - solid;
#else
	ALPHA = surface.alpha;
	ALBEDO = color_out(mix(color_in(solid), color, surface.alpha)) - solid * (1.0 - surface.alpha);
#endif
	ALBEDO = max(ALBEDO, 0.0);
#elif defined(LIT)
	// The surface glows with the colour that it has with no sun, and light() adds what each light changes.
	EMISSION = color_out(look_color(surface, sight, NO_SUN, 0.0));
	ALBEDO = vec3(1.0);
	NORMAL = normalize(mat3(VIEW_MATRIX) * surface.normal);
	LIGHT_VERTEX = (VIEW_MATRIX * vec4(surface.world + sun_toward * surface.clearance, 1.0)).xyz;
	s_albedo = vec4(surface.albedo, surface.alpha);
	s_world = surface.world;
	s_normal = surface.normal;
	s_finish = surface.finish;
	s_emission = surface.emission;
	s_shade = surface.shade;
	s_toon = surface.toon;
#else
	ALBEDO = color_out(look_color(surface, sight, Sun(sun_toward, sun_color), 1.0));
#endif
#if defined(BLEND) && !defined(BLENDS_ITSELF)
	ALPHA = surface.alpha;
#endif
}

#ifdef LIT
void light() {
	Surface surface = Surface(s_world, s_albedo.rgb, s_albedo.a, s_normal, s_finish, s_emission, s_shade, 0.0, s_toon);
	Sight sight = sight_of(INV_VIEW_MATRIX, PROJECTION_MATRIX, VIEWPORT_SIZE.y, INV_VIEW_MATRIX[3].xyz);
	vec3 toward = mat3(INV_VIEW_MATRIX) * LIGHT;
	vec3 unlit = look_color(surface, sight, NO_SUN, 0.0);
	vec3 lit;
	// The sun's attenuation is its shadow, and a lamp's is mostly its falloff.
	if (LIGHT_IS_DIRECTIONAL) {
		lit = look_color(surface, sight, Sun(toward, LIGHT_COLOR / PI), ATTENUATION);
	} else {
		surface.emission += look_lamp(surface, sight, toward) * LIGHT_COLOR / PI * ATTENUATION;
		lit = look_color(surface, sight, NO_SUN, 0.0);
	}
	// Compatibility draws a light that has shadows in a pass of its own, and adds that in sRGB.
	bool is_own_pass = LIGHT_IS_DIRECTIONAL && sun_has_shadows;
	vec3 added = is_own_pass ? color_in(color_out(lit) - color_out(unlit)) : lit - unlit;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	DIFFUSE_LIGHT += max(added, 0.0);
#else
	// The sun may take from a channel in which MToon's shade is the brighter.
	DIFFUSE_LIGHT += LIGHT_IS_DIRECTIONAL ? lit - unlit : max(added, 0.0);
#endif
}
#endif
