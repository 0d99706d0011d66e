//! Carries out what the panel asks for.

use anyhow::Result;
use glam::Vec2;
use image::{RgbaImage, imageops};

use super::Workbench;
use super::errands::{self, EXPORTS};
use crate::app::display::Display;
use crate::app::jobs::Event;
use crate::app::painter::Painter;
use crate::app::recording::{PICTURES, Recording};
use crate::app::tasks::{Done, task};
use crate::asset::{IMAGE_EXTENSIONS, MODEL_EXTENSIONS};
use crate::capture::{self, OwnedShot};
use crate::editor::parts::Choice;
use crate::editor::{Command, Selection};
use crate::gpu::Target;
use crate::platform::{self, Wanted};
use crate::render::Renderer;
use crate::scene::{Background, CompareLayout, link};
use crate::stage::{Frame, Thing};
use crate::ui::{Action, Errand};
use crate::{export, files};

/// What lies at a share of the picture's width and height, on whichever side of a comparison that is.
async fn pick(renderer: &Renderer, shot: &OwnedShot, mut share: Vec2) -> Result<Option<Selection>> {
    let (mut frame, scene) = (shot.shot().frame(), &shot.scene);
    let mut right = scene.right_side()?;
    if right.is_some() && scene.compare.layout == CompareLayout::Panes {
        right.take_if(|_| share.x < 0.5);
        (frame.size.x, share.x) = (frame.size.x.div_ceil(2), (share.x * 2.0).fract());
    } else {
        right.take_if(|_| share.x < scene.compare.split);
    }
    let frame = Frame { scene: right.as_ref().unwrap_or(scene), ..frame };
    let selection = |thing: Thing| match thing {
        Thing::Object { index, node, material } => {
            let object = scene.objects.get(index)?;
            Some(Selection {
                id: object.identity.0,
                part: Choice::of_surface(frame.library.model(object)?, node, material),
            })
        }
        Thing::Emitter(index) => Some(Selection::whole(scene.emitters.get(index)?.identity.0)),
        Thing::Beam(index) => Some(Selection::whole(scene.beams.get(index)?.identity.0)),
    };
    Ok(renderer.pick(&frame, (share * frame.size.as_vec2()).as_uvec2()).await?.and_then(selection))
}

