//! A model in memory: nodes, meshes, materials, skins and clips, whatever file it came from.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use glam::{DVec3, Mat4, Quat};
use serde::{Deserialize, Serialize};

use super::animation::Clip;
use super::expression::Expression;
use super::nodes::{Node, Part};
use crate::asset::meshes::geometry::check_triangle_count;
use crate::asset::{AssetId, Bounds, Material, Mesh, Pose, SpriteSheet};
use crate::scene::{shortened, suggestion};

/// The node of each of a person's bones, by its name in VRM 1.0.
pub type Humanoid = std::collections::BTreeMap<String, usize>;

/// Why a file that is made for another's model cannot be opened by itself.
#[derive(Debug)]
pub struct OnlyClips;

impl std::fmt::Display for OnlyClips {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "it has no triangles, only clips; to play them, give it as a model's `animation`")
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    pub id: AssetId,
    pub nodes: Vec<Node>,
    pub parts: Vec<Part>,
    pub materials: Vec<Material>,
    pub clips: Vec<Clip>,
    pub expressions: Vec<Expression>,
    /// Empty unless the file says which nodes are a person's bones.
    pub humanoid: Humanoid,
    /// Where the file has the model's origin. A far-off model is kept near zero, where f32 is fine enough.
    pub origin: DVec3,
    /// From the file's axes to the model's.
    pub turn: Quat,
    /// Of the rest pose, skinned and morphed.
    pub bounds: Bounds,
    /// VRM 0.x models look down -Z.
    pub faces_away: bool,
    pub warnings: Vec<String>,
    /// Buffers, materials and textures that were read beside the model's own file.
    pub side_files: Vec<PathBuf>,
    /// Where those that it names and that were not found would be.
    pub lacking: Vec<PathBuf>,
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Default for Model {
    fn default() -> Self {
        Self {
            id: AssetId::fresh(),
            nodes: Vec::new(),
            parts: Vec::new(),
            materials: Vec::new(),
            clips: Vec::new(),
            expressions: Vec::new(),
            humanoid: Humanoid::new(),
            origin: DVec3::ZERO,
            turn: Quat::IDENTITY,
            bounds: Bounds::EMPTY,
            faces_away: false,
            warnings: Vec::new(),
            side_files: Vec::new(),
            lacking: Vec::new(),
        }
    }
}

impl Model {
    pub fn of_mesh(mesh: Arc<Mesh>, materials: Vec<Material>) -> Self {
        Self { nodes: vec![Node::default()], parts: vec![Part::rigid(0, mesh)], materials, ..Self::default() }
    }

    /// A copy that is about to be changed.
    pub(in crate::asset) fn derived(&self) -> Self {
        Self { id: AssetId::fresh(), ..self.clone() }
    }

