//! Scenes as files and as links.

pub mod file;
pub mod link;
pub mod paths;
pub mod rewrite;
mod migration;
