//! What a scene says about its picture.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_core::params::Point;

/// Where the scene is seen from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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
}

impl Default for CameraSpec {
    fn default() -> Self {
        Self { position: None, target: None, field_of_view: 40.0 }
    }
}
