//! Internal to Teem: sound in and out. It makes no compatibility promise; depend on the `teem` crate.
