//! One control for each kind of setting, built from its declaration: a label, a tooltip, a unit and a reset.

use egui::{Align, Button, DragValue, Layout, RichText, Slider, Ui, vec2};
use toml::{Table, Value};

use super::bursts;
use super::curves;
use super::drops;
use super::gallery;
use super::theme;
use super::thumbnails;
use super::typing::{color, text, typed_number};
use crate::asset::generate;
use crate::files;
use crate::scene::{Choice, Color, Field, Group, Kind, as_number, built_in_looks, choice_index};
use crate::ui::Action;

pub const ROW_HEIGHT: f32 = 18.0;
const LABEL_WIDTH: f32 = 96.0;
const MODE_LABEL_WIDTH: f32 = 57.0;
const RESET_WIDTH: f32 = 22.0;
const NUMBER_WIDTH: f32 = 66.0;

/// Draws the controls of one group of settings.
pub struct Rows<'a> {
    /// The dotted key of the group.
    pub prefix: String,
    pub fields: &'static [Field],
    pub values: Table,
    /// What each reset goes back to.
    pub defaults: Table,
    pub actions: &'a mut Vec<Action>,
    pub changes: Vec<(&'static str, Value)>,
    /// The names of the objects that a setting may refer to.
    pub objects: std::rc::Rc<[String]>,
    /// The text field to start typing in.
    pub focus: Option<&'static str>,
    shown: Vec<&'static str>,
}

pub fn hint(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(RichText::new(text).small().color(theme::HINT)).wrap());
}

/// In a column of its own, so that the controls of all rows line up.
pub fn row_label(ui: &mut Ui, text: &str, tooltip: &str) -> egui::Response {
    let cell = ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, ROW_HEIGHT), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(LABEL_WIDTH);
        ui.add(egui::Label::new(text).truncate().show_tooltip_when_elided(false)).on_hover_text(tooltip)
    });
    cell.inner
}

/// The checkbox that starts a row of a tree. Says whether it changed.
pub fn visibility_box(ui: &mut Ui, is_visible: &mut bool, name: &str) -> bool {
    let response = ui.checkbox(is_visible, "").on_hover_text("Show or hide");
    let is_checked = *is_visible;
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::CheckBox, true, is_checked, format!("Show {name}")));
    response.changed()
}

/// For a menu with controls in it, which a click on one must not close.
pub fn lasting_menu() -> egui::containers::menu::MenuConfig {
    egui::containers::menu::MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
}

/// For a menu that may be larger than a phone's screen.
pub fn within_window(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let room = ui.ctx().content_rect().size() - vec2(24.0, 56.0);
    egui::ScrollArea::both()
        .max_width(room.x)
        .max_height(room.y)
        .min_scrolled_width(room.x)
        .min_scrolled_height(room.y)
        .show(ui, contents);
}

pub fn fold(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    egui::CollapsingHeader::new(RichText::new(title).small().color(theme::HINT)).show_unindented(ui, contents);
}

pub fn folded_section(ui: &mut Ui, title: &str, open: Option<bool>, contents: impl FnOnce(&mut Ui)) {
    ui.separator();
    egui::CollapsingHeader::new(RichText::new(title).strong()).open(open).show_unindented(ui, contents);
}

impl<'a> Rows<'a> {
    pub fn new(
        prefix: String,
        fields: &'static [Field],
        values: Table,
        defaults: Table,
        actions: &'a mut Vec<Action>,
    ) -> Self {
        Self {
            prefix,
            fields,
            values,
            defaults,
            actions,
            changes: Vec::new(),
            objects: Default::default(),
            focus: None,
            shown: Vec::new(),
        }
    }

    /// Runs `draw` on a group's rows, then stores what changed.
    pub fn edit<T: Group + Default>(
        prefix: &str,
        group: &mut T,
        actions: &'a mut Vec<Action>,
        draw: impl FnOnce(&mut Self),
    ) {
        let mut rows = Self::new(prefix.into(), group.fields(), group.values(), T::default().values(), actions);
        draw(&mut rows);
        for (key, value) in rows.changes {
            // Controls keep to their ranges, so only half-typed text is refused here.
            let _ = group.set(key, &value);
        }
    }

    /// The field, which `rest` will then leave out.
    pub fn take(&mut self, key: &str) -> Option<Field> {
        let field = *self.fields.iter().find(|field| field.key == key)?;
        self.shown.push(field.key);
        Some(field)
    }

