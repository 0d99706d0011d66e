//! What shows over the picture's lower edge: messages, progress, and questions for the user.

use egui::{Align2, Color32, RichText, Sense, Ui};

use crate::editor::{Command, Question};
use crate::files;
use crate::scene::lessons::Place;
use crate::scene::presets;
use crate::ui::controls::theme;
use crate::ui::{Action, Errand, Panel, Session, Status};

/// A long list of warnings must leave the picture in view. The terminal has them all.
const MAX_LINES: usize = 8;
/// The room that the messages may take, and that the word on drafts needs beside them.
const NEWS_WIDTH: f32 = 580.0;
const DRAFT_WIDTH: f32 = 360.0;

impl Panel {
    pub(in crate::ui) fn notices(&mut self, ui: &Ui, session: &mut Session<'_>) {
        let (status, questions) =
            (&mut *session.status, if self.is_absent { Vec::new() } else { session.editor.questions() });
        let preset = session.editor.preset();
        self.dismissed_note.take_if(|name| preset.is_none_or(|preset| preset.name != *name));
        let note = preset.filter(|it| it.name != presets::DEFAULT && !self.is_absent && self.dismissed_note.is_none());
        let is_busy = status.loading.is_some() || status.recording.is_some();
        let has_message = status.message.is_some() || status.shader_error.is_some();
        let has_news = is_busy || has_message || note.is_some() || !questions.is_empty();
        let draft = status.draft.map(|share| {
            let size = if share < 1.0 { format!(" at {:.0}% resolution", share * 100.0) } else { String::new() };
            format!("Software adapter: a draft{size}. It sharpens at rest")
        });
        let state = (status.is_preparing && !self.is_absent).then(|| "Drawing the new picture…".to_owned()).or(draft);
        if let Some(words) = state.filter(|_| !has_news || self.picture.width() >= NEWS_WIDTH + DRAFT_WIDTH) {
            self.plate(ui, Align2::RIGHT_BOTTOM, false, 600.0, |ui| drop(ui.label(RichText::new(words).small())));
        }
        if !has_news {
            return;
        }
        let (mut dismissed, mut actions) = (self.dismissed_note, Vec::new());
        self.plate(ui, Align2::LEFT_BOTTOM, true, self.picture.width().min(NEWS_WIDTH), |ui| {
            dismissed = note.filter(|it| dismissible(ui, &it.about, Color32::WHITE)).map(|it| it.name).or(dismissed);
            if let Some(place) = note.and_then(|it| Place::named(it.name)).filter(|it| it.step().pitfall.is_some()) {
                actions.extend(ui.button("Why?").clicked().then(|| Command::Learn(place).into()));
            }
            status.message.take_if(|it| dismissible(ui, &it.text, theme::color_of(it.severity)));
            actions.extend(progress(ui, status));
            actions.extend(questions.into_iter().filter_map(|question| ask(ui, question)));
        });
        self.dismissed_note = dismissed;
        self.actions.extend(actions);
    }
}

/// Draws the text, and says whether it was clicked away.
fn dismissible(ui: &mut Ui, text: &str, color: Color32) -> bool {
    let more = text.lines().count().saturating_sub(MAX_LINES);
    let more = (more > 0).then(|| format!("and {more} more"));
    let text = text.lines().take(MAX_LINES).chain(more.as_deref()).collect::<Vec<_>>().join("\n");
    theme::cover(ui.ctx(), &text);
    let label = egui::Label::new(RichText::new(text).color(color)).wrap().sense(Sense::CLICK);
    ui.add(label).on_hover_text("Click to dismiss").clicked()
}

fn progress(ui: &mut Ui, status: &Status) -> Option<Action> {
    if let Some(error) = &status.shader_error {
        let words = format!("{error}\nThe last good shaders are still running.");
        ui.label(RichText::new(words).monospace().color(theme::ERROR));
    }
    if let Some(loading) = &status.loading {
        theme::cover(ui.ctx(), loading);
        if ui.horizontal(|ui| (ui.spinner(), ui.label(loading), ui.button("Cancel")).2).inner.clicked() {
            return Some(Action::Cancel(Errand::Load));
        }
    }
    let (done, all) = status.recording?;
    let row = ui.horizontal(|ui| {
        ui.add(egui::ProgressBar::new(done as f32 / all as f32).desired_width(160.0));
        ui.label(format!("Frame {done} of {all}"));
        ui.button("Cancel").clicked()
    });
    row.inner.then_some(Action::CancelRecording)
}

/// Gives the answer, once one is clicked.
fn ask(ui: &mut Ui, question: Question) -> Option<Action> {
    let (subject, words, answers): (String, &str, Vec<(&str, Action)>) = match question {
        Question::Overwrite(path) => (
            format!("{} is already on disk, and holds work that is not in this scene.", files::name_of(&path)),
            "Nothing is saved yet.",
            vec![
                ("Keep both", Command::SaveBeside(path.clone()).into()),
                ("Replace it", Command::Replace(path).into()),
                ("Cancel", Command::CancelSave.into()),
            ],
        ),
        Question::Locate(path) => (
            format!("{} is missing.", files::name_of(&path)),
            "Drop it on the window, or",
            vec![("Locate it…", Action::ChooseMissing(path))],
        ),
        Question::Join(name) => (
            format!("The model has opened by itself, in place of {name}."),
            "It can join that scene instead.",
            vec![("Add it there", Command::Join(true).into()), ("Keep it alone", Command::Join(false).into())],
        ),
        Question::Recover { name, others } => (
            if others == 0 { name } else { format!("{name}, and {others} more") },
            "An earlier run left unsaved changes.",
            [("Restore", Command::Restore), ("Discard", Command::Discard { all: false })]
                .into_iter()
                .chain((others > 0).then_some(("Discard all", Command::Discard { all: true })))
                .map(|(label, command)| (label, command.into()))
                .collect(),
        ),
    };
    theme::cover(ui.ctx(), &subject);
    ui.add(egui::Label::new(RichText::new(subject).color(theme::ACCENT)).wrap());
    let row = ui.horizontal_wrapped(|ui| {
        ui.label(words);
        answers
            .into_iter()
            .fold(None, |chosen, (label, action)| ui.button(label).clicked().then_some(action).or(chosen))
    });
    row.inner
}
