//! Drives the real window on an X server of its own.

use std::io::BufRead;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::*;

const SCENE: &str = "[render]\nbackground='#ffffff'\n[outline]\nmode='pixels'\n[[object]]\nmesh='quad'\ntexture='corners.png'\nshading='unlit'\nposition=[0,0,1]\n[[object]]\nmesh='sphere'\nshading='unlit'\noutline=true\nposition=[0,1.3,0]\n";

/// The limit only ends a test that would never finish.
pub fn wait_for(what: &str, mut is_done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_done() {
        assert!(started.elapsed() < Duration::from_secs(90), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

struct Desk {
    app: Option<Process>,
    _server: Process,
    display: String,
    lab: Lab,
}

impl Desk {
    fn new() -> Self {
        let server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-noreset", "-screen", "0", "1400x900x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let (mut server, mut number) = (Process(server.expect("scripts/test installs Xvfb")), String::new());
        std::io::BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let lab = Lab::new();
        lab.write("scene.toml", SCENE);
        Self { app: None, _server: server, display: format!(":{}", number.trim()), lab }
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool")
            .args(["search", "--onlyvisible", "--name", "shadelab"])
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output();
        String::from_utf8(output.expect("scripts/test installs xdotool").stdout).unwrap()
    }

    fn start(&mut self, arguments: &str) {
        self.app = None;
        wait_for("the old window to go", || self.xdotool("getwindowname").is_empty());
        let log = std::fs::File::create(self.lab.path("log")).unwrap();
        self.app =
            Some(Process(self.lab.command(arguments).env("DISPLAY", &self.display).stderr(log).spawn().unwrap()));
        wait_for("the window", || !self.xdotool("getwindowname").is_empty());
        self.xdotool("windowfocus --sync");
        self.screenshot();
    }

    fn log(&self) -> String {
        std::fs::read_to_string(self.lab.path("log")).unwrap()
    }

    fn key(&self, key: &str) {
        self.xdotool(&format!("windowfocus --sync key --window 0 {key}"));
    }

    /// Also proves that the window has handled every earlier event.
    fn screenshot(&self) -> Picture {
        let saved = || self.log().matches("Saved screenshots").count();
        let before = saved();
        self.key("F12");
        wait_for("a screenshot", || saved() > before);
        self.lab.picture(&format!("screenshots/{}", self.lab.names("screenshots").pop().unwrap()))
    }

    fn drag(&self, from: (u32, u32), to: (u32, u32)) {
        for step in [
            format!("mousemove --window %1 {} {}", from.0, from.1),
            "mousedown 1".into(),
            format!("mousemove --window %1 {} {}", to.0, to.1),
            "mouseup 1".into(),
        ] {
            self.xdotool(&step);
            self.screenshot();
        }
    }

    fn drop_files(&self, names: &[&str]) {
        let window = self.xdotool("getwindowgeometry").split_whitespace().nth(1).unwrap().parse().unwrap();
        let paths: Vec<_> = names.iter().map(|name| self.lab.path(name)).collect();
        crate::dropping::drop_files(&self.display, window, &paths);
    }

    fn until(&self, what: &str, shows: impl Fn(&Picture) -> bool) {
        wait_for(what, || shows(&self.screenshot()));
    }
}

#[test]
fn dragging_orbits_and_f12_saves_what_render_draws() {
    let mut desk = Desk::new();
    desk.start("scene.toml");
    assert!(desk.xdotool("getwindowgeometry").contains("1280x720"));
    let before = desk.screenshot();
    assert!(before.0.dimensions() == (950, 720) && before.reads_upright());
    desk.drag((280, 119), (600, 300));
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
    desk.drag((200, 141), (215, 141));
    let edited = desk.screenshot();
    assert!(edited.extent().y < original.extent().y * 0.7, "the FOV slider moved");
    wait_for("the changes to be kept", || desk.lab.names("state/shadelab").iter().any(|name| name.ends_with(".toml")));
    desk.start("scene.toml");
    assert!(desk.screenshot() == original);
    desk.drag((598, 693), (598, 693));
    desk.until("the restored scene", |picture| *picture == edited);
    desk.key("ctrl+s");
    wait_for("the save", || desk.log().contains("scene-001.toml"));
    desk.lab.run("render scene-001.toml --size 950x720 -o saved.png");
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
