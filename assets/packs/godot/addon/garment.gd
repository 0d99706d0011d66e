@tool
extends RefCounted
## A look on one of the game's meshes. It goes to the rendering server directly, so no property of the node changes.

const Cache := preload("cache.gd")
const Flood := preload("flood.gd")
const Hull := preload("hull.gd")
const Impostor := preload("impostor.gd")
const LookMaterial := preload("look_material.gd")
const OwnMaterial := preload("own_material.gd")
const Surroundings := preload("surroundings.gd")
const Twin := preload("twin.gd")
const Wearer := preload("wearer.gd")

const NOTHING := preload("nothing.gdshader")
## An impostor's distance, for a mesh that has none.
const NEVER := 1e9


## One surface of the mesh.
class Surface:
	var own: Material
	var style: Dictionary
	## The style's materials by their roles.
	var roles := {}


static var _nothing: ShaderMaterial

var node: GeometryInstance3D
var wearer: Wearer
## Whether [method follow] has anything to do.
var is_moving := false

var _surroundings: Surroundings
var _cache: Cache
var _mesh: Mesh
var _summary: Array
var _cached: Dictionary
var _surfaces: Array[Surface] = []
var _impostor: Impostor
var _awaits_impostor := false
var _margin := 0.0
var _materials: Array[LookMaterial] = []
## What the server draws the node's own surfaces with, unless a twin draws them.
var _overrides: Array[Material] = []
var _twins: Array[Twin] = []
var _floods: Array[Flood] = []
## The pattern of the pivot, for each material of a billboard that is not its own pivot.
var _pivots: Dictionary[LookMaterial, String] = {}
## The materials that follow the head.
var _faces: Array[LookMaterial] = []


static func can_be_worn_by(candidate: Node) -> bool:
	var has_mesh := candidate is MeshInstance3D or candidate is MultiMeshInstance3D or candidate.is_class("CSGShape3D")
	return has_mesh and not candidate.has_meta(Twin.MARK)


static func _static_init() -> void:
	_nothing = ShaderMaterial.new()
	_nothing.shader = NOTHING


func _init(worn_by: GeometryInstance3D, by_wearer: Wearer, surroundings: Surroundings, cache: Cache) -> void:
	node = worn_by
	wearer = by_wearer
	_surroundings = surroundings
	_cache = cache
	_mesh = _own_mesh()
	_summary = _summarise()
	if not _mesh:
		return
	_cached = cache.entry_of(_mesh)
	for index in _mesh.get_surface_count():
		_surfaces.append(_surface(index))
	if _surfaces.is_empty():
		return
	_find_impostor()
	_dress_surfaces()
	if wearer.shows_line:
		_add_hull()
		_add_masks()
	_leave_distance_to_impostor()
	is_moving = not _pivots.is_empty() or not _faces.is_empty() or _twins.any(func(twin: Twin) -> bool: return twin.is_moving())
	follow()


func still_fits() -> bool:
	if _summarise() != _summary or (_mesh and not is_same(_cache.entry_of(_mesh), _cached)):
		return false
	return not (_awaits_impostor and _impostor.is_baked)


## A game that sets a material, even the same one again, takes these off the server.
func send_overrides() -> void:
	if _overrides:
		RenderingServer.instance_geometry_set_material_override(node.get_instance(), RID())
	for index in _overrides.size():
		RenderingServer.instance_set_surface_override_material(node.get_instance(), index, _rid(_overrides[index]))


func follow() -> void:
	for twin in _twins:
		twin.follow()
	for material in _pivots:
		var rows := _rows("object", wearer.pivot_from(node, _pivots[material]))
		for parameter: String in rows:
			material.set_shader_parameter(parameter, rows[parameter])
	for material in _faces:
		var rows := _rows("head", wearer.rest_from_head(node))
		for parameter: String in rows:
			material.set_shader_parameter(parameter, rows[parameter])


func set_parameter(parameter: String, value: Variant) -> void:
	for material in _materials:
		material.override(parameter, value)


