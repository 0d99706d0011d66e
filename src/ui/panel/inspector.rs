//! The Selection page: the settings of the selected object, emitter, beam or lamp.

use egui::{Button, Ui};
use glam::{DVec3, Vec2, Vec3};
use toml::Table;

use super::own_line::start_from;
use crate::asset::generate;
use crate::editor::{Command, Selection, setting};
use crate::scene::{
    Billboard, ENABLED, Emitter, Group, Kind, LOOK_KEYS, MeshName, Object, Scatter, Scene, Setting, Usage,
};
use crate::ui::controls::overrides::{overrides, usage};
use crate::ui::controls::widgets::{Rows, fold, folded_section, hint};
use crate::ui::{Panel, Side};

/// The scene's own values of a technique, by its key, which a thing's overrides start from.
pub type Shared<'a> = &'a dyn Fn(&str) -> Table;

const EMITTER_GROUPS: [(&str, &[&str]); 4] = [
    ("Birth", &["rate", "bursts", "repeat", "lifetime", "shape", "extent"]),
    ("Colour", &["gradient", "color", "color_end", "intensity", "opacity", "fade", "alpha", "lit"]),
    ("Size", &["size", "size_curve", "vary", "stretch"]),
    ("Motion", &["velocity", "spread", "gravity", "drag", "turbulence", "swirl_size", "spin"]),
];
/// These have sections of their own.
const MODEL_KEYS: [&str; 13] = [
    "hidden",
    "no_outline",
    "no_triplanar",
    "part",
    "paint",
    "paint_r",
    "paint_g",
    "paint_b",
    "paint_a",
    "z_up",
    "morphs",
    "animation",
    "clip",
];

/// A setting's row, or a technique's switch with its overrides.
pub fn any_row(ui: &mut Ui, rows: &mut Rows<'_>, key: &str, shared: Shared<'_>) {
    let Some(field) = rows.take(key) else { return };
    let first: &[&str] = match key {
        "scatter" => &["count", "size", "on"],
        _ => &[],
    };
    match field.kind {
        Kind::Table(_) => usage(ui, rows, &field, &shared(key), first),
        _ => rows.row(ui, &field),
    }
}

fn object_rows(ui: &mut Ui, rows: &mut Rows<'_>, shared: Shared<'_>) {
    rows.keys(ui, &["position", "rotation", "scale"]);
    if rows.values["fitted"].as_bool() == Some(true) {
        rows.keys(ui, &["fitted"]);
    }
    rows.keys(ui, &["mesh", "sheet", "side_files"]);
    if rows.values["mesh"].as_str().is_some_and(generate::is_seeded) {
        rows.keys(ui, &["seed"]);
    }
    rows.keys(ui, &["look", "color", "texture", "shading"]);
    for field in rows.fields.iter().filter(|field| matches!(field.kind, Kind::Table(_))) {
        any_row(ui, rows, field.key, shared);
    }
    rows.leave_out(&MODEL_KEYS);
    fold(ui, "More object settings", |ui| rows.rest(ui));
}

fn emitter_rows(ui: &mut Ui, rows: &mut Rows<'_>, shared: Shared<'_>) {
    rows.keys(ui, &["position", "texture"]);
    let has_gradient = rows.values["gradient"].as_array().is_some_and(|it| !it.is_empty());
    for (title, keys) in EMITTER_GROUPS {
        let in_force = Vec::from_iter(keys.iter().copied().filter(|key| !(has_gradient && key.starts_with("color"))));
        rows.leave_out(keys);
        ui.separator();
        egui::CollapsingHeader::new(egui::RichText::new(title).strong())
            .default_open(true)
            .show_unindented(ui, |ui| rows.keys(ui, &in_force));
    }
    folded_section(ui, "Flipbook and facing", None, |ui| {
        overrides(ui, rows, "billboard", &shared("billboard"), &["columns", "rows", "frame_rate"]);
        ui.push_id("all", |ui| any_row(ui, rows, "billboard", shared));
    });
    rows.take("billboard");
    fold(ui, "More emitter settings", |ui| rows.rest(ui));
}

impl Side<'_> {
    /// The list and the place of the selection, or else of a scene's only object.
    pub fn inspected_thing(&self) -> Option<(&'static str, usize)> {
        self.inspected.and_then(|it| self.scene.locate(it.id)).or(self.current_object.map(|index| ("object", index)))
    }
}

impl Panel {
    pub(in crate::ui) fn inspector(&mut self, ui: &mut Ui, side: &mut Side<'_>) {
        let Some((list, index)) = side.inspected_thing() else {
            return hint(ui, "Click a thing in the picture or in the list, or add one.");
        };
        let renames = std::mem::take(&mut self.outliner.renames);
        self.edit_group(side, (list, index), |rows, shared| {
            rows.focus = renames.then_some("name");
            rows.keys(ui, &["name", "parent"]);
            match list {
                "object" => object_rows(ui, rows, shared),
                "emitter" => emitter_rows(ui, rows, shared),
                _ => rows.rest(ui),
            }
        });
        if list == "object" {
            self.model_sections(ui, side, index);
        }
    }

