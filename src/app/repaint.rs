//! Finds what to paint over the window's last frame to give the next.
//!
//! A software adapter is slow to paint the whole panel, and most frames change only its clock or one slider.

use std::collections::HashSet;

use egui::epaint::{Mesh, Primitive, Vertex};
use egui::{ClippedPrimitive, Rect};

/// When the changed rows add up to more than this share of the picture's height, painting everything is quicker.
const MOST_STALE_SHARE: f32 = 0.5;

/// What a frame showed. Places are in points.
#[derive(Clone)]
pub struct Shown {
    pub meshes: Vec<ClippedPrimitive>,
    /// Where the picture is, which covers all that was there.
    pub picture: Rect,
    pub pixels_per_point: f32,
}

type Triangle = [Vertex; 3];

fn mesh_of(it: &ClippedPrimitive) -> Option<&Mesh> {
    if let Primitive::Mesh(mesh) = &it.primitive { Some(mesh) } else { None }
}

fn covered_by(it: &ClippedPrimitive) -> Rect {
    mesh_of(it).map_or(it.clip_rect, |mesh| mesh.calc_bounds().intersect(it.clip_rect))
}

fn corners(mesh: &Mesh, indices: [u32; 3]) -> Triangle {
    indices.map(|index| mesh.vertices[index as usize])
}

fn bounds(triangle: &Triangle) -> Rect {
    Rect::from_points(&triangle.map(|corner| corner.pos))
}

/// The triangles that `others` has too, and those that it lacks.
fn shared_and_rest<'a>(triangles: &'a [Triangle], others: &[Triangle]) -> (Vec<&'a Triangle>, Vec<&'a Triangle>) {
    let others: HashSet<&[u8]> = others.iter().map(bytemuck::bytes_of).collect();
    triangles.iter().partition(|it| others.contains(bytemuck::bytes_of(*it)))
}

/// Where two meshes may paint differently.
fn differences(new: &ClippedPrimitive, old: &ClippedPrimitive) -> Vec<Rect> {
    let both_whole = || vec![covered_by(new), covered_by(old)];
    let (Some(new_mesh), Some(old_mesh)) = (mesh_of(new), mesh_of(old)) else { return both_whole() };
    if new.clip_rect != old.clip_rect || new_mesh.texture_id != old_mesh.texture_id {
        return both_whole();
    }
    if new_mesh == old_mesh {
        return Vec::new();
    }
    let [now, before]: [Vec<Triangle>; 2] =
        [new_mesh, old_mesh].map(|mesh| mesh.triangles().map(|it| corners(mesh, it)).collect());
    let (shared_now, added) = shared_and_rest(&now, &before);
    let (shared_before, removed) = shared_and_rest(&before, &now);
    // The same triangles blend differently in another order.
    if shared_now != shared_before {
        return both_whole();
    }
    added.into_iter().chain(removed).map(|it| bounds(it).intersect(new.clip_rect)).collect()
}

/// A mesh with only the triangles that reach an area.
fn reaching(mesh: &Mesh, area: Rect) -> Mesh {
    let triangles = mesh.triangles().map(|it| corners(mesh, it));
    let vertices: Vec<Vertex> = triangles.filter(|it| bounds(it).intersects(area)).flatten().collect();
    Mesh { indices: (0..vertices.len() as u32).collect(), vertices, texture_id: mesh.texture_id }
}

/// Joins areas that share rows, as a line of the panel's controls does.
fn bands(mut areas: Vec<Rect>) -> Vec<Rect> {
    areas.sort_by(|a, b| a.top().total_cmp(&b.top()));
    let mut bands: Vec<Rect> = Vec::new();
    for area in areas {
        match bands.last_mut().filter(|band| area.top() <= band.bottom()) {
            Some(band) => *band = band.union(area),
            None => bands.push(area),
        }
    }
    bands
}

