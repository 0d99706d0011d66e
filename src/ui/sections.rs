//! The panel's sections. The modes, FOV and thickness come first, and the rest unfolds.

use egui::{Align, Button, Layout, RichText, Ui};

use super::widgets::{Rows, fold, hint, short};
use super::{Action, Panel, Side, Status, theme};
use crate::asset::generate;
use crate::editor::{Command, Editor};
use crate::export::Technique;
use crate::scene::{Field, Mapping, OutlineMode, Scene, ThicknessUnit, presets};

pub fn folded_section(ui: &mut Ui, title: &str, open: Option<bool>, contents: impl FnOnce(&mut Ui)) {
    ui.separator();
    egui::CollapsingHeader::new(RichText::new(title).strong()).open(open).show_unindented(ui, contents);
}

/// How much the current outlined object is scaled, as a model is to fit the picture when it is opened.
fn outlined_scale(side: &Side<'_>) -> f32 {
    let objects = &side.scene.objects;
    let outlined = side
        .current_object
        .into_iter()
        .chain(0..objects.len())
        .find(|it| objects.get(*it).is_some_and(|it| it.outline.on));
    let scale = outlined.map(|it| side.scene.hierarchy().place(it, 0.0).scale.abs().map(f32::cbrt).element_product());
    scale.filter(|it| it.is_normal()).unwrap_or(1.0)
}

fn has_mtoon(side: &Side<'_>) -> bool {
    let mut models = side.scene.objects.iter().filter_map(|it| side.library.model(it));
    models.any(|it| it.materials.iter().any(|it| it.mtoon.is_some()))
}

