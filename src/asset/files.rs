//! Reads files within the size limit, finds a model's side files, and writes without leaving half a file.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

const MAX_FILE_BYTES: u64 = 2 << 30;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let metadata = std::fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is a folder or a device, not a file");
    ensure!(metadata.len() <= MAX_FILE_BYTES, "it is {} bytes long; the limit is 2 GiB", metadata.len());
    ensure!(metadata.len() > 0, "the file is empty");
    Ok(std::fs::read(path)?)
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Finds a file that `model` names. Exporters write the paths of their own machine, so the bare name is tried too.
pub fn find_beside(model: &Path, name: &str) -> Option<PathBuf> {
    let (folder, name) = (folder_of(model), name.trim().replace('\\', "/"));
    let bare = name.rsplit('/').next()?.to_lowercase();
    let entry_named = |folder: &Path, wanted: &str| {
        let mut paths = std::fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        paths.find(|path| path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase() == wanted))
    };
    (Some(folder.join(&name)).filter(|path| path.is_file()))
        .or_else(|| entry_named(folder, &bare))
        .or_else(|| entry_named(&entry_named(folder, "textures")?, &bare))
}

/// Writes beside `path` and renames on success, so that a failure leaves what was there.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let attempt = || {
        // Renaming would replace a link or a device instead of writing to what it stands for.
        let path = dunce::canonicalize(path).unwrap_or_else(|_| path.into());
        let existing = std::fs::metadata(&path).ok();
        if existing.as_ref().is_some_and(|it| !it.is_file()) {
            return write(&mut std::fs::OpenOptions::new().write(true).open(&path)?);
        }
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
    let attempt = || -> Result<PathBuf> {
        std::fs::create_dir_all(folder)?;
        let (mut draft, mut number) = (draft_in(folder, write)?, 0);
        loop {
            number += 1;
            let path = folder.join(format!("{stem}-{number:03}.{extension}"));
            match draft.persist_noclobber(&path) {
                Ok(_) => return Ok(path),
                Err(taken) if taken.error.kind() == std::io::ErrorKind::AlreadyExists => draft = taken.file,
                Err(failure) => return Err(failure.error.into()),
            }
        }
    };
    attempt().map_err(|error| unwritten(error, format!("cannot write in {}", folder.display())))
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
