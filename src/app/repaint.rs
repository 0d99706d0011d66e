//! Finds the least that must be painted over the window's last frame to give the next.
//!
//! A software adapter takes a fifth of a draft's time to paint the panel, of which only the clock changes.

use egui::epaint::{Mesh, Primitive};
use egui::{ClippedPrimitive, Rect};

/// What a frame showed. Places are in points.
#[derive(Clone)]
pub struct Shown {
    pub meshes: Vec<ClippedPrimitive>,
    /// Where the picture is, which covers all that was there.
    pub picture: Rect,
    pub pixels_per_point: f32,
}

fn mesh_of(it: &ClippedPrimitive) -> Option<&Mesh> {
    if let Primitive::Mesh(mesh) = &it.primitive { Some(mesh) } else { None }
}

fn covered_by(it: &ClippedPrimitive) -> Rect {
    mesh_of(it).map_or(it.clip_rect, |mesh| mesh.calc_bounds().intersect(it.clip_rect))
}

impl Shown {
    /// What to paint over `last`, after the picture. `None` if the whole window must be painted.
    pub fn changes_since(&self, last: &Self) -> Option<Vec<ClippedPrimitive>> {
        let layout = |it: &Self| (it.picture, it.pixels_per_point, it.meshes.len());
        if layout(self) != layout(last) {
            return None;
        }
        let pairs = self.meshes.iter().zip(&last.meshes);
        let differing = pairs.filter(|(new, old)| (new.clip_rect, mesh_of(new)) != (old.clip_rect, mesh_of(old)));
        let areas = differing.flat_map(|(new, old)| [covered_by(new), covered_by(old)]);
        let stale =
            areas.filter(|it| it.is_positive() && !self.picture.contains_rect(*it)).fold(Rect::NOTHING, Rect::union);
        // A rectangle is rounded to whole pixels, and must still hold all that it did.
        let stale = stale.expand(1.0 / self.pixels_per_point);
        if stale.intersect(self.picture).is_positive() {
            return None;
        }

        let mut background = Mesh::default();
        background.add_colored_rect(stale.expand(2.0), crate::ui::BACKGROUND);
        let background = ClippedPrimitive { clip_rect: stale, primitive: Primitive::Mesh(background) };
        let mut changes = Vec::from_iter(stale.is_positive().then_some(background));
        for zone in [stale, self.picture] {
            let within = self.meshes.iter().filter(|it| covered_by(it).intersect(zone).is_positive());
            changes.extend(within.map(|it| ClippedPrimitive { clip_rect: it.clip_rect.intersect(zone), ..it.clone() }));
        }
        Some(changes)
    }
}
