//! Holds the models, images and scattered points that scenes name. Cloning it is cheap.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scatter::{Points, Request};
use super::{Image, Model, generate, load_model, text};
use crate::scene::{ImageName, Object, Scene, as_file};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Key {
    Model(String, u32),
    Image(String),
    Caption(String),
}

#[derive(Clone)]
enum Asset {
    Model(Arc<Model>),
    Image(Arc<Image>),
}

#[derive(Clone, Default)]
pub struct Library {
    assets: FxHashMap<Key, Asset>,
    points: Vec<(Request, Arc<Points>)>,
}

fn model_key(object: &Object) -> Key {
    Key::Model(object.mesh.0.clone(), if generate::is_seeded(&object.mesh.0) { object.seed } else { 0 })
}

/// What one side of a scene draws with.
fn keys(scene: &Scene) -> FxHashSet<Key> {
    let mut images: Vec<String> = scene.emitters.iter().map(|emitter| emitter.texture.0.clone()).collect();
    images.extend(scene.beams.first().into_iter().flat_map(|_| generate::BEAM_IMAGES.map(String::from)));
    let mut keys = FxHashSet::default();
    for object in scene.objects.iter().filter(|object| !object.mesh.0.is_empty()) {
        keys.insert(model_key(object));
        keys.extend((!object.text.is_empty()).then(|| Key::Caption(object.text.clone())));
        images.push(object.texture.0.clone());
        images.extend(object.outline.over(&scene.outline).map(|outline| outline.mask.0.clone()));
        if let Some(triplanar) = object.triplanar.over(&scene.triplanar) {
            images.extend(triplanar.sets().iter().flat_map(|set| set.all()).map(|name| name.0.clone()));
        }
    }
    keys.extend(images.into_iter().filter(|name| !name.is_empty()).map(Key::Image));
    keys
}

fn load(key: &Key) -> Result<Asset> {
    Ok(match key {
        Key::Model(name, seed) => {
            Asset::Model(Arc::new(as_file(name).map_or_else(|| generate::model(name, *seed), load_model)?))
        }
        Key::Image(name) => Asset::Image(as_file(name).map_or_else(|| generate::image(name), Image::load)?),
        Key::Caption(caption) => Asset::Image(Image::new(text::label(caption, 64.0))),
    })
}

fn sides(scene: &Scene) -> Result<Vec<Scene>> {
    Ok(std::iter::once(scene.clone()).chain(scene.right_side()?).collect())
}

impl Library {
    /// Loads what the scene lacks and drops what it does not use. `report` hears each name as it starts.
    pub fn load(&mut self, scene: &Scene, report: &(dyn Fn(&str) + Sync)) -> Result<()> {
        scene.check()?;
        let sides = sides(scene)?;
        let wanted: FxHashSet<Key> = sides.iter().flat_map(keys).collect();
        let missing: Vec<&Key> = wanted.iter().filter(|key| !self.assets.contains_key(key)).collect();
        // Generators use every core themselves, and share caches that nested work could wait on.
        let is_file = |key: &&Key| matches!(key, Key::Model(name, _) | Key::Image(name) if as_file(name).is_some());
        let (files, generated): (Vec<&Key>, Vec<&Key>) = missing.into_iter().partition(is_file);
        let load_one = |key: &Key| {
            let (Key::Model(name, _) | Key::Image(name) | Key::Caption(name)) = key;
            report(name);
            Ok((key.clone(), load(key)?))
        };
        self.assets.extend(files.into_par_iter().map(load_one).collect::<Result<Vec<_>>>()?);
        self.assets.extend(generated.into_iter().map(load_one).collect::<Result<Vec<_>>>()?);
        self.assets.retain(|key, _| wanted.contains(key));
        let mut points: Vec<(Request, Arc<Points>)> = Vec::new();
        for side in &sides {
            for (index, object) in side.objects.iter().enumerate() {
                self.model(object)
                    .map(|model| model.clip(&object.clip))
                    .transpose()
                    .with_context(|| format!("object.{index}.clip"))?;
                if let Some(request) =
                    Request::new(side, index, self).filter(|new| points.iter().all(|(old, _)| old != new))
                {
                    let made = self.find_points(&request).cloned().unwrap_or_else(|| Arc::new(request.generate()));
                    points.push((request, made));
                }
            }
        }
        self.points = points;
        Ok(())
    }

