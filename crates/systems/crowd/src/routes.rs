//! Each group's way, as a chain of legs. A leg leads down one field of walking distances.

use teem_compute::lane::{Float, Lane, Table, Word};
use teem_core::Origin;

use crate::site::{Group, Place, Site};
use crate::spec::{Choice, Circle, CrowdSpec};
use crate::state::Stage;

/// The leg of whoever has nowhere to go, and that of whoever a program steers.
pub(crate) const STANDING_LEG: u32 = 0;
pub(crate) const STEERED_LEG: u32 = 1;

/// What tells a person the way along a leg.
#[derive(Clone, Copy)]
pub(crate) enum Guide {
    /// The leg's field.
    Field,
    /// The point across their circle.
    Circle,
    /// Their own bearing.
    Bearing,
    /// They have no way.
    Nothing,
}

/// Where a program has sent someone: the hash of a goal's or an exit's name, which a register can hold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Errand(pub u64);

impl Errand {
    pub fn to(name: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(name.as_bytes()))
    }

    /// None if its goal has been taken out of the scene.
    fn end(self, site: &Site) -> Option<End> {
        let goal = site.goals.iter().position(|goal| Self::to(&goal.name) == self).map(End::Goal);
        goal.or_else(|| site.exits.iter().position(|exit| Self::to(&exit.name) == self).map(End::Exit))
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

/// The numbers that describe a leg.
#[derive(Clone, Copy)]
pub(crate) enum Leg {
    /// A [`Guide`].
    Guide,
    Field,
    /// The first field with the same ends, which may be one for other bodies.
    Route,
    /// The [`Stage`] that follows it and, if that is `Walking`, the next leg.
    Then,
    Next,
    /// The first of the legs that a person may choose among, itself included, and how many there are.
    FirstOption,
    Options,
    /// One if it ends at exits.
    Leaves,
    /// One if queues bear on the choice.
    HeedsQueues,
    CircleX,
    CircleY,
    CircleRadius,
    FirstId,
    /// One over the size of the group.
    ShareEach,
}

const LEG_WORDS: usize = Leg::ShareEach as usize + 1;

#[derive(Clone, Copy)]
struct LegWords([f32; LEG_WORDS]);

impl LegWords {
    fn new(guide: Guide, then: Stage) -> Self {
        Self([0.0; _]).with(Leg::Guide, guide as usize).with(Leg::Then, then as usize)
    }

    /// One down the field to a destination, which is added to those that are `known` if it is new.
    fn to(destination: Destination, then: Stage, known: &mut Vec<Destination>) -> (Self, usize) {
        let field = known.iter().position(|known| *known == destination).unwrap_or(known.len());
        let route = known.iter().position(|known| known.ends == destination.ends).unwrap_or(field);
        let leaves = usize::from(matches!(destination.ends[..], [End::Exit(_), ..]));
        known.extend((field == known.len()).then_some(destination));
        (
            Self::new(Guide::Field, then)
                .with(Leg::Field, field)
                .with(Leg::Route, route)
                .with(Leg::Leaves, leaves),
            field,
        )
    }

    fn across(circle: Circle, group: &Group, origin: Origin) -> Self {
        let center = origin.local([circle.position[0], circle.position[1], 0.0]);
        let (first, each) = (group.ids.start as f32, 1.0 / group.ids.len().max(1) as f32);
        let mut leg = Self::new(Guide::Circle, Stage::Staying);
        leg.0[Leg::CircleX as usize..].copy_from_slice(&[
            center.x,
            center.y,
            circle.radius as f32,
            first,
            each,
        ]);
        leg
    }

    fn with(mut self, word: Leg, value: usize) -> Self {
        self.0[word as usize] = value as f32;
        self
    }
}

pub(crate) struct Routes {
    /// For each field.
    pub destinations: Vec<Destination>,
    /// For each group.
    pub itineraries: Vec<Itinerary>,
    /// For each errand, its leg and its field.
    pub errands: Vec<(u32, Option<u32>)>,
    legs: Table,
}

/// A group's way.
pub(crate) struct Itinerary {
    /// The leg that its people start on.
    pub first_leg: u32,
    /// For each stop on it, the fields of which one must be reachable.
    pub stops: Vec<Vec<usize>>,
}

impl Routes {
    pub fn new(spec: &CrowdSpec, site: &Site, errands: &[Errand], origin: Origin) -> Self {
        let counts_queues = spec.groups.values().any(|group| group.choice == Choice::Quickest);
        let (mut destinations, mut itineraries) = (Vec::new(), Vec::new());
        let standing = LegWords::new(Guide::Nothing, Stage::Standing);
        let mut legs = vec![standing, LegWords::new(Guide::Bearing, Stage::Standing)];
        for (group, keys) in site.groups.iter().zip(spec.groups.values()) {
            let (first, walks) = (legs.len() as u32, keys.greatest_speed() > 0.0);
            let (ends, mut stops) =
                (if walks { stops(group, counts_queues) } else { Vec::new() }, Vec::new());
            for (stop, options) in ends.iter().enumerate() {
                let then = if stop + 1 < ends.len() { Stage::Walking } else { Stage::Gone };
                let (first_option, mut fields) = (legs.len(), Vec::new());
                for ends in options {
                    let destination = Destination { ends: ends.clone(), radius: keys.radii()[1] };
                    let (leg, field) = LegWords::to(destination, then, &mut destinations);
                    let leg = leg
                        .with(Leg::Next, first_option + options.len())
                        .with(Leg::FirstOption, first_option);
                    let heeds = usize::from(keys.choice == Choice::Quickest);
                    legs.push(leg.with(Leg::Options, options.len()).with(Leg::HeedsQueues, heeds));
                    fields.push(field);
                }
                stops.push(fields);
            }
            let crossing = match group.start {
                Place::Circle(circle) if walks => Some(LegWords::across(circle, group, origin)),
                _ => None,
            };
            // Every group has a leg of its own, by which checkpoints of the first format number the later ones.
            legs.extend(stops.is_empty().then(|| crossing.unwrap_or(standing)));
            let first_leg = if stops.is_empty() && crossing.is_none() { STANDING_LEG } else { first };
            itineraries.push(Itinerary { first_leg, stops });
        }
        let add_leg = |errand: &Errand| {
            let found = errand.end(site).map(|end| {
                let then = if matches!(end, End::Exit(_)) { Stage::Gone } else { Stage::Staying };
                LegWords::to(
                    Destination { ends: vec![end], radius: spec.radii()[1] },
                    then,
                    &mut destinations,
                )
            });
            legs.push(found.map_or(standing, |(leg, _)| leg));
            (legs.len() as u32 - 1, found.map(|(_, field)| field as u32))
        };
        let errands = errands.iter().map(add_leg).collect();
        let words: Vec<f32> = legs.iter().flat_map(|leg| leg.0).collect();
        Self { destinations, itineraries, errands, legs: Table::new(&words) }
    }

    #[inline(always)]
    pub fn get<L: Lane>(&self, leg: Word<L>, word: Leg) -> Float<L> {
        Float::gather(&self.legs, leg * LEG_WORDS as u32 + word as u32)
    }

    /// One of a leg's words that is a whole number.
    #[inline(always)]
    pub fn number<L: Lane>(&self, leg: Word<L>, word: Leg) -> Word<L> {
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
