//! Balls set up for a break.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_core::Reflect;

use crate::{Rng, Table};

/// The mean gap between neighbors, in meters. No real rack is tight everywhere, and the gaps decide a break.
const GAP: f64 = 6e-5;

/// A game's object balls, with the first on the foot spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(rename_all = "kebab-case")]
pub enum Rack {
    /// A triangle of fifteen, with the 8 in the middle and a solid and a stripe at the back corners.
    EightBall,
    /// A diamond, with the 1 in front and the 9 in the middle.
    NineBall,
    /// A triangle, with the 1 in front and the 10 in the middle.
    TenBall,
}

impl Rack {
    /// The balls are numbered from 1 to this.
    pub fn count(self) -> usize {
        self.rows().iter().sum()
    }

    fn rows(self) -> &'static [usize] {
        match self {
            Self::EightBall => &[1, 2, 3, 4, 5],
            Self::NineBall => &[1, 2, 3, 2, 1],
            Self::TenBall => &[1, 2, 3, 4],
        }
    }

    /// The centers of the balls in order of number, for balls of up to this radius.
    pub fn positions(self, table: &Table, radius: f64, rng: &mut Rng) -> Vec<DVec2> {
        let places = self.rows().iter().enumerate().flat_map(|(row, &count)| {
            (0..count).map(move |place| {
                DVec2::new(place as f64 - (count - 1) as f64 / 2.0, row as f64 * 0.75_f64.sqrt())
            })
        });
        let mut positions = vec![DVec2::ZERO; self.count()];
        for (place, number) in places.zip(self.order(rng)) {
            let slack = DVec2::new(rng.between(-1.0, 1.0), rng.between(-1.0, 1.0)) * (GAP / 3.0);
            positions[number - 1] = table.foot_spot() + place * (2.0 * radius + GAP) + slack;
        }
        positions
    }

    /// The numbers, row by row from the front.
    fn order(self, rng: &mut Rng) -> Vec<usize> {
        let fixed: &[(usize, usize)] = match self {
            Self::EightBall => &[(0, 1), (4, 8), (10, 2 + rng.below(6)), (14, 9 + rng.below(7))],
            _ => &[(0, 1), (4, self.count())],
        };
        let mut others: Vec<_> =
            (1..=self.count()).filter(|number| fixed.iter().all(|(_, taken)| taken != number)).collect();
        let number_at = |place| match fixed.iter().find(|(at, _)| *at == place) {
            Some((_, number)) => *number,
            None => others.swap_remove(rng.below(others.len())),
        };
        (0..self.count()).map(number_at).collect()
    }
}
