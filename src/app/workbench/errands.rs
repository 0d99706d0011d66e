//! Slow work that the Export, Looks and Sprite sheet windows ask for. It runs beside the window, on a device of its own.

use std::path::{Path, PathBuf};

use anyhow::Result;
use glam::Vec2;

use crate::app::jobs::{Event, Jobs, Opener};
use crate::asset::{Image, Library, open};
use crate::capture::{self, Shot, sheet};
use crate::editor::Notice;
use crate::pack::{self, Baker, Pack, Request};
use crate::scene::Object;
use crate::ui::{PREVIEW_SIDE, PackOrder, SheetPreview};
use crate::{files, platform};

pub const EXPORTS: &str = "exports";
/// A larger sheet is shrunk to this to be looked at. It is the least that egui promises for a texture.
const PREVIEWED_SHEET_SIDE: u32 = 2048;

/// `folder` gives it its name.
async fn make(
    order: &PackOrder,
    shot: &Shot<'_>,
    folder: &Path,
    baker: &Baker<'_>,
    progress: &dyn Fn(&str),
) -> Result<Pack> {
    let name = files::name_of(folder);
    let request = order.request(shot, &name, progress);
    if !order.is_addon {
        return pack::pack(&request, baker).await;
    }
    let (scene, mut library) = (pack::scene_of_worn_looks(&request)?, shot.library.clone());
    library.load(&scene, &|_| {})?;
    pack::addon(&Request { scene: &scene, library: &library, only: None, ..request }, baker).await
}

/// In bytes.
pub async fn weigh(order: &PackOrder, shot: &Shot<'_>, opener: Opener) -> Result<usize> {
    Ok(make(order, shot, EXPORTS.as_ref(), &Baker::with(opener.open().await?), &|_| {}).await?.folder.size())
}

/// Gives what to tell the user.
pub async fn write_pack(
    order: &PackOrder,
    shot: &Shot<'_>,
    inputs: &[PathBuf],
    opener: Opener,
    jobs: &Jobs,
) -> Result<Vec<Notice>> {
    let folder = &order.folder.clone().unwrap_or_else(|| files::free_folder(EXPORTS.as_ref(), &order.engine.name()));
    let progress = |step: &str| jobs.send(Event::Packing(step.into()));
    if !order.is_addon {
        files::check_folder(folder)?;
    }
    let baker = Baker::with(opener.open().await?);
    let Pack { folder: written, next_step, .. } = make(order, shot, folder, &baker, &progress).await?;
    jobs.check_is_wanted()?;
    progress("Saving");
    let kept = if order.is_addon { written.write_into_project(folder, inputs) } else { written.write(folder, inputs) }?;
    let (deed, place) =
        (if order.is_addon { "Wrote the add-on" } else { "Packed" }, platform::place_of_folder(folder)?);
    let text = format!("{deed} for {} in {place}. {next_step}", order.engine.title());
    let warnings = kept.into_iter().chain(baker.take_warnings()).map(Notice::warning);
    Ok([Notice::news(text)].into_iter().chain(warnings).collect())
}

/// Sends each picture as it is drawn. A look that cannot be read gets none, and says why when it is put on.
pub async fn preview_looks(
    object: &Object,
    looks: Vec<String>,
    mut library: Library,
    opener: Opener,
    jobs: &Jobs,
) -> Result<()> {
    let renderer = opener.open().await?;
    for look in looks {
        let dress = |mut library| open::trying_on(object, &look, &mut library).map(|scene| (scene, library));
        let Ok((scene, loaded)) = library.without_stalling(dress).await else { continue };
        library = loaded;
        // Lines are as wide as they would be in a picture of twice the tile's size.
        let shot = Shot {
            scene: &scene,
            library: &library,
            time: 0.0,
            size: Vec2::splat(2.0 * PREVIEW_SIDE as f32),
            scale: 0.5,
            home: None,
        };
        let picture = renderer.gpu.device.finish(capture::still(&renderer, &shot)).await?;
        jobs.send(Event::Previewed(look, Image::new(picture)));
    }
    Ok(())
}

async fn draw_sheet(order: &sheet::Order, shot: &Shot<'_>, opener: Opener, jobs: &Jobs) -> Result<sheet::Sheet> {
    let (plan, renderer) = (sheet::Plan::new(shot, order)?, opener.open().await?);
    let progress = |done: u32, all: u32| jobs.send(Event::SheetProgressed(done as f32 / all as f32));
    renderer.gpu.device.finish(plan.draw(&renderer, &progress)).await
}

pub async fn preview_sheet(order: sheet::Order, shot: &Shot<'_>, opener: Opener, jobs: &Jobs) -> Result<SheetPreview> {
    let sheet::Sheet { mut color, takes, layout, .. } = draw_sheet(&order, shot, opener, jobs).await?;
    let size = layout.size().min(glam::UVec2::splat(PREVIEWED_SHEET_SIDE));
    if size != layout.size() {
        color = image::imageops::thumbnail(&color, size.x, size.y);
    }
    Ok(SheetPreview { image: Image::new(color), order, takes, layout })
}

/// Gives what to tell the user.
pub async fn write_sheet(
    order: &sheet::Order,
    title: &str,
    shot: &Shot<'_>,
    opener: Opener,
    jobs: &Jobs,
) -> Result<String> {
    let (name, folder) = (pack::slug(title, "sheet"), files::free_folder(EXPORTS.as_ref(), "sheet"));
    let written = draw_sheet(order, shot, opener, jobs).await?.files(&format!("{name}.png"))?;
    jobs.check_is_wanted()?;
    written.write_sheet(&folder, &[], &[])?;
    Ok(format!("Wrote the sheet {name}.png in {}", platform::place_of_folder(&folder)?))
}
