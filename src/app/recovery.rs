//! Keeps unsaved changes on disk, and finds those that earlier runs left.
//!
//! Each run has a scene file and holds a lock beside it. A file whose lock is free belongs to a run that has ended.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::asset::files;
use crate::scene::Scene;

pub struct Recovery {
    own: PathBuf,
    lock: Option<File>,
    /// Oldest first.
    left: Vec<PathBuf>,
}

impl Recovery {
    pub fn in_state_folder() -> Self {
        Self::new(dirs::state_dir().or_else(dirs::data_local_dir).unwrap_or_else(std::env::temp_dir).join("shadelab"))
    }

    pub fn new(folder: PathBuf) -> Self {
        let is_abandoned =
            |path: &PathBuf| File::open(path.with_extension("lock")).map_or(true, |lock| lock.try_lock().is_ok());
        let found = std::fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut left: Vec<PathBuf> =
            found.filter(|path| files::extension(path) == "toml").filter(is_abandoned).collect();
        left.sort();
        let now = std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        Self { own: folder.join(format!("unsaved-{now}.toml")), lock: None, left }
    }

    pub fn keep(&mut self, scene: &Scene) -> Result<()> {
        let folder = files::folder_of(&self.own);
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot keep unsaved changes in {}", folder.display()))?;
        if self.lock.is_none() {
            self.lock.insert(File::create(self.own.with_extension("lock"))?).try_lock()?;
        }
        let text = scene.to_toml(folder)?;
        files::write_atomically(&self.own, |out| Ok(out.write_all(text.as_bytes())?))
    }

    pub fn forget(&mut self) {
        self.lock = None;
        remove(&self.own);
    }

    /// The newest file that an earlier run left.
    pub fn offer(&self) -> Option<&PathBuf> {
        self.left.last()
    }

    pub fn drop_offer(&mut self) {
        self.left.pop().iter().for_each(|path| remove(path));
    }
}

fn remove(scene: &std::path::Path) {
    // A file that cannot be removed is only offered once more.
    let _ = (std::fs::remove_file(scene), std::fs::remove_file(scene.with_extension("lock")));
}
