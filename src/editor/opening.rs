//! Decides what is meant by the files that were dropped, chosen or typed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::intake::{has_extension, is_scene_or_model};
use super::loading::Request;
use super::{Editor, History};
use crate::asset::{IMAGE_EXTENSIONS, MODEL_EXTENSIONS, SHEET_EXTENSION, open, supply, texture_set};
use crate::files::{self, have_one_name, paths};
use crate::platform;
use crate::scene::{ClipsName, ImageName, PanoramaName, is_look_file, presets};

/// Each folder gives way to the files in it.
fn unpacked(path: PathBuf) -> Vec<PathBuf> {
    if !path.is_dir() || path.to_str().and_then(presets::find).is_some() {
        return vec![path];
    }
    let mut inside: Vec<PathBuf> =
        std::fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.path()).collect();
    inside.sort();
    inside
}

/// A download often keeps its model one folder further in, so that level is opened too if the first has none.
fn files_among(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let first: Vec<PathBuf> = paths.into_iter().flat_map(unpacked).collect();
    if first.iter().any(|path| is_scene_or_model(path)) {
        first
    } else {
        first.into_iter().flat_map(unpacked).collect()
    }
}

impl Editor {
    pub(super) fn add_model(&mut self, path: PathBuf, mut along: Vec<PathBuf>) -> Result<()> {
        let is_model = has_extension(&path, MODEL_EXTENSIONS);
        ensure!(is_model, "{}: only a model can be added ({})", path.display(), MODEL_EXTENSIONS.join(", "));
        along.retain(|it| *it != path);
        self.requests.push_back(Request::Add(path, along));
        Ok(())
    }

    /// Presets keep their names, and files get their full paths.
    pub(super) fn full_paths_among(&self, paths: Vec<PathBuf>) -> Vec<PathBuf> {
        let store = &self.library.store;
        files_among(paths).into_iter().map(|it| if store.is_file(&it) { store.full_path(&it) } else { it }).collect()
    }

    pub(super) fn drop_files(&mut self, paths: Vec<PathBuf>) -> Result<()> {
        let paths = self.full_paths_among(paths);
        if self.offer(&paths, true)? {
            return Ok(());
        }
        let has_scene = paths.iter().any(|path| has_extension(path, &["toml"]));
        let models =
            Vec::from_iter(paths.iter().filter(|path| !has_scene && has_extension(path, MODEL_EXTENSIONS)).cloned());
        if self.document().is_built_here && !models.is_empty() {
            return models.into_iter().try_for_each(|model| self.add_model(model, paths.clone()));
        }
        if let [first, others @ ..] = &models[..]
            && !others.is_empty()
        {
            let (first, others) = (files::name_of(first), files::listed(others.iter().map(|it| files::name_of(it))));
            self.tell(format!("{first} opens by itself, without {others}. To have them all, drop them on a new scene"));
        }
        self.dropped = Some((models, self.current));
        self.open_files(paths)
    }

    /// Gives files to whatever lacks one of the same name or, if they `replace`, uses one. Says whether anything did.
    fn offer(&mut self, paths: &[PathBuf], replace: bool) -> Result<bool> {
        let files = Vec::from_iter(paths.iter().filter(|it| self.library.store.is_file(it)).cloned());
        let has_whole = files.iter().any(|it| is_scene_or_model(it));
        let is_awaited = |(_, path): &mut (Request, PathBuf)| files.iter().any(|it| have_one_name(it, path));
        if let Some((mut request, _)) = self.awaited.take_if(is_awaited).filter(|_| !has_whole) {
            if let Request::Open(_, along) | Request::Add(_, along) = &mut request {
                along.splice(..0, files);
            }
            self.requests.push_back(request);
            return Ok(true);
        }
        // A model's own textures are not for another model, however they are named.
        let deciding = Vec::from_iter(files.iter().filter(|it| !has_whole || is_scene_or_model(it)));
        let needs = supply::needs(&self.scene, &self.library)?;
        let met_by = |file: &Path| needs.iter().find(|it| (replace || !it.is_met) && have_one_name(&it.path, file));
        let wanted = Vec::from_iter(deciding.iter().filter_map(|file| Some((met_by(file)?, *file))));
        if wanted.is_empty() || files.iter().any(|it| has_extension(it, &["toml"])) {
            return Ok(false);
        }
        let read = |path: &Path| self.library.store.read(path).ok();
        let are_unchanged = || wanted.iter().all(|(need, file)| read(&need.path) == read(file));
        let are_the_scenes_own = wanted.iter().all(|(need, _)| need.is_met && need.object.is_none());
        let others = Vec::from_iter(files.iter().filter(|it| met_by(it).is_none()).cloned());
        // The same model may be meant as one more, the same images for what is now selected, and more as a new set.
        let is_meant_otherwise = match has_whole {
            true => self.document().is_built_here && are_unchanged(),
            false => (self.selection.is_some() && are_unchanged()) || texture_set::are_maps(&others),
        };
        if are_the_scenes_own && is_meant_otherwise {
            return Ok(false);
        }
        self.requests.push_back(Request::Replace(files));
        Ok(true)
    }

