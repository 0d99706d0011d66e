//! Joins the editor to the panel, the picture and the threads, and sets the order of one frame: input, panel,
//! actions, loading, asking for a picture, and showing the last one that has come.

mod actions;
mod errands;
mod pictures;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use glam::Vec2;

use super::display::Display;
use super::jobs::{Event, Jobs, Opener};
use super::live_shaders::LiveShaders;
use super::meters::Meters;
use super::recording::Recording;
use super::tasks::{Done, Task, Tasks};
use super::viewport::Viewport;
use super::watcher::Watcher;
use crate::capture::Shot;
use crate::editor::{Command, Editor, Notice};
use crate::gpu::Device;
use crate::platform::{self, Instant, Signal};
use crate::render::Renderer;
use crate::scene::Scene;
use crate::ui::{Action, Errand, Layout, Panel, Session, Status};
use crate::{files, terminal, ui};

const MESSAGE_TIME: Duration = Duration::from_secs(8);
/// A system tells where the pointer is only once a drop has ended.
const DROP_TIME: Duration = Duration::from_millis(120);
/// A picture that takes longer than this is said to be on its way.
const SLOW_PICTURE: Duration = Duration::from_millis(700);

/// A frame whose panel is laid out, and which is shown once the GPU's tasks are done.
struct Unshown {
    panel: egui::FullOutput,
    began_at: Instant,
    /// Something has changed that the panel does not show yet.
    is_stale: bool,
}

pub struct Workbench {
    pub editor: Editor,
    pub shaders: LiveShaders,
    /// With when the last of them came.
    dropped: Option<(Vec<PathBuf>, Instant)>,
    panel: Panel,
    status: Status,
    jobs: Jobs,
    /// Those of the load, the pack and the sheet that were started last.
    errands: [Jobs; 3],
    /// There are none without a device.
    tasks: Option<Tasks>,
    recording: Option<Recording>,
    clipboard: Option<platform::Clipboard>,
    meters: Meters,
    unshown: Option<Unshown>,
    viewport: Viewport,
    watcher: Option<Watcher>,
    message_at: Instant,
    /// The scene that an error was about. Any change to it takes the error away.
    erring: Option<Scene>,
    kept_layout: Layout,
    /// When the last frame began, while the clock runs.
    ticked_at: Option<Instant>,
}

impl Workbench {
    pub fn new(mut editor: Editor, shader_folder: Option<PathBuf>, jobs: Jobs, has_panel: bool) -> Result<Self> {
        let shaders = LiveShaders::new(shader_folder.clone())?;
        // A page's files change only when they are handed to it again.
        let watcher = platform::HAS_DISK.then(|| Watcher::new(jobs.clone(), shader_folder.as_deref()));
        let watcher = watcher
            .and_then(|it| it.map_err(|error| editor.warn(format!("changed files will not reload: {error}"))).ok());
        let mut workbench = Self {
            editor,
            shaders,
            dropped: None,
            panel: if has_panel { Panel::default() } else { Panel::absent() },
            status: Status::default(),
            errands: [(); 3].map(|()| jobs.apart()),
            jobs,
            tasks: None,
            erring: None,
            kept_layout: files::Store::Disk.read_text(&layout_file()).map(|it| Layout::parse(&it)).unwrap_or_default(),
            meters: Meters::new(),
            unshown: None,
            recording: None,
            clipboard: None,
            viewport: Viewport::new(),
            watcher,
            message_at: Instant::now(),
            ticked_at: None,
        };
        workbench.panel.layout = workbench.kept_layout;
        workbench.follow_files();
        Ok(workbench)
    }

    /// Lets go of everything that was made on a device.
    pub fn detach(&mut self) {
        (self.viewport, self.tasks, self.unshown) = (Viewport::new(), None, None);
    }

    pub fn attach(&mut self, display: &Display) {
        self.status.adapter = Device::describe(&display.renderer.gpu.device.info);
        self.tasks = Some(Tasks::new(display.renderer.clone()));
    }

