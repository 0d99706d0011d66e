//! The controls that are always in reach: FOV, thickness, the three modes, and which side of a comparison they edit.

use egui::{Button, RichText, Ui};

use crate::editor::setting;
use crate::scene::{Field, Object, Outline, OutlineMode, Scene, Shading, ThicknessUnit};
use crate::ui::controls::theme;
use crate::ui::controls::widgets::{Rows, hint, short};
use crate::ui::{Panel, Side, Status};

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

/// Whether anything is drawn with the technique that has this key.
pub fn is_in_use(side: &Side<'_>, key: &str) -> bool {
    let scene = side.library.dressed(side.scene);
    let uses = |it: &Object| match key {
        "billboard" => it.billboard.on || !it.sheet.0.is_empty(),
        "outline" => it.outline.on,
        "toon" => it.shading == Shading::Toon && !it.shape().is_empty(),
        _ => it.triplanar.on,
    };
    (key == "billboard" && !scene.emitters.is_empty())
        || scene.objects.iter().flat_map(Object::with_each_part).any(|it| uses(&it))
}

/// Says what the Thickness slider leaves as it is. The current object's look is edited through it.
fn own_widths(side: &Side<'_>) -> Option<String> {
    let scene = side.library.dressed(side.scene);
    let is_edited =
        |index: usize| side.current_object == Some(index) && !side.scene.objects[index].look.name.is_empty();
    let has_own = |it: &&Object| it.with_each_part().any(|it| it.outline.gives("thickness"));
    let others = scene.objects.iter().enumerate().filter(|(index, _)| !is_edited(*index)).map(|it| it.1);
    match Vec::from_iter(others.filter(has_own))[..] {
        [] => None,
        [only] => Some(format!("{} has a thickness of its own, on its page", only.title())),
        ref many => Some(format!("{} objects have a thickness of their own, on their pages", many.len())),
    }
}

/// A change of unit, or of the mode that a native unit belongs to, keeps the line as wide as it was.
pub fn keep_width(before: &Outline, after: &mut Outline, height: f32) {
    let is_converted = before.unit == ThicknessUnit::Native || after.unit == ThicknessUnit::Native;
    if is_converted && (after.unit, after.mode) != (before.unit, before.mode) && after.thickness == before.thickness {
        let unit = if after.unit == ThicknessUnit::Native { before.native_per_pixel(after.mode, height) } else { 1.0 };
        after.thickness = (before.reference_pixels(height) * unit).min(256.0);
    }
}

impl Panel {
    pub(in crate::ui) fn side_switch(&mut self, ui: &mut Ui, scene: &mut Scene) {
        if scene.right.is_none() {
            self.edits_right = false;
            return;
        }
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
        self.comparison_settings(ui, scene);
    }

    pub(in crate::ui) fn toggle_compare(&mut self, scene: &mut Scene) {
        self.edits_right = scene.right.take().is_none();
        scene.right = self.edits_right.then(toml::Table::new);
        scene.compare = Default::default();
    }

    pub(in crate::ui) fn quick_controls(&mut self, ui: &mut Ui, side: &mut Side<'_>, status: &Status) {
        let (scale, height) = (outlined_scale(side), self.picture.height().max(1.0));
        let lens = if side.scene.camera.is_orthographic() { "height" } else { "fov" };
        Rows::edit("camera", &mut side.scene.camera, &mut self.actions, |rows| rows.keys(ui, &[lens]));
        let mut before = side.scene.outline.clone();
        side.edit_outline(height, |outline| {
            before = outline.clone();
            Rows::edit("outline", outline, &mut self.actions, |rows| thickness(ui, rows, &before));
        });
        let in_units = [OutlineMode::World, OutlineMode::FovScaled]
            .map(|mode| before.reference_pixels(height) * before.native_per_pixel(mode, height));
        let [metres, t] = [in_units[0] / scale, in_units[1]].map(|it| short(it.into()));
        let size = if scale == 1.0 { "" } else { " unscaled" };
        ui.label(RichText::new(format!("world δ = {metres} m{size}    fov-scaled T = {t}")).small().color(theme::HINT))
            .on_hover_text("The same width in each mode's own unit: the numbers to type into an engine, where the model has a scale of 1");
        own_widths(side).inspect(|it| theme::cover(ui.ctx(), it)).inspect(|it| hint(ui, it));
        if self.tools.measure {
            let measured =
                status.widths.map(|it| format!("least {:.1}, mean {:.1}, greatest {:.1} px", it.min, it.mean, it.max));
            let words = format!("Measured: {}", measured.as_deref().unwrap_or("no outline in view"));
            ui.label(RichText::new(words).small().color(theme::ACCENT));
        }
        let is_using = ["billboard", "outline", "triplanar"].map(|key| is_in_use(side, key));
        let mut chosen = Vec::new();
        let mut modes = |ui: &mut Ui, rows: &mut Rows<'_>, title: &str, key: &str, technique: usize| {
            rows.modes(ui, title, key, is_using[technique]);
            chosen.extend((!(is_using[technique] || rows.changes.is_empty())).then(|| title.to_lowercase()));
        };
        Rows::edit("billboard", &mut side.scene.billboard, &mut self.actions, |rows| {
            modes(ui, rows, "Billboard", "mode", 0)
        });
        side.edit_outline(height, |outline| {
            Rows::edit("outline", outline, &mut self.actions, |rows| modes(ui, rows, "Outline", "mode", 1));
            keep_width(&before, outline, height);
        });
        Rows::edit("triplanar", &mut side.scene.triplanar, &mut self.actions, |rows| {
            modes(ui, rows, "Triplanar", "projection", 2)
        });
        for (key, index) in chosen.iter().zip(side.current_object) {
            setting::set(side.scene, side.library, ("object", index), key, &true.into());
        }
    }
}

/// The slider's unit and reach follow the mode.
fn thickness(ui: &mut Ui, rows: &mut Rows<'_>, outline: &Outline) {
    let Some(field) = rows.take("thickness") else { return };
    let (most, unit) = match (outline.unit, outline.mode) {
        (_, OutlineMode::Flood) => (256.0, "px"),
        (ThicknessUnit::Native, OutlineMode::World) => (0.1, "m"),
        (ThicknessUnit::Native, OutlineMode::FovScaled) => (8.0, "T"),
        _ => (field.slider.1, "px"),
    };
    rows.row(ui, &Field { slider: (0.0, most), unit, ..field });
}
