//! Finds how small a triangle can stand in for a sprite's quad.

use glam::Vec2;
use image::{GrayImage, Luma, imageops};

use super::Image;

/// A sprite of a few pixels shows a mipmap about this wide, which has spread the image's light outward.
const BLURRED_SIDE: u32 = 4;
/// The share of that light that the triangle may leave out.
const LOST_SHARE: f32 = 0.01;

/// Each texel that shows, as the inner radius of the least triangle that holds it, and its alpha.
fn radii(alpha: &GrayImage) -> impl Iterator<Item = (f32, f32)> {
    let half = Vec2::new(alpha.width() as f32, alpha.height() as f32) / 2.0;
    alpha.enumerate_pixels().filter(|(_, _, texel)| texel[0] > 0).map(move |(x, y, texel)| {
        // Of the texel's corners, the bottom ones are nearest the base, and the outer top one is nearest a slope.
        let (top_left, size) = (Vec2::new(x as f32, y as f32) / half - 1.0, half.recip());
        let outer = top_left.x.abs().max((top_left.x + size.x).abs());
        ((top_left.y + size.y).max((3_f32.sqrt() * outer - top_left.y) / 2.0), f32::from(texel[0]))
    })
}

impl Image {
    /// The inner radius of an upright equilateral triangle about its middle, where its own sides are at 1. The triangle
    /// holds every texel that shows, and nearly all of the image's light once that is blurred.
    pub fn triangle_radius(&self) -> f32 {
        let (width, height) = self.pixels.dimensions();
        let alpha = GrayImage::from_fn(width, height, |x, y| Luma([self.pixels[(x, y)][3]]));
        let small = imageops::thumbnail(&alpha, BLURRED_SIDE.min(width), BLURRED_SIDE.min(height));
        let mut blurred = Vec::from_iter(radii(&imageops::resize(&small, 32, 32, imageops::FilterType::Triangle)));
        blurred.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut spare = LOST_SHARE * blurred.iter().map(|(_, light)| light).sum::<f32>();
        let kept = blurred.into_iter().skip_while(|(_, light)| {
            spare -= light;
            spare > 0.0
        });
        radii(&alpha).chain(kept).map(|(radius, _)| radius).fold(0.0, f32::max)
    }
}
