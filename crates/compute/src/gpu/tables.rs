//! The buffers that hold a kernel's tables end to end, as its `tables` binding.

use std::collections::HashMap;
use std::sync::Weak;

use super::Gpu;
use crate::lane::Table;

/// A set that this many submits have not used is dropped.
const MAX_IDLE_SUBMITS: u64 = 1024;

/// What a place in a buffer is for.
#[derive(PartialEq, Eq, Hash)]
enum Place {
    /// The table with this serial, which is uploaded once.
    Lasting(u64),
    /// Any transient table with this much room, in words.
    Transient(usize),
}

pub(super) struct TableSet {
    /// A number that no other set of its cache has had.
    pub id: u64,
    pub buffer: wgpu::Buffer,
    /// For each place, the transient table that was last copied there.
    contents: Vec<Option<Table>>,
    /// The words of the lasting tables. Once one is gone, no kernel can ask for this set again.
    lasting: Vec<Weak<[u32]>>,
    last_use: u64,
}

impl TableSet {
    /// Notes that `table` is wanted at this place. Returns whether it has to be copied there.
    pub fn replace(&mut self, place: usize, table: &Table) -> bool {
        let is_same = |held: &Table| {
            held.serial() == table.serial()
                || (held.buffer.is_none() && table.buffer.is_none() && held.words() == table.words())
        };
        table.is_transient()
            && !self.contents[place].replace(table.clone()).is_some_and(|held| is_same(&held))
    }
}

#[derive(Default)]
pub(super) struct TableSets {
    sets: HashMap<Vec<Place>, TableSet>,
    made: u64,
    submits: u64,
}

impl TableSets {
    /// The set for these tables. The lasting ones are in it from the next submit on.
    pub fn get(&mut self, gpu: &Gpu, tables: &[Table]) -> &mut TableSet {
        let place = |table: &Table| match table.is_transient() {
            true => Place::Transient(table.room()),
            false => Place::Lasting(table.serial()),
        };
        let set = self.sets.entry(tables.iter().map(place).collect()).or_insert_with(|| {
            let buffer = gpu.storage("tables", tables.iter().map(Table::room).sum());
            let (mut lasting, mut first) = (Vec::new(), 0);
            for table in tables {
                if !table.is_transient() {
                    // The write overtakes what is recorded, but none of that knows this buffer.
                    gpu.write_through_queue(&buffer, first, table.words());
                    lasting.push(table.downgrade());
                }
                first += table.room();
            }
            self.made += 1;
            TableSet { id: self.made, buffer, contents: vec![None; tables.len()], lasting, last_use: 0 }
        });
        set.last_use = self.submits;
        set
    }

    /// The size of the largest set, in bytes.
    pub fn largest(&self) -> u64 {
        self.sets.values().map(|set| set.buffer.size()).max().unwrap_or(0)
    }

    /// Drops the sets that will not be asked for again, after a submit. Returns their ids.
    pub fn drop_unused(&mut self) -> Vec<u64> {
        self.submits += 1;
        let is_unused = |set: &TableSet| {
            self.submits - set.last_use > MAX_IDLE_SUBMITS
                || set.lasting.iter().any(|words| words.strong_count() == 0)
        };
        self.sets.extract_if(|_, set| is_unused(set)).map(|(_, set)| set.id).collect()
    }

    /// Drops the sets that hold on to another buffer.
    pub fn drop_copies_of_buffers(&mut self) {
        self.sets.retain(|_, set| set.contents.iter().flatten().all(|table| table.buffer.is_none()));
    }
}
