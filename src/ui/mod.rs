//! The panel and the tool windows. They edit a scene and return actions; they never touch the GPU or the disk.

mod controls;
mod layout;
mod panel;
#[cfg(test)]
mod tests;
mod viewport;
#[cfg(test)]
mod walk;
mod windows;

use std::collections::VecDeque;
use std::path::PathBuf;

use egui::{Rect, Ui};

use crate::asset::Library;
use crate::capture::gauges::Reading;
use crate::capture::measure::{Curves, Widths};
use crate::capture::sequence::Sequence;
use crate::capture::sheet;
use crate::editor::looks::Overlay;
use crate::editor::{Command, Editor, Notice, Selection};
use crate::export::Technique;
use crate::scene::lessons::Place;
use crate::scene::{Canvas, Scene};
use crate::shader::{Language, Shaders};
pub use controls::drops::target as drop_target;
pub use controls::input::{is_mid_gesture, typed_events};
pub use controls::theme::{PANEL as BACKGROUND, install};
pub use controls::thumbnails::{Samples, samples};
pub use layout::Layout;
pub use viewport::picture::MAGNIFICATION;
pub use windows::export::{Forecast, PackOrder};
pub use windows::looks::PREVIEW_SIDE;

/// Slow work that can be cancelled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Errand {
    Load,
    Pack,
    Sheet,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Edit(Command),
    ChooseFiles,
    /// Asks for a model to add to the scene.
    ChooseModel,
    MakeSamples,
    /// Asks for a file to put in the setting that has this dotted key.
    ChooseFor(String),
    ChooseFolderFor(String),
    /// Asks where this file is now.
    ChooseMissing(PathBuf),
    ChooseWhereToSave,
    Screenshot,
    CopyPicture,
    CopyLink,
    /// With the extension of the file to make, where "png" makes numbered frames, and the height in pixels.
    Record(Sequence, &'static str, u32),
    CancelRecording,
    Cancel(Errand),
    SaveAtlases,
    SaveFaceMaps,
    Export(Technique, Language),
    ChoosePackFolder,
    Pack(PackOrder),
    Forecast(PackOrder),
    /// Makes a pack and writes nothing, to learn its size.
    Weigh(PackOrder),
    /// Draws this object in each of these looks.
    PreviewLooks(Box<crate::scene::Object>, Vec<String>),
    PreviewSheet(sheet::Order),
    /// Under this name.
    WriteSheet(sheet::Order, String),
    /// At this share of the way across and down the picture.
    Pick(glam::Vec2),
    ResetDevice,
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Edit(command)
    }
}

/// What the application knows and the panel shows.
#[derive(Clone, Default)]
pub struct Status {
    pub adapter: String,
    pub frame_ms: f32,
    /// The smoothed time from one frame to the next, while the clock runs.
    pub interval_ms: Option<f32>,
    /// The share of full resolution, while the picture is a draft.
    pub draft: Option<f32>,
    pub pass_times: VecDeque<Vec<(&'static str, f64)>>,
    pub widths: Option<Widths>,
    pub curves: Option<Curves>,
    /// What a lesson's gauge reads on each side of the picture, and at which step.
    pub readings: Option<(Place, Vec<Vec<Reading>>)>,
    pub message: Option<Notice>,
    pub shader_error: Option<String>,
    pub loading: Option<String>,
    /// The picture is out of date, and the next is slow in coming.
    pub is_preparing: bool,
    /// Frames done, and frames in all.
    pub recording: Option<(u32, u32)>,
    /// The step that a pack has reached.
    pub packing: Option<String>,
    /// How the last one ended.
    pub packed: Option<Notice>,
    /// The size in bytes of the pack that was last weighed, if it could be made.
    pub pack_size: Option<usize>,
    pub is_weighing: bool,
    pub forecast: Option<Forecast>,
    pub is_forecasting: bool,
    /// The gallery's pictures, by the names of their looks.
    pub previews: Samples,
    pub is_previewing: bool,
    /// The last sprite sheet that was drawn to be looked at, or why it could not be.
    pub sheet: Option<Result<SheetPreview, String>>,
    /// The share that is done of a sheet that is being drawn.
    pub sheet_progress: Option<f32>,
    /// `None` until they are asked for.
    pub samples: Option<Samples>,
}

/// What the panel edits and reads in one frame.
pub struct Session<'a> {
    pub editor: &'a mut Editor,
    pub status: &'a mut Status,
    pub shaders: &'a Shaders,
}

