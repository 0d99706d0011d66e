//! A line's width or a layer's mask as it was painted: a list of the brush's dabs, so that it outlasts changes to the mesh.

use std::sync::Arc;

use glam::Vec3;
use toml::Value;

use super::values::{expected, numbers, read_items};
use crate::scene::{Fault, Field, Kind, Setting};

pub const MAX_DABS: usize = 20_000;
/// The most that paint multiplies a line's width by.
pub const WIDEST_PAINT: f32 = 4.0;

/// A ball in the axes of the model's file, at rest, and from the model's own origin if that is far off.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Dab {
    pub centre: Vec3,
    pub radius: f32,
    /// What the line's width is multiplied by there, or the mask's value.
    pub value: f32,
}

/// Later dabs cover earlier ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Paint(pub Arc<Vec<Dab>>);

/// What a brush paints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Canvas {
    LineWidth,
    /// A channel of the vertex colours, from 0 for red to 3 for alpha.
    Channel(usize),
}

impl Canvas {
    pub const ALL: [Self; 5] =
        [Self::LineWidth, Self::Channel(0), Self::Channel(1), Self::Channel(2), Self::Channel(3)];
}

impl Dab {
    /// The value at a place that had `before`. The inner half of the ball is solid, and the rest fades.
    pub fn over(&self, before: f32, place: Vec3) -> f32 {
        let fade = (2.0 * place.distance(self.centre) / self.radius - 1.0).clamp(0.0, 1.0);
        self.value + (before - self.value) * fade * fade * (3.0 - 2.0 * fade)
    }

    fn from_value(value: &Value, field: &Field) -> Result<Self, Fault> {
        let [x, y, z, radius, painted] = numbers(value, field)?.map(|it| it as f32);
        if radius <= 0.0 || !(0.0..=WIDEST_PAINT).contains(&painted) {
            return Err(expected(&format!("a place, a radius above 0, and a value from 0 to {WIDEST_PAINT}"), value));
        }
        Ok(Self { centre: Vec3::new(x, y, z), radius, value: painted })
    }
}

impl Setting for Paint {
    const KIND: Kind = Kind::Paint;

    fn to_value(&self) -> Value {
        let dab = |dab: &Dab| Value::Array(bytemuck::cast::<Dab, [f32; 5]>(*dab).map(|it| it.to_value()).into());
        Value::Array(self.0.iter().map(dab).collect())
    }

    fn from_value(value: &Value, field: &Field) -> Result<Self, Fault> {
        let items = value.as_array().ok_or_else(|| expected("a list of dabs", value))?;
        Ok(Self(Arc::new(read_items(items, MAX_DABS, "dabs", |item| Dab::from_value(item, field))?)))
    }
}
