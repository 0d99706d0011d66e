//! Turns the brush's path over the picture into dabs on the model at rest.
//!
//! An artist aims at the line, which lies beside the surface and comes from vertices far behind the nearest one. So a
//! dab goes on the nearest silhouette within the brush, and on the surface under it only where there is none.
//! A hull shows wherever the surface comes within its width of the silhouette, so more dabs follow it back from there.
//! A layer's mask is painted on the surface alone.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DMat4, Mat4, Vec2, Vec3, Vec3Swizzles};

use super::Editor;
use crate::asset::Model;
use crate::asset::parts::{self, Matches};
use crate::scene::{Canvas, Dab, MAX_DABS, Object};

/// How many of its radii the brush reaches before and behind a silhouette.
const DEPTH: f32 = 4.0;
/// A dab is left out if one of this many before it did the same.
const RECENT_DABS: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Brush {
    /// In points.
    pub radius: f32,
    pub canvas: Canvas,
    /// What the line's width is multiplied by, or the mask's value.
    pub value: f32,
}

/// What the brush did in one frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub brush: Brush,
    /// In points, from the picture's top left.
    pub path: Vec<Vec2>,
    pub picture: Vec2,
}

#[derive(Clone, Copy)]
struct Corner {
    /// In points.
    on_screen: Vec2,
    depth: f32,
    /// What perspective has divided it by.
    divisor: f32,
    at_rest: Vec3,
    is_on_silhouette: bool,
}

/// A place between some corners.
#[derive(Clone, Copy)]
struct Touch {
    on_screen: Vec2,
    depth: f32,
    divisor: f32,
    at_rest: Vec3,
    nearest_vertex: Vec3,
}

impl Touch {
    /// `shares` are on screen.
    fn between(corners: &[Corner; 3], shares: Vec3) -> Self {
        let weights = shares / Vec3::from(corners.map(|it| it.divisor));
        let weights = weights / weights.element_sum();
        let mean = |of: fn(&Corner) -> f32| weights.dot(corners.each_ref().map(of).into());
        Self {
            on_screen: (0..3).map(|it| corners[it].on_screen * shares[it]).sum(),
            depth: mean(|it| it.depth),
            divisor: mean(|it| it.divisor),
            at_rest: (0..3).map(|it| corners[it].at_rest * weights[it]).sum(),
            nearest_vertex: corners[weights.max_position()].at_rest,
        }
    }

    /// The nearest surface at a point.
    fn on_surface(triangles: &[[Corner; 3]], point: Vec2) -> Option<Self> {
        let within = triangles.iter().filter_map(|corners| {
            let [a, b, c] = corners.map(|it| it.on_screen - point);
            let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let shares = areas / areas.element_sum();
            shares.cmpge(Vec3::ZERO).all().then(|| Self::between(corners, shares))
        });
        within.min_by(|a, b| a.depth.total_cmp(&b.depth))
    }

    /// The nearest point of each silhouette's edge, if that is within `radius`, from the nearest on.
    fn on_silhouettes(triangles: &[[Corner; 3]], point: Vec2, radius: f32) -> Vec<Self> {
        let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]);
        let touches = edges.filter(|[from, to, _]| from.is_on_silhouette && to.is_on_silhouette).map(|corners| {
            let (from, along) = (corners[0].on_screen, corners[1].on_screen - corners[0].on_screen);
            let share = ((point - from).dot(along) / along.length_squared().max(1e-9)).clamp(0.0, 1.0);
            Self::between(&corners, Vec3::new(1.0 - share, share, 0.0))
        });
        let mut touches = Vec::from_iter(touches.filter(|it| it.on_screen.distance(point) <= radius));
        touches.sort_by(|a, b| a.on_screen.distance(point).total_cmp(&b.on_screen.distance(point)));
        touches
    }
}