    pub fn leave_out(&mut self, keys: &[&str]) {
        self.shown.extend(self.fields.iter().map(|field| field.key).filter(|key| keys.contains(key)));
    }

    pub fn keys(&mut self, ui: &mut Ui, keys: &[&str]) {
        for key in keys {
            if let Some(field) = self.take(key) {
                self.row(ui, &field);
            }
        }
    }

    /// Rows that would change nothing are left out.
    pub fn keys_if(&mut self, ui: &mut Ui, applies: bool, keys: &[&str]) {
        if applies { self.keys(ui, keys) } else { self.leave_out(keys) }
    }

    /// Every field that has not been drawn or taken.
    pub fn rest(&mut self, ui: &mut Ui) {
        let keys: Vec<&str> =
            self.fields.iter().map(|field| field.key).filter(|key| !self.shown.contains(key)).collect();
        self.keys(ui, &keys);
    }

    /// A choice as a row of buttons. None is lit unless something `is_using` it.
    pub fn modes(&mut self, ui: &mut Ui, title: &str, key: &str, is_using: bool) {
        let Some(field @ Field { kind: Kind::Choice(choices), .. }) = self.take(key) else { return };
        let chosen = choice_index(&self.values[key], choices).unwrap_or(0);
        let unused = "Nothing in the scene uses this yet. Select an object, and choose a mode to put it on";
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 3.0;
            let label = if is_using { ui.label(title) } else { ui.weak(title).on_hover_text(unused) };
            ui.add_space(MODE_LABEL_WIDTH - label.rect.width());
            for (index, choice) in choices.iter().enumerate() {
                let button = RichText::new(choice.name).size(12.0);
                let button =
                    Button::new(if is_using { button } else { button.weak() }).selected(is_using && index == chosen);
                if ui.add(button).on_hover_text(choice.help).clicked() {
                    self.changes.push((field.key, choice.name.into()));
                }
            }
            self.reset(ui, &field);
        });
    }

    fn reset(&mut self, ui: &mut Ui, field: &Field) {
        let default = &self.defaults[field.key];
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let button = ui.add_enabled(
                self.values[field.key] != *default,
                Button::new(RichText::new("↺").monospace().size(15.0)).frame(false),
            );
            button.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Reset {}.{}", self.prefix, field.key))
            });
            if button.on_hover_text(format!("Reset to {default}")).clicked() {
                self.changes.push((field.key, default.clone()));
            }
        });
    }

    pub fn row(&mut self, ui: &mut Ui, field: &Field) {
        let (value, key) = (self.values[field.key].clone(), format!("{}.{}", self.prefix, field.key));
        let is_unset = matches!(field.kind, Kind::Files | Kind::Matrix) && value == self.defaults[field.key];
        // Layers have an editor of their own.
        if is_unset || field.key == "layer" {
            return;
        }
        let tooltip = format!("{}\n\n{key}", field.help);
        let row = ui.push_id(&key, |ui| {
            ui.horizontal(|ui| {
                let has_unit = matches!(field.kind, Kind::Vector(_)) && !field.unit.is_empty();
                let unit = if has_unit { format!(" ({})", field.unit) } else { String::new() };
                let label = row_label(ui, &format!("{}{unit}", field.label), &tooltip);
                let width = (ui.available_width() - RESET_WIDTH).max(90.0);
                let changed = match field.kind {
                    Kind::Switch => {
                        let mut on = value.as_bool().unwrap_or_default();
                        ui.checkbox(&mut on, "")
                            .labelled_by(label.id)
                            .on_hover_text(&tooltip)
                            .changed()
                            .then(|| on.into())
                    }
                    Kind::Number | Kind::Whole => number(ui, field, &value, width, label.id, &tooltip),
                    Kind::Vector(_) => vector(ui, field, &value, width, &tooltip),
                    Kind::Color => value
                        .as_str()
                        .and_then(Color::parse)
                        .and_then(|it| color(ui, it))
                        .map(|it| it.to_string().into()),
                    Kind::Background => background(ui, &value),
                    Kind::Choice(choices) => choice(ui, choices, &value, width, label.id),
                    Kind::Text if ["parent", "on"].contains(&field.key) => self.object(ui, &value, width, label.id),
                    Kind::Text => {
                        let (current, begins) = (value.as_str().unwrap_or_default(), self.focus == Some(field.key));
                        let (typed, response) = text(ui, current, width - 14.0, begins);
                        response.labelled_by(label.id);
                        typed.map(Value::from)
                    }
                    Kind::Curve => curves::curve(ui, field, &value, width),
                    Kind::Gradient => {
                        let end = |key: &str| self.values.get(key)?.as_str().and_then(Color::parse);
                        curves::gradient(
                            ui,
                            field,
                            &value,
                            width,
                            ["color", "color_end"].map(|key| end(key).unwrap_or(Color::WHITE)),
                        )
                    }
                    Kind::List(_) if field.key == "bursts" => bursts::editor(ui, field, &value),
                    Kind::Image
                    | Kind::Mesh
                    | Kind::Panorama
                    | Kind::Look
                    | Kind::Clips
                    | Kind::Sheet
                    | Kind::Folder => self.asset(ui, field, &key, width, label.id),
                    // The window sets these itself, so they can only be read and reset.
                    Kind::Files | Kind::Matrix => {
                        ui.add(egui::Label::new(summary(&value)).truncate()).on_hover_text(value.to_string());
                        None
                    }
                    Kind::Names | Kind::Weights | Kind::Paint | Kind::List(_) | Kind::Table(_) => None,
                };
                self.changes.extend(changed.map(|value| (field.key, value)));
                self.reset(ui, field);
            })
        });
        if field.kind.may_be_path() {
            drops::zone(ui, row.response.rect, &key);
        }
        row.response.on_hover_text(tooltip);
    }

    fn object(&self, ui: &mut Ui, value: &Value, width: f32, label: egui::Id) -> Option<Value> {
        let (current, mut chosen) = (value.as_str()?, None);
        let list = egui::ComboBox::from_id_salt("object").selected_text(or_none(current)).width(width - 8.0).truncate();
        let list = list.show_ui(ui, |ui| chosen = one_of(ui, current, &self.objects));
        list.response.labelled_by(label);
        chosen.map(Value::from)
    }

    fn asset(&mut self, ui: &mut Ui, field: &Field, key: &str, mut width: f32, label: egui::Id) -> Option<Value> {
        let (current, mut chosen) = (self.values[field.key].as_str().unwrap_or_default(), None);
        let shown = or_none(current.rsplit('/').next().unwrap_or(current));
        theme::cover(ui.ctx(), shown);
        if let Some(texture) =
            thumbnails::of_image(ui.ctx(), current).filter(|_| matches!(field.kind, Kind::Image | Kind::Folder))
        {
            let (rect, response) = ui.allocate_exact_size(vec2(18.0, 18.0), egui::Sense::hover());
            thumbnails::paint_texture(ui, rect, Some(texture.clone()));
            response.on_hover_ui(|ui| drop(ui.image(&texture)));
            width -= rect.width() + ui.spacing().item_spacing.x;
        }
        let list =
            egui::ComboBox::from_id_salt("asset").selected_text(shown).width(width - 8.0).height(440.0).truncate();
        let list = list.show_ui(ui, |ui| {
            if ui.button("Choose a file…").clicked() {
                self.actions.push(Action::ChooseFor(key.into()));
            }
            let takes_folder = matches!(field.kind, Kind::Folder) && crate::platform::HAS_DISK;
            if takes_folder && ui.button("Choose a folder…").clicked() {
                self.actions.push(Action::ChooseFolderFor(key.into()));
            }
            chosen = match field.kind {
                Kind::Mesh => one_of(ui, current, &generate::mesh_names()),
                Kind::Look => one_of(ui, current, &Vec::from_iter(built_in_looks().iter().map(|it| it.name.into()))),
                Kind::Panorama => one_of(ui, current, &generate::panorama_names()),
                Kind::Image => one_of(ui, current, &[]).or(gallery::images(ui, field.key, current, self.actions)),
                _ => one_of(ui, current, &[]),
            };
        });
        list.response.labelled_by(label);
        chosen.map(Value::from)
    }
}

