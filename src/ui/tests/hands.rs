//! What people's hands do that a tidy test would not.

use egui::{Event, Key, Modifiers, vec2};

use super::*;
use crate::asset::extent;
use crate::scene::{MaskSource, presets};

fn of(toml: &str) -> Harness<'static, Bench> {
    harness_of(Scene::parse(toml).unwrap(), 720.0)
}

fn settle(harness: &mut Harness<'_, Bench>) {
    harness.run_steps(3);
    harness.state_mut().run_edits();
    let editor = &mut harness.state_mut().editor;
    while let Some(load) = editor.next_load() {
        editor.finish_load(load.run(&|_| {}));
    }
    harness.run_steps(3);
}

fn select(harness: &mut Harness<'_, Bench>, list: &str, index: usize) {
    let editor = &mut harness.state_mut().editor;
    editor.selection = editor.scene.group(list, index).and_then(|it| it.id()).map(Selection::whole);
    harness.run_steps(3);
}

fn press(harness: &mut Harness<'_, Bench>, key: Key) {
    harness.key_press(key);
    settle(harness);
}

fn said(harness: &mut Harness<'_, Bench>) -> String {
    String::from_iter(harness.state_mut().editor.take_notices().into_iter().map(|it| it.text))
}

#[test]
fn f_frames_the_subjects_and_not_the_ground() {
    for name in ["showcase", "crowd", "lost-mirror"] {
        let mut harness = harness_of(presets::find(name).unwrap().scene().unwrap(), 720.0);
        press(&mut harness, Key::F);
        let Editor { scene, library, .. } = &harness.state().editor;
        let all = extent::of(scene, library, 0.0, None).unwrap();
        assert!(scene.camera.distance() < all.min.distance(all.max) / 5.0, "{name}: {}", scene.camera.distance());
    }
}

#[test]
fn a_dozen_added_things_stand_on_the_ground_in_view() {
    let mut harness =
        of("camera={position=[0,9,14],target=[0,5,0]}\n[[object]]\nmesh='cylinder'\nscale=[9,4,9]\nposition=[0,1,0]");
    for _ in 0..12 {
        harness.state_mut().editor.run(Command::Add("fox".into()));
        settle(&mut harness);
        let scene = &harness.state().editor.scene;
        let place = scene.objects.last().unwrap().position;
        let on_screen =
            viewport::projection::ScreenProjection::new(scene, harness.state().panel.picture).unwrap().project(place);
        assert!((place.y - 3.0).abs() < 0.02 && place.with_y(0.0).length() < 4.5, "{place}");
        assert!(harness.state().panel.picture.contains(on_screen.unwrap()));
    }
}

#[test]
fn delete_says_when_it_only_hid_a_part_and_h_hides_any_thing() {
    let mut harness = of("[[object]]\nmesh='mushroom'\n[[lamp]]\n[[emitter]]");
    for list in ["lamp", "emitter"] {
        select(&mut harness, list, 0);
        press(&mut harness, Key::H);
        assert_eq!(harness.state().editor.scene.group(list, 0).unwrap().get("visible"), Some(false.into()));
    }
    select(&mut harness, "object", 0);
    harness.state_mut().editor.selection.as_mut().unwrap().part.material = Some(0);
    press(&mut harness, Key::Delete);
    assert!(said(&mut harness).contains("hidden") && harness.state().editor.scene.objects.len() == 1);
    press(&mut harness, Key::Delete);
    assert!(harness.state().editor.scene.objects.is_empty());
}

#[test]
fn a_name_typed_at_once_after_f2_is_no_shortcut_and_spaces_are_no_name() {
    let mut harness = of("[[object]]\nname='rock'\nmesh='cube'");
    select(&mut harness, "object", 0);
    harness.state_mut().panel.outliner.search = "haze".into();
    for (typed, expected) in [(&[Key::T, Key::O, Key::P][..], "top"), (&[Key::Space, Key::Space], "top")] {
        let key =
            |key, pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
        let text = |key: Key| Event::Text(if key == Key::Space { " ".into() } else { key.name().to_lowercase() });
        let letters = typed.iter().flat_map(|it| [key(*it, true), text(*it), key(*it, false)]);
        let events = [key(Key::F2, true), key(Key::F2, false)]
            .into_iter()
            .chain(letters)
            .chain([key(Key::Enter, true), key(Key::Enter, false)]);
        harness.input_mut().events.extend(events);
        harness.run_steps(4);
        settle(&mut harness);
        let scene = &harness.state().editor.scene;
        assert!(scene.objects[0].name == expected && !scene.camera.is_orthographic(), "{}", scene.objects[0].name);
    }
    assert_eq!(said(&mut harness), "a name cannot be only spaces");
}

