//! Opens files and loads what edits call for, one job at a time, while the window keeps showing the last good scene.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::history::Document;
use super::jobs::Event;
use super::workbench::Workbench;
use crate::asset::open::{self, Opened};
use crate::asset::{IMAGE_EXTENSIONS, Library, MODEL_EXTENSIONS, files, texture_set};
use crate::gpu::Shaders;
use crate::scene::{ImageName, Scene, presets};
use crate::ui;

#[derive(Clone, PartialEq)]
pub enum Request {
    Open(PathBuf),
    /// An earlier run's unsaved changes.
    Recover(PathBuf),
    /// The open scene's own file has changed.
    Reread(PathBuf),
    /// Loads what the edited scene lacks, and reads these files again.
    Cover(Vec<PathBuf>),
}

pub struct Loaded {
    request: Request,
    /// The scene as it was when the job began.
    asked: Scene,
    result: Result<(Opened, Library)>,
}

pub fn scene_file(input: &Path) -> Option<PathBuf> {
    dunce::canonicalize(input).ok().filter(|_| files::extension(input) == "toml")
}

impl Workbench {
    /// Takes what was dropped, chosen or typed. A texture set goes into the open scene; anything else replaces it.
    pub(super) fn open_paths(&mut self, paths: Vec<PathBuf>) {
        let inside = |folder: &Path| {
            std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
        };
        let is_preset = |path: &Path| path.to_str().and_then(presets::find).is_some();
        let paths: Vec<PathBuf> = paths
            .into_iter()
            .flat_map(|path| if path.is_dir() && !is_preset(&path) { inside(&path) } else { vec![path] })
            .collect();
        let has = |path: &PathBuf, extensions: &[&str]| extensions.contains(&files::extension(path).as_str());
        let whole = paths.iter().find(|path| has(path, MODEL_EXTENSIONS) || has(path, &["toml"]));
        let images =
            paths.iter().filter(|path| has(path, IMAGE_EXTENSIONS) && !matches!(open::screenshot(path), Ok(Some(_))));
        let images: Vec<PathBuf> =
            images.filter_map(|path| std::path::absolute(path).ok()).filter(|_| whole.is_none()).collect();
        let scene = &mut self.document.scene;
        let emitter =
            self.panel.selection.filter(|it| it.list == "emitter").and_then(|it| scene.emitters.get_mut(it.index));
        if let (Some(emitter), [image]) = (emitter, &images[..]) {
            emitter.texture = ImageName(image.to_string_lossy().into());
        } else if images.iter().any(|image| texture_set::classify(image).is_some()) && !scene.objects.is_empty() {
            texture_set::fill(&mut scene.triplanar, &images);
            let unused = !scene.objects.iter().any(|object| object.triplanar.on);
            self.panel
                .current_object(scene)
                .or(unused.then_some(0))
                .into_iter()
                .for_each(|index| ui::use_triplanar(scene, index));
            self.tell("The texture set is in the triplanar slots");
        } else if let Some(path) = whole.or(paths.first()) {
            self.queued = Some(Request::Open(path.clone()));
        } else {
            self.report(Err(anyhow::anyhow!("the folder is empty")));
        }
        let anchored = self.document.scene.anchor_paths(Path::new(""));
        self.report(anchored);
    }

    /// Shows the edited scene if it can be drawn now. Otherwise starts whatever load is due.
    pub(super) fn keep_loaded(&mut self) {
        let scene = &self.document.scene;
        if *scene != self.shown && self.library.covers(scene) {
            self.shown = scene.clone();
        }
        if self.status.loading.is_some() {
            return;
        }
        let Some(request) = self.queued.take().or_else(|| (*scene != self.shown).then(|| Request::Cover(Vec::new())))
        else {
            return;
        };
        let (asked, mut library) = (scene.clone(), self.library.clone());
        self.status.loading = Some("Loading".into());
        self.jobs.spawn(move |jobs| {
            let report = |name: &str| jobs.send(Event::Loading(name.rsplit('/').next().unwrap_or(name).into()));
            let opened = match &request {
                Request::Open(path) | Request::Recover(path) | Request::Reread(path) => {
                    report(&path.to_string_lossy());
                    open::open(path, &mut library)
                }
                Request::Cover(stale) => {
                    stale.iter().for_each(|path| library.forget(path));
                    Ok(Opened { scene: asked.clone(), time: 0.0 })
                }
            };
            let result = opened.and_then(|opened| library.load(&opened.scene, &report).map(|()| (opened, library)));
            Event::Loaded(Box::new(Loaded { request, asked, result }))
        });
    }

