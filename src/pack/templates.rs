//! Each engine's own files, from `assets/packs`.

use include_dir::{Dir, include_dir};

use super::gap::Gap;
use super::gaps;
use super::request::Engine;
use crate::files::Folder;

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/packs");

pub fn text(path: &str) -> &'static str {
    TEMPLATES.get_file(path).and_then(|file| file.contents_utf8()).unwrap_or_else(|| panic!("{path} is not built in"))
}

/// With each `{{name}}` replaced.
pub fn filled(path: &str, blanks: &[(&str, impl ToString)]) -> String {
    blanks
        .iter()
        .fold(text(path).to_owned(), |text, (name, value)| text.replace(&format!("{{{{{name}}}}}"), &value.to_string()))
}

/// A new pack's folder, with the engine's README.
pub fn start(engine: Engine, gaps: &[Gap]) -> Folder {
    let (mut folder, readme) = (Folder::default(), text(&format!("{}/README.md", engine.name())));
    folder.add("README.md", readme.to_owned() + text("notes.md") + &gaps::as_markdown(gaps));
    folder
}

/// Adds every file under `from` as it is. An ending of `.in` keeps a file from being taken for part of this project.
pub fn copy(folder: &mut Folder, from: &str, to: &str) {
    let mut unread = Vec::from_iter(TEMPLATES.get_dir(from));
    while let Some(directory) = unread.pop() {
        unread.extend(directory.dirs());
        for path in directory.files().map(|it| it.path().to_string_lossy().replace('\\', "/")) {
            folder.add(format!("{to}{}", path[from.len() + 1..].trim_end_matches(".in")), text(&path));
        }
    }
}
