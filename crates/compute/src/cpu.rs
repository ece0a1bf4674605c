//! The CPU backend's resources: an instruction set and threads.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use rayon::prelude::*;

use crate::ComputeError;
use crate::lane::{HostLane, simd};

/// An instruction set. All give the same results, bit for bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// One element at a time.
    Scalar,
    /// SSE 4.2: four at a time on x86.
    Sse,
    /// AVX2: eight at a time on x86.
    Avx2,
    /// AVX-512: sixteen at a time on x86.
    Avx512,
    /// NEON: four at a time on Arm.
    Neon,
    /// WebAssembly SIMD: four at a time.
    Wasm,
}

impl Simd {
    const NAMES: [(Self, &str); 6] = [
        (Self::Scalar, "scalar"),
        (Self::Sse, "sse"),
        (Self::Avx2, "avx2"),
        (Self::Avx512, "avx512"),
        (Self::Neon, "neon"),
        (Self::Wasm, "wasm"),
    ];

    /// The instruction sets that this machine has, the fastest last.
    pub fn available() -> Vec<Self> {
        Self::NAMES.into_iter().map(|(level, _)| level).filter(|level| simd::is_supported(*level)).collect()
    }

    /// Runs a task on this thread with these instructions, on the very lane that they name.
    #[doc(hidden)]
    #[inline(always)]
    pub fn run_on_lane<T: Task>(self, task: T) -> T::Output {
        simd::run(self, task)
    }

    /// Runs a task that works on any lane. WebAssembly that has SIMD always uses that, which spares its download a
    /// scalar copy of every kernel.
    #[doc(hidden)]
    #[inline(always)]
    pub fn run<T: Task>(self, task: T) -> T::Output {
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        return simd::run_on_wasm(task);
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        simd::run(self, task)
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(Self::NAMES[*self as usize].1)
    }
}

impl FromStr for Simd {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::NAMES.into_iter().find(|(_, name)| text.eq_ignore_ascii_case(name));
        found.map(|(level, _)| level).ok_or_else(|| {
            format!("`{text}` is no SIMD level; use one of {}", Self::NAMES.map(|(_, name)| name).join(", "))
        })
    }
}

/// A loop over elements that can be compiled for any instruction set.
pub trait Task {
    /// The loop's result.
    type Output;

    /// The loop. Mark it `#[inline(always)]`.
    fn run<L: HostLane>(self) -> Self::Output;
}

/// An instruction set and a number of threads. Clones share the threads.
#[derive(Clone)]
pub struct Cpu {
    simd: Simd,
    /// None when the calling thread does all the work, as it must in a browser.
    pool: Option<Arc<rayon::ThreadPool>>,
}

impl Cpu {
    /// More threads than any one machine has cores.
    pub const MAX_THREADS: usize = 1024;

    /// By default, the fastest instruction set and every core.
    pub fn new(simd: Option<Simd>, threads: Option<usize>) -> Result<Self, ComputeError> {
        let available = Simd::available();
        let simd = simd.or(available.last().copied()).unwrap_or(Simd::Scalar);
        if !available.contains(&simd) {
            let names: Vec<_> = available.iter().map(Simd::to_string).collect();
            return Err(ComputeError::UnsupportedSimd { wanted: simd, available: names.join(", ") });
        }
        let pool =
            match threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from)) {
                1 => None,
                threads @ 2..=Self::MAX_THREADS => {
                    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
                    Some(Arc::new(builder.build().map_err(|error| ComputeError::Threads(error.to_string()))?))
                }
                threads => return Err(ComputeError::ThreadCount(threads)),
            };
        Ok(Self { simd, pool })
    }

    pub(crate) fn on_one_thread(&self) -> Self {
        Self { simd: self.simd, pool: None }
    }

    /// The instruction set.
    pub fn simd(&self) -> Simd {
        self.simd
    }

    /// The number of threads.
    pub fn threads(&self) -> usize {
        self.pool.as_ref().map_or(1, |pool| pool.current_num_threads())
    }

    /// Runs `work` on one of the threads. They then stay awake between the loops that it starts,
    /// where waking them for each would cost as much as a small step.
    pub fn keep_awake<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Applies `work` to the items in parallel, and returns the results in the items' order.
    pub fn map<T: Send, R: Send>(&self, items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
        match &self.pool {
            Some(pool) if items.len() > 1 => {
                pool.install(|| items.into_par_iter().with_max_len(1).map(work).collect())
            }
            _ => items.into_iter().map(work).collect(),
        }
    }

    /// Runs the tasks in parallel, and returns their results in order.
    pub fn run_all<T: Task<Output: Send> + Send>(&self, tasks: Vec<T>) -> Vec<T::Output> {
        self.map(tasks, |task| self.simd.run(task))
    }
}
