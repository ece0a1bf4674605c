//! The grid finds exactly the neighbors that comparing every pair does, and samples a clump without bias.

use glam::Vec3 as Point;
use proptest::prelude::*;
use teem_compute::Backend;
use teem_compute::columns::{HostColumns, Read, Write};
use teem_compute::grid::{
    AllElements, Exclusion, Grid, MAX_MET_IN_CELL, NeighborKernel, Neighborhood, Pass, Search, Space,
    TALLIES, Wrap,
};
use teem_compute::lane::{Float, Lane, Scalar, Word};
use teem_compute::random::mix;

use crate::{cpus, gpu};

teem_compute::columns! {
    DOT {
        POSITION: [f32; 3],
        ID: u32,
        /// The sum of the neighbors' hashed ids, which tells the set.
        WHO: u32,
        /// A hash that also tells the order in which they were met.
        ORDER: u32,
    }
}

/// The neighbors' number, `WHO` and `ORDER`; and the number of candidates.
type Listing<L> = ((Word<L>, Word<L>, Word<L>), Word<L>);

struct ListNeighbors(Space);

impl ListNeighbors {
    #[inline(always)]
    fn list<const FLAT: bool, L: Lane>(&self, around: &impl Neighborhood<L>) -> Listing<L> {
        let zero = Word::splat(0);
        around.fold::<FLAT, _>(
            Float::param(self.0.radius),
            ((zero, zero, zero), zero),
            |((count, who, order), candidates), neighbor, other| {
                let mark = mix(other.get(ID) + 1);
                (
                    neighbor.is_near.select((count + 1, who + mark, order * 31 + mark), (count, who, order)),
                    candidates + 1,
                )
            },
        )
    }
}

impl NeighborKernel for ListNeighbors {
    type NeighborSummary<L: Lane> = Listing<L>;

    #[inline(always)]
    fn scan_neighbors<L: Lane>(
        &self,
        _: &impl Read<L>,
        around: &impl Neighborhood<L>,
    ) -> Self::NeighborSummary<L> {
        if self.0.is_flat { self.list::<true, L>(around) } else { self.list::<false, L>(around) }
    }

    #[inline(always)]
    fn update<L: Lane>(
        &self,
        own: &impl Read<L>,
        ((count, who, order), candidates): Self::NeighborSummary<L>,
        _: &impl AllElements<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        next.set(POSITION, own.get(POSITION));
        next.set(ID, own.get(ID));
        next.set(WHO, who);
        next.set(ORDER, order);
        [count, Word::splat(1), Word::splat(u32::MAX), candidates]
    }
}

/// Surveys each element's neighbors by the sampled fold, whose inner radius is half the space's.
struct Survey {
    space: Space,
    round: u32,
}

/// The weighted number of neighbors, the number of candidates and `ORDER`; and for `WHO`, the weighted sum
/// of the inner offsets in sixteenths, with the axes packed into one number.
type Findings<L> = ((Word<L>, Word<L>, Word<L>), Word<L>);

impl Survey {
    #[inline(always)]
    fn sample<const FLAT: bool, L: Lane>(&self, around: &impl Neighborhood<L>) -> Findings<L> {
        let (zero, radius) = (Word::splat(0), Float::param(self.space.radius));
        around.fold_sampled::<FLAT, _, _>(
            Search { inner_radius: self.space.radius / 2.0, round: self.round },
            ((zero, zero, zero), zero),
            #[inline(always)]
            |(count, candidates, order), sample, other| {
                let met = (count + sample.weight, order * 31 + mix(other.get(ID) + 1));
                let (count, order) = sample.distance_squared.lt(radius * radius).select(met, (count, order));
                (count, candidates + 1, order)
            },
            #[inline(always)]
            |who, sample| {
                let [x, y, z] = [sample.away.x, sample.away.y, sample.away.z];
                let sixteenths = (x * 16.0 + y * 1024.0 + z * 65_536.0).to_word();
                let is_inner = sample.distance_squared.lt(radius * radius * 0.25);
                is_inner.select(who + sample.weight * sixteenths, who)
            },
        )
    }
}

impl NeighborKernel for Survey {
    type NeighborSummary<L: Lane> = Findings<L>;

