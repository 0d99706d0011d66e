//! The foot of the panel: the clock, the capture buttons and the frame time.

use egui::{Button, DragValue, Key, Modifiers, RichText, Slider, Ui};

use super::pose;
use crate::asset::animation::Clip;
use crate::editor::{Clock, Editor};
use crate::platform::HAS_DISK;
use crate::ui::controls::theme;
use crate::ui::controls::typing::typed_number;
use crate::ui::controls::widgets::lasting_menu;
use crate::ui::{Action, Panel, Session};

/// The scrubber's length when no clip sets it.
const DEFAULT_SPAN: f64 = 10.0;

const SIZES: [(&str, [u32; 2]); 4] =
    [("Full HD", [1920, 1080]), ("4K", [3840, 2160]), ("4K portrait", [2160, 3840]), ("Square", [2048, 2048])];

pub(in crate::ui) fn play_button(ui: &mut Ui, is_playing: &mut bool) {
    let button = Button::new(if *is_playing { "Pause" } else { "Play" });
    *is_playing ^= ui.add_sized([48.0, 18.0], button).on_hover_text("Space").clicked();
}

/// Shows which of a clip's frames the clock is at, counted from 1, and steps through them.
fn frame_stepper(ui: &mut Ui, clock: &mut Clock, clip: &Clip, offset: f64) {
    let (frames, duration) = (f64::from(clip.frames()), f64::from(clip.duration()));
    let place = ((clock.time + offset) / duration * frames + 1e-3).floor();
    let (mut wanted, is_typing) = (place, ui.ctx().egui_wants_keyboard_input());
    ui.horizontal(|ui| {
        for (sign, help, key, step) in
            [("⏴", "The frame before (,)", Key::Comma, -1.0), ("⏵", "The next frame (.)", Key::Period, 1.0)]
        {
            let button = ui.button(sign).on_hover_text(help);
            button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, help));
            if button.clicked() || (!is_typing && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))) {
                wanted += step;
            }
        }
        ui.label(format!("Frame {} of {frames}", place.rem_euclid(frames) + 1.0));
    });
    if wanted != place {
        (clock.time, clock.playing) =
            ((wanted.rem_euclid(frames) * duration / frames - offset).rem_euclid(duration), false);
    }
}

impl Panel {
    fn capture_options(&mut self, ui: &mut Ui) {
        let capture = &mut self.capture;
        ui.horizontal(|ui| {
            for scale in [1, 2, 4] {
                if ui.radio(capture.size.is_none() && capture.scale == scale, format!("{scale}x")).clicked() {
                    (capture.scale, capture.size) = (scale, None);
                }
            }
        });
        for (name, [width, height]) in SIZES {
            ui.radio_value(&mut capture.size, Some(glam::uvec2(width, height)), format!("{name}, {width}×{height}"));
        }
        ui.separator();
        ui.checkbox(&mut capture.transparent, "Transparent background");
        ui.checkbox(&mut capture.with_panel, "With the panel");
    }

    pub(in crate::ui) fn transport(&mut self, ui: &mut Ui, session: &mut Session<'_>) {
        ui.add_space(6.0);
        let current = session.editor.current_object();
        let Editor { scene, library, clock, .. } = session.editor;
        let mut own_length = None;
        if let Some(object) = current.map(|index| &mut scene.objects[index])
            && let Some(model) = library.model(object)
        {
            if let Some(clip) = pose::clip_list(ui, model, &object.clip, ui.available_width() - 56.0) {
                (object.clip, clock.time) = (clip, 0.0);
            }
            if let Some(clip) = model.clip(&object.clip).ok().flatten().filter(|it| it.duration() > 0.0) {
                own_length = Some(f64::from(clip.duration()));
                frame_stepper(ui, clock, clip, object.clip_offset.into());
            }
        }
        let clip = f64::from(library.longest_clip(scene));
        let span = own_length.unwrap_or(if scene.has_motion() || clip == 0.0 { clip.max(DEFAULT_SPAN) } else { clip });
        ui.horizontal(|ui| {
            play_button(ui, &mut clock.playing);
            // The slider shows the lap that the clock is in, so a long run can still be scrubbed finely.
            let lap = ((clock.time - 1e-9) / span).floor().max(0.0) * span;
            let mut within = (clock.time - lap).clamp(0.0, span);
            ui.spacing_mut().slider_width = (ui.available_width() - 120.0).max(40.0);
            if ui
                .add(Slider::new(&mut within, 0.0..=span).show_value(false).smart_aim(false))
                .on_hover_text("Scrub the clock")
                .changed()
            {
                (clock.time, clock.playing) = (lap + within.max(2e-9), false);
            }
            ui.add_sized(
                [58.0, 18.0],
                DragValue::new(&mut clock.time)
                    .custom_parser(typed_number)
                    .range(-1e9..=1e9)
                    .speed(0.01)
                    .custom_formatter(|time, _| format!("{time:.2}"))
                    .suffix(" s"),
            )
            .on_hover_text("The clock");
            ui.add(
                DragValue::new(&mut clock.speed)
                    .custom_parser(typed_number)
                    .range(-8.0..=8.0)
                    .speed(0.01)
                    .max_decimals(1)
                    .suffix("×"),
            )
            .on_hover_text("Playback speed");
        });
        ui.horizontal(|ui| {
            if ui
                .button("Screenshot")
                .on_hover_text(if HAS_DISK {
                    "Save the picture under screenshots/ (F12)"
                } else {
                    "Download the picture (F12)"
                })
                .clicked()
            {
                self.actions.push(Action::Screenshot);
            }
            let size = self.capture.size.map_or(format!("{}x", self.capture.scale), |it| format!("{}×{}", it.x, it.y));
            egui::containers::menu::MenuButton::new(format!("{size} options"))
                .config(lasting_menu())
                .ui(ui, |ui| self.capture_options(ui));
            self.actions.extend(
                ui.button("Copy")
                    .on_hover_text("Put the picture on the clipboard")
                    .clicked()
                    .then_some(Action::CopyPicture),
            );
            self.tools.recorder ^= ui.button("Record…").on_hover_text("A turntable, an animation or a sweep").clicked();
        });
        let status = &session.status;
        let rate = status.interval_ms.map_or(String::new(), |interval| format!(", {:.0} fps", 1e3 / interval));
        let line =
            RichText::new(format!("{:.1} ms{rate}   {}", status.frame_ms, status.adapter)).small().color(theme::HINT);
        self.tools.passes ^= ui
            .add(egui::Label::new(line).truncate().sense(egui::Sense::click()))
            .on_hover_text("The last picture's time. Click for each pass")
            .clicked();
    }
}
