//! Where the panels go. A wide window has one on each side of the picture. A narrow one has all in a single column.

use egui::Ui;

use super::{Panel, Session};
use crate::scene::as_number;

pub const LEFT_WIDTH: f32 = 330.0;
const SETTINGS_WIDTH: f32 = 310.0;
const LEAST_WIDTH: f32 = 280.0;
/// In a window narrower than this, the panel folds away until it is asked for.
pub const NARROW: f32 = 640.0;
/// From this width on, the settings have a panel of their own.
const WIDE: f32 = 1000.0;
/// A column that is shorter than this scrolls as a whole.
const SHORT: f32 = 560.0;

/// What is remembered from run to run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    left: f32,
    settings: f32,
    pub shows_settings: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self { left: LEFT_WIDTH, settings: SETTINGS_WIDTH, shows_settings: true }
    }
}

impl Layout {
    /// What cannot be read keeps its default.
    pub fn parse(text: &str) -> Self {
        let (table, usual) = (text.parse::<toml::Table>().unwrap_or_default(), Self::default());
        let width = |key: &str| {
            table.get(key).and_then(as_number).map(|it| it as f32).filter(|it| (LEAST_WIDTH..1e4).contains(it))
        };
        Self {
            left: width("left").unwrap_or(usual.left),
            settings: width("settings").unwrap_or(usual.settings),
            shows_settings: table.get("shows_settings") != Some(&false.into()),
        }
    }

    pub fn text(self) -> String {
        format!("left = {}\nsettings = {}\nshows_settings = {}\n", self.left, self.settings, self.shows_settings)
    }
}

/// The window is cleared to the panel's colour, which spares a software adapter from filling it.
fn frame() -> egui::Frame {
    egui::Frame::new().inner_margin(egui::Margin { right: 4, ..egui::Margin::symmetric(10, 6) })
}

/// A panel whose edge can be dragged. `width` changes only then, so a small window does not shrink it for good.
fn resizable(ui: &mut Ui, is_left: bool, width: &mut f32, contents: impl FnOnce(&mut Ui)) {
    let most = (ui.ctx().content_rect().width() * 0.45).max(LEFT_WIDTH);
    let panel = if is_left { egui::Panel::left("panel") } else { egui::Panel::right("settings") };
    // On a scaled display a separator's soft edge would tint the picture's first column.
    let panel = panel.exact_size(width.min(most)).resizable(false).show_separator_line(false).frame(frame());
    let rect = panel.show(ui, contents).response.rect;
    let across = if is_left { rect.right() - 4.0..=rect.right() } else { rect.left()..=rect.left() + 6.0 };
    let grip = ui.interact(
        egui::Rect::from_x_y_ranges(across, rect.y_range()),
        egui::Id::unique(("grip", is_left)),
        egui::Sense::DRAG,
    );
    if grip.hovered() || grip.dragged() {
        ui.painter().rect_filled(grip.rect.shrink2(egui::vec2(1.0, 0.0)), 0.0, super::controls::theme::ACCENT);
    }
    if let Some(pointer) = grip.on_hover_cursor(egui::CursorIcon::ResizeHorizontal).interact_pointer_pos() {
        let wanted = if is_left { pointer.x - rect.left() } else { rect.right() - pointer.x };
        *width = wanted.round().clamp(LEAST_WIDTH, most);
    }
}

impl Panel {
    pub(super) fn panels(&mut self, ui: &mut Ui, session: &mut Session<'_>) {
        let (room, mut layout) = (ui.available_size(), self.layout);
        let (is_wide, is_narrow) = (room.x >= WIDE, room.x < NARROW);
        if is_narrow && room.y > room.x {
            let sheet =
                egui::Panel::bottom("sheet").exact_size(room.y * 0.6).resizable(false).show_separator_line(false);
            sheet.frame(frame()).show(ui, |ui| self.left_panel(ui, session, false, true));
        } else {
            resizable(ui, true, &mut layout.left, |ui| self.left_panel(ui, session, is_wide, is_narrow));
        }
        if is_wide && layout.shows_settings && session.editor.lesson().is_none() {
            resizable(ui, false, &mut layout.settings, |ui| self.settings(ui, session, true));
        }
        (self.layout.left, self.layout.settings) = (layout.left, layout.settings);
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
                ui.allocate_ui(egui::vec2(ui.available_width(), 130.0), |ui| self.things(ui, session));
                self.settings(ui, session, false);
            });
            return;
        }
        egui::Panel::bottom("transport").frame(egui::Frame::NONE).show(ui, |ui| self.transport(ui, session));
        self.main_controls(ui, session);
        if is_wide {
            return self.things(ui, session);
        }
        let height = (ui.ctx().content_rect().height() * 0.19).clamp(72.0, 260.0);
        let list =
            egui::Panel::top("outliner").frame(egui::Frame::NONE).resizable(true).min_size(72.0).default_size(height);
        list.show(ui, |ui| self.things(ui, session));
        ui.add_space(4.0);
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
