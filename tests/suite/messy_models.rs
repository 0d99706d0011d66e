//! Files as people really save them: each is read right, or draws a message that names it and the cause.

use serde_json::json;

use crate::formats::*;
use crate::gltf_writer::{Gltf, push};
use crate::mutations::info_within_caps;
use crate::support::*;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn warnings(lab: &Lab, name: &str) -> String {
    lab.json(&format!("info {name} --json"))["warnings"].to_string()
}

#[test]
fn an_untidy_obj_or_mtl_gives_the_clean_ones_picture() {
    let (lab, mtl) = (Lab::new(), "newmtl face\nKd 1 1 1\nmap_Kd corners.png\n");
    for (obj, mtl) in [
        (CARD_OBJ.replace('\n', "\r"), mtl.replace('\n', "\r")),
        (CARD_OBJ.replace("\nv", "\nV").replace("usemtl", "USEMTL"), mtl.to_lowercase()),
        (
            CARD_OBJ.replace("my card.mtl", "\"MY CARD.mtl\""),
            mtl.replace("map_Kd", "\tMAP_KD").replace("1 1 1", "1 # white"),
        ),
    ] {
        lab.write("card.obj", &obj);
        lab.write("my card.mtl", &mtl);
        assert!(show(&lab, "card.obj", "").reads_upright() && warnings(&lab, "card.obj") == "[]", "{obj:?} {mtl:?}");
    }
    lab.write("card.ply", CARD_PLY.replace('\n', "\r"));
    assert!(show(&lab, "card.ply", "").reads_upright());
    lab.write("a.stl", text_stl().replace('\n', "\r"));
    assert_eq!(lab.json("info a.stl --json")["triangles"], 1);
}

#[test]
fn what_cannot_be_read_in_an_mtl_is_named_with_its_cause() {
    let lab = Lab::new();
    lab.write("card.obj", CARD_OBJ);
    for (mtl, words) in [
        (b"newmtl face\nKd 0,99 0,0 0,0".to_vec(), ["my card.mtl, line 2", "decimal comma"]),
        (b"newmtl face\nKd red".to_vec(), ["my card.mtl, line 2", "not a number"]),
        (utf16("newmtl face\nKd 1 0 0"), ["my card.mtl", "not UTF-8"]),
        (b"newmtl face\nmap_Kd caf\xe9.png".to_vec(), ["my card.mtl, line 2", "not UTF-8"]),
        (b"newmtl back\nKd 1 0 0".to_vec(), ["no MTL file defines", "`face`"]),
    ] {
        lab.write("my card.mtl", mtl);
        let said = warnings(&lab, "card.obj");
        assert!(words.iter().all(|word| said.contains(word)), "{said}");
    }
}

#[test]
fn every_importer_finds_a_texture_however_its_path_is_spelled() {
    let lab = Lab::new();
    lab.write("My Art/caf\u{e9}.png", std::fs::read(lab.path("corners.png")).unwrap());
    lab.write("card.obj", CARD_OBJ);
    for path in [
        "\"My Art/caf\u{e9}.png\"",
        "my art\\CAF\u{c9}.PNG",
        "My Art/cafe\u{301}.png",
        "My%20Art/caf%C3%A9.png",
        "D:\\work\\My Art\\caf\u{e9}.png",
    ] {
        let mut gltf = Gltf::card();
        gltf.json["images"][0]["uri"] = path.into();
        lab.write("card.glb", gltf.glb());
        lab.write("card.ply", CARD_PLY.replace("corners.png", path));
        lab.write("my card.mtl", format!("newmtl face\nmap_Kd {path}\n"));
        for name in ["card.glb", "card.ply", "card.obj"] {
            assert!(warnings(&lab, name) == "[]" && show(&lab, name, "").reads_upright(), "{name}: {path}");
        }
    }
}

