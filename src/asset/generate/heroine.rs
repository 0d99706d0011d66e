//! A character in the style of anime, with the materials that such a model has: face, eyes, hair and body.
//!
//! Her head is modelled in its own units, about a radius each, with the origin between the eyes' tops.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use anyhow::Result;
use glam::{FloatExt, Mat4, Quat, Vec2, Vec3, vec2, vec3};

use super::character::Bone::*;
use super::character::{Character, SIDES, carried_by, mirrored};
use super::rgb;
use super::shapes::{blob, lathe, limb, sheet};
use crate::asset::meshes::geometry::Geometry;
use crate::asset::{Material, Model};

const HEAD: Vec3 = vec3(0.0, 1.42, 0.0);
const HEAD_RADIUS: f32 = 0.115;
const SKIN: u32 = 0xffe3cf;
const LASHES: u32 = 0x3a2038;
const CLOTH: u32 = 0xfbf8f4;
const NAVY: u32 = 0x35437f;
const RIBBON: u32 = 0xe8455a;

/// From the crown to the chin: a height, half the width there, and the z of the front and of the back.
const SKULL: [[f32; 4]; 11] = [
    [1.05, 0.0, -0.05, -0.05],
    [0.95, 0.39, 0.34, -0.45],
    [0.7, 0.68, 0.64, -0.76],
    [0.35, 0.86, 0.83, -0.94],
    [0.0, 0.9, 0.86, -0.98],
    [-0.3, 0.87, 0.85, -0.88],
    [-0.55, 0.78, 0.87, -0.6],
    [-0.75, 0.62, 0.84, -0.22],
    [-0.92, 0.4, 0.78, 0.13],
    [-1.05, 0.17, 0.72, 0.44],
    [-1.1, 0.0, 0.63, 0.63],
];

/// A Catmull-Rom curve through the points, from 0 to 1.
fn spline<const N: usize>(points: &[[f32; N]], along: f32) -> [f32; N] {
    let place = along.clamp(0.0, 1.0) * (points.len() - 1) as f32;
    let (index, t) = (place as usize, place.fract());
    let [a, b, c, d] = [0, 1, 2, 3].map(|step| points[(index + step).clamp(1, points.len()) - 1]);
    std::array::from_fn(|at| {
        let (leaving, arriving, rise) = ((c[at] - a[at]) / 2.0, (d[at] - b[at]) / 2.0, c[at] - b[at]);
        b[at] + t * (leaving + t * (3.0 * rise - 2.0 * leaving - arriving + t * (leaving + arriving - 2.0 * rise)))
    })
}

/// A point of the head, by its angle from the front and its share of the way from the crown to the chin.
fn on_skull(angle: f32, down: f32) -> Vec3 {
    let [y, half_width, front, back] = spline(&SKULL, down);
    let (x, depth) = (half_width * angle.sin(), angle.cos().signum() * angle.cos().abs().powf(0.8));
    let bump = |at: Vec2, size: Vec2| (-((vec2(x.abs(), y) - at) / size).length_squared()).exp() * depth.max(0.0);
    let relief = 0.1 * bump(vec2(0.0, -0.5), vec2(0.09, 0.12)) - 0.05 * bump(vec2(0.4, -0.2), vec2(0.25, 0.2));
    vec3(x, y, (front + back) / 2.0 + (front - back) / 2.0 * depth + relief)
}

/// The point of the face that is seen at a place from the front.
fn on_face(place: Vec2) -> Vec3 {
    let down =
        (1..16).fold(0.5, |down, step| down + 0.5_f32.powi(step + 1) * (spline(&SKULL, down)[0] - place.y).signum());
    on_skull((place.x / spline(&SKULL, down)[1]).clamp(-1.0, 1.0).asin(), down)
}

