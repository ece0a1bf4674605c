//! Internal to Teem: where and how per-element physics runs. It makes no compatibility promise;
//! depend on the `teem` crate.
//!
//! Physics is written once against [`lane`] and keeps its state in [`columns`]. A [`Backend`] runs
//! it, as SIMD on the CPU's threads or as a traced shader on a GPU.

mod backend;
pub mod columns;
mod cpu;
#[cfg(feature = "gpu")]
pub mod gpu;
pub mod grid;
pub mod lane;
pub mod noise;
mod pending;
pub mod random;

pub use backend::{Backend, ComputeError, DeferredSubmits, MapKernel};
pub use cpu::{Cpu, Simd, Task};
pub use pending::Pending;
#[cfg(feature = "gpu")]
pub use wgpu;
