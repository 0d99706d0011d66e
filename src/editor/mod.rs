//! The scene being edited: its files, its history, the selection, and what is loaded for it.
//!
//! This is a plain state machine. It takes commands, hands out loads for its owner to run, and leaves notices and
//! questions to be shown. It has no window, thread or GPU.

mod brush;
mod building;
mod document;
mod history;
mod intake;
mod learning;
mod loading;
pub mod looks;
mod notice;
mod opening;
pub mod parts;
mod placing;
mod recovery;
mod resuming;
mod saving;
pub mod setting;
mod slots;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::Result;

pub use self::brush::{Brush, Stroke};
use self::document::Document;
use self::history::{History, Step};
pub use self::loading::Loaded;
use self::loading::Request;
pub use self::notice::{Notice, Severity};
use self::parts::Choice;
pub use self::recovery::Recovery;
use crate::asset::Library;
use crate::asset::open::Opened;
use crate::asset::parts::Matches;
use crate::scene::lessons::Place;
use crate::scene::presets::Preset;
use crate::scene::{Id, MAX_TIME, Scene};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Presets, scenes, models, images or a folder of textures.
    Open(Vec<PathBuf>),
    /// The same, but a file replaces any of its name that the scene uses, and models join a scene begun with `New`.
    Drop(Vec<PathBuf>),
    New,
    /// One of the starters, by its name.
    Add(String),
    AddModel(PathBuf),
    /// Whether the model that has just been dropped is to join the scene that it replaced.
    Join(bool),
    Duplicate(Id),
    SetParent(Id, Option<Id>),
    /// To the scene's own file, or else to the first free name in the working directory.
    Save,
    /// Asks first if that would replace a file.
    SaveTo(PathBuf),
    /// Saves where the user has agreed to replace whatever is there.
    Replace(PathBuf),
    /// Saves under the first free name beside a file that is to be kept.
    SaveBeside(PathBuf),
    CancelSave,
    /// Takes back the newest unsaved changes that an earlier run left.
    Restore,
    Discard {
        all: bool,
    },
    /// Says where a missing file is.
    Locate {
        missing: PathBuf,
        found: PathBuf,
    },
    /// Puts a file in the setting that has this dotted key.
    UseFile {
        key: String,
        path: PathBuf,
    },
    /// Lets the current object play the clips of this file.
    UseClips(PathBuf),
    /// Puts a look on the current object, or else on all. An empty name takes it off.
    Wear(String),
    /// Writes the current object's look under this name, and lets it wear that.
    SaveLook(String),
    /// Writes what the current object has otherwise than its look into that look's file.
    UpdateLook,
    Paint(Stroke),
    /// A layer is about to be painted in this channel of the vertex colours.
    StartMask {
        channel: usize,
        is_new: bool,
    },
    /// Files that were dropped on the control of this dotted key.
    DropOn {
        key: String,
        paths: Vec<PathBuf>,
    },
    /// Something that the panel could not do, and why.
    Refuse(String),
    /// The selected thing, or the selected part of a model.
    HideOrShow,
    /// A part of a model cannot be removed, so it is hidden.
    DeleteSelection,
    Rename(Id, String),
    /// Its children stay.
    Remove(Id),
    RemoveFamily(Id),
    Learn(Place),
    LeaveLesson,
    TakeLessonScene,
    Undo,
    Redo,
}