/// What the sections edit: the scene, or the right side of its comparison.
struct Side<'a> {
    scene: &'a mut Scene,
    library: &'a Library,
    selection: &'a mut Option<Selection>,
    current_object: Option<usize>,
    /// What was selected as the frame began. A click on another thing also ends any typing, which belongs to this one.
    inspected: Option<Selection>,
    time: f64,
}

impl Side<'_> {
    /// Edits the scene's shared settings as the current object has them, if that wears a look.
    fn through_look(&mut self, edit: impl FnOnce(&mut Self)) {
        let overlay = Overlay::lay(self.scene, self.library, self.current_object);
        edit(self);
        overlay.into_iter().for_each(|it| it.lift(self.scene, self.library));
    }
}

#[derive(Clone)]
pub struct SheetPreview {
    pub image: std::sync::Arc<crate::asset::Image>,
    pub order: sheet::Order,
    pub takes: Vec<sheet::Take>,
    pub layout: sheet::Layout,
}

/// A tab of the panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Page {
    Selection,
    Look,
    Light,
    Camera,
    Picture,
}

#[derive(Clone, Default)]
pub struct Tools {
    pub measure: bool,
    pub magnifier: bool,
    pub plots: bool,
    pub passes: bool,
    code: Option<Technique>,
    recorder: bool,
    export: bool,
    looks: bool,
    sheet: bool,
    keys: bool,
}

impl Tools {
    /// These three open in the same corner, so the one that has just opened closes the others.
    fn make_room(&mut self, before: &Self) {
        let opened = [self.export && !before.export, self.looks && !before.looks, self.sheet && !before.sheet];
        if opened.contains(&true) {
            [self.export, self.looks, self.sheet] = opened;
        }
    }
}

#[derive(Clone)]
pub struct Capture {
    pub scale: u8,
    /// In pixels, in place of the window's. The picture takes its shape.
    pub size: Option<glam::UVec2>,
    pub with_panel: bool,
    pub transparent: bool,
}

#[derive(Clone)]
pub struct Panel {
    /// The picture fills the window, with no controls and no notes over it.
    pub is_absent: bool,
    is_unfolded: bool,
    pub layout: Layout,
    pub tools: Tools,
    pub capture: Capture,
    /// Where the picture goes, in points.
    pub picture: Rect,
    /// The window's bottom right corner.
    window_end: egui::Pos2,
    /// The point that the magnifier enlarges, and where it shows it.
    pub lens: Option<(egui::Pos2, Rect)>,
    page: Page,
    outliner: panel::outliner::State,
    /// The selection as the panel last showed it.
    seen: Option<Selection>,
    /// The tree of parts is to unfold on the next frame.
    reveal_part: bool,
    handles: viewport::handles::State,
    /// What is to be at the panel's top, once everything in it has been laid out.
    scrolls_to: Option<Rect>,
    pub painting: viewport::brush::State,
    /// Keys are moving the camera.
    pub is_flying: bool,
    /// The preset whose description has been dismissed.
    dismissed_note: Option<&'static str>,
    pub edits_right: bool,
    typed_path: String,
    recorder: windows::recording::Form,
    export: windows::export::Form,
    looks: windows::looks::Form,
    sheet: windows::sheet::Form,
    actions: Vec<Action>,
}

impl Default for Panel {
    fn default() -> Self {
        Self {
            is_absent: false,
            is_unfolded: false,
            layout: Layout::default(),
            tools: Tools::default(),
            capture: Capture { scale: 1, size: None, with_panel: false, transparent: false },
            dismissed_note: None,
            picture: Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(950.0, 720.0)),
            window_end: egui::pos2(1280.0, 720.0),
            lens: None,
            page: Page::Look,
            outliner: panel::outliner::State::default(),
            seen: None,
            reveal_part: false,
            handles: viewport::handles::State::default(),
            scrolls_to: None,
            painting: viewport::brush::State::default(),
            is_flying: false,
            edits_right: false,
            typed_path: String::new(),
            recorder: windows::recording::Form::default(),
            export: windows::export::Form::default(),
            looks: windows::looks::Form::default(),
            sheet: windows::sheet::Form::default(),
            actions: Vec::new(),
        }
    }
}

