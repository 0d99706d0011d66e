//! The Parts section: the tree of a model's nodes and materials, and the settings of the selected row.

use egui::{Button, RichText, Ui};
use toml::Table;

use super::own_line::start_from;
use crate::asset::Model;
use crate::asset::parts::Matches;
use crate::editor::Selection;
use crate::editor::parts::{self, Choice, Row};
use crate::scene::{Declared, Group, Object, PartSettings, Scene, Toon};
use crate::ui::controls::overrides::usage;
use crate::ui::controls::theme;
use crate::ui::controls::widgets::{ROW_HEIGHT, Rows, hint, visibility_box};
use crate::ui::{Action, Panel, Side};

const TREE_HEIGHT: f32 = 132.0;
/// Each technique's key, and those of its settings that are always in view.
const TECHNIQUES: [(&str, &[&str]); 4] = [
    ("outline", &["thickness", "color"]),
    ("toon", &["threshold", "shade", "face", "rim", "rim_pixels"]),
    ("triplanar", &[]),
    ("billboard", &["mode"]),
];

impl Panel {
    pub(in crate::ui) fn parts(&mut self, ui: &mut Ui, side: &mut Side<'_>, index: usize, model: &Model) {
        let inspected = side.inspected.map(|it| it.part).filter(|it| *it != Choice::default());
        let (rows, step) = (parts::tree(model), ROW_HEIGHT + ui.spacing().item_spacing.y);
        let height = TREE_HEIGHT.min(rows.len() as f32 * step);
        let mut area = egui::ScrollArea::vertical().id_salt("parts").max_height(height).min_scrolled_height(height);
        if std::mem::take(&mut self.reveal_part) {
            let place = rows.iter().position(|row| Some(row.choice) == inspected).unwrap_or(0);
            area = area.vertical_scroll_offset(
                (place as f32 * step - height / 2.0).clamp(0.0, rows.len() as f32 * step - height),
            );
            self.scrolls_to = Some(ui.cursor().translate(egui::Vec2::Y * -step));
        }
        let object = side.scene.objects[index].clone();
        let matches = Matches::new(&object, model);
        area.auto_shrink([false, true]).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, shown| {
            for row in &rows[shown] {
                let is_visible = row.choice.is_visible(&object, model, &matches);
                ui.horizontal(|ui| tree_row(ui, side, index, model, row, is_visible));
            }
        });
        match inspected {
            Some(choice) => self.part_settings(ui, side, index, model, choice),
            None => hint(ui, "Click a part here or in the picture to give it settings of its own."),
        }
    }

    fn part_settings(&mut self, ui: &mut Ui, side: &mut Side<'_>, index: usize, model: &Model, choice: Choice) {
        let file = choice.surfaces(model).next().map(|(_, material)| &model.materials[material]);
        let own_line = file.and_then(|it| side.own_line_of(index, it, self.picture.height().max(1.0)));
        let scene = &mut *side.scene;
        let object = &scene.objects[index];
        let Some(inherited) = choice.inherited(object, model).next() else { return };
        let inherited = side.library.dressed_object(&inherited).into_owned();
        let place = choice.place(object, model);
        let own = place.map_or(Table::new(), |place| object.part.0[place].table());
        let defaults =
            PartSettings::FIELDS.iter().map(|it| (it.key.to_owned(), parts::as_inherited(&inherited, it.key)));
        let defaults = Table::from_iter(defaults);
        let values = defaults.clone().into_iter().chain(own).collect();

        let mut resets = false;
        ui.horizontal(|ui| {
            resets = ui
                .add_enabled(place.is_ok(), Button::new("Reset").small())
                .on_hover_text("Takes away its own settings")
                .clicked();
            let title = Vec::from_iter(choice.names(model).into_iter().filter(|it| !it.is_empty())).join(": ");
            ui.add(egui::Label::new(RichText::new(title).color(theme::ACCENT)).truncate());
        });
        let mut actions = Vec::new();
        let mut rows = Rows::new(format!("object.{index}.part"), PartSettings::FIELDS, values, defaults, &mut actions);
        rows.keys(ui, &["color", "opacity", "shading"]);
        for (key, first) in TECHNIQUES {
            let shared = inherited_settings(scene, &inherited, key, model, choice);
            let shared = own_line.as_ref().filter(|_| key == "outline").map_or(shared, Group::values);
            rows.take(key).into_iter().for_each(|field| usage(ui, &mut rows, &field, &shared, first));
            if key == "toon" && rows.values[key].get("face") == Some(&true.into()) {
                let button =
                    ui.button("Save its face map").on_hover_text("A PNG to paint on, and then choose as Face map");
                rows.actions.extend(button.clicked().then_some(Action::SaveFaceMaps));
            }
        }

        let (mut changes, object) = (rows.changes, &mut scene.objects[index]);
        for (_, value) in changes.iter_mut().filter(|(key, _)| *key == "outline") {
            own_line.as_ref().map(|own| start_from(own, value, &["mode", "thickness"]));
        }
        if resets {
            choice.reset(object, model);
        }
        // Controls keep to their ranges, so only half-typed text is refused here.
        changes.iter().for_each(|(key, value)| drop(choice.set(object, model, key, value)));
        self.actions.extend(actions);
        if changes.iter().any(|(key, _)| *key == "triplanar") {
            scene.fill_empty_triplanar();
        }
    }
}

fn tree_row(ui: &mut Ui, side: &mut Side<'_>, index: usize, model: &Model, row: &Row, mut is_visible: bool) {
    let (object, choice) = (&mut side.scene.objects[index], row.choice);
    let [node, material] = choice.names(model);
    let name = if material.is_empty() { node } else { material };
    theme::cover(ui.ctx(), name);
    if visibility_box(ui, &mut is_visible, name) {
        let _ = choice.set(object, model, "visible", &is_visible.into());
    }
    ui.add_space(10.0 * row.depth.min(8) as f32);
    let selection = Selection { id: object.identity.0, part: choice };
    let (was_selected, text) = (*side.selection == Some(selection), RichText::new(name));
    let button = Button::selectable(was_selected, if is_visible || was_selected { text } else { text.weak() });
    if ui.add(button.truncate()).clicked() {
        *side.selection = Some(if was_selected { Selection::whole(selection.id) } else { selection });
    }
    let is_tuned = choice
        .own_place(object, model)
        .is_some_and(|it| object.part.0[it].given().any(|key| !["node", "material", "visible"].contains(&key)));
    let notes = [(!material.is_empty()).then_some("material"), is_tuned.then_some("tuned")];
    ui.label(RichText::new(Vec::from_iter(notes.into_iter().flatten()).join(", ")).small().color(theme::HINT));
}

/// What a technique's settings are for a part that gives none.
fn inherited_settings(scene: &Scene, inherited: &Object, key: &str, model: &Model, choice: Choice) -> Table {
    match key {
        "outline" => inherited.outline.or_shared(&scene.outline).values(),
        "triplanar" => inherited.triplanar.or_shared(&scene.triplanar).values(),
        "billboard" => inherited.billboard.or_shared(&scene.billboard).values(),
        _ => {
            let (asked, defaults) = (inherited.toon_over(&scene.toon).values(), Toon::default().values());
            let file = choice.surfaces(model).next().and_then(|(_, material)| model.materials[material].mtoon.as_ref());
            let given = asked.into_iter().filter(|(key, value)| inherited.toon.gives(key) || defaults[key] != *value);
            file.map_or(Toon::default(), |it| it.as_settings()).values().into_iter().chain(given).collect()
        }
    }
}
