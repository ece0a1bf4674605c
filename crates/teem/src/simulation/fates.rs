//! What has become of each person in a crowd.

use teem_crowd::{Fate, Judge, Site};

use super::Simulation;
use crate::{Error, Pending};

impl Simulation {
    /// Everyone's fate after the last step, in order of id. `site` is that crowd's.
    #[doc(hidden)]
    pub fn fates(&self, crowd: &str, site: &Site) -> Pending<Vec<Fate>> {
        let (Ok(index), Some(spec)) = (self.find(crowd), self.spec.systems.crowd.get(crowd)) else {
            return Pending::ready(Err(Error::input(
                format!("the scene has no crowd `{crowd}`"),
                "name one",
            )));
        };
        let (judge, site) = (
            Judge::new(
                spec,
                site,
                self.worlds.origin_of(index),
                self.dt,
                self.steps - self.systems[index].start(),
            ),
            site.clone(),
        );
        self.systems[index].state().map(move |state| judge.fates(&site, &state))
    }
}
