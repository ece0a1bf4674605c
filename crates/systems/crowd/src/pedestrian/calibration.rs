//! The model's constants. They were fitted together to the experiments in `docs/validation.md`.

use crate::spec::Preset;

#[derive(Clone, Copy)]
pub(super) struct Calibration {
    /// s: the time gap that a person keeps in the open.
    pub time_gap: f32,
    /// How far that gap shortens for someone who likes to walk fast: at one, in inverse proportion.
    pub briskness: f32,
    /// 1/m²: above this density ahead, the gap grows by `gap_growth` seconds for each person a square meter.
    pub crowded: f32,
    pub gap_growth: f32,
    /// The share by which someone oncoming counts less toward that density.
    pub oncoming_discount: f32,
    /// m: what is left between bodies at a standstill.
    pub buffer: f32,
    /// The share of the sum of their radii by which another may be beside a person's path, and still in the way.
    pub lane: f32,
    /// How much further off they seem for each meter beyond that.
    pub lane_falloff: f32,
    /// The share by which the gap to someone oncoming seems less of a bar, since they will step aside too.
    pub oncoming_trust: f32,
    /// m/s: people in a queue shuffle on at this speed at least.
    pub shuffle: f32,
    /// s: how long they take to speed up, and to turn.
    pub speeding_time: f32,
    pub turning_time: f32,
    /// How hard they steer from those beside them, up to this many meters between bodies.
    pub spacing: f32,
    pub spacing_range: f32,
    /// How hard they steer round someone slower, and how much harder round someone oncoming.
    pub overtaking: f32,
    pub dodging: f32,
    /// m: the room between bodies that they then aim for.
    pub passing_room: f32,
    /// How hard oncoming people make them bear right.
    pub keep_right: f32,
    /// How hard they steer from a wall, up to this many meters from their body.
    pub shyness: f32,
    pub shy_range: f32,
}

const MEASURED: Calibration = Calibration {
    time_gap: 0.34,
    briskness: 0.0,
    crowded: 0.58,
    gap_growth: 0.52,
    oncoming_discount: 0.84,
    buffer: 0.09,
    lane: 0.53,
    lane_falloff: 10.0,
    oncoming_trust: 0.64,
    shuffle: 0.11,
    speeding_time: 0.2,
    turning_time: 0.34,
    spacing: 2.5,
    spacing_range: 0.39,
    overtaking: 1.3,
    dodging: 3.6,
    passing_room: 0.24,
    keep_right: 0.6,
    shyness: 3.0,
    shy_range: 0.14,
};

impl Calibration {
    pub fn of(preset: Preset) -> Self {
        match preset {
            Preset::Measured => MEASURED,
            Preset::Cautious => Self { time_gap: 1.7, ..MEASURED },
        }
    }
}
