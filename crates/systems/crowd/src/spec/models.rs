//! The keys that describe how people walk.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_core::Reflect;

/// How people walk.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(rename_all = "kebab-case")]
pub enum Model {
    /// Calibrated on experiments with people, for studies. It asks for a step of 0.1 s.
    Pedestrian,
    /// The position-based crowd of Weiss and others, for animation. It asks for a step of 0.02 s, and
    /// empties a room far faster than people do.
    Weiss,
}

impl Model {
    /// The model's name, as a scene writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pedestrian => "pedestrian",
            Self::Weiss => "weiss",
        }
    }
}

/// The settings of the model `weiss`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct WeissSpec {
    /// How far off a person notices whom and what they would run into.
    #[schemars(extend("unit" = "m", "minimum" = 0, "maximum" = 50))]
    pub look_ahead: f32,
    /// Whether people only step aside for a collision that they foresee, and do not brake.
    pub avoidance: bool,
    /// How quickly a person takes on the velocity of those of their group nearby.
    #[schemars(extend("unit" = "1/s", "minimum" = 0, "maximum" = 50))]
    pub cohesion: f32,
    /// How long a person takes to return to the velocity that they would like.
    #[schemars(extend("unit" = "s", "minimum" = 0.01, "maximum" = 100))]
    pub relaxation_time: f32,
    /// The cap on a person's speed, as a multiple of the speed that they like.
    #[schemars(extend("minimum" = 1, "maximum" = 3))]
    pub max_speed_factor: f32,
    /// The cap on all that a person does by themselves. Contacts come on top.
    #[schemars(extend("unit" = "m/s²", "minimum" = 0.1, "maximum" = 1000))]
    pub max_acceleration: f32,
    /// Coulomb's coefficient between bodies that stick. Sliding has half of it.
    #[schemars(extend("minimum" = 0, "maximum" = 1))]
    pub friction: f32,
    /// Jacobi passes over the contacts in each step.
    #[schemars(extend("minimum" = 1, "maximum" = 50))]
    pub iterations: u32,
}

impl Default for WeissSpec {
    fn default() -> Self {
        Self {
            look_ahead: 2.4,
            avoidance: false,
            cohesion: 0.0,
            relaxation_time: 0.5,
            max_speed_factor: 1.2,
            max_acceleration: 8.0,
            friction: 0.21,
            iterations: 6,
        }
    }
}

/// The settings of the model `pedestrian`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct PedestrianSpec {
    /// How closely people follow one another.
    pub preset: Preset,
}

/// How closely pedestrians follow one another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// As in laboratory experiments: about 1.9 people a second through each meter of a door.
    #[default]
    Measured,
    /// As in design: the SFPE's flows through doors and down stairs, which are under the IMO's ceiling.
    Cautious,
}
