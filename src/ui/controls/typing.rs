//! Fields whose text counts only once it is finished: names, numbers, and colours as hex.

use egui::Ui;

use super::theme;
use crate::scene::Color;

/// A swatch that opens a picker, and the same colour as hex, with or without its #.
pub fn color(ui: &mut Ui, mut color: Color) -> Option<Color> {
    let is_picked = ui.color_edit_button_srgb(&mut color.0).changed();
    let (typed, field) = text(ui, &color.to_string(), 68.0, false);
    field.accessible_name("Hex colour");
    typed
        .and_then(|hex| Color::parse(&format!("#{}", hex.trim().trim_start_matches('#'))))
        .or(is_picked.then_some(color))
}

/// Gives the text once typing ends, so that half a name is never looked up. Esc keeps the old text.
pub fn text(ui: &mut Ui, current: &str, width: f32, takes_focus: bool) -> (Option<String>, egui::Response) {
    let id = ui.scope_id().with("typed");
    let mut typed: String = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| current.into());
    let was_typing = ui.data(|data| data.get_temp::<String>(id).is_some());
    theme::cover(ui.ctx(), &typed);
    let mut output = egui::TextEdit::singleline(&mut typed).desired_width(width).show(ui);
    let response = output.response.response.clone();
    if takes_focus {
        response.request_focus();
        response.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
    }
    // The field keeps its text while another window has the focus.
    if ui.memory(|memory| memory.has_focus(response.id)) {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
        // What is typed first takes the old text's place, as in a number's field.
        if !was_typing {
            output.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
            output.state.store(ui.ctx(), response.id);
        }
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    let is_done = response.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    ((is_done && typed != current).then_some(typed), response)
}

/// Takes a decimal comma too, as many keyboards have no other.
pub fn typed_number(text: &str) -> Option<f64> {
    text.replace(',', ".")
        .replace('−', "-")
        .replace(char::is_whitespace, "")
        .parse()
        .ok()
        .filter(|it: &f64| it.is_finite())
}
