use std::path::Path;

use egui::Role;
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use image::RgbaImage;

mod building;
mod hands;
mod lessons;
mod looks;
mod typing;

use super::*;
use crate::asset::open::Opened;
use crate::editor::Recovery;
use crate::render::tests::{loaded, renderer, shot, still};
use crate::scene::{BillboardMode, OutlineMode, ThicknessUnit};

pub struct Bench {
    pub editor: Editor,
    pub status: Status,
    pub panel: Panel,
    pub actions: Vec<Action>,
    state_folder: Option<tempfile::TempDir>,
}

impl Bench {
    /// Carries out the edits that the panel asked for, and drops its other actions.
    fn run_edits(&mut self) {
        for action in std::mem::take(&mut self.actions) {
            if let Action::Edit(command) = action {
                self.editor.run(command);
            }
        }
    }
}

pub fn harness_for(editor: Editor, status: Status, height: f32) -> Harness<'static, Bench> {
    let mut is_styled = false;
    let show = move |ui: &mut Ui, bench: &mut Bench| {
        if !std::mem::replace(&mut is_styled, true) {
            install(ui.ctx());
        }
        let mut session =
            Session { editor: &mut bench.editor, status: &mut bench.status, shaders: &Shaders::embedded() };
        bench.actions.extend(bench.panel.show(ui, &mut session));
    };
    let bench = Bench { editor, status, panel: Panel::default(), actions: Vec::new(), state_folder: None };
    let mut harness = Harness::builder().with_size([1280.0, height]).build_ui_state(show, bench);
    harness.run_steps(3);
    harness
}

/// For an editor of `scene`, whose unsaved changes go in a folder that lasts as long as the harness.
fn harness_of(scene: Scene, height: f32) -> Harness<'static, Bench> {
    let (folder, library) = (tempfile::tempdir().unwrap(), loaded(&scene));
    let mut editor = Editor::new(Path::new(""), Opened::new(scene), library, Recovery::new(folder.path().into()));
    editor.clock.playing = false;
    let mut harness = harness_for(editor, Status::default(), height);
    harness.state_mut().state_folder = Some(folder);
    harness
}

pub fn harness() -> Harness<'static, Bench> {
    let toml = "[camera]\nposition=[2,2,4]\n[[object]]\nname='ball'\nmesh='sphere'\noutline={glow=2}\ntriplanar={albedo='letter'}\nscale=[2,2,2]\n[[object]]\nmesh='quad'\ntexture='letter'\nbillboard=true\nposition=[1.8,0,0]";
    harness_of(Scene::from_toml(toml, Path::new("")).unwrap(), 720.0)
}

pub fn click(harness: &mut Harness<'_, Bench>, label: &str) {
    harness.get_by_label(label).click();
    harness.run();
}

/// Clicks near a slider's right end.
fn raise(harness: &mut Harness<'_, Bench>, label: &str) {
    let end = harness.get_by_role_and_label(Role::Slider, label).rect().right_center() - egui::vec2(12.0, 0.0);
    harness.drag_at(end);
    harness.run();
    harness.drop_at(end);
    harness.run();
}

#[test]
fn modes_fov_and_thickness_each_change_the_picture_and_reset() {
    let (mut harness, renderer) = (harness(), renderer());
    let picture = |harness: &Harness<'_, Bench>| -> RgbaImage {
        still(&renderer, &shot(&harness.state().editor.scene, &loaded(&harness.state().editor.scene)))
    };
    let first = picture(&harness);
    for (label, key) in [
        ("FOV", "camera.fov"),
        ("Thickness", "outline.thickness"),
        ("ground", "billboard.mode"),
        ("flood", "outline.mode"),
        ("x", "triplanar.projection"),
    ] {
        if key.ends_with("fov") || key.ends_with("thickness") {
            raise(&mut harness, label)
        } else {
            click(&mut harness, label)
        }
        assert!(picture(&harness).pixels().zip(first.pixels()).filter(|(a, b)| a != b).count() > 50, "{label}");
        click(&mut harness, &format!("Reset {key}"));
        assert!(picture(&harness) == first, "{label}");
    }
}

