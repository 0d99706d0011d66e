//! Model importers, one format to a file.

mod fbx;
mod fbx_material;
mod gltf;
mod ply;
mod smoothing;
mod stl;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::{Image, Model, files};

pub const MODEL_EXTENSIONS: &[&str] = &["gltf", "glb", "vrm", "fbx", "obj", "stl", "ply"];

pub fn load_model(path: &Path) -> Result<Model> {
    let attempt = || {
        let bytes = files::read(path)?;
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let mut source = Source { path, warnings: Vec::new(), side_files: Vec::new() };
        let model = match files::extension(path).as_str() {
            "gltf" | "glb" | "vrm" => gltf::import(bytes, &mut source),
            "fbx" => fbx::import(bytes, ufbx::FileFormat::Fbx, &mut source),
            "obj" => fbx::import(bytes, ufbx::FileFormat::Obj, &mut source),
            "stl" => stl::import(bytes),
            "ply" => ply::import(bytes, &mut source),
            _ => bail!("it is not a model in a known format ({})", MODEL_EXTENSIONS.join(", ")),
        }?;
        Model { warnings: source.warnings, side_files: source.side_files, ..model }.finish()
    };
    attempt().with_context(|| path.display().to_string())
}

/// The file being imported, and what was found beside it.
struct Source<'a> {
    path: &'a Path,
    warnings: Vec<String>,
    side_files: Vec<PathBuf>,
}

impl Source<'_> {
    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn read_beside(&mut self, name: &str) -> Result<Vec<u8>> {
        let path = files::find_beside(self.path, name).with_context(|| format!("{name} is missing"))?;
        files::read(self.side_files.push_mut(path)).with_context(|| name.to_owned())
    }

    /// A texture that cannot be used is a warning: the model is still worth seeing.
    fn usable(&mut self, image: Result<Arc<Image>>) -> Option<Arc<Image>> {
        image.map_err(|error| self.warn(format!("texture {error:#}"))).ok()
    }

    fn image_beside(&mut self, name: &str) -> Option<Arc<Image>> {
        let image = self.read_beside(name).and_then(|bytes| decode_image(&bytes, name));
        self.usable(image)
    }
}

fn decode_image(bytes: &[u8], name: &str) -> Result<Arc<Image>> {
    Image::decode(bytes, name.as_ref()).with_context(|| name.to_owned())
}

/// Text formats put v = 0 at the image's bottom.
fn flipped_uv(u: f32, v: f32) -> glam::Vec2 {
    glam::Vec2::new(u, 1.0 - v)
}

/// The colour of a file that names none: light enough to show a line, dark enough to show light.
fn clay() -> super::Material {
    super::Material { color: glam::Vec4::new(0.72, 0.68, 0.62, 1.0), ..super::Material::named("default") }
}