impl Workbench {
    pub(super) fn act(&mut self, action: Action, display: &Display) -> Result<()> {
        let (renderer, scale) = (display.renderer.clone(), display.painter.context.pixels_per_point());
        match action {
            Action::Edit(command) => self.run(command),
            Action::ChooseFiles => {
                let known = [&["toml", "json", "vrma", "zip"], MODEL_EXTENSIONS, IMAGE_EXTENSIONS].concat();
                let extensions = known.iter().flat_map(|it| [it.to_string(), it.to_uppercase()]).collect();
                self.jobs.ask(Wanted::Files(extensions), |paths| Event::Chosen(Command::Open(paths)));
            }
            Action::ChooseModel => self.jobs.ask_for_one(Wanted::File("Add a model".into()), Command::AddModel),
            Action::ChooseFor(key) => {
                self.jobs.ask_for_one(Wanted::File(key.clone()), |path| Command::UseFile { key, path })
            }
            Action::ChooseFolderFor(key) => {
                self.jobs.ask_for_one(Wanted::Folder, |path| Command::UseFile { key, path })
            }
            Action::ChooseMissing(missing) => {
                let title = format!("Where is {}?", files::name_of(&missing));
                self.jobs.ask_for_one(Wanted::File(title), |found| Command::Locate { missing, found });
            }
            Action::ChooseWhereToSave => self.jobs.ask_for_one(Wanted::NameToSave, Command::Replace),
            Action::MakeSamples => {
                if self.status.samples.is_none() {
                    self.status.samples = Some(Vec::new());
                    self.jobs.spawn(async |_| Event::Sampled(crate::ui::samples().await));
                }
            }
            Action::CopyLink => self.copy_link()?,
            Action::Screenshot => self.photograph(display, |image, shot| {
                Ok(Done::Told(platform::saved(&capture::png::save_numbered(PICTURES.as_ref(), &image, &shot.shot())?)))
            })?,
            Action::CopyPicture => self.photograph(display, |image, _| Ok(Done::ForClipboard(image)))?,
            Action::Cancel(errand) => self.cancel(errand),
            Action::Record(sequence, extension, height) => {
                let shot = self.shot_to_capture(height as f32 / self.panel.picture.height());
                let pixels = shot.shot().frame().size.as_u64vec2().element_product() * u64::from(sequence.frames);
                let fits = platform::MAX_RECORDED_PIXELS.is_none_or(|most| pixels <= most);
                anyhow::ensure!(fits, "a browser has no room for this recording; make it shorter or smaller");
                (self.status.recording, self.editor.clock.playing) = (Some((0, sequence.frames)), false);
                self.recording = Some(Recording::start(&self.jobs, self.opener(&renderer), shot, sequence, extension));
            }
            Action::CancelRecording => self.recording.iter().for_each(Recording::cancel),
            Action::SaveAtlases => {
                let shot = self.shot(scale).owned();
                self.start(task(async move |renderer| {
                    let paths = capture::save_atlases(renderer, &shot.shot(), EXPORTS.as_ref()).await?;
                    Ok(Done::Told(format!("Saved {} atlases in {EXPORTS}/", paths.len())))
                }));
            }
            Action::SaveFaceMaps => {
                let shot = self.shot(scale).owned();
                self.start(task(async move |renderer| {
                    let paths = capture::save_face_maps(renderer, &shot.shot(), EXPORTS.as_ref()).await?;
                    Ok(Done::Told(Vec::from_iter(paths.iter().map(|it| platform::saved(it))).join("\n")))
                }));
            }
            Action::Export(technique, language) => {
                let (text, stem) =
                    (export::export(&self.shaders.good, technique, language)?, format!("{technique:?}").to_lowercase());
                let path = files::write_numbered(EXPORTS.as_ref(), &stem, language.extension(), |out| {
                    Ok(out.write_all(text.as_bytes())?)
                })?;
                self.editor.tell(platform::saved(&path));
            }
            Action::ChoosePackFolder => {
                self.jobs.ask(Wanted::Folder, |mut paths| Event::PackFolderChosen(paths.remove(0)))
            }
            Action::Pack(order) => {
                anyhow::ensure!(self.editor.scene == self.editor.shown, "nothing is packed: the scene has not loaded");
                let (shot, opener) = (self.shot(scale).owned(), self.opener(&renderer));
                let inputs = Vec::from_iter(self.editor.followed_files());
                (self.status.packing, self.status.packed) = (Some("Starting".into()), None);
                self.jobs_for(Errand::Pack).spawn(async move |jobs| {
                    Event::Packed(errands::write_pack(&order, &shot.shot(), &inputs, opener, jobs).await)
                });
            }
            Action::Forecast(order) => {
                let shot = self.shot(scale).owned();
                self.status.is_forecasting = true;
                self.jobs.spawn(async move |_| {
                    let forecast = crate::panics::caught(|| order.forecast(&shot.shot()));
                    Event::Forecasted(forecast.and_then(|it| it.map_err(|error| format!("{error:#}"))))
                });
            }
            Action::Weigh(order) => {
                let (shot, opener) = (self.shot(scale).owned(), self.opener(&renderer));
                self.status.is_weighing = true;
                self.jobs.spawn(async move |_| Event::Weighed(errands::weigh(&order, &shot.shot(), opener).await));
            }
            Action::PreviewLooks(object, looks) => {
                let (library, opener) = (self.editor.library.clone(), self.opener(&renderer));
                self.status.is_previewing = true;
                self.jobs.spawn(async move |jobs| {
                    Event::PreviewsEnded(errands::preview_looks(&object, looks, library, opener, jobs).await)
                });
            }
            Action::PreviewSheet(order) => {
                let (shot, opener) = (self.shot(scale).owned(), self.opener(&renderer));
                self.status.sheet_progress = Some(0.0);
                self.jobs_for(Errand::Sheet).spawn(async move |jobs| {
                    Event::SheetPreviewed(errands::preview_sheet(order, &shot.shot(), opener, jobs).await)
                });
            }
            Action::WriteSheet(order, title) => {
                let (shot, opener) = (self.shot(scale).owned(), self.opener(&renderer));
                self.status.sheet_progress = Some(0.0);
                self.jobs_for(Errand::Sheet).spawn(async move |jobs| {
                    Event::SheetWritten(errands::write_sheet(&order, &title, &shot.shot(), opener, jobs).await)
                });
            }
            Action::Pick(share) => {
                let shot = self.shot(1.0).owned();
                self.start(task(async move |renderer| pick(renderer, &shot, share).await.map(Done::Picked)));
            }
            Action::ResetDevice => renderer.gpu.device.wgpu.destroy(),
        }
        Ok(())
    }

