//! The state behind the window, and the order of one frame: input, panel, actions, loading, picture.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::Vec2;

use super::Launch;
use super::actions::Recording;
use super::display::Display;
use super::history::{Document, History};
use super::jobs::{Event, Jobs};
use super::loading::{Request, scene_file};
use super::meters::Meters;
use super::recovery::Recovery;
use super::viewport::{SETTLING, Viewport};
use super::watcher::Watcher;
use crate::asset::{Library, files};
use crate::capture::Shot;
use crate::export;
use crate::gpu::{Device, Shaders};
use crate::render::Renderer;
use crate::scene::Scene;
use crate::ui::{Action, Clock, Message, Panel, Session, Status};

const MESSAGE_TIME: Duration = Duration::from_secs(8);

pub struct Workbench {
    pub(super) document: Document,
    /// The last scene for which everything had loaded.
    pub(super) shown: Scene,
    pub(super) library: Library,
    pub(super) clock: Clock,
    pub(super) panel: Panel,
    pub(super) status: Status,
    pub(super) history: History,
    pub(super) recovery: Recovery,
    pub(super) viewport: Viewport,
    pub(super) jobs: Jobs,
    pub(super) meters: Meters,
    pub(super) queued: Option<Request>,
    pub(super) recording: Option<Recording>,
    pub(super) clipboard: Option<arboard::Clipboard>,
    pub(super) watcher: Option<Watcher>,
    pub(super) followed: BTreeSet<PathBuf>,
    pub(super) changed: BTreeSet<PathBuf>,
    pub(super) shader_folder: Option<PathBuf>,
    pub(super) new_shaders: Option<Shaders>,
    pub shaders: Shaders,
    pub dropped: Vec<PathBuf>,
    changed_at: Instant,
    message_at: Instant,
    /// When the last frame began, while the clock runs.
    ticked_at: Option<Instant>,
}

impl Workbench {
    pub fn new(Launch { input, opened, library, shader_folder, .. }: Launch, jobs: Jobs) -> Result<Self> {
        let (document, now) = (Document::new(opened.scene.clone(), scene_file(&input)), Instant::now());
        let shaders = shader_folder.as_deref().map_or_else(|| Ok(Shaders::embedded()), Shaders::from_folder)?;
        let (watcher, trouble) = match Watcher::new(jobs.clone(), shader_folder.as_deref()) {
            Ok(watcher) => (Some(watcher), library.warnings()),
            Err(error) => (None, vec![format!("changed files will not reload: {error}")]),
        };
        let mut workbench = Self {
            history: History::new(document.clone()),
            document,
            shown: opened.scene,
            library,
            clock: Clock { time: 0.0, speed: 1.0, playing: true },
            panel: Panel::default(),
            status: Status::default(),
            recovery: Recovery::in_state_folder(),
            viewport: Viewport::new(),
            jobs,
            meters: Meters::new(),
            queued: None,
            recording: None,
            clipboard: None,
            watcher,
            followed: BTreeSet::new(),
            changed: BTreeSet::new(),
            shader_folder,
            new_shaders: None,
            shaders,
            dropped: Vec::new(),
            changed_at: now,
            message_at: now,
            ticked_at: None,
        };
        workbench.start_on(&input, opened.time);
        workbench.follow_files();
        workbench.status.message = (!trouble.is_empty()).then(|| Message { text: trouble.join("\n"), is_error: true });
        Ok(workbench)
    }

    /// Starts on a new device.
    pub fn attach(&mut self, display: &Display) {
        self.status.adapter = Device::describe(&display.renderer.gpu.device.info);
        self.viewport = Viewport::new();
    }

    pub fn close(&mut self) {
        self.commit();
        self.recording.take().into_iter().for_each(Recording::cancel_and_wait);
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        self.show_message(text.into(), false);
    }

