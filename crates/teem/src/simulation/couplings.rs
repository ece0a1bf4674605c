//! What systems learn of one another: their elements, as the makings of forces and colliders, and their events.

use std::collections::HashMap;

use teem_compute::Backend;
use teem_compute::columns::Columns;
use teem_compute::random::Stream;
use teem_core::events::EVENTS;
use teem_core::view::View;
use teem_core::{Error, Result, text};
use teem_world::World;
use teem_world::coupling::{self, ElementIndices, IndexBuilder, IndexRequest, MAX_MEMBERS};

use crate::scene::spec::SceneSpec;
use crate::systems::RunningSystem;

const FORCES: &str = "forces";

/// Each force and collider that is made of a system's elements, with its table and its name.
fn index_requests(spec: &SceneSpec) -> impl Iterator<Item = (&'static str, &String, IndexRequest<'_>)> {
    let forces = spec.forces.iter().filter_map(|(name, force)| Some((FORCES, name, force.index_request()?)));
    forces.chain(
        spec.colliders
            .iter()
            .filter_map(|(name, collider)| Some(("colliders", name, collider.index_request()?))),
    )
}

/// Refuses a force or a collider whose system is not among `names`, or has too great a capacity.
pub(crate) fn check(spec: &SceneSpec, names: &[&str], capacities: &[u64]) -> Result<()> {
    index_requests(spec).try_for_each(|(table, name, IndexRequest { system, .. })| {
        let error = match names.iter().position(|known| *known == system).map(|index| capacities.get(index)) {
            None => Error::input(format!("the scene has no system `{system}`"), text::suggest(system, names)),
            Some(Some(capacity)) if *capacity > MAX_MEMBERS => Error::input(
                format!("`{system}` holds {capacity} elements, and others can meet at most {MAX_MEMBERS}"),
                "make that system smaller",
            ),
            Some(_) => return Ok(()),
        };
        Err(error.under("system").under(name).under(table))
    })
}

/// Refuses forces and colliders whose neighbor indices a GPU cannot bind together with `other_bytes` of tables.
#[cfg_attr(not(feature = "gpu"), expect(unused_variables, reason = "the CPU has no such limit"))]
pub(super) fn check_room(
    backend: &Backend,
    spec: &SceneSpec,
    names: &[&str],
    capacities: &[u64],
    other_bytes: u64,
) -> Result<()> {
    #[cfg(feature = "gpu")]
    if let Backend::Gpu(gpu) = backend {
        /// An element takes seven words, and its cell's start another.
        const BYTES_EACH: u64 = 32;
        /// The starts of the least number of cells, and the range of the velocities.
        const BYTES_BESIDES: u64 = 9 << 10;
        let mut bytes = other_bytes;
        for (table, name, IndexRequest { system, .. }) in index_requests(spec) {
            let capacity = names.iter().zip(capacities).find(|(known, _)| **known == system);
            bytes += capacity.map_or(0, |(_, capacity)| BYTES_EACH * capacity + BYTES_BESIDES);
            gpu.check_tables(bytes).map_err(|error| Error::from(error).under(name).under(table))?;
        }
    }
    Ok(())
}

/// The room for that, which is kept from step to step.
pub(super) struct Couplings {
    backend: Backend,
    /// The length of a step, in seconds.
    dt: f64,
    /// The search structure of each force and collider that is made of elements, by world, table and name.
    builders: HashMap<(usize, &'static str, String), IndexBuilder>,
    /// Columns for pulse events, by their number of slots.
    pulses: HashMap<usize, Option<Columns>>,
    uploads: Uploads,
}

/// Copies on the GPU of what systems keep on the host, one for each layout and length.
type Uploads = Vec<Columns>;

impl Couplings {
    pub fn new(backend: &Backend, dt: f64) -> Self {
        Self {
            backend: backend.clone(),
            dt,
            builders: HashMap::new(),
            pulses: HashMap::new(),
            uploads: Vec::new(),
        }
    }

    /// Gives each world the elements that forces and colliders are made of, as the last step left them.
    pub fn index_elements(
        &mut self,
        spec: &SceneSpec,
        systems: &mut [Box<dyn RunningSystem>],
        worlds: &mut [World],
    ) -> Result<()> {
        let mut known = std::mem::take(&mut self.builders);
        worlds.iter_mut().for_each(|world| world.element_indices = ElementIndices::default());
        for (table, name, request) in index_requests(spec) {
            let Some(system) = systems.iter_mut().find(|system| system.name() == request.system) else {
                continue;
            };
            let view = system.view(&spec.systems, 0.0)?;
            let view = View { columns: resident(&self.backend, view.columns, &mut self.uploads)?, ..view };
            let slots = view.columns.len();
            for (index, world) in worlds.iter_mut().enumerate().filter(|_| slots > 0) {
                let key = (index, table, name.clone());
                let fitting = known.remove(&key).filter(|builder| builder.slots() == slots);
                let mut builder = fitting.map_or_else(|| IndexBuilder::new(&self.backend, slots), Ok)?;
                let indexed = builder.build(&self.backend, &view, &request, world.origin(), self.dt);
                if table == FORCES {
                    &mut world.element_indices.forces
                } else {
                    &mut world.element_indices.colliders
                }
                .insert(name.clone(), indexed);
                self.builders.insert(key, builder);
            }
        }
        Ok(())
    }

    /// Gives a listener what it hears of `source` in step `number`: its events, or its pulses if they have an interval.
    pub fn pass_events(
        &mut self,
        spec: &SceneSpec,
        source: &mut dyn RunningSystem,
        listener: &mut dyn RunningSystem,
        number: u32,
    ) -> Result<()> {
        let Some(interval) = listener.pulse(&spec.systems).map(|interval| interval.max(self.dt)) else {
            let Some(events) = source.events() else { return Ok(()) };
            let events = resident(&self.backend, events, &mut self.uploads)?;
            return listener.receive_events(&spec.systems, events, source.attributes());
        };
        let stream = Stream::new(spec.seed, source.name()).branch("pulses");
        let view = source.view(&spec.systems, 0.0)?;
        let view = View { columns: resident(&self.backend, view.columns, &mut self.uploads)?, ..view };
        let slots = view.columns.len();
        let pulses = self.backend.columns_on_demand(self.pulses.entry(slots).or_default(), EVENTS, slots)?;
        let turns = [number - 1, number].map(|number| f64::from(number) * (self.dt / interval));
        coupling::pulse(&self.backend, &view, stream, turns, pulses);
        listener.receive_events(&spec.systems, pulses, source.attributes())
    }
}

/// The columns where the backend can read them. Billiards keeps its own on the host whatever the backend.
fn resident<'a>(backend: &Backend, columns: &'a Columns, uploads: &'a mut Uploads) -> Result<&'a Columns> {
    match columns {
        Columns::Host(host) if backend.cpu().is_none() => {
            let fits = |copy: &Columns| (copy.layout(), copy.len()) == (host.layout(), host.len());
            let index = uploads.iter().position(fits).unwrap_or(uploads.len());
            if index == uploads.len() {
                uploads.push(backend.columns(host.layout(), host.len())?);
            }
            uploads[index].overwrite(host);
            Ok(&uploads[index])
        }
        _ => Ok(columns),
    }
}
