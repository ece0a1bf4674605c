//! Internal to Teem: crowd measurements and reports. It makes no compatibility promise; depend on the
//! `teem` crate.
//!
//! A [`Study`] observes runs of one crowd and keeps only its figures, so its memory does not grow with their
//! length. [`page`] writes studies up as one HTML file.

pub mod chart;
mod density;
pub mod figures;
mod level;
mod map;
mod page;
mod sketch;
mod study;

pub use page::{Input, Provenance, page};
pub use sketch::{sketch_layers, sketch_plan, sketch_site};
pub use study::{Run, Study};