/// What only the user can decide. Each is answered by a command.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// Saving would replace this file, which is not as it was last read or written here.
    Overwrite(PathBuf),
    Locate(PathBuf),
    /// Whether a dropped model should have joined the scene of this name.
    Join(String),
    Recover {
        name: String,
        others: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub time: f64,
    pub speed: f64,
    pub playing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Selection {
    pub id: Id,
    /// Narrows an object to some of its model.
    pub part: Choice,
}

impl Selection {
    pub fn whole(id: Id) -> Self {
        Self { id, part: Choice::default() }
    }
}

pub struct Editor {
    /// Controls change this directly, and [`Editor::commit`] makes a step of it.
    pub scene: Scene,
    /// The last scene for which everything had loaded.
    pub shown: Scene,
    pub library: Library,
    pub clock: Clock,
    pub selection: Option<Selection>,
    /// The selection as it was last seen, and the scene when it was made.
    selected_in: Option<(Selection, Scene)>,
    /// Everything opened in this run, since undo can lead back to any of them.
    documents: Vec<Document>,
    current: usize,
    /// The document that `shown` belongs to.
    shown_document: usize,
    /// A step of the history whose files no longer load. It can be edited, saved or left, but not drawn.
    unloadable: Option<Scene>,
    history: History,
    recovery: Recovery,
    /// Where a page keeps what it needs after a reload.
    state_file: Option<PathBuf>,
    /// The document, and the time at which its clock was held, when they were last kept.
    kept: Option<(usize, Option<f64>)>,
    /// A model that could not be opened or added, and the buffer that it lacks.
    awaited: Option<(Request, PathBuf)>,
    requests: VecDeque<Request>,
    is_loading: bool,
    blocked_save: Option<PathBuf>,
    /// Models that were dropped, the first of which opens alone, and the document that it replaces.
    dropped: Option<(Vec<PathBuf>, usize)>,
    /// The lesson that is showing, and what it has set aside.
    visit: Option<learning::Visit>,
    known_looks: BTreeSet<String>,
    notices: Vec<Notice>,
}

impl Clock {
    fn of(scene: &Scene) -> Self {
        Self { time: scene.time.unwrap_or(0.0), speed: 1.0, playing: scene.time.is_none() }
    }

    fn held_at(self) -> Option<f64> {
        (!self.playing).then_some(self.time.clamp(-MAX_TIME, MAX_TIME))
    }
}

impl Editor {
    /// `library` holds what `opened` needs.
    pub fn new(input: &Path, opened: Opened, library: Library, recovery: Recovery) -> Self {
        let scene = opened.scene.clone();
        Self::of_document(Document::new(input, opened), scene, library, recovery)
    }

    fn of_document(document: Document, scene: Scene, library: Library, recovery: Recovery) -> Self {
        let mut editor = Self {
            scene: scene.clone(),
            shown: scene.clone(),
            library: Library::default(),
            clock: Clock::of(&scene),
            selection: None,
            selected_in: None,
            history: History::new(Step { scene, document: 0 }),
            documents: vec![document],
            current: 0,
            shown_document: 0,
            unloadable: None,
            recovery,
            state_file: None,
            kept: None,
            awaited: None,
            requests: VecDeque::new(),
            is_loading: false,
            blocked_save: None,
            dropped: None,
            visit: None,
            known_looks: BTreeSet::new(),
            notices: Vec::new(),
        };
        editor.take_library(library);
        editor
    }

    /// A command that fails leaves a notice.
    pub fn run(&mut self, command: Command) {
        let outcome = self.try_run(command);
        self.report(outcome);
    }

    fn try_run(&mut self, command: Command) -> Result<()> {
        if matches!(command, Command::Save | Command::SaveTo(_) | Command::Replace(_)) {
            self.take_lesson_scene();
        }
        match command {
            Command::Open(paths) => self.open(paths)?,
            Command::Drop(paths) => self.drop_files(paths)?,
            Command::New => self.requests.push_back(Request::New),
            Command::Add(name) => self.add_starter(&name)?,
            Command::AddModel(path) => self.add_model(path, Vec::new())?,
            Command::Join(joins) => self.answer_join(joins)?,
            Command::Duplicate(id) => self.duplicate(id)?,
            Command::SetParent(id, parent) => self.scene.set_parent(id, parent, self.clock.time)?,
            Command::RemoveFamily(id) => self.scene.remove_family(id)?,
            Command::Save => self.save()?,
            Command::SaveTo(path) => self.save_to(&path)?,
            Command::Replace(path) => self.replace(&path)?,
            Command::SaveBeside(path) => self.save_numbered(&path)?,
            Command::CancelSave => self.blocked_save = None,
            Command::Restore => self.requests.extend(self.recovery.take_offer().map(Request::Recover)),
            Command::Discard { all } => self.recovery.discard(all),
            Command::Locate { missing, found } => self.locate(&missing, &found)?,
            Command::UseFile { key, path } => self.drop_on(&key, vec![path])?,
            Command::DropOn { key, paths } => self.drop_on(&key, paths)?,
            Command::StartMask { channel, is_new } => self.start_mask(channel, is_new)?,
            Command::Refuse(cause) => anyhow::bail!(cause),
            Command::UseClips(path) => self.use_clips(&path)?,
            Command::Wear(look) => self.wear(&look),
            Command::SaveLook(name) => self.save_look(&name)?,
            Command::UpdateLook => self.update_look()?,
            Command::HideOrShow => self.hide_or_show()?,
            Command::DeleteSelection => self.delete_selection()?,
            Command::Paint(stroke) => self.paint(&stroke)?,
            Command::Rename(_, name) if !name.is_empty() && name.trim().is_empty() => {
                anyhow::bail!("a name cannot be only spaces")
            }
            Command::Rename(id, name) => self.scene.rename(id, name.trim())?,
            Command::Remove(id) => self.scene.remove(id, self.clock.time)?,
            Command::Learn(place) => self.learn(place)?,
            Command::LeaveLesson => self.leave_lesson(),
            Command::TakeLessonScene => self.take_lesson_scene(),
            Command::Undo => self.travel(History::undo),
            Command::Redo => self.travel(History::redo),
        }
        Ok(())
    }

    fn delete_selection(&mut self) -> Result<()> {
        let Some(Selection { id, part }) = self.selection else { return Ok(()) };
        let object =
            self.selected("object").map(|index| &mut self.scene.objects[index]).filter(|_| part != Choice::default());
        let Some((model, object)) = object.and_then(|it| Some((self.library.model(it)?, it))) else {
            return Ok(self.scene.remove_family(id)?);
        };
        part.set(object, model, "visible", &false.into())?;
        let text =
            format!("That was a part of {}, and is now hidden. Press Delete again to remove all of it", object.title());
        self.selection = Some(Selection::whole(id));
        self.tell(text);
        Ok(())
    }

    fn hide_or_show(&mut self) -> Result<()> {
        let Some((Selection { part, .. }, (list, index))) =
            self.selection.and_then(|it| Some((it, self.scene.locate(it.id)?)))
        else {
            return Ok(());
        };
        if let Some(thing) = self.scene.group_mut(list, index).filter(|_| list != "object") {
            return Ok(thing.set("visible", &(thing.get("visible") != Some(true.into())).into())?);
        }
        let object = &mut self.scene.objects[index];
        match self.library.model(object).filter(|_| part != Choice::default()) {
            Some(model) => {
                let is_visible = part.is_visible(object, model, &Matches::new(object, model));
                part.set(object, model, "visible", &(!is_visible).into())?
            }
            None => object.visible ^= true,
        }
        Ok(())
    }

    /// Makes one step of whatever has changed, and keeps it on disk until it is saved.
    pub fn commit(&mut self) {
        let has_changed = self.history.commit(Step { scene: self.scene.clone(), document: self.current });
        if has_changed || self.kept != Some((self.current, self.clock.held_at())) {
            self.keep_unsaved();
        }
    }

    /// Whether the camera has moved since the last step, and nothing else has changed.
    pub fn is_only_looking(&self) -> bool {
        self.scene.is_same_but_for_view(self.history.present())
    }

    /// The scene as it is to be saved: if the clock is paused, it opens at that moment.
    pub fn scene_as_seen(&self) -> Scene {
        Scene { time: self.clock.held_at(), ..self.scene.clone() }
    }

    fn travel(&mut self, step: fn(&mut History) -> Option<&Step>) {
        self.commit();
        let model =
            |it: &Self| it.selected("object").map(|at| &it.scene.objects[at]).map(|it| (it.mesh.clone(), it.z_up));
        let before = model(self);
        if let Some(step) = step(&mut self.history) {
            (self.scene, self.current, self.unloadable) = (step.scene.clone(), step.document, None);
            self.keep_unsaved();
        }
        // Another model numbers its nodes otherwise.
        if model(self) != before {
            self.selection.iter_mut().for_each(|it| it.part = Choice::default());
        }
    }

    fn keep_unsaved(&mut self) {
        if self.is_unsaved() {
            let kept = self.recovery.keep(self.current, &self.documents[self.current], &self.scene_as_seen());
            self.report(kept);
        } else {
            self.recovery.forget(self.current);
        }
        self.report(self.keep_state());
        self.kept = Some((self.current, self.clock.held_at()));
    }

    fn document(&self) -> &Document {
        &self.documents[self.current]
    }

    /// What is tried out in a lesson does not count as work.
    pub fn is_unsaved(&self) -> bool {
        self.visit.is_none() && self.document().saved.as_ref().is_none_or(|it| !it.is_same_but_for_view(&self.scene))
    }

    /// Whether any changes made in this run are kept for the next.
    pub fn has_kept_changes(&self) -> bool {
        self.recovery.is_keeping()
    }

    pub fn file(&self) -> Option<&Path> {
        self.document().file.as_ref().map(|file| file.path.as_path())
    }

    /// Tells apart the scenes that were opened in this run.
    pub fn document_number(&self) -> usize {
        self.current
    }

    pub fn preset(&self) -> Option<&Preset> {
        self.document().preset.as_ref()
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// The object that a technique's switch and a dropped texture set apply to.
    pub fn current_object(&self) -> Option<usize> {
        self.object_for(self.selection)
    }

    /// The object of a selection, or else a scene's only one.
    pub fn object_for(&self, selection: Option<Selection>) -> Option<usize> {
        let selected = selection.and_then(|it| self.scene.locate(it.id)).filter(|it| it.0 == "object");
        selected.map(|it| it.1).or((self.scene.objects.len() == 1).then_some(0))
    }

    /// The object to point out, and which of it. That ends when a line is edited, so as not to hide what is being tuned.
    pub fn highlighted(&mut self) -> Option<(usize, Choice)> {
        if self.selected_in.as_ref().map(|it| it.0) != self.selection {
            self.selected_in = self.selection.map(|it| (it, self.scene.clone()));
        }
        let (selection, then) = self.selected_in.as_ref()?;
        let lines_of = |scene: &Scene| {
            let object = scene.objects.iter().find(|it| it.identity.0 == selection.id)?;
            Some((
                scene.outline.clone(),
                object.outline.clone(),
                object.part.clone(),
                object.paint.clone(),
                object.look.clone(),
            ))
        };
        if lines_of(then) != lines_of(&self.scene) || then.right != self.scene.right {
            return None;
        }
        Some((self.selected("object")?, selection.part))
    }

    /// Among several objects, a first click selects a whole one, and a second narrows that to the part under it.
    pub fn select_picked(&mut self, picked: Option<Selection>) {
        let narrows = self.scene.objects.len() == 1 || self.selection.map(|it| it.id) == picked.map(|it| it.id);
        let has_parts = |it: &Selection| {
            let object = self.scene.objects.iter().find(|object| object.identity.0 == it.id);
            object.and_then(|object| self.library.model(object)).is_some_and(|model| parts::tree(model).len() > 1)
        };
        self.selection = picked.map(|it| if narrows && has_parts(&it) { it } else { Selection::whole(it.id) });
    }

    fn selected(&self, list: &str) -> Option<usize> {
        self.scene.locate(self.selection?.id).filter(|(own, _)| *own == list).map(|(_, index)| index)
    }

    /// The files whose changes should be passed to [`Editor::notice_changes`].
    pub fn followed_files(&self) -> BTreeSet<PathBuf> {
        self.library.files().into_iter().chain(self.file().map(Into::into)).collect()
    }

    pub fn questions(&self) -> Vec<Question> {
        let awaited = self.awaited.as_ref().map(|(_, path)| path.clone());
        let missing = awaited.or(self.library.missing().into_iter().next()).map(Question::Locate);
        let overwrite = self.blocked_save.clone().map(Question::Overwrite);
        let recover = self.recovery.offer().map(|(name, others)| Question::Recover { name: name.into(), others });
        let join = self.replaced_by_drop().map(|it| Question::Join(self.documents[it].name.clone()));
        [overwrite, missing, join, recover].into_iter().flatten().collect()
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        self.notices.push(Notice::news(text.into()));
    }

    pub fn warn(&mut self, text: String) {
        self.notices.push(Notice::warning(text));
    }

    pub fn report(&mut self, outcome: Result<()>) {
        self.notices.extend(outcome.as_ref().err().map(Notice::of_error));
    }

    pub fn pass_on(&mut self, notices: Vec<Notice>) {
        self.notices.extend(notices);
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }
}
