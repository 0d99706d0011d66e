//! Fits the sun's shadow maps: a ladder of squares, each six times as wide as the last, until all in view is covered.
//!
//! The first lies around what the camera looks at. Their sizes depend only on distances and they move in whole texels,
//! so shadows hold still while the camera orbits or pans (Valient, "Stable Rendering of Cascaded Shadow Maps", 2008).

use glam::{DVec3, Mat3, Mat4, Vec2, Vec3};

use super::frame::{Frame, Purpose};
use super::tiles::Tiles;
use crate::asset::Bounds;
use crate::scene::Camera;

pub const MAX_CASCADES: usize = 4;
const GROWTH: f64 = 6.0;
const SIDE: u32 = 2048;
const DRAFT_SIDE: u32 = 512;
/// A target this many times as far off as a whole object is not what the picture is of.
const FAR_TARGET: f64 = 20.0;

pub struct Shadows {
    /// Of each map, in texels.
    pub side: u32,
    /// Turns the world to look along the sunlight.
    pub view_from_world: Mat4,
    /// Leaves x and y in metres, and makes z a depth from 0 to 1.
    pub depth_from_view: Mat4,
    /// The finest first.
    pub cascades: Vec<Cascade>,
}

/// A square across the sunlight, in metres.
#[derive(Clone, Copy)]
pub struct Cascade {
    pub centre: Vec2,
    pub radius: f32,
    pub station: Station,
}

/// Where a map lies in the world, whatever the eye. Equal ones have the same texels and the same depths.
#[derive(Clone, Copy, PartialEq)]
pub struct Station {
    to_sun: DVec3,
    /// Across the sunlight, and along it.
    middle: DVec3,
    size: DVec3,
}

/// Finds the tiles of one map that a thing's shadow may fall in.
#[derive(Clone, Copy)]
pub struct Grid {
    clip_from_world: Mat4,
}

impl Grid {
    pub fn tiles_under(&self, caster: Bounds) -> Tiles {
        let centre = self.clip_from_world.transform_point3(caster.centre()).truncate() * Vec2::new(1.0, -1.0);
        // The margin is a texel of the smallest map.
        let half =
            (Mat3::from_mat4(self.clip_from_world).abs() * caster.size()).truncate() / 2.0 + 2.0 / DRAFT_SIDE as f32;
        let [low, high] = [centre - half, centre + half].map(|corner| (corner + 1.0) * (Tiles::ACROSS / 2) as f32);
        Tiles::under(low, high)
    }
}

/// In the world, and not relative to the eye.
#[derive(Clone, Copy, PartialEq)]
struct Ball {
    centre: DVec3,
    radius: f64,
}

/// Rounds up to a quarter of an octave.
fn stepped(radius: f64) -> f64 {
    ((radius.max(1e-4).log2() * 4.0).ceil() / 4.0).exp2()
}

fn snapped(value: f64, step: f64) -> f64 {
    (value / step).round() * step
}

/// The ball around what the camera looks at.
fn focus(camera: &Camera, casters: &[Bounds]) -> Ball {
    let forward = -camera.axes().z_axis;
    let ahead = casters.iter().filter(|it| it.centre().as_dvec3().dot(forward) > 0.0);
    let nearest = ahead.map(|it| f64::from(it.farthest())).fold(f64::MAX, f64::min);
    let (distance, half_height) = (camera.distance(), camera.half_height());
    let share = if nearest < distance / FAR_TARGET { stepped(nearest / distance) } else { 1.0 };
    let radius = if camera.is_orthographic() { half_height * 2.0 } else { distance.min(half_height * 4.0) * share };
    Ball { centre: camera.eye().lerp(camera.target, share), radius: stepped(1.3 * radius) }
}

fn ladder(first: Ball, whole: Ball) -> Vec<Ball> {
    let mut balls = Vec::new();
    for rung in 0..MAX_CASCADES as i32 - 1 {
        let ball = Ball { radius: first.radius * GROWTH.powi(rung), ..first };
        if whole.radius <= ball.radius * 1.5 {
            break;
        }
        balls.push(ball);
    }
    balls.push(whole);
    balls
}

impl Shadows {
    /// `seen` holds all that the picture shows of lit things. `None` when nothing casts a shadow.
    pub(super) fn fit(frame: &Frame<'_>, casters: &[Bounds], seen: Option<Bounds>) -> Option<Self> {
        let camera = &frame.scene.camera;
        let all =
            Some(casters.iter().copied().fold(Bounds::EMPTY, Bounds::union)).filter(|it| it.radius().is_finite())?;
        let around = |bounds: Bounds, radius: f64| Ball { centre: bounds.centre().as_dvec3() + camera.eye(), radius };
        let every_caster = around(all, stepped(f64::from(all.radius()) * 1.05));
        // What is seen changes as the camera turns, so it is taken only for a great gain, and in whole octaves.
        let seen = seen.map(|it| around(it, (f64::from(it.radius()) * 1.05).max(1e-4).log2().ceil().exp2()));
        let whole = seen.filter(|it| it.radius * GROWTH < every_caster.radius).unwrap_or(every_caster);
        let first = focus(camera, casters);
        let (side, balls) = match frame.purpose {
            Purpose::Draft => (DRAFT_SIDE, ladder(Ball { radius: first.radius * 2.0, ..first }, whole)[..1].to_vec()),
            _ => (SIDE, ladder(first, whole)),
        };

        let to_sun = frame.scene.light.toward_sun().as_dvec3();
        let turn = Camera { position: to_sun, ..Camera::default() }.axes().transpose();
        let (view_from_world, eye) = (Mat4::from_mat3(turn.as_mat3()), turn * camera.eye());
        // The depths move in steps too. There is room for a step, and so that no caster is clipped.
        let depths = all.transformed(view_from_world);
        let span = stepped(f64::from(depths.size().z) * 1.1 + 1e-3);
        let middle = snapped(f64::from(depths.centre().z) + eye.z, span / 16.0);
        let depth_from_view = Mat4::from_translation(Vec3::Z * (0.5 - (middle - eye.z) / span) as f32)
            * Mat4::from_scale(Vec3::new(1.0, 1.0, 1.0 / span as f32));
        let cascade = |ball: Ball| {
            let width = 2.0 * ball.radius;
            let middle = (turn * ball.centre).map(|it| snapped(it, width / f64::from(side))).with_z(middle);
            let station = Station { to_sun, middle, size: DVec3::new(width, width, span) };
            Cascade { centre: (middle - eye).as_vec3().truncate(), radius: ball.radius as f32, station }
        };
        Some(Self { side, view_from_world, depth_from_view, cascades: balls.into_iter().map(cascade).collect() })
    }

    pub fn grid(&self, cascade: &Cascade) -> Grid {
        Grid { clip_from_world: self.clip_from_view(cascade) * self.view_from_world }
    }

    pub fn clip_from_view(&self, cascade: &Cascade) -> Mat4 {
        Mat4::from_scale(Vec2::splat(1.0 / cascade.radius).extend(1.0))
            * Mat4::from_translation(-cascade.centre.extend(0.0))
            * self.depth_from_view
    }
}
