//! A bounding volume hierarchy that is walked without a stack.
//!
//! Nodes lie in one table in depth-first order. Each is a box and a link to whatever follows its whole
//! subtree, so a walk either steps to the next node or follows the link. A leaf's one triangle lies right
//! behind its box.

use teem_compute::lane::{Float, Lane, Mask, Table, Vec3, Word};
use teem_geometry::Bounds;

use super::triangle::Triangle;

/// Words in a node: the lowest corner, the highest, and the link.
const NODE: u32 = 7;
/// The offsets of the highest corner and of the link within a node.
const MAX_CORNER: u32 = 3;
const LINK: u32 = 6;
/// Words in a triangle: three corners and the normal.
const TRIANGLE: u32 = 12;
/// Set in a link. Without it, its bits would be those of a denormal, which a GPU may flush to zero.
const LINK_MARK: u32 = 1 << 30;

pub(in crate::colliders) struct Bvh {
    pub bounds: Bounds,
    table: Table,
}

/// A node, as a walk sees it.
#[derive(Clone, Copy)]
pub(super) struct Node<L: Lane> {
    start: Word<L>,
    pub min: Vec3<L>,
    pub max: Vec3<L>,
    /// Where its subtree ends.
    pub link: Word<L>,
}

impl Bvh {
    /// Builds the hierarchy. There must be at least one triangle.
    pub(super) fn new(triangles: &[[glam::Vec3; 3]]) -> Self {
        let mut items: Vec<_> = triangles.iter().map(|[a, b, c]| a + b + c).zip(0..).collect();
        let mut words = Vec::with_capacity(triangles.len() * (2 * NODE + TRIANGLE) as usize);
        let bounds = write_subtree(&mut items, triangles, &mut words);
        Self { bounds, table: Table::new(&words) }
    }

    /// Whether a walk that has come this far has more to see.
    pub(super) fn has_node_at<L: Lane>(&self, start: Word<L>) -> Mask<L> {
        start.lt(Word::param(self.table.values().len() as u32))
    }

    #[inline(always)]
    pub(super) fn node<L: Lane>(&self, start: Word<L>) -> Node<L> {
        let link = Float::gather(&self.table, start + LINK).as_word() ^ LINK_MARK;
        Node { start, min: self.vector(start), max: self.vector(start + MAX_CORNER), link }
    }

    /// The triangle of the leaf that starts at this word.
    #[inline(always)]
    pub(super) fn triangle<L: Lane>(&self, leaf: Word<L>) -> Triangle<L> {
        let [a, b, c, normal] = [0, 3, 6, 9].map(|word| self.vector(leaf + (NODE + word)));
        Triangle { corners: [a, b, c], normal }
    }

    #[inline(always)]
    fn vector<L: Lane>(&self, first: Word<L>) -> Vec3<L> {
        let word = |index| Float::gather(&self.table, index);
        Vec3::new(word(first), word(first + 1), word(first + 2))
    }
}

impl<L: Lane> Node<L> {
    pub fn is_leaf(self) -> Mask<L> {
        self.link.is(self.start + (NODE + TRIANGLE))
    }

    pub fn first_child(self) -> Word<L> {
        self.start + NODE
    }

    /// Where a walk goes on, if it does or does not need what is in the box.
    pub fn next(self, is_needed: Mask<L>) -> Word<L> {
        (is_needed & !self.is_leaf()).select(self.first_child(), self.link)
    }
}

/// Halves the triangles along the axis on which their centers spread most. An item is a triangle's sum of
/// corners and its index, which breaks ties, so that the tree does not depend on how the library selects.
fn write_subtree(
    items: &mut [(glam::Vec3, usize)],
    triangles: &[[glam::Vec3; 3]],
    words: &mut Vec<f32>,
) -> Bounds {
    let start = words.len();
    words.extend([0.0; NODE as usize]);
    let bounds = if let [(_, index)] = *items {
        let corners = triangles[index];
        words.extend(corners.into_iter().chain([normal(corners)]).flat_map(|vector| vector.to_array()));
        Bounds::of(corners)
    } else {
        let (axis, half) =
            (Bounds::of(items.iter().map(|item| item.0)).size().max_position(), items.len() / 2);
        items.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
        let (low, high) = items.split_at_mut(half);
        let (low, high) = (write_subtree(low, triangles, words), write_subtree(high, triangles, words));
        Bounds::of([low.min, low.max, high.min, high.max])
    };
    bounds.min.write_to_slice(&mut words[start..]);
    bounds.max.write_to_slice(&mut words[start + MAX_CORNER as usize..]);
    words[start + LINK as usize] = f32::from_bits(words.len() as u32 | LINK_MARK);
    bounds
}

/// A triangle's unit normal. It is zero for a needle, whose plane an `f32` cannot find. Its edges alone cover it.
fn normal(corners: [glam::Vec3; 3]) -> glam::Vec3 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let (normal, longest_squared) = ((b - a).cross(c - a), a.distance_squared(b).max(a.distance_squared(c)));
    if normal.length() > 5e-7 * longest_squared { normal.normalize().as_vec3() } else { glam::Vec3::ZERO }
}
