//! What is stored for each person: 84 bytes, and as much again in the grid's second set of columns.

use teem_compute::columns::{Column, HostColumns, Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Word};

teem_compute::columns! {
    /// All that a summary needs.
    pub PROGRESS {
        /// m, from the origin. Within a step, it is where the step began.
        POSITION: [f32; 2],
        /// A [`Task`].
        TASK: u32,
        /// The step in which they enter, set off, last made progress or arrived. Zero for who only stands.
        SINCE: u32,
        /// m, from the origin. It is [`ALOFT`] more while they wait for their place to clear.
        HEIGHT: f32,
    }
}

teem_compute::columns! {
    /// A person.
    pub PERSON extends PROGRESS {
        /// Their place in the order of the start.
        ID: u32,
        /// Their layer, and their group above [`LAYER_BITS`].
        PLACE: u32,
        /// m/s
        VELOCITY: [f32; 2],
        /// m
        RADIUS: f32,
        /// m/s: the speed that they like.
        DESIRED: f32,
        /// m: what was left of their way at their last progress. Until they enter, it is their reaction
        /// time in steps.
        REMAINING: f32,
        /// A [`Gait`].
        GAIT: u32,
        /// People a square meter around them.
        DENSITY: f32,
        /// m: where the step takes them, as far as it has been solved.
        PREDICTED: [f32; 2],
        /// m: there is no wall this near to `PREDICTED`.
        ROOM: f32,
        /// The unit vector along their route, or zero while they stand. `weiss` reuses it within a step.
        HEADING: [f32; 2],
        /// For the model to use.
        OWN: [f32; 2],
    }
}

/// The two words of [`OWN`].
pub(crate) const OWN_WORDS: [Column<f32>; 2] = [Column::at(OWN.offset()), Column::at(OWN.offset() + 1)];

pub(crate) const LAYER_BITS: u32 = 16;

/// m: people further apart in height than this are on different floors, and do not meet.
pub(crate) const HEADROOM: f32 = 1.25;

/// m: far enough up for nobody to notice them.
pub(crate) const ALOFT: f32 = 65_536.0;

/// The `ID` and the `SINCE` of a slot that holds nobody.
pub(crate) const NOBODY: u32 = u32::MAX;

pub(crate) fn vacate(people: &mut HostColumns, slot: usize) {
    people.set_value(TASK, slot, Status::Gone.task());
    people.set_value(SINCE, slot, NOBODY);
    people.set_value(ID, slot, NOBODY);
}

/// Where a person is in their life. The grid leaves out the last two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Status {
    Walking,
    /// They have no way to go, or stay at its end.
    Standing,
    /// They have arrived and are no longer shown, but walk on for a while, through any wall. Without them to
    /// follow, people would pour through an exit far faster than through a door.
    Leaving,
    /// They are due, and wait for their place to clear.
    Entering,
    Gone,
    Expected,
}

impl Status {
    /// The least task that has it.
    pub const fn task(self) -> u32 {
        (self as u32) << STATUS_SHIFT
    }

    pub fn of(task: u32) -> Self {
        [Self::Walking, Self::Standing, Self::Leaving, Self::Entering, Self::Gone, Self::Expected]
            [(task >> STATUS_SHIFT) as usize]
    }
}

const STATUS_SHIFT: u32 = 29;
const CHOICES_SHIFT: u32 = 26;
pub(crate) const LEG_BITS: u32 = 16;

teem_compute::lanes! {
    /// From the top bit down: the status (3 bits), how often they have chosen an exit (3), one more than
    /// the number of the exit whose queue they count in (10), and their leg (16).
    pub(crate) struct Task<L> {
        pub word: Word<L>,
    }
}

impl<L: Lane> Task<L> {
    pub const MAX_CHOICES: u32 = 7;
    const QUEUE: u32 = (1 << CHOICES_SHIFT) - (1 << LEG_BITS);

