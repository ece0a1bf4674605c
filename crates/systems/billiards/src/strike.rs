//! The cue against the ball, after Alciatore's technical proofs: an instant, elastic blow at one point.

use glam::{DVec2, DVec3};
use teem_core::{Error, Result};

use crate::{Ball, Kinematics};

/// The mass of the stick, in kilograms.
const STICK_MASS: f64 = 0.567;
/// The mass in kilograms of the part of the shaft that an off-center hit pushes aside, which is what squirts the ball.
const END_MASS: f64 = Ball::STANDARD.mass / 30.0;
/// The limit on the stick's speed, in m/s: a hundred times a hard break.
const TOP_SPEED: f64 = 1000.0;

/// One stroke of the cue.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Strike {
    /// The stick's speed in meters a second, up to 1000. A center hit sends the ball off 1.54 times as fast.
    pub speed: f64,
    /// The stick's heading, in degrees counterclockwise from +x.
    pub direction: f64,
    /// How far left of the ball's center the tip meets it, seen along the stick, as a share of the radius.
    pub side: f64,
    /// How far above the center, likewise. Above gives follow and below gives draw.
    pub vertical: f64,
    /// How far the butt is raised, in degrees from 0 to 90.
    pub elevation: f64,
}

impl Strike {
    /// A level stroke through the ball's center.
    pub fn new(speed: f64, direction: f64) -> Self {
        Self { speed, direction, ..Self::default() }
    }

    /// With the tip off center.
    pub fn with_tip(self, side: f64, vertical: f64) -> Self {
        Self { side, vertical, ..self }
    }

    /// With the butt raised.
    pub fn with_elevation(self, elevation: f64) -> Self {
        Self { elevation, ..self }
    }
}

#[doc(hidden)]
impl Strike {
    /// Refuses an impossible strike. The error's key is the field at fault.
    pub fn check(&self) -> Result<()> {
        let Self { speed, direction, side, vertical, elevation } = *self;
        let (key, cause, remedy) = if !(0.0..=TOP_SPEED).contains(&speed) {
            ("speed", format!("the speed is {speed}"), "give 0 to 1000 meters a second")
        } else if !direction.is_finite() {
            ("direction", format!("the direction is {direction}"), "give degrees from +x")
        } else if !(0.0..=1.0).contains(&(side * side + vertical * vertical)) {
            let cause = format!("the tip misses the ball with side {side} and vertical {vertical}");
            let key = if vertical.abs() > side.abs() { "vertical" } else { "side" };
            (key, cause, "both are shares of the radius, so keep side² + vertical² within 1")
        } else if !(0.0..=90.0).contains(&elevation) {
            ("elevation", format!("the elevation is {elevation}"), "give 0 to 90 degrees")
        } else {
            return Ok(());
        };
        Err(Error::input(cause, remedy).under(key))
    }

    /// Unit vectors: along the stick toward its tip, to its left, and up across it.
    pub fn axes(&self) -> [DVec3; 3] {
        let heading = DVec2::from_angle((self.direction % 360.0).to_radians());
        let (sine, cosine) = libm::sincos(self.elevation.to_radians());
        [(heading * cosine).extend(-sine), heading.perp().extend(0.0), (heading * sine).extend(cosine)]
    }

    /// The tangent of the angle by which the ball leaves to the left of the stick's heading.
    pub fn squirt(&self, ball: &Ball) -> f64 {
        let square = 1.0 - self.side * self.side;
        -2.5 * self.side * square.sqrt() / (1.0 + ball.mass / END_MASS + 2.5 * square)
    }

    /// The ball just after the blow. The slate takes the downward part, so nothing jumps.
    pub fn launch(&self, position: DVec2, ball: &Ball) -> Kinematics {
        let [along, left, up] = self.axes();
        let offset = self.side * self.side + self.vertical * self.vertical;
        let speed = 2.0 * self.speed / (1.0 + ball.mass / STICK_MASS + 2.5 * offset);
        let squirt = DVec2::new(1.0, self.squirt(ball)).normalize();
        Kinematics {
            position,
            velocity: squirt.rotate(along.truncate()) * speed,
            spin: (left * self.vertical - up * self.side) * (2.5 * speed / ball.radius),
        }
    }
}
