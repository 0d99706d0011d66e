//! Four round characters. Each is a little over a metre tall, stands on its origin and faces +Z.

use anyhow::Result;
use glam::{Mat4, Quat, Vec3, vec3};

use super::character::Bone::*;
use super::character::{Character, INK, SIDES, mirrored};
use super::shapes::{along, blob, lathe, limb, rounded_cube, torus};
use crate::asset::Model;
use crate::asset::meshes::geometry::Geometry;

fn ring(centre: Vec3, major: f32, minor: f32) -> Geometry {
    torus(major, minor, 18).transformed(Mat4::from_translation(centre))
}

fn block(centre: Vec3, size: Vec3) -> Geometry {
    rounded_cube(if size.max_element() > 0.3 { 21 } else { 15 }).placed(centre, Quat::IDENTITY, size)
}

pub fn fox() -> Result<Model> {
    let (fur, cream, socks, scarf) = (0xf58232, 0xfff3df, 0x5a3833, 0x1fa9a0);
    let tail_root = vec3(0.0, 0.3, -0.12);
    let mut fox = Character::new(
        vec3(0.0, 0.88, 0.0),
        vec3(0.3, 0.255, 0.26),
        vec3(0.13, 0.57, 0.0),
        vec3(0.09, 0.27, 0.0),
        (tail_root, Body),
    );
    fox.ball(Head, fox.head, fox.head_radii, fur);
    fox.ball(Body, vec3(0.0, 0.43, 0.0), vec3(0.19, 0.25, 0.17), fur);
    fox.detail(Body, blob(vec3(0.0, 0.41, 0.065), vec3(0.135, 0.18, 0.125), Quat::IDENTITY), cream);
    fox.detail(Head, blob(vec3(0.0, 0.785, 0.075), vec3(0.262, 0.145, 0.19), Quat::IDENTITY), cream);
    fox.detail(Head, blob(vec3(0.0, 0.805, 0.235), vec3(0.095, 0.065, 0.085), Quat::IDENTITY), cream);
    fox.detail(Head, blob(vec3(0.0, 0.838, 0.312), vec3(0.036, 0.025, 0.025), Quat::IDENTITY), INK);
    fox.line(0.006, INK, |_, t| vec3(0.05 * t, 0.775 + 0.016 * t * t, 0.311 - 0.008 * t * t));
    fox.face(0.42, 0.1, 0.056);
    fox.add(Body, ring(vec3(0.0, 0.635, 0.0), 0.135, 0.052), scarf);
    fox.add(
        Body,
        blob(
            vec3(0.085, 0.53, 0.17),
            vec3(0.052, 0.11, 0.028),
            Quat::from_rotation_z(0.3) * Quat::from_rotation_x(-0.25),
        ),
        scarf,
    );
    for (side, arm, leg) in SIDES {
        let at = |x: f32, y: f32, z: f32| vec3(side * x, y, z);
        let ear = |profile: &[(f32, f32)], z: f32| {
            along(
                lathe(profile, 14).transformed(Mat4::from_scale(vec3(1.0, 1.0, 0.5))),
                at(0.15, 1.03, z),
                at(0.28, 1.33, z),
            )
        };
        fox.add(Head, ear(&[(0.062, 0.2), (0.1, 0.11), (0.115, 0.02), (0.09, -0.06)], 0.0), fur);
        fox.add(Head, ear(&[(0.0, 0.3), (0.02, 0.28), (0.062, 0.2)], 0.0), socks);
        fox.detail(Head, ear(&[(0.0, 0.2), (0.045, 0.13), (0.066, 0.05), (0.0, -0.02)], 0.034), cream);
        fox.add(Head, limb(at(0.22, 0.8, 0.06), at(0.35, 0.77, 0.03), [0.075, 0.014]), cream);
        fox.add(arm, limb(mirrored(fox.shoulder, side), at(0.28, 0.42, 0.04), [0.058, 0.048]), fur);
        fox.ball(arm, at(0.3, 0.4, 0.045), Vec3::splat(0.06), socks);
        fox.add(leg, limb(mirrored(fox.hip, side), at(0.1, 0.09, 0.0), [0.08, 0.055]), fur);
        fox.ball(leg, at(0.105, 0.05, 0.03), vec3(0.072, 0.055, 0.1), socks);
    }
    let tail = |profile: &[(f32, f32)]| along(lathe(profile, 18), tail_root, vec3(0.42, 0.62, -0.42));
    fox.swaying(tail(&[(0.148, 0.44), (0.155, 0.35), (0.13, 0.23), (0.08, 0.1), (0.04, 0.0)]), 0.5, fur);
    fox.swaying(tail(&[(0.0, 0.7), (0.04, 0.65), (0.11, 0.54), (0.148, 0.44)]), 0.5, cream);
    fox.model()
}

