//! Choosing a frame's colors.
//!
//! The group of colors that its mean stands for worst is cut in two, again and again. A color then lies
//! between two entries of the palette, which an ordered dither mixes. Unlike error diffusion, that gives
//! a pixel the same value whatever its neighbors do, so it does not crawl from frame to frame.

use std::array;

pub(super) type Color = [u8; 3];

/// A GIF has 256 colors, and one stands for "unchanged".
const MOST_COLORS: usize = 255;

/// Bayer's thresholds, in sixteenths.
const THRESHOLDS: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

pub(super) struct Palette {
    colors: Vec<Color>,
    /// Every color of the frame, sorted, and how to show it.
    mixes: Vec<(Color, Mix)>,
}

struct Mix {
    near: u8,
    far: u8,
    /// The share of pixels that take `far`.
    sixteenths: u8,
}

impl Palette {
    pub(super) fn fit(mut pixels: Vec<Color>) -> Self {
        pixels.sort_unstable_by_key(key);
        // Weighing by the root of the count leaves colors for small, bright things.
        let weigh = |run: &[Color]| (run[0], (run.len() as f64).sqrt());
        let distinct: Vec<_> = pixels.chunk_by(Color::eq).map(weigh).collect();

        let mut groups = Vec::from_iter((!distinct.is_empty()).then(|| Group::new(distinct.clone())));
        while groups.len() < MOST_COLORS.min(distinct.len()) {
            groups.sort_by(|a, b| a.error().total_cmp(&b.error()));
            let worst = groups.pop();
            groups.extend(worst.into_iter().flat_map(Group::cut));
        }
        let colors: Vec<Color> =
            groups.iter().map(|group| group.mean.map(|mean| mean.round() as u8)).collect();
        let mixes = distinct.into_iter().map(|(color, _)| (color, Mix::of(color, &colors))).collect();
        Self { colors, mixes }
    }

    pub(super) fn colors(&self) -> &[Color] {
        &self.colors
    }

    /// The entry that shows `color`, which was among those fitted, at a pixel.
    pub(super) fn dither(&self, color: Color, [x, y]: [usize; 2]) -> u8 {
        let (_, mix) = &self.mixes[self.mixes.partition_point(|(known, _)| key(known) < key(&color))];
        if THRESHOLDS[y % 4][x % 4] < mix.sixteenths { mix.far } else { mix.near }
    }
}

fn key([red, green, blue]: &Color) -> u32 {
    u32::from_be_bytes([0, *red, *green, *blue])
}

impl Mix {
    /// Pairs the nearest entry with the one that best makes up for its error.
    fn of(color: Color, palette: &[Color]) -> Self {
        let offset = |entry: Color, to: [i32; 3]| array::from_fn(|axis| to[axis] - i32::from(entry[axis]));
        let dot = |a: [i32; 3], b: [i32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let nearest = |to| {
            let distances = palette.iter().map(|entry| dot(offset(*entry, to), offset(*entry, to)));
            // The index rides in the low byte, which lets the search vectorize.
            distances.zip(0..).map(|(distance, index)| distance << 8 | index).min().unwrap_or(0) as u8
        };
        let color = color.map(i32::from);
        let near = nearest(color);
        let error = offset(palette[usize::from(near)], color);
        let far = nearest(array::from_fn(|axis| color[axis] + 2 * error[axis]));
        let span = offset(palette[usize::from(near)], palette[usize::from(far)].map(i32::from));
        let share = dot(error, span) as f32 / dot(span, span).max(1) as f32;
        Self { near, far, sixteenths: (16.0 * share).round() as u8 }
    }
}

/// Distinct colors with their weights.
struct Group {
    members: Vec<(Color, f64)>,
    mean: [f64; 3],
    /// The weighted sum of squares about the mean, in each channel.
    spread: [f64; 3],
}

impl Group {
    fn new(members: Vec<(Color, f64)>) -> Self {
        let sum = |term: &dyn Fn(Color) -> f64| {
            members.iter().map(|(color, weight)| weight * term(*color)).sum::<f64>()
        };
        let weight = sum(&|_| 1.0);
        let mean: [f64; 3] = array::from_fn(|axis| sum(&|color| f64::from(color[axis])) / weight);
        let spread = array::from_fn(|axis| sum(&|color| (f64::from(color[axis]) - mean[axis]).powi(2)));
        Self { members, mean, spread }
    }

    fn error(&self) -> f64 {
        self.spread.iter().sum()
    }

    /// Splits the group at the mean of the channel in which it is widest.
    fn cut(self) -> [Self; 2] {
        let axis = (0..3).max_by(|a, b| self.spread[*a].total_cmp(&self.spread[*b])).unwrap_or(0);
        let (low, high) =
            self.members.iter().partition(|(color, _)| f64::from(color[axis]) <= self.mean[axis]);
        [low, high].map(Self::new)
    }
}
