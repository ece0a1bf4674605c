//! Each group's way, as a chain of legs. A leg leads down one field of walking distances.

use teem_compute::lane::{Float, Lane, Table, Word};
use teem_core::Origin;

use crate::site::{Group, Place, Site};
use crate::spec::{Choice, Circle, CrowdSpec};
use crate::state::Stage;

/// The leg of whoever has nowhere to go, and that of whoever a program steers.
pub(crate) const STANDING_LEG: u32 = 0;
pub(crate) const STEERED_LEG: u32 = 1;

/// Whoever follows no field has a route of their own, whose number is their id with this bit set.
pub(crate) const FIRST_OWN_ROUTE: u32 = 1 << 31;

/// What gives a person their direction along a leg.
#[derive(Clone, Copy)]
pub(crate) enum Navigation {
    /// They follow the leg's distance field.
    Field,
    /// They walk to the opposite point of their circle.
    Circle,
    /// They walk along their own `BEARING`.
    Bearing,
    /// They have nowhere to go.
    Nothing,
}

/// A goal or an exit that a program has sent someone to, as the hash of its name, which a register can hold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SendTarget(pub u64);

impl SendTarget {
    pub fn named(name: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(name.as_bytes()))
    }

    /// The goal or exit of that name. There is none if its goal has been taken out of the scene.
    fn end(self, site: &Site) -> Option<End> {
        let goal = site.goals.iter().position(|goal| Self::named(&goal.name) == self).map(End::Goal);
        goal.or_else(|| site.exits.iter().position(|exit| Self::named(&exit.name) == self).map(End::Exit))
    }
}

/// Where a leg may end.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum End {
    Goal(usize),
    Exit(usize),
}

/// What one field leads to: the nearest of some ends, for bodies of some radius.
#[derive(Clone, PartialEq)]
pub(crate) struct Destination {
    pub ends: Vec<End>,
    pub radius: f32,
}

/// The offsets within a leg's row of the table.
#[derive(Clone, Copy)]
pub(crate) enum LegWord {
    /// A [`Navigation`].
    Navigation,
    Field,
    /// The first field with the same ends, which may be one for other bodies.
    Route,
    /// The [`Stage`] that follows it and, if that is `Walking`, the next leg.
    NextStage,
    NextLeg,
    /// The first of the legs that a person may choose among, itself included, and how many there are.
    FirstOption,
    Options,
    /// One if the leg ends at exits, and else zero.
    EndsAtExit,
    /// One if queues bear on the choice, and else zero.
    HeedsQueues,
    /// For a leg across a circle: its center and radius in meters, and then the group's first id.
    CircleX,
    CircleY,
    CircleRadius,
    FirstId,
    /// The angle between neighbors on that circle, in turns: one over the size of the group.
    TurnsEach,
}

const LEG_WORDS: usize = LegWord::TurnsEach as usize + 1;

#[derive(Clone, Copy)]
struct LegRow([f32; LEG_WORDS]);

impl LegRow {
    fn new(navigation: Navigation, then: Stage) -> Self {
        Self([0.0; _]).with(LegWord::Navigation, navigation as usize).with(LegWord::NextStage, then as usize)
    }

    /// A leg down the field to a destination, and that field's index. A new destination is added to `known`.
    fn to(destination: Destination, then: Stage, known: &mut Vec<Destination>) -> (Self, usize) {
        let field = known.iter().position(|known| *known == destination).unwrap_or(known.len());
        let route = known.iter().position(|known| known.ends == destination.ends).unwrap_or(field);
        let leaves = usize::from(matches!(destination.ends[..], [End::Exit(_), ..]));
        known.extend((field == known.len()).then_some(destination));
        (
            Self::new(Navigation::Field, then)
                .with(LegWord::Field, field)
                .with(LegWord::Route, route)
                .with(LegWord::EndsAtExit, leaves),
            field,
        )
    }

    fn across(circle: Circle, group: &Group, origin: Origin) -> Self {
        let center = origin.local([circle.position[0], circle.position[1], 0.0]);
        let (first, each) = (group.ids.start as f32, 1.0 / group.ids.len().max(1) as f32);
        let mut leg = Self::new(Navigation::Circle, Stage::Staying);
        leg.0[LegWord::CircleX as usize..].copy_from_slice(&[
            center.x,
            center.y,
            circle.radius as f32,
            first,
            each,
        ]);
        leg
    }

    fn with(mut self, word: LegWord, value: usize) -> Self {
        self.0[word as usize] = value as f32;
        self
    }
}

