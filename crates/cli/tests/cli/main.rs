//! The `teem` command, run as a user runs it.

mod check;
mod desk;
mod refusals;
mod render;
mod run;
#[cfg(unix)]
mod stopping;
