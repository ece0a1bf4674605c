//! The estimate by which `auto` picks a backend. Nothing is timed, so a scene gets the same one in every run on a
//! machine.
//!
//! On the CPU a step takes each system's time on one thread, divided by what the threads gain. On a GPU it takes the
//! host's time for one submit and for each dispatch, and that same time on one thread divided by the adapter's gain.

use teem_core::Workload;

/// The host's time for a submit and for one dispatch in it, in nanoseconds, about as measured with dispatches dropped.
const SUBMIT_NANOSECONDS: f64 = 200_000.0;
const DISPATCH_NANOSECONDS: f64 = 20_000.0;

/// How many times as fast as one thread a discrete card is taken to be, and any other GPU. Neither is measured.
const DISCRETE_GAIN: f64 = 40.0;
const INTEGRATED_GAIN: f64 = 8.0;

/// Threads gain their number to this power: 1.7 times for two, as measured, and 8.5 times for sixteen.
const THREAD_EXPONENT: f64 = 0.77;

/// Whether a step of these systems is likely to be quicker on a GPU than on this many threads.
pub(super) fn favors_gpu(systems: &[Workload], threads: usize, is_discrete: bool) -> bool {
    let thread_gain = (threads as f64).powf(THREAD_EXPONENT);
    let gpu_gain = if is_discrete { DISCRETE_GAIN } else { INTEGRATED_GAIN };
    let (mut on_cpu, mut on_gpu) = (0.0, SUBMIT_NANOSECONDS);
    for &Workload { cpu_nanoseconds, is_threaded, dispatches } in systems {
        on_cpu += cpu_nanoseconds / if is_threaded { thread_gain } else { 1.0 };
        on_gpu += cpu_nanoseconds / gpu_gain + DISPATCH_NANOSECONDS * f64::from(dispatches);
    }
    on_gpu < on_cpu
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_gets_large_scenes_unless_the_threads_outdo_it() {
        let flock =
            |birds: f64| [Workload { cpu_nanoseconds: 50.0 * birds, is_threaded: true, dispatches: 12 }];
        assert!(!favors_gpu(&[], 1, true) && !favors_gpu(&flock(1e3), 1, true));
        assert!(favors_gpu(&flock(1e5), 16, true) && favors_gpu(&flock(1e5), 4, false));
        assert!(!favors_gpu(&flock(1e6), 16, false));
    }
}
