//! Drives the real window.

use crate::desk::*;
use crate::support::*;

#[test]
fn dragging_orbits_and_f12_saves_what_render_draws() {
    let mut desk = Desk::new();
    desk.start("scene.toml");
    assert!(desk.xdotool("getwindowgeometry").contains("1280x720"));
    let before = desk.screenshot();
    assert!(before.0.dimensions() == (950, 720) && before.reads_upright());
    desk.drag((280, 89), (600, 300));
    assert!(desk.screenshot() == before, "a drag that starts on the panel stays there");
    desk.drag((800, 400), (900, 400));
    let after = desk.screenshot();
    assert!(after.centroid(RED).x > before.centroid(RED).x + 50.0);
    desk.lab.run(&format!(
        "render screenshots/{} --size 950x720 -o again.png",
        desk.lab.names("screenshots").pop().unwrap()
    ));
    assert!(desk.lab.picture("again.png") == after && desk.lab.picture("screenshots/shadelab-001.png") == before);

    desk.key("ctrl+z");
    desk.until("undo", |picture| *picture == before);
    desk.key("ctrl+shift+z");
    desk.until("redo", |picture| *picture == after);
    desk.key("ctrl+r");
    wait_for("a new device", || desk.log().contains("rebuilt"));
    assert!(desk.screenshot() == after);
    desk.xdotool("windowsize --sync %1 1 1");
    desk.screenshot();
    desk.xdotool("windowsize --sync %1 730 300");
    desk.until("the new size", |picture| picture.0.dimensions() == (400, 300));
    assert!(!desk.log().contains("reported"), "{}", desk.log());
}

#[test]
fn files_and_shaders_reload_and_broken_ones_leave_the_picture() {
    let mut desk = Desk::new();
    let source = std::fs::read_to_string(project("shaders/lib/outline.wgsl")).unwrap();
    desk.lab.write("mine/lib/outline.wgsl", &source);
    desk.start("scene.toml --shaders mine --set camera.fov=50");
    let before = desk.screenshot();
    desk.lab.image("corners.png", 4, 4, |_, _| GREEN);
    desk.until("the new texture", |picture| picture.count(RED) == 0.0);
    assert_eq!(desk.screenshot().extent(), before.extent(), "the settings are kept");
    desk.lab.write("mine/lib/outline.wgsl", source.replace("outward * pixels", "outward * pixels * 4.0"));
    desk.until("the new shader", |picture| picture.count(BLACK) > 3.0 * before.count(BLACK));
    let good = desk.screenshot();
    desk.lab.write("mine/lib/outline.wgsl", "fn broken(");
    desk.lab.write("corners.png", "not a picture");
    wait_for("both errors", || desk.log().contains("corners.png") && desk.log().contains("lib/outline.wgsl:"));
    assert!(desk.screenshot() == good);
}

#[test]
fn unsaved_changes_come_back_after_a_crash_and_saving_keeps_the_picture() {
    let mut desk = Desk::new();
    desk.start("scene.toml");
    let original = desk.screenshot();
    desk.drag((200, 42), (215, 42));
    let edited = desk.screenshot();
    assert!(edited.extent().y < original.extent().y * 0.7, "the FOV slider moved");
    wait_for("the changes to be kept", || desk.lab.names("state/shadelab").iter().any(|name| name.ends_with(".toml")));
    desk.start("scene.toml");
    assert!(desk.screenshot() == original);
    desk.drag((598, 693), (598, 693));
    desk.until("the restored scene", |picture| *picture == edited);
    desk.key("ctrl+s");
    wait_for("the save", || desk.log().contains("scene.toml"));
    desk.lab.run("render scene.toml --size 950x720 -o saved.png");
    desk.lab.picture("saved.png").assert_same(&edited);
    assert_eq!(desk.lab.names("state/shadelab"), [""; 0]);
}

