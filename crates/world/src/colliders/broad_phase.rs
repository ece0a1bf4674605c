//! Finding the few colliders that an element may meet, by the boxes around them.

use std::f32::consts::TAU;

use indexmap::IndexMap;
use teem_compute::lane::{Aabb, BoxTree, Float, Lane, Lanes, Mask, Scalar, Table, Word};
use teem_compute::random::mix;
use teem_core::params::rotation;

use super::sweep::SKIN;
use super::{BoundingBox, Collider, FAR_AWAY, Hit, Path, Shape};
use crate::World;
use crate::spin::Spin;

/// Boxes are grown by this share of their coordinates, which is well above what an `f32` rounds away.
const ROUNDING: f32 = 16.0 * f32::EPSILON;

/// Up to this many colliders, a vector of scattered elements is near most of their boxes.
const FEW: usize = 16;

/// A box along the world's axes that holds a collider, in meters. It may be endless, or empty.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    low: glam::Vec3,
    high: glam::Vec3,
}

impl Extent {
    const EVERYWHERE: Self = Self { low: glam::Vec3::splat(-FAR_AWAY), high: glam::Vec3::splat(FAR_AWAY) };
    const NOWHERE: Self = Self { low: Self::EVERYWHERE.high, high: Self::EVERYWHERE.low };

    /// The extent of a shape from its center. An analytic one has its `own` box, unless it is endless.
    pub fn of(shape: &Shape, own: Option<BoundingBox>) -> Self {
        let around = |middle: glam::Vec3, axes: glam::Mat3, half_size: glam::Vec3| {
            let reach = axes.abs() * half_size;
            Self { low: middle - reach, high: middle + reach }
        };
        let Self { mut low, mut high } = Self::EVERYWHERE;
        match (shape, own) {
            (_, Some(own)) => {
                return around(glam::Vec3::ZERO, rotation(own.rotation), glam::Vec3::from(own.size) / 2.0);
            }
            (Shape::Mesh(mesh), _) => return around(mesh.middle, mesh.axes, mesh.half_size),
            (Shape::Painted(paint), _) if paint.field.is_blank() => return Self::NOWHERE,
            (Shape::Painted(paint), _) => {
                let (corner, size) =
                    (paint.field.corner(), paint.field.nodes().as_vec2() * paint.field.cell());
                for (flat, axis) in paint.plane.axes().into_iter().take(2).enumerate() {
                    (low[axis], high[axis]) = (corner[flat], corner[flat] + size[flat]);
                }
            }
            (Shape::Plane(plane), _) => {
                for (axis, unit) in glam::Vec3::AXES.into_iter().enumerate() {
                    if plane.normal == unit {
                        high[axis] = 0.0;
                    } else if plane.normal == -unit {
                        low[axis] = 0.0;
                    }
                }
            }
            _ => {}
        }
        Self { low, high }
    }

    /// What it passes through as its center arrives at `center` by a `shift`, with this spin.
    pub fn swept(self, center: glam::Vec3, shift: glam::Vec3, spin: Spin) -> Self {
        let Self { low, high } = match spin.rate != 0.0 {
            true => Self { low: glam::Vec3::splat(-self.radius()), high: glam::Vec3::splat(self.radius()) },
            false => self,
        };
        let (low, high) = (low + center.min(center - shift), high + center.max(center - shift));
        let margin = |corner: glam::Vec3| (corner.abs() + center.abs()) * ROUNDING + 2.0 * SKIN;
        Self { low: low - margin(low), high: high + margin(high) }
    }

    /// The distance from the origin to its farthest corner.
    fn radius(self) -> f32 {
        self.low.abs().max(self.high.abs()).length()
    }
}

/// What is known of all the colliders together, during one step.
#[derive(Clone)]
pub(crate) struct BroadPhase {
    tree: BoxTree,
    /// Each collider's [`material`](Collider::material).
    pub materials: Table,
    /// The first collider that is a level plane at rest.
    pub ground: Option<usize>,
    /// The other colliders that are there at all, if they are so few that testing each beats walking the tree.
    pub few_obstacles: Option<Vec<usize>>,
    /// The colliders that are paint.
    pub paints: Vec<usize>,
    /// The colliders that are meshes.
    pub meshes: Vec<usize>,
    /// Whether there is no more than one collider, which a ball cannot meet twice in a step.
    pub is_one_convex: bool,
    /// The greatest speed of any point of a collider that has an end, in m/s.
    pub greatest_speed: f32,
    /// A hash of the colliders that stand still.
    signature: u32,
}

