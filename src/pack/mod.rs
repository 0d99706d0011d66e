//! Writes for other engines: add-ons, which put looks on a game's own meshes, and packs, which add a scene to that.
//!
//! `looks/` turns materials into shaders, values and textures that know no engine, and `contents/` turns a stage into
//! nodes and models that wear them. Each file of `engines/` joins `shaders/engines` to its adaptor in `assets/packs`,
//! and writes it all out. `baked/` is for glTF, which has no shaders, and `vrm/` writes a look back into an avatar.

mod baked;
mod baker;
mod contents;
mod engines;
mod gap;
pub mod gaps;
mod glb;
mod looks;
mod names;
mod request;
mod shader;
mod templates;
#[cfg(test)]
pub mod tests;
mod triangles;
mod vrm;

use anyhow::{Context, Result};

pub use self::baker::Baker;
use self::contents::Contents;
pub use self::gap::Gap;
use self::looks::Tailor;
pub use self::looks::{scene_of_looks, scene_of_worn_looks};
pub use self::names::slug;
pub use self::request::{Engine, Request};
pub use self::triangles::Triangles;
use crate::files::Folder;

pub struct Pack {
    pub folder: Folder,
    pub gaps: Vec<Gap>,
    /// What to do with the files.
    pub next_step: String,
}

pub async fn pack(request: &Request<'_>, baker: &Baker<'_>) -> Result<Pack> {
    let (scene, library) = request.at_own_size()?;
    let request = &Request { scene: &library.dressed(&scene), library: &library, ..*request };
    let (mut gaps, next_step) = (gaps::find(request)?, "Its README says how to use it.".into());
    if request.engine == Engine::Vrm {
        return Ok(Pack {
            folder: vrm::write(request)?,
            gaps,
            next_step: "Open it wherever you use the avatar.".into(),
        });
    }
    let Some(writer) = engines::writer(request.engine) else {
        return Ok(Pack { folder: baked::write(request, baker, &gaps).await?, gaps, next_step });
    };
    let contents = Contents::gather(request, Tailor::new(request, baker, writer.shader)).await?;
    gaps.extend(contents.looks.gaps.iter().cloned());
    (request.progress)("Writing shaders and textures");
    let mut folder = templates::start(request.engine, &gaps);
    (writer.pack)(&mut folder, &contents)?;
    Ok(Pack { folder, gaps, next_step })
}

/// Each of the scene's objects stands for a look of its name, as in [`scene_of_looks`].
pub async fn addon(request: &Request<'_>, baker: &Baker<'_>) -> Result<Pack> {
    let writer = engines::writer(request.engine)
        .with_context(|| format!("{} has no add-on; `shadelab pack` writes a model for it", request.engine.title()))?;
    let request = &Request { scene: &request.library.dressed(request.scene), ..*request };
    let mut tailor = Tailor::new(request, baker, writer.shader);
    for object in &request.scene.objects {
        tailor.add_general_look(object).await.with_context(|| format!("the look {}", object.name))?;
    }
    let (mut folder, looks) = (Folder::default(), tailor.looks);
    (writer.addon)(&mut folder, &looks)?;
    let gaps = gaps::of_looks(request)?.into_iter().chain(looks.gaps.iter().cloned()).collect();
    Ok(Pack { folder, gaps, next_step: writer.next_step.replace("NAME", &looks.all[0].name) })
}