#[test]
fn a_dropped_model_opens_a_dropped_texture_set_covers_it_and_a_bad_file_leaves_both() {
    let mut desk = Desk::new();
    desk.start("scene.toml");
    desk.lab.write("내 모델.OBJ", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    desk.drop_files(&["내 모델.OBJ"]);
    desk.until("the model", |picture| picture.count(RED) == 0.0);
    let magenta = |picture: &Picture| picture.places(|[r, g, b, _]| r.min(b) / 2 > g).len();
    assert_eq!(magenta(&desk.screenshot()), 0);
    desk.lab.image("Paint_Color.png", 4, 4, |_, _| [255, 0, 255, 255]);
    desk.lab.image("Paint_Roughness.png", 4, 4, |_, _| WHITE);
    desk.drop_files(&["Paint_Color.png", "Paint_Roughness.png"]);
    desk.until("the texture set", |picture| magenta(picture) > 5000);
    let textured = desk.screenshot();
    desk.lab.write("broken.glb", "glTF");
    desk.drop_files(&["broken.glb"]);
    wait_for("the message", || desk.log().contains("broken.glb"));
    assert!(desk.screenshot() == textured);
}

#[test]
fn dragging_the_divider_shows_more_of_one_side() {
    let mut desk = Desk::new();
    desk.lab.write("scene.toml", format!("{SCENE}[compare.right]\n'render.background'='#ff00ff'\n"));
    desk.start("scene.toml");
    let divider = |picture: Picture| (0..950).position(|x| picture.at(x as f32, 700.0) != WHITE).unwrap() as f32;
    near(divider(desk.screenshot()), 475.0, 2.0);
    desk.drag((330 + 475, 600), (330 + 200, 600));
    near(divider(desk.screenshot()), 200.0, 2.0);
}

#[test]
fn a_scaled_display_shows_the_pictures_own_pixels() {
    let mut desk = Desk::new();
    for scale in ["1.25", "1.1"] {
        desk.environment = vec![("WINIT_X11_SCALE_FACTOR", scale.into())];
        desk.start("scene.toml");
        let (picture, window_width) = (desk.screenshot(), (1280.0 * scale.parse::<f32>().unwrap()).round() as u16);
        // Messages lie over the foot of the picture.
        let (width, height) = (picture.0.width() as u16, 600);
        let expected = Picture(image::imageops::crop_imm(&picture.0, 0, 0, width.into(), height.into()).to_image());
        wait_for("a sharp picture", || {
            desk.grab([window_width - width, 0, width, height]).difference(&expected) == 0.0
        });
    }
}

#[test]
fn a_request_to_terminate_keeps_the_edit_that_is_still_being_dragged() {
    let mut desk = Desk::new();
    desk.start("scene.toml");
    for step in ["mousemove --window %1 215 42", "mousedown 1"] {
        desk.xdotool(step);
        desk.screenshot();
    }
    assert!(desk.lab.names("state/shadelab").is_empty());
    desk.signal("TERM");
    assert_eq!(desk.exit_status(), Some(0));
    let kept = desk.lab.names("state/shadelab").pop().unwrap();
    assert!(std::fs::read_to_string(desk.lab.path("state/shadelab").join(kept)).unwrap().contains("fov = "));
}

#[test]
fn a_screenshot_whose_texture_has_gone_opens_and_takes_it_when_dropped() {
    let mut desk = Desk::new();
    desk.lab.run("render scene.toml --size 64x64 -o shot.png");
    desk.lab.write("elsewhere/corners.png", std::fs::read(desk.lab.path("corners.png")).unwrap());
    std::fs::remove_file(desk.lab.path("corners.png")).unwrap();
    desk.start("shot.png");
    assert_eq!(desk.screenshot().count(RED), 0.0);
    desk.drop_files(&["elsewhere/corners.png"]);
    desk.until("the texture", |picture| picture.count(RED) > 1000.0 && picture.count(BLACK) > 100.0);
}

#[test]
fn a_key_that_changes_its_meaning_while_it_is_down_stops_neither_undo_nor_autosave() {
    let mut desk = Desk::new();
    desk.start("scene.toml");
    desk.drag((805, 400), (805, 400));
    desk.key("F2");
    desk.screenshot();
    desk.xdotool("type --window 0 rock");
    desk.xdotool("keydown --window 0 Shift_L keydown --window 0 47 keyup --window 0 Shift_L keyup --window 0 47");
    desk.key("Return ctrl+d ctrl+d");
    let kept = || {
        let names = desk.lab.names("state/shadelab").into_iter().filter(|name| name.ends_with(".toml"));
        let text = String::from_iter(
            names.flat_map(|name| std::fs::read_to_string(desk.lab.path("state/shadelab").join(name))),
        );
        text.matches("\nname = \"rock:").count()
    };
    for copies in [3, 2, 1, 0] {
        wait_for(&format!("{copies} rocks to be kept"), || kept() == copies);
        desk.key("ctrl+z");
    }
}

#[test]
fn each_export_has_a_folder_of_its_own_and_none_lacks_a_model() {
    let mut desk = Desk::new();
    desk.lab.write("lacking.toml", "[[object]]\nmesh = 'gone.glb'\n[[object]]\nmesh = 'cube'\n");
    let export = |desk: &Desk, button: (u32, u32)| [(270, 15), button].map(|place| desk.drag(place, place));
    for expected in [&["godot-001"][..], &["godot-001", "godot-002"]] {
        desk.start("scene.toml");
        export(&desk, (975, 307));
        wait_for("the pack", || desk.log().contains("Packed for Godot"));
        assert_eq!(desk.lab.names("exports"), expected);
    }
    desk.start("lacking.toml");
    export(&desk, (975, 298));
    wait_for("the refusal", || desk.log().contains("gone.glb is missing"));
    assert_eq!(desk.lab.names("exports").len(), 2);
}

#[test]
fn the_gallery_shows_each_look_on_the_model_and_a_click_puts_one_on() {
    let mut desk = Desk::new();
    desk.lab.write("ball.toml", "[[object]]\nmesh = 'sphere'\nscale = [2, 2, 2]");
    desk.start("ball.toml");
    desk.key("k");
    let is_blue = |[red, _, blue, _]: [u8; 4]| blue > 120 && red < 70;
    let blueprint = (1080, 300);
    wait_for("its tile", || is_blue(desk.grab([blueprint.0 as u16, blueprint.1 as u16, 2, 2]).centre()));
    assert!(!is_blue(desk.screenshot().centre()));
    desk.drag(blueprint, blueprint);
    desk.until("the look", |picture| is_blue(picture.centre()));
}

#[test]
fn the_sheet_window_plays_its_preview_and_writes_the_sheet() {
    let mut desk = Desk::new();
    desk.lab.write("hero.toml", "render.shadows = false\n[[object]]\nname = 'Hero'\nmesh = 'mushroom'");
    desk.start("hero.toml");
    for place in [(218, 15), (250, 66)] {
        desk.drag(place, place);
    }
    let preview = || desk.grab([930, 200, 330, 150]);
    wait_for("the preview", || preview().count([235, 70, 65, 255]) > 3000.0);
    let first = preview();
    wait_for("another frame", || preview() != first);
    desk.drag((980, 370), (980, 370));
    wait_for("the sheet", || desk.log().contains("Wrote the sheet"));
    assert_eq!(desk.lab.picture("exports/sheet-001/hero.png").0.dimensions(), (1024, 1024));
}

#[test]
fn each_panel_is_resized_by_its_edge_and_the_next_run_remembers() {
    let mut desk = Desk::new();
    std::fs::remove_file(desk.lab.path(LAYOUT)).unwrap();
    desk.start("scene.toml");
    assert_eq!(desk.screenshot().0.dimensions(), (950, 570));
    desk.drag((328, 400), (300, 400));
    desk.drag((700, 572), (700, 500));
    desk.start("scene.toml");
    assert_eq!(desk.screenshot().0.dimensions(), (980, 500));
    desk.key("n");
    assert_eq!(desk.screenshot().0.dimensions(), (980, 720));
}

#[test]
fn one_click_on_a_sliders_track_moves_it() {
    let mut desk = Desk::new();
    desk.start("scene.toml");
    let before = desk.screenshot();
    desk.xdotool("mousemove --window %1 215 42 click 1");
    desk.until("a wider view", |picture| picture.extent().y < before.extent().y * 0.7);
}

#[test]
fn a_set_dropped_on_the_list_is_a_layer_that_can_be_painted() {
    let mut desk = Desk::new();
    std::fs::remove_file(desk.lab.path(LAYOUT)).unwrap();
    desk.lab.write("moss/licence.txt", "");
    desk.lab.image("moss/Moss_Color.png", 4, 4, |_, _| GREEN);
    desk.lab.write(
        "ball.toml",
        "[[object]]\nmesh='sphere'\nscale=[3,3,3]\nshading='unlit'\ncolor='#ffff00'\ntriplanar=true",
    );
    desk.start("ball.toml");
    desk.xdotool("mousemove --window %1 250 520");
    desk.drop_files(&["moss"]);
    desk.until("moss on top", |picture| picture.count(GREEN) > 1000.0 && picture.centre() == YELLOW);
    desk.drag((60, 602), (60, 602));
    desk.until("no moss", |picture| picture.count(GREEN) == 0.0);
    desk.drag((780, 285), (830, 285));
    desk.until("the stroke", |picture| picture.centre() == GREEN);
    desk.key("ctrl+z");
    desk.until("undo", |picture| picture.count(GREEN) == 0.0);
}

#[test]
fn a_model_stands_on_a_floor_in_the_window_alone() {
    let mut desk = Desk::new();
    desk.lab.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    desk.start("a.obj");
    let staged = desk.screenshot();
    let draw = |more: &str| {
        desk.lab.run(&format!("render screenshots/shadelab-001.png --size 950x720 -o a.png {more}"));
        desk.lab.picture("a.png")
    };
    let (clear, bare) = ("--set render.background=transparent", "--set render.floor=false");
    assert!(draw("") == staged && draw(bare).difference(&staged) > 0.1);
    assert!(draw(clear) == draw(&format!("{clear} {bare}")));
    desk.lab.run("pack screenshots/shadelab-001.png --engine gltf -o packed --set object.0.outline=false");
    assert_eq!(desk.lab.json("info packed/scene.glb --json")["triangles"], 4);
}
