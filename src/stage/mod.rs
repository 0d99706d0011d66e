//! Resolves a scene, its assets and a time into what is to be drawn: placed parts, each with one [`Material`].
//!
//! Everything here is a plain value that needs no GPU. Positions are relative to the eye, whose own was taken from
//! them in f64, so a scene far from the origin loses nothing.

mod bake;
mod births;
mod effects;
mod face;
mod facing;
mod floor;
mod frame;
mod frustum;
mod highlight;
mod inputs;
mod lamps;
mod lens;
mod line;
mod material;
mod material_overrides;
mod objects;
mod order;
mod part;
mod playback;
mod poses;
mod projection;
mod resolve;
mod shade_needs;
mod shadow_cache;
mod shadows;
#[cfg(test)]
mod tests;
mod tiles;
mod toon;
mod variation;

pub use bake::{Bake, BakeShape};
pub use effects::{Effect, Shape, Stream, rotation_of};
pub use face::Face;
pub use facing::{Facing, MapRegion};
pub use frame::{Frame, Highlight, Purpose};
pub use frustum::is_in_view;
pub use inputs::{Inputs, Map, Pixels};
pub use line::{Line, files_own_line};
#[cfg(test)]
pub use material::SOLID_ALPHA;
pub use material::{Lighting, Material};
pub use order::{MAX_DIVIDERS, Order};
pub use part::{Form, Part, Placement, Thing, axis_lengths, mirrors};
pub use poses::Deformation;
pub use resolve::Stage;
pub use shade_needs::ShadeNeeds;
#[cfg(test)]
pub use shade_needs::TRUSTED_SHARE;
pub use shadow_cache::ShadowCache;
pub use shadows::{MAX_CASCADES, Station};
pub use tiles::{Block, Tiles};
pub use variation::copy_variation;
