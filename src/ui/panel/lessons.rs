//! The Learn menu, and the panel that takes the controls' place during a lesson.

use egui::{Button, Key, Modifiers, RichText, Slider, Ui};

use super::transport;
use crate::capture::gauges::Reading;
use crate::editor::Command;
use crate::scene::Scene;
use crate::scene::lessons::{self, Gauge, Place, Walk};
use crate::ui::controls::theme;
use crate::ui::controls::typing::typed_number;
use crate::ui::controls::widgets::{Rows, hint};
use crate::ui::windows::code;
use crate::ui::{Panel, Session};

const CODE_HEIGHT: f32 = 200.0;

fn meaning(gauge: Gauge) -> &'static str {
    match gauge {
        Gauge::Card => "The card's area on screen, against that of one that is parallel to the screen.",
        Gauge::Ink => "The share of all that is drawn that its lines darken.",
        Gauge::Line => {
            "The line's width along the silhouettes in view. The text quotes the mean, unless it says otherwise."
        }
        Gauge::Blend => {
            "Streaked: the share of the colour that comes from projections stretched to twice their length or more. \
             Mixed: the share of the surface where no projection has nine tenths of the weight."
        }
        Gauge::Normals => "The mean angle from the surface gradient's normals, which are the reference and so read 0°.",
    }
}

fn written(figures: &[Reading]) -> String {
    let one = |it: &Reading| format!("{} {:.*}{}", it.name, usize::from(it.unit == " px"), it.value, it.unit);
    if figures.is_empty() { "out of view".into() } else { Vec::from_iter(figures.iter().map(one)).join(", ") }
}

fn walk_slider(ui: &mut Ui, walk: Walk, scene: &Scene) -> Option<f64> {
    let (label, range, unit) = match walk {
        Walk::Around => ("Walk round", -180.0..=180.0, "°"),
        Walk::Above => ("Climb", 0.0..=90.0, "°"),
        Walk::Distance => ("Distance", 2.0..=30.0, " m"),
        Walk::Aside => ("Step aside", -8.0..=8.0, " m"),
    };
    let mut value = walk.get(&scene.camera);
    let row = ui.horizontal(|ui| {
        let label =
            crate::ui::controls::widgets::row_label(ui, label, "Moves the camera, as dragging in the picture does");
        ui.spacing_mut().slider_width = ui.available_width() - 88.0;
        let slider = Slider::new(&mut value, range)
            .custom_parser(typed_number)
            .suffix(unit)
            .clamping(egui::SliderClamping::Edits);
        ui.add(slider.max_decimals(usize::from(unit != "°"))).labelled_by(label.id).changed()
    });
    row.inner.then_some(value)
}

impl Panel {
    pub(in crate::ui) fn learn_menu(&mut self, ui: &mut Ui) {
        for place in Place::all().filter(|it| it.step == 0 && it.step().pitfall.is_none()) {
            let steps = format!("{} steps", place.lesson().steps.len());
            self.item(ui, &place.lesson().title, &steps, Command::Learn(place).into());
        }
        ui.separator();
        if ui.add(Button::new("Keys").shortcut_text("F1")).clicked() {
            self.tools.keys = true;
            ui.close();
        }
    }

    pub(in crate::ui) fn pitfalls_menu(&mut self, ui: &mut Ui) {
        for place in Place::all().filter(|it| it.step().pitfall.is_some()) {
            self.item(ui, &place.step().title, "", Command::Learn(place).into());
        }
    }

