//! Lines and markers over the finished picture. Where a solid is in front of them, they are fainter.

use glam::DVec3;

/// Lines and markers in the world, with sizes in pixels and colors in sRGB with straight alpha.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay(pub(super) Vec<([DVec3; 2], f32, [u8; 4])>);

impl Overlay {
    /// Takes everything away.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds a line with round ends.
    pub fn line(&mut self, from: DVec3, to: DVec3, width: f32, color: [u8; 4]) {
        self.0.push(([from, to], width, color));
    }

    /// Adds a round dot.
    pub fn marker(&mut self, at: DVec3, diameter: f32, color: [u8; 4]) {
        self.line(at, at, diameter, color);
    }
}
