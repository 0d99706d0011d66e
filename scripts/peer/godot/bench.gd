# Draws one of the scenes of scripts/workloads.py the way a Godot user would, and prints its times as JSON.
# Arguments: WORKLOAD FOLDER_OF_IMAGES [OUT.png]
extends SceneTree

const WARM_UP_FRAMES := 8
const TIMED_FRAMES := 15

var stage := SubViewport.new()
var sphere := SphereMesh.new()
var folder: String


func _initialize() -> void:
	var words := OS.get_cmdline_user_args()
	folder = words[1]
	# 960 triangles, as in sphere.obj.
	sphere.radial_segments = 32
	sphere.rings = 14
	var camera := set_stage()
	var eye := Vector3.BACK * (call(words[0]) as float)
	await process_frame

	var times: Array[float] = []
	var first_frame := 0
	for degrees in WARM_UP_FRAMES + TIMED_FRAMES:
		var begun := Time.get_ticks_usec()
		camera.look_at_from_position(eye.rotated(Vector3.UP, deg_to_rad(degrees)), Vector3.ZERO)
		await RenderingServer.frame_post_draw
		if degrees == 0:
			first_frame = Time.get_ticks_msec()
		elif degrees >= WARM_UP_FRAMES:
			times.append((Time.get_ticks_usec() - begun) / 1000.0)
	times.sort()
	print(JSON.stringify({"frame_ms": times[TIMED_FRAMES / 2], "first_frame_ms": first_frame}))
	if words.size() > 2:
		stage.get_texture().get_image().save_png(words[2])
	quit()


func set_stage() -> Camera3D:
	RenderingServer.set_default_clear_color(Color("#333333"))
	stage.size = Vector2i(1280, 720)
	stage.own_world_3d = true
	stage.positional_shadow_atlas_size = 0
	stage.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(stage)
	var camera := Camera3D.new()
	camera.fov = 45
	stage.add_child(camera)
	return camera


func texture(name: String) -> Texture2D:
	var pixels := Image.load_from_file(folder.path_join(name))
	pixels.generate_mipmaps()
	return ImageTexture.create_from_image(pixels)


func unshaded(color: Color) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = color
	return material


func add_sphere(material: Material, place: Vector3, width: float) -> void:
	var node := MeshInstance3D.new()
	node.mesh = sphere
	node.material_override = material
	node.transform = Transform3D(Basis.from_scale(Vector3.ONE * width), place)
	stage.add_child(node)


func add_cloud(blend: BaseMaterial3D.BlendMode, order: GPUParticles3D.DrawOrder) -> void:
	var quad := QuadMesh.new()
	quad.size = Vector2.ONE * 0.25
	var material := unshaded(Color.WHITE)
	material.albedo_texture = texture("disc.png")
	material.billboard_mode = BaseMaterial3D.BILLBOARD_ENABLED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.blend_mode = blend
	var still := ParticleProcessMaterial.new()
	still.gravity = Vector3.ZERO
	still.emission_shape = ParticleProcessMaterial.EMISSION_SHAPE_BOX
	still.emission_box_extents = Vector3(20, 10, 20)
	var cloud := GPUParticles3D.new()
	cloud.amount = 100000
	cloud.explosiveness = 1
	cloud.lifetime = 600
	cloud.fixed_fps = 0
	cloud.draw_order = order
	cloud.draw_pass_1 = quad
	cloud.material_override = material
	cloud.process_material = still
	stage.add_child(cloud)


# Each workload gives the camera's distance.
func sprites() -> float:
	add_cloud(BaseMaterial3D.BLEND_MODE_MIX, GPUParticles3D.DRAW_ORDER_VIEW_DEPTH)
	return 50


func particles() -> float:
	add_cloud(BaseMaterial3D.BLEND_MODE_ADD, GPUParticles3D.DRAW_ORDER_INDEX)
	return 50


func hulls() -> float:
	var line := unshaded(Color.BLACK)
	line.cull_mode = BaseMaterial3D.CULL_FRONT
	line.grow = true
	# 3 px at this distance.
	line.grow_amount = 0.155
	var surface := unshaded(Color.WHITE)
	surface.next_pass = line
	for row in 20:
		for column in 20:
			add_sphere(surface, Vector3(column - 9.5, row - 9.5, 0) * 1.5, 1)
	return 45


func triplanar() -> float:
	var material := StandardMaterial3D.new()
	material.uv1_triplanar = true
	material.uv1_world_triplanar = true
	material.uv1_triplanar_sharpness = 4
	material.albedo_texture = texture("albedo.png")
	material.ao_enabled = true
	material.ao_texture = material.albedo_texture
	material.normal_enabled = true
	material.normal_texture = texture("normal.png")
	add_sphere(material, Vector3.ZERO, 6)
	stage.add_child(DirectionalLight3D.new())
	return 5
