//! `shadelab pack` and its folder. `scripts/judges` has the engines draw the packs.

use std::collections::BTreeMap;
use std::path::Path;

use crate::support::*;

const ENGINES: [&str; 5] = ["three", "godot", "unity", "bevy", "gltf"];
pub const TWO: &str = "render.background = '#000'\n[[object]]\nname = 'ball'\nmesh = 'sphere'\noutline = true\ntexture = 'corners.png'\n[[object]]\nname = 'block'\nmesh = 'cube'\n";

/// Every file under a folder, by its path from there.
pub fn tree(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.file_type().unwrap().is_dir() {
            files.insert(format!("{name}/"), Vec::new());
            files.extend(tree(&entry.path()).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        } else {
            files.insert(name, std::fs::read(entry.path()).unwrap_or_default());
        }
    }
    files
}

#[test]
fn each_pack_has_its_entry_point_and_names_what_it_leaves_out() {
    let lab = Lab::new();
    lab.write("a.toml", TWO);
    for (engine, entry) in
        ENGINES.into_iter().zip(["scene.js", "project.godot", "package.json", "Cargo.toml", "scene.glb"])
    {
        let command = format!("pack a.toml --engine {engine} -o out/{engine} --set flare.intensity=1");
        // Nothing here has to be baked, so no adapter is needed.
        let output = lab.command(&command).env("VK_ICD_FILENAMES", "none").output().unwrap();
        fails(&output, 0, &["not carried: flare.intensity"]);
        let files = tree(&lab.path(&format!("out/{engine}")));
        assert!(files.contains_key(entry), "{engine}");
        assert!(String::from_utf8_lossy(&files["README.md"]).contains("`flare.intensity`"));
        assert!(files.iter().all(|(name, bytes)| {
            !std::str::from_utf8(bytes).is_ok_and(|it| it.contains("{{") && !name.ends_with(".js"))
        }));
    }
    let module = std::fs::read_to_string(lab.path("out/three/scene.js")).unwrap();
    let is_at_hand = |line: &str| line.contains("from 'three") || line.contains("from './");
    assert!(module.lines().filter(|it| it.starts_with("import ")).all(is_at_hand));
}

#[test]
fn packing_again_updates_the_pack_and_touches_nothing_else() {
    let lab = Lab::new();
    lab.write("a.toml", TWO);
    lab.run("pack a.toml --engine godot -o out");
    let first = tree(&lab.path("out/shadelab/looks"));
    lab.write("out/shadelab/looks/mine.tres", "mine");
    lab.run("pack a.toml --engine godot -o out --only block --set object.block.color=#ff0000");
    let second = tree(&lab.path("out/shadelab/looks"));
    assert_eq!(second["mine.tres"], b"mine");
    let header = |file: &[u8]| String::from_utf8_lossy(file).lines().next().map(String::from).unwrap();
    assert!(header(&first["block.tres"]).contains("uid://"));
    assert_eq!(header(&second["block.tres"]), header(&first["block.tres"]));
    assert_ne!(second["block.tres"], first["block.tres"]);
    assert!(
        first.contains_key("textures/") && !second.keys().any(|it| it.contains("ball") || it.starts_with("textures"))
    );
}

#[test]
fn a_refusal_or_a_failure_leaves_the_folder_as_it_was() {
    let lab = Lab::new();
    lab.write("a.toml", TWO);
    lab.write("mine/notes.txt", "mine");
    lab.run("pack a.toml --engine three -o earlier --only block");
    lab.run("pack a.toml --engine gltf -o baked");
    for (folder, file) in [("taken", "models/sphere.glb"), ("blocked", "looks/textures"), ("lying", ".shadelab-pack")] {
        lab.run(&format!("pack a.toml --engine three -o {folder} --only block"));
        lab.write(&format!("{folder}/{file}"), "../mine/notes.txt");
    }
    lab.run("pack a.toml --engine three -o linked --only block");
    std::os::unix::fs::symlink(lab.path("mine"), lab.path("linked/looks/textures")).unwrap();
    let before = tree(&lab.path(""));
    for (arguments, words) in [
        ("a.toml -o mine", "other files"),
        ("a.toml -o a.toml", "not a folder"),
        ("a.toml -o taken", "sphere.glb"),
        ("a.toml -o blocked", "cannot write"),
        ("a.toml -o lying", "outside"),
        ("a.toml -o linked", "is a link"),
        ("a.toml -o earlier --set object.ball.texture=lost.png", "lost.png"),
        ("a.toml -o new/deep --only bal", "did you mean `ball`"),
        ("a.toml -o new/deep --set object.block.scatter.count=1000001", "limit is 1000000"),
        ("baked/scene.glb -o baked", "being read"),
    ] {
        lab.refuses(&format!("pack --engine three {arguments}"), &[words]);
        assert!(tree(&lab.path("")) == before, "{arguments}");
    }
}

