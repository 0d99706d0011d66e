//! Makes a scene from whatever a person opens: a preset, a scene file, a screenshot, a model or an image.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use glam::{DVec3, Vec3};

use super::{IMAGE_EXTENSIONS, Library, MODEL_EXTENSIONS};
use crate::files::{self, Store, paths};
use crate::scene::{
    Alpha, ImageName, MeshName, Object, Scene, Shading, Usage, WORLD_EXTENT, Written, presets, suggestion,
};

/// The keywords of a screenshot's PNG text chunks.
pub const SCENE_KEYWORD: &str = "shadelab:scene";
pub const TIME_KEYWORD: &str = "shadelab:time";

/// The radius that a model is scaled to, which fills the default camera's view.
const FITTED_RADIUS: f32 = 1.75;

pub struct Opened {
    pub scene: Scene,
    pub time: f64,
    /// A scene file's full path and what it holds.
    pub file: Option<(PathBuf, Written)>,
}

impl Opened {
    pub fn new(scene: Scene) -> Self {
        Self { scene, time: 0.0, file: None }
    }

    /// The folder of the scene's own file.
    pub fn home(&self) -> Option<&Path> {
        self.file.as_ref().map(|(_, written)| written.folder.as_path())
    }
}

/// Reads the scene. A model or an image is loaded into `library` on the way, since the scene depends on its size.
pub fn open(input: &Path, library: &mut Library) -> Result<Opened> {
    if let Some(preset) = input.to_str().and_then(presets::find) {
        return Ok(Opened::new(preset.scene()?));
    }
    let (extension, named) = (files::extension(input), || input.display().to_string());
    let scene = match extension.as_str() {
        "toml" => return scene_file(&library.store, input).with_context(named),
        model if MODEL_EXTENSIONS.contains(&model) => around_model(input, library)?,
        image if IMAGE_EXTENSIONS.contains(&image) => match screenshot(&library.store, input).with_context(named)? {
            Some(opened) => return Ok(opened),
            None => around_image(input, library)?,
        },
        "vrma" => bail!("{}: it holds only clips; open a model, and give it this file as `animation`", named()),
        "" if library.store.lacks(input) => {
            let known = presets::presets();
            bail!("{}: no such file or preset; {}", named(), suggestion(&named(), known.iter().map(|it| it.name)))
        }
        _ => bail!(
            "{}: not a kind of file that shadelab opens (toml, {})",
            named(),
            [MODEL_EXTENSIONS, IMAGE_EXTENSIONS].concat().join(", ")
        ),
    };
    Ok(Opened::new(scene))
}

fn scene_file(store: &Store, path: &Path) -> Result<Opened> {
    let (full, text) = (store.full_file(path), store.read_text(path)?);
    let (mut scene, folder) = (Scene::parse(&text)?, files::folder_of(&full).to_path_buf());
    scene.anchor_paths(store, &folder)?;
    Ok(Opened { scene: scene.clone(), time: 0.0, file: Some((full, Written { text, scene, folder })) })
}

/// The scene and time inside a PNG that shadelab saved.
pub fn screenshot(store: &Store, path: &Path) -> Result<Option<Opened>> {
    let Ok(reader) = png::Decoder::new(std::io::Cursor::new(store.read(path)?)).read_info() else { return Ok(None) };
    let text = |keyword: &str| {
        reader.info().utf8_text.iter().find(|chunk| chunk.keyword == keyword).map(|chunk| chunk.get_text())
    };
    let Some(scene) = text(SCENE_KEYWORD) else { return Ok(None) };
    let time = text(TIME_KEYWORD)
        .transpose()?
        .map_or(Ok(0.0), |time| time.parse::<f64>())
        .ok()
        .filter(|time| time.is_finite());
    let mut scene = Scene::parse(&scene?).context("the scene inside it")?;
    scene.anchor_beside(store, path)?;
    Ok(Some(Opened { time: time.context("the time inside it is not a number")?, ..Opened::new(scene) }))
}

/// Dots become spaces, since a dot parts the steps of a key.
fn object_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().replace('.', " ")
}

