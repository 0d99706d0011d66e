//! The glTF pack: one GLB in which geometry and maps do what shaders did, for the packed camera and time.

mod creases;
mod hull;
mod pieces;
mod placing;
mod posed;
mod unwrap;

use anyhow::{Context, Result};
use glam::{Mat4, Vec3};
use serde_json::json;

use self::pieces::{Cut, Piece};
use self::posed::Posed;
use super::baker::Baker;
use super::contents::Surroundings;
use super::gap::Gap;
use super::glb::animation::Animation;
use super::glb::material::Materials;
use super::glb::rig::{self, Member, Rig};
use super::glb::{Glb, Primitive, placed};
use super::names::Names;
use super::request::{Engine, Link, Request};
use super::templates;
use crate::asset::{AssetId, Pose};
use crate::files::Folder;
use crate::scene::Hierarchy;
use crate::stage::{Part, Stage};

/// Pi lux makes white come out white, and `lamp_light` gives a light three quarters of that.
const LUX_FOR_WHITE: f32 = 0.75 * std::f32::consts::PI;

struct Writer<'a> {
    request: &'a Request<'a>,
    baker: &'a Baker<'a>,
    stage: &'a Stage,
    hierarchy: &'a Hierarchy<'a>,
    glb: Glb,
    materials: Materials,
    names: Names,
    /// All the clips that the scene plays, as one.
    playing: Animation,
    other_clips: Vec<(String, Animation)>,
    /// For each of the scene's objects, its node.
    object_nodes: Vec<Option<usize>>,
    /// Each way in which a model has been widened and cut.
    known_cuts: Vec<(AssetId, Mat4, Vec<Cut>)>,
    /// Surfaces whose data is written, by their place there and their piece.
    known_surfaces: Vec<((usize, usize), Primitive)>,
}

pub async fn write(request: &Request<'_>, baker: &Baker<'_>, gaps: &[Gap]) -> Result<Folder> {
    let mut scene = request.scene.clone();
    scene.objects.iter_mut().for_each(|object| object.impostor.on = false);
    let request = &Request { scene: &scene, ..*request };
    let stage = &request.stage(request.time)?;
    let mut writer = Writer {
        request,
        baker,
        stage,
        hierarchy: &scene.hierarchy(),
        glb: Glb::new(request.engine),
        materials: Materials::default(),
        names: Names::default(),
        playing: Animation::default(),
        other_clips: Vec::new(),
        object_nodes: vec![None; scene.objects.len()],
        known_cuts: Vec::new(),
        known_surfaces: Vec::new(),
    };
    for parts in stage.parts.chunk_by(|a, b| a.object == b.object) {
        // Parts that turn differently each need nodes of their own.
        let mut groups: Vec<Vec<&Part>> = Vec::new();
        for part in parts {
            let turn = |it: &Part| (it.pivot, it.material.facing);
            match groups.iter_mut().find(|group| turn(group[0]) == turn(part)) {
                Some(group) => group.push(part),
                None => groups.push(vec![part]),
            }
        }
        let object = &scene.objects[parts[0].object];
        let (name, clips) = (writer.names.plain(&object.title(), "object"), &request.model(object)?.clips);
        let mut animations = Vec::from_iter(clips.iter().map(|_| Animation::default()));
        for parts in &groups {
            writer.add_object(&name, parts, &mut animations).await?;
        }
        let names = clips.iter().map(|clip| writer.names.plain(&format!("{name} {}", clip.name), "clip"));
        writer.other_clips.extend(names.zip(animations));
    }
    writer.add_camera_and_lights();
    // A viewer plays the first.
    for (name, animation) in [("scene".into(), writer.playing)].into_iter().chain(writer.other_clips) {
        animation.write(&mut writer.glb, &name);
    }
    let mut folder = templates::start(Engine::Gltf, gaps);
    folder.add("scene.glb", writer.glb.finish()?);
    Ok(folder)
}

