//! While a VRM wears its own line, the outline's controls show that line, and an edit starts from it.

use std::collections::BTreeSet;

use toml::{Table, Value};

use crate::asset::{self, parts};
use crate::editor::parts::Choice;
use crate::scene::{Color, Group, Outline, OutlineSource, Setting};
use crate::stage::files_own_line;
use crate::ui::Side;

/// Those that a file's line has. One of the first three, set alone, would put the others back to their defaults.
const KEYS: [&str; 4] = ["mode", "thickness", "color", "light_tint"];

/// A material that is not MToon says nothing of lines, and has the scene's.
fn is_unlined(material: &asset::Material) -> bool {
    material.mtoon.as_ref().is_some_and(|it| it.outline.is_none())
}

impl Side<'_> {
    pub fn own_line_of(&self, index: usize, file: &asset::Material, height: f32) -> Option<Outline> {
        let (object, scale) =
            (self.library.dressed_object(&self.scene.objects[index]), self.scene.hierarchy().place(index, 0.0).scale);
        files_own_line(self.scene, &object, file, scale, height)
    }

    /// That of an object's largest surface that has one.
    pub fn own_line(&self, index: usize, height: f32) -> Option<Outline> {
        let model = self.library.model(self.scene.objects.get(index)?)?;
        let rank = |&((part, section), _, material): &((usize, usize), usize, usize)| {
            let mtoon = model.materials[material].mtoon.as_ref();
            (mtoon.map(|it| it.outline.is_some()), model.parts[part].mesh.sections[section].indices.len())
        };
        self.own_line_of(index, &model.materials[parts::surfaces(model).max_by_key(rank)?.2], height)
    }

    /// Edits the outline that all objects share.
    pub fn edit_outline(&mut self, height: f32, edit: impl FnOnce(&mut Outline)) {
        let Some((index, own)) = self.current_object.and_then(|it| Some((it, self.own_line(it, height)?))) else {
            return edit(&mut self.scene.outline);
        };
        let Outline { mode, thickness, color, light_tint, .. } = own;
        let shown = Outline { mode, thickness, color, light_tint, ..self.scene.outline.clone() };
        let mut edited = shown.clone();
        edit(&mut edited);
        if KEYS[..3].iter().any(|key| edited.get(key) != shown.get(key)) {
            if edited.color == shown.color {
                self.keep_other_colors(index, shown.color, height);
            }
            self.scene.outline = Outline { source: OutlineSource::Auto, ..edited };
            return self.keep_unlined_materials(index);
        }
        for (key, value) in edited.values().iter().filter(|(key, value)| shown.get(key).as_ref() != Some(value)) {
            // The value has passed this same call before.
            let _ = self.scene.outline.set(key, value);
        }
    }

    /// A material whose line has another colour than `main` keeps that, as a part's setting.
    fn keep_other_colors(&mut self, index: usize, main: Color, height: f32) {
        let Some(model) = self.library.model(&self.scene.objects[index]) else { return };
        for number in BTreeSet::from_iter(parts::surfaces(model).map(|it| it.2)) {
            let (file, choice) = (&model.materials[number], Choice { node: None, material: Some(number) });
            let color = self.own_line_of(index, file, height).map_or(self.scene.outline.color, |it| it.color);
            let object = &mut self.scene.objects[index];
            let is_tuned =
                choice.own_place(object, model).is_some_and(|it| object.part.0[it].table().contains_key("outline"));
            if color != main && !(is_unlined(file) || is_tuned) {
                // A colour is always a good value.
                let _ = choice.set(
                    object,
                    model,
                    "outline",
                    &Table::from_iter([("color".into(), color.to_value())]).into(),
                );
            }
        }
    }

    /// As the scene's line takes the place of the file's, what had none, such as the eyes, stays without.
    pub fn keep_unlined_materials(&mut self, index: usize) {
        let Some(model) = self.library.model(&self.scene.objects[index]) else { return };
        let (unlined, lined): (Vec<_>, Vec<_>) = model.used_materials().partition(|it| is_unlined(it));
        let names = &mut self.scene.objects[index].no_outline;
        if names.is_empty() && lined.iter().any(|it| it.mtoon.is_some()) {
            names.extend(unlined.into_iter().map(|it| it.name.clone()));
        }
    }
}

/// Completes an object's or a part's own outline, if it has just replaced the file's. Says whether it has.
pub fn start_from(own: &Outline, edited: &mut Value, replacing_keys: &[&str]) -> bool {
    let replaces = |table: &&mut Table| replacing_keys.iter().any(|key| table.contains_key(*key));
    let Some(table) = edited.as_table_mut().filter(replaces) else { return false };
    for (key, value) in own.values().into_iter().filter(|(key, _)| KEYS.contains(&key.as_str())) {
        table.entry(key).or_insert(value);
    }
    true
}
