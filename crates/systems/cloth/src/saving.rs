//! A cloth's state as a checkpoint has it.
//!
//! The registers hold whether it is damaged, the number of pins, the pins that the routes are for, the routes, a bit for
//! each triangle that is torn, the clamps' words, the searches that edges and faces have kept, and the contacts' springs.

use teem_compute::Pending;
use teem_compute::columns::{Column, HostColumns};
use teem_core::{Result, State};

use crate::contacts::{Contacts, lasting_part};
use crate::state::{EDGE, EDGE_SEARCH, FACE_SEARCH, IS_TORN, MOTION, SEARCH_WORDS, TRIANGLE, VERTEX};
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
            self.triangles.read_as(TRIANGLE),
            self.contacts.read_memory(),
            self.edges.read_as(EDGE),
        ];
        Pending::all(parts).map(move |mut parts| {
            let (routing, tear_states) = (&parts[1], &parts[2]);
            let routes = (0..routing.len()).map(|slot| routing.value(ROUTES, slot));
            registers.extend(routes.map(|[first, second]| u64::from(first) << 32 | u64::from(second)));
            let bits = |torn: &[u32]| torn.iter().rfold(0, |bits, is_torn| bits << 1 | u64::from(*is_torn));
            registers.extend(tear_states.column(IS_TORN.offset()).chunks(64).map(bits));
            registers.extend(clamps);
            save_searches(&parts[4], EDGE_SEARCH, &mut registers);
            save_searches(&parts[2], FACE_SEARCH, &mut registers);
            registers.extend(Contacts::entries(&parts[3]).map(u64::from));
            State { columns: parts.swap_remove(0), registers }
        })
    }

    pub(crate) fn load(&mut self, spec: &ClothSpec, State { columns, registers }: &State) -> Result<()> {
        let (pinned, rest) = registers[2..].split_at(registers[1] as usize);
        let (routes, rest) = rest.split_at(columns.len());
        let (torn, rest) = rest.split_at(self.triangles.len().div_ceil(64));
        let (clamps, rest) = rest.split_at(self.clamps.to_words().count());
        let [.., mut triangles, mut edges] = self.mesh.columns()?;
        let rest = load_searches(rest, EDGE_SEARCH, &mut edges);
        let springs = load_searches(rest, FACE_SEARCH, &mut triangles);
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
        for face in 0..triangles.len() {
            triangles.set_value(IS_TORN, face, (torn[face / 64] >> (face % 64)) as u32 & 1);
        }
        self.vertices.overwrite(columns);
        self.before.overwrite(&columns.copy_as(MOTION, columns.len())?);
        self.routing[0].overwrite(&routing);
        self.triangles.overwrite(&triangles);
        self.edges.overwrite(&edges);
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
        // Neither an edge nor a face has kept a search.
        registers.extend(self.clamps.to_words().chain([0, 0]).map(u64::from));
        Ok(State { columns, registers })
    }
}

/// Appends the number of features whose search has found a wall, and then each one's index and words.
fn save_searches(features: &HostColumns, column: Column<[u32; SEARCH_WORDS]>, registers: &mut Vec<u64>) {
    let searches = (0..features.len()).map(|index| (index as u32, features.value(column, index)));
    let kept = Vec::from_iter(searches.filter_map(|(index, words)| Some((index, lasting_part(words)?))));
    registers.push(kept.len() as u64);
    registers
        .extend(kept.into_iter().flat_map(|(index, words)| [index].into_iter().chain(words)).map(u64::from));
}

/// Reads those back, and returns the registers that follow them.
fn load_searches<'a>(
    registers: &'a [u64],
    column: Column<[u32; SEARCH_WORDS]>,
    features: &mut HostColumns,
) -> &'a [u64] {
    let (own, rest) = registers[1..].split_at(registers[0] as usize * (1 + SEARCH_WORDS));
    for [index, words @ ..] in own.as_chunks::<{ 1 + SEARCH_WORDS }>().0 {
        features.set_value(column, *index as usize, words.map(|word| word as u32));
    }
    rest
}
