//! Setting positions and velocities at the time that is shown, which may lie before the state.
//!
//! What differs from the shown value is added to the state, so the rest of the step's motion is kept, and
//! assigning what was just read changes nothing. On a GPU each system does that itself, so that nothing is read back.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use teem_core::Result;
use teem_core::order::Placement;
use teem_core::view::{Element, Elements};

use super::{Backend, Simulation};

/// What was added to a system's positions and velocities since the last step, by id.
pub(super) type Changes = Arc<HashMap<u64, [Vec3; 2]>>;

#[derive(Clone, Copy)]
pub(super) enum Quantity {
    Position,
    Velocity,
}

impl Quantity {
    fn of(self, element: &Element) -> DVec3 {
        match self {
            Self::Position => element.position.into(),
            Self::Velocity => Vec3::from(element.velocity).into(),
        }
    }

    fn by_id(self, elements: &Elements) -> HashMap<u64, DVec3> {
        elements.iter().map(|element| (element.id, self.of(&element))).collect()
    }
}

/// A view blends the changed state with the unchanged one of a step ago, so it lacks this share of each change.
pub(super) fn complete(mut elements: Elements, changes: &Changes, rewind: f64) -> Elements {
    if rewind > 0.0 && !changes.is_empty() {
        elements.shift(|id| changes.get(&id).map(|change| change.map(|part| part * rewind as f32)));
    }
    elements
}

impl Simulation {
    pub(super) fn place(
        &mut self,
        system: &str,
        quantity: Quantity,
        rows: impl Iterator<Item = (u64, DVec3)>,
    ) -> Result<()> {
        if self.backend() == Backend::Gpu {
            return self.overwrite(system, quantity, &Vec::from_iter(rows));
        }
        let index = self.find(system)?;
        let shown = quantity.by_id(&self.elements(system).wait()?);
        let rows: Vec<(u64, DVec3)> = rows.filter(|(id, value)| shown.get(id) != Some(value)).collect();
        if self.rewind == 0.0 && !self.kept_previous {
            return self.overwrite(system, quantity, &rows);
        }
        let state = quantity.by_id(&self.systems[index].view(&self.spec.systems, 0.0)?.read().wait()?);
        let ahead =
            |id: &u64| state.get(id).zip(shown.get(id)).map_or(DVec3::ZERO, |(state, shown)| state - shown);
        let mut targets: Vec<(u64, DVec3)> =
            rows.iter().map(|(id, value)| (*id, value + ahead(id))).collect();
        // The rest of a step can lead from a good place into a wall, where a crowd puts nobody.
        if self.overwrite(system, quantity, &targets).is_err() {
            self.overwrite(system, quantity, &rows)?;
            targets = rows;
        }
        let changes = Arc::make_mut(self.changes.entry(index).or_default());
        for (id, target) in HashMap::<_, _>::from_iter(targets) {
            let change = state.get(&id).map_or(Vec3::ZERO, |state| (target - state).as_vec3());
            changes.entry(id).or_default()[quantity as usize] += change;
        }
        Ok(())
    }

    fn overwrite(&mut self, system: &str, quantity: Quantity, rows: &[(u64, DVec3)]) -> Result<()> {
        let ids: Vec<u64> = rows.iter().map(|row| row.0).collect();
        let rewind = if self.backend() == Backend::Gpu { self.rewind as f32 } else { 0.0 };
        let (mut placement, values) = (
            Placement { ids: &ids, positions: None, velocities: None, rewind },
            rows.iter().map(|row| row.1),
        );
        let (positions, velocities): (Vec<[f64; 3]>, Vec<[f32; 3]>);
        match quantity {
            Quantity::Position => {
                positions = values.map(Into::into).collect();
                placement.positions = Some(&positions);
            }
            Quantity::Velocity => {
                velocities = values.map(|value| value.as_vec3().into()).collect();
                placement.velocities = Some(&velocities);
            }
        }
        let index = self.find(system)?;
        let _one_submit = self.backend.defer_submits();
        self.systems[index].place(&self.spec.systems, self.worlds.select_system(index, system), placement)?;
        Ok(self.backend.check()?)
    }
}
