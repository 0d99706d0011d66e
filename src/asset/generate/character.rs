//! Builds a skinned character from simple shapes, on a skeleton and clips that all the characters share.

use std::f32::consts::TAU;

use anyhow::Result;
use glam::{EulerRot, Mat4, Quat, Vec3, Vec4, vec3};

use super::shapes::{blob, limb};
use crate::asset::animation::{Channel, Clip, Interpolation, Property};
use crate::asset::meshes::geometry::Geometry;
use crate::asset::models::nodes::{Joint, Node};
use crate::asset::{Influences, Material, Mesh, Model, Part};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bone {
    Root,
    Body,
    Head,
    Eyes,
    /// The arm at +X, which is the character's left.
    LeftArm,
    RightArm,
    LeftLeg,
    RightLeg,
    /// A tail, a hat's tip or an aerial.
    Sway,
}

use Bone::*;

const BONES: [Bone; 9] = [Root, Body, Head, Eyes, LeftArm, RightArm, LeftLeg, RightLeg, Sway];
pub const SIDES: [(f32, Bone, Bone); 2] = [(1.0, LeftArm, LeftLeg), (-1.0, RightArm, RightLeg)];
pub const INK: u32 = 0x2a1e28;
const KEYS: u32 = 48;

pub struct Character {
    pub head: Vec3,
    pub head_radii: Vec3,
    pub shoulder: Vec3,
    pub hip: Vec3,
    /// Where the swaying part is rooted, and on what.
    pub sway: (Vec3, Bone),
    pub body: Geometry,
    pub details: Geometry,
    /// Surfaces that have materials of their own, so that a scene can single them out.
    pub others: Vec<(Material, Geometry)>,
}

pub fn mirrored(point: Vec3, side: f32) -> Vec3 {
    point * vec3(side, 1.0, 1.0)
}

pub fn carried_by(bone: Bone, shape: Geometry) -> Geometry {
    let influences = vec![vec![Influences::sole(bone as u32); shape.positions.len()]];
    Geometry { influences, normals: Vec::new(), ..shape }
}

fn bound(bone: Bone, shape: Geometry, color: u32) -> Geometry {
    carried_by(bone, shape.colored(color))
}

impl Character {
    pub fn new(head: Vec3, head_radii: Vec3, shoulder: Vec3, hip: Vec3, sway: (Vec3, Bone)) -> Self {
        let (body, details, others) = Default::default();
        Self { head, head_radii, shoulder, hip, sway, body, details, others }
    }

    pub fn add(&mut self, bone: Bone, shape: Geometry, color: u32) {
        self.body.append(bound(bone, shape, color));
    }

    /// Adds a shape that gets no outline.
    pub fn detail(&mut self, bone: Bone, shape: Geometry, color: u32) {
        self.details.append(bound(bone, shape, color));
    }

    pub fn ball(&mut self, bone: Bone, centre: Vec3, radii: Vec3, color: u32) {
        self.add(bone, blob(centre, radii, Quat::IDENTITY), color);
    }

    /// Adds a shape that bends with the sway bone, fully at `reach` from its root.
    pub fn swaying(&mut self, shape: Geometry, reach: f32, color: u32) {
        let mut shape = bound(self.sway.1, shape, color);
        for (position, Influences { joints, weights }) in shape.positions.iter().zip(&mut shape.influences[0]) {
            let share = (position.distance(self.sway.0) / reach).min(1.0);
            (joints[1], *weights) = (Sway as u32, Vec4::new(1.0 - share, share, 0.0, 0.0));
        }
        self.body.append(shape);
    }

    /// A point on the head, by radians right and up from straight ahead, and the turn that faces out of it.
    pub fn on_head(&self, yaw: f32, pitch: f32) -> (Vec3, Quat) {
        let turn = Quat::from_euler(EulerRot::YXZ, yaw, -pitch, 0.0);
        (self.head + turn * Vec3::Z * self.head_radii, turn)
    }

    /// Glinting eyes and rosy cheeks.
    pub fn face(&mut self, spread: f32, pitch: f32, size: f32) {
        for (side, ..) in SIDES {
            let (eye, turn) = self.on_head(side * spread, pitch);
            self.detail(Eyes, blob(eye, vec3(0.72, 1.0, 0.35) * size, turn), INK);
            self.detail(
                Eyes,
                blob(eye + turn * vec3(-0.2, 0.38, 0.27) * size, vec3(0.27, 0.3, 0.14) * size, turn),
                0xffffff,
            );
            let (cheek, turn) = self.on_head(side * (spread + 0.28), pitch - 0.27);
            self.detail(Head, blob(cheek, vec3(0.85, 0.5, 0.18) * size, turn), 0xff8f86);
        }
    }

    /// A curve through `point(-1)`, `point(0)` and `point(1)`.
    pub fn line(&mut self, radius: f32, color: u32, point: impl Fn(&Self, f32) -> Vec3) {
        for step in -2..2 {
            let [from, to] = [step, step + 1].map(|at| point(self, at as f32 / 2.0));
            self.detail(Head, limb(from, to, [radius; 2]), color);
        }
    }

