//! Drivers that pass through given values at given times.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use teem_core::{Error, Reflect, Result};

use super::Blend;

#[derive(Clone, Deserialize, JsonSchema, Reflect)]
pub struct KeyframesSpec {
    /// The dotted path of a live number, color, list, switch or choice, such as `colliders.paddle.position`.
    pub(super) path: String,
    /// In rising order.
    #[schemars(extend("unit" = "s", "minimum" = 0))]
    pub(super) times: Vec<f64>,
    /// The parameter's value at each of those times.
    pub(super) values: Vec<Value>,
    /// How it gets from one value to the next. A switch or a choice changes all at once.
    #[serde(default)]
    easing: Easing,
    /// Whether it starts again from the first time when it reaches the last.
    #[serde(default)]
    repeat: bool,
}

#[derive(Clone, Copy, Default, Deserialize, serde::Serialize, JsonSchema, Reflect)]
#[serde(rename_all = "kebab-case")]
enum Easing {
    /// At a steady rate.
    #[default]
    Linear,
    /// Starting and stopping gently.
    Smooth,
    /// Starting gently.
    In,
    /// Stopping gently.
    Out,
    /// All at once, at the next time.
    Step,
}

impl KeyframesSpec {
    pub(super) fn validate(&self) -> Result<()> {
        if self.times.is_empty() || !self.times.is_sorted_by(|earlier, later| earlier < later) {
            return Err(Error::input("the times do not rise", "give at least one, each later than the last")
                .under("times"));
        }
        if self.values.len() != self.times.len() {
            let cause = format!("there are {} values for {} times", self.values.len(), self.times.len());
            return Err(Error::input(cause, "give one for each").under("values"));
        }
        Ok(())
    }

    pub(super) fn blend_at(&self, mut time: f64) -> Blend {
        let Self { times, easing, repeat, .. } = self;
        let (first, last) = (times[0], times[times.len() - 1]);
        if *repeat && time > last && last > first {
            time = first + (time - first) % (last - first);
        }
        // The slack lets a step that should end on a key do so in spite of rounding.
        let next = times.partition_point(|key| *key <= time + 1e-9);
        if next == 0 || next == times.len() {
            return Blend::only(next.saturating_sub(1));
        }
        let t = ((time - times[next - 1]) / (times[next] - times[next - 1])).max(0.0);
        let eased = match easing {
            Easing::Linear => t,
            Easing::Smooth => t * t * (3.0 - 2.0 * t),
            Easing::In => t * t,
            Easing::Out => t * (2.0 - t),
            Easing::Step => 0.0,
        };
        Blend { from: next - 1, to: next, share: eased }
    }
}
