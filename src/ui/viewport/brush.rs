//! The brush that paints a line's width or a layer's mask: its controls, and its strokes in the picture.

use egui::{Button, Color32, CursorIcon, PointerButton, Response, Slider, Ui};

use crate::editor::{Brush, Command, Stroke};
use crate::scene::{Canvas, OutlineMode, WIDEST_PAINT};
use crate::ui::controls::typing::typed_number;
use crate::ui::controls::widgets::hint;
use crate::ui::{Panel, Side};

#[derive(Clone)]
pub struct State {
    /// A drag in the picture paints, and does not orbit.
    pub is_on: bool,
    pub was_on: bool,
    pub brush: Brush,
    /// Where the stroke that is going on has got to.
    pub painted_to: Option<egui::Pos2>,
}

impl Default for State {
    fn default() -> Self {
        let brush = Brush { radius: 24.0, canvas: Canvas::LineWidth, value: 0.0 };
        Self { is_on: false, was_on: false, brush, painted_to: None }
    }
}

impl State {
    /// A new canvas starts with the value that is most wanted there: no line, or all of the layer.
    pub fn take_up(&mut self, canvas: Canvas) {
        if std::mem::replace(&mut self.brush.canvas, canvas) != canvas {
            self.brush.value = if canvas == Canvas::LineWidth { 0.0 } else { 1.0 };
        }
        self.is_on = true;
    }

    pub fn is_on_line(&self) -> bool {
        self.is_on && self.brush.canvas == Canvas::LineWidth
    }

    /// B takes up the brush for the line, or puts any brush down.
    pub fn toggle(&mut self) {
        if !std::mem::take(&mut self.is_on) {
            self.take_up(Canvas::LineWidth);
        }
    }

    fn size_slider(&mut self, ui: &mut Ui) {
        ui.add(
            Slider::new(&mut self.brush.radius, 4.0..=160.0)
                .custom_parser(typed_number)
                .logarithmic(true)
                .integer()
                .suffix(" px")
                .text("Brush size"),
        );
    }
}

impl Panel {
    pub(in crate::ui) fn brush_settings(&mut self, ui: &mut Ui, side: &mut Side<'_>, index: usize) {
        let object = &mut side.scene.objects[index];
        ui.horizontal(|ui| {
            if ui.add(Button::new("Brush").selected(self.painting.is_on_line())).on_hover_text("B").clicked() {
                self.painting.toggle();
            }
            if ui.add_enabled(!object.paint.0.is_empty(), Button::new("Clear the paint")).clicked() {
                object.paint = Default::default();
            }
        });
        if self.painting.brush.canvas == Canvas::LineWidth {
            ui.spacing_mut().slider_width = 120.0;
            let width = Slider::new(&mut self.painting.brush.value, 0.0..=WIDEST_PAINT)
                .custom_parser(typed_number)
                .max_decimals(2)
                .suffix("×");
            ui.add(width.text("Line width")).on_hover_text("0 takes the line away, and 1 gives it back");
            self.painting.size_slider(ui);
        }
        let has_width = |it: &crate::scene::Object| {
            it.outline
                .over(&side.scene.outline)
                .is_some_and(|it| it.inner > 0.0 || ![OutlineMode::Off, OutlineMode::Flood].contains(&it.mode))
        };
        if !side.scene.objects[index].with_each_part().any(|it| has_width(&it)) {
            hint(ui, "Paint shows on hulls, edges and inner lines, and this object has none.");
        }
    }

    /// Over the picture, so that it is in reach from any page.
    fn mask_brush_settings(&mut self, ui: &Ui, channel: usize) {
        let (mut state, mut clears) = (self.painting.clone(), false);
        self.plate(ui, egui::Align2::CENTER_TOP, true, self.picture.width().min(480.0), |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.selectable_value(&mut state.brush.value, 1.0, "Paint");
                ui.selectable_value(&mut state.brush.value, 0.5, "Half");
                ui.selectable_value(&mut state.brush.value, 0.0, "Erase");
                clears = ui.button("Erase all").clicked();
                state.is_on ^= ui.button("Done").on_hover_text("B or Esc").clicked();
            });
            state.size_slider(ui);
            hint(ui, "Drag on the ground. Right drag orbits.");
        });
        self.painting = state;
        self.actions.extend(clears.then(|| Command::StartMask { channel, is_new: true }.into()));
    }

    /// Shows the brush over the picture, and sends where it has been.
    pub(in crate::ui) fn paint(&mut self, ui: &mut Ui, response: &Response) {
        match self.painting.brush.canvas {
            Canvas::Channel(channel) => self.mask_brush_settings(ui, channel),
            Canvas::LineWidth => self.plate(ui, egui::Align2::CENTER_TOP, false, 700.0, |ui| {
                ui.add(egui::Label::new("Drag along the line to paint it. Right drag orbits. B or Esc ends.").extend());
            }),
        }
        let Some(pointer) = response.hover_pos().or(response.interact_pointer_pos()) else { return };
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        for (width, color) in [(3.0, Color32::BLACK), (1.0, Color32::WHITE)] {
            ui.painter_at(self.picture).circle_stroke(pointer, self.painting.brush.radius, (width, color));
        }
        let (is_down, is_panning) = ui.input(|it| (it.pointer.primary_down(), it.modifiers.shift));
        let is_pressed = (response.is_pointer_button_down_on() && is_down)
            || response.clicked()
            || response.drag_stopped_by(PointerButton::Primary);
        let last = std::mem::replace(&mut self.painting.painted_to, is_pressed.then_some(pointer).filter(|_| is_down));
        if is_pressed && !is_panning && last != Some(pointer) {
            let from = last.or(ui.input(|it| it.pointer.press_origin())).unwrap_or(pointer);
            let steps = (from.distance(pointer) / self.painting.brush.radius * 2.0).ceil().clamp(1.0, 64.0);
            let path = (0..=steps as u32).map(|step| from.lerp(pointer, step as f32 / steps) - self.picture.min);
            let [width, height] = self.picture.size().into();
            let stroke = Stroke {
                brush: self.painting.brush,
                path: path.map(|it| glam::vec2(it.x, it.y)).collect(),
                picture: glam::vec2(width, height),
            };
            self.actions.push(Command::Paint(stroke).into());
        }
    }
}