impl Panel {
    pub(super) fn presets(&mut self, ui: &mut Ui, editor: &Editor) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
            for preset in presets::presets() {
                let button = Button::new(preset.name).selected(editor.preset() == Some(&preset));
                if ui.add(button).on_hover_text(format!("{}. {}", preset.title, preset.about)).clicked() {
                    self.actions.push(Command::Open(vec![preset.name.into()]).into());
                }
            }
        });
    }

    pub(super) fn side_switch(&mut self, ui: &mut Ui, scene: &mut Scene) {
        if scene.right.is_none() {
            self.edits_right = false;
            return;
        }
        ui.separator();
        ui.horizontal(|ui| {
            ui.label(RichText::new("Compare").strong()).on_hover_text("Which side the controls below change");
            for (name, is_right) in [("Edit left", false), ("Edit right", true)] {
                if ui.add(Button::new(name).selected(self.edits_right == is_right)).clicked() {
                    self.edits_right = is_right;
                }
            }
            if ui.button("Stop").on_hover_text("Go back to one picture (C)").clicked() {
                self.toggle_compare(scene);
            }
        });
        fold(ui, "Layout and labels", |ui| {
            Rows::edit("compare", &mut scene.compare, &mut self.actions, |rows| rows.rest(ui))
        });
    }

    pub(super) fn toggle_compare(&mut self, scene: &mut Scene) {
        self.edits_right = scene.right.take().is_none();
        scene.right = self.edits_right.then(toml::Table::new);
        scene.compare = Default::default();
    }

    /// A technique's title, its switch for the current object, and the button that shows its shader.
    fn heading(&mut self, ui: &mut Ui, side: &mut Side<'_>, technique: Technique) {
        ui.separator();
        ui.horizontal(|ui| {
            ui.label(RichText::new(format!("{technique:?}")).strong());
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.small_button("Shader").on_hover_text("Show, copy or export this mode's code").clicked() {
                    self.tools.code = (self.tools.code != Some(technique)).then_some(technique);
                }
                let Some(index) = side.current_object else { return };
                let object = &mut side.scene.objects[index];
                let on = match technique {
                    Technique::Billboard => &mut object.billboard.on,
                    Technique::Outline => &mut object.outline.on,
                    Technique::Triplanar => &mut object.triplanar.on,
                };
                theme::cover(ui.ctx(), &object.name);
                let label = RichText::new(format!("on {}", object.name.chars().take(18).collect::<String>())).small();
                if ui.checkbox(on, label).on_hover_text("Use this technique on the object").changed()
                    && *on
                    && technique == Technique::Triplanar
                {
                    side.scene.use_triplanar(index);
                }
            });
        });
    }

    pub(super) fn sections(&mut self, ui: &mut Ui, side: &mut Side<'_>, status: &Status) {
        self.camera(ui, side.scene);
        self.billboard(ui, side);
        self.outline(ui, side, status);
        self.triplanar(ui, side);
        self.model_sections(ui, side);
        let (has_mtoon, scene) = (has_mtoon(side), &mut *side.scene);
        if scene.objects.iter().any(|object| object.impostor.on) {
            ui.separator();
            ui.label(RichText::new("Impostor").strong());
            Rows::edit("impostor", &mut scene.impostor, &mut self.actions, |rows| {
                rows.modes(ui, "mode");
                fold(ui, "More impostor settings", |ui| {
                    rows.rest(ui);
                    rows.actions.extend(ui.button("Save the atlases as PNGs").clicked().then_some(Action::SaveAtlases));
                });
            });
        }
        folded_section(ui, "Toon shading", None, |ui| {
            if has_mtoon {
                hint(ui, "An MToon material keeps its own value of each setting that is left at its default.");
            }
            Rows::edit("toon", &mut scene.toon, &mut self.actions, |rows| rows.rest(ui));
        });
        folded_section(ui, "Light", None, |ui| {
            Rows::edit("light", &mut scene.light, &mut self.actions, |rows| rows.rest(ui));
            fold(ui, "Lens flare", |ui| Rows::edit("flare", &mut scene.flare, &mut self.actions, |rows| rows.rest(ui)));
        });
        let reveal = self.reveal_selection.then_some(true);
        folded_section(ui, "Objects and effects", reveal, |ui| self.objects(ui, side));
        let scene = &mut *side.scene;
        folded_section(ui, "View and overlays", None, |ui| {
            Rows::edit("render", &mut scene.render, &mut self.actions, |rows| rows.rest(ui));
            Rows::edit("overlay", &mut scene.overlay, &mut self.actions, |rows| rows.rest(ui));
        });
    }

    /// Those for the current object's model.
    fn model_sections(&mut self, ui: &mut Ui, side: &mut Side<'_>) {
        let (library, objects) = (side.library, &side.scene.objects);
        let Some((index, model)) = side.current_object.and_then(|it| Some((it, library.model(objects.get(it)?)?)))
        else {
            return;
        };
        folded_section(ui, "Parts", self.reveal_part.then_some(true), |ui| self.parts(ui, side, index, model));
        folded_section(ui, "Pose", None, |ui| self.pose(ui, side, index, model));
        if self.is_painting && !self.was_painting {
            self.scrolls_to = Some(ui.cursor());
        }
        folded_section(ui, "Paint the line", self.is_painting.then_some(true), |ui| {
            self.brush_settings(ui, side, index)
        });
    }

    fn camera(&mut self, ui: &mut Ui, scene: &mut Scene) {
        ui.separator();
        ui.label(RichText::new("Camera").strong());
        let before = scene.camera.clone();
        Rows::edit("camera", &mut scene.camera, &mut self.actions, |rows| {
            rows.keys(ui, &[if before.is_orthographic() { "height" } else { "fov" }, "dolly_zoom"]);
            if before.dolly_zoom {
                hint(
                    ui,
                    "The subject keeps its size, so here a world line holds still while a fov-scaled one changes.",
                );
            }
            fold(ui, "More camera settings", |ui| rows.rest(ui));
        });
        if scene.camera.dolly_zoom != before.dolly_zoom {
            scene.camera.set_distance(before.distance());
        }
    }

    fn billboard(&mut self, ui: &mut Ui, side: &mut Side<'_>) {
        self.heading(ui, side, Technique::Billboard);
        let tilt = side.scene.billboard.tilt;
        Rows::edit("billboard", &mut side.scene.billboard, &mut self.actions, |rows| {
            rows.modes(ui, "mode");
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
        self.offer_particles(ui, side);
    }

    fn outline(&mut self, ui: &mut Ui, side: &mut Side<'_>, status: &Status) {
        self.heading(ui, side, Technique::Outline);
        let (scale, has_own, scene) = (outlined_scale(side), has_mtoon(side), &mut *side.scene);
        let (before, height) = (scene.outline.clone(), self.picture.height().max(1.0));
        let per_pixel = |mode: OutlineMode| before.native_per_pixel(mode, height);
        Rows::edit("outline", &mut scene.outline, &mut self.actions, |rows| {
            rows.modes(ui, "mode");
            if let Some(field) = rows.take("thickness") {
                let (most, unit) = match (before.unit, before.mode) {
                    (_, OutlineMode::Flood) => (256.0, "px"),
                    (ThicknessUnit::Native, OutlineMode::World) => (0.1, "m"),
                    (ThicknessUnit::Native, OutlineMode::FovScaled) => (8.0, "T"),
                    _ => (field.slider.1, "px"),
                };
                rows.row(ui, &Field { slider: (0.0, most), unit, ..field });
            }
            let [metres, t] = [OutlineMode::World, OutlineMode::FovScaled]
                .map(|mode| before.reference_pixels(height) * per_pixel(mode));
            let [metres, t] = [metres / scale, t].map(|it| short(it.into()));
            let size = if scale == 1.0 { "" } else { " unscaled" };
            ui.label(RichText::new(format!("world δ = {metres} m{size}    fov-scaled T = {t}")).small())
                    .on_hover_text("The same width in each mode's own unit: the numbers to type into an engine, where the model has a scale of 1");
            if self.tools.measure {
                let measured = status
                    .widths
                    .map(|it| format!("Measured: least {:.1}, mean {:.1}, greatest {:.1} px", it.min, it.mean, it.max));
                ui.label(
                    RichText::new(measured.unwrap_or_else(|| "Measured: no outline in view".into()))
                        .small()
                        .color(theme::ACCENT),
                );
            }
            if has_own {
                rows.keys(ui, &["source"]);
            }
            fold(ui, "More outline settings", |ui| rows.rest(ui));
        });
        // A change of unit, or of the mode that a native unit belongs to, keeps the line as wide as it was.
        let after = &mut scene.outline;
        if (after.unit, after.mode) != (before.unit, before.mode) && after.thickness == before.thickness {
            let unit = if after.unit == ThicknessUnit::Native { per_pixel(after.mode) } else { 1.0 };
            let is_converted = before.unit == ThicknessUnit::Native || after.unit == ThicknessUnit::Native;
            after.thickness =
                if is_converted { (before.reference_pixels(height) * unit).min(256.0) } else { after.thickness };
        }
    }

    fn triplanar(&mut self, ui: &mut Ui, side: &mut Side<'_>) {
        self.heading(ui, side, Technique::Triplanar);
        let scene = &mut *side.scene;
        let cost = |mapping: Mapping| match scene.triplanar.fetches(mapping) {
            (fewest, most) if fewest == most => most.to_string(),
            (fewest, most) => format!("{fewest} to {most}"),
        };
        let top = scene.triplanar.sets()[1].present().into_iter().filter(|it| *it).count()
            * if scene.triplanar.hex { 3 } else { 1 };
        let top = if top > 0 { format!("; top set {top}") } else { String::new() };
        let fetches = format!(
            "Fetches a pixel: triplanar {}, biplanar {}, others {}{top}",
            cost(Mapping::Triplanar),
            cost(Mapping::Biplanar),
            cost(Mapping::Y)
        );
        Rows::edit("triplanar", &mut scene.triplanar, &mut self.actions, |rows| {
            rows.modes(ui, "projection");
            fold(ui, "More triplanar settings", |ui| {
                ui.label(RichText::new(fetches).small());
                rows.keys(
                    ui,
                    &[
                        "scale",
                        "sharpness",
                        "blend",
                        "offset",
                        "space",
                        "layout",
                        "normal_blend",
                        "hex",
                        "hex_rotation",
                    ],
                );
                let (top, others): (Vec<&str>, Vec<&str>) =
                    rows.fields.iter().map(|field| field.key).partition(|key| key.starts_with("top_"));
                let axes = &others[others.len() - 4..];
                for key in top.iter().chain(axes) {
                    rows.take(key);
                }
                fold(ui, "Maps and material", |ui| rows.rest(ui));
                fold(ui, "Top set", |ui| rows.keys(ui, &top));
                fold(ui, "Each axis", |ui| rows.keys(ui, axes));
            });
        });
        if let Some(object) = scene.objects.iter_mut().find(|it| it.mesh.0 == generate::CAVE) {
            Rows::edit("object", object, &mut self.actions, |rows| rows.keys(ui, &["seed"]));
        }
    }
}
