//! The picture for a game of pool, which brings its own camera and takes the mouse itself.

use eframe::egui::{Color32, Pos2, Rect, Ui, pos2};
use teem::{Result, TableView};

use super::{DrawSettings, Projection, Viewport};
use crate::session::Timeline;

/// A table that has not changed for this many seconds is at rest.
const SETTLING: f64 = 0.7;

impl Viewport {
    /// Fills `projection`'s rectangle with the scene, in which `table` stands in for the scene's own.
    pub fn show_table(
        &mut self,
        ui: &Ui,
        timeline: &mut Timeline,
        projection: Projection,
        table: TableView,
    ) -> Result<()> {
        let Projection { camera, rect } = projection;
        self.table.take_if(|(shown, _)| *shown != table || camera != self.projection.camera);
        let (table, since) = self.table.get_or_insert_with(|| (table, ui.time()));
        let settings = DrawSettings {
            size: [rect.width(), rect.height()].map(|side| (side * ui.pixels_per_point()).round() as u32),
            camera: Some(camera),
            table: Some(table.clone()),
            is_resting: ui.time() > *since + SETTLING && table.party != Some(true),
            ..DrawSettings::default()
        };
        self.projection = projection;
        self.canvas.draw(timeline, settings)?;
        if let Some(texture) = self.canvas.texture() {
            ui.painter().image(texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        }
        Ok(())
    }
}
