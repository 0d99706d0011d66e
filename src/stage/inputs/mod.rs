//! Gives a material's switches, parameters and maps their values. The workbench and every pack take them from here.
//!
//! A declaration in `shaders/materials` that names a scene key needs no line here: it is looked up in the settings.

mod effect;
mod outline;
mod surface;
mod triplanar;

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use crate::asset::mips::Encoding;
use crate::asset::texture_set::{self, Maps, Page};
use crate::asset::{Image, Minify, TextureUse, Wrap};
use crate::scene::Group;
use crate::shader::{Origin, Parameter, Shaders, Switches};

#[derive(Clone, Default)]
pub struct Inputs<'a> {
    /// The settings that keys are looked up in, by their table's name.
    tables: Vec<(&'static str, &'a dyn Group)>,
    /// By the names of switches and parameters. These come before any key.
    given: FxHashMap<&'static str, Vec4>,
    pub maps: Vec<(&'static str, Map)>,
}

/// An image, and how it is read.
#[derive(Clone, PartialEq)]
pub struct Map {
    pub pixels: Pixels,
    pub encoding: Encoding,
    pub wrap: [Wrap; 2],
    pub nearest: bool,
    pub minify: Minify,
    pub is_anisotropic: bool,
}

#[derive(Clone, PartialEq)]
pub enum Pixels {
    Image(Arc<Image>),
    /// See [`crate::asset::texture_set::details`].
    Details([Option<Arc<Image>>; 4]),
    /// See [`crate::asset::texture_set::with_detail`].
    WithDetail {
        host: Arc<Image>,
        map: Arc<Image>,
        detail: usize,
    },
    /// A triplanar base and its layers.
    Atlas(Arc<[Maps]>, Page),
}

impl Pixels {
    /// Packing maps together is slow, so keep what this gives.
    pub fn image(&self) -> Arc<Image> {
        match self {
            Self::Image(image) => image.clone(),
            Self::Details(maps) => Image::new(texture_set::details(maps.each_ref().map(Option::as_ref))),
            Self::WithDetail { host, map, detail } => Image::new(texture_set::with_detail(host, map, *detail)),
            Self::Atlas(sets, page) => Image::new(texture_set::atlas(sets, *page)),
        }
    }
}

impl Map {
    pub fn new(map: &TextureUse, encoding: Encoding) -> Self {
        let TextureUse { wrap, nearest, minify, .. } = *map;
        let is_anisotropic = !nearest && minify == Minify::SMOOTH;
        Self { pixels: Pixels::Image(map.image.clone()), encoding, wrap, nearest, minify, is_anisotropic }
    }

    /// It repeats, and is filtered as well as can be.
    pub fn tiled(pixels: Pixels, encoding: Encoding) -> Self {
        Self { pixels, encoding, wrap: [Wrap::Repeat; 2], nearest: false, minify: Minify::SMOOTH, is_anisotropic: true }
    }
}

/// What a switch or a parameter can be set to.
pub trait Value {
    fn numbers(self) -> Vec4;
}

macro_rules! values {
    ($($type:ty: $convert:expr;)+) => {
        $(impl Value for $type {
            fn numbers(self) -> Vec4 {
                $convert(self)
            }
        })+
    };
}

values! {
    bool: |it| Vec4::splat(f32::from(it));
    u32: |it| Vec4::splat(it as f32);
    f32: Vec4::splat;
    Vec2: |it: Vec2| it.extend(0.0).extend(0.0);
    Vec3: |it: Vec3| it.extend(0.0);
    Vec4: |it| it;
}

impl<'a> Inputs<'a> {
    pub fn set(&mut self, name: &'static str, value: impl Value) {
        #[cfg(test)]
        assert!(Shaders::embedded().parameters().any(|it| it.name == name), "no shader declares {name}");
        self.given.insert(name, value.numbers());
    }

    pub fn set_table(&mut self, table: &'static str, settings: &'a dyn Group) {
        self.tables.push((table, settings));
    }

    pub fn set_map(&mut self, name: &'static str, map: Map) {
        self.maps.retain(|(known, _)| *known != name);
        self.maps.push((name, map));
    }

    pub fn map(&self, name: &str) -> Option<&Map> {
        self.maps.iter().find(|(known, _)| *known == name).map(|(_, map)| map)
    }

    pub fn value(&self, parameter: &Parameter) -> Vec4 {
        let found = self.given.get(parameter.name).copied().or_else(|| match parameter.origin {
            Origin::Setting(table, _) => parameter.value_in(self.tables.iter().find(|it| it.0 == table)?.1),
            Origin::Map(name) => self.map(name).map(|_| Vec4::ONE),
            Origin::Stage => None,
        });
        found.unwrap_or(parameter.default)
    }

    pub fn switches(&self, shaders: &Shaders) -> Switches {
        shaders.switches().map(|it| (it.name, self.value(it).x as u32)).collect()
    }
}
