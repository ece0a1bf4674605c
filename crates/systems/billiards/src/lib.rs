//! Internal to Teem: billiards. It makes no compatibility promise; depend on the `teem` crate.
