//! A pinhole camera in world coordinates.

use glam::{DVec3, Vec2};

/// Where a picture is taken from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The camera's position, in meters.
    pub eye: DVec3,
    /// The point in the middle of the picture, in meters.
    pub target: DVec3,
    /// A direction that is upward in the picture.
    pub up: DVec3,
    /// The angle from the bottom of the picture to the top, in degrees.
    pub field_of_view: f32,
}

impl Camera {
    /// Makes a camera that is held level. Looking straight down, it has +y at the top.
    pub fn new(eye: DVec3, target: DVec3, field_of_view: f32) -> Self {
        Self { eye, target, up: DVec3::Z, field_of_view }
    }

    /// The unit vectors to the right, up and forward.
    pub fn axes(&self) -> [DVec3; 3] {
        let forward = (self.target - self.eye).normalize_or(DVec3::Y);
        let right = forward.cross(self.up).normalize_or(DVec3::X);
        [right, right.cross(forward), forward]
    }

    /// Half the picture's height at a depth of one.
    #[doc(hidden)]
    pub fn slope(&self) -> f64 {
        (f64::from(self.field_of_view).to_radians() / 2.0).tan()
    }

    /// Where a point is in a picture of `size`, in pixels from its top left corner, unless it is behind.
    pub fn project(&self, point: DVec3, size: Vec2) -> Option<Vec2> {
        let [right, up, depth] = self.axes().map(|axis| axis.dot(point - self.eye));
        let scale = f64::from(size.y) / (2.0 * self.slope() * depth);
        (depth > 0.0).then(|| size / 2.0 + Vec2::new((right * scale) as f32, (-up * scale) as f32))
    }

    /// The unit vector from the eye through a pixel. It is the inverse of [`project`](Self::project).
    pub fn ray(&self, pixel: Vec2, size: Vec2) -> DVec3 {
        let [right, up, forward] = self.axes();
        let offset = ((2.0 * pixel - size) / size.y).as_dvec2() * self.slope();
        (forward + right * offset.x - up * offset.y).normalize_or(forward)
    }
}