/// Paint on the face between two curves, each of which runs from 0 to 1. A higher `layer` lies over a lower.
fn painted(layer: u8, colors: [u32; 2], edges: impl Fn(f32) -> [Vec2; 2]) -> Geometry {
    let mut patch = sheet(20, 4, |uv| {
        let [top, bottom] = edges(uv.x);
        on_face(top.lerp(bottom, uv.y)) + Vec3::Z * (0.008 + 0.004 * f32::from(layer))
    });
    patch.colors = patch.uvs[0].iter().map(|uv| rgb(colors[0]).lerp(rgb(colors[1]), uv.y).extend(1.0)).collect();
    patch
}

/// A brush's stroke through some points, each with half its width.
fn stroke(layer: u8, color: u32, points: &[[f32; 3]]) -> Geometry {
    painted(layer, [color; 2], |along| {
        let [x, y, half_width] = spline(points, along);
        [vec2(x, y + half_width), vec2(x, y - half_width)]
    })
}

/// The heights of the lids, at a distance from the face's middle.
fn lids(x: f32) -> [f32; 2] {
    let across = ((x - 0.42) / 0.235).clamp(-1.0, 1.0);
    let fullness = (1.0 - across * across).max(0.0);
    [-0.21 + 0.025 * across + 0.17 * fullness.powf(0.45), -0.21 + 0.025 * across - 0.19 * fullness.powf(0.55)]
}

/// An ellipse, as far as it shows between the lids.
fn in_eye(layer: u8, colors: [u32; 2], centre: Vec2, radii: Vec2) -> Geometry {
    painted(layer, colors, |along| {
        let (sine, cosine) = (along * PI).sin_cos();
        let x = centre.x - radii.x * cosine;
        let [upper, lower] = lids(x);
        [1.0, -1.0].map(|side| vec2(x, (centre.y + side * radii.y * sine).max(lower).min(upper)))
    })
}

/// Her left one. `side` keeps the glint toward the same light in both.
fn eye(side: f32) -> Geometry {
    let upper = |x: f32, half_width: f32| [x, lids(x)[0] + half_width * 0.7, half_width];
    let lash = [upper(0.19, 0.003), upper(0.24, 0.018), upper(0.36, 0.028), upper(0.5, 0.032), upper(0.61, 0.036)];
    let pieces = [
        painted(0, [0xcfc8e6, 0xffffff], |along| {
            let x = 0.42 - 0.235 * (along * PI).cos();
            lids(x).map(|y| vec2(x, y))
        }),
        in_eye(1, [0x16305a; 2], vec2(0.405, -0.205), vec2(0.148, 0.195)),
        in_eye(2, [0x14306e, 0x4fe0e6], vec2(0.405, -0.205), vec2(0.132, 0.18)),
        in_eye(3, [0x9ff5e8, 0xd6fff0], vec2(0.405, -0.325), vec2(0.075, 0.04)),
        in_eye(3, [0x101a40, 0x163a74], vec2(0.405, -0.185), vec2(0.058, 0.09)),
        in_eye(4, [0xffffff; 2], vec2(0.405 - 0.06 * side, -0.125), vec2(0.043, 0.046)),
        in_eye(4, [0xffffff; 2], vec2(0.405 + 0.075 * side, -0.27), vec2(0.018, 0.018)),
        stroke(5, LASHES, &[&lash[..], &[[0.675, -0.14, 0.035], [0.74, -0.125, 0.0]]].concat()),
        stroke(5, LASHES, &[[0.36, -0.408, 0.0], [0.46, -0.395, 0.008], [0.56, -0.345, 0.009], [0.63, -0.27, 0.0]]),
    ];
    Geometry::joined(pieces).transformed(Mat4::from_scale(vec3(side, 1.0, 1.0)))
}

