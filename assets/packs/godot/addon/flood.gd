@tool
extends RefCounted
## Draws a flood outline, or edges, on whatever is on one render layer, for each camera.

const FloodView := preload("flood_view.gd")

var line: ShaderMaterial
var layer: int

var _pass_shader: Shader
var _views: Dictionary[int, FloodView] = {}


func _init(line_material: ShaderMaterial, pass_shader: Shader, mask_layer: int) -> void:
	line = line_material
	layer = mask_layer
	_pass_shader = pass_shader


func follow(cameras: Array[Camera3D], scenario: RID) -> void:
	var width := maxf(_value("outline_thickness"), _value("outline_inner_width") / 2.0) * maxf(_value("outline_lit_ratio"), 1.0)
	var reach := width + _value("outline_glow") + _value("outline_wobble") + 2.0
	var first_jump := nearest_po2(ceili(reach)) >> 1
	var views: Dictionary[int, FloodView] = {}
	for camera in cameras:
		var viewport := camera.get_viewport()
		var size := Vector2i((viewport.get_visible_rect().size * viewport.get_stretch_transform().get_scale()).round())
		var view: FloodView = _views.get(viewport.get_instance_id())
		if not view or view.size != size or view.first_jump != first_jump:
			view = FloodView.new(viewport.get_viewport_rid(), scenario, size, first_jump, line, _pass_shader, layer)
		view.follow(camera, line)
		views[viewport.get_instance_id()] = view
	_views = views


## A line lacks the parameters of the features that are off.
func _value(parameter: String) -> float:
	var value: Variant = line.get_shader_parameter(parameter)
	return 0.0 if value == null else value
