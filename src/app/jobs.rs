//! Runs slow work beside the window, and brings the results back to the event loop.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use crate::asset::{Image, MODEL_EXTENSIONS};
use crate::capture::measure::Curves;
use crate::editor::{Command, Loaded, Notice};
use crate::files;
use crate::gpu::Device;
use crate::platform::{self, Job, Signal, Wanted};
use crate::render::Renderer;
use crate::shader::Shaders;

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
    Packed(Result<Vec<Notice>>),
    Forecasted(crate::ui::Forecast),
    /// The size of a pack, in bytes.
    Weighed(Result<usize>),
    /// A look, and a picture of it.
    Previewed(String, Arc<Image>),
    PreviewsEnded(Result<()>),
    /// This share of a sprite sheet is drawn.
    SheetProgressed(f32),
    SheetPreviewed(Result<crate::ui::SheetPreview>),
    /// With what to tell the user.
    SheetWritten(Result<String>),
    Plotted(Result<Curves>),
    /// The window's device is ready, or has failed to open.
    DisplayOpened,
    Signalled(Signal),
}

#[derive(Clone)]
pub struct Jobs {
    deliver: Arc<dyn Fn(Event) + Send + Sync>,
    is_cancelled: Arc<AtomicBool>,
}

impl Jobs {
    pub fn new(deliver: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { deliver: Arc::new(deliver), is_cancelled: Arc::default() }
    }

    /// For work that can be cancelled by itself.
    pub fn apart(&self) -> Self {
        Self { is_cancelled: Arc::default(), ..self.clone() }
    }

    /// Its work may run on for a while, but is not heard from again.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// For work to ask before it writes anything.
    pub fn check_is_wanted(&self) -> Result<()> {
        anyhow::ensure!(!self.is_cancelled.load(Ordering::Relaxed), "it was cancelled");
        Ok(())
    }

    pub fn send(&self, event: Event) {
        if self.check_is_wanted().is_ok() {
            (self.deliver)(event);
        }
    }

    pub fn spawn(&self, work: impl AsyncFnOnce(&Self) -> Event + Send + 'static) -> Job {
        let jobs = self.clone();
        platform::spawn(async move || jobs.send(work(&jobs).await))
    }

    /// `chosen` is not called if the dialog is cancelled.
    pub fn ask(&self, wanted: Wanted, chosen: impl FnOnce(Vec<PathBuf>) -> Event + Send + 'static) {
        let jobs = self.clone();
        platform::ask(wanted, move |paths| match paths {
            Some(paths) if paths.is_empty() => {}
            Some(paths) => jobs.send(chosen(paths)),
            None => jobs.send(Event::NoDialog),
        });
    }

    /// In a browser a model is picked along with its textures, and is the one that is meant.
    pub fn ask_for_one(&self, wanted: Wanted, command: impl FnOnce(PathBuf) -> Command + Send + 'static) {
        self.ask(wanted, |mut paths| {
            let model = paths.iter().position(|path| MODEL_EXTENSIONS.contains(&files::extension(path).as_str()));
            Event::Chosen(command(paths.swap_remove(model.unwrap_or(0))))
        });
    }
}

/// Work beside the window takes a device of its own, so that it never waits on the window's or upsets its surface.
pub struct Opener(pub wgpu::Adapter, pub Shaders);

impl Opener {
    pub async fn open(self) -> Result<Renderer> {
        Ok(Renderer::new(Device::another(self.0).await?, self.1))
    }
}
