//! The window that sets up a recording.

use egui::{DragValue, TextEdit, Ui};

use crate::capture::sequence::{Sequence, Sweep};
use crate::ui::controls::typing::typed_number;
use crate::ui::controls::widgets::hint;
use crate::ui::{Action, Panel, Session};

#[derive(Clone)]
pub struct Form {
    sequence: Sequence,
    has_sweep: bool,
    sweep: String,
    extension: &'static str,
    height: u32,
}

impl Default for Form {
    fn default() -> Self {
        let sequence =
            Sequence { frames: 50, fps: 25, range: 0..50, turntable: false, sweeps: Vec::new(), frozen: false };
        Self { sequence, has_sweep: false, sweep: "camera.fov=10..120".into(), extension: "gif", height: 360 }
    }
}

impl Panel {
    pub(in crate::ui) fn recording_window(&mut self, ui: &Ui, session: &Session<'_>) {
        self.tool_window("Record").resizable(false).default_width(290.0).open(&mut self.tools.recorder).show(
            ui.ctx(),
            |ui| {
                let form = &mut self.recorder;
                ui.checkbox(&mut form.sequence.turntable, "Turntable").on_hover_text("Orbits the camera once");
                ui.checkbox(&mut form.sequence.frozen, "Hold the clock still");
                ui.horizontal(|ui| {
                    ui.checkbox(&mut form.has_sweep, "Sweep")
                        .on_hover_text("Any setting, as KEY=FROM..TO. Each control's tooltip gives its key");
                    ui.add_enabled(form.has_sweep, TextEdit::singleline(&mut form.sweep).desired_width(200.0));
                });
                ui.horizontal(|ui| {
                    ui.add(
                        DragValue::new(&mut form.sequence.frames)
                            .custom_parser(typed_number)
                            .range(1..=100_000)
                            .suffix(" frames"),
                    );
                    ui.add(
                        DragValue::new(&mut form.sequence.fps)
                            .custom_parser(typed_number)
                            .range(1..=240)
                            .suffix(" fps"),
                    );
                    ui.add(
                        DragValue::new(&mut form.height)
                            .custom_parser(typed_number)
                            .range(16..=8192)
                            .suffix(" px tall"),
                    );
                });
                ui.horizontal(|ui| {
                    [("gif", "GIF"), ("apng", "APNG"), ("png", "Numbered PNGs")]
                        .map(|(it, name)| ui.radio_value(&mut form.extension, it, name))
                });
                match form.has_sweep.then(|| form.sweep.parse::<Sweep>()).transpose() {
                    Err(problem) => hint(ui, problem),
                    Ok(sweep) => {
                        if ui
                            .add_enabled(session.status.recording.is_none(), egui::Button::new("Start recording"))
                            .clicked()
                        {
                            let sequence = Sequence {
                                range: 0..form.sequence.frames,
                                sweeps: sweep.into_iter().collect(),
                                ..form.sequence.clone()
                            };
                            self.actions.push(Action::Record(sequence, form.extension, form.height));
                        }
                    }
                }
            },
        );
    }
}
