//! The geometry of a pack.
//!
//! Every mesh of a model is put in the model's own space, so that a shader's model matrix is the object's in any
//! engine. A part that a clip can move is skinned to its node for that.

pub mod cards;
pub mod creases;
mod pieces;

use glam::Vec4;

pub use self::pieces::{Cut, Piece, is_rigged, pieces};
use crate::asset::Geometry;

/// A mesh to be written.
#[derive(Clone, Default)]
pub struct Shape {
    pub geometry: Geometry,
    /// Empty, or one for each vertex.
    pub tangents: Vec<Vec4>,
    /// Repeats each position and normal in the third to fifth UVs, for engines that skin before the shader runs.
    pub keeps_rest_pose: bool,
}

impl From<Geometry> for Shape {
    fn from(geometry: Geometry) -> Self {
        Self { geometry, ..Self::default() }
    }
}
