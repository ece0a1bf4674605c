//! Spawning the birds at the start, and moving them when a program orders it.

use std::f32::consts::TAU;

use teem_compute::columns::{HostColumns, Layout};
use teem_compute::lane::{Float, Scalar, Vec3, Word};
use teem_core::order::{Placement, slots_of};
use teem_core::{Origin, Result, Setup, Start};

use crate::FlockSpec;
use crate::species::Species;
use crate::state::Bird;

/// Creates the flock's state. Birds that `start` does not place are spread evenly through the box, and those that it
/// gives no velocity fly in a random direction, midway between their speed limits.
pub(crate) fn spawn(
    spec: &FlockSpec,
    (species, words): (&Species, usize),
    start: &Start,
    setup: &Setup,
) -> Result<HostColumns> {
    let (dimensions, stream) = (spec.dimensions(), setup.stream.branch("start"));
    let (center, half_size) = (Vec3::splat(spec.center(setup.origin)), Vec3::splat(spec.sides() / 2.0));
    let wrap = spec.wrap(setup.origin);
    let mut columns = HostColumns::new(Layout::of_words(words), species.total as usize)?;
    for field in spec.attribute_fields() {
        field
            .columns()
            .zip(&field.initial)
            .for_each(|(column, number)| columns.column_mut(column).fill(number.to_bits()));
    }
    if let Some(mut span) = columns.spans(usize::MAX / 2).next() {
        for slot in 0..span.len() {
            let id = Word::<Scalar>::splat(slot as u32);
            let (mut dice, params) = (stream.dice((id, Word::splat(0))), species.params(id));
            let anywhere = center + dice.in_cube() * half_size;
            let any_direction = if dimensions.is_flat { dice.on_circle() } else { dice.on_sphere() };

            let position =
                start.positions.get(slot).map_or(anywhere, |given| Vec3::splat(setup.origin.local(*given)));
            let cruising = any_direction * ((params.min_speed + params.max_speed) * 0.5);
            let velocity =
                dimensions.project(start.velocities.get(slot).map_or(cruising, |given| Vec3::splat(*given)));
            let (forward, _) = velocity.direction_or(any_direction);
            let heading = Float::splat(libm::atan2f(forward.y.into(), forward.x.into()) / TAU);
            let position = wrap.map_or(position, |wrap| wrap.inside(position));
            dimensions.write(
                &mut span.at(slot),
                Bird { position, velocity, id, forward, spin: Vec3::zero(), heading },
            );
        }
    }
    Ok(columns)
}

/// The slot of each of these birds.
pub(crate) fn find(birds: &HostColumns, spec: &FlockSpec, ids: &[u64]) -> Result<Vec<usize>> {
    slots_of(ids, (0..birds.len()).map(|slot| (birds.value(spec.dimensions().id(), slot).into(), slot)))
}

/// A copy of the birds without those in some slots.
pub(crate) fn without(birds: &HostColumns, slots: &[usize]) -> Result<HostColumns> {
    let mut stays = vec![true; birds.len()];
    slots.iter().for_each(|slot| stays[*slot] = false);
    let mut rest = HostColumns::new(birds.layout(), stays.iter().filter(|stays| **stays).count())?;
    for column in 0..birds.layout().words() {
        let kept = birds.column(column).iter().zip(&stays).filter(|(_, stays)| **stays);
        rest.column_mut(column).iter_mut().zip(kept).for_each(|(to, (from, _))| *to = *from);
    }
    Ok(rest)
}

/// Gives the birds that `order` names its positions and velocities.
pub(crate) fn place(
    birds: &mut HostColumns,
    spec: &FlockSpec,
    origin: Origin,
    order: Placement,
) -> Result<()> {
    let (dimensions, wrap) = (spec.dimensions(), spec.wrap(origin));
    let slots = find(birds, spec, order.ids)?;
    let Some(mut span) = birds.spans(usize::MAX / 2).next() else { return Ok(()) };
    for (index, slot) in slots.into_iter().enumerate() {
        let mut bird: Bird<Scalar> = dimensions.read(&span.at(slot));
        if let Some(positions) = order.positions {
            let position = Vec3::splat(origin.local(positions[index]));
            bird.position = wrap.map_or(position, |wrap| wrap.inside(position));
        }
        bird.velocity = order.velocities.map_or(bird.velocity, |velocities| Vec3::splat(velocities[index]));
        dimensions.write(&mut span.at(slot), bird);
    }
    Ok(())
}