    fn copy_link(&mut self) -> Result<()> {
        let (Some(page), editor) = (platform::page(), &mut self.editor) else { return Ok(()) };
        platform::copy_text(&match editor.lesson() {
            Some(place) => link::to_lesson(&page.address(), place),
            None => link::to(&page.address(), &editor.scene_as_seen())?,
        });
        let names =
            std::collections::BTreeSet::from_iter(editor.scene.named_files()?.iter().map(|it| files::name_of(it)));
        editor.tell(match Vec::from_iter(names).join(", ") {
            names if names.is_empty() => "The link is on the clipboard".into(),
            names => format!("The link is on the clipboard, but files cannot travel in it. Send along {names}, and any files that those use"),
        });
        Ok(())
    }

    fn shot_to_capture(&self, scale: f32) -> OwnedShot {
        let mut shot = self.shot(scale).owned();
        if self.panel.capture.transparent {
            shot.scene.render.background = Background::Transparent;
        }
        shot
    }

    /// Draws a screenshot, and hands it to `take`.
    fn photograph(&mut self, display: &Display, take: fn(RgbaImage, &OwnedShot) -> Result<Done>) -> Result<()> {
        let (capture, picture) = (&self.panel.capture, self.panel.picture);
        let window_scale = display.painter.context.pixels_per_point() * f32::from(capture.scale);
        let exact = capture.size.filter(|_| !capture.with_panel).map(|size| size.as_vec2());
        let scale = exact.map_or(window_scale, |size| size.y / picture.height());
        let mut shot = self.shot_to_capture(scale);
        // The picture on the screen is a whole number of pixels wide, which is only nearly the shape that was asked for.
        exact.into_iter().for_each(|size| shot.size = size / scale);
        let [left, top] = [picture.left(), picture.top()].map(|it| (it * scale).round() as i64);
        let window = self.panel.capture.with_panel.then(|| self.paint_panel(display, scale)).transpose()?;
        let develop = move |window: Option<RgbaImage>| {
            task(async move |renderer| {
                let picture = capture::still(renderer, &shot.shot()).await?;
                let Some(mut window) = window else { return take(picture, &shot) };
                imageops::replace(&mut window, &picture, left, top);
                take(window, &shot)
            })
        };
        let Some((window, tasks)) = window.zip(self.tasks.as_mut()) else {
            self.start(develop(None));
            return Ok(());
        };
        tasks.push_here(task(async move |renderer| {
            Ok(Done::Continued(develop(Some(renderer.gpu.read_image(window.texture()).await?))))
        }));
        Ok(())
    }

    /// Lays the panel out again in a context of its own, so that its text is sharp at any scale.
    fn paint_panel(&mut self, display: &Display, scale: f32) -> Result<wgpu::TextureView> {
        let (renderer, live, format) = (&display.renderer, &display.painter.context, wgpu::TextureFormat::Rgba8Unorm);
        let (mut painter, screen) = (Painter::new(&renderer.gpu.device, format), live.content_rect());
        painter.remember(live);
        let mut input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        let target = renderer.gpu.target(Target::new(
            "panel",
            (Vec2::new(screen.width(), screen.height()) * scale).round().as_uvec2(),
            format,
        ))?;
        // The first passes only measure text and load fonts.
        for _ in 0..3 {
            let (mut output, _) = self.run_panel(&painter.context.clone(), input.clone());
            painter.update_textures(&renderer.gpu.device, &mut output);
            painter.paint(renderer, &target, &[], output)?;
        }
        Ok(target)
    }
}
