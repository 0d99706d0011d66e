//! The Look page: the settings of the three techniques that all objects share, with toon shading and impostors.

use egui::{Align, Layout, RichText, Ui};

use super::quick::{is_in_use, keep_width};
use crate::asset::texture_set::Maps;
use crate::asset::{Library, generate};
use crate::editor::setting;
use crate::export::Technique;
use crate::scene::{BillboardMode, ENABLED, Group, Mapping, OutlineMode, Triplanar, View, look_title};
use crate::ui::controls::layers;
use crate::ui::controls::theme;
use crate::ui::controls::widgets::{Rows, fold, hint};
use crate::ui::{Action, Panel, Side};

const AXES: [&str; 4] = ["shift_x", "shift_y", "shift_z", "rotation"];

/// What each projection costs.
fn reads(library: &Library, settings: &Triplanar) -> String {
    let sets = Vec::from_iter(settings.sets().map(|set| library.maps(set)));
    let any = |test: fn(&Maps) -> bool| usize::from(sets.iter().any(test));
    let textures = any(|it| it.albedo.is_some()) + any(|it| it.normal.is_some()) + any(|it| !it.fit_in_two());
    let [triplanar, biplanar, others] =
        [Mapping::Triplanar, Mapping::Biplanar, Mapping::Y].map(|mapping| match settings.fetches(mapping, textures) {
            (fewest, most) if fewest == most => most.to_string(),
            (fewest, most) => format!("{fewest} to {most}"),
        });
    format!("Fetches for each layer that shows: triplanar {triplanar}, biplanar {biplanar}, others {others}")
}

fn has_mtoon(side: &Side<'_>) -> bool {
    let mut models = side.scene.objects.iter().filter_map(|it| side.library.model(it));
    models.any(|it| it.materials.iter().any(|it| it.mtoon.is_some()))
}

/// Those of a technique that nothing uses are folded away, under words that say why.
fn settings_of(key: &str, ui: &mut Ui, side: &mut Side<'_>, show: impl FnOnce(&mut Ui, &mut Side<'_>)) {
    if is_in_use(side, key) {
        show(ui, side);
    } else {
        fold(ui, &format!("No object uses these {key} settings"), |ui| show(ui, side));
    }
}

impl Panel {
    pub(in crate::ui) fn look_page(&mut self, ui: &mut Ui, side: &mut Side<'_>) {
        side.through_look(|side| self.techniques(ui, side));
    }

    fn techniques(&mut self, ui: &mut Ui, side: &mut Side<'_>) {
        let worn =
            side.current_object.map(|it| look_title(&side.scene.objects[it].look.name)).filter(|it| !it.is_empty());
        ui.horizontal(|ui| {
            self.tools.looks ^= ui
                .add(egui::Button::new("Looks…").wrap_mode(egui::TextWrapMode::Extend))
                .on_hover_text("Try whole looks on, or save this one (K)")
                .clicked();
            worn.inspect(|it| theme::cover(ui.ctx(), it))
                .inspect(|it| hint(ui, &format!("It wears {it}. Changes here are its own.")));
        });
        ui.separator();
        self.heading(ui, side, Technique::Outline);
        settings_of("outline", ui, side, |ui, side| self.outline(ui, side));
        ui.separator();
        ui.label(RichText::new("Toon shading").strong());
        settings_of("toon", ui, side, |ui, side| self.toon(ui, side));
        ui.separator();
        self.heading(ui, side, Technique::Triplanar);
        settings_of("triplanar", ui, side, |ui, side| self.triplanar(ui, side));
        ui.separator();
        self.heading(ui, side, Technique::Billboard);
        settings_of("billboard", ui, side, |ui, side| self.billboard(ui, side));
        self.offer_particles(ui, side);
        let scene = &mut *side.scene;
        if scene.objects.iter().any(|object| object.impostor.on) {
            ui.separator();
            Rows::edit("impostor", &mut scene.impostor, &mut self.actions, |rows| {
                rows.modes(ui, "Impostor", "mode", true);
                fold(ui, "More impostor settings", |ui| {
                    rows.rest(ui);
                    rows.actions.extend(ui.button("Save the atlases as PNGs").clicked().then_some(Action::SaveAtlases));
                });
            });
        }
    }

