//! The cloth as the engine sees it.

use std::ops::Range;
use std::sync::Arc;

use glam::Affine3A;
use teem_compute::columns::{Columns, HostColumns};
use teem_compute::lane::Table;
use teem_compute::{Backend, Pending};
use teem_core::order::{Order, amend, slots_of};
use teem_core::view::{Drape, Drawing, View, WOVEN};
use teem_core::{Assets, Plan, Report, Result, Setup, State, Step, System};
use teem_geometry::Fabric;
use teem_world::World;

use crate::ClothSpec;
use crate::barriers::WALLS;
use crate::folds::Folds;
use crate::hold::Remember;
use crate::look::{self, Look};
use crate::push::PUSH;
use crate::sheet::{self, Skin};
use crate::solver::Solver;
use crate::spec::Makeup;
use crate::state::{FATE, IS_GONE, MOTION, POSITION, Pattern, VELOCITY};
use crate::ties::{self, NO_ROUTE, ROUTES, Survey, TETHERS, TIES, WAYS};
use crate::weave::weave;

/// About what a vertex takes with its share of the triangles and the stencils, on the backend and on the host.
const BYTES_EACH: u64 = 1200;

/// s: in a longer step, the air's forces would make it fly apart.
const LONGEST_STEP: f64 = 0.5;

/// A cloth.
pub struct Cloth {
    pub(crate) setup: Setup,
    /// The backend on one thread, for the passes that are too short to share.
    pub(crate) alone: Backend,
    pub(crate) pattern: Arc<Pattern>,
    /// m: its `position`, from the scene's origin.
    pub(crate) center: glam::Vec3,
    pub(crate) steps: u32,

    pub(crate) vertices: Columns,
    /// Their motion as the last step began.
    pub(crate) before: Columns,
    pub(crate) bodies: Columns,
    pub(crate) corners: Columns,
    pub(crate) triangles: Columns,
    /// Whether any triangle may be gone.
    pub(crate) is_damaged: bool,
    pub(crate) solvers: [Solver; 2],
    /// The makeup, the substeps and the slot in hand that they were last tuned to.
    pub(crate) tuning: Option<(Makeup, u32, Option<u32>)>,
    pub(crate) pushes: Columns,
    pub(crate) walls: Columns,
    pub(crate) folds: Option<Folds>,

    /// The `pins` that the next three fields are for.
    pinned: Vec<u32>,
    pub(crate) ties: Columns,
    pub(crate) pins: [Table; 2],
    pub(crate) unit: f32,
    /// Those that hold, and room for the next.
    pub(crate) ways: [Columns; 2],
    pub(crate) tethers: Columns,
    /// For each clamp, the transform from rest to its collider's axes, or to the scene's.
    pub(crate) mounts: Vec<Affine3A>,

    fabric: Arc<Fabric>,
    view: Option<Columns>,
    warnings: Vec<String>,
}

/// A cloth before it starts.
pub struct Loaded(Pattern, Skin);

impl System<World> for Cloth {
    const KIND: &'static str = "cloth";
    const HAS_EVENTS: bool = false;

    type Spec = ClothSpec;
    type Loaded = Loaded;

    fn validate(spec: &ClothSpec) -> Result<()> {
        spec.validate()
    }

    fn plan(spec: &ClothSpec, assets: &dyn Assets) -> Result<(Plan, Loaded)> {
        let (sheet, skin) = sheet::load(spec, assets)?;
        let pattern = Pattern::new(sheet);
        ties::holders(spec, &pattern)?;
        let capacity_key = if spec.mesh.is_some() { "mesh" } else { "grid" };
        let plan = Plan {
            capacity: pattern.len() as u64,
            capacity_key,
            bytes_each: BYTES_EACH,
            anchor: spec.position,
            origin: teem_core::Origin::near(spec.position, teem_core::Origin::GRID),
        };
        Ok((plan, Loaded(pattern, skin)))
    }

