//! The list of objects, emitters and beams, and the controls of the selected one.

use egui::{Button, RichText, Ui};
use glam::{DVec3, Vec2, Vec3};
use toml::Table;

use super::overrides::{overrides, usage};
use super::widgets::{Rows, fold};
use super::{Panel, Side, theme};
use crate::asset::generate;
use crate::editor::{Command, Selection};
use crate::scene::{Billboard, Emitter, Group, Kind, MeshName, Object, Scatter, Scene, Setting, Usage};

const ROW_HEIGHT: f32 = 18.0;

fn selection_of(group: &dyn Group) -> Option<Selection> {
    group.id().map(|id| Selection { id, part: Default::default() })
}

impl Panel {
    pub(super) fn objects(&mut self, ui: &mut Ui, side: &mut Side<'_>) {
        let lists = Scene::LISTS.iter().flat_map(|list| (0..side.scene.groups(list).len()).map(|index| (*list, index)));
        let items: Vec<(&str, usize)> = lists.collect();
        // A click on another row also ends any typing, which belongs to the thing that was selected.
        let inspected = *side.selection;
        let selected = inspected.and_then(|it| side.scene.locate(it.id));
        let mut area = egui::ScrollArea::vertical()
            .id_salt("objects")
            .max_height(132.0)
            .min_scrolled_height(132.0_f32.min(items.len() as f32 * 22.0))
            .auto_shrink([false, true]);
        if std::mem::take(&mut self.reveal_selection) {
            let place = items.iter().position(|item| Some(*item) == selected).unwrap_or(0);
            area = area
                .vertical_scroll_offset(place.saturating_sub(2) as f32 * (ROW_HEIGHT + ui.spacing().item_spacing.y));
            self.scrolls_to.get_or_insert(ui.cursor());
        }
        area.show_rows(ui, ROW_HEIGHT, items.len(), |ui, rows| {
            for (list, index) in items[rows].iter().copied() {
                let Some(group) = side.scene.group_mut(list, index) else { continue };
                let name = group.get("name").and_then(|it| it.as_str().map(str::to_owned)).filter(|it| !it.is_empty());
                let name = name.unwrap_or_else(|| format!("{list} {index}"));
                theme::cover(ui.ctx(), &name);
                ui.horizontal(|ui| {
                    let mut visible = group.get("visible") == Some(true.into());
                    if ui.checkbox(&mut visible, "").on_hover_text("Show or hide").changed() {
                        let _ = group.set("visible", &visible.into());
                    }
                    let was_selected = selected == Some((list, index));
                    if ui.selectable_label(was_selected, name).clicked() {
                        *side.selection = selection_of(group).filter(|_| !was_selected);
                    }
                    ui.label(RichText::new(if list == "object" { "" } else { list }).small().weak());
                });
            }
        });
        // Both sides of a comparison list the same things.
        ui.add_enabled_ui(!self.edits_right, |ui| ui.horizontal(|ui| self.add_and_remove(ui, side)));
        if let Some((selection, (list, index))) = inspected.and_then(|it| Some((it, side.scene.locate(it.id)?))) {
            self.selected(ui, side, (list, index), selection);
        }
        if *side.selection != inspected {
            ui.ctx().request_repaint();
        }
    }

    fn add_and_remove(&mut self, ui: &mut Ui, side: &mut Side<'_>) {
        for list in Scene::LISTS {
            let target = side.scene.camera.target.to_value();
            if ui.small_button(format!("Add {list}")).clicked()
                && let Some(added) = side.scene.append(list)
            {
                // Each kind has only some of these keys.
                let _ = (added.set("mesh", &"sphere".into()), added.set("position", &target));
                *side.selection = selection_of(added);
            }
        }
        let selected = side.selection.filter(|it| side.scene.locate(it.id).is_some());
        self.actions
            .extend(selected.filter(|_| ui.small_button("Remove").clicked()).map(|it| Command::Remove(it.id).into()));
    }

    fn selected(&mut self, ui: &mut Ui, side: &mut Side<'_>, (list, index): (&str, usize), selection: Selection) {
        let scene = &mut *side.scene;
        let mut blank = Scene::default();
        let (group, defaults) =
            (scene.groups(list)[index], blank.append(list).map(|it| it.values()).unwrap_or_default());
        let mut rows =
            Rows::new(format!("{list}.{index}"), group.fields(), group.values(), defaults, &mut self.actions);
        let shared =
            |key: &str| scene.groups(key).first().map_or_else(|| Scatter::default().values(), |it| it.values());
        match list {
            "object" => rows.keys(ui, &["position", "rotation", "scale", "color", "shading"]),
            "emitter" => {
                rows.keys(ui, &["texture", "alpha", "rate", "lifetime", "size"]);
                overrides(ui, &mut rows, "billboard", &shared("billboard"), &["columns", "rows", "frame_rate"]);
            }
            _ => rows.rest(ui),
        }
        for field in rows.fields.iter().filter(|field| matches!(field.kind, Kind::Table(_))) {
            rows.take(field.key);
            usage(ui, &mut rows, field, &shared(field.key), &[]);
        }
        // These have sections of their own.
        for key in ["hidden", "no_outline", "no_triplanar", "part", "paint", "z_up", "morphs", "animation", "clip"] {
            rows.take(key);
        }
        if list != "beam" {
            fold(ui, &format!("More {list} settings"), |ui| rows.rest(ui));
        }
        for (key, value) in rows.changes {
            if let ("name", Some(name)) = (key, value.as_str()) {
                self.actions.push(Command::Rename(selection.id, name.into()).into());
                continue;
            }
            let is_triplanar = |scene: &Scene| list == "object" && scene.objects[index].triplanar.on;
            let before = is_triplanar(scene);
            let _ = scene.groups_mut(list)[index].set(key, &value);
            if is_triplanar(scene) && !before {
                scene.use_triplanar(index);
            }
        }
    }

    /// For a scene made from one image: swaps it for a fountain of that image.
    pub(super) fn offer_particles(&mut self, ui: &mut Ui, side: &mut Side<'_>) {
        let Side { scene, library, selection, current_object } = side;
        let is_card = |object: &&Object| {
            object.mesh == MeshName(generate::QUAD.into()) && object.texture == scene.triplanar.albedo
        };
        let Some((card, image)) = scene.objects.first().filter(is_card).and_then(|it| Some((it, library.texture(it)?)))
        else {
            return;
        };
        if self.edits_right || !ui.add(Button::new("Turn this image into particles")).clicked() {
            return;
        }
        // A strip of square frames can be told from its shape; other sheets need their columns and rows set.
        let columns = if image.aspect().fract() == 0.0 { image.aspect().min(256.0) as i64 } else { 1 };
        let sheet = Table::from_iter([("columns".to_owned(), columns.into())]).into();
        let billboard = Usage::<Billboard>::from_value(&sheet, &<Billboard as crate::scene::Declared>::FIELDS[0])
            .unwrap_or_default();
        let (velocity, gravity) = (Vec3::Y * 3.6, Vec3::NEG_Y * 2.6);
        let fountain = Emitter {
            name: "fountain".into(),
            texture: card.texture.clone(),
            position: DVec3::NEG_Y * 1.4,
            size: Vec2::new(0.5, 0.9),
            ..Emitter::default()
        };
        scene.emitters.push(Emitter { rate: 12.0, velocity, gravity, spread: 1.2, billboard, ..fountain });
        (scene.objects, scene.right) = (Vec::new(), None);
        (**selection, *current_object) = (scene.emitters.last().and_then(|it| selection_of(it)), None);
        self.reveal_selection = true;
    }
}
