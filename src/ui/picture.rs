//! The picture's area: camera input, the handles over it, a comparison's divider and labels, and the magnifier.

use egui::emath::GuiRounding;
use egui::{Align2, Color32, CursorIcon, Key, PointerButton, Rect, Response, RichText, Sense, Stroke, Ui, Vec2, vec2};
use glam::{DVec2, DVec3};

use super::gizmo::{self, Handle, Tool};
use super::pages::Page;
use super::sight::Sight;
use super::{Action, Panel, Session, markers, sun, theme};
use crate::asset::extent;
use crate::editor::{Editor, Selection};
use crate::scene::{Camera, CompareLayout, Id, Projection, Scene};

pub const MAGNIFICATION: f32 = 8.0;
const LENS_SIDE: f32 = 208.0;
const RADIANS_PER_POINT: f64 = 0.006;
const MARGIN: f32 = 12.0;

/// What a drag has taken hold of.
#[derive(Clone)]
pub enum Grip {
    /// With the scene as it was, and the time, so that a whole drag is one move.
    Handle(Handle, Id, Box<Scene>, f64),
    SunDisc,
    /// With where it was.
    Sun(glam::Vec3),
}

impl Panel {
    pub(super) fn picture(&mut self, ui: &mut Ui, session: &mut Session<'_>) {
        let response = ui.allocate_response(ui.available_size().max(Vec2::splat(1.0)), Sense::CLICK | Sense::DRAG);
        let mut size = response.rect.size();
        if let Some(shape) = self.capture.size.map(|it| vec2(it.x as f32, it.y as f32)) {
            size = (shape * (size / shape).min_elem()).max(Vec2::splat(1.0));
        }
        // On whole pixels, or a display scaled by 125% would resample the picture.
        self.picture = Rect::from_center_size(response.rect.center(), size).round_to_pixels(ui.pixels_per_point());
        self.window_end = response.rect.max;
        self.take_hold(ui, &response, session.editor);
        if self.grip.is_none() {
            let orbits = if self.is_painting { PointerButton::Secondary } else { PointerButton::Primary };
            steer(ui, &response, &mut session.editor.scene.camera, orbits);
        }
        if !ui.ctx().egui_wants_keyboard_input() {
            self.keyboard(ui, session);
        }
        if self.is_painting {
            self.paint(ui, &response);
        } else {
            self.overlays(ui, &response, session.editor);
        }
        self.divider(ui, &mut session.editor.scene);
        self.lens = response
            .hover_pos()
            .filter(|_| self.tools.magnifier)
            .map(|point| (point, Rect::from_center_size(point, Vec2::splat(LENS_SIDE))));
        if let Some((_, lens)) = self.lens {
            ui.painter().rect_stroke(lens, 0.0, Stroke::new(2.0, Color32::WHITE), egui::StrokeKind::Outside);
        }
        self.notices(ui, session);
    }

    fn handles(&self, editor: &Editor, sight: &Sight) -> Vec<Handle> {
        let whole = editor.selection.filter(|it| *it == Selection::whole(it.id) && !self.is_painting);
        let pivot = whole.and_then(|it| editor.scene.pivot(it.id, editor.clock.time));
        pivot.map_or(Vec::new(), |pivot| gizmo::handles(sight, &pivot, self.tool))
    }

    /// Starts, carries on or ends a drag of a handle or of the sun.
    fn take_hold(&mut self, ui: &Ui, response: &Response, editor: &mut Editor) {
        let Some(sight) = Sight::new(&editor.scene, self.picture) else { return self.grip = None };
        let (pressed, input) = (ui.input(|input| input.pointer.press_origin()), ui.input(Clone::clone));
        if let Some(pressed) = pressed.filter(|_| response.drag_started_by(PointerButton::Primary) && !self.is_painting)
        {
            let handle = gizmo::under(&self.handles(editor, &sight), pressed).cloned().zip(editor.selection);
            let is_on_sun = sun::disc(&editor.scene, &sight).is_some_and(|it| it.distance(pressed) < sun::GRAB_RADIUS);
            self.grip = match handle {
                _ if input.key_down(Key::L) => Some(Grip::Sun(editor.scene.light.toward_sun())),
                Some((handle, it)) => Some(Grip::Handle(handle, it.id, editor.scene.clone().into(), editor.clock.time)),
                None => is_on_sun.then_some(Grip::SunDisc),
            };
            self.gripped_at = pressed;
        }
        match (&self.grip, response.interact_pointer_pos()) {
            (Some(Grip::Handle(handle, id, before, time)), Some(pointer)) => {
                if let Some(change) = handle.dragged(&sight, self.gripped_at, pointer, input.modifiers.command) {
                    editor.scene.move_from(before, *id, change, *time);
                }
            }
            (Some(Grip::SunDisc), Some(pointer)) => sun::put_at(&mut editor.scene.light, &sight, pointer),
            (Some(Grip::Sun(began)), Some(pointer)) => {
                sun::swing(&mut editor.scene.light, *began, pointer - self.gripped_at)
            }
            _ => self.grip = None,
        }
    }

