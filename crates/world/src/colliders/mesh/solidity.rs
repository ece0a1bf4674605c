//! Which of a mesh's triangles enclose a volume, so that a cloth that has got inside can be led out.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

/// A piece is closed if a disk with the length of its open edges round it has less than this share of its area. So a
/// torso with no neck or arms is closed, and a bowl or a basket is not.
const MAX_HOLES: f64 = 0.1;

/// The share of a mesh's size within which two vertices are one.
const WELD: f32 = 1e-5;

/// What a triangle is part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Solidity {
    /// An open surface, whose two sides are alike.
    Sheet,
    /// The outside of a closed piece.
    Exposed,
    /// A closed piece, but it lies within another.
    Buried,
}

/// Tells the closed pieces from the open ones, and turns all triangles over if the closed ones face inward. It marks
/// none as buried.
pub(super) fn classify(positions: &[Vec3], triangles: &mut [[u32; 3]]) -> Vec<Solidity> {
    let bounds = teem_geometry::Bounds::of(positions.iter().copied());
    let (cell, mut known) = ((WELD * bounds.size().length()).max(f32::MIN_POSITIVE), HashMap::new());
    let welded = Vec::from_iter((0_u32..).zip(positions).map(|(index, position)| {
        *known.entry(((*position - bounds.min) / cell).round().as_ivec3()).or_insert(index)
    }));
    let point = |vertex: u32| (positions[vertex as usize] - bounds.center()).as_dvec3();

    // Each edge counts 1 in one direction and -1 in the other, so those inside a piece cancel.
    let (mut pieces, mut edges) = (DisjointSets::new(positions.len()), Vec::new());
    for [a, b, c] in triangles.iter().map(|triangle| triangle.map(|vertex| welded[vertex as usize])) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            pieces.join(from, to);
            edges.push(([from.min(to), from.max(to)], if from < to { 1 } else { -1 }));
        }
    }
    edges.sort_unstable();
    let (mut open_lengths, mut areas) = (vec![0.0; positions.len()], vec![0.0; positions.len()]);
    for uses in edges.chunk_by(|one, other| one.0 == other.0) {
        let ([from, to], excess) = (uses[0].0, uses.iter().map(|(_, sign)| sign).sum::<i32>());
        open_lengths[pieces.root(from)] += f64::from(excess.abs()) * point(from).distance(point(to));
    }
    let area_normal = |[a, b, c]: [u32; 3]| (point(b) - point(a)).cross(point(c) - point(a)) / 2.0;
    let roots = Vec::from_iter(triangles.iter().map(|triangle| pieces.root(welded[triangle[0] as usize])));
    roots
        .iter()
        .zip(&*triangles)
        .for_each(|(root, triangle)| areas[*root] += area_normal(*triangle).length());

    // A sheet whose triangles are given once for each side has no open edge, but no volume either.
    let mut volumes = vec![0.0; positions.len()];
    for (root, triangle) in roots.iter().zip(&*triangles) {
        let offset: DVec3 = point(triangle[0]) - point(*root as u32);
        volumes[*root] += area_normal(*triangle).dot(offset) / 3.0;
    }
    let is_closed = |root: usize| {
        open_lengths[root].powi(2) / (4.0 * std::f64::consts::PI) < MAX_HOLES * areas[root]
            && volumes[root].abs() > f64::from(cell) * areas[root]
    };
    if (0..positions.len()).filter(|root| is_closed(*root)).map(|root| volumes[root]).sum::<f64>() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    roots.into_iter().map(|root| if is_closed(root) { Solidity::Exposed } else { Solidity::Sheet }).collect()
}

/// Union-find, with path halving.
struct DisjointSets(Vec<u32>);

impl DisjointSets {
    fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    fn root(&mut self, member: u32) -> usize {
        let mut member = member as usize;
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    fn join(&mut self, one: u32, other: u32) {
        let (one, other) = (self.root(one), self.root(other));
        self.0[one.max(other)] = one.min(other) as u32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tetrahedron_is_closed_and_faces_out_however_it_is_given_and_is_open_without_a_face() {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
        let outward = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
        for mut triangles in [outward, outward.map(|[a, b, c]| [a, c, b])] {
            assert_eq!(classify(&corners, &mut triangles), [Solidity::Exposed; 4]);
            assert_eq!(triangles, outward);
        }
        assert_eq!(classify(&corners, &mut outward[..3].to_vec()), [Solidity::Sheet; 3]);
        assert_eq!(classify(&corners, &mut [[0, 1, 2], [0, 2, 1]]), [Solidity::Sheet; 2]);
    }
}