#[test]
fn the_main_controls_show_without_scrolling() {
    let harness = harness();
    let foot = harness.get_by_label("Play").rect().top();
    let sliders = ["FOV", "Thickness"].map(|label| harness.get_by_role_and_label(Role::Slider, label));
    for control in
        ["view-plane", "fov-scaled", "biplanar"].map(|label| harness.get_by_label(label)).iter().chain(&sliders)
    {
        assert!(
            control.rect().bottom() < foot && control.rect().right() < harness.state().panel.picture.left(),
            "{:?}",
            control.accesskit_node().label()
        );
    }
}

#[test]
fn edits_to_the_right_side_become_its_overrides() {
    let mut harness = harness();
    harness.key_press(egui::Key::C);
    harness.run();
    click(&mut harness, "pixels");
    click(&mut harness, "Edit left");
    click(&mut harness, "axis");
    let scene = &harness.state().editor.scene;
    let right = scene.right_side().unwrap().unwrap();
    assert_eq!(
        (scene.outline.mode, right.outline.mode, right.billboard.mode),
        (OutlineMode::FovScaled, OutlineMode::Pixels, BillboardMode::Axis)
    );
    assert_eq!(scene.compare_labels(&right), ["outline.mode = fov-scaled", "outline.mode = pixels"]);
}

#[test]
fn a_native_thickness_keeps_its_width_when_the_mode_changes() {
    let mut harness = harness();
    (harness.state_mut().editor.scene.outline.unit, harness.state_mut().editor.scene.outline.thickness) =
        (ThicknessUnit::Native, 2.0);
    let before = harness.state().editor.scene.outline.reference_pixels(720.0);
    click(&mut harness, "world");
    assert!(
        (harness.state().editor.scene.outline.reference_pixels(720.0) - before).abs() < 1e-3
            && harness.state().editor.scene.outline.thickness < 0.1
    );
}

#[test]
fn presets_and_pitfalls_open_in_one_click() {
    let mut harness = harness();
    click(&mut harness, "Presets");
    click(&mut harness, "crowd");
    click(&mut harness, "Pitfalls");
    harness.get_by_label_contains("Outline: gaps at hard edges").click();
    harness.run();
    assert_eq!(
        harness.state().actions,
        [Command::Open(vec!["crowd".into()]), Command::Learn(Place::named("unwelded-normals").unwrap())]
            .map(Action::from)
    );
}

#[test]
fn shortcuts_are_labelled_for_the_system() {
    for (system, label) in
        [(egui::os::OperatingSystem::Mac, "Cmd+O, Cmd+S"), (egui::os::OperatingSystem::Windows, "Ctrl+O, Ctrl+S")]
    {
        let mut harness = harness();
        harness.ctx.set_os(system);
        harness.key_press(egui::Key::F1);
        harness.run();
        harness.get_by_label(label);
    }
}

#[test]
fn a_technique_that_is_switched_off_and_on_keeps_its_own_settings() {
    let mut harness = harness();
    let editor = &mut harness.state_mut().editor;
    editor.selection = Some(Selection::whole(editor.scene.objects[0].identity.0));
    let before = editor.scene.clone();
    harness.set_size(egui::vec2(1280.0, 2000.0));
    harness.run();
    for expected in [false, true] {
        harness.get_by_role_and_label(Role::CheckBox, "Outline").click();
        harness.run();
        let scene = &harness.state().editor.scene;
        assert_eq!(scene.objects[0].outline.on, expected);
        assert_eq!(Scene::parse(&scene.to_toml(Path::new("")).unwrap()).unwrap(), *scene);
    }
    assert_eq!(harness.state().editor.scene, before);
}

#[test]
fn typing_is_kept_when_another_row_is_clicked_or_the_scene_is_saved() {
    for is_saved in [false, true] {
        let mut harness = harness();
        harness.set_size(egui::vec2(1280.0, 4000.0));
        let id = harness.state().editor.scene.objects[0].identity.0;
        harness.state_mut().editor.selection = Some(Selection::whole(id));
        harness.run();
        harness.key_press(egui::Key::F2);
        harness.run();
        harness.get_by_role_and_label(Role::TextInput, "Name").type_text("balloon");
        harness.run();
        if is_saved {
            harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::S);
        } else {
            harness.get_by_label("quad").click();
        }
        harness.run();
        let expected = [Command::Rename(id, "balloon".into()).into(), Command::Save.into()];
        assert_eq!(harness.state().actions, expected[..1 + usize::from(is_saved)]);
    }
}

