use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::{LazyLock, Mutex, PoisonError};

use glam::{Vec2, Vec3, Vec4};
use image::{Rgba, RgbaImage};

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const YELLOW: [u8; 4] = [255, 255, 0, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const BLACK: [u8; 4] = [0, 0, 0, 255];
/// Pixels a metre at 5 m and 45°, in a picture 256 px tall.
pub const METRE: f32 = 61.804;

static RENDERER: LazyLock<Mutex<shadelab::Renderer>> = LazyLock::new(|| Mutex::new(shadelab::Renderer::new().unwrap()));

/// A folder for a test's files. It has `corners.png`: red, green over blue, yellow.
pub struct Lab(tempfile::TempDir);

impl Lab {
    pub fn new() -> Self {
        let lab = Self(tempfile::Builder::new().prefix("shade lab 빛 ").tempdir().unwrap());
        lab.image("corners.png", 64, 64, |x, y| [RED, GREEN, BLUE, YELLOW][(x / 32 + y / 32 * 2) as usize]);
        lab
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    pub fn image(&self, name: &str, width: u32, height: u32, texel: impl Fn(u32, u32) -> [u8; 4]) {
        RgbaImage::from_fn(width, height, |x, y| Rgba(texel(x, y))).save(self.path(name)).unwrap();
    }

    /// One `[[object]]`, on white. `settings` are overrides with semicolons between them.
    pub fn object(&self, keys: &str, settings: &str) -> shadelab::Scene {
        self.scene(&format!("[[object]]\n{}", keys.replace(';', "\n")), settings)
    }

    pub fn scene(&self, toml: &str, settings: &str) -> shadelab::Scene {
        let mut scene = shadelab::Scene::parse(toml, self.0.path()).unwrap();
        set(&mut scene, &format!("render.background=#ffffff;{settings}"));
        scene
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shadelab"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env("XDG_STATE_HOME", self.path("state"));
        command.env("XDG_RUNTIME_DIR", self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(arguments)).unwrap()
    }

    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        fails(&self.command(arguments).output().unwrap(), 1, words);
    }

    pub fn picture(&self, name: &str) -> Picture {
        Picture(image::open(self.path(name)).unwrap().into_rgba8())
    }

    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[track_caller]
pub fn fails(output: &Output, status: i32, words: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{message}");
    assert!(words.iter().all(|word| message.contains(word)) && !message.contains("panicked"), "{words:?} in {message}");
}

pub fn set(scene: &mut shadelab::Scene, settings: &str) {
    for (key, value) in settings.split(';').filter(|it| !it.trim().is_empty()).map(|it| it.split_once('=').unwrap()) {
        scene.set(key, value).unwrap();
    }
}

pub fn draw_sized(scene: &mut shadelab::Scene, width: u32, height: u32) -> Picture {
    let bytes = RENDERER.lock().unwrap_or_else(PoisonError::into_inner).render(scene, width, height);
    Picture(RgbaImage::from_raw(width, height, bytes.unwrap()).unwrap())
}

pub fn draw(mut scene: shadelab::Scene) -> Picture {
    draw_sized(&mut scene, 256, 256)
}

pub fn draw_at(mut scene: shadelab::Scene, time: f64) -> Picture {
    scene.set_time(time);
    draw(scene)
}

#[track_caller]
pub fn near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

pub fn is_like(found: [u8; 4], expected: [u8; 4]) -> bool {
    found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) < 60)
}

#[derive(PartialEq)]
pub struct Picture(pub RgbaImage);

impl Picture {
    pub fn at(&self, x: f32, y: f32) -> [u8; 4] {
        self.0[(x as u32, y as u32)].0
    }

    pub fn middle(&self) -> Vec2 {
        Vec2::new(self.0.width() as f32, self.0.height() as f32) / 2.0
    }

    pub fn centre(&self) -> [u8; 4] {
        self.at(self.middle().x, self.middle().y)
    }

    pub fn linear(&self, x: f32, y: f32) -> Vec4 {
        let decode = |it: f32| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) };
        let encoded = Vec4::from(self.at(x, y).map(f32::from)) / 255.0;
        encoded.truncate().map(decode).extend(encoded.w)
    }

    pub fn normal(&self, x: f32, y: f32) -> Vec3 {
        (Vec4::from(self.at(x, y).map(f32::from)).truncate() / 127.5 - 1.0).normalize()
    }

    pub fn places(&self, wanted: impl Fn([u8; 4]) -> bool) -> Vec<Vec2> {
        self.0
            .enumerate_pixels()
            .filter(|(_, _, pixel)| wanted(pixel.0))
            .map(|(x, y, _)| Vec2::new(x as f32, y as f32) + 0.5)
            .collect()
    }

    pub fn count(&self, color: [u8; 4]) -> f32 {
        self.places(|pixel| is_like(pixel, color)).len() as f32
    }

    #[track_caller]
    pub fn centroid(&self, color: [u8; 4]) -> Vec2 {
        let places = self.places(|pixel| is_like(pixel, color));
        assert!(!places.is_empty(), "nothing is {color:?}");
        places.iter().sum::<Vec2>() / places.len() as f32
    }

    /// The width and height of what is not white.
    pub fn extent(&self) -> Vec2 {
        let places = self.places(|pixel| pixel[..3].iter().any(|channel| *channel < 200));
        places.iter().fold(Vec2::NEG_INFINITY, |a, b| a.max(*b)) - places.iter().fold(Vec2::INFINITY, |a, b| a.min(*b))
            + 1.0
    }

    /// The width of black ink that a ray from `start` crosses, over a red surface and a white background.
    pub fn ink_along(&self, start: Vec2, direction: Vec2) -> f32 {
        let ink = |point: Vec2| {
            let (cell, share) = ((point - 0.5).floor(), (point - 0.5).fract());
            let at = |x: f32, y: f32| 1.0 - self.linear(cell.x + x, cell.y + y).x;
            (at(0.0, 0.0) * (1.0 - share.x) + at(1.0, 0.0) * share.x) * (1.0 - share.y)
                + (at(0.0, 1.0) * (1.0 - share.x) + at(1.0, 1.0) * share.x) * share.y
        };
        let ray = (0..).map(|step| start + direction.normalize() * step as f32 / 4.0);
        ray.take_while(|point| point.cmpgt(Vec2::ONE).all() && point.cmplt(self.middle() * 2.0 - 1.0).all())
            .map(ink)
            .sum::<f32>()
            / 4.0
    }

    /// The share of pixels in which a channel differs by more than 5.
    pub fn difference(&self, other: &Self) -> f32 {
        assert_eq!(self.0.dimensions(), other.0.dimensions());
        let differs = |(a, b): &(&Rgba<u8>, &Rgba<u8>)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 5);
        self.0.pixels().zip(other.0.pixels()).filter(differs).count() as f32 / self.0.pixels().len() as f32
    }

    #[track_caller]
    pub fn assert_same(&self, other: &Self) {
        assert!(self.0.pixels().any(|pixel| *pixel != self.0[(0, 0)]), "the picture is blank");
        near(self.difference(other), 0.0, 0.001);
    }

    /// Whether `corners.png` shows upright and unmirrored.
    pub fn reads_upright(&self) -> bool {
        let [red, green, blue] = [RED, GREEN, BLUE].map(|color| self.centroid(color));
        (green - red).normalize().x > 0.95 && (blue - red).normalize().y > 0.95
    }
}
