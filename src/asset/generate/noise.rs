//! Noise and blending functions for the generators.

use glam::{FloatExt, IVec2, IVec3, Vec2, Vec3};

/// A smooth step from 0 at `from` to 1 at `to`. The two may be in either order.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The lesser of two distances, with a fillet of about `radius` where they meet.
pub fn smooth_min(a: f32, b: f32, radius: f32) -> f32 {
    let (lesser, within) = (if a < b { a } else { b }, radius - (a - b).abs());
    // Most pairs are far apart, and need no division.
    if within <= 0.0 {
        return lesser;
    }
    let overlap = within / radius;
    lesser - overlap * overlap * radius / 4.0
}

pub fn smooth_max(a: f32, b: f32, radius: f32) -> f32 {
    -smooth_min(-a, -b, radius)
}

/// Three random numbers from -1 to 1 for a lattice point.
#[inline(always)]
pub fn random(point: IVec3, seed: u32) -> Vec3 {
    let mut bits = (point.x as u32).wrapping_mul(0x9e37_79b1)
        ^ (point.y as u32).wrapping_mul(0x85eb_ca77)
        ^ (point.z as u32).wrapping_mul(0xc2b2_ae3d)
        ^ seed.wrapping_mul(0x27d4_eb2f);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297a_2d39);
    bits ^= bits >> 16;
    Vec3::new(signed_share(bits), signed_share(bits >> 10), signed_share(bits >> 20))
}

/// The low ten bits as a number from -1 to 1. Looking it up is quicker than dividing.
#[inline(always)]
fn signed_share(bits: u32) -> f32 {
    static SHARES: [f32; 1024] = {
        let (mut shares, mut at) = ([0.0; 1024], 0);
        while at < shares.len() {
            shares[at] = at as f32 / 511.5 - 1.0;
            at += 1;
        }
        shares
    };
    SHARES[bits as usize & 1023]
}

/// The lattice cell that a coordinate is in, and how far across it. `floor` would be a call on most x86 builds.
#[inline(always)]
fn split(coordinate: f32) -> (i32, f32) {
    let toward_zero = coordinate as i32;
    let cell = toward_zero.wrapping_sub(i32::from(coordinate < toward_zero as f32));
    (cell, coordinate - cell as f32)
}

#[inline(always)]
fn eased(from: f32, to: f32, across: f32) -> f32 {
    from.lerp(to, across * across * (3.0 - 2.0 * across))
}

/// Gradient noise from about -1 to 1, with features about one unit apart.
pub fn solid(point: Vec3, seed: u32) -> f32 {
    #[inline(always)]
    fn row(cell: IVec3, within: Vec3, seed: u32) -> f32 {
        let far = random(cell.with_x(cell.x.wrapping_add(1)), seed).dot(within - Vec3::X);
        eased(random(cell, seed).dot(within), far, within.x)
    }
    #[inline(always)]
    fn layer(cell: IVec3, within: Vec3, seed: u32) -> f32 {
        eased(row(cell, within, seed), row(cell.wrapping_add(IVec3::Y), within - Vec3::Y, seed), within.y)
    }
    let ((x, across), (y, up), (z, along)) = (split(point.x), split(point.y), split(point.z));
    let (cell, within) = (IVec3::new(x, y, z), Vec3::new(across, up, along));
    1.6 * eased(layer(cell, within, seed), layer(cell.wrapping_add(IVec3::Z), within - Vec3::Z, seed), within.z)
}

pub fn solid_fractal(point: Vec3, octaves: u32, seed: u32) -> f32 {
    (0..octaves)
        .map(|octave| {
            solid(point * (1 << octave) as f32 + 0.37, seed.wrapping_add(octave * 101)) / (1 << octave) as f32
        })
        .sum()
}

/// Most cells are in range already, and need no division.
#[inline(always)]
fn wrap(cell: i32, count: i32) -> i32 {
    if cell >= 0 && cell < count { cell } else { cell.rem_euclid(count) }
}

#[inline(always)]
fn wrapped(cell: IVec2, counts: IVec2, seed: u32) -> Vec3 {
    random(IVec3::new(wrap(cell.x, counts.x), wrap(cell.y, counts.y), 0), seed)
}

/// Gradient noise that repeats over the unit square, with `counts` features across and down.
pub fn tiled(uv: Vec2, counts: [i32; 2], seed: u32) -> f32 {
    #[inline(always)]
    fn row(columns: [i32; 2], y: i32, within: Vec2, seed: u32) -> f32 {
        let left = random(IVec3::new(columns[0], y, 0), seed).truncate().dot(within);
        let right = random(IVec3::new(columns[1], y, 0), seed).truncate().dot(within - Vec2::X);
        eased(left, right, within.x)
    }
    let ((x, across), (y, down)) = (split(uv.x * counts[0] as f32), split(uv.y * counts[1] as f32));
    let (columns, within) = ([wrap(x, counts[0]), wrap(x + 1, counts[0])], Vec2::new(across, down));
    let top = row(columns, wrap(y, counts[1]), within, seed);
    1.8 * eased(top, row(columns, wrap(y + 1, counts[1]), within - Vec2::Y, seed), down)
}

pub fn tiled_fractal(uv: Vec2, counts: [i32; 2], octaves: u32, seed: u32) -> f32 {
    let (mut sum, mut weight) = (0.0, 1.0);
    for octave in 0..octaves {
        sum += tiled(uv, [counts[0] << octave, counts[1] << octave], seed + octave * 101) * weight;
        weight *= 0.55;
    }
    sum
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
    let own = IVec2::new(split(point.x).0, split(point.y).0);
    let cell_at = |at: usize| own + IVec2::new(at as i32 % 3 - 1, at as i32 / 3 - 1);
    // From the centre of each of the nine cells around it.
    let (mut offsets, mut nearest) = ([Vec2::ZERO; 9], 0);
    for at in 0..9 {
        offsets[at] = point - cell_at(at).as_vec2() - 0.5 - 0.42 * wrapped(cell_at(at), counts, seed).truncate();
        if offsets[at].length_squared() < offsets[nearest].length_squared() {
            nearest = at;
        }
    }
    let (from_centre, mut to_edge) = (offsets[nearest], 9.0);
    for other in offsets[..nearest].iter().chain(&offsets[nearest + 1..]) {
        let border = (other.length_squared() - from_centre.length_squared()) / (2.0 * other.distance(from_centre));
        to_edge = smooth_min(to_edge, border, 0.08);
    }
    Cell { from_centre, to_edge, random: wrapped(cell_at(nearest), counts, seed + 1) }
}
