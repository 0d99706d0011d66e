//! A coast under a mountain, with a path in its vertex colours' red. The sea's level is at y = 0.

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::noise::{ramp, smooth_max, solid, solid_fractal};
use super::shapes;
use crate::asset::meshes::geometry::Geometry;

/// Centre x and z, radius and height.
const PEAKS: [[f32; 4]; 4] =
    [[-22.0, -118.0, 78.0, 66.0], [52.0, -150.0, 84.0, 56.0], [-105.0, -150.0, 90.0, 60.0], [-62.0, -62.0, 36.0, 17.0]];

/// The path's x, as it winds inland from the beach.
fn path_at(z: f32) -> f32 {
    -1.0 + 4.5 * (z * 0.11).sin() + 0.14 * z
}

fn from_path(place: Vec2) -> f32 {
    let slope = (path_at(place.y + 0.1) - path_at(place.y - 0.1)) / 0.2;
    (place.x - path_at(place.y)).abs() / slope.hypot(1.0)
        + 3.0 * ramp(9.0, 15.0, place.y)
        + 3.0 * ramp(-52.0, -70.0, place.y)
}

/// Sharp crests and smooth valleys, from 0 to about 1.
fn ridges(place: Vec3, seed: u32) -> f32 {
    let octave =
        |number: u32| (1.0 - solid(place * (1 << number) as f32, seed + number).abs()).powi(2) / (1 << number) as f32;
    (0..4).map(octave).sum::<f32>() / 1.55
}

fn height_at(place: Vec2, seed: u32) -> f32 {
    let flat = Vec3::new(place.x, 0.5, place.y);
    let shore =
        19.0 + 5.0 * solid(flat * 0.035, seed) - 0.011 * (place.x - 6.0).powi(2).min(6000.0) * f32::from(place.x > 6.0);
    let inland = shore + 9.0 * ramp(-8.0, -30.0, place.x) - place.y;
    let beach = (0.085 * inland).min(0.7 + 0.045 * inland).clamp(-5.0, 4.5);
    let meadow = beach + ramp(6.0, 30.0, inland) * (0.7 + 1.1 * solid_fractal(flat * 0.05, 2, seed + 1));

    // Headlands stand on either side of the bay, and leave the path its valley.
    let aside = (place.x - path_at(place.y)).abs() - 13.0 + 5.0 * solid_fractal(flat * 0.07, 3, seed + 2);
    let within =
        aside.min(inland - 7.0 + 9.0 * ramp(-8.0, -22.0, place.x) + 4.0 * solid_fractal(flat * 0.11, 3, seed + 3));
    let cliffs = 5.0 * ramp(0.0, 2.6, within) + 3.6 * ramp(4.0, 6.4, within + 2.0 * solid(flat * 0.16, seed + 4));

    let cone = |[x, z, radius, height]: [f32; 4]| height * (1.0 - place.distance(Vec2::new(x, z)) / radius);
    let massif = PEAKS.into_iter().map(cone).fold(0.0, |a, b| smooth_max(a, b, 5.0)).max(0.0);
    let mountains = massif * 0.62.lerp(1.12, ridges(flat * 0.022, seed + 5)) * ramp(0.0, 25.0, inland);
    meadow + cliffs * ramp(-95.0, -50.0, place.y).max(0.5) + mountains - 0.1 * ramp(1.6, 0.6, from_path(place))
}

/// About 520 m across. Its triangles are smallest around the origin, where the path leaves the beach.
pub fn coast(seed: u32) -> Geometry {
    let seed = seed.wrapping_mul(16) & 0xffff;
    let stretch = |t: f32| 42.0 * t + 218.0 * t.powi(3);
    let land = shapes::sheet(260, 250, |uv| {
        let place = Vec2::new(stretch(uv.x * 2.0 - 1.0), stretch(uv.y * 1.6 - 1.0));
        Vec3::new(place.x, height_at(place, seed), place.y)
    });
    let trodden = |it: &Vec3| Vec4::X * ramp(1.9, 0.5, from_path(it.xz()) + 0.3 * solid(it.with_y(0.5) * 0.9, seed));
    Geometry { colors: land.positions.iter().map(trodden).collect(), uvs: Default::default(), ..land }
}