#[test]
fn textures_of_one_name_in_two_folders_stay_apart() {
    let lab = Lab::new();
    for (folder, color) in [("Body", RED), ("Head", BLUE)] {
        lab.write(&format!("{folder}/.keep"), "");
        lab.image(&format!("{folder}/d.png"), 2, 2, |_, _| color);
    }
    lab.write(
        "two.obj",
        "mtllib two.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nusemtl body\nf 1 2 3\nusemtl head\nf 1 3 4\n",
    );
    for root in ["", "C:\\Art\\"] {
        lab.write("two.mtl", format!("newmtl body\nmap_Kd {root}Body\\d.png\nnewmtl head\nmap_Kd {root}head\\d.png\n"));
        let picture = show(&lab, "two.obj", "");
        assert_eq!([picture.at(160.0, 160.0), picture.at(100.0, 100.0)], [RED, BLUE]);
    }
    std::fs::rename(lab.path("Body/d.png"), lab.path("d.png")).unwrap();
    std::fs::remove_file(lab.path("Head/d.png")).unwrap();
    assert!(warnings(&lab, "two.obj").contains("both taken to be"));
}

#[test]
fn colours_from_0_to_255_are_the_same_as_from_0_to_1() {
    let (lab, corners) = (Lab::new(), ["-1 -1 0", "1 -1 0", "0 1 0"]);
    let ply = |element: &str, body: String| {
        let colors = "property float red\nproperty float green\nproperty float blue\n";
        let [of_vertex, of_face] = ["vertex", "face"].map(|it| if it == element { colors } else { "" });
        format!(
            "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n{of_vertex}element face 1\nproperty list uchar int vertex_indices\n{of_face}end_header\n{body}"
        )
    };
    for color in ["255 102 51", "1 0.4 0.2"] {
        lab.write("a.obj", corners.map(|it| format!("v {it} {color}\n")).concat() + "f 1 2 3\n");
        lab.write("b.ply", ply("vertex", corners.map(|it| format!("{it} {color}\n")).concat() + "3 0 1 2\n"));
        lab.write("c.ply", ply("face", format!("{}\n3 0 1 2 {color}\n", corners.join("\n"))));
        assert_eq!(["a.obj", "b.ply", "c.ply"].map(|name| show(&lab, name, "").centre()), [[255, 102, 51, 255]; 3]);
    }
}

#[test]
fn a_refusal_is_true_of_the_file() {
    let lab = Lab::new();
    let corners = image::open(lab.path("corners.png")).unwrap();
    corners.to_rgb8().save(lab.path("whole.jpg")).unwrap();
    let cut = |bytes: Vec<u8>| bytes[..bytes.len() - 9].to_vec();
    for (name, bytes, cause) in [
        ("a.obj", utf16(CARD_OBJ), "not UTF-8 text"),
        ("a.stl", utf16(&text_stl()), "not UTF-8 text"),
        ("a.ply", utf16(CARD_PLY), "not UTF-8 text"),
        ("a.fbx", utf16(WEDGE_FBX), "not UTF-8 text"),
        ("a.gltf", utf16(&Gltf::card().text()), "not UTF-8 text"),
        ("a.toml", utf16("version = 1"), "not UTF-8 text"),
        ("a.stl", Gltf::card().glb(), "rename it to .glb"),
        ("a.obj", binary_stl(), "rename it to .stl"),
        ("a.glb", WEDGE_FBX.into(), "rename it to .fbx"),
        ("a.fbx", CARD_OBJ.into(), "rename it to .obj"),
        ("a.glb", "version https://git-lfs.github.com/spec/v1\n".into(), "Git LFS"),
        ("a.obj", CARD_OBJ.replace("v 1 1 0", "v 1,0 1,0 0,0").into(), "line 5 has a decimal comma"),
        ("a.ply", CARD_PLY.replace("\n1 1 0", "\n1,0 1,0 0,0").into(), "decimal comma"),
        ("a.ply", cut(binary_ply()), "cut short"),
        ("a.ply", cut(CARD_PLY.into()), "cut short"),
        ("a.jpg", cut(std::fs::read(lab.path("whole.jpg")).unwrap()), "cut short"),
        ("a.png", "not a picture".into(), "not an image"),
    ] {
        lab.write(name, bytes);
        lab.refuses(&format!("info {name}"), &[name, cause]);
    }
}

