//! Forces of a program's own, which run as SIMD on the CPU and as a shader on a GPU.
//!
//! ```
//! use teem::custom::{Float, Force, Lane, Vec3};
//! use teem::{Backend, Options, Scene, Simulation};
//!
//! /// Pulls everything back toward the origin.
//! struct Spring {
//!     stiffness: f32,
//! }
//!
//! impl Force for Spring {
//!     #[inline(always)]
//!     fn at<L: Lane>(&self, position: Vec3<L>, _velocity: Vec3<L>, _time: Float<L>) -> Vec3<L> {
//!         position * Float::param(-self.stiffness)
//!     }
//! }
//!
//! let options = Options::default().backend(Backend::Cpu).force(Spring { stiffness: 4.0 });
//! Simulation::new(Scene::load("fountain")?, options)?.step(10)?;
//! # Ok::<(), teem::Error>(())
//! ```
//!
//! A force gives an acceleration in m/s². It sees many elements at once, so it cannot branch on them:
//! compare, and [`select`](Mask::select). Mark it `#[inline(always)]` and build it optimized, or it
//! will be many times slower. Positions are measured from [`Simulation::origin`](crate::Simulation::origin).

pub use teem_compute::lane::{Field as Force, Float, Lane, Mask, Vec3};
