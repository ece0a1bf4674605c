//! The box around a site, for the camera and for shadows.

use glam::Vec3;
use teem_core::Origin;
use teem_core::bounds::Bounds;

use super::Site;

impl Site {
    /// The box around every floor, in meters from `origin`.
    pub fn extent(&self, origin: Origin) -> Bounds {
        let corners = self.floors.iter().enumerate().flat_map(|(number, floor)| {
            let rect = self.bounds(number);
            [rect.min(), rect.max()].map(|corner| origin.local([corner.x, corner.y, floor.elevation]))
        });
        Bounds::around(corners).unwrap_or(Bounds::centered(Vec3::ZERO, Vec3::ONE))
    }
}
