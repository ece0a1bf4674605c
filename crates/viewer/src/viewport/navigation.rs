//! Moving the camera as on a turntable: it circles its target, and the world's z stays up.

use std::f64::consts::FRAC_PI_2;

use eframe::egui::{MultiTouchInfo, Vec2};
use glam::DQuat;
use teem::Camera;

use super::Projection;

/// The turn for each point that the mouse moves, in radians.
const ORBIT_RATE: f64 = 0.006;

/// The least and the greatest distance from the eye to its target, in meters.
const DISTANCES: [f64; 2] = [0.01, 1e6];

/// The field of view is widened no further for aspect ratios (width over height) below this.
const NARROWEST: f32 = 0.55;

/// The view after a drag that turns the world as if it were held.
pub fn orbit(projection: &Projection, drag: Vec2) -> Camera {
    let mut camera = projection.camera;
    let [right, up, forward] = camera.axes();
    let pitch = forward.z.atan2(up.z);
    let tilt = (pitch - f64::from(drag.y) * ORBIT_RATE).clamp(-FRAC_PI_2, FRAC_PI_2) - pitch;
    let turn = DQuat::from_rotation_z(-f64::from(drag.x) * ORBIT_RATE) * DQuat::from_axis_angle(right, tilt);
    camera.eye = camera.target + turn * (camera.eye - camera.target);
    camera.up = turn * up;
    camera
}

/// The view after a drag that takes the target's surroundings along.
pub fn pan(projection: &Projection, drag: Vec2) -> Camera {
    let mut camera = projection.camera;
    let [right, up, _] = camera.axes();
    let shift = (up * f64::from(drag.y) - right * f64::from(drag.x)) * projection.scale_at(camera.target);
    camera.eye += shift;
    camera.target += shift;
    camera
}

/// The view after two fingers have orbited it, or more have panned it.
pub fn follow(projection: &Projection, fingers: &MultiTouchInfo) -> Camera {
    (if fingers.num_touches == 2 { orbit } else { pan })(projection, fingers.translation_delta)
}

/// The view in which the target looks `factor` times as large.
pub fn zoom(projection: &Projection, factor: f32) -> Camera {
    let mut camera = projection.camera;
    let distance = camera.eye.distance(camera.target) / f64::from(factor);
    camera.eye = camera.target - projection.forward() * distance.clamp(DISTANCES[0], DISTANCES[1]);
    camera
}

/// The view for a picture that is taller than wide. It shows as much across as `camera` does from bottom to top.
pub fn widen(mut camera: Camera, aspect_ratio: f32) -> Camera {
    let half_height = (camera.field_of_view.to_radians() / 2.0).tan() / aspect_ratio.max(NARROWEST);
    camera.field_of_view = 2.0 * half_height.atan().to_degrees();
    camera
}
