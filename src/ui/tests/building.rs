use egui::{Pos2, vec2};
use glam::{DVec3, Vec3};

use super::*;
use crate::scene::{Color, MAX_POINTS};
use crate::ui::viewport::projection::ScreenProjection;

fn run_commands(harness: &mut Harness<'_, Bench>) {
    harness.state_mut().run_edits();
    harness.run();
}

fn drag(harness: &mut Harness<'_, Bench>, from: Pos2, to: Pos2) {
    harness.hover_at(from);
    harness.run();
    harness.drag_at(from);
    harness.run();
    for point in [from.lerp(to, 0.5), to] {
        harness.hover_at(point);
        harness.run();
    }
    harness.drop_at(to);
    harness.run();
}

fn screen(harness: &Harness<'_, Bench>) -> ScreenProjection {
    ScreenProjection::new(&harness.state().editor.scene, harness.state().panel.picture).unwrap()
}

fn with_starter(name: &str) -> Harness<'static, Bench> {
    let mut harness = harness();
    harness.set_size(vec2(1280.0, 2400.0));
    harness.run();
    click(&mut harness, "Add");
    click(&mut harness, name);
    run_commands(&mut harness);
    harness
}

#[test]
fn the_gizmo_follows_the_pointer_under_any_parent_and_projection() {
    for projection in ["perspective", "orthographic"] {
        let mut harness = harness();
        let scene = &mut harness.state_mut().editor.scene;
        for change in [
            &format!("camera.projection={projection}"),
            "object.0.rotation=[20,50,0]",
            "object.0.scale=[-2,2,2]",
            "object.1.parent=ball",
            "object.1.position=[0.2,0,0]",
        ] {
            scene.apply(&change.parse().unwrap()).unwrap();
        }
        let (id, camera) = (scene.objects[1].identity.0, scene.camera.clone());
        click(&mut harness, "quad");
        let pivot = |harness: &Harness<'_, Bench>| harness.state().editor.scene.pivot(id, 0.0).unwrap();
        let (screen, start) = (screen(&harness), pivot(&harness));
        let at = |place: DVec3, points: DVec3| screen.project(place + points * screen.point_size(place)).unwrap();

        let grabbed = start.place + DVec3::X * 60.0 * screen.point_size(start.place);
        drag(&mut harness, at(grabbed, DVec3::ZERO), at(grabbed + DVec3::X * 0.7, DVec3::ZERO));
        let moved = pivot(&harness).place;
        assert!(moved.distance(start.place + DVec3::X * 0.7) < 1e-3, "{moved}");

        harness.key_press(egui::Key::Num3);
        drag(&mut harness, at(moved, DVec3::ZERO), at(moved, DVec3::ZERO) + vec2(63.0, -63.0));
        assert_eq!(harness.state().editor.scene.objects[1].scale, Vec3::splat(2.0));

        harness.key_press(egui::Key::Num2);
        let on_ring = at(moved, DVec3::new(0.45, 0.0, 0.893) * 84.0);
        drag(&mut harness, on_ring, on_ring + vec2(44.0, 0.0));
        let turn = pivot(&harness).axes * start.axes.inverse();
        let degrees = (turn * DVec3::Z).x.asin().to_degrees();
        assert!((turn * DVec3::Y).distance(DVec3::Y) < 1e-4 && (degrees - 30.0).abs() < 3.0, "{degrees}");
        assert_eq!(harness.state().editor.scene.camera, camera);
    }
}

#[test]
fn the_middle_handle_slides_over_the_ground_unless_the_thing_is_at_eye_level() {
    for (eye_height, target_height, slides) in [(1.2, 1.2, true), (0.0, 1.0, false)] {
        let mut harness = harness();
        let scene = &mut harness.state_mut().editor.scene;
        (scene.camera.position, scene.camera.target) =
            (DVec3::new(1.8, eye_height, 5.0), DVec3::new(1.8, target_height, 0.0));
        let start = scene.objects[1].position;
        click(&mut harness, "quad");
        let middle = screen(&harness).project(start).unwrap();
        drag(&mut harness, middle, middle + vec2(-60.0, 40.0));
        let shift = harness.state().editor.scene.objects[1].position - start;
        assert!(shift.x < -0.1 && if slides { shift.y == 0.0 && shift.z > 0.1 } else { shift.y < -0.1 }, "{shift}");
    }
}

#[test]
fn the_sun_is_dragged_by_its_disc_and_on_the_dial() {
    let mut harness = harness();
    let (from, to) = (egui::pos2(700.0, 100.0), egui::pos2(1000.0, 60.0));
    harness.state_mut().editor.scene.light.direction = screen(&harness).ray(from).1.as_vec3();
    drag(&mut harness, from, to);
    let sun = |harness: &Harness<'_, Bench>| harness.state().editor.scene.light.toward_sun();
    assert!(screen(&harness).project_direction(sun(&harness).as_dvec3()).unwrap().distance(to) < 2.0);

    click(&mut harness, "Light");
    let middle = harness.get_by_label("Sun dial").rect().center();
    drag(&mut harness, middle, middle + vec2(19.0, 0.0));
    let expected = (screen(&harness).axes().x_axis.as_vec3() + Vec3::Y).normalize();
    assert!(sun(&harness).distance(expected) < 0.01, "{}", sun(&harness));
}

