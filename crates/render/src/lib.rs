//! Internal to Teem: views to pixels. It makes no compatibility promise; depend on the `teem` crate.

mod spec;

pub use spec::CameraSpec;
