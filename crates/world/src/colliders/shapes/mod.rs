//! The list of shapes, and the static dispatch over it.
//!
//! A new convex shape with a closed form is one file here and one line in the list below. The file has a `Spec` that
//! is an [`AnalyticShape`] and a `Solid` that is [`Convex`], as the example in `cylinder.rs` shows. The comment on its
//! line describes it in the scene's schema.
//!
//! Paint, meshes and a system's elements are not convex and need more than their keys, so they are special cases.

mod analytic;
#[cfg(test)]
mod cylinder;
mod tessellate;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Float, Lane, Mask, Vec3};
use teem_core::{Reflect, params};

use super::spec::{ElementsSpec, MeshSpec, PaintSpec};
use super::{ElementSolids, Hit, Mesh, Nearest, Paint, Path};
use analytic::{AnalyticShape, Convex, rotation_between};
pub use analytic::{BoundingBox, Primitive};

macro_rules! shapes {
    ($($(#[doc = $doc:literal])* $name:ident in $module:ident,)*) => {
        $(mod $module;)*

        /// A collider's form.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
        #[serde(tag = "shape", rename_all = "kebab-case")]
        pub enum ShapeSpec {
            $($(#[doc = $doc])* $name($module::Spec),)*
            /// Brush strokes on a plane, which reach through the scene's whole depth.
            Painted(PaintSpec),
            /// The triangles of a model, solid from both sides, so that it may be open or thin.
            Mesh(MeshSpec),
            /// A solid at each element of a system, for all the other systems to meet. It is not drawn, and its
            /// `position` is an offset from the element.
            Elements(ElementsSpec),
        }

        impl ShapeSpec {
            /// Its rotation about x, then y, then z, in degrees. A shape that cannot turn gives zeros.
            pub fn rotation(&self) -> [f32; 3] {
                match self {
                    $(Self::$name(spec) => spec.rotation(),)*
                    Self::Mesh(spec) => spec.rotation,
                    Self::Painted(_) | Self::Elements(_) => [0.0; 3],
                }
            }

            /// The axes that it is drawn and exported along.
            pub fn axes(&self) -> glam::Mat3 {
                match self {
                    $(Self::$name(spec) => spec.axes(),)*
                    Self::Painted(spec) => {
                        let [across, along, _] = spec.plane.axes().map(|axis| glam::Vec3::AXES[axis]);
                        glam::Mat3::from_cols(across, along, across.cross(along))
                    }
                    Self::Mesh(_) | Self::Elements(_) => params::rotation(self.rotation()),
                }
            }

            /// A box that holds it, if it is analytic and not endless.
            pub fn bounding_box(&self) -> Option<BoundingBox> {
                match self {
                    $(Self::$name(spec) => spec.bounding_box(),)*
                    _ => None,
                }
            }

            /// The primitive that it is drawn and exported as, if there is one.
            pub fn primitive(&self) -> Option<Primitive> {
                match self {
                    $(Self::$name(spec) => spec.primitive(),)*
                    _ => None,
                }
            }

            /// An analytic shape's surface along its [`axes`](Self::axes), in meters. Others give no triangles.
            pub fn triangles(&self) -> teem_geometry::Mesh {
                match self {
                    $(Self::$name(spec) => spec.triangles(),)*
                    _ => teem_geometry::Mesh::default(),
                }
            }
        }

        /// A collider's form during one step.
        #[derive(Clone, PartialEq)]
        pub(super) enum Shape {
            $($name($module::Solid),)*
            Painted(Paint),
            Mesh(Mesh),
            ElementSolids(Box<ElementSolids>),
        }

        impl Shape {
            /// Prepares a shape for a step, if it is analytic.
            pub fn analytic(spec: &ShapeSpec) -> Option<Self> {
                match spec {
                    $(ShapeSpec::$name(spec) => Some(Self::$name(spec.prepare())),)*
                    _ => None,
                }
            }

            /// The place of its kind in the list of analytic shapes.
            pub fn kind(&self) -> usize {
                [$(matches!(self, Self::$name(_)),)*].iter().take_while(|is_it| !**is_it).count()
            }

            /// The rotation that made it out of `earlier`, if there is one.
            pub fn rotation_from(&self, earlier: &Self) -> Option<glam::Quat> {
                match (earlier, self) {
                    $((Self::$name(from), Self::$name(to)) => to.rotation_from(from),)*
                    (Self::Mesh(from), Self::Mesh(to)) => rotation_between(from.axes, to.axes),
                    _ => None,
                }
            }

            /// Its rotation, as far as that shows.
            pub fn axes(&self) -> glam::Mat3 {
                match self {
                    $(Self::$name(solid) => solid.axes(),)*
                    Self::Mesh(mesh) => mesh.axes,
                    Self::Painted(_) | Self::ElementSolids(_) => glam::Mat3::IDENTITY,
                }
            }

            /// The surface nearest to `offset`. For a mesh, this is only that of the box around it. A system's
            /// elements need a search, so for them it gives a distance of zero, which is a lower bound.
            #[inline(always)]
            pub fn nearest<L: Lane>(&self, offset: Vec3<L>) -> Nearest<L> {
                match self {
                    $(Self::$name(solid) => solid.nearest(offset),)*
                    Self::Painted(paint) => paint.nearest(offset),
                    Self::Mesh(mesh) => {
                        cuboid::turned_cuboid(offset - Vec3::param(mesh.middle), mesh.half_size, &mesh.axes)
                    }
                    Self::ElementSolids(_) => Nearest { distance: Float::splat(0.0), normal: Vec3::zero() },
                }
            }

            /// See [`Convex::exact_sweep`].
            #[inline(always)]
            pub fn exact_sweep<L: Lane>(&self, path: Path<L>, active: Mask<L>) -> Option<Hit<L>> {
                match self {
                    $(Self::$name(solid) => solid.exact_sweep(path, active),)*
                    _ => None,
                }
            }
        }
    };
}

shapes! {
    /// Everything behind an endless plane.
    Plane in plane,
    /// A ball.
    Sphere in sphere,
    /// A box.
    Box in cuboid,
    /// A cylinder with round ends, upright until it is rotated.
    Capsule in capsule,
}
