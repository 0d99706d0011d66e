//! Scenes as files and as links.

pub mod file;
pub mod link;
mod migration;
pub mod paths;
pub mod rewrite;
