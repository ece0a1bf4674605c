//! Sets the target mesh that particles gather on.
//!
//! The mesh is read and sampled in the background, into the scene's asset cache. The edit is made only then, and
//! finds it there, so no frame waits.

use std::path::Path;
use std::time::Duration;

use eframe::egui;
use serde_json::{Value, json};
use teem::assets::FileKind;
use teem::schema::key_path;
use teem::{Command, Error, Result};

use crate::inspector::to_toml;
use crate::platform::BackgroundTask;
use crate::session::Session;
use crate::viewport::{Projection, round_to};

/// How often to check whether the mesh is ready.
const POLL_PERIOD: Duration = Duration::from_millis(30);

/// The share of the view's height that a first target fills.
const FILL: f64 = 0.6;

#[derive(Default)]
pub struct MeshTargetLoader {
    waiting: Option<(BackgroundTask, Vec<Command>)>,
}

impl MeshTargetLoader {
    /// Whether particles can gather on this file.
    pub fn accepts(file: &Path) -> bool {
        matches!(FileKind::of(&file.to_string_lossy()), Some(FileKind::Model | FileKind::Logo))
    }

    pub fn begin_file(&mut self, file: &Path, session: &Session, projection: &Projection) -> Result<()> {
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        self.begin(&file.to_string_lossy(), session, projection)
    }

    /// Starts loading a model. The new mesh takes the place and the size of the last, or else fills the view.
    pub fn begin(&mut self, model: &str, session: &Session, projection: &Projection) -> Result<()> {
        let (path, target) = target(session).ok_or_else(|| {
            Error::input("the scene has no particles to gather on a mesh", "add an emitter from the Add menu")
        })?;
        let size = FILL * f64::from(projection.rect.height()) * projection.scale_at(projection.camera.target);
        let fresh = [
            ("size", json!(round_to(size, size / 100.0))),
            ("position", json!(projection.round(projection.camera.target).to_array())),
        ];
        let is_fitted = target.get("size").or(target.get("height")).is_some();
        let set = |(key, value): (&str, Value)| Command::set(format!("{path}.{key}"), to_toml(&value));
        let of_last_model =
            ["clip", "up", "scale", "rotation"].into_iter().filter(|key| target.get(key).is_some());
        let commands: Vec<_> = [("model", json!(model))]
            .into_iter()
            .chain(fresh.into_iter().filter(|_| !is_fitted))
            .map(set)
            .chain(of_last_model.map(|key| Command::remove(format!("{path}.{key}"))))
            .collect();

        let mut scene = session.scene().clone();
        scene.edit(&commands)?;
        self.waiting = Some((BackgroundTask::start(move || scene.check().map(drop))?, commands));
        Ok(())
    }

    /// Removes the target, so that the particles scatter.
    pub fn clear(&mut self, session: &mut Session) {
        self.waiting = None;
        if let Some((path, _)) = target(session).filter(|(_, target)| target.is_object()) {
            session.edit(vec![Command::remove(path)]);
        }
    }

    /// Makes the edit once its mesh is ready. It waits for a drag to end, so that it is undone on its own.
    pub fn update(&mut self, context: &egui::Context, session: &mut Session) -> Result<()> {
        let Some((task, _)) = &self.waiting else { return Ok(()) };
        context.request_repaint_after(POLL_PERIOD);
        let is_dragging = context.input(|input| input.pointer.any_down());
        let outcome = if is_dragging { None } else { task.poll() };
        let Some((outcome, (_, commands))) =
            outcome.and_then(|outcome| Some((outcome, self.waiting.take()?)))
        else {
            return Ok(());
        };
        outcome.map(|()| _ = session.edit(commands))
    }
}

/// The path and the table of the target that is meant: that of the selected particles, or else of the first
/// that have one, or else of the first.
fn target(session: &Session) -> Option<(String, &Value)> {
    let systems = session.scene().values()["particles"].as_object()?;
    let is_selected =
        |name: &str| session.selection.as_deref().is_some_and(|keys| keys == ["particles", name]);
    let (name, system) =
        systems.iter().min_by_key(|(name, system)| (!is_selected(name), !system["target"].is_object()))?;
    Some((key_path(&["particles", name, "target"]), &system["target"]))
}
