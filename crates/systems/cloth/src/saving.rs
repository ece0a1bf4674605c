//! A cloth's state as a checkpoint has it.
//!
//! The registers hold whether it is damaged, the number of pins, the pins that the routes are for, the routes, a bit for
//! each triangle that is torn, the clamps' words, and the springs of the contacts.

use teem_compute::Pending;
use teem_compute::columns::HostColumns;
use teem_core::{Result, State};

use crate::contacts::Contacts;
use crate::state::{IS_TORN, MOTION, TEAR_STATE, VERTEX};
use crate::tethers::{ROUTES, ROUTING};
use crate::{Cloth, ClothSpec};

impl Cloth {
    pub(crate) fn save(&self) -> Pending<State> {
        let mut registers = vec![self.is_damaged.into(), self.holding.pinned.len() as u64];
        registers.extend(self.holding.pinned.iter().copied().map(u64::from));
        let clamps = Vec::from_iter(self.clamps.to_words().map(u64::from));
        let parts = [
            self.vertices.read_as(VERTEX),
            self.routing[0].read_as(ROUTING),
            self.triangles.read_as(TEAR_STATE),
            self.contacts.read_memory(),
        ];
        Pending::all(parts).map(move |mut parts| {
            let (routing, tear_states) = (&parts[1], &parts[2]);
            let routes = (0..routing.len()).map(|slot| routing.value(ROUTES, slot));
            registers.extend(routes.map(|[first, second]| u64::from(first) << 32 | u64::from(second)));
            let bits = |torn: &[u32]| torn.iter().rfold(0, |bits, is_torn| bits << 1 | u64::from(*is_torn));
            registers.extend(tear_states.column(IS_TORN.offset()).chunks(64).map(bits));
            registers.extend(clamps);
            registers.extend(Contacts::entries(&parts[3]).map(u64::from));
            State { columns: parts.swap_remove(0), registers }
        })
    }

    pub(crate) fn load(&mut self, spec: &ClothSpec, State { columns, registers }: &State) -> Result<()> {
        let (pinned, rest) = registers[2..].split_at(registers[1] as usize);
        let (routes, rest) = rest.split_at(columns.len());
        let (torn, rest) = rest.split_at(self.triangles.len().div_ceil(64));
        let (clamps, springs) = rest.split_at(self.clamps.to_words().count());
        let narrow = |registers: &[u64]| Vec::from_iter(registers.iter().map(|word| *word as u32));
        self.clamps.restore(&narrow(clamps));
        self.contacts.restore_memory(&narrow(springs))?;
        if narrow(pinned) != self.holding.pinned {
            self.attach(&ClothSpec { pins: narrow(pinned), ..spec.clone() })?;
        }
        let mut routing = HostColumns::new(ROUTING, columns.len())?;
        for (slot, both) in routes.iter().enumerate() {
            routing.set_value(ROUTES, slot, [(both >> 32) as u32, *both as u32]);
        }
        let mut tear_states = HostColumns::new(TEAR_STATE, self.triangles.len())?;
        for face in 0..tear_states.len() {
            tear_states.set_value(IS_TORN, face, (torn[face / 64] >> (face % 64)) as u32 & 1);
        }
        self.vertices.overwrite(columns);
        self.before.overwrite(&columns.copy_as(MOTION, columns.len())?);
        self.routing[0].overwrite(&routing);
        self.triangles.overwrite(&tear_states);
        self.is_damaged = registers[0] == 1;
        self.holding.solver.forget();
        self.holding.tethered_for = None;
        Ok(())
    }

    /// Takes a state of the first format to the present one.
    ///
    /// That cut the ids into sixteen equal parts and interleaved them. Before its pins it had twelve words for each clamp,
    /// which follow from the scene.
    pub(crate) fn migrate_first_format(&self, spec: &ClothSpec, old: &State) -> Result<State> {
        const PARTS: usize = 16;
        let (len, each) = (self.mesh.len(), self.mesh.len() / PARTS);
        let slots = (0..len).map(|id| if id < PARTS * each { id % each * PARTS + id / each } else { id });
        let [mut columns, ..] = self.mesh.columns()?;
        for column in 0..MOTION.words() {
            let words = slots.clone().map(|slot| old.columns.column(column)[slot]);
            columns.column_mut(column).iter_mut().zip(words).for_each(|(new, old)| *new = old);
        }
        let (pinned, rest) = old.registers[2 + 12 * spec.clamps.len()..].split_at(old.registers[1] as usize);
        let mut registers = [&old.registers[..2], pinned].concat();
        registers.extend(slots.map(|slot| rest[slot]));
        registers.extend(&rest[len..]);
        registers.extend(self.clamps.to_words().map(u64::from));
        Ok(State { columns, registers })
    }
}