    fn model_sections(&mut self, ui: &mut Ui, side: &mut Side<'_>, index: usize) {
        let Some(model) = side.library.model(&side.scene.objects[index]) else { return };
        folded_section(ui, "Parts", self.reveal_part.then_some(true), |ui| self.parts(ui, side, index, model));
        folded_section(ui, "Pose", None, |ui| self.pose(ui, side, index, model));
        if self.painting.is_on_line() && !self.painting.was_on {
            self.scrolls_to = Some(ui.cursor());
        }
        folded_section(ui, "Paint the line", self.painting.is_on_line().then_some(true), |ui| {
            self.brush_settings(ui, side, index)
        });
    }

    /// Runs `draw` on the rows of a section or a thing, and carries out what changed, with all that follows from it.
    pub(in crate::ui) fn edit_group(
        &mut self,
        side: &mut Side<'_>,
        (table, index): (&str, usize),
        draw: impl FnOnce(&mut Rows<'_>, Shared<'_>),
    ) {
        let own_line = side.own_line(index, self.picture.height().max(1.0)).filter(|_| table == "object");
        let (scene, mut blank) = (&mut *side.scene, Scene::default());
        let prefix = if blank.append(table).is_some() { format!("{table}.{index}") } else { table.into() };
        let (Some(group), Some(default)) = (scene.group(table, index), blank.group(table, 0)) else { return };
        let mut rows = Rows::new(prefix, group.fields(), group.values(), default.values(), &mut self.actions);
        let wearer = scene.objects.get(index).filter(|_| table == "object");
        let look = wearer.and_then(|it| side.library.look(it));
        // What wears a look shows its values, and is reset to them.
        if let Some((look, dressed)) = look.zip(wearer).map(|(look, it)| (look, look.under(it))) {
            rows.values.extend(LOOK_KEYS.into_iter().filter_map(|key| Some((key.into(), dressed.get(key)?))));
            rows.defaults.extend(LOOK_KEYS.into_iter().filter_map(|key| Some((key.into(), look.get(key)?))));
        }
        let others = scene.objects.iter().filter(|it| !it.name.is_empty() && Some(it.identity.0) != group.id());
        rows.objects = others.map(|it| it.name.clone()).collect();
        draw(&mut rows, &|key| {
            let shared = scene.groups(key).first().map_or_else(|| Scatter::default().values(), |it| it.values());
            let shared = own_line.as_ref().filter(|_| key == "outline").map_or(shared, Group::values);
            let given = look.and_then(|it| it.get(key)?.as_table().cloned()).unwrap_or_default();
            shared.into_iter().chain(given.into_iter().filter(|(key, _)| key != ENABLED)).collect()
        });

        let id = group.id();
        let mut replaces_own_line = false;
        for (key, mut value) in rows.changes {
            if let Some(own) = own_line.as_ref().filter(|_| key == "outline") {
                replaces_own_line |= start_from(own, &mut value, &["mode", "thickness", "color"]);
            }
            match (id, key, value.as_str()) {
                (Some(id), "name", Some(name)) => self.actions.push(Command::Rename(id, name.into()).into()),
                (Some(id), "parent", Some(name)) => {
                    let parent = scene.hierarchy().find(name).map(|it| scene.objects[it].identity.0);
                    self.actions.push(Command::SetParent(id, parent).into());
                }
                _ => setting::set(scene, side.library, (table, index), key, &value),
            }
        }
        if replaces_own_line {
            side.keep_unlined_materials(index);
        }
    }

    /// For a scene made from one image: swaps it for a fountain of that image.
    pub(in crate::ui) fn offer_particles(&mut self, ui: &mut Ui, side: &mut Side<'_>) {
        let Side { scene, library, selection, current_object, .. } = side;
        let is_card = |object: &&Object| {
            object.mesh == MeshName(generate::QUAD.into()) && object.texture == scene.triplanar.albedo
        };
        let Some((card, image)) = scene.objects.first().filter(is_card).and_then(|it| Some((it, library.texture(it)?)))
        else {
            return;
        };
        if self.edits_right || !ui.add(Button::new("Turn this image into particles")).clicked() {
            return;
        }
        // A strip of square frames can be told from its shape; other sheets need their columns and rows set.
        let columns = if image.aspect().fract() == 0.0 { image.aspect().min(256.0) as i64 } else { 1 };
        let sheet = Table::from_iter([("columns".to_owned(), columns.into())]).into();
        let billboard = Usage::<Billboard>::from_value(&sheet, &<Billboard as crate::scene::Declared>::FIELDS[0])
            .unwrap_or_default();
        let (velocity, gravity) = (Vec3::Y * 3.6, Vec3::NEG_Y * 2.6);
        let fountain = Emitter {
            name: "fountain".into(),
            texture: card.texture.clone(),
            position: DVec3::NEG_Y * 1.4,
            size: Vec2::new(0.5, 0.9),
            ..Emitter::default()
        };
        scene.emitters.push(Emitter { rate: 12.0, velocity, gravity, spread: 1.2, billboard, ..fountain });
        (scene.objects, scene.right) = (Vec::new(), None);
        (**selection, *current_object) = (scene.emitters.last().map(|it| Selection::whole(it.identity.0)), None);
    }
}
