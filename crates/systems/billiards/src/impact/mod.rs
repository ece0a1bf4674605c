//! What an impact does to velocity and spin. It takes no time, and the slate takes any vertical velocity.

pub mod balls;
pub mod cushion;

/// The lowest speed at which anything leaves a contact, in m/s.
///
/// A ball whose spin presses it against another, or against a cushion, would rebound in ever shorter
/// flights, and infinitely often. With a least speed, it chatters about a thousand times a second within
/// a micrometer, and the impulses add up to the steady force. Each can add an energy of the order of
/// m × 10⁻⁶ m²/s².
pub const MIN_SEPARATION_SPEED: f64 = 1e-3;
