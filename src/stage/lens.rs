//! The camera as matrices, and the observer who may look at it from outside.

use glam::{DMat4, Mat3, Mat4, Vec3, Vec4};

use super::frame::Frame;
use crate::asset::Bounds;
use crate::scene::{Camera, Projection};

/// `View` in `shaders/passes/common/view.wgsl` explains each field.
#[derive(Clone, Copy)]
pub struct Lens {
    pub view_from_world: Mat4,
    pub clip_from_view: Mat4,
    pub display_from_view: Mat4,
    pub depth_from_display: Mat4,
    pub world_from_display: Mat4,
    pub sky_from_display: Mat4,
    pub point_size: Vec4,
    pub focus: f32,
}

impl Lens {
    pub fn is_orthographic(&self) -> bool {
        self.clip_from_view.w_axis.w == 1.0
    }

    pub fn clip_from_world(&self) -> Mat4 {
        self.clip_from_view * self.view_from_world
    }

    /// An orthographic camera's far plane is put beyond `everything`.
    pub fn new(frame: &Frame<'_>, everything: Bounds) -> Self {
        let (camera, overlay, size) = (&frame.scene.camera, &frame.scene.overlay, frame.size.as_vec2());
        let far = 1000.0 + 2.0 * (everything.size().length() + camera.distance() as f32);
        let display = if overlay.observer { observer(camera, overlay.observer_angle) } else { camera.clone() };
        let [clip_from_view, display_projection] = [camera, &display].map(|it| it.clip_from_view(size.x / size.y, far));
        let world_from = |it: &Camera| DMat4::from_translation(it.eye() - camera.eye()) * DMat4::from_mat3(it.axes());
        let undo_projection = display_projection.as_dmat4().inverse();
        let tangent = (display.fov.to_radians() / 2.0).tan();
        let picture_plane = Mat3::from_diagonal(Vec3::new(tangent * size.x / size.y, tangent, -1.0));
        let metres_per_point = 2.0 / (clip_from_view.y_axis.y * frame.height_in_points());
        let forward = -camera.axes().z_axis.as_vec3();
        Self {
            view_from_world: Mat4::from_mat3(camera.axes().transpose().as_mat3()),
            clip_from_view,
            display_from_view: if overlay.observer {
                display_projection * (world_from(&display).inverse() * world_from(camera)).as_mat4()
            } else {
                clip_from_view
            },
            depth_from_display: undo_projection.as_mat4(),
            world_from_display: (world_from(&display) * undo_projection).as_mat4(),
            sky_from_display: Mat4::from_mat3(display.axes().as_mat3() * picture_plane),
            point_size: metres_per_point * if camera.is_orthographic() { Vec4::W } else { forward.extend(0.0) },
            focus: camera.distance() as f32,
        }
    }
}

/// Stands back and to one side, where both the camera and its target are in view.
fn observer(camera: &Camera, degrees: f32) -> Camera {
    let middle = camera.target.lerp(camera.eye(), 0.4);
    let mut observer = Camera { target: middle, position: camera.eye(), near: camera.near, ..Camera::default() };
    let elevation = observer.axes().z_axis.y.asin();
    observer.orbit(f64::from(degrees).to_radians(), elevation - 0.45);
    observer.set_distance(camera.distance() * 1.3 + camera.half_height() * 2.0);
    Camera { roll: 0.0, projection: Projection::Perspective, ..observer }
}
