//! The lessons of the Learn menu, from `assets/lessons`.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use glam::DVec3;
use serde::Deserialize;
use toml::{Table, Value};

use super::{Camera, Scene, presets};

/// The light and the floor that a step's own scene stands in.
const STAGE: &str = include_str!("../../assets/lessons/stage.toml");

pub static LESSONS: LazyLock<[Lesson; 4]> = LazyLock::new(|| {
    [
        include_str!("../../assets/lessons/billboards.toml"),
        include_str!("../../assets/lessons/outlines.toml"),
        include_str!("../../assets/lessons/triplanar.toml"),
        include_str!("../../assets/lessons/pitfalls.toml"),
    ]
    .map(|text| toml::from_str(text).expect("it is built in"))
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    pub title: String,
    #[serde(rename = "step")]
    pub steps: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub title: String,
    pub text: String,
    /// Functions of `shaders/lib`.
    pub code: Vec<String>,
    /// Dotted keys, or the names of [`Walk`]s.
    pub controls: Vec<String>,
    pub gauge: Option<Gauge>,
    /// The pitfall to open, in place of a scene of the step's own.
    pub pitfall: Option<String>,
    /// Changes to that pitfall.
    #[serde(default)]
    set: Table,
    #[serde(default)]
    scene: String,
    #[serde(default)]
    #[cfg_attr(not(test), expect(dead_code, reason = "a test holds the text to these"))]
    pub claims: Vec<Claim>,
}

/// A figure in a step's text, and how to measure it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(test), expect(dead_code, reason = "a test holds the text to these"))]
pub struct Claim {
    pub says: String,
    /// One of the gauge's figures.
    pub figure: String,
    /// Whether it is about a comparison's right side.
    #[serde(default)]
    pub right: bool,
    /// Where the step's controls stand.
    #[serde(default)]
    pub at: Table,
}

/// What is measured in a step's picture.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Gauge {
    Card,
    Line,
    /// How much of the picture is line.
    Ink,
    Blend,
    Normals,
}

/// A step's place among the lessons.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub lesson: usize,
    pub step: usize,
}

impl Place {
    pub fn all() -> impl Iterator<Item = Self> {
        LESSONS.iter().enumerate().flat_map(|(lesson, it)| (0..it.steps.len()).map(move |step| Self { lesson, step }))
    }

    /// The start of the lesson with this title, or the step that explains the pitfall with this name.
    pub fn named(name: &str) -> Option<Self> {
        let is_named = |own: &str| own.eq_ignore_ascii_case(name);
        Self::all().find(|it| is_named(&it.lesson().title) || it.step().pitfall.as_deref().is_some_and(is_named))
    }

    pub fn lesson(self) -> &'static Lesson {
        &LESSONS[self.lesson]
    }

    pub fn step(self) -> &'static Step {
        &self.lesson().steps[self.step]
    }

    /// So many steps on in the same lesson, if it has that step.
    pub fn moved(self, steps: isize) -> Option<Self> {
        let step = self.step.checked_add_signed(steps).filter(|step| *step < self.lesson().steps.len())?;
        Some(Self { step, ..self })
    }
}

impl Step {
    pub fn scene(&self) -> Result<Scene> {
        let Some(name) = &self.pitfall else { return Scene::parse(&format!("{}\n{STAGE}", self.scene)) };
        let mut scene = presets::find(name).with_context(|| format!("no pitfall is named {name}"))?.scene()?;
        self.set.iter().try_for_each(|(key, value)| scene.set(key, value))?;
        Ok(scene)
    }
}

/// Moves a step's control.
pub fn set_control(scene: &mut Scene, control: &str, value: &Value) -> Result<()> {
    match Walk::named(control) {
        Some(walk) => walk.set(&mut scene.camera, super::as_number(value).context("expected a number")?),
        None => scene.set(control, value)?,
    }
    Ok(())
}

/// A way of moving the camera that one slider can stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Walk {
    /// In degrees, about the vertical.
    Around,
    /// In degrees, over the horizon.
    Above,
    Distance,
    /// In metres, along X.
    Aside,
}

impl Walk {
    pub fn named(name: &str) -> Option<Self> {
        let walks =
            [("around", Self::Around), ("above", Self::Above), ("distance", Self::Distance), ("aside", Self::Aside)];
        walks.into_iter().find(|it| it.0 == name).map(|it| it.1)
    }

    pub fn get(self, camera: &Camera) -> f64 {
        let to_eye = camera.position - camera.target;
        match self {
            Self::Around => to_eye.x.atan2(to_eye.z).to_degrees(),
            Self::Above => to_eye.y.atan2(to_eye.x.hypot(to_eye.z)).to_degrees(),
            Self::Distance => to_eye.length(),
            Self::Aside => camera.target.x,
        }
    }

    fn set(self, camera: &mut Camera, value: f64) {
        let [around, above, distance, aside] = [Self::Around, Self::Above, Self::Distance, Self::Aside]
            .map(|walk| if walk == self { value } else { walk.get(camera) });
        // A hair short of the pole, so that the way round is not forgotten there.
        let (around, above) = (around.to_radians(), above.min(89.99).to_radians());
        camera.target.x = aside;
        camera.position =
            camera.target + distance * DVec3::new(around.sin() * above.cos(), above.sin(), around.cos() * above.cos());
    }
}
