//! Playing clips together: a scene's soundtrack, music in a loop, and sounds that play once.

use crate::clip::{FULL_SCALE, quantize};
use crate::{Clip, Soundtrack};

/// The most sounds at once. The oldest gives way.
const MOST_SOUNDS: usize = 48;

/// A change of loudness is spread over up to this many seconds, so that it does not click.
const RAMP: f32 = 0.005;

/// A soundtrack that is more than this many seconds from its cue jumps there.
const MOST_DRIFT: f64 = 0.06;

/// A soundtrack stops this many seconds after its last cue, as when a window is hidden and its scene stands still.
const CUE_TIMEOUT: f64 = 0.3;

/// Where a soundtrack should be.
#[derive(Clone, Copy)]
pub struct Cue<'a> {
    /// The soundtrack to play.
    pub track: &'a Soundtrack,
    /// The scene's time, in seconds.
    pub time: f64,
    /// The scene's seconds for each real one.
    pub speed: f64,
}

/// Gives the samples of all that is playing.
pub struct Mixer {
    /// Whether it gives silence. What is playing goes on unheard.
    pub is_muted: bool,
    rate: u32,
    /// The voices that play once, and those that are fading out.
    sounds: Vec<Voice>,
    music: Option<Voice>,
    track: Option<Voice>,
    /// How many more seconds the track plays without a cue.
    until_timeout: f64,
}

impl Mixer {
    /// Makes a silent mixer with this sample rate, in Hz.
    pub fn new(rate: u32) -> Self {
        Self { is_muted: false, rate, sounds: Vec::new(), music: None, track: None, until_timeout: 0.0 }
    }

    /// Plays a clip once. The `loudness`, from 0 to 1, multiplies its samples.
    pub fn play(&mut self, clip: &Clip, loudness: f32) {
        self.add(Voice { gain: loudness, ..Voice::new(clip, loudness, false) });
    }

    /// Plays a clip over and over, or stops. If it is playing already, only its loudness changes.
    pub fn set_music(&mut self, clip: Option<&Clip>, loudness: f32) {
        let other = self.music.take_if(|music| clip.is_none_or(|clip| !clip.is_same(&music.clip)));
        self.fade_out(other);
        if let Some(clip) = clip {
            self.music.get_or_insert_with(|| Voice::new(clip, loudness, true)).loudness = loudness;
        }
    }

    /// Keeps the soundtrack in step, or stops it. Call it for every frame.
    pub fn follow(&mut self, cue: Option<Cue>) {
        let drifted = self.track.take_if(|voice| cue.is_none_or(|cue| !voice.is_near(cue)));
        self.fade_out(drifted);
        let Some(Cue { track, time, speed }) = cue else { return };
        let position = (track.place(time).1 * f64::from(track.clip.rate)).round();
        let voice = self
            .track
            .get_or_insert_with(|| Voice { position, ..Voice::new(&track.clip, 1.0, track.repeats) });
        (voice.speed, self.until_timeout) = (speed, CUE_TIMEOUT);
    }

    /// Writes the next frames, left and right from -1 to 1.
    pub fn fill(&mut self, frames: &mut [[f32; 2]]) {
        if self.until_timeout <= 0.0 {
            self.follow(None);
        }
        self.until_timeout -= frames.len() as f64 / f64::from(self.rate);
        frames.fill([0.0; 2]);
        for voice in self.sounds.iter_mut().chain(&mut self.music).chain(&mut self.track) {
            voice.add_to(frames, self.rate, self.is_muted);
        }
        self.sounds.retain(|voice| !voice.is_over());
        frames.as_flattened_mut().iter_mut().for_each(|sample| *sample = sample.clamp(-1.0, 1.0));
    }

    fn fade_out(&mut self, voice: Option<Voice>) {
        if let Some(voice) = voice.filter(|voice| voice.gain > 0.0) {
            self.add(Voice { loudness: 0.0, ..voice });
        }
    }

