//! Holds the models, images and scattered points that scenes name. Cloning it is cheap.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scatter::{Points, Request, RequestKey};
use super::steps::Step;
use super::{AssetId, Image, Model, Panorama, generate, image, load_clips, load_model, parts, text};
use crate::files::{self, Store};
use crate::scene::{Hierarchy, ImageName, ImpostorMode, MAX_COPIES, Object, Scene, as_file};

/// A frame of this many takes a fast GPU about a second, past which drivers reset it.
const MAX_DRAWN_TRIANGLES: u64 = 2_000_000_000;
/// Each copy of each mesh costs time however few triangles it has.
const MAX_DRAWN_MESHES: u64 = 200_000_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Key {
    Model(String, u32),
    Clips(String),
    Image(String),
    Panorama(String),
    Caption(String),
}

#[derive(Clone)]
enum Asset {
    Model(Arc<Model>),
    Image(Arc<Image>),
    Panorama(Arc<Panorama>),
    /// There is no file at its path.
    Missing,
}

#[derive(Clone, Default)]
pub struct Library {
    pub store: Store,
    assets: FxHashMap<Key, Asset>,
    points: FxHashMap<RequestKey, Arc<Points>>,
    /// What each step made of the model that has this id.
    derived: FxHashMap<(AssetId, Step), Arc<Model>>,
    /// What is wrong with the scene's models, and what it names that they or the fonts lack.
    shortfalls: Vec<String>,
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
        keys.extend((!object.animation.0.is_empty()).then(|| Key::Clips(object.animation.0.clone())));
        images.push(object.texture.0.clone());
        for object in object.with_each_part() {
            let toon = object.toon_over(&scene.toon);
            images.extend([&toon.ramp, &toon.matcap].map(|name| name.0.clone()));
            images.extend(object.outline.over(&scene.outline).map(|outline| outline.mask.0.clone()));
            if let Some(triplanar) = object.triplanar.over(&scene.triplanar) {
                images.extend(triplanar.sets().iter().flat_map(|set| set.all()).map(|name| name.0.clone()));
            }
        }
    }
    keys.extend(images.into_iter().filter(|name| !name.is_empty()).map(Key::Image));
    keys.extend(Some(scene.light.environment.0.clone()).filter(|name| !name.is_empty()).map(Key::Panorama));
    keys
}

fn load(store: &Store, key: &Key) -> Result<Asset> {
    Ok(match key {
        _ if own_file(key).is_some_and(|path| store.lacks(path)) => Asset::Missing,
        Key::Model(name, seed) => Asset::Model(Arc::new(
            as_file(name).map_or_else(|| generate::model(name, *seed), |path| load_model(store, path))?,
        )),
        Key::Clips(name) => Asset::Model(Arc::new(
            as_file(name).map_or_else(|| generate::model(name, 0), |path| load_clips(store, path))?,
        )),
        Key::Image(name) => {
            Asset::Image(as_file(name).map_or_else(|| generate::image(name), |path| Image::load(store, path))?)
        }
        Key::Panorama(name) => Asset::Panorama(Arc::new(
            as_file(name).map_or_else(|| generate::panorama(name), |path| image::load_panorama(store, path))?,
        )),
        Key::Caption(caption) => Asset::Image(Image::new(text::label(caption, 64.0))),
    })
}

fn sides(scene: &Scene) -> Result<Vec<Scene>> {
    Ok(std::iter::once(scene.clone()).chain(scene.right_side()?).collect())
}

impl Library {
    pub fn reading(store: Store) -> Self {
        Self { store, ..Self::default() }
    }

    /// Loads what the scene lacks and drops what it does not use. `report` hears each name as it starts.
    pub fn load(&mut self, scene: &Scene, report: &(dyn Fn(&str) + Sync)) -> Result<()> {
        self.load_present(scene, report)?;
        let Some(path) = self.missing().into_iter().next() else { return Ok(()) };
        let key = scene.key_naming(&path).unwrap_or_default();
        // A picture holds an alias for a folder, which means nothing once that folder is gone.
        let folder = Some(files::folder_of(&path)).filter(|folder| !self.store.lacks(folder));
        let place = folder.map_or(", and so is its folder".into(), |folder| format!(" from {}", folder.display()));
        anyhow::bail!("{} is missing{place}; say where it is with --set {key}=PATH", files::name_of(&path))
    }

