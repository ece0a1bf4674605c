//! The tool that leaves every drag to the camera.

use eframe::egui::{CursorIcon, Painter, PointerButton, Pos2};

use super::{Tool, ToolContext};

pub struct CameraTool;

impl Tool for CameraTool {
    fn hint(&self) -> &'static str {
        "Drag to orbit  ·  Shift-drag to pan  ·  Scroll to zoom"
    }

    fn press(&mut self, _: Pos2, _: PointerButton, _: &mut ToolContext) -> bool {
        false
    }

    fn draw_overlay(&self, _: &Painter, _: Option<Pos2>, _: &ToolContext) -> CursorIcon {
        CursorIcon::Grab
    }
}
