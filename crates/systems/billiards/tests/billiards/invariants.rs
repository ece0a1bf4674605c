//! What holds for every shot.

use std::f64::consts::TAU;

use glam::DVec2;
use teem_billiards::{Ball, BallLocation, MIN_SEPARATION_SPEED, Preset, Rack, Rng, Shot, Strike, Table};

use crate::support::*;

/// m
const OVERLAP: f64 = 1e-9;
const PRESETS: [Preset; 4] = [Preset::Wpa9ft, Preset::Wpa8ft, Preset::Bar7ft, Preset::Pooltool];

/// Asserts that the shot ended, that nothing overlapped or escaped, and that no contact added more energy
/// than the heaviest ball has at the least parting speed, twice over. It looks at the start, the middle
/// and the end of each motion, with none of the engine's root finding.
#[track_caller]
pub fn check(table: &Table, balls: &[Ball], shot: &Shot) {
    assert!(shot.is_complete);
    let allowance =
        balls.iter().map(|ball| ball.mass).fold(0.0, f64::max) * MIN_SEPARATION_SPEED * MIN_SEPARATION_SPEED;
    let mut changes = Vec::new();
    for (index, (ball, motions)) in balls.iter().zip(&shot.motions).enumerate() {
        assert!(!motions[motions.len() - 1].travels());
        for pair in motions.windows(2) {
            let (before, time) = (pair[0].at(pair[1].start), pair[1].start);
            assert!(
                before.position.distance(pair[1].first.position) < OVERLAP,
                "ball {index} jumps at {time}"
            );
            assert!(before.energy(ball) <= pair[0].first.energy(ball) * (1.0 + 1e-12));
            changes.push((time, pair[1].first.energy(ball) - before.energy(ball), before.energy(ball)));
            for time in [pair[0].start.midpoint(time), time] {
                let center = pair[0].at(time).position;
                let is_clear = center.cmpge(DVec2::splat(ball.radius - OVERLAP)).all()
                    && center.cmple(table.size - ball.radius + OVERLAP).all();
                let is_held =
                    || table.holds(center, ball.radius) && table.clearance(center) > ball.radius - OVERLAP;
                assert!(is_clear || is_held(), "ball {index} is off the table at {center}, {time}");
                for other in (0..balls.len()).filter(|other| *other != index) {
                    let motion = shot.motion(other, time);
                    if motion.pocket().is_none() {
                        let gap =
                            motion.at(time).position.distance(center) - ball.radius - balls[other].radius;
                        assert!(gap > -OVERLAP, "balls {index} and {other} overlap by {gap} at {time}");
                    }
                }
            }
        }
    }
    changes.sort_by(|a, b| a.0.total_cmp(&b.0));
    for instant in changes.chunk_by(|a, b| a.0 == b.0) {
        let time = instant[0].0;
        let contacts = shot.contacts[shot.contacts.partition_point(|contact| contact.time < time)..]
            .partition_point(|contact| contact.time == time);
        let gain: f64 = instant.iter().map(|(_, gain, energy)| gain - 1e-12 * energy).sum();
        assert!(gain <= contacts as f64 * allowance + 1e-15, "{contacts} contacts add {gain} J at {time}");
    }
}

/// A ball that is frozen to a rail, touches another, lies in a pocket's jaws, or is anywhere.
fn place(table: &Table, radius: f64, others: &[(DVec2, f64)], rng: &mut Rng) -> DVec2 {
    let anywhere = DVec2::new(rng.between(0.0, table.size.x), rng.between(0.0, table.size.y));
    let around = DVec2::from_angle(match rng.below(2) {
        0 => rng.between(0.0, TAU),
        _ => rng.below(12) as f64 * TAU / 12.0,
    });
    match rng.below(8) {
        0 | 1 => {
            let rail = table.rails[rng.below(6)];
            rail.from + rail.along * rng.between(0.0, rail.length) + rail.normal * radius
        }
        2..=4 if !others.is_empty() => {
            let (center, other_radius) = others[rng.below(others.len())];
            center + around * (radius + other_radius)
        }
        5 => table.openings[rng.below(6)].mouth + around * rng.between(0.0, 0.05),
        _ => anywhere,
    }
}