    /// A technique's title, its switch for the current object, and the button that shows its shader.
    fn heading(&mut self, ui: &mut Ui, side: &mut Side<'_>, technique: Technique) {
        ui.horizontal(|ui| {
            ui.label(RichText::new(format!("{technique:?}")).strong());
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.small_button("Shader").on_hover_text("Show, copy or export this mode's code").clicked() {
                    self.tools.code = (self.tools.code != Some(technique)).then_some(technique);
                }
                let Some(index) = side.current_object else { return };
                let (object, key) =
                    (side.library.dressed_object(&side.scene.objects[index]), format!("{technique:?}").to_lowercase());
                let mut on = match technique {
                    Technique::Billboard => object.billboard.on,
                    Technique::Outline => object.outline.on,
                    Technique::Triplanar => object.triplanar.on,
                };
                let title = object.title();
                theme::cover(ui.ctx(), &title);
                let label = RichText::new(format!("on {}", title.chars().take(18).collect::<String>())).small();
                if ui.checkbox(&mut on, label).on_hover_text("Use this technique on the object").changed() {
                    let mut own = object.get(&key).and_then(|it| it.as_table().cloned()).unwrap_or_default();
                    own.insert(ENABLED.into(), on.into());
                    setting::set(side.scene, side.library, ("object", index), &key, &own.into());
                }
            });
        });
    }

    fn toon(&mut self, ui: &mut Ui, side: &mut Side<'_>) {
        if has_mtoon(side) {
            hint(ui, "An MToon material keeps its own value of each setting that is left at its default.");
        }
        Rows::edit("toon", &mut side.scene.toon, &mut self.actions, |rows| {
            rows.keys(ui, &["steps", "threshold", "softness", "shade", "rim"]);
            fold(ui, "More toon settings", |ui| rows.rest(ui));
        });
    }

    fn billboard(&mut self, ui: &mut Ui, side: &mut Side<'_>) {
        hint(ui, BillboardMode::CHOICES[side.scene.billboard.mode as usize].help);
        let tilt = side.scene.billboard.tilt;
        Rows::edit("billboard", &mut side.scene.billboard, &mut self.actions, |rows| {
            rows.take("mode");
            fold(ui, "More billboard settings", |ui| {
                let mut upright = tilt == 0.0;
                if ui
                    .checkbox(&mut upright, "Yaw only")
                    .on_hover_text("Sets the tilt to 0, so that it stands upright")
                    .changed()
                {
                    rows.changes.push(("tilt", f64::from(!upright).into()));
                }
                rows.rest(ui);
            });
        });
    }

    fn outline(&mut self, ui: &mut Ui, side: &mut Side<'_>) {
        let (has_own, height) = (has_mtoon(side), self.picture.height().max(1.0));
        let wears_own = side.current_object.is_some_and(|it| side.own_line(it, height).is_some());
        side.edit_outline(height, |outline| {
            let before = outline.clone();
            let help = OutlineMode::CHOICES[before.mode as usize].help;
            hint(ui, if wears_own { "This is the avatar's own line. A change starts from it." } else { help });
            Rows::edit("outline", outline, &mut self.actions, |rows| {
                rows.leave_out(&["mode", "thickness"]);
                rows.keys(ui, if has_own { &["color", "source"] } else { &["color"] });
                rows.leave_out(&before.idle_keys());
                rows.keys_if(ui, before.mode == OutlineMode::Flood, &["glow", "through_walls"]);
                rows.keys_if(ui, before.mode == OutlineMode::Edges, &["version"]);
                fold(ui, "More outline settings", |ui| rows.rest(ui));
            });
            keep_width(&before, outline, height);
        });
    }

    fn triplanar(&mut self, ui: &mut Ui, side: &mut Side<'_>) {
        let scene = &mut *side.scene;
        hint(ui, Mapping::CHOICES[scene.triplanar.projection as usize].help);
        let (reads, before) = (reads(side.library, &scene.triplanar), scene.triplanar.clone());
        let has_own = side
            .current_object
            .is_some_and(|it| scene.objects[it].look.name.is_empty() && scene.objects[it].triplanar.gives("layer"));
        let mut shows_weights = scene.render.view == View::Layers;
        Rows::edit("triplanar", &mut scene.triplanar, &mut self.actions, |rows| {
            rows.take("projection");
            // Loose maps fill the slots and leave the set empty, so then the albedo stands for them.
            let are_loose = before.maps.0.is_empty() && !before.albedo.0.is_empty();
            rows.keys(ui, &["scale", if are_loose { "albedo" } else { "maps" }]);
            rows.keys_if(ui, before.projection != Mapping::Uv, &["parallax"]);
            if before.parallax > 0.0 && before.sets().all(|set| side.library.maps(set).details[0].is_none()) {
                hint(ui, "Depth needs a height map, and there is none.");
            }
            egui::CollapsingHeader::new("Layers").default_open(true).show_unindented(ui, |ui| {
                if before.projection == Mapping::Uv {
                    hint(ui, "The mesh's own UVs take no layers. Choose a projection.");
                } else if has_own {
                    hint(ui, "The selection has layers of its own, on its page. These are the others'.");
                }
                if !before.layer.is_empty() {
                    ui.checkbox(&mut shows_weights, "Show where each lies").on_hover_text("render.view = layers");
                }
                layers::show(ui, rows);
            });
            fold(ui, "More triplanar settings", |ui| {
                ui.label(RichText::new(reads).small());
                rows.keys(ui, &["sharpness", "blend", "offset", "space", "layout", "normal_blend", "hex"]);
                rows.keys_if(ui, before.hex, &["hex_rotation"]);
                rows.keys(ui, &["vertex_colors", "parallax_version"]);
                rows.leave_out(&AXES);
                fold(ui, "Maps and material", |ui| rows.rest(ui));
                fold(ui, "Each axis", |ui| rows.keys(ui, &AXES));
            });
        });
        if shows_weights != (scene.render.view == View::Layers) {
            scene.render.view = if shows_weights { View::Layers } else { View::Shaded };
        }
        if let Some(object) = scene.objects.iter_mut().find(|it| generate::CAVES.contains(&it.mesh.0.as_str())) {
            Rows::edit("object", object, &mut self.actions, |rows| rows.keys(ui, &["seed"]));
        }
    }
}
