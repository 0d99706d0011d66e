//! Assets on the GPU. Each is uploaded when a frame first asks for it, and dropped when frames stop asking.

mod meshes;
mod textures;

use std::cell::RefCell;
use std::collections::BTreeSet;

pub use self::meshes::{Edges, PLACED_STREAMS, Stream, Tails, UNPLACED_STREAMS, vertex_numbers};
pub use self::textures::{Filter, TRILINEAR, WHITE};
use crate::gpu::{Gpu, Processor};

/// Frames that an unused mesh or image stays on the GPU, so that toggling a setting does not upload it again.
pub const ASSET_LIFETIME: u64 = 24;

/// What lasts from frame to frame.
pub struct Uploads {
    meshes: meshes::Meshes,
    textures: textures::Textures,
    pub warnings: RefCell<BTreeSet<String>>,
}

impl Uploads {
    pub fn new() -> Self {
        Self { meshes: meshes::Meshes::new(), textures: textures::Textures::new(), warnings: RefCell::default() }
    }

    pub fn sweep(&self) {
        self.meshes.sweep();
        self.textures.sweep();
    }
}

#[derive(Clone, Copy)]
pub struct Resources<'a> {
    pub gpu: &'a Gpu,
    pub uploads: &'a Uploads,
    /// What sorts sprites and skins meshes.
    pub processor: Processor,
}

impl Resources<'_> {
    pub fn warn(&self, warning: String) {
        self.uploads.warnings.borrow_mut().insert(warning);
    }
}
