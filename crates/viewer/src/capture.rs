//! Screenshots and recordings of the view.
//!
//! While it records, the recording sets the pace: the scene moves on by exactly one frame's time for each
//! picture taken. So a slow machine takes longer to record, and its video still plays at the true speed.

use std::path::{Path, PathBuf};

use teem::{Pending, Picture, Result};
use teem_audio::VideoAudioMixer;

use crate::platform::{Encoder, Sound};
use crate::session::Timeline;
use crate::viewport::Canvas;

const FRAMES_PER_SECOND: f64 = 30.0;

pub struct Capture {
    pub file: PathBuf,
    size: [u32; 2],
    encoder: Encoder,
    pending: Option<Pending<Picture>>,
    /// The source of the video's sound, if the scene has any.
    dub: Option<VideoAudioMixer>,
    /// The sound that goes with the pending picture.
    sound: Option<Sound>,
    is_recording: bool,
    frames: u32,
    /// The real time that has passed and not been recorded, in seconds.
    unrecorded_time: f64,
}

impl Capture {
    pub fn screenshot(file: &Path, canvas: &mut Canvas, timeline: &mut Timeline) -> Result<Self> {
        let mut capture = Self::start(file, canvas.size(), false)?;
        capture.pending = Some(canvas.capture(timeline, capture.size));
        Ok(capture)
    }

    pub fn recording(file: &Path, canvas: &Canvas, timeline: &Timeline) -> Result<Self> {
        let dub = timeline.soundtrack().map(|track| VideoAudioMixer::new(&track, FRAMES_PER_SECOND));
        // Video codecs want even sides.
        Ok(Self { dub, ..Self::start(file, canvas.size().map(|side| (side - side % 2).max(2)), true)? })
    }

    fn start(file: &Path, size: [u32; 2], is_recording: bool) -> Result<Self> {
        let encoder = Encoder::start(file, size, FRAMES_PER_SECOND)?;
        Ok(Self {
            file: file.to_owned(),
            size,
            encoder,
            pending: None,
            dub: None,
            sound: None,
            is_recording,
            frames: 0,
            unrecorded_time: 0.0,
        })
    }

    /// The length so far in seconds, if it is recording.
    pub fn recorded(&self) -> Option<f64> {
        self.is_recording.then(|| f64::from(self.frames) / FRAMES_PER_SECOND)
    }

    pub fn stop(&mut self) {
        self.is_recording = false;
    }

    /// Does a frame's work after `elapsed` seconds, and says how it ended once the file is written.
    pub fn update(
        &mut self,
        elapsed: f64,
        canvas: &mut Canvas,
        timeline: &mut Timeline,
    ) -> Option<Result<()>> {
        match self.pending.as_mut().and_then(Pending::poll) {
            Some(Ok(picture)) => {
                self.encoder.write(picture, self.sound.take());
                self.pending = None;
            }
            Some(Err(error)) => return Some(Err(error)),
            None => {}
        }
        let period = 1.0 / FRAMES_PER_SECOND;
        self.unrecorded_time = (self.unrecorded_time + elapsed).min(2.0 * period);
        let is_ready = self.pending.is_none() && self.encoder.has_room() && !timeline.is_seeking();
        if self.is_recording && is_ready && self.unrecorded_time >= period {
            self.pending = Some(canvas.capture(timeline, self.size));
            let track = timeline.soundtrack();
            self.sound =
                self.dub.as_mut().map(|dub| (dub.rate(), dub.next_picture(timeline.cue(track.as_ref()))));
            (self.frames, self.unrecorded_time) = (self.frames + 1, self.unrecorded_time - period);
            timeline.play_without_dropping(period);
        }
        if !self.is_recording && self.pending.is_none() {
            self.encoder.close();
        }
        self.encoder.outcome()
    }
}
