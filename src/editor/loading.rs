//! Opens files and loads what edits call for, one load at a time, while the last good scene is still shown.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::document::Document;
use super::{Clock, Editor, Notice, building, intake, recovery};
use crate::asset::{Library, OnlyClips, open, supply};
use crate::files::{self, Missing};
use crate::scene::{Scene, Written, starters};

#[derive(Clone, PartialEq)]
pub enum Request {
    /// With the files that may be among those that it lacks.
    Open(PathBuf, Vec<PathBuf>),
    New,
    /// A model that is to join the scene.
    Add(PathBuf, Vec<PathBuf>),
    /// Files that take the place of any of their names that the scene uses or lacks.
    Replace(Vec<PathBuf>),
    /// The maps of a texture set, or its zip.
    UseMaps(Vec<PathBuf>),
    /// The same, for one more layer in the list that has this key.
    AddLayer(String, Vec<PathBuf>),
    /// An earlier run's unsaved changes.
    Recover(PathBuf),
    /// The open scene's own file has changed.
    Reread(PathBuf),
    /// Loads what the edited scene lacks, and reads these files again.
    Cover(Vec<PathBuf>),
}

/// Slow work that needs nothing of the editor, so it can run on any thread.
#[derive(Clone)]
pub struct Load {
    request: Request,
    /// The scene as it was when the load began, and its document.
    asked: Scene,
    document: usize,
    /// The current object then.
    object: Option<usize>,
    library: Library,
}

pub struct Loaded {
    load: Load,
    outcome: Result<Read>,
}

struct Read {
    scene: Scene,
    notices: Vec<Notice>,
    /// `None` when the scene is the one that was being edited, or holds what is to be added to it.
    document: Option<Document>,
}

impl Load {
    pub fn reads_files(&self) -> bool {
        self.request != Request::Cover(Vec::new()) || !self.library.has_files_of(&self.asked)
    }

    /// `report` hears each file's name as it starts.
    pub fn run(mut self, report: &(dyn Fn(&str) + Sync)) -> Loaded {
        let outcome = crate::panics::caught(|| self.read(report)).unwrap_or_else(|panic| Err(anyhow!(panic)));
        Loaded { load: self, outcome }
    }

    pub async fn run_without_stalling(self, report: &(dyn Fn(&str) + Sync)) -> Loaded {
        self.library.without_stalling(|library| Self { library, ..self.clone() }.run(report)).await
    }

    fn read(&mut self, report: &(dyn Fn(&str) + Sync)) -> Result<Read> {
        let (mut scene, mut notices, mut along) = (self.asked.clone(), Vec::new(), &[][..]);
        let mut open = |path: &PathBuf, along: &[PathBuf]| {
            report(&path.to_string_lossy());
            let mut opened = open::open_with(path, along, &mut self.library)?;
            open::stage_for_window(path, &mut opened.scene, &self.library)?;
            anyhow::Ok((opened.scene.clone(), Document::new(path, opened)))
        };
        let opened = match &self.request {
            Request::Open(path, own) => {
                along = own;
                Some(open(path, own)?)
            }
            Request::Reread(path) => Some(open(path, &[])?),
            Request::New => {
                let scene = starters::new_scene()?;
                let document = Document::new("a new scene".as_ref(), open::Opened::new(scene.clone()));
                Some((scene, Document { is_built_here: true, ..document }))
            }
            Request::Recover(path) => Some(recovery::read(path).map(|(document, scene, _)| (scene, document))?),
            Request::Add(path, along) => {
                report(&path.to_string_lossy());
                let objects = building::standing_model(path, along, &self.asked, &mut self.library)?;
                return Ok(Read { scene: Scene { objects, ..Scene::default() }, notices, document: None });
            }
            Request::Replace(files) => {
                notices = intake::replace_files(&mut scene, &mut self.library, files, report)?;
                None
            }
            Request::UseMaps(files) => {
                notices = intake::use_maps(&mut scene, &self.library, files, self.object)?;
                None
            }
            Request::AddLayer(key, files) => {
                notices = intake::add_layer(&mut scene, &self.library, key, files, self.object)?;
                None
            }
            Request::Cover(stale) => {
                stale.iter().for_each(|path| self.library.forget(path));
                None
            }
        };
        let (own, document) = opened.unzip();
        let mut scene = own.unwrap_or(scene);
        supply::fill_gaps(&mut scene, &mut self.library, along, report)?;
        Ok(Read { scene, notices, document })
    }
}

impl Editor {
    /// Takes files that have changed on disk.
    pub fn notice_changes(&mut self, mut changed: Vec<PathBuf>) {
        let own = self.file().map(PathBuf::from);
        let is_own = |path: &mut PathBuf| {
            own.as_ref().is_some_and(|own| own == path || same_file::is_same_file(own, path).unwrap_or(false))
        };
        let has_own_changed = changed.extract_if(.., is_own).count() > 0;
        self.requests.extend((!changed.is_empty()).then_some(Request::Cover(changed)));
        self.requests.extend(own.filter(|_| has_own_changed).map(Request::Reread));
    }

    /// Shows the edited scene if it can be drawn now, and gives the load that is due, unless one is running.
    pub fn next_load(&mut self) -> Option<Load> {
        if self.scene == self.shown {
            self.shown_document = self.current;
        } else if self.library.covers(&self.scene) {
            self.show(self.scene.clone());
        }
        if self.is_loading {
            return None;
        }
        let is_lacking = self.scene != self.shown && self.unloadable.as_ref() != Some(&self.scene);
        let request = self.requests.pop_front().or_else(|| is_lacking.then(|| Request::Cover(Vec::new())))?;
        self.is_loading = true;
        let (asked, object, library) = (self.scene.clone(), self.current_object(), self.library.clone());
        Some(Load { request, asked, document: self.current, object, library })
    }