fn studio(objects: Vec<Object>, library: &mut Library) -> Result<Scene> {
    let mut scene = Scene { objects, ..Scene::default() };
    scene.light.clouds = 0.0;
    // Three tones, one for each face that the camera sees of a box.
    (scene.light.direction, scene.toon.steps) = (Vec3::new(-0.45, 0.52, 0.72), 3);
    scene.anchor_paths(&library.store, Path::new(""))?;
    library.load(&scene, &|_| {})?;
    Ok(scene)
}

fn around_model(path: &Path, library: &mut Library) -> Result<Scene> {
    ensure!(!library.store.lacks(path), "{}: No such file or directory", path.display());
    let mesh = MeshName(paths::as_text(path)?);
    let mut scene = studio(
        vec![Object { name: object_name(path), mesh, outline: Usage::new(true), ..Object::default() }],
        library,
    )?;
    let object = &mut scene.objects[0];
    let model = library.model(object).context("the model did not load")?;
    let (pose, centre) = (model.pose(None), model.bounds.centre());
    let radius =
        model.parts.iter().flat_map(|part| pose.positions(part)).map(|it| it.distance(centre)).fold(0.0, f32::max);
    // A far-off model is enlarged only while the position that centres it stays within the world.
    let scale =
        (FITTED_RADIUS / radius).min((WORLD_EXTENT / model.origin.abs().max_element()) as f32).clamp(1e-12, 1e9);
    let turn = if model.faces_away { Vec3::new(-1.0, 1.0, -1.0) } else { Vec3::ONE };
    object.position = -model.centre() * (turn * scale).as_dvec3();
    object.position = object.position.clamp(DVec3::splat(-WORLD_EXTENT), DVec3::splat(WORLD_EXTENT));
    object.rotation.y = if model.faces_away { 180.0 } else { 0.0 };
    object.scale = Vec3::splat(scale);
    // A three-quarter view at the reference distance, where the outline is as thick as it says.
    let size = model.bounds.size();
    let toward_eye = match size.min_position() {
        0 if size.x < 0.05 * size.max_element() => DVec3::new(0.9, 0.2, 0.35),
        1 if size.y < 0.3 * size.x.min(size.z) => DVec3::new(0.3, 0.7, 0.65),
        _ => DVec3::new(0.35, 0.2, 0.9),
    };
    let shortfall = if model.origin == DVec3::ZERO { 1.0 } else { (radius * scale / FITTED_RADIUS).clamp(0.05, 1.0) };
    scene.camera.position = toward_eye.normalize() * 5.0 * f64::from(shortfall);
    if model.materials.iter().any(|it| it.mtoon.is_some()) {
        // Any toon setting would override the file's own.
        scene.toon = Default::default();
    }
    Ok(scene)
}

fn around_image(path: &Path, library: &mut Library) -> Result<Scene> {
    let texture = ImageName(paths::as_text(path)?);
    let card = Object {
        name: "billboard".into(),
        mesh: MeshName("quad".into()),
        position: DVec3::new(-1.25, 0.0, 0.0),
        texture,
        shading: Shading::Unlit,
        alpha: Alpha::Blend,
        billboard: Usage::new(true),
        ..Object::default()
    };
    let solid = Object {
        name: "triplanar".into(),
        mesh: MeshName("rounded-cube".into()),
        position: DVec3::new(1.25, 0.0, 0.0),
        scale: Vec3::splat(1.6),
        shading: Shading::Pbr,
        triplanar: Usage::new(true),
        ..Object::default()
    };
    let mut scene = studio(vec![card, solid], library)?;
    let aspect = library.texture(&scene.objects[0]).context("the image did not load")?.aspect();
    scene.objects[0].scale = Vec3::new(aspect.min(1.0), aspect.recip().min(1.0), 1.0) * 2.0;
    scene.triplanar.albedo = scene.objects[0].texture.clone();
    scene.camera.position = DVec3::new(-1.0, 1.6, 5.4);
    Ok(scene)
}
