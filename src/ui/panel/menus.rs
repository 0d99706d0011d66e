//! The menu bar, the keyboard shortcuts, and the list of both.

use egui::{Key, Modifiers, RichText, Ui};

use super::outliner;
use crate::editor::Command;
use crate::platform;
use crate::ui::Page;
use crate::ui::controls::theme;
use crate::ui::controls::widgets::as_labelled;
use crate::ui::controls::widgets::{hint, lasting_menu, within_window};
use crate::ui::viewport::gizmo::Tool;
use crate::ui::{Action, Panel, Session};

const KEYS: &[(&str, &str)] = &[
    ("Left drag", "Orbit"),
    ("Right, middle or Shift drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Click", "Select a thing; again, a part of a model"),
    ("1 2 3", "Move, turn or scale it; Ctrl snaps"),
    ("Ctrl+D, F2, Delete", "Duplicate, rename or delete it"),
    ("H", "Hide or show it"),
    ("L and drag", "Swing the sun"),
    ("Ctrl+F", "Search the settings"),
    ("B", "Paint the line's width"),
    ("Esc", "End a search, put the brush down, close Export, Looks or Sprite sheet, or select nothing"),
    ("W A S D", "Fly; Shift is faster"),
    ("Q E", "Roll"),
    ("F", "Frame the selection, or the scene's subjects"),
    ("O", "Perspective or orthographic"),
    ("Space", "Play or pause"),
    ("C", "Compare"),
    (", and .", "The frame before, or the next"),
    ("N", "Hide or show the list of things"),
    ("K", "Looks"),
    ("M", "Magnifier"),
    ("Page Down, Page Up", "A lesson's next or previous step"),
    ("F12", "Save a screenshot"),
    ("Ctrl+N", "New scene"),
    ("Ctrl+O, Ctrl+S", "Open, save"),
    ("Ctrl+Z, Ctrl+Shift+Z", "Undo, redo"),
    ("Ctrl+R", "Reset the graphics device"),
    ("F1", "This list"),
];

/// A browser keeps these for itself.
fn unless_the_browsers(keys: &str) -> &str {
    if platform::page().is_some() && ["Ctrl+N", "Ctrl+R"].contains(&keys) { "" } else { keys }
}

impl Panel {
    pub(in crate::ui) fn shortcuts(&mut self, ui: &Ui, session: &mut Session<'_>) {
        let pressed = |modifiers: Modifiers, key: Key| ui.input_mut(|input| input.consume_key(modifiers, key));
        self.actions.extend(pressed(Modifiers::NONE, Key::F12).then_some(Action::Screenshot));
        self.tools.keys ^= pressed(Modifiers::NONE, Key::F1);
        if ui.ctx().egui_wants_keyboard_input() {
            return;
        }
        for (modifiers, key, action) in [
            (Modifiers::COMMAND | Modifiers::SHIFT, Key::Z, Command::Redo.into()),
            (Modifiers::COMMAND, Key::Y, Command::Redo.into()),
            (Modifiers::COMMAND, Key::Z, Command::Undo.into()),
            (Modifiers::COMMAND, Key::N, Command::New.into()),
            (Modifiers::COMMAND, Key::O, Action::ChooseFiles),
            (Modifiers::COMMAND, Key::R, Action::ResetDevice),
        ] {
            self.actions.extend(pressed(modifiers, key).then_some(action));
        }
        // An open menu or list takes Esc for itself, and people type in a list to find a row.
        if egui::Popup::is_any_open(ui.ctx()) {
            return;
        }
        if let Some(selection) = session.editor.selection {
            self.actions.extend(pressed(Modifiers::COMMAND, Key::D).then(|| Command::Duplicate(selection.id).into()));
            // A Mac's delete key is Backspace.
            let deletes = pressed(Modifiers::NONE, Key::Delete) || pressed(Modifiers::COMMAND, Key::Backspace);
            self.actions.extend(deletes.then(|| Command::DeleteSelection.into()));
            if pressed(Modifiers::NONE, Key::F2) {
                (self.outliner.renames, self.page) = (true, Page::Selection);
            }
        }
        if pressed(Modifiers::COMMAND, Key::F) {
            self.layout.shows_things = true;
            ui.memory_mut(|memory| memory.request_focus(outliner::search_field()));
        }
        for (key, tool) in [(Key::Num1, Tool::Move), (Key::Num2, Tool::Turn), (Key::Num3, Tool::Scale)] {
            self.handles.tool = if pressed(Modifiers::NONE, key) { tool } else { self.handles.tool };
        }
        session.editor.clock.playing ^= pressed(Modifiers::NONE, Key::Space);
        self.layout.shows_things ^= pressed(Modifiers::NONE, Key::N);
        self.tools.looks ^= pressed(Modifiers::NONE, Key::K);
        self.tools.magnifier ^= pressed(Modifiers::NONE, Key::M);
        if pressed(Modifiers::NONE, Key::B) {
            self.painting.toggle();
        }
        if pressed(Modifiers::NONE, Key::H) {
            self.actions.push(Command::HideOrShow.into());
        }
        if pressed(Modifiers::NONE, Key::Escape)
            && std::mem::take(&mut self.outliner.search).is_empty()
            && !std::mem::take(&mut self.painting.is_on)
            && !std::mem::take(&mut self.tools.export)
            && !std::mem::take(&mut self.tools.looks)
            && !std::mem::take(&mut self.tools.sheet)
        {
            session.editor.selection = None;
        }
        if pressed(Modifiers::NONE, Key::C) {
            let (lesson, scene) = (session.editor.lesson(), &mut session.editor.scene);
            match lesson.and_then(|place| place.step().scene().ok()) {
                // A lesson has no controls for a right side, so it can only show its own or hide it.
                Some(own) => scene.right = own.right.filter(|_| scene.right.is_none()),
                None => self.toggle_compare(scene),
            }
        }
    }

