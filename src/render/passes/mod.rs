//! One file for each pass. A pass that a scene does not need makes no calls, so it is neither run nor compiled.

pub mod deform;
pub mod flare;
pub mod flood;
pub mod hull;
pub mod impostor;
pub mod overlay;
pub mod pick;
pub mod present;
pub mod scene_depth;
pub mod shadows;
pub mod sky;
mod sprite_sort;
mod sprite_sources;
pub mod sprites;
pub mod surfaces;
