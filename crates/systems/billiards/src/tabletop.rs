//! What a pool table shows at one moment. Lengths are meters from the bed's corner, and the cloth is at
//! z = 0.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_core::Reflect;
use teem_core::params::Color;

/// A table, its balls and its surroundings.
#[derive(Clone, Debug, PartialEq)]
pub struct Tabletop {
    /// The table's shape.
    pub cut: Arc<TableShape>,
    /// How it and the room are dressed.
    pub decor: Decor,
    /// The balls on the cloth, and those that are still dropping.
    pub balls: Vec<BallPose>,
    /// The cue, if anyone is at the table.
    pub cue: Option<CuePose>,
}

/// The shape of a bed, its cushions and its pockets.
#[derive(Clone, Debug, PartialEq)]
pub struct TableShape {
    /// The bed's size between the cushions' noses.
    pub size: Vec2,
    /// The height of the cushions' noses above the cloth.
    pub nose_height: f32,
    /// The distance from a nose to the wood.
    pub cushion_depth: f32,
    /// Each cushion's nose from the wood to the wood: points, and unit vectors from there into play.
    pub noses: [Vec<[Vec2; 2]>; 6],
    /// Each hole's center and radius.
    pub holes: [(Vec2, f32); 6],
}

/// One ball as it is drawn, in meters from the corner of the bed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BallPose {
    /// 0 is the cue ball, 1 to 15 are numbered, and the rest are plain.
    pub id: u32,
    /// Its center.
    pub position: Vec3,
    /// Its rotation from the pose in which its number faces up.
    pub orientation: Quat,
    /// Its radius.
    pub radius: f32,
}

impl BallPose {
    /// The usual color of the ball with this id.
    #[doc(hidden)]
    pub fn color(id: u32) -> Color {
        const SUITS: [u32; 8] =
            [0xf7b500, 0x0b3fb5, 0xd81410, 0x4b1a8c, 0xf75c03, 0x06703a, 0x74160f, 0x0b0b0d];
        Color::hex(match id {
            0 => 0xf4efdf,
            1..=15 => SUITS[(id as usize - 1) % 8],
            _ => 0xb80f14,
        })
    }
}

/// A cue as it is drawn, in meters from the corner of the bed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CuePose {
    /// The middle of its tip.
    pub tip: Vec3,
    /// The unit vector from its butt to its tip.
    pub along: Vec3,
}

/// The keys that change a table's picture and nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct Decor {
    /// What stands around the table. The table brings its own lamps, and the scene's do not light it.
    pub room: Room,
    /// Dims the room, turns on club lights and makes the bed reflecting glass.
    pub party: bool,
    /// The cloth's color.
    pub cloth: Color,
}

impl Default for Decor {
    fn default() -> Self {
        Self { room: Room::Quiet, party: false, cloth: Color::hex(0x17794f) }
    }
}

/// A table's surroundings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(rename_all = "lowercase")]
pub enum Room {
    /// A paneled library at dusk.
    Quiet,
    /// Slot machines and neon.
    Casino,
    /// The table alone, under the scene's sky.
    None,
}
