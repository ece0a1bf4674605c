//! The nearest surface of each shape, from an offset to its center.

use std::sync::Arc;

use teem_compute::lane::{Basis, Float, Lane, Vec3, when_set};
use teem_core::params::up;

use super::{DistanceField, ElementSolids, FAR_AWAY, Mesh, Nearest, Plane};

#[derive(Clone, PartialEq)]
pub(super) enum Shape {
    Plane { normal: glam::Vec3 },
    Sphere { radius: f32, axes: glam::Mat3 },
    Box { half_size: glam::Vec3, axes: glam::Mat3 },
    Capsule { radius: f32, half_length: f32, axes: glam::Mat3 },
    Painted(Paint),
    Mesh(Mesh),
    ElementSolids(Box<ElementSolids>),
}

#[derive(Clone)]
pub(super) struct Paint {
    pub plane: Plane,
    pub field: Arc<DistanceField>,
    pub nudge: f32,
    pub max_rebound: f32,
}

impl PartialEq for Paint {
    fn eq(&self, other: &Self) -> bool {
        self.plane == other.plane && Arc::ptr_eq(&self.field, &other.field)
    }
}

impl Shape {
    /// The rotation that made it out of `earlier`, if there is one.
    pub fn rotation_from(&self, earlier: &Self) -> Option<glam::Quat> {
        match (earlier, self) {
            (Self::Plane { normal: from }, Self::Plane { normal: to }) => {
                // Unlike `from_rotation_arc`, this keeps the smallest angles.
                (from != to).then(|| glam::Quat::from_vec4(from.cross(*to).extend(1.0 + from.dot(*to))))
            }
            (Self::Box { axes: from, .. }, Self::Box { axes: to, .. })
            | (Self::Sphere { axes: from, .. }, Self::Sphere { axes: to, .. })
            | (Self::Capsule { axes: from, .. }, Self::Capsule { axes: to, .. })
            | (Self::Mesh(Mesh { axes: from, .. }), Self::Mesh(Mesh { axes: to, .. })) => {
                (from != to).then(|| glam::Quat::from_mat3(&(*to * from.transpose())))
            }
            _ => None,
        }
    }

    /// Its rotation, as far as that shows.
    pub fn axes(&self) -> glam::Mat3 {
        match self {
            Self::Plane { normal: axis } => {
                glam::Mat3::from_quat(glam::Quat::from_rotation_arc(glam::Vec3::Z, *axis))
            }
            Self::Sphere { axes, .. }
            | Self::Box { axes, .. }
            | Self::Capsule { axes, .. }
            | Self::Mesh(Mesh { axes, .. }) => *axes,
            _ => glam::Mat3::IDENTITY,
        }
    }

    /// The surface nearest to `offset`. For a mesh, this is only that of the box around it. A system's elements need
    /// a search, so for them it gives a distance of zero, which is a lower bound.
    #[inline(always)]
    pub fn nearest<L: Lane>(&self, offset: Vec3<L>) -> Nearest<L> {
        match self {
            Self::Plane { normal } => plane(offset, *normal),
            Self::Sphere { radius, .. } => ball(offset, *radius, Vec3::splat(up())),
            Self::Box { half_size, axes } => turned_cuboid(offset, *half_size, axes),
            Self::Mesh(mesh) => turned_cuboid(offset - Vec3::param(mesh.middle), mesh.half_size, &mesh.axes),
            Self::Capsule { radius, half_length, axes } => {
                let (along, reach) = (Vec3::param(axes.z_axis), Float::param(*half_length));
                let from_axis = offset - along * offset.dot(along).clamp(-reach, reach);
                ball(from_axis, *radius, Vec3::param(axes.x_axis))
            }
            Self::ElementSolids(_) => Nearest { distance: Float::splat(0.0), normal: Vec3::zero() },
            Self::Painted(paint) => {
                let nothing = Nearest { distance: Float::splat(FAR_AWAY), normal: Vec3::splat(up()) };
                when_set(
                    !paint.field.is_blank(),
                    nothing,
                    #[inline(always)]
                    || {
                        let flat = paint.field.nearest(paint.flatten(offset));
                        Nearest { normal: paint.unflatten(flat.normal), ..flat }
                    },
                )
            }
        }
    }
}

impl Paint {
    /// A vector's part in the plane, as x and y.
    #[inline(always)]
    pub fn flatten<L: Lane>(&self, Vec3 { x, y, z }: Vec3<L>) -> Vec3<L> {
        let zero = Float::splat(0.0);
        match self.plane {
            Plane::Xy => Vec3::new(x, y, zero),
            Plane::Xz => Vec3::new(x, z, zero),
            Plane::Yz => Vec3::new(y, z, zero),
        }
    }

    /// The inverse of [`flatten`](Self::flatten).
    #[inline(always)]
    pub fn unflatten<L: Lane>(&self, Vec3 { x, y, z: zero }: Vec3<L>) -> Vec3<L> {
        match self.plane {
            Plane::Xy => Vec3::new(x, y, zero),
            Plane::Xz => Vec3::new(x, zero, y),
            Plane::Yz => Vec3::new(zero, x, y),
        }
    }
}

#[inline(always)]
fn plane<L: Lane>(offset: Vec3<L>, normal: glam::Vec3) -> Nearest<L> {
    let normal = Vec3::param(normal);
    Nearest { distance: offset.dot(normal), normal }
}

#[inline(always)]
fn ball<L: Lane>(offset: Vec3<L>, radius: f32, normal_at_center: Vec3<L>) -> Nearest<L> {
    let (normal, length) = offset.direction_or(normal_at_center);
    Nearest { distance: length - Float::param(radius), normal }
}

#[inline(always)]
fn turned_cuboid<L: Lane>(offset: Vec3<L>, half_size: glam::Vec3, axes: &glam::Mat3) -> Nearest<L> {
    let axes = Basis::param(axes);
    let local = cuboid(axes.to_local(offset), Vec3::param(half_size));
    Nearest { normal: axes.to_world(local.normal), ..local }
}

#[inline(always)]
fn cuboid<L: Lane>(offset: Vec3<L>, half_size: Vec3<L>) -> Nearest<L> {
    // From inside, the way out is through the nearest face.
    let beyond = offset.abs() - half_size;
    let least_deep = beyond.max_element();
    let through_z = beyond.z.ge(least_deep);
    let through_y = beyond.y.ge(least_deep) & !through_z;
    let through_x = !(through_y | through_z);
    let face = Vec3::new(
        through_x.keep(offset.x.sign()),
        through_y.keep(offset.y.sign()),
        through_z.keep(offset.z.sign()),
    );
    let (normal, outside) = (offset - offset.clamp(-half_size, half_size)).direction_or(face);
    Nearest { distance: outside + least_deep.min(0.0), normal }
}