    pub fn close(&mut self) {
        self.editor.commit();
        self.show_notices();
        self.recording.take().into_iter().for_each(Recording::cancel_and_wait);
        self.clipboard = None;
    }

    pub fn take_drop(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let earlier = self.dropped.take().into_iter().flat_map(|it| it.0);
        self.dropped = Some((earlier.chain(paths).collect(), Instant::now()));
    }

    fn start(&mut self, task: Task) {
        self.tasks.as_mut().map(|tasks| tasks.push(task)).unwrap_or_default()
    }

    /// The jobs of an errand that is about to start.
    fn jobs_for(&mut self, errand: Errand) -> &Jobs {
        self.errands[errand as usize] = self.jobs.apart();
        &self.errands[errand as usize]
    }

    fn cancel(&mut self, errand: Errand) {
        self.errands[errand as usize].cancel();
        match errand {
            Errand::Load => {
                platform::stop_reading_files();
                self.status.loading.take().into_iter().for_each(|_| self.editor.cancel_load());
            }
            Errand::Pack => self.status.packing = None,
            Errand::Sheet => self.status.sheet_progress = None,
        }
    }

    fn run(&mut self, command: Command) {
        self.editor.run(command);
        self.follow_files();
    }

    fn opener(&self, renderer: &Renderer) -> Opener {
        Opener(renderer.gpu.device.adapter.clone(), self.shaders.good.clone())
    }

    fn follow_files(&mut self) {
        self.watcher.iter_mut().for_each(|watcher| watcher.follow(self.editor.followed_files()));
    }

    /// Says whether the event calls for a frame.
    pub fn receive(&mut self, event: Event) -> bool {
        match event {
            Event::Loading(name) => self.status.loading = Some(format!("Loading {name}")),
            Event::Loaded(loaded) => {
                (self.status.loading, self.status.message) =
                    (None, self.status.message.take().filter(|it| !it.is_trouble()));
                self.editor.finish_load(*loaded);
                self.follow_files();
                self.viewport.invalidate();
            }
            Event::Changed(paths) => return self.watcher.as_mut().is_some_and(|watcher| watcher.hear(paths)),
            Event::Signalled(Signal::Dropped(paths)) => self.take_drop(paths),
            Event::Signalled(_) | Event::DisplayOpened => {}
            Event::Chosen(command) => self.run(command),
            Event::NoDialog => self.editor.report(Err(anyhow!(
                "no file dialog opened. Type the path in the File menu, or drop the file on the window"
            ))),
            Event::FramesRecorded(done) => self.status.recording.iter_mut().for_each(|progress| progress.0 = done),
            Event::Recorded(result) => {
                (self.recording, self.status.recording) = (None, None);
                let saved = result.map(|(path, warnings)| {
                    self.editor.tell(platform::saved(&path));
                    warnings.into_iter().for_each(|warning| self.editor.warn(warning));
                });
                self.editor.report(saved);
            }
            Event::Sampled(samples) => self.status.samples = Some(samples),
            Event::PackFolderChosen(folder) => self.panel.set_pack_folder(&folder),
            Event::Packing(step) => self.status.packing = Some(step),
            Event::Packed(result) => {
                let notices = result.unwrap_or_else(|error| vec![Notice::of_error(&error)]);
                (self.status.packing, self.status.packed) = (None, notices.iter().cloned().reduce(Notice::and));
                self.editor.pass_on(notices);
            }
            Event::Forecasted(forecast) => (self.status.forecast, self.status.is_forecasting) = (Some(forecast), false),
            Event::Weighed(size) => {
                self.status.packed = size.as_ref().err().map(Notice::of_error);
                (self.status.is_weighing, self.status.pack_size) = (false, size.ok());
            }
            Event::Previewed(look, picture) => {
                self.status.previews.retain(|it| it.0 != look);
                self.status.previews.push((look, picture));
            }
            Event::PreviewsEnded(outcome) => {
                self.status.is_previewing = false;
                self.editor.report(outcome);
            }
            Event::SheetProgressed(share) => self.status.sheet_progress = Some(share),
            Event::SheetPreviewed(preview) => {
                (self.status.sheet_progress, self.status.sheet) = (None, Some(preview.map_err(|it| format!("{it:#}"))));
            }
            Event::SheetWritten(outcome) => {
                self.status.sheet_progress = None;
                let told = outcome.map(|text| self.editor.tell(text));
                self.editor.report(told);
            }
            Event::Plotted(curves) => {
                self.meters.is_plotting = false;
                let stored = curves.map(|curves| self.status.curves = Some(curves));
                self.editor.report(stored);
            }
        }
        true
    }

