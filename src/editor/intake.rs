//! Reads files that are to go into the scene being edited. This is slow, so it is part of a load.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Notice;
use super::looks::Overlay;
use crate::asset::{IMAGE_EXTENSIONS, Library, MODEL_EXTENSIONS, supply};
use crate::files::{self, have_one_name, paths};
use crate::scene::{FolderName, Layer, MAX_LAYERS, MapSet, Object, Scene, Setting};

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.contains(&files::extension(path).as_str())
}

pub fn is_scene_or_model(path: &Path) -> bool {
    has_extension(path, &["toml"]) || has_extension(path, MODEL_EXTENSIONS)
}

fn names_of<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> String {
    Vec::from_iter(paths.map(|it| files::name_of(it))).join(", ")
}

/// Fails if any of the files cannot be read, so that a good file never gives way to a bad one.
pub fn replace_files(
    scene: &mut Scene,
    library: &mut Library,
    offered: &[PathBuf],
    report: &(dyn Fn(&str) + Sync),
) -> Result<Vec<Notice>> {
    let needs = supply::needs(scene, library)?;
    let is_wanted = |path: &&PathBuf| needs.iter().any(|it| have_one_name(&it.path, path));
    library.check_images(offered.iter().filter(is_wanted).filter(|it| has_extension(it, IMAGE_EXTENSIONS)))?;
    let mut notes = supply::replace(scene, library, offered, report)?;
    let in_use = BTreeSet::from_iter(library.files().into_iter().chain(scene.named_files()?));
    let (used, others): (Vec<&PathBuf>, Vec<&PathBuf>) = offered.iter().partition(|it| in_use.contains(*it));
    notes.insert(0, format!("The scene now uses {}", names_of(used.into_iter())));
    let others = others.into_iter().filter(|it| is_scene_or_model(it) || has_extension(it, IMAGE_EXTENSIONS));
    notes.extend(Some(names_of(others)).filter(|it| !it.is_empty()).map(|it| format!("Nothing in it asks for {it}")));
    Ok(notes.into_iter().map(Notice::news).collect())
}

/// Gives the warning about any files that fill no slot.
fn fill(set: &mut dyn MapSet, library: &Library, maps: &[PathBuf]) -> Result<Option<Notice>> {
    if let [zip] = maps
        && has_extension(zip, &["zip"])
    {
        library.check_set(zip)?;
        let (folder, slots, green_down) = set.parts_mut();
        slots.into_iter().for_each(|slot| slot.0.clear());
        (*folder, *green_down) = (FolderName(paths::as_text(zip)?), false);
        return Ok(None);
    }
    let sorted = library.set_of(maps)?;
    sorted.fill(set);
    Ok(sorted.warning.clone().map(Notice::warning))
}

/// Switches triplanar mapping on for `object`, or else for the first if none has it.
fn show_triplanar(scene: &mut Scene, object: Option<usize>) {
    let is_unused = !scene.objects.is_empty() && !scene.objects.iter().any(|object| object.triplanar.on);
    object.or(is_unused.then_some(0)).into_iter().for_each(|index| scene.use_triplanar(index));
}

/// Puts a texture set in the scene's triplanar slots, and on `object`.
pub fn use_maps(scene: &mut Scene, library: &Library, maps: &[PathBuf], object: Option<usize>) -> Result<Vec<Notice>> {
    let warning = fill(&mut scene.triplanar, library, maps)?;
    show_triplanar(scene, object);
    let text = "The texture set is in the triplanar slots. To lay one over it, drop that on the list of layers".into();
    Ok([Notice::news(text)].into_iter().chain(warning).collect())
}

/// Adds it to the list that has the dotted `key`. The scene's list is edited through any look that `object` wears.
pub fn add_layer(
    scene: &mut Scene,
    library: &Library,
    key: &str,
    maps: &[PathBuf],
    object: Option<usize>,
) -> Result<Vec<Notice>> {
    let numbers = Vec::from_iter(key.split('.').filter_map(|it| it.parse::<usize>().ok()));
    let overlay = Overlay::lay(scene, library, object.filter(|_| numbers.is_empty()));
    let mut shown = scene.triplanar.clone();
    if let Some(owner) = numbers.first().and_then(|index| scene.objects.get(*index)) {
        shown = library.dressed_object(owner).triplanar.or_shared(&shown).into_owned();
        let part = numbers.get(1).and_then(|index| owner.part.0.get(*index));
        shown = part.map_or(shown.clone(), |it| it.settings.triplanar.or_shared(&shown).into_owned());
    }
    ensure!(shown.layer.len() < MAX_LAYERS, "there are {MAX_LAYERS} layers already, which is the limit");
    let mut layer = Layer::over(&shown.layer, shown.scale);
    let warning = fill(&mut layer, library, maps)?;
    layer.name = set_name(layer.title());
    let text = format!("{} is a new layer. Its rules say where it shows.", layer.title());
    shown.layer.push(layer);
    scene.set(key, &shown.layer.to_value())?;
    overlay.into_iter().for_each(|it| it.lift(scene, library));
    if !library.dressed(scene).objects.iter().flat_map(Object::with_each_part).any(|it| it.triplanar.on) {
        show_triplanar(scene, object);
    }
    Ok([Notice::news(text)].into_iter().chain(warning).collect())
}

/// A file's name without its size and its map, as `Grass004` of `Grass004_2K_Color.png`.
fn set_name(file: &str) -> String {
    let mut words = Vec::from_iter(file.rsplit_once('.').map_or(file, |it| it.0).split('_'));
    let is_size = |word: &&str| word.starts_with(|it: char| it.is_ascii_digit()) && word.contains(['k', 'K']);
    words.truncate(words.iter().position(is_size).unwrap_or(words.len().saturating_sub(1)).max(1));
    words.join(" ")
}
