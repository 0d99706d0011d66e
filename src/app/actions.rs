//! Carries out what the panel asks for.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, anyhow, ensure};
use glam::{UVec2, Vec2};
use image::{RgbaImage, imageops};

use super::display::{Display, Painter};
use super::jobs::{Choice, Event};
use super::loading::{Request, scene_file};
use super::workbench::Workbench;
use crate::asset::{IMAGE_EXTENSIONS, MODEL_EXTENSIONS, files};
use crate::capture::sequence::Sequence;
use crate::capture::{self, Shot};
use crate::export;
use crate::gpu::{Device, Target};
use crate::render::Renderer;
use crate::scene::{Background, CompareLayout, Scene};
use crate::ui::{Action, Selection};

const PICTURES: &str = "screenshots";
const EXPORTS: &str = "exports";

pub struct Recording {
    is_cancelled: Arc<AtomicBool>,
    thread: std::thread::JoinHandle<()>,
}

impl Recording {
    /// Waits, so that its half-written file is cleared away.
    pub fn cancel_and_wait(self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        let _ = self.thread.join();
    }
}

impl Workbench {
    pub(super) fn act(&mut self, action: Action, display: &Display) -> Result<()> {
        let (renderer, scale) = (&display.renderer, display.painter.context.pixels_per_point());
        match action {
            Action::Open(paths) => self.open_paths(paths),
            Action::ChooseFiles => self.jobs.ask(|dialog| {
                let extensions: Vec<String> = [&["toml"], MODEL_EXTENSIONS, IMAGE_EXTENSIONS]
                    .concat()
                    .iter()
                    .flat_map(|it| [it.to_string(), it.to_uppercase()])
                    .collect();
                // Cancelling zenity's dialog gives an empty list.
                let picked = dialog.add_filter("Scenes, models and images", &extensions).pick_files();
                picked.filter(|paths| !paths.is_empty()).map(Choice::Open)
            }),
            Action::ChooseFor(key) => self.jobs.ask(|dialog| dialog.pick_file().map(|path| Choice::Setting(key, path))),
            Action::ChooseWhereToSave => {
                self.jobs.ask(|dialog| dialog.set_file_name("scene.toml").save_file().map(Choice::Save))
            }
            Action::Save(typed) => {
                let is_other = |path: &PathBuf| path.exists() && scene_file(path) != self.document.file;
                let typed = typed.map(with_toml_extension);
                ensure!(
                    !typed.as_ref().is_some_and(is_other),
                    "that file exists already; choose another name, or use Save as to replace it"
                );
                self.save(typed.or_else(|| self.document.file.clone()))?;
            }
            Action::Undo | Action::Redo => self.history.step(&mut self.document, action == Action::Undo),
            Action::Screenshot => {
                let (image, scene) = self.photograph(display)?;
                let path = capture::png::save_numbered(
                    PICTURES.as_ref(),
                    &image,
                    &Shot { scene: &scene, ..self.shot(scale) },
                )?;
                self.tell(format!("Saved {}", path.display()));
            }
            Action::CopyPicture => {
                let (image, _) = self.photograph(display)?;
                // On X11 the picture stays on the clipboard only while its owner lives.
                let clipboard = self.clipboard.insert(arboard::Clipboard::new()?);
                clipboard.set_image(arboard::ImageData {
                    width: image.width() as usize,
                    height: image.height() as usize,
                    bytes: image.into_raw().into(),
                })?;
                self.tell("The picture is on the clipboard");
            }
            Action::Record(sequence, extension, height) => {
                self.record(Device::on(renderer.gpu.device.adapter.clone())?, sequence, extension, height)
            }
            Action::CancelRecording => {
                self.recording.iter().for_each(|it| it.is_cancelled.store(true, Ordering::Relaxed))
            }
            Action::SaveAtlases => {
                let paths = capture::save_atlases(renderer, &self.shot(scale), EXPORTS.as_ref())?;
                self.tell(format!("Saved {} atlases in {EXPORTS}/", paths.len()));
            }
            Action::Export(technique, language) => {
                let (text, stem) =
                    (export::export(&self.shaders, technique, language)?, format!("{technique:?}").to_lowercase());
                let path = files::write_numbered(EXPORTS.as_ref(), &stem, language.extension(), |out| {
                    Ok(out.write_all(text.as_bytes())?)
                })?;
                self.tell(format!("Saved {}", path.display()));
            }
            Action::Pick(share) => self.pick(renderer, share)?,
            Action::Recover(true) => self.queued = self.recovery.offer().cloned().map(Request::Recover),
            Action::Recover(false) => self.recovery.drop_offer(),
            Action::ResetDevice => renderer.gpu.device.wgpu.destroy(),
        }
        Ok(())
    }

