//! Internal to Teem: crowd measurements and reports. It makes no compatibility promise; depend on the `teem` crate.