    /// Whether the scene can be drawn without loading anything.
    pub fn covers(&self, scene: &Scene) -> bool {
        let covered = |side: &Scene| {
            let mut requests = (0..side.objects.len()).filter_map(|index| Request::new(side, index, self));
            keys(side).iter().all(|key| self.assets.contains_key(key))
                && requests.all(|request| self.find_points(&request).is_some())
                && side
                    .objects
                    .iter()
                    .all(|object| self.model(object).is_none_or(|model| model.clip(&object.clip).is_ok()))
        };
        scene.check().is_ok() && sides(scene).is_ok_and(|sides| sides.iter().all(covered))
    }

    pub fn model(&self, object: &Object) -> Option<&Arc<Model>> {
        match self.assets.get(&model_key(object))? {
            Asset::Model(model) => Some(model),
            Asset::Image(_) => None,
        }
    }

    pub fn image(&self, name: &ImageName) -> Option<&Arc<Image>> {
        self.image_for(&Key::Image(name.0.clone()))
    }

    /// The object's caption, or else its texture.
    pub fn texture(&self, object: &Object) -> Option<&Arc<Image>> {
        if object.text.is_empty() {
            self.image(&object.texture)
        } else {
            self.image_for(&Key::Caption(object.text.clone()))
        }
    }

    fn image_for(&self, key: &Key) -> Option<&Arc<Image>> {
        match self.assets.get(key)? {
            Asset::Image(image) => Some(image),
            Asset::Model(_) => None,
        }
    }

    pub fn points(&self, scene: &Scene, index: usize) -> Option<&Arc<Points>> {
        self.find_points(&Request::new(scene, index, self)?)
    }

    fn find_points(&self, request: &Request) -> Option<&Arc<Points>> {
        self.points.iter().find(|(known, _)| known == request).map(|(_, points)| points)
    }

    pub fn warnings(&self) -> Vec<String> {
        let of = |(key, asset): (&Key, &Asset)| match (key, asset) {
            (Key::Model(name, _), Asset::Model(model)) => {
                model.warnings.iter().map(|it| format!("{name}: {it}")).collect()
            }
            _ => Vec::new(),
        };
        self.assets.iter().flat_map(of).collect()
    }

    /// Every file that something here was read from.
    pub fn files(&self) -> Vec<PathBuf> {
        self.assets.iter().flat_map(|(key, asset)| files_of(key, asset)).map(Path::to_path_buf).collect()
    }

    /// Drops whatever was read from `path`, so that the next load reads it again.
    pub fn forget(&mut self, path: &Path) {
        self.assets.retain(|key, asset| files_of(key, asset).all(|file| file != path));
    }

    /// The length of the longest clip that the scene plays, or 0.
    pub fn longest_clip(&self, scene: &Scene) -> f32 {
        let clips = scene.objects.iter().filter_map(|object| self.model(object)?.clip(&object.clip).ok()?);
        clips.map(|clip| clip.duration()).fold(0.0, f32::max)
    }
}

fn files_of<'a>(key: &'a Key, asset: &'a Asset) -> impl Iterator<Item = &'a Path> {
    let own = match key {
        Key::Model(name, _) | Key::Image(name) => as_file(name),
        Key::Caption(_) => None,
    };
    let beside = if let Asset::Model(model) = asset { &model.side_files[..] } else { &[] };
    own.into_iter().chain(beside.iter().map(PathBuf::as_path))
}
