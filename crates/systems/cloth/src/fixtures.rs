//! Small sheets for the unit tests, which run on the `Scalar` lane so that they compile no SIMD kernel.

use glam::DVec3;
use teem_core::Files;

use crate::ClothSpec;
use crate::sheet::{self, Sheet};

/// A level rectangle with these numbers of vertices and these sides in meters, about the origin.
pub(crate) fn grid(counts: [u32; 2], sides: [f64; 2]) -> Sheet {
    let spec = ClothSpec { grid: Some(counts), size: Some(sides), ..ClothSpec::default() };
    sheet::load(&spec, &Files::default()).unwrap().0
}

/// A level square of about a meter, whose vertices are each moved by up to a fifth of a cell along x and y.
pub(crate) fn irregular(count: u32) -> Sheet {
    let mut sheet = Sheet { lattice: None, ..grid([count; 2], [1.0; 2]) };
    for (id, point) in (0_u32..).zip(&mut sheet.points) {
        let noise = |factor: u32| f64::from(id * id * factor % 101) / 50.0 - 1.0;
        *point += DVec3::new(noise(37), noise(59), 0.0) * 0.2 / f64::from(count - 1);
    }
    sheet
}

#[track_caller]
pub(crate) fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}
