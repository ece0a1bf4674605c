//! What a game sounds like.

use std::ops::Range;
use std::sync::LazyLock;

use teem::internal::audio::{self, Clip, pool};
use teem_billiards::Touched;

use super::play::Take;
use crate::session::Speakers;

/// m/s: an impact this fast is as loud as can be.
const LOUDEST: f64 = 7.0;

static IMPACTS: LazyLock<[Clip; 4]> =
    LazyLock::new(|| [pool::cue(), pool::ball(), pool::cushion(), pool::pocket()]);
static LOUNGE: LazyLock<Clip> = LazyLock::new(pool::lounge);
static DANCE: LazyLock<Clip> = LazyLock::new(audio::tune);

pub fn play_music(speakers: &mut Speakers, is_party: bool) {
    speakers.set_music(Some(if is_party { &DANCE } else { &LOUNGE }), 0.2);
}

/// Those within a span of the shot's time. Impacts of one kind are heard as one, with their energies added.
pub fn play_impacts(speakers: &mut Speakers, take: &Take, span: Range<f64>) {
    let mut energies =
        [if span.contains(&0.0) { take.before.strike.speed.powi(2) } else { 0.0 }, 0.0, 0.0, 0.0];
    for contact in take.playback.shot.contacts.iter().filter(|contact| span.contains(&contact.time)) {
        match contact.touched {
            Touched::Ball(_) => energies[1] += contact.speed.powi(2),
            // A ball that trickles in still has the pocket's depth to fall.
            Touched::Pocket(_) => energies[3] += contact.speed.powi(2) + 1.5,
            _ => energies[2] += contact.speed.powi(2),
        }
    }
    for (clip, energy) in IMPACTS.iter().zip(energies).filter(|(_, energy)| *energy > 1e-4) {
        speakers.play(clip, (energy.sqrt() / LOUDEST).min(1.0).powf(0.7) as f32);
    }
}
