//! Puts files that were chosen for one setting, or dropped on its control, in that setting.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Editor;
use super::intake::has_extension;
use super::loading::Request;
use super::looks::Overlay;
use crate::files::{self, paths};
use crate::scene::Object;

impl Editor {
    pub(super) fn drop_on(&mut self, key: &str, mut paths: Vec<PathBuf>) -> Result<()> {
        let key = &self.with_rule_number(key);
        let first = paths.first().context("nothing was dropped")?.clone();
        let is_whole_set = |path: &PathBuf| has_extension(path, &["zip"]) || !self.library.store.is_file(path);
        match key.rsplit('.').next() {
            Some("animation") => self.use_clips(&first),
            Some("look") => self.wear_file(&first),
            Some("layer") => {
                let sets = Vec::from_iter(paths.extract_if(.., |it| is_whole_set(it)).map(|it| vec![it]));
                for set in sets.into_iter().chain([paths]).filter(|it| !it.is_empty()) {
                    self.requests.push_back(Request::AddLayer(key.into(), self.full_paths_among(set)));
                }
                Ok(())
            }
            Some("maps") if !is_whole_set(&first) => self.set_path(key, files::folder_of(&first).into()),
            Some("mesh" | "sheet") => {
                self.set_path(key, first)?;
                let index = key.split('.').nth(1).and_then(|it| it.parse::<usize>().ok());
                index.and_then(|it| self.scene.objects.get_mut(it)).into_iter().for_each(Object::forget_its_pose);
                Ok(())
            }
            _ => self.set_path(key, first),
        }
    }

    /// The controls of the selected part have no number in their keys, since it may have no rule yet.
    fn with_rule_number(&mut self, key: &str) -> String {
        let unnumbered = key.split_once(".part.").filter(|(_, rest)| !rest.starts_with(|it: char| it.is_ascii_digit()));
        let mut numbered = || {
            let ((object, rest), index) = unnumbered.zip(self.selected("object"))?;
            let (choice, model) = (self.selection?.part, self.library.model(&self.scene.objects[index])?);
            Some(format!("{object}.part.{}.{rest}", choice.own_rule(&mut self.scene.objects[index], model)))
        };
        numbered().unwrap_or_else(|| key.into())
    }

    /// Where the current object's look gives the setting, it is that object's to override.
    fn set_path(&mut self, key: &str, path: PathBuf) -> Result<()> {
        let (name, object) = (paths::as_text(&self.library.store.full_path(&path))?, self.current_object());
        let overlay = Overlay::lay(&mut self.scene, &self.library, object.filter(|_| !key.starts_with("object.")));
        let outcome = self.scene.set(key, &name.into());
        overlay.into_iter().for_each(|it| it.lift(&mut self.scene, &self.library));
        Ok(outcome?)
    }
}