#[test]
fn a_number_takes_a_decimal_comma() {
    let mut harness = harness();
    harness.get_all_by_role(Role::SpinButton).filter(|it| it.rect().left() < 330.0).nth(1).unwrap().click();
    harness.run();
    harness.event(Event::Text("2,5".into()));
    harness.run();
    press(&mut harness, Key::Enter);
    assert_eq!(harness.state().editor.scene.outline.thickness, 2.5);
}

#[test]
fn another_mesh_clears_the_clip_and_the_timeline_steps_through_frames() {
    let mut harness = of("[[object]]\nmesh='fox'\nclip='wave'");
    for key in [Key::Period, Key::Period, Key::Comma] {
        press(&mut harness, key);
    }
    harness.get_by_label_contains("Frame 2 of");
    let Editor { scene, library, .. } = &mut harness.state_mut().editor;
    crate::editor::setting::set(scene, library, ("object", 0), "mesh", &"cube".into());
    settle(&mut harness);
    assert_eq!((said(&mut harness).as_str(), harness.state().editor.shown.objects[0].mesh.0.as_str()), ("", "cube"));
}

#[test]
fn c_twice_in_a_lesson_brings_its_comparison_back() {
    let mut harness = harness();
    harness.state_mut().editor.run(Command::Learn(Place::named("lost-mirror").unwrap()));
    let before = harness.state().editor.scene.clone();
    press(&mut harness, Key::C);
    assert!(harness.state().editor.scene.right.is_none());
    press(&mut harness, Key::C);
    assert_eq!(harness.state().editor.scene, before);
}

#[test]
fn what_does_not_apply_is_hidden_or_says_why() {
    let mut harness =
        harness_of(Scene::parse("[[object]]\nname='ball'\nmesh='sphere'\noutline={thickness=9}").unwrap(), 3000.0);
    harness.get_by_label_contains("ball has a thickness of its own");
    click(&mut harness, "More outline settings");
    assert!(
        harness.query_by_label("Reset outline.welded").is_some()
            && harness.query_by_label("Reset outline.glow").is_none()
    );
    click(&mut harness, "flood");
    assert!(
        harness.query_by_label("Reset outline.welded").is_none()
            && harness.query_by_label("Reset outline.glow").is_some()
    );
    click(&mut harness, "biplanar");
    assert!(harness.state().editor.scene.objects[0].triplanar.on);
}

#[test]
fn on_a_phone_every_control_and_menu_lies_within_the_screen() {
    for size in [vec2(375.0, 667.0), vec2(844.0, 390.0)] {
        let mut harness = harness();
        harness.set_size(size);
        harness.state_mut().panel.is_unfolded = true;
        for (opener, label) in [(None, "Play"), (None, "Screenshot"), (None, "Picture"), (Some("Presets"), "landscape")]
        {
            harness.run();
            opener.inspect(|it| click(&mut harness, it));
            harness.get_by_label(label).scroll_to_me();
            harness.run_steps(30);
            let rect = harness.get_by_label(label).rect();
            assert!(Rect::from_min_size(egui::Pos2::ZERO, size).contains_rect(rect), "{label} at {rect} in {size}");
        }
    }
}

#[test]
fn layers_are_reordered_and_four_can_be_painted() {
    let layers = ["a", "b", "c", "d", "e"].map(|name| format!("{{name='layer {name}',slope=[0,9]}}")).join(",");
    let scene =
        Scene::parse(&format!("triplanar.layer=[{layers}]\n[[object]]\nmesh='sphere'\ntriplanar=true")).unwrap();
    let mut harness = harness_of(scene, 2000.0);
    click(&mut harness, "Put it over the next: layer a");
    for name in ["a", "b", "c", "d", "e"] {
        let is_row = |it: &egui_kittest::Node<'_>| {
            it.accesskit_node().label().is_some_and(|it| it.starts_with(&format!("layer {name}")))
        };
        harness.get_all_by_role(Role::Button).find(is_row).unwrap().click();
        harness.run_steps(3);
        harness.get_by_label("Paint this layer").click();
        settle(&mut harness);
    }
    let layers = &harness.state().editor.scene.triplanar.layer;
    assert_eq!(Vec::from_iter(layers.iter().map(|it| it.vertex_channel())), [Some(1), Some(0), Some(2), Some(3), None]);
    assert_eq!((layers[0].name.as_str(), layers[4].mask), ("layer b", MaskSource::None));
    assert!(said(&mut harness).contains("layer e cannot be painted"));
}