pub(crate) struct Routes {
    /// The destination of each field.
    pub destinations: Vec<Destination>,
    /// The itinerary of each group.
    pub itineraries: Vec<Itinerary>,
    /// For each send target, its leg and its field.
    pub send_targets: Vec<(u32, Option<u32>)>,
    legs: Table,
}

/// A group's sequence of stops.
pub(crate) struct Itinerary {
    /// The leg that its people start on.
    pub first_leg: u32,
    /// For each stop on it, the fields of which one must be reachable.
    pub stops: Vec<Vec<usize>>,
}

impl Routes {
    pub fn new(spec: &CrowdSpec, site: &Site, send_targets: &[SendTarget], origin: Origin) -> Self {
        let counts_queues = spec.groups.values().any(|group| group.choice == Choice::Quickest);
        let (mut destinations, mut itineraries) = (Vec::new(), Vec::new());
        let standing = LegRow::new(Navigation::Nothing, Stage::Standing);
        let mut legs = vec![standing, LegRow::new(Navigation::Bearing, Stage::Standing)];
        for (group, group_spec) in site.groups.iter().zip(spec.groups.values()) {
            let (first, walks) = (legs.len() as u32, group_spec.greatest_speed() > 0.0);
            let (ends, mut stops) =
                (if walks { stops(group, counts_queues) } else { Vec::new() }, Vec::new());
            for (stop, options) in ends.iter().enumerate() {
                let then = if stop + 1 < ends.len() { Stage::Walking } else { Stage::Gone };
                let (first_option, mut fields) = (legs.len(), Vec::new());
                for ends in options {
                    let destination =
                        Destination { ends: ends.clone(), radius: group_spec.greatest_radius() };
                    let (leg, field) = LegRow::to(destination, then, &mut destinations);
                    let leg = leg
                        .with(LegWord::NextLeg, first_option + options.len())
                        .with(LegWord::FirstOption, first_option);
                    let heeds = usize::from(group_spec.choice == Choice::Quickest);
                    legs.push(leg.with(LegWord::Options, options.len()).with(LegWord::HeedsQueues, heeds));
                    fields.push(field);
                }
                stops.push(fields);
            }
            let crossing = match group.start {
                Place::Circle(circle) if walks => Some(LegRow::across(circle, group, origin)),
                _ => None,
            };
            // Every group has a leg of its own, by which checkpoints of the first format number the later ones.
            legs.extend(stops.is_empty().then(|| crossing.unwrap_or(standing)));
            let first_leg = if stops.is_empty() && crossing.is_none() { STANDING_LEG } else { first };
            itineraries.push(Itinerary { first_leg, stops });
        }
        let add_leg = |send_target: &SendTarget| {
            let found = send_target.end(site).map(|end| {
                let then = if matches!(end, End::Exit(_)) { Stage::Gone } else { Stage::Staying };
                LegRow::to(
                    Destination { ends: vec![end], radius: spec.greatest_radius() },
                    then,
                    &mut destinations,
                )
            });
            legs.push(found.map_or(standing, |(leg, _)| leg));
            (legs.len() as u32 - 1, found.map(|(_, field)| field as u32))
        };
        let send_targets = send_targets.iter().map(add_leg).collect();
        let words: Vec<f32> = legs.iter().flat_map(|leg| leg.0).collect();
        Self { destinations, itineraries, send_targets, legs: Table::new(&words) }
    }

    #[inline(always)]
    pub fn get<L: Lane>(&self, leg: Word<L>, word: LegWord) -> Float<L> {
        Float::gather(&self.legs, leg * LEG_WORDS as u32 + word as u32)
    }

    /// One of a leg's words that is a whole number.
    #[inline(always)]
    pub fn number<L: Lane>(&self, leg: Word<L>, word: LegWord) -> Word<L> {
        self.get(leg, word).to_word()
    }
}

/// For each stop on a group's way, the legs to choose among, each with its ends. Where queues are counted,
/// everyone must know which exit they are making for.
fn stops(group: &Group, counts_queues: bool) -> Vec<Vec<Vec<End>>> {
    let mut stops: Vec<_> = group.goals.iter().map(|goal| vec![vec![End::Goal(*goal)]]).collect();
    let exits = group.exits.iter().map(|exit| End::Exit(*exit));
    if !group.exits.is_empty() {
        stops.push(if counts_queues {
            exits.map(|exit| vec![exit]).collect()
        } else {
            vec![exits.collect()]
        });
    }
    stops
}
