//! What a browser's tab needs of the window.

use teem::{Command, Result};

use super::Viewer;
use crate::action::Action;
use crate::files::Exit;
use crate::inspector::to_toml;
use crate::platform::Delivery;
use crate::session::Session;

impl Viewer {
    pub(crate) fn session_mut(&mut self) -> &mut Session {
        &mut self.session
    }

    /// What has been asked for that only the page can do.
    pub(crate) fn take_page_actions(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.for_page)
    }

    /// A file that is not valid changes nothing.
    pub(crate) fn take_delivery(&mut self, delivery: Delivery) -> Result<()> {
        match delivery {
            Delivery::Scene(scene) => scene.check().map(|_| self.files.leave(Exit::To(scene))),
            Delivery::Mesh(name) => self.gatherer.begin(&name, &self.session, self.viewport.lens()),
            Delivery::Tune(name) => {
                let mut commands = vec![Command::set("sound.file", to_toml(&name.as_str().into()))];
                if self.session.scene().values()["sound"].get("start").is_some() {
                    commands.push(Command::remove("sound.start"));
                }
                if self.session.edit(commands) {
                    self.session.notices.tell(format!("Playing {name}"));
                }
                Ok(())
            }
        }
    }
}
