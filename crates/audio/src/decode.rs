//! Reading WAV, MP3, FLAC and Ogg Vorbis files, whatever their names end in.

use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::meta::MetadataOptions;
use teem_core::{Assets, Error, Result};

use crate::Clip;
use crate::clip::quantize;

const FILE_LIMIT: u64 = 2 << 30;
/// This many frames take a gigabyte, and last over an hour and a half at 48 kHz.
const MOST_FRAMES: usize = 1 << 28;
const RATES: std::ops::RangeInclusive<u32> = 4000..=384_000;
const REMEDY: &str = "save it as WAV, MP3, FLAC or Ogg Vorbis";

impl Clip {
    /// Decodes a file. It also gives a warning, if part of the file is damaged or missing.
    #[doc(hidden)]
    pub fn read(assets: &dyn Assets, path: &str) -> Result<(Self, Option<String>)> {
        let name = assets.describe(path);
        let bytes = assets.read(path, FILE_LIMIT)?;
        // Some damaged headers make the decoders' arithmetic overflow.
        let outcome = std::panic::catch_unwind(|| decode(bytes))
            .unwrap_or_else(|_| Err(Error::input("the file is damaged", REMEDY)));
        let (clip, warning) = outcome.map_err(|error| error.in_file(&name, None))?;
        Ok((clip, warning.map(|warning| format!("{name}: {warning}"))))
    }
}

fn decode(bytes: Arc<[u8]>) -> Result<(Clip, Option<String>)> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(as_riff(bytes))), Default::default());
    let mut format = symphonia::default::get_probe()
        .probe(&Hint::new(), stream, FormatOptions::default(), MetadataOptions::default())
        .map_err(refuse)?;
    let mut decoded = DecodedSound::default();
    // An Ogg file may be several, end to end.
    while decoded.decode_track(&mut *format)? {}

    let DecodedSound { rate: Some(rate), mut frames, is_damaged, stated_frames, .. } = decoded else {
        return Err(Error::input("the file holds no sound", REMEDY));
    };
    frames.shrink_to_fit();
    let clip = Clip { rate, frames: Arc::new(frames) };
    // An MP3 file's length may be only an estimate.
    let is_short = (clip.frames.len() as f64) < 0.95 * stated_frames as f64;
    let warning = match (is_short, is_damaged) {
        (true, _) => Some(format!("the sound breaks off after {:.2} s", clip.duration())),
        (_, true) => Some("part of the sound is damaged".to_owned()),
        _ => None,
    };
    Ok((clip, warning))
}

/// RF64 and BW64 are WAV with their lengths in a chunk of their own (EBU Tech 3306). In their usual places they
/// state the greatest length, as a WAV file that was written to a pipe does.
fn as_riff(bytes: Arc<[u8]>) -> Arc<[u8]> {
    let Some(rest) = bytes.strip_prefix(b"RF64").or(bytes.strip_prefix(b"BW64")) else { return bytes };
    let mut riff = [b"RIFF", rest].concat();
    let stated = bytes
        .get(28..)
        .and_then(<[u8]>::first_chunk)
        .and_then(|length| u32::try_from(u64::from_le_bytes(*length)).ok());
    let data = riff.windows(8).position(|chunk| chunk == b"data\xFF\xFF\xFF\xFF");
    if let Some((at, length)) = data.zip(stated.filter(|length| *length > 0)) {
        riff[at + 4..at + 8].copy_from_slice(&length.to_le_bytes());
    }
    riff.into()
}

fn refuse(error: SymphoniaError) -> Error {
    let cause = match error {
        SymphoniaError::Unsupported(_) => "this is not a kind of sound that Teem reads".to_owned(),
        SymphoniaError::IoError(_) => "the file ends before its sound begins".to_owned(),
        _ => format!("cannot decode the sound: {error}"),
    };
    Error::input(cause, REMEDY)
}

/// What has been decoded so far.
#[derive(Default)]
struct DecodedSound {
    rate: Option<u32>,
    frames: Vec<[i16; 2]>,
    /// The number of frames that the file says it has.
    stated_frames: u64,
    is_damaged: bool,
    planes: Vec<Vec<f32>>,
}

impl DecodedSound {
    /// Decodes the file's current track, and says whether another follows.
    fn decode_track(&mut self, format: &mut dyn FormatReader) -> Result<bool> {
        let unsupported = || refuse(SymphoniaError::Unsupported(""));
        let track = format.default_track(TrackType::Audio).ok_or_else(unsupported)?;
        let params = track.codec_params.as_ref().and_then(|params| params.audio()).ok_or_else(unsupported)?;
        let mut decoder: Box<dyn AudioDecoder> = symphonia::default::get_codecs()
            .make_audio_decoder(params, &AudioDecoderOptions::default())
            .map_err(refuse)?;
        let id = track.id;
        // A WAV file that was written to a pipe claims the greatest length that it can state.
        self.stated_frames += track.num_frames.filter(|frames| *frames < MOST_FRAMES as u64).unwrap_or(0);
        loop {
            let packet = match format.next_packet() {
                Ok(Some(packet)) if packet.track_id == id => packet,
                Ok(Some(_)) => continue,
                Ok(None) => return Ok(false),
                Err(SymphoniaError::ResetRequired) => return Ok(true),
                Err(SymphoniaError::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    return Ok(false);
                }
                Err(error) => {
                    self.is_damaged = true;
                    return self.rate.map(|_| false).ok_or_else(|| refuse(error));
                }
            };
            match decoder.decode(&packet) {
                Ok(sound) if sound.is_empty() => {}
                Ok(sound) => {
                    sound.copy_to_vecs_planar(&mut self.planes);
                    self.append(sound.spec().rate())?;
                }
                // Silence in its place keeps what follows on time.
                Err(SymphoniaError::DecodeError(_) | SymphoniaError::IoError(_)) => {
                    self.is_damaged = true;
                    let len = (self.frames.len() + packet.dur.get().min(1 << 16) as usize).min(MOST_FRAMES);
                    self.frames.resize(len, [0; 2]);
                }
                Err(error) => return Err(refuse(error)),
            }
        }
    }

    /// Appends the decoded `planes`. The first two channels are left and right, and any others go to both sides.
    fn append(&mut self, rate: u32) -> Result<()> {
        if !RATES.contains(&rate) || *self.rate.get_or_insert(rate) != rate {
            let remedy = "save it at one rate, such as 44,100 or 48,000 samples a second";
            return Err(Error::input(format!("the sound has {rate} samples a second"), remedy));
        }
        let Some(left) = self.planes.first() else { return Ok(()) };
        if self.frames.len() + left.len() > MOST_FRAMES {
            let minutes = MOST_FRAMES / rate as usize / 60;
            return Err(Error::input(format!("the sound is longer than {minutes} minutes"), "shorten it"));
        }
        let (right, others) = (self.planes.get(1).unwrap_or(left), self.planes.get(2..).unwrap_or_default());
        let gain = 1.0 / (1.0 + 0.25 * others.len() as f32);
        self.frames.extend((0..left.len()).map(|index| {
            let middle: f32 = others.iter().map(|plane| 0.5 * plane[index]).sum();
            [left, right].map(|side| quantize(gain * (side[index] + middle)))
        }));
        Ok(())
    }
}