    fn add(&mut self, voice: Voice) {
        if self.sounds.len() == MOST_SOUNDS {
            self.sounds.remove(0);
        }
        self.sounds.push(Voice { gain: if self.is_muted { 0.0 } else { voice.gain }, ..voice });
    }
}

/// A clip that is playing.
struct Voice {
    clip: Clip,
    /// The playback position, in the clip's frames.
    position: f64,
    speed: f64,
    /// What `gain` is heading for.
    loudness: f32,
    gain: f32,
    repeats: bool,
}

impl Voice {
    fn new(clip: &Clip, loudness: f32, repeats: bool) -> Self {
        Self { clip: clip.clone(), position: 0.0, speed: 1.0, loudness, gain: 0.0, repeats }
    }

    fn is_near(&self, Cue { track, time, speed }: Cue) -> bool {
        let apart = (self.position / f64::from(self.clip.rate) - track.place(time).1).abs();
        let apart = if self.repeats { apart.min(self.clip.duration() - apart) } else { apart };
        self.clip.is_same(&track.clip) && self.repeats == track.repeats && apart <= MOST_DRIFT * speed
    }

    fn is_over(&self) -> bool {
        self.loudness.max(self.gain) <= 0.0 || self.position >= self.clip.frames.len() as f64
    }

    fn add_to(&mut self, frames: &mut [[f32; 2]], rate: u32, is_muted: bool) {
        let (step, len) =
            (self.speed * f64::from(self.clip.rate) / f64::from(rate), self.clip.frames.len() as f64);
        let (wanted, slope) = (if is_muted { 0.0 } else { self.loudness }, 1.0 / (RAMP * rate as f32));
        for frame in frames {
            self.gain = wanted.max(self.gain - slope).min(self.gain + slope);
            for (side, sample) in frame.iter_mut().enumerate() {
                *sample += self.gain * self.sample(side);
            }
            self.position += step;
            if self.repeats && self.position >= len {
                self.position %= len;
            }
        }
    }

    /// Interpolates one channel by a Catmull-Rom spline, which at a whole position gives that frame exactly.
    fn sample(&self, side: usize) -> f32 {
        let (frames, t) = (&self.clip.frames, self.position.fract() as f32);
        let [a, b, c, d] = [-1, 0, 1, 2].map(|offset| {
            let index = self.position as i64 + offset;
            let index = if self.repeats { index.rem_euclid(frames.len() as i64) } else { index };
            usize::try_from(index)
                .ok()
                .and_then(|index| frames.get(index))
                .map_or(0.0, |frame| f32::from(frame[side]))
        });
        (b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a))))
            / FULL_SCALE
    }
}

/// Makes a video's sound, a picture at a time. It has the soundtrack's own rate, so at normal speed the
/// samples are the file's.
pub struct VideoAudioMixer {
    mixer: Mixer,
    fps: f64,
    pictures: u64,
}

impl VideoAudioMixer {
    /// Starts the sound of a video with `fps` pictures a second.
    pub fn new(track: &Soundtrack, fps: f64) -> Self {
        Self { mixer: Mixer::new(track.clip.rate), fps, pictures: 0 }
    }

    /// The sample rate, in Hz.
    pub fn rate(&self) -> u32 {
        self.mixer.rate
    }

    /// The sound that lasts as long as the next picture. With no cue it is silence.
    pub fn next_picture(&mut self, cue: Option<Cue>) -> Vec<[i16; 2]> {
        let frames_by = |pictures: u64| (pictures as f64 / self.fps * f64::from(self.rate())).round() as u64;
        let mut frames = vec![[0.0; 2]; (frames_by(self.pictures + 1) - frames_by(self.pictures)) as usize];
        self.mixer.follow(cue);
        self.mixer.fill(&mut frames);
        self.pictures += 1;
        frames.into_iter().map(|frame| frame.map(quantize)).collect()
    }
}
