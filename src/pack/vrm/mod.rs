//! Writes a look back into the VRM that it was tuned on. Only the values that the look has changed are written, and
//! new images are added after the file's own data, so all else stays as it was.

mod current;
mod file;
mod legacy;
mod mtoon;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use glam::Vec4;

use self::file::File;
use self::mtoon::{Change, MToon};
use super::gap::Gap;
use super::request::Request;
use crate::files::{self, Folder};
use crate::scene::{Object, Placed, Scene, Usage, as_file};
use crate::stage::{Frame, Lighting, Material, Part, Stage};

/// The place of the one object on a stage that is a VRM.
pub fn avatar_of(scene: &Scene, stage: &Stage) -> Result<usize> {
    let mut avatars = Vec::from_iter(stage.parts.iter().map(|part| part.object));
    avatars.dedup();
    avatars.retain(|it| files::extension(scene.objects[*it].shape().as_ref()) == "vrm");
    match avatars[..] {
        [only] => Ok(only),
        [] => bail!("there is no VRM avatar here; a look can be written only into a .vrm file that was opened"),
        _ => bail!("there are {} VRM avatars here; choose one with --only, or select it", avatars.len()),
    }
}

/// For each of the file's materials, the surface with the most triangles. A material can hold only one look.
fn largest_surfaces(stage: &Stage, avatar: usize) -> BTreeMap<usize, &Part> {
    let mut parts = Vec::from_iter(stage.parts.iter().filter(|it| it.object == avatar));
    parts.sort_by_key(|it| it.mesh.sections[it.section].indices.len());
    parts.into_iter().map(|it| (it.material_number, it)).collect()
}

/// What MToon cannot hold that no one key's value shows. The stage has only the avatar on it.
pub fn gaps(stage: &Stage, avatar: usize) -> Vec<Gap> {
    let largest = largest_surfaces(stage, avatar);
    let any = |test: &dyn Fn(&Part) -> bool| stage.parts.iter().any(test);
    let has_band = |it: &Material| {
        it.lighting == Lighting::Toon && it.tones.settings.rim > 0.0 && it.tones.settings.rim_power == 0.0
    };
    let masks_by_vertex =
        |it: &Part| it.material.line.as_ref().is_some_and(|it| it.width_mask.from_vertex != Vec4::ZERO);
    let needs_strips = |it: &Part| it.strips().is_some_and(|strips| !it.mesh.creases(strips)[it.section].is_empty());
    let found = [
        (
            "object.part",
            any(&|it| it.material != largest[&it.material_number].material),
            "nodes that share a material all get the look of the largest",
        ),
        ("outline.creases", any(&needs_strips), "the line has gaps at hard edges and open rims"),
        ("toon.rim", any(&|it| has_band(&it.material)), "MToon's glow takes the place of the band"),
        ("outline.width_mask", any(&masks_by_vertex), "MToon reads no mask from vertex colours"),
        (
            "object.mesh",
            any(&|it| it.material.takes_vertex_colors && it.mesh.geometry.colors.iter().any(|it| *it != Vec4::ONE)),
            "MToon leaves out vertex colours",
        ),
    ];
    found.into_iter().filter(|it| it.1).map(|(key, _, instead)| Gap { key: key.into(), instead }).collect()
}

pub fn write(request: &Request<'_>) -> Result<Folder> {
    // An expression may change a material's colours, and is no part of the look.
    let (mut scene, mut library) = (request.scene.clone(), request.library.clone());
    scene.objects.iter_mut().for_each(|it| (it.morphs, it.impostor, it.triplanar) = Default::default());
    library.load_present(&scene, &|_| {})?;
    let request = &Request { scene: &scene, library: &library, ..*request };
    let stage = request.stage(request.time)?;
    let avatar = avatar_of(&scene, &stage)?;
    let (object, untouched) = (&scene.objects[avatar], Scene::default());
    let (model, path) = (request.model(object)?, as_file(object.shape()).context("it is not a file")?);
    let mut file = File::read(&library.store.read(path)?).with_context(|| files::name_of(path))?;
    let is_legacy = !file.json["extensions"]["VRMC_vrm"].is_object();
    ensure!(
        !is_legacy || file.json["extensions"]["VRM"].is_object(),
        "{} is a glTF with no VRM in it",
        files::name_of(path)
    );

    let (frame, plain) =
        (Frame { scene: &untouched, ..request.frame(0.0) }, Object { outline: Usage::new(true), ..Object::default() });
    let (height, scale) = (request.size.y as f32, scene.hierarchy().place(avatar, request.time).scale);
    for (number, part) in largest_surfaces(&stage, avatar) {
        let (own, wanted) = (&model.materials[number], &part.material);
        let needs_mtoon = wanted.lighting == Lighting::Toon || wanted.line.is_some() || wanted.tint != Vec4::ONE;
        if !file.json["materials"][number].is_object() || !(own.mtoon.is_some() || needs_mtoon) {
            continue;
        }
        let before = Material::of_object(&frame, &plain, &[], &Placed::ROOT, own).filter(|_| own.mtoon.is_some());
        let change = Change {
            before: before.map(|it| MToon::of(&it, height, Placed::ROOT.scale)),
            after: MToon::of(wanted, height, scale),
            own,
        };
        if is_legacy { legacy::write(&mut file, number, &change) } else { current::write(&mut file, number, &change) }?;
    }
    let mut folder = Folder::default();
    folder.add(files::name_of(&path.with_extension("vrm")), file.finish()?);
    Ok(folder)
}
