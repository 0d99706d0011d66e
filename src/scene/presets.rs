//! The scenes built into the program: presets, and the pitfalls that set a tutorial's mistake beside its fix.

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};

use super::Scene;

static ASSETS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets");

pub const DEFAULT: &str = "showcase";

/// A scene file whose opening comment is a title line and then a description.
#[derive(Clone, Debug, PartialEq)]
pub struct Preset {
    pub name: &'static str,
    pub title: &'static str,
    pub about: String,
    text: &'static str,
}

impl Preset {
    pub fn scene(&self) -> Result<Scene> {
        Scene::from_toml(self.text, "".as_ref()).with_context(|| format!("preset {}", self.name))
    }

    /// A small JPEG of it, which `scripts/pictures` draws.
    pub fn thumbnail(&self) -> Option<&'static [u8]> {
        ASSETS.get_file(format!("thumbnails/{}.jpg", self.name)).map(|file| file.contents())
    }
}

/// File names start with a number that sets the order.
pub(super) fn folder(name: &str) -> Vec<Preset> {
    let mut files: Vec<_> = ASSETS.get_dir(name).into_iter().flat_map(Dir::files).collect();
    files.sort_by_key(|file| file.path());
    let presets = files.into_iter().filter_map(|file| {
        let text = file.contents_utf8()?;
        let mut comment = text.lines().map_while(|line| line.strip_prefix("# "));
        let name = file.path().file_stem()?.to_str()?.split_once('-')?.1;
        Some(Preset { name, title: comment.next()?, about: comment.collect::<Vec<_>>().join(" "), text })
    });
    presets.collect()
}

pub fn presets() -> Vec<Preset> {
    folder("presets")
}

pub fn pitfalls() -> Vec<Preset> {
    folder("pitfalls")
}

pub fn find(name: &str) -> Option<Preset> {
    presets().into_iter().chain(pitfalls()).find(|preset| preset.name.eq_ignore_ascii_case(name))
}
