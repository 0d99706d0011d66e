//! Grids of pictures to choose from: the presets, and the built-in images.

use egui::{Align2, FontId, Rect, Response, Sense, TextureHandle, Ui, Vec2, vec2};

use super::theme;
use super::thumbnails;
use crate::asset::generate;
use crate::editor::{Command, Editor};
use crate::scene::presets;
use crate::ui::{Action, Panel};

const CAPTION_HEIGHT: f32 = 18.0;

/// A picture over its name, as one button.
pub fn tile(ui: &mut Ui, name: &str, texture: Option<TextureHandle>, size: Vec2, is_chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(size + vec2(0.0, CAPTION_HEIGHT), Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_chosen, name));
    let picture = Rect::from_min_size(rect.min, size);
    thumbnails::paint_texture(ui, picture, texture);
    let color = if is_chosen { theme::ACCENT } else { ui.visuals().text_color() };
    if is_chosen || response.hovered() || response.has_focus() {
        ui.painter().rect_stroke(picture, 0.0, (2.0, color), egui::StrokeKind::Inside);
    }
    let font = FontId::proportional(if size.x > 100.0 { 13.0 } else { 10.5 });
    ui.painter_at(rect).text(picture.center_bottom() + vec2(0.0, 2.0), Align2::CENTER_TOP, name, font, color);
    response
}

pub fn ask_for_samples(ui: &Ui, actions: &mut Vec<Action>) {
    if ui.data_mut(|data| !std::mem::replace(data.get_temp_mut_or_default(egui::Id::unique("has samples")), true)) {
        actions.push(Action::MakeSamples);
    }
}

/// Gives the image that was clicked. Maps of the kind that `key` asks for come first.
pub fn images(ui: &mut Ui, key: &str, current: &str, actions: &mut Vec<Action>) -> Option<String> {
    let (mut names, mut chosen) = (generate::image_names(), None);
    let wanted = key.trim_end_matches("_map");
    let is_data = |name: &str| ["normal", "occlusion", "height", "roughness"].iter().any(|map| name.ends_with(map));
    names.sort_by_key(|name| (!name.contains(wanted), is_data(name)));
    ask_for_samples(ui, actions);
    for row in names.chunks(((ui.ctx().content_rect().width() - 40.0) / 92.0).clamp(2.0, 6.0) as usize) {
        ui.horizontal(|ui| {
            for name in row {
                let texture = thumbnails::of_image(ui.ctx(), name);
                chosen = tile(ui, name, texture, Vec2::splat(84.0), name == current)
                    .clicked()
                    .then(|| name.clone())
                    .or(chosen.take());
            }
        });
    }
    chosen
}

impl Panel {
    pub(in crate::ui) fn preset_gallery(&mut self, ui: &mut Ui, editor: &Editor) {
        let room = ui.ctx().content_rect().size();
        let columns = if room.x < 500.0 { 3.0 } else { 6.0 };
        let width = ((room.x - 40.0) / columns - 8.0).clamp(72.0, 192.0);
        ui.set_max_width(columns * (width + 8.0));
        ui.spacing_mut().item_spacing = vec2(8.0, 6.0);
        for row in presets::presets().chunks(columns as usize) {
            ui.horizontal(|ui| {
                for preset in row {
                    let (texture, is_open) = (thumbnails::of_preset(ui.ctx(), preset), editor.preset() == Some(preset));
                    let tile = tile(ui, preset.name, texture, vec2(width, width * 9.0 / 16.0), is_open);
                    if tile.on_hover_text(format!("{}. {}", preset.title, preset.about)).clicked() {
                        self.actions.push(Command::Open(vec![preset.name.into()]).into());
                        ui.close();
                    }
                }
            });
        }
    }
}
