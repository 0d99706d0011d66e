//! Holds the models, images and scattered points that scenes name. Cloning it is cheap.

mod key;
mod layers;
mod looks;
mod orders;
mod unkept;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::key::{Asset, Key, clips_key, files_of, image_key, keys, look_keys, model_key};
use self::orders::Supplier;
pub use self::orders::fill_order;
use super::scatter::{Points, Request, RequestKey};
use super::steps::Step;
use super::texture_set::Maps;
use super::{AssetId, Content, Image, Model, Panorama, generate, parts, text};
use crate::files::{self, Missing, Store};
use crate::platform;
use crate::scene::{Hierarchy, ImageName, ImpostorMode, MAX_COPIES, MapSet, Object, Scene};

/// A frame of this many takes a fast GPU about a second, past which drivers reset it.
const MAX_DRAWN_TRIANGLES: u64 = 2_000_000_000;
/// Each copy of each mesh costs time however few triangles it has.
const MAX_DRAWN_MESHES: u64 = 200_000_000;

/// WebGPU promises no larger texture.
const MAX_ATLAS_SIDE: u32 = 8192;

#[derive(Clone, Default)]
pub struct Library {
    pub store: Store,
    supplier: Supplier,
    assets: FxHashMap<Key, Asset>,
    points: FxHashMap<RequestKey, Arc<Points>>,
    /// What each step made of the model that has this id.
    derived: FxHashMap<(AssetId, Step), Arc<Model>>,
    /// What is wrong with the scene's models, and what it names that they or the fonts lack.
    shortfalls: Vec<String>,
}

fn sides(scene: &Scene) -> Result<Vec<Scene>> {
    Ok(std::iter::once(scene.clone()).chain(scene.right_side()?).collect())
}

impl Library {
    pub fn reading(store: Store) -> Self {
        Self { store, ..Self::default() }
    }

    /// Runs `work` on a copy of the library. In a page a worker loads for it, and it may be run several times.
    /// Elsewhere the caller has a thread of its own.
    pub async fn without_stalling<T>(&self, work: impl Fn(Self) -> T) -> T {
        match platform::page() {
            Some(_) => self.with_worker(platform::ask_worker, work).await,
            None => work(self.clone()),
        }
    }

    pub async fn with_worker<T>(
        &self,
        worker: impl AsyncFn(Vec<u8>, Vec<PathBuf>) -> Result<Vec<u8>>,
        work: impl Fn(Self) -> T,
    ) -> T {
        Supplier::retry(worker, |supplier| work(Self { supplier, ..self.clone() })).await
    }

    /// Loads what the scene lacks and drops what it does not use. `report` hears each name as it starts.
    pub fn load(&mut self, scene: &Scene, report: &(dyn Fn(&str) + Sync)) -> Result<()> {
        self.load_present(scene, report)?;
        self.check_nothing_is_missing(scene)
    }

    pub fn check_nothing_is_missing(&self, scene: &Scene) -> Result<()> {
        let missing = self.assets.iter().filter_map(|(key, it)| Some((it.missing()?, key.file()?)));
        let Some((path, needed_by)) = missing.min() else { return Ok(()) };
        // A picture holds an alias for a folder, which means nothing once that folder is gone.
        let folder = Some(files::folder_of(path)).filter(|folder| !self.store.lacks(folder));
        let place = folder.map_or(", and so is its folder".into(), |folder| format!(" from {}", folder.display()));
        let advice = match scene.key_naming(path) {
            Some(key) => format!("say where it is with --set {key}=PATH"),
            None if path == needed_by => "a look names it".into(),
            None => format!("it is a buffer of {}", files::name_of(needed_by)),
        };
        Err(Missing { path: path.into(), message: format!("{} is missing{place}; {advice}", files::name_of(path)) }
            .into())
    }

