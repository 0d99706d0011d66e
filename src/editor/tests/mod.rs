mod keeping;
mod looks;

use std::fs;

use super::*;
use crate::asset::open;
use crate::files;

const SCENE: &str = "# My look\n\n[outline] # ink\nthickness = 5 # tuned by eye\n\n# The hero\n[[object]]\nname = 'hero'\nmesh = 'cube'\n";

struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("look.toml", SCENE);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        dunce::canonicalize(self.0.path()).unwrap().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn start(&self) -> Editor {
        let (input, mut library) = (self.path("look.toml"), Library::default());
        let opened = open::open(&input, &mut library).unwrap();
        library.load_present(&opened.scene, &|_| {}).unwrap();
        Editor::new(&input, opened, library, Recovery::new(self.path("state")))
    }

    /// As another program would.
    fn change(&self, editor: &mut Editor, text: &str) {
        self.write("look.toml", text);
        editor.notice_changes(vec![self.path("look.toml")]);
        settle(editor);
    }
}

fn settle(editor: &mut Editor) {
    while let Some(load) = editor.next_load() {
        editor.finish_load(load.run(&|_| {}));
    }
    editor.commit();
}

fn run(editor: &mut Editor, command: Command) {
    editor.run(command);
    settle(editor);
}

fn set(editor: &mut Editor, key: &str, value: &str) {
    editor.scene.apply(&crate::scene::Override::new(key, value)).unwrap();
    settle(editor);
}

fn errors(editor: &mut Editor) -> Vec<String> {
    editor.take_notices().into_iter().filter(|it| it.is_trouble()).map(|it| it.text).collect()
}

#[test]
fn saving_changes_only_the_lines_that_were_edited() {
    for (start, ending) in [("", "\n"), (files::BOM, "\r\n")] {
        let (desk, typed) = (Desk::new(), |text: &str| format!("{start}{}", text.replace('\n', ending)));
        desk.write("look.toml", &typed(SCENE));
        let mut editor = desk.start();
        run(&mut editor, Command::Save);
        assert_eq!(desk.read("look.toml"), typed(SCENE));
        set(&mut editor, "outline.thickness", "7.5");
        set(&mut editor, "object.hero.opacity", "0.5");
        run(&mut editor, Command::Save);
        assert_eq!(desk.read("look.toml"), typed(&(SCENE.replace("= 5", "= 7.5") + "opacity = 0.5\n")));
        assert!(!editor.is_unsaved() && desk.start().questions().is_empty());
    }
}

#[test]
fn comments_follow_their_objects_through_removing_and_renaming() {
    let desk = Desk::new();
    desk.write("look.toml", "# Title\n\n# First\n[[object]]\nname = 'a'\n\n# Second\n[[object]]\nname = 'b' # kept\n");
    let mut editor = desk.start();
    let [first, second] = [0, 1].map(|index| editor.scene.objects[index].identity.0);
    for command in [Command::Remove(first), Command::Rename(second, "c".into()), Command::Save] {
        run(&mut editor, command);
    }
    assert_eq!(
        desk.read("look.toml").replace("\n\n\n", "\n\n"),
        "# Title\n\n# Second\n[[object]]\nname = \"c\" # kept\n"
    );
}

#[test]
fn saving_elsewhere_keeps_the_comments_and_mends_the_paths() {
    let desk = Desk::new();
    desk.write("look.toml", "[[object]]\nmesh = 'a.obj' # mine\n");
    desk.write("copy/.keep", "");
    let mut editor = desk.start();
    run(&mut editor, Command::SaveTo(desk.path("copy/look")));
    assert_eq!(desk.read("copy/look.toml"), "[[object]]\nmesh = \"../a.obj\" # mine\n");
}

