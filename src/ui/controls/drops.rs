//! The controls that take a dropped file.

use egui::{Context, Id, Rect, Ui};

use super::theme;

/// Each control's place, its layer and its dotted key.
#[derive(Clone, Default)]
struct Zones(Vec<(Rect, egui::LayerId, String)>);

pub fn begin_frame(context: &Context) {
    context.data_mut(|data| data.insert_temp(Id::NULL, Zones::default()));
}

/// Of two zones that overlap, the one that was given first counts.
pub fn zone(ui: &Ui, rect: Rect, key: &str) {
    let rect = rect.intersect(ui.clip_rect());
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        ui.painter().rect_stroke(rect, 3.0, (1.0, theme::ACCENT), egui::StrokeKind::Inside);
    }
    ui.data_mut(|data| data.get_temp_mut_or_default::<Zones>(Id::NULL).0.push((rect, ui.layer_id(), key.into())));
}

/// The key of the control under the pointer.
pub fn target(context: &Context) -> Option<String> {
    let (place, Zones(zones)) = (context.pointer_hover_pos()?, context.data(|data| data.get_temp(Id::NULL))?);
    let top = context.layer_id_at(place).unwrap_or(egui::LayerId::background());
    zones.into_iter().find(|(rect, layer, _)| rect.contains(place) && *layer == top).map(|it| it.2)
}
