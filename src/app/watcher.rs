//! Reports files that change on disk. It watches folders, since editors often save by replacing a file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use notify::{EventKind, RecursiveMode, Watcher as _};

use super::jobs::{Event, Jobs};
use crate::asset::files;

pub struct Watcher {
    inner: notify::RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
}

impl Watcher {
    pub fn new(jobs: Jobs, shader_folder: Option<&Path>) -> notify::Result<Self> {
        let mut inner = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if let Some(event) = event.ok().filter(|it| matches!(it.kind, EventKind::Create(_) | EventKind::Modify(_)))
            {
                jobs.send(Event::Changed(event.paths));
            }
        })?;
        shader_folder.map(|folder| inner.watch(folder, RecursiveMode::Recursive)).transpose()?;
        Ok(Self { inner, folders: BTreeSet::new() })
    }

    pub fn follow(&mut self, paths: &BTreeSet<PathBuf>) {
        let folders: BTreeSet<PathBuf> = paths.iter().map(|path| files::folder_of(path).into()).collect();
        // A folder that cannot be watched costs only the reloading of its files.
        self.folders.difference(&folders).for_each(|old| drop(self.inner.unwatch(old)));
        folders.difference(&self.folders).for_each(|new| drop(self.inner.watch(new, RecursiveMode::NonRecursive)));
        self.folders = folders;
    }
}