    pub(super) fn take_choice(&mut self, choice: Choice) {
        let taken = match choice {
            Choice::Open(paths) => return self.open_paths(paths),
            Choice::Save(path) => self.save(Some(with_toml_extension(path))),
            Choice::Setting(key, path) => {
                self.document.scene.set(&key, &path.to_string_lossy().as_ref().into()).map_err(Into::into)
            }
            Choice::Unavailable => {
                Err(anyhow!("no file dialog opened. Type the path in the File menu, or drop the file on the window"))
            }
        };
        self.report(taken);
    }

    /// With no path, takes the first free name in the working directory.
    fn save(&mut self, path: Option<PathBuf>) -> Result<()> {
        let folder = path.as_deref().map_or(Path::new("."), files::folder_of);
        let text = self.document.scene.to_toml(folder)?;
        let write = |out: &mut dyn std::io::Write| Ok(out.write_all(text.as_bytes())?);
        let path = match &path {
            Some(path) => files::write_atomically(path, write).map(|()| path.clone())?,
            None => files::write_numbered(folder, "scene", "toml", write)?,
        };
        (self.document.file, self.document.saved) = (scene_file(&path), self.document.scene.clone());
        self.recovery.forget();
        self.follow_files();
        self.tell(format!("Saved {}", path.display()));
        Ok(())
    }

    fn pick(&mut self, renderer: &Renderer, mut share: Vec2) -> Result<()> {
        let mut frame = self.shot(1.0).frame();
        if self.shown.right.is_some() && self.shown.compare.layout == CompareLayout::Panes {
            (frame.size.x, share.x) = (frame.size.x.div_ceil(2), (share.x * 2.0).fract());
        }
        let picked = renderer.pick(&frame, (share * frame.size.as_vec2()).as_uvec2())?;
        self.panel.selection =
            picked.map(|(index, material)| Selection { list: "object", index, material: Some(material) });
        self.panel.reveal_selection = picked.is_some();
        Ok(())
    }

    fn scene_to_capture(&self) -> Scene {
        let mut scene = self.shown.clone();
        if self.panel.capture.transparent {
            scene.render.background = Background::Transparent;
        }
        scene
    }

    /// The picture at full quality, and the scene that it shows.
    fn photograph(&mut self, display: &Display) -> Result<(RgbaImage, Scene)> {
        let (scene, scale) =
            (self.scene_to_capture(), display.painter.context.pixels_per_point() * f32::from(self.panel.capture.scale));
        let picture = capture::still(&display.renderer, &Shot { scene: &scene, ..self.shot(scale) })?;
        if !self.panel.capture.with_panel {
            return Ok((picture, scene));
        }
        let mut window = self.panel_image(display, scale)?;
        imageops::replace(&mut window, &picture, (self.panel.picture.left() * scale).round() as i64, 0);
        Ok((window, scene))
    }

    /// Lays the panel out again in a context of its own, so that its text is sharp at any scale.
    fn panel_image(&mut self, display: &Display, scale: f32) -> Result<RgbaImage> {
        let (renderer, live, format) = (&display.renderer, &display.painter.context, wgpu::TextureFormat::Rgba8Unorm);
        let (mut painter, screen) = (Painter::new(&renderer.gpu.device, format), live.content_rect());
        let remembered = live.data(Clone::clone);
        painter.context.data_mut(|data| *data = remembered);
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
        renderer.gpu.read_image(target.texture())
    }

    fn record(&mut self, device: Device, sequence: Sequence, extension: &'static str, height: u32) {
        let (shaders, is_cancelled) = (self.shaders.clone(), Arc::new(AtomicBool::new(false)));
        let (scene, library, stop) = (self.scene_to_capture(), self.library.clone(), is_cancelled.clone());
        let (time, size): (f64, UVec2) = (self.clock.time, self.shot(1.0).size);
        (self.status.recording, self.clock.playing) = (Some((0, sequence.frames)), false);
        let thread = self.jobs.spawn(move |jobs| {
            let (renderer, folder) = (Renderer::new(device, shaders), Path::new(PICTURES));
            let shot = Shot { scene: &scene, library: &library, time, size, scale: height as f32 / size.y as f32 };
            let progress = |done: u32| {
                jobs.send(Event::FramesRecorded(done));
                !stop.load(Ordering::Relaxed)
            };
            Event::Recorded(if extension == "png" {
                let fresh = (1..)
                    .map(|number| folder.join(format!("frames-{number:03}")))
                    .find(|it| !it.exists())
                    .unwrap_or_default();
                let made = std::fs::create_dir_all(&fresh).map_err(Into::into);
                made.and_then(|()| sequence.record(&renderer, &shot, &fresh.join("####.png"), &progress))
                    .map(|()| fresh)
            } else {
                let like = folder.join("recording").with_extension(extension);
                files::write_numbered(folder, "shadelab", extension, |out| {
                    sequence.write(&renderer, &shot, &like, out, &progress)
                })
            })
        });
        self.recording = Some(Recording { is_cancelled, thread });
    }
}

fn with_toml_extension(path: PathBuf) -> PathBuf {
    if files::extension(&path) == "toml" { path } else { path.with_added_extension("toml") }
}
