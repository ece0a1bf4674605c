//! The walks through a hierarchy for a point or a ball. Each skips the boxes that cannot beat the best that it has found.

use teem_compute::lane::{Float, Lane, Mask, Routine, Vec3, Word, repeat, when};

use super::bvh::{Bvh, MAX_NODES, Node};
use super::solidity::Solidity;
use crate::colliders::Path;
use crate::colliders::sweep::Earliest;

/// A direction along no axis or diagonal, on which a model's edges often lie.
pub(super) const SKEW: [f32; 3] = [0.831, 0.467, 0.302];

/// Maps a point to the distance and normal of the nearest triangle, at the end of the step.
pub(super) struct NearestQuery<'a>(pub &'a Bvh);

impl Routine<3, 4> for NearestQuery<'_> {
    fn run<L: Lane>(&self, [x, y, z]: [Float<L>; 3]) -> [Float<L>; 4] {
        let (tree, point) = (self.0, Vec3::new(x, y, z));
        let to_leaf = |leaf| tree.triangle(leaf, Float::splat(0.0)).nearest(point).0;
        let best = to_leaf(nearest_leaf(tree, point));
        [best.distance, best.normal.x, best.normal.y, best.normal.z]
    }
}

/// The start of the leaf whose triangle is nearest to a point, at the end of the step.
fn nearest_leaf<L: Lane>(tree: &Bvh, point: Vec3<L>) -> Word<L> {
    let distance_to = |leaf| tree.triangle(leaf, Float::splat(0.0)).nearest(point).0.distance;
    // The order of the walk is fixed, so it needs a good first guess to skip much.
    let guess = descend(tree, point);
    let (_, leaf) = tree.fold(
        Mask::splat(true),
        (distance_to(guess), guess),
        |(least, _), node| node.squared_distance([point; 2]).lt(least * least),
        |best, node| {
            let distance = distance_to(node.start);
            distance.lt(best.0).select((distance, node.start), best)
        },
    );
    leaf
}

/// The start of the leaf that is reached by always taking the nearer child.
fn descend<L: Lane>(tree: &Bvh, point: Vec3<L>) -> Word<L> {
    let root = Word::splat(0);
    let (leaf, _) = repeat(MAX_NODES, !tree.node(root).is_leaf, root, |_, start| {
        let left = tree.first_child(tree.node(start));
        let right = tree.node(left).link;
        let [to_left, to_right] = [left, right].map(|child| tree.node(child).squared_distance([point; 2]));
        let nearer = to_left.le(to_right).select(left, right);
        (nearer, !tree.node(nearer).is_leaf)
    });
    leaf
}

/// Whether a point lies within the closed pieces, `time_left` seconds before the step ends. A line through it must
/// leave them more often than it enters them in both directions, so a hole cannot make a point seem inside.
pub(super) fn encloses<L: Lane>(tree: &Bvh, point: Vec3<L>, time_left: Float<L>) -> Mask<L> {
    let (along, inverse) = (Vec3::splat(SKEW), Vec3::splat(SKEW.map(f32::recip)));
    let [ahead, behind] = tree.fold(
        Mask::splat(true),
        [Float::splat(0.0); 2],
        |_, node| {
            let (enters, leaves) = ((node.min - point) * inverse, (node.max - point) * inverse);
            enters.max_element().le(-(-leaves).max_element()) & !(node.is_leaf & node.is(Solidity::Sheet))
        },
        |[ahead, behind], node| {
            let triangle = tree.triangle(node.start, time_left);
            let (meets, climb) = (triangle.meets_line(point, along), along.dot(triangle.normal));
            let is_ahead = ((triangle.corners[0] - point).dot(triangle.normal) * climb).gt(0.0);
            let leaves = (meets & climb.abs().gt(0.0)).keep(climb.sign());
            [ahead + is_ahead.keep(leaves), behind - (!is_ahead).keep(leaves)]
        },
    );
    ahead.min(behind).gt(0.0)
}

/// Maps the numbers of a [`Path`], and the seconds from its start to the step's end, to the numbers of its first
/// [`Hit`](crate::colliders::Hit) and the velocity of the triangle there.
pub(super) struct SweepQuery<'a> {
    pub hierarchy: &'a Bvh,
    /// How far each triangle reaches to either side, in meters.
    pub thickness: f32,
    /// Whether the triangles move along the path. Otherwise they stay as they are when it starts.
    pub moves: bool,
}

impl Routine<9, 9> for SweepQuery<'_> {
    fn run<L: Lane>(&self, [numbers @ .., time_left]: [Float<L>; 9]) -> [Float<L>; 9] {
        let (path, [x, y, z, vx, vy, vz, radius, _]) = (Path::from_numbers(numbers), numbers);
        let (tree, thickness) = (self.hierarchy, Float::param(self.thickness));
        let ray = Ray::new(path, radius + thickness * 2.0);
        let hit = tree.fold(
            (x + y + z + vx + vy + vz).is_finite(),
            Earliest::none(path),
            |best, node| {
                let (enters, leaves) = ray.crossing(node);
                enters.le(leaves.min(best.time))
            },
            |best, node| {
                let (path, (enters, _)) = (Path { duration: best.time, ..path }, ray.crossing(node));
                let triangle = tree.triangle(node.start, time_left);
                let hit = match self.moves {
                    true => triangle.sweep_deforming(tree.velocities(node.start), path, enters, thickness),
                    false => triangle.sweep(path, enters, thickness),
                };
                best.or(hit, node.start)
            },
        );
        let [normal, velocity] = when(hit.found, [Vec3::zero(); 2], || {
            let point = path.offset + path.velocity * hit.time;
            let time_left = if self.moves { time_left - hit.time } else { time_left };
            let normal = tree.triangle(hit.part, time_left).nearest(point).0.normal;
            [normal, if self.moves { tree.velocity_near(hit.part, point, time_left) } else { Vec3::zero() }]
        });
        let [found, buried, time, nx, ny, nz] = hit.with_normal(normal).to_numbers();
        [found, buried, time, nx, ny, nz, velocity.x, velocity.y, velocity.z]
    }
}

/// One over each component, which stays finite.
pub(super) fn reciprocal<L: Lane>(Vec3 { x, y, z }: Vec3<L>) -> Vec3<L> {
    let [x, y, z] = [x, y, z].map(|part| 1.0 / part.abs().gt(1e-18).select(part, Float::splat(1e-18)));
    Vec3::new(x, y, z)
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
        let margin = Vec3::new(margin, margin, margin);
        Self { origins: [offset + margin, offset - margin], inverse_velocity: reciprocal(velocity) }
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