    fn pivot(&self, bone: Bone) -> (Vec3, Option<Bone>) {
        match bone {
            Root => (Vec3::ZERO, None),
            Body => (self.hip.with_x(0.0), Some(Root)),
            Head => (self.head - Vec3::Y * self.head_radii.y * 0.8, Some(Body)),
            Eyes => (self.head, Some(Head)),
            LeftArm => (self.shoulder, Some(Body)),
            RightArm => (mirrored(self.shoulder, -1.0), Some(Body)),
            LeftLeg => (self.hip, Some(Root)),
            RightLeg => (mirrored(self.hip, -1.0), Some(Root)),
            Sway => (self.sway.0, Some(self.sway.1)),
        }
    }

    pub fn model(self) -> Result<Model> {
        let node = |bone: Bone| {
            let (pivot, parent) = self.pivot(bone);
            Node {
                name: format!("{bone:?}").into(),
                parent: parent.map(|it| it as usize),
                translation: pivot - parent.map_or(Vec3::ZERO, |it| self.pivot(it).0),
                ..Node::default()
            }
        };
        let nodes = BONES.map(node).to_vec();
        let skin = BONES
            .map(|bone| Joint { node: bone as usize, joint_from_mesh: Mat4::from_translation(-self.pivot(bone).0) })
            .to_vec();
        let details = Material { takes_outline: false, ..Material::named("details") };
        let surfaces = [(Material::named("body"), self.body), (details, self.details)].into_iter().chain(self.others);
        let (materials, shapes): (Vec<_>, Vec<_>) = surfaces.unzip();
        let mesh = Mesh::new(shapes.into_iter().zip(0..).collect(), 65.0)?;
        Ok(Model {
            nodes,
            parts: vec![Part { skin, ..Part::rigid(0, mesh) }],
            materials,
            clips: vec![
                clip("idle", 4.0, idle)?,
                clip("wave", 2.4, wave)?,
                clip("walk", 1.6, walk)?,
                clip("cheer", 1.6, cheer)?,
            ],
            ..Model::default()
        })
    }
}

/// A bone's turn about X, Y and Z at a phase of the loop. The root's Y is its lift in metres instead.
type Motion = fn(Bone, f32) -> Vec3;

fn clip(name: &str, seconds: f32, motion: Motion) -> Result<Clip> {
    let channel = |bone: Bone, property: Property, value: &dyn Fn(f32) -> Vec<f32>| {
        let shares = (0..=KEYS).map(|key| key as f32 / KEYS as f32);
        let values = shares.clone().flat_map(|share| value(share * TAU)).collect();
        Channel::new(
            bone as usize,
            property,
            Interpolation::Linear,
            shares.map(|share| share * seconds).collect(),
            values,
        )
    };
    let channels = BONES.map(|bone| match bone {
        Root => channel(bone, Property::Translation, &|phase| motion(bone, phase).to_array().to_vec()),
        Eyes => channel(bone, Property::Scale, &|phase| {
            vec![1.0, ((phase - 0.75 * TAU).abs() * seconds * 1.6).clamp(0.12, 1.0), 1.0]
        }),
        _ => channel(bone, Property::Rotation, &|phase| {
            let turn = motion(bone, phase);
            Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z).to_array().to_vec()
        }),
    });
    Ok(Clip { name: name.into(), channels: channels.into_iter().collect::<Result<_>>()? })
}

fn idle(bone: Bone, phase: f32) -> Vec3 {
    let breath = (2.0 * phase).sin();
    match bone {
        Body => vec3(0.02 * breath, 0.0, 0.03 * phase.sin()),
        Head => vec3(-0.04 * breath, 0.25 * phase.sin(), 0.06 * phase.cos()),
        LeftArm => vec3(0.0, 0.0, 0.06 * breath),
        RightArm => vec3(0.0, 0.0, -0.06 * breath),
        Sway => vec3(0.0, 0.3 * breath, 0.12 * breath),
        _ => Vec3::ZERO,
    }
}

fn wave(bone: Bone, phase: f32) -> Vec3 {
    match bone {
        Body => vec3(0.0, 0.0, -0.07 + 0.03 * (2.0 * phase).sin()),
        Head => vec3(-0.06, 0.08 * phase.sin(), -0.1 + 0.04 * (2.0 * phase).cos()),
        RightArm => vec3(0.0, 0.3, -1.5 + 0.25 * (4.0 * phase).sin()),
        _ => idle(bone, phase),
    }
}

fn walk(bone: Bone, phase: f32) -> Vec3 {
    let stride = (2.0 * phase).sin();
    match bone {
        Root => Vec3::Y * 0.035 * (2.0 * phase).cos().abs(),
        Body => vec3(0.06, 0.1 * stride, 0.04 * stride),
        LeftLeg | RightArm => Vec3::X * 0.6 * stride,
        RightLeg | LeftArm => Vec3::X * -0.6 * stride,
        Sway => vec3(0.0, 0.35 * stride, 0.15 * stride),
        _ => Vec3::ZERO,
    }
}

fn cheer(bone: Bone, phase: f32) -> Vec3 {
    let hop = (phase + 0.6).sin().abs();
    match bone {
        Root => Vec3::Y * 0.14 * hop,
        Head => vec3(-0.15 * hop, 0.0, 0.08 * phase.sin()),
        LeftArm | LeftLeg => Vec3::Z * hop * if bone == LeftArm { 1.5 } else { 0.25 },
        RightArm | RightLeg => Vec3::Z * -hop * if bone == RightArm { 1.5 } else { 0.25 },
        _ => idle(bone, phase),
    }
}
