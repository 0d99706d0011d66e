//! The built-in environments, as the light that comes from each direction.

use glam::Vec3;

use super::noise::{ramp, solid_fractal};
use super::rgb;

/// A dark room with a warm key light, a cool fill and a strip behind.
pub fn studio(way: Vec3) -> Vec3 {
    let soft_box = |toward: Vec3, half_width: f32, half_height: f32| {
        let ahead = toward.normalize();
        let right = ahead.cross(Vec3::Y).normalize();
        let within = |side: Vec3, half: f32| ramp(half + 0.03, half - 0.03, (way.dot(side) / way.dot(ahead)).abs());
        if way.dot(ahead) > 0.0 { within(right, half_width) * within(right.cross(ahead), half_height) } else { 0.0 }
    };
    rgb(0x34363d).lerp(rgb(0x626774), ramp(-0.5, 0.4, way.y))
        + rgb(0xfff1de) * 9.0 * soft_box(Vec3::new(0.6, 0.7, 0.6), 0.32, 0.24)
        + rgb(0xc4dcff) * 2.5 * soft_box(Vec3::new(-1.0, 0.25, 0.4), 0.3, 0.45)
        + Vec3::splat(10.0) * soft_box(Vec3::new(-0.5, 0.9, -0.6), 0.5, 0.07)
}

/// A low sun behind banks of cloud, over far hills.
pub fn sunset(way: Vec3) -> Vec3 {
    let from_sun = 1.0 - way.dot(Vec3::new(-0.45, 0.11, -1.0).normalize());
    let (height, warmth) = (way.y.max(0.0), (-from_sun * 1.6).exp());
    let horizon = rgb(0xd98f9c).lerp(rgb(0xffa645) * 1.3, warmth);
    let middle = rgb(0x7079bd).lerp(rgb(0xe87f86), warmth);
    let clear = horizon.lerp(middle, ramp(0.0, 0.25, height)).lerp(rgb(0x35489a), ramp(0.1, 0.75, height))
        + rgb(0xffb060) * (1.6 * (-from_sun * 120.0).exp() + 400.0 * ramp(2.2e-4, 1.2e-4, from_sun));

    let overhead = Vec3::new(way.x, 0.0, way.z * 2.2) / (height + 0.2);
    let density = solid_fractal(overhead * 1.1, 5, 7);
    let cloud = rgb(0xf2a3a0).lerp(rgb(0xffc27a) * 1.7, warmth).lerp(rgb(0x6b4f86), ramp(0.08, 0.4, density));
    let sky = clear.lerp(cloud, ramp(0.02, 0.2, density) * ramp(0.08, 0.22, height) * 0.9);

    let ridge = 0.02 + 0.05 * solid_fractal(way.with_y(0.0) * 3.5, 4, 3);
    let land = (horizon * 0.25 + rgb(0x463a66) * 0.8).lerp(rgb(0x4a3a4c), ramp(0.03, -0.25, way.y));
    sky.lerp(land, ramp(0.002, -0.002, way.y - ridge))
}