    pub(super) fn finish_load(&mut self, Loaded { request, asked, result }: Loaded) {
        self.status.loading = None;
        let (opened, library) = match result {
            Ok(loaded) => loaded,
            Err(error) => {
                if matches!(request, Request::Cover(_)) && self.document.scene == asked {
                    self.document.scene = self.shown.clone();
                }
                return self.report(Err(error));
            }
        };
        let known = self.library.warnings();
        let warnings: Vec<String> = library.warnings().into_iter().filter(|it| !known.contains(it)).collect();
        (self.library, self.shown) = (library, opened.scene.clone());
        match request {
            Request::Open(path) => {
                self.history.commit(&self.document);
                self.document = Document::new(opened.scene, scene_file(&path));
                self.start_on(&path, opened.time);
            }
            Request::Recover(_) => {
                self.document = Document { saved: Scene::default(), ..Document::new(opened.scene, None) };
                self.start_on(Path::new(""), 0.0);
                let kept = self.recovery.keep(&self.document.scene).inspect(|()| self.recovery.drop_offer());
                self.report(kept);
            }
            Request::Reread(path) if opened.scene != self.document.saved => {
                let (view, saved_view) = (self.document.scene.camera.clone(), self.document.saved.camera.clone());
                self.document = Document::new(opened.scene, Some(path));
                if self.document.scene.camera == saved_view {
                    self.document.scene.camera = view;
                }
            }
            Request::Reread(_) | Request::Cover(_) => {}
        }
        if !warnings.is_empty() {
            self.report(Err(anyhow::anyhow!(warnings.join("\n"))));
        }
        self.follow_files();
        self.viewport.invalidate();
    }

    pub(super) fn start_on(&mut self, input: &Path, time: f64) {
        let preset = input.to_str().and_then(presets::find);
        // A screenshot restores one moment, so the clock waits there.
        self.clock = ui::Clock { time, speed: 1.0, playing: time == 0.0 };
        self.panel.note = preset.as_ref().filter(|it| it.name != presets::DEFAULT).map(|it| it.about.clone());
        (self.panel.preset, self.panel.selection, self.status.message) = (preset.map(|it| it.name), None, None);
    }

    pub(super) fn follow_files(&mut self) {
        self.followed = self.library.files().into_iter().chain(self.document.file.clone()).collect();
        self.watcher.iter_mut().for_each(|watcher| watcher.follow(&self.followed));
    }

    /// Acts on the files that changed, once they have been quiet for a moment.
    pub(super) fn reload_changed(&mut self) {
        let changed = std::mem::take(&mut self.changed);
        if let Some(folder) =
            self.shader_folder.as_ref().filter(|_| changed.iter().any(|path| files::extension(path) == "wgsl"))
        {
            match Shaders::from_folder(folder).context("shader error") {
                Ok(shaders) => self.new_shaders = Some(shaders),
                Err(error) => crate::say(self.status.shader_error.insert(format!("{error:#}"))),
            }
        }
        let (scene, assets): (Vec<PathBuf>, Vec<PathBuf>) = changed
            .into_iter()
            .filter(|path| self.followed.contains(path))
            .partition(|path| Some(path) == self.document.file.as_ref());
        if !assets.is_empty() {
            self.changed.extend(scene);
            self.queued = Some(Request::Cover(assets));
        } else {
            self.queued = scene.into_iter().next().map(Request::Reread);
        }
    }
}