    pub fn finish_load(&mut self, Loaded { load, outcome }: Loaded) {
        self.is_loading = false;
        let Read { scene, notices, document } = match outcome {
            Ok(read) => read,
            Err(error) => {
                if let (Request::Open(path, _) | Request::Add(path, _), true) = (&load.request, error.is::<OnlyClips>())
                    && self.use_clips(path).is_ok()
                {
                    return;
                }
                if matches!(load.request, Request::Cover(_)) && self.scene == load.asked {
                    self.give_up_on_scene();
                }
                if let (Request::Open(..) | Request::Add(..), Some(it)) =
                    (&load.request, error.downcast_ref::<Missing>())
                {
                    self.awaited = Some((load.request, it.path.clone()));
                }
                return self.report(Err(error));
            }
        };
        match (load.request, document) {
            (Request::Reread(path), Some(document)) => {
                if self.file() != Some(&path) || !self.reread(document, scene.clone()) {
                    return;
                }
            }
            (request, Some(document)) => {
                self.switch_to(document, scene.clone());
                self.clock = Clock::of(&scene);
                if let Request::Recover(path) = request {
                    self.recovery.take_over(&path, self.current, &self.documents[self.current], &self.scene);
                }
            }
            (_, None) if load.document != self.current => return,
            (request @ (Request::Replace(_) | Request::UseMaps(_) | Request::AddLayer(..)), None) => {
                // If it was edited meanwhile, the change is made again on top of that.
                if !self.scene.is_same_but_for_view(&load.asked) {
                    return self.requests.push_front(request);
                }
                self.scene = Scene { camera: self.scene.camera.clone(), ..scene.clone() };
                self.selection.iter_mut().for_each(|it| it.part = Default::default());
                self.notices.extend(notices);
            }
            (Request::Add(..), None) => {
                // The library was loaded for the scene as it was asked, with the model.
                self.show(load.asked);
                self.take_library(load.library);
                let added = self.add(&scene, scene.objects[0].identity.0);
                return self.report(added);
            }
            (_, None) => {}
        }
        self.show(scene);
        self.take_library(load.library);
    }

    /// The running load will not be heard from. Edits that were waiting for it are undone, and can be redone.
    pub fn cancel_load(&mut self) {
        self.is_loading = false;
        self.requests.retain(|it| matches!(it, Request::Reread(_) | Request::Cover(_)));
        if self.scene != self.shown {
            self.travel(super::History::undo);
        }
    }

    fn show(&mut self, scene: Scene) {
        (self.shown, self.shown_document, self.unloadable) = (scene, self.current, None);
    }

    /// An edit that cannot be loaded is taken back. What undo or redo led to is the user's work, and stays.
    fn give_up_on_scene(&mut self) {
        if self.scene == *self.history.present() {
            self.unloadable = Some(self.scene.clone());
        } else if self.shown_document == self.current && self.unloadable.is_none() {
            self.scene = self.shown.clone();
        } else {
            self.scene = self.history.present().clone();
        }
    }

    /// The scene that is left stays one undo away, and its unsaved changes stay on disk.
    pub(super) fn switch_to(&mut self, document: Document, scene: Scene) {
        self.leave_lesson();
        self.commit();
        if self.is_unsaved() {
            self.tell(format!("Undo brings back your unsaved changes to {}", self.document().name));
        }
        self.dropped.take_if(|(_, replaced)| *replaced != self.current);
        self.documents.push(document);
        (self.scene, self.current) = (scene, self.documents.len() - 1);
        (self.selection, self.blocked_save, self.awaited) = (None, None, None);
        self.commit();
    }

    /// Says whether the file now holds another scene.
    fn reread(&mut self, newer: Document, mut scene: Scene) -> bool {
        let own = &mut self.documents[self.current];
        let (Some(file), Some(new_file)) = (&mut own.file, &newer.file) else { return false };
        if file.text == new_file.text {
            return false;
        }
        if let Some(saved) = own.saved.clone().filter(|saved| *saved == scene) {
            // Only its comments or layout have changed, so the edits made here can stay.
            let (text, folder) = (new_file.text.clone(), files::folder_of(&file.path).into());
            (file.text, own.written) = (text.clone(), Some(Written { text, scene: saved, folder }));
            return false;
        }
        if own.saved.as_ref().is_none_or(|saved| saved.time != scene.time) {
            self.clock = Clock::of(&scene);
        }
        if own.saved.as_ref().is_some_and(|saved| saved.camera == scene.camera) {
            let camera = &self.scene.camera;
            (scene.camera.position, scene.camera.target, scene.camera.roll) =
                (camera.position, camera.target, camera.roll);
        }
        let path = file.path.clone();
        self.tell(format!("{} changed on disk, and was read again", newer.name));
        self.switch_to(newer, scene);
        self.supersede(&path);
        true
    }

    pub(super) fn take_library(&mut self, library: Library) {
        let known = std::mem::replace(&mut self.library, library).warnings();
        let fresh: Vec<String> = self.library.warnings().difference(&known).cloned().collect();
        if !fresh.is_empty() {
            self.warn(fresh.join("\n"));
        }
    }
}