    fn new(spec: &ClothSpec, Loaded(pattern, mut skin): Loaded, world: &World, setup: Setup) -> Result<Self> {
        setup.limit_step("a cloth", LONGEST_STEP)?;
        let (backend, len, center) =
            (setup.backend.on_one_thread(), pattern.len(), setup.origin.local(spec.position));
        let [vertices, bodies, corners, triangles] = pattern.columns()?;
        let (vertices, [links, bends]) = (backend.upload(vertices)?, weave(&pattern.sheet));
        let mount = |collider: Option<&String>| {
            let carrier = collider.and_then(|name| world.collider(name));
            carrier.map_or(Affine3A::IDENTITY, |it| it.pose().inverse()) * Affine3A::from_translation(center)
        };
        let mut cloth = Self {
            solvers: [
                Solver::new(&backend, &pattern, links, &vertices)?,
                Solver::new(&backend, &pattern, bends, &vertices)?,
            ],
            folds: spec.self_collision.then(|| Folds::new(&backend, &bodies, pattern.spacing)).transpose()?,
            center,
            steps: 0,
            vertices,
            before: backend.columns(MOTION, len)?,
            bodies: backend.upload(bodies)?,
            corners: backend.upload(corners)?,
            triangles: backend.upload(triangles)?,
            is_damaged: false,
            tuning: None,
            pushes: backend.columns(PUSH, len)?,
            walls: backend.columns(WALLS, len)?,
            pinned: Vec::new(),
            ties: backend.columns(TIES, len)?,
            pins: [Table::new(&[]), Table::new(&[])],
            unit: 1.0,
            ways: [backend.columns(WAYS, len)?, backend.columns(WAYS, len)?],
            tethers: backend.columns(TETHERS, len)?,
            mounts: spec.clamps.values().map(|clamp| mount(clamp.collider.as_ref())).collect(),
            warnings: std::mem::take(&mut skin.warnings),
            fabric: look::fabric(&pattern, skin).into(),
            view: None,
            pattern: pattern.into(),
            alone: backend,
            setup,
        };
        cloth.alone.map(&Remember, len, &[&cloth.vertices], &mut cloth.before);
        cloth.tie(spec)?;
        Ok(cloth)
    }

    fn revise(&mut self, spec: &ClothSpec, _: &dyn Assets) -> Result<()> {
        spec.check_pins(self.pattern.len() as u64)
    }

    fn step(&mut self, spec: &ClothSpec, world: &World, step: &Step) -> Result<()> {
        self.take_step(spec, world)?;
        self.steps = step.number;
        Ok(())
    }

    fn obey(&mut self, _: &ClothSpec, _: &World, order: Order) -> Result<Range<u64>> {
        let Order::Place(order) = order else { return Err(order.refusal()) };
        let slots = slots_of(order.ids, self.pattern.vertices().map(|(id, slot)| (id.into(), slot)))?;
        amend(&mut self.vertices, |vertices| {
            for (slot, position) in slots.iter().zip(order.positions.unwrap_or_default()) {
                vertices.set_value(
                    POSITION,
                    *slot,
                    (self.setup.origin.local(*position) - self.center).into(),
                );
            }
            for (slot, velocity) in slots.iter().zip(order.velocities.unwrap_or_default()) {
                vertices.set_value(VELOCITY, *slot, *velocity);
            }
            Ok(0..0)
        })
    }