/// For a file with one triangle for each material. `clips` move them all.
fn harness_with_model(
    materials: &[serde_json::Value],
    clips: &[String],
) -> (Harness<'static, Bench>, tempfile::TempDir) {
    use serde_json::json;
    let accessor =
        |count: usize, kind: &str| json!({ "bufferView": 0, "componentType": 5126, "count": count, "type": kind });
    let primitive = |material: usize| json!({ "attributes": { "POSITION": 0 }, "material": material });
    let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } });
    let clip = |name| json!({ "name": name, "samplers": [{ "input": 1, "output": 2 }], "channels": [channel] });
    let document = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "buffers": [{ "byteLength": 36, "uri": "a.bin" }], "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [accessor(3, "VEC3"), accessor(2, "SCALAR"), accessor(2, "VEC3")],
        "meshes": [{ "primitives": Vec::from_iter((0..materials.len()).map(primitive)) }],
        "materials": materials, "animations": Vec::from_iter(clips.iter().map(clip)),
    });
    let folder = tempfile::tempdir().unwrap();
    let corners = [0.0_f32, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0];
    std::fs::write(folder.path().join("a.bin"), bytemuck::cast_slice(&corners)).unwrap();
    std::fs::write(folder.path().join("a.gltf"), document.to_string()).unwrap();
    let scene = Scene::from_toml("[[object]]\nmesh='a.gltf'\noutline=true", folder.path()).unwrap();
    (harness_of(scene, 720.0), folder)
}

#[test]
fn a_long_list_of_clips_can_be_searched() {
    let clips = Vec::from_iter((0..20).map(|it| format!("Attack {it}")).chain(["Walking".into()]));
    let (mut harness, _folder) = harness_with_model(&[serde_json::json!({})], &clips);
    harness.get_by_role_and_label(Role::ComboBox, "Clip").click();
    harness.run();
    assert!(harness.query_by_label("Attack 1").is_some());
    harness.event(Event::Text("wALk".into()));
    harness.run();
    assert!(harness.query_by_label("Attack 1").is_none());
    click(&mut harness, "Walking");
    settle(&mut harness);
    assert_eq!(harness.state().editor.scene.objects[0].clip, "Walking");
    assert!(!egui::Popup::is_any_open(&harness.ctx));
}

#[test]
fn a_thicker_line_on_an_avatar_keeps_each_material_s_own_colour_or_lack_of_one() {
    let material = |name: &str, mode: &str, color: [u8; 3]| {
        let mtoon =
            serde_json::json!({ "outlineWidthMode": mode, "outlineWidthFactor": 0.01, "outlineColorFactor": color });
        serde_json::json!({ "name": name, "extensions": { "VRMC_materials_mtoon": mtoon } })
    };
    let lined = "worldCoordinates";
    let materials =
        [material("hair", lined, [1, 0, 0]), material("coat", lined, [0, 0, 1]), material("eyes", "none", [0, 1, 0])];
    let (mut harness, _folder) = harness_with_model(&materials, &[]);
    let lines = |harness: &Harness<'_, Bench>| {
        let editor = &harness.state().editor;
        let stage = crate::stage::Stage::resolve(&shot(&editor.scene, &editor.library).frame()).unwrap();
        let mut parts = Vec::from_iter(&stage.parts);
        parts.sort_by_key(|it| it.material_number);
        Vec::from_iter(parts.iter().map(|it| it.material.line.as_ref().map(|line| (line.color, line.thickness))))
    };
    let before = lines(&harness);
    raise(&mut harness, "Thickness");
    let [Some(hair), Some(coat), None] = lines(&harness)[..] else { panic!("{:?}", lines(&harness)) };
    assert_eq!([hair.0, coat.0], [glam::Vec3::X, glam::Vec3::Z]);
    assert!(hair.1 > before[0].unwrap().1 && coat.1 == hair.1);
}
