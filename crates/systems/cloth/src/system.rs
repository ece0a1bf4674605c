//! The cloth as the engine sees it.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use teem_compute::columns::{Columns, HostColumns, Layout};
use teem_compute::lane::Table;
use teem_compute::{Backend, Pending};
use teem_core::bounds::{Bounds, around_box};
use teem_core::framing::FramingContext;
use teem_core::order::{Placement, slots_of};
use teem_core::params::rotation;
use teem_core::values::SceneNames;
use teem_core::view::{DeformedMesh, Drawing, MESH_VERTEX, View};
use teem_core::{Assets, LegacyFormat, Plan, Report, Result, Setup, State, Step, System, Workload};
use teem_geometry::ClothSurface;
use teem_world::World;

use crate::ClothSpec;
use crate::clamps::Clamps;
use crate::contacts::{Contacts, SelfCollision};
use crate::curvature::Curvature;
use crate::schedule::Schedule;
use crate::seams::Seams;
use crate::sheet::{self, RenderMesh};
use crate::solver::{FAULTS, HAD_FAULT, INPUT, Solver};
use crate::state::{ClothMesh, IS_TORN, MOTION, POSITION, TEAR_STATE, VELOCITY};
use crate::tethers::{self, FREE, Geodesics, NO_ROUTE, ROUTING};
use crate::view::{self, ClothViewKernel, CopyMotion};

/// About how many bytes a vertex takes with its share of the triangles, the terms and the contacts, on the backend and on
/// the host.
const BYTES_EACH: u64 = 2400;

/// Up to this many vertices, one workgroup of a GPU takes a cloth through its passes.
pub(crate) const MOST_IN_ONE_WORKGROUP: usize = 2560;

/// The longest step, in seconds. In a longer one, the air's forces would make the cloth fly apart.
const LONGEST_STEP: f64 = 0.5;

/// A cloth.
pub struct Cloth {
    pub(crate) setup: Setup,
    pub(crate) mesh: Arc<ClothMesh>,
    /// The cloth's `position` from the scene's origin, in meters.
    pub(crate) center: Vec3,
    pub(crate) steps: u32,

    pub(crate) vertices: Columns,
    /// The vertices' motion as the last step began.
    pub(crate) before: Columns,
    pub(crate) corners: Columns,
    pub(crate) triangles: Columns,
    pub(crate) edges: Columns,
    /// Whether any triangle may be torn.
    pub(crate) is_damaged: bool,
    /// The solver's input for an interval.
    pub(crate) inputs: Columns,
    pub(crate) contacts: Contacts,
    pub(crate) self_collision: Option<SelfCollision>,
    pub(crate) seams: Option<Seams>,
    /// The names of the closed meshes that it started wholly inside of, and so stays in.
    pub(crate) containers: Vec<String>,

    pub(crate) clamps: Clamps,
    pub(crate) holding: Holding,
    /// The current routes, and a buffer for the next round of rerouting.
    pub(crate) routing: [Columns; 2],

    fabric: Arc<ClothSurface>,
    view: Option<Columns>,
    warnings: Vec<String>,
}

/// All that follows from which vertices are held.
pub(crate) struct Holding {
    /// The `pins` that it is for.
    pub pinned: Vec<u32>,
    /// A held vertex, if there is one. No tear can take it far from the others.
    pub reference: Option<u32>,
    pub constants: Columns,
    pub attachments: Columns,
    /// The ids of the pins in each of the two sets.
    pub pins: [Table; 2],
    /// The unit of a route's length, in meters.
    pub route_unit: f32,
    /// The `max_stretch` that the solver's tethers are for, unless the pins have been placed elsewhere since.
    pub tethered_for: Option<f32>,
    pub solver: Solver,
    pub curvature: Option<Curvature>,
}

