//! Paths as scenes hold them: text with forward slashes, so that each rule can be tested on any system.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

/// Memory has no links, so `..` can be worked out from the names alone.
pub(super) fn from_root(path: &Path) -> PathBuf {
    let mut full = PathBuf::from("/");
    for step in path.components() {
        match step {
            Component::Normal(name) => full.push(name),
            Component::ParentDir => _ = full.pop(),
            _ => {}
        }
    }
    full
}

pub fn absolute(path: &Path) -> std::io::Result<PathBuf> {
    if crate::platform::HAS_DISK { std::path::absolute(path) } else { Ok(from_root(path)) }
}

/// With `..` and links resolved, so that they cannot spoil a relative path made later.
pub fn absolute_folder(folder: &Path) -> std::io::Result<PathBuf> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    dunce::canonicalize(folder).or_else(|_| absolute(folder))
}

/// The file's own name is kept even if it is a link, since its side files are looked for beside that name.
pub fn absolute_file(path: &Path) -> PathBuf {
    let resolved = path.parent().and_then(|parent| Some(absolute_folder(parent).ok()?.join(path.file_name()?)));
    resolved.unwrap_or_else(|| path.into())
}

pub fn as_text(path: &Path) -> Result<String> {
    let text = path
        .to_str()
        .with_context(|| format!("{}: the path is not UTF-8, so a scene cannot hold it", path.display()))?;
    Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// A full path's drive or network share, and the names after it.
fn split(path: &str) -> (String, Vec<&str>) {
    let path = path.strip_prefix("//?/").unwrap_or(path);
    let share = path.strip_prefix("//").or(path.strip_prefix("UNC/"));
    let mut names: Vec<&str> = share.unwrap_or(path).split('/').collect();
    let root = match share {
        Some(_) => format!("//{}", names.drain(..names.len().min(2)).collect::<Vec<_>>().join("/")),
        None => names.remove(0).into(),
    };
    names.retain(|name| !name.is_empty());
    (root, names)
}

/// The way from `folder` to `file`, which are full paths. A file on another drive or share keeps its full path.
pub fn relative(file: &str, folder: &str) -> String {
    spelled(file, folder, str::to_owned)
}

/// The same way with an alias for each folder's name, which a [`super::Finder`] follows.
pub fn discreet(file: &str, folder: &str) -> String {
    spelled(file, folder, alias)
}

fn spelled(file: &str, folder: &str, folder_name: fn(&str) -> String) -> String {
    let ((root, mut names), (start, around)) = (split(file), split(folder));
    let name = names.pop().unwrap_or_default();
    let (mut steps, shared) = if root.eq_ignore_ascii_case(&start) {
        let shared = names.iter().zip(&around).take_while(|(a, b)| a == b).count();
        (vec!["..".to_owned(); around.len() - shared], shared)
    } else {
        (vec![root], 0)
    };
    steps.extend(names[shared..].iter().map(|name| folder_name(name)));
    steps.push(name.into());
    steps.join("/")
}

/// Tells a folder from its neighbours without naming it. Screenshots hold these, so the hash (FNV-1a) must not change.
pub fn alias(name: &str) -> String {
    let hash = name.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("~{:06x}", (hash ^ hash >> 24) & 0xff_ffff)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_relative_on_its_own_drive_and_whole_on_another() {
        for (file, folder, expected) in [
            ("/art/hero/a.glb", "/art/shots", "../hero/a.glb"),
            ("/a.glb", "/", "a.glb"),
            ("c:/art/a.glb", "C:/art", "a.glb"),
            ("//?/C:/art/a.glb", "C:/", "art/a.glb"),
            ("D:/art/a.glb", "C:/art", "D:/art/a.glb"),
            ("//studio/art/hero/a.glb", "C:/art", "//studio/art/hero/a.glb"),
            ("//?/UNC/studio/art/a.glb", "//studio/other", "//studio/art/a.glb"),
            ("//studio/art/a.glb", "//studio/art/shots", "../a.glb"),
        ] {
            assert_eq!(relative(file, folder), expected);
        }
    }

    #[test]
    fn aliases_stay_as_released() {
        // FNV-1a of "a" is 0xe40c292c.
        assert_eq!(discreet("/home/a/hero.glb", "/home/shots"), "../~0c29c8/hero.glb");
    }
}