fn random_shot(seed: u64) -> (Table, Vec<Ball>, Vec<BallLocation>, Strike) {
    let rng = &mut Rng::new(seed, "shot");
    let table = PRESETS[rng.below(4)].table();
    let mut balls = vec![BALL; 2 + rng.below(10)];
    for ball in balls.iter_mut().filter(|_| seed.is_multiple_of(5)) {
        (ball.mass, ball.radius) = (rng.between(0.1, 0.3), rng.between(0.0235, 0.035));
        (ball.sliding_friction, ball.rolling_friction) = (rng.between(0.1, 0.4), rng.between(0.005, 0.03));
    }
    let mut placed: Vec<(DVec2, f64)> = Vec::new();
    while let Some(Ball { radius, .. }) = balls.get(placed.len()).copied() {
        let center = place(&table, radius, &placed, rng);
        let is_free = placed.iter().all(|(other, size)| other.distance(center) > radius + size - 1e-15);
        if is_free && table.holds(center, radius) && table.clearance(center) > radius - 1e-15 {
            placed.push((center, radius));
        }
    }
    let direction = match rng.below(4) {
        0 => 90.0 * rng.below(4) as f64,
        1 => rng.between(0.0, 360.0),
        _ => (placed[1].0 - placed[0].0).to_angle().to_degrees() + rng.below(2) as f64 * rng.normal(),
    };
    let tip = DVec2::from_angle(rng.between(0.0, TAU)) * rng.between(-0.3, 0.7).max(0.0);
    let strike = Strike::new(10_f64.powf(rng.between(-1.5, 1.0)), direction)
        .with_tip(tip.x, tip.y)
        .with_elevation(rng.between(-200.0, 85.0).max(0.0));
    (table, balls, placed.into_iter().map(|(center, _)| BallLocation::At(center)).collect(), strike)
}

#[test]
fn a_hundred_thousand_random_shots_keep_the_invariants() {
    let mut most = (0, 0);
    for seed in 0..100_000 {
        let (table, balls, layout, strike) = random_shot(seed);
        let shot = Shot::play(&table, &balls, &layout, 0, &strike);
        assert!(std::panic::catch_unwind(|| check(&table, &balls, &shot)).is_ok(), "seed {seed}");
        most = most.max((shot.contacts.len(), seed));
    }
    println!("the most contacts, and their seed: {most:?}");
}

#[test]
fn breaks_keep_the_invariants_and_spread_the_balls() {
    let (mut spread, mut all) = (0, 0);
    for (seed, rack) in (0..60).zip([Rack::EightBall, Rack::NineBall, Rack::TenBall].into_iter().cycle()) {
        let racked = rack.positions(&table(), R, &mut Rng::new(seed, "rack"));
        let centers: Vec<_> = [table().head_spot()].iter().chain(&racked).map(DVec2::to_array).collect();
        let shot = strike(&table(), &centers, Strike::new(6.5, 90.0));
        check(&table(), &vec![BALL; centers.len()], &shot);
        let end = shot.end();
        let left = end[1..].iter().zip(&racked).filter(|(location, start)| {
            location.position().is_none_or(|center| center.distance(**start) > 0.2)
        });
        (spread, all) = (spread + left.count(), all + racked.len());
    }
    assert!(spread > all / 2, "{spread} of {all}");
}

#[test]
fn a_mirrored_shot_ends_mirrored() {
    for seed in 0..200 {
        let rng = &mut Rng::new(seed, "mirror");
        let centers = [0.3, 0.7, 1.2].map(|y| [rng.between(0.1, 1.1), y]);
        let direction = (DVec2::from(centers[1]) - DVec2::from(centers[0])).to_angle().to_degrees() + 2.0;
        let (side, vertical) = (rng.between(-0.4, 0.4), rng.between(-0.4, 0.4));
        let shot = strike(&table(), &centers, Strike::new(2.0, direction).with_tip(side, vertical));
        let mirrored = Strike::new(2.0, 180.0 - direction).with_tip(-side, vertical);
        let mirrored = strike(&table(), &centers.map(|[x, y]| [1.27 - x, y]), mirrored);
        for ball in 0..3 {
            let [one, other] = [&shot, &mirrored].map(|shot| shot.at(ball, 100.0).position);
            assert_near(one.distance(DVec2::new(1.27 - other.x, other.y)), 0.0, 1e-8);
        }
    }
}
