//! Finds what solid meshes hide from a camera with perspective. It never takes a thing for hidden that shows.
//!
//! The picture is cut into cells, and depth into levels. Take the triangles that face the eye and are no deeper than
//! some level. They cover a whole cell if one of them covers its centre, and no edge of theirs that lacks another of
//! them beside it touches the cell. A cell keeps both facts for every level, a bit for each.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4Swizzles};

use crate::asset::{Bounds, Mesh, Neighbours};

const GRID: UVec2 = UVec2::new(160, 90);
/// The level of a triangle that hides nothing. The ones below it are the bits of a `u64`.
const NO_LEVEL: u32 = 63;
const LEVELS_TO_A_DOUBLING: f32 = 6.0;
/// A ground billboard is drawn a little nearer than it is.
const DEPTH_SLACK: f32 = 0.99;
/// Long slivers could each visit most of the cells.
const MOST_VISITS: u32 = 40 * GRID.x * GRID.y;

/// One section of a mesh, which is drawn whole and writes depth.
pub struct Occluder<'a> {
    pub mesh: &'a Mesh,
    pub section: usize,
    pub neighbours: &'a [Neighbours],
    pub world_from_mesh: Mat4,
    pub is_mirrored: bool,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    covered_at_centre: u64,
    crossed_by_edge: u64,
}

impl Cell {
    /// The least level that covers it whole. It is past `NO_LEVEL` if none does.
    fn level(self) -> u32 {
        (self.covered_at_centre & !self.crossed_by_edge).trailing_zeros()
    }
}

#[derive(Clone, Copy)]
struct Corner {
    /// In cells, from the top left.
    place: Vec2,
    level: u32,
}

pub struct HiddenSpace {
    clip_from_world: Mat4,
    size: UVec2,
    /// No occluder is deeper.
    farthest: f32,
    cells: Vec<Cell>,
    visits: u32,
}

/// The bits of a level and of all deeper ones.
fn from_level(level: u32) -> u64 {
    (u64::MAX << level) & !(1 << NO_LEVEL)
}

/// The centre of each cell from `first` up to `end`, with its place in the list.
fn cells_between(first: UVec2, end: UVec2) -> impl Iterator<Item = (Vec2, usize)> {
    let cell = |x: u32, y: u32| (UVec2::new(x, y).as_vec2() + 0.5, (y * GRID.x + x) as usize);
    (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| cell(x, y)))
}

