//! What is to be packed, and for which engine.

use anyhow::{Context, Result, ensure};
use glam::{DVec3, Quat, UVec2, Vec3};

use crate::asset::{Library, Model};
use crate::scene::{Id, Object, Scene};
use crate::stage::{Frame, Part, Shape, Stage, Thing};

/// Each copy and each particle is written out, so a pack holds far fewer than a scene may.
const MAX_COPIES: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Engine {
    /// A module of materials for three.js, and a page that shows it
    Three,
    /// A Godot 4 project
    Godot,
    /// A package for Unity's URP
    Unity,
    /// A Bevy crate
    Bevy,
    /// One GLB that needs no shader
    Gltf,
    /// The VRM avatar that was opened, with the look in its MToon materials
    Vrm,
}

impl Engine {
    /// How many of a vertex's joints its importer reads.
    pub fn most_joints(self) -> usize {
        match self {
            Self::Gltf | Self::Vrm => crate::asset::influences::MOST_JOINTS,
            Self::Godot => 8,
            Self::Three | Self::Unity | Self::Bevy => 4,
        }
    }

    /// Godot's Mobile renderer leaves a material seven of a phone's sixteen textures. Bevy's has as many.
    pub fn most_maps(self) -> usize {
        if matches!(self, Self::Godot | Self::Bevy) { 7 } else { usize::MAX }
    }

    pub const ALL: [Self; 6] = [Self::Godot, Self::Three, Self::Unity, Self::Bevy, Self::Gltf, Self::Vrm];

    pub fn title(self) -> &'static str {
        match self {
            Self::Three => "three.js",
            Self::Godot => "Godot",
            Self::Unity => "Unity",
            Self::Bevy => "Bevy",
            Self::Gltf => "glTF",
            Self::Vrm => "VRM",
        }
    }

    /// Otherwise it is a format for models, and has no add-on.
    pub fn has_shaders(self) -> bool {
        !matches!(self, Self::Gltf | Self::Vrm)
    }

    /// As it is typed.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub scene: &'a Scene,
    pub library: &'a Library,
    pub engine: Engine,
    /// That of its folder. It tells a pack from others in the same project.
    pub name: &'a str,
    /// Where the pack's clock starts.
    pub time: f64,
    /// The picture that widths in pixels refer to.
    pub size: UVec2,
    /// One thing and all that it carries, in place of the whole scene.
    pub only: Option<Id>,
    /// Hulls get the strips of `outline.creases`, which multiply their triangles.
    pub creases: bool,
    /// Is told of each step as it begins.
    pub progress: &'a dyn Fn(&str),
}

impl Request<'_> {
    /// The scene to write, and all that it draws with. Fitting a model to the view is for looking only.
    pub(super) fn at_own_size(&self) -> Result<(Scene, Library)> {
        let mut library = self.library.clone();
        let Some(fitted) = self.scene.fitted_object(self.only) else { return Ok((self.scene.clone(), library)) };
        library.check_nothing_is_missing(self.scene)?;
        let scene = self.scene.at_own_size(fitted);
        library.load(&scene, &|_| {})?;
        Ok((scene, library))
    }

    pub(super) fn model(&self, object: &Object) -> Result<&Model> {
        Ok(self.library.model_as_set(self.scene, object).context("the model did not load")?)
    }

    /// Where an object's own node is, in the last of the nodes that lead to it from its parent's.
    /// A far-off model is written about its own middle, and its node moves there.
    pub(super) fn way_to(&self, object: &Object, parent: Option<&Object>) -> (Vec<Link>, DVec3) {
        let (links, start) = Link::of_frame(object, self.origin_of(parent));
        (links, start + object.turned_and_scaled().transform_vector3(self.origin_of(Some(object))))
    }

    /// Where an object's node lies in its model.
    pub(super) fn origin_of(&self, object: Option<&Object>) -> DVec3 {
        object.and_then(|it| self.library.model(it)).map_or(DVec3::ZERO, |model| model.origin)
    }

    pub(super) fn frame(&self, time: f64) -> Frame<'_> {
        let (plain_hulls, edges_as_hulls) = (!self.creases, !matches!(self.engine, Engine::Godot | Engine::Three));
        Frame { plain_hulls, edges_as_hulls, ..Frame::new(self.scene, self.library, time, self.size) }
    }

    /// With only what is to be packed on it.
    pub(super) fn stage(&self, time: f64) -> Result<Stage> {
        self.library.check_nothing_is_missing(self.scene)?;
        let (scene, hierarchy) = (self.scene, self.scene.hierarchy());
        let is_chosen = |id: Id| self.only.is_none_or(|only| only == id);
        let is_under_chosen = |index: usize| hierarchy.lineage(index).any(|it| is_chosen(scene.objects[it].identity.0));
        let mut stage = Stage::resolve(&self.frame(time))?;
        let has_no_copies = |part: &Part| part.copies.as_ref().is_some_and(|it| it.offsets.is_empty());
        stage.parts.retain(|part| is_under_chosen(part.object) && !has_no_copies(part));
        let is_carried = |id: Id, parent: &str| is_chosen(id) || hierarchy.find(parent).is_some_and(is_under_chosen);
        stage.effects.retain(|effect| match effect.thing {
            Thing::Emitter(index) => is_carried(scene.emitters[index].identity.0, &scene.emitters[index].parent),
            Thing::Beam(index) => is_carried(scene.beams[index].identity.0, &scene.beams[index].parent),
            Thing::Object { .. } => false,
        });
        stage.lamps.retain(|it| is_carried(scene.lamps[it.index].identity.0, &scene.lamps[it.index].parent));

        let has_effects = !stage.effects.is_empty() && self.engine != Engine::Gltf;
        ensure!(
            self.only.is_none() || has_effects || !stage.parts.is_empty() || !stage.lamps.is_empty(),
            "what was chosen shows nothing that a {} pack can hold",
            self.engine.title()
        );

        let objects = stage.parts.chunk_by(|a, b| a.object == b.object);
        let copies: usize = objects.filter_map(|parts| Some(parts[0].copies.as_ref()?.offsets.len())).sum();
        let particles = stage.effects.chunk_by(|a, b| a.thing == b.thing).map(|effects| match &effects[0].shape {
            Shape::Particles(stream) if self.engine != Engine::Gltf => stream.settings.capacity(),
            _ => 0,
        });
        let count = copies as u64 + particles.sum::<u64>();
        ensure!(count <= MAX_COPIES, "the scene has {count} copies and particles; a pack's limit is {MAX_COPIES}");
        Ok(stage)
    }
}

/// A node that only places its child: a position, a rotation and a scale.
pub(super) struct Link(pub DVec3, pub Quat, pub Vec3);

impl Link {
    /// No node can shear, so a parent inverse becomes two. With them comes the object's position under the last.
    pub fn of_frame(object: &Object, parent_origin: DVec3) -> (Vec<Self>, DVec3) {
        let position = object.position - parent_origin;
        if object.parent_inverse.is_identity() {
            return (Vec::new(), position);
        }
        let (outer, scale, inner) = object.parent_inverse.as_turns_and_scale();
        let links = [Self(position, outer.as_quat(), scale.as_vec3()), Self(DVec3::ZERO, inner.as_quat(), Vec3::ONE)];
        (links.into(), DVec3::ZERO)
    }
}