#[test]
fn saving_over_a_file_that_changed_asks_first() {
    let desk = Desk::new();
    let (mut editor, path, theirs) = (desk.start(), desk.path("look.toml"), SCENE.replace("cube", "torus"));
    set(&mut editor, "camera.fov", "60");
    desk.write("look.toml", &theirs);
    run(&mut editor, Command::Save);
    assert_eq!((editor.questions(), desk.read("look.toml")), (vec![Question::Overwrite(path.clone())], theirs.clone()));
    run(&mut editor, Command::SaveBeside(path.clone()));
    assert!(desk.read("look-001.toml").contains("fov = 60") && desk.read("look.toml") == theirs);
    run(&mut editor, Command::SaveTo(path.clone()));
    assert_eq!(desk.read("look.toml"), theirs);
    run(&mut editor, Command::Replace(path));
    assert!(desk.read("look.toml").contains("fov = 60") && editor.questions().is_empty());
}

#[test]
fn a_read_only_scene_is_not_replaced() {
    let desk = Desk::new();
    let mut permissions = fs::metadata(desk.path("look.toml")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(desk.path("look.toml"), permissions).unwrap();
    let mut editor = desk.start();
    set(&mut editor, "camera.fov", "60");
    run(&mut editor, Command::Save);
    assert!(errors(&mut editor)[0].contains("read-only") && editor.is_unsaved() && desk.read("look.toml") == SCENE);
}

#[test]
fn whatever_replaces_unsaved_edits_both_undo_and_recovery_bring_them_back() {
    let replacements: [fn(&Desk, &mut Editor); 4] = [
        |_, editor| run(editor, Command::Open(vec!["outlines".into()])),
        |desk, editor| {
            desk.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
            run(editor, Command::Open(vec![desk.path("a.obj")]))
        },
        |desk, editor| desk.change(editor, "[camera]\nfov = 20"),
        |desk, editor| {
            let mut second = desk.start();
            assert!(second.questions().is_empty(), "a running window's changes are not offered to another");
            set(&mut second, "camera.fov", "20");
            run(&mut second, Command::Save);
            desk.change(editor, &desk.read("look.toml"))
        },
    ];
    for replace in replacements {
        let desk = Desk::new();
        let mut editor = desk.start();
        set(&mut editor, "camera.fov", "77");
        replace(&desk, &mut editor);
        assert_ne!(editor.scene.camera.fov, 77.0);
        run(&mut editor, Command::Undo);
        assert!(
            editor.scene.camera.fov == 77.0 && editor.is_unsaved() && editor.file() == Some(&desk.path("look.toml"))
        );
        run(&mut editor, Command::Redo);
        set(&mut editor, "camera.fov", "88");
        drop(editor);

        let mut next = desk.start();
        let restored = [(); 2].map(|()| {
            run(&mut next, Command::Restore);
            next.scene.camera.fov
        });
        assert_eq!((restored, errors(&mut next)), ([88.0, 77.0], Vec::new()));
    }
}

#[test]
fn a_recovered_scene_keeps_its_file_and_its_comments() {
    let desk = Desk::new();
    set(&mut desk.start(), "outline.thickness", "9");
    let mut editor = desk.start();
    assert_eq!(editor.questions(), [Question::Recover { name: "look.toml".into(), others: 0 }]);
    run(&mut editor, Command::Restore);
    run(&mut editor, Command::Save);
    assert_eq!(desk.read("look.toml"), SCENE.replace("= 5", "= 9.0"));
    assert_eq!(fs::read_dir(desk.path("state")).unwrap().count(), 0);
}

#[test]
fn changes_kept_by_the_first_release_are_restored() {
    let desk = Desk::new();
    desk.write("state/unsaved-1.toml", "version = 1\n\n[camera]\nfov = 33.0\n");
    let mut editor = desk.start();
    run(&mut editor, Command::Restore);
    assert!(editor.scene.camera.fov == 33.0 && editor.is_unsaved() && editor.file().is_none());
}

#[test]
fn a_new_comment_on_disk_leaves_the_edits_in_place() {
    let desk = Desk::new();
    let mut editor = desk.start();
    set(&mut editor, "camera.fov", "77");
    desk.change(&mut editor, &SCENE.replace("My look", "Our look"));
    run(&mut editor, Command::Save);
    assert!(desk.read("look.toml").starts_with("# Our look") && desk.read("look.toml").contains("fov = 77"));
}

#[test]
fn looking_around_costs_no_redo() {
    let desk = Desk::new();
    let mut editor = desk.start();
    set(&mut editor, "camera.fov", "77");
    run(&mut editor, Command::Undo);
    set(&mut editor, "camera.position", "[3, 3, 3]");
    run(&mut editor, Command::Redo);
    assert_eq!(editor.scene.camera.fov, 77.0);
}

#[test]
fn a_missing_file_is_asked_for_and_brings_its_neighbours() {
    let desk = Desk::new();
    desk.write("look.toml", "[[object]]\nmesh = 'old/a.obj'\n[[object]]\nmesh = 'old/b.obj'\n");
    for name in ["new/a.obj", "new/b.obj"] {
        desk.write(name, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    }
    let mut editor = desk.start();
    assert_eq!(editor.questions(), [Question::Locate(desk.path("old/a.obj"))]);
    run(&mut editor, Command::Open(vec![desk.path("new/a.obj")]));
    assert!(editor.questions().is_empty() && editor.shown.objects.iter().all(|it| editor.library.model(it).is_some()));
}

#[test]
fn removing_and_renaming_keep_references_places_and_overrides() {
    let desk = Desk::new();
    desk.write(
        "look.toml",
        "object = [
            { name = 'root' },
            { name = 'arm', mesh = 'plane', parent = 'root', position = [1, 0, 0], rotation = [0, 90, 0], scale = [2, 2, 2] },
            { name = 'hand', mesh = 'cube', parent = 'arm', position = [0, 0, 1], scatter = { count = 2, on = 'arm' } },
        ]
        emitter = [{ parent = 'arm' }]
        compare.right = { 'object.hand.color' = '#ff0000' }",
    );
    let mut editor = desk.start();
    let (arm, before) = (editor.scene.objects[1].identity.0, editor.scene.hierarchy().place(2, 0.0).world_from_object);
    run(&mut editor, Command::Rename(arm, "hand".into()));
    assert!(errors(&mut editor)[0].contains("another object"));
    run(&mut editor, Command::Rename(arm, "limb".into()));
    let scene = &editor.scene;
    assert_eq!(
        [&scene.objects[2].parent, &scene.objects[2].scatter().unwrap().on, &scene.emitters[0].parent],
        ["limb"; 3]
    );
    run(&mut editor, Command::Remove(arm));
    run(&mut editor, Command::Save);
    let scene = desk.start().scene;
    assert!(
        scene.hierarchy().place(1, 0.0).world_from_object.abs_diff_eq(before, 1e-5)
            && scene.objects[1].parent == "root"
    );
    assert_eq!(scene.right_side().unwrap().unwrap().objects[1].color.to_string(), "#ff0000");
    assert!(errors(&mut editor).is_empty());
}

#[test]
fn undoing_to_a_scene_that_no_longer_loads_keeps_that_scene() {
    let desk = Desk::new();
    desk.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    desk.write("look.toml", "[[object]]\nmesh = 'a.obj'\n");
    desk.write("other.toml", "[[object]]\nmesh = 'torus'\n");
    let mut editor = desk.start();
    set(&mut editor, "camera.fov", "77");
    run(&mut editor, Command::Open(vec![desk.path("other.toml")]));
    desk.write("a.obj", "v 0 0");
    run(&mut editor, Command::Undo);
    assert!(errors(&mut editor)[0].contains("a.obj") && editor.can_redo());
    set(&mut editor, "object.0.opacity", "0.5");
    run(&mut editor, Command::Save);
    assert_eq!(desk.read("look.toml"), "[[object]]\nmesh = 'a.obj'\n\n[camera]\nfov = 77.0\n");
    set(&mut editor, "object.0.mesh", "cube");
    assert!(editor.shown == editor.scene && editor.scene.camera.fov == 77.0);
}

#[test]
fn overrides_keep_their_spelling_and_no_comment_is_lost() {
    let right = "[compare.right]\n\"object.hero.opacity\" = 0.5 # why\n# Flat\noutline.mode = 'pixels'\n";
    let (desk, own) = (Desk::new(), "\n# Inked\n[object.outline]\nthickness = 2 # thin\n\n");
    desk.write("look.toml", &format!("{SCENE}{own}{right}"));
    let mut editor = desk.start();
    editor.scene.right.as_mut().unwrap().insert("camera.fov".into(), 60.0.into());
    run(&mut editor, Command::Save);
    assert!(desk.read("look.toml").contains(right), "{}", desk.read("look.toml"));
    set(&mut editor, "object.hero.outline", "true");
    let hero = editor.scene.objects[0].identity.0;
    run(&mut editor, Command::Rename(hero, "villain".into()));
    run(&mut editor, Command::Save);
    let saved = desk.read("look.toml");
    assert!(["# why", "# Flat", "# Inked", "# thin"].iter().all(|it| saved.matches(it).count() == 1), "{saved}");
    assert!(desk.start().scene.right_side().unwrap() == editor.scene.right_side().unwrap());
}

#[test]
fn a_rows_settings_go_in_one_rule_that_narrower_ones_still_override() {
    let (mut object, mut library) = (crate::scene::Object::default(), Library::default());
    object.mesh.0 = "fox".into();
    library.load(&Scene { objects: vec![object.clone()], ..Scene::default() }, &|_| {}).unwrap();
    let model = library.model(&object).unwrap();
    let (node, material) = Choice::default().surfaces(model).next().unwrap();
    let (narrow, wide) =
        (Choice { node: Some(node), material: Some(material) }, Choice { node: Some(node), material: None });
    narrow.set(&mut object, model, "color", &"#ff0000".into()).unwrap();
    wide.set(&mut object, model, "color", &"#00ff00".into()).unwrap();
    narrow.set(&mut object, model, "visible", &false.into()).unwrap();
    assert_eq!([wide, narrow].map(|it| it.place(&object, model)), [Ok(0), Ok(1)]);
    let shown = |object: &crate::scene::Object| {
        [wide, narrow].map(|it| it.is_visible(object, model, &Matches::new(object, model)))
    };
    assert_eq!(shown(&object), [true, false]);
    for (on, expected) in [(false, [false, false]), (true, [true, false])] {
        wide.set(&mut object, model, "visible", &on.into()).unwrap();
        assert_eq!(shown(&object), expected, "hiding and showing the whole leaves its part hidden");
    }
    narrow.set(&mut object, model, "visible", &true.into()).unwrap();
    narrow.set(&mut object, model, "color", &"#00ff00".into()).unwrap();
    wide.set(&mut object, model, "color", &"#ffffff".into()).unwrap();
    assert!(object.part.0.is_empty());
}

#[test]
fn a_stroke_beside_the_silhouette_paints_it_and_is_saved_and_undone_whole() {
    let desk = Desk::new();
    desk.write("look.toml", "camera = { projection = 'orthographic', height = 4 }\n[[object]]\nmesh = 'sphere'\nscale = [2, 2, 2]\nz_up = true\nrotation = [0, 0, 90]\n");
    let mut editor = desk.start();
    // The ball reaches to x = 300, and the last point is far from it.
    for path in [[(308.0, 200.0), (308.0, 201.0)], [(290.0, 200.0), (390.0, 20.0)]] {
        let (brush, path) = (
            Brush { radius: 20.0, canvas: crate::scene::Canvas::LineWidth, value: 0.0 },
            path.map(glam::Vec2::from).into(),
        );
        editor.run(Command::Paint(Stroke { brush, path, picture: glam::Vec2::splat(400.0) }));
    }
    settle(&mut editor);
    let dabs = &editor.scene.objects[0].paint.0;
    // The picture's right is the object's -Y, which is the file's -Z.
    assert!(
        dabs[0].centre.abs_diff_eq(glam::Vec3::NEG_Z / 2.0, 0.04) && (dabs[0].radius - 0.1).abs() < 1e-3,
        "{dabs:?}"
    );
    assert!(dabs.len() < 30 && dabs.iter().all(|it| it.centre.z < -0.45), "{dabs:?}");
    editor.run(Command::Save);
    assert_eq!(desk.start().scene, editor.scene);
    editor.run(Command::Undo);
    assert!(editor.scene.objects[0].paint.0.is_empty() && editor.take_notices().iter().all(|it| !it.is_trouble()));
}

#[test]
fn the_selection_is_pointed_out_until_it_is_edited() {
    let mut editor = Desk::new().start();
    editor.selection = Some(Selection::whole(editor.scene.objects[0].identity.0));
    assert!(editor.highlighted().is_some());
    editor.scene.camera.orbit(1.0, 0.0);
    assert!(editor.highlighted().is_some());
    editor.scene.outline.thickness = 1.0;
    assert!(editor.highlighted().is_none());
}

/// Gives the selection.
fn step(editor: &mut Editor, command: Command) -> Id {
    editor.run(command);
    settle(editor);
    assert_eq!(editor.take_notices().into_iter().find(|it| it.is_trouble()), None);
    editor.selection.map_or_else(|| editor.scene.objects[0].identity.0, |it| it.id)
}

#[test]
fn every_starter_is_added_twice_duplicated_deleted_and_undone() {
    let desk = Desk::new();
    let mut editor = desk.start();
    let plain = editor.scene.clone();
    for (name, _) in crate::scene::starters::SHELVES.iter().flat_map(|shelf| shelf.starters()) {
        let first = step(&mut editor, Command::Add(name.into()));
        step(&mut editor, Command::Add(name.into()));
        let copy = step(&mut editor, Command::Duplicate(first));
        let (tree, size) = (editor.scene.tree(), editor.scene.family(first).len());
        assert_eq!((tree.len(), editor.scene.family(copy).len()), (1 + 3 * size, size), "{name}");
        assert_eq!(BTreeSet::from_iter(tree.iter().map(|it| it.name)).len(), tree.len(), "{name}");
        assert_eq!(editor.shown, Scene::parse(&editor.scene.to_toml(Path::new("")).unwrap()).unwrap());
        step(&mut editor, Command::RemoveFamily(first));
        assert_eq!(editor.scene.tree().len(), 1 + 2 * size);
        (0..4).for_each(|_| _ = step(&mut editor, Command::Undo));
        assert_eq!(editor.scene, plain, "{name}");
    }
}

#[test]
fn a_new_parent_leaves_each_kind_of_thing_in_place_and_loops_are_refused() {
    let desk = Desk::new();
    let mut editor = desk.start();
    let hero = editor.scene.objects[0].identity.0;
    let carrier = &mut editor.scene.objects[0];
    (carrier.name, carrier.position.x, carrier.rotation.z, carrier.scale) =
        (String::new(), 3.0, 40.0, glam::vec3(-2.0, 2.0, 2.0));
    for starter in ["explosion", "fire", "beam", "lamp"] {
        let id = step(&mut editor, Command::Add(starter.into()));
        let before = editor.scene.pivot(id, 0.0).unwrap().place;
        for parent in [Some(hero), None, Some(hero)] {
            step(&mut editor, Command::SetParent(id, parent));
            assert!(editor.scene.pivot(id, 0.0).unwrap().place.distance(before) < 1e-4, "{starter}");
            assert_eq!(editor.scene.family(hero).iter().any(|it| it.id == id), parent.is_some());
        }
    }
    let before = editor.scene.clone();
    editor.run(Command::SetParent(hero, Some(before.objects[1].identity.0)));
    assert!(editor.take_notices()[0].text.contains("what it carries") && editor.scene == before);
}

#[test]
fn a_dropped_model_joins_a_new_scene_and_is_offered_to_any_other() {
    let desk = Desk::new();
    desk.write("in mm.obj", "v 1000 500 0\nv 3000 500 0\nv 1000 4500 0\nf 1 2 3\n");
    let (mut editor, drop) = (desk.start(), Command::Drop(vec![desk.path("in mm.obj")]));
    let names = |editor: &Editor| Vec::from_iter(editor.scene.objects.iter().map(|it| it.name.clone())).join(", ");
    step(&mut editor, drop.clone());
    assert_eq!((names(&editor), editor.questions()), ("in mm".into(), vec![Question::Join("look.toml".into())]));
    step(&mut editor, Command::Join(true));
    assert_eq!(
        (names(&editor), editor.questions(), editor.file()),
        ("hero, in mm".into(), vec![], Some(&*desk.path("look.toml")))
    );

    for command in [Command::New, drop.clone(), drop] {
        step(&mut editor, command);
    }
    assert_eq!(names(&editor), "ground, in mm, in mm 2");
    let extent = crate::asset::extent::of(&editor.shown, &editor.library, 0.0, Some(1)).unwrap();
    assert!(extent.min.y.abs() < 1e-3 && (extent.max.y - 2.0).abs() < 1e-3 && extent.min.length() < 4.0);
}

#[test]
fn an_ignored_offer_to_join_does_not_come_back_to_undo_later_work() {
    let desk = Desk::new();
    desk.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let (mut editor, model) = (desk.start(), vec![desk.path("a.obj")]);
    for command in [Command::Drop(model.clone()), Command::New, Command::Add("lamp".into()), Command::Open(model)] {
        step(&mut editor, command);
    }
    assert_eq!(editor.questions(), []);
    step(&mut editor, Command::Join(true));
    step(&mut editor, Command::Undo);
    assert_eq!(editor.scene.lamps.len(), 1);
}

#[test]
fn building_keeps_both_sides_whole_and_every_value_in_range() {
    let desk = Desk::new();
    desk.write("look.toml", "compare.right = { 'object.hero.opacity' = 0.5 }\nobject = [{ name = 'hero', mesh = 'cube', path = [2, 0, 2], scale = [0.4, 0.4, 0.4] }, { name = 'far', position = [5e6, 0, 0] }, { mesh = 'quad', scatter = { on = 'hero' } }]");
    let mut editor = desk.start();
    let [hero, far] = [0, 1].map(|index| editor.scene.objects[index].identity.0);
    step(&mut editor, Command::Duplicate(hero));
    assert_eq!(
        [&editor.scene, &editor.scene.right_side().unwrap().unwrap()].map(|it| it.objects[3].opacity),
        [1.0, 0.5]
    );

    editor.run(Command::SetParent(far, Some(hero)));
    assert!(editor.take_notices()[0].text.contains("outside the range"));

    let lamp = step(&mut editor, Command::Add("lamp".into()));
    let before = editor.scene.pivot(lamp, 3.0).unwrap().place;
    editor.clock.time = 3.0;
    step(&mut editor, Command::SetParent(lamp, Some(hero)));
    assert!(editor.scene.pivot(lamp, 3.0).unwrap().place.distance(before) < 1e-6);
    editor.scene.move_from(&editor.scene.clone(), hero, crate::scene::Move::Scale(glam::Vec3::splat(2.0)), 0.0);
    assert_eq!(editor.scene.lamps[0].range, 16.0);

    step(&mut editor, Command::RemoveFamily(hero));
    assert!(editor.shown.lamps.is_empty() && editor.shown.right_side().unwrap().unwrap().objects[2].opacity == 0.5);
}

#[test]
fn a_folder_gives_its_nearest_model_whether_it_is_opened_or_dropped() {
    for command in [Command::Open, Command::Drop] {
        let (desk, triangle) = (Desk::new(), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        let mut editor = desk.start();
        for (added, name) in [("download/source/inner.obj", "inner.obj"), ("download/top.obj", "top.obj")] {
            desk.write(added, triangle);
            run(&mut editor, command(vec![desk.path("download")]));
            assert_eq!((errors(&mut editor), editor.document().name.as_str()), (Vec::new(), name));
        }
    }
}