    /// The same, but a missing file is only left out.
    pub fn load_present(&mut self, scene: &Scene, report: &(dyn Fn(&str) + Sync)) -> Result<()> {
        scene.check()?;
        self.assets.retain(|_, asset| !matches!(asset, Asset::Missing));
        let sides = sides(scene)?;
        let wanted: FxHashSet<Key> = sides.iter().flat_map(keys).collect();
        let unloaded: Vec<&Key> = wanted.iter().filter(|key| !self.assets.contains_key(key)).collect();
        // A set's maps share a cache. One of the pool's threads could be made to wait for it while filling it.
        let is_of_a_set = |key: &&Key| matches!(key, Key::Image(name) if generate::is_of_a_set(name));
        let (of_sets, others): (Vec<&Key>, Vec<&Key>) = unloaded.into_iter().partition(is_of_a_set);
        let load_one = |key: &Key| {
            let (Key::Model(name, _) | Key::Clips(name) | Key::Image(name) | Key::Panorama(name) | Key::Caption(name)) =
                key;
            report(name);
            Ok((key.clone(), load(&self.store, key)?))
        };
        let mut loaded: Result<Vec<_>> = Ok(Vec::new());
        let painted = rayon::in_place_scope(|scope| {
            scope.spawn(|_| loaded = others.into_par_iter().map(load_one).collect());
            of_sets.into_iter().map(load_one).collect::<Result<Vec<_>>>()
        });
        self.assets.extend(loaded?.into_iter().chain(painted?));
        self.assets.retain(|key, _| wanted.contains(key));
        self.derive(&sides)?;
        let mut points = FxHashMap::default();
        for side in &sides {
            self.check(side)?;
            for request in self.requests(&side.hierarchy()) {
                let known = self.points.get(&request.key());
                points
                    .entry(request.key())
                    .or_insert_with(|| known.cloned().unwrap_or_else(|| request.generate().into()));
            }
        }
        self.points = points;
        let captions = wanted.iter().filter_map(|key| if let Key::Caption(text) = key { Some(text) } else { None });
        let labels = [&scene.compare.left_label, &scene.compare.right_label];
        self.shortfalls = captions.chain(labels).filter_map(|caption| text::shortfall(caption)).collect();
        for (index, object) in sides.iter().flat_map(|side| side.objects.iter().enumerate()) {
            let Some(model) = self.model(object).cloned() else { continue };
            self.shortfalls.extend(model.warnings.iter().map(|it| format!("{}: {it}", object.mesh.0)));
            self.shortfalls.extend(parts::unmatched(index, object, &model));
        }
        Ok(())
    }

    /// Takes the steps that each object asks for, and drops the models of all others.
    fn derive(&mut self, sides: &[Scene]) -> Result<()> {
        let mut derived = FxHashMap::default();
        let mut take = |model: Arc<Model>, step: Step| {
            let key = (model.id, step);
            let known = derived.get(&key).or(self.derived.get(&key)).cloned();
            let next = known.map_or_else(|| key.1.take(&model).map(Arc::new), Ok)?;
            derived.insert(key, next.clone());
            anyhow::Ok(next)
        };
        for side in sides {
            for (index, object) in side.objects.iter().enumerate() {
                let Some(own) = self.model_for(&model_key(object)) else { continue };
                let source = || format!("object.{index}.animation: {}", files::name_of(object.animation.0.as_ref()));
                let rigged = self.rig_steps(object).try_fold(own.clone(), &mut take).with_context(source)?;
                Step::of_look(side, object, &rigged).try_fold(rigged, &mut take)?;
            }
        }
        self.derived = derived;
        Ok(())
    }

