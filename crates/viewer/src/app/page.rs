//! What a browser's tab needs of the window.

use teem::{Command, Result};

use super::Viewer;
use crate::action::Action;
use crate::files::Exit;
use crate::inspector::to_toml;
use crate::platform::ImportedFile;
use crate::session::Session;

impl Viewer {
    pub(crate) fn session_mut(&mut self) -> &mut Session {
        &mut self.session
    }

    /// Takes the requested actions that only the page can perform.
    pub(crate) fn take_page_actions(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.page_actions)
    }

    /// Gives the inspector the file that it waits for, and returns whether that is among these.
    pub(crate) fn offer_to_inspector(&mut self, names: &[String]) -> bool {
        let name = names.iter().find(|name| self.inspector.awaits(name));
        name.map(|name| self.inspector.receive_file(name.clone(), &mut self.session)).is_some()
    }

    /// Applies a file that the user dropped or picked. One that is not valid changes nothing.
    pub(crate) fn apply_import(&mut self, imported: ImportedFile) -> Result<()> {
        match imported {
            ImportedFile::Scene(scene) => scene.check().map(|_| self.files.leave(Exit::To(scene))),
            ImportedFile::Mesh(name) => {
                self.target_loader.begin(&name, &self.session, self.viewport.projection())
            }
            ImportedFile::Sound(name) => {
                let mut commands = vec![Command::set("sound.file", to_toml(&name.as_str().into()))];
                if self.session.scene().values()["sound"].get("start").is_some() {
                    commands.push(Command::remove("sound.start"));
                }
                if self.session.edit(commands) {
                    self.session.notices.info(format!("Playing {name}"));
                }
                Ok(())
            }
        }
    }
}
