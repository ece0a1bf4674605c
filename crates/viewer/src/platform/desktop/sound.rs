//! The sound device.

use std::sync::{Arc, Mutex, PoisonError};

use maudio::audio::sample_rate::SampleRate;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use teem_audio::Mixer;

/// Plays a mixer on the system's default device until it is dropped.
pub struct SoundDevice {
    _device: Device<f32>,
}

impl SoundDevice {
    /// The frames a second that it asks of its mixer.
    pub const RATE: u32 = 48_000;

    /// Opens the default device. Returns `None` on a machine that cannot play sound.
    pub fn open(mixer: Arc<Mutex<Mixer>>) -> Option<Self> {
        let mut device = DeviceBuilder::playback()
            .f32()
            .playback_channels(2)
            .sample_rate(SampleRate::Sr48000)
            .with_callback(move |_, samples| {
                mixer.lock().unwrap_or_else(PoisonError::into_inner).fill(samples.as_chunks_mut().0);
            })
            .ok()?;
        device.device_start().ok()?;
        Some(Self { _device: device })
    }
}