    /// The document that a dropped model has replaced, until that model is edited or the question is answered.
    pub(super) fn replaced_by_drop(&self) -> Option<usize> {
        let (models, replaced) = self.dropped.as_ref()?;
        let is_open = self.current != *replaced && self.document().name == files::name_of(models.first()?);
        (is_open && !self.is_unsaved()).then_some(*replaced)
    }

    pub(super) fn answer_join(&mut self, joins: bool) -> Result<()> {
        let is_asked = self.replaced_by_drop().is_some();
        let Some((models, replaced)) = self.dropped.take().filter(|_| joins && is_asked) else { return Ok(()) };
        while self.current != replaced && self.can_undo() {
            self.travel(History::undo);
        }
        models.into_iter().try_for_each(|model| self.add_model(model, Vec::new()))
    }

    pub(super) fn open(&mut self, paths: Vec<PathBuf>) -> Result<()> {
        let paths = self.full_paths_among(paths);
        if self.offer(&paths, false)? { Ok(()) } else { self.open_files(paths) }
    }

    /// A look, clips, a texture set or an environment go into the scene. Anything else replaces it.
    fn open_files(&mut self, paths: Vec<PathBuf>) -> Result<()> {
        // A texture set may come with a JSON of its own.
        let has_frames = |path: &Path| self.library.store.read_text(path).is_ok_and(|it| it.contains("\"frames\""));
        let whole = [&["toml"], MODEL_EXTENSIONS]
            .iter()
            .find_map(|kind| paths.iter().find(|path| has_extension(path, kind)))
            .or_else(|| paths.iter().find(|path| has_extension(path, &[SHEET_EXTENSION]) && has_frames(path)));
        let wholes = Vec::from_iter(
            paths.iter().filter(|it| has_extension(it, &["toml"]) || has_extension(it, MODEL_EXTENSIONS)),
        );
        let is_image = |path: &&PathBuf| {
            has_extension(path, IMAGE_EXTENSIONS) && matches!(open::screenshot(&self.library.store, path), Ok(None))
        };
        let images = Vec::from_iter(paths.iter().filter(|_| whole.is_none()).filter(is_image).cloned());
        let is_only = |extension: &str| matches!(&paths[..], [only] if has_extension(only, &[extension]));
        let are_maps = is_only("zip") || texture_set::are_maps(&images);
        match (&images[..], self.selected("emitter")) {
            _ if let [look] = wholes[..]
                && is_look_file(look)
                && !self.scene.objects.is_empty() =>
            {
                self.wear_file(look)?
            }
            _ if is_only("vrma") => self.use_clips(&paths[0])?,
            ([image], _) if has_extension(image, &["hdr"]) || (has_extension(image, &["exr"]) && !are_maps) => {
                self.scene.light.environment = PanoramaName(paths::as_text(image)?)
            }
            ([image], Some(emitter)) => self.scene.emitters[emitter].texture = ImageName(paths::as_text(image)?),
            _ if are_maps && !self.scene.objects.is_empty() => self.requests.push_back(Request::UseMaps(paths)),
            _ => {
                let path = whole.or(images.first()).or(paths.first()).context("the folder is empty")?.clone();
                let along = [paths, self.files_for(&path)?].concat();
                self.requests.push_back(Request::Open(path, along));
            }
        }
        Ok(())
    }

    /// A page has no folder in which to look for what a file needs, so those that it was given earlier are tried.
    fn files_for(&self, opened: &Path) -> Result<Vec<PathBuf>> {
        let Some(page) = platform::page() else { return Ok(Vec::new()) };
        let mut files = self.scene.named_files()?;
        if !has_extension(opened, MODEL_EXTENSIONS) {
            files.extend(self.library.files().into_iter().chain(page.files().keys().rev().cloned()));
        }
        files.retain(|it| self.library.store.is_file(it) && platform::drop_folder_of(it).is_some());
        Ok(files)
    }

    pub(super) fn use_clips(&mut self, path: &Path) -> Result<()> {
        let index = self.current_object().context("click the model that is to play these clips first")?;
        ensure!(!self.library.store.lacks(path), "{}: No such file or directory", path.display());
        self.scene.use_clips(index, ClipsName(paths::as_text(&self.library.store.full_path(path))?));
        (self.clock.time, self.clock.playing) = (0.0, true);
        Ok(())
    }

    pub(super) fn locate(&mut self, missing: &Path, found: &Path) -> Result<()> {
        let found = self.library.store.full_path(found);
        if self.awaited.as_ref().is_some_and(|(_, path)| path == missing) {
            ensure!(have_one_name(missing, &found), "the model asks for a file named {}", files::name_of(missing));
            return self.offer(&[found], false).map(drop);
        }
        supply::locate(&mut self.scene, &self.library, missing, &found)
    }
}
