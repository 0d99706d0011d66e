//! An X server of its own, with the real window on it.

use std::io::BufRead;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::*;

pub const SCENE: &str = "[render]\nbackground='#ffffff'\n[outline]\nmode='pixels'\n[[object]]\nmesh='quad'\ntexture='corners.png'\nshading='unlit'\nposition=[0,0,1]\n[[object]]\nmesh='sphere'\nshading='unlit'\noutline=true\nposition=[0,1.3,0]\n";

pub const LAYOUT: &str = "state/shadelab.layout";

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

pub struct Desk {
    app: Option<Process>,
    _server: Process,
    display: String,
    pub lab: Lab,
    /// For the program.
    pub environment: Vec<(&'static str, std::ffi::OsString)>,
}

impl Desk {
    pub fn new() -> Self {
        let server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-noreset", "-screen", "0", "1700x1000x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let (mut server, mut number) = (Process(server.expect("scripts/test installs Xvfb")), String::new());
        std::io::BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let lab = Lab::new();
        lab.write("scene.toml", SCENE);
        // The picture then fills the window from the left panel on, at 950 x 720.
        lab.write(LAYOUT, "shows_things = false");
        Self { app: None, _server: server, display: format!(":{}", number.trim()), lab, environment: Vec::new() }
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool")
            .args(["search", "--onlyvisible", "--name", "shadelab"])
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output();
        String::from_utf8(output.expect("scripts/test installs xdotool").stdout).unwrap()
    }

    pub fn start(&mut self, arguments: &str) {
        self.app = None;
        wait_for("the old window to go", || self.xdotool("getwindowname").is_empty());
        let log = std::fs::File::create(self.lab.path("log")).unwrap();
        self.app = Some(Process(
            self.lab
                .command(arguments)
                .env("DISPLAY", &self.display)
                .envs(self.environment.clone())
                .stderr(log)
                .spawn()
                .unwrap(),
        ));
        wait_for("the window", || !self.xdotool("getwindowname").is_empty());
        self.xdotool("windowfocus --sync");
        self.screenshot();
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.lab.path("log")).unwrap()
    }

    pub fn key(&self, key: &str) {
        self.xdotool(&format!("windowfocus --sync key --window 0 {key}"));
    }

    /// Also proves that the window has handled every earlier event.
    pub fn screenshot(&self) -> Picture {
        let saved = || self.log().matches("Saved screenshots").count();
        let before = saved();
        self.key("F12");
        wait_for("a screenshot", || saved() > before);
        self.lab.picture(&format!("screenshots/{}", self.lab.names("screenshots").pop().unwrap()))
    }

    pub fn drag(&self, from: (u32, u32), to: (u32, u32)) {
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

    pub fn drop_files(&self, names: &[&str]) {
        let window = self.xdotool("getwindowgeometry").split_whitespace().nth(1).unwrap().parse().unwrap();
        let paths: Vec<_> = names.iter().map(|name| self.lab.path(name)).collect();
        crate::dropping::drop_files(&self.display, window, &paths);
    }

    pub fn until(&self, what: &str, shows: impl Fn(&Picture) -> bool) {
        wait_for(what, || shows(&self.screenshot()));
    }

    pub fn signal(&self, name: &str) {
        signal(&self.app.as_ref().unwrap().0, name);
    }

    pub fn exit_status(&mut self) -> Option<i32> {
        let app = &mut self.app.as_mut().unwrap().0;
        wait_for("the program to end", || app.try_wait().unwrap().is_some());
        app.wait().unwrap().code()
    }

    /// What the screen shows in a rectangle: its left, top, width and height.
    pub fn grab(&self, [left, top, width, height]: [u16; 4]) -> Picture {
        use x11rb::connection::Connection;
        use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};
        let (x, screen) = x11rb::connect(Some(&self.display)).unwrap();
        let asked = x.get_image(
            ImageFormat::Z_PIXMAP,
            x.setup().roots[screen].root,
            left as i16,
            top as i16,
            width,
            height,
            !0,
        );
        let rgba = asked.unwrap().reply().unwrap().data.chunks(4).flat_map(|it| [it[2], it[1], it[0], 255]).collect();
        Picture(image::RgbaImage::from_raw(width.into(), height.into(), rgba).unwrap())
    }
}

pub fn signal(process: &Child, name: &str) {
    Command::new("sh").args(["-c", &format!("kill -{name} {}", process.id())]).status().unwrap();
}
