//! The choice between CPU and GPU, and what both can do for any kernel.

use crate::columns::{BLOCK, Columns, HostColumns, InputRow, Layout, RandomAccess, Span, Write};
#[cfg(feature = "gpu")]
use crate::gpu::{DeviceColumns, Gpu};
use crate::lane::{HostLane, Lane, Word};
use crate::{Cpu, Pending, Simd, Task};

/// Why work could not run.
#[derive(Clone, Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum ComputeError {
    #[error("this processor has no {wanted}; it has {available}")]
    UnsupportedSimd { wanted: Simd, available: String },
    #[error("cannot run on {0} threads; use 1 to {max}", max = Cpu::MAX_THREADS)]
    ThreadCount(usize),
    #[error("cannot start threads: {0}")]
    Threads(String),
    #[error("cannot allocate {} MB of memory", .0.div_ceil(1_000_000))]
    OutOfMemory(u64),
    #[error("a GPU can find the neighbors of at most {0} elements")]
    TooManyForGpu(usize),
    #[error(
        "the maps, meshes and coupled elements that one system meets take {} MiB, and this GPU binds {} MiB at once",
        .bytes.div_ceil(1 << 20),
        .limit >> 20
    )]
    TablesTooLargeForGpu { bytes: u64, limit: u64 },
    #[error("the forces and colliders have more parameters than a shader can take")]
    TooManyValuesForGpu,
    #[error("no GPU adapter was found: {0}")]
    NoAdapter(String),
    #[error("the GPU failed: {0}")]
    Device(String),
    #[error("the result is not there to wait for: it was taken already, or this platform cannot block")]
    NotReady,
}

/// Computes each element of one set of columns from others.
pub trait MapKernel: Sync {
    /// Whether the CPU runs it on [wide lanes](HostLane::Wide). That suits a long chain of operations with few branches.
    const IS_WIDE: bool = false;

    /// The elements that a thread takes at a time: a multiple of the widest vector. A costly kernel takes fewer.
    const GRAIN: usize = BLOCK;

    /// The work for the elements numbered `slot`. Mark it `#[inline(always)]`.
    fn run<L: Lane>(&self, slot: Word<L>, inputs: &[impl RandomAccess<L>], output: &mut impl Write<L>);
}

/// Where kernels run and columns live.
#[derive(Clone)]
pub enum Backend {
    /// SIMD and threads.
    Cpu(Cpu),
    /// Compute shaders.
    #[cfg(feature = "gpu")]
    Gpu(Gpu),
}

impl Backend {
    /// Columns for `len` elements, all zero.
    pub fn columns(&self, layout: Layout, len: usize) -> Result<Columns, ComputeError> {
        match self {
            Self::Cpu(_) => HostColumns::new(layout, len).map(Columns::Host),
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => DeviceColumns::new(gpu, layout, len).map(Columns::Device),
        }
    }

