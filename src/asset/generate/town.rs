//! A street's buildings and lamps, made of hard edges for lines to find. Each stands on its origin and faces +Z.

use glam::{Mat4, Quat, Vec3, vec3};

use super::shapes::{cube, lathe};
use crate::asset::meshes::geometry::Geometry;

const WALLS: [u32; 6] = [0xe8705a, 0xf6c667, 0x6fb7b0, 0xf3e3c3, 0xd98a9e, 0x8fa6d9];
const TRIM: u32 = 0xfff6e4;
const GLASS: u32 = 0x3d5a86;
const LIT_GLASS: u32 = 0xffe08a;
const IRON: u32 = 0x46506b;
const WIDTH: f32 = 6.0;
const STOREY: f32 = 3.0;

fn block(centre: Vec3, size: Vec3, color: u32) -> Geometry {
    cube().placed(centre, Quat::IDENTITY, size).colored(color)
}

fn turned(profile: &[(f32, f32)], foot: Vec3, color: u32) -> Geometry {
    lathe(profile, 20).transformed(Mat4::from_translation(foot)).colored(color)
}

/// On a wall that is at z = 0.
fn window(centre: Vec3, [wide, tall]: [f32; 2], glass: u32) -> Vec<Geometry> {
    let piece = |offset: Vec3, size: Vec3, color: u32| block(centre + offset, size, color);
    vec![
        piece(Vec3::ZERO, vec3(wide, tall, 0.04), glass),
        piece(Vec3::X * wide / 2.0, vec3(0.12, tall, 0.2), TRIM),
        piece(Vec3::X * -wide / 2.0, vec3(0.12, tall, 0.2), TRIM),
        piece(Vec3::Y * tall / 2.0, vec3(wide + 0.34, 0.22, 0.3), TRIM),
        piece(Vec3::Y * -tall / 2.0, vec3(wide + 0.34, 0.14, 0.44), TRIM),
    ]
}

fn shop_front(color: u32) -> Vec<Geometry> {
    let mut pieces = window(vec3(-0.9, 1.5, 0.0), [3.0, 1.7], GLASS);
    pieces.extend([
        block(vec3(1.9, 1.2, 0.0), vec3(1.35, 2.4, 0.16), TRIM),
        block(vec3(1.9, 1.12, 0.0), vec3(1.0, 2.2, 0.22), color),
        block(vec3(1.9, 1.6, 0.0), vec3(0.6, 0.8, 0.26), LIT_GLASS),
        block(vec3(1.9, 0.08, 0.25), vec3(1.6, 0.16, 0.6), 0xc9c2b8),
    ]);
    for stripe in 0..9 {
        let (x, color) = (-2.5 + 0.4 * stripe as f32, if stripe % 2 == 0 { color } else { TRIM });
        pieces.push(
            cube().placed(vec3(x, 2.62, 0.55), Quat::from_rotation_x(0.45), vec3(0.4, 0.04, 1.25)).colored(color),
        );
        pieces.push(block(vec3(x, 2.24, 1.11), vec3(0.4, 0.24, 0.04), color));
    }
    pieces
}

fn water_tank(foot: Vec3) -> Vec<Geometry> {
    let legs = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)];
    let legs = legs.map(|(x, z)| block(foot + vec3(0.65 * x, 0.9, 0.65 * z), vec3(0.14, 1.8, 0.14), IRON));
    let tank = turned(&[(1.0, 3.6), (1.05, 1.8), (0.0, 1.8)], foot, 0xc08850);
    legs.into_iter().chain([tank, turned(&[(0.0, 4.5), (1.2, 3.6), (0.0, 3.6)], foot, 0xb8473f)]).collect()
}

/// Six metres wide and deep, with its front at z = 0. The seed chooses its storeys, its colours and what is on its roof.
pub fn house(seed: u32) -> Geometry {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let (storeys, wall) = (2 + seed % 3, WALLS[seed as usize % WALLS.len()]);
    let (height, middle) = (STOREY * storeys as f32 + 0.4, Vec3::Z * -WIDTH / 2.0);
    let slab = |y: f32, thickness: f32, overhang: f32, color: u32| {
        block(middle.with_y(y), vec3(WIDTH + overhang, thickness, WIDTH + overhang), color)
    };
    let mut pieces = vec![slab(height / 2.0, height, 0.0, wall), slab(STOREY + 0.1, 0.2, 0.2, TRIM)];
    pieces.extend([slab(height, 0.3, 0.3, TRIM), slab(height + 0.25, 0.2, 0.7, TRIM)]);
    // A random `usize` would differ in a browser, where it has 32 bits.
    pieces.extend(shop_front([0xe8455a, 0x2f9e8f, 0x3f6fd0][random.u64(..3) as usize]));
    for (storey, side) in (1..storeys).flat_map(|storey| [0.0_f32, 90.0, -90.0].map(|side| (storey, side))) {
        let round_corner =
            Mat4::from_translation(middle) * Mat4::from_rotation_y(side.to_radians()) * Mat4::from_translation(-middle);
        for x in [-1.85, 0.0, 1.85] {
            let glass = if random.f32() < 0.2 { LIT_GLASS } else { GLASS };
            let own = window(vec3(x, STOREY * storey as f32 + 1.6, 0.0), [0.95, 1.55], glass);
            pieces.extend(own.into_iter().map(|it| it.transformed(round_corner)));
        }
    }
    let roof = middle.with_y(height + 0.3);
    if seed.is_multiple_of(2) {
        pieces.extend(water_tank(roof + vec3(0.8, 0.0, 1.2)));
    } else {
        let chimney = roof + vec3(-1.8, 0.8, 1.8);
        pieces.extend([
            block(chimney, vec3(0.8, 1.6, 0.8), wall),
            block(chimney + Vec3::Y * 0.8, vec3(1.0, 0.2, 1.0), TRIM),
        ]);
    }
    Geometry::joined(pieces)
}

pub fn street_lamp() -> Geometry {
    let post = [(0.16, 3.1), (0.05, 2.95), (0.07, 0.9), (0.12, 0.8), (0.13, 0.15), (0.22, 0.1), (0.22, 0.0)];
    Geometry::joined([
        turned(&post, Vec3::ZERO, IRON),
        turned(&[(0.26, 3.6), (0.14, 3.1)], Vec3::ZERO, LIT_GLASS),
        turned(&[(0.0, 3.95), (0.06, 3.8), (0.34, 3.6), (0.0, 3.6)], Vec3::ZERO, IRON),
    ])
}
