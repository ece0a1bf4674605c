//! Tracing code for many items, such as colliders, into a shader that does not follow their number.
//!
//! The code is traced once for each item. Items that give the same instructions are of one kind, and differ only in what
//! they gave to `param`. Those values become a row of a table, behind the number of the kind. The shader has a branch for
//! each kind, in which `param` reads the row.
//!
//! An item that searches another system's elements is a kind by itself, with uniform parameters. There are few such, and
//! the search needs more values at hand than there are registers for each thread.

use std::collections::BTreeMap;
use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3;

use super::trace::{Each, Instruction, RECORDING, Tracer, Value};
use super::{Lanes, Table, Word, when};

/// What tracing the code for one item gave.
#[derive(Hash, PartialEq)]
struct Code {
    instructions: Vec<Instruction>,
    results: Vec<Value>,
    /// The item, if it is a kind by itself.
    alone: Option<usize>,
}

/// See [`Primitives::with_item`](super::Primitives::with_item).
pub(super) fn with_item<S: Lanes<Tracer>>(
    count: usize,
    index: Word<Tracer>,
    mut state: S,
    mut body: impl FnMut(S, usize) -> S,
) -> S {
    let mut kinds: Vec<(Code, u128)> = Vec::new();
    let mut rows = Vec::with_capacity(count);
    // The kinds go by their hashes, so that the order of the items does not change the shader either.
    let mut first_items = BTreeMap::new();
    for item in 0..count {
        let (code, params) = trace_aside(item, || body(state, item));
        let known = kinds.iter().find(|(known, _)| *known == code).map(|(_, hash)| *hash);
        let kind = known.unwrap_or_else(|| {
            let mut hasher = Xxh3::new();
            code.hash(&mut hasher);
            first_items.insert(hasher.digest128(), (item, code.alone.is_some()));
            kinds.push((code, hasher.digest128()));
            hasher.digest128()
        });
        rows.push((kind, params));
    }

    let stride = 1 + rows.iter().map(|(_, params)| params.len()).max().unwrap_or(0);
    let mut words = vec![0; count * stride];
    for (row, (kind, params)) in words.chunks_exact_mut(stride).zip(rows) {
        row[0] = first_items.range(..kind).count() as u32;
        row[1..=params.len()].copy_from_slice(&params);
    }
    let table = Table::transient(bytemuck::cast_slice(&words));
    let row = Tracer::table_start(&table) + index * Word::param(stride as u32);
    let kind = Tracer::load("tables", row);
    for (number, (item, is_alone)) in (0..).zip(first_items.into_values()) {
        state = when(kind.is(number), state, || match is_alone {
            true => body(state, item),
            false => reading_row(row + 1, || body(state, item)),
        });
    }
    state
}

/// Traces `body` and takes it out of the program again. Returns its code, and what it gave to `param`.
fn trace_aside<S: Lanes<Tracer>>(item: usize, body: impl FnOnce() -> S) -> (Code, Vec<u32>) {
    let (instructions, params, outer_slots) = RECORDING.with_borrow_mut(|program| {
        (program.instructions.len(), program.params.len(), std::mem::take(&mut program.table_slots))
    });
    let (state, mut results) = (body(), Vec::new());
    state.merge(state, &mut Each(|_, value, _| (results.push(value), value).1));
    RECORDING.with_borrow_mut(|program| {
        let slots = std::mem::replace(&mut program.table_slots, outer_slots);
        let is_read = |table: &&Table| slots.iter().any(|(serial, _)| *serial == table.serial());
        let alone = program.tables.iter().filter(is_read).any(|table| table.buffer.is_some()).then_some(item);
        (
            Code { instructions: program.instructions.split_off(instructions), results, alone },
            program.params.split_off(params),
        )
    })
}

/// Traces `body` so that its calls of `param` read the words of `tables` from `first` on.
fn reading_row<S>(first: Word<Tracer>, body: impl FnOnce() -> S) -> S {
    let (params, outer_slots) = RECORDING.with_borrow_mut(|program| {
        assert!(program.row.is_none(), "the code for an item cannot loop over other items");
        program.row = Some((first.0, program.params.len()));
        (program.params.len(), std::mem::take(&mut program.table_slots))
    });
    let state = body();
    RECORDING.with_borrow_mut(|program| {
        program.params.truncate(params);
        (program.row, program.table_slots) = (None, outer_slots);
    });
    state
}
