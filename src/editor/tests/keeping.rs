//! What was done stays done: through saves, drops and reloads.

use super::*;

const TRIANGLE: &str = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

impl Desk {
    fn image(&self, name: &str, red: u8) {
        self.write(name, "");
        image::RgbImage::from_pixel(8, 8, [red, 0, 0].into()).save(self.path(name)).unwrap();
    }

    fn drop_on(&self, editor: &mut Editor, names: &[&str]) {
        run(editor, Command::Drop(names.iter().map(|name| self.path(name)).collect()));
    }
}

/// The red of the first object's own colour map.
fn red_of(editor: &Editor) -> Option<u8> {
    let model = editor.library.model(&editor.shown.objects[0])?;
    Some(model.used_materials().next()?.textures[0].as_ref()?.image.pixels[(0, 0)][0])
}

#[test]
fn what_undo_brings_back_after_a_save_has_its_comments() {
    let desk = Desk::new();
    let mut editor = desk.start();
    let hero = editor.scene.objects[0].identity.0;
    set(&mut editor, "outline.thickness", "3");
    for command in [Command::RemoveFamily(hero), Command::Save, Command::Undo, Command::Save] {
        run(&mut editor, command);
    }
    assert!(desk.read("look.toml").contains("# The hero\n[[object]]\nname = 'hero'"));
    [Command::Undo, Command::Save].into_iter().for_each(|command| run(&mut editor, command));
    assert_eq!(desk.read("look.toml"), SCENE);
}

#[test]
fn a_path_through_a_link_is_saved_as_it_was_typed() {
    let desk = Desk::new();
    desk.write("disk/v2/a.obj", TRIANGLE);
    desk.write("copy/.keep", "");
    std::os::unix::fs::symlink(desk.path("disk/v2"), desk.path("current")).unwrap();
    desk.write("look.toml", "[[object]]\nmesh = 'current/a.obj'\n");
    let mut editor = desk.start();
    set(&mut editor, "camera.fov", "60");
    drop(editor);
    let mut editor = desk.start();
    [Command::Restore, Command::Save].into_iter().for_each(|command| run(&mut editor, command));
    assert!(desk.read("look.toml").contains("mesh = 'current/a.obj'") && desk.read("look.toml").contains("60"));
    run(&mut editor, Command::SaveTo(desk.path("copy/look")));
    assert!(desk.read("copy/look.toml").contains("\"../current/a.obj\""));
    run(&mut editor, Command::Open(vec![desk.path("current/a.obj")]));
    for (name, expected) in [("fresh.toml", "\"current/a.obj\""), ("current/beside.toml", "\"a.obj\"")] {
        run(&mut editor, Command::SaveTo(desk.path(name)));
        assert!(desk.read(name).contains(expected), "{}", desk.read(name));
    }
}

#[test]
fn a_paused_scene_opens_at_that_moment_and_a_playing_one_plays() {
    let desk = Desk::new();
    for time in [0.6, 0.0] {
        let mut editor = desk.start();
        (editor.clock.time, editor.clock.playing) = (time, false);
        assert!(!editor.is_unsaved());
        run(&mut editor, Command::Save);
        assert_eq!(desk.start().clock, Clock { time, speed: 1.0, playing: false });
    }
    let mut editor = desk.start();
    editor.clock.playing = true;
    run(&mut editor, Command::Save);
    assert_eq!(desk.read("look.toml"), SCENE);
}

#[test]
fn a_reload_keeps_the_scene_the_view_the_pose_and_the_lesson_and_leaves_nothing_to_undo() {
    let desk = Desk::new();
    desk.write("a.obj", TRIANGLE);
    let reload = |editor: Editor| {
        drop(editor);
        let mut editor =
            Editor::resume(&desk.path("page"), Recovery::new(desk.path("state")), Default::default()).unwrap();
        editor.keep_state_in(desk.path("page"));
        settle(&mut editor);
        editor
    };
    let mut editor = desk.start();
    editor.keep_state_in(desk.path("page"));
    run(&mut editor, Command::New);
    (editor.clock.time, editor.clock.playing) = (0.6, false);
    set(&mut editor, "camera.position", "[3, 4, 5]");
    let (scene, mut editor) = (editor.scene_as_seen(), reload(editor));
    assert!(editor.scene_as_seen() == scene && !editor.is_unsaved() && !editor.can_undo());
    desk.drop_on(&mut editor, &["a.obj"]);
    assert_eq!(editor.scene.objects.len(), scene.objects.len() + 1, "it still takes dropped models");

    let (scene, place) = (editor.scene_as_seen(), Place { lesson: 1, step: 2 });
    run(&mut editor, Command::Learn(place));
    set(&mut editor, "outline.thickness", "11");
    let mut editor = reload(reload(editor));
    assert_eq!((editor.lesson(), editor.scene.outline.thickness), (Some(place), 11.0));
    run(&mut editor, Command::LeaveLesson);
    assert!(editor.scene_as_seen() == scene && editor.is_unsaved() && editor.questions().is_empty());
}