    pub(super) fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.show_message(format!("{error:#}"), true);
        }
    }

    fn show_message(&mut self, text: String, is_error: bool) {
        crate::say(&text);
        (self.status.message, self.message_at) = (Some(Message { text, is_error }), Instant::now());
    }

    /// Says whether the event calls for a frame.
    pub fn receive(&mut self, event: Event) -> bool {
        match event {
            Event::Loading(name) => self.status.loading = Some(format!("Loading {name}")),
            Event::Loaded(loaded) => self.finish_load(*loaded),
            Event::Changed(paths) => {
                for path in
                    paths.into_iter().filter(|path| self.followed.contains(path) || files::extension(path) == "wgsl")
                {
                    self.changed.insert(path);
                    self.changed_at = Instant::now();
                }
                return !self.changed.is_empty();
            }
            Event::Interrupted => self.close(),
            Event::Chosen(choice) => self.take_choice(choice),
            Event::FramesRecorded(done) => self.status.recording.iter_mut().for_each(|progress| progress.0 = done),
            Event::Recorded(result) => {
                (self.recording, self.status.recording) = (None, None);
                let saved = result.map(|path| self.tell(format!("Saved {}", path.display())));
                self.report(saved);
            }
            Event::Plotted(curves) => self.finish_plot(curves),
        }
        true
    }

    pub(super) fn shot(&self, scale: f32) -> Shot<'_> {
        let size =
            Vec2::new(self.panel.picture.width(), self.panel.picture.height()).round().as_uvec2().max(glam::UVec2::ONE);
        Shot { scene: &self.shown, library: &self.library, time: self.clock.time, size, scale }
    }

    pub(super) fn run_panel(
        &mut self,
        context: &egui::Context,
        input: egui::RawInput,
    ) -> (egui::FullOutput, Vec<Action>) {
        (self.status.can_undo, self.status.can_redo) = (self.history.can_undo(), self.history.can_redo());
        self.status.can_recover = self.recovery.offer().is_some();
        let source =
            |names: &[&str]| export::snippet(&self.shaders, names).unwrap_or_else(|error| format!("// {error}"));
        let mut session = Session {
            scene: &mut self.document.scene,
            clock: &mut self.clock,
            status: &mut self.status,
            library: &self.library,
            source: &source,
        };
        let mut actions = Vec::new();
        (context.run_ui(input, |ui| actions.extend(self.panel.show(ui, &mut session))), actions)
    }

    /// Gives the time at which another frame is due, if one is.
    pub fn frame(&mut self, display: &mut Display) -> Result<Option<Instant>> {
        let (now, context) = (Instant::now(), display.painter.context.clone());
        let is_animated =
            self.clock.playing && (self.shown.has_motion() || self.library.longest_clip(&self.shown) > 0.0);
        // A stall, such as a shader compiling or a hidden window, does not make the clock jump.
        self.clock.time +=
            self.ticked_at.filter(|_| is_animated).map_or(0.0, |then| (now - then).as_secs_f64().min(0.25))
                * self.clock.speed;
        let interval = self.ticked_at.map(|then| (now - then).as_secs_f32() * 1e3);
        self.status.interval_ms =
            interval.map(|latest| self.status.interval_ms.map_or(latest, |mean| mean + (latest - mean) / 10.0));
        self.ticked_at = is_animated.then_some(now);
        self.status.message.take_if(|message| !message.is_error && self.message_at.elapsed() >= MESSAGE_TIME);

        let (before, was_timing) =
            ((self.status.message.clone(), self.status.draft, self.status.widths), self.panel.tools.passes);
        let (mut output, mut actions) = self.run_panel(&context, display.input.take_egui_input(&display.window));
        display.painter.update_textures(&display.renderer.gpu.device, &mut output);
        display.input.handle_platform_output(&display.window, std::mem::take(&mut output.platform_output));
        actions.extend((!self.dropped.is_empty()).then(|| Action::Open(std::mem::take(&mut self.dropped))));
        if !self.changed.is_empty() && self.changed_at.elapsed() >= SETTLING && self.queued.is_none() {
            self.reload_changed();
        }
        self.keep_loaded();
        let has_acted = !actions.is_empty();
        for action in actions {
            let done = self.act(action, display);
            self.report(done);
        }
        self.keep_loaded();

        let is_held =
            context.input(|input| input.pointer.any_down() || !input.keys_down.is_empty() || input.is_scrolling());
        if self.panel.tools.passes && !was_timing {
            self.viewport.invalidate();
        }
        let has_drawn = self.draw_picture(&display.renderer, output.pixels_per_point, is_held);
        if !is_held && self.document.scene == self.shown {
            self.commit();
        }
        if !is_held {
            self.keep_plotted(&display.renderer, output.pixels_per_point);
        }
        let measure_at = self.keep_measured(&display.renderer, output.pixels_per_point, has_drawn);
        if has_drawn | has_acted && display.window.title() != self.title() {
            display.window.set_title(&self.title());
        }
        let delay = output.viewport_output.get(&egui::ViewportId::ROOT).map_or(Duration::MAX, |it| it.repaint_delay);
        let patches = self.viewport.patches(
            self.panel.picture,
            self.panel.lens,
            display.size().as_vec2() / output.pixels_per_point,
        );
        let was_shown = display.show(&patches, output)?;

        let is_stale =
            has_drawn || has_acted || before != (self.status.message.clone(), self.status.draft, self.status.widths);
        let wakes = [
            (is_animated || is_stale || !was_shown).then_some(now),
            now.checked_add(delay).filter(|_| delay < Duration::from_secs(3600)),
            self.viewport.settles_at(),
            measure_at,
            (!self.changed.is_empty()).then(|| now + SETTLING),
            self.status.message.as_ref().filter(|it| !it.is_error).map(|_| self.message_at + MESSAGE_TIME),
        ];
        Ok(wakes.into_iter().flatten().min())
    }

    /// New shaders are kept only if they draw this picture.
    fn draw_picture(&mut self, renderer: &Renderer, scale: f32, is_held: bool) -> bool {
        renderer.gpu.timing.set(self.panel.tools.passes);
        let mut viewport = std::mem::replace(&mut self.viewport, Viewport::new());
        let (mut status, trial) = (std::mem::take(&mut self.status), self.new_shaders.take());
        let mut drawn = Ok(false);
        if let Some(shaders) = trial {
            renderer.gpu.set_shaders(shaders.clone());
            viewport.invalidate();
            drawn = viewport.update(renderer, &self.shot(scale), is_held, &mut status);
            status.shader_error = drawn.as_ref().err().map(|error| format!("{error:#}"));
            if drawn.is_ok() {
                self.shaders = shaders;
            } else {
                renderer.gpu.set_shaders(self.shaders.clone());
                viewport.invalidate();
            }
        }
        if !matches!(drawn, Ok(true)) {
            drawn = viewport.update(renderer, &self.shot(scale), is_held, &mut status);
        }
        (self.viewport, self.status) = (viewport, status);
        renderer.gpu.timing.set(false);
        renderer.take_warnings().into_iter().for_each(|warning| self.show_message(warning, true));
        let has_drawn = matches!(drawn, Ok(true));
        // An error that every frame of an animation repeats is said once.
        self.clock.playing &= drawn.is_ok() || renderer.gpu.device.is_lost();
        self.report(drawn.map(drop));
        has_drawn
    }

    fn title(&self) -> String {
        let mark = if self.document.is_unsaved() { "• " } else { "" };
        let name = self.document.file.as_ref().and_then(|file| file.file_name());
        format!("{mark}{}shadelab", name.map_or(String::new(), |name| format!("{} - ", name.display())))
    }

    fn commit(&mut self) {
        if self.history.commit(&self.document) && self.document.is_unsaved() {
            let kept = self.recovery.keep(&self.document.scene);
            self.report(kept);
        }
    }
}
