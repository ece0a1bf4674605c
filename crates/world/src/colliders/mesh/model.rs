//! A model as a collider uses it: its triangles in the order of a hierarchy's leaves, and its pose in each step.

use std::sync::Arc;

use teem_compute::lane::{Float, HostLane, Scalar, Vec3};
use teem_geometry::{Loaded, Pose};

use super::bvh::{Bvh, Leaf};
use super::partition::Partition;
use super::queries;
use super::solidity::{Solidity, classify};

/// A mesh with more triangles is taken to be open, which spares it the time to find its closed pieces.
const MAX_CLASSIFIED: usize = 250_000;

/// A triangle is buried if a point this share of the model's size in front of it is inside.
const BURIAL_DEPTH: f32 = 1e-4;

pub(in crate::colliders) struct CollisionModel {
    /// The model, if it plays a clip.
    animation: Option<Loaded>,
    pub(super) triangles: Vec<[u32; 3]>,
    splits: Vec<u32>,
    solidities: Vec<Solidity>,
    /// The hierarchy at the start of the clip.
    still: Arc<Bvh>,
}

/// A model during one step.
#[derive(Clone)]
pub(super) struct PosedModel {
    pub hierarchy: Arc<Bvh>,
    /// If it plays a clip: the time at the end of the step in seconds, and its pose then.
    pub pose: Option<(f64, Arc<Pose>)>,
    /// The greatest speed of any vertex, in m/s.
    pub speed: f32,
}

impl CollisionModel {
    pub fn new(loaded: Loaded, is_animated: bool) -> Self {
        let (given, positions) = (loaded.model.topology().triangles, loaded.pose(0.0).positions);
        let corners = |triangle: [u32; 3]| triangle.map(|vertex| positions[vertex as usize]);
        let Partition { order, splits } = Partition::new(given.iter().copied().map(corners));
        let mut triangles = Vec::from_iter(order.into_iter().map(|index| given[index]));
        let mut solidities = match triangles.len() <= MAX_CLASSIFIED {
            true => classify(&positions, &mut triangles),
            false => vec![Solidity::Sheet; triangles.len()],
        };
        let build = |solidities: &[Solidity]| {
            let leaf = |index| Leaf {
                corners: corners(triangles[index]),
                before: None,
                solidity: solidities[index],
            };
            Bvh::new(&splits, leaf, 0.0)
        };
        let mut still = build(&solidities);
        let depth = BURIAL_DEPTH * still.bounds.size().length();
        for (solidity, [a, b, c]) in solidities.iter_mut().zip(triangles.iter().copied().map(corners)) {
            let in_front = (a + b + c) / 3.0 + (b - a).cross(c - a).normalize_or_zero() * depth;
            let encloses = || queries::encloses(&still, Vec3::splat(in_front), Float::splat(0.0));
            if *solidity == Solidity::Exposed && Scalar::bitmask(encloses()) != 0 {
                *solidity = Solidity::Buried;
            }
        }
        if solidities.contains(&Solidity::Buried) {
            still = build(&solidities);
        }
        let plays = is_animated && loaded.clip.is_some_and(|clip| loaded.model.clips[clip].duration > 0.0);
        Self { animation: plays.then_some(loaded), triangles, splits, solidities, still: still.into() }
    }

    /// The model in the step of `dt` seconds between two `times`. `previous` only spares it a pose.
    pub(super) fn posed(&self, times: [f64; 2], dt: f32, previous: Option<&PosedModel>) -> PosedModel {
        let Some(animation) = &self.animation else {
            return PosedModel { hierarchy: self.still.clone(), pose: None, speed: 0.0 };
        };
        let [before, now] = times.map(|time| match previous.and_then(|previous| previous.pose.as_ref()) {
            Some((known, pose)) if *known == time => pose.clone(),
            _ => Arc::new(animation.pose(time)),
        });
        let leaf = |index: usize| {
            let corners = |pose: &Pose| self.triangles[index].map(|vertex| pose.positions[vertex as usize]);
            Leaf { corners: corners(&now), before: Some(corners(&before)), solidity: self.solidities[index] }
        };
        let moves = before.positions.iter().zip(&now.positions).map(|(from, to)| from.distance_squared(*to));
        PosedModel {
            hierarchy: Bvh::new(&self.splits, leaf, dt).into(),
            speed: moves.fold(0.0, f32::max).sqrt() / dt,
            pose: Some((times[1], now)),
        }
    }
}