#[test]
fn what_a_small_file_only_claims_is_refused_within_the_caps() {
    let lab = Lab::new();
    let gif = b"GIF89a\x04\0\x04\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\xff\xff\xff\xff\0\x02\x02\x44\x01\0;";
    let tga = b"\0\0\x0a\0\0\0\0\0\0\0\0\0\0\x40\0\x40\x20\0\xff\0\0\0\0";
    let mut matrices = Gltf::card();
    let binds =
        push(&mut matrices.json["accessors"], json!({ "componentType": 5126, "count": 150_000_000, "type": "MAT4" }));
    (matrices.json["skins"], matrices.json["nodes"][0]["skin"]) =
        (json!([{ "joints": [0], "inverseBindMatrices": binds }]), json!(0));
    let mut clips = Gltf::card();
    let sampler =
        json!({ "input": clips.floats(&vec![[0.0]; 50_000]), "output": clips.floats(&vec![[0.0; 3]; 50_000]) });
    let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "scale" } });
    clips.json["animations"] = json!([{ "samplers": [sampler], "channels": vec![channel; 5000] }]);
    let mut instanced = Gltf::card();
    let attributes = json!({ "TRANSLATION": instanced.floats(&[[0.0; 3]; 1000]) });
    instanced.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    lab.write("instanced.glb", instanced.glb());
    let mut draco = Gltf::card();
    let stream = draco.view(b"DRACO\x02\x02\x01\x01\0\0\0\xff\xff\xff\xff\x0f\xff\xff\xff\xff\x0f\0\x01\0\0");
    draco.primitive()["extensions"] =
        json!({ "KHR_draco_mesh_compression": { "bufferView": stream, "attributes": { "POSITION": 0 } } });
    for (name, bytes, cause) in [
        ("a.gif", gif.to_vec(), "claims"),
        ("a.tga", tga.to_vec(), "claims"),
        ("a.glb", matrices.glb(), "claims"),
        ("b.glb", clips.glb(), "claim"),
        ("c.glb", draco.glb(), "claims"),
        ("a.toml", "[[object]]\nmesh = 'instanced.glb'\nscatter.count = 1000000".into(), "1000 instances"),
        ("b.toml", "[[object]]\nmesh = 'sphere'\nscatter.count = 10000000".into(), "2 billion"),
    ] {
        let message = info_within_caps(&lab.write(name, bytes)).unwrap_or_default();
        assert!(message.contains(cause), "{name}: {message}");
    }
}

#[test]
fn primitives_that_share_one_long_buffer_load_within_the_caps() {
    let (lab, mut gltf) = (Lab::new(), Gltf::block(glam::Vec3::ONE).0);
    let positions = gltf.floats(
        &(0..300_000).map(|at| [(at / 3) as f32, (at % 3 / 2) as f32, (at % 3 % 2) as f32]).collect::<Vec<_>>(),
    );
    let primitive = |at: u32| json!({ "attributes": { "POSITION": positions }, "indices": gltf.typed(5125, &[0, 1, 2].map(|it| [at * 30 + it])) });
    let primitives = (0..10_000).map(primitive).collect();
    gltf.json["meshes"][0]["primitives"] = primitives;
    assert_eq!(info_within_caps(&lab.write("many.glb", gltf.glb())), None);
    let report = lab.json("info many.glb --json");
    assert_eq!((&report["triangles"], &report["bounds"]["max"]), (&json!(10_000), &json!([99_990.0, 1.0, 1.0])));
}

