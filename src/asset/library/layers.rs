//! Finds the triplanar layers that cannot show, for lack of their masks.

use super::Library;
use crate::scene::{MaskSource, Scene};

impl Library {
    /// `scene` is dressed. A layer is named only if no object that has it has its mask.
    pub(super) fn lacking_masks(&self, scene: &Scene) -> Vec<String> {
        let mut found = std::collections::BTreeMap::<String, bool>::new();
        for object in &scene.objects {
            let Some(model) = self.model_as_set(scene, object) else { continue };
            let has_colors = model.parts.iter().any(|part| !part.mesh.geometry.colors.is_empty());
            for part in object.with_each_part() {
                let Some(triplanar) = part.triplanar.over(&scene.triplanar) else { continue };
                for (number, layer) in triplanar.layers().iter().enumerate().filter(|it| it.1.mask != MaskSource::None)
                {
                    let (is_there, cause) = match layer.vertex_channel() {
                        Some(_) => (has_colors, "the mesh has no vertex colours; paint it, or choose another mask"),
                        None => (!triplanar.mask.0.is_empty(), "triplanar.mask names no image"),
                    };
                    let warning = format!("triplanar.layer.{number} ({}) shows nowhere: {cause}", layer.title());
                    *found.entry(warning).or_default() |= is_there;
                }
            }
        }
        found.into_iter().filter(|(_, is_there)| !is_there).map(|(warning, _)| warning).collect()
    }
}
