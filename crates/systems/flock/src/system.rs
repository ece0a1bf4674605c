//! The flock as the engine sees it.

use teem_compute::Pending;
use teem_compute::columns::{Column, Columns, HostColumns, Layout, MAX_WORDS};
use teem_compute::grid::{Exclusion, Grid, Pass, Space, Wrap};
use teem_core::attributes::{AttributeField, Attributes};
use teem_core::bounds::{Bounds, around_box};
use teem_core::framing::{FramingContext, Vantage};
use teem_core::order::{ColumnValues, Placement};
use teem_core::values::SceneNames;
use teem_core::view::{ARROWHEAD, Drawing, Instances, ORIENTED, View};
use teem_core::{Assets, Error, Origin, Plan, Report, Result, Setup, Start, State, Step, System, Workload};
use teem_expression::Expression;
use teem_expression::elements::{ColumnOrder, FAULT, NeighborSearch, Overrides, Script};
use teem_world::World;

use crate::FlockSpec;
use crate::scripts::{LOOKS, WrapKernel};
use crate::spawn::{find, place, spawn, without};
use crate::spec::Boundary;
use crate::species::Species;
use crate::state::Dimensions;
use crate::step::{Extras, FlockStep, Population, TALLY_SCALE};
use crate::view::BirdViewKernel;

const DEFAULT_COUNT: u32 = 1000;

/// About what a bird's step costs on one thread, in nanoseconds.
const NANOSECONDS_EACH: f64 = 60.0;

/// About what one operation of an expression adds to that.
const NANOSECONDS_AN_OPERATION: f64 = 0.08;

/// A flock of birds.
pub struct Flock {
    setup: Setup,
    /// The number of birds of the flock's own species.
    count: u32,
    /// The number of all birds at the start.
    capacity: usize,
    birds: Columns,
    grid: Grid,
    view: Option<Columns>,
    steps: u32,
    present: Population,
    attributes: Vec<AttributeField>,
    neighbors: NeighborSearch,
}

impl FlockSpec {
    #[inline(always)]
    pub(crate) fn dimensions(&self) -> Dimensions {
        Dimensions { is_flat: self.size.len() == 2 }
    }

    /// The sides of the box, in meters. A flat box is given a height of one.
    pub(crate) fn sides(&self) -> glam::Vec3 {
        glam::Vec3::from(std::array::from_fn(|axis| self.size.get(axis).copied().unwrap_or(1.0)))
    }

    pub(crate) fn center(&self, origin: Origin) -> glam::Vec3 {
        let center = origin.local(self.position);
        if self.dimensions().is_flat { center.with_z(0.0) } else { center }
    }

    pub(crate) fn wrap(&self, origin: Origin) -> Option<Wrap> {
        (self.boundary == Boundary::Wrap).then(|| Wrap { center: self.center(origin), size: self.sides() })
    }

    fn own_count(&self, start: &Start) -> u32 {
        if self.initial.is_some() {
            start.positions.len() as u32
        } else {
            self.count.unwrap_or(DEFAULT_COUNT)
        }
    }
}

impl System<World> for Flock {
    const KIND: &'static str = "flock";

    type Spec = FlockSpec;
    type Loaded = Start;

    fn validate(spec: &FlockSpec) -> Result<()> {
        spec.validate()
    }

    fn resolve_names(spec: &FlockSpec, names: SceneNames) -> Result<()> {
        spec.compile(names)
    }

    fn bounds(spec: &FlockSpec, context: &FramingContext) -> Option<Bounds> {
        let size = [0, 1, 2].map(|axis| spec.size.get(axis).copied().unwrap_or(0.0));
        Some(around_box(context.origin.local(spec.position), size, [0.0; 3]))
    }

    fn vantage(spec: &FlockSpec) -> Vantage {
        if spec.size.len() == 2 { Vantage::Above } else { Vantage::Front }
    }

