//! Sound through the page's Web Audio.

use std::sync::{Arc, Mutex, PoisonError};

use teem_audio::Mixer;
use wasm_bindgen::closure::Closure;

use super::page::Speaker;

/// Plays a mixer from the user's first gesture until it is dropped.
pub struct SoundDevice {
    speaker: Speaker,
    _fill: Closure<dyn FnMut(usize) -> Vec<f32>>,
}

impl SoundDevice {
    /// The frames a second that it asks of its mixer.
    pub const RATE: u32 = 48_000;

    pub fn open(mixer: Arc<Mutex<Mixer>>) -> Option<Self> {
        let fill = Closure::new(move |count| {
            let mut frames = vec![[0.0; 2]; count];
            mixer.lock().unwrap_or_else(PoisonError::into_inner).fill(&mut frames);
            frames.into_flattened()
        });
        Some(Self { speaker: Speaker::new(Self::RATE, &fill), _fill: fill })
    }
}

impl Drop for SoundDevice {
    fn drop(&mut self) {
        self.speaker.close();
    }
}
