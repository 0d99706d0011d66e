//! Noise and blending functions for the generators.

use glam::{FloatExt, IVec2, IVec3, Vec2, Vec3};

/// A smooth step from 0 at `from` to 1 at `to`. The two may be in either order.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The lesser of two distances, with a fillet of about `radius` where they meet.
pub fn smooth_min(a: f32, b: f32, radius: f32) -> f32 {
    let overlap = (radius - (a - b).abs()).max(0.0) / radius;
    a.min(b) - overlap * overlap * radius / 4.0
}

pub fn smooth_max(a: f32, b: f32, radius: f32) -> f32 {
    -smooth_min(-a, -b, radius)
}

/// Three random numbers from -1 to 1 for a lattice point.
pub fn random(point: IVec3, seed: u32) -> Vec3 {
    let [x, y, z] = point.to_array().map(|part| part as u32);
    let mut bits = x.wrapping_mul(0x9e37_79b1)
        ^ y.wrapping_mul(0x85eb_ca77)
        ^ z.wrapping_mul(0xc2b2_ae3d)
        ^ seed.wrapping_mul(0x27d4_eb2f);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297a_2d39);
    bits ^= bits >> 16;
    Vec3::new((bits & 1023) as f32, (bits >> 10 & 1023) as f32, (bits >> 20 & 1023) as f32) / 511.5 - 1.0
}

/// Gradient noise from about -1 to 1, with features about one unit apart.
pub fn solid(point: Vec3, seed: u32) -> f32 {
    let (cell, within) = (point.floor().as_ivec3(), point - point.floor());
    let ease = within * within * (3.0 - 2.0 * within);
    let corner =
        |x: i32, y: i32, z: i32| random(cell + IVec3::new(x, y, z), seed).dot(within - IVec3::new(x, y, z).as_vec3());
    let row = |y: i32, z: i32| corner(0, y, z).lerp(corner(1, y, z), ease.x);
    1.6 * row(0, 0).lerp(row(1, 0), ease.y).lerp(row(0, 1).lerp(row(1, 1), ease.y), ease.z)
}

pub fn solid_fractal(point: Vec3, octaves: u32, seed: u32) -> f32 {
    (0..octaves)
        .map(|octave| {
            solid(point * (1 << octave) as f32 + 0.37, seed.wrapping_add(octave * 101)) / (1 << octave) as f32
        })
        .sum()
}

fn wrapped(cell: IVec2, counts: IVec2, seed: u32) -> Vec3 {
    random(cell.rem_euclid(counts).extend(0), seed)
}

/// Gradient noise that repeats over the unit square, with `counts` features across and down.
pub fn tiled(uv: Vec2, counts: [i32; 2], seed: u32) -> f32 {
    let counts = IVec2::from(counts);
    let point = uv * counts.as_vec2();
    let (cell, within) = (point.floor().as_ivec2(), point - point.floor());
    let ease = within * within * (3.0 - 2.0 * within);
    let corner = |x: i32, y: i32| {
        wrapped(cell + IVec2::new(x, y), counts, seed).truncate().dot(within - IVec2::new(x, y).as_vec2())
    };
    1.8 * corner(0, 0).lerp(corner(1, 0), ease.x).lerp(corner(0, 1).lerp(corner(1, 1), ease.x), ease.y)
}

pub fn tiled_fractal(uv: Vec2, counts: [i32; 2], octaves: u32, seed: u32) -> f32 {
    (0..octaves)
        .map(|octave| {
            tiled(uv, counts.map(|count| count << octave), seed + octave * 101) * 0.55_f32.powi(octave as i32)
        })
        .sum()
}

/// The Voronoi cell around a point, in cell widths.
pub struct Cell {
    pub from_centre: Vec2,
    pub to_edge: f32,
    pub random: Vec3,
}

/// Voronoi cells that repeat over the unit square.
pub fn cells(uv: Vec2, counts: [i32; 2], seed: u32) -> Cell {
    let counts = IVec2::from(counts);
    let point = uv * counts.as_vec2();
    let around: [(Vec2, IVec2); 9] = std::array::from_fn(|at| {
        let cell = point.floor().as_ivec2() + IVec2::new(at as i32 % 3 - 1, at as i32 / 3 - 1);
        (point - cell.as_vec2() - 0.5 - 0.42 * wrapped(cell, counts, seed).truncate(), cell)
    });
    let (from_centre, cell) =
        around.into_iter().fold(around[0], |a, b| if b.0.length_squared() < a.0.length_squared() { b } else { a });
    let borders = around.iter().filter(|other| other.1 != cell).map(|(other, _)| {
        (other.length_squared() - from_centre.length_squared()) / (2.0 * other.distance(from_centre))
    });
    Cell {
        from_centre,
        to_edge: borders.fold(9.0, |a, b| smooth_min(a, b, 0.08)),
        random: wrapped(cell, counts, seed + 1),
    }
}