impl Holding {
    /// Also sets `routing` to the routes of a whole cloth.
    fn new(backend: &Backend, spec: &ClothSpec, mesh: &ClothMesh, routing: &mut Columns) -> Result<Self> {
        let holders = tethers::holders(spec, mesh)?;
        let weights = mesh.weights(|id| holders[id] != FREE);
        let Geodesics { attachments, pins, route_unit } = Geodesics::new(mesh, &holders)?;
        routing.overwrite(&attachments.copy_as(ROUTING, attachments.len())?);
        Ok(Self {
            pinned: spec.pins.clone(),
            reference: holders.iter().position(|holder| *holder != FREE).map(|id| id as u32),
            constants: backend.upload(mesh.constants(&weights)?)?,
            attachments: backend.upload(attachments)?,
            pins,
            route_unit,
            tethered_for: None,
            solver: Solver::new(backend, mesh, &weights)?,
            curvature: Curvature::new(backend, mesh, &weights)?,
        })
    }
}

/// A cloth's meshes, loaded and ready to start.
pub struct Loaded(ClothMesh, RenderMesh);

impl System<World> for Cloth {
    const KIND: &'static str = "cloth";

    const HAS_SURFACE: bool = true;

    type Spec = ClothSpec;
    type Loaded = Loaded;

    fn earlier_format(spec: &ClothSpec, version: u64) -> Option<(f64, Layout)> {
        (version == 1).then(|| (Self::preferred_dt(spec), MOTION))
    }

    fn validate(spec: &ClothSpec) -> Result<()> {
        spec.validate()
    }

    fn resolve_names(spec: &ClothSpec, names: SceneNames) -> Result<()> {
        spec.check_colliders(names.colliders)
    }

    fn bounds(spec: &ClothSpec, context: &FramingContext) -> Option<Bounds> {
        let [width, height] = spec.sides().map(|side| side as f32);
        let own = match &spec.mesh {
            Some(mesh) => Bounds::around(mesh.load(context.assets).ok()?.pose(0.0).positions)?,
            None => around_box(Vec3::ZERO, [width, height, 0.0], [0.0; 3]),
        };
        let position = context.origin.local(spec.position);
        let laid = own.transformed(Affine3A::from_mat3_translation(rotation(spec.rotation), position));
        // It may come to hang down by as much as it is wide.
        Some(Bounds { low: laid.low - Vec3::Z * laid.size().y, ..laid })
    }

    fn plan(spec: &ClothSpec, assets: &dyn Assets) -> Result<(Plan, Loaded)> {
        let (sheet, render_mesh) = sheet::load(spec, assets)?;
        let mesh = ClothMesh::new(sheet);
        tethers::holders(spec, &mesh)?;
        let capacity_key = if spec.mesh.is_some() { "mesh" } else { "grid" };
        let plan = Plan {
            capacity: mesh.len() as u64,
            capacity_key,
            bytes_each: BYTES_EACH,
            anchor: spec.position,
            origin: teem_core::Origin::near(spec.position, teem_core::Origin::GRID),
            workload: workload(spec, &mesh),
        };
        Ok((plan, Loaded(mesh, render_mesh)))
    }

    fn new(
        spec: &ClothSpec,
        Loaded(mesh, mut render_mesh): Loaded,
        world: &World,
        setup: Setup,
    ) -> Result<Self> {
        setup.limit_step("a cloth", LONGEST_STEP)?;
        let (backend, len, center) = (&setup.backend, mesh.len(), setup.origin.local(spec.position));
        let [vertices, corners, triangles, edges] = mesh.columns()?;
        let holds_all = |name: &&String| {
            let encloses = |point: &glam::DVec3| {
                world.collider(name).is_some_and(|it| it.encloses(point.as_vec3() + center))
            };
            mesh.sheet.points.iter().all(encloses)
        };
        let containers = Vec::from_iter(world.placements().map(|(name, _)| name).filter(holds_all).cloned());
        let seams = Seams::new(backend, spec)?;
        let mut routing = [backend.columns(ROUTING, len)?, backend.columns(ROUTING, len)?];
        let mut cloth = Self {
            center,
            steps: 0,
            contacts: Contacts::new(
                backend,
                &mesh,
                spec.self_collision,
                seams.as_ref().map_or(0, Seams::len),
            )?,
            vertices: backend.upload(vertices)?,
            before: backend.columns(MOTION, len)?,
            corners: backend.upload(corners)?,
            triangles: backend.upload(triangles)?,
            edges: backend.upload(edges)?,
            is_damaged: false,
            inputs: backend.columns(INPUT, len)?,
            self_collision: spec
                .self_collision
                .then(|| SelfCollision::new(backend, &mesh, seams.as_ref()))
                .transpose()?,
            seams,
            clamps: Clamps::new(spec, &mesh, &tethers::holders(spec, &mesh)?, center, world, &containers),
            containers,
            holding: Holding::new(backend, spec, &mesh, &mut routing[0])?,
            routing,
            warnings: std::mem::take(&mut render_mesh.warnings),
            fabric: view::fabric(&mesh, render_mesh).into(),
            view: None,
            mesh: mesh.into(),
            setup,
        };
        cloth.setup.backend.map(&CopyMotion, len, &[&cloth.vertices], &mut cloth.before);
        Ok(cloth)
    }

