//! The window's audio: the scene's soundtrack, and a game's music and sounds.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use teem_audio::{Clip, Cue, Mixer};

use crate::platform::SoundDevice;

/// Mixes all that the window plays. It works the same whether or not a device takes the samples.
pub struct AudioOutput {
    mixer: Arc<Mutex<Mixer>>,
    /// Whether to open the device with the next sound. A scene that makes none never touches it.
    wants_device: bool,
    device: Option<SoundDevice>,
    has_sounded: bool,
}

impl Default for AudioOutput {
    fn default() -> Self {
        let mixer = Arc::new(Mutex::new(Mixer::new(SoundDevice::RATE)));
        Self { mixer, wants_device: false, device: None, has_sounded: false }
    }
}

impl AudioOutput {
    pub(crate) fn use_device(&mut self) {
        self.wants_device = true;
    }

    /// Plays a clip once, at a loudness from 0 to 1.
    pub fn play(&mut self, clip: &Clip, loudness: f32) {
        self.open_mixer(true).play(clip, loudness);
    }

    /// Plays a clip over and over, or stops. If it is playing already, only its loudness changes.
    pub fn set_music(&mut self, clip: Option<&Clip>, loudness: f32) {
        self.open_mixer(clip.is_some()).set_music(clip, loudness);
    }

    /// Keeps the scene's soundtrack in step, or stops it.
    pub(crate) fn follow(&mut self, cue: Option<Cue>) {
        self.open_mixer(cue.is_some()).follow(cue);
    }

    /// Whether it has been silenced.
    pub fn is_muted(&self) -> bool {
        self.mixer().is_muted
    }

    pub(crate) fn toggle_mute(&mut self) {
        self.mixer().is_muted ^= true;
    }

    /// Whether it has had anything to play.
    pub(crate) fn has_sounded(&self) -> bool {
        self.has_sounded
    }

    /// Takes the next `seconds` of sound as a device would: left and right, 48,000 times a second.
    pub fn listen(&self, seconds: f64) -> Vec<[f32; 2]> {
        let mut frames = vec![[0.0; 2]; (seconds * f64::from(SoundDevice::RATE)).round() as usize];
        self.mixer().fill(&mut frames);
        frames
    }

    fn open_mixer(&mut self, has_sound: bool) -> MutexGuard<'_, Mixer> {
        self.has_sounded |= has_sound;
        if has_sound && std::mem::take(&mut self.wants_device) {
            self.device = SoundDevice::open(self.mixer.clone());
        }
        self.mixer()
    }

    fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.mixer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