#[test]
fn a_polygon_of_many_corners_keeps_its_shape_or_is_refused() {
    let lab = Lab::new();
    let write = |corners: usize, radius: fn(f32) -> f32| {
        let point = |at: usize| {
            let angle = at as f32 / corners as f32 * std::f32::consts::TAU;
            format!("v {} {} 0 0 0 0\n", angle.cos() * radius(angle), angle.sin() * radius(angle))
        };
        lab.write(
            "a.obj",
            (0..corners)
                .map(point)
                .chain(["f".into()])
                .chain((1..=corners).map(|at| format!(" {at}")))
                .collect::<String>(),
        );
    };
    let flower = |angle: f32| 1.0 + 0.5 * (5.0 * angle).cos();
    for corners in [150, 3000, 100_000] {
        write(corners, flower);
        near(show(&lab, "a.obj", "").count(BLACK) / (METRE * METRE), std::f32::consts::PI * 1.125, 0.1);
    }
    write(6000, |angle| 0.5 + (2.0 * angle + 0.1).cos() + (5.0 * angle).sin());
    lab.refuses("info a.obj", &["a.obj", "crosses itself", "6000 corners"]);
    write(100_000, |_| 1.0);
    assert_eq!(lab.json("info a.obj --json")["triangles"], 99_998);
}

#[test]
fn every_kind_of_map_is_found_after_its_options_and_is_not_written_over() {
    let lab = Lab::new();
    lab.write("card.obj", CARD_OBJ);
    lab.write("my tex.png", std::fs::read(lab.path("corners.png")).unwrap());
    for keyword in ["map_norm", "map_Tr", "map_disp", "decal", "map_Kd -s 1 1 1 -clamp on"] {
        lab.write("my card.mtl", format!("newmtl\nKd 0 0 0\nnewmtl face # the only one\n{keyword} my tex.png\n"));
        fails(&lab.command("render card.obj -o").arg("my tex.png").output().unwrap(), 1, &["my tex.png"]);
    }
    assert!(show(&lab, "card.obj", "").reads_upright());
    assert_eq!(warnings(&lab, "card.obj"), r#"["my card.mtl, line 1: a material has no name, and is left out"]"#);
}

#[test]
fn a_maps_scale_and_offset_apply() {
    let lab = Lab::new();
    lab.write("card.obj", CARD_OBJ);
    for (options, color) in [("-s 0.4 0.4 1", BLUE), ("-s 0.4 0.4 -o 0.55 0.55", GREEN)] {
        lab.write("my card.mtl", format!("newmtl face\nmap_Kd {options} corners.png\n"));
        let picture = show(&lab, "card.obj", "");
        assert!(picture.centre() == color && picture.count(RED) == 0.0, "{options}");
    }
}

#[test]
fn an_mtl_may_give_transparency_and_colours_up_to_255() {
    let lab = Lab::new();
    lab.write("card.obj", CARD_OBJ);
    let look = |lines: &str| {
        lab.write("my card.mtl", format!("newmtl face\n{lines}\n"));
        show(&lab, "card.obj", "")
    };
    let expected = look("Kd 1 0.2 0\nd 0.75");
    for lines in ["Kd 255 51 0\nTr 0.25", "Kd 1 0.2 0\nd 0.75\nTr 0.75"] {
        look(lines).assert_same(&expected);
    }
}

#[test]
fn what_a_file_holds_and_is_not_drawn_is_named() {
    let lab = Lab::new();
    for (lines, cause) in
        [("Kd 1 0", "three for a colour"), ("map_norm gone.png", "gone.png"), ("map_d lost.png", "lost.png")]
    {
        lab.write("card.obj", CARD_OBJ);
        lab.write("my card.mtl", format!("newmtl face\n{lines}\n"));
        assert!(warnings(&lab, "card.obj").contains(cause), "{lines}");
    }
    for (name, text, cause) in [
        ("a.obj", format!("{CARD_OBJ}\nf 2 4"), "cut short"),
        ("a.obj", format!("{CARD_OBJ}\nl 1 2"), "lines"),
        ("a.ply", format!("{CARD_PLY}3 0 1 2\n"), "more than its header"),
    ] {
        lab.write(name, text);
        assert!(warnings(&lab, name).contains(cause), "{cause}");
    }
    lab.write("a.obj", "v 0 0 0\nv 1 x 0\nv 0 1 0\nf 1 2 3\n");
    lab.refuses("info a.obj", &["a.obj", "line 2"]);
}
