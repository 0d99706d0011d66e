//! The Sprite sheet window: what to draw, and the sheet as it plays.

use egui::{Button, DragValue, Rect, RichText, Sense, Ui, Vec2, vec2};

use crate::capture::sheet::{Map, Order, Palette};
use crate::scene::Scene;
use crate::ui::controls::theme;
use crate::ui::controls::typing::typed_number;
use crate::ui::controls::widgets::hint;
use crate::ui::{Action, Panel, Session, SheetPreview, is_mid_gesture};

const WIDTH: f32 = 336.0;
const COLUMNS: u32 = 4;
/// The preview's limits, in directions, frames and pixels.
const MOST_SHOWN: u32 = 8;
const MOST_FRAMES: u32 = 24;
const LARGEST_CELL: u32 = 256;
const FIRST_CLIPS: [&str; 2] = ["walk", "idle"];

#[derive(Clone, Default)]
pub struct Form {
    order: Order,
    /// The names of the subject's clips when those to draw were chosen.
    known_clips: Vec<String>,
    /// The clip that the subject was set to then.
    known_choice: Option<String>,
    playing: usize,
    /// What the preview was last asked for.
    previewed: Option<(Scene, Order)>,
    texture: Option<(crate::asset::AssetId, egui::TextureHandle)>,
}

impl Form {
    fn show_clips(&mut self, ui: &mut Ui, names: Vec<String>, choice: Option<String>) {
        if names != self.known_clips || choice != self.known_choice {
            let usual = FIRST_CLIPS.iter().find_map(|word| names.iter().find(|it| it.to_lowercase().contains(word)));
            self.order.clips = Vec::from_iter(choice.as_ref().or(usual).or(names.first()).cloned());
            (self.known_clips, self.known_choice) = (names, choice);
        }
        let chosen =
            if self.order.clips.is_empty() { "None: it holds still".into() } else { self.order.clips.join(", ") };
        theme::cover(ui.ctx(), &chosen);
        let list =
            egui::ComboBox::from_label("Clips").selected_text(chosen).width(WIDTH - 50.0).height(420.0).truncate();
        list.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
            for name in &self.known_clips {
                let mut is_on = self.order.clips.contains(name);
                theme::cover(ui.ctx(), name);
                if ui.checkbox(&mut is_on, name).changed() {
                    self.order.clips.retain(|it| it != name);
                    self.order.clips.extend(is_on.then(|| name.clone()));
                }
            }
        });
    }

    fn show_settings(&mut self, ui: &mut Ui) {
        let order = &mut self.order;
        ui.horizontal(|ui| {
            ui.add(
                DragValue::new(&mut order.directions)
                    .custom_parser(typed_number)
                    .range(1..=64)
                    .speed(0.1)
                    .suffix(" directions"),
            );
            ui.add(
                DragValue::new(&mut order.frames)
                    .custom_parser(typed_number)
                    .range(1..=240)
                    .speed(0.1)
                    .suffix(" frames"),
            );
            ui.add(DragValue::new(&mut order.cell).custom_parser(typed_number).range(8..=2048).suffix(" px"))
                .on_hover_text("The side of each frame");
            ui.add(DragValue::new(&mut order.elevation).custom_parser(typed_number).range(-90.0..=90.0).suffix("°"))
                .on_hover_text("How far the camera is raised");
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut order.is_pixel_art, "Pixel art")
                .on_hover_text("No smoothing, and a line of exactly one pixel");
            let mut has_palette = order.palette.is_some();
            if ui.checkbox(&mut has_palette, "Palette").changed() {
                order.palette = has_palette.then_some(Palette::Chosen(16));
            }
            if let Some(Palette::Chosen(count)) = &mut order.palette {
                ui.add(DragValue::new(count).custom_parser(typed_number).range(2..=256).speed(0.2).suffix(" colours"));
            }
        });
        ui.horizontal(|ui| {
            for (map, label) in [(Map::Normal, "Normals"), (Map::Depth, "Depth"), (Map::Emission, "Emission")] {
                let mut is_on = order.maps.contains(&map);
                if ui
                    .checkbox(&mut is_on, label)
                    .on_hover_text("Another sheet, which lines up with the colour")
                    .changed()
                {
                    order.maps.retain(|it| *it != map);
                    order.maps.extend(is_on.then_some(map));
                }
            }
        });
    }

    fn show_preview(&mut self, ui: &mut Ui, preview: &SheetPreview) {
        let SheetPreview { image, takes, layout, order } = preview;
        self.texture.take_if(|it| it.0 != image.id);
        let (_, texture) = self.texture.get_or_insert_with(|| {
            let size = [image.pixels.width() as usize, image.pixels.height() as usize];
            let filter = if order.is_pixel_art { egui::TextureOptions::NEAREST } else { egui::TextureOptions::LINEAR };
            (
                image.id,
                ui.ctx().load_texture("sheet", egui::ColorImage::from_rgba_unmultiplied(size, &image.pixels), filter),
            )
        });
        self.playing = self.playing.min(takes.len() - 1);
        if takes.len() > 1 {
            ui.horizontal_wrapped(|ui| {
                takes.iter().zip(0..).for_each(|(it, at)| drop(ui.selectable_value(&mut self.playing, at, &it.name)))
            });
        }
        let (take, first) =
            (&takes[self.playing], takes[..self.playing].iter().map(|it| it.frames() * order.directions).sum::<u32>());
        let frame = (ui.input(|it| it.time) / f64::from(take.frame_time)) as u32 % take.frames();
        if take.frames() > 1 {
            ui.ctx().request_repaint_after_secs(take.frame_time.max(1.0 / 30.0));
        }
        let shown = order.directions;
        let (columns, rows) = (shown.min(COLUMNS), shown.div_ceil(COLUMNS));
        let side = WIDTH / columns.max(2) as f32;
        let (area, _) = ui.allocate_exact_size(vec2(WIDTH, side * rows as f32), Sense::hover());
        ui.painter().rect_filled(area, 4.0, egui::Color32::from_gray(112));
        let size = vec2(layout.size().x as f32, layout.size().y as f32);
        for place in 0..shown {
            let corner = layout.corner_of(first + place * take.frames() + frame).as_vec2();
            let cell = Rect::from_min_size(
                (vec2(corner.x, corner.y) / size).to_pos2(),
                Vec2::splat(layout.cell as f32) / size,
            );
            let tile = Rect::from_min_size(
                area.min + vec2((place % columns) as f32, (place / columns) as f32) * side,
                Vec2::splat(side),
            );
            ui.painter().image(texture.id(), tile, cell, egui::Color32::WHITE);
        }
    }

    /// It has no maps and no more than can be shown, and is drawn only once a gesture has ended.
    fn ask_for_preview(&mut self, ui: &Ui, session: &Session<'_>) -> Option<Action> {
        let scene = session.editor.library.dressed(&session.editor.shown).into_owned();
        let Order { directions, frames, cell, .. } = self.order;
        let (directions, frames, cell) = (directions.min(MOST_SHOWN), frames.min(MOST_FRAMES), cell.min(LARGEST_CELL));
        let order = Order { maps: Vec::new(), directions, frames, cell, ..self.order.clone() };
        let subject = (Scene { camera: Default::default(), ..scene }, order);
        let is_free = session.status.sheet_progress.is_none() && !is_mid_gesture(ui.ctx());
        (is_free && self.previewed.as_ref() != Some(&subject))
            .then(|| Action::PreviewSheet(self.previewed.insert(subject).1.clone()))
    }
}

