//! A flock as a scene states it.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_core::attributes::AttributeSpecs;
use teem_core::params::{Color, Interval, Point};
use teem_core::{Error, Reflect, Result};
use teem_expression::Expression;
use teem_expression::elements::Script;

/// These counts are limited because each bird selects its parameters from among all species, and tests every predator.
const MAX_SPECIES: usize = 15;
const MAX_PREDATORS: u64 = 1024;

/// Birds, fish or any others that steer by their neighbors. With `d` the offset to a neighbor, a bird's
/// acceleration is `cohesion * mean(d) + alignment * (mean(neighbor velocity) - v) - separation * sum(d / |d|²)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct FlockSpec {
    /// The birds that start at random in the box, besides those under `species`. The default is 1,000,
    /// or the rows of `initial`.
    #[schemars(extend("maximum" = 1_000_000_000, "structural" = true))]
    pub count: Option<u32>,
    /// A CSV file of where they start instead, with the columns `x,y[,z][,vx,vy[,vz]]`.
    #[schemars(extend("structural" = true))]
    pub initial: Option<String>,
    /// The sides of the box. Two numbers make a flock in the plane z = 0, and three one in space.
    #[schemars(extend("unit" = "m", "minimum" = 0.001, "structural" = true))]
    pub size: Vec<f32>,
    /// The center of the box.
    #[schemars(extend("unit" = "m", "structural" = true))]
    pub position: Point,
    /// What happens at the sides of the box.
    #[schemars(extend("structural" = true))]
    pub boundary: Boundary,
    /// Cohesion and alignment heed the birds of the same species within this distance.
    #[schemars(extend("unit" = "m", "minimum" = 0))]
    pub neighbor_radius: f32,
    /// Separation heeds the birds of any species within this distance, on all sides.
    #[schemars(extend("unit" = "m", "minimum" = 0))]
    pub separation_radius: f32,
    /// The whole angle within which cohesion and alignment see neighbors.
    #[schemars(extend("unit" = "degrees", "minimum" = 0, "maximum" = 360))]
    pub field_of_view: f32,
    /// The pull toward the middle of the neighbors.
    #[schemars(extend("unit" = "1/s²", "minimum" = 0))]
    pub cohesion: f32,
    /// The pull toward their mean velocity.
    #[schemars(extend("unit" = "1/s", "minimum" = 0))]
    pub alignment: f32,
    /// The push away from each that is too close.
    #[schemars(extend("unit" = "m²/s²", "minimum" = 0))]
    pub separation: f32,
    /// The strength of each bird's own, smoothly changing whim.
    #[schemars(extend("unit" = "m/s²", "minimum" = 0))]
    pub wander: f32,
    /// The least and the greatest speed.
    #[schemars(extend("unit" = "m/s", "minimum" = 0))]
    pub speed_limits: Interval,
    /// The cap on all that a bird does by itself. The scene's forces come on top.
    #[schemars(extend("unit" = "m/s²", "minimum" = 0))]
    pub max_acceleration: f32,
    /// How fast a bird can turn to look where it is going.
    #[schemars(extend("unit" = "degrees/s", "minimum" = 0))]
    pub max_turn_rate: f32,
    /// How fast that rate can change.
    #[schemars(extend("unit" = "degrees/s²", "minimum" = 0))]
    pub max_turn_acceleration: f32,
    /// How far ahead a bird sees colliders, and a boundary that steers.
    #[schemars(extend("unit" = "s", "minimum" = 0, "maximum" = 100))]
    pub look_ahead: f32,
    /// The distance at which prey notice a predator.
    #[schemars(extend("unit" = "m", "minimum" = 0))]
    pub flee_radius: f32,
    /// How hard prey flee from a predator that is upon them.
    #[schemars(extend("unit" = "m/s²", "minimum" = 0))]
    pub flee: f32,
    /// How hard predators steer toward the nearest prey.
    #[schemars(extend("unit" = "m/s²", "minimum" = 0))]
    pub chase: f32,
    /// The size at which a bird collides and is drawn: half its length or wingspan.
    #[schemars(extend("unit" = "m", "minimum" = 0))]
    pub radius: f32,
    /// What a bird's color tells.
    pub color_by: ColorBy,
    /// The color of the species, or of the least speed.
    pub color: Color,
    /// The color of the greatest speed.
    pub fast_color: Color,
    /// Wingbeats a second.
    #[schemars(extend("unit" = "1/s", "minimum" = 0, "maximum" = 1000))]
    pub flap_rate: f32,
    /// An expression for a further acceleration, which may sum over the birds within `neighbor_radius`.
    #[schemars(extend("unit" = "m/s²"))]
    pub rule: Option<Expression<Script>>,
    /// Columns of your own, each with its value at the start: a number, a vector or a color.
    #[schemars(extend("structural" = true))]
    pub attributes: AttributeSpecs,
    /// Statements that run for each bird at the start.
    #[schemars(extend("structural" = true))]
    pub on_birth: Option<Expression<Script>>,
    /// Statements that run at the end of each step.
    pub on_step: Option<Expression<Script>>,
    /// Places that draw all but the predators, each under a name of your choice.
    pub goals: IndexMap<String, Goal>,
    /// Further kinds of bird, each under a name of your choice. They start at random in the box, and
    /// their ids follow in the file's order, with the predators' last.
    #[schemars(extend("structural" = true))]
    pub species: IndexMap<String, SpeciesSpec>,
}

