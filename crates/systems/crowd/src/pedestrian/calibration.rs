//! The model's constants. They were fitted together to the experiments in `docs/validation.md`.

use crate::spec::Preset;

#[derive(Clone, Copy)]
pub(crate) struct Calibration {
    /// m: how far a person looks.
    pub sight: f32,
    /// s: the time gap that a person keeps in the open.
    pub time_gap: f32,
    /// How far speed in a crowd follows the speed that a person would have alone: at one, in proportion.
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
    /// The share by which the gap to someone oncoming seems longer, since they will step aside too.
    pub oncoming_trust: f32,
    /// m/s: people in a queue shuffle on at this speed at least.
    pub shuffle: f32,
    /// s: how long they take to speed up, and to turn.
    pub speeding_time: f32,
    pub turning_time: f32,
    /// How hard they steer from those beside them, up to this many meters between bodies.
    pub spacing: f32,
    pub spacing_range: f32,
    /// How hard they steer from the more crowded side in the open, and how much harder if it is at a standstill.
    /// Without that, a wide stream would squeeze round a corner as if through a door.
    pub spreading: f32,
    pub detour: f32,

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
    sight: 1.7,
    time_gap: 0.3,
    briskness: 0.6,
    crowded: 0.63,
    gap_growth: 0.52,
    oncoming_discount: 0.92,
    buffer: 0.09,
    lane: 0.455,
    lane_falloff: 9.0,
    oncoming_trust: 3.0,
    shuffle: 0.124,
    speeding_time: 0.16,
    turning_time: 0.28,
    spacing: 2.6,
    spacing_range: 0.4,
    spreading: 2.0,
    detour: 4.0,
    overtaking: 1.25,
    dodging: 3.3,
    passing_room: 0.26,
    keep_right: 1.5,
    shyness: 3.4,
    shy_range: 0.165,
};

impl Calibration {
    pub fn of(preset: Preset) -> Self {
        match preset {
            Preset::Measured => MEASURED,
            Preset::Cautious => Self { time_gap: 2.0, ..MEASURED },
        }
    }
}
