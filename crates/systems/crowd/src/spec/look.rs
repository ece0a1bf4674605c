//! The keys that describe how a crowd's surroundings are drawn.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_core::Reflect;
use teem_core::params::Color;

/// How a crowd's surroundings are drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct SiteStyle {
    /// Whether a flag stands at each goal.
    pub show_goals: bool,
    /// Whether the floor shows the neighbor grid's cells, as a checkerboard.
    pub show_grid: bool,
    /// Floors and people above this height are not drawn.
    #[schemars(extend("unit" = "m"))]
    pub hide_above: Option<f64>,
    /// Where walls are cut off in the picture, so that people can be seen.
    #[schemars(extend("unit" = "m", "minimum" = 0.01, "maximum" = 100))]
    pub wall_height: f32,
    /// Of what is walked on.
    pub floor_color: Color,
    /// Of walls.
    pub wall_color: Color,
    /// Of the polygons among `walls`.
    pub obstacle_color: Color,
}

impl Default for SiteStyle {
    fn default() -> Self {
        Self {
            show_goals: true,
            show_grid: false,
            hide_above: None,
            wall_height: 1.2,
            floor_color: Color::hex(0xC9_C5BD),
            wall_color: Color::hex(0xF2_F0EC),
            obstacle_color: Color::hex(0xB9_9468),
        }
    }
}

impl SiteStyle {
    /// Whether what stands at this height is drawn.
    pub fn shows(&self, height: f64) -> bool {
        self.hide_above.is_none_or(|limit| height <= limit)
    }
}
