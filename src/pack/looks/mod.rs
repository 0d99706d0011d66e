//! Looks as an add-on takes them: for each kind of surface, the materials that draw it and its line.
//!
//! A general look is for any mesh, and leaves open what only the game will know. A pack's looks are made for its own
//! models, so nothing is left open.

mod drafts;
mod draw_state;
mod facts;
mod general;
mod material;
mod quads;
mod texture;
mod wearers;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use self::drafts::MaterialDraft;
pub use self::draw_state::{Cull, DrawState};
pub use self::material::Material;
pub use self::texture::{Texture, png};
pub use self::wearers::{scene_of_looks, scene_of_worn_looks};
use super::baker::Baker;
use super::gap::Gap;
use super::names::Names;
use super::request::Request;
use super::shader::{Code, Specialiser};
use crate::stage::Pixels;

/// Stands for a reach that has no limit.
pub const FAR_REACH: f32 = 10_000.0;

#[derive(Default)]
pub struct Looks {
    pub all: Vec<Look>,
    /// By their names, which follow from their contents.
    pub shaders: BTreeMap<String, Arc<Code>>,
    pub textures: BTreeMap<String, Texture>,
    /// What turned out not to fit.
    pub gaps: BTreeSet<Gap>,
}

#[derive(Clone, PartialEq)]
pub struct Look {
    pub name: String,
    /// The node's pattern and the material's, for each of its parts.
    pub parts: Vec<[String; 2]>,
    /// The first is for a surface that no other is for.
    pub styles: Vec<Style>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Surface,
    /// For a surface whose own material takes no light.
    Unlit,
    Line,
    Mask,
    Flood,
    Bake,
    Impostor,
}

impl Role {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Style {
    /// It is for the surfaces that exactly these parts apply to.
    pub parts: Vec<usize>,
    /// With none it is hidden. With no surface among them, the game's own material draws that.
    pub materials: BTreeMap<Role, Material>,
    pub hull: Hull,
    /// It is a billboard or is flattened, so its shaders need its pivot, and move it out of its bounds.
    pub turns: bool,
    /// The pattern of the node that it turns about. With none, that is the node that wears the look.
    pub pivot: String,
    /// How far a shader may move a vertex, in metres, apart from turning it.
    pub reach: f32,
    /// The side of each view that its impostor bakes, in pixels.
    pub bake_resolution: u32,
}

/// What the add-on builds for a line.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Hull {
    /// Otherwise there are only inner lines.
    pub has_shell: bool,
    pub is_welded: bool,
    pub strips: Strips,
    /// In degrees. At 0 there are no inner lines.
    pub inner_angle: f32,
    /// The mesh's second UVs become the hull's first.
    pub second_uvs: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Strips {
    #[default]
    None,
    Cards,
    All,
}

/// Makes looks, and keeps the shaders and textures that they share.
pub struct Tailor<'a> {
    pub request: &'a Request<'a>,
    pub baker: &'a Baker<'a>,
    specialiser: Specialiser,
    pub looks: Looks,
    /// What every material is given.
    pub shared: Vec<(&'static str, glam::Vec4)>,
    names: Names,
    known_images: Vec<(Pixels, Arc<crate::asset::Image>, u128)>,
}

impl<'a> Tailor<'a> {
    pub fn new(request: &'a Request<'a>, baker: &'a Baker<'a>, specialiser: Specialiser) -> Self {
        let (looks, shared, names, known_images) = Default::default();
        Self { request, baker, specialiser, looks, shared, names, known_images }
    }

    /// Gives its place among the looks. An equal one that is there already stands for it.
    pub fn keep(&mut self, look: Look) -> usize {
        let all = &mut self.looks.all;
        all.iter().position(|it| it.parts == look.parts && it.styles == look.styles).unwrap_or_else(|| {
            all.push(Look { name: self.names.plain(&look.name, "look"), ..look });
            all.len() - 1
        })
    }
}

impl Look {
    /// One material for all that wears it, which its shader places.
    pub fn of_cards(name: &str, material: Material) -> Self {
        let style = Style { materials: [(Role::Surface, material)].into(), reach: FAR_REACH, ..Style::default() };
        Self { name: name.into(), parts: Vec::new(), styles: vec![style] }
    }
}
