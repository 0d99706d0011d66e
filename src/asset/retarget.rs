//! Lets one file's clips move another's model.
//!
//! Where the bones have the same names, the keys are copied. Otherwise both must be people who rest in a T pose, as
//! VRM's do: each bone is turned in the world as far from its rest as its twin is, and the hips follow to scale.

use anyhow::{Result, bail, ensure};
use glam::{Mat4, Quat, Vec3, Vec4};
use rustc_hash::{FxHashMap, FxHashSet};

use super::animation::{Channel, Clip, Interpolation, Property, key_times};
use super::humanoid::{self, Humanoid, plain};
use super::model::make_unique;
use super::pose::turn_of;
use super::{Model, Node, Pose};
use crate::scene::shortened;

/// A clip with more keys is thinned to this many before it is carried from one person to another.
const MAX_KEYS: usize = 10_000;

/// A model at rest.
struct Rig<'a> {
    model: &'a Model,
    rest: Pose,
    bones: Humanoid,
}

struct Pair<'a> {
    from: Rig<'a>,
    to: Rig<'a>,
    /// For each of the source's nodes, the target's of that name.
    twins: Vec<Option<usize>>,
}

impl<'a> Rig<'a> {
    fn new(model: &'a Model) -> Self {
        let bones = if model.humanoid.is_empty() { humanoid::guessed(&model.nodes) } else { model.humanoid.clone() };
        Self { model, rest: model.pose(None), bones }
    }

    fn above(&self, pose: &Pose, node: usize) -> Mat4 {
        self.model.nodes[node].parent.map_or(Mat4::IDENTITY, |parent| pose.world[parent])
    }

    fn place(&self, bone: &str) -> Option<Vec3> {
        Some(self.rest.world[*self.bones.get(bone)?].w_axis.truncate())
    }

    /// The half turn that makes a person face +Z, if they do not.
    fn heading(&self) -> Quat {
        let sides = self.place("leftUpperLeg").zip(self.place("rightUpperLeg"));
        let faces_away = sides.map_or(self.model.faces_away, |(left, right)| left.x < right.x);
        if faces_away { Quat::from_rotation_y(std::f32::consts::PI) } else { Quat::IDENTITY }
    }
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<String> = names.take(5).map(shortened).collect();
    if names.len() > 4 { format!("{} and others", names[..4].join(", ")) } else { names.join(", ") }
}

/// Morph targets are matched by name, and by number only where one of the two has no name.
fn morph_twin(theirs: &Node, target: usize, own: &Node) -> Option<usize> {
    let is_named = |node: &Node| node.morph_names.get(target).is_some_and(|it| *it != target.to_string());
    let by_name = own.morph_names.iter().position(|it| Some(it) == theirs.morph_names.get(target));
    by_name.or((target < own.morph_names.len() && !(is_named(theirs) && is_named(own))).then_some(target))
}

/// The model with the clips of `source` before its own.
pub fn with_clips(model: &Model, source: &Model) -> Result<Model> {
    ensure!(!source.clips.is_empty(), "it has no clips");
    let pair = Pair::new(source, model);
    let mut moved: Vec<usize> = source.clips.iter().flat_map(|clip| clip.channels.iter().map(|it| it.node)).collect();
    moved.sort_unstable();
    moved.dedup();
    let has_same_bones = pair.from.bones.iter().all(|(bone, node)| {
        !moved.contains(node) || pair.to.bones.get(bone).is_none_or(|own| pair.twins[*node] == Some(*own))
    });
    let are_people = !pair.from.bones.is_empty() && !pair.to.bones.is_empty();
    let is_by_bones = are_people && !(has_same_bones && source.humanoid.is_empty());
    let carried: FxHashSet<usize> = if is_by_bones {
        let drivers = source.expressions.iter().filter(|it| model.expression(&it.name).is_some());
        pair.from.bones.values().copied().chain(drivers.filter_map(|it| it.driver)).collect()
    } else {
        moved.iter().copied().filter(|node| pair.twins[*node].is_some()).collect()
    };
    let lost: Vec<&str> = moved.iter().filter(|it| !carried.contains(it)).map(|it| &*source.nodes[*it].label).collect();
    if lost.len() == moved.len() {
        let (theirs, own) = (listed(lost.into_iter()), listed(model.node_names()));
        bail!("its clips do not fit the model. They move {theirs}; the model has {own}");
    }

    let mut result = model.derived();
    if !lost.is_empty() {
        let (count, all, names) = (lost.len(), moved.len(), listed(lost.into_iter()));
        result.warnings.push(format!("it lacks {count} of the {all} nodes that the borrowed clips move: {names}"));
    }
    if let Some(morphs) = Some(pair.lost_morphs()).filter(|it| !it.is_empty()) {
        result
            .warnings
            .push(format!("it lacks morph targets that the borrowed clips move: {}", listed(morphs.into_iter())));
    }
    let carry = |clip: &Clip| {
        let channels = if is_by_bones { pair.by_bones(clip)? } else { pair.by_names(clip)? };
        Ok(Clip { name: clip.name.clone(), channels: channels.into() })
    };
    result.clips = source.clips.iter().map(carry).chain(model.clips.iter().cloned().map(Ok)).collect::<Result<_>>()?;
    make_unique(result.clips.iter_mut().map(|clip| &mut clip.name), "clip");
    Ok(result)
}

