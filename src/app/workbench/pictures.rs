//! Asks for the picture, and for what is measured from it, when they are due.

use anyhow::Result;

use super::{Workbench, shot_of};
use crate::app::display::Display;
use crate::app::jobs::Event;
use crate::app::tasks::{Done, task};
use crate::app::viewport::{Delivery, Marks, Pictures};
use crate::capture::gauges;
use crate::capture::measure::{self, Widths};
use crate::platform::Instant;
use crate::render::Renderer;
use crate::scene::lessons::{Gauge, Place};
use crate::shader::Shaders;
use crate::stage::Highlight;

impl Workbench {
    fn use_shaders(&mut self, shaders: Shaders) {
        self.start(task(async move |renderer| {
            renderer.gpu.set_shaders(shaders);
            Ok(Done::Nothing)
        }));
        self.viewport.invalidate();
    }

    /// One picture is drawn at a time, so a slow one is followed by the scene as it is by then.
    pub(super) fn keep_drawn(&mut self, display: &Display, scale: f32, is_held: bool) {
        if self.viewport.awaited_since.is_some() {
            return;
        }
        self.shaders.begin_trial().into_iter().for_each(|edited| self.use_shaders(edited));
        let chosen = self.editor.highlighted().filter(|_| !self.panel.painting.is_on);
        let highlight = chosen.map(|(object, part)| Highlight { object, node: part.node, material: part.material });
        let may_draft = display.renderer.gpu.device.is_software() && !self.panel.is_absent;
        let marks = Marks { highlight, plain_hulls: self.panel.shows_plain_hulls() };
        let shot = shot_of(&self.editor, &self.panel, scale);
        let Some(request) = self.viewport.request(may_draft, &shot, marks, is_held) else { return };
        let delivery = match self.tasks.as_ref().and_then(|tasks| tasks.thread.as_ref()) {
            Some(thread) if thread.has_own_device => Delivery::AsPixels,
            Some(_) => Delivery::AtOnce,
            None => Delivery::WhenFinished,
        };
        let times_passes = self.panel.tools.passes;
        self.start(task(async move |renderer| Ok(Done::Drawn(request.draw(renderer, times_passes, delivery).await))));
        self.meters.is_stale = true;
    }

    pub(super) fn take_pictures(&mut self, pictures: Result<Pictures>, renderer: &Renderer) -> Result<()> {
        self.viewport.stop_waiting();
        if self.shaders.end_trial(pictures.as_ref().err()) {
            self.use_shaders(self.shaders.good.clone());
            return Ok(());
        }
        // An error that every frame of an animation repeats is said once.
        self.editor.clock.playing &= pictures.is_ok();
        let mut pictures = pictures?;
        pictures.warnings.drain(..).for_each(|warning| self.editor.warn(warning));
        self.viewport.take(pictures, renderer, &mut self.status)
    }

    /// The gauge of the lesson's step, once its scene is the one in the picture.
    fn gauge(&self) -> Option<(Place, Gauge)> {
        let place = self.editor.lesson().filter(|_| self.editor.scene == self.editor.shown)?;
        Some((place, place.step().gauge?))
    }

    pub(super) fn is_measuring(&self) -> bool {
        self.panel.tools.measure || self.gauge().is_some()
    }

    pub(super) fn keep_measured(&mut self, display: &Display, scale: f32) {
        let due = self.meters.due(&display.renderer.gpu.device);
        // With a render thread, measurements that take longer than their interval would pile up.
        if !(self.is_measuring() && due.is_some_and(|due| due <= Instant::now())) || self.is_waiting() {
            return;
        }
        self.meters.note_measured();
        let mut shot = self.shot(scale).owned();
        if let Some((place, gauge)) = self.gauge() {
            return self.start(task(async move |renderer| {
                Ok(Done::Gauged(place, gauges::read(renderer, &shot.shot(), gauge).await?))
            }));
        }
        if let Some(right) = shot.scene.right_side().ok().flatten().filter(|_| self.panel.edits_right) {
            shot.scene = right;
        }
        // The panel speaks in points, as the thickness does.
        let in_points = move |it: Widths| Widths { min: it.min / scale, mean: it.mean / scale, max: it.max / scale };
        self.start(task(async move |renderer| {
            Ok(Done::Measured(measure::outline_widths(renderer, &shot.shot()).await?.map(in_points)))
        }));
    }

    pub(super) fn keep_plotted(&mut self, renderer: &Renderer, scale: f32) {
        let shot = shot_of(&self.editor, &self.panel, scale);
        let Some(probe) = self.panel.tools.plots.then(|| self.meters.start_plot(&shot)).flatten() else { return };
        let opener = self.opener(renderer);
        self.jobs.spawn(async move |_| Event::Plotted(async { probe.curves(&opener.open().await?).await }.await));
    }
}
