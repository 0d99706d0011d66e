//! Turns a scene's objects into parts.

use std::sync::Arc;

use anyhow::Result;
use glam::{DAffine3, DMat4, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::bake::Bake;
use super::face::Face;
use super::frame::{Frame, Purpose};
use super::line::Line;
use super::material::Material;
use super::material_overrides::MaterialOverrides;
use super::part::{Form, Part, Placement, axis_lengths, mirrors};
use super::playback::Playback;
use super::poses::{Posed, Poses};
use crate::asset::animation::Clip;
use crate::asset::scatter::Points;
use crate::asset::{Bounds, Model};
use crate::scene::{Hierarchy, Impostor, ImpostorMode, WIDEST_PAINT};

/// All that the objects come to.
#[derive(Default)]
pub struct Cast {
    pub parts: Vec<Part>,
    pub poses: Poses,
    pub bakes: Vec<Bake>,
    /// A box around each object that casts a shadow. A clip played in place does not change it.
    pub casters: Vec<Bounds>,
}

/// What the parts of one object share.
struct Shared<'a> {
    frame: &'a Frame<'a>,
    index: usize,
    model: &'a Arc<Model>,
    whereabouts: DAffine3,
    world_from_object: Mat4,
    scale: Vec3,
    /// Widens a caption's mesh to fit its text.
    widening: Mat4,
    copies: Option<&'a Arc<Points>>,
    fade: Option<Vec2>,
}

impl Cast {
    pub fn of_scene(frame: &Frame<'_>, hierarchy: &Hierarchy<'_>) -> Result<Self> {
        let mut cast = Self::default();
        for (index, object) in frame.scene.objects.iter().enumerate() {
            if frame.purpose != Purpose::Outlined || object.with_each_part().any(|it| it.outline.on) {
                cast.add_object(frame, hierarchy, index)?;
            }
        }
        Ok(cast)
    }

    /// The model alone at the origin, in one of the bake's poses.
    pub fn of_bake(frame: &Frame<'_>, bake: &Bake, pose: usize) -> Result<Self> {
        let mut cast = Self::default();
        let clip = Some(bake.clip.as_str()).filter(|_| bake.is_moving());
        let posed = cast.poses.of(&bake.model, clip.unwrap_or("none"), bake.times[pose].into())?;
        cast.add_meshes(&Shared::at_origin(frame, &bake.model), &posed, &bake.overrides);
        Ok(cast)
    }

    fn add_object(&mut self, frame: &Frame<'_>, hierarchy: &Hierarchy<'_>, index: usize) -> Result<()> {
        let (object, placed) = (&frame.scene.objects[index], hierarchy.place(index, frame.time));
        let Some(model) = frame.library.model_as_set(frame.scene, object).filter(|_| placed.visible) else {
            return Ok(());
        };
        let from_eye = DMat4::from_translation(-frame.scene.camera.eye()) * DMat4::from(placed.world_from_object);
        let world_from_object = (from_eye * DMat4::from_translation(model.origin)).as_mat4();
        if !world_from_object.is_finite() {
            return Ok(());
        }
        let mut shared = Shared {
            index,
            whereabouts: placed.world_from_object * DAffine3::from_translation(model.origin),
            world_from_object,
            scale: placed.scale,
            widening: frame.library.widening(object),
            copies: frame.library.points(hierarchy, index),
            ..Shared::at_origin(frame, model)
        };
        let overrides = MaterialOverrides::new(frame, object, &placed, model);
        let time = frame.time + f64::from(object.clip_offset);
        let posed = self.poses.of(model, &object.clip, time)?;
        let first_part = self.parts.len();

        let impostor = object.impostor.over(&frame.scene.impostor).filter(|_| model.sheet().is_none());
        let impostor = impostor.filter(|it| it.mode != ImpostorMode::Mesh && frame.purpose != Purpose::Pick);
        if let Some(settings) = &impostor {
            // The floor keeps the two distances apart, since the shaders divide by the gap.
            let fade = Vec2::new(1.0 - settings.fade.max(1e-4), 1.0) * settings.distance;
            shared.fade = (settings.distance > 0.0).then_some(fade);
            let playing = model.clip(&object.clip)?.map(|clip| (clip, time));
            self.add_impostor(&shared, &overrides, settings, playing, &posed);
        }
        if impostor.is_none() || shared.fade.is_some() {
            self.add_meshes(&shared, &posed, &overrides);
        }

        let mut shadow_cache = self.parts[first_part..].iter().filter(|part| part.material.casts_shadow).peekable();
        if let Some(part) = shadow_cache.peek() {
            // Room for a clip's usual swing keeps the shadow maps from changing size as it plays.
            let usual = model.bounds.grown(if posed.is_playing { model.bounds.radius() } else { 0.0 });
            let steady = part.bounds_of(&shared.place(&part.material, Mat4::IDENTITY, Mat4::IDENTITY, usual, None));
            self.casters.push(shadow_cache.map(Part::bounds).fold(steady, Bounds::union));
        }
        Ok(())
    }