impl Shown {
    /// What to paint over `last`, after the picture. `None` if the whole window must be painted.
    pub fn changes_since(&self, last: &Self) -> Option<Vec<ClippedPrimitive>> {
        let layout = |it: &Self| (it.picture, it.pixels_per_point, it.meshes.len());
        if layout(self) != layout(last) {
            return None;
        }
        let leaves_picture = |area: &Rect| area.is_positive() && !self.picture.contains_rect(*area);
        let pairs = self.meshes.iter().zip(&last.meshes);
        // Comparing meshes is slow, and those within the picture are painted anyway.
        let pairs = pairs.filter(|(new, old)| leaves_picture(&covered_by(new)) || leaves_picture(&covered_by(old)));
        let areas = pairs.flat_map(|(new, old)| differences(new, old)).filter(leaves_picture);
        let stale = bands(areas.map(|it| self.widened(it)).collect());
        let would_cover_picture = stale.iter().any(|band| band.intersect(self.picture).is_positive());
        let is_much = stale.iter().map(Rect::height).sum::<f32>() > MOST_STALE_SHARE * self.picture.height();
        if would_cover_picture || is_much {
            return None;
        }

        let mut changes = Vec::new();
        for band in stale {
            let mut background = Mesh::default();
            background.add_colored_rect(self.widened(band), crate::ui::BACKGROUND);
            changes.push(ClippedPrimitive { clip_rect: band, primitive: Primitive::Mesh(background) });
            changes.extend(self.within(band));
        }
        changes.extend(self.within(self.picture));
        Some(changes)
    }

    /// A crop is rounded to whole pixels, so it may lose or gain up to one.
    fn widened(&self, area: Rect) -> Rect {
        area.expand(1.0 / self.pixels_per_point)
    }

    /// The meshes, cropped to a zone and cut down to the triangles that reach it.
    fn within(&self, zone: Rect) -> impl Iterator<Item = ClippedPrimitive> {
        self.meshes.iter().filter_map(move |it| {
            let (covered, clip_rect) = (covered_by(it), it.clip_rect.intersect(zone));
            if !(clip_rect.is_positive() && covered.intersects(self.widened(zone))) {
                return None;
            }
            let primitive = match &it.primitive {
                Primitive::Mesh(mesh) if !zone.contains_rect(covered) => {
                    Primitive::Mesh(reaching(mesh, self.widened(clip_rect)))
                }
                whole => whole.clone(),
            };
            match primitive {
                // egui's renderer cannot take a mesh with no triangles.
                Primitive::Mesh(mesh) if mesh.is_empty() => None,
                _ => Some(ClippedPrimitive { clip_rect, primitive }),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use egui::{Color32, pos2, vec2};

    use super::*;

    /// Squares of 10 points, by their tops and colours, in one mesh beside the picture.
    fn shown(squares: &[(f32, Color32)]) -> Shown {
        let mut mesh = Mesh::default();
        for (top, color) in squares {
            mesh.add_colored_rect(Rect::from_min_size(pos2(5.0, *top), vec2(10.0, 10.0)), *color);
        }
        let meshes = vec![ClippedPrimitive { clip_rect: Rect::EVERYTHING, primitive: Primitive::Mesh(mesh) }];
        Shown { meshes, picture: Rect::from_min_max(pos2(50.0, 0.0), pos2(200.0, 200.0)), pixels_per_point: 1.0 }
    }

    fn repainted_rows(new: &[(f32, Color32)], old: &[(f32, Color32)]) -> Vec<(f32, f32)> {
        let changes = shown(new).changes_since(&shown(old)).unwrap();
        let mut rows: Vec<_> = changes.iter().map(|it| (it.clip_rect.top(), it.clip_rect.bottom())).collect();
        rows.dedup();
        rows
    }

    #[test]
    fn two_changes_in_one_mesh_leave_what_lies_between_them() {
        let [red, blue] = [Color32::RED, Color32::BLUE];
        let old = [(10.0, red), (50.0, red), (90.0, red)];
        assert_eq!(repainted_rows(&old, &old), []);
        assert_eq!(repainted_rows(&[(50.0, red), (90.0, blue)], &old), [(9.0, 21.0), (89.0, 101.0)]);
    }

    #[test]
    fn the_same_triangles_in_another_order_or_number_are_painted_again() {
        let [red, blue] = [(10.0, Color32::RED), (15.0, Color32::BLUE.gamma_multiply(0.5))];
        assert_eq!(repainted_rows(&[blue, red], &[red, blue]), [(9.0, 26.0)]);
        assert_eq!(repainted_rows(&[red, blue, blue], &[red, blue]), [(9.0, 26.0)]);
    }

    #[test]
    fn everything_is_painted_after_a_scroll_or_a_change_across_the_pictures_edge() {
        let column = |first: f32| shown(&[0, 1, 2, 3, 4, 5, 6, 7].map(|row| (first + 20.0 * row as f32, Color32::RED)));
        assert!(column(0.0).changes_since(&column(5.0)).is_none());
        let picture = Rect::from_min_max(pos2(10.0, 0.0), pos2(200.0, 200.0));
        let [new, old] = [10.0, 12.0].map(|top| Shown { picture, ..shown(&[(top, Color32::RED)]) });
        assert!(new.changes_since(&old).is_none());
    }
}
