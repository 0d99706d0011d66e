//! A texture set: files from a library or a tool, sorted into the triplanar slots.

mod atlas;
mod details;
mod maps;
mod names;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::Vec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::atlas::{Page, atlas, atlas_grid};
pub use self::details::{details, with_detail};
pub use self::maps::Maps;
pub use self::names::are_maps;
use super::images::image::Content;
use super::{IMAGE_EXTENSIONS, Image};
use crate::files::archive::Archive;
use crate::files::{self, Store, paths};
use crate::scene::{ImageName, MapSet, split_swizzle};

const MAX_FILES: usize = 2000;
/// Images of kinds that are not read. A set's other files, such as its licence, are no maps.
const OTHER_IMAGES: [&str; 5] = ["psd", "dds", "tx", "avif", "jxl"];

#[derive(Serialize, Deserialize)]
pub struct TextureSet {
    /// In the order of [`MapSet::slots`].
    pub names: [ImageName; 6],
    pub images: [Option<Arc<Image>>; 6],
    pub green_down: bool,
    /// Names the files that fill no slot.
    pub warning: Option<String>,
}

fn is_readable(path: &Path) -> bool {
    IMAGE_EXTENSIONS.contains(&files::extension(path).as_str())
}

fn has_albedo(files: &[PathBuf]) -> bool {
    let images = Vec::from_iter(files.iter().filter(|it| is_readable(it)).take(MAX_FILES).cloned());
    names::sort(&images)[0].is_some()
}

/// The files in a folder, and in the folders that it holds, as `textures/`.
fn files_in(store: &Store, folder: &Path, depth: usize) -> Vec<PathBuf> {
    let within = store.names_in(folder).into_iter().map(|name| folder.join(name));
    let (files, folders): (Vec<PathBuf>, Vec<PathBuf>) = within.partition(|path| store.is_file(path));
    let has_albedo = has_albedo(&files);
    let deeper = folders.iter().filter(|it| depth > 0 && !has_albedo && !files::is_housekeeping(&files::name_of(it)));
    let deeper = deeper.flat_map(|it| files_in(store, it, depth - 1));
    files.into_iter().chain(deeper).take(MAX_FILES + 1).collect()
}

impl TextureSet {
    /// Reads a folder or a zip.
    pub fn load(store: &Store, path: &Path) -> Result<Self> {
        let attempt = || {
            if !store.is_file(path) {
                return Self::of_files(store, &files_in(store, path, 2));
            }
            let mut archive = Archive::open(store, path)?;
            let mut members = archive.files();
            members.retain(|it| !it.starts_with("__MACOSX"));
            // As in a folder, what lies deeper than the colour map is thumbnails and the like.
            let depth = |path: &PathBuf| path.components().count();
            let within = |most: usize| Vec::from_iter(members.iter().filter(|it| depth(it) <= most).cloned());
            let members = (1..4).map(within).find(|it| has_albedo(it)).unwrap_or(members.clone());
            Self::read(&members, |member| archive.read(member))
        };
        attempt().with_context(|| path.display().to_string())
    }

    pub fn of_files(store: &Store, paths: &[PathBuf]) -> Result<Self> {
        Self::read(paths, |path| store.read(path))
    }