func take_off() -> void:
	for twin in _twins:
		twin.take_off()
	var instance := node.get_instance()
	var one := node as MeshInstance3D
	for index in _own_mesh().get_surface_count() if _own_mesh() and node is not MultiMeshInstance3D else 0:
		var has_override := one and index < one.get_surface_override_material_count()
		RenderingServer.instance_set_surface_override_material(instance, index, _rid(one.get_surface_override_material(index) if has_override else null))
	RenderingServer.instance_geometry_set_material_override(instance, _rid(node.material_override))
	RenderingServer.instance_set_layer_mask(instance, node.layers)
	# Setting these again sends them to the server.
	for property: StringName in [&"cast_shadow", &"extra_cull_margin", &"visibility_range_end"]:
		node.set(property, node.get(property))


func _rid(material: Material) -> RID:
	return material.get_rid() if material else RID()


func _own_mesh() -> Mesh:
	var mesh: Mesh
	if node is MeshInstance3D:
		mesh = (node as MeshInstance3D).mesh
	elif node is MultiMeshInstance3D:
		var many := (node as MultiMeshInstance3D).multimesh
		mesh = many.mesh if many and many.transform_format == MultiMesh.TRANSFORM_3D else null
	else:
		var meshes: Array = node.call(&"get_meshes")
		mesh = meshes[1] if meshes else null
	# An ImmediateMesh is another one in every frame.
	return mesh if mesh is ArrayMesh or mesh is PrimitiveMesh else null


func _has_colors() -> bool:
	var mesh := _mesh as ArrayMesh
	return mesh and mesh.get_surface_count() > 0 and mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_COLOR != 0


func _own_material(mesh: Mesh, index: int) -> Material:
	if node is MeshInstance3D:
		return (node as MeshInstance3D).get_active_material(index)
	return node.material_override if node.material_override else mesh.surface_get_material(index)


## All of the node that a garment is cut to.
func _summarise() -> Array:
	var mesh := _own_mesh()
	var summary := [mesh, node.layers, node.cast_shadow, node.transparency, node.get(&"skin"), node.get(&"skeleton")]
	for index in mesh.get_surface_count() if mesh else 0:
		summary.append(_own_material(mesh, index))
	return summary


func _is_deformed() -> bool:
	var mesh := _mesh as ArrayMesh
	var has_shapes := mesh and mesh.get_blend_shape_count() > 0
	return node is MeshInstance3D and (has_shapes or (mesh and mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_BONES != 0))


func _is_card() -> bool:
	var size := _mesh.get_aabb().size
	return size[size.min_axis_index()] <= size[size.max_axis_index()] * 1e-3


func _surface(index: int) -> Surface:
	var surface := Surface.new()
	surface.own = _own_material(_mesh, index)
	surface.style = wearer.style_for(node, surface.own)
	for material: Dictionary in surface.style.materials:
		surface.roles[material.role] = material
	var standard := surface.own as BaseMaterial3D
	if surface.roles.has("unlit") and standard and standard.shading_mode == BaseMaterial3D.SHADING_MODE_UNSHADED:
		surface.roles.surface = surface.roles.unlit
	var has_triangles := _mesh is not PointMesh
	if _mesh is ArrayMesh:
		has_triangles = (_mesh as ArrayMesh).surface_get_primitive_type(index) == Mesh.PRIMITIVE_TRIANGLES
	var is_drawn_elsewhere := standard and standard.billboard_mode
	if not has_triangles or is_drawn_elsewhere or node.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY:
		surface.roles.clear()
	elif not OwnMaterial.is_readable(surface.own) and surface.roles.has("surface"):
		# A look that has a colour of its own, such as a projection's, needs nothing from the material.
		if "surface_color" in surface.roles.surface.kept:
			surface.roles.erase("surface")
	return surface


func _rows(prefix: String, matrix: Transform3D) -> Dictionary:
	var rows := {}
	var axes := matrix.basis.transposed()
	for axis in 3:
		rows["%s_%s" % [prefix, "xyz"[axis]]] = Vector4(axes[axis].x, axes[axis].y, axes[axis].z, matrix.origin[axis])
	return rows


