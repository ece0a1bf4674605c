//! The keys that describe where a crowd walks.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_core::Reflect;
use teem_geometry::plan::PlanOptions;

use super::ShapeKind;

/// One level of a building, or open ground.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct FloorSpec {
    /// The walkable area: WKT, or a WKT, GeoJSON or DXF file. Without it the ground is open.
    #[schemars(extend("structural" = true))]
    pub plan: Option<String>,
    /// How to read that.
    #[serde(flatten)]
    pub reading: PlanOptions,
    /// The floor's height.
    #[schemars(extend("unit" = "m", "structural" = true))]
    pub elevation: f64,
    /// Where people leave: polygons or lines as WKT, each under a name of your choice.
    #[schemars(extend("structural" = true))]
    pub exits: IndexMap<String, String>,
    /// Obstacles besides those of the plan: polygons or lines as WKT, each under a name of your choice.
    pub walls: IndexMap<String, String>,
    /// Where a report counts people: lines as WKT, each under a name of your choice.
    pub lines: IndexMap<String, String>,
}

impl FloorSpec {
    /// Its tables of shapes, each with its key and the kind of shape that it takes.
    pub(crate) fn shapes(&self) -> [(&'static str, &IndexMap<String, String>, ShapeKind); 3] {
        [
            ("exits", &self.exits, ShapeKind::Either),
            ("walls", &self.walls, ShapeKind::Either),
            ("lines", &self.lines, ShapeKind::Line),
        ]
    }
}

/// A point to walk to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct GoalSpec {
    /// Where it is.
    #[schemars(extend("unit" = "m"))]
    pub position: [f64; 2],
    /// Whoever comes this near has reached it.
    #[serde(default = "default_goal_radius")]
    #[schemars(extend("unit" = "m", "minimum" = 0, "maximum" = 10_000))]
    pub radius: f64,
    /// The floor that it is on. The default is the first.
    pub floor: Option<String>,
}

fn default_goal_radius() -> f64 {
    0.5
}

/// A straight flight. It takes its footprint out of both floors, so it may stand within a plan or beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct StairSpec {
    /// The floor at its bottom.
    #[schemars(extend("structural" = true))]
    pub lower: String,
    /// The floor at its top.
    #[schemars(extend("structural" = true))]
    pub upper: String,
    /// The middle of its lowest edge.
    #[schemars(extend("unit" = "m", "structural" = true))]
    pub bottom: [f64; 2],
    /// The middle of its highest edge.
    #[schemars(extend("unit" = "m", "structural" = true))]
    pub top: [f64; 2],
    /// Between its sides.
    #[serde(default = "default_width")]
    #[schemars(extend("unit" = "m", "minimum" = 0.3, "maximum" = 1000, "structural" = true))]
    pub width: f64,
    /// Along the slope, for someone who walks 1.34 m/s on the level. Others keep in proportion, and nobody is
    /// faster than on the level.
    #[serde(default = "default_speed_up")]
    #[schemars(extend("unit" = "m/s", "minimum" = 0.01, "maximum" = 10))]
    pub speed_up: f32,
    /// The same, downward.
    #[serde(default = "default_speed_down")]
    #[schemars(extend("unit" = "m/s", "minimum" = 0.01, "maximum" = 10))]
    pub speed_down: f32,
}

fn default_width() -> f64 {
    1.2
}

fn default_speed_up() -> f32 {
    0.7
}

fn default_speed_down() -> f32 {
    0.8
}

/// An area that slows people.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct ZoneSpec {
    /// Polygons, as WKT or a file.
    pub area: String,
    /// What speeds are multiplied by. Where zones overlap, the least holds.
    #[schemars(extend("minimum" = 0.01, "maximum" = 1))]
    pub speed_factor: f32,
    /// The floor that it is on. The default is the first.
    pub floor: Option<String>,
}

/// A wall that is there only at times. People take another way while it is shut; those who have none wait
/// at a door that will open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct DoorSpec {
    /// A line across the opening, as WKT.
    pub line: String,
    /// When it opens.
    #[schemars(extend("unit" = "s", "minimum" = 0, "maximum" = 1_000_000))]
    pub opens: Option<f64>,
    /// When it closes, which may be before it opens.
    #[schemars(extend("unit" = "s", "minimum" = 0, "maximum" = 1_000_000))]
    pub closes: Option<f64>,
    /// The floor that it is on. The default is the first.
    pub floor: Option<String>,
}

impl DoorSpec {
    /// Whether it is a wall at this time.
    pub fn is_shut(&self, time: f64) -> bool {
        match (self.opens, self.closes) {
            (Some(opens), Some(closes)) if closes < opens => (closes..opens).contains(&time),
            (opens, closes) => {
                opens.is_some_and(|opens| time < opens) || closes.is_some_and(|closes| time >= closes)
            }
        }
    }
}