impl<'a> Pair<'a> {
    fn new(source: &'a Model, model: &'a Model) -> Self {
        let exact: FxHashMap<&str, usize> =
            model.nodes.iter().enumerate().rev().map(|(at, it)| (&*it.name, at)).collect();
        let loose: FxHashMap<String, usize> = exact.iter().map(|(name, at)| (plain(name), *at)).collect();
        let twin = |node: &Node| {
            let loosely = || loose.get(&Some(plain(&node.name)).filter(|it| !it.is_empty())?);
            exact.get(&*node.name).filter(|_| !node.name.is_empty()).or_else(loosely).copied()
        };
        Self { from: Rig::new(source), to: Rig::new(model), twins: source.nodes.iter().map(twin).collect() }
    }

    /// The names of the morph targets that the source's clips move, and that their nodes' twins lack.
    fn lost_morphs(&self) -> std::collections::BTreeSet<&str> {
        let mut lost = std::collections::BTreeSet::new();
        for channel in self.from.model.clips.iter().flat_map(|clip| clip.channels.iter()) {
            let (Property::Weights(first), Some(twin)) = (channel.property, self.twins[channel.node]) else { continue };
            let (own, theirs) = (&self.to.model.nodes[twin], &self.from.model.nodes[channel.node]);
            let lacking = (first..first + channel.width()).filter(|it| morph_twin(theirs, *it, own).is_none());
            lost.extend(lacking.filter_map(|it| theirs.morph_names.get(it)).map(String::as_str));
        }
        lost
    }

    /// From a node's parent's space to its twin's parent's. Two exports of one rig may differ there in axes or units.
    /// It is used only if it brings their rests closer together.
    fn conversion(&self, node: usize, twin: usize) -> Mat4 {
        let (own, theirs) = (&self.to.model.nodes[twin], &self.from.model.nodes[node]);
        let whole = self.to.above(&self.to.rest, twin).inverse() * self.from.above(&self.from.rest, node);
        let is_top = theirs.parent.is_none_or(|parent| self.twins[parent].is_none());
        let change = if is_top { whole } else { Mat4::from_scale(Vec3::splat(whole.determinant().abs().cbrt())) };
        let size = own.translation.length().max(theirs.translation.length()).max(1e-9);
        let miss = |change: Mat4| {
            change.transform_point3(theirs.translation).distance(own.translation) / size
                + (turn_of(change) * theirs.rotation).angle_between(own.rotation)
        };
        if change.is_finite() && miss(change) < miss(Mat4::IDENTITY) - 1e-3 { change } else { Mat4::IDENTITY }
    }

    fn by_names(&self, clip: &Clip) -> Result<Vec<Channel>> {
        let mut channels = Vec::new();
        for channel in clip.channels.iter() {
            let Some(twin) = self.twins[channel.node] else { continue };
            let (own, theirs) = (&self.to.model.nodes[twin], &self.from.model.nodes[channel.node]);
            let (change, property) = (self.conversion(channel.node, twin), channel.property);
            match property {
                Property::Translation => channels.push(channel.mapped(twin, property, |key, is_tangent| {
                    (change * Vec3::from_slice(key).extend(f32::from(!is_tangent))).truncate().to_array().into()
                })?),
                Property::Rotation => channels.push(channel.mapped(twin, property, |key, _| {
                    (turn_of(change) * Quat::from_vec4(Vec4::from_slice(key))).to_array().into()
                })?),
                Property::Scale => {
                    let ratio = Some(own.scale / theirs.scale).filter(|it| it.is_finite()).unwrap_or(Vec3::ONE);
                    channels.push(
                        channel.mapped(twin, property, |key, _| (Vec3::from_slice(key) * ratio).to_array().into())?,
                    )
                }
                Property::Weights(first) => {
                    for slot in 0..channel.width() {
                        let Some(target) = morph_twin(theirs, first + slot, own) else { continue };
                        channels.push(channel.mapped(twin, Property::Weights(target), |key, _| vec![key[slot]])?);
                    }
                }
            }
        }
        Ok(channels)
    }

