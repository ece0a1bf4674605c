//! What has become of each person in a crowd.

use teem_crowd::{OutcomeClassifier, PersonResult, Site};

use super::Simulation;
use crate::{Error, Pending};

impl Simulation {
    /// Everyone's result after the last step, in order of id. `site` is that crowd's.
    #[doc(hidden)]
    pub fn crowd_results(&self, crowd: &str, site: &Site) -> Pending<Vec<PersonResult>> {
        let (Ok(index), Some(spec)) = (self.find(crowd), self.spec.systems.crowd.get(crowd)) else {
            return Pending::ready(Err(Error::input(
                format!("the scene has no crowd `{crowd}`"),
                "name one",
            )));
        };
        let (classifier, site) = (
            OutcomeClassifier::new(
                spec,
                site,
                self.worlds.origin_of(index),
                self.dt,
                self.steps - self.systems[index].start(),
            ),
            site.clone(),
        );
        self.systems[index].state().map(move |state| classifier.crowd_results(&site, &state))
    }
}
