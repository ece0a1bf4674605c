//! Readies a model for drawing: poses over its clip, and coarser levels of detail.

use teem_geometry::{Loaded, Pose, Topology};

use super::MeshData;

const POSES_A_SECOND: f32 = 48.0;
/// The most vertices in all of a mesh's poses. They take 16 bytes each on the GPU.
const MOST_POSED: usize = 4 << 20;
/// The number of triangles in each coarser level of detail.
const BUDGETS: [usize; 6] = [20_000, 5000, 1200, 360, 120, 44];

impl MeshData {
    /// Samples a model's poses. If it is to be repainted, its paint is made white, for the scene's color to multiply.
    pub fn baked(loaded: &Loaded, is_repainted: bool) -> Self {
        let (model, topology) = (&loaded.model, loaded.model.topology());
        let mut materials = model.materials.clone();
        for material in materials.iter_mut().filter(|material| is_repainted && material.is_paint) {
            material.base_color[..3].fill(1.0);
        }
        let duration = loaded.clip.map_or(0.0, |clip| model.clips[clip].duration);
        let wanted = if duration > 0.0 { (duration * POSES_A_SECOND).max(16.0).ceil() as usize } else { 1 };
        let count = wanted.min(MOST_POSED / topology.uvs.len().max(1)).clamp(1, 1 << 14);
        let poses: Vec<Pose> =
            (0..count).map(|index| loaded.pose(f64::from(duration) * index as f64 / count as f64)).collect();
        Self { topology, materials, poses, duration, stride: loaded.stride() }
    }

    /// Ever coarser levels of detail, each with how far it strays, in meters.
    pub fn coarser(&self) -> Vec<(Topology, f32)> {
        let budgets = BUDGETS.iter().filter(|budget| 2 * **budget <= self.topology.triangles.len());
        let levels = budgets.map(|budget| self.topology.simplified(&self.poses[0], *budget));
        levels.filter(|(topology, _)| !topology.triangles.is_empty()).collect()
    }
}
