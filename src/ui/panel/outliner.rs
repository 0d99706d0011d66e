//! The tree of all that the scene holds, with the buttons that add to it and take from it, and the search field.

use egui::{Button, Rect, RichText, Sense, Ui, vec2};

use crate::editor::{Command, Selection};
use crate::scene::{Branch, Id, Scene, starters};
use crate::ui::controls::theme;
use crate::ui::controls::widgets::{ROW_HEIGHT, visibility_box, within_window};
use crate::ui::{Action, Panel, Side};

const INDENT: f32 = 12.0;

/// One line of the tree.
struct Row {
    id: Id,
    place: (&'static str, usize),
    title: String,
    depth: usize,
    has_children: bool,
}

fn title_of(scene: &Scene, branch: &Branch<'_>) -> String {
    let title = if branch.list == "object" { scene.objects[branch.index].title() } else { branch.name.into() };
    if title.is_empty() { format!("{} {}", branch.list, branch.index) } else { title }
}

/// The row that is being dragged, if the pointer is within `rect`.
fn dragged_over(ui: &Ui, rect: Rect) -> Option<Id> {
    egui::DragAndDrop::payload::<Id>(ui.ctx()).filter(|_| ui.rect_contains_pointer(rect)).map(|id| *id)
}

#[derive(Clone, Default)]
pub struct State {
    pub search: String,
    /// On the next frame: scroll to the selection, or start typing its name.
    pub reveal_selection: bool,
    pub renames: bool,
    /// The objects whose children are left out.
    folded: std::collections::HashSet<Id>,
}

impl Panel {
    pub(in crate::ui) fn outliner(&mut self, ui: &mut Ui, side: &mut Side<'_>) {
        self.toolbar(ui, side);
        self.tree(ui, side);
    }

    fn toolbar(&mut self, ui: &mut Ui, side: &Side<'_>) {
        ui.horizontal(|ui| {
            ui.menu_button("Add", |ui| within_window(ui, |ui| self.add_menu(ui)));
            let duplicate: fn(Id) -> Command = Command::Duplicate;
            let commands = [("Duplicate", "Ctrl+D", duplicate), ("Delete", "Delete", Command::RemoveFamily)];
            for (label, key, command) in commands {
                let key = crate::ui::controls::widgets::as_labelled(ui, key);
                let button = ui.add_enabled(side.selection.is_some(), Button::new(label)).on_hover_text(key);
                self.actions.extend(side.selection.filter(|_| button.clicked()).map(|it| command(it.id).into()));
            }
            let field =
                egui::TextEdit::singleline(&mut self.outliner.search).id(search_field()).hint_text("Search settings");
            ui.add(field.desired_width(ui.available_width() - 14.0)).accessible_name("Search settings");
        });
    }

    fn add_menu(&mut self, ui: &mut Ui) {
        ui.horizontal_top(|ui| {
            for shelf in starters::SHELVES.iter() {
                ui.allocate_ui_with_layout(
                    vec2(104.0, 0.0),
                    egui::Layout::top_down_justified(egui::Align::LEFT),
                    |ui| {
                        ui.label(RichText::new(shelf.title).small().color(theme::ACCENT));
                        for (name, _) in shelf.starters() {
                            self.actions.extend(ui.button(name).clicked().then(|| Command::Add(name.into()).into()));
                        }
                    },
                );
            }
        });
        ui.separator();
        self.actions.extend(ui.button("A model from a file…").clicked().then_some(Action::ChooseModel));
    }

    /// Leaves out what lies under a folded object.
    fn rows(&mut self, scene: &Scene, revealed: Option<Id>) -> Vec<Row> {
        self.outliner
            .folded
            .retain(|folded| revealed.is_none_or(|id| scene.family(*folded).iter().skip(1).all(|it| it.id != id)));
        let (tree, mut rows, mut folded_depth) = (scene.tree(), Vec::new(), usize::MAX);
        for (at, branch) in tree.iter().enumerate() {
            if branch.depth <= folded_depth {
                folded_depth = if self.outliner.folded.contains(&branch.id) { branch.depth } else { usize::MAX };
                let has_children = tree.get(at + 1).is_some_and(|next| next.depth > branch.depth);
                let (id, place, depth) = (branch.id, (branch.list, branch.index), branch.depth);
                rows.push(Row { id, place, title: title_of(scene, branch), depth, has_children });
            }
        }
        rows
    }

