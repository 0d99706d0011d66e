//! The Export window: an add-on or a pack, an engine, a folder, and what will come of them.

use std::path::PathBuf;

use egui::{RichText, TextEdit, Ui};

use crate::capture::Shot;
use crate::editor::Notice;
use crate::pack::{Engine, Gap, Request, Triangles, gaps};
use crate::platform;
use crate::scene::{Id, Scene};
use crate::ui::controls::theme;
use crate::ui::controls::widgets::hint;
use crate::ui::{Action, Errand, Panel, Session, is_mid_gesture};

/// What is to be packed, and where to.
#[derive(Clone, Debug, PartialEq)]
pub struct PackOrder {
    /// Only the looks are written, into a project that exists.
    pub is_addon: bool,
    pub engine: Engine,
    pub only: Option<Id>,
    pub creases: bool,
    /// With none, a new one is made.
    pub folder: Option<PathBuf>,
}

impl PackOrder {
    pub fn request<'a>(&self, shot: &Shot<'a>, name: &'a str, progress: &'a dyn Fn(&str)) -> Request<'a> {
        let (Self { engine, only, creases, .. }, Shot { scene, library, time, .. }) = (self.clone(), *shot);
        // Widths are set in points, and a pack takes those for pixels.
        Request { scene, library, engine, name, time, size: shot.size.round().as_uvec2(), only, creases, progress }
    }

    /// It can be slow, so it is asked for and worked out beside the window.
    pub fn forecast(&self, shot: &Shot<'_>) -> anyhow::Result<(Vec<Gap>, Triangles)> {
        let request = self.request(shot, "", &|_| {});
        let gaps = if self.is_addon { gaps::of_worn_looks(&request) } else { gaps::find(&request) };
        Ok((gaps?, Triangles::count(&request)?))
    }
}

type Subject = (Scene, PackOrder);
/// What is not carried and what the lines cost, or why nothing can be packed.
pub type Forecast = Result<(Vec<Gap>, Triangles), String>;

#[derive(Clone)]
pub struct Form {
    is_addon: bool,
    engine: Engine,
    selection_only: bool,
    creases: bool,
    previews_lines: bool,
    /// Empty stands for a new folder, named after the engine.
    folder: String,
    /// The editor's document that `folder` was chosen for. Another scene's pack must not replace this one's.
    document: usize,
    /// What the forecast and the size were last asked for.
    forecast_for: Option<Subject>,
    weighed: Option<Subject>,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            is_addon: false,
            engine: Engine::Godot,
            selection_only: false,
            creases: false,
            previews_lines: true,
            folder: String::new(),
            document: 0,
            forecast_for: None,
            weighed: None,
        }
    }
}

fn summary(engine: Engine, is_addon: bool) -> &'static str {
    match (engine, is_addon) {
        (Engine::Godot, true) => "An add-on, and a resource for each look. They go on your own meshes.",
        (Engine::Three, true) => "An npm package, and a module for each look. They go on your own meshes.",
        (Engine::Unity, true) => "A package for URP, and an asset for each look. Unity itself has not run it.",
        (Engine::Bevy, true) => "A crate, and an asset for each look. They go on your own meshes.",
        (Engine::Godot, false) => "A Godot 4 project that shows this scene.",
        (Engine::Three, false) => "A page that shows this scene.",
        (Engine::Unity, false) => "A package for URP with this scene. Unity itself has not run it.",
        (Engine::Bevy, false) => "A crate that shows this scene.",
        (Engine::Gltf, _) => "One GLB that needs no shader, baked for this view.",
        (Engine::Vrm, _) => "Your avatar again, with this look in its MToon materials and nothing else changed.",
    }
}

/// As a shell would read it.
fn as_path(typed: &str) -> PathBuf {
    let within_home = std::path::Path::new(typed).strip_prefix("~").ok();
    dirs::home_dir().zip(within_home).map_or(typed.into(), |(home, rest)| home.join(rest))
}

impl Form {
    fn order(&self, session: &Session<'_>) -> PackOrder {
        let only = session.editor.selection.map(|it| it.id).filter(|_| self.selection_only);
        PackOrder { is_addon: self.is_addon, engine: self.engine, only, creases: self.creases, folder: None }
    }