## Around all the surfaces that are a face, in the object at rest.
func _face_box() -> AABB:
	var box := AABB()
	for index in _surfaces.size():
		if "face_low" in _surfaces[index].roles.get("surface", {}).get("kept", []):
			var own: AABB = RenderingServer.mesh_get_surface(_mesh.get_rid(), index).aabb
			box = box.merge(own) if box.has_surface() else own
	return wearer.rest_from(node) * box


## [param placing] has any parameters that only this role needs.
func _material(surface: Surface, role: String, placing := {}) -> LookMaterial:
	var description: Dictionary = surface.roles[role]
	var bounds := _mesh.get_aabb()
	var scale := node.global_basis.get_scale().abs()
	var to_pivot := wearer.pivot_from(node, surface.style.pivot) if surface.style.turns else Transform3D()
	var about_pivot := to_pivot * bounds
	var radius := about_pivot.position.abs().max(about_pivot.end.abs()).length()
	var turn_reach := (to_pivot.origin.length() + radius) / maxf(to_pivot.basis.get_scale().abs().x, 1e-6) if surface.style.turns else 0.0
	_margin = maxf(_margin, turn_reach + surface.style.reach / maxf(scale[scale.min_axis_index()], 1e-6))

	placing = placing.merged({"is_deformed": _is_deformed(), "mask_number": float(wearer.number % 24)})
	if "rest_x" in description.kept:
		placing.merge(_rows("rest", wearer.rest_from(node)))
	if "mask_material" in description.kept:
		placing.mask_material = float(wearer.number_of(surface.own))
	if "face_low" in description.kept:
		var box := _face_box()
		placing.merge({"face_low": box.position, "face_high": box.end})
	if "billboard_radius" in description.kept:
		placing.billboard_radius = radius
	if "toon_span" in description.kept:
		# In steps, so that copies of nearly one size share a material.
		placing.toon_span = pow(1.25, ceilf(log(maxf((bounds.size * scale).length(), 1e-6)) / log(1.25)))
	if surface.roles.has("impostor") and not (_impostor and _impostor.is_baked):
		placing.impostor_distance = NEVER
	var facts := {"OWN_CARD": _is_card(), "OWN_SPACE": not to_pivot.is_equal_approx(Transform3D())}
	facts.OWN_MESH_COLORS = "OWN_MESH_COLORS" in description.facts and _has_colors()
	var follows_pivot: bool = "object_x" in description.kept and (facts.OWN_SPACE or "OWN_SPACE" not in description.facts)
	var follows_head: bool = "head_x" in description.kept
	var material := _surroundings.material(wearer, description, surface.own, facts, placing, node.get_instance_id() if follows_pivot or follows_head else 0)
	if follows_head:
		_faces.append(material)
	if follows_pivot:
		_pivots[material] = surface.style.pivot
	_materials.append(material)
	return material


func _add_twin(mesh: Mesh, materials: Array[Material], is_posed := true) -> Twin:
	var twin := Twin.new(node, mesh, materials, is_posed)
	twin.node.extra_cull_margin = node.extra_cull_margin + _margin
	_twins.append(twin)
	return twin


