//! The editor of an emitter's bursts: a line for each.

use egui::{Button, DragValue, Ui};
use toml::Value;

use crate::scene::{Burst, Declared, Field, MAX_BURSTS, Setting};
use crate::ui::controls::typing::typed_number;

/// Gives the whole list when any of it changes.
pub fn editor(ui: &mut Ui, field: &Field, value: &Value) -> Option<Value> {
    let before = Vec::<Burst>::from_value(value, field).ok()?;
    let (mut bursts, mut removed) = (before.clone(), None);
    let [times, counts] = [0, 1].map(|at| Burst::FIELDS[at].range.0..=Burst::FIELDS[at].range.1);
    ui.vertical(|ui| {
        for (index, burst) in bursts.iter_mut().enumerate() {
            ui.horizontal(|ui| {
                let speed = f64::from(burst.count).max(30.0) / 100.0;
                let count = DragValue::new(&mut burst.count)
                    .custom_parser(typed_number)
                    .range(counts.clone())
                    .speed(speed)
                    .update_while_editing(false);
                ui.add_sized([56.0, 18.0], count).on_hover_text(Burst::FIELDS[1].help);
                let time = DragValue::new(&mut burst.time)
                    .custom_parser(typed_number)
                    .range(times.clone())
                    .speed(0.01)
                    .update_while_editing(false);
                ui.add_sized([76.0, 18.0], time.prefix("at ").suffix(" s").max_decimals(3))
                    .on_hover_text(Burst::FIELDS[0].help);
                removed = ui.button("×").on_hover_text("Remove this burst").clicked().then_some(index).or(removed);
            });
        }
        if ui.add_enabled(bursts.len() < MAX_BURSTS, Button::new("Add a burst")).clicked() {
            bursts.push(bursts.last().map_or_else(Burst::default, |last| Burst { time: last.time + 0.25, ..*last }));
        }
    });
    removed.map(|index| bursts.remove(index));
    (bursts != before).then(|| bursts.to_value())
}
