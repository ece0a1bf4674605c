//! Forces. Each gives an acceleration from position, velocity and time, so any integrator can call it.
//!
//! A new force is one module, with a `Spec` whose `prepare` makes a [`Field`], and one line below.

mod attractor;
mod drag;
mod uniform;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{ErasedField, Field, Float, Lane, Vec3};
use teem_core::Origin;

use crate::Survey;
pub(crate) use drag::Drag;
pub(crate) use uniform::Uniform;

macro_rules! forces {
    ($($(#[doc = $doc:literal])* $name:ident in $module:ident,)*) => {
        /// A force, felt by every system.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(tag = "type", rename_all = "kebab-case")]
        pub enum ForceSpec {
            $($(#[doc = $doc])* $name($module::Spec),)*
        }

        #[derive(Clone)]
        pub(crate) enum Force {
            $($name($module::$name),)*
            Custom(Arc<dyn ErasedField>),
        }

        impl ForceSpec {
            pub(crate) fn prepare(&self, origin: Origin, dt: f32) -> Force {
                match self {
                    $(Self::$name(spec) => Force::$name(spec.prepare(origin, dt)),)*
                }
            }
        }

        impl Force {
            #[inline(always)]
            pub(crate) fn acceleration<L: Lane>(&self, position: Vec3<L>, velocity: Vec3<L>, time: Float<L>) -> Vec3<L> {
                match self {
                    $(Self::$name(force) => force.at(position, velocity, time),)*
                    Self::Custom(force) => force.evaluate(position, velocity, time),
                }
            }

            #[inline(always)]
            pub(crate) fn accelerate_all<L: Lane>(
                &self,
                surveys: &mut [Survey<L>],
                motion: &impl Fn(usize) -> (Vec3<L>, Vec3<L>),
                time: Float<L>,
            ) {
                match self {
                    $(Self::$name(force) => for (index, survey) in surveys.iter_mut().enumerate() {
                        let (position, velocity) = motion(index);
                        survey.acceleration = survey.acceleration + force.at(position, velocity, time);
                    },)*
                    Self::Custom(force) => for (index, survey) in surveys.iter_mut().enumerate() {
                        let (position, velocity) = motion(index);
                        survey.acceleration = survey.acceleration + force.evaluate(position, velocity, time);
                    },
                }
            }
        }
    };
}

forces! {
    /// The same acceleration everywhere, such as gravity.
    Uniform in uniform,
    /// Resistance in proportion to speed.
    Drag in drag,
    /// A pull toward a point.
    Attractor in attractor,
}
