//! Spreads an object's copies in a box or over another object, and groups them in cells for culling.

use std::ops::Range;
use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};

use super::{AssetId, Bounds, Model};
use crate::scene::{Hierarchy, Object, Scatter};

/// Bounds the culling work per frame, whatever the count.
const MAX_CELLS_A_SIDE: usize = 48;
/// Copies stand on faces within 37° of level.
const LEAST_UPWARD: f32 = 0.8;

/// Everything that decides where the copies go.
#[derive(Clone, Debug)]
pub struct Request {
    scatter: Scatter,
    /// The surface to stand on, and its place relative to the scattered object.
    ground: Option<(Arc<Model>, Mat4)>,
}

/// Requests with equal keys give the same points. Floats are held as their bits.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RequestKey {
    count: u32,
    size: [u32; 3],
    seed: u32,
    ground: Option<(AssetId, [u32; 16])>,
}

pub struct Cell {
    pub points: Range<u32>,
    pub bounds: Bounds,
}

/// Offsets from the object's position, along the world's axes, ordered by cell.
pub struct Points {
    pub id: AssetId,
    pub offsets: Vec<Vec3>,
    pub cells: Vec<Cell>,
    pub bounds: Bounds,
}

impl Request {
    pub fn new<'a>(
        hierarchy: &Hierarchy<'_>,
        index: usize,
        model_of: impl Fn(&Object) -> Option<&'a Arc<Model>>,
    ) -> Option<Self> {
        let objects = &hierarchy.scene.objects;
        let scatter = objects[index].scatter()?;
        let ground = hierarchy.find(&scatter.on).and_then(|under| {
            let model = model_of(&objects[under])?;
            let mut place =
                hierarchy.place(under, 0.0).world_from_object * glam::DAffine3::from_translation(model.origin);
            place.translation -= hierarchy.place(index, 0.0).world_from_object.translation;
            Some((model.clone(), glam::DMat4::from(place).as_mat4()))
        });
        Some(Self { scatter, ground })
    }

    pub fn key(&self) -> RequestKey {
        let Scatter { count, size, seed, .. } = self.scatter;
        let ground = self.ground.as_ref().map(|(model, place)| (model.id, bytemuck::cast(*place)));
        RequestKey { count, size: bytemuck::cast(size), seed, ground }
    }

    pub fn generate(&self) -> Points {
        let mut random = fastrand::Rng::with_seed(self.scatter.seed.into());
        let (count, size) = (self.scatter.count as usize, self.scatter.size);
        let mut offsets: Vec<Vec3> = match &self.ground {
            None => (0..count).map(|_| (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5) * size).collect(),
            Some((model, place)) => {
                on_surface(&level_triangles(model, *place, size / 2.0), size / 2.0, count, &mut random)
            }
        };
        let side = (offsets.len() / 8).isqrt().clamp(1, MAX_CELLS_A_SIDE);
        let cell_of = |offset: &Vec3| {
            let cell = ((offset.xz() / size.xz().max(Vec2::splat(1e-6)) + 0.5) * side as f32)
                .as_usizevec2()
                .min(glam::USizeVec2::splat(side - 1));
            (cell.y * side + cell.x) as u16
        };
        radsort::sort_by_key(&mut offsets, cell_of);
        let mut end = 0;
        let cells = offsets.chunk_by(|a, b| cell_of(a) == cell_of(b)).map(|inside| {
            end += inside.len() as u32;
            Cell { points: end - inside.len() as u32..end, bounds: Bounds::of(inside.iter().copied()) }
        });
        let cells: Vec<Cell> = cells.collect();
        let bounds = cells.iter().fold(Bounds::at(Vec3::ZERO), |all, cell| all.union(cell.bounds));
        Points { id: AssetId::fresh(), offsets, cells, bounds }
    }
}

fn level_triangles(model: &Model, place: Mat4, reach: Vec3) -> Vec<[Vec3; 3]> {
    let (pose, mut triangles) = (model.pose(None), Vec::new());
    for part in &model.parts {
        let positions: Vec<Vec3> = pose.positions(part).map(|position| place.transform_point3(position)).collect();
        for (instance, own) in positions.chunks(part.mesh.geometry.positions.len()).zip(pose.placements(part)) {
            // A mirror turns the triangles round.
            let winding = (place * own).determinant().signum();
            let all = part
                .mesh
                .geometry
                .indices
                .chunks_exact(3)
                .map(|it| [0, 1, 2].map(|corner| instance[it[corner] as usize]));
            triangles.extend(all.filter(|[a, b, c]| {
                let bounds = Bounds::of([*a, *b, *c]);
                let touches = bounds.min.cmple(reach).all() && bounds.max.cmpge(-reach).all();
                touches && (*b - *a).cross(*c - *a).normalize_or_zero().y * winding > LEAST_UPWARD
            }));
        }
    }
    triangles
}

/// Draws points from each triangle's box, cut to the scatter's, and keeps those that land on it.
fn on_surface(triangles: &[[Vec3; 3]], reach: Vec3, count: usize, random: &mut fastrand::Rng) -> Vec<Vec3> {
    let footprint = |triangle: &[Vec3; 3]| {
        let bounds = Bounds::of(*triangle);
        (bounds.min.max(-reach).xz(), bounds.max.min(reach).xz())
    };
    let running = triangles.iter().map(footprint).scan(0.0, |sum, (min, max)| {
        *sum += f64::from((max - min).element_product());
        Some(*sum)
    });
    let running: Vec<f64> = running.collect();
    let Some(total) = running.last() else { return Vec::new() };
    let attempts = (0..count * 20 + 100).filter_map(|_| {
        let chosen = random.f64() * total;
        let triangle @ [a, b, c] = triangles.get(running.partition_point(|sum| *sum < chosen))?;
        let (min, max) = footprint(triangle);
        let spot = min + (max - min) * Vec2::new(random.f32(), random.f32()) - a.xz();
        let (ab, ac) = (*b - *a, *c - *a);
        let weights = Vec2::new(spot.perp_dot(ac.xz()), ab.xz().perp_dot(spot)) / ab.xz().perp_dot(ac.xz());
        let point = *a + ab * weights.x + ac * weights.y;
        (weights.min_element() >= 0.0 && weights.element_sum() <= 1.0 && point.y.abs() <= reach.y + 1e-4)
            .then_some(point)
    });
    attempts.take(count).collect()
}