impl Panel {
    pub(in crate::ui) fn sheet_window(&mut self, ui: &Ui, session: &Session<'_>) {
        let window = self.tool_window("Sprite sheet").resizable(false).default_width(WIDTH);
        window.open(&mut self.tools.sheet).show(ui.ctx(), |ui| {
            let (form, editor, status) = (&mut self.sheet, &*session.editor, &*session.status);
            let Some(object) = editor.current_object().and_then(|it| editor.shown.objects.get(it)) else {
                return hint(ui, "Click the object to make a sheet of.");
            };
            form.order.only = Some(object.identity.0);
            let model = editor.library.model(object);
            let choice = model.filter(|_| !object.clip.is_empty()).and_then(|it| it.clip(&object.clip).ok().flatten());
            let names = model.into_iter().flat_map(|it| &it.clips).map(|it| it.name.clone()).collect();
            form.show_clips(ui, names, choice.map(|it| it.name.clone()));
            form.show_settings(ui);
            self.actions.extend(form.ask_for_preview(ui, session));
            match &status.sheet {
                Some(Ok(preview)) => form.show_preview(ui, preview),
                Some(Err(problem)) => drop(ui.label(RichText::new(problem).color(theme::ACCENT))),
                None => {}
            }
            ui.horizontal(|ui| {
                let button = ui.add_enabled(status.sheet_progress.is_none(), Button::new("Write the sheet"));
                let button = button
                    .on_hover_text("The PNGs, their JSON, and a SpriteFrames for Godot, in a new folder under exports");
                self.actions.extend(button.clicked().then(|| Action::WriteSheet(form.order.clone(), object.title())));
                if let Some(share) = status.sheet_progress {
                    self.actions
                        .extend(ui.button("Cancel").clicked().then_some(Action::Cancel(crate::ui::Errand::Sheet)));
                    ui.add(egui::ProgressBar::new(share).desired_height(8.0));
                }
            });
        });
    }
}
