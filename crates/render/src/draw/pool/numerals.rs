//! The numbers on the balls, drawn with a pen and kept as distances from its path.

use glam::Vec2;

/// The texels along a side of one number's square.
pub const SIDE: u32 = 40;
/// The squares, one under another, from 0 up.
pub const COUNT: u32 = 16;
/// The distance that a texel's greatest value stands for, with the square from -1 to 1.
const FARTHEST: f32 = 0.5;

/// Part of an ellipse, from its center, its radii and two angles in degrees.
fn arc(center: [f32; 2], radii: [f32; 2], from: f32, to: f32) -> Vec<Vec2> {
    let heading = |step: u8| Vec2::from_angle((from + (to - from) * f32::from(step) / 14.0).to_radians());
    (0..=14).map(|step| Vec2::from(center) + heading(step) * Vec2::from(radii)).collect()
}

/// One stroke, within ±1 upward and ±0.6 across.
fn digit(value: u32) -> Vec<Vec2> {
    let line = |points: &[[f32; 2]]| points.iter().copied().map(Vec2::from).collect::<Vec<_>>();
    match value {
        0 => arc([0.0, 0.0], [0.58, 1.0], 0.0, 360.0),
        1 => line(&[[-0.35, 0.62], [0.12, 1.0], [0.12, -1.0]]),
        2 => [arc([0.0, 0.46], [0.54, 0.54], 165.0, -40.0), line(&[[-0.55, -1.0], [0.58, -1.0]])].concat(),
        3 => [arc([0.0, 0.53], [0.5, 0.47], 155.0, -95.0), arc([0.0, -0.47], [0.58, 0.53], 95.0, -160.0)]
            .concat(),
        4 => line(&[[0.3, -1.0], [0.3, 1.0], [-0.65, -0.45], [0.65, -0.45]]),
        5 => [line(&[[0.48, 1.0], [-0.38, 1.0]]), arc([-0.02, -0.36], [0.6, 0.64], 138.0, -150.0)].concat(),
        6 => [arc([0.35, -0.3], [0.93, 1.3], 90.0, 180.0), arc([0.0, -0.4], [0.58, 0.6], 180.0, 540.0)]
            .concat(),
        7 => line(&[[-0.58, 1.0], [0.58, 1.0], [-0.2, -1.0]]),
        8 => [arc([0.0, 0.54], [0.48, 0.46], -90.0, 270.0), arc([0.0, -0.46], [0.58, 0.54], 90.0, 450.0)]
            .concat(),
        _ => digit(6).into_iter().map(|point| -point).collect(),
    }
}

fn strokes(number: u32) -> Vec<Vec<Vec2>> {
    let set = |value, scale: [f32; 2], shift: [f32; 2]| {
        digit(value).into_iter().map(|point| point * Vec2::from(scale) + Vec2::from(shift)).collect()
    };
    match number {
        // A bar tells these two apart.
        6 | 9 => {
            vec![set(number, [0.48; 2], [0.0, 0.1]), vec![Vec2::new(-0.24, -0.66), Vec2::new(0.24, -0.66)]]
        }
        0..=9 => vec![set(number, [0.55; 2], [0.0; 2])],
        11 => [-0.24, 0.28].map(|x| set(1, [0.42, 0.48], [x, 0.0])).into(),
        _ => vec![set(1, [0.42, 0.48], [-0.42, 0.0]), set(number - 10, [0.42, 0.48], [0.25, 0.0])],
    }
}

/// A byte for each texel, row by row.
pub fn atlas() -> Vec<u8> {
    let square = |number| {
        let strokes = strokes(number);
        (0..SIDE * SIDE).map(move |texel| {
            let place =
                (Vec2::new((texel % SIDE) as f32, (texel / SIDE) as f32) + 0.5) * (2.0 / SIDE as f32) - 1.0;
            let to_piece = |ends: &[Vec2]| {
                let (offset, way) = (place - ends[0], ends[1] - ends[0]);
                offset.distance_squared(
                    way * (offset.dot(way) / way.length_squared().max(1e-9)).clamp(0.0, 1.0),
                )
            };
            let nearest =
                strokes.iter().flat_map(|stroke| stroke.windows(2)).map(to_piece).fold(1.0, f32::min);
            (nearest.sqrt() / FARTHEST * 255.0) as u8
        })
    };
    (0..COUNT).flat_map(square).collect()
}
