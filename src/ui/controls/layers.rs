//! The editor of a list of triplanar layers: a row for each, and the settings of the chosen one.

use egui::{Button, Color32, RichText, Sense, Ui, Vec2, vec2};
use toml::Value;

use super::widgets::{Rows, fold, hint};
use super::{drops, gallery, theme, thumbnails};
use crate::asset::generate;
use crate::editor::Command;
use crate::scene::{ANY_ALTITUDE, ANY_SLOPE, Field, ImageName, Layer, MAX_LAYERS, MaskSource, Setting, as_number};
use crate::ui::Action;

const THUMBNAIL: f32 = 26.0;
const MAP_KEYS: [&str; 8] =
    ["maps", "albedo", "normal", "height", "occlusion", "roughness_map", "metallic_map", "green_down"];

/// As `layer_color` in `shaders/materials/layer_rules.wgsl` has it.
fn color_of(index: usize) -> Color32 {
    let channel = |phase: f32| ((((index as f32 * 0.375 + phase / 3.0).fract() * 6.0 - 3.0).abs() - 1.0) * 255.0) as u8;
    Color32::from_rgb(channel(0.0), channel(2.0), channel(1.0))
}

/// `rows` are those of some triplanar settings.
pub fn show(ui: &mut Ui, rows: &mut Rows<'_>) {
    let changed = rows.take("layer").and_then(|field| editor(ui, rows, &field));
    rows.changes.extend(changed.map(|value| ("layer", value)));
}

/// Gives the whole list when any of it changes.
fn editor(ui: &mut Ui, rows: &mut Rows<'_>, field: &Field) -> Option<Value> {
    let before = Vec::<Layer>::from_value(&rows.values[field.key], field).ok()?;
    let (mut layers, key) = (before.clone(), format!("{}.{}", rows.prefix, field.key));
    let memory = egui::Id::unique(("chosen layer", &key));
    let (mut chosen, known) = ui.data(|data| data.get_temp(memory)).unwrap_or((0, layers.len()));
    if layers.len() > known {
        chosen = layers.len() - 1;
    }
    let list = egui::Frame::group(ui.style()).inner_margin(4).show(ui, |ui| {
        ui.set_width(ui.available_width());
        for index in 0..layers.len() {
            if index < layers.len() {
                ui.push_id(index, |ui| ui.horizontal(|ui| row(ui, &mut layers, index, &mut chosen)));
            }
        }
        ui.horizontal(|ui| {
            ui.add_enabled_ui(layers.len() < MAX_LAYERS, |ui| {
                let scale = rows.values.get("scale").and_then(as_number).unwrap_or(1.0) as f32;
                ui.menu_button("Add a layer", |ui| add_menu(ui, &mut layers, scale, &key, rows.actions));
            });
            hint(ui, "or drop a texture set here");
        });
    });
    drops::zone(ui, list.response.rect, &key);
    chosen = chosen.min(layers.len().saturating_sub(1));
    ui.data_mut(|data| data.insert_temp(memory, (chosen, before.len().min(layers.len()))));
    if chosen < layers.len() {
        paint_button(ui, &mut layers, chosen, rows.actions);
        settings(ui, &format!("{key}.{chosen}"), &mut layers[chosen], rows.actions);
    }
    (layers != before).then(|| layers.to_value())
}

fn row(ui: &mut Ui, layers: &mut Vec<Layer>, index: usize, chosen: &mut usize) {
    let (layer, last) = (layers[index].clone(), layers.len() - 1);
    let (chip, _) = ui.allocate_exact_size(vec2(4.0, THUMBNAIL), Sense::hover());
    ui.painter().rect_filled(chip, 1.0, color_of(index));
    let (picture, _) = ui.allocate_exact_size(Vec2::splat(THUMBNAIL), Sense::hover());
    let texture = [&layer.albedo.0, &layer.maps.0].into_iter().find_map(|name| thumbnails::of_image(ui.ctx(), name));
    thumbnails::paint_texture(ui, picture, texture);
    theme::cover(ui.ctx(), layer.title());
    let note = RichText::new(if layer.vertex_channel().is_some() { "painted" } else { "" }).small();
    let name = Button::selectable(index == *chosen, layer.title()).right_text(note).truncate();
    if ui.add_sized([(ui.available_width() - 84.0).max(40.0), THUMBNAIL], name).clicked() {
        *chosen = index;
    }
    let button = |ui: &mut Ui, sign: &str, help: &str, is_possible: bool| {
        let response = ui.add_enabled(is_possible, Button::new(sign).small()).on_hover_text(help);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, is_possible, format!("{help}: {}", layer.title()))
        });
        response.clicked()
    };
    for (sign, help, other) in
        [("⏶", "Put it under the one before", index.checked_sub(1)), ("⏷", "Put it over the next", Some(index + 1))]
    {
        let other = other.filter(|it| *it <= last);
        if let (true, Some(other)) = (button(ui, sign, help, other.is_some()), other) {
            Layer::keep_seeds(layers);
            layers.swap(index, other);
            *chosen = other;
        }
    }
    if button(ui, "×", "Remove the layer", true) {
        Layer::keep_seeds(layers);
        layers.remove(index);
    }
}

