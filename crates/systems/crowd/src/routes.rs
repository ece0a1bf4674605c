//! Each group's way, as a chain of legs. A leg leads down one field of walking distances.

use teem_compute::lane::{Float, Lane, Table, Word};
use teem_core::{Error, Origin, Result};

use crate::site::{Group, Place, Site};
use crate::spec::{Choice, CrowdSpec, GroupSpec};
use crate::state::{LAYER_BITS, LEG_BITS, Status};

/// What a task has bits for.
const MAX_EXITS: usize = 1023;

/// A leg with this number or a higher one is not in the table. It leads straight on, in one of so many directions.
pub(crate) const FIRST_BEARING: u32 = 1 << (LEG_BITS - 1);
pub(crate) const BEARINGS: u32 = FIRST_BEARING;

/// The values of [`Leg::Field`] that name no field.
const ACROSS_CIRCLE: f32 = -1.0;
pub(crate) const UNGUIDED: f32 = -2.0;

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
    /// Its field, [`ACROSS_CIRCLE`] or [`UNGUIDED`].
    Field,
    /// The leg after it, or minus the status that follows.
    Next,
    /// The first of the legs that a person may choose among, itself included, and how many there are.
    FirstOption,
    Options,
    /// One more than the exit that it leads to, if it leads to just one.
    Queue,
    /// One if queues bear on the choice.
    HeedsQueues,
    /// m/s: the group's.
    MeanSpeed,
    CircleX,
    CircleY,
    CircleRadius,
    FirstId,
    /// One over the size of the group.
    ShareEach,
}

const LEG_WORDS: usize = Leg::ShareEach as usize + 1;

pub(crate) struct Routes {
    /// For each field.
    pub destinations: Vec<Destination>,
    /// For each group.
    pub itineraries: Vec<Itinerary>,
    /// For each errand, its leg and its field.
    pub errands: Vec<(u32, Option<u32>)>,
    /// The last stands in for every bearing.
    legs: Table,
}

/// A group's way.
pub(crate) struct Itinerary {
    /// The task that its people start with.
    pub task: u32,
    /// For each stage, the fields of which one must be reachable.
    pub stages: Vec<Vec<usize>>,
}

impl Routes {
    pub fn new(spec: &CrowdSpec, site: &Site, errands: &[Errand], origin: Origin) -> Result<Self> {
        let counts_queues = spec.groups.values().any(|group| group.choice == Choice::Quickest);
        let (mut destinations, mut itineraries) = (Vec::<Destination>::new(), Vec::new());
        let mut legs: Vec<[f32; LEG_WORDS]> = Vec::new();
        for (group, keys) in site.groups.iter().zip(spec.groups.values()) {
            let (first, common) = (legs.len(), common_words(group, keys, origin));
            let ends = if keys.greatest_speed() > 0.0 { stages(group, counts_queues) } else { Vec::new() };
            let mut stages = Vec::new();
            for (stage, options) in ends.iter().enumerate() {
                let (first_option, next) = (legs.len(), legs.len() + options.len());
                let mut fields = Vec::new();
                for ends_of_leg in options {
                    let destination = Destination { ends: ends_of_leg.clone(), radius: keys.radii()[1] };
                    let field = field_of(destination, &mut destinations);
                    let mut leg = common;
                    leg[Leg::Field as usize] = field as f32;
                    leg[Leg::Next as usize] =
                        if stage + 1 < ends.len() { next as f32 } else { then(Status::Gone) };
                    leg[Leg::FirstOption as usize] = first_option as f32;
                    leg[Leg::Options as usize] = options.len() as f32;
                    if let [End::Exit(exit)] = ends_of_leg[..] {
                        leg[Leg::Queue as usize] = exit as f32 + 1.0;
                    }
                    legs.push(leg);
                    fields.push(field);
                }
                stages.push(fields);
            }
            let crosses = matches!(group.start, Place::Circle(_)) && keys.greatest_speed() > 0.0;
            legs.extend(stages.is_empty().then_some(common));
            let status = if stages.is_empty() && !crosses { Status::Standing } else { Status::Walking };
            let queue = legs[first][Leg::Queue as usize] as u32;
            itineraries.push(Itinerary { task: status.task() | queue << LEG_BITS | first as u32, stages });
        }
        let mut unguided = [0.0; LEG_WORDS];
        unguided[Leg::Field as usize] = UNGUIDED;
        unguided[Leg::MeanSpeed as usize] = GroupSpec::default().speed.mean();
        let add_leg = |errand: &Errand| {
            let (end, mut leg) = (errand.end(site), unguided);
            let field = end.map(|end| {
                field_of(Destination { ends: vec![end], radius: spec.radii()[1] }, &mut destinations)
            });
            leg[Leg::Field as usize] = field.map_or(UNGUIDED, |field| field as f32);
            leg[Leg::Next as usize] =
                then(if matches!(end, Some(End::Exit(_))) { Status::Gone } else { Status::Standing });
            legs.push(leg);
            (legs.len() as u32 - 1, field.map(|field| field as u32))
        };
        let errands = errands.iter().map(add_leg).collect();
        legs.push(unguided);
        let layers = site.floors.len() + site.stairs.len();
        if legs.len() > FIRST_BEARING as usize || layers >> LAYER_BITS > 0 || site.exits.len() > MAX_EXITS {
            let cause =
                format!("a crowd can have {MAX_EXITS} exits, 65,535 floors and 32,767 legs of routes");
            return Err(Error::input(cause, "join some exits or groups"));
        }
        Ok(Self { destinations, itineraries, errands, legs: Table::new(legs.as_flattened()) })
    }

