//! Reading the terrain from a kernel.

use teem_compute::lane::{Float, Lane, Mask, Word, repeat, when_set};

use super::Terrain;
use super::march::UNREACHABLE;
use super::stream::MAX_TURN;
use crate::plane::Vec2;

/// The directions that a way can have.
pub(super) const ANGLES: u32 = 2048;

/// Whole turns: the unit of the angle from the shortest way to the stream's, which is stored in a byte.
pub(super) const TURN_UNIT: f32 = MAX_TURN / std::f32::consts::TAU / 127.0;

/// m/s: the speed on the level of someone who walks a stair at the speeds that it states. It is the mean of
/// free walking, after Weidmann.
const USUAL_SPEED: f32 = 1.34;

/// More levels than any tree has.
const MAX_DEPTH: u32 = 16;

/// The numbers that describe a layer. Those without a second axis named have their y next.
#[derive(Clone, Copy)]
pub(super) enum LayerWord {
    /// m: the lowest corner of its tree.
    Corner = 0,
    RootSize = 2,
    RootCount = 3,
    FirstRoot = 5,
    /// m: the height of its bottom.
    Base = 6,
    Rise = 7,
    Bottom = 8,
    /// The share of the rise in a meter along each axis.
    Gradient = 10,
    /// m/s, seen from above.
    SpeedUp = 12,
    SpeedDown = 13,
    /// m: of a stair.
    Width = 14,
}

pub(super) const LAYER_WORDS: usize = 15;

/// The numbers that describe a cell.
#[derive(Clone, Copy)]
pub(super) enum CellWord {
    /// In a solid, it is the nearest place outside.
    Center = 0,
    /// Negative in a solid.
    Room = 2,
    Layer = 3,
    Pace = 4,
    Passage = 5,
    /// The number of the nearest piece of a threshold.
    Sill = 6,
    /// For each of two: its start, and the way to its end.
    Walls = 7,
}

pub(super) const CELL_WORDS: usize = 15;

teem_compute::lanes! {
    /// A point's place in the terrain.
    pub(crate) struct Spot<L> {
        cell: Word<L>,
        /// m: from the cell's center to the point, or to the edge of the tree if the point lies beyond.
        pub offset: Vec2<L>,
    }
}

teem_compute::lanes! {
    pub(crate) struct Wall<L> {
        pub start: Vec2<L>,
        /// From there to its end.
        pub along: Vec2<L>,
    }
}

impl<L: Lane> Wall<L> {
    /// The unit vector from its nearest point to `point`, and the distance.
    #[inline(always)]
    pub fn away(self, point: Vec2<L>) -> (Vec2<L>, Float<L>) {
        let from_start = point - self.start;
        let share = (from_start.dot(self.along) / self.along.length_squared().max(1e-12)).clamp(0.0, 1.0);
        (from_start - self.along * share).direction()
    }
}

impl Terrain {
    #[inline(always)]
    pub fn locate<L: Lane>(&self, layer: Word<L>, point: Vec2<L>) -> Spot<L> {
        let (corner, size) =
            (self.layer_pair(layer, LayerWord::Corner), self.layer_word(layer, LayerWord::RootSize, 0));
        let count = self.layer_pair(layer, LayerWord::RootCount);
        let exact = (point - corner) * (1.0 / size);
        let place =
            Vec2::new(exact.x.clamp(0.0, count.x * 0.999_999), exact.y.clamp(0.0, count.y * 0.999_999));
        let root = Vec2::new(place.x.floor(), place.y.floor());
        let first = self.layer_word(layer, LayerWord::FirstRoot, 0);
        let node = Float::gather(&self.nodes, (first + root.x + root.y * count.x).to_word());
        let ((node, _), _) = repeat(
            MAX_DEPTH,
            node.ge(0.0),
            (node, place - root),
            #[inline(always)]
            |_, (node, within)| {
                let within = within + within;
                let half = Vec2::new(within.x.floor(), within.y.floor());
                let child = Float::gather(&self.nodes, (node + half.x + half.y * 2.0).to_word());
                ((child, within - half), child.ge(0.0))
            },
        );
        let cell = (-1.0 - node).to_word();
        Spot { cell, offset: point + (place - exact) * size - self.cell_pair(cell, CellWord::Center as u32) }
    }

    /// m: there is no wall this near to the spot.
    #[inline(always)]
    pub fn room<L: Lane>(&self, spot: Spot<L>) -> Float<L> {
        self.cell_word(spot.cell, CellWord::Room as u32) - spot.offset.length()
    }

    /// m: the width of the passage that it is in. It is vast in the open.
    #[inline(always)]
    pub fn passage<L: Lane>(&self, spot: Spot<L>) -> Float<L> {
        self.cell_word(spot.cell, CellWord::Passage as u32)
    }

    #[inline(always)]
    pub fn is_stair<L: Lane>(&self, layer: Word<L>) -> Mask<L> {
        !layer.lt(Word::param(self.first_stair))
    }

    /// m
    #[inline(always)]
    pub fn stair_width<L: Lane>(&self, layer: Word<L>) -> Float<L> {
        self.layer_word(layer, LayerWord::Width, 0)
    }

    /// Whole turns to the left: the angle from a field's shortest way to its stream.
    #[inline(always)]
    pub fn stream_turn<L: Lane>(&self, field: Word<L>, spot: Spot<L>) -> Float<L> {
        let index = field * Word::param(self.cell_count as u32) + spot.cell;
        let word = Word::gather(&self.turns, index >> 2);
        let half = (index & 2).is(0).select(word, word >> 16);
        (((index & 1).is(0).select(half, half >> 8) & 0xFF).to_float() - 128.0) * TURN_UNIT
    }

