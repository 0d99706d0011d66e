//! Changes that a scene makes to a model's vertices: painted widths and masks, and normals bent toward a sphere.
//! They are made at rest, so that a skin carries them along and any engine can take them.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat3, Vec3, Vec4};
use rayon::prelude::*;

use super::parts::{self, Matches};
use crate::asset::{AssetId, Bounds, Mesh, Model, Part, Pose};
use crate::scene::{Canvas, Dab, Object, Paint, Scene, Shading};

/// Vertices that follow each other tend to lie together, so a dab is tried on a run's box first.
const RUN: usize = 256;

/// Some of a model's surfaces, and how far their normals lean toward those of one sphere around them all.
#[derive(Clone, PartialEq)]
pub struct Bend {
    /// By part and section.
    surfaces: Vec<(usize, usize)>,
    share: f32,
    offset: Vec3,
}

/// The surfaces that one rule bends share a sphere, as do those that the object or the scene bends.
pub fn bends(scene: &Scene, object: &Object, model: &Model) -> Vec<Bend> {
    if object.with_each_part().all(|it| it.toon_over(&scene.toon).sphere == 0.0) {
        return Vec::new();
    }
    let (matches, mut bends) = (Matches::new(object, model), BTreeMap::new());
    for (surface, node, material) in parts::surfaces(model) {
        let applied = matches.at(node, material);
        let own = object.for_part(&model.materials[material].name, &parts::rules_of(&applied));
        let toon = own.toon_over(&scene.toon);
        if own.visible && own.shading == Shading::Toon && toon.sphere > 0.0 {
            let rule = applied.iter().rfind(|it| it.rule.settings.toon.gives("sphere"));
            // Each node that a rule chooses has a sphere of its own, as each of many leafy branches needs.
            let owner = rule.map(|it| (it.number, (!it.rule.settings.node.is_empty()).then_some(it.node)));
            let bend = Bend { surfaces: Vec::new(), share: toon.sphere, offset: toon.sphere_offset };
            bends
                .entry((owner, toon.sphere_offset.to_array().map(f32::to_bits)))
                .or_insert(bend)
                .surfaces
                .push(surface);
        }
    }
    bends.into_values().collect()
}

fn at_rest(rest: &Pose, part: &Part) -> Vec<Vec3> {
    let matrix = rest.vertex_matrices(part);
    part.mesh
        .geometry
        .positions
        .par_iter()
        .enumerate()
        .map(|(vertex, it)| matrix(vertex).transform_point3(*it))
        .collect()
}

/// The part's mesh, as a copy of its own.
fn edited(part: &mut Part) -> &mut Mesh {
    let mesh = Arc::make_mut(&mut part.mesh);
    mesh.id = AssetId::fresh();
    mesh
}

impl Model {
    pub(in crate::asset) fn with_bent_normals(&self, bends: &[Bend]) -> Self {
        let (mut model, rest) = (self.derived(), self.pose(None));
        let places: Vec<Vec<Vec3>> = self.parts.iter().map(|part| at_rest(&rest, part)).collect();
        let vertices = |part: usize, section: usize| self.parts[part].mesh.sections[section].vertices.clone();
        for Bend { surfaces, share, offset } in bends {
            let all = surfaces.iter().flat_map(|(part, section)| &places[*part][vertices(*part, *section)]);
            let centre = Bounds::of(all.copied()).centre() + *offset;
            for &(part, section) in surfaces {
                let (matrix, mesh) = (rest.vertex_matrices(&self.parts[part]), edited(&mut model.parts[part]));
                mesh.sections[section].is_faceted = false;
                for vertex in vertices(part, section) {
                    // A normal is carried by the inverse transpose, so the transpose carries one back.
                    let round = Mat3::from_mat4(matrix(vertex)).transpose() * (places[part][vertex] - centre);
                    let normal = &mut mesh.geometry.normals[vertex];
                    *normal = normal.lerp(round.normalize_or(*normal), *share).normalize_or(*normal);
                }
            }
        }
        model
    }

    pub(in crate::asset) fn with_paint(&self, canvas: Canvas, paint: &Paint) -> Self {
        let (mut model, rest) = (self.derived(), self.pose(None));
        let dabs: Vec<Dab> = paint.0.iter().map(|dab| Dab { centre: self.turn * dab.centre, ..*dab }).collect();
        for part in &mut model.parts {
            let places = at_rest(&rest, part);
            let Canvas::Channel(channel) = canvas else {
                let widths = painted(vec![1.0; places.len()], &places, &dabs);
                if widths.iter().any(|width| *width != 1.0) {
                    edited(part).geometry.widths = widths;
                }
                continue;
            };
            // On a mesh with no colours, no layer shows until it is painted.
            let colors = &mut edited(part).geometry.colors;
            colors.resize(places.len(), Vec4::ZERO);
            let values = painted(colors.iter().map(|it| it[channel]).collect(), &places, &dabs);
            colors.iter_mut().zip(values).for_each(|(color, value)| color[channel] = value.min(1.0));
        }
        model
    }
}

fn painted(mut values: Vec<f32>, places: &[Vec3], dabs: &[Dab]) -> Vec<f32> {
    values.par_chunks_mut(RUN).zip(places.par_chunks(RUN)).for_each(|(values, places)| {
        let bounds = Bounds::of(places.iter().copied());
        for dab in dabs.iter().filter(|dab| bounds.swept(Bounds::at(-dab.centre)).nearest() < dab.radius) {
            let within = values.iter_mut().zip(places).filter(|(_, place)| place.distance(dab.centre) < dab.radius);
            within.for_each(|(value, place)| *value = dab.over(*value, *place));
        }
    });
    values
}
