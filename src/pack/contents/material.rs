//! A shader, the values of its parameters, and how it is drawn.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use glam::{Vec2, Vec3, Vec4};

use crate::pack::shader::{Parameter, Shader};
use crate::scene::Group;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blend {
    Opaque,
    Cutout,
    Mix,
    Add,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cull {
    Back,
    Front,
    None,
}

#[derive(Clone, PartialEq)]
pub struct Material {
    pub name: String,
    pub shader: Shader,
    pub blend: Blend,
    pub cull: Cull,
    pub writes_depth: bool,
    pub tests_depth: bool,
    /// Among see-through things, a lower one is drawn earlier, wherever it stands.
    pub order: i32,
    pub casts_shadow: bool,
    /// Whether the sun and its shadows change its pixels.
    pub is_lit: bool,
    /// Whether it is drawn through a mirror, which turns its triangles round.
    pub is_mirrored: bool,
    /// For a mask, the place of its flood among the floods.
    pub flood: Option<usize>,
    pub(super) values: BTreeMap<&'static str, Vec<f32>>,
    /// Places among the textures.
    pub maps: BTreeMap<&'static str, usize>,
}

/// Settings let no NaN in.
impl Eq for Material {}

impl Hash for Material {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding 0 gives -0 the bits of the 0 that it equals.
        self.values.values().flatten().for_each(|number| (number + 0.0).to_bits().hash(state));
        self.maps.hash(state);
    }
}

/// What a parameter can be set to.
pub trait Numbers {
    fn numbers(self) -> Vec<f32>;
}

macro_rules! numbers {
    ($($type:ty: $convert:expr;)+) => {
        $(impl Numbers for $type {
            fn numbers(self) -> Vec<f32> {
                $convert(self).into()
            }
        })+
    };
}

numbers! {
    f32: |it| [it];
    bool: |it| [f32::from(it)];
    usize: |it| [it as f32];
    Vec2: <[f32; 2]>::from;
    Vec3: <[f32; 3]>::from;
    Vec4: <[f32; 4]>::from;
}

impl Material {
    /// Opaque and unlit, with every parameter at its default.
    pub fn new(shader: Shader) -> Self {
        Self {
            name: String::new(),
            shader,
            blend: Blend::Opaque,
            cull: Cull::Back,
            writes_depth: true,
            tests_depth: true,
            order: 0,
            casts_shadow: false,
            is_lit: false,
            is_mirrored: false,
            flood: None,
            values: BTreeMap::new(),
            maps: BTreeMap::new(),
        }
    }

    pub fn value<'a>(&'a self, parameter: &'a Parameter) -> &'a [f32] {
        self.values.get(parameter.name.as_str()).unwrap_or(&parameter.default)
    }

    /// The first number of a parameter, or 0 if the shader has no such parameter.
    pub fn number(&self, name: &str) -> f32 {
        self.shader.numbers().find(|it| it.name == name).map_or(0.0, |it| self.value(it)[0])
    }

    pub fn is_see_through(&self) -> bool {
        matches!(self.blend, Blend::Mix | Blend::Add)
    }

    /// Whether the order of its copies shows. A line is solid nearly everywhere.
    pub fn needs_sorting(&self) -> bool {
        self.blend == Blend::Mix && self.shader != Shader::Outline
    }

    /// The parameter of this shader's that has a name which some shader has.
    pub(super) fn parameter(&self, name: &str) -> Option<&'static Parameter> {
        let find = |shader: &Shader| shader.parameters().iter().find(|it| it.name == name);
        assert!(Shader::ALL.iter().any(|it| find(it).is_some()), "no shader has a parameter `{name}`");
        find(&self.shader)
    }

    /// Does nothing if this shader has no use for the parameter.
    pub(super) fn set(&mut self, name: &str, value: impl Numbers) {
        if let Some(parameter) = self.parameter(name) {
            self.values.insert(&parameter.name, value.numbers());
        }
    }

    /// Sets each parameter that stands for a key of `table`.
    pub(super) fn set_keys(&mut self, table: &str, settings: &dyn Group) {
        for parameter in self.shader.numbers().filter(|it| it.setting.as_ref().is_some_and(|it| it.0 == table)) {
            self.values.extend(parameter.value_in(settings).map(|value| (parameter.name.as_str(), value)));
        }
    }
}
