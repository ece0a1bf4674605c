//! The flock as the engine sees it.

use teem_compute::Pending;
use teem_compute::columns::Columns;
use teem_compute::grid::{Exclusion, Grid, Pass, Space, Wrap};
use teem_core::bounds::{Bounds, around_box};
use teem_core::framing::{FramingContext, Vantage};
use teem_core::order::{Placement, edit_on_host};
use teem_core::view::{ARROWHEAD, Drawing, Instances, ORIENTED, View};
use teem_core::{Assets, Error, Origin, Plan, Report, Result, Setup, Start, State, Step, System};
use teem_world::World;

use crate::FlockSpec;
use crate::spawn::{place, spawn};
use crate::spec::Boundary;
use crate::species::Species;
use crate::state::Dimensions;
use crate::step::{FlockStep, TALLY_SCALE};
use crate::view::BirdViewKernel;

const DEFAULT_COUNT: u32 = 1000;

/// A flock of birds.
pub struct Flock {
    setup: Setup,
    /// The number of birds of the flock's own species.
    count: u32,
    birds: Columns,
    grid: Grid,
    view: Option<Columns>,
    steps: u32,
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
        let bytes_each = 2 * spec.dimensions().layout().bytes() as u64 + 4;
        Ok((
            Plan {
                capacity: Species::new(spec, count).total.into(),
                capacity_key: "count",
                bytes_each,
                anchor,
                origin: teem_core::Origin::near(anchor, teem_core::Origin::GRID),
            },
            start,
        ))
    }

    fn new(spec: &FlockSpec, start: Start, world: &World, setup: Setup) -> Result<Self> {
        let count = spec.own_count(&start);
        let species = Species::new(spec, count);
        let grid = Grid::new(&setup.backend, spec.dimensions().layout(), species.total as usize)
            .map_err(|error| Error::from(error).under("count"))?;
        let birds = setup.backend.upload(spawn(spec, &species, &start, &setup)?)?;
        let mut flock = Self { setup, count, birds, grid, view: None, steps: 0 };
        flock.pass(spec, world, false);
        Ok(flock)
    }

    fn step(&mut self, spec: &FlockSpec, world: &World, step: &Step) -> Result<()> {
        self.pass(spec, world, true);
        self.steps = step.number;
        Ok(())
    }

    fn place(&mut self, spec: &FlockSpec, _: &World, placement: Placement) -> Result<()> {
        edit_on_host(&mut self.birds, |birds| place(birds, spec, self.setup.origin, placement))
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

    fn report(&self, _: &FlockSpec) -> Pending<Report> {
        let count = self.birds.len() as u64;
        self.grid.tallies().map(move |tallies| {
            let [neighbors, x, y, z] = tallies.map(|sum| sum as f64 / count.max(1) as f64);
            let polarization = (glam::DVec3::new(x, y, z).length() / f64::from(TALLY_SCALE)).min(1.0);
            Report {
                count,
                measures: vec![("polarization", polarization), ("mean_neighbors", neighbors)],
                ..Report::default()
            }
        })
    }

    fn state(&self) -> Pending<State> {
        self.birds.read(self.birds.len()).map(|columns| State { columns, registers: Vec::new() })
    }

    fn restore(
        &mut self,
        spec: &FlockSpec,
        world: &World,
        State { columns, .. }: &State,
        number: u32,
    ) -> Result<()> {
        self.birds = self.setup.backend.upload(columns.copy_first(columns.len())?)?;
        self.steps = number;
        self.pass(spec, world, false);
        Ok(())
    }
}

impl Flock {
    /// Takes the next step if `commits` is set, and otherwise only measures the flock.
    fn pass(&mut self, spec: &FlockSpec, world: &World, commits: bool) {
        let (dimensions, species) = (spec.dimensions(), Species::new(spec, self.count));
        let kernel = FlockStep::new(spec, &species, world, &self.setup, self.steps, commits);
        let space = Space { is_flat: dimensions.is_flat, radius: species.search_radius(), wrap: kernel.wrap };
        let apart = (species.prey < species.total).then_some(Exclusion {
            column: dimensions.id(),
            from: species.prey,
            meet: true,
        });
        self.grid.run(Pass { space, exclusion: apart, commits }, &mut self.birds, &kernel);
    }
}
