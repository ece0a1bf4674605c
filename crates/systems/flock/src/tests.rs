//! The step's kernel on the scalar lane, with every bird as every other's candidate, against closed forms and sums in
//! `f64`.

use glam::DVec3;
use teem_compute::columns::{MAX_WORDS, Read, Write};
use teem_compute::grid::{AllElements, Neighbor, NeighborKernel, Neighborhood, Sample, Search, Slots};
use teem_compute::lane::{Float, Lanes, Scalar, Vec3, Word};
use teem_compute::random::Stream;
use teem_compute::{Backend, Cpu, Simd};
use teem_core::params::Interval;
use teem_core::{Origin, Setup};
use teem_world::World;

use crate::FlockSpec;
use crate::spec::{Boundary, Goal, SpeciesSpec};
use crate::species::Species;
use crate::state::Bird;
use crate::step::FlockStep;

const DT: f64 = 0.125;

/// One bird's columns.
#[derive(Clone, Copy)]
struct Row([u32; MAX_WORDS]);

impl Read<Scalar> for Row {
    fn word(&self, column: usize) -> Word<Scalar> {
        Word::splat(self.0[column])
    }
}

impl Write<Scalar> for Row {
    fn set_word(&mut self, column: usize, value: Word<Scalar>) {
        self.0[column] = value.into();
    }
}

/// All the birds as one of them sees them, each with the number of birds that it stands for.
struct Everyone<'a> {
    spec: &'a FlockSpec,
    own: Vec3<Scalar>,
    birds: &'a [(Row, u32)],
}

impl Everyone<'_> {
    fn offset_to(&self, other: &Row) -> Vec3<Scalar> {
        self.spec.dimensions().read_motion(other).position - self.own
    }
}

impl Neighborhood<Scalar> for Everyone<'_> {
    type Other<'a>
        = Row
    where
        Self: 'a;

    fn fold<const FLAT: bool, S: Lanes<Scalar>>(
        &self,
        _: Float<Scalar>,
        _: S,
        _: impl FnMut(S, Neighbor<Scalar>, &Row) -> S,
    ) -> S {
        panic!("a flock must use the fold whose work is bounded")
    }

    fn fold_sampled<const FLAT: bool, A: Lanes<Scalar>, B: Lanes<Scalar>>(
        &self,
        search: Search,
        start: (A, B),
        mut add: impl FnMut(A, Sample<Scalar>, &Row) -> A,
        mut add_inner: impl FnMut(B, Sample<Scalar>) -> B,
    ) -> (A, B) {
        self.birds.iter().fold(start, |(sum, inner), (other, weight)| {
            let away = -self.offset_to(other);
            let sample =
                Sample { away, distance_squared: away.length_squared(), weight: Word::splat(*weight) };
            let is_inner = f32::from(away.length()) < search.inner_radius;
            (add(sum, sample, other), if is_inner { add_inner(inner, sample) } else { inner })
        })
    }
}

impl AllElements<Scalar> for Everyone<'_> {
    type Other<'a>
        = Row
    where
        Self: 'a;

    fn fold_slots<S: Lanes<Scalar>>(
        &self,
        slots: Slots,
        start: S,
        mut add: impl FnMut(S, Vec3<Scalar>, &Row) -> S,
    ) -> S {
        let chosen =
            (0..slots.count).map(|index| &self.birds[(slots.first + index * slots.stride) as usize].0);
        chosen.fold(start, |sum, other| add(sum, self.offset_to(other), other))
    }
}

/// A flock in open space whose limits on speed and acceleration are out of the way.
fn unlimited(dimensions: usize) -> FlockSpec {
    FlockSpec {
        size: vec![10.0; dimensions],
        boundary: Boundary::Open,
        speed_limits: Interval([0.0, 1e6]),
        max_acceleration: 1e6,
        ..FlockSpec::default()
    }
}

fn species(count: u32, predator: bool) -> SpeciesSpec {
    SpeciesSpec {
        count,
        predator,
        neighbor_radius: None,
        separation_radius: None,
        cohesion: None,
        alignment: None,
        separation: None,
        speed_limits: None,
        max_acceleration: None,
        radius: None,
        color: None,
        flap_rate: None,
    }
}

