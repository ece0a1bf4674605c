//! The outlines of a hatched area. Its group codes repeat with other meanings, so they are read in order.

use glam::DVec3;

use super::curves;
use super::records::Record;

/// Each outline of a hatch as a closed path, unless the record is damaged.
pub(super) fn outlines(record: &Record) -> Option<Vec<Vec<DVec3>>> {
    let start = record.numbers.iter().position(|pair| pair.0 == 91)?;
    let mut pairs = Pairs { rest: &record.numbers[start..], height: record.point(10).z };
    (0..pairs.count(91)?).map(|_| pairs.outline()).collect()
}

struct Pairs<'a> {
    rest: &'a [(u16, f64)],
    height: f64,
}

impl Pairs<'_> {
    fn outline(&mut self) -> Option<Vec<DVec3>> {
        const POLYLINE: usize = 2;
        let mut path = Vec::new();
        if self.count(92)? & POLYLINE != 0 {
            let corner = |pairs: &mut Self| Some((pairs.point(10)?, pairs.optional(42).unwrap_or_default()));
            let corners: Option<Vec<_>> = (0..self.count(93)?).map(|_| corner(self)).collect();
            return Some(curves::bulged(&corners?, true));
        }
        for _ in 0..self.count(93)? {
            let mut edge = self.edge()?;
            // Programs disagree on which way an edge is stored.
            if let (Some(tip), [first, .., last]) = (path.last(), &edge[..])
                && last.distance(*tip) < first.distance(*tip)
            {
                edge.reverse();
            }
            path.pop();
            path.extend(edge);
        }
        *path.last_mut()? = *path.first()?;
        Some(path)
    }

    fn edge(&mut self) -> Option<Vec<DVec3>> {
        match self.count(72)? {
            1 => Some(vec![self.point(10)?, self.point(11)?]),
            2 => {
                let (center, radius) = (self.point(10)?, self.next(40)?);
                self.arc(center, curves::circular(radius), 1.0)
            }
            3 => {
                let (center, major, ratio) = (self.point(10)?, self.point(11)?.with_z(0.0), self.next(40)?);
                self.arc(center, [major, ratio * DVec3::Z.cross(major)], ratio)
            }
            _ => {
                let (degree, knots, controls) = (self.count(94)?, self.count(95)?, self.count(96)?);
                let knots: Vec<f64> = (0..knots).map(|_| self.next(40)).collect::<Option<_>>()?;
                let control = |pairs: &mut Self| Some((pairs.point(10)?, pairs.optional(42).unwrap_or(1.0)));
                let (controls, weights): (Vec<_>, Vec<_>) =
                    (0..controls).map(|_| control(self)).collect::<Option<_>>()?;
                curves::spline(degree, &knots, &controls, &weights)
            }
        }
    }

    /// Reads an arc. Its ends are given as angles, which on an ellipse are not its parameters.
    fn arc(&mut self, center: DVec3, [major, minor]: [DVec3; 2], ratio: f64) -> Option<Vec<DVec3>> {
        let [from, to] = [self.next(50)?, self.next(51)?].map(|degrees| {
            let (sine, cosine) = libm::sincos(degrees.to_radians());
            libm::atan2(sine, ratio * cosine)
        });
        let minor = if self.next(73)? == 0.0 { -minor } else { minor };
        Some(curves::arc(center, [major, minor], from, curves::sweep(from, to)))
    }

    fn point(&mut self, code: u16) -> Option<DVec3> {
        Some(DVec3::new(self.next(code)?, self.next(code + 10)?, self.height))
    }

    fn count(&mut self, code: u16) -> Option<usize> {
        self.next(code).map(|count| count as usize)
    }

    /// The next value with this code.
    fn next(&mut self, code: u16) -> Option<f64> {
        self.rest = &self.rest[self.rest.iter().position(|pair| pair.0 == code)?..];
        self.optional(code)
    }

    /// The very next value, if it has this code.
    fn optional(&mut self, code: u16) -> Option<f64> {
        let (pair, rest) = self.rest.split_first().filter(|(pair, _)| pair.0 == code)?;
        self.rest = rest;
        Some(pair.1)
    }
}