    fn view(&mut self, spec: &ClothSpec, rewind: f32) -> Result<View<'_>> {
        let (len, color) = (self.pattern.len(), spec.dress.color.linear());
        let time = ((f64::from(self.steps) - f64::from(rewind)) * self.setup.dt) as f32;
        let look = Look { center: self.center, radius: spec.thickness, color, time, rewind };
        let columns = self.alone.columns_on_demand(&mut self.view, WOVEN, len)?;
        self.alone.map(
            &look,
            len,
            &[&self.vertices, &self.before, &self.bodies, &self.corners, &self.triangles],
            columns,
        );
        let drawing =
            Drawing::Fabric(Drape { fabric: self.fabric.clone(), color, roughness: spec.dress.roughness });
        Ok(View { drawing, origin: self.setup.origin, columns, len, trails: None })
    }

    fn events(&self) -> Option<&Columns> {
        None
    }

    fn report(&self, _: &ClothSpec) -> Pending<Report> {
        let (pattern, warnings) = (self.pattern.clone(), self.warnings.clone());
        Pending::all([self.vertices.read_as(MOTION), self.triangles.read_as(FATE)]).map(move |parts| Report {
            warnings,
            ..measure(&pattern, &parts[0], parts[1].column(IS_GONE.offset()))
        })
    }

    /// The registers hold whether it is damaged, the mounts, the pins that the routes are for, the routes, and a
    /// bit for each triangle that is gone.
    fn state(&self) -> Pending<State> {
        let mut registers = vec![self.is_damaged.into(), self.pinned.len() as u64];
        registers.extend(
            self.mounts.iter().flat_map(Affine3A::to_cols_array).map(|number| u64::from(number.to_bits())),
        );
        registers.extend(self.pinned.iter().copied().map(u64::from));
        let parts = [self.vertices.read_as(MOTION), self.ways[0].read_as(WAYS), self.triangles.read_as(FATE)];
        Pending::all(parts).map(move |mut parts| {
            let routes = (0..parts[1].len()).map(|slot| parts[1].value(ROUTES, slot));
            registers.extend(routes.map(|[first, second]| u64::from(first) << 32 | u64::from(second)));
            let bits = |gone: &[u32]| gone.iter().rfold(0, |bits, is_gone| bits << 1 | u64::from(*is_gone));
            registers.extend(parts[2].column(IS_GONE.offset()).chunks(64).map(bits));
            State { columns: parts.swap_remove(0), registers }
        })
    }

    fn restore(
        &mut self,
        spec: &ClothSpec,
        _: &World,
        State { columns, registers }: &State,
        number: u32,
    ) -> Result<()> {
        let (mounts, rest) = registers[2..].split_at(12 * self.mounts.len());
        let (pinned, rest) = rest.split_at(registers[1] as usize);
        let (routes, gone) = rest.split_at(columns.len());
        let mount =
            |numbers: &[u64; 12]| Affine3A::from_cols_array(&numbers.map(|bits| f32::from_bits(bits as u32)));
        self.mounts = mounts.as_chunks().0.iter().map(mount).collect();
        let pins: Vec<_> = pinned.iter().map(|id| *id as u32).collect();
        if pins != self.pinned {
            self.tie(&ClothSpec { pins, ..spec.clone() })?;
        }
        let (mut ways, mut fates) =
            (HostColumns::new(WAYS, columns.len())?, HostColumns::new(FATE, self.triangles.len())?);
        routes
            .iter()
            .enumerate()
            .for_each(|(slot, both)| ways.set_value(ROUTES, slot, [(both >> 32) as u32, *both as u32]));
        (0..fates.len())
            .for_each(|face| fates.set_value(IS_GONE, face, (gone[face / 64] >> (face % 64)) as u32 & 1));
        self.vertices.overwrite(columns);
        self.before.overwrite(columns);
        self.ways[0].overwrite(&ways);
        self.triangles.overwrite(&fates);
        (self.is_damaged, self.tuning, self.steps) = (registers[0] == 1, None, number);
        Ok(())
    }
}

impl Cloth {
    /// Ties it anew if its `pins` have changed.
    pub(crate) fn follow_pins(&mut self, spec: &ClothSpec) -> Result<()> {
        if spec.pins == self.pinned {
            return Ok(());
        }
        spec.check_pins(self.pattern.len() as u64)?;
        self.tie(spec)?;
        if self.is_damaged {
            // The routes of a whole cloth would pull loose pieces back, so they are grown from nothing.
            let mut none = HostColumns::new(WAYS, self.pattern.len())?;
            (0..2).for_each(|set| none.column_mut(set).fill(NO_ROUTE));
            self.ways[0].overwrite(&none);
            self.reroute(4 * self.pattern.len().isqrt());
        }
        Ok(())
    }

    fn tie(&mut self, spec: &ClothSpec) -> Result<()> {
        let Survey { ties, pins, unit } = Survey::new(&self.pattern, &ties::holders(spec, &self.pattern)?)?;
        self.ways[0].overwrite(&ties.copy_as(WAYS, ties.len())?);
        self.ties.overwrite(&ties);
        (self.pins, self.unit, self.tuning) = (pins, unit, None);
        self.pinned.clone_from(&spec.pins);
        Ok(())
    }
}

/// The vertices that are left, the triangles that are not, and the strain in the sides of the others.
fn measure(pattern: &Pattern, motion: &HostColumns, gone: &[u32]) -> Report {
    let place = |id: u32| glam::Vec3::from(motion.value(POSITION, pattern.slot(id) as usize)).as_dvec3();
    let whole = pattern.sheet.triangles.iter().zip(gone).filter(|(_, is_gone)| **is_gone == 0);
    let sides = whole.flat_map(|(&[a, b, c], _)| [(a, b), (b, c), (c, a)]);
    let strains =
        sides.map(|(from, to)| place(from).distance(place(to)) / pattern.sheet.distance(from, to) - 1.0);
    let is_left = |fan: &&Vec<sheet::Corner>| fan.iter().any(|corner| gone[corner.face as usize] == 0);
    Report {
        count: pattern.fans.iter().filter(is_left).count() as u64,
        measures: vec![
            ("max_strain", strains.fold(0.0, f64::max)),
            ("torn", gone.iter().sum::<u32>().into()),
        ],
        ..Report::default()
    }
}
