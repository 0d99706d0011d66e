//! Writes files whole or not at all, and never over one that the work was made from.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{RwLock, RwLockWriteGuard};

use anyhow::{Result, ensure};

use super::{Store, extension, folder_of, name_of, paths};
use crate::platform::{self, Page};

/// Shared by every write that has a temporary file open.
pub(super) static WRITING: RwLock<()> = RwLock::new(());

/// Waits for the writes in progress, and lets none begin while the guard lives.
pub fn stop_writing() -> RwLockWriteGuard<'static, ()> {
    WRITING.write().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Refuses an output that is read-only, or is one of `inputs` under any name.
pub fn check_output(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Some(existing) = std::fs::metadata(path).ok().filter(|it| it.is_file()) else { return Ok(()) };
    let is_input = |input: &PathBuf| input.is_file() && same_file::is_same_file(input, path).unwrap_or(false);
    ensure!(
        !inputs.iter().any(is_input),
        "cannot write {}: it is one of the files being read; choose another name",
        path.display()
    );
    ensure!(!existing.permissions().readonly(), "cannot write {}: it is read-only", path.display());
    Ok(())
}

/// Writes beside `path` and renames on success, so that a failure leaves what was there.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    if let Some(page) = platform::page() {
        return download(page, path, write);
    }
    check_output(path, &[])?;
    let attempt = || {
        // Renaming would replace a link or a device instead of writing to what it stands for.
        let path = dunce::canonicalize(path).unwrap_or_else(|_| path.into());
        let existing = std::fs::metadata(&path).ok();
        if existing.as_ref().is_some_and(|it| !it.is_file()) {
            return write(&mut std::fs::OpenOptions::new().write(true).open(&path)?);
        }
        let _writing = WRITING.read();
        let draft = draft_in(folder_of(&path), write)?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.persist(&path).map_err(|failure| failure.error)?;
        Ok(())
    };
    attempt().map_err(|error| unwritten(error, format!("cannot write {}", path.display())))
}

/// Writes `STEM-001.EXTENSION`, or the first later number that is free.
pub fn write_numbered(
    folder: &Path,
    stem: &str,
    extension: &str,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<PathBuf> {
    let numbered = |number: u32| folder.join(format!("{stem}-{number:03}.{extension}"));
    if let Some(page) = platform::page() {
        let path = (1..).map(numbered).find(|path| Store::Disk.lacks(path)).unwrap_or_default();
        return download(page, &path, write).map(|()| path);
    }
    let attempt = || -> Result<PathBuf> {
        std::fs::create_dir_all(folder)?;
        let _writing = WRITING.read();
        let (mut draft, mut number) = (draft_in(folder, write)?, 0);
        loop {
            number += 1;
            let path = numbered(number);
            match draft.persist_noclobber(&path) {
                Ok(_) => return Ok(path),
                Err(taken) if taken.error.kind() == std::io::ErrorKind::AlreadyExists => draft = taken.file,
                Err(failure) => return Err(failure.error.into()),
            }
        }
    };
    attempt().map_err(|error| unwritten(error, format!("cannot write in {}", folder.display())))
}

/// The page remembers the name, so that it is not given out again, and a scene's text, so that it can be saved again.
fn download(page: &dyn Page, path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    page.download(&name_of(path), &bytes);
    page.keep(&paths::from_root(path), if extension(path) == "toml" { bytes } else { Vec::new() });
    Ok(())
}

/// Writes a file of the program's own, which a browser keeps and does not download.
pub fn keep(path: &Path, text: &str) -> Result<()> {
    let Some(page) = platform::page() else { return write_atomically(path, |out| Ok(out.write_all(text.as_bytes())?)) };
    page.keep(path, text.into());
    Ok(())
}

/// The user stopped the work, which is no fault of the file's.
#[derive(Debug)]
pub struct Cancelled {
    pub frame: u32,
}

impl std::fmt::Display for Cancelled {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "the recording was cancelled at frame {}", self.frame)
    }
}

fn unwritten(error: anyhow::Error, context: String) -> anyhow::Error {
    if error.is::<Cancelled>() { error } else { error.context(context) }
}

fn draft_in(folder: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<tempfile::NamedTempFile> {
    let draft =
        tempfile::Builder::new().prefix(".shadelab-").make_in(folder, |path| std::fs::File::create_new(path))?;
    let mut writer = BufWriter::new(draft.as_file());
    write(&mut writer)?;
    writer.into_inner().map_err(|failure| failure.into_error())?.sync_all()?;
    Ok(draft)
}
