//! Finds settings by the words of their labels, keys and help, wherever their pages are.

use egui::{RichText, Ui};

use super::quick::keep_width;
use crate::scene::{Field, Kind, Scene};
use crate::ui::controls::widgets::hint;
use crate::ui::{Panel, Side};

/// What finds the Pose section, whose sliders are the model's and not settings.
const POSE_WORDS: &str = "poses posing expressions morph targets blend shapes";

/// `search` is in lower case. Every word of it has to be found, in either spelling of colour.
fn fits(table: &str, field: &Field, search: &str) -> bool {
    let choices = if let Kind::Choice(choices) = field.kind { choices } else { &[] };
    let names = String::from_iter(choices.iter().map(|it| format!(" {}", it.name)));
    let text = format!("{table}.{} {} {}{names}", field.key, field.label, field.help).to_lowercase();
    let text = text.replace("colour", "color");
    search.replace("colour", "color").split_whitespace().all(|word| text.contains(word))
}

impl Panel {
    pub(in crate::ui) fn search_results(&mut self, ui: &mut Ui, side: &mut Side<'_>, search: &str) {
        let (camera, outline) = (side.scene.camera.clone(), side.scene.outline.clone());
        let sections = Scene::SECTIONS.iter().filter(|it| **it != "compare").map(|table| (*table, 0));
        let is_called_so = |field: &Field| field.label.to_lowercase().contains(search);
        let found_in = |(table, index): (&'static str, usize)| {
            let fields = side.scene.group(table, index).map_or(&[][..], |group| group.fields());
            let has_a_row = |field: &&Field| {
                !matches!(field.kind, Kind::Names | Kind::Weights | Kind::Paint)
                    && !["part", "layer"].contains(&field.key)
            };
            let mut found = Vec::from_iter(fields.iter().filter(has_a_row).filter(|field| fits(table, field, search)));
            found.sort_by_key(|field| !is_called_so(field));
            (!found.is_empty()).then_some((table, index, found))
        };
        let mut groups = Vec::from_iter(side.inspected_thing().into_iter().chain(sections).filter_map(found_in));
        // What is called so comes before what only mentions it.
        groups.sort_by_key(|(.., found)| !is_called_so(found[0]));
        let mut is_found = !groups.is_empty();
        if side.inspected.is_some_and(|it| it.part != Default::default()) {
            hint(ui, "None of these is the selected part's own. Those are on the Selection page, under Parts.");
        }
        for (table, index, found) in groups {
            let title = if Scene::LISTS.contains(&table) {
                "the selection".into()
            } else {
                format!("{table}, for the whole scene")
            };
            ui.label(RichText::new(title).strong());
            self.edit_group(side, (table, index), |rows, shared| {
                found.iter().for_each(|field| super::inspector::any_row(ui, rows, field.key, shared));
            });
        }
        let posed =
            side.current_object.and_then(|index| Some((index, side.library.model(&side.scene.objects[index])?)));
        if let Some((index, model)) = posed.filter(|_| POSE_WORDS.contains(search)) {
            is_found = true;
            ui.label(RichText::new("pose").strong());
            ui.push_id("found pose", |ui| self.pose(ui, side, index, model));
        }
        if !is_found {
            hint(ui, "No setting has these words. Select a thing to search its own settings too.");
        }
        side.scene.camera.keep_distance_of(&camera);
        keep_width(&outline, &mut side.scene.outline, self.picture.height().max(1.0));
    }
}
