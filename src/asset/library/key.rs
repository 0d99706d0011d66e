//! What a scene asks the library for, and how each kind of asset is read or made.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::asset::images::image;
use crate::asset::texture_set::TextureSet;
use crate::asset::{Content, Image, Model, Panorama, generate, load_clips, load_model, text};
use crate::files::{self, Missing, Store};
use crate::scene::{FileNames, ImageName, Look, Object, Scene, as_file, split_swizzle};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Key {
    /// With its seed, and the files that stand in for its own.
    Model(String, u32, FileNames),
    Clips(String, FileNames),
    Image(String, Content),
    TextureSet(String),
    /// A texture set as loose files. There is at least one.
    Maps(Vec<String>),
    /// Of a built-in image, with its side.
    Thumbnail(String, u32),
    Panorama(String),
    Caption(String),
    Look(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Asset {
    Model(Arc<Model>),
    Image(Arc<Image>),
    Panorama(Arc<Panorama>),
    TextureSet(Arc<TextureSet>),
    /// There is no file at this path, which is its own or that of a buffer that it cannot do without.
    Missing(PathBuf),
    /// It is never ordered from a worker.
    #[serde(skip)]
    Look(Arc<Look>),
}

pub fn model_key(object: &Object) -> Key {
    let seed = if generate::is_seeded(object.shape()) { object.seed } else { 0 };
    Key::Model(object.shape().into(), seed, object.side_files.clone())
}

pub fn clips_key(object: &Object) -> Key {
    Key::Clips(object.animation.0.clone(), object.side_files.clone())
}

/// Only a file that may hold floats is read in two ways, so any other is shared by all its uses.
pub fn image_key(name: &ImageName, content: Content) -> Key {
    let extension = files::extension(split_swizzle(&name.0).0.as_ref());
    let may_hold_floats = ["exr", "hdr", "tif", "tiff"].contains(&extension.as_str());
    Key::Image(name.0.clone(), if may_hold_floats { content } else { Content::Color })
}

pub fn look_keys(scene: &Scene) -> impl Iterator<Item = Key> {
    scene.objects.iter().filter(|it| !it.look.name.is_empty()).map(|it| Key::Look(it.look.name.clone()))
}

/// What one side of a scene draws with, once it is dressed.
pub fn keys(scene: &Scene) -> FxHashSet<Key> {
    let mut keys = FxHashSet::from_iter(scene.emitters.iter().map(|it| image_key(&it.texture, Content::Color)));
    let beam_images = generate::BEAM_IMAGES.map(|name| Key::Image(name.into(), Content::Color));
    keys.extend(beam_images.into_iter().filter(|_| !scene.beams.is_empty()));
    let [mesh, image] = generate::FLOOR.map(String::from);
    let floor = [Key::Model(mesh, 0, FileNames::default()), Key::Image(image, Content::Color)];
    keys.extend(floor.into_iter().filter(|_| scene.render.floor));
    keys.insert(Key::Panorama(scene.light.environment.0.clone()));
    for object in scene.objects.iter().filter(|object| !object.shape().is_empty()) {
        keys.extend([model_key(object), clips_key(object), Key::Caption(object.text.clone())]);
        keys.insert(image_key(&object.texture, Content::Color));
        for object in object.with_each_part() {
            let toon = object.toon_over(&scene.toon);
            keys.extend([&toon.ramp, &toon.matcap].map(|name| image_key(name, Content::Color)));
            keys.insert(image_key(&toon.face_map, Content::Data));
            keys.extend(object.outline.over(&scene.outline).map(|outline| image_key(&outline.mask, Content::Data)));
            if let Some(triplanar) = object.triplanar.over(&scene.triplanar) {
                keys.insert(image_key(&triplanar.mask, Content::Data));
                for set in triplanar.sets() {
                    keys.insert(Key::TextureSet(set.folder().0.clone()));
                    keys.extend(
                        set.slots().into_iter().enumerate().map(|(slot, name)| image_key(name, Content::of_slot(slot))),
                    );
                }
            }
        }
    }
    keys.retain(|key| !key.name().is_empty());
    keys
}

impl Key {
    pub fn name(&self) -> &str {
        match self {
            Self::Maps(names) => &names[0],
            Self::Model(name, ..)
            | Self::Clips(name, _)
            | Self::Image(name, _)
            | Self::Thumbnail(name, _)
            | Self::TextureSet(name)
            | Self::Panorama(name)
            | Self::Look(name)
            | Self::Caption(name) => name,
        }
    }

    /// Whether it is worth a worker.
    pub fn is_slow(&self) -> bool {
        match self {
            Self::Model(name, ..) => !generate::is_plain_shape(name),
            _ => !matches!(self, Self::Look(_) | Self::Caption(_)),
        }
    }

    /// Whatever else it reads lies near one of these.
    pub fn named_files(&self) -> impl Iterator<Item = PathBuf> {
        let others = match self {
            Self::Model(_, _, FileNames(names)) | Self::Clips(_, FileNames(names)) | Self::Maps(names) => &names[..],
            _ => &[],
        };
        self.file().map(PathBuf::from).into_iter().chain(others.iter().map(PathBuf::from))
    }

    /// `None` for what is built in.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Caption(_) | Self::Thumbnail(..) => None,
            Self::TextureSet(_) | Self::Maps(_) => Some(self.name().as_ref()),
            Self::Image(name, _) => as_file(split_swizzle(name).0),
            _ => as_file(self.name()),
        }
    }

    pub fn load(&self, store: &Store) -> Result<Asset> {
        let loaded = match self.file() {
            Some(path) if store.lacks(path) => return Ok(Asset::Missing(path.into())),
            Some(path) => self.read(store, path),
            None => self.generate(),
        };
        loaded.or_else(|error| error.downcast_ref::<Missing>().map(|it| Asset::Missing(it.path.clone())).ok_or(error))
    }

    fn read(&self, store: &Store, path: &Path) -> Result<Asset> {
        Ok(match self {
            Self::Model(_, _, stand_ins) => Asset::Model(load_model(store, path, &stand_ins.0)?.into()),
            Self::Clips(_, stand_ins) => Asset::Model(load_clips(store, path, &stand_ins.0)?.into()),
            Self::Image(name, content) => {
                Asset::Image(Image::swizzled(Image::load(store, path, *content)?, split_swizzle(name).1))
            }
            Self::TextureSet(_) => Asset::TextureSet(TextureSet::load(store, path)?.into()),
            Self::Maps(names) => {
                Asset::TextureSet(TextureSet::of_files(store, &Vec::from_iter(names.iter().map(PathBuf::from)))?.into())
            }
            Self::Look(_) => Asset::Look(Look::read(store, path)?.into()),
            Self::Panorama(_) => Asset::Panorama(image::load_panorama(store, path)?.into()),
            Self::Caption(_) | Self::Thumbnail(..) => self.generate()?,
        })
    }

    fn generate(&self) -> Result<Asset> {
        Ok(match self {
            Self::Model(name, seed, _) => Asset::Model(generate::model(name, *seed)?.into()),
            Self::Clips(name, _) => Asset::Model(generate::model(name, 0)?.into()),
            Self::Image(..) | Self::TextureSet(_) | Self::Maps(_) => Asset::Image(generate::image(self.name())?),
            Self::Thumbnail(name, side) => Asset::Image(Image::new(generate::image(name)?.thumbnail(*side))),
            Self::Panorama(name) => Asset::Panorama(generate::panorama(name)?.into()),
            Self::Look(name) => Asset::Look(Look::built_in(name)?.into()),
            Self::Caption(caption) => Asset::Image(Image::new(text::label(caption, 64.0))),
        })
    }
}

impl Asset {
    pub fn missing(&self) -> Option<&Path> {
        if let Self::Missing(path) = self { Some(path) } else { None }
    }
}

pub fn files_of<'a>(key: &'a Key, asset: &'a Asset) -> impl Iterator<Item = &'a Path> {
    let others: Vec<&Path> = match asset {
        Asset::Model(model) => model.side_files.iter().chain(&model.lacking).map(PathBuf::as_path).collect(),
        Asset::TextureSet(set) => set.names.iter().filter_map(|name| as_file(split_swizzle(&name.0).0)).collect(),
        _ => Vec::from_iter(asset.missing()),
    };
    key.file().into_iter().chain(others)
}
