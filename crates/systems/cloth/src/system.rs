//! The cloth as the engine sees it.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use teem_compute::columns::{Columns, HostColumns};
use teem_compute::lane::Table;
use teem_compute::{Backend, Pending};
use teem_core::bounds::{Bounds, around_box};
use teem_core::framing::FramingContext;
use teem_core::order::{Placement, slots_of};
use teem_core::params::rotation;
use teem_core::view::{DeformedMesh, Drawing, MESH_VERTEX, View};
use teem_core::{Assets, Plan, Report, Result, Setup, State, Step, System, Workload};
use teem_geometry::ClothSurface;
use teem_world::World;

use crate::ClothSpec;
use crate::collision::CONTACT_PLANES;
use crate::constraints::build_constraints;
use crate::forces::EXTERNAL;
use crate::kinematic::CopyMotion;
use crate::self_collision::SelfCollision;
use crate::sheet::{self, RenderMesh};
use crate::solver::Solver;
use crate::spec::MaterialParams;
use crate::state::{ClothMesh, IS_TORN, MOTION, POSITION, TEAR_STATE, VELOCITY};
use crate::tethers::{self, ATTACHMENT, Geodesics, NO_ROUTE, ROUTES, ROUTING, TETHERS};
use crate::view::{self, ClothViewKernel};

/// About how many bytes a vertex takes with its share of the triangles and the stencils, on the backend and on the
/// host.
const BYTES_EACH: u64 = 1200;

/// The longest step, in seconds. In a longer one, the air's forces would make the cloth fly apart.
const LONGEST_STEP: f64 = 0.5;

/// A cloth.
pub struct Cloth {
    pub(crate) setup: Setup,
    /// The backend on one thread, for the passes that are too short to share.
    pub(crate) serial: Backend,
    pub(crate) mesh: Arc<ClothMesh>,
    /// The cloth's `position` from the scene's origin, in meters.
    pub(crate) center: Vec3,
    pub(crate) steps: u32,

    pub(crate) vertices: Columns,
    /// The vertices' motion as the last step began.
    pub(crate) before: Columns,
    pub(crate) constants: Columns,
    pub(crate) corners: Columns,
    pub(crate) triangles: Columns,
    /// Whether any triangle may be torn.
    pub(crate) is_damaged: bool,
    /// The solver for stretch and shear, and the one for bending.
    pub(crate) solvers: [Solver; 2],
    /// The material, the number of substeps and the grabbed slot that the solvers' gains were worked out for.
    pub(crate) gains_key: Option<(MaterialParams, u32, Option<u32>)>,
    pub(crate) accelerations: Columns,
    pub(crate) planes: Columns,
    pub(crate) self_collision: Option<SelfCollision>,

    /// The `pins` that the next three fields are for.
    pinned: Vec<u32>,
    pub(crate) attachments: Columns,
    /// The slots of the pins in each of the two sets.
    pub(crate) pins: [Table; 2],
    /// The unit of a route's length, in meters.
    pub(crate) route_unit: f32,
    /// The current routes, and a buffer for the next round of rerouting.
    pub(crate) routing: [Columns; 2],
    pub(crate) tethers: Columns,
    /// For each clamp, the transform from rest to its collider's axes, or to the scene's.
    pub(crate) clamp_frames: Vec<Affine3A>,

    fabric: Arc<ClothSurface>,
    view: Option<Columns>,
    warnings: Vec<String>,
}

/// A cloth's meshes, loaded and ready to start.
pub struct Loaded(ClothMesh, RenderMesh);

impl System<World> for Cloth {
    const KIND: &'static str = "cloth";

    type Spec = ClothSpec;
    type Loaded = Loaded;

    fn validate(spec: &ClothSpec) -> Result<()> {
        spec.validate()
    }

