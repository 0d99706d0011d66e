//! Saves the shadows of a scene's faces as face maps, for painting.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use image::ImageFormat;

use super::Shot;
use crate::files;
use crate::render::Renderer;
use crate::stage::{Frame, Part, Purpose, Stage};

/// One for each material that has `toon.face`. Each gets a new name, since an earlier one may have been painted on.
pub async fn save_face_maps(renderer: &Renderer, shot: &Shot<'_>, folder: &Path) -> Result<Vec<PathBuf>> {
    let stage = Stage::resolve(&Frame { purpose: Purpose::Pick, ..shot.frame() })?;
    let mut faces = BTreeMap::<(usize, usize), Vec<&Part>>::new();
    for part in stage.parts.iter().filter(|it| it.face.is_some() && it.material.tones.settings.face) {
        faces.entry((part.object, part.material_number)).or_default().push(part);
    }
    ensure!(!faces.is_empty(), "nothing is a face; set toon.face on a part that has toon shading");
    let mut maps = Vec::new();
    for ((object, material), parts) in faces {
        let model = shot.library.model(&shot.scene.objects[object]).context("the model did not load")?;
        let (name, map) = (&model.materials[material].name, renderer.face_map(&stage, &parts).await);
        maps.push(map.with_context(|| format!("{name} cannot have a face map, though toon.face works on it"))?);
    }
    let save = |map: &image::RgbaImage| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        map.write_to(&mut bytes, ImageFormat::Png)?;
        files::write_numbered(folder, "face", "png", |out| Ok(out.write_all(bytes.get_ref())?))
    };
    maps.iter().map(save).collect()
}