#[test]
fn names_from_files_stay_text_and_inside_the_folder() {
    let lab = Lab::new();
    let name = r#"../../up \"]\n*/ </script> ${x} {{queue}} 빛"#;
    lab.write("m.mtl", "newmtl ../../\"evil\"*/\nmap_Kd corners.png\n");
    lab.write("con.obj", "mtllib m.mtl\nusemtl ../../\"evil\"*/\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    lab.write("a.toml", format!("[[object]]\nname = \"{name}\"\nmesh = 'con.obj'\noutline = true\n[[emitter]]\nname = \"{name}\"\n[[beam]]\nname = \"{name}\""));
    for engine in ENGINES {
        lab.run(&format!("pack a.toml --engine {engine} -o a/b/{engine}"));
        for (file, bytes) in tree(&lab.path(&format!("a/b/{engine}"))) {
            assert!(
                file.chars().all(|it| it.is_alphanumeric() || "_./-~".contains(it)) && !file.contains("/con."),
                "{file}"
            );
            let text = std::str::from_utf8(&bytes).unwrap_or_default();
            assert!(["../../up", "../../\"", "${x}", "evil\"*"].iter().all(|it| !text.contains(it)), "{file}");
        }
    }
    assert_eq!((lab.names("a"), lab.names("a/b").len()), (vec!["b".into()], ENGINES.len()));
}

#[test]
fn a_baked_glb_opens_here_as_the_same_picture() {
    let lab = Lab::new();
    let look = "mesh = 'fox'; clip = 'wave'; shading = 'unlit'; position = [0, -1.2, 0]; scale = [-1.6, 1.6, 1.6]
        outline = { mode = 'pixels', thickness = 4 }; triplanar = { albedo = 'corners.png', space = 'object' }";
    lab.write("a.toml", format!("[[object]]\n{}", look.replace(';', "\n")));
    lab.run("pack a.toml --engine gltf -o out --size 256x256 --time 0.7");
    let original = draw_at(lab.object(look, ""), 0.7);
    for (clip, time) in [("none", 0.0), ("0", 0.7)] {
        let baked = draw_at(lab.object(&format!("mesh = 'out/scene.glb'; clip = '{clip}'"), ""), time);
        let shown = original.0.pixels().filter(|it| it.0 != WHITE).count();
        let differing = original.0.pixels().zip(baked.0.pixels()).filter(|(a, b)| !is_like(a.0, b.0)).count();
        assert!(shown > 5000 && differing * 20 < shown, "{differing} of {shown}");
    }
}

/// The text of each of a Godot pack's shader files.
fn godot_shaders(lab: &Lab, arguments: &str) -> BTreeMap<String, String> {
    let _ = std::fs::remove_dir_all(lab.path("out"));
    lab.run(&format!("pack {arguments} --engine godot -o out"));
    let files = tree(&lab.path("out/shadelab/looks/shaders")).into_iter();
    files.map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())).collect()
}

fn count_of(start: &str, shader: &str) -> usize {
    shader.lines().filter(|it| it.starts_with(start)).count()
}

#[test]
fn a_toon_ball_with_a_line_leaves_as_a_short_shader_under_the_names_of_its_source() {
    let lab = Lab::new();
    lab.write("a.toml", "render.background = '#000'\n[[object]]\nmesh = 'sphere'\noutline.mode = 'pixels'");
    let text = String::from_iter(godot_shaders(&lab, "a.toml").into_values());
    let code = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('/')).count();
    assert!(code <= 400 && count_of("uniform sampler", &text) == 0, "{code} lines");
    for kept in ["vec3 outline_pixels(", "// Under a dim sun the lit side sinks", "uniform float toon_threshold"] {
        assert!(text.contains(kept), "{kept}");
    }
    assert!(["triplanar", "toon_rim", "fov_scaled", "_map"].iter().all(|it| !text.contains(it)));
    let with_rim = String::from_iter(godot_shaders(&lab, "a.toml --set toon.rim=1").into_values());
    assert!(with_rim.contains("uniform float toon_rim_width"));
}

