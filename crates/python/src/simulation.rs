//! A running scene.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::{Map, Value, json};
use teem::{Attribute, Backend, Element, Gpu, Options, Renderer, wgpu};

use crate::scene::{Change, Scene, command};
use crate::{Result, rows, to_array};

/// How long steps go on between two checks for Ctrl-C.
const BATCH_TIME: Duration = Duration::from_millis(30);
const MAX_BATCH_STEPS: u64 = 64;

#[pyclass(frozen, module = "teem._native")]
pub(crate) struct Simulation(Mutex<Running>);

struct Running {
    simulation: teem::Simulation,
    /// The GPU that the simulation runs on, if any.
    gpu: Option<Gpu>,
    renderer: Option<Renderer>,
}

impl Simulation {
    /// The GIL is let go before the lock is taken, so that two threads cannot wait for each other.
    fn with_running<T: Send>(
        &self,
        py: Python,
        act: impl FnOnce(&mut Running) -> teem::Result<T> + Send,
    ) -> Result<T> {
        Ok(py.detach(|| act(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))?)
    }

    fn with<T: Send>(
        &self,
        py: Python,
        act: impl FnOnce(&mut teem::Simulation) -> teem::Result<T> + Send,
    ) -> Result<T> {
        self.with_running(py, |running| act(&mut running.simulation))
    }
}

#[pymethods]
impl Simulation {
    #[new]
    fn new(py: Python, scene: &Scene, backend: &str, threads: Option<usize>, events: bool) -> Result<Self> {
        let (scene, backend) = (scene.0.clone(), backend.parse::<Backend>()?);
        let start = move || {
            let gpu = (backend != Backend::Cpu).then(Gpu::open).and_then(|gpu| gpu.ok());
            let options = threads.into_iter().fold(Options::default().backend(backend), Options::threads);
            let options = gpu
                .iter()
                .cloned()
                .fold(if events { options.record_events() } else { options }, Options::gpu);
            let simulation = teem::Simulation::new(scene, options)?;
            Ok::<_, teem::Error>(Self(Mutex::new(Running { simulation, gpu, renderer: None })))
        };
        Ok(py.detach(|| teem_cli::in_background(start, || Python::attach(|py| py.check_signals())))??)
    }

    fn step(&self, py: Python, count: u64) -> Result<()> {
        let (mut left, mut batch) = (count, 1);
        while left > 0 {
            py.check_signals()?;
            let (began, steps) = (Instant::now(), batch.min(left));
            self.with(py, |simulation| simulation.step(steps).and_then(|()| simulation.finished().wait()))?;
            left -= steps;
            batch =
                if began.elapsed() < BATCH_TIME { 2 * batch } else { batch / 2 }.clamp(1, MAX_BATCH_STEPS);
        }
        Ok(())
    }

    fn advance_to(&self, py: Python, time: f64) -> Result<()> {
        self.with(py, |simulation| simulation.advance_to(time))
    }

    /// The steps taken, and the time that is shown.
    fn clock(&self, py: Python) -> Result<(u64, f64)> {
        self.with(py, |simulation| Ok((simulation.steps(), simulation.time())))
    }

    fn is_over(&self, py: Python) -> Result<bool> {
        self.with(py, |simulation| simulation.is_over().wait())
    }

    fn scene(&self, py: Python) -> Result<Scene> {
        self.with(py, |simulation| Ok(Scene(simulation.scene().clone())))
    }

    fn systems(&self, py: Python) -> Result<Vec<String>> {
        self.with(py, |simulation| Ok(simulation.systems().map(str::to_owned).collect()))
    }

    fn apply(&self, py: Python, change: Change) -> Result<()> {
        self.with(py, |simulation| simulation.apply(command(change)))
    }

    /// The run's summary, as JSON.
    fn summary(&self, py: Python) -> Result<String> {
        self.with(py, |simulation| {
            let summary = simulation.summary().wait()?;
            let systems = summary.systems.iter().map(|system| (system.name.clone(), system.to_json()));
            let summary = json!({
                "backend": simulation.backend().to_string(),
                "steps": simulation.steps(),
                "time": simulation.time(),
                "state_hash": format!("{:016x}", simulation.state_hash().wait()?),
                "warnings": summary.warnings,
                "systems": systems.collect::<Map<String, Value>>(),
            });
            Ok(summary.to_string())
        })
    }