func _dress_surfaces() -> void:
	var materials: Array[Material] = []
	var casts_shadow := false
	var needs_rest_pose := false
	var turns := false
	for surface in _surfaces:
		if surface.roles.has("surface"):
			materials.append(_material(surface, "surface"))
			casts_shadow = casts_shadow or surface.roles.surface.states[0].casts_shadow
			needs_rest_pose = needs_rest_pose or "rest_x" in surface.roles.surface.kept
			turns = turns or surface.style.turns
		else:
			materials.append(surface.own if surface.style.materials else _nothing)
			casts_shadow = casts_shadow or materials.back() != _nothing
	var shadows := node.cast_shadow if casts_shadow else GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	if turns and shadows == GeometryInstance3D.SHADOW_CASTING_SETTING_ON:
		shadows = GeometryInstance3D.SHADOW_CASTING_SETTING_DOUBLE_SIDED

	var instance := node.get_instance()
	needs_rest_pose = needs_rest_pose and _is_deformed()
	if needs_rest_pose or node is MultiMeshInstance3D:
		var mesh: Mesh = _cache.of(_mesh, "rest pose", Hull.with_rest_pose.bind(_mesh)) if needs_rest_pose else _mesh
		_add_twin(mesh, materials).node.cast_shadow = shadows
		RenderingServer.instance_set_layer_mask(instance, 0)
		shadows = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	else:
		_overrides = materials
		send_overrides()
	RenderingServer.instance_geometry_set_cast_shadows_setting(instance, shadows as RenderingServer.ShadowCastingSetting)
	RenderingServer.instance_set_extra_visibility_margin(instance, node.extra_cull_margin + _margin)


func _add_hull() -> void:
	var wanted := {}
	var materials: Array[Material] = []
	for index in _surfaces.size():
		if _surfaces[index].roles.has("line"):
			var settings: Dictionary = _surfaces[index].style.hull
			wanted[index] = settings.merged({"has_creases": settings.strips == "all" or (settings.strips == "cards" and _is_card())})
			materials.append(_material(_surfaces[index], "line"))
	if wanted:
		_add_twin(_cache.of(_mesh, wanted, Hull.build.bind(_mesh, wanted, _is_deformed())), materials)


## A mask for each flood that some surface has.
func _add_masks() -> void:
	var masks: Dictionary[Flood, Array] = {}
	for index in _surfaces.size():
		var roles := _surfaces[index].roles
		if roles.has("flood"):
			_materials.append(_surroundings.material(wearer, roles.flood, null))
			var flood := _surroundings.flood(_materials.back(), wearer.look.flood_pass)
			var blank := _surfaces.map(func(_other: Surface) -> Material: return _nothing)
			masks.get_or_add(flood, blank)[index] = _material(_surfaces[index], "mask")
	for flood in masks:
		_floods.append(flood)
		_add_twin(_mesh, Array(masks[flood], TYPE_OBJECT, &"Material", null)).node.layers = flood.layer


## A mesh that bends stays a mesh.
func _find_impostor() -> void:
	var has_one := func(surface: Surface) -> bool: return surface.roles.has("impostor") and surface.roles.has("surface")
	if _is_deformed() or not _surfaces.all(has_one):
		return
	var ball := Impostor.ball_around(_mesh)
	var materials: Array[Material] = []
	for surface in _surfaces:
		materials.append(_material(surface, "bake", {"atlas_ball": ball}))
	var key := materials.map(func(material: LookMaterial) -> int: return material.identity)
	_impostor = _cache.of(_mesh, key, func() -> Impostor: return Impostor.new(_mesh, materials, _surfaces[0].style.bake_resolution))
	_awaits_impostor = not _impostor.is_baked


func _leave_distance_to_impostor() -> void:
	if not _impostor or not _impostor.is_baked:
		return
	var material := _material(_surfaces[0], "impostor", _impostor.parameters)
	var distance: float = material.get_shader_parameter("impostor_distance")
	# Godot measures from the middle of the bounds, and the shader from the origin.
	var end := distance + (node.global_basis * _mesh.get_aabb().get_center()).length()
	for twin in _twins:
		twin.copies_range = distance
	if node is not MultiMeshInstance3D:
		for instance: RID in [node.get_instance()] + _twins.map(func(twin: Twin) -> RID: return twin.node.get_instance()):
			RenderingServer.instance_geometry_set_visibility_range(instance, node.visibility_range_begin, end, 0.0, 0.0, RenderingServer.VISIBILITY_RANGE_FADE_DISABLED)
	var shadows := GeometryInstance3D.SHADOW_CASTING_SETTING_DOUBLE_SIDED if node.cast_shadow and _surfaces[0].roles.impostor.states[0].casts_shadow else GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	_add_twin(_impostor.quad, [material], false).node.cast_shadow = shadows
