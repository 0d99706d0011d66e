//! Triplanar settings, with their images and their place in the world.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::frame::Frame;
use crate::asset::Image;
use crate::asset::texture_set::Maps;
use crate::scene::{Layer, Placed, Space, Triplanar};

#[derive(Clone, PartialEq)]
pub struct Projection {
    pub settings: Triplanar,
    /// The base's, and then each layer's.
    pub sets: Arc<[Maps]>,
    pub mask: Option<Arc<Image>>,
    /// The eye's place in tiles, less a whole number of them, so that f32 loses nothing far from the origin.
    pub origin: Vec3,
    /// The altitude of what the shader takes for the world's origin. It is 0 if no layer asks.
    pub altitude: f32,
    /// The same of the object's origin.
    own_altitude: f32,
}

pub fn has_noise(layer: &Layer) -> bool {
    layer.slope_noise > 0.0 || layer.altitude_noise > 0.0 || layer.patches < 1.0
}

impl Projection {
    pub fn new(frame: &Frame<'_>, settings: &Triplanar, placed: &Placed) -> Self {
        let sets = settings.sets().map(|set| frame.library.maps(set)).collect();
        let mask = frame.library.data_image(&settings.mask).cloned();
        let mut projection =
            Self { settings: settings.clone(), sets, mask, origin: Vec3::ZERO, altitude: 0.0, own_altitude: 0.0 };
        // A model that is fitted to the view has the pattern that it would have in its own place.
        let fitted = frame.scene.fitted_object(None).map(|index| &frame.scene.objects[index]);
        let start = fitted.map_or(DVec3::ZERO, |it| it.position);
        let [eye, object] = [frame.scene.camera.eye(), placed.world_from_object.translation].map(|it| it - start);
        if settings.space == Space::World {
            projection.origin = projection.origin_for(eye, object);
        }
        if projection.goes_by_altitude() {
            (projection.altitude, projection.own_altitude) = (eye.y as f32, object.y as f32);
        }
        projection
    }

    pub fn goes_by_altitude(&self) -> bool {
        self.settings.layers().iter().any(|layer| layer.altitude != crate::scene::ANY_ALTITUDE)
    }

    pub fn masks_with_vertex_colors(&self) -> bool {
        self.settings.layers().iter().any(|layer| layer.vertex_channel().is_some())
    }

    /// For a bake, which is seen from all sides. Its origin is the model's own.
    pub fn for_baking(&self) -> Self {
        let settings = Triplanar { parallax: 0.0, ..self.settings.clone() };
        Self { settings, origin: Vec3::ZERO, altitude: self.own_altitude, ..self.clone() }
    }

    fn origin_for(&self, eye: DVec3, object: DVec3) -> Vec3 {
        let (settings, layers) = (&self.settings, self.settings.layers());
        let [eye, object] = [eye, object].map(|point| point * f64::from(settings.scale));
        // A pattern that does not repeat every four tiles would jump as the camera moved, so it follows the object.
        let is_random = settings.hex || layers.iter().any(has_noise);
        let mut scales = [1.0].into_iter().chain(layers.iter().map(|it| it.scale)).zip(self.sets.iter());
        let is_whole =
            scales.all(|(scale, set)| [1.0, set.aspect()].iter().all(|it| (it * scale * 4.0).fract() == 0.0));
        let repeats = !is_random && settings.rotation == Vec3::ZERO && is_whole;
        let (anchor, step) = if repeats { (eye, 4.0) } else { (object, 1024.0) };
        (eye - (anchor / step).round() * step).as_vec3()
    }
}