/// The brows, the cheeks' blush, the nose and the mouth.
fn features() -> Geometry {
    let half = |side: f32| {
        let blush = [0.46, 0.53, 0.6]
            .map(|x| stroke(0, 0xff9c9c, &[[x, -0.56, 0.0], [x + 0.022, -0.52, 0.02], [x + 0.045, -0.48, 0.0]]));
        let brow =
            stroke(0, 0x9c4a62, &[[0.2, 0.15, 0.004], [0.36, 0.195, 0.014], [0.54, 0.185, 0.011], [0.68, 0.12, 0.0]]);
        let fold = stroke(0, 0xd9958c, &[[0.26, 0.02, 0.0], [0.42, 0.055, 0.006], [0.58, 0.02, 0.0]]);
        Geometry::joined(blush.into_iter().chain([brow, fold])).transformed(Mat4::from_scale(vec3(side, 1.0, 1.0)))
    };
    let mouth = |layer: u8, colors: [u32; 2], inset: f32| {
        painted(layer, colors, move |along| {
            let across = along * 2.0 - 1.0;
            let (x, lip) = (across * (0.135 - inset), -0.745 + 0.025 * across * across);
            [vec2(x, lip - inset * 0.8), vec2(x, lip - (0.095 - inset) * (1.0 - across * across).powf(0.6) - 0.004)]
        })
    };
    let nose = stroke(0, 0xd9958c, &[[-0.018, -0.545, 0.0], [0.0, -0.555, 0.01], [0.018, -0.545, 0.0]]);
    Geometry::joined([half(1.0), half(-1.0), mouth(0, [0x7a3040; 2], 0.0), mouth(1, [0xb84a58, 0xff9d98], 0.01), nose])
}

/// A lock of hair that follows the skull from the crown, and then falls.
#[derive(Clone, Copy)]
struct Lock {
    /// In radians from the front, at its root and at its tip.
    turns: [f32; 2],
    /// Along its way.
    length: f32,
    half_width: f32,
    /// How far it lies from the head's middle.
    radius: f32,
    /// Where its tip is blown or curled to.
    drift: Vec3,
}

impl Lock {
    fn point(&self, along: f32, aside: f32, rise: f32) -> Vec3 {
        let way = along * self.length;
        let (sine, cosine) = way.min(FRAC_PI_2).sin_cos();
        let heading = Quat::from_rotation_y(self.turns[0].lerp(self.turns[1], along * along) + aside);
        let (radius, fall) = (self.radius + rise, (way - FRAC_PI_2).max(0.0));
        let on_skull = heading * vec3(0.0, radius * cosine - fall, radius * sine) * vec3(0.95, 1.03, 0.97);
        on_skull + vec3(0.0, 0.08, -0.07) + self.drift * along.powi(4)
    }

    fn half_width_at(&self, along: f32) -> f32 {
        self.half_width * (1.0 - along.powf(3.0 + self.length)).max(0.0).powf(0.8)
    }

    fn shape(&self) -> Geometry {
        let mut shape = sheet(10, 28, |uv| {
            let ((sine, cosine), half_width) = ((uv.x * TAU).sin_cos(), self.half_width_at(uv.y));
            self.point(uv.y, -half_width * sine, -0.3 * half_width * cosine * (uv.y * 6.0).min(1.0))
        });
        let dye = |point: &Vec3| rgb(0xf48aa6).lerp(rgb(0xffc4b0), (-point.y / 2.6).clamp(0.0, 1.0)).extend(1.0);
        shape.colors = shape.positions.iter().map(dye).collect();
        shape
    }

    /// Its share of the bright ring that is drawn round anime hair.
    fn shine(&self) -> Geometry {
        let shape = sheet(8, 6, |uv| {
            let across = uv.x * 1.5 - 0.75;
            let height = 0.075 * (1.0 - (uv.x * 2.0 - 1.0).abs()).powf(0.7);
            let along = (1.0 + height * (uv.y * 2.0 - 1.0)) / self.length;
            let half_width = self.half_width_at(along);
            self.point(along, half_width * across, 0.3 * half_width * (1.0 - across * across).sqrt() + 0.006)
        });
        shape.colored(0xffdbe2)
    }
}