    #[inline(always)]
    fn scan_neighbors<L: Lane>(&self, _: &impl Read<L>, around: &impl Neighborhood<L>) -> Findings<L> {
        if self.space.is_flat { self.sample::<true, L>(around) } else { self.sample::<false, L>(around) }
    }

    #[inline(always)]
    fn update_alone<L: Lane>(&self, own: &impl Read<L>, next: &mut impl Write<L>) {
        next.set(ID, own.get(ID));
    }

    #[inline(always)]
    fn update<L: Lane>(
        &self,
        _: &impl Read<L>,
        ((count, candidates, order), who): Findings<L>,
        _: &impl AllElements<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        next.set(WHO, who);
        next.set(ORDER, order);
        [count, candidates, Word::splat(0), Word::splat(0)]
    }
}

fn search(
    backend: &Backend,
    space: Space,
    points: &[Point],
    apart_from: u32,
) -> (HostColumns, [i64; TALLIES]) {
    run(backend, space, points, apart_from, &ListNeighbors(space))
}

fn run(
    backend: &Backend,
    space: Space,
    points: &[Point],
    apart_from: u32,
    kernel: &impl NeighborKernel,
) -> (HostColumns, [i64; TALLIES]) {
    let mut dots = HostColumns::new(DOT, points.len()).unwrap();
    for (slot, point) in points.iter().enumerate() {
        dots.set_value(POSITION, slot, point.to_array());
        dots.set_value(ID, slot, slot as u32);
    }
    let (mut dots, mut grid) =
        (backend.upload(dots).unwrap(), Grid::new(backend, DOT, points.len()).unwrap());
    grid.run(
        Pass {
            space,
            exclusion: Some(Exclusion { column: ID, from: apart_from, meet: true }),
            commits: true,
        },
        &mut dots,
        kernel,
    );
    (dots.read(points.len()).wait().unwrap(), grid.tallies().wait().unwrap())
}

fn mark(id: usize) -> u32 {
    mix(Word::<Scalar>::splat(id as u32 + 1)).into()
}

/// Coordinates are sixteenths, so that distances are exact and brute force is not open to doubt.
fn assert_matches_brute_force(space: Space, points: &[Point], apart_from: u32) {
    let are_neighbors = |a: usize, b: usize| {
        let mut offset = (points[a] - points[b]).abs().as_dvec3();
        if let Some(wrap) = space.wrap {
            offset = offset.min(wrap.size.as_dvec3() - offset);
        }
        offset.length() < f64::from(space.radius) && (a < apart_from as usize) == (b < apart_from as usize)
    };
    let neighbors: Vec<Vec<usize>> =
        (0..points.len()).map(|a| (0..points.len()).filter(|b| are_neighbors(a, *b)).collect()).collect();
    let (reference, _) = search(&cpus()[0], space, points, apart_from);
    for backend in cpus().iter().chain([gpu()]) {
        let (dots, tallies) = search(backend, space, points, apart_from);
        let len = points.len() as i64;
        assert_eq!(tallies[..3], [neighbors.iter().map(|list| list.len() as i64).sum(), len, -len]);
        for slot in 0..points.len() {
            let id = dots.value(ID, slot) as usize;
            assert_eq!(
                dots.value(WHO, slot),
                neighbors[id].iter().fold(0u32, |sum, other| sum.wrapping_add(mark(*other))),
                "around {}",
                points[id]
            );
        }
        // The sort is stable, and on the CPU neighbors come in one order at any width.
        if backend.cpu().is_some() {
            assert_eq!(
                [dots.column(ID.offset()), dots.column(ORDER.offset())],
                [reference.column(ID.offset()), reference.column(ORDER.offset())]
            );
        }
    }
}

fn space(is_flat: bool, radius: f32, size: Option<Point>) -> Space {
    Space { is_flat, radius, wrap: size.map(|size| Wrap { center: Point::new(3.0, -2.0, 0.0), size }) }
}

