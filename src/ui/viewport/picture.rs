//! The picture's area: camera input, a comparison's divider and labels, and the magnifier.

use egui::emath::GuiRounding;
use egui::{Align2, Color32, CursorIcon, Key, PointerButton, Rect, Response, RichText, Sense, Stroke, Ui, Vec2, vec2};
use glam::{DVec2, DVec3};

use crate::asset::extent;
use crate::capture::Plate;
use crate::scene::{Camera, CompareLayout, Projection, Scene};
use crate::ui::controls::theme;
use crate::ui::controls::thumbnails;
use crate::ui::{Panel, Session};

pub const MAGNIFICATION: f32 = 8.0;
const LENS_SIDE: f32 = 208.0;
const RADIANS_PER_POINT: f64 = 0.006;
const MARGIN: f32 = 12.0;

impl Panel {
    pub(in crate::ui) fn picture(&mut self, ui: &mut Ui, session: &mut Session<'_>) {
        let response = ui.allocate_response(ui.available_size().max(Vec2::splat(1.0)), Sense::CLICK | Sense::DRAG);
        let mut size = response.rect.size();
        if let Some(shape) = self.capture.size.map(|it| vec2(it.x as f32, it.y as f32)) {
            size = (shape * (size / shape).min_elem()).max(Vec2::splat(1.0));
        }
        // On whole pixels, or a display scaled by 125% would resample the picture.
        self.picture = Rect::from_center_size(response.rect.center(), size).round_to_pixels(ui.pixels_per_point());
        self.window_end = ui.ctx().content_rect().max;
        let area = self.edited_area(&session.editor.scene);
        self.on_side(session, |panel, side, _| panel.take_hold(ui, &response, side, area));
        if self.handles.grip.is_none() {
            let orbits = if self.painting.is_on { PointerButton::Secondary } else { PointerButton::Primary };
            steer(ui, &response, &mut session.editor.scene.camera, orbits);
        }
        self.is_flying = false;
        if !ui.ctx().egui_wants_keyboard_input() {
            self.keyboard(ui, session);
        }
        if self.painting.is_on {
            self.paint(ui, &response);
        } else if !self.is_absent && session.editor.lesson().is_none() {
            self.on_side(session, |panel, side, _| panel.markers_and_handles(ui, &response, side, area));
        }
        self.divider(ui, &mut session.editor.scene);
        self.lens = response
            .hover_pos()
            .filter(|_| self.tools.magnifier)
            .map(|point| (point, Rect::from_center_size(point, Vec2::splat(LENS_SIDE)).intersect(self.picture)));
        if let Some((_, lens)) = self.lens {
            ui.painter().rect_stroke(lens, 0.0, Stroke::new(2.0, Color32::WHITE), egui::StrokeKind::Outside);
        }
        self.notices(ui, session);
    }

    /// The part of the picture that shows the side that is being edited.
    fn edited_area(&self, scene: &Scene) -> Rect {
        let (left, right) = self.picture.split_left_right_at_fraction(0.5);
        match scene.compare.layout {
            CompareLayout::Panes if scene.right.is_some() => [left, right][usize::from(self.edits_right)],
            _ => self.picture,
        }
    }

    fn keyboard(&mut self, ui: &Ui, session: &mut Session<'_>) {
        let input = ui.input(Clone::clone);
        if input.modifiers.command {
            return;
        }
        let axis = |less: Key, more: Key| {
            let is_held = |key: Key| input.key_down(key) || input.key_pressed(key);
            f64::from(is_held(more)) - f64::from(is_held(less))
        };
        let step = f64::from(input.stable_dt.min(0.1)) * if input.modifiers.shift { 4.0 } else { 1.0 };
        let (travel, roll) = (DVec3::new(axis(Key::A, Key::D), 0.0, axis(Key::W, Key::S)), axis(Key::E, Key::Q));
        let camera = &mut session.editor.scene.camera;
        self.is_flying = travel != DVec3::ZERO || roll != 0.0;
        if self.is_flying {
            camera.fly(travel * step * camera.distance().max(0.5));
            camera.roll = (camera.roll + (roll * step * 60.0) as f32 + 180.0).rem_euclid(360.0) - 180.0;
            ui.ctx().request_repaint();
        }
        if input.key_pressed(Key::O) {
            camera.height = (camera.half_height() as f32 * 2.0).clamp(0.002, 1e6);
            camera.projection =
                if camera.is_orthographic() { Projection::Perspective } else { Projection::Orthographic };
        }
        let editor = &mut *session.editor;
        if input.key_pressed(Key::F) {
            let extent = match editor.current_object() {
                None => extent::of_subjects(&editor.scene, &editor.library, editor.clock.time),
                only => extent::of(&editor.scene, &editor.library, editor.clock.time, only),
            };
            let sphere = extent.map(|it| (it.min.midpoint(it.max), it.min.distance(it.max).max(1e-3) / 2.0));
            // An effect, a lamp or a group has no size of its own.
            let has_mesh =
                editor.selection.is_none_or(|it| editor.scene.locate(it.id).is_some_and(|it| it.0 == "object"));
            let pivot = editor.selection.and_then(|it| editor.scene.pivot(it.id, editor.clock.time));
            if let Some((centre, radius)) = sphere.filter(|_| has_mesh).or(pivot.map(|it| (it.place, 2.0))) {
                editor.scene.camera.frame(centre, radius);
            }
        }
    }