    /// The camera and the time seldom change what comes of it, so neither is part of this.
    fn subject(&self, session: &Session<'_>) -> Subject {
        let scene = session.editor.library.dressed(&session.editor.shown).into_owned();
        (Scene { camera: Default::default(), ..scene }, self.order(session))
    }

    /// Says whether the one in the status is up to date.
    fn keep_forecast(&mut self, ui: &Ui, session: &Session<'_>, actions: &mut Vec<Action>) -> bool {
        let (subject, is_busy) = (Some(self.subject(session)), session.status.is_forecasting);
        let is_current = self.forecast_for == subject && !is_busy;
        if !(is_current || is_busy || is_mid_gesture(ui.ctx())) {
            actions.push(Action::Forecast(self.order(session)));
            self.forecast_for = subject;
        }
        is_current
    }

    fn show_choices(&mut self, ui: &mut Ui, has_selection: bool) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.is_addon, true, "Looks, for my game")
                .on_hover_text("An add-on, in a project that you already have");
            ui.selectable_value(&mut self.is_addon, false, "This scene, as a pack")
                .on_hover_text("The add-on, the looks and the models, as a new project");
        });
        ui.separator();
        let engines = Vec::from_iter(Engine::ALL.into_iter().filter(|it| !self.is_addon || it.has_shaders()));
        self.engine = if engines.contains(&self.engine) { self.engine } else { engines[0] };
        ui.horizontal(|ui| {
            engines.into_iter().for_each(|it| drop(ui.selectable_value(&mut self.engine, it, it.title())))
        });
        hint(ui, summary(self.engine, self.is_addon));
        self.selection_only &= has_selection;
        ui.horizontal(|ui| {
            ui.radio_value(&mut self.selection_only, false, "The whole scene");
            ui.add_enabled_ui(has_selection, |ui| {
                ui.radio_value(&mut self.selection_only, true, "The selection")
                    .on_disabled_hover_text("Click something in the picture first")
            });
        });
    }

    fn show_folder(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let (usual, help) = match self.is_addon {
            true => (
                "Your project's folder".into(),
                "Only the add-on's own files are written there, and your edits to them are kept",
            ),
            false => (
                format!("exports/{}-001, or the next", self.engine.name()),
                "A new or empty folder, or an earlier pack, in which your edits are kept",
            ),
        };
        ui.horizontal(|ui| {
            ui.label("Folder");
            theme::cover(ui.ctx(), &self.folder);
            ui.add(TextEdit::singleline(&mut self.folder).hint_text(usual).desired_width(205.0)).on_hover_text(help);
            actions.extend(ui.button("Choose…").clicked().then_some(Action::ChoosePackFolder));
        });
    }

    /// It is learnt by making the pack beside the window.
    fn show_size(&mut self, ui: &mut Ui, session: &Session<'_>, can_pack: bool, actions: &mut Vec<Action>) {
        let (subject, status) = (Some(self.subject(session)), &*session.status);
        let is_known = self.weighed == subject && !status.is_weighing;
        if can_pack && self.weighed != subject && !status.is_weighing && !is_mid_gesture(ui.ctx()) {
            actions.push(Action::Weigh(self.order(session)));
            self.weighed = subject;
        }
        match status.pack_size {
            _ if !is_known => hint(ui, "Working out its size on disk…"),
            Some(bytes) => hint(ui, &format!("{:.2} MB on disk.", bytes as f64 / 1e6)),
            None => {}
        }
    }

    fn show_triangles(&mut self, ui: &mut Ui, session: &Session<'_>) {
        let Some(Ok((_, Triangles { plain, exact }))) = session.status.forecast else { return };
        if exact == plain {
            return hint(ui, &format!("{plain} triangles, with any lines."));
        }
        ui.checkbox(&mut self.creases, "Exact corners")
            .on_hover_text("Adds the strips of outline.creases to each hull");
        let times = exact as f32 / plain as f32;
        hint(ui, &format!("{plain} triangles without them, and {exact} with: {times:.1} times as many."));
        if !self.creases {
            ui.checkbox(&mut self.previews_lines, "Preview the line without them");
        }
    }

    fn show_gaps(ui: &mut Ui, session: &Session<'_>) {
        let Some(forecast) = &session.status.forecast else { return hint(ui, "Working out what is carried…") };
        match forecast.as_ref().map(|(gaps, _)| gaps) {
            Err(problem) => drop(ui.label(RichText::new(problem).color(theme::ACCENT))),
            Ok(gaps) if gaps.is_empty() => hint(ui, "Every setting that the scene uses is carried."),
            Ok(gaps) => {
                ui.label("Not carried:");
                egui::ScrollArea::vertical().max_height(160.0).show(ui, |ui| {
                    for gap in gaps {
                        ui.horizontal_wrapped(|ui| {
                            ui.label(RichText::new(&gap.key).small().color(theme::ACCENT));
                            ui.label(RichText::new(gap.instead).small());
                        });
                    }
                });
            }
        }
    }

    fn show_writing(&mut self, ui: &mut Ui, session: &Session<'_>, actions: &mut Vec<Action>) {
        let typed = self.folder.trim().trim_matches('"');
        let has_place = !(self.is_addon && typed.is_empty() && platform::HAS_DISK);
        ui.horizontal(|ui| {
            let button = egui::Button::new(match (self.is_addon, self.engine) {
                (true, _) => "Write the add-on",
                (false, Engine::Vrm) => "Write the avatar",
                (false, _) => "Write the pack",
            });
            let button = ui.add_enabled(has_place && session.status.packing.is_none(), button);
            if button.on_disabled_hover_text("Choose your project's folder first").clicked() {
                actions.push(Action::Pack(PackOrder {
                    folder: (!typed.is_empty()).then(|| as_path(typed)),
                    ..self.order(session)
                }));
            }
            if let Some(step) = &session.status.packing {
                theme::cover(ui.ctx(), step);
                ui.spinner();
                actions.extend(ui.button("Cancel").clicked().then_some(Action::Cancel(Errand::Pack)));
                ui.add(egui::Label::new(step).truncate());
            }
        });
        if let Some(Notice { text, severity }) = &session.status.packed {
            theme::cover(ui.ctx(), text);
            ui.label(RichText::new(text).color(theme::color_of(*severity)));
        }
    }
}

