//! Reads what no scene names yet. The library does not keep it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::Library;
use super::key::{Asset, Key};
use crate::asset::texture_set::TextureSet;
use crate::asset::{Content, Image, generate};
use crate::files::paths;

impl Library {
    fn read_image(&self, key: &Key) -> Result<Arc<Image>> {
        let Asset::Image(image) = self.supplier.load(key, &self.store)? else { bail!("{} is missing", key.name()) };
        Ok(image)
    }

    fn read_set(&self, key: &Key) -> Result<Arc<TextureSet>> {
        let Asset::TextureSet(set) = self.supplier.load(key, &self.store)? else { bail!("{} is missing", key.name()) };
        Ok(set)
    }

    pub fn check_images<'a>(&self, files: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
        let keys: Vec<Key> =
            files.map(|it| Ok(Key::Image(paths::as_text(it)?, Content::Color))).collect::<Result<_>>()?;
        self.supplier.order(&keys)?;
        keys.iter().try_for_each(|key| self.read_image(key).map(drop))
    }

    /// Of a folder or a zip.
    pub fn check_set(&self, path: &Path) -> Result<()> {
        self.read_set(&Key::TextureSet(paths::as_text(path)?)).map(drop)
    }

    /// `maps` is not empty.
    pub fn set_of(&self, maps: &[PathBuf]) -> Result<Arc<TextureSet>> {
        self.read_set(&Key::Maps(maps.iter().map(|it| paths::as_text(it)).collect::<Result<_>>()?))
    }

    /// Small copies of all the built-in images, by name. It takes seconds.
    pub fn thumbnails(&self, side: u32) -> Vec<(String, Arc<Image>)> {
        let of = |name: String| Some((name.clone(), self.read_image(&Key::Thumbnail(name, side)).ok()?));
        generate::image_names().into_iter().filter_map(of).collect()
    }
}