fn add_menu(ui: &mut Ui, layers: &mut Vec<Layer>, scale: f32, key: &str, actions: &mut Vec<Action>) {
    gallery::ask_for_samples(ui, actions);
    let albedos = Vec::from_iter(generate::image_names().into_iter().filter(|it| it.ends_with("-albedo")));
    for row in albedos.chunks(4) {
        ui.horizontal(|ui| {
            for (name, set) in row.iter().map(|it| (it, it.trim_end_matches("-albedo"))) {
                if gallery::tile(ui, set, thumbnails::of_image(ui.ctx(), name), Vec2::splat(64.0), false).clicked() {
                    let [albedo, normal, height, occlusion] =
                        ["albedo", "normal", "height", "occlusion"].map(|map| ImageName(format!("{set}-{map}")));
                    layers.push(Layer { albedo, normal, height, occlusion, ..Layer::over(layers, scale) });
                    ui.close();
                }
            }
        });
    }
    actions.extend(ui.button("From a zip or an image…").clicked().then(|| Action::ChooseFor(key.into())));
    if crate::platform::HAS_DISK {
        actions.extend(ui.button("From a folder…").clicked().then(|| Action::ChooseFolderFor(key.into())));
    }
}

/// A layer that has no channel yet takes a free one, and gives up its other rules so that it shows wherever it is painted.
fn paint_button(ui: &mut Ui, layers: &mut [Layer], index: usize, actions: &mut Vec<Action>) {
    if !ui
        .button("Paint this layer")
        .on_hover_text("It then shows where you brush it, and leaves as vertex colours")
        .clicked()
    {
        return;
    }
    let own = layers[index].vertex_channel();
    let free = (0..4).find(|channel| layers.iter().all(|it| it.vertex_channel() != Some(*channel)));
    let Some(channel) = own.or(free) else {
        let cause = "four layers are painted already, one in each channel of the vertex colours";
        let advice = "set the Mask of one of those to none, or show this one by slope, altitude or patches";
        return actions
            .push(Command::Refuse(format!("{} cannot be painted: {cause}; {advice}", layers[index].title())).into());
    };
    if own.is_none() {
        let (layer, mask) = (&mut layers[index], MaskSource::OF_VERTICES[channel]);
        (layer.mask, layer.slope, layer.altitude, layer.patches) = (mask, ANY_SLOPE, ANY_ALTITUDE, 1.0);
    }
    actions.push(Command::StartMask { channel, is_new: own.is_none() }.into());
}

fn settings(ui: &mut Ui, key: &str, layer: &mut Layer, actions: &mut Vec<Action>) {
    let (by_slope, by_altitude) = (layer.slope != ANY_SLOPE, layer.altitude != ANY_ALTITUDE);
    Rows::edit(key, layer, actions, |rows| {
        rows.keys(ui, &["scale", "tint", "slope"]);
        rows.keys_if(ui, by_slope, &["slope_softness", "slope_noise"]);
        let mut is_wanted = by_altitude;
        if ui.checkbox(&mut is_wanted, "Only between two altitudes").changed() {
            let range = if is_wanted { glam::Vec2::new(0.0, 10.0) } else { ANY_ALTITUDE };
            rows.changes.push(("altitude", range.to_value()));
        }
        rows.keys_if(ui, by_altitude, &["altitude", "altitude_softness", "altitude_noise"]);
        rows.keys(ui, &["patches", "noise_scale", "mask", "height_blend"]);
        fold(ui, "The layer's name and maps", |ui| {
            rows.keys(ui, &["name", "from_above", "seed"]);
            rows.keys(ui, &MAP_KEYS);
        });
    });
}
