//! The panel at the left: its menus, its outliner and its pages.

pub mod inspector;
pub mod lessons;
pub mod menus;
pub mod outliner;
pub mod own_line;
mod pages;
pub mod parts;
pub mod pose;
pub mod quick;
pub mod search;
pub mod techniques;
pub mod transport;