    fn divider(&self, ui: &mut Ui, scene: &mut Scene) {
        let Ok(Some(right)) = scene.right_side() else { return };
        let (area, is_wipe) = (self.picture, scene.compare.layout == CompareLayout::Wipe);
        let x = area.lerp_inside(vec2(if is_wipe { scene.compare.split } else { 0.5 }, 0.0)).x;
        ui.painter().vline(x, area.y_range(), Stroke::new(2.0, Color32::WHITE));
        if is_wipe {
            if !self.is_absent {
                ui.painter().circle(
                    egui::pos2(x, area.center().y),
                    9.0,
                    theme::PANEL,
                    Stroke::new(2.0, Color32::WHITE),
                );
            }
            let handle = ui.interact(
                Rect::from_x_y_ranges(x - 9.0..=x + 9.0, area.y_range()),
                ui.scope_id().with("divider"),
                Sense::DRAG,
            );
            if let Some(pointer) = handle.on_hover_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos() {
                scene.compare.split = ((pointer.x - area.left()) / area.width()).clamp(0.0, 1.0);
            }
        }
        for (label, corner) in scene.compare_labels(&right).iter().zip([Align2::LEFT_TOP, Align2::RIGHT_TOP]) {
            if self.is_absent {
                paint_as_saved(ui, label, corner == Align2::RIGHT_TOP, area);
                continue;
            }
            theme::cover(ui.ctx(), label);
            self.plate(ui, corner, false, area.width() / 2.0, |ui| drop(ui.label(RichText::new(label).size(15.0))));
        }
    }

    pub(in crate::ui) fn plate(
        &self,
        ui: &Ui,
        corner: Align2,
        takes_clicks: bool,
        width: f32,
        contents: impl FnOnce(&mut Ui),
    ) {
        let place = corner.pos_in_rect(&self.picture.shrink(MARGIN));
        // A message must not grow past the picture, and cover the controls beside it.
        let area = egui::Area::new(egui::Id::unique(("plate", corner, takes_clicks)))
            .pivot(corner)
            .fixed_pos(place)
            .interactable(takes_clicks)
            .constrain_to(self.picture)
            .fade_in(false);
        area.show(ui.ctx(), |ui| {
            ui.set_max_width((width - 4.0 * MARGIN).max(40.0));
            egui::Frame::new()
                .fill(theme::PANEL.gamma_multiply(0.92))
                .corner_radius(7)
                .inner_margin(vec2(10.0, 6.0))
                .show(ui, contents);
        });
    }
}

/// A comparison's label, just as a saved picture has it.
fn paint_as_saved(ui: &Ui, label: &str, is_right: bool, area: Rect) {
    let (id, scale) = (egui::Id::unique(("saved label", is_right)), ui.pixels_per_point());
    let kept = ui.data(|data| data.get_temp::<(String, Rect, Rect, egui::TextureHandle)>(id));
    let (_, _, place, texture) = kept.filter(|it| it.0 == label && it.1 == area).unwrap_or_else(|| {
        let size = (glam::Vec2::new(area.width(), area.height()) * scale).round().as_uvec2();
        let Plate { image, corner, .. } = Plate::new(label, is_right, size, scale);
        let pixels =
            egui::ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], &image);
        let texture = ui.ctx().load_texture("label", pixels, Default::default());
        let place = Rect::from_min_size(
            area.min + vec2(corner.x as f32, corner.y as f32) / scale,
            texture.resolution_vec2() / scale,
        );
        let made = (label.to_owned(), area, place, texture);
        ui.data_mut(|data| data.insert_temp(id, made.clone()));
        made
    });
    thumbnails::paint_texture(ui, place, Some(texture));
}

fn steer(ui: &Ui, response: &Response, camera: &mut Camera, orbits: PointerButton) {
    let drag = DVec2::new(response.drag_delta().x.into(), response.drag_delta().y.into());
    if let Some(fingers) = ui.input(|input| input.multi_touch()) {
        let slide = DVec2::new((-fingers.translation_delta.x).into(), fingers.translation_delta.y.into());
        camera.pan(slide / f64::from(response.rect.height()));
    } else if drag != DVec2::ZERO {
        let is_shifted = ui.input(|input| input.modifiers.shift);
        if response.dragged_by(orbits) && !is_shifted {
            camera.orbit(-drag.x * RADIANS_PER_POINT, -drag.y * RADIANS_PER_POINT);
        } else if is_shifted || !response.dragged_by(PointerButton::Primary) {
            camera.pan(DVec2::new(-drag.x, drag.y) / f64::from(response.rect.height()));
        }
    }
    let zoom = ui.input(|input| (-0.0025 * input.smooth_scroll_delta.y).exp() / input.zoom_delta());
    if (response.hovered() || response.dragged()) && zoom != 1.0 {
        camera.zoom(zoom.into());
    }
}