/// The triangles that show and that come near the stroke. A billboard part's are elsewhere, so they are left out.
fn triangles_near(
    stroke: &Stroke,
    object: &Object,
    model: &Model,
    time: f64,
    view_from_model: Mat4,
    clip_from_view: Mat4,
) -> Result<Vec<[Corner; 3]>> {
    let (now, rest) = (model.pose(model.clip(&object.clip)?.map(|clip| (clip, time))), model.pose(None));
    let low = stroke.path.iter().copied().fold(Vec2::MAX, Vec2::min) - stroke.brush.radius;
    let high = stroke.path.iter().copied().fold(Vec2::MIN, Vec2::max) + stroke.brush.radius;
    let (matches, mut near) = (Matches::new(object, model), Vec::new());
    for part in &model.parts {
        let (mesh, rest_matrix) = (&part.mesh, rest.vertex_matrices(part));
        let posed = Vec::from_iter(now.positions(part).map(|it| view_from_model.transform_point3(it)));
        let shows = |material: usize| {
            let own =
                object.for_part(&model.materials[material].name, &parts::rules_of(&matches.at(part.node, material)));
            own.visible && !own.billboard.on
        };
        let shown = mesh.sections.iter().filter(|it| shows(it.material));
        let corners = shown.flat_map(|it| &mesh.geometry.indices[it.indices.start as usize..it.indices.end as usize]);
        let corners = Vec::from_iter(corners.map(|it| *it as usize));
        for in_view in posed.chunks(mesh.geometry.positions.len()) {
            let clip = Vec::from_iter(in_view.iter().map(|it| clip_from_view * it.extend(1.0)));
            let on_screen = |vertex: usize| {
                (clip[vertex].truncate().xy() / clip[vertex].w * Vec2::new(0.5, -0.5) + 0.5) * stroke.picture
            };
            let triangles =
                corners.as_chunks::<3>().0.iter().filter(|it| it.iter().all(|vertex| clip[*vertex].w > 0.0));
            // A vertex is on a silhouette if it has triangles that face each way.
            let mut faces = vec![[false; 2]; in_view.len()];
            for triangle in triangles.clone() {
                let [a, b, c] = triangle.map(on_screen);
                triangle
                    .iter()
                    .for_each(|it| faces[mesh.weld[*it] as usize][usize::from((b - a).perp_dot(c - a) > 0.0)] = true);
            }
            let is_near = |triangle: &&[usize; 3]| {
                let [a, b, c] = triangle.map(on_screen);
                a.min(b).min(c).cmple(high).all() && a.max(b).max(c).cmpge(low).all()
            };
            let corner = |vertex: usize| Corner {
                on_screen: on_screen(vertex),
                depth: -in_view[vertex].z,
                divisor: clip[vertex].w,
                at_rest: model.turn.inverse() * rest_matrix(vertex).transform_point3(mesh.geometry.positions[vertex]),
                is_on_silhouette: faces[mesh.weld[vertex] as usize] == [true; 2],
            };
            near.extend(triangles.filter(is_near).map(|triangle| triangle.map(corner)));
        }
    }
    Ok(near)
}

/// The projection that draws a flattened object: it divides by a depth that is nearer to its centre's.
fn flattening(share: f32, centre_depth: f32, mut clip_from_view: Mat4) -> Mat4 {
    if centre_depth > 0.0 {
        clip_from_view.z_axis.w *= 1.0 - share;
        clip_from_view.w_axis.w += share * centre_depth;
    }
    clip_from_view
}

/// To a hundredth of its radius or finer, so that it is short in a file.
fn rounded(dab: Dab) -> Dab {
    let steps = 10_f64.powf((100.0 / f64::from(dab.radius)).log10().ceil());
    let round = |it: f32| ((f64::from(it) * steps).round() / steps) as f32;
    Dab { centre: dab.centre.map(round), radius: round(dab.radius), ..dab }
}

impl Editor {
    /// Readies the current object, or else the first that has layers, for painting.
    /// A channel that `is_new` starts empty, on every object that has the same layers.
    pub(super) fn start_mask(&mut self, channel: usize, is_new: bool) -> Result<()> {
        let scene = self.library.dressed(&self.scene);
        let has_layers = |it: &Object| it.triplanar.over(&scene.triplanar).is_some_and(|it| !it.layer.is_empty());
        let index = self.current_object().or_else(|| scene.objects.iter().position(has_layers));
        let index = index.context("click the ground that is to be painted first")?;
        let layers = |it: &Object| it.triplanar.over(&scene.triplanar).map(|it| it.layer.clone());
        let shares_them =
            Vec::from_iter(scene.objects.iter().map(|it| is_new && layers(it) == layers(&scene.objects[index])));
        self.selection = Some(super::Selection::whole(self.scene.objects[index].identity.0));
        for (object, _) in self.scene.objects.iter_mut().zip(shares_them).filter(|it| it.1) {
            let everywhere = Dab { centre: Vec3::ZERO, radius: 1e12, value: 0.0 };
            object.paint_on_mut(Canvas::Channel(channel)).0 = Arc::new(vec![everywhere]);
        }
        Ok(())
    }