    /// The columns in `place`, which are made when they are first needed.
    pub fn columns_on_demand<'a>(
        &self,
        place: &'a mut Option<Columns>,
        layout: Layout,
        len: usize,
    ) -> Result<&'a mut Columns, ComputeError> {
        Ok(match place {
            Some(columns) => columns,
            None => place.insert(self.columns(layout, len)?),
        })
    }

    /// Like [`columns_on_demand`](Self::columns_on_demand), for a pool of which the first `used` elements are in use.
    /// On the CPU the others take no memory.
    pub fn sparse_columns_on_demand<'a>(
        &self,
        place: &'a mut Option<Columns>,
        layout: Layout,
        (used, len): (usize, usize),
    ) -> Result<&'a mut Columns, ComputeError> {
        if self.cpu().is_none() {
            return self.columns_on_demand(place, layout, len);
        }
        let columns = match place {
            Some(columns) => columns,
            None => place.insert(Columns::Host(HostColumns::sparse(layout, len)?)),
        };
        columns.host_mut().expect_use(used);
        Ok(columns)
    }

    /// Gives columns at least so many words each. The new ones are zero.
    pub fn widen(&self, columns: &mut Columns, words: usize) -> Result<(), ComputeError> {
        if columns.layout().words() >= words {
            return Ok(());
        }
        *columns = match &*columns {
            Columns::Host(host) => Columns::Host(host.copy_as(Layout::of_words(words), host.len())?),
            #[cfg(feature = "gpu")]
            Columns::Device(narrow) => {
                use crate::columns::Read;

                let wide = DeviceColumns::new(narrow.gpu(), Layout::of_words(words), narrow.len())?;
                narrow.gpu().for_each_row(narrow.len(), &[narrow], &[&wide], |_, from, to| {
                    (0..narrow.layout().words())
                        .for_each(|column| to[0].set_word(column, from[0].word(column)));
                });
                Columns::Device(wide)
            }
        };
        Ok(())
    }

    /// Moves columns to where this backend works on them.
    pub fn upload(&self, host: HostColumns) -> Result<Columns, ComputeError> {
        match self {
            Self::Cpu(_) => Ok(Columns::Host(host)),
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => DeviceColumns::from_host(gpu, &host).map(Columns::Device),
        }
    }

    /// Returns this backend restricted to the calling thread, for loops that are too short to share.
    pub fn on_one_thread(&self) -> Self {
        self.cpu().map_or_else(|| self.clone(), |cpu| Self::Cpu(cpu.on_one_thread()))
    }

    /// Runs `kernel` on the first `len` elements, and perhaps on the rest of their last vector. There
    /// may be up to six inputs, and all the columns must come from this backend.
    pub fn map<K: MapKernel>(&self, kernel: &K, len: usize, inputs: &[&Columns], output: &mut Columns) {
        match self {
            Self::Cpu(cpu) => {
                let inputs: Vec<_> = inputs.iter().map(|columns| columns.host()).collect();
                let spans = output.host_mut().spans(K::GRAIN).take(len.div_ceil(K::GRAIN));
                cpu.run_all(spans.map(|output| MapTask { kernel, len, inputs: &inputs, output }).collect());
            }
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => {
                let inputs: Vec<_> = inputs.iter().map(|columns| columns.device()).collect();
                gpu.for_each_row(len, &inputs, &[output.device()], |slot, inputs, outputs| {
                    kernel.run(slot, inputs, &mut outputs[0]);
                });
            }
        }
    }

    /// Makes one submit of a GPU's work from now until the result is dropped. A readback cuts it in two.
    pub fn defer_submits(&self) -> DeferredSubmits {
        match self {
            Self::Cpu(_) => DeferredSubmits(None),
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => {
                gpu.defer_submits();
                DeferredSubmits(Some(self.clone()))
            }
        }
    }

    /// The CPU's resources, if that is where it runs.
    pub fn cpu(&self) -> Option<&Cpu> {
        match self {
            Self::Cpu(cpu) => Some(cpu),
            #[cfg(feature = "gpu")]
            Self::Gpu(_) => None,
        }
    }

    /// The first failure that the device has reported, if any.
    pub fn check(&self) -> Result<(), ComputeError> {
        match self {
            Self::Cpu(_) => Ok(()),
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => gpu.check(),
        }
    }

    /// The most bytes of tables that one of a GPU's kernels reads at present. It is zero on the CPU, which copies none.
    pub fn largest_tables(&self) -> u64 {
        match self {
            Self::Cpu(_) => 0,
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => gpu.largest_tables(),
        }
    }

    /// Returns a result that arrives when all the work submitted so far is done.
    pub fn finished(&self) -> Pending<()> {
        match self {
            Self::Cpu(_) => Pending::ready(Ok(())),
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => gpu.finished(),
        }
    }
}

/// See [`Backend::defer_submits`].
#[must_use = "the work is submitted when this is dropped"]
pub struct DeferredSubmits(Option<Backend>);

impl Drop for DeferredSubmits {
    fn drop(&mut self) {
        match &self.0 {
            #[cfg(feature = "gpu")]
            Some(Backend::Gpu(gpu)) => gpu.end_deferral(),
            Some(Backend::Cpu(_)) | None => {}
        }
    }
}

struct MapTask<'a, K> {
    kernel: &'a K,
    len: usize,
    inputs: &'a [&'a HostColumns],
    output: Span<'a>,
}

impl<K: MapKernel> Task for MapTask<'_, K> {
    type Output = ();

    #[inline(always)]
    fn run<L: HostLane>(self) {
        if K::IS_WIDE { self.map::<L::Wide>() } else { self.map::<L>() }
    }
}

impl<K: MapKernel> MapTask<'_, K> {
    #[inline(always)]
    fn map<L: HostLane>(mut self) {
        let first = self.output.first();
        let mut inputs: Vec<_> = self.inputs.iter().map(|columns| InputRow::new(columns)).collect();
        for offset in (0..self.output.len().min(self.len - first)).step_by(L::WIDTH) {
            for input in &mut inputs {
                input.slot = first + offset;
            }
            self.kernel.run(L::count_from((first + offset) as u32), &inputs, &mut self.output.at(offset));
        }
    }
}