    fn tree(&mut self, ui: &mut Ui, side: &mut Side<'_>) {
        let revealed = side.selection.filter(|_| std::mem::take(&mut self.outliner.reveal_selection)).map(|it| it.id);
        let rows = self.rows(side.scene, revealed);
        let is_let_go = ui.input(|input| input.pointer.any_released());
        ui.spacing_mut().item_spacing.y = 1.0;
        let area = egui::ScrollArea::vertical().id_salt("things").min_scrolled_height(0.0).auto_shrink(false);
        let output = area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, shown| {
            if let Some(place) = rows.iter().position(|row| Some(row.id) == revealed) {
                let top = ui.cursor().min + vec2(0.0, (place as f32 - shown.start as f32) * (ROW_HEIGHT + 1.0));
                ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, ROW_HEIGHT)).expand2(vec2(0.0, ROW_HEIGHT)), None);
            }
            for row in &rows[shown] {
                let line = ui.push_id(row.id, |ui| ui.horizontal(|ui| self.row(ui, side, row))).response;
                if let Some(dragged) = dragged_over(ui, line.rect.expand2(vec2(0.0, 0.5))).filter(|it| *it != row.id) {
                    ui.painter().rect_stroke(line.rect, 3.0, (1.5, theme::ACCENT), egui::StrokeKind::Inside);
                    self.actions.extend(is_let_go.then(|| Command::SetParent(dragged, Some(row.id)).into()));
                }
            }
            ui.cursor().top()
        });
        let below_rows = output.inner_rect.with_min_y(output.inner.min(output.inner_rect.bottom()));
        let freed = dragged_over(ui, below_rows).filter(|_| is_let_go);
        self.actions.extend(freed.map(|id| Command::SetParent(id, None).into()));
    }

    fn row(&mut self, ui: &mut Ui, side: &mut Side<'_>, row: &Row) {
        let Some(thing) = side.scene.group_mut(row.place.0, row.place.1) else { return };
        ui.spacing_mut().item_spacing.x = 0.0;
        theme::cover(ui.ctx(), &row.title);
        let mut is_visible = thing.get("visible") == Some(true.into());
        if visibility_box(ui, &mut is_visible, &row.title) {
            let _ = thing.set("visible", &is_visible.into());
        }
        ui.add_space(INDENT * row.depth.min(10) as f32);
        let (_, arrow) =
            ui.allocate_exact_size(vec2(INDENT, INDENT), if row.has_children { Sense::CLICK } else { Sense::hover() });
        if row.has_children {
            arrow.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Fold {}", row.title)));
            if arrow.clicked() && !self.outliner.folded.remove(&row.id) {
                self.outliner.folded.insert(row.id);
            }
            egui::collapsing_header::paint_default_icon(ui, f32::from(!self.outliner.folded.contains(&row.id)), &arrow);
        }

        let is_selected = side.selection.is_some_and(|it| it.id == row.id);
        let kind = RichText::new(if row.place.0 == "object" { "" } else { row.place.0 }).small();
        let button = Button::selectable(is_selected, row.title.as_str()).right_text(kind).truncate();
        let response = ui.add(button.min_size(vec2(ui.available_width(), ROW_HEIGHT)).sense(Sense::click_and_drag()));
        response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_selected, &row.title));
        if response.clicked() || response.secondary_clicked() {
            *side.selection = Some(Selection::whole(row.id));
            self.page = crate::ui::Page::Selection;
        }
        self.outliner.renames |= response.double_clicked();
        response.dnd_set_drag_payload(row.id);
        response.context_menu(|ui| self.row_menu(ui, row));
    }

    fn row_menu(&mut self, ui: &mut Ui, row: &Row) {
        self.outliner.renames |= ui.add(Button::new("Rename").shortcut_text("F2")).clicked();
        self.item(ui, "Duplicate", "Ctrl+D", Command::Duplicate(row.id).into());
        if row.depth > 0 {
            self.item(ui, "Take it from its parent", "", Command::SetParent(row.id, None).into());
        }
        self.item(ui, "Delete", "Delete", Command::RemoveFamily(row.id).into());
        if row.has_children {
            self.item(ui, "Delete, but keep what it carries", "", Command::Remove(row.id).into());
        }
    }
}

pub fn search_field() -> egui::Id {
    egui::Id::unique("search")
}
