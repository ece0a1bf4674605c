//! The shortest paths from each vertex of a whole cloth to its pins.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;
use teem_compute::columns::HostColumns;
use teem_compute::lane::{Float, HostLane, Scalar, Table, Vec3, Word};
use teem_core::{Error, Origin, Result};

use super::{
    ATTACHMENT, CLAMPED, DISTANCES, FREE, HOLDER, NO_ROUTE, PIN_BITS, PIN_MASK, PINNED, ROUTES, extended,
};
use crate::ClothSpec;
use crate::state::ClothMesh;

/// A path may grow to this many times the cloth's size, or the longest path in it, before its tether lets go.
const LONGEST_DETOUR: f64 = 3.0;

/// What holds each vertex: `FREE`, `PINNED`, or `CLAMPED` plus the clamp's index.
pub(crate) fn holders(spec: &ClothSpec, mesh: &ClothMesh) -> Result<Vec<u32>> {
    let mut holders = vec![FREE; mesh.len()];
    spec.pins.iter().for_each(|id| holders[*id as usize] = PINNED);
    for (holder, (name, clamp)) in (CLAMPED..).zip(&spec.clamps) {
        clamp.vertices.iter().for_each(|id| holders[*id as usize] = holder);
        let Some(region) = &clamp.region else { continue };
        let region = region.prepare(spec.position, Origin(spec.position.into()));
        let is_inside = |id: &usize| {
            let weight = region.weight(Vec3::<Scalar>::splat(mesh.sheet.points[*id].as_vec3()));
            Scalar::bitmask(weight.gt(0.0)) != 0
        };
        if (0..mesh.len()).filter(is_inside).map(|id| holders[id] = holder).count() == 0 {
            let error =
                Error::input("no vertex of the cloth starts in this region", "move it, or make it larger");
            return Err(error.under("region").under(name).under("clamps"));
        }
    }
    Ok(holders)
}

/// Each vertex's routes and geodesic distances to the two sets of pins.
pub(crate) struct Geodesics {
    /// The vertices' rows, in the layout [`ATTACHMENT`].
    pub attachments: HostColumns,
    /// The ids of each set's pins.
    pub pins: [Table; 2],
    /// The unit of a route's length, in meters.
    pub route_unit: f32,
}

impl Geodesics {
    pub fn new(mesh: &ClothMesh, holders: &[u32]) -> Result<Self> {
        let sets = pin_sets(mesh, holders);
        let in_units = |longest: f64| (LONGEST_DETOUR * longest / f64::from(1 << (32 - PIN_BITS))) as f32;
        let size = 2.0
            * mesh.sheet.points.iter().map(|point| point.distance(mesh.sheet.points[0])).fold(0.0, f64::max);
        // A cloth that is rolled up has paths far longer than it is large, so a coarse pass measures them first.
        let coarse = in_units(100.0 * size);
        let reached =
            sets.iter().flat_map(|pins| routes(mesh, pins, coarse)).filter(|route| *route != NO_ROUTE);
        let route_unit =
            in_units(size.max(f64::from(reached.max().unwrap_or(0) >> PIN_BITS) * f64::from(coarse)));

        let routes = sets.each_ref().map(|pins| routes(mesh, pins, route_unit));
        let distances = [0, 1].map(|set| distances(mesh, &sets[set], &routes[set]));
        let mut attachments = HostColumns::new(ATTACHMENT, mesh.len())?;
        let mut clamped = CLAMPED..;
        for (id, holder) in holders.iter().enumerate() {
            attachments.set_value(ROUTES, id, [0, 1].map(|set| routes[set][id]));
            attachments.set_value(DISTANCES, id, [0, 1].map(|set| distances[set][id].min(1e18) as f32));
            let numbered = if *holder < CLAMPED { None } else { clamped.next() };
            attachments.set_value(HOLDER, id, numbered.unwrap_or(*holder));
        }
        let pins = sets.map(|pins| Table::new(&pins.iter().map(|id| *id as f32).collect::<Vec<_>>()));
        Ok(Self { attachments, pins, route_unit })
    }
}

fn neighbors(mesh: &ClothMesh, id: u32) -> impl Iterator<Item = u32> {
    mesh.fans[id as usize].iter().flat_map(|corner| corner.others)
}

/// Deals the groups of held vertices that touch into two sets in turn, and keeps those that border on free ones.
fn pin_sets(mesh: &ClothMesh, holders: &[u32]) -> [Vec<u32>; 2] {
    let (mut sets, mut is_left): ([Vec<u32>; 2], Vec<bool>) =
        (Default::default(), holders.iter().map(|it| *it != FREE).collect());
    for first in 0..mesh.len() {
        if !std::mem::take(&mut is_left[first]) {
            continue;
        }
        let mut open = vec![first as u32];
        while let Some(id) = open.pop() {
            open.extend(neighbors(mesh, id).filter(|other| std::mem::take(&mut is_left[*other as usize])));
            sets[0].extend(neighbors(mesh, id).any(|other| holders[other as usize] == FREE).then_some(id));
        }
        sets.swap(0, 1);
    }
    sets.map(|pins| pins.iter().copied().step_by(pins.len().div_ceil(PIN_MASK as usize).max(1)).collect())
}

/// Finds each vertex's route by Dijkstra's method. It uses the arithmetic of [`Reroute`](super::Reroute), which
/// therefore leaves the routes as they are.
fn routes(mesh: &ClothMesh, pins: &[u32], route_unit: f32) -> Vec<u32> {
    let mut routes = vec![NO_ROUTE; mesh.len()];
    let mut open: BinaryHeap<_> = (0..).zip(pins.iter().copied()).map(Reverse).collect();
    while let Some(Reverse((route, id))) = open.pop() {
        if route < routes[id as usize] {
            routes[id as usize] = route;
            for other in neighbors(mesh, id).filter(|other| routes[*other as usize] == NO_ROUTE) {
                let length = Float::<Scalar>::splat(mesh.sheet.distance(id, other) as f32);
                open.push(Reverse((
                    Scalar::to_array(extended(Word::splat(route), length, route_unit))[0],
                    other,
                )));
            }
        }
    }
    routes
}