    #[inline(always)]
    pub fn get<L: Lane>(&self, leg: Word<L>, word: Leg) -> Float<L> {
        let last = Word::param((self.legs.values().len() / LEG_WORDS) as u32 - 1);
        Float::gather(&self.legs, leg.min(last) * LEG_WORDS as u32 + word as u32)
    }
}

/// The number of the field that leads there, which is added if it is new.
fn field_of(destination: Destination, known: &mut Vec<Destination>) -> usize {
    known.iter().position(|known| *known == destination).unwrap_or_else(|| {
        known.push(destination);
        known.len() - 1
    })
}

/// The value of [`Leg::Next`] at the end of a way.
pub(crate) const fn then(status: Status) -> f32 {
    -(status as u32 as f32)
}

/// For each stage of a group's way, the legs to choose among, each with its ends. Where queues are counted,
/// everyone must know which exit they are making for.
fn stages(group: &Group, counts_queues: bool) -> Vec<Vec<Vec<End>>> {
    let mut stages: Vec<_> = group.goals.iter().map(|goal| vec![vec![End::Goal(*goal)]]).collect();
    let exits = group.exits.iter().map(|exit| End::Exit(*exit));
    if !group.exits.is_empty() {
        stages.push(if counts_queues {
            exits.map(|exit| vec![exit]).collect()
        } else {
            vec![exits.collect()]
        });
    }
    stages
}

/// A leg across the group's circle, which also has what all its legs share.
fn common_words(group: &Group, keys: &GroupSpec, origin: Origin) -> [f32; LEG_WORDS] {
    let mut leg = [0.0; LEG_WORDS];
    leg[Leg::Field as usize] = ACROSS_CIRCLE;
    leg[Leg::Next as usize] = then(Status::Standing);
    leg[Leg::HeedsQueues as usize] = f32::from(keys.choice == Choice::Quickest);
    leg[Leg::MeanSpeed as usize] = keys.speed.mean();
    if let Place::Circle(circle) = group.start {
        let center = origin.local([circle.position[0], circle.position[1], 0.0]);
        let words = [
            center.x,
            center.y,
            circle.radius as f32,
            group.ids.start as f32,
            1.0 / group.ids.len().max(1) as f32,
        ];
        leg[Leg::CircleX as usize..].copy_from_slice(&words);
    }
    leg
}
