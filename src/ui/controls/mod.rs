//! The controls that pages are built from, and their theme.

pub mod bursts;
pub mod curves;
pub mod drops;
pub mod gallery;
pub mod input;
pub mod layers;
pub mod overrides;
pub mod theme;
pub mod thumbnails;
pub mod typing;
pub mod widgets;
