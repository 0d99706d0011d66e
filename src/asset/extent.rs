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
    each.reduce(Extent::union)
}

/// Of what a scene is about: its ground, its scenery and its scattered copies are left out, unless that is all it has.
pub fn of_subjects(scene: &Scene, library: &Library, time: f64) -> Option<Extent> {
    const MOST_MEASURED: usize = 500;
    let single = (0..scene.objects.len().min(MOST_MEASURED)).filter(|index| !scene.objects[*index].scatter.on);
    let mut each = Vec::from_iter(single.filter_map(|index| of(scene, library, time, Some(index))));
    let size = |it: &Extent| it.min.distance(it.max);
    each.sort_by(|a, b| size(a).total_cmp(&size(b)));
    let Some(usual) = each.get(each.len().saturating_sub(1) / 2).map(size) else {
        return of(scene, library, time, None);
    };
    each.into_iter().filter(|it| size(it) <= 2.5 * usual).reduce(Extent::union)
}

impl Extent {
    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max), triangles: self.triangles + other.triangles }
    }
}
