//! Mute and solo, by which an author looks at a part of an effect. They belong to the window and are never saved.
//!
//! A muted system is not drawn, but still runs, so that what it triggers goes on. A muted force does not act.
//! Solo mutes all other systems, or all other forces.

use std::collections::BTreeSet;

use teem::schema::{Kind, Param, key_path};
use teem::{Command, Result, Scene};

use super::Keys;
use crate::drivers::Driver;

#[derive(Clone, Default, PartialEq)]
pub struct Mutes {
    pub muted: BTreeSet<Keys>,
    pub soloed: BTreeSet<Keys>,
}

impl Mutes {
    /// Whether the entries of this section of a scene can be muted.
    pub fn applies_to(section: &str) -> bool {
        section == "forces" || is_system(section)
    }

    pub fn is_empty(&self) -> bool {
        self.muted.is_empty() && self.soloed.is_empty()
    }

    /// Whether the entry at `keys` is muted, by itself or by another's solo.
    pub fn silences(&self, keys: &[String]) -> bool {
        let is_rival = |soloed: &Keys| (soloed[0] == "forces") == (keys[0] == "forces");
        let is_passed_over = self.soloed.iter().any(is_rival) && !self.soloed.contains(keys);
        Self::applies_to(&keys[0]) && (self.muted.contains(keys) || is_passed_over)
    }

    /// The names of the systems that are not drawn.
    pub fn hidden_systems(&self, scene: &Scene) -> Vec<String> {
        self.silenced(scene).filter(|[section, _]| section != "forces").map(|[_, name]| name).collect()
    }

    /// The scene as it is run, if that differs: with its muted forces switched off.
    pub(super) fn apply(&self, scene: &Scene) -> Result<Option<Scene>> {
        let mut commands = Vec::new();
        for [section, name] in self.silenced(scene).filter(|[section, _]| section == "forces") {
            let keys = [section, name, "enabled".to_owned()];
            commands.extend(Driver::of(scene, &keys).map(|driver| driver.removal()));
            commands.push(Command::set(key_path(&keys), false));
        }
        if commands.is_empty() {
            return Ok(None);
        }
        let mut muted = scene.clone();
        muted.edit(&commands).map(|()| Some(muted))
    }

    /// Gives the entry at `new` the state of the one at `old`.
    pub(super) fn copy(&mut self, old: &[String], new: &[String]) {
        for set in [&mut self.muted, &mut self.soloed] {
            set.extend(set.contains(old).then(|| new.to_vec()));
        }
    }

    /// Forgets the entries that `scene` does not have.
    pub(super) fn prune(&mut self, scene: &Scene) {
        for set in [&mut self.muted, &mut self.soloed] {
            set.retain(|keys| scene.values()[&keys[0]].get(&keys[1]).is_some());
        }
    }

    fn silenced<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = [String; 2]> + 'a {
        let sections = scene.values().as_object().filter(|_| !self.is_empty()).into_iter().flatten();
        let entries = sections.flat_map(|(section, entries)| {
            entries.as_object().into_iter().flatten().map(|(name, _)| [section.clone(), name.clone()])
        });
        entries.filter(|keys| self.silences(keys))
    }
}

/// Whether this section of a scene holds systems.
pub fn is_system(section: &str) -> bool {
    let param = Param::scene().child(&serde_json::Value::Null, section);
    param.is_some_and(|param| {
        param.structural && matches!(&param.kind, Kind::Named(entry) if matches!(entry.kind, Kind::Table(_)))
    })
}
