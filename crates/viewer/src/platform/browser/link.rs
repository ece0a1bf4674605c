//! A scene as a piece of a link: its TOML in zlib, in the base64 that is safe in a URL.

use std::io::Read;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use teem::{Error, Result, Scene, gallery};

use super::disk;

/// The longest link text in characters: half of the longest address that Firefox takes.
const LONGEST: usize = 1 << 19;

/// Encodes the scene for a link. A gallery scene with no edits needs only its name, and gives `None`.
pub(super) fn text_of(scene: &Scene) -> Result<Option<String>> {
    let toml = scene.to_toml();
    if gallery::source(scene.name()) == Some(&toml) {
        return Ok(None);
    }
    let mut packed = Vec::new();
    ZlibEncoder::new(toml.as_bytes(), Compression::default())
        .read_to_end(&mut packed)
        .map_err(|error| Error::failure(error.to_string()))?;
    match URL_SAFE_NO_PAD.encode(packed) {
        text if text.len() <= LONGEST => Ok(Some(text)),
        _ => Err(Error::input("the scene is too large for a link", "save it, and send the file")),
    }
}

/// The scene that a link's `text` holds, or with none, the one of that `name`. It is validated as a file is.
pub fn scene_from_link(name: &str, text: Option<&str>) -> Result<Scene> {
    let Some(text) = text else { return disk::load(Path::new(name)) };
    let damaged =
        || Error::input("the link is damaged or cut short", "ask for it again, or for the scene's file");
    let packed = URL_SAFE_NO_PAD.decode(text).map_err(|_| damaged())?;
    let mut toml = Vec::new();
    ZlibDecoder::new(&packed[..])
        .take(disk::SCENE_LIMIT + 1)
        .read_to_end(&mut toml)
        .map_err(|_| damaged())?;
    if toml.len() as u64 > disk::SCENE_LIMIT {
        let cause =
            format!("the link holds more than {} MiB, the limit for a scene", disk::SCENE_LIMIT >> 20);
        return Err(Error::input(cause, "check that it is the link you meant"));
    }
    disk::read_scene(name, &toml)
}
