//! Internal to Teem: the window.