fn summary(list: &Value) -> String {
    let items = list.as_array().map_or(&[][..], Vec::as_slice);
    let names = Vec::from_iter(items.iter().filter_map(Value::as_str).map(|path| files::name_of(path.as_ref())));
    if names.is_empty() { "set".into() } else { names.join(", ") }
}

fn or_none(name: &str) -> &str {
    if name.is_empty() { "none" } else { name }
}

/// Lists none, and then the names. Gives the one that was clicked.
fn one_of(ui: &mut Ui, current: &str, names: &[String]) -> Option<String> {
    let all = std::iter::once("").chain(names.iter().map(String::as_str));
    all.fold(None, |chosen, name| {
        ui.selectable_label(name == current, or_none(name)).clicked().then(|| name.into()).or(chosen)
    })
}

fn number(ui: &mut Ui, field: &Field, value: &Value, width: f32, label: egui::Id, tooltip: &str) -> Option<Value> {
    let before = as_number(value)?;
    let (mut number, (least, most)) = (before, field.slider);
    ui.spacing_mut().slider_width = width - NUMBER_WIDTH - 10.0;
    let slider = Slider::new(&mut number, least..=most)
        .logarithmic(field.logarithmic)
        .clamping(egui::SliderClamping::Edits)
        .show_value(false);
    let is_whole = matches!(field.kind, Kind::Whole);
    ui.add(if is_whole { slider.integer() } else { slider }).labelled_by(label).on_hover_text(tooltip);
    let unit = match field.unit {
        "" | "°" | "×" => field.unit.to_owned(),
        // A long unit would not fit, and the tooltip has it.
        long if long.chars().count() > 4 => String::new(),
        short => format!(" {short}"),
    };
    let speed = if field.logarithmic { before / 100.0 } else { (most - least) / 300.0 };
    let drag = DragValue::new(&mut number)
        .custom_parser(typed_number)
        .range(field.range.0..=field.range.1)
        .speed(speed)
        .suffix(unit)
        .update_while_editing(false);
    ui.add_sized([NUMBER_WIDTH, ROW_HEIGHT], drag.custom_formatter(|number, _| short(number)))
        .on_hover_text(format!("{tooltip} ({})", if field.unit.is_empty() { "no unit" } else { field.unit }));
    (number != before).then(|| if is_whole { number.round().into() } else { number.into() })
}