    fn read(paths: &[PathBuf], mut read: impl FnMut(&Path) -> Result<Vec<u8>>) -> Result<Self> {
        ensure!(paths.len() <= MAX_FILES, "it holds over {MAX_FILES} files, which is no texture set");
        let visible = paths.iter().filter(|it| !files::is_housekeeping(&files::name_of(it)));
        let images = Vec::from_iter(visible.clone().filter(|it| is_readable(it)).cloned());
        let slots = names::sort(&images);
        let is_used = |path: &Path| slots.iter().flatten().any(|(file, _)| file.path == path);
        let is_image = |path: &Path| is_readable(path) || OTHER_IMAGES.contains(&files::extension(path).as_str());
        let unused =
            BTreeSet::from_iter(visible.filter(|it| is_image(it) && !is_used(it)).map(|it| files::name_of(it)));
        let unused = (!unused.is_empty()).then(|| files::listed(unused));
        ensure!(
            slots.iter().any(Option::is_some),
            "no file in it is named as a map is, such as rock_albedo.png{}",
            unused.map_or(String::new(), |names| format!("; it has {names}"))
        );

        let (mut names, mut encoded) = (<[ImageName; 6]>::default(), Vec::new());
        for (slot, (file, ending)) in slots.iter().enumerate().filter_map(|(slot, it)| Some((slot, it.as_ref()?))) {
            names[slot].0 = paths::as_text(file.path)? + ending;
            encoded.push((slot, file.path, read(file.path).with_context(|| file.path.display().to_string())?));
        }
        let decoded = encoded.into_par_iter().map(|(slot, path, bytes)| {
            let image = Image::decode(&bytes, path, Content::of_slot(slot))?;
            Ok((slot, Image::swizzled(image, split_swizzle(&names[slot].0).1)))
        });
        let mut images = <[Option<Arc<Image>>; 6]>::default();
        decoded.collect::<Result<Vec<_>>>()?.into_iter().for_each(|(slot, image)| images[slot] = Some(image));

        // Unity keeps smoothness in the alpha of the metal map.
        if let [.., roughness @ None, Some(metal)] = &mut images
            && metal.pixels.pixels().any(|texel| texel[3] < u8::MAX)
        {
            let file = std::mem::take(&mut names[5].0);
            let [smooth, own] = [(4, "#1-a"), (5, "#r")].map(|(slot, ending)| {
                names[slot].0 = file.clone() + ending;
                Image::swizzled(metal.clone(), split_swizzle(&names[slot].0).1)
            });
            (*roughness, *metal) = (Some(smooth), own);
        }
        let green_down = slots[1].as_ref().zip(images[1].as_ref()).is_some_and(|((file, _), image)| {
            file.says_green_is_down().or_else(|| shows_green_down(image)).unwrap_or(file.is_named_for_unreal())
        });
        Ok(Self { names, images, green_down, warning: unused.map(|names| format!("no slot is filled by {names}")) })
    }

    /// Puts its files in their slots. A colour map starts a new set, so it clears the others.
    pub fn fill(&self, set: &mut dyn MapSet) {
        let (is_whole, (folder, slots, green_down)) = (self.images[0].is_some(), set.parts_mut());
        if is_whole {
            folder.0.clear();
        }
        if is_whole || self.images[1].is_some() {
            *green_down = self.green_down;
        }
        let each = slots.into_iter().zip(&self.names);
        each.filter(|(_, name)| is_whole || !name.0.is_empty()).for_each(|(slot, name)| slot.clone_from(name));
    }
}

/// Tools that write plain `normal` disagree on green, but the map itself tells: it holds the slopes of a height field.
/// So red changes down the image as green changes across it, with a sign that gives the convention.
/// `None` for a map too flat or too regular to show it.
fn shows_green_down(normals: &Image) -> Option<bool> {
    const LEAST_CORRELATION: f32 = 0.15;
    let pixels = &normals.pixels;
    let (mut products, mut squares) = (0.0, Vec2::ZERO);
    for y in (1..pixels.height()).step_by(pixels.height().div_ceil(256) as usize) {
        for x in (1..pixels.width()).step_by(pixels.width().div_ceil(256) as usize) {
            let [a, b, c, d] = [(x - 1, y - 1), (x, y - 1), (x - 1, y), (x, y)].map(|it| pixels[it].0.map(f32::from));
            let change = Vec2::new(c[0] + d[0] - a[0] - b[0], b[1] + d[1] - a[1] - c[1]);
            (products, squares) = (products + change.x * change.y, squares + change * change);
        }
    }
    let correlation = products / squares.element_product().sqrt();
    (correlation.abs() > LEAST_CORRELATION).then_some(correlation > 0.0)
}
