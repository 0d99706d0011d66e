//! All that differs between a desktop and a browser: threads, dialogs, the clipboard, the window and where files live.
//!
//! `desktop.rs` and `web.rs` offer the same functions. Outside this folder, only `lib.rs` has a `cfg` for either.

#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
#[cfg_attr(target_family = "wasm", path = "web.rs")]
mod host;
#[cfg(target_family = "wasm")]
mod malloc;
#[cfg(not(target_family = "wasm"))]
pub mod process;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use web_time::Instant;

pub use self::host::*;

/// Files by their full paths.
pub type Tree = Arc<BTreeMap<PathBuf, Vec<u8>>>;

/// What a dialog asks for.
pub enum Wanted {
    /// Any number, with these extensions.
    Files(Vec<String>),
    /// With the dialog's title.
    File(String),
    Folder,
    NameToSave,
}

/// What the system says, besides the window's own events.
#[expect(dead_code, reason = "each platform has only some of these")]
pub enum Signal {
    /// Ctrl-C in the terminal, or a request to terminate.
    Interrupted,
    Dropped(Vec<PathBuf>),
    Pasted(String),
    /// On a phone's keyboard. A backspace and a newline stand for their keys.
    Typed(String),
}

/// The page that the program runs in. It has no disk, so it holds a tree of files, which outlasts a reload.
pub trait Page {
    fn files(&self) -> Tree;
    fn keep(&self, path: &Path, bytes: Vec<u8>);
    fn download(&self, name: &str, bytes: &[u8]);
    fn download_as_zip(&self, name: &str, files: &BTreeMap<String, Vec<u8>>) -> anyhow::Result<()>;
    /// The page's whole URL.
    fn address(&self) -> String;
    /// Whether this tab had drawn a picture, and has just been reloaded.
    fn is_reloaded(&self) -> bool;
    /// There is one if this is the page's worker, and not the page itself.
    fn order_to_fill(&self) -> Option<Vec<u8>>;
}