    fn elements<'py>(&self, py: Python<'py>, system: &str) -> Result<Bound<'py, PyDict>> {
        let (elements, attributes): (Vec<Element>, _) = self.with(py, |simulation| {
            let elements = simulation.elements(system).wait()?;
            Ok((elements.iter().collect(), elements.attributes().to_vec()))
        })?;
        let (columns, each) = (PyDict::new(py), || elements.iter());
        columns.set_item("ids", Vec::from_iter(each().map(|it| it.id)).into_pyarray(py))?;
        columns.set_item("positions", to_array(py, each().map(|it| it.position).collect())?)?;
        columns.set_item("velocities", to_array(py, each().map(|it| it.velocity).collect())?)?;
        columns.set_item("colors", to_array(py, each().map(|it| it.color).collect())?)?;
        columns.set_item("rotations", to_array(py, each().map(|it| it.rotation).collect())?)?;
        columns.set_item("radii", Vec::from_iter(each().map(|it| it.radius)).into_pyarray(py))?;
        columns.set_item("ages", Vec::from_iter(each().map(|it| it.age)).into_pyarray(py))?;
        columns.set_item("opacities", Vec::from_iter(each().map(|it| it.opacity)).into_pyarray(py))?;
        // No attribute's name has a dot, so these keys clash with none of the others.
        for Attribute { name, width, numbers, .. } in attributes {
            let shape = if width == 1 { vec![elements.len()] } else { vec![elements.len(), width] };
            columns.set_item(format!("attributes.{name}"), numbers.into_pyarray(py).reshape(shape)?)?;
        }
        Ok(columns)
    }

    /// The system's events, each as its kind, id, position and velocity.
    fn events(&self, py: Python, system: &str) -> Result<Vec<EventRow>> {
        let events = self.with(py, |simulation| simulation.events(system).wait())?.into_iter();
        Ok(events
            .map(|it| {
                (format!("{:?}", it.kind).to_lowercase(), it.id, it.position.into(), it.velocity.into())
            })
            .collect())
    }

    fn set_positions(
        &self,
        py: Python,
        system: &str,
        ids: Ids,
        positions: PyReadonlyArray2<f64>,
    ) -> Result<()> {
        let (ids, positions) = (ids.as_array().to_vec(), rows(&positions)?);
        self.with(py, |simulation| simulation.set_positions(system, &ids, &positions))
    }

    fn set_velocities(
        &self,
        py: Python,
        system: &str,
        ids: Ids,
        velocities: PyReadonlyArray2<f32>,
    ) -> Result<()> {
        let (ids, velocities) = (ids.as_array().to_vec(), rows(&velocities)?);
        self.with(py, |simulation| simulation.set_velocities(system, &ids, &velocities))
    }

    /// Emits a burst of particles. Returns the first new id, and the one after the last.
    fn burst(
        &self,
        py: Python,
        system: &str,
        places: PyReadonlyArray2<f64>,
        count: u32,
    ) -> Result<(u64, u64)> {
        let places = rows(&places)?;
        self.with(py, |simulation| simulation.burst(system, &places, count)).map(|ids| (ids.start, ids.end))
    }

    /// Adds people to a group. Returns the first new id, and the one after the last.
    fn add_people(
        &self,
        py: Python,
        system: &str,
        group: &str,
        places: PyReadonlyArray2<f64>,
    ) -> Result<(u64, u64)> {
        let places = rows(&places)?;
        self.with(py, |simulation| simulation.add_people(system, group, &places))
            .map(|ids| (ids.start, ids.end))
    }

    fn set_column(
        &self,
        py: Python,
        system: &str,
        column: &str,
        ids: Ids,
        numbers: PyReadonlyArray2<f32>,
    ) -> Result<()> {
        let (ids, numbers) = (ids.as_array().to_vec(), Vec::from_iter(numbers.as_array().iter().copied()));
        self.with(py, |simulation| simulation.set_column(system, column, &ids, &numbers))
    }

    fn remove_elements(&self, py: Python, system: &str, ids: Ids) -> Result<()> {
        let ids = ids.as_array().to_vec();
        self.with(py, |simulation| simulation.remove_elements(system, &ids))
    }

    fn send_people(&self, py: Python, system: &str, ids: Ids, to: &str) -> Result<()> {
        let ids = ids.as_array().to_vec();
        self.with(py, |simulation| simulation.send_people(system, &ids, to))
    }

    fn steer_people(
        &self,
        py: Python,
        system: &str,
        ids: Ids,
        velocities: PyReadonlyArray2<f32>,
    ) -> Result<()> {
        let (ids, velocities) = (ids.as_array().to_vec(), rows(&velocities)?);
        self.with(py, |simulation| simulation.steer_people(system, &ids, &velocities))
    }

    fn save_checkpoint(&self, py: Python, path: PathBuf) -> Result<()> {
        self.with(py, |simulation| simulation.save_checkpoint(path))
    }

    fn load_checkpoint(&self, py: Python, path: PathBuf) -> Result<()> {
        self.with(py, |simulation| simulation.load_checkpoint(path))
    }

    /// Renders a picture, and returns its RGBA bytes row by row.
    fn render<'py>(&self, py: Python<'py>, size: [u32; 2], transparent: bool) -> Result<Bound<'py, PyAny>> {
        let picture = self.with_running(py, |Running { simulation, gpu, renderer }| {
            let renderer = match renderer {
                Some(renderer) => renderer,
                None => renderer.insert(Renderer::new(
                    &gpu.clone().map_or_else(Gpu::open, Ok)?,
                    wgpu::TextureFormat::Rgba8Unorm,
                )),
            };
            renderer.set_transparent(transparent);
            renderer.capture(simulation, size).wait()
        })?;
        Ok(picture.rgba.into_pyarray(py).into_any())
    }
}

type Ids<'py> = PyReadonlyArray1<'py, u64>;
type EventRow = (String, u64, (f64, f64, f64), (f32, f32, f32));
