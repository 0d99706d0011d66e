//! Saves the scene, and never over work that the user has not seen.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Editor;
use super::document::SceneFile;
use crate::files::{self, Store, paths};
use crate::platform;
use crate::scene::Written;

fn with_toml_extension(path: &Path) -> PathBuf {
    paths::absolute_file(&if files::extension(path) == "toml" {
        path.into()
    } else {
        path.with_added_extension("toml")
    })
}

impl Editor {
    pub(super) fn save(&mut self) -> Result<()> {
        match self.file().map(Path::to_path_buf) {
            Some(path) => self.save_to(&path),
            None => self.save_numbered(Path::new("scene.toml")),
        }
    }

    pub(super) fn save_to(&mut self, path: &Path) -> Result<()> {
        let path = with_toml_extension(path);
        let own = self.document().file.as_ref().filter(|file| file.path == path);
        if !Store::Disk.lacks(&path)
            && !own.is_some_and(|own| Store::Disk.read_text(&path).is_ok_and(|text| text == own.text))
        {
            self.blocked_save = Some(path);
            return Ok(());
        }
        self.write(path)
    }

    pub(super) fn replace(&mut self, chosen: &Path) -> Result<()> {
        // The user agreed to the name as chosen, and not to one with an extension added.
        if files::extension(chosen) == "toml" { self.write(with_toml_extension(chosen)) } else { self.save_to(chosen) }
    }

    pub(super) fn save_numbered(&mut self, like: &Path) -> Result<()> {
        let (folder, stem) = (paths::absolute_folder(files::folder_of(like))?, like.file_stem().unwrap_or_default());
        let written = self.document().written_for(&self.scene, &folder)?;
        let path = files::write_numbered(&folder, &stem.to_string_lossy(), "toml", |out| {
            Ok(out.write_all(written.text.as_bytes())?)
        })?;
        self.mark_saved(path, written);
        Ok(())
    }

    fn write(&mut self, path: PathBuf) -> Result<()> {
        let written = self.document().written_for(&self.scene, files::folder_of(&path))?;
        files::write_atomically(&path, |out| Ok(out.write_all(written.text.as_bytes())?))?;
        self.mark_saved(path, written);
        Ok(())
    }

    fn mark_saved(&mut self, path: PathBuf, written: Written) {
        self.tell(platform::saved(&path));
        self.supersede(&path);
        let document = &mut self.documents[self.current];
        document.name = files::name_of(&path);
        document.file = Some(SceneFile { path, text: written.text.clone() });
        (document.written, document.saved) = (Some(written), Some(self.scene.clone()));
        self.recovery.forget(self.current);
        self.blocked_save = None;
    }

    /// Notes that a file no longer holds what other documents read from it.
    pub(super) fn supersede(&mut self, path: &Path) {
        for (_, document) in self.documents.iter_mut().enumerate().filter(|(number, _)| *number != self.current) {
            document.saved.take_if(|_| document.file.as_ref().is_some_and(|file| file.path == path));
        }
    }
}
