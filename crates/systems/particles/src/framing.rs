//! Where particles start and first fly, for the automatic camera.

use glam::Vec3;
use teem_core::bounds::{Bounds, around_box};
use teem_core::framing::FramingContext;
use teem_core::params::unit;
use teem_core::{Assets, Start};

use crate::spec::{EmitterShape, EmitterSpec, ParticlesSpec};
use crate::surface::SurfaceSpec;

/// The seconds for which a particle is followed, if gravity does not bring it back.
const FLIGHT: f32 = 1.0;

/// The box around the emitter's first flights, the target and the initial positions.
pub(crate) fn bounds(spec: &ParticlesSpec, context: &FramingContext) -> Option<Bounds> {
    let FramingContext { origin, assets, .. } = *context;
    let flight = spec.emitter.as_ref().map(|emitter| around_flight(emitter, context));
    let target = spec
        .target
        .as_ref()
        .and_then(|target| around_surface(&target.surface, origin.local(target.position), assets));
    let start = Start::read_if_named(assets, spec.initial.as_deref()).unwrap_or_default();
    let start = Bounds::around(start.positions.into_iter().map(|position| origin.local(position)));
    [flight, target, start].into_iter().flatten().reduce(Bounds::union)
}

fn around_surface(surface: &SurfaceSpec, center: Vec3, assets: &dyn Assets) -> Option<Bounds> {
    Bounds::around(surface.corners(assets).ok()?.map(|corner| center + corner))
}

fn around_flight(emitter: &EmitterSpec, context: &FramingContext) -> Bounds {
    let FramingContext { origin, assets, gravity, has_colliders } = *context;
    // With nothing to land on, they fall past where they began.
    let least_flight = if has_colliders { 0.0 } else { FLIGHT };
    let center = origin.local(emitter.position);
    let source = match emitter.shape {
        EmitterShape::Point => Bounds::centered(center, Vec3::ZERO),
        EmitterShape::Mesh { ref surface, .. } => {
            around_surface(surface, center, assets).unwrap_or(Bounds::centered(center, Vec3::ZERO))
        }
        EmitterShape::Box { size, rotation } => around_box(center, size, rotation),
        EmitterShape::Sphere { radius }
        | EmitterShape::Disc { radius, .. }
        | EmitterShape::Cone { length: radius } => Bounds::centered(center, Vec3::splat(radius)),
    };
    let speed = emitter.speed.0[0].max(emitter.speed.0[1]);
    let is_aimed = emitter.direction.is_some() || matches!(emitter.shape, EmitterShape::Cone { .. });
    let aim = if is_aimed { unit(emitter.direction.unwrap_or_default()) * speed } else { Vec3::ZERO };
    let spread = Vec3::from(emitter.velocity_spread) + speed * if is_aimed { 0.3 } else { 1.0 };
    let launches = Bounds::centered(Vec3::from(emitter.velocity) + aim, spread).corners();
    // Each is followed until gravity has brought it back to where it began.
    let path = |velocity: Vec3| {
        let back = -2.0 * velocity.dot(gravity) / gravity.length_squared();
        let flight = if back.is_finite() { back.clamp(least_flight, 4.0 * FLIGHT) } else { FLIGHT };
        [flight / 2.0, flight].map(|time| center + (velocity + gravity * time / 2.0) * time)
    };
    Bounds::around(launches.into_iter().flat_map(path)).map_or(source, |flight| flight.union(source))
}
