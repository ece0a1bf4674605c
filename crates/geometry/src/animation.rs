//! Keyframes, interpolated as in appendix C of the glTF 2.0 specification.

use std::ops::{Add, Mul};
use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};

use crate::Node;

/// One animation of a model.
#[derive(Clone, Debug)]
pub struct Clip {
    /// The name in the file, or else the clip's index from 0.
    pub name: String,
    /// The time of its last key, in seconds.
    pub duration: f32,
    /// For a built-in gait, how far the model must travel along +x in one loop for its feet not to slide,
    /// in the units of its nodes. See [`crate::Loaded::stride`].
    pub stride: Option<f32>,
    /// The node properties that the clip animates.
    pub channels: Vec<Channel>,
}

impl Clip {
    /// The time within the clip when it has looped for `seconds`.
    pub fn looped(&self, seconds: f64) -> f32 {
        if self.duration > 0.0 { seconds.rem_euclid(self.duration.into()) as f32 } else { 0.0 }
    }
}

/// The keys of one property of one node.
#[derive(Clone, Debug)]
pub struct Channel {
    /// An index into the model's nodes.
    pub node: usize,
    /// The property of the node that the keys set.
    pub property: Property,
    /// How values between keys are found.
    pub interpolation: Interpolation,
    /// The time of each key, in seconds. There is at least one, and they never decrease.
    pub times: Arc<[f32]>,
    /// Each key's value. A cubic key has three: the tangent in, the value and the tangent out.
    pub values: Arc<[f32]>,
}

/// What a channel sets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Property {
    /// A translation, with three numbers a key.
    Translation,
    /// A quaternion, with w last.
    Rotation,
    /// A scale, with three numbers a key.
    Scale,
    /// A number for each morph target.
    Weights,
}

/// How values between keys are found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interpolation {
    /// The earlier key holds.
    Step,
    /// A straight line, or for rotations the shorter arc.
    Linear,
    /// A Hermite spline.
    Cubic,
}

impl Channel {
    /// Sets the node's property. Before the first key and after the last, that key holds.
    pub(crate) fn apply(&self, time: f32, node: &mut Node) {
        let value = self.sample(time);
        match self.property {
            Property::Translation => node.translation = Vec3::from_slice(&value),
            Property::Rotation => node.rotation = unit_rotation(&value),
            Property::Scale => node.scale = Vec3::from_slice(&value),
            Property::Weights => node.weights = value,
        }
    }

    fn sample(&self, time: f32) -> Vec<f32> {
        let slots = if self.interpolation == Interpolation::Cubic { 3 } else { 1 };
        let width = self.values.len() / (self.times.len() * slots);
        let slot = |key: usize, slot: usize| &self.values[(key * slots + slot) * width..][..width];
        let value = |key| slot(key, slots / 2);

        let next = self.times.partition_point(|key| *key <= time);
        let last = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return value(last).to_vec();
        }
        let (from, to, span) = (value(last), value(next), self.times[next] - self.times[last]);
        let t = (time - self.times[last]) / span;
        match (self.interpolation, self.property) {
            (Interpolation::Step, _) => from.to_vec(),
            (Interpolation::Linear, Property::Rotation) => {
                unit_rotation(from).slerp(unit_rotation(to), t).to_array().to_vec()
            }
            (Interpolation::Linear, _) => from.iter().zip(to).map(|(a, b)| a + (b - a) * t).collect(),
            (Interpolation::Cubic, _) => {
                let (leaving, arriving) = (slot(last, 2), slot(next, 0));
                (0..width)
                    .map(|i| hermite([from[i], to[i]], [span * leaving[i], span * arriving[i]], t))
                    .collect()
            }
        }
    }
}

/// The cubic that has these values and slopes at 0 and 1.
pub(crate) fn hermite<T>([from, to]: [T; 2], [leaving, arriving]: [T; 2], t: f32) -> T
where
    T: Mul<f32, Output = T> + Add<Output = T>,
{
    let (rest, ease) = (1.0 - t, t * t * (3.0 - 2.0 * t));
    from * (1.0 - ease) + to * ease + leaving * (t * rest * rest) + arriving * (-t * t * rest)
}

/// Normalizes four numbers to a unit quaternion. All zeros give the identity.
pub(crate) fn unit_rotation(xyzw: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(xyzw).normalize_or(Vec4::W))
}
