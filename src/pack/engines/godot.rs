//! The pack for Godot 4: a project, whose `shadelab` folder refers to nothing outside itself.

use anyhow::Result;
use glam::{Mat3, Vec3};

use super::{add_assets, godot_shaders, number, numbers, shaders_of};
use crate::files::Folder;
use crate::pack::contents::{Backdrop, Contents, ENVIRONMENT_FILE, Figure, Material, Node};
use crate::pack::gaps::{Gap, MOST_GODOT_FLOODS};
use crate::pack::names::Names;
use crate::pack::request::Engine;
use crate::pack::shader::Kind;
use crate::pack::templates;

const FILES: [&str; 6] = [
    "shadelab/scripts/look.gd",
    "shadelab/scripts/figure.gd",
    "shadelab/scripts/flood.gd",
    "shadelab/scripts/orbit.gd",
    "shadelab/shaders/common.gdshaderinc",
    "shadelab/shaders/mesh.gdshaderinc",
];
/// Fine maps near the camera, and no fading out, as in shadelab.
const SHADOW_SETTINGS: [(&str, f32); 6] = [
    ("shadow_bias", 0.04),
    ("shadow_normal_bias", 1.5),
    ("directional_shadow_split_1", 0.08),
    ("directional_shadow_split_2", 0.2),
    ("directional_shadow_split_3", 0.45),
    ("directional_shadow_fade_start", 0.95),
];
const FLOOD_PASS: &str = "shadelab/shaders/flood_pass.gdshader";
const BACKDROP: &str = "shaders/backdrop.gdshader";
const CONTACT_SHADING: &str = "scripts/contact_shading.gd";

pub fn write(contents: &Contents, gaps: &[Gap]) -> Result<Folder> {
    let mut folder = templates::start(Engine::Godot, gaps, &FILES);
    add_assets(&mut folder, "shadelab/", contents)?;
    for (name, _) in &contents.models {
        folder.add(format!("shadelab/models/{name}.glb.import"), templates::text("godot/model.import"));
    }
    for texture in &contents.textures {
        folder.add(format!("shadelab/{}.import", texture.file()), templates::text("godot/texture.import"));
    }
    if contents.environment.is_some() {
        folder.add(format!("shadelab/{ENVIRONMENT_FILE}.import"), templates::text("godot/texture.import"));
    }
    for shader in shaders_of(contents) {
        folder.add(format!("shadelab/shaders/{}.gdshaderinc", shader.name()), godot_shaders::include(shader)?);
    }
    if !contents.floods.is_empty() {
        folder.add(FLOOD_PASS, templates::text(&format!("godot/{FLOOD_PASS}")));
    }
    for (file, is_used) in
        [(CONTACT_SHADING, contents.surroundings.occlusion > 0.0), (BACKDROP, has_backdrop(contents))]
    {
        if is_used {
            folder.add(format!("shadelab/{file}"), templates::text(&format!("godot/shadelab/{file}")));
        }
    }
    add_materials(&mut folder, contents);
    folder.add("shadelab/look.tscn", look(contents));
    folder.add("shadelab/main.tscn", main_scene(contents));
    folder.add("project.godot", project(contents));
    Ok(folder)
}

/// A scene or a resource in Godot's text format.
#[derive(Default)]
struct Document {
    /// The type and path of each file that it refers to.
    files: Vec<(&'static str, String)>,
    body: String,
}

impl Document {
    fn refer(&mut self, kind: &'static str, path: String) -> String {
        let file = (kind, path);
        let place = self.files.iter().position(|known| *known == file).unwrap_or_else(|| {
            self.files.push(file);
            self.files.len() - 1
        });
        format!("ExtResource(\"{}\")", place + 1)
    }

    fn section(&mut self, heading: &str) {
        self.body += &format!("\n[{heading}]\n");
    }

    fn set(&mut self, key: &str, value: impl std::fmt::Display) {
        self.body += &format!("{key} = {value}\n");
    }

    fn set_file(&mut self, key: &str, kind: &'static str, path: String) {
        let reference = self.refer(kind, path);
        self.set(key, reference);
    }

