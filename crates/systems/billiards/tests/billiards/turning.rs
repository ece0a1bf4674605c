//! How balls are seen to turn and drop.

use glam::{DQuat, DVec2, DVec3};
use teem_billiards::{Equipment, Playback, Pocket, Preset, Strike};

use crate::support::*;

#[test]
fn a_rolling_ball_turns_by_its_distance_over_its_radius() {
    let shot = release(&table(), &[rolling(DVec2::new(0.6, 0.3), DVec2::Y * 0.5)]);
    let angle = (shot.at(0, 9.0).position.y - 0.3) / R;
    let top = Playback::new(shot, &[DQuat::IDENTITY]).orientations(9.0)[0] * DVec3::Z;
    assert_near(top.distance(DVec3::new(0.0, angle.sin(), angle.cos())), 0.0, 1e-9);
}

#[test]
fn a_spinning_ball_turns_as_many_small_steps_would_turn_it() {
    const STEP: f64 = 2e-6;
    let stroke = Strike::new(1.5, 80.0).with_tip(0.4, -0.3).with_elevation(30.0);
    let playback = Playback::new(strike(&table(), &[[0.5, 0.5]], stroke), &[DQuat::IDENTITY]);
    let spin = |step: u32| playback.shot.at(0, (f64::from(step) + 0.5) * STEP).spin;
    let stepped = (0..2_000_000)
        .fold(DQuat::IDENTITY, |turned, step| DQuat::from_scaled_axis(spin(step) * STEP) * turned);
    assert_near(playback.orientations(4.0)[0].angle_between(stepped.normalize()), 0.0, 1e-3);
}

#[test]
fn a_potted_ball_sinks_within_its_pocket_and_is_gone() {
    let equipment = Equipment::numbered(Preset::default(), vec![BALL]);
    let hole = equipment.table.opening(Pocket::LeftBottom).hole;
    for speed in [0.25, 1.0, 6.0] {
        let playback =
            Playback::new(strike(&table(), &[[0.2, 0.21]], Strike::new(speed, 225.0)), &[DQuat::IDENTITY]);
        let dropped = playback.shot.contacts.last().unwrap().time;
        let poses = (0..149)
            .map(|step| playback.poses(&equipment, dropped + 0.01 * f64::from(step))[0].position.as_dvec3());
        let path: Vec<_> = poses.collect();
        assert!(path.windows(2).all(|pair| pair[1].z < pair[0].z));
        let below = path.iter().filter(|center| center.z < 0.0);
        assert!(
            below.clone().count() > 100
                && below
                    .into_iter()
                    .all(|center| center.truncate().distance(hole.center) < hole.radius - 0.85 * R)
        );
        assert_eq!(playback.poses(&equipment, playback.duration() + 1e-9), []);
    }
}
