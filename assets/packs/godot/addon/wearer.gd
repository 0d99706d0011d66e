@tool
extends RefCounted
## A node that has been given a look.

var node: Node
var look: Resource
## The parameters that this node overrides.
var overrides := {}
var shows_line := true
## Floods of different numbers draw their lines over each other.
var number := 0

var _rests: Dictionary[int, Transform3D] = {}
var _material_numbers: Dictionary[int, int] = {}


## Edges run between materials of different numbers.
func number_of(material: Material) -> int:
	return _material_numbers.get_or_add(material.get_instance_id() if material else 0, _material_numbers.size())


## The look's way of drawing one of a mesh's materials.
func style_for(mesh: Node, material: Material) -> Dictionary:
	var applying := []
	for place: int in look.parts.size():
		var part: Dictionary = look.parts[place]
		var material_fits: bool = part.material == "" or _fits(material.resource_name if material else "", part.material)
		if material_fits and (part.node == "" or _ancestor_named(mesh, part.node)):
			applying.append(place)
	for style: Dictionary in look.styles:
		if style.parts == applying:
			return style
	return look.styles[0]


## The matrix from a mesh to the node that a billboard turns about.
func pivot_from(mesh: Node3D, pattern: String) -> Transform3D:
	var pivot := (node if pattern == "" else _ancestor_named(mesh, pattern)) as Node3D
	if not pivot or mesh is MultiMeshInstance3D:
		return Transform3D()
	return _relative(mesh, pivot)


## The matrix from a mesh at rest to this object, in metres. It is fixed when first asked for, so a pattern stays put.
func rest_from(mesh: Node3D) -> Transform3D:
	if not _rests.has(mesh.get_instance_id()):
		var object := node as Node3D if node is Node3D and mesh is not MultiMeshInstance3D else mesh
		var size := object.global_basis.get_scale().abs().snappedf(1e-5)
		_rests[mesh.get_instance_id()] = (_relative(mesh, object) * _bind_pose(mesh)).scaled(size)
	return _rests[mesh.get_instance_id()]


func forget_the_freed() -> void:
	for id: int in _rests.keys():
		if not is_instance_id_valid(id):
			_rests.erase(id)


## From local transforms, so that the copies of a model get the very same numbers and share their materials.
func _relative(mesh: Node3D, ancestor: Node3D) -> Transform3D:
	var matrix := Transform3D()
	var step := mesh
	while step and step != ancestor:
		matrix = step.transform * matrix
		step = step.get_parent_node_3d()
	return matrix if step else ancestor.global_transform.affine_inverse() * matrix


## The matrix that takes a mesh's posed head back to this object at rest.
func rest_from_head(mesh: Node3D) -> Transform3D:
	var skeleton := _skeleton_of(mesh)
	for bind: int in mesh.skin.get_bind_count() if skeleton else 0:
		var bone := _bone_of(skeleton, mesh.skin, bind)
		if skeleton.get_bone_name(bone).containsn("head"):
			return rest_from(mesh) * (skeleton.get_bone_global_pose(bone) * mesh.skin.get_bind_pose(bind)).affine_inverse()
	return rest_from(mesh) * _bind_pose(mesh).affine_inverse()


func _skeleton_of(mesh: Node3D) -> Skeleton3D:
	var skinned := mesh as MeshInstance3D
	var has_skin := skinned and skinned.skin and skinned.skin.get_bind_count() > 0
	return skinned.get_node_or_null(skinned.skeleton) as Skeleton3D if has_skin else null


func _bone_of(skeleton: Skeleton3D, skin: Skin, bind: int) -> int:
	return maxi(skeleton.find_bone(skin.get_bind_name(bind)) if skin.get_bind_name(bind) else skin.get_bind_bone(bind), 0)


## A skin's first joint says where its rest pose lies.
func _bind_pose(mesh: Node3D) -> Transform3D:
	var skeleton := _skeleton_of(mesh)
	if not skeleton:
		return Transform3D()
	return skeleton.get_bone_global_rest(_bone_of(skeleton, mesh.skin, 0)) * mesh.skin.get_bind_pose(0)


## The mesh itself counts. Godot has replaced some characters in nodes' names.
func _ancestor_named(mesh: Node, pattern: String) -> Node:
	var step := mesh
	while step and step != node.get_parent():
		if _fits(step.name, pattern.validate_node_name()):
			return step
		step = step.get_parent()
	return null


func _fits(title: String, pattern: String) -> bool:
	return pattern == "*" or title.match(pattern.replace("\\*", "?"))
