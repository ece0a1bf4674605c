//! Reads cloth vertices back from the simulation, for the tools that pick one.
//!
//! A click must be answered in its own frame. A desktop waits for the GPU's copy. A browser cannot, so there
//! the copy is fetched over and over while such a tool is in hand, and a click picks from the latest.

use glam::DVec3;
use teem::build::Cloth;
use teem::{Backend, Elements, Pending};

use super::ToolContext;
use crate::platform::IS_BROWSER;

/// A vertex of a cloth, where it was when the button went down.
pub struct Vertex {
    pub cloth: String,
    pub id: u64,
    pub place: DVec3,
}

#[derive(Default)]
pub struct VertexReadback {
    /// The latest vertices of each cloth, with its name.
    latest: Vec<(String, Elements)>,
    pending: Vec<(String, Pending<Elements>)>,
    /// The timeline's revision when the vertices were last requested.
    revision: Option<u64>,
}

impl VertexReadback {
    /// Collects finished readbacks and starts new ones. Call it once a frame.
    pub fn update(&mut self, context: &mut ToolContext) {
        if can_wait(context) {
            return;
        }
        self.pending.retain_mut(|(cloth, pending)| {
            let Some(elements) = pending.poll() else { return true };
            self.latest.retain(|(known, _)| known != cloth);
            self.latest.extend(elements.ok().map(|elements| (cloth.clone(), elements)));
            false
        });
        let revision = Some(context.session.timeline.revision());
        if self.pending.is_empty() && self.revision != revision {
            (self.pending, self.revision) = (request_vertices(context), revision);
        }
    }

    pub fn vertices(&mut self, context: &mut ToolContext) -> Vec<Vertex> {
        if can_wait(context) {
            let asked = request_vertices(context);
            let arrived = |(cloth, pending): (String, Pending<_>)| {
                Some((cloth, context.session.notices.report(pending.wait())?))
            };
            self.latest = asked.into_iter().filter_map(arrived).collect();
        }
        let cloths = &context.session.scene().values()["cloth"];
        let mut vertices = Vec::new();
        for (cloth, elements) in self.latest.iter().filter(|(cloth, _)| cloths.get(cloth).is_some()) {
            vertices.extend(elements.iter().map(|element| Vertex {
                cloth: cloth.clone(),
                id: element.id,
                place: element.position.into(),
            }));
        }
        vertices
    }
}

fn can_wait(context: &ToolContext) -> bool {
    !IS_BROWSER || context.session.timeline.simulation().backend() == Backend::Cpu
}

fn request_vertices(context: &mut ToolContext) -> Vec<(String, Pending<Elements>)> {
    let cloths = Vec::from_iter(context.session.scene().handles::<Cloth>());
    let simulation = context.session.timeline.simulation_to_draw();
    cloths.iter().map(|cloth| (cloth.key().to_owned(), simulation.elements(cloth.key()))).collect()
}
