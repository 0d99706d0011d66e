//! The images of one set.

use std::sync::Arc;

use crate::asset::{AssetId, Image};

#[derive(Clone, PartialEq)]
pub struct Maps {
    pub albedo: Option<Arc<Image>>,
    pub normal: Option<Arc<Image>>,
    /// Height, occlusion, roughness and metallic.
    pub details: [Option<Arc<Image>>; 4],
    pub green_down: bool,
}

impl Maps {
    /// Whether it has a map of roughness or of metal, for which no alpha has room.
    pub fn has_finish(&self) -> bool {
        self.details[2..].iter().any(Option::is_some)
    }

    /// Whether the height fits in the albedo's alpha and the occlusion in the normal's, and those are all the details.
    pub fn fit_in_two(&self) -> bool {
        let fits = |map: &Option<Arc<Image>>, host: &Option<Arc<Image>>| {
            map.as_ref()
                .is_none_or(|map| host.as_ref().is_some_and(|it| it.pixels.dimensions() == map.pixels.dimensions()))
        };
        !self.has_finish() && fits(&self.details[0], &self.albedo) && fits(&self.details[1], &self.normal)
    }

    pub fn all(&self) -> [Option<&Arc<Image>>; 6] {
        let [height, occlusion, roughness, metallic] = &self.details;
        [&self.albedo, &self.normal, height, occlusion, roughness, metallic].map(Option::as_ref)
    }

    /// What tells it from any other.
    pub fn identity(&self) -> ([Option<AssetId>; 6], bool) {
        (self.all().map(|map| Some(map?.id)), self.green_down)
    }

    /// Width over height.
    pub fn aspect(&self) -> f32 {
        self.all().into_iter().flatten().next().map_or(1.0, |it| it.aspect())
    }
}
