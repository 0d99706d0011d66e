//! The declaration of every setting, by its table.

#[macro_use]
pub mod declare;
pub mod billboard;
pub mod camera;
pub mod compare;
pub mod curves;
pub mod effects;
pub mod environment;
pub mod image_name;
pub mod lamp;
pub mod layer;
pub mod look_name;
pub mod object;
pub mod outline;
pub mod paint;
pub mod parent_inverse;
pub mod part;
pub mod part_overrides;
pub mod surface;
pub mod toon;
pub mod triplanar;
pub mod values;