impl Writer<'_> {
    /// `parts` are of one object, and turn together. `animations` has one for each of its model's clips.
    async fn add_object(&mut self, name: &str, parts: &[&Part], animations: &mut [Animation]) -> Result<()> {
        let object = &self.request.scene.objects[parts[0].object];
        let model = self.request.model(object)?;
        let widening = self.request.library.widening(object);
        (self.request.progress)(&format!("Baking {}", object.title()));
        let clip = model.clip(&object.clip)?;
        let nodes = model.posed_nodes(clip.map(|clip| (clip, self.request.time + f64::from(object.clip_offset))));
        let unturn = parts[0].pivot.map_or(Mat4::IDENTITY, |node| Pose::of(nodes.clone()).frame(node).inverse());
        let world_from_object = placing::first_copy(self.stage, parts[0]) * unturn;

        let (mut members, mut names, cuts) = (Vec::new(), Names::default(), Cut::all(parts));
        let source = (model.id, widening, cuts);
        let known = self.known_cuts.iter().position(|it| *it == source).unwrap_or(self.known_cuts.len());
        self.known_cuts.extend((known == self.known_cuts.len()).then(|| source.clone()));
        for (number, piece) in pieces::pieces(model, widening, &source.2).iter().enumerate() {
            let part = parts[piece.cut];
            let own = self.names.unique(format!("{name}_{}", names.plain(&piece.title(model), "mesh")));
            let posed = Posed::new(piece, &nodes, world_from_object);
            let surface = self.add_surface(&own, (known, number), piece, part, &posed).await?;
            members.push(Member::new(&mut self.glb, own.clone(), surface, piece.node, &piece.skin, &nodes));
            if let Some(line) = part
                .material
                .line
                .as_ref()
                .filter(|it| it.thickness + it.least > 0.0 && !part.material.is_translucent())
            {
                let name = own + "_outline";
                let shape = hull::around(piece, line, &posed, self.stage);
                let (primitive, material) = (
                    self.glb.primitive(&shape, false),
                    self.materials.of_line(&mut self.glb, &name, &part.material, line)?,
                );
                members.push(Member::new(
                    &mut self.glb,
                    name,
                    primitive.wearing(material),
                    piece.node,
                    &piece.skin,
                    &nodes,
                ));
            }
        }
        let copies = self.nodes_of_copies(name, parts[0], unturn);
        let rigs: Vec<Rig> =
            copies.into_iter().map(|parent| rig::add(&mut self.glb, Some(parent), &nodes, &members)).collect();
        for (each, own) in model.clips.iter().zip(animations) {
            let is_playing = clip.is_some_and(|it| it.name == each.name);
            let animation = if is_playing { &mut self.playing } else { own };
            animation.add_clip(&mut self.glb, &rigs, each, &nodes, &members);
        }
        Ok(())
    }

    async fn add_surface(
        &mut self,
        name: &str,
        key: (usize, usize),
        piece: &Piece,
        part: &Part,
        posed: &Posed,
    ) -> Result<Primitive> {
        if part.material.triplanar.is_some() {
            let (shape, maps) = unwrap::baked(piece, part, posed, self.stage, self.baker)
                .await
                .with_context(|| format!("cannot bake {name}"))?;
            let material = self.materials.of_bake(&mut self.glb, name, &part.material, maps)?;
            let primitive = self.glb.primitive(&shape, false);
            return Ok(primitive.wearing(material));
        }
        let mut primitive = match self.known_surfaces.iter().find(|(known, _)| *known == key) {
            Some((_, primitive)) => primitive.clone(),
            None => self.known_surfaces.push_mut((key, self.glb.primitive(&piece.surface, false))).1.clone(),
        };
        if let Some(attributes) =
            primitive.json["attributes"].as_object_mut().filter(|_| !part.material.takes_vertex_colors)
        {
            attributes.remove("COLOR_0");
        }
        let material =
            self.materials.of_surface(&mut self.glb, name, &part.material, !piece.surface.uvs[1].is_empty())?;
        Ok(primitive.wearing(material))
    }

    /// An object stays in the scene's tree, unless it is a billboard or scattered.
    fn nodes_of_copies(&mut self, name: &str, part: &Part, unturn: Mat4) -> Vec<usize> {
        if part.copies.is_none() && !part.material.facing.turns() {
            return vec![self.object_node(part.object)];
        }
        let eye = Mat4::from_translation(self.request.scene.camera.eye().as_vec3());
        let group = self.glb.node(None, json!({ "name": name }));
        let copies = placing::copies(self.stage, part).map(|matrix| {
            let (scale, rotation, translation) = (eye * matrix).to_scale_rotation_translation();
            let copy =
                self.glb.node(Some(group), placed(&self.names.unique(name.into()), translation, rotation, scale));
            let (_, rotation, translation) = unturn.to_scale_rotation_translation();
            part.pivot.map_or(copy, |_| {
                self.glb.node(Some(copy), placed(&self.names.unique("pivot".into()), translation, rotation, Vec3::ONE))
            })
        });
        copies.collect()
    }

    fn object_node(&mut self, index: usize) -> usize {
        if let Some(node) = self.object_nodes[index] {
            return node;
        }
        let object = &self.request.scene.objects[index];
        let above = self.hierarchy.find(&object.parent);
        let (links, position) = self.request.way_to(object, above.map(|it| &self.request.scene.objects[it]));
        let mut parent = above.map(|it| self.object_node(it));
        for Link(position, rotation, scale) in links {
            let name = self.names.unique(format!("{} frame", object.title()));
            parent = Some(self.glb.node(parent, placed(&name, position.as_vec3(), rotation, scale)));
        }
        let (_, heading, offset) = object.along_path(self.request.time).to_scale_rotation_translation();
        let node =
            placed(&object.title(), (position + offset).as_vec3(), (heading * object.turn()).as_quat(), object.scale);
        *self.object_nodes[index].insert(self.glb.node(parent, node))
    }

    fn add_camera_and_lights(&mut self) {
        let it = Surroundings::new(self.request, self.stage);
        let aspect = it.size.x as f32 / it.size.y as f32;
        let camera = match it.height {
            Some(height) => {
                json!({ "type": "orthographic", "orthographic": { "xmag": height * aspect / 2.0, "ymag": height / 2.0, "znear": it.near, "zfar": it.far } })
            }
            None => {
                json!({ "type": "perspective", "perspective": { "yfov": it.fov.to_radians(), "aspectRatio": aspect, "znear": it.near, "zfar": it.far } })
            }
        };
        let mut node = placed("Camera", it.eye.as_vec3(), it.rotation, Vec3::ONE);
        node["camera"] = self.glb.add("cameras", camera).into();
        self.glb.node(None, node);

        let sun = json!({ "type": "directional", "color": it.sun_color.to_array(), "intensity": it.sun_intensity * LUX_FOR_WHITE });
        let mut lights = vec![sun];
        let mut node = placed("Sun", Vec3::ZERO, it.sun_rotation, Vec3::ONE);
        node["extensions"] = json!({ "KHR_lights_punctual": { "light": 0 } });
        self.glb.node(None, node);
        for shining in &self.stage.lamps {
            let lamp = &self.request.scene.lamps[shining.index];
            let name = self.names.plain(&lamp.name, "lamp");
            let mut node = placed(&name, it.eye.as_vec3() + shining.position, glam::Quat::IDENTITY, Vec3::ONE);
            node["extensions"] = json!({ "KHR_lights_punctual": { "light": lights.len() } });
            self.glb.node(None, node);
            let (color, intensity) = (lamp.color.linear().to_array(), lamp.intensity * LUX_FOR_WHITE);
            lights.push(json!({ "type": "point", "color": color, "intensity": intensity, "range": lamp.range }));
        }
        self.glb.extend("KHR_lights_punctual", json!({ "lights": lights }));
    }
}
