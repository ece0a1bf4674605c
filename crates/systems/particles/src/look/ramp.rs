//! Color ramps: gradients, cosine palettes, and those that are built in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Float, Lane, Mask, Vec3};
use teem_core::Reflect;
use teem_core::params::Color;

/// The number of bands in a stepped cosine palette.
const COSINE_STEPS: f32 = 5.0;

/// A palette that is built in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(rename_all = "kebab-case")]
pub enum PaletteName {
    /// Cosine: all the hues, from red.
    Rainbow,
    /// Cosine: gold, rose and violet.
    Sunset,
    /// Cosine: green, blue and purple.
    Aurora,
    /// Five colors: from white heat to dull red.
    Ember,
    /// Five colors: from deep blue to foam.
    Lagoon,
    /// Five colors: from indigo through magenta to peach.
    Orchid,
    /// Five colors: from fir to straw.
    Meadow,
    /// Five colors: bright and far apart, as in confetti.
    Carnival,
}

impl PaletteName {
    pub(super) fn ramp(self) -> Ramp {
        let waves =
            |mean, amplitude, phase| Ramp::Cosine(CosineSpec { mean, amplitude, phase, frequency: [1.0; 3] });
        let five = |colors: [u32; 5]| Ramp::gradient(&colors.map(Color::hex));
        match self {
            Self::Rainbow => Ramp::Cosine(CosineSpec::default()),
            Self::Sunset => waves([0.78, 0.44, 0.56], [0.24, 0.3, 0.36], [0.92, 0.06, 0.42]),
            Self::Aurora => waves([0.36, 0.62, 0.78], [0.3, 0.36, 0.24], [0.38, 0.0, 0.55]),
            Self::Ember => five([0xFF_F4D6, 0xFF_C845, 0xFF_7A1A, 0xD1_2E12, 0x5C_0E12]),
            Self::Lagoon => five([0x12_2A7A, 0x12_66C4, 0x14_B0D1, 0x6B_E8D0, 0xF0_FFF8]),
            Self::Orchid => five([0x35_22A8, 0x7D_2FE0, 0xD6_38C4, 0xFF_6F91, 0xFF_CF9E]),
            Self::Meadow => five([0x12_4A35, 0x2B_8A42, 0x7D_C242, 0xCF_E36B, 0xFF_F2B8]),
            Self::Carnival => five([0xFF_3B5C, 0xFF_B52E, 0x3D_DC74, 0x2E_A8FF, 0xB2_5CFF]),
        }
    }
}

/// Each of red, green and blue is `mean + amplitude cos(2π (frequency t + phase))` at the place `t` from 0
/// to 1, as in Inigo Quilez's palettes. The default is the rainbow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct CosineSpec {
    /// The middle of each wave, in sRGB.
    #[schemars(extend("minimum" = -10, "maximum" = 10))]
    pub mean: [f32; 3],
    /// How far each swings.
    #[schemars(extend("minimum" = -10, "maximum" = 10))]
    pub amplitude: [f32; 3],
    /// How many times.
    #[schemars(extend("minimum" = -100, "maximum" = 100))]
    pub frequency: [f32; 3],
    /// Where each starts, in whole turns.
    #[schemars(extend("minimum" = -100, "maximum" = 100))]
    pub phase: [f32; 3],
}

impl Default for CosineSpec {
    fn default() -> Self {
        Self { mean: [0.6; 3], amplitude: [0.4; 3], frequency: [1.0; 3], phase: [0.0, 0.667, 0.333] }
    }
}

pub(super) enum Ramp {
    /// The stops, as square roots of linear light, which blend much as the eye sees it.
    Gradient(Vec<glam::Vec3>),
    Cosine(CosineSpec),
}

impl Ramp {
    pub fn gradient(colors: &[Color]) -> Self {
        Self::Gradient(colors.iter().map(|color| color.linear().map(f32::sqrt).into()).collect())
    }

    /// The color at `place`, in linear light. Beyond its ends, a gradient that `is_cyclic` starts again, and any other
    /// turns back.
    #[inline(always)]
    pub fn color<L: Lane>(&self, place: Float<L>, is_cyclic: bool, is_stepped: Mask<L>) -> Vec3<L> {
        match self {
            Self::Gradient(stops) => {
                let count = stops.len() as f32;
                let (place, spans) = match is_cyclic {
                    true => (place - place.floor(), stops.len()),
                    false => ((place - 2.0 * (0.5 * place + 0.5).floor()).abs(), stops.len() - 1),
                };
                let stop = is_stepped.select((place * count).floor().min(count - 1.0), place * spans as f32);
                let mut root = Vec3::param(stops[0]);
                for span in 0..spans {
                    let rise = stops[(span + 1) % stops.len()] - stops[span];
                    root = root + Vec3::param(rise) * (stop - span as f32).clamp(0.0, 1.0);
                }
                root * root
            }
            Self::Cosine(waves) => {
                // The palette's very end belongs to its last band.
                let band = (place * (COSINE_STEPS * 0.999_999)).floor();
                let place = is_stepped.select(band * (1.0 / COSINE_STEPS), place);
                let turns = Vec3::param(waves.frequency) * place + Vec3::param(waves.phase);
                let swing = Vec3::new(turns.x.cos_turns(), turns.y.cos_turns(), turns.z.cos_turns());
                let code = Vec3::param(waves.mean) + Vec3::param(waves.amplitude) * swing;
                Vec3::new(to_linear(code.x), to_linear(code.y), to_linear(code.z))
            }
        }
    }
}

/// A cubic that stays within 0.002 of the sRGB transfer function.
#[inline(always)]
fn to_linear<L: Lane>(code: Float<L>) -> Float<L> {
    let code = code.clamp(0.0, 1.0);
    code * (0.0125 + code * (0.6822 + code * 0.3053))
}
