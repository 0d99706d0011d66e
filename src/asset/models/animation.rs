//! Animation clips, and what they do to a model's nodes.

use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::nodes::Node;
use crate::asset::parcel;

/// Curves are followed by straight lines between this many keys a second.
const SAMPLE_RATE: f32 = 60.0;
const MOST_SAMPLES: f32 = 10_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Visibility,
    /// Consecutive morph weights, from this one on.
    Weights(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Interpolation {
    Step,
    Linear,
    /// Each key holds an in-tangent, a value and an out-tangent.
    Cubic,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    #[serde(with = "parcel::plain")]
    times: Vec<f32>,
    #[serde(with = "parcel::plain")]
    values: Vec<f32>,
    width: usize,
}

impl Channel {
    pub fn new(
        node: usize,
        property: Property,
        interpolation: Interpolation,
        times: Vec<f32>,
        values: Vec<f32>,
    ) -> Result<Self> {
        let slots = times.len() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let width = match property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::Visibility => 1,
            Property::Weights(_) => values.len() / slots.max(1),
        };
        ensure!(
            slots > 0 && values.len() == slots * width,
            "an animation has {} times but {} values",
            times.len(),
            values.len()
        );
        ensure!(times.iter().chain(&values).all(|it| it.is_finite()), "an animation has a NaN or infinite key");
        ensure!(times.is_sorted(), "an animation's times do not increase");
        Ok(Self { node, property, interpolation, times, values, width })
    }

    pub fn times(&self) -> &[f32] {
        &self.times
    }

    /// The numbers in one key's value.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The same timing for another node or property. `change` is told if it has a tangent, which takes no offset.
    pub fn mapped(&self, node: usize, property: Property, change: impl Fn(&[f32], bool) -> Vec<f32>) -> Result<Self> {
        let is_tangent = |slot: usize| self.interpolation == Interpolation::Cubic && slot % 3 != 1;
        let values =
            self.values.chunks(self.width.max(1)).enumerate().flat_map(|(slot, it)| change(it, is_tangent(slot)));
        Self::new(node, property, self.interpolation, self.times.clone(), values.collect())
    }

    pub fn apply(&self, time: f32, node: &mut Node) {
        let value = self.sample(time);
        match self.property {
            Property::Translation => node.translation = Vec3::from_slice(&value),
            Property::Rotation => node.rotation = rotation(&value),
            Property::Scale => node.scale = Vec3::from_slice(&value),
            Property::Visibility => node.is_shown = value[0] > 0.0,
            Property::Weights(first) => {
                let weights = node.morph_weights.iter_mut().enumerate().skip(first).zip(value);
                weights
                    .filter(|((target, _), _)| !node.held_morphs.contains(target))
                    .for_each(|((_, old), new)| *old = new)
            }
        }
    }

    pub fn sample(&self, time: f32) -> Vec<f32> {
        let later = self.times.partition_point(|key| *key <= time);
        let (from, to) = (later.saturating_sub(1), later.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let t = if span > 0.0 { (time - self.times[from]) / span } else { 0.0 };
        let slot = |index: usize| &self.values[index * self.width..][..self.width];
        match self.interpolation {
            Interpolation::Step => slot(from).to_vec(),
            Interpolation::Linear if self.property == Property::Rotation => {
                rotation(slot(from)).slerp(rotation(slot(to)), t).to_array().to_vec()
            }
            Interpolation::Linear => slot(from).iter().zip(slot(to)).map(|(a, b)| a + (b - a) * t).collect(),
            Interpolation::Cubic => {
                let ease = t * t * (3.0 - 2.0 * t);
                let weights = [1.0 - ease, t * (1.0 - t).powi(2) * span, t * t * (t - 1.0) * span, ease];
                let terms = [3 * from + 1, 3 * from + 2, 3 * to, 3 * to + 1].map(slot);
                (0..self.width)
                    .map(|at| terms.iter().zip(weights).map(|(term, weight)| term[at] * weight).sum())
                    .collect()
            }
        }
    }
}

/// Times from 0 that increase, at which straight lines between samples follow all of `channels`.
pub fn key_times(channels: &[&Channel]) -> Vec<f32> {
    let mut times = Vec::new();
    for channel in channels {
        let (keys, end) = (channel.times(), channel.times().last().copied().unwrap_or(0.0));
        times.extend(keys);
        // A step, or two keys at one time, becomes a very short ramp.
        let jumps = keys.windows(2).filter(|pair| channel.interpolation == Interpolation::Step || pair[0] == pair[1]);
        times.extend(jumps.map(|pair| pair[1] - 1e-4));
        if channel.interpolation == Interpolation::Cubic {
            let count = (end * SAMPLE_RATE).clamp(1.0, MOST_SAMPLES).ceil();
            times.extend((0..count as u32).map(|step| end * step as f32 / count));
        }
    }
    times.iter_mut().for_each(|time| *time = time.max(0.0));
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}

pub fn rotation(xyzw: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(xyzw).normalize_or(Vec4::W))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clip {
    pub name: String,
    pub channels: Arc<[Channel]>,
}

impl Clip {
    /// As many as it has keys, if those come as often as frames do. Otherwise 30 a second.
    pub fn frames(&self) -> u32 {
        let steps = self.channels.iter().map(|it| it.times.len().saturating_sub(1)).max().unwrap_or(0) as f32;
        let is_baked = (10.0..=121.0).contains(&(steps / self.duration()));
        (if is_baked { steps } else { 30.0 * self.duration() }).round().max(1.0) as u32
    }

    pub fn duration(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
    }

    /// Loops, but holds the last key at exactly the clip's end so that it can be looked at.
    fn local_time(&self, time: f64) -> f32 {
        let duration = self.duration();
        if duration > 0.0 && time as f32 != duration { time.rem_euclid(duration.into()) as f32 } else { duration }
    }

    pub(in crate::asset) fn apply(&self, time: f64, nodes: &mut [Node]) {
        let time = self.local_time(time);
        self.channels.iter().for_each(|channel| channel.apply(time, &mut nodes[channel.node]));
    }
}