pub fn wizard() -> Result<Model> {
    let (robe, gold, skin, hair, wood) = (0x5b55c9, 0xffc94a, 0xffcfa8, 0xf7f5f2, 0x8a5a36);
    let mut wizard = Character::new(
        vec3(0.0, 0.88, 0.0),
        vec3(0.235, 0.22, 0.22),
        vec3(0.15, 0.62, 0.0),
        vec3(0.1, 0.2, 0.0),
        (vec3(0.0, 1.15, -0.04), Head),
    );
    wizard.ball(Head, wizard.head, wizard.head_radii, skin);
    wizard.face(0.4, 0.08, 0.042);
    wizard.ball(Head, vec3(0.0, 0.845, 0.225), vec3(0.055, 0.047, 0.052), 0xffa98f);
    let beard = lathe(&[(0.0, 0.42), (0.035, 0.38), (0.12, 0.25), (0.18, 0.1), (0.17, 0.0), (0.0, -0.04)], 18);
    wizard.add(
        Head,
        along(beard.transformed(Mat4::from_scale(vec3(1.0, 1.0, 0.62))), vec3(0.0, 0.78, 0.11), vec3(0.0, 0.38, 0.28)),
        hair,
    );
    wizard.ball(Head, vec3(0.0, 0.86, -0.07), vec3(0.255, 0.2, 0.19), hair);
    wizard.add(Body, lathe(&[(0.0, 0.74), (0.13, 0.7), (0.19, 0.56), (0.235, 0.34), (0.29, 0.14)], 24), robe);
    wizard.add(Body, lathe(&[(0.29, 0.14), (0.305, 0.09), (0.28, 0.07), (0.0, 0.07)], 24), gold);
    let hat = |profile: &[(f32, f32)]| {
        let mut cone = lathe(profile, 24);
        cone.positions.iter_mut().for_each(|point| point.x += 1.5 * (point.y - 0.18).max(0.0).powi(2));
        cone.placed(vec3(0.0, 1.02, -0.02), Quat::from_rotation_x(-0.24), Vec3::ONE)
    };
    wizard.add(
        Head,
        hat(&[(0.215, 0.035), (0.33, 0.012), (0.41, 0.0), (0.42, -0.018), (0.4, -0.03), (0.0, 0.0)]),
        robe,
    );
    wizard.add(Head, hat(&[(0.19, 0.11), (0.215, 0.035)]), gold);
    wizard.swaying(
        hat(&[(0.0, 0.58), (0.025, 0.55), (0.06, 0.45), (0.1, 0.34), (0.145, 0.22), (0.19, 0.11)]),
        0.7,
        robe,
    );
    for (side, arm, leg) in SIDES {
        let at = |x: f32, y: f32, z: f32| vec3(side * x, y, z);
        wizard.add(
            Head,
            blob(at(0.075, 0.79, 0.21), vec3(0.085, 0.036, 0.04), Quat::from_rotation_z(-0.35 * side)),
            hair,
        );
        wizard.detail(
            Head,
            blob(at(0.095, 0.965, 0.19), vec3(0.05, 0.019, 0.025), Quat::from_rotation_z(-0.2 * side)),
            hair,
        );
        wizard.add(arm, limb(mirrored(wizard.shoulder, side), at(0.3, 0.48, 0.07), [0.06, 0.085]), robe);
        wizard.ball(arm, at(0.38, 0.45, 0.12), Vec3::splat(0.055), skin);
        wizard.ball(leg, at(0.11, 0.045, 0.17), vec3(0.075, 0.05, 0.14), wood);
    }
    wizard.add(LeftArm, limb(vec3(0.37, 0.03, 0.15), vec3(0.5, 1.12, 0.17), [0.02, 0.028]), wood);
    wizard.add(LeftArm, ring(vec3(0.5, 1.13, 0.17), 0.04, 0.022), gold);
    wizard.ball(LeftArm, vec3(0.51, 1.22, 0.17), Vec3::splat(0.08), 0x6ff0e6);
    wizard.model()
}