#[test]
fn a_dropped_file_goes_to_whatever_uses_or_lacks_its_name() {
    let desk = Desk::new();
    desk.write("first/hero.obj", TRIANGLE);
    desk.write("second/A.MTL", "newmtl a\nmap_Kd maps/Skin_Color.png\n");
    let mut editor = desk.start();
    desk.drop_on(&mut editor, &["first/hero.obj"]);
    set(&mut editor, "outline.thickness", "9");
    desk.drop_on(&mut editor, &["second/A.MTL"]);
    assert_eq!(red_of(&editor), None);
    for (name, red) in [("third/skin_color.png", 10), ("fourth/Skin_Color.png", 20)] {
        desk.image(name, red);
        desk.drop_on(&mut editor, &[name]);
        assert_eq!(red_of(&editor), Some(red));
    }
    editor.take_notices();
    let whole = fs::read(desk.path("third/skin_color.png")).unwrap();
    fs::write(desk.path("second/Skin_Color.png"), &whole[..whole.len() / 2]).unwrap();
    desk.drop_on(&mut editor, &["second/Skin_Color.png"]);
    assert!(errors(&mut editor)[0].contains("cut short") && red_of(&editor) == Some(20));

    desk.write("fifth/hero.obj", &format!("{TRIANGLE}f 3/1 2/1 1/1\n"));
    desk.drop_on(&mut editor, &["fifth/hero.obj"]);
    let triangles = |editor: &Editor| editor.library.model(&editor.scene.objects[0]).unwrap().triangles();
    assert_eq!((triangles(&editor), red_of(&editor), editor.scene.outline.thickness), (2, Some(20), 9.0));
    assert!(!editor.scene.objects[0].triplanar.on);
    run(&mut editor, Command::Replace(desk.path("look.toml")));
    assert_eq!(red_of(&desk.start()), Some(20));
    [Command::Undo, Command::Undo].into_iter().for_each(|command| run(&mut editor, command));
    assert_eq!((triangles(&editor), red_of(&editor)), (1, Some(10)));
}

#[test]
fn a_model_that_lacks_its_buffer_opens_once_that_is_dropped() {
    let desk = Desk::new();
    let model = serde_json::json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "the%20mesh.bin", "byteLength": 36 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": [{ "mesh": 0 }],
    });
    desk.write("first/a.gltf", &model.to_string());
    desk.write("second/the mesh.bin", "");
    fs::write(desk.path("second/the mesh.bin"), bytemuck::bytes_of(&glam::Mat3::IDENTITY)).unwrap();
    desk.write("lacking.toml", "[[object]]\nmesh = 'first/a.gltf'\n");
    for first in ["first/a.gltf", "lacking.toml"] {
        let mut editor = desk.start();
        desk.drop_on(&mut editor, &[first]);
        assert_eq!(editor.questions()[0], Question::Locate(desk.path("first/the mesh.bin")));
        desk.drop_on(&mut editor, &["second/the mesh.bin"]);
        assert!(editor.scene.objects[0].mesh.0.ends_with("a.gltf") && editor.library.missing().is_empty());
    }
}

#[test]
fn a_scene_takes_the_model_that_is_dropped_with_it_whatever_folder_it_names() {
    let desk = Desk::new();
    desk.write("down/scene.toml", "[[object]]\nmesh = 'set 2/hero.obj'\n");
    desk.write("down/hero.obj", TRIANGLE);
    let mut editor = desk.start();
    desk.drop_on(&mut editor, &["down/scene.toml", "down/hero.obj"]);
    assert!(editor.library.model(&editor.shown.objects[0]).is_some() && editor.questions().is_empty());
}

#[test]
fn a_dropped_set_fills_the_slots_with_their_channels_and_names_the_rest() {
    let desk = Desk::new();
    let names = ["set/rock_diff_1k.png", "set/rock_arm_1k.png", "set/rock_nor_dx_1k.png", "set/rock_spec_1k.png"];
    names.iter().for_each(|name| desk.image(name, 50));
    let mut editor = desk.start();
    desk.drop_on(&mut editor, &["set"]);
    let maps = &editor.scene.triplanar;
    assert!(maps.occlusion.0.ends_with("rock_arm_1k.png#r") && maps.green_down && editor.scene.objects[0].triplanar.on);
    assert_eq!(errors(&mut editor), ["no slot is filled by rock_spec_1k.png"]);
    run(&mut editor, Command::Save);
    assert!(desk.read("look.toml").contains("occlusion = \"set/rock_arm_1k.png#r\""));
    assert!(desk.start().library.missing().is_empty());
}

#[test]
fn a_part_with_a_star_in_its_name_is_hidden_alone() {
    let desk = Desk::new();
    let faces = ["Cu*", "Cube"].map(|name| format!("usemtl {name}\nf 1 2 3\n")).concat();
    desk.write("a.obj", &format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{faces}"));
    let mut editor = desk.start();
    desk.drop_on(&mut editor, &["a.obj"]);
    let (model, id) =
        (editor.library.model(&editor.scene.objects[0]).unwrap().clone(), editor.scene.objects[0].identity.0);
    let rows = Vec::from_iter(parts::tree(&model).into_iter().map(|it| it.choice));
    let starred = Vec::from_iter(rows.iter().copied().filter(|it| it.names(&model).contains(&"Cu*")));
    assert_eq!(starred.len(), 1);
    for part in starred {
        editor.selection = Some(Selection { id, part });
        for hidden in [1, 0] {
            run(&mut editor, Command::HideOrShow);
            let object = &editor.scene.objects[0];
            let is_hidden = |it: &&Choice| !it.is_visible(object, &model, &Matches::new(object, &model));
            assert_eq!(rows.iter().filter(is_hidden).count(), hidden);
        }
    }
}
