//! Runs slow work on other threads, and brings the results back to the event loop.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::loading::Loaded;
use crate::capture::measure::Curves;

pub enum Event {
    /// A load has started on the named file.
    Loading(String),
    Loaded(Box<Loaded>),
    Changed(Vec<PathBuf>),
    /// A dialog closed with this choice.
    Chosen(Choice),
    FramesRecorded(u32),
    Recorded(Result<PathBuf>),
    Plotted(Result<Curves>),
    /// Ctrl-C in the terminal.
    Interrupted,
}

pub enum Choice {
    Open(Vec<PathBuf>),
    Save(PathBuf),
    Setting(String, PathBuf),
    /// The dialog closed too soon for anyone to have seen it.
    Unavailable,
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

    pub fn ask(&self, dialog: impl FnOnce(rfd::FileDialog) -> Option<Choice> + Send + 'static) {
        let jobs = self.clone();
        std::thread::spawn(move || {
            let asked = std::time::Instant::now();
            let choice =
                dialog(rfd::FileDialog::new()).or((asked.elapsed().as_millis() < 300).then_some(Choice::Unavailable));
            choice.into_iter().for_each(|choice| jobs.send(Event::Chosen(choice)));
        });
    }
}