fn locks() -> Vec<Lock> {
    let fringe = [(0.0, 0.06, 1.74), (-0.3, -0.24, 1.6), (0.34, 0.4, 1.56), (-0.6, -0.62, 1.62), (0.64, 0.74, 1.66)];
    let fringe = fringe.into_iter().zip(0..).map(|((root, tip, length), number)| Lock {
        turns: [root, tip],
        length,
        half_width: 0.2,
        radius: 1.07 - 0.008 * number as f32,
        drift: vec3(0.03, 0.0, -0.03),
    });
    let beside_face = [1.0, -1.0].into_iter().flat_map(|side: f32| {
        [(0.95, 2.55, -0.2), (1.25, 3.3, -0.08)].map(|(turn, length, curl)| Lock {
            turns: [side * turn, side * (turn + 0.08)],
            length,
            half_width: 0.19,
            radius: 1.08,
            drift: vec3(side * curl + 0.1, 0.0, 0.15),
        })
    });
    let behind = (0..11).map(|number| {
        let (turn, is_odd) = (1.6 + (TAU - 3.2) * number as f32 / 10.0, (number % 2) as f32);
        let out = Quat::from_rotation_y(turn) * Vec3::Z * (0.3 + 0.25 * is_odd);
        let drift = out + vec3(0.65, 0.1, -0.45);
        Lock { turns: [turn; 2], length: 4.3 - 0.5 * is_odd, half_width: 0.25, radius: 1.05 + 0.04 * is_odd, drift }
    });
    fringe.chain(beside_face).chain(behind).collect()
}

fn bow(knot: Vec3, size: f32, turn: Quat) -> Geometry {
    let wing = |angle: f32, length: f32| {
        let cone = lathe(&[(0.0, length), (0.36, length * 0.93), (0.42, length * 0.7), (0.1, 0.0)], 14);
        cone.placed(Vec3::ZERO, Quat::from_rotation_z(angle), vec3(1.0, 1.0, 0.4))
    };
    let knot_shape = blob(Vec3::ZERO, vec3(0.2, 0.24, 0.2), Quat::IDENTITY);
    let pieces = [wing(1.4, 1.0), wing(-1.4, 1.0), wing(2.7, 1.3), wing(-2.7, 1.3), knot_shape];
    Geometry::joined(pieces.map(|it| Geometry { normals: Vec::new(), ..it })).placed(knot, turn, Vec3::splat(size))
}

/// A height, half the width and half the depth, from the neck to the waist.
const BLOUSE: [[f32; 3]; 7] = [
    [1.268, 0.03, 0.03],
    [1.248, 0.07, 0.05],
    [1.22, 0.128, 0.064],
    [1.16, 0.128, 0.082],
    [1.1, 0.118, 0.09],
    [1.02, 0.102, 0.076],
    [0.94, 0.1, 0.072],
];

fn on_blouse(angle: f32, down: f32, lift: f32) -> Vec3 {
    let [y, half_width, half_depth] = spline(&BLOUSE, down);
    vec3((half_width + lift) * angle.sin(), y + lift, (half_depth + lift) * angle.cos() - 0.01)
}

/// The band of a sailor's collar between two shares of its depth. It comes to a point in front.
fn collar(band: [f32; 2], lift: f32) -> Geometry {
    sheet(64, 8, |uv| {
        let angle = uv.x * TAU;
        let point = (1.0 - (PI - (angle - PI).abs()) / 1.3).max(0.0);
        let (inner, outer) =
            (0.04 + 0.42 * point.powf(2.5), 0.27 + 0.25 * point.powf(0.8) + 0.2 * (-angle.cos()).max(0.0));
        on_blouse(angle, inner.lerp(outer, band[0].lerp(band[1], uv.y)), lift)
    })
}

