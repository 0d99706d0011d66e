//! The steps from the model in a file to the one that an object shows. Each gives a new model, which the library keeps,
//! so that moving a morph slider repeats neither the retargeting nor the painting.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anyhow::Result;

use super::models::vertex_edits::{self, Bend};
use super::{Model, retarget};
use crate::scene::{Canvas, Object, Paint, Scene, Weights};

#[derive(Clone, PartialEq)]
pub enum Step {
    StandUp,
    BorrowClips(Arc<Model>),
    BendNormals(Vec<Bend>),
    Paint(Canvas, Paint),
    Morph(Weights),
}

/// Settings let no NaN in.
impl Eq for Step {}

impl Hash for Step {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        if let Self::Morph(weights) = self {
            // Adding 0 gives -0 the bits of the 0 that it equals.
            weights.values().for_each(|weight| (weight + 0.0).to_bits().hash(state));
        }
    }
}

impl Step {
    /// Those that change the model's nodes or clips.
    pub fn of_rig(object: &Object, clips: Option<&Arc<Model>>) -> impl Iterator<Item = Self> + use<> {
        [object.z_up.then_some(Self::StandUp), clips.cloned().map(Self::BorrowClips)].into_iter().flatten()
    }

    /// Those that follow, and leave its nodes, clips and bounds as they are.
    pub fn of_look(scene: &Scene, object: &Object, model: &Model) -> impl Iterator<Item = Self> + use<> {
        let bends = Some(vertex_edits::bends(scene, object, model)).filter(|it| !it.is_empty());
        let paint = Canvas::ALL.map(|canvas| {
            Some(object.paint_on(canvas))
                .filter(|it| !it.0.is_empty() && object.shows_paint_on(canvas, &scene.triplanar))
                .map(|it| Self::Paint(canvas, it.clone()))
        });
        let morphs = (!object.morphs.is_empty()).then(|| Self::Morph(object.morphs.clone()));
        [bends.map(Self::BendNormals)].into_iter().chain(paint).chain([morphs]).flatten()
    }

    pub fn take(&self, model: &Model) -> Result<Model> {
        Ok(match self {
            Self::StandUp => model.stood_up(),
            Self::BorrowClips(source) => retarget::with_clips(model, source)?,
            Self::BendNormals(bends) => model.with_bent_normals(bends),
            Self::Paint(canvas, paint) => model.with_paint(*canvas, paint),
            Self::Morph(weights) => model.with_morphs(weights),
        })
    }
}
