//! The ways from each vertex of a whole cloth to its pins.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;
use teem_compute::columns::HostColumns;
use teem_compute::lane::{Float, HostLane, Scalar, Table, Vec3, Word};
use teem_core::{Error, Origin, Result};

use super::{CLAMPED, DISTANCES, FREE, HOLDER, NO_ROUTE, PIN_BITS, PIN_MASK, PINNED, ROUTES, TIES, extended};
use crate::ClothSpec;
use crate::state::Pattern;

/// A way may grow to this many times the cloth's size, or the longest way in it, before its tether lets go.
const LONGEST_DETOUR: f64 = 3.0;

/// What holds each vertex, by id.
pub(crate) fn holders(spec: &ClothSpec, pattern: &Pattern) -> Result<Vec<u32>> {
    let mut holders = vec![FREE; pattern.len()];
    spec.pins.iter().for_each(|id| holders[*id as usize] = PINNED);
    for (holder, (name, clamp)) in (CLAMPED..).zip(&spec.clamps) {
        clamp.vertices.iter().for_each(|id| holders[*id as usize] = holder);
        let Some(region) = &clamp.region else { continue };
        let region = region.prepare(spec.position, Origin(spec.position.into()));
        let is_inside = |id: &usize| {
            let weight = region.weight(Vec3::<Scalar>::splat(pattern.sheet.points[*id].as_vec3()));
            Scalar::bitmask(weight.gt(0.0)) != 0
        };
        if (0..pattern.len()).filter(is_inside).map(|id| holders[id] = holder).count() == 0 {
            let error =
                Error::input("no vertex of the cloth starts in this region", "move it, or make it larger");
            return Err(error.under("region").under(name).under("clamps"));
        }
    }
    Ok(holders)
}

pub(crate) struct Survey {
    /// In the layout [`TIES`].
    pub ties: HostColumns,
    /// The slots of each set's pins.
    pub pins: [Table; 2],
    /// m: that of a route's length.
    pub unit: f32,
}

impl Survey {
    pub fn new(pattern: &Pattern, holders: &[u32]) -> Result<Self> {
        let sets = pin_sets(pattern, holders);
        let in_units = |longest: f64| (LONGEST_DETOUR * longest / f64::from(1 << (32 - PIN_BITS))) as f32;
        let size = 2.0
            * pattern
                .sheet
                .points
                .iter()
                .map(|point| point.distance(pattern.sheet.points[0]))
                .fold(0.0, f64::max);
        // A cloth that is rolled up has ways far longer than it is large, so a coarse pass measures them first.
        let coarse = in_units(100.0 * size);
        let reached =
            sets.iter().flat_map(|pins| routes(pattern, pins, coarse)).filter(|route| *route != NO_ROUTE);
        let unit = in_units(size.max(f64::from(reached.max().unwrap_or(0) >> PIN_BITS) * f64::from(coarse)));

        let routes = sets.each_ref().map(|pins| routes(pattern, pins, unit));
        let distances = [0, 1].map(|set| distances(pattern, &sets[set], &routes[set]));
        let mut ties = HostColumns::new(TIES, pattern.len())?;
        for (id, slot) in pattern.vertices() {
            ties.set_value(ROUTES, slot, [0, 1].map(|set| routes[set][id as usize]));
            ties.set_value(DISTANCES, slot, [0, 1].map(|set| distances[set][id as usize].min(1e18) as f32));
            ties.set_value(HOLDER, slot, holders[id as usize]);
        }
        let pins =
            sets.map(|pins| Table::new(&pins.iter().map(|id| pattern.slot(*id) as f32).collect::<Vec<_>>()));
        Ok(Self { ties, pins, unit })
    }
}

fn neighbors(pattern: &Pattern, id: u32) -> impl Iterator<Item = u32> {
    pattern.fans[id as usize].iter().flat_map(|corner| corner.others)
}

/// Deals the groups of held vertices that touch into two sets in turn, and keeps those that border on free ones.
fn pin_sets(pattern: &Pattern, holders: &[u32]) -> [Vec<u32>; 2] {
    let (mut sets, mut is_left): ([Vec<u32>; 2], Vec<bool>) =
        (Default::default(), holders.iter().map(|it| *it != FREE).collect());
    for first in 0..pattern.len() {
        if !std::mem::take(&mut is_left[first]) {
            continue;
        }
        let mut open = vec![first as u32];
        while let Some(id) = open.pop() {
            open.extend(neighbors(pattern, id).filter(|other| std::mem::take(&mut is_left[*other as usize])));
            sets[0].extend(neighbors(pattern, id).any(|other| holders[other as usize] == FREE).then_some(id));
        }
        sets.swap(0, 1);
    }
    sets.map(|pins| pins.iter().copied().step_by(pins.len().div_ceil(PIN_MASK as usize).max(1)).collect())
}

/// By Dijkstra's method, with the arithmetic of [`Reroute`](super::Reroute), which therefore leaves them as they are.
fn routes(pattern: &Pattern, pins: &[u32], unit: f32) -> Vec<u32> {
    let mut routes = vec![NO_ROUTE; pattern.len()];
    let mut open: BinaryHeap<_> = (0..).zip(pins.iter().copied()).map(Reverse).collect();
    while let Some(Reverse((route, id))) = open.pop() {
        if route < routes[id as usize] {
            routes[id as usize] = route;
            for other in neighbors(pattern, id).filter(|other| routes[*other as usize] == NO_ROUTE) {
                let length = Float::<Scalar>::splat(pattern.sheet.distance(id, other) as f32);
                open.push(Reverse((Scalar::to_array(extended(Word::splat(route), length, unit))[0], other)));
            }
        }
    }
    routes
}

/// m: how far each vertex is along the cloth from its route's pin. Distances cross each triangle as circles around
/// that pin would, which is exact on a cloth that can be laid flat.
fn distances(pattern: &Pattern, pins: &[u32], routes: &[u32]) -> Vec<f64> {
    let (sheet, mut distances) = (&pattern.sheet, vec![f64::INFINITY; pattern.len()]);
    let pin_of = |id: u32| routes[id as usize] & PIN_MASK;
    pins.iter().for_each(|id| distances[*id as usize] = 0.0);
    // Floats from zero on are in the order of their bits.
    let mut open: BinaryHeap<_> = pins.iter().map(|id| Reverse((0, *id))).collect();
    while let Some(Reverse((bits, id))) = open.pop() {
        let own = distances[id as usize];
        if bits != own.to_bits() {
            continue;
        }
        let pairs = pattern.fans[id as usize]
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