fn dress(girl: &mut Character) {
    girl.add(Body, limb(vec3(0.0, 1.24, -0.008), vec3(0.0, 1.36, 0.0), [0.033, 0.029]), SKIN);
    girl.add(Body, sheet(48, 24, |uv| on_blouse(uv.x * TAU, uv.y, 0.0)), CLOTH);
    girl.detail(Body, sheet(64, 8, collar_opening), SKIN);
    girl.add(Body, collar([0.0, 1.0], 0.005), NAVY);
    girl.detail(Body, collar([0.72, 0.84], 0.0062), CLOTH);
    girl.add(Body, bow(vec3(0.0, 1.15, 0.088), 0.05, Quat::from_rotation_x(-0.2)), RIBBON);
    let pleats = sheet(48, 1, |uv| {
        let radius = 0.1.lerp(0.2 + 0.018 * ((uv.x * 48.0).round() % 2.0), uv.y);
        vec3(radius * (uv.x * TAU).sin(), 0.96.lerp(0.66, uv.y), 0.78 * radius * (uv.x * TAU).cos() - 0.01)
    });
    girl.add(Body, pleats, NAVY);
    for (side, arm, leg) in SIDES {
        let at = |x: f32, y: f32, z: f32| vec3(side * x, y, z);
        girl.add(arm, limb(mirrored(girl.shoulder, side), at(0.165, 1.08, -0.01), [0.039, 0.044]), CLOTH);
        girl.add(arm, limb(at(0.16, 1.1, -0.01), at(0.225, 0.82, 0.02), [0.03, 0.02]), SKIN);
        girl.ball(arm, at(0.235, 0.77, 0.025), vec3(0.018, 0.048, 0.03), SKIN);
        girl.add(leg, limb(mirrored(girl.hip, side), at(0.06, 0.46, 0.0), [0.06, 0.04]), SKIN);
        girl.add(leg, limb(at(0.06, 0.42, 0.0), at(0.06, 0.07, -0.01), [0.045, 0.028]), NAVY);
        girl.ball(leg, at(0.062, 0.035, 0.03), vec3(0.038, 0.037, 0.09), 0x5a3833);
    }
}

/// The skin that shows within the collar.
fn collar_opening(uv: Vec2) -> Vec3 {
    let point = (1.0 - (PI - (uv.x * TAU - PI).abs()) / 1.3).max(0.0);
    on_blouse(uv.x * TAU, uv.y * (0.06 + 0.42 * point.powf(2.5)), 0.0015)
}

pub fn heroine() -> Result<Model> {
    let eyes = HEAD - Vec3::Y * 0.25 * HEAD_RADIUS;
    let (shoulder, hip) = (vec3(0.122, 1.195, -0.01), vec3(0.058, 0.82, -0.01));
    let mut girl = Character::new(eyes, Vec3::splat(HEAD_RADIUS), shoulder, hip, (HEAD, Head));
    let placed = |shape: Geometry| shape.placed(HEAD, Quat::IDENTITY, Vec3::splat(HEAD_RADIUS));
    dress(&mut girl);
    girl.add(
        Head,
        placed(bow(vec3(-0.88, 0.68, 0.42), 0.4, Quat::from_rotation_y(-0.8) * Quat::from_rotation_z(0.6))),
        RIBBON,
    );
    let locks = locks();
    girl.details.append(carried_by(Head, placed(Geometry::joined(locks.iter().map(Lock::shine)))));
    let scalp = blob(vec3(0.0, 0.14, -0.16), vec3(0.95, 1.0, 0.92), Quat::IDENTITY).colored(0xd9708f);
    let hair = Geometry::joined(locks.iter().map(Lock::shape).chain([Geometry { normals: Vec::new(), ..scalp }]));
    let skin = sheet(96, 60, |uv| on_skull((uv.x - 0.5) * TAU, uv.y)).colored(SKIN);
    let mut painted_on = carried_by(Eyes, placed(Geometry::joined([eye(1.0), eye(-1.0)])));
    painted_on.append(carried_by(Head, placed(features())));
    girl.others = vec![
        (Material::named("face"), carried_by(Head, placed(skin))),
        (Material { takes_outline: false, unlit: true, ..Material::named("eyes") }, painted_on),
        (Material::named("hair"), carried_by(Head, placed(hair))),
    ];
    girl.model()
}
