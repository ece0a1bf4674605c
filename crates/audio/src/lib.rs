//! Internal to Teem: sound in and out. It makes no compatibility promise; depend on the `teem` crate.
//!
//! A [`Clip`] is decoded from a file or generated. Its [`Spectrum`] gives the [`Envelope`]s that drive a
//! scene; they feed physics, so they use a scalar FFT and `libm`. A [`Mixer`] turns clips into the samples
//! for a loudspeaker or a video. Nothing here touches a device.

mod clip;
mod decode;
mod envelope;
mod mixer;
pub mod pool;
mod spectrum;
mod tune;

pub use clip::{Clip, Soundtrack};
pub use envelope::Envelope;
pub use mixer::{Cue, Mixer, VideoAudioMixer};
pub use spectrum::Spectrum;
pub use tune::tune;
