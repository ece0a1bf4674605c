//! A broad phase: a bounding volume hierarchy over items' axis-aligned boxes, which is walked without a stack.
//!
//! Nodes lie in depth-first order, each with a link to what follows its subtree. On a GPU each element walks by itself.
//! On the CPU a vector walks as a packet, and enters a box if any of its elements does. Either way an element meets the
//! same items in the same order.

use super::{Float, Lane, Lanes, Mask, Table, Vec3, Word, repeat, when};

/// So few items are cheaper to test in turn than to sort, and they keep their order.
const MOST_IN_LIST: usize = 8;

/// A box that is larger than this many meters counts as endless, and stays out of the subtrees.
const ENDLESS: f32 = 1e15;

/// The words of a node: its lowest corner, its highest, its link, and its item.
const NODE_WORDS: usize = 8;
const HIGH: usize = 3;
const LINK: usize = 6;
const ITEM: usize = 7;

/// The item of a node that is no leaf.
const NO_ITEM: u32 = u32::MAX;

crate::lanes! {
    /// An axis-aligned box for each element.
    pub struct Aabb<L> {
        /// The lowest corner.
        pub low: Vec3<L>,
        /// The highest corner.
        pub high: Vec3<L>,
    }
}

impl<L: Lane> Aabb<L> {
    /// The box around a ball that moves straight from one point to another.
    #[inline(always)]
    pub fn swept(from: Vec3<L>, to: Vec3<L>, radius: Float<L>) -> Self {
        let margin = Vec3::new(radius, radius, radius);
        Self { low: from.min(to) - margin, high: from.max(to) + margin }
    }

    #[inline(always)]
    fn overlaps(self, other: Self) -> Mask<L> {
        (self.low.x.le(other.high.x) & other.low.x.le(self.high.x))
            & (self.low.y.le(other.high.y) & other.low.y.le(self.high.y))
            & (self.low.z.le(other.high.z) & other.low.z.le(self.high.z))
    }
}

/// The hierarchy over some items.
#[derive(Clone)]
pub struct BoxTree {
    nodes: Table,
    items: usize,
}

type Corners = [glam::Vec3; 2];

impl BoxTree {
    /// Builds the tree from each item's lowest and highest corner. A box whose corners are out of order is empty.
    pub fn new(boxes: &[Corners]) -> Self {
        let is_finite = |[low, high]: Corners| (0.0..ENDLESS).contains(&(high - low).max_element());
        let (mut bounded, endless): (Vec<u32>, Vec<u32>) = (0..boxes.len() as u32)
            .partition(|item| boxes.len() > MOST_IN_LIST && is_finite(boxes[*item as usize]));
        let mut nodes = Vec::with_capacity(2 * boxes.len());
        endless.into_iter().for_each(|item| write_subtree(&mut [item], boxes, &mut nodes));
        if !bounded.is_empty() {
            write_subtree(&mut bounded, boxes, &mut nodes);
        }
        Self { nodes: Table::transient(bytemuck::cast_slice(&nodes)), items: boxes.len() }
    }

    /// Folds over the items whose boxes overlap an `active` element's `bounds`, which may follow its state. The body gets
    /// an item's index and the elements that are near it, and must leave the others' state as it is. See
    /// [`fold_items`](super::fold_items) for what becomes of it in a shader.
    #[inline(always)]
    pub fn fold<L: Lane, S: Lanes<L>>(
        &self,
        active: Mask<L>,
        mut state: S,
        bounds: impl Fn(S) -> Aabb<L>,
        mut body: impl FnMut(S, usize, Mask<L>) -> S,
    ) -> S {
        if L::IS_TRACER && self.items > 0 {
            return self.fold_by_element(active, state, bounds, body);
        }
        let (nodes, _) = self.nodes.words().as_chunks::<NODE_WORDS>();
        let (mut index, mut own) = (0, bounds(state));
        while let Some(node) = nodes.get(index) {
            let is_near = active & own.overlaps(Aabb { low: corner(node, 0), high: corner(node, HIGH) });
            if node[ITEM] == NO_ITEM {
                index = if L::open(is_near.0) { index + 1 } else { node[LINK] as usize };
                continue;
            }
            if L::open(is_near.0) {
                state = body(state, node[ITEM] as usize, is_near);
                own = bounds(state);
            }
            index += 1;
        }
        state
    }

