//! How sprites are drawn: the keys that pass from a scene to the renderer as they are.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Reflect;
use crate::params::Interval;

/// Flat pictures that face the camera.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct Sprites {
    /// The shape of each.
    pub sprite: Shape,
    /// From 0, where particles cover what is behind them, to 1, where they only add light.
    #[schemars(extend("minimum" = 0, "maximum" = 1))]
    pub glow: f32,
    /// Each is drawn out along the path that it covers in this time.
    #[schemars(extend("unit" = "s", "minimum" = 0, "maximum" = 10))]
    pub stretch: f32,
    /// How far opacity falls as that streak grows. At 1 a streak shows as much as the particle at rest
    /// would, as in a photograph.
    #[schemars(extend("minimum" = 0, "maximum" = 1))]
    pub blur: f32,
    /// How fast each turns, from a random start. Without it, each stays upright.
    #[schemars(extend("unit" = "degrees/s", "minimum" = -100_000, "maximum" = 100_000))]
    pub spin: Option<Interval>,
    /// Whether they are blended from far to near, among those of other systems. Fine spray looks the same
    /// without, and draws faster.
    pub sorted: bool,
    /// A picture in place of `sprite`.
    pub texture: Option<Texture>,
}

impl Default for Sprites {
    fn default() -> Self {
        Self {
            sprite: Shape::Disc,
            glow: 0.0,
            stretch: 0.02,
            blur: 0.0,
            spin: None,
            sorted: true,
            texture: None,
        }
    }
}

impl Sprites {
    /// The slowest and the fastest spin in radians a second, if they turn.
    pub fn spin_rates(&self) -> Option<glam::Vec2> {
        self.spin.map(|spin| spin.0.map(f32::to_radians).into())
    }
}

/// A sprite that needs no file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    /// Soft at its edge.
    Disc,
    /// A thin circle.
    Ring,
    /// With five points.
    Star,
    /// A glint with four rays, which reach three times the radius.
    Spark,
}

/// A picture, or a flipbook of them. The particle's color multiplies it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct Texture {
    /// A PNG or JPEG file. A frame's longer side spans the particle's diameter.
    pub file: String,
    /// A flipbook's columns and rows. It is read as a page of text is.
    #[serde(default = "one_frame")]
    #[schemars(extend("minimum" = 1, "maximum" = 256))]
    pub frames: [u32; 2],
    /// A flipbook loops at this rate. Without it, it plays once over each particle's life.
    #[schemars(extend("unit" = "1/s", "exclusiveMinimum" = 0, "maximum" = 10_000))]
    pub fps: Option<f32>,
}

fn one_frame() -> [u32; 2] {
    [1, 1]
}

/// A line along the path that a particle has taken.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct Trail {
    /// What it is like.
    pub form: TrailForm,
    /// How far back it reaches.
    #[schemars(extend("unit" = "s", "minimum" = 0, "maximum" = 1000))]
    pub length: f32,
    /// Multiplies the particle's diameter.
    #[schemars(extend("minimum" = 0, "maximum" = 1000))]
    pub width: f32,
    /// Multiplies the particle's opacity.
    #[schemars(extend("minimum" = 0, "maximum" = 1))]
    pub opacity: f32,
    /// One particle in this many has a trail.
    #[schemars(extend("minimum" = 1, "maximum" = 1_000_000))]
    pub every: u32,
    /// The straight pieces that it is made of.
    #[schemars(extend("minimum" = 2, "maximum" = Trail::MOST_SEGMENTS))]
    pub segments: u32,
}

impl Trail {
    /// The most segments that a trail can have.
    pub const MOST_SEGMENTS: usize = 64;
}

impl Default for Trail {
    fn default() -> Self {
        Self { form: TrailForm::Streak, length: 0.5, width: 1.0, opacity: 1.0, every: 1, segments: 12 }
    }
}

/// What a trail is like.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(rename_all = "kebab-case")]
pub enum TrailForm {
    /// Soft, and tapering to its end.
    Streak,
    /// A flat band of even width, which twists as the path turns.
    Ribbon,
}
