//! The order in which systems step. One that receives another's events comes after it; the others keep the scene's order.

use teem_core::{Error, Result, text};

use crate::systems::SystemEntry;

/// One system's part in a step. The numbers count the scene's systems.
#[derive(Clone, Copy)]
pub(crate) struct ScheduledSystem {
    pub system: usize,
    /// The system whose events it receives.
    pub source: Option<usize>,
    pub has_listener: bool,
}

/// Refuses a source that is not there, and a ring of them.
pub(crate) fn step_order(entries: &[Box<dyn SystemEntry + '_>]) -> Result<Vec<ScheduledSystem>> {
    let refuse = |entry: &dyn SystemEntry, cause: String, remedy: String| {
        let path = [&[entry.kind(), entry.name()], entry.source_key()].concat();
        path.iter().rev().fold(Error::input(cause, remedy), Error::under)
    };
    let find = |entry: &dyn SystemEntry, name: &str| {
        let names: Vec<_> = entries.iter().map(|other| other.name()).collect();
        match names.iter().position(|known| *known == name) {
            None => {
                Err(refuse(entry, format!("the scene has no system `{name}`"), text::suggest(name, &names)))
            }
            Some(index) if !entries[index].has_events() && entry.pulse().is_none() => {
                let cause = format!("nothing in a {} dies or tells of contacts", entries[index].kind());
                Err(refuse(entry, cause, "set `on` to \"pulse\"".to_owned()))
            }
            Some(index) => Ok(index),
        }
    };
    let sources = entries.iter().map(|entry| entry.source().map(|name| find(&**entry, name)).transpose());
    let sources: Vec<Option<usize>> = sources.collect::<Result<_>>()?;

    let mut order = Vec::new();
    for (system, source) in sources.iter().copied().enumerate() {
        let ancestors =
            std::iter::successors(source, |earlier| sources[*earlier]).take(sources.len()).count();
        if ancestors == sources.len() {
            let remedy = "give each generation a system of its own".to_owned();
            return Err(refuse(&*entries[system], "the triggers lead round in a ring".to_owned(), remedy));
        }
        order.push((
            ancestors,
            ScheduledSystem { system, source, has_listener: sources.contains(&Some(system)) },
        ));
    }
    order.sort_by_key(|(ancestors, _)| *ancestors);
    Ok(order.into_iter().map(|(_, scheduled)| scheduled).collect())
}
