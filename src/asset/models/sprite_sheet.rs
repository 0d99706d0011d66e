//! A sprite sheet, once its frames lie in a plain grid.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::asset::images::image::Image;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct SpriteSheet {
    pub grid: UVec2,
    /// The bottom left of a cell from its pivot, and its size, in metres.
    pub corner: Vec2,
    pub size: Vec2,
    /// That it was drawn from, in radians.
    pub elevation: f32,
    /// How far the subject reaches below its pivot, in metres.
    pub depth_below: f32,
    /// There is at least one.
    pub clips: Vec<SheetClip>,
    /// The colour with no light in it, for a billboard that is lit afresh.
    pub albedo: Option<Arc<Image>>,
}

/// Its cells follow each other, a direction at a time.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct SheetClip {
    pub name: String,
    pub first_cell: u32,
    pub directions: u32,
    pub frames: u32,
    /// In seconds. It is 0 for a single frame.
    pub duration: f32,
}

impl SpriteSheet {
    /// By its name or its number, or else the first.
    pub fn clip(&self, name: &str) -> &SheetClip {
        let named = self.clips.iter().find(|it| it.name == name);
        named.or_else(|| self.clips.get(name.parse::<usize>().ok()?)).unwrap_or(&self.clips[0])
    }
}
