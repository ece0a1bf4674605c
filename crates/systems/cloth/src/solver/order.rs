//! The order in which stencils are solved: color by color, and where it can be, a bundle at a time.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::constraints::ConstraintFamily;
use crate::state::BUNDLE;

/// With fewer stencils, a run is slower than gathering them.
const SHORTEST_RUN: usize = 4;

/// Stencils that share no vertex.
pub(super) struct Color {
    /// The place of its first stencil.
    pub first: usize,
    /// For each bundle of stencils, the slots of the first one's vertices. Each further stencil's vertices lie one slot
    /// later. A bundle may have gaps.
    pub runs: Vec<[u32; 4]>,
    /// The places of the other stencils, whose vertices lie anywhere.
    pub gathered: Range<usize>,
}

pub(super) struct Order {
    pub colors: Vec<Color>,
    /// The number of places, gaps included.
    pub len: usize,
}

/// Stencils that get one color, each with its lane. They are a run if their first slots are given.
type Group = (Option<[u32; 4]>, Vec<(usize, usize)>);

impl Order {
    /// Colors a family whose vertices are given as slots, below `slots`. Also returns each stencil's place in the
    /// order.
    pub fn new(family: &ConstraintFamily, slots: usize) -> (Self, Vec<usize>) {
        let (mut colors, mut places, mut len) = (Vec::new(), vec![0; family.stencils.len()], 0);
        for groups in colored(family, groups(family), slots) {
            let (first, runs): (_, Vec<_>) = (len, groups.iter().filter_map(|(run, _)| *run).collect());
            for (run, members) in &groups {
                members.iter().for_each(|(stencil, lane)| places[*stencil] = len + lane);
                len += if run.is_some() { BUNDLE } else { 1 };
            }
            colors.push(Color { first, gathered: first + BUNDLE * runs.len()..len, runs });
            len = len.next_multiple_of(BUNDLE);
        }
        (Self { colors, len }, places)
    }
}

/// The runs, and then each of the other stencils by itself.
fn groups(family: &ConstraintFamily) -> Vec<Group> {
    let mut runs = BTreeMap::<_, Vec<_>>::new();
    for (index, stencil) in family.stencils.iter().enumerate() {
        let (lane, slots) = (stencil.vertices[0] % BUNDLE as u32, &stencil.vertices[..family.arity]);
        let mut offsets = [0; 4];
        offsets
            .iter_mut()
            .zip(slots)
            .for_each(|(offset, slot)| *offset = i64::from(*slot) - i64::from(slots[0]));
        runs.entry((offsets.map(i64::abs), offsets, slots[0] - lane))
            .or_default()
            .push((index, lane as usize));
    }
    let (mut groups, mut gathered) = (Vec::new(), Vec::new());
    for ((_, offsets, first), members) in runs {
        let starts = offsets.map(|offset| i64::from(first) + offset);
        let used = &starts[..family.arity];
        let is_apart = |index: usize| {
            used[index] >= 0 && used[..index].iter().all(|other| other.abs_diff(used[index]) >= BUNDLE as u64)
        };
        // Two triangles can give one link twice.
        let is_once_each = members.iter().fold(0u32, |lanes, (_, lane)| lanes | 1 << lane).count_ones()
            as usize
            == members.len();
        if members.len() >= SHORTEST_RUN && is_once_each && (0..family.arity).all(is_apart) {
            groups.push((Some(starts.map(|slot| slot as u32)), members));
        } else {
            gathered.extend(members.into_iter().map(|(stencil, _)| (None, vec![(stencil, 0)])));
        }
    }
    groups.into_iter().chain(gathered).collect()
}

/// Gives each group the first color that none of its vertices has, among 64 at a time. Groups keep their order.
fn colored(family: &ConstraintFamily, mut groups: Vec<Group>, len: usize) -> Vec<Vec<Group>> {
    let mut colors: Vec<Vec<Group>> = Vec::new();
    while !groups.is_empty() {
        let (mut taken, first) = (vec![0u64; len], colors.len());
        for group in std::mem::take(&mut groups) {
            let slots = || {
                group.1.iter().flat_map(|(stencil, _)| &family.stencils[*stencil].vertices[..family.arity])
            };
            let free = slots().fold(0, |all, slot| all | taken[*slot as usize]).trailing_ones() as usize;
            if free == 64 {
                groups.push(group);
                continue;
            }
            slots().for_each(|slot| taken[*slot as usize] |= 1 << free);
            colors.resize(colors.len().max(first + free + 1), Vec::new());
            colors[first + free].push(group);
        }
    }
    colors
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::constraints::build_constraints;
    use crate::fixtures;
    use crate::sheet::Sheet;
    use crate::state::ClothMesh;

    /// Checks the order of both of a sheet's families stencil by stencil, and gives the share that is in runs.
    fn check(sheet: Sheet) -> f64 {
        let (mesh, mut in_runs, mut total) = (ClothMesh::new(sheet), 0, 0);
        for mut family in build_constraints(&mesh.sheet) {
            family.stencils.iter_mut().for_each(|it| it.vertices = it.vertices.map(|id| mesh.slot(id)));
            let (order, places) = Order::new(&family, mesh.len());
            assert_eq!(
                HashSet::<&usize>::from_iter(&places).len(),
                places.len(),
                "two stencils share a place"
            );
            let mut used = HashSet::new();
            for (stencil, place) in family.stencils.iter().zip(places) {
                let holds = |color: &Color| (color.first..color.gathered.end).contains(&place);
                let number = order.colors.iter().position(holds).expect("each place is in a color");
                let (color, slots) = (&order.colors[number], &stencil.vertices[..family.arity]);
                assert!(slots.iter().all(|slot| used.insert((number, *slot))), "a color has a vertex twice");
                if !color.gathered.contains(&place) {
                    let (run, lane) = (color.runs[(place - color.first) / BUNDLE], (place % BUNDLE) as u32);
                    assert_eq!(slots, &run.map(|first| first + lane)[..family.arity]);
                    in_runs += 1;
                }
                total += 1;
            }
        }
        f64::from(in_runs) / f64::from(total)
    }

    #[test]
    fn no_color_moves_a_vertex_twice_and_a_grid_is_solved_in_runs() {
        assert!(check(fixtures::grid([48, 48], [1.0; 2])) > 0.95);
        for sheet in
            [fixtures::grid([2, 2], [1.0; 2]), fixtures::grid([13, 7], [1.0; 2]), fixtures::irregular(15)]
        {
            check(sheet);
        }
    }

    #[test]
    fn a_vertex_may_have_more_constraints_than_one_pass_has_colors() {
        let rim = (0..100).map(|step| glam::DVec2::from_angle(0.06 * f64::from(step)).extend(0.0));
        let points = [glam::DVec3::ZERO].into_iter().chain(rim).collect();
        check(Sheet { points, triangles: (1..100).map(|id| [0, id, id + 1]).collect(), lattice: None });
    }
}
