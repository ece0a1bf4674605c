//! Internal to Teem: crowds. It makes no compatibility promise; depend on the `teem` crate.
