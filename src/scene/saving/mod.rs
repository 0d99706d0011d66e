//! Scenes as files.

mod dotted;
pub mod file;
mod migration;
pub mod paths;
pub mod rewrite;