pub fn robot() -> Result<Model> {
    let (shell, trim, steel, lamp) = (0xf2f4f5, 0xffb52e, 0x59657a, 0x62f5ff);
    let mut robot = Character::new(
        vec3(0.0, 0.92, 0.0),
        vec3(0.28, 0.21, 0.21),
        vec3(0.2, 0.6, 0.0),
        vec3(0.1, 0.3, 0.0),
        (vec3(0.0, 1.12, 0.0), Head),
    );
    robot.add(Head, block(robot.head, robot.head_radii * 2.0), shell);
    robot.detail(Head, block(vec3(0.0, 0.92, 0.165), vec3(0.43, 0.29, 0.12)), 0x1d2740);
    robot.line(0.009, lamp, |_, t| vec3(0.05 * t, 0.845 + 0.022 * t * t, 0.226));
    robot.swaying(limb(robot.sway.0, vec3(0.0, 1.3, 0.0), [0.018, 0.012]), 0.2, steel);
    robot.swaying(blob(vec3(0.0, 1.33, 0.0), Vec3::splat(0.05), Quat::IDENTITY), 0.2, 0xf0503c);
    robot.add(Body, limb(vec3(0.0, 0.62, 0.0), vec3(0.0, 0.74, 0.0), [0.07; 2]), steel);
    robot.add(Body, block(vec3(0.0, 0.48, 0.0), vec3(0.39, 0.39, 0.31)), trim);
    robot.detail(Body, block(vec3(0.0, 0.5, 0.14), vec3(0.23, 0.17, 0.05)), shell);
    for (x, color) in [(-0.06, 0xf0503c), (0.0, 0x3fbf6b), (0.06, 0x3f8cf0)] {
        robot.detail(Body, blob(vec3(x, 0.5, 0.165), vec3(0.021, 0.021, 0.01), Quat::IDENTITY), color);
    }
    for (side, arm, leg) in SIDES {
        let at = |x: f32, y: f32, z: f32| vec3(side * x, y, z);
        robot.detail(Eyes, blob(at(0.09, 0.94, 0.224), vec3(0.036, 0.052, 0.012), Quat::IDENTITY), lamp);
        robot.ball(Head, at(0.285, 0.92, 0.0), vec3(0.045, 0.09, 0.09), trim);
        robot.ball(arm, at(0.21, 0.6, 0.0), Vec3::splat(0.065), shell);
        robot.add(arm, limb(mirrored(robot.shoulder, side), at(0.36, 0.42, 0.03), [0.032; 2]), steel);
        robot.ball(arm, at(0.38, 0.39, 0.035), Vec3::splat(0.072), shell);
        robot.add(leg, limb(mirrored(robot.hip, side), at(0.11, 0.1, 0.0), [0.04; 2]), steel);
        robot.add(leg, block(at(0.115, 0.06, 0.03), vec3(0.16, 0.12, 0.23)), shell);
    }
    robot.model()
}

pub fn mushroom() -> Result<Model> {
    let (stalk, cap, boots) = (0xfff0d8, 0xe8433f, 0x7d4f36);
    let mut mushroom = Character::new(
        vec3(0.0, 0.44, 0.0),
        vec3(0.25, 0.3, 0.23),
        vec3(0.2, 0.38, 0.0),
        vec3(0.1, 0.2, 0.0),
        (vec3(0.0, 0.6, 0.0), Head),
    );
    mushroom.ball(Head, mushroom.head, mushroom.head_radii, stalk);
    mushroom.face(0.38, 0.08, 0.048);
    mushroom.line(0.007, INK, |it, t| it.on_head(0.16 * t, -0.17 + 0.07 * t * t).0);
    let tilt = Mat4::from_rotation_translation(Quat::from_rotation_x(-0.25), vec3(0.0, 0.7, -0.03));
    let dome = (0..=8).map(|step| (step as f32 * 0.215).sin_cos()).map(|(sine, cosine)| (0.46 * sine, 0.34 * cosine));
    let dome: Vec<(f32, f32)> = dome.chain([(0.42, -0.085)]).collect();
    mushroom.add(Head, lathe(&dome, 28).transformed(tilt), cap);
    mushroom.add(Head, lathe(&[(0.42, -0.085), (0.3, -0.07), (0.0, -0.04)], 28).transformed(tilt), 0xe9c9a0);
    for spot in 0..11 {
        let out = Quat::from_rotation_y(spot as f32 * 2.4 + 0.5)
            * Quat::from_rotation_x(-(0.22 + 0.068 * spot as f32).asin())
            * Vec3::Z;
        let (radii, size) = (vec3(0.46, 0.34, 0.46), 0.085 - 0.012 * (spot % 3) as f32);
        let turn = Quat::from_rotation_arc(Vec3::Z, (out / radii).normalize());
        mushroom.detail(Head, blob(out * radii * 0.975, vec3(size, size, 0.022), turn).transformed(tilt), 0xfffaf0);
    }
    for (side, arm, leg) in SIDES {
        let at = |x: f32, y: f32, z: f32| vec3(side * x, y, z);
        mushroom.add(arm, limb(mirrored(mushroom.shoulder, side), at(0.34, 0.27, 0.04), [0.045, 0.05]), stalk);
        mushroom.add(leg, limb(mirrored(mushroom.hip, side), at(0.11, 0.08, 0.0), [0.055, 0.05]), stalk);
        mushroom.ball(leg, at(0.115, 0.05, 0.03), vec3(0.075, 0.055, 0.1), boots);
    }
    mushroom.model()
}
