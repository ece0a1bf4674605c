//! A scene's sound: its keys, and the file behind them, which is decoded and analyzed once.

use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::Deserialize;
use teem_audio::{Clip, Soundtrack, Spectrum};
use teem_core::{AssetCache, Assets, Error, Reflect, Result};

/// The name of the sound that is built in.
const TUNE: &str = "tune";

/// What drivers can follow, the window plays and a video carries.
#[derive(Clone, PartialEq, Deserialize, JsonSchema, Reflect)]
pub struct SoundSpec {
    /// A WAV, MP3, FLAC or Ogg Vorbis file, or `tune`, which is built in.
    #[serde(default = "tune")]
    #[schemars(extend("structural" = true))]
    file: String,
    /// How far into the sound the scene begins.
    #[serde(default)]
    #[schemars(extend("unit" = "s", "minimum" = 0))]
    start: f64,
    /// Whether it plays again from its beginning each time that it ends.
    #[serde(default)]
    repeat: bool,
}

fn tune() -> String {
    TUNE.to_owned()
}

/// A file that has been decoded.
pub(super) struct Recording {
    clip: Clip,
    /// What is amiss in it.
    pub warning: Option<String>,
    spectrum: OnceLock<Spectrum>,
    /// The envelopes that drivers have taken from it.
    pub envelopes: super::drivers::EnvelopeCache,
}

impl Recording {
    pub fn spectrum(&self) -> &Spectrum {
        self.spectrum.get_or_init(|| Spectrum::of(&self.clip))
    }
}

/// A scene's sound, decoded.
pub(super) struct Sound {
    pub track: Soundtrack,
    pub recording: Arc<Recording>,
}

impl SoundSpec {
    pub(super) fn load(&self, assets: &dyn Assets) -> Result<Sound> {
        let recording =
            AssetCache::fetch(assets, format!("the sound {}", self.file), || read(&self.file, assets))
                .map_err(|error| error.under("file"))?;
        let clip = recording.clip.clone();
        if self.start >= clip.duration() {
            let cause = format!("the sound is only {:.2} s long", clip.duration());
            return Err(Error::input(cause, "start earlier").under("start"));
        }
        Ok(Sound { track: Soundtrack::new(clip, self.start, self.repeat), recording })
    }
}

fn read(file: &str, assets: &dyn Assets) -> Result<Recording> {
    let (clip, warning) = if file == TUNE { (teem_audio::tune(), None) } else { Clip::read(assets, file)? };
    Ok(Recording { clip, warning, spectrum: OnceLock::new(), envelopes: Default::default() })
}
