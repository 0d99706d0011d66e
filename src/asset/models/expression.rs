//! A VRM expression: one weight that moves morph targets, colours and textures together.

use glam::{Affine2, Vec2, Vec4};
use serde::{Deserialize, Serialize};

use super::material::{Material, Slot};

/// The kinds of expression that another may suppress, by the start of their presets' names.
const KINDS: [&[&str]; 3] = [&["blink"], &["look"], &["aa", "ih", "ou", "ee", "oh"]];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Expression {
    pub name: String,
    /// Its name in VRM 1.0, if it is a preset.
    pub preset: String,
    pub is_binary: bool,
    /// What it does to blinking, looking and the mouth.
    pub overrides: [Suppression; 3],
    pub morphs: Vec<MorphBind>,
    pub materials: Vec<(usize, MaterialBind)>,
    /// In a VRMA file, the node whose x is its weight.
    pub driver: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Suppression {
    #[default]
    None,
    Block,
    Blend,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MorphBind {
    pub node: usize,
    pub target: usize,
    pub weight: f32,
}

/// What a material has at weight 1. Colours are linear.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum MaterialBind {
    Color(Vec4),
    Emission(Vec4),
    Shade(Vec4),
    Matcap(Vec4),
    Rim(Vec4),
    Outline(Vec4),
    Uv { scale: Vec2, offset: Vec2 },
}

impl Expression {
    pub fn is_called(&self, name: &str) -> bool {
        !name.is_empty() && (self.name.eq_ignore_ascii_case(name) || self.preset.eq_ignore_ascii_case(name))
    }

    pub(in crate::asset) fn make_room_for_root(&mut self) {
        self.morphs.iter_mut().for_each(|bind| bind.node += 1);
        self.driver = self.driver.map(|node| node + 1);
    }

    /// What each of `asked` comes to, once they have suppressed each other.
    pub fn settled(asked: &[(&Self, f32)]) -> Vec<f32> {
        let output = |it: &Self, weight: f32| if it.is_binary { f32::from(weight > 0.5) } else { weight };
        let left = [0, 1, 2].map(|kind| {
            let taken = asked.iter().map(|(it, weight)| match it.overrides[kind] {
                Suppression::None => 0.0,
                Suppression::Block => f32::from(output(it, *weight) > 0.0),
                Suppression::Blend => output(it, *weight),
            });
            (1.0 - taken.sum::<f32>()).clamp(0.0, 1.0)
        });
        let settle = |(it, weight): &(&Self, f32)| {
            let kind = KINDS.iter().position(|starts| starts.iter().any(|start| it.preset.starts_with(start)));
            let share = kind.map_or(1.0, |kind| left[kind]);
            if it.is_binary && share < 1.0 { 0.0 } else { output(it, *weight) * share }
        };
        asked.iter().map(settle).collect()
    }
}

impl MaterialBind {
    /// Adds `weight` of the way from `rest`, so that several expressions add up.
    pub fn apply(self, weight: f32, rest: &Material, material: &mut Material) {
        let step = |from: glam::Vec3, to: Vec4| (to.truncate() - from) * weight;
        match (self, rest.mtoon.as_ref().zip(material.mtoon.as_mut())) {
            (Self::Color(to), _) => material.color += (to - rest.color) * weight,
            (Self::Emission(to), _) => material.emissive += step(rest.emissive, to),
            (Self::Shade(to), Some((from, own))) => own.shade += step(from.shade, to),
            (Self::Matcap(to), Some((from, own))) => own.matcap_color += step(from.matcap_color, to),
            (Self::Rim(to), Some((from, own))) => own.rim_color += step(from.rim_color, to),
            (Self::Outline(to), Some((from, own))) => {
                from.outline.iter().zip(&mut own.outline).for_each(|(from, own)| own.color += step(from.color, to))
            }
            (Self::Uv { scale, offset }, _) => {
                let maps = Slot::ALL.into_iter().zip(&rest.textures).zip(&mut material.textures);
                for ((_, from), own) in maps.filter(|((slot, _), _)| *slot != Slot::Matcap) {
                    let (Some(from), Some(own)) = (from, own) else { continue };
                    let (_, angle, _) = from.transform.to_scale_angle_translation();
                    let to = Affine2::from_scale_angle_translation(
                        scale,
                        if angle.is_finite() { angle } else { 0.0 },
                        offset,
                    );
                    own.transform.matrix2 += (to.matrix2 - from.transform.matrix2) * weight;
                    own.transform.translation += (to.translation - from.transform.translation) * weight;
                }
            }
            (_, None) => {}
        }
    }
}
