//! Writes a folder of files whole or not at all. It keeps a list of them, so that it can be written again without
//! touching anything else there.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::write::{WRITING, check_output};

const LIST: &str = ".shadelab-pack";
const HEADING: &str = "# The files that shadelab wrote here. Packing again replaces these, and no others.";

/// Bytes by path within the folder, with `/` between its parts.
#[derive(Default, PartialEq)]
pub struct Folder(pub BTreeMap<String, Vec<u8>>);

/// The files of the earlier pack at `path`. Refuses a folder that is neither new, empty nor a pack.
pub fn check_folder(path: &Path) -> Result<BTreeSet<String>> {
    let refusal = || format!("cannot pack into {}", path.display());
    if !path.exists() {
        return Ok(BTreeSet::new());
    }
    ensure!(path.is_dir(), "{}: it is a file, not a folder", refusal());
    if !path.join(LIST).is_file() {
        // The Finder leaves its own file in any folder that it shows.
        let mut names = fs::read_dir(path).with_context(refusal)?.flatten().map(|entry| entry.file_name());
        if let Some(name) = names.find(|name| name != ".DS_Store") {
            let advice = "choose a new or empty folder, or an earlier pack";
            bail!("{}: it has other files in it, such as {}; {advice}", refusal(), name.display());
        }
        return Ok(BTreeSet::new());
    }
    let list = fs::read_to_string(path.join(LIST)).with_context(refusal)?;
    let names = list.trim_start_matches(super::BOM).lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let names: BTreeSet<String> = names.chain([LIST]).map(String::from).collect();
    let is_inside = |name: &&String| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    match names.iter().find(|name| !is_inside(name)) {
        Some(name) => bail!("{}: its {LIST} names {name}, which is outside it", refusal()),
        None => Ok(names),
    }
}

impl Folder {
    pub fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(name.into(), bytes.into());
    }

    /// None of `inputs` is replaced or removed. A browser downloads it as a zip.
    pub fn write(mut self, path: &Path, inputs: &[PathBuf]) -> Result<()> {
        if let Some(page) = crate::platform::page() {
            return page.download_as_zip(&super::name_of(path), &self.0);
        }
        let earlier = check_folder(path)?;
        let lines: Vec<&str> = [HEADING].into_iter().chain(self.0.keys().map(String::as_str)).collect();
        self.add(LIST, lines.join("\n") + "\n");
        for name in earlier.iter().chain(self.0.keys()) {
            check_place(path, name, earlier.contains(name), inputs)?;
        }
        let _writing = WRITING.read();
        let mut steps = Steps::default();
        let outcome = self.swap_in(path, &earlier, &mut steps);
        if outcome.is_err() {
            steps.undo();
        }
        outcome.with_context(|| format!("cannot write in {}", path.display()))
    }

    /// Writes every file aside before any is moved into place. A file that has not changed is left alone.
    fn swap_in(&self, path: &Path, earlier: &BTreeSet<String>, steps: &mut Steps) -> Result<()> {
        steps.make_folder(path)?;
        let aside =
            steps.aside.insert(tempfile::Builder::new().prefix(".shadelab-").tempdir_in(path)?).path().to_owned();
        let is_same =
            |name: &String| self.0.get(name).is_some_and(|new| fs::read(path.join(name)).is_ok_and(|old| old == *new));
        let kept: BTreeSet<&String> = earlier.iter().filter(|name| is_same(name)).collect();
        let changed: Vec<_> = self.0.iter().filter(|(name, _)| !kept.contains(name)).collect();
        for (number, (_, bytes)) in changed.iter().enumerate() {
            fs::write(aside.join(format!("new-{number}")), bytes)?;
        }
        let outdated: Vec<PathBuf> = earlier.iter().filter(|it| !kept.contains(it)).map(|it| path.join(it)).collect();
        for (number, old) in outdated.iter().enumerate().filter(|(_, it)| it.is_file()) {
            steps.rename(old, &aside.join(format!("old-{number}")))?;
        }
        for (number, (name, _)) in changed.iter().enumerate() {
            let place = path.join(name);
            steps.make_folder(super::folder_of(&place))?;
            steps.rename(&aside.join(format!("new-{number}")), &place)?;
        }
        for old in &outdated {
            // This stops at the first folder that still holds something.
            let _ = old.ancestors().skip(1).take_while(|it| *it != path).try_for_each(fs::remove_dir);
        }
        Ok(())
    }
}

fn check_place(folder: &Path, name: &str, is_listed: bool, inputs: &[PathBuf]) -> Result<()> {
    let place = folder.join(name);
    if let Some(link) = place.ancestors().take_while(|it| *it != folder).find(|it| it.is_symlink()) {
        bail!("cannot write {}: {} is a link, which may lead out of the folder", place.display(), link.display());
    }
    let is_free = !place.exists() || (is_listed && place.is_file());
    ensure!(is_free, "cannot write {}: something that is not part of the earlier pack has that name", place.display());
    check_output(&place, inputs)
}

/// What has been done to the folder so far.
#[derive(Default)]
struct Steps {
    renames: Vec<(PathBuf, PathBuf)>,
    folders: Vec<PathBuf>,
    aside: Option<tempfile::TempDir>,
}

impl Steps {
    fn make_folder(&mut self, path: &Path) -> Result<()> {
        let missing: Vec<&Path> =
            path.ancestors().take_while(|it| !it.as_os_str().is_empty() && !it.exists()).collect();
        self.folders.extend(missing.into_iter().rev().map(Path::to_path_buf));
        Ok(fs::create_dir_all(path)?)
    }

    fn rename(&mut self, from: &Path, to: &Path) -> Result<()> {
        fs::rename(from, to).with_context(|| to.display().to_string())?;
        self.renames.push((from.into(), to.into()));
        Ok(())
    }

    fn undo(self) {
        for (from, to) in self.renames.iter().rev() {
            let _ = fs::rename(to, from);
        }
        drop(self.aside);
        for folder in self.folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}
