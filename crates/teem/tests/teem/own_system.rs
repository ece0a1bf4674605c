//! A kind of system that no other crate knows of, made from the trait's required methods alone.

use glam::Vec3;
use indexmap::IndexMap;
use serde_json::json;
use teem_compute::columns::{Columns, HostColumns};
use teem_compute::random::Stream;
use teem_compute::{Backend, Cpu, Pending};
use teem_core::sprites::Sprites;
use teem_core::view::{Drawing, POSITION, RADIUS, SPRITE, VELOCITY, View};
use teem_core::{Assets, Files, Origin, Plan, Report, Result, Setup, State, Step, System};
use teem_world::World;

/// One stone, thrown from the origin.
struct Stone {
    setup: Setup,
    columns: Columns,
}

struct StoneSpec {
    /// The velocity that it is thrown with, in m/s.
    velocity: [f32; 3],
}

impl System<World> for Stone {
    const KIND: &'static str = "stone";

    type Spec = StoneSpec;
    type Loaded = ();

    fn plan(_: &StoneSpec, _: &dyn Assets) -> Result<(Plan, ())> {
        let (bytes_each, origin) = (4 * SPRITE.words() as u64, Origin::default());
        Ok((
            Plan {
                capacity: 1,
                capacity_key: "velocity",
                bytes_each,
                anchor: [0.0; 3],
                origin,
                workload: Default::default(),
            },
            (),
        ))
    }

    fn new(spec: &StoneSpec, (): (), _: &World, setup: Setup) -> Result<Self> {
        let mut columns = HostColumns::new(SPRITE, 1)?;
        columns.set_value(VELOCITY, 0, spec.velocity);
        columns.set_value(RADIUS, 0, 0.1);
        Ok(Self { columns: setup.backend.upload(columns)?, setup })
    }

    /// Holds the acceleration through the step, which is exact in a uniform field.
    fn step(&mut self, _: &StoneSpec, world: &World, step: &Step) -> Result<()> {
        let (columns, dt) = (self.columns.host_mut(), self.setup.dt as f32);
        let [position, velocity] = [POSITION, VELOCITY].map(|column| Vec3::from(columns.value(column, 0)));
        let acceleration = world.field(&[position], (step.number - 1) as f32 * dt)[0];
        columns.set_value(POSITION, 0, (position + (velocity + acceleration * dt / 2.0) * dt).into());
        columns.set_value(VELOCITY, 0, (velocity + acceleration * dt).into());
        Ok(())
    }

    fn view(&mut self, _: &StoneSpec, _: f32) -> Result<View<'_>> {
        let drawing = Drawing::Sprites(Sprites::default());
        Ok(View { drawing, origin: self.setup.origin, columns: &self.columns, len: 1, trails: None })
    }

    fn report(&self, _: &StoneSpec) -> Pending<Report> {
        Pending::ready(Ok(Report { count: 1, ..Report::default() }))
    }

    fn state(&self) -> Pending<State> {
        self.columns.read(1).map(|columns| State { columns, registers: Vec::new() })
    }

    fn restore(&mut self, _: &StoneSpec, _: &World, state: &State, _: u32) -> Result<()> {
        self.columns.overwrite(&state.columns);
        Ok(())
    }
}

#[test]
fn a_system_of_a_new_kind_follows_a_parabola_under_the_worlds_gravity() {
    let spec = StoneSpec { velocity: [3.0, 0.0, 4.0] };
    let (plan, ()) = Stone::plan(&spec, &Files(Default::default())).unwrap();
    let (origin, dt) = (plan.origin, Stone::preferred_dt(&spec));
    let gravity = serde_json::from_value(json!({ "type": "uniform", "acceleration": [0, 0, -10] })).unwrap();
    let mut world = World::new(origin, dt, &[], origin);
    world.update(&IndexMap::from([("gravity".to_owned(), gravity)]), &IndexMap::new());

    let backend = Backend::Cpu(Cpu::new(None, Some(1)).unwrap());
    let setup = Setup { backend, stream: Stream::new(0, "stone"), origin, dt };
    let mut stone = Stone::new(&spec, (), &world, setup).unwrap();
    for number in 1..=60 {
        stone.step(&spec, world.select_system("stone"), &Step { number, ..Step::default() }).unwrap();

        let elements = stone.view(&spec, 0.0).unwrap().read().wait().unwrap();
        let position = glam::DVec3::from(elements.iter().next().unwrap().position);
        let time = f64::from(number) * dt;
        let expected = glam::DVec3::new(3.0 * time, 0.0, 4.0 * time - 5.0 * time * time);
        assert!(position.distance(expected) < 1e-4, "at {time} s it is at {position}, not {expected}");
    }
}