    fn plan(spec: &FlockSpec, assets: &dyn Assets) -> Result<(Plan, Start)> {
        let start = Start::read_if_named(assets, spec.initial.as_deref())?;
        let count = spec.own_count(&start);
        if let Some(stated) = spec.count.filter(|stated| *stated != count) {
            return Err(Error::input(
                format!("this says {stated} and `initial` has {count} rows"),
                "leave it out",
            )
            .under("count"));
        }
        let has_height = start.positions.iter().any(|position| position[2] != 0.0)
            || start.velocities.iter().any(|velocity| velocity[2] != 0.0);
        if spec.dimensions().is_flat && (has_height || spec.position[2] != 0.0) {
            let key = if has_height { "initial" } else { "position" };
            return Err(Error::input(
                "this leaves the plane z = 0, and the flock is flat",
                "give `size` three numbers",
            )
            .under(key));
        }
        let anchor = start
            .positions
            .first()
            .copied()
            .filter(|_| spec.boundary == Boundary::Open)
            .unwrap_or(spec.position);
        // The state, its sorted copy, and up to one cell.
        let bytes_each = 8 * spec.words() as u64 + 4;
        let operations: usize = spec.compiled_scripts().map(Script::cost).sum();
        let total = Species::new(spec, count).total;
        Ok((
            Plan {
                capacity: total.into(),
                capacity_key: "count",
                bytes_each,
                anchor,
                origin: teem_core::Origin::near(anchor, teem_core::Origin::GRID),
                workload: Workload {
                    cpu_nanoseconds: (NANOSECONDS_EACH + NANOSECONDS_AN_OPERATION * operations as f64)
                        * f64::from(total),
                    is_threaded: true,
                    dispatches: 12,
                },
            },
            start,
        ))
    }

    fn new(spec: &FlockSpec, start: Start, world: &World, setup: Setup) -> Result<Self> {
        let count = spec.own_count(&start);
        let species = Species::new(spec, count);
        let words = words_needed(spec, world);
        let grid = Grid::new(&setup.backend, Layout::of_words(words), species.total as usize)
            .map_err(|error| Error::from(error).under("count"))?;
        let birds = setup.backend.upload(spawn(spec, (&species, words), &start, &setup)?)?;
        let mut flock = Self {
            setup,
            count,
            capacity: birds.len(),
            birds,
            grid,
            view: None,
            steps: 0,
            present: Population::of(&species),
            attributes: spec.attribute_fields(),
            neighbors: NeighborSearch::default(),
        };
        for (key, script) in [("on_birth", &spec.on_birth), ("on_step", &spec.on_step)] {
            flock.run_script(spec, world, key, script.as_ref(), 0, |_| ())?;
        }
        flock.pass(spec, world, false);
        Ok(flock)
    }

    fn step(&mut self, spec: &FlockSpec, world: &World, step: &Step) -> Result<()> {
        self.widen(words_needed(spec, world))?;
        self.run_script(spec, world, "rule", spec.rule.as_ref(), self.steps, |_| ())?;
        self.run_script(spec, world, "on_step", spec.on_step.as_ref(), step.number, |flock| {
            flock.pass(spec, world, true)
        })?;
        self.steps = step.number;
        Ok(())
    }

    fn place(&mut self, spec: &FlockSpec, _: &World, placement: Placement) -> Result<()> {
        let has_height = placement.positions.unwrap_or_default().iter().any(|[.., z]| *z != 0.0)
            || placement.velocities.unwrap_or_default().iter().any(|[.., z]| *z != 0.0);
        if spec.dimensions().is_flat && has_height {
            return Err(Error::input(
                "this leaves the plane z = 0, and the flock is flat",
                "make each z zero",
            ));
        }
        match &mut self.birds {
            Columns::Host(birds) => place(birds, spec, self.setup.origin, placement),
            #[cfg(feature = "gpu")]
            Columns::Device(_) => self.place_on_gpu(spec, placement),
        }
    }

    fn set_column(&mut self, spec: &FlockSpec, values: ColumnValues) -> Result<()> {
        let extra = spec.dimensions().extra();
        let order = ColumnOrder::new(values, extra, &LOOKS, &self.attributes)?;
        let slots = match &self.birds {
            Columns::Host(birds) => find(birds, spec, values.ids)?,
            #[cfg(feature = "gpu")]
            Columns::Device(_) => self.check_ids(values.ids).map(|()| Vec::new())?,
        };
        self.widen(extra.attributes())?;
        match &mut self.birds {
            Columns::Host(birds) => order.write(birds, &slots),
            #[cfg(feature = "gpu")]
            Columns::Device(birds) => order.write_on_gpu(birds, birds.len(), |bird| {
                [
                    teem_compute::columns::Read::get(bird, spec.dimensions().id()),
                    teem_compute::lane::Word::splat(0),
                ]
            }),
        }
        Ok(())
    }