    /// With the code at its end, where there is no room for that under the picture.
    pub(in crate::ui) fn lesson(&mut self, ui: &mut Ui, session: &mut Session<'_>, place: Place, has_code: bool) {
        let (lesson, step) = (place.lesson(), place.step());
        self.lesson_buttons(ui, place);
        ui.separator();
        egui::ScrollArea::vertical().id_salt((place.lesson, place.step)).auto_shrink(false).show(ui, |ui| {
            hint(ui, &format!("{}, {} of {}", lesson.title, place.step + 1, lesson.steps.len()));
            ui.label(RichText::new(&step.title).size(19.0).color(theme::ACCENT));
            ui.label(RichText::new(&step.text).size(14.5).line_height(Some(20.5)).color(egui::Color32::from_gray(232)));
            ui.add_space(8.0);
            step.controls.iter().for_each(|control| self.control(ui, &mut session.editor.scene, place, control));
            if session.editor.scene.has_motion() {
                ui.horizontal(|ui| transport::play_button(ui, &mut session.editor.clock.playing));
            }
            if let Some(gauge) = step.gauge {
                let sides = session.status.readings.as_ref().filter(|it| it.0 == place).map_or(&[][..], |it| &it.1);
                let names: &[&str] =
                    if session.editor.scene.right.is_some() { &["Left", "Right"] } else { &["Measured"] };
                for (side, name) in names.iter().enumerate() {
                    let figures = sides.get(side).map_or("…".into(), |figures| written(figures));
                    ui.label(RichText::new(format!("{name}: {figures}")).color(theme::ACCENT));
                }
                hint(ui, meaning(gauge));
            }
            ui.separator();
            if has_code {
                lesson_code(ui, session, place);
                ui.separator();
            }
            let takes =
                ui.button("Use this scene").on_hover_text("Ends the lesson, and opens its scene with every control");
            self.actions.extend(takes.clicked().then(|| Command::TakeLessonScene.into()));
            ui.separator();
            for other in Place::all().filter(|it| it.lesson == place.lesson) {
                let title = format!("{}. {}", other.step + 1, other.step().title);
                self.actions
                    .extend(ui.selectable_label(other == place, title).clicked().then(|| Command::Learn(other).into()));
            }
        });
    }

    fn lesson_buttons(&mut self, ui: &mut Ui, place: Place) {
        let is_typing = ui.ctx().egui_wants_keyboard_input();
        ui.horizontal(|ui| {
            for (label, steps, key) in [("Back", -1, Key::PageUp), ("Next", 1, Key::PageDown)] {
                let (other, button) = (place.moved(steps), Button::new(label).min_size(egui::vec2(72.0, 26.0)));
                let is_wanted =
                    ui.add_enabled(other.is_some(), button.selected(steps > 0 && other.is_some())).clicked()
                        || (!is_typing && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
                self.actions.extend(other.filter(|_| is_wanted).map(|other| Command::Learn(other).into()));
            }
            let leaves = ui.add(Button::new("Back to my scene").min_size(egui::vec2(0.0, 26.0)));
            self.actions.extend(leaves.clicked().then(|| Command::LeaveLesson.into()));
        });
    }

    /// A reset goes back to where the step began.
    fn control(&mut self, ui: &mut Ui, scene: &mut Scene, place: Place, control: &str) {
        let changed = match Walk::named(control) {
            Some(walk) => walk_slider(ui, walk, scene).map(toml::Value::from),
            None => {
                let first = place.step().scene().unwrap_or_default();
                let (Some((group, key)), Some((start, _))) = (scene.group_of(control), first.group_of(control)) else {
                    return;
                };
                let prefix = control.rsplit_once('.').unwrap_or_default().0.into();
                let mut rows = Rows::new(prefix, group.fields(), group.values(), start.values(), &mut self.actions);
                rows.keys(ui, &[key]);
                rows.changes.pop().map(|change| change.1)
            }
        };
        // Controls keep to their ranges, so only half-typed text is refused here.
        let _ = changed.map(|value| lessons::set_control(scene, control, &value));
    }
}

fn lesson_code(ui: &mut Ui, session: &Session<'_>, place: Place) {
    let source = code::listed(ui, session, code::Wanted::Functions(place.step().code.clone()));
    ui.add(egui::Label::new(code::highlighted(&source)).wrap().selectable(true));
}

pub(in crate::ui) fn code_panel(ui: &mut Ui, session: &Session<'_>, place: Place) {
    let panel = egui::Panel::bottom("lesson's code").exact_size(CODE_HEIGHT.min(ui.available_height() / 3.0));
    panel.resizable(false).show_separator_line(false).frame(egui::Frame::new().inner_margin(8)).show(ui, |ui| {
        let area = egui::ScrollArea::vertical().id_salt((place.lesson, place.step)).auto_shrink(false);
        area.show(ui, |ui| lesson_code(ui, session, place));
    });
}
