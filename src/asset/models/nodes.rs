//! A model's tree of nodes, and the meshes that hang on it.

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::asset::meshes::mesh::Mesh;
use crate::asset::parcel;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    pub name: Arc<str>,
    /// The name, or something like it if the node has none or another node has the same.
    pub label: Arc<str>,
    /// Always an earlier node.
    pub parent: Option<usize>,
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// Applied before the three above. It holds what they cannot, such as shear.
    pub matrix: Mat4,
    /// A hidden node hides all below it too.
    pub is_shown: bool,
    pub morph_weights: Vec<f32>,
    /// One for each weight. A target that the file does not name has its number.
    pub morph_names: Arc<[String]>,
    /// The targets whose weights a scene has set, which clips leave alone.
    pub held_morphs: Vec<usize>,
}

impl Default for Node {
    fn default() -> Self {
        Self {
            name: Arc::default(),
            label: Arc::default(),
            parent: None,
            translation: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            matrix: Mat4::IDENTITY,
            is_shown: true,
            morph_weights: Vec::new(),
            morph_names: Arc::default(),
            held_morphs: Vec::new(),
        }
    }
}

impl Node {
    /// From its own space to its parent's.
    pub fn local(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation) * self.matrix
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    pub node: usize,
    pub joint_from_mesh: Mat4,
}

/// A mesh on a node.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub node: usize,
    #[serde(with = "parcel::shared")]
    pub mesh: Arc<Mesh>,
    pub skin: Vec<Joint>,
    /// Where the mesh is drawn within the node: once, unless the file instances it.
    pub instances: Vec<Mat4>,
}

impl Part {
    pub fn rigid(node: usize, mesh: Arc<Mesh>) -> Self {
        Self { node, mesh, skin: Vec::new(), instances: vec![Mat4::IDENTITY] }
    }
}
