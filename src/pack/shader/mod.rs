//! The shaders of `shaders/pack`: their parameters, and their code in each engine's language.

mod parameter;

use std::sync::{LazyLock, OnceLock};

use anyhow::Result;

pub use self::parameter::{Kind, MapKind, Parameter};
use crate::export::items::{self, Item};
use crate::export::{self, Language};
use crate::gpu::Shaders;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shader {
    Surface,
    Triplanar,
    Outline,
    Impostor,
    Particles,
    Beam,
    Mask,
    Sky,
    Flood,
}

/// The functions that an adaptor calls at each vertex, and at each pixel.
pub const VERTEX_ROOTS: &[&str] = &["look_vertex"];
pub const PIXEL_ROOTS: &[&str] =
    &["look_surface", "look_lamp", "look_color", "look_sky", "flood_seed", "flood_jump", "flood_line"];

/// A way to read a map.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Sample,
    /// With the gradients `across` and `down`.
    Along,
    AtLevel,
    Texel,
    Size,
}

/// A shader's WGSL, with all that it includes and nothing that it does not use.
struct Source {
    items: Vec<Item>,
    parameters: Vec<Parameter>,
    /// By language.
    translations: [OnceLock<Result<Vec<Item>, String>>; 4],
}

static SOURCES: LazyLock<Vec<Source>> = LazyLock::new(|| {
    let shaders = Shaders::embedded();
    let source = |shader: &Shader| {
        let text = shaders.assemble(&format!("pack/{}.wgsl", shader.name())).expect("it is built in").text;
        let items = items::needed_by(&items::split(&text), &[VERTEX_ROOTS, PIXEL_ROOTS, &["Sun"]].concat());
        Source { parameters: parameter::declared(&text, &items), items, translations: Default::default() }
    };
    Shader::ALL.iter().map(source).collect()
});

impl Access {
    const ALL: [Self; 5] = [Self::Sample, Self::Along, Self::AtLevel, Self::Texel, Self::Size];

    /// How a call starts in WGSL, then the name and the rest of the signature of a function to take its place.
    fn forms(self, map: &str) -> [String; 3] {
        let (call, name, signature) = match self {
            Self::Sample => ("textureSample(#, filtering, ", "read_#", "(uv: vec2f) -> vec4f"),
            Self::Along => {
                ("textureSampleGrad(#, filtering, ", "read_#_along", "(uv: vec2f, across: vec2f, down: vec2f) -> vec4f")
            }
            Self::AtLevel => {
                ("textureSampleLevel(#, filtering, ", "read_#_at_level", "(uv: vec2f, level: f32) -> vec4f")
            }
            Self::Texel => ("textureLoad(#, ", "load_#", "(texel: vec2i, level: i32) -> vec4f"),
            Self::Size => ("textureDimensions(#", "size_of_#", "() -> vec2u"),
        };
        [call, name, signature].map(|it| it.replace('#', map))
    }

    pub fn in_glsl(self, map: &str) -> String {
        match self {
            Self::Sample => format!("texture({map}, uv)"),
            Self::Along => format!("textureGrad({map}, uv, across, down)"),
            Self::AtLevel => format!("textureLod({map}, uv, level)"),
            Self::Texel => format!("texelFetch({map}, texel, level)"),
            Self::Size => format!("uvec2(textureSize({map}, 0))"),
        }
    }
}

impl Shader {
    pub const ALL: [Self; 9] = [
        Self::Surface,
        Self::Triplanar,
        Self::Outline,
        Self::Impostor,
        Self::Particles,
        Self::Beam,
        Self::Mask,
        Self::Sky,
        Self::Flood,
    ];

    pub fn name(self) -> String {
        self.title().to_lowercase()
    }

    pub fn title(self) -> String {
        format!("{self:?}")
    }

    /// By group, in the order of their declarations.
    pub fn parameters(self) -> &'static [Parameter] {
        &SOURCES[self as usize].parameters
    }

    pub fn maps(self) -> impl Iterator<Item = &'static Parameter> {
        self.parameters().iter().filter(|it| matches!(it.kind, Kind::Map(_)))
    }

    pub fn numbers(self) -> impl Iterator<Item = &'static Parameter> {
        self.parameters().iter().filter(|it| !matches!(it.kind, Kind::Map(_)))
    }

    fn without_declarations(self, items: impl IntoIterator<Item = Item>) -> Vec<Item> {
        let is_declaration = |name: &str| name == "filtering" || self.parameters().iter().any(|it| it.name == name);
        items.into_iter().filter(|it| !is_declaration(&it.name)).collect()
    }

    /// The code as it is written, for an engine that declares the parameters in WGSL of its own.
    pub fn wgsl(self) -> Vec<Item> {
        self.without_declarations(SOURCES[self as usize].items.iter().cloned())
    }

    /// The code in another language, without the parameters' declarations. Engines each have their own way to read a
    /// map, so that goes through a function whose body `body_of` gives.
    pub fn translated(self, language: Language, body_of: impl Fn(&Parameter, Access) -> String) -> Result<Vec<Item>> {
        let known = &SOURCES[self as usize].translations[language as usize];
        let mut translated = known
            .get_or_init(|| self.translate(language).map_err(|it| format!("{it:#}")))
            .clone()
            .map_err(anyhow::Error::msg)?;
        let readers: Vec<_> =
            self.accesses().map(|(map, access)| (access.forms(&map.name)[1].clone(), body_of(map, access))).collect();
        for item in &mut translated {
            if let Some((_, body)) = readers.iter().find(|(name, _)| *name == item.name) {
                let head = item.text.split_inclusive('{').next().unwrap_or_default();
                item.text = format!("{head}\n    {body}\n}}\n");
            }
        }
        Ok(translated)
    }

    fn accesses(self) -> impl Iterator<Item = (&'static Parameter, Access)> {
        self.maps().flat_map(|map| Access::ALL.map(|access| (map, access)))
    }

    /// With an empty function in the place of each way that a map is read.
    fn translate(self, language: Language) -> Result<Vec<Item>> {
        let plain = SOURCES[self as usize].items.iter().filter(|it| !it.code().starts_with("@group"));
        let mut wgsl = items::joined(&plain.cloned().collect::<Vec<_>>());
        for (map, access) in self.accesses() {
            let [call, name, signature] = access.forms(&map.name);
            if wgsl.contains(&call) {
                let result = if access == Access::Size { "vec2u" } else { "vec4f" };
                wgsl = format!("fn {name}{signature} {{\n    return {result}(0);\n}}\n")
                    + &wgsl.replace(&call, &format!("{name}("));
            }
        }
        Ok(self.without_declarations(export::translate(&wgsl, language)?))
    }
}
