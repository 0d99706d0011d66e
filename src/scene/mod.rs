//! A scene as plain data: its settings, its file format and the overrides that change it.

#[macro_use]
mod settings;
mod editing;
mod hierarchy;
mod keys;
pub mod lessons;
pub mod link;
mod look;
pub mod presets;
pub mod reference;
mod saving;
#[cfg(test)]
pub mod tests;

pub use editing::family::Branch;
pub use editing::moves::{Move, Pivot};
pub use editing::starters;
pub use hierarchy::Hierarchy;
pub use keys::Override;
pub use look::*;
pub use saving::file::MAX_TIME;
pub use saving::rewrite::Written;
pub use settings::billboard::*;
pub use settings::camera::*;
pub use settings::compare::*;
pub use settings::curves::*;
pub use settings::declare::*;
pub use settings::effects::*;
pub use settings::environment::*;
pub use settings::image_name::*;
pub use settings::lamp::*;
pub use settings::layer::*;
pub use settings::look_name::*;
pub use settings::object::*;
pub use settings::outline::*;
pub use settings::paint::*;
pub use settings::parent_inverse::ParentInverse;
pub use settings::part::*;
pub use settings::surface::*;
pub use settings::toon::*;
pub use settings::triplanar::*;
pub use settings::values::*;

/// Everything that decides a picture, apart from the running clock and the picture's size.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub camera: Camera,
    pub light: Light,
    pub render: Render,
    pub billboard: Billboard,
    pub outline: Outline,
    pub toon: Toon,
    pub triplanar: Triplanar,
    pub impostor: Impostor,
    pub flare: Flare,
    pub overlay: Overlay,
    pub compare: Compare,
    pub objects: Vec<Object>,
    pub emitters: Vec<Emitter>,
    pub beams: Vec<Beam>,
    pub lamps: Vec<Lamp>,
    /// A comparison's overrides for the right side, by dotted key.
    pub right: Option<toml::Table>,
    /// Where the clock is held when the scene is opened. With none it runs from 0.
    pub time: Option<f64>,
}