    pub(in crate::ui) fn menus(&mut self, ui: &mut Ui, session: &mut Session<'_>) {
        egui::MenuBar::new().config(lasting_menu()).ui(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 10.0;
            ui.menu_button("File", |ui| self.file_menu(ui, session));
            ui.menu_button(RichText::new("Presets").color(theme::ACCENT), |ui| {
                within_window(ui, |ui| self.preset_gallery(ui, session.editor))
            });
            ui.menu_button("Learn", |ui| self.learn_menu(ui));
            ui.menu_button("Pitfalls", |ui| within_window(ui, |ui| self.pitfalls_menu(ui)));
            ui.menu_button("Tools", |ui| self.tools_menu(ui, session));
            self.tools.export ^= ui.button("Export").on_hover_text("Takes the look to an engine").clicked();
        });
        ui.add_space(2.0);
    }

    fn file_menu(&mut self, ui: &mut Ui, session: &Session<'_>) {
        self.item(ui, "New scene", unless_the_browsers("Ctrl+N"), Command::New.into());
        self.item(ui, "Open…", "Ctrl+O", Action::ChooseFiles);
        self.item(ui, "Save", "Ctrl+S", Command::Save.into());
        self.item(ui, "Save as…", "", Action::ChooseWhereToSave);
        if platform::page().is_some() {
            self.item(ui, "Copy link", "", Action::CopyLink);
        } else {
            ui.separator();
            self.path_field(ui);
        }
        hint(ui, "Files can also be dropped on the window.");
        ui.separator();
        ui.add_enabled_ui(session.editor.can_undo(), |ui| self.item(ui, "Undo", "Ctrl+Z", Command::Undo.into()));
        ui.add_enabled_ui(session.editor.can_redo(), |ui| self.item(ui, "Redo", "Ctrl+Shift+Z", Command::Redo.into()));
    }

    fn path_field(&mut self, ui: &mut Ui) {
        theme::cover(ui.ctx(), &self.typed_path);
        let field =
            ui.add(egui::TextEdit::singleline(&mut self.typed_path).hint_text("Or type a path").desired_width(250.0));
        let (has_entered, earlier) =
            (field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)), self.actions.len());
        // Otherwise a path that is typed at once would be taken for shortcuts.
        if !has_entered && ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let path = std::path::PathBuf::from(self.typed_path.trim().trim_matches('"'));
        if has_entered {
            self.actions.push(Command::Open(vec![path.clone()]).into());
            ui.close();
        }
        ui.add_enabled_ui(!path.as_os_str().is_empty(), |ui| {
            self.item(ui, "Open this path", "Enter", Command::Open(vec![path.clone()]).into());
            self.item(ui, "Add this model to the scene", "", Command::AddModel(path.clone()).into());
            self.item(ui, "Play its clips on the model", "", Command::UseClips(path.clone()).into());
            let add_layer = Command::DropOn { key: "triplanar.layer".into(), paths: vec![path.clone()] };
            self.item(ui, "Add this texture set as a layer", "", add_layer.into());
            self.item(ui, "Save to this path", "", Command::SaveTo(path).into());
        });
        // A model's path that stayed here would invite a save beside that model.
        if self.actions.len() > earlier {
            self.typed_path.clear();
        }
    }

    fn tools_menu(&mut self, ui: &mut Ui, session: &mut Session<'_>) {
        if ui.checkbox(&mut session.editor.scene.right.is_some(), "Compare two versions").changed() {
            self.toggle_compare(&mut session.editor.scene);
            ui.close();
        }
        let (tools, overlay) = (&mut self.tools, &mut session.editor.scene.overlay);
        for (on, label) in [
            (&mut tools.sheet, "Make a sprite sheet"),
            (&mut tools.measure, "Measure the outline"),
            (&mut tools.plots, "Plot width against FOV and distance"),
            (&mut tools.magnifier, "Magnifier"),
            (&mut overlay.observer, "Watch the camera from outside"),
            (&mut self.layout.shows_things, "Show the list of things"),
            (&mut tools.passes, "GPU time per pass"),
        ] {
            if ui.checkbox(on, label).changed() {
                ui.close();
            }
        }
        ui.separator();
        self.item(ui, "Reset the graphics device", unless_the_browsers("Ctrl+R"), Action::ResetDevice);
    }

    pub(in crate::ui) fn keys_window(&mut self, ui: &Ui) {
        let width = (self.window_end.x - 48.0).min(520.0);
        self.tool_window("Keys").resizable(false).default_width(width).open(&mut self.tools.keys).show(
            ui.ctx(),
            |ui| {
                egui::Grid::new("keys").spacing([18.0, 4.0]).max_col_width((width - 18.0) / 2.0).show(ui, |ui| {
                    for (keys, effect) in KEYS.iter().filter(|it| !unless_the_browsers(it.0).is_empty()) {
                        ui.label(RichText::new(as_labelled(ui, keys)).color(theme::ACCENT));
                        ui.add(egui::Label::new(*effect).wrap());
                        ui.end_row();
                    }
                });
            },
        );
    }
}