    #[inline(always)]
    pub fn read(row: &impl Read<L>) -> Self {
        Self { word: row.get(TASK) }
    }

    /// Walking a leg, having chosen that often.
    #[inline(always)]
    pub fn walking(leg: Word<L>, queue: Word<L>, choices: Word<L>) -> Self {
        Self { word: leg | queue << LEG_BITS | choices << CHOICES_SHIFT }
    }

    #[inline(always)]
    pub fn is(self, status: Status) -> Mask<L> {
        (self.word >> STATUS_SHIFT).is(status as u32)
    }

    #[inline(always)]
    pub fn is_shown(self) -> Mask<L> {
        self.word.lt(Status::Leaving.task())
    }

    /// Whether they take up room.
    #[inline(always)]
    pub fn is_present(self) -> Mask<L> {
        self.word.lt(Status::Entering.task())
    }

    #[inline(always)]
    pub fn with(self, status: Status) -> Self {
        Self { word: self.word & ((1 << STATUS_SHIFT) - 1) | status.task() }
    }

    #[inline(always)]
    pub fn leg(self) -> Word<L> {
        self.word & ((1 << LEG_BITS) - 1)
    }

    #[inline(always)]
    pub fn choices(self) -> Word<L> {
        self.word >> CHOICES_SHIFT & Self::MAX_CHOICES
    }

    #[inline(always)]
    pub fn is_walking_in(self, queue: Word<L>) -> Mask<L> {
        (self.word & (Self::QUEUE | u32::MAX << STATUS_SHIFT)).is(queue << LEG_BITS)
    }
}

/// How a person looks, in two shares of a whole that are stored as 16 bits each. It never feeds back.
#[derive(Clone, Copy)]
pub(crate) struct Gait<L: Lane> {
    /// Turns from x toward y.
    pub facing: Float<L>,
    /// How far they are through a stride.
    pub phase: Float<L>,
}

impl<L: Lane> Gait<L> {
    const WHOLE: f32 = 65_536.0;

    #[inline(always)]
    pub fn read(row: &impl Read<L>) -> Self {
        let word = row.get(GAIT);
        Self {
            facing: (word >> 16).to_float() * (1.0 / Self::WHOLE),
            phase: (word & 0xFFFF).to_float() * (1.0 / Self::WHOLE),
        }
    }

    #[inline(always)]
    pub fn write(self, row: &mut impl Write<L>) {
        let (facing, phase) = ((self.facing * Self::WHOLE + 0.5).floor(), self.phase * Self::WHOLE + 0.5);
        row.set(GAIT, facing.to_word() << 16 | phase.to_word() & 0xFFFF);
    }
}

/// The shortest way between two shares of a cycle.
#[inline(always)]
pub(crate) fn around<L: Lane>(from: Float<L>, to: Float<L>) -> Float<L> {
    to - from - (to - from + 0.5).floor()
}

/// Whether another person is on about the same level.
#[inline(always)]
pub(crate) fn is_level_with<L: Lane>(other: &impl Read<L>, height: Float<L>) -> Mask<L> {
    (other.get(HEIGHT) - height).abs().lt(HEADROOM)
}

/// Copies every column, as the first sweep of a step must. The grid's two sets of columns then agree, and a
/// later sweep need only write what it or the one before it changes.
#[inline(always)]
pub(crate) fn carry<L: Lane>(own: &impl Read<L>, next: &mut impl Write<L>) {
    for column in 0..PERSON.words() {
        next.set_word(column, own.word(column));
    }
}

/// Copies all that a model's own sweeps change, but for the body.
#[inline(always)]
pub(crate) fn carry_plans<L: Lane>(own: &impl Read<L>, next: &mut impl Write<L>) {
    next.set(DENSITY, own.get(DENSITY));
    next.set(HEADING, own.get(HEADING));
    next.set(OWN, own.get(OWN));
}
