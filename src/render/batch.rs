//! Gathers parts into batches, and culls them. Everything with the same triangles and material is one draw.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use glam::{Mat4, Vec3};
use rustc_hash::{FxHashMap, FxHasher};

use super::look::Look;
use super::variant::Texels;
use crate::asset::{Bounds, Cluster, Mesh, Slot};
use crate::stage::{Form, Line, Material, Part, Placement, is_in_view};

/// Past this many, a part's copies are put in order cell by cell.
pub const MAX_ORDERED_COPIES: usize = 1024;

/// If no more than this many are in the cells that may show, each is culled by itself.
const MAX_CULLED_COPIES: usize = 512;

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub part: &'a Part,
    pub placement: &'a Placement,
    /// What a mask shows where the member is.
    pub id: u32,
}

pub struct Batch<'a> {
    /// The first member's, which stands for all in everything but place.
    pub part: &'a Part,
    pub look: Look<'a>,
    /// A scattered batch has one, and an instance for each copy.
    pub members: Vec<Member<'a>>,
    /// Where its members start among the frame's placements.
    pub first_placement: u32,
}

/// Some instances of a batch, and a box around their surfaces.
pub struct Piece {
    pub object: usize,
    pub instances: Range<u32>,
    pub bounds: Bounds,
    /// What it is put in order by.
    pub middle: Vec3,
}

/// Equal for placements that one draw can serve.
struct Key<'a> {
    part: &'a Part,
    is_mirrored: bool,
    /// Of the material's numbers. Floats have no hash of their own.
    fingerprint: u64,
}

impl PartialEq for Key<'_> {
    fn eq(&self, other: &Self) -> bool {
        let (own, theirs) = (self.part, other.part);
        let has_same_triangles = own.mesh.id == theirs.mesh.id && own.section == theirs.section;
        let has_same_shape = own.deformation == theirs.deformation && self.is_mirrored == other.is_mirrored;
        has_same_triangles
            && has_same_shape
            && own.form == theirs.form
            && (own.fade, own.radius, own.pivot.is_some()) == (theirs.fade, theirs.radius, theirs.pivot.is_some())
            && own.face == theirs.face
            && own.material == theirs.material
    }
}

impl Eq for Key<'_> {}

impl Hash for Key<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Part { mesh, section, deformation, material, .. } = self.part;
        (mesh.id, section, deformation, self.fingerprint, material.map(Slot::Base).map(|it| it.image.id)).hash(state);
    }
}

/// `parts` come with their ids.
pub fn gather<'a>(parts: impl Iterator<Item = (&'a Part, u32)>, look: impl Fn(&'a Part) -> Look<'a>) -> Vec<Batch<'a>> {
    let (mut groups, mut places) = (Vec::<Vec<Member<'a>>>::new(), FxHashMap::default());
    for (part, id) in parts {
        let mut hasher = FxHasher::default();
        part.material.fingerprint().for_each(|bits| hasher.write_u32(bits));
        let fingerprint = hasher.finish();
        for placement in &part.placements {
            let key = Key { part, is_mirrored: placement.is_mirrored, fingerprint };
            let place = if part.copies.is_some() { groups.len() } else { *places.entry(key).or_insert(groups.len()) };
            if place == groups.len() {
                groups.push(Vec::new());
            }
            groups[place].push(Member { part, placement, id });
        }
    }
    let mut placed = 0;
    let batch = |members: Vec<Member<'a>>| {
        let (part, first_placement) = (members[0].part, placed);
        placed += members.len() as u32;
        let mut look = look(part);
        look.variant.sole = members.len() == 1;
        look.surface.inputs.set(
            "toon_span",
            members.chunk_by(|a, b| std::ptr::eq(a.part, b.part)).map(|it| it[0].part.span()).fold(0.0, f32::max),
        );
        Batch { part, look, members, first_placement }
    };
    groups.into_iter().map(batch).collect()
}

impl<'a> Member<'a> {
    /// The copies whose offsets are within `offsets`, if any of them may show.
    fn piece(&self, instances: Range<u32>, offsets: Bounds, clip_from_world: Mat4) -> Option<Piece> {
        let (part, bounds) = (self.part, self.placement.bounds.swept(offsets));
        // A mesh gives way to its impostor by the distance to its origin.
        let origins = offsets.swept(Bounds::at(self.placement.world_from_object.w_axis.truncate()));
        let has_given_way = part.form == Form::Mesh && part.fade.is_some_and(|fade| origins.nearest() >= fade.y);
        let middle = self.placement.shared_middle.map_or(bounds.centre(), |it| it + offsets.centre());
        (!has_given_way && is_in_view(part.with_line(bounds), clip_from_world)).then_some(Piece {
            object: part.object,
            instances,
            bounds,
            middle,
        })
    }
}