    /// Turned so that what was +Z is +Y, by a new node above all the others.
    pub(in crate::asset) fn stood_up(&self) -> Self {
        let (mut model, turn) = (self.derived(), Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2));
        model.nodes.iter_mut().for_each(|node| node.parent = Some(node.parent.map_or(0, |it| it + 1)));
        model.nodes.insert(0, Node { rotation: turn, ..Node::default() });
        for part in &mut model.parts {
            part.node += 1;
            part.skin.iter_mut().for_each(|joint| joint.node += 1);
        }
        for clip in &mut model.clips {
            Arc::make_mut(&mut clip.channels).iter_mut().for_each(|channel| channel.node += 1);
        }
        model.expressions.iter_mut().for_each(Expression::make_room_for_root);
        model.humanoid.values_mut().for_each(|node| *node += 1);
        let [low, high] = [self.bounds.min, self.bounds.max].map(|it| glam::Vec3::new(it.x, it.z, -it.y));
        let origin = DVec3::new(self.origin.x, self.origin.z, -self.origin.y);
        Self { bounds: Bounds::of([low, high]), origin, turn, ..model }
    }

    /// A node, its parent, and so on up.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |child| self.nodes[*child].parent)
    }

    /// The middle of its box, where the file has it.
    pub fn centre(&self) -> DVec3 {
        self.origin + self.bounds.centre().as_dvec3()
    }

    /// The clip that an object's `clip` setting names.
    pub fn clip(&self, name: &str) -> Result<Option<&Clip>> {
        let named = self.clips.iter().find(|clip| clip.name == name);
        match named.or_else(|| self.clips.get(name.parse::<usize>().ok()?)) {
            Some(clip) => Ok(Some(clip)),
            None if name.is_empty() => Ok(self.clips.first()),
            None if name.eq_ignore_ascii_case("none") => Ok(None),
            None => bail!(
                "no clip is named `{}`; {}",
                shortened(name),
                suggestion(name, self.clips.iter().map(|clip| clip.name.as_str()))
            ),
        }
    }

    pub fn pose(&self, playing: Option<(&Clip, f64)>) -> Pose {
        Pose::of(self.posed_nodes(playing))
    }

    pub fn posed_nodes(&self, playing: Option<(&Clip, f64)>) -> Vec<Node> {
        let mut nodes = self.nodes.clone();
        if let Some((clip, time)) = playing {
            clip.apply(time, &mut nodes);
        }
        nodes
    }

    pub fn triangles(&self) -> usize {
        self.parts.iter().map(|part| part.mesh.given_triangles * part.instances.len()).sum()
    }

    /// How many times its most repeated mesh is drawn.
    pub fn most_instances(&self) -> usize {
        let mut counts = rustc_hash::FxHashMap::<AssetId, usize>::default();
        self.parts.iter().for_each(|part| *counts.entry(part.mesh.id).or_default() += part.instances.len());
        counts.into_values().max().unwrap_or(0)
    }

    /// Checks what an importer built, and measures it.
    pub fn finish(mut self) -> Result<Self> {
        self.parts.retain(|part| part.mesh.triangles() > 0 && !part.instances.is_empty());
        ensure!(self.triangles() > 0 || self.clips.is_empty(), OnlyClips);
        ensure!(self.triangles() > 0, "it has no triangles: only points, lines, curves or empty nodes");
        self.name_everything();
        self.drop_hidden_parts();
        check_triangle_count(self.triangles())?;
        for part in &mut self.parts {
            let geometry = &part.mesh.geometry;
            if !geometry.is_skinned() {
                part.skin.clear();
            }
            let carriers = (0..geometry.positions.len()).flat_map(|vertex| geometry.carriers(vertex));
            let last = carriers.map(|(joint, _)| joint as usize).max().unwrap_or(0);
            ensure!(
                part.skin.is_empty() || last < part.skin.len(),
                "a vertex uses joint {last}, but its skin has {}",
                part.skin.len()
            );
        }
        let pose = self.pose(None);
        ensure!(pose.world.iter().all(Mat4::is_finite), "a node's transform is NaN or infinite");
        self.bounds =
            self.parts.iter().fold(Bounds::EMPTY, |bounds, part| bounds.union(Bounds::of(pose.positions(part))));
        ensure!(self.bounds.radius().is_finite(), "its vertices end up NaN or infinite");
        Ok(self)
    }

    /// Scenes refer to things by name, so each needs one of its own.
    pub(in crate::asset) fn name_everything(&mut self) {
        make_unique(self.materials.iter_mut().map(|material| &mut material.name), "material");
        make_unique(self.clips.iter_mut().map(|clip| &mut clip.name), "clip");
        let mut uses = rustc_hash::FxHashMap::<&str, usize>::default();
        self.nodes.iter().for_each(|node| *uses.entry(&node.name).or_default() += 1);
        // A shared name matches all its nodes, so even the first needs a label of its own.
        let label = |(index, node): (usize, &Node)| match uses[&*node.name] {
            2.. if !node.name.is_empty() => format!("{} {index}", node.name),
            _ => node.name.to_string(),
        };
        let mut labels: Vec<String> = self.nodes.iter().enumerate().map(label).collect();
        make_unique(labels.iter_mut(), "node");
        for (node, label) in self.nodes.iter_mut().zip(labels) {
            let given = |target: usize| node.morph_names.get(target).filter(|it| !it.is_empty()).cloned();
            let names = (0..node.morph_weights.len()).map(|target| given(target).unwrap_or(target.to_string()));
            (node.morph_names, node.label) = (names.collect(), label.into());
        }
    }

    /// The names and labels of the nodes that have a name or a mesh, each once.
    pub fn node_names(&self) -> impl Iterator<Item = &str> {
        let with_meshes: rustc_hash::FxHashSet<usize> = self.parts.iter().map(|part| part.node).collect();
        let listed =
            self.nodes.iter().enumerate().filter(move |(at, it)| !it.name.is_empty() || with_meshes.contains(at));
        let mut seen = rustc_hash::FxHashSet::from_iter([""]);
        listed.flat_map(|(_, node)| [&*node.name, &*node.label]).filter(move |name| seen.insert(*name))
    }

    /// Present if it is a sheet's quad.
    pub fn sheet(&self) -> Option<&SpriteSheet> {
        self.materials.first()?.sheet.as_deref()
    }

    /// A sprite sheet's clips move no node, so the sheet has their lengths.
    pub fn duration_of(&self, clip: &Clip) -> f32 {
        self.sheet().map_or(clip.duration(), |sheet| sheet.clip(&clip.name).duration)
    }

    pub fn has_moving_uvs(&self) -> bool {
        self.materials.iter().any(|it| it.mtoon.as_ref().is_some_and(|it| it.motion.moves()))
    }

    pub fn used_materials(&self) -> impl Iterator<Item = &Material> {
        let used: std::collections::BTreeSet<usize> =
            self.parts.iter().flat_map(|part| &part.mesh.sections).map(|section| section.material).collect();
        used.into_iter().map(|index| &self.materials[index])
    }
}

pub(in crate::asset) fn make_unique<'a>(names: impl Iterator<Item = &'a mut String>, kind: &str) {
    let mut seen = rustc_hash::FxHashSet::default();
    for (index, name) in names.enumerate() {
        while name.is_empty() || !seen.insert(name.clone()) {
            *name = format!("{} {index}", if name.is_empty() { kind } else { name.as_str() });
        }
    }
}
