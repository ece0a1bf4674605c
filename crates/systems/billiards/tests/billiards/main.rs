//! The physics against another simulator, closed forms, measurements and its own invariants.

mod batch;
mod closed_forms;
mod hard_cases;
mod invariants;
mod measurements;
mod reference;
mod support;
mod turning;
