//! Finds where a new thing is to stand: on the ground, in view, and clear of what is there.

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use crate::asset::Library;
use crate::asset::extent::{self, Extent};
use crate::scene::{Camera, Scene};

/// A new thing's middle keeps this far from other objects, in metres.
const ELBOW_ROOM: f64 = 0.5;
/// What is wider than this is a floor, a landscape or a field, in whose middle other things may stand.
pub const WIDEST_PROP: f64 = 6.0;
/// Bounds the work in a scene of thousands of objects.
const MOST_AVOIDED: usize = 200;
const SPOTS: u32 = 120;
/// The cosine of the steepest slope that things are stood on.
const LEAST_LEVEL: f64 = 0.8;

/// Within a square picture, which the window's is at the least.
pub fn is_in_view(camera: &Camera, place: DVec3) -> bool {
    let in_view = camera.axes().transpose() * (place - camera.eye());
    let reach = if camera.is_orthographic() { 1.0 } else { -in_view.z / camera.distance() } * camera.half_height();
    in_view.z < 0.0 && in_view.xy().abs().cmplt(DVec2::new(0.8, 1.0) * reach).all()
}

/// The fairly level triangles of an object that come within `reach` of `middle`.
fn level_triangles(scene: &Scene, library: &Library, index: usize, middle: DVec2, reach: f64) -> Vec<[DVec3; 3]> {
    let Some(model) = library.model(&scene.objects[index]) else { return Vec::new() };
    let (placed, rest, mut found) =
        (scene.hierarchy().place(index, 0.0).world_from_object, model.pose(None), Vec::new());
    for part in &model.parts {
        let places =
            Vec::from_iter(rest.positions(part).map(|it| placed.transform_point3(model.origin + it.as_dvec3())));
        for places in places.chunks(part.mesh.geometry.positions.len()) {
            let triangles =
                part.mesh.geometry.indices.as_chunks::<3>().0.iter().map(|it| it.map(|at| places[at as usize]));
            found.extend(triangles.filter(|[a, b, c]| {
                middle.clamp(a.min(*b).min(*c).xz(), a.max(*b).max(*c).xz()).distance(middle) < reach
                    && (b - a).cross(c - a).normalize_or_zero().y > LEAST_LEVEL
            }));
        }
    }
    found
}

fn height_over(triangle: &[DVec3; 3], place: DVec2) -> Option<f64> {
    let [a, b, c] = triangle.map(|it| it.xz() - place);
    let areas = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let shares = areas / areas.element_sum();
    shares.cmpge(DVec3::ZERO).all().then(|| shares.dot(triangle.map(|it| it.y).into()))
}

/// With no ground, things stand at y = 0, unless that is far out of view.
pub fn spot(scene: &Scene, library: &Library, needs_room: bool) -> DVec3 {
    let camera = &scene.camera;
    let extents = (0..scene.objects.len().min(MOST_AVOIDED))
        .filter_map(|it| Some((it, extent::of(scene, library, 0.0, Some(it))?)));
    let (props, wide): (Vec<(usize, Extent)>, Vec<_>) =
        extents.partition(|(_, it)| (it.max - it.min).xz().max_element() < WIDEST_PROP);
    let grounds =
        wide.iter().map(|it| it.0).filter(|it| !(scene.objects[*it].scatter.on || scene.objects[*it].billboard.on));
    let ground = Vec::from_iter(grounds.flat_map(|it| level_triangles(scene, library, it, camera.target.xz(), 12.0)));
    let level = if camera.target.y.abs() < camera.half_height() { 0.0 } else { camera.target.y };
    let stood = |place: DVec3| {
        let heights = ground.iter().filter_map(|it| height_over(it, place.xz()));
        // Of a cave's floor and its roof, the one that is meant is the nearer to where the camera looks.
        let nearest = heights.min_by(|a, b| (a - camera.target.y).abs().total_cmp(&(b - camera.target.y).abs()));
        nearest.or(ground.is_empty().then_some(level)).map(|height| place.with_y((height * 100.0).round() / 100.0))
    };

    // A sunflower's spiral covers the ground evenly, from the middle outward.
    let right = camera.axes().x_axis.with_y(0.0).normalize_or(DVec3::X);
    let offsets =
        (0..SPOTS).map(f64::from).map(|step| DQuat::from_rotation_y(step * 2.4 - 2.4) * right * 0.7 * step.sqrt());
    let spots = Vec::from_iter(offsets.filter_map(|offset| stood(((camera.target + offset) * 20.0).round() / 20.0)));
    let gap = |spot: &DVec3| {
        props.iter().map(|(_, it)| (spot.clamp(it.min, it.max) - spot).xz().length()).fold(f64::MAX, f64::min)
    };
    let is_unhidden = |spot: &DVec3| {
        let mut ray = (0..32).map(|step| (spot + DVec3::Y).lerp(camera.eye(), f64::from(step) / 32.0));
        ray.all(|point| props.iter().all(|(_, it)| point.clamp(it.min, it.max) != point))
    };
    let merit = |spot: &&DVec3| {
        let room = if needs_room { (gap(spot).min(2.0 * ELBOW_ROOM) * 10.0) as u32 } else { 0 };
        (is_in_view(camera, **spot), room, !needs_room || is_unhidden(spot))
    };
    // Of equals, `max_by_key` gives the last.
    spots.iter().rev().max_by_key(merit).copied().unwrap_or(camera.target.with_y(level))
}
