//! Takes back the fitting of a model to the view, and changes the rest of the scene with it, so the picture stays.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use toml::Value;

use crate::scene::{Field, Group, Id, Kind, Layer, Outline, OutlineMode, Scene, ThicknessUnit, as_number};

/// Lengths in a model's own space, which its object's scale already applies to.
const WITHIN_MODEL: [&str; 2] = ["pivot", "sphere_offset"];

impl Scene {
    /// The fitted object that the scene, or the part of it that starts at `only`, is made around.
    pub fn fitted_object(&self, only: Option<Id>) -> Option<usize> {
        let first = only.map_or(Some(("object", 0)), |id| self.locate(id)).filter(|it| it.0 == "object")?.1;
        let is_fitted = |index: &usize| self.objects.get(*index).is_some_and(|it| it.fitted);
        Some(first).filter(is_fitted)
    }

    /// The scene in which a fitted object has its model's own size and place. Only the left side is kept.
    pub fn at_own_size(&self, fitted: usize) -> Self {
        let placed = self.hierarchy().place(fitted, 0.0).world_from_object;
        let factor = Some(placed.matrix3.determinant().abs().cbrt().recip()).filter(|it| it.is_normal()).unwrap_or(1.0);
        self.about(fitted, factor)
    }

    /// The same scene with an object's origin for its own, and `factor` times the size.
    pub fn about(&self, fitted: usize, factor: f64) -> Self {
        let placed = self.hierarchy().place(fitted, 0.0).world_from_object;
        let moved = |place: DVec3| (place - placed.translation) * factor;

        let mut scene = Self { right: self.right.as_ref().map(|_| Default::default()), ..self.clone() };
        for table in Self::table_names() {
            for group in scene.groups_mut(table) {
                for field in group.fields() {
                    let value = group.get(field.key).map(|value| scaled(value, field, factor));
                    value.into_iter().for_each(|value| drop(group.set(field.key, &value)));
                }
            }
        }
        [scene.camera.position, scene.camera.target] = [self.camera.position, self.camera.target].map(moved);
        // What has a parent is placed in that parent's space, and moves with it.
        let place = |parent: &str, own: DVec3| if parent.is_empty() { moved(own) } else { own };
        for (new, old) in scene.objects.iter_mut().zip(&self.objects) {
            let own_factor = if old.parent.is_empty() { factor } else { 1.0 };
            [new.scale, new.path] = [old.scale, old.path].map(|it| (it.as_dvec3() * own_factor).as_vec3());
            (new.position, new.fitted) = (place(&old.parent, old.position), false);
            if let Some(scatter) = old.scatter() {
                new.scatter.set_own("size", (scatter.size.as_dvec3() * factor).to_array().to_vec().into());
            }
        }
        for (new, old) in scene.emitters.iter_mut().zip(&self.emitters) {
            new.position = place(&old.parent, old.position);
        }
        for (new, old) in scene.beams.iter_mut().zip(&self.beams) {
            [new.from, new.to] = [old.from, old.to].map(|end| place(&old.parent, end));
        }
        for (new, old) in scene.lamps.iter_mut().zip(&self.lamps) {
            new.position = place(&old.parent, old.position);
            new.intensity = old.intensity * (factor * factor) as f32;
        }
        self.rescale_native_lines(&mut scene, factor as f32);
        let own = &mut scene.objects[fitted];
        if own.scale.abs().abs_diff_eq(Vec3::ONE, 1e-5) {
            own.scale = own.scale.signum();
        }
        scene
    }

    /// A thickness in its mode's own unit is a length in some modes only.
    fn rescale_native_lines(&self, scene: &mut Self, factor: f32) {
        let thickness = |old: &Outline| {
            let new = Outline { reference_distance: old.reference_distance * factor, ..old.clone() };
            let is_a_length = matches!(old.mode, OutlineMode::World | OutlineMode::FovScaled);
            (old.unit == ThicknessUnit::Native && is_a_length)
                .then(|| old.reference_pixels(1.0) * new.native_per_pixel(old.mode, 1.0))
        };
        for (new, old) in scene.objects.iter_mut().zip(&self.objects) {
            let own = old.outline.over(&self.outline).and_then(|it| thickness(&it));
            own.into_iter().for_each(|it| new.outline.set_own("thickness", f64::from(it).into()));
            for (rule, part) in Arc::make_mut(&mut new.part.0).iter_mut().zip(old.with_each_part().skip(1)) {
                let own =
                    part.outline.over(&self.outline).filter(|_| rule.gives("outline")).and_then(|it| thickness(&it));
                own.into_iter().for_each(|it| rule.settings.outline.set_own("thickness", f64::from(it).into()));
            }
        }
    }
}

/// A setting's value in a world that is `factor` times the size. Its unit says what becomes of it.
fn scaled(value: Value, field: &Field, factor: f64) -> Value {
    let own_factor = match field.unit {
        _ if WITHIN_MODEL.contains(&field.key) => 1.0,
        "m" | "m/s" | "m/s²" => factor,
        "/m" | "/km" => factor.recip(),
        _ => 1.0,
    };
    match (field.kind, value) {
        (_, Value::Array(items)) => Value::Array(items.into_iter().map(|it| scaled(it, field, factor)).collect()),
        (Kind::Table(fields) | Kind::List(fields), Value::Table(mut table)) => {
            // A layer leaves its defaults out, and these two are lengths.
            for key in ["noise_scale", "altitude_softness"].into_iter().filter(|_| field.key == "layer") {
                table.entry(key).or_insert_with(|| Layer::default().values()[key].clone());
            }
            let each = table.into_iter().map(|(key, value)| match fields.iter().find(|it| it.key == key) {
                Some(field) => (key, scaled(value, field, factor)),
                None => (key, value),
            });
            Value::Table(each.collect())
        }
        (_, value) => match as_number(&value).filter(|_| own_factor != 1.0) {
            Some(number) => (number * own_factor).clamp(field.range.0, field.range.1).into(),
            None => value,
        },
    }
}