impl Panel {
    pub(in crate::ui) fn export_window(&mut self, ui: &Ui, session: &Session<'_>) {
        let is_another_scene =
            std::mem::replace(&mut self.export.document, session.editor.document_number()) != self.export.document;
        let (window, was_addon) =
            (self.tool_window("Export to an engine").resizable(false).default_width(340.0), self.export.is_addon);
        window.open(&mut self.tools.export).show(ui.ctx(), |ui| {
            let (form, actions) = (&mut self.export, &mut self.actions);
            form.show_choices(ui, session.editor.selection.is_some());
            if form.selection_only && session.editor.selection.is_some_and(|it| it.part != Default::default()) {
                hint(
                    ui,
                    "A part is selected, but all of its model is exported. Hide the other parts to leave them out.",
                );
            }
            // A browser downloads a zip.
            if platform::HAS_DISK {
                form.show_folder(ui, actions);
            }
            ui.separator();
            if !form.is_addon && session.editor.shown.fitted_object(form.order(session).only).is_some() {
                hint(ui, "The model leaves at its own size and place, and not as it is fitted to the view.");
            }
            let is_current = form.keep_forecast(ui, session, actions);
            form.show_triangles(ui, session);
            if platform::HAS_DISK && matches!(session.status.forecast, Some(Ok(_))) {
                form.show_size(ui, session, is_current, actions);
            }
            ui.separator();
            // The last forecast stays, dimmed, so that the button below it holds still.
            ui.add_enabled_ui(is_current, |ui| Form::show_gaps(ui, session));
            ui.separator();
            form.show_writing(ui, session, actions);
        });
        // A game takes the looks of many scenes, but a pack is of one.
        if self.export.is_addon != was_addon || (is_another_scene && !was_addon) {
            self.export.folder.clear();
        }
    }

    /// Whether the picture is to show lines as the pack would have them.
    pub fn shows_plain_hulls(&self) -> bool {
        self.tools.export && self.export.previews_lines && !self.export.creases
    }

    pub fn set_pack_folder(&mut self, folder: &std::path::Path) {
        self.export.folder = folder.display().to_string();
    }
}
