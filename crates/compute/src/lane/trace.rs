//! The lane that computes nothing and writes down what it was asked.
//!
//! A kernel is traced anew for each dispatch, which takes microseconds. The instructions identify the
//! shader, so it is compiled once; the values given to `param` become the dispatch's uniform array.

use std::cell::RefCell;

use super::scalar::primitives;
use super::{ErasedField, Float, Lanes, Mask, Merge, Primitives, Probe, Table, Vec3, Word, when};

/// The lane that records a [`Program`]. Its values mean something only inside [`Program::trace`].
#[derive(Clone, Copy)]
pub struct Tracer;

/// The position of the instruction that made a value.
pub(crate) type Value = u32;

/// A value's type in WGSL.
#[derive(Clone, Copy, Hash, PartialEq)]
pub(crate) enum Kind {
    Float,
    Word,
    Mask,
}

#[derive(Clone, Copy, Hash, PartialEq)]
pub(crate) enum Instruction {
    Constant(u32),
    /// An entry of the uniform array.
    Param(u32),
    /// WGSL in which `$0`, `$1` and `$2` stand for the operands.
    Expression(Kind, &'static str, [Option<Value>; 3]),
    /// WGSL with operands as in an expression, but with no result.
    Statement(&'static str, [Option<Value>; 3]),
    /// Reads a word of the named binding at an index.
    Load(&'static str, Value),
    /// Writes to the named binding: the index, then the word.
    Store(&'static str, Value, Value),
    /// A value that a block or a loop may assign to, with its first content.
    Variable(Kind, Value),
    If(Value),
    /// Runs at most so many times, while the variable holds.
    Loop(u32, Value),
    End,
}

/// A traced kernel.
#[derive(Default)]
pub struct Program {
    pub(crate) instructions: Vec<Instruction>,
    pub(crate) params: Vec<u32>,
    /// The tables that it reads, in the order in which they lie in the `tables` binding.
    pub(crate) tables: Vec<Table>,
    /// The serial of each table that has been read, and the slot of `params` that holds its start. The next slot holds its
    /// last index.
    pub(super) table_slots: Vec<(u64, usize)>,
    /// While the code for an item is traced: the index of its row in `tables`, and the slot that the row starts with.
    pub(super) row: Option<(Value, usize)>,
}

thread_local! {
    pub(super) static RECORDING: RefCell<Program> = RefCell::default();
}

impl Program {
    /// Records what `kernel` does with the tracer's values.
    pub fn trace(kernel: impl FnOnce()) -> Self {
        let outer = RECORDING.take();
        kernel();
        RECORDING.replace(outer)
    }
}

fn record(instruction: Instruction) -> Value {
    RECORDING.with_borrow_mut(|program| {
        program.instructions.push(instruction);
        program.instructions.len() as Value - 1
    })
}

fn operands(values: &[Value]) -> [Option<Value>; 3] {
    std::array::from_fn(|index| values.get(index).copied())
}

fn expression(kind: Kind, wgsl: &'static str, values: &[Value]) -> Value {
    record(Instruction::Expression(kind, wgsl, operands(values)))
}

/// How a traced kernel talks to the WGSL skeleton around it.
impl Tracer {
    /// The value of a `u32` expression that the skeleton defines.
    pub fn input(wgsl: &'static str) -> Word<Self> {
        Word(expression(Kind::Word, wgsl, &[]))
    }

    /// The value of a `u32` expression in which `$0` and `$1` stand for two words. It is evaluated once, so it may have
    /// an effect, as an atomic operation does.
    pub fn evaluate(wgsl: &'static str, [first, second]: [Word<Self>; 2]) -> Word<Self> {
        Word(expression(Kind::Word, wgsl, &[first.0, second.0]))
    }

    /// A statement in which `$0` stands for `value`.
    pub fn output(wgsl: &'static str, value: Word<Self>) {
        record(Instruction::Statement(wgsl, operands(&[value.0])));
    }

    /// Reads a word of a storage binding.
    pub fn load(binding: &'static str, index: Word<Self>) -> Word<Self> {
        Word(record(Instruction::Load(binding, index.0)))
    }

    /// Writes a word of a storage binding.
    pub fn store(binding: &'static str, index: Word<Self>, value: Word<Self>) {
        record(Instruction::Store(binding, index.0, value.0));
    }

    /// A true branch: unlike in [`when`], the body may write to memory.
    pub fn only_if(mask: Mask<Self>, body: impl FnOnce()) {
        Self::open(mask.0);
        body();
        Self::close();
    }
}

impl Tracer {
    /// The value in a slot of the parameters: from the uniform array, or from the row of the item that is being traced.
    fn read_slot(slot: usize) -> Word<Self> {
        match RECORDING.with_borrow(|program| program.row) {
            Some((row, first_slot)) => Self::load("tables", Word::<Self>(row) + (slot - first_slot) as u32),
            None => Word(record(Instruction::Param(slot as u32))),
        }
    }

    /// The index in the `tables` binding at which a table starts.
    pub(super) fn table_start(table: &Table) -> Word<Self> {
        Self::read_slot(Self::table_slot(table))
    }

    /// Adds the table to the program if it is new, and returns the slot that holds its start.
    fn table_slot(table: &Table) -> usize {
        RECORDING.with_borrow_mut(|program| {
            if let Some((_, slot)) = program.table_slots.iter().find(|(serial, _)| *serial == table.serial())
            {
                return *slot;
            }
            if program.tables.iter().all(|known| known.serial() != table.serial()) {
                program.tables.push(table.clone());
            }
            let before = program.tables.iter().take_while(|known| known.serial() != table.serial());
            let (start, slot) = (before.map(Table::room).sum::<usize>(), program.params.len());
            program.params.extend([start as u32, table.len() as u32 - 1]);
            program.table_slots.push((table.serial(), slot));
            slot
        })
    }
}

macro_rules! expressions {
    ($($kind:ident: $($name:ident($($operand:ident),*) $wgsl:literal),*;)*) => {$($(
        fn $name($($operand: Value),*) -> Value {
            expression(Kind::$kind, $wgsl, &[$($operand),*])
        }
    )*)*};
}

impl Primitives for Tracer {
    type F = Value;
    type W = Value;
    type M = Value;

    const IS_TRACER: bool = true;

    expressions! {
        Float: from_bits(a) "bitcast<f32>($0)", from_signed(a) "f32(bitcast<i32>($0))";
        Float: add(a, b) "$0 + $1", sub(a, b) "$0 - $1", mul(a, b) "$0 * $1", div(a, b) "$0 / $1";
        Float: neg(a) "-$0", abs(a) "abs($0)", sqrt(a) "sqrt($0)", floor(a) "floor($0)";
        Float: select(mask, yes, no) "select($2, $1, $0)";
        Word: to_bits(a) "bitcast<u32>($0)", truncate(a) "bitcast<u32>(i32($0))";
        Word: word_add(a, b) "$0 + $1", word_sub(a, b) "$0 - $1", word_mul(a, b) "$0 * $1";
        Word: word_and(a, b) "$0 & $1", word_or(a, b) "$0 | $1", word_xor(a, b) "$0 ^ $1";
        Word: word_select(mask, yes, no) "select($2, $1, $0)";
        Mask: lt(a, b) "$0 < $1", le(a, b) "$0 <= $1", word_eq(a, b) "$0 == $1", word_lt(a, b) "$0 < $1";
        Mask: mask_and(a, b) "$0 & $1", mask_or(a, b) "$0 | $1", mask_not(a) "!$0";
    }

    primitives! {
        constant(bits: u32) -> Value = record(Instruction::Constant(bits));
        word_shl(a: Value, bits: u32) -> Value = expression(Kind::Word, "$0 << $1", &[a, Self::constant(bits)]);
        word_shr(a: Value, bits: u32) -> Value = expression(Kind::Word, "$0 >> $1", &[a, Self::constant(bits)]);
        call(field: &dyn ErasedField, probe: Probe<Self>) -> Vec3<Self> = field.traced(probe);
    }

    fn param(bits: u32) -> Value {
        let index = RECORDING.with_borrow_mut(|program| {
            program.params.push(bits);
            program.params.len() - 1
        });
        Self::read_slot(index).0
    }

    fn gather(table: &Table, index: Value) -> Value {
        Self::from_bits(Self::gather_word(table, index))
    }

    fn gather_word(table: &Table, index: Value) -> Value {
        let slot = Self::table_slot(table);
        Self::load("tables", Word::<Self>(index).min(Self::read_slot(slot + 1)) + Self::read_slot(slot)).0
    }

    fn with_item<S: Lanes<Self>>(
        count: usize,
        index: Word<Self>,
        state: S,
        body: impl FnMut(S, usize) -> S,
    ) -> S {
        super::trace_items::with_item(count, index, state, body)
    }

    fn per_element<const IN: usize, const OUT: usize>(
        routine: &impl super::Routine<IN, OUT>,
        active: Mask<Self>,
        inputs: [Float<Self>; IN],
    ) -> [Float<Self>; OUT] {
        when(active, [Float::splat(0.0); OUT], || routine.run(inputs))
    }

    fn open(mask: Value) -> bool {
        record(Instruction::If(mask));
        true
    }

    fn close() {
        record(Instruction::End);
    }

    /// The block assigns to variables. A selection after it would hold both sides in registers all through it.
    fn when<S: Lanes<Self>>(mask: Mask<Self>, otherwise: S, body: impl FnOnce() -> S) -> S {
        let variables = declare(otherwise);
        Self::open(mask.0);
        assign(variables, body());
        Self::close();
        variables
    }

    fn skip_unless<S: Lanes<Self>>(mask: Mask<Self>, otherwise: S, body: impl FnOnce() -> S) -> S {
        when(mask, otherwise, body)
    }

    fn when_set<S: Lanes<Self>>(flag: bool, otherwise: S, body: impl FnOnce() -> S) -> S {
        when(Mask::param(flag), otherwise, body)
    }

    fn repeat<S: Lanes<Self>>(
        limit: u32,
        active: Mask<Self>,
        state: S,
        mut body: impl FnMut(Mask<Self>, S) -> (S, Mask<Self>),
    ) -> (S, Mask<Self>) {
        let variables = declare((state, active));
        record(Instruction::Loop(limit, variables.1.0));
        // The body works on copies, so that assigning one variable cannot change what the next receives.
        let (state, active) =
            variables.merge(variables, &mut Each(|kind, a, _| expression(kind, "$0", &[a])));
        assign(variables, body(active, state));
        Self::close();
        variables
    }
}

/// New variables with these first values.
fn declare<S: Lanes<Tracer>>(first: S) -> S {
    first.merge(first, &mut Each(|kind, value, _| record(Instruction::Variable(kind, value))))
}

fn assign<S: Lanes<Tracer>>(variables: S, values: S) {
    let statement =
        |_, variable, value| record(Instruction::Statement("$0 = $1", operands(&[variable, value])));
    variables.merge(values, &mut Each(statement));
}

/// Applies one function to values of every kind.
pub(super) struct Each<F: FnMut(Kind, Value, Value) -> Value>(pub F);

impl<F: FnMut(Kind, Value, Value) -> Value> Merge<Tracer> for Each<F> {
    fn floats(&mut self, a: Float<Tracer>, b: Float<Tracer>) -> Float<Tracer> {
        Float(self.0(Kind::Float, a.0, b.0))
    }

    fn words(&mut self, a: Word<Tracer>, b: Word<Tracer>) -> Word<Tracer> {
        Word(self.0(Kind::Word, a.0, b.0))
    }

    fn masks(&mut self, a: Mask<Tracer>, b: Mask<Tracer>) -> Mask<Tracer> {
        Mask(self.0(Kind::Mask, a.0, b.0))
    }
}