impl BroadPhase {
    pub fn new(colliders: &IndexMap<String, Collider>) -> Self {
        let all = || colliders.values();
        let indices = |is_one: fn(&Shape) -> bool| {
            (0..colliders.len()).filter(|index| is_one(&colliders[*index].shape)).collect()
        };
        let speed = |collider: &Collider| {
            let size = (collider.extent.high - collider.extent.low).length();
            let turning = if size < FAR_AWAY { collider.spin.rate * TAU * size } else { 0.0 };
            collider.velocity.length() + turning + collider.deformation_speed()
        };
        let words =
            all().filter(|collider| collider.is_still).flat_map(Collider::defining_numbers).map(f32::to_bits);
        let ground = all().position(Collider::is_floor);
        let is_there = |Extent { low, high }| low.x <= high.x;
        let obstacles = || {
            (0..colliders.len()).filter(|index| Some(*index) != ground && is_there(colliders[*index].extent))
        };
        Self {
            tree: BoxTree::new(&all().map(|it| [it.extent.low, it.extent.high]).collect::<Vec<_>>()),
            materials: Table::transient(&all().flat_map(Collider::material).collect::<Vec<_>>()),
            ground,
            few_obstacles: (obstacles().count() <= FEW).then(|| obstacles().collect()),
            paints: indices(|shape| matches!(shape, Shape::Painted(_))),
            meshes: indices(|shape| matches!(shape, Shape::Mesh(_))),
            is_one_convex: colliders.len() <= 1 && all().all(Collider::is_convex),
            greatest_speed: all().map(speed).fold(0.0, f32::max),
            signature: words.fold(0, |hash, word| mix(Word::<Scalar>::splat(hash ^ word)).into()),
        }
    }
}

impl Collider {
    /// Numbers of which one changes with any edit that could disturb what rests on it.
    fn defining_numbers(&self) -> impl Iterator<Item = f32> {
        let strokes = self.field().map_or(&[][..], |field| field.strokes());
        let painting = strokes.iter().flat_map(|stroke| {
            [stroke.radius, u8::from(stroke.erase).into()]
                .into_iter()
                .chain(stroke.points.iter().flatten().copied())
        });
        let (nudge, kind) = match &self.shape {
            Shape::Painted(paint) => (paint.nudge.min(paint.max_rebound), 0.0),
            shape => (0.0, shape.kind() as f32),
        };
        let vectors =
            [self.center, self.extent.low, self.extent.high, glam::vec3(self.friction, nudge, kind)];
        vectors
            .into_iter()
            .flat_map(|vector| vector.to_array())
            .chain(self.shape.axes().to_cols_array())
            .chain(painting)
    }
}

impl World {
    /// A number that changes when a collider that stands still is added, edited or removed, or starts or stops moving.
    pub fn still_colliders_hash(&self) -> u32 {
        self.broad_phase.signature
    }

    /// Folds over the colliders that may pass through each `active` element's `bounds` during the step, with their indices.
    /// See [`BoxTree::fold`].
    #[inline(always)]
    pub fn fold_near<L: Lane, S: Lanes<L>>(
        &self,
        active: Mask<L>,
        state: S,
        bounds: impl Fn(S) -> Aabb<L>,
        body: impl Fn(S, (usize, &Collider), Mask<L>) -> S,
    ) -> S {
        self.broad_phase.tree.fold(
            active,
            state,
            bounds,
            #[inline(always)]
            |state, index, is_near| body(state, (index, &self.colliders[index]), is_near),
        )
    }

    /// The first touch of a path in the world's own frame that begins with the step and may outlast it, if each collider
    /// went on as it moves now. Without a touch, its time is the path's duration.
    #[inline(always)]
    pub fn look_ahead<L: Lane>(&self, path: Path<L>) -> Hit<L> {
        let margin = path.radius + Float::param(self.broad_phase.greatest_speed) * path.duration;
        self.fold_near(
            path.duration.gt(0.0),
            Hit { time: path.duration, ..Hit::none() },
            #[inline(always)]
            |first| Aabb::swept(path.offset, path.offset + path.velocity * first.time, margin),
            #[inline(always)]
            |first, (_, collider), is_near| {
                let (offset, velocity) = collider.relative(path.offset, path.velocity, Float::param(self.dt));
                let hit = collider.sweep(Path { offset, velocity, duration: first.time, ..path }, is_near);
                hit.found.select(hit, first)
            },
        )
    }
}
