//! Internal to Teem: views and pictures to files.
