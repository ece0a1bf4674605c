//! Forces. Each gives an acceleration from position, velocity and time, so any integrator can call it.
//!
//! A new force is one module, with a `Spec` that can [`Prepare`] a field, and one line in the list below.

mod attractor;
mod curl_noise;
mod damping;
mod drag;
mod elements;
mod felt;
mod jitter;
mod orbit;
mod repeller;
mod spherical;
mod spiral;
mod uniform;
mod vortex;
mod wind;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::grid::Atlas;
use teem_compute::random::Stream;
use teem_core::params::{self, Point};
use teem_core::{Error, Origin, Result, text};

use crate::region::RegionSpec;
use crate::swarm::Need;
pub(crate) use felt::{Felt, Force};

macro_rules! forces {
    ($($(#[doc = $doc:literal])* $name:ident in $module:ident,)*) => {
        /// What a force does.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(tag = "type", rename_all = "kebab-case")]
        pub enum Law {
            $($(#[doc = $doc])* $name($module::Spec),)*
        }

        impl Law {
            fn spec(&self) -> &dyn Prepare {
                match self {
                    $(Self::$name(spec) => spec,)*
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
    /// A pull toward a point, as of a planet.
    Attractor in attractor,
    /// A pull that is harder from afar and brakes nearby, so that things settle into orbit.
    Orbit in orbit,
    /// A push from a point that fades with distance.
    Repeller in repeller,
    /// A whirl around an axis, up to a tornado.
    Vortex in vortex,
    /// Turns every path into a helix.
    Spiral in spiral,
    /// Slows what is fast down to a threshold.
    Damping in damping,
    /// Random pushes, different for each element.
    Jitter in jitter,
    /// Moving air, with gusts.
    Wind in wind,
    /// Turbulence that stirs things without bunching them.
    CurlNoise in curl_noise,
    /// A flow along a sphere that draws things into ribbons.
    Spherical in spherical,
    /// A pull toward the elements of a system, or a push from them.
    Elements in elements,
}

/// An acceleration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ForceSpec {
    /// What it does.
    #[serde(flatten)]
    pub law: Law,
    /// Whether it acts.
    #[serde(default = "params::on")]
    pub enabled: bool,
    /// The names of the systems that feel it. Without this, all do.
    pub systems: Option<Vec<String>>,
    /// Confines it to a part of space.
    pub region: Option<RegionSpec>,
}

impl ForceSpec {
    /// Where it is, if it has a place.
    pub fn position(&self) -> Option<Point> {
        self.law.spec().position()
    }

    /// The system that it comes from, if any.
    pub fn need(&self) -> Option<Need<'_>> {
        self.law.spec().need()
    }

    /// Refuses a name that is none of the scene's `systems`.
    pub fn validate(&self, systems: &[&str]) -> Result<()> {
        let stranger =
            self.systems.iter().flatten().enumerate().find(|(_, name)| !systems.contains(&name.as_str()));
        stranger.map_or(Ok(()), |(index, name)| {
            let error =
                Error::input(format!("the scene has no system `{name}`"), text::suggest(name, systems));
            Err(error.under(index).under("systems"))
        })
    }

    pub(crate) fn prepare(&self, setting: &Setting) -> Force {
        self.confine(self.law.spec().prepare(setting), setting)
    }

    /// Of a wind: a force whose effect on something at rest is the air's velocity.
    pub(crate) fn air(&self, setting: &Setting) -> Option<Force> {
        let Law::Wind(wind) = &self.law else { return None };
        Some(self.confine(wind::Spec { grip: 1.0, ..*wind }.prepare(setting), setting))
    }

    fn confine(&self, force: Force, setting: &Setting) -> Force {
        match &self.region {
            Some(region) => {
                force.confined(region.prepare(self.position().unwrap_or_default(), setting.origin))
            }
            None => force,
        }
    }
}

/// A force's keys.
trait Prepare {
    /// Does the arithmetic that is the same for every element.
    fn prepare(&self, setting: &Setting) -> Force;

    fn position(&self) -> Option<Point> {
        None
    }

    fn need(&self) -> Option<Need<'_>> {
        None
    }
}

/// What a force is prepared for.
pub(crate) struct Setting<'a> {
    pub origin: Origin,
    /// s
    pub dt: f32,
    /// The force's own.
    pub stream: Stream,
    /// Of the system that it [needs](Prepare::need).
    pub atlas: Option<&'a Atlas>,
}

impl Setting<'_> {
    /// A rate, held to once a step. Beyond that an explicit step would overshoot, and beyond twice that grow.
    fn steady(&self, rate: f32) -> f32 {
        rate.min(1.0 / self.dt)
    }
}
