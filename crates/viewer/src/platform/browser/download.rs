//! Files in and out through the browser: its picker, and its downloads.

use std::path::{Path, PathBuf};

use teem::{Error, Picture, Result, Scene};

use super::{disk, page};
use crate::platform::Sound;

/// A file dialog that is answered at once. A download takes the name that is suggested, and files that the user picks
/// arrive later, as dropped ones do.
pub struct Dialog(Option<Answer>);

pub enum Answer {
    Chosen(PathBuf),
    Canceled,
    #[expect(dead_code, reason = "only a desktop can lack a dialog")]
    Unavailable,
}

impl Dialog {
    pub fn open(_title: &str, extensions: &[&str], suggestion: &Path, writes: bool) -> Self {
        if writes {
            return Self(Some(Answer::Chosen(suggestion.to_owned())));
        }
        // A scene is picked along with the files that it names, which may be of any kind.
        page::pick_files(&if extensions == ["toml"] { String::new() } else { extensions.join(" ") });
        Self(Some(Answer::Canceled))
    }

    pub fn poll(&mut self) -> Option<Answer> {
        self.0.take()
    }
}

/// Downloads `scene`, and keeps a copy to load.
pub fn save(scene: &Scene, file: &Path) -> Result<()> {
    let (name, text) = (file.to_string_lossy(), scene.to_toml());
    disk::keep_file(&name, text.as_bytes());
    page::download_text(&name, &text);
    Ok(())
}

/// Downloads a picture, which the browser encodes.
pub struct Encoder {
    name: String,
    is_closed: bool,
}

impl Encoder {
    pub fn start(file: &Path, _size: [u32; 2], _fps: f64) -> Result<Self> {
        match file.extension().is_some_and(|extension| extension == "png") {
            true => Ok(Self { name: file.to_string_lossy().into_owned(), is_closed: false }),
            false => Err(Error::input("a browser saves only PNG", "record in the desktop's window")),
        }
    }

    pub fn has_room(&self) -> bool {
        true
    }

    pub fn write(&self, Picture { size: [width, height], rgba, .. }: Picture, _: Option<Sound>) {
        page::download_picture(&self.name, width, height, &rgba);
    }

    pub fn close(&mut self) {
        self.is_closed = true;
    }

    pub fn outcome(&mut self) -> Option<Result<()>> {
        self.is_closed.then_some(Ok(()))
    }
}