/// Four significant digits, with no trailing zeros.
pub fn short(number: f64) -> String {
    let decimals = if number == 0.0 { 0 } else { (3 - number.abs().log10().floor() as i32).clamp(0, 7) as usize };
    let text = format!("{number:.decimals$}");
    if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

fn vector(ui: &mut Ui, field: &Field, value: &Value, width: f32, tooltip: &str) -> Option<Value> {
    let before: Vec<f64> = value.as_array()?.iter().filter_map(as_number).collect();
    let (mut parts, each) = (before.clone(), width / before.len() as f32 - 6.0);
    let speed = if field.unit == "°" {
        0.5
    } else {
        0.005 * before.iter().fold(1.0, |most: f64, it| most.max(it.abs())).min(100.0)
    };
    for part in &mut parts {
        let drag = DragValue::new(part)
            .custom_parser(typed_number)
            .range(field.range.0..=field.range.1)
            .speed(speed)
            .update_while_editing(false);
        ui.add_sized(
            [each, ROW_HEIGHT],
            drag.custom_formatter(|number, _| short(if number.abs() < 5e-5 { 0.0 } else { number })),
        )
        .on_hover_text(tooltip);
    }
    (parts != before).then(|| parts.into())
}

fn background(ui: &mut Ui, value: &Value) -> Option<Value> {
    let (current, mut chosen) = (value.as_str()?, None);
    ui.vertical(|ui| {
        ui.horizontal(|ui| {
            for name in ["sky", "transparent"] {
                chosen = ui
                    .add(Button::new(name).selected(current == name))
                    .clicked()
                    .then(|| name.into())
                    .or(chosen.take());
            }
        });
        let plain = ui.horizontal(|ui| color(ui, Color::parse(current).unwrap_or(Color::hex(0x303438)))).inner;
        chosen = plain.map(|it| it.to_string().into()).or(chosen.take());
    });
    chosen
}

fn choice(ui: &mut Ui, choices: &[Choice], value: &Value, width: f32, label: egui::Id) -> Option<Value> {
    let (current, mut chosen) = (choice_index(value, choices).ok()?, None);
    let list = egui::ComboBox::from_id_salt("choice").selected_text(choices[current].name).width(width - 8.0).show_ui(
        ui,
        |ui| {
            for (index, choice) in choices.iter().enumerate() {
                if ui.selectable_label(index == current, choice.name).on_hover_text(choice.help).clicked() {
                    chosen = Some(choice.name.into());
                }
            }
        },
    );
    list.response.labelled_by(label).on_hover_text(choices[current].help);
    chosen
}

/// Shortcuts take Cmd on a Mac.
pub fn as_labelled(ui: &Ui, keys: &str) -> String {
    if ui.ctx().os().is_mac() { keys.replace("Ctrl", "Cmd") } else { keys.into() }
}
