//! Trails: the positions that particles have had.
//!
//! Each track has a ring of waypoints, and follows one slot of the pool. Every few steps, all tracks take a waypoint at
//! the same place in their rings. Nothing is cleared when a slot is reused: the renderer leaves out the waypoints that
//! are older than the particle.

use std::collections::VecDeque;

use teem_compute::columns::{Columns, HostColumns};
use teem_compute::{Backend, Pending};
use teem_core::sprites::Trail;
use teem_core::view::{Trails, WAYPOINT, WAYPOINTS};
use teem_core::{Result, Setup, State};

use crate::state::POSITION;

/// The most waypoints in one system. So many fit one page of a GPU.
const MAX_WAYPOINTS: usize = 1_500_000;

#[cfg(feature = "gpu")]
const _: () = assert!(MAX_WAYPOINTS <= teem_compute::gpu::PAGE);

pub(crate) struct TrailHistory {
    /// The number of slots from one track to the next, and the number of waypoints in a track.
    shape: [usize; 2],
    waypoints: Columns,
    /// The number of tracks in use. The others have had no waypoint.
    tracks: usize,
    /// For each round of waypoints, newest first: its place in the rings, and the step at whose end it was taken.
    taken: VecDeque<(u32, u32)>,
}

impl TrailHistory {
    /// Creates, extends or drops `history` as `trail` asks. `state` is that after `step`, with no particle beyond
    /// `slots`.
    pub fn update(
        history: &mut Option<Self>,
        trail: Option<&Trail>,
        setup: &Setup,
        (state, slots): (&Columns, usize),
        step: u32,
    ) -> Result<()> {
        history.take_if(|history| Some(history.shape) != trail.map(shape));
        let Some(trail) = trail else { return Ok(()) };
        let [every, ring] = shape(trail);
        let history = match history {
            Some(history) => history,
            None => {
                let room = state.len().div_ceil(every).min(MAX_WAYPOINTS / ring) * ring;
                let waypoints = setup.backend.columns(WAYPOINTS, room)?;
                history.insert(Self { shape: [every, ring], waypoints, tracks: 0, taken: VecDeque::new() })
            }
        };
        let interval = (f64::from(trail.length) / setup.dt / (ring - 1) as f64).ceil().max(1.0) as u32;
        let place = match history.taken.front() {
            Some((_, last)) if step - last < interval => return Ok(()),
            Some((place, _)) => (place + 1) % ring as u32,
            None => 0,
        };
        history.taken.push_front((place, step));
        history.taken.truncate(ring);
        history.tracks = history.tracks.max(slots.div_ceil(every)).min(history.waypoints.len() / ring);
        history.take_waypoints(&setup.backend, state, place as usize);
        Ok(())
    }

    fn take_waypoints(&mut self, backend: &Backend, state: &Columns, place: usize) {
        let [every, ring] = self.shape;
        match backend {
            Backend::Cpu(_) => {
                for axis in 0..3 {
                    let positions = state.host().column(POSITION.offset() + axis).iter().step_by(every);
                    let rings = self.waypoints.host_mut().column_mut(WAYPOINT.offset() + axis);
                    for (ring, position) in rings.chunks_exact_mut(ring).zip(positions).take(self.tracks) {
                        ring[place] = *position;
                    }
                }
            }
            #[cfg(feature = "gpu")]
            Backend::Gpu(gpu) => {
                use teem_compute::columns::{Read, Write};
                use teem_compute::gpu::Binding;
                use teem_compute::lane::Word;

                let (mut batch, rings) = (gpu.batch(), &self.waypoints.device().pages()[0]);
                for page in state.device().pages() {
                    let tracks =
                        page.first.div_ceil(every)..(page.first + page.len).div_ceil(every).min(self.tracks);
                    let bindings =
                        [Binding::read("state", &page.buffer), Binding::write("rings", &rings.buffer)];
                    batch.for_each(tracks.len(), &bindings, |index| {
                        let word = |value: usize| Word::param(value as u32);
                        let track = index + word(tracks.start);
                        let position =
                            page.row("state", track * word(every) - word(page.first)).get(POSITION);
                        rings.row("rings", track * word(ring) + word(place)).set(WAYPOINT, position);
                    });
                }
                batch.submit();
            }
        }
    }

    /// The trails at the time `now`, counted in steps of `dt` seconds, for a pool with no particle beyond `slots`.
    pub fn view(&self, look: Option<Trail>, slots: usize, now: f64, dt: f64) -> Option<Trails<'_>> {
        let look = look.filter(|look| shape(look) == self.shape)?;
        let [every, ring] = self.shape;
        Some(Trails {
            look,
            waypoints: &self.waypoints,
            tracks: slots.div_ceil(every).min(self.waypoints.len() / ring),
            taken: self
                .taken
                .iter()
                .map(|(place, step)| (*place, ((now - f64::from(*step)) * dt) as f32))
                .collect(),
        })
    }

    /// The registers hold the shape, the number of waypoints, and then each of `taken` with its place in the high half.
    pub fn save(&self) -> Pending<State> {
        let sizes = [self.shape[0], self.shape[1], self.waypoints.len()].map(|size| size as u64);
        let taken = self.taken.iter().map(|(place, step)| u64::from(*place) << 32 | u64::from(*step));
        let registers = sizes.into_iter().chain(taken).collect();
        self.waypoints.read(self.tracks * self.shape[1]).map(|columns| State { columns, registers })
    }

    pub fn restore(backend: &Backend, State { columns, registers }: &State) -> Result<Self> {
        let [every, ring, room] = [0, 1, 2].map(|index| registers[index] as usize);
        let mut waypoints = HostColumns::new(WAYPOINTS, room)?;
        for column in 0..WAYPOINTS.words() {
            waypoints.column_mut(column)[..columns.len()].copy_from_slice(columns.column(column));
        }
        Ok(Self {
            shape: [every, ring],
            waypoints: backend.upload(waypoints)?,
            tracks: columns.len() / ring,
            taken: registers[3..].iter().map(|bits| ((bits >> 32) as u32, *bits as u32)).collect(),
        })
    }
}

fn shape(trail: &Trail) -> [usize; 2] {
    [trail.every as usize, trail.segments as usize]
}
