//! Everyone at time zero, and the check that they can all get where they are going.

mod places;
mod seats;

use glam::DVec2;
use teem_compute::columns::HostColumns;
use teem_compute::lane::{HostLane, Scalar, Word};
use teem_compute::random::{Dice, Stream};
use teem_core::{Error, Origin, Result};

use places::Ground;
pub(crate) use places::{HEIGHT_SLACK, Start};
use seats::Seats;

use crate::routes::{End, Routes};
use crate::site::{Place, Site, spot};
use crate::spec::{CrowdSpec, GroupSpec, Model};
use crate::state::*;
use crate::terrain::Terrain;
use crate::{pedestrian, weiss};

/// What placing people needs. In its terrain every door is open.
pub(crate) struct Muster<'a> {
    pub spec: &'a CrowdSpec,
    pub site: &'a Site,
    pub routes: &'a Routes,
    pub terrain: &'a Terrain,
    pub origin: Origin,
}

/// One person's random numbers.
struct Draws(Dice<Scalar>);

impl Draws {
    fn new(stream: Stream, number: u32) -> Self {
        Self(stream.dice((Word::splat(number), Word::splat(0))))
    }

    /// Uniform from zero to one.
    fn unit(&mut self) -> f32 {
        f32::from_bits(Scalar::to_array(self.0.unit().as_word())[0])
    }
}

