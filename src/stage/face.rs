//! Where a face is on its model, and how its head has turned.

use glam::Mat4;

use super::poses::Posed;
use crate::asset::{self, Bounds, Model};

/// This many of a face's vertices vote for its head's joint.
const VOTERS: usize = 64;

/// Its space is the object's at rest, in metres.
#[derive(Clone, Copy, PartialEq)]
pub struct Face {
    pub bounds: Bounds,
    /// Takes the posed mesh back to there, as the head moves it.
    pub rest_from_posed: Mat4,
    /// The z of the way that it looks.
    pub front: f32,
}

/// The place of the head among a skin's joints: by the file's word, by name, or as what carries most of a section.
fn head_joint(model: &Model, part: &asset::Part, section: usize) -> Option<usize> {
    let find = |is_head: &dyn Fn(usize) -> bool| part.skin.iter().position(|joint| is_head(joint.node));
    let strongest = || {
        let (vertices, mut weights) = (part.mesh.sections[section].vertices.clone(), vec![0.0; part.skin.len()]);
        let voters = vertices.clone().step_by(vertices.len().div_ceil(VOTERS).max(1));
        for (joint, weight) in voters.flat_map(|vertex| part.mesh.geometry.carriers(vertex)) {
            *weights.get_mut(joint as usize)? += weight;
        }
        (0..weights.len()).max_by(|a, b| f32::total_cmp(&weights[*a], &weights[*b]))
    };
    find(&|node| model.humanoid.get("head") == Some(&node))
        .or_else(|| find(&|node| model.nodes[node].name.to_lowercase().contains("head")))
        .or_else(strongest)
}

impl Face {
    /// The `sections` of one of the model's parts make one face.
    pub(super) fn new(model: &Model, number: usize, sections: &[usize], posed: &Posed, rest_from_mesh: Mat4) -> Self {
        let part = &model.parts[number];
        let head = head_joint(model, part, sections[0]).map(|it| &part.skin[it]);
        let posed_from_mesh = head.map_or(Mat4::IDENTITY, |it| posed.now.world[it.node] * it.joint_from_mesh);
        let positions =
            sections.iter().flat_map(|it| &part.mesh.geometry.positions[part.mesh.sections[*it].vertices.clone()]);
        Self {
            bounds: Bounds::of(positions.copied()).transformed(rest_from_mesh),
            rest_from_posed: Some(rest_from_mesh * posed_from_mesh.inverse())
                .filter(Mat4::is_finite)
                .unwrap_or_default(),
            front: if model.faces_away { -1.0 } else { 1.0 },
        }
    }

    /// For a mesh that has not been seen. An add-on finds all but the front.
    pub const UNSEEN: Self = Self { bounds: Bounds::at(glam::Vec3::ZERO), rest_from_posed: Mat4::IDENTITY, front: 1.0 };
}
