//! Looking up the names that a scene gives to floors, goals, exits and groups.

use teem_core::text::suggest;
use teem_core::{Error, Result};

/// The index of a name among the `known` names of some kind of thing, or an error that suggests one.
pub(crate) fn index_of_name<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> Result<usize> {
    let known: Vec<&str> = known.collect();
    known.iter().position(|known| *known == name).ok_or_else(|| {
        let remedy = if known.is_empty() { format!("add it under `{what}s`") } else { suggest(name, &known) };
        Error::input(format!("there is no {what} `{name}`"), remedy)
    })
}
