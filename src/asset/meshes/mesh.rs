//! Triangle meshes, checked and made ready to draw.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::geometry::{Geometry, check_triangle_count};
use super::normals;
use super::reach::Reach;
use super::t_junctions::Junctions;
use super::winding;
use crate::asset::{AssetId, parcel};

/// The triangles of a mesh that share a material.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Section {
    pub indices: Range<u32>,
    /// No two sections share a vertex.
    pub vertices: Range<usize>,
    pub material: usize,
    /// Its normals are those of its triangles, however a skin or a morph target bends them.
    pub is_faceted: bool,
    pub reach: Reach,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mesh {
    pub id: AssetId,
    /// Shared with the meshes that differ from it only in shading normals and paint.
    pub shape: AssetId,
    pub geometry: Geometry,
    /// How many it had before its T-junctions were mended.
    pub given_triangles: usize,
    pub sections: Vec<Section>,
    /// For each vertex, the first vertex at the same position.
    #[serde(with = "parcel::plain")]
    pub weld: Vec<u32>,
    /// The normals that a hull is pushed along. They agree across materials and hard edges.
    #[serde(with = "parcel::plain")]
    pub welded_normals: Vec<Vec3>,
    /// Set when the file does not say which side shows, and the mesh has no inside to hide its back faces.
    pub two_sided: bool,
    /// Most faces have a twin on their back, so their welded normals cancel and a hull parts at hard edges.
    pub is_doubled: bool,
    /// Some edge has a face on one side only, so a hull has nothing behind that face to show.
    pub is_open: bool,
    /// It is known to be one closed solid with no hollow, so no face hides another that looks the same way.
    pub is_convex: bool,
}

impl Mesh {
    /// Missing normals are made smooth across edges that turn by less than `crease_degrees`.
    pub fn new(pieces: Vec<(Geometry, usize)>, crease_degrees: f32) -> Result<Arc<Self>> {
        Self::mended(pieces, crease_degrees).map(Self::finished)
    }

    /// For formats whose winding cannot be trusted: an inside-out solid is turned, and an open mesh shows both sides.
    pub fn turned_outward(pieces: Vec<(Geometry, usize)>, crease_degrees: f32) -> Result<Arc<Self>> {
        let mut mesh = Self::mended(pieces, crease_degrees)?;
        let Geometry { positions, indices, normals, .. } = &mut mesh.geometry;
        let outcome = winding::turn_outward(positions, indices, &mesh.weld);
        if outcome.has_turned {
            let unwelded: Vec<u32> = (0..positions.len() as u32).collect();
            for (normal, of_faces) in normals.iter_mut().zip(normals::welded_normals(positions, indices, &unwelded)) {
                *normal *= normal.dot(of_faces).signum();
            }
        }
        Ok(Self { two_sided: outcome.is_open, ..mesh }.finished())
    }

    /// The junctions of a mesh that bends stay, since a new vertex would not move as its neighbour does.
    fn mended(pieces: Vec<(Geometry, usize)>, crease_degrees: f32) -> Result<Self> {
        let mesh = Self::joined(pieces, crease_degrees)?;
        let junctions = (!mesh.geometry.bends()).then(|| Junctions::of(&mesh.geometry, &mesh.weld));
        let Some(junctions) = junctions.flatten() else { return Ok(mesh) };
        let pieces = mesh.sections.iter().enumerate().map(|(number, section)| {
            let (first, last) = (section.vertices.start as u32, section.vertices.end as u32);
            let indices = mesh.triangles_of(number).as_flattened().iter().map(|it| it - first).collect();
            let piece = mesh.geometry.gather(&Vec::from_iter(first..last), indices);
            (junctions.mend(piece, section.indices.start as usize / 3), section.material)
        });
        Ok(Self { given_triangles: mesh.given_triangles, ..Self::joined(pieces.collect(), crease_degrees)? })
    }

    fn joined(pieces: Vec<(Geometry, usize)>, crease_degrees: f32) -> Result<Self> {
        let (mut geometry, mut sections) = (Geometry::default(), Vec::new());
        for (piece, material) in pieces.into_iter().filter(|(piece, _)| !piece.indices.is_empty()) {
            piece.check()?;
            let mut piece = piece.without_unused_vertices();
            let is_faceted = piece.bends() && piece.normals.is_empty() && crease_degrees == 0.0;
            if piece.normals.is_empty() {
                piece = normals::with_generated_normals(&piece, crease_degrees);
            }
            let (start, reach) = (geometry.indices.len() as u32, Reach::of(&piece));
            let vertices = geometry.positions.len()..geometry.positions.len() + piece.positions.len();
            geometry.append(piece);
            check_triangle_count(geometry.indices.len() / 3)?;
            sections.push(Section {
                indices: start..geometry.indices.len() as u32,
                vertices,
                material,
                is_faceted,
                reach,
            });
        }
        let weld = normals::weld(&geometry.positions);
        Ok(Self {
            id: AssetId::fresh(),
            shape: AssetId::fresh(),
            given_triangles: geometry.indices.len() / 3,
            geometry,
            sections,
            weld,
            welded_normals: Vec::new(),
            two_sided: false,
            is_doubled: false,
            is_open: false,
            is_convex: false,
        })
    }

