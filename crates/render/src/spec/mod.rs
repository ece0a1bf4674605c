//! What a scene says about its picture.

mod light;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use teem_core::params::Point;
use teem_core::{Error, Result};

pub use light::{Backdrop, LampSpec, SkySpec, SunSpec};

/// The tables of a scene that change its picture and nothing else.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
pub struct StageSpec {
    /// Where the scene is seen from.
    #[serde(default)]
    pub camera: CameraSpec,
    /// What lies behind everything, and lights it from all sides.
    pub sky: Option<SkySpec>,
    /// The light that casts shadows.
    #[serde(default)]
    pub sun: SunSpec,
    /// Lights nearby, each under a name of your choice. They cast no shadows.
    #[serde(default)]
    pub lamps: IndexMap<String, LampSpec>,
}

impl StageSpec {
    /// Refuses what the schema lets through but makes no sense.
    pub fn validate(&self) -> Result<()> {
        if let Some((name, _)) = self.lamps.get_index(LampSpec::MAX) {
            let cause = format!("a scene can have {} lamps", LampSpec::MAX);
            return Err(Error::input(cause, "remove some").under(name).under("lamps"));
        }
        Ok(())
    }
}

/// Where the scene is seen from.
#[derive(Clone, Debug, PartialEq, serde::Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CameraSpec {
    /// Where the eye is. Without it, the camera stands back far enough to frame the scene.
    #[schemars(extend("unit" = "m"))]
    pub position: Option<Point>,
    /// What it looks at and orbits around. Without it, the middle of the scene.
    #[schemars(extend("unit" = "m"))]
    pub target: Option<Point>,
    /// From the bottom of the picture to the top.
    #[schemars(extend("unit" = "degrees", "minimum" = 1, "maximum" = 150))]
    pub field_of_view: f32,
    /// Each stop doubles the light in the picture.
    #[schemars(extend("unit" = "stops", "minimum" = -16, "maximum" = 16))]
    pub exposure: f32,
    /// How strongly light that is brighter than white spreads over its surroundings.
    #[schemars(extend("minimum" = 0, "maximum" = 4))]
    pub bloom: f32,
}

impl Default for CameraSpec {
    fn default() -> Self {
        Self { position: None, target: None, field_of_view: 40.0, exposure: 0.0, bloom: 0.25 }
    }
}
