//! When a point on a parabola first reaches a line or a circle.
//!
//! No root is dropped for being small: what touches and closes is in contact now, and what touches and
//! parts is not. So a ball may start frozen to a cushion or to another ball.

use glam::DVec2;

/// m: a gap below this is rounding.
pub const TOUCHING: f64 = 1e-12;
/// m/s: what touches and closes more slowly than this is taken to part at this speed, so that rounding
/// makes no contact out of a ball that runs along a rail or beside another.
const CREEP: f64 = 1e-11;
/// s: Newton's method stops after a step this short, when its error is about the square of that.
const LAST_STEP: f64 = 1e-10;
/// Enough for a graze, where each step only halves the error.
const MOST_STEPS: usize = 80;

/// A point under constant acceleration, from time zero.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub position: DVec2,
    pub velocity: DVec2,
    pub acceleration: DVec2,
}

/// A rectangle along the table's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub least: DVec2,
    pub most: DVec2,
}

impl Extent {
    /// It meets nothing.
    pub const NOWHERE: Self = Self { least: DVec2::INFINITY, most: DVec2::NEG_INFINITY };

    #[inline]
    pub fn around(center: DVec2, radius: f64) -> Self {
        Self { least: center - radius, most: center + radius }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.least.x <= other.most.x)
            & (other.least.x <= self.most.x)
            & (self.least.y <= other.most.y)
            & (other.least.y <= self.most.y)
    }
}

impl Path {
    /// The same path, with time counted from `time`.
    #[inline]
    pub fn after(&self, time: f64) -> Self {
        let gain = self.acceleration * time;
        Self {
            position: self.position + (self.velocity + gain * 0.5) * time,
            velocity: self.velocity + gain,
            acceleration: self.acceleration,
        }
    }

    /// As seen from another.
    #[inline]
    pub fn relative_to(&self, other: &Self) -> Self {
        Self {
            position: self.position - other.position,
            velocity: self.velocity - other.velocity,
            acceleration: self.acceleration - other.acceleration,
        }
    }

    /// Holds all that a ball of this radius covers up to `horizon`: a parabola stays within the triangle
    /// of its ends and the point where their tangents cross.
    #[inline]
    pub fn sweep(&self, horizon: f64, radius: f64) -> Extent {
        let corners = [self.position + self.velocity * (0.5 * horizon), self.after(horizon).position];
        let around = |point| Extent::around(point, radius + TOUCHING);
        around(self.position).union(around(corners[0])).union(around(corners[1]))
    }

    /// When it comes within `distance` of the origin, up to `horizon`.
    #[inline]
    pub fn reaches_circle(&self, distance: f64, horizon: f64) -> Option<f64> {
        let Self { position, velocity, acceleration } = *self;
        let mut excess = Quartic([
            position.length_squared() - distance * distance,
            2.0 * velocity.dot(position),
            velocity.length_squared() + acceleration.dot(position),
            acceleration.dot(velocity),
            0.25 * acceleration.length_squared(),
        ]);
        let [constant, linear, ..] = &mut excess.0;
        if *constant < 2.0 * distance * TOUCHING {
            if *linear < -2.0 * distance * CREEP {
                return Some(0.0);
            }
            (*constant, *linear) = (0.0, linear.max(2.0 * distance * CREEP));
        }
        if excess.stays_positive(horizon) { None } else { excess.first_descent(horizon) }
    }
}

/// When a gap that changes at `speed` and `acceleration` passes down through zero. One that `touches`
/// starts from zero, whatever rounding made of it.
#[inline]
pub fn gap_closes(mut gap: f64, mut speed: f64, acceleration: f64, touches: bool) -> Option<f64> {
    if touches {
        if speed < -CREEP {
            return Some(0.0);
        }
        (gap, speed) = (0.0, speed.max(CREEP));
    }
    let discriminant = speed * speed - 2.0 * acceleration * gap;
    if discriminant <= 0.0 {
        return None;
    }
    // Of the two forms of the root, the one that subtracts no like numbers.
    let closing = discriminant.sqrt();
    let time = if speed < 0.0 { 2.0 * gap / (closing - speed) } else { (speed + closing) / -acceleration };
    (time >= 0.0).then_some(time)
}

/// Coefficients from the constant up. The first and the last are not negative.
struct Quartic([f64; 5]);

impl Quartic {
    #[inline]
    fn value_and_slope(&self, t: f64) -> (f64, f64) {
        let [a, b, c, d, e] = self.0;
        (a + t * (b + t * (c + t * (d + t * e))), b + t * (2.0 * c + t * (3.0 * d + t * 4.0 * e)))
    }

    /// A quick proof for most pairs: a polynomial is never below the least of its Bernstein coefficients.
    #[inline]
    fn stays_positive(&self, horizon: f64) -> bool {
        let ([a, b, c, d, e], square) = (self.0, horizon * horizon);
        let (b, c, d, e) = (b * horizon, c * square, d * square * horizon, e * square * square);
        (4.0 * a + b >= 0.0)
            & (6.0 * a + 3.0 * b + c >= 0.0)
            & (4.0 * a + 3.0 * b + 2.0 * c + d >= 0.0)
            & (a + b + c + d + e >= 0.0)
    }

    /// The first zero that it passes going down. The curve is convex, then concave, then convex, and on
    /// each part Newton's method closes in on that zero from one side and cannot step over it.
    fn first_descent(&self, horizon: f64) -> Option<f64> {
        let [_, _, c, d, e] = self.0;
        let discriminant = 9.0 * d * d - 24.0 * c * e;
        if discriminant <= 0.0 {
            return self.descend_convex(0.0, horizon);
        }
        let larger = -(3.0 * d + discriminant.sqrt().copysign(d));
        let (one, other) = (larger / (12.0 * e), 2.0 * c / larger);
        let [from, to] = [one.min(other), one.max(other)].map(|turn| turn.max(0.0).min(horizon));
        self.descend_convex(0.0, from)
            .or_else(|| self.descend_concave(from, to))
            .or_else(|| self.descend_convex(to, horizon))
    }

    #[inline]
    fn descend_convex(&self, from: f64, to: f64) -> Option<f64> {
        let mut time = from;
        for _ in 0..MOST_STEPS {
            let (value, slope) = self.value_and_slope(time);
            if slope >= 0.0 || value + slope * (to - time) > 0.0 {
                return None;
            }
            let step = -value.max(0.0) / slope;
            time += step;
            if step < LAST_STEP {
                break;
            }
        }
        Some(time)
    }

    #[inline]
    fn descend_concave(&self, from: f64, to: f64) -> Option<f64> {
        if from >= to || self.value_and_slope(to).0 > 0.0 {
            return None;
        }
        let mut time = to;
        for _ in 0..MOST_STEPS {
            let (value, slope) = self.value_and_slope(time);
            let step = if slope < 0.0 { value / slope } else { 0.0 };
            time = (time - step).max(from);
            if step < LAST_STEP {
                break;
            }
        }
        Some(time)
    }
}