    fn by_bones(&self, clip: &Clip) -> Result<Vec<Channel>> {
        let mut times = key_times(&Vec::from_iter(clip.channels.iter()));
        let (stride, last) = (times.len().div_ceil(MAX_KEYS).max(1), times.last().copied());
        times = times.into_iter().step_by(stride).chain(last.filter(|_| stride > 1)).collect();
        // Each track is known by its node and its property.
        let mut tracks: Vec<(usize, Property, Vec<f32>)> = Vec::new();
        for time in &times {
            let posed = self.from.model.posed_nodes(Some((clip, f64::from(*time))));
            let keys = self.expression_keys(&posed).into_iter().chain(self.bone_keys(&Pose::of(posed)));
            for (number, (node, property, value)) in keys.enumerate() {
                match tracks.get_mut(number) {
                    Some(track) => track.2.extend(value),
                    None => tracks.push((node, property, value)),
                }
            }
        }
        let channel =
            |(node, property, values)| Channel::new(node, property, Interpolation::Linear, times.clone(), values);
        tracks.into_iter().map(channel).collect()
    }

    fn bone_keys(&self, pose: &Pose) -> Vec<(usize, Property, Vec<f32>)> {
        let (from, to, heading) = (&self.from, &self.to, self.to.heading() * self.from.heading().inverse());
        let shared: FxHashMap<usize, (&str, usize)> =
            to.bones.iter().filter_map(|(bone, own)| Some((*own, (bone.as_str(), *from.bones.get(bone)?)))).collect();
        let (mut world, mut keys) = (Vec::<Mat4>::new(), Vec::new());
        for (index, node) in to.model.nodes.iter().enumerate() {
            let (above, mut node) = (node.parent.map_or(Mat4::IDENTITY, |parent| world[parent]), node.clone());
            if let Some(&(bone, twin)) = shared.get(&index) {
                let swing = turn_of(pose.world[twin]) * turn_of(from.rest.world[twin]).inverse();
                let wanted = heading * swing * heading.inverse() * turn_of(to.rest.world[index]);
                node.rotation = (turn_of(above).inverse() * wanted * turn_of(node.matrix).inverse()).normalize();
                keys.push((index, Property::Rotation, node.rotation.to_array().into()));
                if bone == "hips" {
                    let [own, theirs] = [to.rest.world[index], from.rest.world[twin]].map(|it| it.w_axis.truncate());
                    let ratio = Some(own.y / theirs.y).filter(|it| it.is_normal() && *it > 0.0).unwrap_or(1.0);
                    let travel = heading * (pose.world[twin].w_axis.truncate() - theirs) * ratio;
                    node.translation +=
                        Some(above.inverse().transform_vector3(travel)).filter(|it| it.is_finite()).unwrap_or_default();
                    keys.push((index, Property::Translation, node.translation.to_array().into()));
                }
            }
            world.push(above * node.local());
        }
        keys
    }

    /// The morph weights that a VRMA file's expressions come to.
    fn expression_keys(&self, posed: &[Node]) -> Vec<(usize, Property, Vec<f32>)> {
        let asked = self.from.model.expressions.iter().filter_map(|it| {
            Some((self.to.model.expression(&it.name)?, posed[it.driver?].translation.x.clamp(0.0, 1.0)))
        });
        let (asked, mut weights) = (Vec::from_iter(asked), std::collections::BTreeMap::new());
        for ((expression, _), weight) in asked.iter().zip(super::expression::Expression::settled(&asked)) {
            for bind in &expression.morphs {
                *weights.entry((bind.node, bind.target)).or_insert(0.0) += bind.weight * weight;
            }
        }
        weights.into_iter().map(|((node, target), weight)| (node, Property::Weights(target), vec![weight])).collect()
    }
}
