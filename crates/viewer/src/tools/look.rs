//! The tool that leaves every drag to the camera.

use eframe::egui::{CursorIcon, Painter, PointerButton, Pos2};

use super::{Stage, Tool};

pub struct Look;

impl Tool for Look {
    fn hint(&self) -> &'static str {
        "Drag to orbit  ·  Shift-drag to pan  ·  Scroll to zoom"
    }

    fn press(&mut self, _: Pos2, _: PointerButton, _: &mut Stage) -> bool {
        false
    }

    fn mark(&self, _: &Painter, _: Option<Pos2>, _: &Stage) -> CursorIcon {
        CursorIcon::Grab
    }
}