/// Birds with these positions and velocities, in order of id. Each faces along y and stands for itself alone.
fn birds(spec: &FlockSpec, motions: &[(DVec3, DVec3)]) -> Vec<(Row, u32)> {
    let row = |(id, (position, velocity)): (u32, &(DVec3, DVec3))| {
        let mut row = Row([0; _]);
        let bird = Bird {
            position: Vec3::splat(position.as_vec3()),
            velocity: Vec3::splat(velocity.as_vec3()),
            id: Word::splat(id),
            forward: Vec3::splat([0.0, 1.0, 0.0]),
            spin: Vec3::zero(),
            heading: Float::splat(0.25),
        };
        spec.dimensions().write(&mut row, bird);
        (row, 1)
    };
    (0..).zip(motions).map(row).collect()
}

/// Each bird after a step, and its number of neighbors.
fn step(spec: &FlockSpec, birds: &[(Row, u32)]) -> Vec<(Row, u32)> {
    let (backend, origin) = (Backend::Cpu(Cpu::new(Some(Simd::Scalar), Some(1)).unwrap()), Origin::default());
    let setup = Setup { backend, stream: Stream::new(0, "birds"), origin, dt: DT };
    let others: u32 = spec.species.values().map(|other| other.count).sum();
    let (species, world) =
        (Species::new(spec, birds.len() as u32 - others), World::new(origin, DT, &[], origin));
    let kernel = FlockStep::new(spec, &species, &world, &setup, 0, true);
    let next = |(own, _): &(Row, u32)| {
        let everyone = Everyone { spec, own: spec.dimensions().read_motion(own).position, birds };
        let mut next = Row([0; _]);
        kernel.update_alone(own, &mut next);
        let [neighbors, ..] = kernel.update(own, kernel.scan_neighbors(own, &everyone), &everyone, &mut next);
        (next, neighbors.into())
    };
    birds.iter().map(next).collect()
}

fn plain(vector: Vec3<Scalar>) -> DVec3 {
    glam::Vec3::from(<[f32; 3]>::from(vector)).as_dvec3()
}

fn velocity(spec: &FlockSpec, (row, _): &(Row, u32)) -> DVec3 {
    plain(spec.dimensions().velocity(row))
}

/// Each bird's acceleration in one step, in m/s².
fn accelerations(spec: &FlockSpec, birds: &[(Row, u32)]) -> Vec<DVec3> {
    let gain = |(after, before)| (velocity(spec, after) - velocity(spec, before)) / DT;
    step(spec, birds).iter().zip(birds).map(gain).collect()
}

#[track_caller]
fn assert_near(actual: DVec3, expected: DVec3) {
    assert!(actual.distance(expected) < 1e-4 * expected.length().max(1.0), "{actual} is not {expected}");
}

#[test]
fn the_three_rules_are_the_stated_sums() {
    for (dimensions, field_of_view, strangers) in
        [(2, 360.0, 0), (3, 360.0, 0), (2, 240.0, 0), (3, 100.0, 20)]
    {
        let mut spec = FlockSpec { field_of_view, ..unlimited(dimensions) };
        if strangers > 0 {
            let shy = SpeciesSpec { separation_radius: Some(0.7), ..species(strangers, false) };
            spec.species.insert("shy".into(), shy);
        }
        let mut dice = Stream::new(1, "scatter").dice::<Scalar>((Word::splat(0), Word::splat(0)));
        let mut any = || plain(spec.dimensions().project(dice.in_cube()));
        let motions: Vec<_> = (0..80).map(|_| (any(), any())).collect();
        let flock = birds(&spec, &motions);
        let (after, actual) = (step(&spec, &flock), accelerations(&spec, &flock));

        let is_shy = |id: usize| id >= 80 - strangers as usize;
        for (id, (position, velocity)) in motions.iter().enumerate() {
            let (mut count, mut social, mut push) = (0, DVec3::ZERO, DVec3::ZERO);
            for (other, (place, pace)) in motions.iter().enumerate().filter(|(other, _)| *other != id) {
                let offset = place - position;
                let is_in_view = 2.0 * offset.angle_between(*velocity).to_degrees() <= field_of_view.into();
                if offset.length() < 1.0 && is_in_view && is_shy(other) == is_shy(id) {
                    (count, social) = (count + 1, social + 0.5 * offset + (pace - velocity));
                }
                if offset.length() < if is_shy(id) { 0.7 } else { 0.4 } {
                    push -= 0.3 * offset / offset.length_squared();
                }
            }
            assert_eq!(after[id].1, count);
            assert_near(actual[id], social / f64::from(count.max(1)) + push);
        }
    }
}

