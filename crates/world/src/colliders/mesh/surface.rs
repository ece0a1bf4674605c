//! A system's triangles as a mesh that deforms, for another system to meet. The hierarchy keeps the shape that it has at
//! rest, and its boxes are fitted anew in each step, on the backend.

use std::ops::Range;
use std::sync::Arc;

use teem_compute::columns::{Columns, HostColumns, RandomAccess, Read, Write};
use teem_compute::lane::{Float, Lane, Vec3, Word, fold_range};
use teem_compute::{Backend, MapKernel};
use teem_core::view::{self, View};
use teem_core::{Origin, Result};
use teem_geometry::{Bounds, ClothSurface};

use super::bvh::{Bvh, LINK_MARK};
use super::model::PosedModel;
use super::partition::Partition;
use super::{MIN_THICKNESS, Mesh};
use crate::colliders::FAR_AWAY;

/// The leaves that share a box in the pass between the leaves and the nodes.
const GROUP: u32 = 32;

/// The share of its velocity that an element is predicted to keep. Two surfaces that touch each give way to the other,
/// so with all of it they would go on together whatever pulled at them.
const PERSISTENCE: f32 = 0.6;

/// Only the backend knows how fast a surface moves. Searches allow for this speed, in m/s.
const ASSUMED_SPEED: f32 = 2.0;

teem_compute::columns! {
    /// A box along the axes.
    BOX {
        /// The lowest corner, in meters.
        LOW: [f32; 3],
        /// The highest corner, in meters.
        HIGH: [f32; 3],
    }
}

teem_compute::columns! {
    /// A node or a leaf, in the order of words that a [`Bvh`] reads.
    NODE extends BOX {
        /// The row that follows its subtree, with `LINK_MARK` set.
        LINK: u32,
        /// A leaf's three corners at the end of the step, in meters, and then their velocities, in m/s.
        TRIANGLE: [u32; 18],
    }
}

teem_compute::columns! {
    /// Where a leaf's triangle is found in the view.
    SOURCE {
        /// The slots of its corners.
        SLOTS: [u32; 3],
        /// A slot, and the bit of its `TORN` column that takes the triangle away.
        WITNESS: [u32; 2],
    }
}

teem_compute::columns! {
    /// What never changes about a node.
    SUBTREE {
        /// Its first leaf, and one past its last.
        LEAVES: [u32; 2],
    }
}

teem_compute::columns! {
    /// An element's straight path through the step.
    PATH {
        /// The position as the step begins, in meters.
        START: [f32; 3],
    }
}

/// A system's surface during one step.
#[derive(Clone)]
pub struct MovingSurface {
    pub(in crate::colliders) mesh: Mesh,
    /// What its positions are measured from.
    pub(in crate::colliders) origin: Origin,
}

/// The buffers in which one system's surface is fitted, step after step.
pub struct SurfaceBuilder {
    sources: Columns,
    subtrees: Columns,
    starts: Columns,
    leaves: Columns,
    groups: Columns,
    nodes: Columns,
}

impl SurfaceBuilder {
    /// Allocates the buffers for a surface.
    pub fn new(backend: &Backend, surface: &ClothSurface) -> Result<Self> {
        let slots =
            |face: usize| surface.topology.triangles[face].map(|vertex| surface.slots[vertex as usize]);
        let count = surface.topology.triangles.len();
        let Partition { order, splits } =
            Partition::new((0..count).map(|face| slots(face).map(|slot| surface.rest[slot as usize])));
        let mut sources = HostColumns::new(SOURCE, count)?;
        for (leaf, face) in order.into_iter().enumerate() {
            sources.set_value(SLOTS, leaf, slots(face));
            sources.set_value(WITNESS, leaf, surface.witnesses[face]);
        }
        let (mut subtrees, mut open) =
            (HostColumns::new(SUBTREE, 2 * count - 1)?, vec![Range { start: 0, end: count as u32 }]);
        let mut splits = splits.into_iter();
        for node in 0..subtrees.len() {
            let Range { start, end } = open.pop().unwrap_or_default();
            subtrees.set_value(LEAVES, node, [start, end]);
            if end - start > 1 {
                let middle = start + splits.next().unwrap_or(1);
                open.extend([middle..end, start..middle]);
            }
        }
        Ok(Self {
            starts: backend.columns(PATH, surface.rest.len())?,
            leaves: backend.columns(NODE, count)?,
            groups: backend.columns(BOX, count.div_ceil(GROUP as usize))?,
            nodes: backend.columns(NODE, subtrees.len())?,
            sources: backend.upload(sources)?,
            subtrees: backend.upload(subtrees)?,
        })
    }

    /// Fits the surface to the step that its system is about to take, as if each element kept most of its velocity.
    pub fn predict(&mut self, backend: &Backend, view: &View, dt: f32) -> MovingSurface {
        backend.map(&CopyStarts, self.starts.len(), &[view.columns], &mut self.starts);
        self.fit(backend, view, FitLeaves { lead: PERSISTENCE * dt, dt })
    }

    /// Fits the surface to the step that its system has taken since the last [`predict`](Self::predict).
    pub fn correct(&mut self, backend: &Backend, view: &View, dt: f32) -> MovingSurface {
        self.fit(backend, view, FitLeaves { lead: 0.0, dt })
    }

