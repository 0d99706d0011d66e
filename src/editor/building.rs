//! Adds things to the scene: starters, copies and models.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::{DVec3, Vec3};

use super::placing::{self, WIDEST_PROP};
use super::{Editor, Selection};
use crate::asset::{Library, supply};
use crate::files::paths;
use crate::scene::{Alpha, Id, MeshName, Move, Object, Scene, Usage, as_file, starters};

/// A model whose size in metres is outside these is probably in another unit.
const LIKELY_SIZES: std::ops::Range<f32> = 0.25..12.0;

/// Loads a model beside what the scene has, and gives the objects that stand it on the origin at a size that can be seen.
pub fn standing_model(path: &Path, along: &[PathBuf], scene: &Scene, library: &mut Library) -> Result<Vec<Object>> {
    ensure!(!library.store.lacks(path), "{}: No such file or directory", path.display());
    let mesh = MeshName(paths::as_text(&library.store.full_path(path))?);
    let mut object = Object { mesh, outline: Usage::new(true), ..Object::default() };
    object.name = object.mesh_title().replace('.', " ");
    let (mut alone, mut own) = (Scene { objects: vec![object], ..Scene::default() }, library.clone());
    supply::fill_gaps(&mut alone, &mut own, along, &|_| {})?;
    own.check_nothing_is_missing(&alone)?;
    library.take_assets_of(own);
    let mut object = alone.objects.remove(0);
    library
        .load_present(&Scene { objects: [&scene.objects[..], &[object.clone()]].concat(), ..scene.clone() }, &|_| {})?;
    let model = library.model(&object).context("the model did not load")?;
    let size = model.bounds.size();
    let scale = if LIKELY_SIZES.contains(&size.max_element()) { 1.0 } else { 2.0 / size.max_element() };
    (object.scale, object.fitted) = (Vec3::splat(scale.clamp(1e-12, 1e9)), scale != 1.0);
    object.rotation.y = if model.faces_away { 180.0 } else { 0.0 };
    let foot = model.centre() - DVec3::Y * f64::from(size.y / 2.0);
    object.position =
        (-object.turned_and_scaled().transform_vector3(foot)).clamp(DVec3::splat(-1e7), DVec3::splat(1e7));
    // The handles sit at an object's origin, so a model that lies far from its own is moved by a group.
    if object.position.length() < f64::from(size.length() * object.scale.x) {
        return Ok(vec![object]);
    }
    let group = Object { name: object.name.clone(), ..Object::default() };
    Ok(vec![group, Object { parent: object.name.clone(), name: format!("{} model", object.name), ..object }])
}

impl Editor {
    pub(super) fn add_starter(&mut self, name: &str) -> Result<()> {
        let (shelf, id) = starters::find(name).with_context(|| format!("there is no starter named `{name}`"))?;
        self.add(shelf, id)?;
        if shelf.family(id).iter().any(|it| it.list == "object" && shelf.objects[it.index].triplanar.on) {
            self.scene.fill_empty_triplanar();
        }
        // An effect shows what it is only while it moves.
        self.clock.playing |= shelf.family(id).iter().any(|it| it.list == "emitter");
        Ok(())
    }

    /// Puts a copy of a thing where the camera is looking, and selects it.
    pub(super) fn add(&mut self, source: &Scene, id: Id) -> Result<()> {
        let (spot, added) =
            (placing::spot(&self.scene, &self.library, needs_room(source, id)), self.scene.adopt(source, id)?);
        self.scene.move_from(&self.scene.clone(), added, Move::Shift(spot), 0.0);
        if !placing::is_in_view(&self.scene.camera, spot) {
            self.scene.camera.frame(spot + DVec3::Y * 0.8, 2.5);
        }
        self.selection = Some(Selection::whole(added));
        Ok(())
    }

    /// The copy stands a little to the right, so that it can be seen to be there.
    pub(super) fn duplicate(&mut self, id: Id) -> Result<()> {
        let (copy, camera) = (self.scene.duplicate(id)?, &self.scene.camera);
        let aside = camera.axes().x_axis.with_y(0.0) * camera.half_height() * 0.2;
        self.scene.move_from(&self.scene.clone(), copy, Move::Shift(aside), 0.0);
        self.selection = Some(Selection::whole(copy));
        Ok(())
    }
}

/// A lamp, a floor or rain belongs in the middle, whatever stands there.
fn needs_room(source: &Scene, id: Id) -> bool {
    let is_narrow = |size: Vec3| f64::from(size.abs().max_element()) < WIDEST_PROP;
    match source.locate(id) {
        Some(("object", index)) => {
            let object = &source.objects[index];
            !object.scatter.on
                && object.alpha != Alpha::Add
                && (as_file(&object.mesh.0).is_some() || is_narrow(object.scale))
        }
        Some(("emitter", index)) => is_narrow(source.emitters[index].extent),
        _ => false,
    }
}