#[test]
fn a_row_dragged_onto_another_becomes_its_child() {
    let mut harness = harness();
    let [child, parent] = ["quad", "ball"].map(|name| harness.get_by_label(name).rect().center());
    drag(&mut harness, child, parent);
    run_commands(&mut harness);
    assert_eq!(harness.state().editor.scene.objects[1].parent, "ball");
    drag(&mut harness, child, child + vec2(0.0, 30.0));
    run_commands(&mut harness);
    assert_eq!(harness.state().editor.scene.objects[1].parent, "");
}

#[test]
fn a_setting_is_found_by_its_words_and_a_colour_is_typed_as_hex() {
    let mut harness = harness();
    harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::F);
    harness.run();
    harness.get_all_by_role(Role::TextInput).last().unwrap().type_text("Color of HAZE");
    harness.run();
    harness.get_by_label("Reset light.horizon");
    assert!(harness.query_by_label("Reset light.sky").is_none());
    harness.get_all_by_role(Role::TextInput).next().unwrap().click();
    harness.run();
    harness.get_all_by_role(Role::TextInput).next().unwrap().type_text("FF8800");
    harness.key_press(egui::Key::Enter);
    harness.run();
    assert_eq!(harness.state().editor.scene.light.horizon, Color::hex(0xff8800));
}

#[test]
fn a_built_in_flipbook_brings_its_columns_and_rows() {
    let mut harness = with_starter("sparks");
    for (texture, frames) in [("fireball", 4), ("leaf", 1)] {
        harness.get_by_role_and_label(Role::ComboBox, "Texture").click();
        harness.run();
        harness.get_by_label(texture).click_accesskit();
        harness.run();
        harness.key_press(egui::Key::Escape);
        harness.run();
        let scene = &harness.state().editor.scene;
        let sheet = scene.emitters[0].billboard.or_shared(&scene.billboard);
        assert_eq!((scene.emitters[0].texture.0.as_str(), sheet.columns, sheet.rows), (texture, frames, frames));
    }
}

#[test]
fn points_of_a_curve_are_dragged_and_added() {
    let mut harness = with_starter("fire");
    let plot = harness.get_by_label("Size curve").rect().shrink(5.0);
    let at = |age: f32, factor: f32| plot.lerp_inside(vec2(age, 1.0 - factor / 2.0));
    drag(&mut harness, at(0.2, 1.0), at(0.5, 1.6));
    drag(&mut harness, at(0.8, 1.9), at(0.1, 0.2));
    assert_eq!(harness.state().editor.scene.emitters[0].size_curve.0, [(0.0, 0.6), (0.5, 1.6), (0.5, 0.2), (1.0, 0.3)]);
}

#[test]
fn a_drag_beside_a_full_curve_moves_none_of_its_points() {
    let mut harness = with_starter("fire");
    let full = Vec::from_iter((0..MAX_POINTS).map(|index| (index as f32 / MAX_POINTS as f32, 0.25)));
    harness.state_mut().editor.scene.emitters[0].size_curve.0 = full.clone();
    harness.run();
    let plot = harness.get_by_label("Size curve").rect().shrink(5.0);
    drag(&mut harness, plot.lerp_inside(vec2(0.3, 0.1)), plot.lerp_inside(vec2(0.6, 0.4)));
    assert_eq!(harness.state().editor.scene.emitters[0].size_curve.0, full);
}

#[test]
fn nothing_reaches_past_the_panel_or_the_window() {
    let mut harness = with_starter("explosion");
    harness.set_size(vec2(1280.0, 720.0));
    harness.state_mut().editor.run(Command::Add("fire".into()));
    let right_end = |harness: &Harness<'_, Bench>, left_of: f32| {
        let boxes = harness
            .root()
            .children_recursive()
            .filter(|it| it.children().next().is_none())
            .filter_map(|it| it.accesskit_node().raw_bounds());
        boxes.filter(|it| it.x0 < f64::from(left_of) && it.width() < 900.0).map(|it| it.x1 as f32).fold(0.0, f32::max)
    };
    for page in ["Selection", "Light", "Camera", "Picture", "Look"] {
        harness.run();
        click(&mut harness, page);
        assert!(right_end(&harness, layout::LEFT_WIDTH - 10.0) <= layout::LEFT_WIDTH + 4.0, "{page}");
    }
    for opener in ["Shader", "Presets"] {
        harness.get_all_by_label(opener).next().unwrap().click();
        harness.run();
        assert!((900.0..=1280.0).contains(&right_end(&harness, 1280.0)), "{opener}");
    }
}

#[test]
fn every_preset_has_a_thumbnail() {
    let context = egui::Context::default();
    assert!(
        crate::scene::presets::presets()
            .iter()
            .all(|preset| controls::thumbnails::of_preset(&context, preset).is_some())
    );
}

#[test]
fn escape_ends_a_search_before_it_drops_the_selection_and_expressions_are_found() {
    let mut harness = with_starter("fox");
    let Bench { editor, panel, .. } = harness.state_mut();
    let load = editor.next_load().unwrap();
    editor.finish_load(load.run(&|_| {}));
    panel.outliner.search = "expression".into();
    harness.run_steps(3);
    harness.get_by_label_contains("orph targets");
    for is_selected in [true, false] {
        harness.key_press(egui::Key::Escape);
        harness.run_steps(3);
        assert_eq!(
            (harness.state().editor.selection.is_some(), harness.state().panel.outliner.search.as_str()),
            (is_selected, "")
        );
    }
}

#[test]
fn escape_closes_export_and_keeps_the_selection() {
    let mut harness = with_starter("fox");
    harness.state_mut().panel.tools.export = true;
    harness.key_press(egui::Key::Escape);
    harness.run_steps(3);
    assert!(!harness.state().panel.tools.export && harness.state().editor.selection.is_some());
}