    fn fit(&mut self, backend: &Backend, view: &View, leaves: FitLeaves) -> MovingSurface {
        let count = self.leaves.len();
        backend.map(&leaves, count, &[&self.sources, view.columns, &self.starts], &mut self.leaves);
        backend.map(
            &FitGroups { leaves: count as u32 },
            self.groups.len(),
            &[&self.leaves],
            &mut self.groups,
        );
        backend.map(
            &FitNodes,
            self.nodes.len(),
            &[&self.subtrees, &self.leaves, &self.groups],
            &mut self.nodes,
        );
        let half_size = glam::Vec3::splat(FAR_AWAY);
        let bounds = Bounds { min: -half_size, max: half_size };
        let hierarchy = Arc::new(Bvh::in_columns(self.nodes.as_table(), self.nodes.len(), bounds));
        let mesh = Mesh {
            model: None,
            posed: PosedModel { hierarchy, pose: None, speed: ASSUMED_SPEED },
            axes: glam::Mat3::IDENTITY,
            middle: glam::Vec3::ZERO,
            half_size,
            thickness: MIN_THICKNESS,
        };
        MovingSurface { mesh, origin: view.origin }
    }
}

/// Copies each element's position. The input is the view.
struct CopyStarts;

impl MapKernel for CopyStarts {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], path: &mut impl Write<L>) {
        let [element] = inputs else { unreachable!() };
        path.set(START, element.get(view::POSITION));
    }
}

/// A box that holds nothing.
#[inline(always)]
fn empty<L: Lane>() -> [Vec3<L>; 2] {
    [Vec3::splat([FAR_AWAY; 3]), Vec3::splat([-FAR_AWAY; 3])]
}

/// The box around those in a range of rows.
#[inline(always)]
fn union<L: Lane>(boxes: &impl RandomAccess<L>, first: Word<L>, end: Word<L>) -> [Vec3<L>; 2] {
    fold_range(
        first,
        end,
        empty(),
        #[inline(always)]
        |[low, high], row| [low.min(boxes.at(row).get(LOW)), high.max(boxes.at(row).get(HIGH))],
    )
}

/// Gives each leaf its triangle and its box. The inputs are the sources, the view and the starts.
struct FitLeaves {
    /// The time from the view to the step's end, and the length of the step, in seconds.
    lead: f32,
    dt: f32,
}

impl MapKernel for FitLeaves {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl RandomAccess<L>], leaf: &mut impl Write<L>) {
        let [source, elements, starts] = inputs else { unreachable!() };
        let ([mut low, mut high], mut words) = (empty(), [Word::splat(0); 18]);
        for (corner, slot) in source.get(SLOTS).into_iter().enumerate() {
            let (element, start) = (elements.at(slot), starts.at(slot).get(START));
            let end = element.get(view::POSITION) + element.get(view::VELOCITY) * Float::param(self.lead);
            let velocity = (end - start) * Float::param(1.0 / self.dt);
            for (first, Vec3 { x, y, z }) in [(3 * corner, end), (9 + 3 * corner, velocity)] {
                words[first..first + 3].copy_from_slice(&[x.as_word(), y.as_word(), z.as_word()]);
            }
            (low, high) = (low.min(start.min(end)), high.max(start.max(end)));
        }
        let [witness, bit] = source.get(WITNESS);
        let [low, high] = (elements.at(witness).get(view::TORN) & bit).is(0).select([low, high], empty());
        leaf.set(LOW, low);
        leaf.set(HIGH, high);
        leaf.set(TRIANGLE, words);
    }
}

/// Gives each group of leaves its box. The input is the leaves.
struct FitGroups {
    leaves: u32,
}

impl MapKernel for FitGroups {
    #[inline(always)]
    fn run<L: Lane>(&self, row: Word<L>, inputs: &[impl RandomAccess<L>], group: &mut impl Write<L>) {
        let [leaves] = inputs else { unreachable!() };
        let [low, high] = union(leaves, row * GROUP, (row * GROUP + GROUP).min(Word::param(self.leaves)));
        group.set(LOW, low);
        group.set(HIGH, high);
    }
}

/// Fills each node: a small one from its leaves, and a large one from the groups that they are in. The inputs are the
/// subtrees, the leaves and the groups.
struct FitNodes;

impl MapKernel for FitNodes {
    #[inline(always)]
    fn run<L: Lane>(&self, row: Word<L>, inputs: &[impl RandomAccess<L>], node: &mut impl Write<L>) {
        let [subtree, leaves, groups] = inputs else { unreachable!() };
        let ([first, end], shift) = (subtree.get(LEAVES), GROUP.ilog2());
        let is_small = (end - first).lt(GROUP);
        let small = union(leaves, first, is_small.keep_word(end));
        let large = union(groups, first >> shift, (!is_small).keep_word((end + (GROUP - 1)) >> shift));
        let [low, high] = is_small.select(small, large);
        node.set(LOW, low);
        node.set(HIGH, high);
        node.set(LINK, (row + (end - first) * 2 - 1) | LINK_MARK);
        node.set(TRIANGLE, leaves.at(first).get(TRIANGLE));
    }
}