    fn validate_colliders(spec: &ClothSpec, colliders: &[&str]) -> Result<()> {
        spec.check_colliders(colliders)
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
            workload: workload(spec, mesh.len()),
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
        let (backend, len, center) =
            (setup.backend.on_one_thread(), mesh.len(), setup.origin.local(spec.position));
        let [vertices, constants, corners, triangles] = mesh.columns()?;
        let (vertices, [links, bends]) = (backend.upload(vertices)?, build_constraints(&mesh.sheet));
        let clamp_frame = |collider: Option<&String>| {
            let carrier = collider.and_then(|name| world.collider(name));
            carrier.map_or(Affine3A::IDENTITY, |it| it.pose().inverse()) * Affine3A::from_translation(center)
        };
        let mut cloth = Self {
            solvers: [
                Solver::new(&backend, &mesh, links, &vertices)?,
                Solver::new(&backend, &mesh, bends, &vertices)?,
            ],
            self_collision: spec
                .self_collision
                .then(|| SelfCollision::new(&backend, &constants, mesh.spacing))
                .transpose()?,
            center,
            steps: 0,
            vertices,
            before: backend.columns(MOTION, len)?,
            constants: backend.upload(constants)?,
            corners: backend.upload(corners)?,
            triangles: backend.upload(triangles)?,
            is_damaged: false,
            gains_key: None,
            accelerations: backend.columns(EXTERNAL, len)?,
            planes: backend.columns(CONTACT_PLANES, len)?,
            pinned: Vec::new(),
            attachments: backend.columns(ATTACHMENT, len)?,
            pins: [Table::new(&[]), Table::new(&[])],
            route_unit: 1.0,
            routing: [backend.columns(ROUTING, len)?, backend.columns(ROUTING, len)?],
            tethers: backend.columns(TETHERS, len)?,
            clamp_frames: spec.clamps.values().map(|clamp| clamp_frame(clamp.collider.as_ref())).collect(),
            warnings: std::mem::take(&mut render_mesh.warnings),
            fabric: view::fabric(&mesh, render_mesh).into(),
            view: None,
            mesh: mesh.into(),
            serial: backend,
            setup,
        };
        cloth.serial.map(&CopyMotion, len, &[&cloth.vertices], &mut cloth.before);
        cloth.attach(spec)?;
        Ok(cloth)
    }

    fn reload(&mut self, spec: &ClothSpec, _: &dyn Assets) -> Result<()> {
        spec.check_pins(self.mesh.len() as u64)
    }

    fn step(&mut self, spec: &ClothSpec, world: &World, step: &Step) -> Result<()> {
        self.take_step(spec, world)?;
        self.steps = step.number;
        Ok(())
    }