    fn rig_steps(&self, object: &Object) -> impl Iterator<Item = Step> + use<> {
        let name = Some(&object.animation.0).filter(|name| !name.is_empty());
        Step::of_rig(object, name.and_then(|name| self.model_for(&Key::Clips(name.clone()))))
    }

    /// `None` if one of the steps has not been taken yet.
    fn after<'a>(&'a self, model: &'a Arc<Model>, mut steps: impl Iterator<Item = Step>) -> Option<&'a Arc<Model>> {
        steps.try_fold(model, |model, step| self.derived.get(&(model.id, step)))
    }

    pub fn has_files_of(&self, scene: &Scene) -> bool {
        keys(scene).iter().all(|key| self.assets.contains_key(key))
    }

    /// Whether the scene can be drawn without loading anything.
    pub fn covers(&self, scene: &Scene) -> bool {
        let covered = |side: &Scene| {
            self.has_files_of(side)
                && side.objects.iter().all(|it| self.model(it).is_none() || self.dressed_model(side, it).is_some())
                && self.requests(&side.hierarchy()).all(|request| self.points.contains_key(&request.key()))
                && self.check(side).is_ok()
        };
        scene.check().is_ok() && sides(scene).is_ok_and(|sides| sides.iter().all(covered))
    }

    /// Checks what only the models can show: that each clip exists, and that a frame would end.
    fn check(&self, scene: &Scene) -> Result<()> {
        let (mut copies, mut meshes, mut triangles) = (0, 0, 0);
        let mut sizes: FxHashMap<AssetId, (u64, u64)> = FxHashMap::default();
        for (index, object) in scene.objects.iter().enumerate() {
            let Some(model) = self.model(object) else { continue };
            // A clip may belong to a file that is missing, which is the thing to say.
            if object.animation.0.is_empty() || self.model_for(&Key::Clips(object.animation.0.clone())).is_some() {
                model.clip(&object.clip).with_context(|| format!("object.{index}.clip"))?;
            }
            if !object.visible || object.impostor.over(&scene.impostor).is_some_and(|it| it.mode != ImpostorMode::Mesh)
            {
                continue;
            }
            let count = object.scatter().map_or(1, |scatter| u64::from(scatter.count));
            let (instances, each) =
                *sizes.entry(model.id).or_insert_with(|| (model.most_instances() as u64, model.triangles() as u64));
            (copies, triangles) = (copies + count * instances, triangles + count * each);
            ensure!(
                copies <= u64::from(MAX_COPIES) + scene.objects.len() as u64,
                "object.{index}: {count} copies of a model with {instances} instances make {copies} in all; the limit is {MAX_COPIES}"
            );
            meshes += count * model.parts.iter().map(|part| part.instances.len() as u64).sum::<u64>();
            ensure!(
                meshes <= MAX_DRAWN_MESHES,
                "object.{index}: the scene comes to {meshes} copies of meshes, and the limit is 200 million"
            );
            ensure!(
                triangles <= MAX_DRAWN_TRIANGLES,
                "object.{index}: the scene comes to {triangles} triangles, and the limit is 2 billion; scatter fewer, or use impostors"
            );
        }
        Ok(())
    }

    fn requests(&self, hierarchy: &Hierarchy<'_>) -> impl Iterator<Item = Request> {
        (0..hierarchy.scene.objects.len()).filter_map(|index| Request::new(hierarchy, index, |it| self.model(it)))
    }

    /// With the object's nodes and clips, once those are loaded. It lacks paint, morphs and bent normals.
    pub fn model(&self, object: &Object) -> Option<&Arc<Model>> {
        let own = self.model_for(&model_key(object))?;
        self.after(own, self.rig_steps(object)).or(Some(own))
    }

    /// The model as it is drawn.
    pub fn dressed_model(&self, scene: &Scene, object: &Object) -> Option<&Arc<Model>> {
        let rigged = self.after(self.model_for(&model_key(object))?, self.rig_steps(object))?;
        self.after(rigged, Step::of_look(scene, object, rigged))
    }

