//! The floor that `render.floor` lays under a model. It is no part of the scene, so nothing can pick or pack it.

use glam::Vec3;

use super::frame::{Frame, Purpose};
use crate::asset::{extent, generate};
use crate::scene::{Alpha, Background, Color, ImageName, MeshName, Object, Scene, Shading, View};

/// The scene with the floor as its last object, if this frame has one.
pub fn under(frame: &Frame<'_>, scene: &Scene) -> Option<Scene> {
    let is_for_looking = frame.is_staged && matches!(frame.purpose, Purpose::Picture | Purpose::Draft);
    let render = Some(&scene.render).filter(|it| it.floor && is_for_looking && it.view == View::Shaded)?;
    let model =
        extent::of(scene, frame.library, 0.0, Some(0)).filter(|_| render.background != Background::Transparent)?;
    let (size, [mesh, image]) = (model.min.distance(model.max), generate::FLOOR);
    let floor = Object {
        mesh: MeshName(mesh.into()),
        texture: ImageName(image.into()),
        // A little lower, so that a flat model does not flicker through it.
        position: model.min.midpoint(model.max).with_y(model.min.y - size * 0.002),
        scale: Vec3::splat(size as f32 * 4.0),
        color: Color::hex(0xc4c8d0),
        shading: Shading::Pbr,
        alpha: Alpha::Blend,
        shadow: false,
        ..Object::default()
    };
    Some(Scene { objects: [&scene.objects[..], &[floor]].concat(), ..scene.clone() })
}
