//! What a scene says about how particles look. None of it changes how they move.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_core::Result;
use teem_core::params::{Color, Point};

use crate::ParticlesSpec;

/// How particles look.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LookSpec {
    /// The base color.
    pub color: Color,
    /// Multiplies the color. Above 1, particles bloom.
    #[schemars(extend("minimum" = 0, "maximum" = 1000))]
    pub brightness: f32,
    /// How much of what lies behind it a particle's center hides.
    #[schemars(extend("minimum" = 0, "maximum" = 1))]
    pub opacity: f32,
    /// From 0, where particles cover what is behind them, to 1, where they only add light.
    #[schemars(extend("minimum" = 0, "maximum" = 1))]
    pub glow: f32,
    /// Each is drawn out along the path that it covers in this time.
    #[schemars(extend("unit" = "s", "minimum" = 0, "maximum" = 10))]
    pub stretch: f32,
    /// The time over which each appears after its birth, and the time over which it fades before its death.
    #[schemars(extend("unit" = "s", "minimum" = 0))]
    pub fade: [f32; 2],
    /// Blends in a color by where a particle is.
    pub position_tint: Option<PositionTint>,
    /// Blends in a color by how fast a particle goes.
    pub speed_tint: Option<SpeedTint>,
    /// Whitens particles as they are born and after they touch a collider.
    pub foam: Option<Foam>,
}

impl Default for LookSpec {
    fn default() -> Self {
        Self {
            color: Color::hex(0x9C_CBFF),
            brightness: 1.0,
            opacity: 0.8,
            glow: 0.0,
            stretch: 0.02,
            fade: [0.0; 2],
            position_tint: None,
            speed_tint: None,
            foam: None,
        }
    }
}

impl LookSpec {
    pub(crate) fn validate(&self, _: &ParticlesSpec) -> Result<()> {
        Ok(())
    }
}

/// Blends in a color by where a particle is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PositionTint {
    /// The color at `to` and beyond.
    pub color: Color,
    /// Where the tint begins.
    #[schemars(extend("unit" = "m"))]
    pub from: Point,
    /// Where it is complete.
    #[schemars(extend("unit" = "m"))]
    pub to: Point,
}

/// Blends in a color by how fast a particle goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SpeedTint {
    /// The color at the speed `to` and beyond.
    pub color: Color,
    /// The speed at which the tint begins.
    #[serde(default)]
    #[schemars(extend("unit" = "m/s", "minimum" = 0))]
    pub from: f32,
    /// The speed at which it is complete.
    #[schemars(extend("unit" = "m/s", "minimum" = 0))]
    pub to: f32,
}

/// Whitens particles as they are born and after they touch a collider.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Foam {
    /// The foam's.
    pub color: Color,
    /// How long the foam at the lip, where particles are born, takes to clear.
    #[schemars(extend("unit" = "s", "minimum" = 0, "maximum" = 1000))]
    pub after_birth: f32,
    /// How long the foam from a contact takes to clear.
    #[schemars(extend("unit" = "s", "minimum" = 0, "maximum" = 1000))]
    pub after_contact: f32,
}

impl Default for Foam {
    fn default() -> Self {
        Self { color: Color::hex(0xFF_FFFF), after_birth: 0.3, after_contact: 0.6 }
    }
}
