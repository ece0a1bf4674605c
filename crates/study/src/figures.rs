//! The figures that pedestrian research quotes.

use geo::{Coord, Line, LineIntersection, MultiLineString, line_intersection::line_intersection};

/// m/s: Weidmann's fit to many studies, at this many people a square meter.
pub fn weidmann(density: f64) -> f64 {
    (1.34 * (1.0 - (-1.913 * (1.0 / density - 1.0 / 5.4)).exp())).max(0.0)
}

/// People a second between the tenth and the ninetieth percentile of these times, which leaves out the first
/// rush and the stragglers. It takes at least five.
pub fn flow(times: &[f64]) -> Option<f64> {
    let mut times = times.to_vec();
    times.sort_by(f64::total_cmp);
    let (first, last) = (times.len() / 10, times.len().checked_sub(1 + times.len() / 10)?);
    (times.len() >= 5 && times[last] > times[first])
        .then(|| (last - first) as f64 / (times[last] - times[first]))
}

/// How far along a step it crosses a line, from 0 to 1.
pub fn crossing(from: Coord, to: Coord, line: &MultiLineString) -> Option<f64> {
    let (step, length) = (Line::new(from, to), |offset: Coord| offset.x.hypot(offset.y));
    line.iter().flat_map(|part| part.lines()).find_map(|piece| match line_intersection(step, piece)? {
        LineIntersection::SinglePoint { intersection, .. } if from != to => {
            Some(length(intersection - from) / length(to - from))
        }
        _ => None,
    })
}

/// What some numbers have in common.
#[derive(Clone, Copy, Debug)]
pub struct Spread {
    /// Their mean.
    pub mean: f64,
    /// Their sample standard deviation. It is zero for one number.
    pub deviation: f64,
    /// The least.
    pub least: f64,
    /// The greatest.
    pub most: f64,
}

impl Spread {
    /// There is none of no numbers.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values: Vec<f64> = values.into_iter().collect();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Some(Self {
            least: values.iter().copied().reduce(f64::min)?,
            most: values.iter().copied().reduce(f64::max)?,
            mean,
            deviation: (squares / (values.len() - 1).max(1) as f64).sqrt(),
        })
    }
}
