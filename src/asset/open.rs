//! Makes a scene from whatever a person opens: a preset, a scene file, a screenshot, a model or an image.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use glam::{DVec3, Vec3};

use super::{IMAGE_EXTENSIONS, Library, MODEL_EXTENSIONS, SHEET_EXTENSION, fit, supply};
use crate::files::{self, Store, paths};
use crate::scene::{
    Alpha, Color, ImageName, MAX_TIME, MeshName, Object, Scene, Shading, SheetName, Usage, Written, is_look_file,
    presets, suggestion,
};

/// The keywords of a screenshot's PNG text chunks.
pub const SCENE_KEYWORD: &str = "shadelab:scene";
pub const TIME_KEYWORD: &str = "shadelab:time";

pub struct Opened {
    pub scene: Scene,
    /// A scene file's full path and what it holds.
    pub file: Option<(PathBuf, Written)>,
}

impl Opened {
    pub fn new(scene: Scene) -> Self {
        Self { scene, file: None }
    }

    /// The folder of the scene's own file.
    pub fn home(&self) -> Option<&Path> {
        self.file.as_ref().map(|(_, written)| written.folder.as_path())
    }
}

/// Reads the scene. A model or an image is loaded into `library` on the way, since the scene depends on its size.
pub fn open(input: &Path, library: &mut Library) -> Result<Opened> {
    open_with(input, &[], library)
}

/// The same, where a model takes any files that it lacks from among those that came `along` with it.
pub fn open_with(input: &Path, along: &[PathBuf], library: &mut Library) -> Result<Opened> {
    if let Some(preset) = input.to_str().and_then(presets::find) {
        return Ok(Opened::new(preset.scene()?));
    }
    let (extension, named) = (files::extension(input), || input.display().to_string());
    let scene = match extension.as_str() {
        _ if is_look_file(input) => around_look(input, library)?,
        "toml" => return scene_file(&library.store, input).with_context(named),
        model if MODEL_EXTENSIONS.contains(&model) => around_model(input, along, library)?,
        SHEET_EXTENSION => around_sheet(input, along, library)?,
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
            "{}: not a kind of file that shadelab opens (toml, json, {})",
            named(),
            [MODEL_EXTENSIONS, IMAGE_EXTENSIONS].concat().join(", ")
        ),
    };
    Ok(Opened::new(scene))
}

fn scene_file(store: &Store, path: &Path) -> Result<Opened> {
    let (full, text) =
        (store.full_folder(files::folder_of(path))?.join(path.file_name().unwrap_or_default()), store.read_text(path)?);
    let (mut scene, folder) = (Scene::parse(&text)?, files::folder_of(&full).to_path_buf());
    scene.anchor_paths(store, &folder)?;
    Ok(Opened { scene: scene.clone(), file: Some((full, Written { text, scene, folder })) })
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
        .filter(|time| time.abs() <= MAX_TIME);
    let mut scene = Scene::parse(&scene?).context("the scene inside it")?;
    scene.anchor_beside(store, path)?;
    scene.time = Some(time.context("the time inside it is not a number")?);
    Ok(Some(Opened::new(scene)))
}

/// Dots become spaces, since a dot parts the steps of a key.
fn object_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().replace('.', " ")
}

fn studio(objects: Vec<Object>, along: &[PathBuf], library: &mut Library) -> Result<Scene> {
    let mut scene = Scene { objects, ..Scene::default() };
    scene.light.clouds = 0.0;
    // Three tones, one for each face that the camera sees of a box.
    (scene.light.direction, scene.toon.steps) = (Vec3::new(-0.45, 0.52, 0.72), 3);
    scene.anchor_paths(&library.store, Path::new(""))?;
    supply::fill_gaps(&mut scene, library, along, &|_| {})?;
    library.check_nothing_is_missing(&scene)?;
    Ok(scene)
}

fn around_model(path: &Path, along: &[PathBuf], library: &mut Library) -> Result<Scene> {
    ensure!(!library.store.lacks(path), "{}: No such file or directory", path.display());
    let mesh = MeshName(paths::as_text(path)?);
    let object = Object { name: object_name(path), mesh, outline: Usage::new(true), ..Object::default() };
    let mut scene = studio(vec![object], along, library)?;
    let model = library.model(&scene.objects[0]).context("the model did not load")?;
    scene.objects[0].rotation.y = if model.faces_away { 180.0 } else { 0.0 };
    if model.materials.iter().any(|it| it.mtoon.is_some()) {
        // Any toon setting would override the file's own.
        scene.toon = Default::default();
    }
    fit::fit_to_view(&mut scene, library)?;
    Ok(scene)
}

/// Shows a model that was opened by itself at its best: on a floor, under a higher and warmer sun, and idling if it can.
pub fn stage_for_window(input: &Path, scene: &mut Scene, library: &Library) -> Result<()> {
    let is_model = MODEL_EXTENSIONS.contains(&files::extension(input).as_str());
    let Some(model) = scene.objects.first().filter(|_| is_model).and_then(|it| library.model(it)) else {
        return Ok(());
    };
    (scene.render.floor, scene.light.direction) = (true, Vec3::new(-0.45, 0.66, 0.62));
    [scene.light.color, scene.light.horizon, scene.light.ground] = [0xfff6e8, 0xd8e0ea, 0x9aa3b2].map(Color::hex);
    let idles = model.clips.iter().map(|clip| &clip.name).filter(|name| name.to_lowercase().contains("idle"));
    match idles.min_by_key(|name| name.len()) {
        Some(idle) => scene.objects[0].clip.clone_from(idle),
        None => return Ok(()),
    }
    fit::fit_to_view(scene, library)
}

fn around_sheet(path: &Path, along: &[PathBuf], library: &mut Library) -> Result<Scene> {
    let object = Object { name: object_name(path), sheet: SheetName(paths::as_text(path)?), ..Object::default() };
    let mut scene = studio(vec![object], along, library)?;
    fit::fit_to_view(&mut scene, library)?;
    Ok(scene)
}

/// A look by itself is shown on a built-in character.
fn around_look(path: &Path, library: &mut Library) -> Result<Scene> {
    let mut object = Object { name: "fox".into(), mesh: MeshName("fox".into()), ..Object::default() };
    object.wear(&paths::as_text(path)?);
    let mut scene = Scene { toon: Default::default(), ..studio(vec![object], &[], library)? };
    fit::fit_to_view(&mut scene, library)?;
    Ok(scene)
}

/// One object alone, fitted to the view, in a look.
pub fn trying_on(object: &Object, look: &str, library: &mut Library) -> Result<Scene> {
    let mut alone = Object { parent: String::new(), path: Vec3::ZERO, scatter: Usage::default(), ..object.clone() };
    alone.wear(look);
    let mut scene =
        Scene { toon: Default::default(), ..studio(vec![Object { visible: true, ..alone }], &[], library)? };
    fit::fit_to_view(&mut scene, library)?;
    // A small still picture needs no room for the clip to move in.
    scene.camera.position = scene.camera.position.clamp_length_max(4.6);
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
    let mut scene = studio(vec![card, solid], &[], library)?;
    let aspect = library.texture(&scene.objects[0]).context("the image did not load")?.aspect();
    scene.objects[0].scale = Vec3::new(aspect.min(1.0), aspect.recip().min(1.0), 1.0) * 2.0;
    scene.triplanar.albedo = scene.objects[0].texture.clone();
    scene.camera.position = DVec3::new(-1.0, 1.6, 5.4);
    Ok(scene)
}
