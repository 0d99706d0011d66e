//! How much space a scene's objects take, and how many triangles they have.

use glam::{DMat4, DVec3};

use super::{Bounds, Library};
use crate::scene::Scene;

#[derive(Clone, Copy)]
pub struct Extent {
    pub min: DVec3,
    pub max: DVec3,
    pub triangles: usize,
}

/// Of one object, or of all that are visible. `None` when they draw nothing.
pub fn of(scene: &Scene, library: &Library, time: f64, only: Option<usize>) -> Option<Extent> {
    let hierarchy = scene.hierarchy();
    let each = scene.objects.iter().enumerate().filter(|(index, _)| only.is_none_or(|only| only == *index)).filter_map(
        |(index, object)| {
            let (model, placed, points) =
                (library.model(object)?, hierarchy.place(index, time), library.points(&hierarchy, index));
            let origin = placed.world_from_object.transform_point3(model.origin);
            let own = model.bounds.transformed(DMat4::from_mat3(placed.world_from_object.matrix3).as_mat4());
            let spread = points.map_or(Bounds::at(glam::Vec3::ZERO), |points| points.bounds);
            let triangles = model.triangles() * points.map_or(1, |points| points.offsets.len());
            placed.visible.then(|| Extent {
                min: origin + (own.min + spread.min).as_dvec3(),
                max: origin + (own.max + spread.max).as_dvec3(),
                triangles,
            })
        },
    );
    each.reduce(|a, b| Extent { min: a.min.min(b.min), max: a.max.max(b.max), triangles: a.triangles + b.triangles })
}
