//! Keeps the picture up to date, and draws it only when something that decides it has changed.
//! On a software adapter a moving picture is a draft, at whatever resolution keeps it fluid.

use std::time::Duration;

use anyhow::Result;
use egui::Rect;
use glam::{UVec2, Vec2, Vec4};

use crate::capture::{OwnedShot, Shot};
use crate::gpu::{PassTime, Target};
use crate::platform::Instant;
use crate::render::{Drawn, Patch, Renderer};
use crate::scene::{CompareLayout, Scene};
use crate::stage::{Frame, Highlight, Purpose};
use crate::ui::{MAGNIFICATION, Status};

/// How long nothing must change before a draft sharpens.
const SETTLING: Duration = Duration::from_millis(300);
/// Leaves a twentieth of a second enough room for the panel and for presenting.
const DRAFT_MILLISECONDS: f32 = 35.0;
/// Resolution moves in sixteenths, so that small changes in load make no new textures.
const STEPS: u32 = 16;
/// Below this the triangles cost more than the pixels, so a coarser picture would be little faster.
const LEAST_STEP: u32 = 6;
const PASS_HISTORY: usize = 120;

/// All that decides a picture.
struct Subject {
    scene: Scene,
    time: f64,
    size: UVec2,
    scale: f32,
    marks: Marks,
}

/// What the panel adds to the scene's own picture.
#[derive(Clone, Copy, PartialEq)]
pub struct Marks {
    pub highlight: Option<Highlight>,
    /// Export is showing the lines that a pack would have.
    pub plain_hulls: bool,
}

/// A picture that is due.
pub struct Request {
    shot: OwnedShot,
    marks: Marks,
    /// A draft's share of the full resolution.
    draft: Option<f32>,
    is_change: bool,
}

/// How a picture gets to the window.
#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    /// As soon as it is submitted, so that the GPU draws it while the next is prepared.
    AtOnce,
    WhenFinished,
    /// From another device.
    AsPixels,
}

enum Side {
    Texture(wgpu::TextureView),
    Pixels(image::RgbaImage),
}

/// One for each side of a comparison.
pub struct Pictures {
    sides: Vec<Side>,
    pub warnings: Vec<String>,
    times: Vec<PassTime>,
    milliseconds: f32,
    draft: Option<f32>,
    is_change: bool,
    /// Whether something was made for them, so that their time says little about the next.
    is_first_of_kind: bool,
}

impl Request {
    pub async fn draw(self, renderer: &Renderer, times_passes: bool, delivery: Delivery) -> Result<Pictures> {
        let (shot, gpu) = (self.shot.shot(), &renderer.gpu);
        let mut frame = match self.draft {
            Some(share) => Frame { purpose: Purpose::Draft, ..Shot { scale: shot.scale * share, ..shot }.frame() },
            None => shot.frame(),
        };
        let (right, Marks { highlight, plain_hulls }) = (shot.scene.right_side()?, self.marks);
        if right.is_some() && shot.scene.compare.layout == CompareLayout::Panes {
            frame.size.x = frame.size.x.div_ceil(2);
        }
        let (started, created, mut drawn) = (Instant::now(), gpu.created(), Vec::new());
        for (slot, scene) in [shot.scene].into_iter().chain(&right).enumerate() {
            gpu.timing.set(times_passes && slot == 0);
            let side = renderer.draw(&Frame { scene, highlight, plain_hulls, is_live: true, ..frame }, slot).await;
            gpu.timing.set(false);
            drawn.push(side?);
        }
        let (times, mut sides) = (std::mem::take(&mut drawn[0].times), Vec::new());
        for Drawn { picture, .. } in drawn {
            sides.push(match delivery {
                Delivery::AtOnce => Side::Texture(picture),
                Delivery::WhenFinished => gpu.device.idle().await.map(|()| Side::Texture(picture))?,
                Delivery::AsPixels => Side::Pixels(gpu.read_image(picture.texture()).await?),
            });
        }
        Ok(Pictures {
            times,
            sides,
            warnings: renderer.take_warnings(),
            milliseconds: started.elapsed().as_secs_f32() * 1e3,
            draft: self.draft,
            is_change: self.is_change,
            is_first_of_kind: gpu.created() != created,
        })
    }
}

pub struct Viewport {
    /// What the pictures show, or are about to.
    drawn: Option<Subject>,
    /// Something else that decides them has changed, such as a file or a shader.
    is_outdated: bool,
    pictures: Vec<wgpu::TextureView>,
    changed_at: Instant,
    is_draft: bool,
    /// When the picture that is on its way was asked for.
    pub awaited_since: Option<Instant>,
    has_tried: bool,
    step: u32,
    slow_frames: i32,
    full_milliseconds: f32,
}

impl Viewport {
    pub fn new() -> Self {
        Self {
            drawn: None,
            is_outdated: false,
            pictures: Vec::new(),
            changed_at: Instant::now(),
            is_draft: false,
            awaited_since: None,
            has_tried: false,
            step: STEPS / 2,
            slow_frames: 0,
            full_milliseconds: f32::MAX,
        }
    }

    pub fn invalidate(&mut self) {
        self.is_outdated = true;
    }

    /// Whether there is a picture, or else a message that says why not.
    pub fn has_tried(&self) -> bool {
        self.has_tried
    }

    /// The picture that was asked for has come, or has failed.
    pub fn stop_waiting(&mut self) {
        (self.awaited_since, self.has_tried) = (None, true);
    }

