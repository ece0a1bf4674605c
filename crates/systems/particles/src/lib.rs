//! Internal to Teem: the particle system. It makes no compatibility promise; depend on the `teem` crate.
//!
//! After Sims, "Particle Animation and Rendering Using Data Parallel Computation" (1990). Particles live
//! in a pool of slots. In each step:
//!
//! 1. `schedule` works out on the host how many are born, and when, unless a `trigger` decides;
//! 2. the lowest slots that were free when the step began take them, and `birth` fills those in;
//! 3. `life` moves every particle, the newborn for their part of the step, and retires those that die.
//!    Beside the world's forces, `gather` draws them to a `surface` and `hand` to the pointer;
//! 4. `rest` releases those that have been waiting on their emitter.
//!
//! `birth`, `life` and `look` are lane code. The loop around them exists twice: `pool_cpu.rs`, and
//! `pool_gpu.rs` with `pool.wgsl`.

mod birth;
mod gather;
mod hand;
mod life;
mod look;
mod orders;
mod pool_cpu;
#[cfg(feature = "gpu")]
mod pool_gpu;
mod rest;
mod schedule;
mod spec;
mod state;
mod surface;
mod system;
mod trigger;
#[cfg(feature = "gpu")]
mod trigger_gpu;

pub use spec::{EmitterShape, EmitterSpec, ParticlesSpec};
pub use surface::SurfaceSpec;
pub use system::Particles;
