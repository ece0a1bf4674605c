//! A quantity that differs from person to person.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// A normal distribution is cut off at this many deviations.
const CUTOFF: f32 = 2.5;

/// How a quantity is distributed over a group.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Spread {
    /// The same for all.
    Exactly(f32),
    /// Even between two ends.
    Uniform([f32; 2]),
    /// Normal, cut off at 2.5 deviations.
    Normal {
        /// The middle.
        mean: f32,
        /// The standard deviation.
        sd: f32,
    },
}

impl Spread {
    /// The least and the greatest value, for a quantity that cannot be under `floor`.
    pub(crate) fn ends(self, floor: f32) -> [f32; 2] {
        match self {
            Self::Exactly(value) => [value; 2],
            Self::Uniform(ends) => ends,
            Self::Normal { mean, sd } => {
                // Cutting both tails alike keeps the mean.
                let reach = (CUTOFF * sd).min(mean - floor).max(0.0);
                [mean - reach, mean + reach]
            }
        }
    }

    pub(crate) fn mean(self) -> f32 {
        let [low, high] = self.ends(0.0);
        low.midpoint(high)
    }

    /// One person's value, from a source of numbers that are uniform from zero to one.
    pub(crate) fn draw(self, floor: f32, mut unit: impl FnMut() -> f32) -> f32 {
        let [low, high] = self.ends(floor);
        loop {
            let value = low + (high - low) * unit();
            match self {
                Self::Normal { mean, sd } if sd > 0.0 => {
                    let deviations = (value - mean) / sd;
                    if unit() < libm::expf(-0.5 * deviations * deviations) {
                        return value;
                    }
                }
                _ => return value,
            }
        }
    }
}

impl JsonSchema for Spread {
    fn schema_name() -> Cow<'static, str> {
        "Spread".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "format": "spread" })
    }
}