    /// It is lit as the model's first visible material is.
    fn add_impostor(
        &mut self,
        shared: &Shared<'_>,
        overrides: &MaterialOverrides,
        settings: &Impostor,
        playing: Option<(&Clip, f64)>,
        posed: &Posed,
    ) {
        let Some(first) = overrides.in_use(shared.model).next() else { return };
        let has_one_tint = overrides.in_use(shared.model).all(|it| it.tint == first.tint);
        let bake = Bake::new(shared.model, overrides, settings, playing.map(|it| it.0), !has_one_tint);
        let mut material = first.for_impostor(bake.glow());
        material.tint = if has_one_tint { material.tint } else { Vec4::ONE.with_w(material.tint.w) };
        let lines = overrides.in_use(shared.model).filter_map(|it| it.line.as_ref());
        material.impostor_line =
            lines.filter(|it| it.thickness > 0.0).max_by(|a, b| a.thickness.total_cmp(&b.thickness)).cloned();
        // Its copies keep in step, as their meshes do, so that none jumps as it changes from one to the other.
        let playback = playing.and_then(|(clip, time)| Playback::new(bake.times.len() as u32, clip.duration(), time));
        material.playback = playback.map(Playback::centred);
        let own =
            if bake.is_moving() { posed.bounds(shared.model).union(shared.model.bounds) } else { shared.model.bounds };
        let place = self.bakes.iter().position(|known| *known == bake).unwrap_or_else(|| {
            self.bakes.push(bake);
            self.bakes.len() - 1
        });
        let is_flat = settings.mode == ImpostorMode::Flat;
        // A baked view may show the model from any side. A copy that turns or varies is given room for that later.
        let reach = if material.turn || material.vary > 0.0 { own.size().max_element() / 2.0 } else { own.radius() };
        let bounds = Bounds::at(own.centre()).grown(reach);
        self.parts.push(Part {
            form: Form::Impostor { bake: place, is_flat, parallax: settings.parallax },
            placements: vec![shared.place(&material, Mat4::IDENTITY, Mat4::IDENTITY, bounds, None)],
            ..shared.part(0, 0, material)
        });
    }

    fn add_meshes(&mut self, shared: &Shared<'_>, posed: &Posed, overrides: &MaterialOverrides) {
        let mut queues = overrides.in_use(shared.model).filter_map(|it| Some(it.layering?.queue));
        let has_queues = queues.next().is_some_and(|first| queues.any(|it| it != first));
        let middle = has_queues.then(|| shared.world_from_object.transform_point3(shared.model.bounds.centre()));
        for (number, (part, now)) in shared.model.parts.iter().zip(&posed.parts).enumerate() {
            if !posed.now.shown[part.node] {
                continue;
            }
            // A skin's first joint says where its rest pose lies.
            let rest_joint =
                part.skin.first().map_or(Mat4::IDENTITY, |joint| posed.rest.world[joint.node] * joint.joint_from_mesh);
            let is_face =
                |section: &usize| overrides.worn(shared.model, (number, *section)).is_some_and(|it| it.0.is_face());
            let (faces, mut face) = (Vec::from_iter((0..now.sections.len()).filter(is_face)), None);
            for (section, bounds) in now.sections.iter().enumerate() {
                let Some((material, pivot)) = overrides.worn(shared.model, (number, section)) else { continue };
                let material = material.on_mesh(&part.mesh);
                let placements = posed.now.placements(part).zip(posed.rest.placements(part)).map(|(now, rest)| {
                    let placement =
                        shared.place(&material, now, rest * rest_joint, *bounds, pivot.map(|it| posed.now.frame(it)));
                    let is_mirrored = placement.is_mirrored ^ (rest_joint.determinant() < 0.0);
                    Placement { is_mirrored, shared_middle: material.layering.and(middle), ..placement }
                });
                let placements = Vec::from_iter(placements);
                let find_face = || Face::new(shared.model, number, &faces, posed, placements[0].rest_from_mesh);
                self.parts.push(Part {
                    deformation: now.deformation,
                    pivot,
                    face: material.is_face().then(|| *face.get_or_insert_with(find_face)),
                    placements,
                    ..shared.part(number, section, material)
                });
            }
        }
    }
}

/// Holds a box at any turn.
fn turned_about_vertical(bounds: Bounds) -> Bounds {
    let radius = bounds.min.abs().max(bounds.max.abs()).xz().length();
    Bounds { min: Vec3::new(-radius, bounds.min.y, -radius), max: Vec3::new(radius, bounds.max.y, radius) }
}