impl Default for FlockSpec {
    fn default() -> Self {
        Self {
            count: None,
            initial: None,
            size: vec![20.0; 2],
            position: [0.0; 3],
            boundary: Boundary::Steer,
            neighbor_radius: 1.0,
            separation_radius: 0.4,
            field_of_view: 360.0,
            cohesion: 0.5,
            alignment: 1.0,
            separation: 0.3,
            wander: 0.0,
            speed_limits: Interval([1.0, 3.0]),
            max_acceleration: 50.0,
            max_turn_rate: 720.0,
            max_turn_acceleration: 7200.0,
            look_ahead: 0.5,
            flee_radius: 3.0,
            flee: 30.0,
            chase: 10.0,
            radius: 0.1,
            color_by: ColorBy::Species,
            color: Color::hex(0x9C_CBFF),
            fast_color: Color::hex(0xFF_B45A),
            flap_rate: 6.0,
            rule: None,
            attributes: AttributeSpecs::new(),
            on_birth: None,
            on_step: None,
            goals: IndexMap::new(),
            species: IndexMap::new(),
        }
    }
}

impl FlockSpec {
    pub(crate) fn validate(&self) -> Result<()> {
        if !matches!(self.size.len(), 2 | 3) {
            let remedy = "give two numbers for a flat flock, or three for one in space";
            return Err(
                Error::input(format!("a box cannot have {} sides", self.size.len()), remedy).under("size")
            );
        }
        let refuse = |cause: String, remedy| Err(Error::input(cause, remedy).under("species"));
        if self.species.len() > MAX_SPECIES {
            return refuse(
                format!("a flock can have {MAX_SPECIES} further species"),
                "move some to another flock",
            );
        }
        let count = |predator: Option<bool>| -> u64 {
            let chosen = self
                .species
                .values()
                .filter(|species| predator.is_none_or(|wanted| species.predator == wanted));
            chosen.map(|species| u64::from(species.count)).sum()
        };
        if count(Some(true)) > MAX_PREDATORS {
            return refuse(format!("a flock can have {MAX_PREDATORS} predators"), "lower their `count`");
        }
        if count(None) > 1_000_000_000 {
            return refuse("the species have over a billion birds".to_owned(), "lower their `count`");
        }
        Ok(())
    }
}

/// What happens at the sides of a flock's box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(rename_all = "kebab-case")]
pub enum Boundary {
    /// Birds that are about to leave turn back.
    Steer,
    /// Birds leave on one side and enter on the other, and see across.
    Wrap,
    /// Nothing: the box is only where they start.
    Open,
}

/// What a bird's color tells.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(rename_all = "kebab-case")]
pub enum ColorBy {
    /// Its species.
    Species,
    /// The direction that it flies in, as a hue. Predators keep their species' color.
    Heading,
    /// Its speed, from `color` to `fast_color`.
    Speed,
}

/// A place that draws birds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct Goal {
    /// Where it is.
    #[schemars(extend("unit" = "m"))]
    pub position: Point,
    /// How hard birds steer toward it. A negative strength drives them away.
    #[schemars(extend("unit" = "m/s²"))]
    pub strength: f32,
    /// Within this distance it fades to nothing.
    #[schemars(extend("unit" = "m", "minimum" = 0))]
    pub radius: f32,
}

impl Default for Goal {
    fn default() -> Self {
        Self { position: [0.0; 3], strength: 2.0, radius: 1.0 }
    }
}

/// Another kind of bird. What it leaves out is as in the flock's own table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct SpeciesSpec {
    /// How many there are.
    #[schemars(extend("maximum" = 1_000_000_000, "structural" = true))]
    pub count: u32,
    /// Whether it chases the others, who flee from it. A flock can have 1,024 predators.
    #[serde(default)]
    #[schemars(extend("structural" = true))]
    pub predator: bool,
    /// The distance within which it heeds its own kind.
    #[schemars(extend("unit" = "m", "minimum" = 0))]
    pub neighbor_radius: Option<f32>,
    /// The distance within which it keeps away from others.
    #[schemars(extend("unit" = "m", "minimum" = 0))]
    pub separation_radius: Option<f32>,
    /// The pull toward the middle of its neighbors.
    #[schemars(extend("unit" = "1/s²", "minimum" = 0))]
    pub cohesion: Option<f32>,
    /// The pull toward their mean velocity.
    #[schemars(extend("unit" = "1/s", "minimum" = 0))]
    pub alignment: Option<f32>,
    /// The push away from each that is too close.
    #[schemars(extend("unit" = "m²/s²", "minimum" = 0))]
    pub separation: Option<f32>,
    /// Its least and greatest speed.
    #[schemars(extend("unit" = "m/s", "minimum" = 0))]
    pub speed_limits: Option<Interval>,
    /// The cap on all that it does by itself.
    #[schemars(extend("unit" = "m/s²", "minimum" = 0))]
    pub max_acceleration: Option<f32>,
    /// Half its length or wingspan.
    #[schemars(extend("unit" = "m", "minimum" = 0))]
    pub radius: Option<f32>,
    /// Its color.
    pub color: Option<Color>,
    /// Its wingbeats a second.
    #[schemars(extend("unit" = "1/s", "minimum" = 0, "maximum" = 1000))]
    pub flap_rate: Option<f32>,
}