/// Godot's Mobile renderer keeps 15 of a phone's 28 varyings for itself.
#[test]
fn no_godot_material_has_more_than_seven_maps_or_thirteen_varyings_of_its_own() {
    let lab = Lab::new();
    let maps = ["albedo", "normal", "height", "roughness_map"].map(|it| format!("{it} = 'corners.png'")).join(", ");
    let layers = ["vertex-r", "texture-g"].repeat(4).into_iter().map(|mask| format!("{{ {maps}, mask = '{mask}' }}"));
    let maps = format!("{maps}, parallax = 0.1, mask = 'corners.png', layer = [{}]", Vec::from_iter(layers).join(", "));
    let toon = "toon = { rim = 1, highlight = 1, ramp = 'ramp-cool', matcap = 'matcap-steel' }";
    let most = "texture = 'corners.png'\nalpha = 'cutout'\nscatter = { count = 2, vary = 0.5 }\nimpostor = { views = 3, resolution = 16, distance = 5 }";
    let triplanar = format!("triplanar = {{ space = 'object', blend = 'height', {maps} }}");
    lab.write("a.toml", format!("[[object]]\nmesh = 'fox'\noutline = true\n{toon}\n{most}\n{triplanar}"));
    for input in ["a.toml", "showcase", "missile"] {
        for (name, text) in godot_shaders(&lab, input) {
            let of_compatibility = text.matches("== RENDERER_COMPATIBILITY\nvarying ").count();
            let (maps, varyings) = (count_of("uniform sampler", &text), count_of("varying ", &text) - of_compatibility);
            assert!(maps <= 7 && varyings <= 13, "{input}, {name}: {maps}, {varyings}");
        }
    }
}

#[test]
fn a_model_leaves_as_it_came_and_its_hull_has_strips_only_if_they_are_asked_for() {
    let lab = Lab::new();
    lab.write("a.toml", "[[object]]\nmesh = 'gear'\noutline.mode = 'pixels'");
    lab.run("pack a.toml --engine gltf -o bare --set object.0.outline=false");
    let own = lab.json("info bare/scene.glb --json")["triangles"].as_u64().unwrap();
    for (option, has_strips) in [("", false), ("--creases", true)] {
        let output = lab.command(&format!("pack a.toml --engine godot -o out {option}")).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(said.contains("outline.creases: the hull"), !has_strips);
        assert!(said.contains(&format!("have {} triangles without --creases", 2 * own)), "{said}");
        assert_eq!(lab.json("info out/shadelab/models/gear.glb --json")["triangles"], own);
        let look = std::fs::read_to_string(lab.path("out/shadelab/looks/gear.tres")).unwrap();
        assert_eq!(look.contains(r#""strips": "all""#), has_strips, "{look}");
    }
}

#[test]
fn an_edit_to_a_material_reaches_the_picture_and_every_pack() {
    let lab = Lab::new();
    let source = std::fs::read_to_string(project("shaders/materials/outline.wgsl")).unwrap();
    std::fs::create_dir_all(lab.path("edited/materials")).unwrap();
    lab.write(
        "edited/materials/outline.wgsl",
        source.replace("surface.albedo = ink;", "surface.albedo = ink + vec3f(0.0, 0.96875, 0.0);"),
    );
    lab.write("a.toml", TWO);
    lab.run("render a.toml --shaders edited --size 128x128 --set outline.thickness=40 -o a.png");
    assert!(lab.picture("a.png").places(|it| it[1] > 240 && it[0] < 80).len() > 100);
    for engine in &ENGINES[..4] {
        lab.run(&format!("pack a.toml --shaders edited --engine {engine} -o {engine}"));
        assert!(tree(&lab.path(engine)).values().any(|it| String::from_utf8_lossy(it).contains("0.96875")), "{engine}");
    }
}

#[test]
fn rigid_parts_of_one_material_each_keep_their_own_node_in_godot() {
    let lab = Lab::new();
    let numbers: [f32; 17] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 2., 0., 0., 0., 0., 1., 0.];
    lab.write("two.bin", numbers.map(f32::to_le_bytes).concat());
    let accessor = |first: usize, count: usize, kind: &str| serde_json::json!({ "bufferView": 0, "byteOffset": first * 4, "componentType": 5126, "count": count, "type": kind });
    let model = serde_json::json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "byteLength": 68, "uri": "two.bin" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 68 }],
        "accessors": [accessor(0, 3, "VEC3"), accessor(9, 2, "SCALAR"), accessor(11, 2, "VEC3")],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": [{ "mesh": 0 }, { "mesh": 0, "translation": [5, 0, 0] }],
        "scenes": [{ "nodes": [0, 1] }],
        "animations": [{ "samplers": [{ "input": 1, "output": 2 }], "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] }],
    });
    lab.write("two.gltf", model.to_string());
    lab.run("pack two.gltf --engine godot --creases --set outline.mode=pixels -o out");
    let bounds = &lab.json("info out/shadelab/models/two.glb --json")["bounds"];
    near(bounds["max"][0].as_f64().unwrap() as f32, 6.0, 1e-4);
}
