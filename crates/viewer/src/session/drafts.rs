//! Expressions that have been typed and are not in the scene, because they are still being typed or are at fault.
//!
//! The scene keeps the last good text and runs on with it. A draft is tried when the typing pauses, and again
//! whenever the scene changes, since that may bring the value that it lacks.

use std::collections::BTreeMap;

use teem::schema::{Param, key_path, to_toml};
use teem::{Command, Error, Scene};

use super::{Keys, Session};

/// The seconds without a key press after which a draft is tried.
const TYPING_PAUSE: f64 = 0.5;

#[derive(Default)]
pub struct Drafts(BTreeMap<Keys, Draft>);

pub struct Draft {
    pub text: String,
    /// Why the scene refused this text, and the scene that did.
    refusal: Option<(Error, Scene)>,
    /// The text that the scene had when the typing began. If that changes, as by undo, the draft is dropped.
    original: String,
    /// When it is to be tried, on egui's clock.
    due: f64,
}

impl Draft {
    pub fn error(&self) -> Option<&Error> {
        self.refusal.as_ref().map(|(error, _)| error)
    }
}

impl Drafts {
    pub fn get(&self, keys: &[String]) -> Option<&Draft> {
        self.0.get(keys)
    }

    /// The path of the first draft, if there is any.
    pub fn first(&self) -> Option<&Keys> {
        self.0.keys().next()
    }

    /// Whether a draft of a key at or below `keys` has been refused.
    pub fn has_error_in(&self, keys: &[String]) -> bool {
        self.0.iter().any(|(own, draft)| own.starts_with(keys) && draft.refusal.is_some())
    }

    /// Notes that the expression at `keys` was changed to `text` at the time `now`.
    pub fn write(&mut self, scene: &Scene, keys: &[String], text: String, now: f64) {
        let original = written(scene, keys).unwrap_or_default().to_owned();
        self.0.insert(keys.to_vec(), Draft { text, refusal: None, original, due: now + TYPING_PAUSE });
    }

    /// Has the draft at `keys` tried without waiting for a pause.
    pub fn hurry(&mut self, keys: &[String]) {
        if let Some(draft) = self.0.get_mut(keys) {
            draft.due = f64::NEG_INFINITY;
        }
    }

    pub fn discard(&mut self, keys: &[String]) {
        self.0.remove(keys);
    }

    /// Follows the renaming of the table at `old`.
    pub(super) fn rename(&mut self, old: &[String], new: &[String]) {
        let moved = |keys: Keys| keys.strip_prefix(old).map(|rest| [new, rest].concat()).unwrap_or(keys);
        self.0 = std::mem::take(&mut self.0).into_iter().map(|(keys, draft)| (moved(keys), draft)).collect();
    }

    /// Takes the scene's texts as the originals, after an edit that has renamed a variable in them.
    pub(super) fn rebase(&mut self, scene: &Scene) {
        for (keys, draft) in &mut self.0 {
            written(scene, keys).unwrap_or_default().clone_into(&mut draft.original);
        }
    }
}

impl Session {
    /// Tries the drafts that are due at the time `now`. Returns the seconds until the next one is, if any waits.
    pub fn try_drafts(&mut self, now: f64) -> Option<f64> {
        let mut wait = None;
        for (keys, mut draft) in std::mem::take(&mut self.drafts.0) {
            let scene = self.scene().clone();
            if written(&scene, &keys) != Some(&draft.original) || draft.text == draft.original {
                continue;
            }
            if now < draft.due {
                wait = Some(draft.due - now);
            } else if draft.refusal.as_ref().is_none_or(|(_, tried)| !tried.is_clone_of(&scene)) {
                match self.try_edit(vec![command(&scene, &keys, &draft)]) {
                    Ok(()) => continue,
                    Err(error) => draft.refusal = Some((error, scene)),
                }
            }
            self.drafts.0.insert(keys, draft);
        }
        wait
    }
}

/// The edit that puts a draft into the scene. A blank one removes an optional key.
fn command(scene: &Scene, keys: &[String], draft: &Draft) -> Command {
    let is_optional = Param::scene().find(scene.values(), keys).is_some_and(|(param, _)| !param.required);
    match draft.text.trim().is_empty() && is_optional && !draft.original.is_empty() {
        true => Command::remove(key_path(keys)),
        false => Command::set(key_path(keys), to_toml(&draft.text.as_str().into())),
    }
}

/// The scene's text at `keys`, which is empty if the key is not set. There is none if its table is gone.
fn written<'a>(scene: &'a Scene, keys: &[String]) -> Option<&'a str> {
    let (_, table) = Param::scene().find(scene.values(), &keys[..keys.len() - 1])?;
    let (_, value) = Param::scene().find(scene.values(), keys).filter(|_| table.is_object())?;
    Some(value.as_str().unwrap_or_default())
}