    fn place(&mut self, _spec: &ClothSpec, _: &World, placement: Placement) -> Result<()> {
        let slots = slots_of(placement.ids, self.mesh.vertices().map(|(id, slot)| (id.into(), slot)))?;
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
        let columns = self.serial.columns_on_demand(&mut self.view, MESH_VERTEX, len)?;
        self.serial.map(
            &kernel,
            len,
            &[&self.vertices, &self.before, &self.constants, &self.corners, &self.triangles],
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
        let (mesh, warnings) = (self.mesh.clone(), self.warnings.clone());
        Pending::all([self.vertices.read_as(MOTION), self.triangles.read_as(TEAR_STATE)]).map(move |parts| {
            Report { warnings, ..measure(&mesh, &parts[0], parts[1].column(IS_TORN.offset())) }
        })
    }

    /// The registers hold whether it is damaged, the number of pins, the clamps' frames, the pins that the routes are
    /// for, the routes, and a bit for each triangle that is torn.
    fn state(&self) -> Pending<State> {
        let mut registers = vec![self.is_damaged.into(), self.pinned.len() as u64];
        registers.extend(
            self.clamp_frames
                .iter()
                .flat_map(Affine3A::to_cols_array)
                .map(|number| u64::from(number.to_bits())),
        );
        registers.extend(self.pinned.iter().copied().map(u64::from));
        let parts = [
            self.vertices.read_as(MOTION),
            self.routing[0].read_as(ROUTING),
            self.triangles.read_as(TEAR_STATE),
        ];
        Pending::all(parts).map(move |mut parts| {
            let (routing, tear_states) = (&parts[1], &parts[2]);
            let routes = (0..routing.len()).map(|slot| routing.value(ROUTES, slot));
            registers.extend(routes.map(|[first, second]| u64::from(first) << 32 | u64::from(second)));
            let bits = |torn: &[u32]| torn.iter().rfold(0, |bits, is_torn| bits << 1 | u64::from(*is_torn));
            registers.extend(tear_states.column(IS_TORN.offset()).chunks(64).map(bits));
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
        let (clamp_frames, rest) = registers[2..].split_at(12 * self.clamp_frames.len());
        let (pinned, rest) = rest.split_at(registers[1] as usize);
        let (routes, torn) = rest.split_at(columns.len());
        let clamp_frame =
            |numbers: &[u64; 12]| Affine3A::from_cols_array(&numbers.map(|bits| f32::from_bits(bits as u32)));
        self.clamp_frames = clamp_frames.as_chunks().0.iter().map(clamp_frame).collect();
        let pins: Vec<_> = pinned.iter().map(|id| *id as u32).collect();
        if pins != self.pinned {
            self.attach(&ClothSpec { pins, ..spec.clone() })?;
        }
        let (mut routing, mut tear_states) =
            (HostColumns::new(ROUTING, columns.len())?, HostColumns::new(TEAR_STATE, self.triangles.len())?);
        routes
            .iter()
            .enumerate()
            .for_each(|(slot, both)| routing.set_value(ROUTES, slot, [(both >> 32) as u32, *both as u32]));
        (0..tear_states.len()).for_each(|face| {
            tear_states.set_value(IS_TORN, face, (torn[face / 64] >> (face % 64)) as u32 & 1)
        });
        self.vertices.overwrite(columns);
        self.before.overwrite(columns);
        self.routing[0].overwrite(&routing);
        self.triangles.overwrite(&tear_states);
        (self.is_damaged, self.gains_key, self.steps) = (registers[0] == 1, None, number);
        Ok(())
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
        if spec.pins == self.pinned {
            return Ok(());
        }
        spec.check_pins(self.mesh.len() as u64)?;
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
    fn attach(&mut self, spec: &ClothSpec) -> Result<()> {
        let Geodesics { attachments, pins, route_unit } =
            Geodesics::new(&self.mesh, &tethers::holders(spec, &self.mesh)?)?;
        self.routing[0].overwrite(&attachments.copy_as(ROUTING, attachments.len())?);
        self.attachments.overwrite(&attachments);
        (self.pins, self.route_unit, self.gains_key) = (pins, route_unit, None);
        self.pinned.clone_from(&spec.pins);
        Ok(())
    }
}

fn workload(spec: &ClothSpec, vertices: usize) -> Workload {
    // The cost of one substep: in nanoseconds for each vertex, and in dispatches.
    let (nanoseconds, dispatches) = if spec.self_collision { (50.0, 5) } else { (15.0, 1) };
    // A small cloth's solvers take a dispatch each, and a larger one's a dispatch for each color.
    let dispatches = dispatches + if vertices < 4000 { 2 } else { 17 };
    Workload {
        cpu_nanoseconds: nanoseconds * vertices as f64 * f64::from(spec.substeps),
        is_threaded: false,
        dispatches: dispatches * spec.substeps,
    }
}

/// Reports the vertices that are left, the triangles that are torn, and the greatest strain in the sides of the others.
fn measure(mesh: &ClothMesh, motion: &HostColumns, torn: &[u32]) -> Report {
    let place = |id: u32| Vec3::from(motion.value(POSITION, mesh.slot(id) as usize)).as_dvec3();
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