    fn shot(&self, scale: f32) -> Shot<'_> {
        shot_of(&self.editor, &self.panel, scale)
    }

    fn run_panel(&mut self, context: &egui::Context, input: egui::RawInput) -> (egui::FullOutput, Vec<Action>) {
        self.status.shader_error.clone_from(&self.shaders.error);
        let mut session = Session { editor: &mut self.editor, status: &mut self.status, shaders: &self.shaders.good };
        let mut actions = Vec::new();
        (context.run_ui(input, |ui| actions.extend(self.panel.show(ui, &mut session))), actions)
    }

    /// Goes as far as it can without waiting. Gives the time at which another frame is due, if one is.
    pub fn frame(&mut self, display: &mut Display) -> Result<Option<Instant>> {
        if self.unshown.is_none() {
            if !display.fits_its_window() {
                let thread = self.tasks.as_ref().and_then(|tasks| tasks.thread.as_ref());
                if thread.is_some_and(|it| !(it.has_own_device || it.is_idle())) {
                    return Ok(None);
                }
                display.fit()?;
            }
            self.advance(&display.renderer);
            self.unshown = Some(self.begin_frame(display));
        }
        self.advance(&display.renderer);
        let is_free = self.tasks.as_ref().is_some_and(|tasks| !(tasks.holds_the_window() || tasks.is_lost()));
        self.unshown.take_if(|_| is_free).map_or(Ok(None), |unshown| self.show(unshown, display))
    }

    pub fn is_waiting(&self) -> bool {
        self.tasks.as_ref().is_some_and(|tasks| !tasks.is_empty())
    }

    pub fn has_lost_a_device(&self) -> bool {
        self.tasks.as_ref().is_some_and(Tasks::is_lost)
    }

    pub fn drop_tasks(&mut self) {
        self.tasks.iter_mut().for_each(Tasks::drop_those_here);
        self.viewport.stop_waiting();
    }

    /// Takes the outcome of each task that has ended. Says whether any calls for a frame.
    pub fn advance(&mut self, renderer: &Renderer) -> bool {
        let mut has_news = false;
        while let Some(done) = self.tasks.as_mut().and_then(Tasks::advance) {
            // Another device is about to be opened. What failed on this one is no news.
            if self.has_lost_a_device() {
                return true;
            }
            if !matches!(done, Ok(Done::Nothing)) {
                has_news = true;
                self.note_news();
            }
            let taken = done.and_then(|done| self.take(done, renderer));
            self.editor.report(taken);
        }
        // A picture that panicked is not on its way any more.
        if self.viewport.awaited_since.is_some() && !self.is_waiting() {
            self.viewport.stop_waiting();
        }
        has_news
    }

    fn begin_frame(&mut self, display: &mut Display) -> Unshown {
        let (began_at, context, renderer) = (Instant::now(), display.painter.context.clone(), display.renderer.clone());
        // While a picture is on its way the clock waits for it, and its coming calls for the next frame.
        let is_animated = self.viewport.awaited_since.is_none() && self.tick(began_at);
        self.status.is_preparing =
            self.viewport.awaited_since.is_some_and(|it| it.elapsed() >= SLOW_PICTURE) && self.ticked_at.is_none();
        self.status.message.take_if(|message| !message.is_trouble() && self.message_at.elapsed() >= MESSAGE_TIME);
        let (was_timing, edited_right) = (self.panel.tools.passes, self.panel.edits_right);
        let (mut output, mut actions) = self.run_panel(&context, display.input.take_egui_input(&display.window));
        display.painter.update_textures(&renderer.gpu.device, &mut output);
        for command in &output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                platform::copy_text(text);
            }
        }
        display.input.handle_platform_output(&display.window, std::mem::take(&mut output.platform_output));
        platform::show_keyboard(context.egui_wants_keyboard_input());

        if let Some((paths, _)) = self.dropped.take_if(|(_, came)| came.elapsed() >= DROP_TIME) {
            actions.push(match ui::drop_target(&context) {
                Some(key) => Command::DropOn { key, paths }.into(),
                None => Command::Drop(paths).into(),
            });
        }
        self.reload_changed();
        self.keep_loaded();
        let mut is_stale = !actions.is_empty();
        for action in actions {
            let done = self.act(action, display);
            self.editor.report(done);
        }
        self.keep_loaded();

        let is_held = ui::is_mid_gesture(&context) || (self.panel.is_flying && self.editor.is_only_looking());
        if !is_held && self.editor.scene == self.editor.shown {
            self.editor.commit();
        }
        if self.erring.take_if(|it| !it.is_same_but_for_view(&self.editor.scene)).is_some() {
            is_stale |= self.status.message.take_if(|it| it.is_trouble()).is_some();
        }
        if !is_held && std::mem::replace(&mut self.kept_layout, self.panel.layout) != self.panel.layout {
            // It is only a convenience, so a state folder that cannot be written is no cause for a message.
            let _ = files::keep(&layout_file(), &self.kept_layout.text());
        }
        if self.panel.tools.passes && !was_timing {
            self.viewport.invalidate();
        }
        self.meters.is_stale |= self.panel.edits_right != edited_right;
        // A picture that moves leaves no other turn for this.
        self.keep_measured(display, output.pixels_per_point);
        self.keep_drawn(display, output.pixels_per_point, is_held);
        if !is_held {
            self.keep_plotted(&display.renderer, output.pixels_per_point);
        }
        is_stale |= is_animated && self.viewport.awaited_since.is_none();
        Unshown { panel: output, began_at, is_stale }
    }

    fn take(&mut self, done: Done, renderer: &Renderer) -> Result<()> {
        match done {
            Done::Nothing => {}
            Done::Drawn(pictures) => self.take_pictures(pictures, renderer)?,
            Done::Continued(task) => self.start(task),
            Done::Picked(selection) => {
                self.editor.select_picked(selection);
            }
            Done::Measured(widths) => {
                self.status.widths = widths;
                self.meters.note_measured();
            }
            Done::Gauged(place, figures) => {
                self.status.readings = Some((place, figures));
                self.meters.note_measured();
            }
            Done::ForClipboard(image) => {
                self.clipboard = Some(platform::copy_picture(image)?);
                self.editor.tell("The picture is on the clipboard");
            }
            Done::Told(message) => self.editor.tell(message),
        }
        Ok(())
    }

    fn show(&mut self, unshown: Unshown, display: &mut Display) -> Result<Option<Instant>> {
        let Unshown { panel, began_at, is_stale } = unshown;
        let is_stale = self.show_notices() || is_stale;
        if is_stale && display.window.title() != self.title() {
            display.window.set_title(&self.title());
        }
        let delay = panel.viewport_output.get(&egui::ViewportId::ROOT).map_or(Duration::MAX, |it| it.repaint_delay);
        let window = display.fitted_size().as_vec2() / panel.pixels_per_point;
        let was_shown = display.show(&self.viewport.patches(self.panel.picture, self.panel.lens, window), panel)?;
        if self.tasks.as_ref().is_some_and(|tasks| tasks.thread.is_some()) {
            // The window's own renderer then draws no picture, which is what would end its frames.
            display.renderer.gpu.end_frame();
        }
        if was_shown && self.viewport.has_tried() {
            platform::show_picture();
        }
        let wakes = [
            (is_stale || !was_shown).then_some(began_at),
            began_at.checked_add(delay).filter(|_| delay < Duration::from_secs(3600)),
            self.viewport.settles_at(),
            self.viewport.awaited_since.map(|it| it + SLOW_PICTURE).filter(|slow| *slow > began_at),
            self.dropped.as_ref().map(|(_, came)| *came + DROP_TIME),
            self.meters.due(&display.renderer.gpu.device).filter(|_| self.is_measuring() && !self.is_waiting()),
            self.watcher.as_ref().and_then(Watcher::quiet_at),
            self.status.message.as_ref().filter(|it| !it.is_trouble()).map(|_| self.message_at + MESSAGE_TIME),
        ];
        Ok(wakes.into_iter().flatten().min())
    }

    /// Something has happened that the frame on its way does not know of.
    pub fn note_news(&mut self) {
        self.unshown.iter_mut().for_each(|frame| frame.is_stale = true);
    }

    /// Moves the clock on, and says whether anything moves with it.
    fn tick(&mut self, now: Instant) -> bool {
        let Editor { clock, shown, library, .. } = &mut self.editor;
        let is_animated = clock.playing
            && (library.dressed(shown).has_motion()
                || library.has_moving_uvs(shown)
                || library.longest_clip(shown) > 0.0);
        let elapsed = std::mem::replace(&mut self.ticked_at, is_animated.then_some(now)).map(|then| now - then);
        // A stall, such as a shader compiling or a hidden window, does not make the clock jump.
        clock.time += elapsed.filter(|_| is_animated).map_or(0.0, |it| it.as_secs_f64().min(0.25)) * clock.speed;
        let smoothed = |latest: f32| self.status.interval_ms.map_or(latest, |mean| mean + (latest - mean) / 10.0);
        self.status.interval_ms = elapsed.map(|it| smoothed(it.as_secs_f32() * 1e3));
        is_animated
    }

    fn reload_changed(&mut self) {
        let changed = self.watcher.as_mut().map(Watcher::take_changed).unwrap_or_default();
        let (shaders, others): (Vec<_>, Vec<_>) =
            changed.into_iter().partition(|path| files::extension(path) == "wgsl");
        if !shaders.is_empty() {
            self.shaders.reread();
            self.status.shader_error.clone_from(&self.shaders.error);
            self.viewport.invalidate();
        }
        self.editor.notice_changes(others);
    }

    fn keep_loaded(&mut self) {
        let Some(load) = self.editor.next_load() else { return };
        // A brush or a slider asks for one short load after another, which would make the notice flicker.
        self.status.loading = load.reads_files().then(|| "Loading".into());
        self.jobs_for(Errand::Load).spawn(async move |jobs| {
            let report = |name: &str| jobs.send(Event::Loading(files::name_of(Path::new(name))));
            Event::Loaded(Box::new(load.run_without_stalling(&report).await))
        });
    }

    /// Says whether there were any.
    fn show_notices(&mut self) -> bool {
        let notices = self.editor.take_notices();
        notices.iter().for_each(|notice| terminal::say(&notice.text));
        let Some(message) = notices.into_iter().reduce(Notice::and) else { return false };
        self.erring = message.is_trouble().then(|| self.editor.scene.clone());
        (self.status.message, self.message_at) = (Some(message), Instant::now());
        true
    }

    fn title(&self) -> String {
        let mark = if self.editor.is_unsaved() { "• " } else { "" };
        let name = self.editor.file().map_or(String::new(), |file| format!("{} - ", files::name_of(file)));
        terminal::printable(&format!("{mark}{name}shadelab"))
    }
}

fn layout_file() -> PathBuf {
    platform::state_folder().with_extension("layout")
}

fn shot_of<'a>(editor: &'a Editor, panel: &Panel, scale: f32) -> Shot<'a> {
    let (size, home) = (Vec2::new(panel.picture.width(), panel.picture.height()), editor.file().map(files::folder_of));
    Shot { scene: &editor.shown, library: &editor.library, time: editor.clock.time, size, scale, home }
}
