//! Scenes as files and as links.

mod dotted;
pub mod file;
pub mod link;
mod migration;
pub mod paths;
pub mod rewrite;
