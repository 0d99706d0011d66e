//! How a part is drawn: the materials of its surface and its line, and the workbench's own switches for it.

use std::sync::Arc;

use super::atlas::Atlas;
use super::material::GpuMaterial;
use super::resources::Resources;
use super::variant::Variant;
use crate::asset::{Mesh, Slot, TextureUse};
use crate::gpu::Recipe;
use crate::scene::Alpha;
use crate::stage::{Form, Inputs, Part, Stage};

/// Finding the edges in a larger image would hold up a slider that moves its cutoff.
const MOST_TRIMMED_TEXELS: u32 = 1024 * 1024;

pub struct Look<'a> {
    pub surface: GpuMaterial<'a>,
    pub line: Option<GpuMaterial<'a>>,
    pub variant: Variant,
    /// What is drawn in place of a cut-out's whole quad.
    pub trimmed: Option<Arc<Mesh>>,
}

impl<'a> Look<'a> {
    /// `adjust` may change the inputs of its surface.
    pub fn new(resources: Resources<'_>, stage: &Stage, part: &'a Part, adjust: impl FnOnce(&mut Inputs<'a>)) -> Self {
        let (material, picture) = (&part.material, Variant::of_picture(stage));
        let mut surface = Inputs::of_surface(part, true);
        let mut line = material.line.as_ref().filter(|it| it.has_geometry()).map(|it| Inputs::of_outline(part, it));
        adjust(&mut surface);
        if !resources.can_pull(&part.mesh) {
            ["HAS_TANGENTS", "IS_PAINTED"].into_iter().for_each(|name| surface.set(name, false));
            line.iter_mut()
                .for_each(|it| ["IS_PAINTED", "HAS_MITERS"].into_iter().for_each(|name| it.set(name, false)));
        }
        let is_impostor = matches!(part.form, Form::Impostor { .. });
        Self {
            surface: GpuMaterial::new(resources, stage, surface),
            line: line.map(|it| GpuMaterial::new(resources, stage, it)),
            variant: Variant {
                ssao: picture.ssao && !is_impostor && (material.faded.is_none() || material.is_nearly_solid()),
                coarse_shadows: is_impostor,
                knows_silhouettes: part.form == Form::Mesh && material.has_pixel_rim() && material.has_solid_texels(),
                scattered: part.copies.is_some(),
                centroid_uvs: material.map(Slot::Base).is_some_and(|it| it.nearest),
                ..picture
            },
            trimmed: trimmed(resources, stage, part),
        }
    }

    pub fn material_for(&self, recipe: &Recipe) -> &GpuMaterial<'a> {
        self.line.as_ref().filter(|_| recipe.shader.shader == "hull").unwrap_or(&self.surface)
    }

    /// With its baked views, if it is an impostor.
    pub fn in_picture(resources: Resources<'_>, stage: &Stage, part: &'a Part, atlases: &[Arc<Atlas>]) -> Self {
        Self::new(resources, stage, part, |inputs| {
            if let Form::Impostor { bake, .. } = part.form {
                atlases[bake].give_to(inputs, &stage.bakes[bake], &part.material);
            }
        })
    }
}

/// Only where the image lies once on the quad, and nothing shows the quad's own edges.
fn trimmed(resources: Resources<'_>, stage: &Stage, part: &Part) -> Option<Arc<Mesh>> {
    let (material, region) = (&part.material, &part.material.region);
    let map = material.map(Slot::Base).filter(|map| **map == TextureUse::clamped(map.image.clone()))?;
    let is_quick = map.image.pixels.width() * map.image.pixels.height() <= MOST_TRIMMED_TEXELS;
    let lies_once =
        !(material.directional.is_some() || region.repeats() || region.is_flipbook() || material.motion.moves());
    let shows_edges = material.line.is_some() || stage.overlay.wireframe;
    let is_card = part.form == Form::Mesh && part.deformation.is_none() && part.mesh.is_plain_quad();
    (material.alpha == Alpha::Cutout && is_quick && is_card && lies_once && !shows_edges)
        .then(|| resources.trimmed(&part.mesh, &map.image, material.cutoff_byte()))
}
