//! How a simulation is run, as opposed to what it simulates.

use std::sync::Arc;

#[cfg(feature = "gpu")]
use teem_compute::gpu::Gpu;
use teem_compute::lane::{ErasedField, Field};
use teem_compute::{Cpu, Simd};
use teem_core::{Error, Result, Workload};

use super::cost;

/// Where a simulation runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// A hardware GPU if there is one, the scene is large enough to gain from it, and it can hold the scene. Otherwise
    /// the CPU.
    #[default]
    Auto,
    /// SIMD and threads. It needs no graphics driver.
    Cpu,
    /// Any GPU adapter, a software one included. If there is none, that is an error.
    Gpu,
}

impl std::fmt::Display for Backend {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(["auto", "cpu", "gpu"][*self as usize])
    }
}

impl std::str::FromStr for Backend {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = [Self::Auto, Self::Cpu, Self::Gpu]
            .into_iter()
            .find(|backend| text.eq_ignore_ascii_case(&backend.to_string()));
        found.ok_or_else(|| {
            Error::input(format!("there is no backend `{text}`"), "use `auto`, `cpu` or `gpu`")
        })
    }
}

/// How a [`Simulation`](crate::Simulation) is run.
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(super) backend: Backend,
    threads: Option<usize>,
    simd: Option<Simd>,
    #[cfg(feature = "gpu")]
    gpu: Option<Gpu>,
    pub(super) forces: Vec<Arc<dyn ErasedField>>,
    pub(super) record_events: bool,
    pub(super) record_history: bool,
}

impl Options {
    /// Where to run.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// The CPU backend's threads. The default is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The CPU backend's instruction set. The default is the fastest.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd: Some(simd), ..self }
    }

    /// The device for the GPU backend, in place of one that Teem opens.
    #[cfg(feature = "gpu")]
    pub fn gpu(self, gpu: Gpu) -> Self {
        Self { gpu: Some(gpu), ..self }
    }

    /// Adds a force of the program's own to the scene's. See [`custom`](crate::custom).
    pub fn force(mut self, force: impl Field) -> Self {
        self.forces.push(Arc::new(force));
        self
    }

    /// Makes each step record its [`events`](crate::Simulation::events), at some cost in time and memory.
    pub fn record_events(self) -> Self {
        Self { record_events: true, ..self }
    }

    /// Keeps each command in the [`history`](crate::Simulation::history), which then grows without limit.
    pub fn record_history(self) -> Self {
        Self { record_history: true, ..self }
    }

    pub(super) fn open_backend(&self, systems: &[Workload]) -> Result<teem_compute::Backend> {
        // Made first in any case, so that bad CPU options are refused on every machine alike.
        let cpu = Cpu::new(self.simd, self.threads)?;
        let favors_gpu = |is_discrete| cost::favors_gpu(systems, cpu.threads(), is_discrete);
        let gpu = match self.backend {
            Backend::Gpu => self.open_gpu(|_, _| true)?,
            // Opening a device takes time, which is spared if even a discrete card would be slower.
            Backend::Auto if favors_gpu(true) => self
                .open_gpu(|is_software, is_discrete| !is_software && favors_gpu(is_discrete))
                .unwrap_or(None),
            Backend::Auto | Backend::Cpu => None,
        };
        Ok(gpu.unwrap_or(teem_compute::Backend::Cpu(cpu)))
    }

    /// `accepts` is told whether the adapter is software, and whether it is a discrete card.
    #[cfg(feature = "gpu")]
    fn open_gpu(&self, accepts: impl Fn(bool, bool) -> bool) -> Result<Option<teem_compute::Backend>> {
        let gpu = match &self.gpu {
            Some(gpu) => gpu.clone(),
            None if cfg!(target_family = "wasm") => {
                return Err(Error::failure("a browser's GPU must be given in the options"));
            }
            None => Gpu::open()?,
        };
        Ok(accepts(gpu.is_software(), gpu.is_discrete())
            .then(|| teem_compute::Backend::Gpu(gpu.with_own_recorder())))
    }

    #[cfg(not(feature = "gpu"))]
    fn open_gpu(&self, _accepts: impl Fn(bool, bool) -> bool) -> Result<Option<teem_compute::Backend>> {
        Err(Error::failure("this build of Teem has no GPU backend").with_remedy("turn on its `gpu` feature"))
    }
}
