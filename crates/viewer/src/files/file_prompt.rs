//! Asking for a file: in the system's dialog, or where there is none, in the window.

use std::path::{Path, PathBuf};
use std::time::Duration;

use eframe::egui::{self, Key, TextEdit};
use teem::{Error, Result};

use crate::chrome::{prompt, theme};
use crate::platform::{self, Answer, Dialog};
use crate::session::Document;

/// How often an open dialog is asked for its answer.
const POLL_PERIOD: Duration = Duration::from_millis(50);

/// What a file is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum FilePurpose {
    Open,
    Mesh,
    /// The value of a key, which takes files with these extensions.
    Key(&'static [&'static str]),
    Save,
    Shot,
    Screenshot,
    Record,
}

pub struct FilePrompt {
    pub purpose: FilePurpose,
    dialog: Option<Dialog>,
    typed: String,
}

impl FilePurpose {
    /// The title, the button and the extensions, the usual one first.
    fn wording(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Open => ("Open a scene", "Open", &["toml"]),
            Self::Mesh => (
                "Choose a model or logo",
                "Choose",
                &["glb", "gltf", "obj", "ply", "stl", "svg", "png", "jpg", "jpeg"],
            ),
            Self::Key(extensions) => ("Choose a file", "Choose", extensions),
            Self::Save => ("Save the scene", "Save", &["toml"]),
            Self::Shot => ("Save the shot as a scene", "Save", &["toml"]),
            Self::Screenshot => ("Save a screenshot", "Save", &["png"]),
            Self::Record => ("Record a video", "Record", &["mp4", "webm", "gif"]),
        }
    }

    fn writes(self) -> bool {
        !matches!(self, Self::Open | Self::Mesh | Self::Key(_))
    }

    /// Refuses to write a format that does not suit it.
    pub fn check(self, file: &Path) -> Result<()> {
        let (_, _, extensions) = self.wording();
        let extension = file.extension().unwrap_or_default();
        if !self.writes() || extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            return Ok(());
        }
        let remedy = format!("end it in `.{}`", extensions.join("` or `."));
        Err(Error::input("the name does not end in a format for this", remedy)
            .in_file(&file.to_string_lossy(), None))
    }
}

impl FilePrompt {
    pub fn new(purpose: FilePurpose, document: &Document, has_dialogs: bool) -> Self {
        let (title, _, extensions) = purpose.wording();
        let suffix = if purpose == FilePurpose::Shot { "-shot" } else { "" };
        let name = format!("{}{suffix}.{}", document.name(), extensions[0]);
        let suggestion = document.file().unwrap_or(Path::new("")).with_file_name(name);
        let dialog = has_dialogs.then(|| Dialog::open(title, extensions, &suggestion, purpose.writes()));
        Self { purpose, dialog, typed: suggestion.to_string_lossy().into_owned() }
    }

    /// Shows the prompt. Once it is answered, returns the file, or `Some(None)` if the user declines.
    pub fn show(&mut self, context: &egui::Context) -> Option<Option<PathBuf>> {
        let Some(dialog) = &mut self.dialog else { return self.show_prompt(context) };
        context.request_repaint_after(POLL_PERIOD);
        match dialog.poll()? {
            Answer::Canceled => return Some(None),
            Answer::Chosen(file) if self.completed(&file) == file || !self.replaces(&file) => {
                return Some(Some(self.completed(&file)));
            }
            // The dialog asked nothing about the file that the completed name would replace.
            Answer::Chosen(file) => self.typed = file.to_string_lossy().into_owned(),
            Answer::Unavailable => {}
        }
        self.dialog = None;
        None
    }

    fn show_prompt(&mut self, context: &egui::Context) -> Option<Option<PathBuf>> {
        let (title, verb, _) = self.purpose.wording();
        let replaces = self.replaces(Path::new(self.typed.trim()));
        let mut is_entered = false;
        let choice = prompt(context, title, &[if replaces { "Replace" } else { verb }, "Cancel"], |ui| {
            let field = ui.add(TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY).margin(6));
            is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if !field.has_focus() {
                field.request_focus();
            }
            field.accessible_name("Path");
            if replaces {
                ui.colored_label(theme::WARNING, "There is a file of that name already.");
            }
        });
        let is_accepted = is_entered || choice? == 0;
        Some(
            Some(self.typed.trim())
                .filter(|path| is_accepted && !path.is_empty())
                .map(|path| self.completed(path.as_ref())),
        )
    }

    fn replaces(&self, file: &Path) -> bool {
        self.purpose.writes() && platform::exists(&self.completed(file))
    }

    /// Adds the usual extension to the name of a file to write, if it has none.
    fn completed(&self, file: &Path) -> PathBuf {
        let is_complete = !self.purpose.writes() || file.extension().is_some();
        if is_complete { file.to_owned() } else { file.with_extension(self.purpose.wording().2[0]) }
    }
}
