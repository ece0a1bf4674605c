//! Ball against cushion, after Stronge's *Impact Mechanics*: an oblique impact on two springs, one along
//! the normal and one across it, whose contact may slip, grip and slip again.

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;

use super::MIN_SEPARATION_SPEED;
use crate::table::Materials;
use crate::{Ball, Kinematics};

/// How much more a sphere's surface gives way across the normal than along it.
const MOBILITY: f64 = 3.5;
/// The frequency of the tangential spring over that of the normal one.
const FREQUENCY_RATIO: f64 = 1.8;
/// The stretch of the tangential spring at which the contact slips under the greatest normal force.
const SLIP_STRETCH: f64 = MOBILITY / (FREQUENCY_RATIO * FREQUENCY_RATIO);

/// Rebounds a ball from a cushion that faces along `normal` and bends at `jaw_radius`, or zero if straight.
pub fn rebound(state: &mut Kinematics, ball: &Ball, normal: DVec2, jaw_radius: f64, materials: &Materials) {
    let Materials { cushion_restitution: restitution, cushion_friction: friction, .. } = *materials;
    // The nose is above the ball's equator, so it pushes downward too.
    let rise = materials.nose_height - ball.radius;
    let run = if materials.matches_pooltool {
        ball.radius + jaw_radius
    } else {
        (ball.radius * ball.radius - rise * rise).sqrt()
    };
    let contact_normal = (normal * run).extend(-rise) / (run * run + rise * rise).sqrt();

    let closing = -state.velocity.dot(contact_normal.truncate());
    if closing > 0.0 {
        let slip = state.velocity.extend(0.0) + contact_normal * closing
            - state.spin.cross(contact_normal) * ball.radius;
        let (speed, grip) = (slip.length_squared().sqrt(), friction * closing);
        if speed > 0.0 && grip > 0.0 {
            let friction_change =
                slip * ((grip * outgoing_slip(speed / grip, restitution) - speed) / (MOBILITY * speed));
            state.velocity += friction_change.truncate();
            state.spin -= contact_normal.cross(friction_change) * (2.5 / ball.radius);
        }
        state.velocity += contact_normal.truncate() * ((1.0 + restitution) * closing);
    }
    state.velocity += normal * (MIN_SEPARATION_SPEED - state.velocity.dot(normal)).max(0.0);
}

/// The slip after an impact from the `slip` before it, both in units of friction times closing speed.
///
/// Time is the phase of the normal spring, which is fully compressed at π/2 and free at (1 + e) π/2.
pub fn outgoing_slip(slip: f64, restitution: f64) -> f64 {
    let e = restitution;
    if slip > MOBILITY * (1.0 + e) - SLIP_STRETCH / e {
        return slip - MOBILITY * (1.0 + e);
    }
    // When the contact grips, and the spring's stretch and the slip then.
    let on_circle = |cosine: f64| (libm::acos(cosine), (1.0 - cosine * cosine).sqrt(), cosine);
    let (gripped, stretch, rate) = if slip < SLIP_STRETCH {
        (0.0, 0.0, slip)
    } else if slip <= MOBILITY {
        let (angle, sine, cosine) = on_circle(((MOBILITY - slip) / (MOBILITY - SLIP_STRETCH)).min(1.0));
        (angle, SLIP_STRETCH * sine, SLIP_STRETCH * cosine)
    } else {
        let (angle, sine, cosine) =
            on_circle(((MOBILITY - slip) / (e * MOBILITY - SLIP_STRETCH / e)).max(-1.0));
        (FRAC_PI_2 + e * (angle - FRAC_PI_2), SLIP_STRETCH * sine, SLIP_STRETCH / e * cosine)
    };

    // It lets go as the stretch outgrows what the fading normal force can hold: Newton's method, kept
    // within a bracket whose lower end may be a false root.
    let (mut early, mut late) = (gripped.max(FRAC_PI_2), (1.0 + e) * FRAC_PI_2);
    let mut phase = early.midpoint(late);
    loop {
        let (sine, cosine) = libm::sincos(FREQUENCY_RATIO * (phase - gripped));
        let (stretch, rate) = (
            stretch * cosine + rate / FREQUENCY_RATIO * sine,
            rate * cosine - stretch * FREQUENCY_RATIO * sine,
        );
        let (force, fading) = libm::sincos(FRAC_PI_2 + (phase - FRAC_PI_2) / e);
        let (excess, growth) =
            (stretch.abs() - SLIP_STRETCH * force, rate * stretch.signum() - SLIP_STRETCH / e * fading);
        *(if excess > 0.0 { &mut late } else { &mut early }) = phase;
        let next = phase - excess / growth;
        if (growth > 0.0 && (next - phase).abs() < 1e-11) || late - early < 1e-11 {
            return rate + MOBILITY * e * (1.0 + fading);
        }
        phase = if growth > 0.0 && early < next && next < late { next } else { early.midpoint(late) };
    }
}
