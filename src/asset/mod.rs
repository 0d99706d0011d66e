//! Turns files and generators into meshes and images in memory.

pub mod extent;
pub mod fit;
pub mod generate;
mod images;
mod import;
mod library;
mod meshes;
mod models;
pub mod open;
mod parcel;
mod retarget;
pub mod scatter;
mod steps;
pub mod supply;
pub mod texture_set;
mod words;

pub use images::image::{Content, Image, MAX_SIDE as MAX_IMAGE_SIDE};
pub use images::panorama;
pub use images::panorama::{Panorama, direction_at, panorama_texel, rgb9e5};
pub use images::text;
pub use images::{distances, mips};
pub use import::{MODEL_EXTENSIONS, SHEET_EXTENSION, load_clips, load_model};
pub use library::{Library, fill_order};
pub use meshes::bounds::Bounds;
pub use meshes::clusters::{Cluster, Reordered};
pub use meshes::creases::{Crease, LONGEST_MITER, Strips};
pub use meshes::geometry::Geometry;
pub use meshes::influences;
pub use meshes::influences::Influences;
pub use meshes::mesh::Mesh;
pub use meshes::morph::{Morph, Move};
pub use models::animation;
pub use models::material::{
    BLUR_OF_SOFTNESS, FileOutline, Layering, MToon, Material, Minify, Slot, TextureUse, UvMotion, Wrap,
};
pub use models::model::{Model, OnlyClips};
pub use models::nodes::{Joint, Node, Part};
pub use models::parts;
pub use models::pose::Pose;
pub use models::sprite_sheet::{SheetClip, SpriteSheet};

pub const IMAGE_EXTENSIONS: &[&str] =
    &["png", "apng", "jpg", "jpeg", "tga", "webp", "bmp", "gif", "tif", "tiff", "hdr", "exr", "ktx2"];

/// Tells assets apart in caches. A file that is loaded again gets a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct AssetId(u64);

impl AssetId {
    pub fn fresh() -> Self {
        static NEXT: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
        Self(NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed))
    }
}