    fn model_for(&self, key: &Key) -> Option<&Arc<Model>> {
        match self.assets.get(key)? {
            Asset::Model(model) => Some(model),
            _ => None,
        }
    }

    pub fn image(&self, name: &ImageName) -> Option<&Arc<Image>> {
        self.image_for(&Key::Image(name.0.clone()))
    }

    /// Each image that a scene has named.
    pub fn images(&self) -> impl Iterator<Item = (&String, &Arc<Image>)> {
        self.assets.iter().filter_map(|entry| match entry {
            (Key::Image(name), Asset::Image(image)) => Some((name, image)),
            _ => None,
        })
    }

    pub fn environment(&self, scene: &Scene) -> Option<&Arc<Panorama>> {
        match self.assets.get(&Key::Panorama(scene.light.environment.0.clone()))? {
            Asset::Panorama(panorama) => Some(panorama),
            _ => None,
        }
    }

    /// The object's caption, or else its texture.
    pub fn texture(&self, object: &Object) -> Option<&Arc<Image>> {
        if object.text.is_empty() {
            self.image(&object.texture)
        } else {
            self.image_for(&Key::Caption(object.text.clone()))
        }
    }

    /// Widens a caption's mesh to fit its text.
    pub fn widening(&self, object: &Object) -> glam::Mat4 {
        let caption = self.texture(object).filter(|_| !object.text.is_empty());
        glam::Mat4::from_scale(glam::Vec3::new(caption.map_or(1.0, |image| image.aspect()), 1.0, 1.0))
    }

    fn image_for(&self, key: &Key) -> Option<&Arc<Image>> {
        match self.assets.get(key)? {
            Asset::Image(image) => Some(image),
            _ => None,
        }
    }

    pub fn points(&self, hierarchy: &Hierarchy<'_>, index: usize) -> Option<&Arc<Points>> {
        self.points.get(&Request::new(hierarchy, index, |it| self.model(it))?.key())
    }

    /// The files that the scene needs and that are not there, in order.
    pub fn missing(&self) -> BTreeSet<PathBuf> {
        let missing = self.assets.iter().filter(|(_, asset)| matches!(asset, Asset::Missing));
        missing.filter_map(|(key, _)| own_file(key)).map(Path::to_path_buf).collect()
    }

    pub fn warnings(&self) -> BTreeSet<String> {
        self.shortfalls.iter().cloned().collect()
    }

    /// Every file that something here was read from.
    pub fn files(&self) -> Vec<PathBuf> {
        self.assets.iter().flat_map(|(key, asset)| files_of(key, asset)).map(Path::to_path_buf).collect()
    }

    /// Drops whatever was read from `path`, so that the next load reads it again.
    pub fn forget(&mut self, path: &Path) {
        self.assets.retain(|key, asset| files_of(key, asset).all(|file| file != path));
    }

    pub fn has_moving_uvs(&self, scene: &Scene) -> bool {
        scene.objects.iter().filter_map(|object| self.model(object)).any(|model| model.has_moving_uvs())
    }

    /// The length of the longest clip that the scene plays, or 0.
    pub fn longest_clip(&self, scene: &Scene) -> f32 {
        let clips = scene.objects.iter().filter_map(|object| self.model(object)?.clip(&object.clip).ok()?);
        clips.map(|clip| clip.duration()).fold(0.0, f32::max)
    }
}

fn own_file(key: &Key) -> Option<&Path> {
    match key {
        Key::Model(name, _) | Key::Clips(name) | Key::Image(name) | Key::Panorama(name) => as_file(name),
        Key::Caption(_) => None,
    }
}

fn files_of<'a>(key: &'a Key, asset: &'a Asset) -> impl Iterator<Item = &'a Path> {
    let beside = if let Asset::Model(model) = asset { &model.side_files[..] } else { &[] };
    own_file(key).into_iter().chain(beside.iter().map(PathBuf::as_path))
}