    fn finish(self, heading: &str) -> String {
        let line = |(place, (kind, path)): (usize, &(&str, String))| {
            format!("[ext_resource type=\"{kind}\" path=\"{path}\" id=\"{}\"]\n", place + 1)
        };
        format!("[{heading} format=3]\n\n{}{}", String::from_iter(self.files.iter().enumerate().map(line)), self.body)
    }
}

/// The render layer of a flood's masks, as a bit. They count down from the last.
fn flood_layer(flood: usize) -> u32 {
    1 << (19 - flood.min(MOST_GODOT_FLOODS - 1))
}

fn material_file(material: &Material) -> String {
    format!("materials/{}.tres", material.name)
}

fn add_materials(folder: &mut Folder, contents: &Contents) {
    let (mut shaders, mut names) = (Vec::<(String, String)>::new(), Names::default());
    for material in &contents.materials {
        let (name, text) = godot_shaders::shader_for(material, &contents.textures);
        let name =
            shaders.iter().find(|known| known.1 == text).map(|it| it.0.clone()).unwrap_or_else(|| names.unique(name));
        folder.add(format!("shadelab/shaders/{name}.gdshader"), text.clone());
        shaders.push((name.clone(), text));

        let mut resource = Document::default();
        resource.section("resource");
        resource.set("render_priority", material.order);
        resource.set_file("shader", "Shader", format!("../shaders/{name}.gdshader"));
        for parameter in material.shader.parameters() {
            let key = format!("shader_parameter/{}", parameter.name);
            match (parameter.kind, material.maps.get(parameter.name.as_str())) {
                (Kind::Map(_), Some(texture)) => {
                    resource.set_file(&key, "Texture2D", format!("../{}", contents.textures[*texture].file()))
                }
                (Kind::Map(_), None) => {}
                (kind, _) => resource.set(&key, godot_shaders::value(kind, material.value(parameter))),
            }
        }
        if let Some(flood) = material.flood {
            resource.set("shader_parameter/mask_layer", flood_layer(flood));
        }
        folder.add(
            format!("shadelab/{}", material_file(material)),
            resource.finish("gd_resource type=\"ShaderMaterial\""),
        );
    }
}

fn transform(axes: Mat3, origin: Vec3) -> String {
    format!("Transform3D({})", numbers(axes.transpose().to_cols_array().into_iter().chain(origin.to_array())))
}

/// The objects, with no camera, light or sky.
fn look(contents: &Contents) -> String {
    let mut scene = Document::default();
    scene.section("node name=\"Look\" type=\"Node3D\"");
    scene.set_file("script", "Script", "scripts/look.gd".into());
    scene.set("clock", format!("{:?}", contents.surroundings.time));
    let mut paths: Vec<String> = Vec::new();
    for node in &contents.nodes {
        let parent = node.parent.map_or(".", |parent| &paths[parent]).to_owned();
        paths.push(format!("{parent}/{}", node.name).trim_start_matches("./").into());
        add_node(&mut scene, node, &parent);
        if let Some(figure) = &node.figure {
            add_figure(&mut scene, figure, &paths[paths.len() - 1], contents);
        }
    }
    for (number, flood) in contents.floods.iter().enumerate().take(MOST_GODOT_FLOODS) {
        scene.section(&format!("node name=\"Flood{}\" type=\"MeshInstance3D\" parent=\".\"", number + 1));
        scene.set_file("material_override", "Material", material_file(&contents.materials[*flood]));
        scene.set_file("script", "Script", "scripts/flood.gd".into());
        scene.set_file("pass_shader", "Shader", "shaders/flood_pass.gdshader".into());
        scene.set("mask_layer", flood_layer(number));
    }
    scene.finish("gd_scene")
}

fn add_node(scene: &mut Document, node: &Node, parent: &str) {
    let kind = if node.lamp.is_some() { "OmniLight3D" } else { "Node3D" };
    scene.section(&format!("node name=\"{}\" type=\"{kind}\" parent=\"{parent}\"", node.name));
    scene.set(
        "transform",
        transform(Mat3::from_quat(node.rotation) * Mat3::from_diagonal(node.scale), node.position.as_vec3()),
    );
    if let Some(lamp) = &node.lamp {
        scene.set("light_color", godot_shaders::value(Kind::Color, &lamp.color.linear().to_array()));
        for (key, value) in [("light_energy", lamp.intensity), ("omni_range", lamp.range), ("omni_attenuation", 2.0)] {
            scene.set(key, number(value));
        }
    }
    if node.figure.is_some() || node.path != Vec3::ZERO {
        scene.set_file("script", "Script", "scripts/figure.gd".into());
    }
    if node.path != Vec3::ZERO {
        scene.set("path", format!("Vector3({})", numbers(node.path.to_array())));
        scene.set("period", number(node.period));
    }
}

fn add_figure(scene: &mut Document, figure: &Figure, path: &str, contents: &Contents) {
    let materials = || figure.materials.iter().map(|(mesh, material)| (mesh, &contents.materials[*material]));
    let entries =
        materials().map(|(mesh, material)| format!("\"{mesh}\": {}", scene.refer("Material", material_file(material))));
    let entries = entries.collect::<Vec<_>>().join(",\n");
    scene.set("materials", format!("Dictionary[String, ShaderMaterial]({{\n{entries}\n}})"));
    let casters: Vec<String> =
        materials().filter(|it| it.1.casts_shadow).map(|(mesh, _)| format!("\"{mesh}\"")).collect();
    scene.set("shadow_casters", format!("PackedStringArray({})", casters.join(", ")));
    if !figure.morph_weights.is_empty() {
        let entry = |(mesh, weights): &(String, Vec<f32>)| {
            format!("\"{mesh}\": PackedFloat32Array({})", numbers(weights.iter().copied()))
        };
        let entries = Vec::from_iter(figure.morph_weights.iter().map(entry)).join(",\n");
        scene.set("blend_shapes", format!("Dictionary[String, PackedFloat32Array]({{\n{entries}\n}})"));
    }
    scene.set("reach", number(figure.reach));
    if let Some((clip, length)) = &figure.clip {
        scene.set("clip", format!("\"{clip}\""));
        scene.set("clip_length", number(*length));
        scene.set("clip_offset", number(figure.clip_offset));
    }
    if let Some(points) = &figure.copies {
        scene.set(
            "copies",
            format!("PackedVector3Array({})", numbers(points.offsets.iter().flat_map(|it| it.to_array()))),
        );
        scene.set("sorts_by_depth", figure.sorts_by_depth);
        scene.set("copies_range", number(figure.range));
        scene.set("sorts_copies", materials().any(|(_, it)| it.needs_sorting()));
    }
    let model = scene.refer("PackedScene", format!("models/{}.glb", contents.models[figure.model].0));
    scene.section(&format!("node name=\"Model\" parent=\"{path}\" instance={model}"));
}

/// A plain background, if it has to be drawn as a sky.
fn color_as_sky(contents: &Contents) -> Option<Vec3> {
    match contents.surroundings.backdrop {
        Backdrop::Solid(color) if contents.surroundings.bloom > 0.0 => Some(color),
        _ => None,
    }
}

fn has_backdrop(contents: &Contents) -> bool {
    contents.environment.is_some() || color_as_sky(contents).is_some()
}

fn add_backdrop(scene: &mut Document, contents: &Contents) {
    scene.section("sub_resource type=\"ShaderMaterial\" id=\"backdrop\"");
    scene.set_file("shader", "Shader", BACKDROP.into());
    if let Some(environment) = &contents.environment {
        scene.set_file("shader_parameter/panorama", "Texture2D", ENVIRONMENT_FILE.into());
        scene.set("shader_parameter/energy", number(environment.intensity));
    }
    if let Some(color) = color_as_sky(contents) {
        scene.set("shader_parameter/shows_color", true);
        scene.set("shader_parameter/color", godot_shaders::value(Kind::Color, &color.to_array()));
    }
}

/// The sky, the bloom and the contact shading.
fn add_environment(scene: &mut Document, contents: &Contents) {
    let it = &contents.surroundings;
    if has_backdrop(contents) {
        add_backdrop(scene, contents);
        scene.section("sub_resource type=\"Sky\" id=\"sky\"");
        scene.set("sky_material", "SubResource(\"backdrop\")");
    } else if let Some(sky) = contents.sky {
        scene.section("sub_resource type=\"Sky\" id=\"sky\"");
        scene.set_file("sky_material", "Material", material_file(&contents.materials[sky]));
        scene.set("radiance_size", 0);
    }
    scene.section("sub_resource type=\"Environment\" id=\"environment\"");
    let color = if let Backdrop::Solid(color) = it.backdrop { color } else { Vec3::ZERO };
    scene.set("background_mode", if contents.sky.is_some() || color_as_sky(contents).is_some() { 2 } else { 1 });
    scene.set("background_color", godot_shaders::value(Kind::Color, &color.to_array()));
    if contents.sky.is_some() || has_backdrop(contents) {
        scene.set("sky", "SubResource(\"sky\")");
    }
    if let Some(environment) = &contents.environment {
        // Godot's panoramas have their seam along -Z, where shadelab's have their middle.
        scene.set("sky_rotation", format!("Vector3({})", numbers([0.0, environment.turn + std::f32::consts::PI, 0.0])));
        scene.set("ambient_light_source", 3);
        scene.set("reflected_light_source", 2);
    }
    if it.height.is_some() {
        scene.set("sky_custom_fov", number(it.fov));
    }
    if it.bloom > 0.0 {
        scene.set("glow_enabled", true);
        scene.set("glow_normalized", true);
        scene.set("glow_blend_mode", 0);
        scene.set("glow_intensity", number(it.bloom));
        scene.set("glow_hdr_luminance_cap", number(256.0));
        (1..=6).for_each(|level| scene.set(&format!("glow_levels/{level}"), number(1.0)));
    }
    if it.occlusion > 0.0 {
        scene.set("ssao_radius", number(it.occlusion_radius));
        scene.set("ssao_intensity", number(2.0 * it.occlusion));
        scene.set("ssao_light_affect", number(1.0));
    }
}

/// The look, with the scene's camera, sun and background.
fn main_scene(contents: &Contents) -> String {
    let (it, mut scene) = (&contents.surroundings, Document::default());
    add_environment(&mut scene, contents);
    scene.section("node name=\"Main\" type=\"Node3D\"");
    scene.section("node name=\"Environment\" type=\"WorldEnvironment\" parent=\".\"");
    scene.set("environment", "SubResource(\"environment\")");
    if it.occlusion > 0.0 {
        scene.set_file("script", "Script", CONTACT_SHADING.into());
    }
    scene.section("node name=\"Sun\" type=\"DirectionalLight3D\" parent=\".\"");
    scene.set("transform", transform(Mat3::from_quat(it.sun_rotation), Vec3::ZERO));
    scene.set("light_color", godot_shaders::value(Kind::Color, &it.sun_color.to_array()));
    scene.set("light_energy", number(it.sun_intensity));
    scene.set("shadow_enabled", it.shadow_distance > 0.0);
    scene.set("directional_shadow_max_distance", number(it.shadow_distance));
    for (key, value) in SHADOW_SETTINGS {
        scene.set(key, number(value));
    }
    scene.section("node name=\"Camera3D\" type=\"Camera3D\" parent=\".\"");
    scene.set("transform", transform(Mat3::from_quat(it.rotation), it.eye.as_vec3()));
    scene.set("current", true);
    scene.set("projection", u8::from(it.height.is_some()));
    for (key, value) in [("fov", it.fov), ("size", it.height.unwrap_or(1.0)), ("near", it.near), ("far", it.far)] {
        scene.set(key, number(value));
    }
    scene.set_file("script", "Script", "scripts/orbit.gd".into());
    scene.set("target", format!("Vector3({})", numbers(it.target.as_vec3().to_array())));
    let look = scene.refer("PackedScene", "look.tscn".into());
    scene.section(&format!("node name=\"Look\" parent=\".\" instance={look}"));
    scene.finish("gd_scene")
}

fn project(contents: &Contents) -> String {
    let it = &contents.surroundings;
    let blanks = [
        ("width", it.size.x.to_string()),
        ("height", it.size.y.to_string()),
        ("msaa", it.samples.ilog2().to_string()),
        ("anisotropy", it.anisotropy.next_power_of_two().ilog2().to_string()),
        ("transparent", (it.backdrop == Backdrop::Clear).to_string()),
    ];
    templates::filled("godot/project.godot.in", &blanks)
}
