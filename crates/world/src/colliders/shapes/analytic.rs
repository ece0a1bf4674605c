//! What a convex shape with a closed form supplies.

use teem_compute::lane::{Lane, Mask, Vec3};
use teem_core::params;
use teem_geometry::Mesh;

use super::tessellate::tessellate;
use crate::colliders::{Hit, Nearest, Path};

/// A shape's scene keys, and what follows from them for a step, a picture and an export.
pub trait AnalyticShape {
    /// The shape during one step.
    type Solid: Convex;

    /// Does the arithmetic that is the same for every element.
    fn prepare(&self) -> Self::Solid;

    /// Its `rotation` key in degrees, or zeros if it has none. Checkpoints restore the key by that name.
    fn rotation(&self) -> [f32; 3];

    /// The axes that its primitive and its triangles are given in.
    fn axes(&self) -> glam::Mat3 {
        params::rotation(self.rotation())
    }

    /// A box that holds it, unless it is endless.
    fn bounding_box(&self) -> Option<BoundingBox>;

    /// The primitive that it is drawn and exported as. Without one, its triangles are used.
    fn primitive(&self) -> Option<Primitive> {
        None
    }

    /// Its surface along its own axes, in meters from its center. An endless shape has no default triangles.
    fn triangles(&self) -> Mesh {
        self.bounding_box()
            .map_or_else(Mesh::default, |bounds| tessellate(&self.prepare(), bounds, self.axes()))
    }
}

/// A convex solid during one step. Offsets are in meters from its center, along the world's axes.
pub trait Convex: Clone + PartialEq {
    /// The surface nearest to `offset`. The distance must be exact, since sweeps advance by it.
    fn nearest<L: Lane>(&self, offset: Vec3<L>) -> Nearest<L>;

    /// The first touch of each `active` path, if that has a closed form. Otherwise conservative advancement finds it.
    #[inline(always)]
    fn exact_sweep<L: Lane>(&self, _path: Path<L>, _active: Mask<L>) -> Option<Hit<L>> {
        None
    }

    /// Its own axes, as the columns of a rotation.
    fn axes(&self) -> glam::Mat3;

    /// The rotation that made it out of `earlier`, if it has turned.
    fn rotation_from(&self, earlier: &Self) -> Option<glam::Quat> {
        rotation_between(earlier.axes(), self.axes())
    }
}

/// The rotation from one set of axes to another, if they differ.
pub fn rotation_between(from: glam::Mat3, to: glam::Mat3) -> Option<glam::Quat> {
    (from != to).then(|| glam::Quat::from_mat3(&(to * from.transpose())))
}

/// A box that holds a shape, with its middle at the collider's position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoundingBox {
    /// The full length of its sides, in meters.
    pub size: [f32; 3],
    /// Its rotation about x, then y, then z, in degrees.
    pub rotation: [f32; 3],
}

/// A form that renderers and file formats have built in, along a shape's own axes. A new shape needs none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive {
    /// An endless plane that faces +z.
    Plane,
    /// A ball.
    Sphere {
        /// Its radius, in meters.
        radius: f32,
    },
    /// A box.
    Box {
        /// The full length of its sides, in meters.
        size: [f32; 3],
    },
    /// A capsule along z.
    Capsule {
        /// The radius of the cylinder and its ends, in meters.
        radius: f32,
        /// The distance between the centers of its ends, in meters.
        length: f32,
    },
}
