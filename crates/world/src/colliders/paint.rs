//! Brush strokes on a plane, as a solid that reaches through the scene's whole depth.

use std::sync::Arc;

use teem_compute::lane::{Float, Lane, Vec3, when_set};
use teem_core::params::up;

use super::{DistanceField, FAR_AWAY, Nearest, Plane};

#[derive(Clone)]
pub(super) struct Paint {
    pub plane: Plane,
    pub field: Arc<DistanceField>,
    pub nudge: f32,
    pub max_rebound: f32,
}

impl PartialEq for Paint {
    fn eq(&self, other: &Self) -> bool {
        self.plane == other.plane && Arc::ptr_eq(&self.field, &other.field)
    }
}

impl Paint {
    /// The surface nearest to `offset`.
    #[inline(always)]
    pub fn nearest<L: Lane>(&self, offset: Vec3<L>) -> Nearest<L> {
        let nothing = Nearest { distance: Float::splat(FAR_AWAY), normal: Vec3::splat(up()) };
        when_set(
            !self.field.is_blank(),
            nothing,
            #[inline(always)]
            || {
                let flat = self.field.nearest(self.flatten(offset));
                Nearest { normal: self.unflatten(flat.normal), ..flat }
            },
        )
    }

    /// A vector's part in the plane, as x and y.
    #[inline(always)]
    pub fn flatten<L: Lane>(&self, Vec3 { x, y, z }: Vec3<L>) -> Vec3<L> {
        let zero = Float::splat(0.0);
        match self.plane {
            Plane::Xy => Vec3::new(x, y, zero),
            Plane::Xz => Vec3::new(x, z, zero),
            Plane::Yz => Vec3::new(y, z, zero),
        }
    }

    /// The inverse of [`flatten`](Self::flatten).
    #[inline(always)]
    pub fn unflatten<L: Lane>(&self, Vec3 { x, y, z: zero }: Vec3<L>) -> Vec3<L> {
        match self.plane {
            Plane::Xy => Vec3::new(x, y, zero),
            Plane::Xz => Vec3::new(x, zero, y),
            Plane::Yz => Vec3::new(zero, x, y),
        }
    }
}
