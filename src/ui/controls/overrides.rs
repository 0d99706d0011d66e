//! The controls of a table of overrides, such as an object's or a part's own outline.

use egui::Ui;
use toml::Table;

use super::layers;
use super::widgets::{Rows, fold};
use crate::scene::{ENABLED, Field, Group, Kind, Outline};

/// A technique's switch, and under it the settings in which this thing differs from `shared`. The `first` are
/// always in view.
pub fn usage(ui: &mut Ui, rows: &mut Rows<'_>, field: &Field, shared: &Table, first: &[&str]) {
    let value = &rows.values[field.key];
    let mut on = *value.get(ENABLED).unwrap_or(value) != false.into();
    if ui.checkbox(&mut on, field.label).on_hover_text(field.help).changed() {
        // The overrides are kept for when it is switched on again.
        let mut own = value.as_table().cloned().unwrap_or_default();
        own.insert(ENABLED.into(), on.into());
        rows.changes.push((field.key, own.into()));
    }
    if on {
        let all = if let Kind::Table(fields) = field.kind { fields } else { &[] };
        let others = Vec::from_iter(all.iter().map(|it| it.key).filter(|key| !first.contains(key)));
        ui.indent(field.key, |ui| {
            overrides(ui, rows, field.key, shared, first);
            let title = if first.is_empty() { "Its own settings" } else { "More of its own settings" };
            fold(ui, title, |ui| overrides(ui, rows, field.key, shared, &others));
        });
    }
}

/// Edits `keys` of a table of overrides. A value reset to the shared one stops being an override.
pub fn overrides(ui: &mut Ui, rows: &mut Rows<'_>, key: &'static str, shared: &Table, keys: &[&str]) {
    let Some(Kind::Table(fields)) = rows.fields.iter().find(|field| field.key == key).map(|field| field.kind) else {
        return;
    };
    let mut own = rows.values[key].as_table().cloned().unwrap_or_default();
    let values = shared.clone().into_iter().chain(own.clone()).collect();
    let mut inner = Rows::new(format!("{}.{key}", rows.prefix), fields, values, shared.clone(), rows.actions);
    inner.objects = rows.objects.clone();
    let mut line = Outline::default();
    let is_line = key == "outline" && line.set("mode", &inner.values["mode"]).is_ok();
    inner.keys(ui, &Vec::from_iter(keys.iter().copied().filter(|it| !(is_line && line.idle_keys().contains(it)))));
    if keys.contains(&"layer") {
        layers::show(ui, &mut inner);
    }
    for (changed, value) in inner.changes {
        if value == shared[changed] {
            own.remove(changed)
        } else {
            own.insert(changed.into(), value)
        };
        rows.changes.push((key, own.clone().into()));
    }
}