/// Points on a lattice of `pitch` meters in a box around the wrap's center, its sides included.
fn scatter(count: usize, size: Point, pitch: f32, is_flat: bool, seed: usize) -> Vec<Point> {
    let coordinate = |index: usize, side: f32| {
        (mark(seed + index) % ((side / pitch) as u32 + 1)) as f32 * pitch - side / 2.0
    };
    let point = |index| {
        let z = if is_flat { 0.0 } else { coordinate(3 * index + 2, size.z) };
        Point::new(3.0 + coordinate(3 * index, size.x), coordinate(3 * index + 1, size.y) - 2.0, z)
    };
    (0..count).map(point).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: proptest::test_runner::RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_scatter_has_its_brute_force_neighbors(
        count in prop_oneof![0..3usize, 3..40usize, 40..400usize],
        sides in prop::array::uniform3(prop_oneof![1..24u32, 24..120u32]),
        pitch in prop::sample::select(vec![0.0625f32, 0.5, 1.0]),
        radius in prop::sample::select(vec![0.5f32, 1.0 / 1.004, 1.0, 1.3]),
        (is_flat, wraps, apart) in (any::<bool>(), any::<bool>(), 0..3u32),
        seed in 0..1_000_000usize,
    ) {
        let size = glam::UVec3::from(sides).as_vec3() / 8.0;
        let points = scatter(count, size, pitch, is_flat, seed);
        assert_matches_brute_force(space(is_flat, radius, wraps.then_some(size)), &points, (count as u32).saturating_sub(apart * apart * 2));
    }
}

#[test]
fn corner_cases_have_their_brute_force_neighbors() {
    for (is_flat, wraps) in [(true, true), (true, false), (false, true), (false, false)] {
        let check = |size: f32, points: &[Point]| {
            assert_matches_brute_force(
                space(is_flat, 1.0, wraps.then_some(Point::splat(size))),
                points,
                u32::MAX,
            )
        };
        check(10.0, &[]);
        check(10.0, &[Point::ONE.with_z(0.0)]);
        // Everything in one cell, and a world narrower than one.
        check(10.0, &scatter(700, Point::splat(0.25), 0.0625, is_flat, 0));
        check(0.5, &scatter(33, Point::splat(0.5), 0.0625, is_flat, 0));
        // More than one thread's share.
        check(24.0, &scatter(4500, Point::splat(24.0), 0.25, is_flat, 0));
        // Far more cells than keys, with clumps across the seams.
        let corners = scatter(200, Point::splat(3.0), 0.25, is_flat, 0).into_iter().map(|point| {
            let offset = point - Point::new(3.0, -2.0, 0.0);
            point - offset.signum() * Point::new(4000.0, 4000.0, if is_flat { 0.0 } else { 4000.0 })
        });
        check(8000.0, &corners.collect::<Vec<_>>());
    }
}

/// What `Survey` writes to `WHO` if it meets everyone: the sum of the offsets from those within half a meter.
fn inner_sum(points: &[Point], own: Point, size: Option<Point>) -> u32 {
    let aways = points.iter().map(|other| own - *other);
    let aways = aways.map(|away| size.map_or(away, |size| away - size * (away / size).round()));
    let inner = aways.filter(|away| away.length_squared() < 0.25);
    inner.map(|away| away.dot(Point::new(16.0, 1024.0, 65_536.0)) as i32 as u32).fold(0, u32::wrapping_add)
}

#[test]
fn a_sampled_fold_meets_everyone_outside_a_clump() {
    for (is_flat, wraps) in [(true, true), (true, false), (false, true), (false, false)] {
        let size = Point::new(12.0, 6.0, 4.0);
        let (space, points) =
            (space(is_flat, 1.0, wraps.then_some(size)), scatter(1500, size, 0.0625, is_flat, 0));
        let [neighbors, ..] = search(&cpus()[0], space, &points, u32::MAX).1;
        let expected: Vec<_> =
            points.iter().map(|own| inner_sum(&points, *own, wraps.then_some(size))).collect();
        for backend in cpus().iter().chain([gpu()]) {
            let (dots, [count, ..]) = run(backend, space, &points, u32::MAX, &Survey { space, round: 5 });
            assert_eq!(count, neighbors);
            assert!(
                (0..points.len())
                    .all(|slot| dots.value(WHO, slot) == expected[dots.value(ID, slot) as usize])
            );
        }
    }
}

