//! Where the cue is drawn as it addresses a ball and strokes through it. This is for the eye alone.

use glam::DVec2;

use crate::tabletop::CuePose;
use crate::{BallLocation, Equipment, Strike};

/// The gap between the tip and the ball as the player aims, in meters.
const ADDRESS_GAP: f64 = 0.012;
/// The stick's length, in meters.
const LENGTH: f64 = 1.45;
/// The stick's greatest radius over the table, in meters.
const RADIUS: f64 = 0.011;
/// The height of the top of the rails, in meters.
const RAIL_HEIGHT: f64 = 0.046;
/// How long the stick stays in the picture after the hit, in seconds.
const FOLLOW_THROUGH: f64 = 0.7;

/// A stick lined up for a strike.
#[derive(Clone, Copy, Debug)]
pub struct Stick {
    /// The stick's pose as the tip touches the ball.
    contact: CuePose,
    speed: f64,
}

impl Stick {
    /// Lines a stick up, raised as far as is needed to clear the rail and the balls behind, whatever the strike
    /// says. There is none for a ball in a pocket.
    pub fn new(equipment: &Equipment, layout: &[BallLocation], ball: usize, strike: &Strike) -> Option<Self> {
        let (center, radius) = (layout[ball].position()?, equipment.balls[ball].radius);
        let back = -DVec2::from_angle(strike.direction.to_radians());
        let height = radius * (1.0 + strike.vertical);
        let edge = DVec2::select(back.cmplt(DVec2::ZERO), center, equipment.table.size - center);
        let to_rail = (edge / back.abs()).min_element().max(radius);
        let behind = layout.iter().zip(&equipment.balls).filter_map(|(location, other)| {
            let offset = location.position()? - center;
            let width = (other.radius + RADIUS).powi(2) - offset.perp_dot(back).powi(2);
            (width > 0.0 && (radius..LENGTH).contains(&offset.dot(back)))
                .then(|| (other.radius + width.sqrt() - height) / (offset.dot(back) - 0.7 * radius))
        });
        let slope = behind.fold(((RAIL_HEIGHT + RADIUS - height) / to_rail).max(0.06), f64::max);
        let [along, left, up] =
            strike.with_elevation(strike.elevation.max(libm::atan(slope).to_degrees())).axes();
        let depth = (1.0 - strike.side.powi(2) - strike.vertical.powi(2)).max(0.0).sqrt();
        let tip =
            center.extend(radius) + (left * strike.side + up * strike.vertical - along * depth) * radius;
        Some(Self { contact: CuePose { tip: tip.as_vec3(), along: along.as_vec3() }, speed: strike.speed })
    }

    /// The pose at a `share`, from 0 to 1, of the backswing for its speed.
    pub fn drawn_back(&self, share: f64) -> CuePose {
        self.shifted(-ADDRESS_GAP - share * self.backswing())
    }

    /// The seconds from fully drawn back to the hit, gaining speed evenly.
    pub fn swing_time(&self) -> f64 {
        (2.0 * (ADDRESS_GAP + self.backswing()) / self.speed).clamp(0.07, 0.3)
    }

    /// The pose at a time from the hit: the stick is drawn back, swings, follows through and is taken away.
    pub fn at(&self, time: f64) -> Option<CuePose> {
        let (swing, smooth) = (self.swing_time(), |share: f64| share * share * (3.0 - 2.0 * share));
        if time < -swing {
            return Some(self.drawn_back(smooth(((time + swing + 0.8) / 0.7).clamp(0.0, 1.0))));
        }
        if time < 0.0 {
            return Some(
                self.shifted((ADDRESS_GAP + self.backswing()) * ((1.0 + time / swing).powi(2) - 1.0)),
            );
        }
        // It stops short of the cloth.
        let room = f64::from((self.contact.tip.z - 0.007) / -self.contact.along.z).max(0.0);
        let reach = (0.025 * self.speed).min(0.1).min(room);
        let mut pose = self.shifted(reach * (1.0 - libm::exp(-time / 0.04)));
        let away = ((time - 0.15) / (FOLLOW_THROUGH - 0.15)).max(0.0).powi(2) as f32;
        pose.tip += (glam::Vec3::Z * 0.5 - pose.along * 1.5) * away;
        (time < FOLLOW_THROUGH).then_some(pose)
    }

    /// The length of the backswing, in meters.
    fn backswing(&self) -> f64 {
        0.085 * self.speed.min(9.0).sqrt()
    }

    fn shifted(&self, forward: f64) -> CuePose {
        CuePose { tip: self.contact.tip + self.contact.along * forward as f32, ..self.contact }
    }
}