    /// The birds that stay close ranks, so a GPU hands them all back first.
    fn remove(&mut self, spec: &FlockSpec, world: &World, ids: &[u64]) -> Result<()> {
        let birds = self.birds.read(self.birds.len()).wait()?;
        self.adopt(spec, world, without(&birds, &find(&birds, spec, ids)?)?)
    }

    fn attributes(&self) -> Option<Attributes<'_>> {
        (!self.attributes.is_empty()).then(|| Attributes { columns: &self.birds, fields: &self.attributes })
    }

    fn view(&mut self, spec: &FlockSpec, rewind: f32) -> Result<View<'_>> {
        let Setup { ref backend, stream, origin, dt } = self.setup;
        let kernel = BirdViewKernel {
            spec,
            species: &Species::new(spec, self.count),
            stream: stream.branch("wings"),
            wrap: spec.wrap(origin),
            fast_color: spec.fast_color.linear(),
            time: (f64::from(self.steps) - f64::from(rewind)) * dt,
            rewind,
            overrides: self.overrides(spec),
        };
        let len = self.birds.len();
        let columns = backend.columns_on_demand(&mut self.view, ORIENTED, len)?;
        backend.map(&kernel, len, &[&self.birds, self.grid.previous()], columns);
        Ok(View {
            drawing: Drawing::Instances(Instances {
                shape: if spec.dimensions().is_flat { ARROWHEAD } else { "bird" },
                is_life_size: false,
            }),
            origin,
            columns,
            len,
            trails: None,
        })
    }

    fn report(&self, spec: &FlockSpec) -> Pending<Report> {
        let (count, flags) = (self.birds.len() as u64, spec.dimensions().extra().flags());
        let has_fault = match self.birds.layout().words() > flags {
            true => self.birds.inspect(Layout::of_words(flags + 1), move |birds| {
                birds.column(flags).iter().any(|flags| flags & FAULT != 0)
            }),
            false => Pending::ready(Ok(false)),
        };
        self.grid.tallies().zip(has_fault).map(move |(tallies, has_fault)| {
            let [neighbors, x, y, z] = tallies.map(|sum| sum as f64 / count.max(1) as f64);
            let polarization = (glam::DVec3::new(x, y, z).length() / f64::from(TALLY_SCALE)).min(1.0);
            Report {
                count,
                measures: vec![("polarization", polarization), ("mean_neighbors", neighbors)],
                warnings: has_fault.then(|| teem_world::FORCE_NOT_FINITE.to_owned()).into_iter().collect(),
                ..Report::default()
            }
        })
    }

    /// Once birds have been removed, the one register holds how many are left, and the slots after those are zero.
    fn state(&self) -> Pending<State> {
        let (len, capacity) = (self.birds.len(), self.capacity);
        let padded = self.birds.read(len).zip(Pending::ready(HostColumns::new(
            self.birds.layout(),
            if len < capacity { capacity } else { 0 },
        )));
        padded.map(move |(birds, mut columns)| {
            if len == capacity {
                return State { columns: birds, registers: Vec::new() };
            }
            (0..birds.layout().words())
                .for_each(|column| columns.column_mut(column)[..len].copy_from_slice(birds.column(column)));
            State { columns, registers: vec![len as u64] }
        })
    }

    fn takes_words(spec: &FlockSpec, words: usize) -> bool {
        (spec.dimensions().layout().words()..=MAX_WORDS).contains(&words)
    }

    fn restore(
        &mut self,
        spec: &FlockSpec,
        world: &World,
        State { columns, registers }: &State,
        number: u32,
    ) -> Result<()> {
        let len = registers.first().map_or(columns.len(), |len| columns.len().min(*len as usize));
        let words = columns.layout().words().max(spec.dimensions().extra().words(&self.attributes));
        self.steps = number;
        self.adopt(spec, world, columns.copy_as(Layout::of_words(words), len)?)
    }
}

/// The words that each bird needs. One that feels an expression has a flag for its faults.
fn words_needed(spec: &FlockSpec, world: &World) -> usize {
    spec.words().max(spec.dimensions().layout().words() + usize::from(world.has_written_forces()))
}