    fn finished(mut self) -> Arc<Self> {
        let geometry = &mut self.geometry;
        let mut welded_normals = normals::welded_normals(&geometry.positions, &geometry.indices, &self.weld);
        let is_doubled = welded_normals.iter().filter(|it| **it == Vec3::ZERO).count() * 2 > welded_normals.len();
        for (normal, welded) in geometry.normals.iter_mut().zip(&mut welded_normals) {
            *normal = normal.normalize_or(welded.normalize_or(Vec3::Y));
            *welded = welded.normalize_or(*normal);
        }
        let is_open = self.has_open_edges();
        Arc::new(Self { welded_normals, is_doubled, is_open, is_convex: !is_open && self.has_no_hollow(), ..self })
    }

    /// Of a closed mesh. A large one is not looked at.
    fn has_no_hollow(&self) -> bool {
        const MOST_TRIANGLES: usize = 20_000;
        if self.geometry.bends() || self.triangles() > MOST_TRIANGLES {
            return false;
        }
        let welded = self.geometry.indices.as_chunks::<3>().0.iter().map(|it| it.map(|at| self.weld[at as usize]));
        let whole = welded.filter(|[a, b, c]| a != b && b != c && c != a);
        let far_corners = FxHashMap::from_iter(whole.flat_map(|[a, b, c]| [((a, b), c), ((b, c), a), ((c, a), b)]));
        let bends_away = |(&(a, b), own): (&(u32, u32), &u32)| {
            let far = far_corners.get(&(b, a)).unwrap_or(own);
            let [a, b, own, far] = [a, b, *own, *far].map(|it| self.geometry.positions[it as usize]);
            (b - a).cross(own - a).normalize_or_zero().dot((far - a).normalize_or_zero()) < 1e-3
        };
        // Euler's formula holds for one shell alone.
        let vertices = self.weld.iter().zip(0..).filter(|(first, own)| **first == *own).count();
        vertices == far_corners.len() / 6 + 2 && far_corners.iter().all(bends_away)
    }

    /// On a closed mesh each edge is run once each way, so a hash of one way less a hash of the other sums to zero.
    fn has_open_edges(&self) -> bool {
        let hash = |from: u32, to: u32| FxBuildHasher.hash_one(u64::from(from) << 32 | u64::from(to)).wrapping_pow(3);
        let triangles = self.geometry.indices.as_chunks::<3>().0.iter();
        let welded = triangles.map(|corners| corners.map(|vertex| self.weld[vertex as usize]));
        let edges = welded.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
        edges.fold(0, |sum: u64, (from, to)| sum.wrapping_add(hash(from, to)).wrapping_sub(hash(to, from))) != 0
    }

    pub fn triangles(&self) -> usize {
        self.geometry.indices.len() / 3
    }

    pub fn triangles_of(&self, section: usize) -> &[[u32; 3]] {
        let indices = &self.sections[section].indices;
        self.geometry.indices[indices.start as usize..indices.end as usize].as_chunks().0
    }

    /// What the position, normal and welded normal gain from one target, for each vertex where any of them changes.
    pub fn morph_gains(&self, target: usize) -> Vec<(u32, [Vec3; 3])> {
        let (geometry, morph) = (&self.geometry, &self.geometry.morphs[target]);
        let mut gains = vec![[Vec3::ZERO; 3]; geometry.positions.len()];
        let mut moved = geometry.positions.clone();
        for it in &morph.moves {
            gains[it.vertex as usize] = [it.position, it.normal, Vec3::ZERO];
            moved[it.vertex as usize] += it.position;
        }
        // A welded normal turns only beside a triangle that moves, and depends only on the triangles around it.
        let (triangles, weld) =
            (geometry.indices.as_chunks::<3>().0, |vertex: &u32| self.weld[*vertex as usize] as usize);
        let mut turns = vec![false; gains.len()];
        for triangle in triangles.iter().filter(|it| it.iter().any(|vertex| gains[*vertex as usize][0] != Vec3::ZERO)) {
            triangle.iter().for_each(|vertex| turns[weld(vertex)] = true);
        }
        let around = triangles.iter().filter(|it| it.iter().any(|vertex| turns[weld(vertex)]));
        let welded = normals::welded_normals(&moved, &around.flatten().copied().collect::<Vec<u32>>(), &self.weld);
        for (vertex, gain) in gains.iter_mut().enumerate().filter(|(vertex, _)| turns[self.weld[*vertex] as usize]) {
            let rest = self.welded_normals[vertex];
            gain[2] = welded[vertex].normalize_or(rest) - rest;
            if !morph.has_normals {
                gain[1] = gain[2];
            }
        }
        (0..).zip(gains).filter(|(_, gain)| *gain != [Vec3::ZERO; 3]).collect()
    }
}