impl Panel {
    pub fn absent() -> Self {
        Self { is_absent: true, ..Self::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session<'_>) -> Vec<Action> {
        // Saving ends any typing, and comes after the edit that this makes.
        let saves = ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::S));
        if saves {
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        controls::drops::begin_frame(ui.ctx());
        self.painting.was_on = self.painting.is_on;
        let tools = self.tools.clone();
        self.shortcuts(ui, session);
        self.follow_selection(session.editor);
        controls::thumbnails::stock(ui.ctx(), &session.editor.library, session.status);
        let is_narrow = ui.available_width() < layout::NARROW;
        let lesson = session.editor.lesson().filter(|_| !self.is_absent);
        let is_folding = is_narrow && !self.is_absent && lesson.is_none();
        if !self.is_absent && (self.is_unfolded || !is_folding) {
            self.panels(ui, session);
        }
        lesson.filter(|_| !is_narrow).inspect(|place| panel::lessons::code_panel(ui, session, *place));
        // The brush needs one model, and one that holds still.
        self.painting.is_on &= session.editor.current_object().is_some() && lesson.is_none();
        session.editor.clock.playing &= self.painting.was_on || !self.painting.is_on;
        egui::CentralPanel::no_frame().show(ui, |ui| self.picture(ui, session));
        if is_folding {
            let (label, mut is_pressed) = (if self.is_unfolded { "Hide the panel" } else { "Panel" }, false);
            // A comparison has a label in each top corner.
            let corner =
                if session.editor.shown.right.is_some() { egui::Align2::RIGHT_CENTER } else { egui::Align2::RIGHT_TOP };
            self.plate(ui, corner, true, 300.0, |ui| is_pressed = ui.button(label).clicked());
            self.is_unfolded ^= is_pressed;
        }
        self.tools.make_room(&tools);
        self.code_window(ui, session);
        self.plot_windows(ui, session);
        self.recording_window(ui, session);
        self.export_window(ui, session);
        self.sheet_window(ui, session);
        self.looks_window(ui, session);
        self.keys_window(ui);
        if session.editor.selection != self.seen {
            ui.ctx().request_repaint();
        }
        if self.actions.iter().any(|it| matches!(it, Action::Edit(Command::New | Command::Open(_)))) {
            self.outliner.search.clear();
        }
        for action in &self.actions {
            if let Action::Edit(Command::StartMask { channel, .. }) = action {
                self.painting.take_up(Canvas::Channel(*channel));
            }
        }
        self.actions.extend(saves.then(|| Command::Save.into()));
        std::mem::take(&mut self.actions)
    }

    /// A line of a menu.
    fn item(&mut self, ui: &mut Ui, label: &str, keys: &str, action: Action) {
        if ui.add(egui::Button::new(label).shortcut_text(controls::widgets::as_labelled(ui, keys))).clicked() {
            self.actions.push(action);
            ui.close();
        }
    }

    /// Brings the controls of what has just been selected into view.
    fn follow_selection(&mut self, editor: &mut Editor) {
        editor.selection.take_if(|it| editor.scene.locate(it.id).is_none());
        let before = std::mem::replace(&mut self.seen, editor.selection);
        if let Some(selection) = editor.selection.filter(|it| Some(*it) != before) {
            // The brush selects what it paints, and its layer's settings are to stay in view.
            self.page = if self.painting.is_on { self.page } else { Page::Selection };
            self.outliner.reveal_selection = true;
            self.reveal_part = selection.part != Default::default();
            self.outliner.search.clear();
        }
        if self.painting.is_on_line() && !self.painting.was_on {
            self.page = Page::Selection;
        }
        if self.outliner.renames {
            self.outliner.search.clear();
        }
    }

    /// In a comparison, edits to the right side become its list of overrides.
    fn on_side(&mut self, session: &mut Session<'_>, show: impl FnOnce(&mut Self, &mut Side<'_>, &Status)) {
        let current_object = session.editor.object_for(self.seen);
        let Editor { scene, library, selection, clock, .. } = session.editor;
        let before = self.edits_right.then(|| scene.right_side().ok().flatten()).flatten();
        let mut right = before.clone();
        let mut side = Side {
            scene: right.as_mut().unwrap_or(scene),
            library,
            selection,
            current_object,
            inspected: self.seen,
            time: clock.time,
        };
        show(self, &mut side, session.status);
        if let Some(right) = right.filter(|right| before.as_ref() != Some(right)) {
            scene.right = Some(scene.differences(&right));
        }
    }
}