    /// When the picture will have been still for long enough, if it has not yet.
    pub fn settles_at(&self) -> Option<Instant> {
        Some(self.changed_at + SETTLING)
            .filter(|settled| self.awaited_since.is_none() && (self.is_draft || *settled > Instant::now()))
    }

    /// The picture to draw now, if one is due.
    pub fn request(&mut self, may_draft: bool, shot: &Shot<'_>, marks: Marks, is_held: bool) -> Option<Request> {
        let size = shot.frame().size;
        let is_same = |it: &Subject| {
            (&it.scene, it.time, it.size, it.scale, it.marks) == (shot.scene, shot.time, size, shot.scale, marks)
        };
        let is_change = std::mem::take(&mut self.is_outdated) || !self.drawn.as_ref().is_some_and(is_same);
        if is_held && self.is_draft {
            self.changed_at = Instant::now();
        }
        if !(is_change || (self.is_draft && self.changed_at.elapsed() >= SETTLING)) {
            return None;
        }
        self.drawn = Some(Subject { scene: shot.scene.clone(), time: shot.time, size, scale: shot.scale, marks });
        self.awaited_since = Some(Instant::now());
        self.is_draft = is_change && may_draft && self.full_milliseconds > DRAFT_MILLISECONDS;
        Some(Request {
            shot: shot.owned(),
            marks,
            draft: self.is_draft.then_some(self.step as f32 / STEPS as f32),
            is_change,
        })
    }

    /// `renderer` is the window's.
    pub fn take(&mut self, pictures: Pictures, renderer: &Renderer, status: &mut Status) -> Result<()> {
        let as_texture = |(slot, side): (usize, Side)| match side {
            Side::Texture(view) => Ok(view),
            Side::Pixels(image) => {
                let view = renderer
                    .gpu
                    .target(Target { slot, ..Target::new("picture", image.dimensions().into(), renderer.format) })?;
                let rows = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * image.width()), ..Default::default() };
                renderer.gpu.device.queue.write_texture(
                    view.texture().as_image_copy(),
                    &image,
                    rows,
                    view.texture().size(),
                );
                Ok(view)
            }
        };
        self.pictures = pictures.sides.into_iter().enumerate().map(as_texture).collect::<Result<_>>()?;
        (status.frame_ms, status.draft) = (pictures.milliseconds, pictures.draft);
        status.pass_times.extend(Some(pictures.times).filter(|times| !times.is_empty()));
        status.pass_times.drain(..status.pass_times.len().saturating_sub(PASS_HISTORY));
        if pictures.is_change {
            self.changed_at = Instant::now();
        }
        if pictures.draft.is_none() {
            self.full_milliseconds = pictures.milliseconds;
        } else if !pictures.is_first_of_kind {
            self.adapt(pictures.milliseconds);
        }
        Ok(())
    }

    /// Steps the resolution once several frames agree, or at once when a frame is far too slow.
    fn adapt(&mut self, milliseconds: f32) {
        let next_cost = milliseconds * ((self.step + 1) as f32 / self.step as f32).powi(2);
        let verdict = i32::from(milliseconds > DRAFT_MILLISECONDS) - i32::from(next_cost < DRAFT_MILLISECONDS);
        self.slow_frames = if verdict == 0 { 0 } else { self.slow_frames + verdict };
        if self.slow_frames.abs() >= 3 || milliseconds > 2.0 * DRAFT_MILLISECONDS {
            self.step = self.step.saturating_add_signed(-verdict).clamp(LEAST_STEP, STEPS);
            self.slow_frames = 0;
        }
    }

    /// Where each picture goes in a window. `area`, `lens` and `window` are in points.
    pub fn patches(&self, area: Rect, lens: Option<(egui::Pos2, Rect)>, window: Vec2) -> Vec<Patch> {
        let Some(Subject { scene, size, scale, .. }) = &self.drawn else { return Vec::new() };
        let within = |inner: Rect, outer: Rect| {
            let [low, high] = [inner.min, inner.max].map(|corner| (corner - outer.min) / outer.size());
            Vec4::new(low.x, low.y, high.x, high.y)
        };
        let (window, is_wipe) = (
            Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(window.x, window.y)),
            scene.compare.layout == CompareLayout::Wipe,
        );
        // A pane is a whole number of pixels wide, so that neither picture is resampled.
        let pane = egui::vec2(size.x.div_ceil(2) as f32 / scale, area.height());
        let split = match self.pictures.len() {
            1 => area.width(),
            _ if is_wipe => scene.compare.split * area.width(),
            _ => pane.x,
        };
        let (left, right) = area.split_left_right_at_x(area.left() + split);
        let (mut patches, mut enlarged) = (Vec::new(), Vec::new());
        for (picture, part) in self.pictures.iter().zip([left, right]) {
            let whole = if is_wipe || self.pictures.len() == 1 { area } else { Rect::from_min_size(part.min, pane) };
            patches.push(Patch {
                picture: picture.clone(),
                area: within(part, window),
                source: within(part, whole),
                blocky: false,
            });
            if let Some((point, lens)) = lens {
                let [min, max] = [lens.min, lens.max].map(|corner| point + (corner - point) / MAGNIFICATION);
                let seen = Rect { min, max }.intersect(part);
                let shown = Rect::from_min_max(
                    point + (seen.min - point) * MAGNIFICATION,
                    point + (seen.max - point) * MAGNIFICATION,
                );
                enlarged.extend(seen.is_positive().then(|| Patch {
                    picture: picture.clone(),
                    area: within(shown, window),
                    source: within(seen, whole),
                    blocky: true,
                }));
            }
        }
        patches.into_iter().chain(enlarged).collect()
    }
}
