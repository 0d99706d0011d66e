//! Work that needs the GPU's answer. The window never waits for it.
//!
//! Tasks run one after another, because a renderer's frames share buffers. They go to the render thread where there is
//! one. In a browser and on GL there is none, and the window polls them between events.

use std::collections::VecDeque;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;

use anyhow::Result;
use image::RgbaImage;

use super::render_thread::RenderThread;
use super::viewport::Pictures;
use crate::capture::gauges::Reading;
use crate::capture::measure::Widths;
use crate::editor::Selection;
use crate::gpu::{Device, Workaround};
use crate::render::Renderer;
use crate::scene::lessons::Place;

type Running = Pin<Box<dyn Future<Output = Result<Done>>>>;
pub type Task = Box<dyn FnOnce(Rc<Renderer>) -> Running + Send>;

/// What a task leaves for the workbench to take.
pub enum Done {
    Nothing,
    Drawn(Result<Pictures>),
    Picked(Option<Selection>),
    Measured(Option<Widths>),
    Gauged(Place, Vec<Vec<Reading>>),
    ForClipboard(RgbaImage),
    /// A message for the user.
    Told(String),
    /// The rest of the work is this task's.
    Continued(Task),
}

pub fn task(work: impl AsyncFnOnce(&Renderer) -> Result<Done> + Send + 'static) -> Task {
    Box::new(|renderer| Box::pin(async move { work(&renderer).await }))
}

pub struct Tasks {
    /// The window's own.
    renderer: Rc<Renderer>,
    here: VecDeque<Running>,
    pub thread: Option<RenderThread<Done>>,
}

impl Tasks {
    pub fn new(renderer: Rc<Renderer>) -> Self {
        let gpu = &renderer.gpu;
        let has_thread = crate::platform::CAN_WAIT && !gpu.needs(Workaround::SerialCompilation);
        // A software driver compiles and draws on its queue, and the window's own frames would wait behind all that.
        let thread = has_thread.then(|| RenderThread::start(&gpu.device, gpu.shaders(), gpu.device.is_software()));
        Self { renderer, here: VecDeque::new(), thread }
    }

    pub fn push(&mut self, task: Task) {
        match &mut self.thread {
            Some(thread) => thread.push(task),
            None => self.push_here(task),
        }
    }

    /// For work on the window's own textures.
    pub fn push_here(&mut self, task: Task) {
        self.here.push_back(task(self.renderer.clone()));
    }

    pub fn is_empty(&self) -> bool {
        self.here.is_empty() && self.thread.as_ref().is_none_or(RenderThread::is_idle)
    }

    /// Whether the window's renderer is in the middle of something.
    pub fn holds_the_window(&self) -> bool {
        !self.here.is_empty()
    }

    /// A task that has panicked cannot be polled again.
    pub fn drop_those_here(&mut self) {
        self.here.clear();
    }

    pub fn device(&self) -> &Device {
        &self.renderer.gpu.device
    }

    pub fn is_lost(&self) -> bool {
        self.device().is_lost() || self.thread.as_ref().is_some_and(RenderThread::is_lost)
    }

    /// Gives the outcome of a task that has ended, after taking the window's oldest as far as it goes.
    pub fn advance(&mut self) -> Option<Result<Done>> {
        match self.here.front_mut().map(|task| self.renderer.gpu.device.advance(task.as_mut())) {
            Some(Poll::Ready(outcome)) => self.here.pop_front().map(|_| outcome),
            _ => self.thread.as_mut()?.take(),
        }
    }
}
