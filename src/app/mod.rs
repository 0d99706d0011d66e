//! The window: its event loop, and the work that goes on behind the panel.

mod display;
mod jobs;
mod live_shaders;
mod meters;
pub mod page;
mod painter;
mod recording;
mod render_thread;
mod repaint;
mod tasks;
mod viewport;
mod watcher;
mod workbench;

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::ModifiersState;
use winit::window::{Window, WindowId};

use self::display::Display;
use self::jobs::{Event, Jobs};
use self::render_thread::POLL_INTERVAL;
use self::workbench::Workbench;
use crate::editor::Editor;
use crate::panics;
use crate::platform::{self, Instant, Signal};

/// The window gives up at this many losses of the device, each within `LOSS_INTERVAL` of the last.
const MAX_LOSSES: u32 = 4;
const LOSS_INTERVAL: Duration = Duration::from_secs(30);

pub struct Launch {
    pub editor: Editor,
    pub adapter: Option<String>,
    pub shader_folder: Option<PathBuf>,
    /// Otherwise the picture is alone, and always at full quality.
    pub has_panel: bool,
}

struct App {
    workbench: Workbench,
    adapter: Option<String>,
    jobs: Jobs,
    display: Option<Display>,
    /// Where a display is left once it has opened, which in a browser is some time after it was asked for.
    opened: Rc<Cell<Option<Result<Display>>>>,
    is_hidden: bool,
    /// How many times in a row the device was lost, and when it last was.
    losses: Option<(u32, Instant)>,
    /// When to draw next, if nothing happens sooner.
    wake: Option<Instant>,
    outcome: Result<()>,
}

pub fn run(launch: Launch) -> Result<()> {
    let event_loop = platform::event_loop::<Event>()?;
    let Launch { mut editor, adapter, shader_folder, has_panel } = launch;
    let proxy = event_loop.create_proxy();
    let jobs = Jobs::new(move |event| drop(proxy.send_event(event)));
    editor.clock.playing &= has_panel;
    let (workbench, listener) = (Workbench::new(editor, shader_folder, jobs.clone(), has_panel)?, jobs.clone());
    platform::listen(move |signal| listener.send(Event::Signalled(signal)))?;
    let (opened, outcome) = (Rc::default(), Ok(()));
    let app =
        App { workbench, adapter, jobs, display: None, opened, is_hidden: false, losses: None, wake: None, outcome };
    platform::run_app(event_loop, app)?.map_or(Ok(()), |app| app.outcome)
}

impl App {
    fn open_display(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let remembered = self.display.as_ref().map(|it| it.painter.context.clone());
        // The old surface must be gone before its window gets a new one.
        let window = match self.close_display() {
            Some(window) => window,
            None => Arc::new(event_loop.create_window(platform::window_attributes())?),
        };
        let (connection, adapter) = (event_loop.owned_display_handle(), self.adapter.clone());
        let (shaders, opened, jobs) = (self.workbench.shaders.good.clone(), self.opened.clone(), self.jobs.clone());
        platform::run_here(async move {
            let display = Display::new(connection, window, adapter.as_deref(), shaders).await;
            opened.set(Some(match remembered {
                Some(context) => display
                    .inspect(|display| display.painter.remember(&context))
                    .context("the graphics device was lost, and cannot be opened again"),
                None => display,
            }));
            jobs.send(Event::DisplayOpened);
        });
        self.take_display()
    }

    fn take_display(&mut self) -> Result<()> {
        if let Some(opened) = self.opened.take() {
            let display = self.display.insert(opened?);
            self.workbench.attach(display);
            display.window.request_redraw();
        }
        Ok(())
    }

    /// Gives the window that it drew to.
    fn close_display(&mut self) -> Option<Arc<Window>> {
        let display = self.display.take()?;
        let window = display.window.clone();
        // Letting go of a lost device can fail in turn, which no longer matters.
        let _ = panics::caught(|| self.workbench.detach());
        let _ = panics::caught(|| drop(display));
        Some(window)
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some(display) = self.display.as_mut().filter(|it| !self.is_hidden && it.has_area()) else { return Ok(()) };
        let drawn = display.renderer.gpu.device.guard().run(|| self.workbench.frame(display));
        let device = &display.renderer.gpu.device;
        // A loss is reported only when the device is polled, and may be what made the frame fail.
        device.poll();
        if !self.workbench.has_lost_a_device() {
            self.wake = drawn?;
            return Ok(());
        }
        let was_asked_for = device.was_destroyed();
        self.workbench.editor.commit();
        if !was_asked_for {
            let earlier = self.losses.filter(|(_, last)| last.elapsed() < LOSS_INTERVAL).map_or(0, |(count, _)| count);
            self.losses = Some((earlier + 1, Instant::now()));
            anyhow::ensure!(earlier + 1 < MAX_LOSSES, "the graphics device was lost {MAX_LOSSES} times in a row");
        }
        self.open_display(event_loop)?;
        self.workbench
            .editor
            .tell("The graphics device was rebuilt, and the scene kept. Ask again for any picture not yet saved");
        Ok(())
    }

