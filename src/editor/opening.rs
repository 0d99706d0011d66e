//! Decides what is meant by the files that were dropped, chosen or typed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::loading::Request;
use super::{Editor, History};
use crate::asset::{IMAGE_EXTENSIONS, MODEL_EXTENSIONS, open, texture_set};
use crate::files::{self, Finder, paths};
use crate::scene::{ClipsName, ImageName, PanoramaName, presets};

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.contains(&files::extension(path).as_str())
}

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

fn is_scene_or_model(path: &Path) -> bool {
    has_extension(path, &["toml"]) || has_extension(path, MODEL_EXTENSIONS)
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
    pub(super) fn add_model(&mut self, path: PathBuf) -> Result<()> {
        let is_model = has_extension(&path, MODEL_EXTENSIONS);
        ensure!(is_model, "{}: only a model can be added ({})", path.display(), MODEL_EXTENSIONS.join(", "));
        self.requests.push_back(Request::Add(path));
        Ok(())
    }

    pub(super) fn drop_files(&mut self, paths: Vec<PathBuf>) -> Result<()> {
        let paths = files_among(paths);
        let has_scene = paths.iter().any(|path| has_extension(path, &["toml"]));
        let models =
            Vec::from_iter(paths.iter().filter(|path| !has_scene && has_extension(path, MODEL_EXTENSIONS)).cloned());
        if self.document().is_built_here && !models.is_empty() && self.library.missing().is_empty() {
            return models.into_iter().try_for_each(|model| self.add_model(model));
        }
        self.dropped = Some((models, self.current));
        self.open_files(paths)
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
        models.into_iter().try_for_each(|model| self.add_model(model))
    }

    pub(super) fn open(&mut self, paths: Vec<PathBuf>) -> Result<()> {
        self.open_files(files_among(paths))
    }

    /// A file that the scene lacks takes its place, and a texture set or an environment goes into the scene. Anything
    /// else replaces it.
    fn open_files(&mut self, paths: Vec<PathBuf>) -> Result<()> {
        for missing in self.library.missing() {
            let name = files::name_of(&missing).to_lowercase();
            if let Some(found) = paths
                .iter()
                .find(|path| files::name_of(path).to_lowercase() == name && self.library.store.is_file(path))
            {
                return self.locate(&missing, found);
            }
        }
        if let [only] = &paths[..]
            && has_extension(only, &["vrma"])
        {
            return self.use_clips(only);
        }
        let whole =
            [&["toml"], MODEL_EXTENSIONS].iter().find_map(|kind| paths.iter().find(|path| has_extension(path, kind)));
        let is_image = |path: &&PathBuf| {
            has_extension(path, IMAGE_EXTENSIONS) && matches!(open::screenshot(&self.library.store, path), Ok(None))
        };
        let images: Vec<PathBuf> =
            paths.iter().filter(|_| whole.is_none()).filter(is_image).map(|it| paths::absolute_file(it)).collect();
        if let [image] = &images[..]
            && has_extension(image, &["hdr"])
        {
            self.scene.light.environment = PanoramaName(paths::as_text(image)?);
        } else if let (Some(emitter), [image]) = (self.selected("emitter"), &images[..]) {
            self.scene.emitters[emitter].texture = ImageName(paths::as_text(image)?);
        } else if images.iter().any(|image| texture_set::classify(image).is_some()) && !self.scene.objects.is_empty() {
            texture_set::fill(&mut self.scene.triplanar, &images);
            let is_unused = !self.scene.objects.iter().any(|object| object.triplanar.on);
            if let Some(index) = self.current_object().or(is_unused.then_some(0)) {
                self.scene.use_triplanar(index);
            }
            self.tell("The texture set is in the triplanar slots");
        } else {
            self.requests.push_back(Request::Open(whole.or(paths.first()).context("the folder is empty")?.clone()));
        }
        self.scene.anchor_paths(&self.library.store, Path::new(""))
    }

    pub(super) fn use_clips(&mut self, path: &Path) -> Result<()> {
        let index = self.current_object().context("click the model that is to play these clips first")?;
        ensure!(!self.library.store.lacks(path), "{}: No such file or directory", path.display());
        self.scene.use_clips(index, ClipsName(paths::as_text(&paths::absolute_file(path))?));
        (self.clock.time, self.clock.playing) = (0.0, true);
        Ok(())
    }

    /// Other missing files are looked for beside the one that was found.
    pub(super) fn locate(&mut self, missing: &Path, found: &Path) -> Result<()> {
        let (others, found, mut finder) =
            (self.library.missing(), paths::absolute_file(found), Finder::new(&self.library.store));
        self.scene.map_paths(&mut |written| {
            let place = match Path::new(written) {
                path if path == missing => Some(found.clone()),
                path if others.contains(path) => finder.search(files::folder_of(&found), written),
                _ => None,
            };
            place.map_or_else(|| Ok(written.into()), |place| paths::as_text(&place))
        })
    }
}
