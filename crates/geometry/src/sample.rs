//! Random points on a surface, equally dense everywhere.
//!
//! A point is a triangle and weights of its corners, so it stays on its spot of the skin in every pose.
//! It is a hash of a seed and an id, so no point depends on which others are drawn.

use std::ops::{Add, Mul};

use crate::mesh::area_normal;
use crate::{Pose, Topology};

/// Draws points by area, as the areas are in one pose.
#[derive(Clone, Debug)]
pub struct Sampler {
    /// The total area of the triangles up to and including each one, in m².
    cumulative_area: Vec<f64>,
}

/// A point on a triangle of a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfacePoint {
    /// An index into the topology's triangles.
    pub triangle: u32,
    /// The barycentric weights of the triangle's corners. They sum to one.
    pub weights: [f32; 3],
}

impl Sampler {
    /// Returns `None` for a surface without area.
    pub fn new(topology: &Topology, pose: &Pose) -> Option<Self> {
        let mut total = 0.0;
        let add = |triangle: &[u32; 3]| {
            total +=
                area_normal(triangle.map(|corner| pose.positions[corner as usize])).as_dvec3().length() / 2.0;
            total
        };
        let cumulative_area = topology.triangles.iter().map(add).collect();
        (total > 0.0 && total.is_finite()).then_some(Self { cumulative_area })
    }

    /// The area of the whole surface, in m².
    pub fn area(&self) -> f64 {
        self.cumulative_area[self.cumulative_area.len() - 1]
    }

    /// The point that belongs to this seed and id.
    pub fn point(&self, seed: u64, id: u64) -> SurfacePoint {
        let hash = xxhash_rust::xxh3::xxh3_128_with_seed(&id.to_le_bytes(), seed);
        let unit =
            |from: u32, bits: u32| ((hash >> from) as u64 % (1 << bits)) as f64 / (1_u64 << bits) as f64;
        let share = unit(0, 48) * self.area();
        let triangle = self.cumulative_area.partition_point(|area| *area <= share) as u32;
        // The half of the unit square that lies outside the triangle is turned over into it.
        let (u, v) = (unit(64, 23) as f32, unit(96, 23) as f32);
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        SurfacePoint { triangle, weights: [1.0 - u - v, u, v] }
    }
}

impl SurfacePoint {
    /// The value here of something that each vertex has: a pose's positions or normals, or the UVs.
    pub fn interpolate<T>(&self, topology: &Topology, values: &[T]) -> T
    where
        T: Copy + Add<Output = T> + Mul<f32, Output = T>,
    {
        let [a, b, c] = topology.triangles[self.triangle as usize].map(|corner| values[corner as usize]);
        a * self.weights[0] + b * self.weights[1] + c * self.weights[2]
    }
}