impl Flock {
    /// Goes on with these birds.
    fn adopt(&mut self, spec: &FlockSpec, world: &World, birds: HostColumns) -> Result<()> {
        let (backend, first_predator) = (&self.setup.backend, Species::new(spec, self.count).prey);
        if (birds.layout(), birds.len()) != (self.birds.layout(), self.birds.len()) {
            (self.grid, self.view) = (Grid::new(backend, birds.layout(), birds.len())?, None);
        }
        let prey =
            birds.column(spec.dimensions().id().offset()).iter().filter(|id| **id < first_predator).count();
        self.present = Population { prey: prey as u32, predators: (birds.len() - prey) as u32 };
        self.birds = backend.upload(birds)?;
        self.pass(spec, world, false);
        Ok(())
    }

    fn widen(&mut self, words: usize) -> Result<()> {
        if self.birds.layout().words() < words {
            self.grid.widen(&self.setup.backend, words)?;
            self.setup.backend.widen(&mut self.birds, words)?;
        }
        Ok(())
    }

    fn overrides(&self, spec: &FlockSpec) -> Overrides {
        spec.dimensions().extra().overrides(self.birds.layout().words(), spec.scripted_looks())
    }

    /// Sums a script's neighbors, lets the birds be `moved`, and runs the script as at the end of the step `number`.
    fn run_script(
        &mut self,
        spec: &FlockSpec,
        world: &World,
        key: &str,
        script: Option<&Expression<Script>>,
        number: u32,
        moved: impl FnOnce(&mut Self),
    ) -> Result<()> {
        let Some(script) = script.map(Expression::compiled) else {
            moved(self);
            return Ok(());
        };
        let bound = spec.bind(script, key, world, (&self.setup, &Species::new(spec, self.count)), number);
        let (backend, wrap, len) =
            (self.setup.backend.clone(), spec.wrap(self.setup.origin), self.birds.len());
        let space = Space { is_flat: spec.dimensions().is_flat, radius: spec.neighbor_radius, wrap };
        bound.sum_neighbors(&backend, &mut self.neighbors, space, &mut self.birds, len)?;
        moved(self);
        bound.run_on_all(&backend, &mut self.birds);
        if let Some(wrap) =
            wrap.filter(|_| spec.dimensions().motion()[0].clone().any(|column| script.writes(column)))
        {
            backend.map(&WrapKernel { dimensions: spec.dimensions(), wrap }, len, &[], &mut self.birds);
        }
        Ok(())
    }

    #[cfg(feature = "gpu")]
    fn check_ids(&self, ids: &[u64]) -> Result<()> {
        teem_core::order::check_ids(ids, self.capacity as u64)
    }

    #[cfg(feature = "gpu")]
    fn place_on_gpu(&mut self, spec: &FlockSpec, placement: Placement) -> Result<()> {
        self.check_ids(placement.ids)?;
        let (len, origin) = (self.view(spec, placement.rewind)?.len, self.setup.origin);
        let Some(view) = &self.view else { return Ok(()) };
        let states = [self.birds.device(), self.grid.previous().device()];
        teem_core::order_gpu::place(placement, origin, (view.device(), len), &states, |new, row| {
            let mut bird = spec.dimensions().read(row);
            if new.is_position {
                let position = new.applied_to(bird.position);
                bird.position = spec.wrap(origin).map_or(position, |wrap| wrap.inside(position));
            } else {
                bird.velocity = new.applied_to(bird.velocity);
            }
            spec.dimensions().write(row, bird);
        });
        Ok(())
    }

    /// Takes the next step if `commits` is set, and otherwise only measures the flock.
    fn pass(&mut self, spec: &FlockSpec, world: &World, commits: bool) {
        let (dimensions, species) = (spec.dimensions(), Species::new(spec, self.count));
        let extras = Extras {
            words: self.birds.layout().words() - dimensions.layout().words(),
            overrides: self.overrides(spec),
            rule: spec
                .rule
                .as_ref()
                .filter(|_| commits)
                .map(|_| Column::at(dimensions.extra().end(&self.attributes))),
        };
        let kernel = FlockStep {
            present: self.present,
            extras,
            ..FlockStep::new(spec, &species, world, &self.setup, self.steps, commits)
        };
        let space = Space { is_flat: dimensions.is_flat, radius: species.search_radius(), wrap: kernel.wrap };
        let apart = (species.prey < species.total).then_some(Exclusion {
            column: dimensions.id(),
            from: species.prey,
            meet: true,
        });
        self.grid.run(Pass { space, exclusion: apart, commits }, &mut self.birds, &kernel);
    }
}