#[test]
fn the_world_width_is_given_at_the_models_own_size() {
    let harness = harness();
    // 3 px at 5 m and 45 degrees, on a ball that is drawn at twice its size.
    let expected = 3.0 * 10.0 * 22.5_f32.to_radians().tan() / harness.state().panel.picture.height() / 2.0;
    let label = harness.get_by_label_contains("world δ").accesskit_node().value().unwrap();
    let shown: f32 = label.split(' ').nth(3).unwrap().parse().unwrap();
    assert!((shown / expected - 1.0).abs() < 0.02, "{label}, and not {expected}");
}

#[test]
fn export_shows_what_is_not_carried_and_then_asks_for_the_pack() {
    let mut harness = harness();
    for (label, lacks_glow) in [("Export", false), ("glTF", true), ("Bevy", false)] {
        click(&mut harness, label);
        let Bench { editor, status, actions, .. } = harness.state_mut();
        let asked = actions.iter().rfind(|it| matches!(it, Action::Forecast(_)));
        let Some(Action::Forecast(order)) = asked else { panic!("{actions:?}") };
        status.forecast = Some(Ok(order.forecast(&shot(&editor.scene, &editor.library)).unwrap()));
        harness.run();
        assert_eq!(harness.query_by_label("outline.glow").is_some(), lacks_glow, "{label}");
    }
    click(&mut harness, "Write the pack");
    let order =
        PackOrder { is_addon: false, engine: crate::pack::Engine::Bevy, only: None, creases: false, folder: None };
    assert_eq!(harness.state().actions.last(), Some(&Action::Pack(order)));
}

#[test]
fn a_part_is_hidden_and_tuned_from_its_row_and_the_brush_takes_the_line_away() {
    let toml = "render.background='#ffffff'\ncamera.position=[0,0.6,2]\ncamera.target=[0,0.6,0]\n[[object]]\nmesh='mushroom'\noutline=true";
    let mut harness = harness_of(Scene::parse(toml).unwrap(), 2000.0);
    for label in ["Selection", "Parts", "Show details", "body"] {
        click(&mut harness, label);
    }
    let thickness = harness.get_all_by_role_and_label(Role::Slider, "Thickness").last().unwrap();
    thickness.set_value_accesskit(9.0);
    harness.run();
    let parts =
        "[[object.part]]\nmaterial='details'\nvisible=false\n[[object.part]]\nmaterial='body'\noutline={thickness=9}";
    assert_eq!(harness.state().editor.scene, Scene::parse(&format!("{toml}\n{parts}")).unwrap());

    harness.set_size(egui::vec2(1280.0, 720.0));
    harness.key_press(egui::Key::B);
    harness.run();
    let (renderer, picture) = (renderer(), harness.state().panel.picture);
    // The black pixels of each half of the middle row.
    let ink = |scene: &Scene| {
        let image = still(&renderer, &crate::capture::Shot::new(scene, &loaded(scene), 0.0, glam::uvec2(950, 570)));
        [0..475, 475..950].map(|half| Vec::from_iter(half.filter(|x| image[(*x, 285)].0[..3] == [0; 3])))
    };
    let [left, right] = ink(&harness.state().editor.scene);
    let on_line = picture.min + egui::vec2(left[0] as f32, 285.0);
    harness.drag_at(on_line - egui::vec2(0.0, 20.0));
    harness.run();
    harness.hover_at(on_line + egui::vec2(0.0, 20.0));
    harness.run();
    let bench = harness.state_mut();
    for action in std::mem::take(&mut bench.actions) {
        let Action::Edit(command) = action else { panic!("{action:?}") };
        bench.editor.run(command);
    }
    let [painted, untouched] = ink(&bench.editor.scene);
    assert!(
        left.len() >= 7 && painted.iter().all(|x| *x > left[0] + 20) && untouched == right,
        "{left:?} became {painted:?}"
    );
    assert_eq!(bench.editor.scene.camera, Scene::parse(toml).unwrap().camera);
}
