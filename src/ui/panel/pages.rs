//! The settings: a row of tabs, and the page of settings that each shows.

use egui::{Button, Ui};

use crate::scene::Scene;
use crate::ui::controls::widgets::{Rows, fold, folded_section, hint};
use crate::ui::viewport::sun;
use crate::ui::{Page, Panel, Side};

/// The keys of `render` that the Light page shows.
const LIGHT_EFFECTS: [&str; 6] = ["bloom", "occlusion", "occlusion_radius", "shadows", "floor", "tonemap"];
const SUN_AND_AMBIENT: [&str; 3] = ["color", "intensity", "ambient"];
const ENVIRONMENT: [&str; 3] = ["environment", "environment_turn", "environment_intensity"];

impl Panel {
    pub(in crate::ui) fn tabs(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 1.0;
            let size = egui::vec2(ui.available_width() / 5.0 - 3.0, 22.0);
            for page in [Page::Selection, Page::Look, Page::Light, Page::Camera, Page::Picture] {
                let is_shown = self.page == page && self.outliner.search.trim().is_empty();
                if ui.add_sized(size, Button::new(format!("{page:?}")).selected(is_shown)).clicked() {
                    self.page = page;
                    self.outliner.search.clear();
                }
            }
        });
    }

    /// Unless it `scrolls` by itself, the column that it is in does.
    pub(in crate::ui) fn page(&mut self, ui: &mut Ui, side: &mut Side<'_>, scrolls: bool) {
        let (page, search) = (self.page, self.outliner.search.trim().to_lowercase());
        let thing = side.inspected.filter(|_| page == Page::Selection).map(|it| it.id);
        let area = egui::ScrollArea::new([false, scrolls]).auto_shrink([false, !scrolls]);
        area.id_salt((page, thing, search.is_empty())).show(ui, |ui| {
            match page {
                _ if !search.is_empty() => self.search_results(ui, side, &search),
                Page::Selection => self.inspector(ui, side),
                Page::Look => self.look_page(ui, side),
                Page::Light => self.light_page(ui, side.scene),
                Page::Camera => self.camera_page(ui, side.scene),
                Page::Picture => self.picture_page(ui, side.scene),
            }
            if let Some(top) = self.scrolls_to.take() {
                ui.scroll_to_rect(top.with_max_y(top.top() + 1.0), Some(egui::Align::TOP));
            }
        });
    }

    fn light_page(&mut self, ui: &mut Ui, scene: &mut Scene) {
        sun::dial(ui, &mut scene.light, &scene.camera);
        let has_environment = !scene.light.environment.0.is_empty();
        Rows::edit("light", &mut scene.light, &mut self.actions, |rows| {
            rows.keys(ui, &SUN_AND_AMBIENT);
            rows.keys(ui, &ENVIRONMENT[..if has_environment { 3 } else { 1 }]);
        });
        Rows::edit("render", &mut scene.render, &mut self.actions, |rows| rows.keys(ui, &LIGHT_EFFECTS));
        folded_section(ui, "Sky and haze", None, |ui| {
            Rows::edit("light", &mut scene.light, &mut self.actions, |rows| {
                rows.leave_out(&[&ENVIRONMENT[..], &SUN_AND_AMBIENT[..]].concat());
                rows.rest(ui);
            });
        });
        folded_section(ui, "Lens flare", None, |ui| {
            Rows::edit("flare", &mut scene.flare, &mut self.actions, |rows| rows.rest(ui));
        });
    }

    fn camera_page(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let before = scene.camera.clone();
        Rows::edit("camera", &mut scene.camera, &mut self.actions, |rows| {
            rows.take(if before.is_orthographic() { "height" } else { "fov" });
            rows.keys(ui, &["dolly_zoom"]);
            if before.dolly_zoom {
                hint(
                    ui,
                    "The subject keeps its size, so here a world line holds still while a fov-scaled one changes.",
                );
            }
            rows.rest(ui);
        });
        scene.camera.keep_distance_of(&before);
    }

    fn picture_page(&mut self, ui: &mut Ui, scene: &mut Scene) {
        Rows::edit("render", &mut scene.render, &mut self.actions, |rows| {
            rows.leave_out(&LIGHT_EFFECTS);
            rows.rest(ui);
        });
        folded_section(ui, "Overlays", None, |ui| {
            Rows::edit("overlay", &mut scene.overlay, &mut self.actions, |rows| rows.rest(ui));
        });
    }

    /// These belong to the comparison itself, so neither side overrides them.
    pub(in crate::ui) fn comparison_settings(&mut self, ui: &mut Ui, scene: &mut Scene) {
        fold(ui, "Layout and labels", |ui| {
            Rows::edit("compare", &mut scene.compare, &mut self.actions, |rows| rows.rest(ui))
        });
    }
}