impl HiddenSpace {
    /// `around` holds the occluders, and `size` is the picture's, in pixels. `None` if it would take too long to find.
    pub fn new(occluders: &[Occluder<'_>], around: Bounds, clip_from_world: Mat4, size: UVec2) -> Option<Self> {
        let cells = vec![Cell::default(); GRID.element_product() as usize];
        let mut hidden = Self { clip_from_world, size, farthest: around.farthest(), cells, visits: 0 };
        for occluder in occluders {
            hidden.add(occluder)?;
        }
        Some(hidden)
    }

    fn level_of(&self, depth: f32) -> u32 {
        let below_last = (self.farthest / depth).log2() * LEVELS_TO_A_DOUBLING;
        ((NO_LEVEL as f32 - 1.0 - below_last).ceil() as u32).min(NO_LEVEL)
    }

    /// `None` if the point is not beyond the near plane.
    fn project(clip_from_local: Mat4, point: Vec3) -> Option<(Vec2, f32)> {
        let clip = clip_from_local * point.extend(1.0);
        let place = (clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5) * GRID.as_vec2();
        (clip.w > clip.z && place.is_finite()).then_some((place, clip.w))
    }

    /// The cells that a rectangle touches, with half a pixel to spare for the driver's rounding.
    fn touched_by(&self, least: Vec2, most: Vec2) -> (UVec2, UVec2) {
        let spare = 0.5 * GRID.as_vec2() / self.size.as_vec2();
        ((least - spare).as_uvec2().min(GRID), (most + spare + 1.0).as_uvec2().min(GRID))
    }

    fn add(&mut self, occluder: &Occluder<'_>) -> Option<()> {
        let Occluder { mesh, section, neighbours, world_from_mesh, is_mirrored } = *occluder;
        let (clip_from_mesh, vertices) = (self.clip_from_world * world_from_mesh, &mesh.sections[section].vertices);
        let corner = |point: &Vec3| match Self::project(clip_from_mesh, *point) {
            Some((place, depth)) => Corner { place, level: self.level_of(depth) },
            None => Corner { place: Vec2::ZERO, level: NO_LEVEL },
        };
        let corners = Vec::from_iter(mesh.geometry.positions[vertices.clone()].iter().map(corner));
        let corners_of = |triangle: &[u32; 3]| triangle.map(|vertex| corners[vertex as usize - vertices.start]);
        // With y down, a face that is turned to the eye has a negative area.
        let outward = if is_mirrored { 1.0 } else { -1.0 };
        let level_of = |[a, b, c]: [Corner; 3]| {
            let faces_eye = (b.place - a.place).perp_dot(c.place - a.place) * outward > 0.0;
            if faces_eye { a.level.max(b.level).max(c.level) } else { NO_LEVEL }
        };
        let triangles = mesh.triangles_of(section);
        let levels = Vec::from_iter(triangles.iter().map(corners_of).map(level_of));

        for (number, level) in levels.iter().copied().enumerate().filter(|(_, level)| *level < NO_LEVEL) {
            let places = corners_of(&triangles[number]).map(|it| it.place);
            let beside = neighbours[number].map(|other| other.map_or(NO_LEVEL, |it| levels[it as usize]));
            self.mark_centres(places, outward, level)?;
            for edge in (0..3).filter(|edge| beside[*edge] > level) {
                self.mark_edge(places[edge], places[(edge + 1) % 3], from_level(level) & !from_level(beside[edge]))?;
            }
        }
        Some(())
    }

    fn count_visits(&mut self, first: UVec2, end: UVec2) -> Option<()> {
        self.visits += end.saturating_sub(first).element_product();
        (self.visits <= MOST_VISITS).then_some(())
    }

    fn mark_centres(&mut self, [a, b, c]: [Vec2; 3], outward: f32, level: u32) -> Option<()> {
        let [first, end] = [a.min(b).min(c), a.max(b).max(c)].map(|it| (it + 0.5).as_uvec2().min(GRID));
        self.count_visits(first, end)?;
        for (centre, index) in cells_between(first, end) {
            let is_inside = |from: Vec2, to: Vec2| (to - from).perp_dot(centre - from) * outward >= 0.0;
            if is_inside(a, b) && is_inside(b, c) && is_inside(c, a) {
                self.cells[index].covered_at_centre |= from_level(level);
            }
        }
        Some(())
    }

    fn mark_edge(&mut self, from: Vec2, to: Vec2, levels: u64) -> Option<()> {
        let (first, end) = self.touched_by(from.min(to), from.max(to));
        self.count_visits(first, end)?;
        cells_between(first, end).for_each(|(_, index)| self.cells[index].crossed_by_edge |= levels);
        Some(())
    }

    pub fn holds(&self, bounds: Bounds) -> bool {
        let (mut least, mut most, mut nearest) = (Vec2::INFINITY, Vec2::NEG_INFINITY, f32::INFINITY);
        for corner in bounds.corners() {
            let Some((place, depth)) = Self::project(self.clip_from_world, corner) else { return false };
            (least, most, nearest) = (least.min(place), most.max(place), nearest.min(depth));
        }
        let (level, (first, end)) = (self.level_of(nearest * DEPTH_SLACK), self.touched_by(least, most));
        cells_between(first, end).all(|(_, index)| self.cells[index].level() < level)
    }

    /// Rectangles of pixels that do not overlap, and hold all that is not covered. Each is left, top, width, height.
    pub fn openings(&self) -> Vec<[u32; 4]> {
        // Fewer and larger rectangles are quicker to draw.
        const BAND: u32 = 4;
        let mut openings = Vec::new();
        for top in (0..self.size.y).step_by((BAND * self.size.y.div_ceil(GRID.y)) as usize) {
            let height = (BAND * self.size.y.div_ceil(GRID.y)).min(self.size.y - top);
            let width = BAND * self.size.x.div_ceil(GRID.x);
            let is_open = |left: &u32| {
                let pixels = [UVec2::new(*left, top), UVec2::new(left + width, top + height)];
                let (first, end) = (pixels[0] * GRID / self.size, (pixels[1] * GRID + self.size - 1) / self.size);
                cells_between(first, end.min(GRID)).any(|(_, index)| self.cells[index].level() >= NO_LEVEL)
            };
            let lefts = Vec::from_iter((0..self.size.x).step_by(width as usize).filter(is_open));
            for row in lefts.chunk_by(|one, next| one + width == *next) {
                openings.push([row[0], top, (row.len() as u32 * width).min(self.size.x - row[0]), height]);
            }
        }
        openings
    }
}
