@tool
extends RefCounted
## A flood's passes for one viewport: a mask, its seeds, their jumps, and a quad that draws the line.
## Each pass is a viewport whose parent is the next one, so that Godot draws them in order.

## The passes have their own of these, and take all other parameters from the line.
const OWN_PARAMETERS: Array[String] = ["mask_map", "seed_map", "flood_eye"]

var size: Vector2i
var first_jump: int

var _owned: Array[RID] = []
var _materials: Array[ShaderMaterial] = []
var _parameters: Array
var _camera: RID
var _mask: RID
var _quad := QuadMesh.new()
## The game's own effects must not reach the mask.
var _environment := Environment.new()
var _attributes := CameraAttributesPractical.new()
var _compositor := Compositor.new()


func _init(target: RID, scenario: RID, pixels: Vector2i, jump: int, line: ShaderMaterial, pass_shader: Shader, layer: int) -> void:
	size = pixels
	first_jump = jump
	var names := line.shader.get_shader_uniform_list().map(func(uniform: Dictionary) -> String: return uniform.name)
	_parameters = names.filter(func(parameter: String) -> bool: return parameter not in OWN_PARAMETERS)
	_add_mask(scenario, layer)
	var last := _add_pass(_mask, pass_shader, 0)
	while jump > 0:
		last = _add_pass(last, pass_shader, jump)
		jump >>= 1
	RenderingServer.viewport_set_parent_viewport(last, target)

	_quad.size = Vector2(2.0, 2.0)
	_quad.material = _material(line.shader, last)
	_quad.material.render_priority = line.render_priority
	var instance := _own(RenderingServer.instance_create2(_quad.get_rid(), scenario))
	RenderingServer.instance_set_custom_aabb(instance, AABB(Vector3.ONE * -1e7, Vector3.ONE * 2e7))
	RenderingServer.instance_set_layer_mask(instance, (1 << 20) - 1)
	RenderingServer.instance_geometry_set_cast_shadows_setting(instance, RenderingServer.SHADOW_CASTING_SETTING_OFF)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_owned.reverse()
		for rid in _owned:
			RenderingServer.free_rid(rid)


func follow(camera: Camera3D, line: ShaderMaterial) -> void:
	var transform := camera.get_camera_transform()
	RenderingServer.camera_set_transform(_camera, transform)
	RenderingServer.camera_set_use_vertical_aspect(_camera, camera.keep_aspect == Camera3D.KEEP_WIDTH)
	match camera.projection:
		Camera3D.PROJECTION_PERSPECTIVE:
			RenderingServer.camera_set_perspective(_camera, camera.fov, camera.near, camera.far)
		Camera3D.PROJECTION_ORTHOGONAL:
			RenderingServer.camera_set_orthogonal(_camera, camera.size, camera.near, camera.far)
		Camera3D.PROJECTION_FRUSTUM:
			RenderingServer.camera_set_frustum(_camera, camera.size, camera.frustum_offset, camera.near, camera.far)
	_materials.back().set_shader_parameter("flood_eye", transform.origin)
	for material in _materials:
		for parameter: String in _parameters:
			material.set_shader_parameter(parameter, line.get_shader_parameter(parameter))


func _own(rid: RID) -> RID:
	_owned.append(rid)
	return rid


func _viewport(pixels: Vector2i) -> RID:
	var viewport := _own(RenderingServer.viewport_create())
	RenderingServer.viewport_set_use_hdr_2d(viewport, true)
	RenderingServer.viewport_set_size(viewport, pixels.x, pixels.y)
	RenderingServer.viewport_set_update_mode(viewport, RenderingServer.VIEWPORT_UPDATE_ALWAYS)
	RenderingServer.viewport_set_active(viewport, true)
	return viewport


func _add_mask(scenario: RID, layer: int) -> void:
	_environment.background_mode = Environment.BG_COLOR
	_camera = _own(RenderingServer.camera_create())
	RenderingServer.camera_set_cull_mask(_camera, layer)
	RenderingServer.camera_set_environment(_camera, _environment.get_rid())
	RenderingServer.camera_set_camera_attributes(_camera, _attributes.get_rid())
	RenderingServer.camera_set_compositor(_camera, _compositor.get_rid())
	_mask = _viewport(size * 2)
	RenderingServer.viewport_set_scenario(_mask, scenario)
	RenderingServer.viewport_attach_camera(_mask, _camera)


func _material(shader: Shader, seeds: RID) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = shader
	RenderingServer.material_set_param(material.get_rid(), "mask_map", RenderingServer.viewport_get_texture(_mask))
	RenderingServer.material_set_param(material.get_rid(), "seed_map", RenderingServer.viewport_get_texture(seeds))
	_materials.append(material)
	return material


func _add_pass(before: RID, shader: Shader, jump: int) -> RID:
	var material := _material(shader, before)
	material.set_shader_parameter("jump_length", jump)
	var canvas := _own(RenderingServer.canvas_create())
	var rect := _own(RenderingServer.canvas_item_create())
	RenderingServer.canvas_item_set_parent(rect, canvas)
	RenderingServer.canvas_item_set_material(rect, material.get_rid())
	RenderingServer.canvas_item_add_rect(rect, Rect2(Vector2.ZERO, size), Color.WHITE)

	var viewport := _viewport(size)
	RenderingServer.viewport_set_disable_3d(viewport, true)
	RenderingServer.viewport_set_transparent_background(viewport, true)
	RenderingServer.viewport_attach_canvas(viewport, canvas)
	RenderingServer.viewport_set_parent_viewport(before, viewport)
	return viewport