    fn fold_by_element<L: Lane, S: Lanes<L>>(
        &self,
        active: Mask<L>,
        state: S,
        bounds: impl Fn(S) -> Aabb<L>,
        mut body: impl FnMut(S, usize, Mask<L>) -> S,
    ) -> S {
        let count = (self.nodes.words().len() / NODE_WORDS) as u32;
        let ((state, _), _) = repeat(u32::MAX, active, (state, Word::splat(0)), |_, (state, index)| {
            let word = |offset: usize| Word::gather(&self.nodes, index * NODE_WORDS as u32 + offset as u32);
            let [low, high] = [0, HIGH].map(|first| {
                let [x, y, z] = [0, 1, 2].map(|axis| word(first + axis).as_float());
                Vec3::new(x, y, z)
            });
            let (is_near, item) = (bounds(state).overlaps(Aabb { low, high }), word(ITEM));
            let state = when(is_near & !item.is(NO_ITEM), state, || {
                L::with_item(self.items, item, state, |state, item| body(state, item, Mask::splat(true)))
            });
            let next = is_near.select(index + 1, word(LINK));
            ((state, next), next.lt(Word::param(count)))
        });
        state
    }
}

#[inline(always)]
fn corner<L: Lane>(node: &[u32; NODE_WORDS], first: usize) -> Vec3<L> {
    Vec3::param([
        f32::from_bits(node[first]),
        f32::from_bits(node[first + 1]),
        f32::from_bits(node[first + 2]),
    ])
}

/// Halves the items along the longest side of their box. An item's index breaks ties, so that the tree does not depend
/// on how the library selects.
fn write_subtree(items: &mut [u32], boxes: &[Corners], nodes: &mut Vec<[u32; NODE_WORDS]>) {
    let corners = items.iter().map(|item| boxes[*item as usize]);
    let [low, high] = corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
    let start = nodes.len();
    let mut node = [low.x, low.y, low.z, high.x, high.y, high.z, 0.0, 0.0].map(f32::to_bits);
    node[ITEM] = if let [item] = items { *item } else { NO_ITEM };
    nodes.push(node);
    if items.len() > 1 {
        let (axis, half) = ((high - low).max_position(), items.len() / 2);
        let middle = |item: &u32| boxes[*item as usize].map(|corner| corner[axis]).iter().sum::<f32>();
        items.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)).then(a.cmp(b)));
        let (first, second) = items.split_at_mut(half);
        write_subtree(first, boxes, nodes);
        write_subtree(second, boxes, nodes);
    }
    nodes[start][LINK] = nodes.len() as u32;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lane::Scalar;
    use crate::random::Stream;

    #[test]
    fn a_walk_finds_what_brute_force_does() {
        let mut dice = Stream::new(1, "boxes").dice::<Scalar>((Word::splat(0), Word::splat(0)));
        let mut point = move || glam::Vec3::from(<[f32; 3]>::from(dice.in_cube()));
        for count in [0, 1, 8, 9, 300] {
            let mut boxes: Vec<Corners> = (0..count)
                .map(|_| (point(), 0.2 * point().abs()))
                .map(|(at, half)| [at - half, at + half])
                .collect();
            boxes.extend(
                [[glam::Vec3::MIN, glam::Vec3::MAX], [glam::Vec3::MAX, glam::Vec3::MIN]].iter().take(count),
            );
            let tree = BoxTree::new(&boxes);
            for _ in 0..100 {
                let (at, mut found) = (point(), Vec::new());
                let ball = Aabb::<Scalar>::swept(Vec3::splat(at), Vec3::splat(at), Float::splat(0.1));
                tree.fold(Mask::splat(true), ball, |ball| ball, |ball, item, _| (found.push(item), ball).1);
                found.sort_unstable();
                let overlaps = |item: &usize| {
                    boxes[*item][0].cmple(at + 0.1).all() && boxes[*item][1].cmpge(at - 0.1).all()
                };
                assert_eq!(found, (0..boxes.len()).filter(overlaps).collect::<Vec<_>>());
            }
        }
    }
}