impl<'a> Shared<'a> {
    fn at_origin(frame: &'a Frame<'a>, model: &'a Arc<Model>) -> Self {
        let (world_from_object, widening, scale) = (Mat4::IDENTITY, Mat4::IDENTITY, Vec3::ONE);
        Self {
            frame,
            index: 0,
            model,
            whereabouts: DAffine3::IDENTITY,
            world_from_object,
            scale,
            widening,
            copies: None,
            fade: None,
        }
    }

    /// A section of one of the model's parts, not yet placed or posed.
    fn part(&self, number: usize, section: usize, material: Material) -> Part {
        let mesh = &self.model.parts[number].mesh;
        let paint = if mesh.geometry.widths.is_empty() { 1.0 } else { WIDEST_PAINT };
        Part {
            object: self.index,
            material_number: mesh.sections[section].material,
            number,
            node: self.model.parts[number].node,
            pivot: None,
            face: None,
            form: if material.is_sprite { Form::Sprite } else { Form::Mesh },
            mesh: mesh.clone(),
            section,
            deformation: None,
            line_reach: material
                .line
                .as_ref()
                .or(material.impostor_line.as_ref())
                .map(|line| line.reach(self.frame).times(paint))
                .unwrap_or_default(),
            material,
            whereabouts: self.whereabouts,
            placements: Vec::new(),
            copies: self.copies.cloned(),
            fade: self.fade,
            radius: self.model.bounds.radius(),
        }
    }

    /// `now` and `rest` put the mesh within the model, and `bounds` is in the mesh's own space.
    /// A billboard turns about the frame of its `pivot`, if it has one.
    fn place(&self, material: &Material, now: Mat4, rest: Mat4, bounds: Bounds, pivot: Option<Mat4>) -> Placement {
        let object_from_mesh = self.widening * pivot.map_or(now, |frame| frame.inverse() * now);
        let anchor = pivot.map_or(Vec3::ZERO, |frame| frame.w_axis.truncate());
        // Under a turned parent, how much each axis is stretched is not the product of the scales.
        let stretch = axis_lengths(self.world_from_object);
        let size = if material.facing.turns() { self.scale.abs() } else { stretch };
        let largest = self.scale.abs().max(stretch).max_element();
        let own = bounds.transformed(object_from_mesh);
        // Flattening moves a point across the view by its depth from the origin, times its slope off the view's axis.
        let flattening = material.flatten * own.farthest() * largest * self.frame.corner_slope();
        Placement {
            world_from_object: self.world_from_object,
            object_from_mesh,
            anchor,
            shared_middle: None,
            rest_from_mesh: Mat4::from_scale(size) * rest,
            scale: self.scale,
            is_mirrored: (now.determinant() < 0.0) ^ mirrors(self.scale),
            own_bounds: bounds,
            bounds: self.in_world(material, own, anchor, largest).grown(flattening),
        }
    }

    /// A box that holds `own`, which is in the object's space, whichever way a billboard or a copy turns.
    fn in_world(&self, material: &Material, own: Bounds, anchor: Vec3, largest_scale: f32) -> Bounds {
        let own = material
            .directional
            .as_ref()
            .map_or(own, |it| own.grown(it.lift() + own.farthest() * (it.stretch() - 1.0)));
        let (facing, centre) = (&material.facing, self.world_from_object.transform_point3(anchor));
        let has_pivot = facing.turns() || (material.is_sprite && facing.pivot != glam::Vec2::ZERO);
        if !(has_pivot || material.turn || material.vary > 0.0) {
            return own.transformed(self.world_from_object);
        }
        let pivot = if has_pivot { facing.pivot.extend(0.0) } else { Vec3::ZERO };
        let own = own.swept(Bounds::at(-pivot));
        // These are put in order by the middle of their box, which must stay where they stand.
        let is_ordered = material.is_translucent() || material.line.as_ref().is_some_and(Line::has_flood);
        if facing.stays_upright() && anchor == Vec3::ZERO && !is_ordered {
            let largest = own.transformed(Mat4::from_scale(self.scale * (1.0 + material.vary)));
            return turned_about_vertical(largest.union(Bounds::at(Vec3::ZERO))).swept(Bounds::at(centre));
        }
        let mut radius = own.farthest() * largest_scale * (1.0 + material.vary);
        if material.holds_its_size() {
            let distance = self.copies.map_or(centre.length(), |it| it.bounds.swept(Bounds::at(centre)).farthest());
            radius *= facing.screen_size * self.frame.scale * self.frame.pixel().at(distance);
        }
        // A copy's own turn and size move the anchor too.
        let swing = if material.turn { 2.0 + material.vary } else { material.vary };
        Bounds::at(centre).grown(radius + swing * anchor.length() * largest_scale)
    }
}