    /// They go on while the window is hidden, and a frame shows each one's outcome. Says whether any are left.
    fn advance_tasks(&mut self) -> bool {
        let Some(display) = self.display.as_ref().filter(|_| self.workbench.is_waiting()) else { return false };
        let advanced = display.renderer.gpu.device.guard().run(|| Ok(self.workbench.advance(&display.renderer)));
        let has_news = advanced.unwrap_or_else(|error| {
            self.workbench.drop_tasks();
            self.workbench.editor.report(Err(error));
            true
        });
        let is_waiting = self.workbench.is_waiting() && !self.workbench.has_lost_a_device();
        if has_news || !is_waiting {
            self.wake = Some(Instant::now());
        }
        is_waiting
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        let Err(error) = result else { return };
        self.workbench.editor.commit();
        let advice = "\nYour unsaved changes are kept, and will be offered at the next start";
        let message = format!("{error:#}{}", if self.workbench.editor.has_kept_changes() { advice } else { "" });
        platform::show_failure(&message);
        self.outcome = Err(anyhow::anyhow!(message));
        event_loop.exit();
    }
}

impl ApplicationHandler<Event> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let opened = self.open_display(event_loop);
        self.stop_on_error(event_loop, opened);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: Event) {
        match (&event, &mut self.display) {
            (Event::Signalled(Signal::Interrupted), _) => event_loop.exit(),
            (Event::Signalled(Signal::Pasted(text)), Some(display)) => {
                display.input.egui_input_mut().events.push(egui::Event::Paste(text.clone()));
            }
            (Event::Signalled(Signal::Typed(text)), Some(display)) => {
                display.input.egui_input_mut().events.extend(crate::ui::typed_events(text));
            }
            (Event::DisplayOpened, _) => {
                let taken = self.take_display();
                self.stop_on_error(event_loop, taken);
            }
            _ => {}
        }
        if self.workbench.receive(event) {
            self.workbench.note_news();
            self.display.iter().for_each(|display| display.window.request_redraw());
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, mut event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let drawn = self.redraw(event_loop);
                return self.stop_on_error(event_loop, drawn);
            }
            // In a browser winit takes each finger for a device of its own, and egui would never see a pinch.
            WindowEvent::Touch(ref mut touch) => touch.device_id = winit::event::DeviceId::dummy(),
            // A page is built for no one system, so egui would not take a Mac's Cmd for the key of shortcuts.
            WindowEvent::ModifiersChanged(ref mut held) if platform::page().is_some() && held.state().super_key() => {
                *held = (held.state() | ModifiersState::CONTROL).into();
            }
            // A phone's keyboard takes the focus from the picture, and the field must keep its own.
            WindowEvent::Focused(false) if platform::shows_keyboard() => return,
            WindowEvent::Occluded(is_hidden) => self.is_hidden = is_hidden,
            WindowEvent::DroppedFile(ref path) => self.workbench.take_drop([path.clone()]),
            _ => {}
        }
        if let Some(display) = &mut self.display
            && display.input.on_window_event(&display.window, &event).repaint
        {
            self.workbench.note_news();
            display.window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let poll = self.advance_tasks().then(|| Instant::now() + POLL_INTERVAL);
        if self.wake.take_if(|wake| *wake <= Instant::now()).is_some() {
            self.display.iter().for_each(|display| display.window.request_redraw());
        }
        event_loop.set_control_flow(
            self.wake.into_iter().chain(poll).min().map_or(ControlFlow::Wait, ControlFlow::WaitUntil),
        );
    }

    /// Cmd+Q on macOS comes straight here, and the process ends without returning from the event loop.
    /// The surface and the clipboard must also go while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.workbench.editor.commit();
        // A screenshot that was asked for is still saved.
        while platform::CAN_WAIT && self.advance_tasks() {
            std::thread::sleep(POLL_INTERVAL);
        }
        self.workbench.close();
        self.close_display();
    }
}
