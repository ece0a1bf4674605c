//! Models that are only there to be seen.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_core::params::{Color, Interval, Point};
use teem_core::{Error, Reflect, Result};
use teem_geometry::ModelSpec;
use teem_world::colliders::SolidMaterial;

/// A model in its place. Nothing collides with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct PlacedModel {
    /// Which model.
    #[serde(flatten)]
    pub source: ModelSpec,
    /// The sides of the model `block`, a box that with a `rock` surface makes cliffs and boulders.
    #[schemars(extend("unit" = "m", "minimum" = 0.0001))]
    pub size: Option<[f32; 3]>,
    /// Where its origin is, or the middle of its copies.
    #[serde(default)]
    #[schemars(extend("unit" = "m"))]
    pub position: Point,
    /// About x, then y, then z. Copies and a system's elements go ahead along what is +x after this.
    #[serde(default)]
    #[schemars(extend("unit" = "degrees"))]
    pub rotation: [f32; 3],
    /// Repaints a built-in model's shirt or bodywork, and multiplies all the colors of any other.
    pub color: Option<Color>,
    /// The rest of how it is drawn.
    #[serde(flatten)]
    pub look: SolidMaterial,
    /// Many of it, in place of one.
    pub copies: Option<Copies>,
    /// The name of a system whose elements are drawn as this model, in their own colors.
    pub system: Option<String>,
    /// Whether each of those is centered on its element, with its longest side as the element's diameter.
    #[serde(default)]
    pub sized: bool,
}

impl PlacedModel {
    /// The name of the model that is made to `size`.
    const BLOCK: &str = "block";

    /// Its sides in meters, if it is a block.
    pub fn block(&self) -> Option<glam::Vec3> {
        let size = || self.size.map_or(glam::Vec3::ONE, Into::into) * self.source.scale;
        (self.source.model == Self::BLOCK).then(size)
    }

    pub(super) fn validate(&self, systems: &[&str]) -> Result<()> {
        let refuse = |key, cause: &str, remedy: &str| Err(Error::input(cause, remedy).under(key));
        let ModelSpec { up, height, clip, .. } = &self.source;
        let given = [("up", up.is_some()), ("height", height.is_some()), ("clip", clip.is_some())];
        match (self.block(), given.iter().find(|(_, is_given)| *is_given)) {
            (None, _) if self.size.is_some() => {
                return refuse("size", "only the model `block` has a size", "use `scale` or `height`");
            }
            (Some(_), Some((key, _))) => {
                return refuse(key, "a block has no use for this", "leave it out, and give its `size`");
            }
            _ => {}
        }
        match &self.system {
            None if self.sized => refuse("sized", "there is no element to take a size from", "add `system`"),
            Some(_) if self.copies.is_some() => {
                refuse("system", "the model has `copies` too", "leave one of them out")
            }
            Some(name) if !systems.contains(&name.as_str()) => refuse(
                "system",
                &format!("the scene has no system `{name}`"),
                &teem_core::text::suggest(name, systems),
            ),
            _ => Ok(()),
        }
    }
}

/// Many of a model, spread evenly but not in rows over a level rectangle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct Copies {
    /// How many.
    #[schemars(extend("minimum" = 1, "maximum" = 1_000_000))]
    pub count: u32,
    /// The rectangle's sides along x and y.
    #[schemars(extend("unit" = "m", "minimum" = 0, "maximum" = 100_000))]
    pub area: [f32; 2],
    /// Multiplies each one's size.
    #[serde(default = "unscaled")]
    #[schemars(extend("minimum" = 0.001, "maximum" = 1000))]
    pub scale: Interval,
    /// How far each is turned about z.
    #[serde(default = "any_heading")]
    #[schemars(extend("unit" = "degrees", "minimum" = -360, "maximum" = 360))]
    pub heading: Interval,
    /// Each goes straight ahead this fast, and comes back in at the rectangle's other side.
    #[schemars(extend("unit" = "m/s", "minimum" = 0, "maximum" = 1000))]
    pub speed: Option<Interval>,
    /// Each takes one of these as its `color`.
    #[serde(default)]
    pub colors: Vec<Color>,
}

fn unscaled() -> Interval {
    Interval::exactly(1.0)
}

fn any_heading() -> Interval {
    Interval([0.0, 360.0])
}