impl<'a> Batch<'a> {
    pub fn material(&self) -> &'a Material {
        &self.part.material
    }

    /// Whose vertices are drawn.
    pub fn mesh(&self) -> &Mesh {
        self.look.trimmed.as_ref().unwrap_or(&self.part.mesh)
    }

    pub fn line(&self) -> Option<&'a Line> {
        self.part.material.line.as_ref()
    }

    pub fn is_impostor(&self) -> bool {
        matches!(self.part.form, Form::Impostor { .. })
    }

    pub fn culled_face(&self) -> Option<wgpu::Face> {
        (!self.material().two_sided).then_some(wgpu::Face::Back)
    }

    /// How much of it hides what is behind, if any may.
    pub fn solid_texels(&self) -> Option<Texels> {
        match self.material() {
            it if !it.is_translucent() => Some(Texels::All),
            it => (it.may_be_solid() && self.part.form == Form::Mesh).then_some(Texels::Solid),
        }
    }

    /// The rest of one that is translucent.
    pub fn translucent_texels(&self) -> Texels {
        if self.solid_texels() == Some(Texels::Solid) { Texels::Translucent } else { Texels::All }
    }

    pub fn is_mirrored(&self) -> bool {
        self.members[0].placement.is_mirrored
    }

    /// What may show through a projection: each member, or each cell of copies.
    fn coarse_pieces(&self, clip_from_world: Mat4) -> Vec<Piece> {
        let Some(copies) = &self.part.copies else {
            let members = self.members.iter().zip(self.first_placement..);
            return members
                .filter_map(|(it, at)| it.piece(at..at + 1, Bounds::at(Vec3::ZERO), clip_from_world))
                .collect();
        };
        let cells = copies.cells.iter();
        cells.filter_map(|cell| self.members[0].piece(cell.points.clone(), cell.bounds, clip_from_world)).collect()
    }

    /// The same, but copy by copy where there are few enough to draw one at a time.
    pub fn pieces(&self, clip_from_world: Mat4) -> Vec<Piece> {
        let coarse = self.coarse_pieces(clip_from_world);
        let are_few = self.part.copies.as_ref().is_some_and(|it| it.offsets.len() <= MAX_ORDERED_COPIES);
        if are_few { self.copies_in(&coarse, clip_from_world) } else { coarse }
    }

    /// Each copy that may show, of those in some cells.
    fn copies_in(&self, cells: &[Piece], clip_from_world: Mat4) -> Vec<Piece> {
        let offsets = self.part.copies.as_ref().map_or(&[][..], |it| &it.offsets);
        let copy = |at: u32| self.members[0].piece(at..at + 1, Bounds::at(offsets[at as usize]), clip_from_world);
        cells.iter().flat_map(|cell| cell.instances.clone()).filter_map(copy).collect()
    }

    /// Whether it is one large mesh that stands where its vertices say, and whose triangles may come in any order.
    pub fn can_cull_by_clusters(&self) -> bool {
        let (part, material) = (self.part, self.material());
        let is_moved = part.deformation.is_some()
            || material.facing.turns()
            || material.turn
            || material.vary > 0.0
            || material.flatten > 0.0;
        let is_alone = self.members.len() == 1 && part.copies.is_none();
        is_alone && !is_moved && !material.is_translucent() && part.mesh.is_worth_cutting(part.section)
    }

    /// The indices of the `clusters` that may show through a projection, and whose bounds the viewer `takes`.
    pub fn indices<'r>(
        &self,
        clusters: impl Iterator<Item = &'r Cluster>,
        clip_from_world: Mat4,
        takes: impl Fn(Bounds) -> bool,
    ) -> Vec<Range<u32>> {
        let placement = self.members[0].placement;
        let world_from_mesh = placement.world_from_mesh();
        let may_show = |cluster: &&Cluster| {
            let bounds = cluster.bounds.transformed(world_from_mesh);
            is_in_view(self.part.with_line(bounds), clip_from_world) && takes(bounds)
        };
        joined(clusters.filter(may_show).map(|cluster| cluster.indices.clone()))
    }

    /// The ranges of instances that may show through a projection, and whose bounds the viewer `takes`.
    pub fn instances(&self, clip_from_world: Mat4, takes: impl Fn(Bounds) -> bool) -> Vec<Range<u32>> {
        let mut pieces = self.coarse_pieces(clip_from_world);
        let is_needed = |piece: &Piece| takes(piece.bounds);
        pieces.retain(is_needed);
        let count: usize = pieces.iter().map(|it| it.instances.len()).sum();
        if self.part.copies.is_some() && count <= MAX_CULLED_COPIES {
            pieces = self.copies_in(&pieces, clip_from_world);
            pieces.retain(is_needed);
        }
        joined(pieces.into_iter().map(|piece| piece.instances))
    }
}

/// Each range that starts where the last one ends is added to that one.
fn joined(ranges: impl Iterator<Item = Range<u32>>) -> Vec<Range<u32>> {
    let mut joined: Vec<Range<u32>> = Vec::new();
    for range in ranges {
        match joined.last_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ => joined.push(range),
        }
    }
    joined
}