    /// The same, but a missing file is only left out.
    pub fn load_present(&mut self, scene: &Scene, report: &(dyn Fn(&str) + Sync)) -> Result<()> {
        scene.check()?;
        self.assets.retain(|_, asset| asset.missing().is_none());
        let bare = sides(scene)?;
        let mut wanted = FxHashSet::from_iter(bare.iter().flat_map(look_keys));
        for key in &wanted {
            if !self.assets.contains_key(key) {
                self.assets.insert(key.clone(), key.load(&self.store)?);
            }
        }
        let sides = Vec::from_iter(bare.iter().map(|side| self.dressed(side).into_owned()));
        wanted.extend(sides.iter().flat_map(keys));
        let unloaded: Vec<&Key> = wanted.iter().filter(|key| !self.assets.contains_key(key)).collect();
        let on_order = self.supplier.order(unloaded.iter().copied());
        on_order
            .inspect_err(|_| unloaded.iter().filter_map(|it| it.file()).for_each(|it| report(&it.to_string_lossy())))?;
        // A set's maps share a cache. One of the pool's threads could be made to wait for it while filling it.
        let is_of_a_set = |key: &&Key| matches!(key, Key::Image(name, _) if generate::is_of_a_set(name));
        let (of_sets, others): (Vec<&Key>, Vec<&Key>) = unloaded.into_iter().partition(is_of_a_set);
        let load_one = |key: &Key| {
            report(key.name());
            let layer = || scene.key_naming(key.name().as_ref()).filter(|it| it.contains(".layer."));
            let with_layer = |error: anyhow::Error| layer().into_iter().fold(error, anyhow::Error::context);
            Ok((key.clone(), self.supplier.load(key, &self.store).map_err(with_layer)?))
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
        for (key, asset) in &self.assets {
            match asset {
                Asset::TextureSet(set) => {
                    self.shortfalls.extend(set.warning.iter().map(|it| format!("{}: {it}", key.name())))
                }
                Asset::Image(image) => self.shortfalls.extend(image.warning.clone()),
                _ => {}
            }
        }
        // A look's parts are for any model, so only the object's own must match something.
        for (index, object) in bare.iter().flat_map(|side| side.objects.iter().enumerate()) {
            let Some(model) = self.model(object).cloned() else { continue };
            self.shortfalls.extend(model.warnings.iter().map(|it| format!("{}: {it}", object.shape())));
            self.shortfalls.extend(parts::unmatched(index, object, &model));
        }
        self.shortfalls.extend(Vec::from_iter(sides.iter().flat_map(|side| self.lacking_masks(side))));
        Ok(())
    }

    /// So that the next load need not read them again.
    pub fn take_assets_of(&mut self, other: Self) {
        self.assets.extend(other.assets);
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
        Step::of_rig(object, (!object.animation.0.is_empty()).then(|| self.model_for(&clips_key(object))).flatten())
    }

    /// `None` if one of the steps has not been taken yet.
    fn after<'a>(&'a self, model: &'a Arc<Model>, mut steps: impl Iterator<Item = Step>) -> Option<&'a Arc<Model>> {
        steps.try_fold(model, |model, step| self.derived.get(&(model.id, step)))
    }

    pub fn has_files_of(&self, scene: &Scene) -> bool {
        look_keys(scene).chain(keys(&self.dressed(scene))).all(|key| self.assets.contains_key(&key))
    }

    /// Whether the scene can be drawn without loading anything.
    pub fn covers(&self, scene: &Scene) -> bool {
        let covered = |side: &Scene| {
            let (has_files, side) = (self.has_files_of(side), &*self.dressed(side));
            has_files
                && side.objects.iter().all(|it| self.model(it).is_none() || self.model_as_set(side, it).is_some())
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
            if object.animation.0.is_empty() || self.model_for(&clips_key(object)).is_some() {
                model.clip(&object.clip).with_context(|| format!("object.{index}.clip"))?;
            }
            let clip = model.clip(&object.clip).ok().flatten();
            if let Some(impostor) = object.impostor.over(&scene.impostor).filter(|_| object.visible) {
                let is_moving = clip.is_some_and(|it| it.duration() > 0.0);
                let side = if is_moving { impostor.pose_grid().x } else { 1 } * impostor.views * impostor.resolution;
                ensure!(
                    side <= MAX_ATLAS_SIDE,
                    "object.{index}.impostor: its atlases would be {side} px wide, and the limit is {MAX_ATLAS_SIDE}; lower frames, views or resolution"
                );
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
    pub fn model_as_set(&self, scene: &Scene, object: &Object) -> Option<&Arc<Model>> {
        let rigged = self.after(self.model_for(&model_key(object))?, self.rig_steps(object))?;
        self.after(rigged, Step::of_look(scene, &self.dressed_object(object), rigged))
    }

    fn model_for(&self, key: &Key) -> Option<&Arc<Model>> {
        match self.assets.get(key)? {
            Asset::Model(model) => Some(model),
            _ => None,
        }
    }

    pub fn image(&self, name: &ImageName) -> Option<&Arc<Image>> {
        self.image_for(&image_key(name, Content::Color))
    }

    /// An image that holds numbers, as a mask or a normal map does.
    pub fn data_image(&self, name: &ImageName) -> Option<&Arc<Image>> {
        self.image_for(&image_key(name, Content::Data))
    }

    /// Empty slots are filled from its folder.
    pub fn maps(&self, names: &dyn MapSet) -> Maps {
        let set = match self.assets.get(&Key::TextureSet(names.folder().0.clone())) {
            Some(Asset::TextureSet(set)) => Some(set),
            _ => None,
        };
        let [albedo, normal, details @ ..]: [_; 6] = std::array::from_fn(|slot| match names.slots()[slot] {
            name if name.0.is_empty() => set?.images[slot].clone(),
            name => self.image_for(&image_key(name, Content::of_slot(slot))).cloned(),
        });
        let is_found_down = names.slots()[1].0.is_empty() && set.is_some_and(|it| it.green_down);
        Maps { albedo, normal, details, green_down: names.is_green_down() || is_found_down }
    }

    /// The files that an object's model and its clips name, each with whether it is there.
    pub fn side_files(&self, object: &Object) -> Vec<(&Path, bool)> {
        let mut files = Vec::new();
        for key in [model_key(object), clips_key(object)] {
            match self.assets.get(&key) {
                Some(Asset::Model(model)) => {
                    files.extend(model.side_files.iter().map(|it| (it.as_path(), true)));
                    files.extend(model.lacking.iter().map(|it| (it.as_path(), false)));
                }
                Some(Asset::Missing(path)) if key.file() != Some(path) => files.push((path, false)),
                _ => {}
            }
        }
        files
    }

    /// Each image that a scene has named. A texture set stands for its albedo.
    pub fn images(&self) -> impl Iterator<Item = (&String, &Arc<Image>)> {
        self.assets.iter().filter_map(|entry| match entry {
            (Key::Image(name, _), Asset::Image(image)) => Some((name, image)),
            (Key::TextureSet(name), Asset::TextureSet(set)) => Some((name, set.images[0].as_ref()?)),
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
        self.assets.values().filter_map(Asset::missing).map(Path::to_path_buf).collect()
    }

    pub fn warnings(&self) -> BTreeSet<String> {
        self.shortfalls.iter().cloned().collect()
    }

    /// Every file that something here was read from, or would be if it were there.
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
        let duration = |object: &Object| {
            let (model, clip) = self.model(object).and_then(|it| Some((it, it.clip(&object.clip).ok()??)))?;
            Some(model.duration_of(clip))
        };
        scene.objects.iter().filter_map(duration).fold(0.0, f32::max)
    }
}
