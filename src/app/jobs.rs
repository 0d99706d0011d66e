//! Runs slow work on other threads, and brings the results back to the event loop.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::capture::measure::Curves;
use crate::editor::{Command, Loaded};

pub enum Event {
    /// A load has started on the named file.
    Loading(String),
    Loaded(Box<Loaded>),
    Changed(Vec<PathBuf>),
    /// A dialog closed with this choice.
    Chosen(Command),
    /// A dialog closed too soon for anyone to have seen it.
    NoDialog,
    FramesRecorded(u32),
    /// With any warnings.
    Recorded(Result<(PathBuf, Vec<String>)>),
    PackFolderChosen(PathBuf),
    /// Small copies of the built-in images.
    Sampled(crate::ui::Samples),
    /// A pack has reached this step.
    Packing(String),
    /// With what to tell the user.
    Packed(Result<String>),
    Plotted(Result<Curves>),
    /// Ctrl-C in the terminal, or a request to terminate.
    Interrupted,
}

#[derive(Clone)]
pub struct Jobs(Arc<dyn Fn(Event) + Send + Sync>);

impl Jobs {
    pub fn new(deliver: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Arc::new(deliver))
    }

    pub fn send(&self, event: Event) {
        (self.0)(event);
    }

    pub fn spawn(&self, work: impl FnOnce(&Self) -> Event + Send + 'static) -> std::thread::JoinHandle<()> {
        let jobs = self.clone();
        std::thread::spawn(move || jobs.send(work(&jobs)))
    }

    pub fn ask(&self, dialog: impl FnOnce(rfd::FileDialog) -> Option<Command> + Send + 'static) {
        self.ask_for(|files| dialog(files).map(Event::Chosen));
    }

    pub fn ask_for(&self, dialog: impl FnOnce(rfd::FileDialog) -> Option<Event> + Send + 'static) {
        let jobs = self.clone();
        std::thread::spawn(move || {
            let asked = std::time::Instant::now();
            match dialog(rfd::FileDialog::new()) {
                Some(event) => jobs.send(event),
                None if asked.elapsed().as_millis() < 300 => jobs.send(Event::NoDialog),
                None => {}
            }
        });
    }
}
