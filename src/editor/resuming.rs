//! Lets a page go on after a reload from where it was: the scene, saved or not, its view and pose, and any lesson.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::{Clock, Editor, Recovery, recovery};
use crate::asset::Library;
use crate::files;
use crate::scene::lessons::Place;
use crate::scene::{Scene, presets};

impl Editor {
    /// From now on, keeps in `file` all that [`Editor::resume`] needs.
    pub fn keep_state_in(&mut self, file: PathBuf) {
        (self.state_file, self.kept) = (Some(file), None);
    }

    pub(super) fn keep_state(&self) -> Result<()> {
        let Some(file) = &self.state_file else { return Ok(()) };
        let (number, scene) = self.own_scene();
        let document = &self.documents[number];
        let mut header = json!({
            "preset": document.preset.as_ref().map(|it| it.name),
            "unsaved": self.recovery.path_of(number),
        });
        if let Some(Place { lesson, step }) = self.lesson() {
            header["lesson"] = json!([lesson, step, self.scene_as_seen().to_toml(files::folder_of(file))?]);
        }
        files::keep(file, &recovery::text_of(document, &scene, files::folder_of(file), header)?)
    }

    /// Its history starts here, so undo leads to nothing that the user did not do.
    pub fn resume(file: &Path, recovery: Recovery, mut library: Library) -> Result<Self> {
        let (mut document, scene, header) = recovery::read(file)?;
        let unsaved = header["unsaved"].as_str();
        library.load_present(&scene, &|_| {})?;
        document.preset = header["preset"].as_str().and_then(presets::find);
        document.saved = unsaved.is_none().then(|| scene.clone());
        let mut editor = Self::of_document(document, scene, library, recovery);
        if let Some(path) = unsaved {
            editor.recovery.take_over(path.as_ref(), 0, &editor.documents[0], &editor.scene);
        }
        let lesson = serde_json::from_value::<(usize, usize, String)>(header["lesson"].clone()).ok();
        if let Some((lesson, step, text)) = lesson
            && let Some(place) = Place::all().find(|it| *it == Place { lesson, step })
        {
            let scene = Scene::from_toml(&text, files::folder_of(file))?;
            editor.learn_in(place, scene.clone());
            editor.clock = Clock::of(&scene);
        }
        Ok(editor)
    }
}