    fn reload(&mut self, spec: &ClothSpec, _: &dyn Assets) -> Result<()> {
        spec.check_ids(self.mesh.len() as u64)
    }

    fn step(&mut self, spec: &ClothSpec, world: &World, step: &Step) -> Result<()> {
        self.take_step(spec, world)?;
        self.steps = step.number;
        Ok(())
    }

    fn place(&mut self, _spec: &ClothSpec, _: &World, placement: Placement) -> Result<()> {
        self.holding.tethered_for = None;
        let slots = slots_of(placement.ids, (0..).zip(0..self.mesh.len()))?;
        match &mut self.vertices {
            Columns::Host(vertices) => {
                for (slot, position) in slots.iter().zip(placement.positions.unwrap_or_default()) {
                    vertices.set_value(
                        POSITION,
                        *slot,
                        (self.setup.origin.local(*position) - self.center).into(),
                    );
                }
                for (slot, velocity) in slots.iter().zip(placement.velocities.unwrap_or_default()) {
                    vertices.set_value(VELOCITY, *slot, *velocity);
                }
                Ok(())
            }
            #[cfg(feature = "gpu")]
            Columns::Device(_) => self.place_on_gpu(_spec, placement),
        }
    }

    fn view(&mut self, spec: &ClothSpec, rewind: f32) -> Result<View<'_>> {
        let (len, color) = (self.mesh.len(), spec.dress.color.linear());
        let time = ((f64::from(self.steps) - f64::from(rewind)) * self.setup.dt) as f32;
        let kernel = ClothViewKernel { center: self.center, radius: spec.thickness, color, time, rewind };
        let columns = self.setup.backend.columns_on_demand(&mut self.view, MESH_VERTEX, len)?;
        self.setup.backend.map(
            &kernel,
            len,
            &[&self.vertices, &self.before, &self.holding.constants, &self.corners, &self.triangles],
            columns,
        );
        let drawing = Drawing::Mesh(DeformedMesh {
            surface: self.fabric.clone(),
            color,
            roughness: spec.dress.roughness,
        });
        Ok(View { drawing, origin: self.setup.origin, columns, len, trails: None })
    }

    fn report(&self, _: &ClothSpec) -> Pending<Report> {
        let (mesh, mut warnings) = (self.mesh.clone(), self.warnings.clone());
        let parts =
            [self.vertices.read_as(MOTION), self.triangles.read_as(TEAR_STATE), self.inputs.read_as(FAULTS)];
        Pending::all(parts).map(move |parts| {
            if parts[2].column(HAD_FAULT.offset()).contains(&1) {
                warnings.push(teem_world::FORCE_NOT_FINITE.to_owned());
            }
            Report { warnings, ..measure(&mesh, &parts[0], parts[1].column(IS_TORN.offset())) }
        })
    }

    fn state(&self) -> Pending<State> {
        self.save()
    }

    fn restore(&mut self, spec: &ClothSpec, _: &World, state: &State, number: u32) -> Result<()> {
        self.steps = number;
        self.load(spec, state)
    }

    fn migrate(&self, spec: &ClothSpec, state: State, _: LegacyFormat) -> Result<State> {
        self.migrate_first_format(spec, &state)
    }
}

