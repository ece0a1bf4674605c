//! Animated GIF.
//!
//! A frame holds only the pixels that changed, with a palette made for them alone. A still background
//! then neither flickers nor takes colors away from what moves.
//!
//! A GIF counts time in hundredths of a second. Each frame's start is rounded, not its length, so no
//! error builds up.

mod palette;

use std::borrow::Cow;
use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use teem_core::{Error, Result};

use crate::draft::Draft;
use crate::{Destination, PictureSettings};
use palette::{Color, Palette};

/// The shortest frame, in hundredths of a second. Browsers show a shorter one for ten, so frames that come faster
/// are left out.
const SHORTEST_DELAY: u64 = 2;

pub(crate) struct Gif {
    encoder: Encoder<BufWriter<File>>,
    draft: Draft,
    size: [u16; 2],
    fps: f64,
    frames_given: u64,
    /// The true colors of the last frame that was kept.
    shown: Vec<Color>,
    /// That frame and its start. Its length is known when the next comes.
    pending: Option<(Frame<'static>, u64)>,
}

impl Gif {
    pub(crate) fn create(destination: &Destination, settings: PictureSettings) -> Result<Self> {
        let [Ok(width), Ok(height)] = settings.size.map(u16::try_from) else {
            return Err(Error::input(
                "a GIF has at most 65,535 pixels on a side",
                "make the picture smaller",
            ));
        };
        let (draft, file) = destination.draft(0)?;
        let mut encoder =
            Encoder::new(BufWriter::new(file), width, height, &[]).map_err(|error| draft.failure(error))?;
        encoder.set_repeat(Repeat::Infinite).map_err(|error| draft.failure(error))?;
        let size = [width, height];
        Ok(Self {
            encoder,
            draft,
            size,
            fps: settings.fps,
            frames_given: 0,
            shown: Vec::new(),
            pending: None,
        })
    }

    pub(crate) fn write(&mut self, rgba: &[u8]) -> Result<()> {
        let start = self.now();
        self.frames_given += 1;
        if self.pending.as_ref().is_some_and(|(_, pending_start)| start < pending_start + SHORTEST_DELAY) {
            return Ok(());
        }
        self.flush_pending(start)?;
        let colors: Vec<Color> =
            rgba.as_chunks().0.iter().map(|[red, green, blue, _]| [*red, *green, *blue]).collect();
        self.pending = Some((self.difference(&colors), start));
        self.shown = colors;
        Ok(())
    }

    pub(crate) fn keep_older(&mut self) -> Option<PathBuf> {
        self.draft.keep_older()
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.flush_pending(self.now())?;
        let file = self.encoder.into_inner().map_err(|error| self.draft.failure(error))?;
        file.into_inner().map_err(|error| self.draft.failure(error.error()))?;
        self.draft.publish()
    }

    /// When the next frame starts, in hundredths of a second.
    fn now(&self) -> u64 {
        (100.0 * self.frames_given as f64 / self.fps).round() as u64
    }

    fn flush_pending(&mut self, end: u64) -> Result<()> {
        let Some((mut frame, start)) = self.pending.take() else { return Ok(()) };
        frame.delay = (end - start).clamp(SHORTEST_DELAY, u16::MAX.into()) as u16;
        self.encoder.write_frame(&frame).map_err(|error| self.draft.failure(error))
    }

    /// The frame that turns what is shown into `colors`.
    fn difference(&self, colors: &[Color]) -> Frame<'static> {
        let [width, height] = self.size;
        let changes = || {
            let all = colors.iter().copied().enumerate();
            all.filter(|(pixel, color)| self.shown.get(*pixel) != Some(color))
        };
        let palette = Palette::fit(changes().map(|(_, color)| color).collect());
        let unchanged = palette.colors().len() as u8;
        let mut indices = vec![unchanged; colors.len()];
        for (pixel, color) in changes() {
            indices[pixel] = palette.dither(color, [pixel % usize::from(width), pixel / usize::from(width)]);
        }
        Frame {
            width,
            height,
            dispose: DisposalMethod::Keep,
            transparent: (!self.shown.is_empty()).then_some(unchanged),
            palette: Some([palette.colors().as_flattened(), &[0; 3]].concat()),
            buffer: Cow::Owned(indices),
            ..Frame::default()
        }
    }
}
