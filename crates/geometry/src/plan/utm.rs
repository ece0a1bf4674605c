//! From longitude and latitude on WGS 84 to the meters of the Universal Transverse Mercator grid.
//!
//! Files of one site fall in one zone, so they line up with each other and with survey data.

use std::fmt;

use geo::Coord;
use libm::{atan, atan2, atanh, cos, cosh, sin, sinh, sqrt};

/// The equatorial radius of WGS 84, in meters.
const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;
/// The scale factor on a zone's central meridian.
const SCALE: f64 = 0.9996;

#[derive(Clone, Copy)]
pub(super) struct Zone {
    number: f64,
    is_south: bool,
}

impl Zone {
    pub fn around(place: Coord) -> Self {
        Self { number: (((place.x + 180.0) / 6.0).floor() + 1.0).min(60.0), is_south: place.y < 0.0 }
    }

    /// Projects degrees to meters by Krüger's series to the third order, which is good to a millimeter.
    pub fn project(self, place: Coord) -> Coord {
        let n = FLATTENING / (2.0 - FLATTENING);
        let (n2, n3) = (n * n, n * n * n);
        let radius = SCALE * EQUATORIAL_RADIUS / (1.0 + n) * (1.0 + n2 / 4.0 + n2 * n2 / 64.0);
        let terms =
            [n / 2.0 - 2.0 * n2 / 3.0 + 5.0 * n3 / 16.0, 13.0 * n2 / 48.0 - 0.6 * n3, 61.0 * n3 / 240.0];
        let eccentricity = 2.0 * sqrt(n) / (1.0 + n);

        let (longitude, sine) =
            ((place.x - (6.0 * self.number - 183.0)).to_radians(), sin(place.y.to_radians()));
        let conformal = sinh(atanh(sine) - eccentricity * atanh(eccentricity * sine));
        let along = atan2(conformal, cos(longitude));
        let across = atanh(sin(longitude) / sqrt(1.0 + conformal * conformal));
        let (mut east, mut north) = (across, along);
        for (term, order) in terms.into_iter().zip([2.0, 4.0, 6.0]) {
            east += term * cos(order * along) * sinh(order * across);
            north += term * sin(order * along) * cosh(order * across);
        }
        Coord { x: 500_000.0 + radius * east, y: if self.is_south { 1e7 } else { 0.0 } + radius * north }
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.number, if self.is_south { "south" } else { "north" })
    }
}

/// Converts Web Mercator coordinates to degrees.
pub(super) fn from_web_mercator(place: Coord) -> Coord {
    let Coord { x, y } = place / EQUATORIAL_RADIUS;
    Coord { x: x.to_degrees(), y: atan(sinh(y)).to_degrees() }
}