impl Muster<'_> {
    /// Refuses a group that cannot start where it should, or get from there to the end of its way. Returns
    /// warnings.
    pub fn check(&self) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for (number, group) in self.site.groups.iter().enumerate().filter(|(_, group)| !group.ids.is_empty())
        {
            let ground = Ground::new(self, number);
            let checked = match &group.start {
                Place::Area(area) => ground
                    .check_area(area)
                    .map(|warning| warnings.extend(warning))
                    .map_err(|error| error.under("area")),
                Place::Listed(_) => ground.check_each().map_err(|error| error.under("initial")),
                Place::Circle(_) => ground.check_each().map_err(|error| error.under("circle")),
            };
            checked.map_err(|error| error.under(&group.name).under("groups"))?;
        }
        Ok(warnings)
    }

    /// The state at time zero, but for what a survey fills in.
    pub fn people(&self, stream: Stream, dt: f64) -> Result<HostColumns> {
        let mut people = HostColumns::new(PERSON, self.site.count() as usize + self.spec.spare as usize)?;
        (self.site.count() as usize..people.len()).for_each(|slot| vacate(&mut people, slot));
        let mut seats = Seats::new(people.len(), self.spec.radii()[1]);
        for (number, group) in self.site.groups.iter().enumerate() {
            // A group's people stay the same when others are added or resized.
            let ground = Ground::new(self, number);
            let mut starts = ground
                .starts(stream.branch(&group.name))
                .map_err(|error| error.under(&group.name).under("groups"))?;
            for (index, id) in (0..).zip(group.ids.clone()) {
                let (radius, mut draws) = self.traits(id, number, stream);
                let start = starts.next(index, radius, &mut seats);
                people.set_value(RADIUS, id as usize, radius);
                self.describe(&mut people, id as usize, (id, number), start, &mut draws);
                self.schedule(&mut people, id, number, dt, &mut draws);
            }
        }
        Ok(people)
    }

    /// Fills a slot with one more of a group, but for their task.
    pub fn newcomer(
        &self,
        people: &mut HostColumns,
        slot: usize,
        who: (u32, usize),
        start: Start,
        stream: Stream,
    ) {
        let (radius, mut draws) = self.traits(who.0, who.1, stream);
        people.set_value(RADIUS, slot, radius);
        self.describe(people, slot, who, start, &mut draws);
    }

    /// m/s: the speed that a person began with.
    pub fn liked_speed(&self, id: u32, group: usize, stream: Stream) -> f32 {
        let (keys, (_, mut draws)) = (&self.spec.groups[group], self.traits(id, group, stream));
        keys.speed.draw(keys.least_speed(), || draws.unit())
    }

    /// A person's radius, and the numbers that their speed and their other traits are then drawn from.
    fn traits(&self, id: u32, group: usize, stream: Stream) -> (f32, Draws) {
        let (keys, group) = (&self.spec.groups[group], &self.site.groups[group]);
        let mut draws = Draws::new(stream.branch(&group.name).branch("traits"), id - group.ids.start);
        (keys.radius.draw(GroupSpec::LEAST_RADIUS, || draws.unit()), draws)
    }

    fn describe(
        &self,
        people: &mut HostColumns,
        slot: usize,
        (id, group): (u32, usize),
        start: Start,
        draws: &mut Draws,
    ) {
        let (keys, position) = (&self.spec.groups[group], start.position.as_vec2().into());
        people.set_value(POSITION, slot, position);
        people.set_value(PREDICTED, slot, position);
        people.set_value(VELOCITY, slot, start.velocity);
        people.set_value(ID, slot, id);
        people.set_value(PLACE, slot, (group as u32) << LAYER_BITS | start.floor as u32);
        people.set_value(DESIRED, slot, keys.speed.draw(keys.least_speed(), || draws.unit()));
        people.set_value(GAIT, slot, (f64::from(draws.unit()) * 65_536.0) as u32 * 65_537);
        let mass = keys.mass.draw(GroupSpec::LEAST_MASS, || draws.unit());
        match self.spec.chosen_model() {
            Model::Weiss => people.set_value(weiss::MASS, slot, mass),
            Model::Pedestrian => {
                people.set_value(pedestrian::SPEED, slot, glam::Vec2::from(start.velocity).length())
            }
        }
    }

    fn schedule(&self, people: &mut HostColumns, id: u32, group: usize, dt: f64, draws: &mut Draws) {
        let (keys, task) = (&self.spec.groups[group], self.routes.itineraries[group].task);
        let steps = |seconds: f64| (seconds / dt).round().min(f64::from(u32::MAX / 2)) as u32;
        let entry =
            keys.rate.map_or(0, |rate| steps(f64::from(id - self.site.groups[group].ids.start) / rate));
        let reaction = (Status::of(task) == Status::Walking)
            .then(|| steps(keys.reaction_time.draw(0.0, || draws.unit()).into()));
        let (task, since) = match keys.rate.filter(|_| id > self.site.groups[group].ids.start) {
            Some(_) => (task - Status::of(task).task() + Status::Expected.task(), entry),
            None => (task, reaction.unwrap_or(0)),
        };
        people.set_value(TASK, id as usize, task);
        people.set_value(SINCE, id as usize, since);
        people.set_value(REMAINING, id as usize, reaction.map_or(-1.0, |steps| steps as f32));
    }

    /// The error for a place from which a stage of a group's way cannot be reached.
    fn cut_off(&self, group: usize, stage: usize, place: DVec2) -> Error {
        let fields = &self.routes.itineraries[group].stages[stage];
        let ends: Vec<End> =
            fields.iter().flat_map(|field| self.routes.destinations[*field].ends.clone()).collect();
        let what = match ends[..] {
            [End::Goal(goal)] => format!("the goal `{}` cannot", self.site.goals[goal].name),
            [End::Exit(exit)] => format!("the exit `{}` cannot", self.site.exits[exit].name),
            _ => "no exit can".to_owned(),
        };
        let width = 2.0 * self.spec.groups[group].radii()[1];
        Error::input(
            format!("{what} be reached from {}", self.spot(place)),
            format!("put it on the floor, and leave a way to it that is at least {width:.2} m wide"),
        )
    }

    /// A place that is measured from the origin, as a message gives it.
    pub fn spot(&self, place: DVec2) -> String {
        spot((place + self.origin.0.truncate()).into())
    }
}
