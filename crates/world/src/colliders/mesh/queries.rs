//! The two walks through a hierarchy. Each skips the boxes that cannot beat the best that it has found.

use teem_compute::lane::{Float, Lane, Mask, Routine, Vec3, Word, repeat, when};

use super::bvh::{Bvh, Node};
use crate::colliders::Path;
use crate::colliders::sweep::Earliest;

/// A loop limit above any hierarchy's number of nodes, so that a walk ends by itself.
const MAX_NODES: u32 = 1 << 22;

/// Maps a point to the distance and normal of the nearest triangle.
pub(super) struct NearestQuery<'a>(pub &'a Bvh);

impl Routine<3, 4> for NearestQuery<'_> {
    fn run<L: Lane>(&self, [x, y, z]: [Float<L>; 3]) -> [Float<L>; 4] {
        let (tree, point) = (self.0, Vec3::new(x, y, z));
        // The order of the walk is fixed, so it needs a good first guess to skip much.
        let to_leaf = |leaf| tree.triangle(leaf).nearest(point).0;
        let guess = self.descend(point);
        let first = (Word::splat(0), (to_leaf(guess).distance, guess));
        let ((_, (_, leaf)), _) = repeat(MAX_NODES, Mask::splat(true), first, |_, (start, best)| {
            let node = tree.node(start);
            let is_needed = squared_distance(node, point).lt(best.0 * best.0);
            let best = when(is_needed & node.is_leaf(), best, || {
                let distance = to_leaf(start).distance;
                distance.lt(best.0).select((distance, start), best)
            });
            let next = node.next(is_needed);
            ((next, best), tree.has_node_at(next))
        });
        let best = to_leaf(leaf);
        [best.distance, best.normal.x, best.normal.y, best.normal.z]
    }
}

impl NearestQuery<'_> {
    /// The start of the leaf that is reached by always taking the nearer child.
    fn descend<L: Lane>(&self, point: Vec3<L>) -> Word<L> {
        let (tree, root) = (self.0, Word::splat(0));
        let (leaf, _) = repeat(MAX_NODES, !tree.node(root).is_leaf(), root, |_, start| {
            let left = tree.node(start).first_child();
            let right = tree.node(left).link;
            let [to_left, to_right] = [left, right].map(|child| squared_distance(tree.node(child), point));
            let nearer = to_left.le(to_right).select(left, right);
            (nearer, !tree.node(nearer).is_leaf())
        });
        leaf
    }
}

fn squared_distance<L: Lane>(node: Node<L>, point: Vec3<L>) -> Float<L> {
    (point - point.clamp(node.min, node.max)).length_squared()
}

/// Maps the numbers of a [`Path`] to those of its first [`Hit`](crate::colliders::Hit).
pub(super) struct SweepQuery<'a> {
    pub hierarchy: &'a Bvh,
    /// How far each triangle reaches to either side, in meters.
    pub thickness: f32,
}

impl Routine<8, 6> for SweepQuery<'_> {
    fn run<L: Lane>(&self, numbers: [Float<L>; 8]) -> [Float<L>; 6] {
        let (path, [x, y, z, vx, vy, vz, radius, _]) = (Path::from_numbers(numbers), numbers);
        let (tree, thickness) = (self.hierarchy, Float::param(self.thickness));
        let ray = Ray::new(path, radius + thickness * 2.0);
        let first = (Word::splat(0), Earliest::none(path));
        let ((_, hit), _) =
            repeat(MAX_NODES, (x + y + z + vx + vy + vz).is_finite(), first, |_, (start, best)| {
                let node = tree.node(start);
                let (enters, leaves) = ray.crossing(node);
                let is_needed = enters.le(leaves.min(best.time));
                let best = when(is_needed & node.is_leaf(), best, || {
                    best.or(
                        tree.triangle(start).sweep(Path { duration: best.time, ..path }, enters, thickness),
                        start,
                    )
                });
                let next = node.next(is_needed);
                ((next, best), tree.has_node_at(next))
            });
        let normal = when(hit.found, Vec3::zero(), || {
            tree.triangle(hit.part).nearest(path.offset + path.velocity * hit.time).0.normal
        });
        hit.with_normal(normal).to_numbers()
    }
}

/// A path, ready for the slab test against boxes that are grown by a margin.
struct Ray<L: Lane> {
    /// The start plus the margin, and the start minus it.
    origins: [Vec3<L>; 2],
    /// One over the velocity along each axis, in s/m.
    inverse_velocity: Vec3<L>,
}

impl<L: Lane> Ray<L> {
    fn new(Path { offset, velocity, .. }: Path<L>, margin: Float<L>) -> Self {
        let inverse_velocity =
            |speed: Float<L>| 1.0 / speed.abs().gt(1e-18).select(speed, Float::splat(1e-18));
        let margin = Vec3::new(margin, margin, margin);
        Self {
            origins: [offset + margin, offset - margin],
            inverse_velocity: Vec3::new(
                inverse_velocity(velocity.x),
                inverse_velocity(velocity.y),
                inverse_velocity(velocity.z),
            ),
        }
    }

    /// When it enters the box, from zero on, and when it leaves. It misses if these are out of order.
    #[inline(always)]
    fn crossing(&self, node: Node<L>) -> (Float<L>, Float<L>) {
        let (low, high) = (
            (node.min - self.origins[0]) * self.inverse_velocity,
            (node.max - self.origins[1]) * self.inverse_velocity,
        );
        let enters = low.x.min(high.x).max(low.y.min(high.y)).max(low.z.min(high.z)).max(0.0);
        (enters, low.x.max(high.x).min(low.y.max(high.y)).min(low.z.max(high.z)))
    }
}
