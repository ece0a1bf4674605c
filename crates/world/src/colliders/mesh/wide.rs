//! A hierarchy with eight children to a node, for the CPU to search by boxes.
//!
//! A walk through the binary one waits for each node's test before it can load the next. Here one test covers three levels.

use teem_compute::lane::{Scalar, Word};

use super::bvh::{Bvh, Node};

const CHILDREN: usize = 8;

/// Set in a child that is the start of a leaf of the binary hierarchy. Any other child is a wide node's index.
const IS_LEAF: u32 = 1 << 31;

/// The lowest and the highest corner of a box, in meters.
pub(super) type Corners = [[f32; 3]; 2];

#[derive(Clone, Copy)]
struct WideNode {
    /// Along each axis, the children's least and greatest coordinates.
    bounds: [[[f32; CHILDREN]; 2]; 3],
    children: [u32; CHILDREN],
}

pub(super) struct WideBvh(Vec<WideNode>);

impl WideBvh {
    pub fn new(binary: &Bvh) -> Self {
        let mut wide = Self(Vec::new());
        wide.add(binary, binary.node(Word::splat(0)));
        wide
    }

    /// Adds the node that stands for `top`. It opens the descendants with the most leaves until it has eight.
    fn add(&mut self, binary: &Bvh, top: Node<Scalar>) -> u32 {
        let (index, mut open, mut count) = (self.0.len(), [top; CHILDREN], 1);
        let size = |node: &Node<Scalar>| u32::from(node.link - node.start);
        while let Some(largest) = (0..count).max_by_key(|child| size(&open[*child]))
            && count < CHILDREN
            && !bool::from(open[largest].is_leaf)
        {
            let first = binary.node(binary.first_child(open[largest]));
            (open[largest], open[count]) = (first, binary.node(first.link));
            count += 1;
        }
        let empty = [[f32::INFINITY; CHILDREN], [f32::NEG_INFINITY; CHILDREN]];
        let mut node = WideNode { bounds: [empty; 3], children: [0; CHILDREN] };
        self.0.push(node);
        for (child, own) in open[..count].iter().enumerate() {
            let [low, high]: Corners = [own.min.into(), own.max.into()];
            (0..3).for_each(|axis| {
                [node.bounds[axis][0][child], node.bounds[axis][1][child]] = [low[axis], high[axis]]
            });
            node.children[child] =
                if own.is_leaf.into() { IS_LEAF | u32::from(own.start) } else { self.add(binary, *own) };
        }
        self.0[index] = node;
        index as u32
    }

    /// Visits the start of each leaf under a node whose box overlaps `query`. A visit may shrink the query.
    pub fn search(&self, node: u32, query: &mut Corners, visit: &mut impl FnMut(u32, &mut Corners)) {
        let WideNode { bounds, children } = &self.0[node as usize];
        let mut apart = [f32::NEG_INFINITY; CHILDREN];
        for (axis, [lows, highs]) in bounds.iter().enumerate() {
            for child in 0..CHILDREN {
                for gap in [lows[child] - query[1][axis], query[0][axis] - highs[child]] {
                    apart[child] = if gap > apart[child] { gap } else { apart[child] };
                }
            }
        }
        let mut overlaps =
            (0..CHILDREN).fold(0_u32, |bits, child| bits | (apart[child].to_bits() >> 31) << child);
        // A query that is not a number overlaps even the children that are not there, which would lead back to the root.
        while overlaps != 0 {
            match children[overlaps.trailing_zeros() as usize] {
                0 => {}
                leaf if leaf & IS_LEAF != 0 => visit(leaf ^ IS_LEAF, query),
                inner => self.search(inner, query, visit),
            }
            overlaps &= overlaps - 1;
        }
    }
}
