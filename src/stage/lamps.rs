//! The point lights that shine at one moment.

use glam::Vec3;

use super::frame::Frame;
use crate::scene::Hierarchy;

pub struct Lamplight {
    /// The lamp's place in the scene's list.
    pub index: usize,
    pub position: Vec3,
    /// Colour times intensity.
    pub light: Vec3,
    pub range: f32,
}

pub fn of_scene(frame: &Frame<'_>, hierarchy: &Hierarchy<'_>) -> Vec<Lamplight> {
    let lamps = frame.scene.lamps.iter().enumerate().filter(|(_, it)| it.visible && it.intensity * it.range > 0.0);
    let shining = lamps.filter_map(|(index, lamp)| {
        let parent = Some(hierarchy.place_of_parent(&lamp.parent, frame.time)).filter(|it| it.visible)?;
        let position = frame.relative_to_eye(parent.world_from_object.transform_point3(lamp.position));
        Some(Lamplight { index, position, light: lamp.color.linear() * lamp.intensity, range: lamp.range })
    });
    shining.filter(|lamp| lamp.position.is_finite()).collect()
}