/// How far each vertex is along the cloth from its route's pin, in meters. Distances cross each triangle as circles
/// around that pin would, which is exact on a cloth that can be laid flat.
fn distances(mesh: &ClothMesh, pins: &[u32], routes: &[u32]) -> Vec<f64> {
    let (sheet, mut distances) = (&mesh.sheet, vec![f64::INFINITY; mesh.len()]);
    let pin_of = |id: u32| routes[id as usize] & PIN_MASK;
    pins.iter().for_each(|id| distances[*id as usize] = 0.0);
    // Floats from zero on are in the order of their bits.
    let mut open: BinaryHeap<_> = pins.iter().map(|id| Reverse((0, *id))).collect();
    while let Some(Reverse((bits, id))) = open.pop() {
        let own = distances[id as usize];
        if bits != own.to_bits() {
            continue;
        }
        let pairs = mesh.fans[id as usize]
            .iter()
            .flat_map(|corner| [corner.others, [corner.others[1], corner.others[0]]]);
        for [goal, third] in pairs.filter(|[goal, _]| pin_of(*goal) == pin_of(id)) {
            let along_edge = own + sheet.distance(id, goal);
            let across = (pin_of(third) == pin_of(id))
                .then(|| unfolded(sheet.sides([id, third, goal]), own, distances[third as usize]));
            let straight = sheet.distance(goal, pins[pin_of(id) as usize]);
            let distance = across.flatten().unwrap_or(along_edge).min(along_edge).max(straight);
            if distance < distances[goal as usize] * (1.0 - 1e-6) {
                distances[goal as usize] = distance;
                open.push(Reverse((distance.to_bits(), goal)));
            }
        }
    }
    distances
}

/// The distance to a triangle's third corner from a point that lies beyond its first side, at the given distances
/// from the first two corners, if the straight way passes through that side.
fn unfolded([base, second_to_third, third_to_first]: [f64; 3], to_first: f64, to_second: f64) -> Option<f64> {
    let above_base = |from_first: f64, from_second: f64| {
        let x = (from_first * from_first - from_second * from_second + base * base) / (2.0 * base);
        DVec2::new(x, (from_first * from_first - x * x).sqrt())
    };
    let (third, source) = (
        above_base(third_to_first, second_to_third),
        above_base(to_first, to_second) * DVec2::new(1.0, -1.0),
    );
    let crossing = source.x + (third.x - source.x) * -source.y / (third.y - source.y);
    (0.0..=base).contains(&crossing).then(|| source.distance(third))
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::fixtures::{self, assert_near};

    fn pinned(mesh: &ClothMesh, pins: &[u32]) -> Vec<u32> {
        (0..mesh.len() as u32).map(|id| if pins.contains(&id) { PINNED } else { FREE }).collect()
    }

    #[test]
    fn distances_on_a_pleated_sheet_are_those_on_the_flat_one() {
        let (flat, mut pleated) = (fixtures::grid([11, 8], [1.0, 0.7]), fixtures::grid([11, 8], [1.0, 0.7]));
        // Each cell of 0.1 m now spans 0.06 m along x, and rises or falls by 0.08 m.
        for (id, point) in pleated.points.iter_mut().enumerate() {
            *point = DVec3::new(0.6 * point.x, point.y, 0.08 * (id % 11 % 2) as f64);
        }
        let (mesh, pin) = (ClothMesh::new(pleated), 25);
        let geodesics = Geodesics::new(&mesh, &pinned(&mesh, &[pin])).unwrap();
        for (id, slot) in (0..).zip(0..mesh.len()) {
            let [one, other] = geodesics.attachments.value(DISTANCES, slot);
            assert_near(one.min(other).into(), flat.distance(pin, id), 1e-5);
        }
    }

    #[test]
    fn routes_are_as_short_as_relaxing_every_edge_makes_them() {
        let (mesh, pins, unit) = (ClothMesh::new(fixtures::irregular(9)), [3, 77], 1e-5);
        let from_each_pin = pins.map(|pin| {
            let mut lengths = vec![f64::INFINITY; mesh.len()];
            lengths[pin as usize] = 0.0;
            for id in (0..mesh.len()).flat_map(|_| 0..mesh.len() as u32) {
                let ways =
                    neighbors(&mesh, id).map(|via| lengths[via as usize] + mesh.sheet.distance(via, id));
                lengths[id as usize] = ways.fold(lengths[id as usize], f64::min);
            }
            lengths
        });
        for (id, route) in routes(&mesh, &pins, unit).into_iter().enumerate() {
            // Each edge of a route is rounded up to a whole unit.
            let (length, rounding) = (f64::from(route >> PIN_BITS) * f64::from(unit), 16.0 * f64::from(unit));
            assert_near(length, from_each_pin[0][id].min(from_each_pin[1][id]), rounding);
            assert_near(length, from_each_pin[(route & PIN_MASK) as usize][id], rounding);
        }
    }

    #[test]
    fn pins_that_touch_share_a_set_and_the_next_group_takes_the_other() {
        let mesh = ClothMesh::new(fixtures::grid([6, 6], [1.0; 2]));
        let mut sets = pin_sets(&mesh, &pinned(&mesh, &[0, 1, 35]));
        sets.iter_mut().for_each(|set| set.sort_unstable());
        assert_eq!(sets, [vec![0, 1], vec![35]]);
    }
}
