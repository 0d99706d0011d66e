//! Small pictures of images, by name. They are kept in egui's own memory, where any control can ask for one.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Color32, ColorImage, Context, Rect, TextureHandle, Ui, pos2};
use image::RgbaImage;

use crate::asset::{AssetId, Image, Library};
use crate::ui::Status;

const SIDE: u32 = 96;

/// Small copies of the built-in images, so that a list can show those that the scene has not loaded.
pub type Samples = Vec<(String, Arc<Image>)>;

#[derive(Clone, Default)]
struct Shelf {
    images: HashMap<String, Arc<Image>>,
    textures: HashMap<AssetId, TextureHandle>,
    of_presets: HashMap<&'static str, TextureHandle>,
}

/// This takes seconds, so it belongs on another thread.
pub async fn samples() -> Samples {
    Library::default().without_stalling(|library| library.thumbnails(SIDE)).await
}

fn with_shelf<T>(context: &Context, change: impl FnOnce(&mut Shelf) -> T) -> T {
    context.data_mut(|data| change(data.get_temp_mut_or_default(egui::Id::NULL)))
}

fn upload(context: &Context, pixels: &RgbaImage) -> TextureHandle {
    let image = ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], pixels);
    context.load_texture("thumbnail", image, egui::TextureOptions::LINEAR)
}

/// A texture belongs to the context that made it.
pub fn forget(context: &Context) {
    context.data_mut(|data| data.remove_by_type::<Shelf>());
}

/// Says which images there are on this frame.
pub fn stock(context: &Context, library: &Library, status: &Status) {
    let samples = status.samples.iter().flatten().map(|(name, image)| (name, image));
    let images = HashMap::from_iter(library.images().chain(samples).map(|(name, image)| (name.clone(), image.clone())));
    with_shelf(context, |shelf| {
        shelf
            .textures
            .retain(|id, _| images.values().chain(status.previews.iter().map(|it| &it.1)).any(|image| image.id == *id));
        shelf.images = images;
    });
}

pub fn of_image(context: &Context, name: &str) -> Option<TextureHandle> {
    let image = with_shelf(context, |shelf| shelf.images.get(name).cloned())?;
    Some(of_own(context, &image, SIDE))
}

pub fn of_own(context: &Context, image: &Image, side: u32) -> TextureHandle {
    let known = with_shelf(context, |shelf| shelf.textures.get(&image.id).cloned());
    let texture = known.unwrap_or_else(|| upload(context, &image.thumbnail(side)));
    with_shelf(context, |shelf| shelf.textures.insert(image.id, texture.clone()));
    texture
}

pub fn of_preset(context: &Context, preset: &crate::scene::presets::Preset) -> Option<TextureHandle> {
    let known = with_shelf(context, |shelf| shelf.of_presets.get(preset.name).cloned());
    let texture =
        known.or_else(|| Some(upload(context, &image::load_from_memory(preset.thumbnail()?).ok()?.into_rgba8())))?;
    with_shelf(context, |shelf| shelf.of_presets.insert(preset.name, texture.clone()));
    Some(texture)
}

/// Fills `rect` with the texture, or with near black if there is none.
pub fn paint_texture(ui: &Ui, rect: Rect, texture: Option<TextureHandle>) {
    match texture {
        Some(texture) => {
            ui.painter().image(texture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE)
        }
        None => ui.painter().rect_filled(rect, 0.0, Color32::from_gray(12)),
    };
}
