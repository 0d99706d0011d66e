//! A part: the triangles of a model that share a material, and where they are.

use std::sync::Arc;

use glam::{DAffine3, Mat4, Vec2, Vec3};

use super::face::Face;
use super::frame::Length;
use super::line::{HardEdges, Line};
use super::material::Material;
use crate::asset::scatter::Points;
use crate::asset::{Bounds, Mesh, Strips};
use crate::scene::{Alpha, OutlineMode};

/// What something on the stage came from, by its place in the scene's lists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Thing {
    Object { index: usize, node: usize, material: usize },
    Emitter(usize),
    Beam(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Mesh,
    /// A translucent quad, which is sorted and drawn with the particles. Its mesh serves its line and picking.
    Sprite,
    /// A quad that shows one of the stage's bakes.
    Impostor {
        bake: usize,
        is_flat: bool,
        parallax: bool,
    },
    /// It is drawn only into the mask of the selection.
    Highlight,
}

#[derive(Clone)]
pub struct Part {
    /// The object's place in the scene, and the places of its mesh, its node and its material in its model.
    pub object: usize,
    pub number: usize,
    pub node: usize,
    pub material_number: usize,
    pub form: Form,
    pub mesh: Arc<Mesh>,
    pub section: usize,
    /// Which of the stage's deformations poses the mesh.
    pub deformation: Option<usize>,
    pub material: Material,
    /// Present if it is shaded as one.
    pub face: Option<Face>,
    /// The node that it turns about, if it is a billboard by itself.
    pub pivot: Option<usize>,
    /// Where its object is in the world, whatever the eye.
    pub whereabouts: DAffine3,
    pub placements: Vec<Placement>,
    /// Each placement is drawn at each of these offsets.
    pub copies: Option<Arc<Points>>,
    /// The distances between which a mesh gives way to its impostor.
    pub fade: Option<Vec2>,
    /// Of the whole model at rest, before its scale.
    pub radius: f32,
    /// How far the line may lie outside a placement's bounds.
    pub line_reach: Length,
}

#[derive(Clone)]
pub struct Placement {
    pub world_from_object: Mat4,
    /// For a billboard with a pivot, to that node's frame.
    pub object_from_mesh: Mat4,
    /// Where that frame is in the object.
    pub anchor: Vec3,
    /// What it is put in order by, if its model's layers have an order of their own and so must stay together.
    pub shared_middle: Option<Vec3>,
    /// To the rest pose in metres, to which object-space triplanar mapping is fixed.
    pub rest_from_mesh: Mat4,
    /// The object's, with its signs.
    pub scale: Vec3,
    pub is_mirrored: bool,
    /// Of the posed section, in the mesh's space.
    pub own_bounds: Bounds,
    /// Holds one copy's surface as it is posed, whichever way a billboard or a copy turns.
    pub bounds: Bounds,
}

impl Placement {
    pub fn world_from_mesh(&self) -> Mat4 {
        self.world_from_object * self.object_from_mesh
    }
}

/// How much a transform stretches each axis.
pub fn axis_lengths(matrix: Mat4) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| matrix.col(axis).length()))
}

/// Whether a signed scale turns a shape inside out.
pub fn mirrors(scale: Vec3) -> bool {
    scale.signum().element_product() < 0.0
}

impl Part {
    /// Whether one of its faces can lie in front of another that looks the same way.
    pub fn may_hide_itself(&self) -> bool {
        !(self.is_flat() || self.mesh.is_convex)
    }

    fn is_flat(&self) -> bool {
        self.placements.iter().all(|it| it.own_bounds.size().min_element() == 0.0)
    }

    /// Holds every copy of a placement, without its line.
    pub fn bounds_of(&self, placement: &Placement) -> Bounds {
        self.copies.as_ref().map_or(placement.bounds, |copies| placement.bounds.swept(copies.bounds))
    }

    pub fn bounds(&self) -> Bounds {
        self.placements.iter().map(|it| self.bounds_of(it)).fold(Bounds::EMPTY, Bounds::union)
    }

    /// The width of its whole model, as it is placed.
    pub fn span(&self) -> f32 {
        let scale = self.placements.iter().map(|it| it.scale.abs().max_element()).fold(0.0, f32::max);
        2.0 * self.radius * scale * (1.0 + self.material.vary)
    }

    /// Its line, unless that follows the holes of a cut-out, and whether that has an exact width in pixels.
    /// A hull that takes a flood's place has.
    fn solid_line(&self) -> Option<(&Line, bool)> {
        let line =
            self.material.line.as_ref().filter(|it| self.material.own_alpha() != Alpha::Cutout && !it.has_edges())?;
        Some((line, line.mode == OutlineMode::Pixels || line.is_flood()))
    }

    /// The edges along which its hull is completed, if any.
    pub fn strips(&self) -> Option<Strips> {
        let (line, is_exact) = self.solid_line()?;
        let is_card = || self.is_flat() && (self.mesh.is_open || self.mesh.is_doubled);
        let has_strips =
            line.hard_edges == HardEdges::Strips || (line.hard_edges == HardEdges::StripsOnCards && is_card());
        self.mesh.strips_needed(is_exact || line.wobbles()).filter(|_| has_strips)
    }

    /// A line blends where it may be under a pixel wide, since it fades there.
    pub fn line_blending(&self, line: &Line) -> Alpha {
        let may_thin = !self.mesh.geometry.widths.is_empty() || line.may_thin();
        if may_thin || self.material.is_translucent() { Alpha::Blend } else { Alpha::Opaque }
    }

    pub fn has_miters(&self) -> bool {
        let is_wanted =
            self.solid_line().is_some_and(|(line, is_exact)| is_exact && line.hard_edges != HardEdges::Nothing);
        is_wanted && self.strips().is_none() && !self.mesh.is_doubled
    }

    /// Makes room for the line around a box that holds some of the part.
    pub fn with_line(&self, bounds: Bounds) -> Bounds {
        bounds.grown(self.line_reach.at(bounds.farthest()))
    }
}