    /// Draws the markers and the handles, and takes a click as a selection.
    fn overlays(&mut self, ui: &Ui, response: &Response, editor: &mut Editor) {
        let mut clicked = response.interact_pointer_pos().filter(|_| response.clicked());
        if let Some(sight) = Sight::new(&editor.scene, self.picture) {
            let (painter, hovered) =
                (ui.painter_at(self.picture), response.hover_pos().filter(|_| !response.dragged()));
            let (handles, selected) = (self.handles(editor, &sight), editor.selection.map(|it| it.id));
            // With nothing selected the picture is left clean.
            let shows_markers = selected.is_some() || self.page == Page::Light;
            let markers =
                if shows_markers { markers::of_scene(&editor.scene, &sight, editor.clock.time) } else { Vec::new() };
            markers.iter().for_each(|marker| marker.paint(&painter, selected));
            let held = if let Some(Grip::Handle(handle, ..)) = &self.grip { Some(handle) } else { None };
            let lit = held.or(hovered.and_then(|pointer| gizmo::under(&handles, pointer)));
            handles.iter().for_each(|handle| handle.paint(&painter, lit.is_some_and(|it| it.is(handle))));
            if let Some(disc) = sun::disc(&editor.scene, &sight)
                && (self.page == Page::Light || hovered.is_some_and(|it| it.distance(disc) < sun::GRAB_RADIUS))
            {
                sun::paint(&painter, disc, 9.0);
            }
            if let Some(id) = clicked.and_then(|pointer| markers::under(&markers, pointer)) {
                (editor.selection, clicked) = (Some(Selection::whole(id)), None);
            }
            if !handles.is_empty() {
                self.tool_buttons(ui);
            }
        }
        if let Some(pointer) = clicked.filter(|it| self.picture.contains(*it)) {
            let share = (pointer - self.picture.min) / self.picture.size();
            self.actions.push(Action::Pick(glam::Vec2::new(share.x, share.y)));
        }
    }

    fn tool_buttons(&mut self, ui: &Ui) {
        let mut chosen = self.tool;
        self.plate(ui, Align2::CENTER_TOP, true, 400.0, |ui| {
            ui.horizontal(|ui| {
                for (tool, key) in [Tool::Move, Tool::Turn, Tool::Scale].into_iter().zip(1..) {
                    ui.selectable_value(&mut chosen, tool, format!("{tool:?}"))
                        .on_hover_text(format!("{key}. Ctrl snaps"));
                }
            });
        });
        self.tool = chosen;
    }

    fn keyboard(&self, ui: &Ui, session: &mut Session<'_>) {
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
        if travel != DVec3::ZERO || roll != 0.0 {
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
            let extent = extent::of(&editor.scene, &editor.library, editor.clock.time, editor.current_object());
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
            ui.painter().circle(egui::pos2(x, area.center().y), 9.0, theme::PANEL, Stroke::new(2.0, Color32::WHITE));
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
            theme::cover(ui.ctx(), label);
            self.plate(ui, corner, false, area.width() / 2.0, |ui| drop(ui.label(RichText::new(label).size(15.0))));
        }
    }

    pub(super) fn plate(
        &self,
        ui: &Ui,
        corner: Align2,
        takes_clicks: bool,
        width: f32,
        contents: impl FnOnce(&mut Ui),
    ) {
        let place = corner.pos_in_rect(&self.picture.shrink(MARGIN));
        let area = egui::Area::new(egui::Id::unique(("plate", corner)))
            .pivot(corner)
            .fixed_pos(place)
            .interactable(takes_clicks)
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

fn steer(ui: &Ui, response: &Response, camera: &mut Camera, orbits: PointerButton) {
    let drag = DVec2::new(response.drag_delta().x.into(), response.drag_delta().y.into());
    if drag != DVec2::ZERO {
        let is_shifted = ui.input(|input| input.modifiers.shift);
        if response.dragged_by(orbits) && !is_shifted {
            camera.orbit(-drag.x * RADIANS_PER_POINT, -drag.y * RADIANS_PER_POINT);
        } else if is_shifted || !response.dragged_by(PointerButton::Primary) {
            camera.pan(DVec2::new(-drag.x, drag.y) / f64::from(response.rect.height()));
        }
    }
    let zoom = ui.input(|input| (-0.0025 * input.smooth_scroll_delta.y).exp() / input.zoom_delta());
    if response.hovered() && zoom != 1.0 {
        camera.zoom(zoom.into());
    }
}
