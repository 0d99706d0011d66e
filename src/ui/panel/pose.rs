//! The Pose section: a model's clips, its morph targets and expressions, and which way is up.

use egui::{Label, Slider, Ui};

use crate::asset::Model;
use crate::scene::{Object, Weights};
use crate::ui::controls::theme;
use crate::ui::controls::typing::typed_number;
use crate::ui::controls::widgets::{ROW_HEIGHT, Rows, hint};
use crate::ui::{Panel, Side};

/// A longer list can be searched.
const FEW_CLIPS: usize = 12;
const LIST_HEIGHT: f32 = 420.0;

impl Panel {
    pub(in crate::ui) fn pose(&mut self, ui: &mut Ui, side: &mut Side<'_>, index: usize, model: &Model) {
        let object = &mut side.scene.objects[index];
        let (was_z_up, old_clips) = (object.z_up, object.animation.clone());
        Rows::edit(&format!("object.{index}"), object, &mut self.actions, |rows| rows.keys(ui, &["z_up", "animation"]));
        if object.z_up != was_z_up {
            keep_in_place(object, model);
            side.selection.iter_mut().for_each(|it| it.part = Default::default());
        }
        if let Some(clip) = ui.push_id("pose", |ui| clip_list(ui, model, &object.clip, 200.0)).inner {
            object.clip = clip;
        }
        morphs(ui, &mut object.morphs, model);
        if object.animation != old_clips {
            let file = object.animation.clone();
            side.scene.use_clips(index, file);
        }
    }
}

/// Moves the object so that its model turns about its own middle. `model` is as it was before the turn.
fn keep_in_place(object: &mut Object, model: &Model) {
    let (before, sign) = (model.centre(), if object.z_up { 1.0 } else { -1.0 });
    let after = glam::DVec3::new(before.x, before.z * sign, -before.y * sign);
    object.position += object.turned_and_scaled().transform_vector3(before - after);
}

fn morphs(ui: &mut Ui, weights: &mut Weights, model: &Model) {
    let names = Vec::from_iter(model.morph_names());
    if names.is_empty() {
        return hint(ui, "This model has no morph targets or expressions.");
    }
    hint(ui, "Morph targets and expressions");
    let height = (names.len() as f32 * (ROW_HEIGHT + ui.spacing().item_spacing.y)).min(260.0);
    let area = egui::ScrollArea::vertical().id_salt("morphs").max_height(height).min_scrolled_height(height);
    area.auto_shrink([false, true]).show_rows(ui, ROW_HEIGHT, names.len(), |ui, rows| {
        for name in &names[rows] {
            theme::cover(ui.ctx(), name);
            ui.horizontal(|ui| {
                let label = ui.allocate_ui_with_layout([110.0, ROW_HEIGHT].into(), *ui.layout(), |ui| {
                    ui.set_min_width(110.0);
                    ui.add(Label::new(*name).truncate())
                });
                let resting = model.resting_weight(name);
                let mut weight = weights.get(*name).copied().unwrap_or(resting);
                ui.spacing_mut().slider_width = ui.available_width() - 72.0;
                let slider = Slider::new(&mut weight, 0.0..=1.0)
                    .custom_parser(typed_number)
                    .clamping(egui::SliderClamping::Edits)
                    .max_decimals(2);
                if ui.add(slider).labelled_by(label.inner.id).changed() {
                    // Back at rest, it is a clip's to move again.
                    if weight == resting {
                        weights.remove(*name)
                    } else {
                        weights.insert(name.to_string(), weight)
                    };
                }
            });
        }
    });
    if ui.add_enabled(!weights.is_empty(), egui::Button::new("Reset the morphs").small()).clicked() {
        weights.clear();
    }
}

/// Gives the clip that was picked, if the model has any.
pub fn clip_list(ui: &mut Ui, model: &Model, current: &str, width: f32) -> Option<String> {
    model.clips.first()?;
    let (playing, mut picked) = (model.clip(current).ok().flatten().map_or("none", |clip| clip.name.as_str()), None);
    theme::cover(ui.ctx(), playing);
    let list = egui::ComboBox::from_label("Clip").selected_text(playing).width(width).height(LIST_HEIGHT).truncate();
    list.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
        let sought = if model.clips.len() > FEW_CLIPS { clip_search(ui) } else { String::new() };
        let names = ["none"].into_iter().chain(model.clips.iter().map(|clip| clip.name.as_str()));
        for name in names.filter(|it| it.to_lowercase().contains(&sought)) {
            theme::cover(ui.ctx(), name);
            if ui.selectable_label(name == playing, name).clicked() {
                picked = Some(name.to_owned());
                ui.close();
            }
        }
    });
    picked
}

/// Gives what is typed, in lower case.
fn clip_search(ui: &mut Ui) -> String {
    let id = ui.scope_id().with("search");
    let mut typed: String = ui.data(|it| it.get_temp(id)).unwrap_or_default();
    // A list that has shrunk would not grow again.
    ui.set_min_height(LIST_HEIGHT);
    let field = ui.add(egui::TextEdit::singleline(&mut typed).hint_text("Search clips"));
    // On a phone that would bring up the keyboard.
    if ui.memory(|it| it.focused().is_none()) && !ui.input(egui::InputState::has_touch_screen) {
        field.request_focus();
    }
    ui.data_mut(|it| it.insert_temp(id, typed.clone()));
    typed.trim().to_lowercase()
}
