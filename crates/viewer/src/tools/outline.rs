//! Wire outlines of the shapes that emitters and colliders share, read from their tables.

use std::f64::consts::TAU;

use glam::{DMat3, DVec3, EulerRot};
use serde_json::Value;
use teem::BoundingBox;

const CIRCLE_SEGMENTS: u32 = 48;

/// A list of three numbers.
pub fn vector(value: &Value) -> Option<DVec3> {
    Some(DVec3::new(value[0].as_f64()?, value[1].as_f64()?, value[2].as_f64()?))
}

/// A closed line around the unit `normal`.
pub fn circle(center: DVec3, normal: DVec3, radius: f64) -> Vec<DVec3> {
    let (across, along) = normal.any_orthonormal_pair();
    let point = |index| {
        let (sine, cosine) = (TAU * f64::from(index) / f64::from(CIRCLE_SEGMENTS)).sin_cos();
        center + (across * cosine + along * sine) * radius
    };
    (0..=CIRCLE_SEGMENTS).map(point).collect()
}

/// The lines that show the shape in `table`. Of an endless plane they show `patch` meters all round. A shape
/// that has no outline of its own is shown by its `bounds`.
pub fn lines(table: &Value, bounds: Option<BoundingBox>, center: DVec3, patch: f64) -> Vec<Vec<DVec3>> {
    let turn = rotation(vector(&table["rotation"]).unwrap_or_default().into());
    let axes = [turn.x_axis, turn.y_axis, turn.z_axis];
    let normal = vector(&table["normal"]).unwrap_or_default().normalize_or(DVec3::Z);
    let radius = table["radius"].as_f64().unwrap_or_default();
    let ball = |center| axes.map(|axis| circle(center, axis, radius));
    match table["shape"].as_str().unwrap_or_default() {
        "sphere" => ball(center).into(),
        "disc" => vec![circle(center, normal, radius)],
        "plane" => vec![circle(center, normal, patch)],
        "box" => {
            let half = vector(&table["size"]).unwrap_or_default() / 2.0;
            box_edges(center, [0, 1, 2].map(|axis| axes[axis] * half[axis]))
        }
        "capsule" => {
            let half = axes[2] * table["length"].as_f64().unwrap_or_default() / 2.0;
            let side = |out: DVec3| vec![center + out * radius - half, center + out * radius + half];
            let sides = [axes[0], axes[1], -axes[0], -axes[1]].map(side);
            ball(center - half).into_iter().chain(ball(center + half)).chain(sides).collect()
        }
        _ => bounds.map_or_else(Vec::new, |bounds| {
            let turn = rotation(bounds.rotation);
            box_edges(center, [0, 1, 2].map(|axis| turn.col(axis) * bounds.size[axis] / 2.0))
        }),
    }
}

/// The rotation that a scene writes as degrees about the world's x, then y, then z.
fn rotation(degrees: [f64; 3]) -> DMat3 {
    let [x, y, z] = degrees.map(f64::to_radians);
    DMat3::from_euler(EulerRot::ZYX, z, y, x)
}

/// `arms` lead from the center to three of the faces.
fn box_edges(center: DVec3, arms: [DVec3; 3]) -> Vec<Vec<DVec3>> {
    let edges_along = |axis: usize| {
        let [along, first, second] = [0, 1, 2].map(|offset| arms[(axis + offset) % 3]);
        [first + second, first - second, second - first, -first - second]
            .map(|middle| vec![center + middle - along, center + middle + along])
    };
    (0..3).flat_map(edges_along).collect()
}
