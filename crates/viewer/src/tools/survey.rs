//! Where the cloths' vertices are, for the tools that pick one.
//!
//! A click must be answered in its own frame. A desktop waits for the GPU's copy. A browser cannot, so there
//! the copy is fetched over and over while such a tool is in hand, and a click picks from the latest.

use glam::DVec3;
use teem::{Backend, Elements, Pending};

use super::Stage;
use crate::platform::IS_BROWSER;

/// A vertex of a cloth, where it was when the button went down.
pub struct Vertex {
    pub cloth: String,
    pub id: u64,
    pub place: DVec3,
}

#[derive(Default)]
pub struct Survey {
    /// By the cloth's name.
    latest: Vec<(String, Elements)>,
    arriving: Vec<(String, Pending<Elements>)>,
    /// The timeline's, when they were last asked for.
    revision: Option<u64>,
}

impl Survey {
    /// Call it once a frame.
    pub fn keep_up(&mut self, stage: &mut Stage) {
        if can_wait(stage) {
            return;
        }
        self.arriving.retain_mut(|(cloth, pending)| {
            let Some(elements) = pending.poll() else { return true };
            self.latest.retain(|(known, _)| known != cloth);
            self.latest.extend(elements.ok().map(|elements| (cloth.clone(), elements)));
            false
        });
        let revision = Some(stage.session.timeline.revision());
        if self.arriving.is_empty() && self.revision != revision {
            (self.arriving, self.revision) = (ask(stage), revision);
        }
    }

    pub fn vertices(&mut self, stage: &mut Stage) -> Vec<Vertex> {
        if can_wait(stage) {
            let asked = ask(stage);
            let arrived = |(cloth, pending): (String, Pending<_>)| {
                Some((cloth, stage.session.notices.report(pending.wait())?))
            };
            self.latest = asked.into_iter().filter_map(arrived).collect();
        }
        let cloths = &stage.session.scene().spec().systems.cloth;
        let mut vertices = Vec::new();
        for (cloth, elements) in self.latest.iter().filter(|(cloth, _)| cloths.contains_key(cloth)) {
            vertices.extend(elements.iter().map(|element| Vertex {
                cloth: cloth.clone(),
                id: element.id,
                place: element.position.into(),
            }));
        }
        vertices
    }
}

fn can_wait(stage: &Stage) -> bool {
    !IS_BROWSER || stage.session.timeline.simulation().backend() == Backend::Cpu
}

fn ask(stage: &mut Stage) -> Vec<(String, Pending<Elements>)> {
    let names: Vec<String> = stage.session.scene().spec().systems.cloth.keys().cloned().collect();
    let simulation = stage.session.timeline.simulation_to_draw();
    names.into_iter().map(|cloth| (cloth.clone(), simulation.elements(&cloth))).collect()
}