impl Cloth {
    #[cfg(feature = "gpu")]
    fn place_on_gpu(&mut self, spec: &ClothSpec, placement: Placement) -> Result<()> {
        use teem_compute::columns::{Read, Write};

        let len = self.view(spec, placement.rewind)?.len;
        let Some(view) = &self.view else { return Ok(()) };
        let states = [self.vertices.device(), self.before.device()];
        teem_core::order_gpu::place(
            placement,
            self.setup.origin,
            (view.device(), len),
            &states,
            |new, row| {
                if new.is_position {
                    let center = teem_compute::lane::Vec3::param(self.center);
                    row.set(POSITION, new.applied_to(row.get(POSITION) + center) - center);
                } else {
                    row.set(VELOCITY, new.applied_to(row.get(VELOCITY)));
                }
            },
        );
        Ok(())
    }

    /// Attaches the cloth anew if its `pins` have changed.
    pub(crate) fn update_pins(&mut self, spec: &ClothSpec) -> Result<()> {
        if spec.pins == self.holding.pinned {
            return Ok(());
        }
        spec.check_ids(self.mesh.len() as u64)?;
        self.attach(spec)?;
        if self.is_damaged {
            // The routes of a whole cloth would pull loose pieces back, so they are grown from nothing.
            let mut none = HostColumns::new(ROUTING, self.mesh.len())?;
            (0..2).for_each(|set| none.column_mut(set).fill(NO_ROUTE));
            self.routing[0].overwrite(&none);
            self.reroute(4 * self.mesh.len().isqrt());
        }
        Ok(())
    }

    /// Finds each vertex's holder and its routes to the pins, as on a whole cloth.
    pub(crate) fn attach(&mut self, spec: &ClothSpec) -> Result<()> {
        self.holding = Holding::new(&self.setup.backend, spec, &self.mesh, &mut self.routing[0])?;
        Ok(())
    }
}

fn workload(spec: &ClothSpec, mesh: &ClothMesh) -> Workload {
    let Schedule { intervals, passes, .. } =
        Schedule::new(spec, &mesh.inertia, Cloth::preferred_dt(spec), true);
    // The cost of a pass and of the rest of an interval: in nanoseconds for each vertex, and in dispatches.
    let pass = if spec.mesh.is_some() { 20.0 } else { 4.0 };
    let (search, dispatches) = if spec.self_collision { (250.0, 22) } else { (150.0, 8) };
    // A single workgroup takes about as long over a pass as a dispatch does.
    let in_passes = if mesh.len() <= MOST_IN_ONE_WORKGROUP { passes } else { 2 * passes };
    Workload {
        cpu_nanoseconds: (pass * f64::from(passes) + search) * f64::from(intervals) * mesh.len() as f64,
        is_threaded: true,
        dispatches: (dispatches + in_passes) * intervals,
    }
}

/// Reports the vertices that are left, the triangles that are torn, and the greatest strain in the sides of the others.
fn measure(mesh: &ClothMesh, motion: &HostColumns, torn: &[u32]) -> Report {
    let place = |id: u32| Vec3::from(motion.value(POSITION, id as usize)).as_dvec3();
    let whole = mesh.sheet.triangles.iter().zip(torn).filter(|(_, is_torn)| **is_torn == 0);
    let sides = whole.flat_map(|(&[a, b, c], _)| [(a, b), (b, c), (c, a)]);
    let strains =
        sides.map(|(from, to)| place(from).distance(place(to)) / mesh.sheet.distance(from, to) - 1.0);
    let is_left = |fan: &&Vec<sheet::Corner>| fan.iter().any(|corner| torn[corner.face as usize] == 0);
    Report {
        count: mesh.fans.iter().filter(is_left).count() as u64,
        measures: vec![
            ("max_strain", strains.fold(0.0, f64::max)),
            ("torn", torn.iter().sum::<u32>().into()),
        ],
        ..Report::default()
    }
}
