//! Finds smaller shapes that can stand in for a quad: a triangle for a sprite, and a trapezium for a cut-out.

use glam::{Vec2, Vec3};
use image::{GrayImage, Luma, RgbaImage, imageops};

use super::mips::{self, Encoding};
use super::{AssetId, Image, Mesh};

/// A sprite of a few pixels shows a mipmap about this wide, which has spread the image's light outward.
const BLURRED_SIDE: u32 = 4;
/// The share of that light that the triangle may leave out.
const LOST_SHARE: f32 = 0.01;

/// A cut-out is held whole down to the mipmap that is this wide. Coarser ones blur it by less than a pixel more.
const COARSEST_SIDE: u32 = 16;

/// In UVs. Its top and bottom are level.
#[derive(Clone, Copy, Debug)]
pub struct Trapezium {
    top: [Vec2; 2],
    bottom: [Vec2; 2],
}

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

/// The upright line to the right of `points` that leaves the least area, as its u at the top and at the bottom.
fn right_side(points: &[Vec2], top: f32, bottom: f32) -> [f32; 2] {
    let with_lean = |step: i32| {
        let lean = step as f32 / 32.0;
        let at_top = points.iter().map(|it| it.x - lean * (it.y - top) / (bottom - top)).fold(0.0, f32::max);
        [at_top, at_top + lean]
    };
    // Past the quad's own edge a clamped image would smear.
    let within = (-32..=32).map(with_lean).filter(|ends| ends.iter().all(|u| (0.0..=1.0).contains(u)));
    within.min_by(|a, b| (a[0] + a[1]).total_cmp(&(b[0] + b[1]))).unwrap_or([1.0; 2])
}

/// The corners around the first and the last texel of each row that has this much alpha, `margin` texels out.
fn outermost(level: &RgbaImage, least: u8, margin: f32) -> impl Iterator<Item = Vec2> {
    let size = Vec2::new(level.width() as f32, level.height() as f32);
    level.rows().enumerate().flat_map(move |(y, row)| {
        let mut showing = row.enumerate().filter(|(_, texel)| texel[3] >= least).map(|(x, _)| x as f32);
        let ends = showing.next().map(|first| [first - margin, showing.next_back().unwrap_or(first) + 1.0 + margin]);
        let corners = ends
            .into_iter()
            .flatten()
            .flat_map(move |x| [-margin, 1.0 + margin].map(|down| Vec2::new(x, y as f32 + down)));
        corners.map(move |corner| (corner / size).clamp(Vec2::ZERO, Vec2::ONE))
    })
}

impl Image {
    /// Holds all of it that can show as a cut-out.
    pub fn trapezium(&self, cutoff: u8) -> Trapezium {
        let levels = mips::chain(&self.pixels, Encoding::Cutout(cutoff), self.pixels.dimensions());
        let held =
            levels.iter().enumerate().filter(|(at, it)| *at == 0 || it.width().max(it.height()) >= COARSEST_SIDE);
        // Filtering spreads a texel by half its width. In a mipmap's wide texels it is worth leaving out what fails the cutoff.
        let margin = |at: usize| if at == 0 { 0.5 } else { 0.5 * (1.0 - f32::from(cutoff) / 255.0) };
        // A smoothed edge begins at a quarter of the cutoff.
        let points = Vec::from_iter(held.flat_map(|(at, level)| outermost(level, cutoff / 4, margin(at))));
        let (top, bottom) = points.iter().fold((1.0, 0.0), |(top, bottom), it| (it.y.min(top), it.y.max(bottom)));
        let mirrored = Vec::from_iter(points.iter().map(|it| it.with_x(1.0 - it.x)));
        let (left, right) = (right_side(&mirrored, top, bottom).map(|u| 1.0 - u), right_side(&points, top, bottom));
        let row = |end: usize, v: f32| [left[end], right[end]].map(|u| Vec2::new(u, v));
        Trapezium { top: row(0, top), bottom: row(1, bottom) }
    }
}

impl Mesh {
    /// Whether it is the built-in quad's four vertices, facing one way, with nothing else to them.
    pub fn is_plain_quad(&self) -> bool {
        let geometry = &self.geometry;
        let is_plain = geometry.colors.is_empty() && geometry.tangents.is_empty() && geometry.uvs[1].is_empty();
        is_plain
            && geometry.uvs[0] == CORNERS
            && geometry.positions == CORNERS.map(on_quad)
            && geometry.normals == [Vec3::Z; 4]
    }

    /// A plain quad with its corners moved in, and its image where it was.
    pub fn trimmed(&self, to: Trapezium) -> Self {
        let mut mesh = Self { id: AssetId::fresh(), shape: AssetId::fresh(), ..self.clone() };
        mesh.geometry.uvs[0] = [to.top, to.bottom].concat();
        mesh.geometry.positions = mesh.geometry.uvs[0].iter().copied().map(on_quad).collect();
        mesh
    }
}

const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];

fn on_quad(uv: Vec2) -> Vec3 {
    Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Seen at a grazing angle, a coarse level is stretched across many pixels.
    #[test]
    fn a_trapezium_holds_a_coarse_level_as_far_as_it_passes_the_cutoff() {
        let alpha = |x: u32| if (32..96).contains(&x) { 255 } else { 0 };
        let image = Image::new(RgbaImage::from_fn(128, 128, |x, _| image::Rgba([255, 255, 255, alpha(x)])));
        for cutoff in [13, 26, 64, 128, 230] {
            let passes_until = 0.75 + (0.5 - f32::from(cutoff) / 255.0) / COARSEST_SIDE as f32;
            let right = image.trapezium(cutoff).top[1].x;
            assert!((passes_until..0.79).contains(&right), "{cutoff}: {right}");
        }
    }
}
