//! Lays a model's copies out as a system would show its elements.

use glam::{DVec2, IVec3, Vec2, Vec3};
use teem_compute::columns::HostColumns;
use teem_core::Result;
use teem_core::params::Interval;
use teem_core::view::{COLOR, FORWARD, ORIENTED, PHASE, POSITION, RADIUS, UP, VELOCITY};

use super::noise::random;
use crate::spec::Copies;

/// Positions are measured from the middle of the area, and the radius holds each one's scale.
pub fn lay_out(copies: &Copies, seed: u32) -> Result<HostColumns> {
    let mut columns = HostColumns::new(ORIENTED, copies.count as usize)?;
    let within = |Interval([low, high]): Interval, share: f32| low + (high - low) * share;
    let area = Vec2::from(copies.area);
    let spacing = (area.element_product() / copies.count as f32).sqrt();
    for slot in 0..copies.count as usize {
        let [shape, look, jitter] = [0, 1, 2].map(|draw| random(IVec3::new(slot as i32, seed as i32, draw)));
        // A golden-ratio lattice keeps them apart whatever the area's proportions, and jitter hides it.
        let shares = DVec2::new(
            (slot as f64 + 0.5) / f64::from(copies.count),
            (0.5 + slot as f64 * 0.618_033_988_749_895).fract(),
        );
        let shares = if area.x >= area.y { shares } else { DVec2::new(shares.y, shares.x) };
        let place = (shares.as_vec2() - 0.5) * area + 0.55 * spacing * (jitter.truncate() - 0.5);
        let forward = Vec2::from_angle(within(copies.heading, shape.x).to_radians()).extend(0.0);
        let color = copies.colors.get((look.x * copies.colors.len() as f32) as usize);

        columns.set_value(POSITION, slot, place.clamp(-area / 2.0, area / 2.0).extend(0.0).into());
        columns.set_value(
            VELOCITY,
            slot,
            (forward * copies.speed.map_or(0.0, |speed| within(speed, shape.y))).into(),
        );
        columns.set_value(RADIUS, slot, within(copies.scale, shape.z));
        columns.set_value(COLOR, slot, color.map_or([1.0; 3], |color| color.linear()));
        columns.set_value(FORWARD, slot, forward.into());
        columns.set_value(UP, slot, Vec3::Z.into());
        columns.set_value(PHASE, slot, look.y);
    }
    Ok(columns)
}
