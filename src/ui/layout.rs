//! Where the panels go. The settings are at the left. The list of things lies under the picture, which keeps a wide shape.
//! A narrow window has all in a single column.

use egui::Ui;

use super::{Panel, Session};
use crate::scene::as_number;

pub const LEFT_WIDTH: f32 = 330.0;
const LEAST_WIDTH: f32 = 280.0;
const THINGS_HEIGHT: f32 = 150.0;
const LEAST_HEIGHT: f32 = 130.0;
/// In a window narrower than this, the panel folds away until it is asked for.
pub const NARROW: f32 = 640.0;
/// From this width on, the list of things has a panel of its own.
const WIDE: f32 = 1000.0;
/// A column that is shorter than this scrolls as a whole.
const SHORT: f32 = 560.0;

/// What is remembered from run to run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    left: f32,
    things: f32,
    pub shows_things: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self { left: LEFT_WIDTH, things: THINGS_HEIGHT, shows_things: true }
    }
}

impl Layout {
    /// What cannot be read keeps its default.
    pub fn parse(text: &str) -> Self {
        let (table, usual) = (text.parse::<toml::Table>().unwrap_or_default(), Self::default());
        let size = |key: &str, least: f32| {
            table.get(key).and_then(as_number).map(|it| it as f32).filter(|it| (least..1e4).contains(it))
        };
        Self {
            left: size("left", LEAST_WIDTH).unwrap_or(usual.left),
            things: size("things", LEAST_HEIGHT).unwrap_or(usual.things),
            shows_things: table.get("shows_things") != Some(&false.into()),
        }
    }

    pub fn text(self) -> String {
        format!("left = {}\nthings = {}\nshows_things = {}\n", self.left, self.things, self.shows_things)
    }
}

/// The window is cleared to the panel's colour, which spares a software adapter from filling it.
fn frame() -> egui::Frame {
    egui::Frame::new().inner_margin(egui::Margin { right: 4, ..egui::Margin::symmetric(10, 6) })
}

/// The panel at the left or the one at the foot, with an edge that can be dragged.
/// `size` changes only then, so a small window does not shrink it for good.
fn resizable(ui: &mut Ui, is_left: bool, size: &mut f32, contents: impl FnOnce(&mut Ui)) {
    let room = ui.ctx().content_rect().size() * 0.6;
    let (panel, least, most) = match is_left {
        true => (egui::Panel::left("panel"), LEAST_WIDTH, room.x.max(LEFT_WIDTH)),
        false => (egui::Panel::bottom("things"), LEAST_HEIGHT, room.y.max(THINGS_HEIGHT)),
    };
    // On a scaled display a separator's soft edge would tint the picture's first column.
    let panel = panel.exact_size(size.min(most)).resizable(false).show_separator_line(false).frame(frame());
    let rect = panel.show(ui, contents).response.rect;
    let (edge, cursor) = match is_left {
        true => (rect.with_min_x(rect.right() - 4.0), egui::CursorIcon::ResizeHorizontal),
        false => (rect.with_max_y(rect.top() + 5.0), egui::CursorIcon::ResizeVertical),
    };
    let grip = ui.interact(edge, egui::Id::unique(("grip", is_left)), egui::Sense::DRAG);
    if grip.hovered() || grip.dragged() {
        ui.painter().rect_filled(edge.shrink(1.0), 0.0, super::controls::theme::ACCENT);
    }
    if let Some(pointer) = grip.on_hover_cursor(cursor).interact_pointer_pos() {
        *size = if is_left { pointer.x - rect.left() } else { rect.bottom() - pointer.y }.round().clamp(least, most);
    }
}

impl Panel {
    pub(super) fn panels(&mut self, ui: &mut Ui, session: &mut Session<'_>) {
        let (room, mut layout) = (ui.available_size(), self.layout);
        let (is_wide, is_narrow) = (room.x >= WIDE && room.y >= SHORT, room.x < NARROW);
        if is_narrow && room.y > room.x {
            let sheet =
                egui::Panel::bottom("sheet").exact_size(room.y * 0.6).resizable(false).show_separator_line(false);
            sheet.frame(frame()).show(ui, |ui| self.left_panel(ui, session, false, true));
        } else {
            resizable(ui, true, &mut layout.left, |ui| self.left_panel(ui, session, is_wide, is_narrow));
        }
        if is_wide && layout.shows_things && session.editor.lesson().is_none() {
            resizable(ui, false, &mut layout.things, |ui| {
                let clock = egui::Panel::right("clock").exact_size(LEFT_WIDTH).resizable(false);
                let margin = egui::Margin { left: 10, ..egui::Margin::ZERO };
                clock.frame(egui::Frame::new().inner_margin(margin)).show(ui, |ui| self.transport(ui, session));
                self.things(ui, session);
            });
        }
        (self.layout.left, self.layout.things) = (layout.left, layout.things);
    }

    fn left_panel(&mut self, ui: &mut Ui, session: &mut Session<'_>, is_wide: bool, is_narrow: bool) {
        let is_short = ui.available_height() < SHORT && !is_wide;
        self.menus(ui, session);
        if let Some(place) = session.editor.lesson() {
            self.edits_right = false;
            return self.lesson(ui, session, place, is_narrow);
        }
        if is_short {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                self.main_controls(ui, session);
                self.transport(ui, session);
                ui.allocate_ui(egui::vec2(ui.available_width(), LEAST_HEIGHT), |ui| self.things(ui, session));
                self.settings(ui, session, false);
            });
            return;
        }
        if !(is_wide && self.layout.shows_things) {
            egui::Panel::bottom("transport").frame(egui::Frame::NONE).show(ui, |ui| self.transport(ui, session));
        }
        self.main_controls(ui, session);
        if !is_wide {
            let height = (ui.ctx().content_rect().height() * 0.19).clamp(72.0, 260.0);
            let list = egui::Panel::top("outliner").frame(egui::Frame::NONE).resizable(true).min_size(72.0);
            list.default_size(height).show(ui, |ui| self.things(ui, session));
            ui.add_space(4.0);
        }
        self.settings(ui, session, true);
    }

    fn main_controls(&mut self, ui: &mut Ui, session: &mut Session<'_>) {
        self.side_switch(ui, &mut session.editor.scene);
        self.on_side(session, |panel, side, status| side.through_look(|side| panel.quick_controls(ui, side, status)));
        ui.separator();
    }

    fn things(&mut self, ui: &mut Ui, session: &mut Session<'_>) {
        self.on_side(session, |panel, side, _| panel.outliner(ui, side));
    }

    fn settings(&mut self, ui: &mut Ui, session: &mut Session<'_>, scrolls: bool) {
        self.tabs(ui);
        self.on_side(session, |panel, side, _| panel.page(ui, side, scrolls));
    }

    /// On a small screen it takes the whole window, and scrolls.
    pub(super) fn tool_window<'a>(&self, title: &'a str) -> egui::Window<'a> {
        let (end, is_small) = (self.window_end, self.window_end.x < NARROW || self.window_end.y < SHORT);
        let left = if is_small { 0.0 } else { self.layout.left.min(end.x / 2.0) };
        let window = egui::Window::new(title)
            .collapsible(false)
            .constrain_to(egui::Rect::from_min_max(egui::pos2(left, 0.0), end))
            .pivot(egui::Align2::RIGHT_TOP)
            .default_pos(egui::pos2(end.x - 12.0, 52.0));
        if is_small { window.scroll(true).max_size(end.to_vec2() - egui::vec2(24.0, 60.0)) } else { window }
    }
}
