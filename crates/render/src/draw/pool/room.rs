//! What both rooms have: a floor, four walls, a ceiling and the lights that hang from it.

use glam::Vec3;

use super::mesh_builder::{Finish, MeshBuilder};
use super::table::FLOOR;

/// The distance from the table's middle to each wall, in meters.
pub const REACH: f32 = 4.0;
/// The distance from the floor to the ceiling, in meters.
pub const HEIGHT: f32 = 3.2;
/// The lamps' height above the cloth, in meters.
pub const LAMP_HEIGHT: f32 = 1.05;
/// Where the lamps hang along the table, as shares of half its length.
pub const LAMP_PLACES: [f32; 3] = [-0.68, 0.0, 0.68];

/// `floor` and `walls` are each a color and a finish. `furnish` is given each wall's number, from the foot of the table
/// counterclockwise, in a frame that has its origin at the wall's foot and -y into the room.
pub fn shell(
    builder: &mut MeshBuilder,
    [floor, walls]: [(u32, Finish); 2],
    furnish: impl Fn(&mut MeshBuilder, u8),
) {
    for wall in 0..4 {
        builder.at([0.0, 0.0, FLOOR], 90.0 * f32::from(wall), |builder| {
            builder.at([0.0, REACH, 0.0], 0.0, |builder| {
                furnish(builder, wall);
                builder.paint(walls.0, walls.1).sheet([0.0, 0.0, HEIGHT / 2.0], [2.0 * REACH, HEIGHT]);
            });
        });
    }
    let [x, y] = [Vec3::X, Vec3::Y].map(|axis| axis * REACH);
    builder.paint(floor.0, floor.1).panel([0.0, 0.0, FLOOR], x, y);
    builder.paint(0x5c544b, Finish::Matte).panel([0.0, 0.0, FLOOR + HEIGHT], y, x);
}

/// Three enameled shades on a brass bar.
pub fn pendants(builder: &mut MeshBuilder, half_length: f32, enamel: u32) {
    let (bar, ceiling) = (LAMP_HEIGHT + 0.24, FLOOR + HEIGHT);
    for y in LAMP_PLACES.map(|share| share * half_length) {
        let base = [0.0, y, LAMP_HEIGHT];
        let shade = [[0.175, -0.02], [0.165, 0.01], [0.125, 0.075], [0.06, 0.12], [0.03, 0.13]];
        builder.paint(enamel, Finish::Lacquer).lathe(base, 28, &shade);
        builder.glowing(0xffe6bd, 2.5).lathe(base, 28, &[[0.0, 0.06], [0.12, 0.05], [0.175, -0.02]]);
        builder.paint(0xd9ae62, Finish::Metal).lathe(
            base,
            12,
            &[[0.032, 0.125], [0.028, 0.17], [0.008, 0.18], [0.008, 0.24]],
        );
    }
    builder.block([0.0, 0.0, bar], [0.026, 1.5 * half_length, 0.026], 0.012);
    for y in [-0.4, 0.4] {
        builder.lathe([0.0, y * half_length, 0.0], 8, &[[0.006, bar], [0.006, ceiling]]);
    }
}