    /// Whether it is in a solid, which its offset then leads out of.
    #[inline(always)]
    pub fn is_buried<L: Lane>(&self, spot: Spot<L>) -> Mask<L> {
        self.cell_word(spot.cell, CellWord::Room as u32).lt(0.0)
    }

    /// The layer that it is on, which differs from the one that was asked for past the end of a stair.
    #[inline(always)]
    pub fn layer<L: Lane>(&self, spot: Spot<L>) -> Word<L> {
        if self.has_one_layer() {
            Word::splat(0)
        } else {
            self.cell_word(spot.cell, CellWord::Layer as u32).to_word()
        }
    }

    /// The nearest wall (0), or the nearest that faces another way (1).
    #[inline(always)]
    pub fn wall<L: Lane>(&self, spot: Spot<L>, which: u32) -> Wall<L> {
        let first = CellWord::Walls as u32 + 4 * which;
        Wall { start: self.cell_pair(spot.cell, first), along: self.cell_pair(spot.cell, first + 2) }
    }

    /// Whether a step that ends at a spot has crossed a threshold, and the unit vector that leads straight on from that.
    #[inline(always)]
    pub fn crossing<L: Lane>(&self, spot: Spot<L>, from: Vec2<L>, to: Vec2<L>) -> (Mask<L>, Vec2<L>) {
        let first = self.cell_word(spot.cell, CellWord::Sill as u32).to_word() * 4;
        let start = Vec2::new(Float::gather(&self.sills, first), Float::gather(&self.sills, first + 1));
        let along = Vec2::new(Float::gather(&self.sills, first + 2), Float::gather(&self.sills, first + 3));
        let (before, after) = (along.cross(from - start), along.cross(to - start));
        let passes_between =
            ((to - from).cross(start - from) * (to - from).cross(start + along - from)).le(0.0);
        let has_crossed = (before * after).le(0.0) & (after - before).abs().gt(0.0) & passes_between;
        (has_crossed, along.left().direction().0 * (after - before).sign())
    }

    /// The unit vector along a field, and the distance that is left. Where it does not reach, that is zero
    /// and vast.
    #[inline(always)]
    pub fn way<L: Lane>(&self, field: Word<L>, spot: Spot<L>) -> (Vec2<L>, Float<L>) {
        self.turned_way(field, spot, Float::splat(0.0))
    }

    /// The same, with the vector turned to the left by this share of a whole turn.
    #[inline(always)]
    pub fn turned_way<L: Lane>(&self, field: Word<L>, spot: Spot<L>, turn: Float<L>) -> (Vec2<L>, Float<L>) {
        let word =
            Float::gather(&self.ways, field * Word::param(self.cell_count as u32) + spot.cell).as_word();
        let distance = (word & !(ANGLES - 1)).as_float();
        let angle = (word & (ANGLES - 1)).to_float() * (1.0 / ANGLES as f32);
        (
            distance.lt(0.5 * UNREACHABLE).select(Vec2::at_angle(angle + turn), Vec2::zero()),
            distance - Vec2::at_angle(angle).dot(spot.offset),
        )
    }

    /// m, from the origin.
    #[inline(always)]
    pub fn height<L: Lane>(&self, layer: Word<L>, point: Vec2<L>) -> Float<L> {
        let share = (point - self.layer_pair(layer, LayerWord::Bottom))
            .dot(self.layer_pair(layer, LayerWord::Gradient));
        self.layer_word(layer, LayerWord::Base, 0)
            + self.layer_word(layer, LayerWord::Rise, 0) * share.clamp(0.0, 1.0)
    }

    /// How far up a move over a layer leads.
    #[inline(always)]
    pub fn climb<L: Lane>(&self, layer: Word<L>, way: Vec2<L>) -> Float<L> {
        self.layer_word(layer, LayerWord::Rise, 0) * way.dot(self.layer_pair(layer, LayerWord::Gradient))
    }

    /// What zones and stairs multiply the speed of a person by.
    #[inline(always)]
    pub fn pace<L: Lane>(&self, layer: Word<L>, point: Vec2<L>, heading: Vec2<L>) -> Float<L> {
        when_set(
            self.slows,
            Float::splat(1.0),
            #[inline(always)]
            || {
                let (up, down) = (
                    self.layer_word(layer, LayerWord::SpeedUp, 0),
                    self.layer_word(layer, LayerWord::SpeedDown, 0),
                );
                let on_stairs = self.climb(layer, heading).gt(0.0).select(up, down) * (1.0 / USUAL_SPEED);
                self.cell_word(self.locate(layer, point).cell, CellWord::Pace as u32).min(on_stairs)
            },
        )
    }

    #[inline(always)]
    fn has_one_layer(&self) -> bool {
        self.tree.roots.len() == 1
    }

    #[inline(always)]
    fn layer_word<L: Lane>(&self, layer: Word<L>, word: LayerWord, after: usize) -> Float<L> {
        let index = word as usize + after;
        match self.has_one_layer() {
            true => Float::param(self.layers.values()[index]),
            false => Float::gather(&self.layers, layer * LAYER_WORDS as u32 + index as u32),
        }
    }

    #[inline(always)]
    fn layer_pair<L: Lane>(&self, layer: Word<L>, word: LayerWord) -> Vec2<L> {
        Vec2::new(self.layer_word(layer, word, 0), self.layer_word(layer, word, 1))
    }

    #[inline(always)]
    fn cell_word<L: Lane>(&self, cell: Word<L>, word: u32) -> Float<L> {
        Float::gather(&self.cells, cell * CELL_WORDS as u32 + word)
    }

    #[inline(always)]
    fn cell_pair<L: Lane>(&self, cell: Word<L>, word: u32) -> Vec2<L> {
        Vec2::new(self.cell_word(cell, word), self.cell_word(cell, word + 1))
    }
}
