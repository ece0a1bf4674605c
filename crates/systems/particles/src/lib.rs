//! Internal to Teem: the particle system. It makes no compatibility promise; depend on the `teem` crate.
//!
//! After Sims, "Particle Animation and Rendering Using Data Parallel Computation" (1990). Particles live
//! in a pool of slots. In each step:
//!
//! 1. `schedule` works out on the host how many are born, and when;
//! 2. the lowest slots that were free when the step began take them, and `birth` fills those in;
//! 3. `life` moves every particle, the newborn for their part of the step, and retires those that die.
//!
//! `birth`, `life` and `look` are lane code. The loop around them exists twice: `pool_cpu.rs`, and
//! `pool_gpu.rs` with `pool.wgsl`.

mod birth;
mod life;
mod look;
mod pool_cpu;
#[cfg(feature = "gpu")]
mod pool_gpu;
mod schedule;
mod spec;
mod state;
mod system;

pub use spec::{EmitterShape, EmitterSpec, ParticlesSpec};
pub use system::Particles;
