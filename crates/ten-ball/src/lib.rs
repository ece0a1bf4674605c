//! Internal to Teem: the rules of ten-ball and its computer player. It makes no compatibility promise; depend on the `teem` crate.
