//! One pivot and one scale for every frame.

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3};

use super::Studio;
use crate::asset::Bounds;
use crate::scene::{Camera, Scene};
use crate::stage::Stage;

/// Clear pixels between the line and a cell's border.
const PADDING: f32 = 1.0;

impl Studio<'_> {
    /// Finds the pivot, and the greatest scale at which no pose is cut off from any direction.
    pub(super) fn frame_every_pose(&mut self) -> Result<()> {
        let (eye, start) = (self.scene.camera.eye(), self.scene_for(&self.takes[0]));
        let first = Bounds::of(self.points(&start, self.takes[0].moments[0].0)?);
        ensure!(first.radius().is_normal(), "what was chosen shows nothing");
        // An origin that lies apart from its model is no pivot for it.
        let own = (self.origin - eye).as_vec3();
        let is_near = own.clamp(first.min, first.max).distance(own) <= 0.25 * first.radius();
        let origin = if is_near { own } else { first.centre().with_y(first.min.y) };
        self.origin = eye + origin.as_dvec3();

        let turns = Vec::from_iter(
            (0..self.order.directions).map(|it| glam::Mat3::from_quat(self.turn(it).inverse().as_quat())),
        );
        let mut seen = Bounds::at(Vec3::ZERO);
        for take in &self.takes {
            let scene = self.scene_for(take);
            for (time, travel) in &take.moments {
                let points = self.points(&scene, *time)?;
                let from = |turn: &glam::Mat3| Bounds::of(points.iter().map(|it| *turn * (*it - origin - *travel)));
                seen = turns.iter().map(from).fold(seen, Bounds::union);
            }
        }
        let farthest = seen.min.abs().max(seen.max.abs());
        // The eye is a cell's height from the pivot, and must be in front of everything.
        let span = (2.0 * farthest.x).max(seen.size().y).max(1.1 * farthest.z);
        let (cell, mut margin) = (self.order.cell as f32, 0.0);
        // A line in metres has more pixels at a larger scale, so the two are settled together.
        for _ in 0..3 {
            self.pixels_per_metre = (cell - 1.0 - 2.0 * (margin + PADDING)).max(1.0) / span;
            margin = self.find_line(&start)?;
        }
        ensure!(
            4.0 * (margin + PADDING) < cell,
            "a line of {margin:.0} px leaves no room in a cell of {cell} px; make it thinner"
        );
        self.pixels_per_metre = self.pixels_per_metre.min((cell - 1.0 - 2.0 * (margin + PADDING)) / span);
        self.pivot = Vec2::new(cell / 2.0, cell / 2.0 + seen.centre().y * self.pixels_per_metre).round();
        Ok(())
    }

    /// Notes the colour of the widest line, and gives how many pixels it may reach.
    fn find_line(&mut self, start: &Scene) -> Result<f32> {
        let camera = Camera { height: self.order.cell as f32 / self.pixels_per_metre, ..start.camera.clone() };
        let stage = Stage::resolve(&self.frame(&Scene { camera, ..start.clone() }, 0.0))?;
        let lines = stage.parts.iter().filter_map(|part| {
            let line = part.material.line.as_ref()?;
            let hull = part.line_reach.fixed * self.pixels_per_metre;
            Some((if line.is_flood() { line.thickness + line.glow + line.wobble.reach } else { hull }, line.color))
        });
        let widest = lines.max_by(|a, b| a.0.total_cmp(&b.0));
        self.ink = widest.map(|it| it.1);
        Ok(widest.map_or(0.0, |it| if self.order.is_pixel_art { 1.0 } else { it.0 }))
    }
}