#[test]
fn a_bird_in_a_sample_counts_as_the_birds_that_it_stands_for() {
    let spec = unlimited(3);
    let mut flock =
        birds(&spec, &[(DVec3::ZERO, DVec3::X), (0.25 * DVec3::Y, DVec3::X), (0.5 * DVec3::Z, DVec3::Z)]);
    (flock[1].1, flock[2].1) = (7, 3);
    let cohesion = 0.5 * (0.7 * 0.25 * DVec3::Y + 0.3 * 0.5 * DVec3::Z);
    let (alignment, separation) = (0.3 * (DVec3::Z - DVec3::X), -7.0 * 0.3 / 0.25 * DVec3::Y);
    assert_near(accelerations(&spec, &flock)[0], cohesion + alignment + separation);
    assert_eq!(step(&spec, &flock)[0].1, 10);
}

#[test]
fn only_birds_on_one_point_part_at_random() {
    for dimensions in [2, 3] {
        let spec = FlockSpec { max_acceleration: 5.0, ..unlimited(dimensions) };
        let mut flock =
            birds(&spec, &[(DVec3::ZERO, DVec3::X), (DVec3::ZERO, DVec3::X), (9.0 * DVec3::X, DVec3::X)]);
        // Meeting itself with a weight is not meeting another.
        flock[2].1 = 4;
        let [first, second, alone] = accelerations(&spec, &flock)[..] else { unreachable!() };
        assert_near(DVec3::new(first.length(), second.length(), alone.length()), DVec3::new(5.0, 5.0, 0.0));
        assert!(first.distance(second) > 0.1);
    }
}

#[test]
fn acceleration_and_speed_keep_to_their_limits() {
    let mut spec = FlockSpec { max_acceleration: 8.0, speed_limits: Interval([1.0, 3.0]), ..unlimited(2) };
    spec.goals.insert("far".into(), Goal { position: [0.0, 1e6, 0.0], strength: 100.0, radius: 1.0 });
    for (before, expected) in [
        (2.0 * DVec3::X, DVec3::new(2.0, 1.0, 0.0)),
        (2.5 * DVec3::Y, 3.0 * DVec3::Y),
        (DVec3::new(4.0, 2.0, 0.0), DVec3::new(2.4, 1.8, 0.0)),
    ] {
        let after = step(&spec, &birds(&spec, &[(DVec3::ZERO, before)]))[0];
        assert_near(velocity(&spec, &after), expected);
        assert_near(plain(spec.dimensions().read_motion(&after.0).position), expected * DT);
    }
}

#[test]
fn a_bird_at_rest_sets_off_the_way_that_it_faces() {
    for dimensions in [2, 3] {
        let spec = FlockSpec { speed_limits: Interval([2.0, 3.0]), ..unlimited(dimensions) };
        let after = step(&spec, &birds(&spec, &[(DVec3::ZERO, DVec3::ZERO)]));
        assert_near(velocity(&spec, &after[0]), 2.0 * DVec3::Y);
    }
}

#[test]
fn a_turn_speeds_up_evenly_to_its_greatest_rate_and_ends_on_course() {
    for dimensions in [2, 3] {
        let spec = FlockSpec { max_turn_rate: 20.0, max_turn_acceleration: 40.0, ..unlimited(dimensions) };
        let mut flock = birds(&spec, &[(DVec3::ZERO, DVec3::X)]);
        for number in 1..=80 {
            flock[0].0 = step(&spec, &flock)[0].0;
            if number <= 16 {
                let rate = (40.0 * DT * f64::from(number)).min(20.0).to_radians();
                assert_near(plain(spec.dimensions().read(&flock[0].0).spin), -rate * DVec3::Z);
            }
        }
        assert_near(plain(spec.dimensions().read(&flock[0].0).forward), DVec3::X);
    }
}

#[test]
fn prey_flee_the_more_the_nearer_a_predator_is_and_it_chases_the_nearest() {
    let mut spec = FlockSpec { flee_radius: 4.0, flee: 20.0, chase: 6.0, ..unlimited(3) };
    spec.species.insert("hawk".into(), species(1, true));
    let places = [3.0 * DVec3::Y, 2.0 * DVec3::Z, -5.0 * DVec3::Y, DVec3::ZERO];
    let actual = accelerations(&spec, &birds(&spec, &places.map(|place| (place, DVec3::X))));
    for (actual, expected) in
        actual.into_iter().zip([5.0 * DVec3::Y, 10.0 * DVec3::Z, DVec3::ZERO, 6.0 * DVec3::Z])
    {
        assert_near(actual, expected);
    }
}