    pub(super) fn paint(&mut self, stroke: &Stroke) -> Result<()> {
        let index = self.current_object().context("click a model before painting it")?;
        // The stroke was aimed at the picture, which may lag behind the scene.
        let (scene, time) = (&self.library.dressed(&self.shown).into_owned(), self.clock.time);
        let Some(object) = scene.objects.get(index).filter(|it| it.identity.0 == self.scene.objects[index].identity.0)
        else {
            return Ok(());
        };
        let Some(model) = self.library.model_as_set(scene, object) else { return Ok(()) };
        ensure!(
            !(object.billboard.on || object.scatter.on || object.impostor.on),
            "switch the object's billboard, impostor and scatter off to paint it"
        );

        let (camera, placed) = (&scene.camera, scene.hierarchy().place(index, time));
        let world_from_view = DAffine3::from_mat3_translation(camera.axes(), camera.eye());
        let view_from_model = DMat4::from(
            world_from_view.inverse() * placed.world_from_object * DAffine3::from_translation(model.origin),
        );
        let clip_from_view = camera.clip_from_view(stroke.picture.x / stroke.picture.y, 1e6);
        let clip_time = time + f64::from(object.clip_offset);
        let centre_depth = -world_from_view.inverse().transform_point3(placed.world_from_object.translation).z as f32;
        let as_drawn =
            flattening(if camera.is_orthographic() { 0.0 } else { object.flatten }, centre_depth, clip_from_view);
        let triangles = triangles_near(stroke, object, model, clip_time, view_from_model.as_mat4(), as_drawn)?;

        let Brush { radius, canvas, value } = stroke.brush;
        let metres = |touch: &Touch| 2.0 * radius * touch.divisor / (clip_from_view.y_axis.y * stroke.picture.y);
        let is_seen = |touch: &Touch| {
            Touch::on_surface(&triangles, touch.on_screen).is_none_or(|it| it.depth > touch.depth - metres(touch))
        };
        let dabs = &mut self.scene.objects[index].paint_on_mut(canvas).0;
        for point in &stroke.path {
            let near = if canvas == Canvas::LineWidth {
                Touch::on_silhouettes(&triangles, *point, radius)
            } else {
                Vec::new()
            };
            let on_line = near.into_iter().find(is_seen);
            let Some(touch) = on_line.or_else(|| Touch::on_surface(&triangles, *point)) else { continue };
            let own_radius = metres(&touch) / placed.scale.abs().map(f32::cbrt).element_product();
            let is_behind = |it: &&Corner| {
                it.on_screen.distance(touch.on_screen) < radius / 3.0
                    && (it.depth - touch.depth).abs() < DEPTH * metres(&touch)
            };
            let behind =
                triangles.iter().flatten().filter(|_| on_line.is_some()).filter(is_behind).map(|it| it.at_rest);
            // Only vertices hold paint, so a dab that would miss them all moves to one.
            let is_near_one = touch.at_rest.distance(touch.nearest_vertex) < own_radius / 2.0;
            for centre in [if is_near_one { touch.at_rest } else { touch.nearest_vertex }].into_iter().chain(behind) {
                add(dabs, rounded(Dab { centre, radius: own_radius, value }))?;
            }
        }
        Ok(())
    }
}

fn add(dabs: &mut Arc<Vec<Dab>>, dab: Dab) -> Result<()> {
    let mut recent = dabs.iter().rev().take(RECENT_DABS).take_while(|it| it.value == dab.value);
    let is_done = recent.any(|it| it.centre.distance(dab.centre) + dab.radius < 1.4 * it.radius);
    if !is_done && dab.radius.is_normal() && dab.centre.is_finite() {
        ensure!(dabs.len() < MAX_DABS, "the object has {MAX_DABS} dabs of paint, which is the limit");
        Arc::make_mut(dabs).push(dab);
    }
    Ok(())
}