#[test]
fn a_clump_costs_each_element_a_bounded_number_of_candidates_and_the_same_on_any_lanes() {
    for (is_flat, wraps) in [(true, true), (true, false), (false, true), (false, false)] {
        // The clump lies on the corners of some cells, and has a thin halo.
        let space = space(is_flat, 1.0, wraps.then_some(Point::splat(6.5)));
        let mut points = scatter(if is_flat { 3000 } else { 5000 }, Point::splat(0.5), 0.0625, is_flat, 0);
        let cells = if is_flat { 4 } else { 8 };
        points.extend(scatter(100, Point::splat(6.0), 0.0625, is_flat, 1 << 20));
        let survey = |backend| run(backend, space, &points, u32::MAX, &Survey { space, round: 5 });
        let (reference, [neighbors, ..]) = survey(&cpus()[0]);
        let [exact, ..] = search(&cpus()[cpus().len() - 1], space, &points, u32::MAX).1;
        for backend in cpus().iter().chain([gpu()]) {
            let (dots, [count, candidates, ..]) = survey(backend);
            assert!(
                candidates <= points.len() as i64 * i64::from(cells * MAX_MET_IN_CELL + 100),
                "{candidates}"
            );
            assert!((count as f64 / exact as f64 - 1.0).abs() < 0.01, "{count} for {exact}");
            // A GPU does not slice the cells of a wrapped space, so there its sample is another.
            if backend.cpu().is_some() || !wraps {
                assert_eq!((count, dots.column(WHO.offset())), (neighbors, reference.column(WHO.offset())));
            }
            if backend.cpu().is_some() {
                assert_eq!(dots.column(ORDER.offset()), reference.column(ORDER.offset()));
            }
        }
    }
}

#[test]
fn samples_of_a_clump_favor_no_direction() {
    // Two cells hold different numbers, in order of position, so a sample of the first few or without weights would lean.
    let along =
        |count: u32, step: f32| (0..count).map(move |index| Point::X * (1 + index * 7 / count) as f32 * step);
    let points: Vec<_> =
        [Point::ZERO].into_iter().chain(along(600, 0.0625)).chain(along(1500, -0.0625)).collect();
    let (space, rounds) = (space(true, 1.0, None), 60);
    let sums = (0..rounds).map(|round| {
        let (dots, _) = run(&cpus()[cpus().len() - 1], space, &points, u32::MAX, &Survey { space, round });
        let slot = dots.column(ID.offset()).iter().position(|id| *id == 0).unwrap();
        f64::from(dots.value(WHO, slot) as i32)
    });
    let (sums, exact): (Vec<_>, _) =
        (sums.collect(), f64::from(inner_sum(&points, Point::ZERO, None) as i32));
    assert!(
        sums.iter().all(|sum| (sum / exact - 1.0).abs() < 0.02) && sums.iter().any(|sum| *sum != sums[0])
    );
    assert!((sums.iter().sum::<f64>() / f64::from(rounds) / exact - 1.0).abs() < 0.001);
}

#[test]
fn one_element_far_from_the_rest_costs_nothing() {
    for is_flat in [true, false] {
        let mut points = scatter(10_000, Point::new(60.0, 60.0, 2.0), 0.0625, is_flat, 0);
        let candidates = |points: &[Point]| search(&cpus()[0], space(is_flat, 1.0, None), points, u32::MAX).1;
        let [neighbors, .., together] = candidates(&points);
        points[0] = Point::new(10_000.0, -10_000.0, 0.0);
        assert!(candidates(&points)[3] <= together + 100);
        // Three cells each way hold 2.9 times a disc and 6.4 times a ball.
        assert!(together < neighbors * if is_flat { 4 } else { 8 }, "{together} candidates for {neighbors}");
    }
}

#[test]
#[ignore = "slow: two pages on a software GPU"]
fn a_gpu_finds_neighbors_across_its_pages() {
    let size = Point::new(1000.0, 1000.0, 1.0);
    let points = scatter(teem_compute::gpu::PAGE + 1001, size, 0.0625, true, 0);
    let [on_cpu, on_gpu] = [&cpus()[cpus().len() - 1], gpu()]
        .map(|backend| search(backend, space(true, 1.0, Some(size)), &points, u32::MAX).0);
    let by_id = |dots: &HostColumns| {
        let mut pairs: Vec<_> =
            dots.column(ID.offset()).iter().copied().zip(dots.column(WHO.offset()).iter().copied()).collect();
        pairs.sort_unstable();
        pairs
    };
    assert!(by_id(&on_cpu) == by_id(&on_gpu));
}
