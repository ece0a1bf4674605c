//! Internal to Teem: the window.

use eframe::egui;
use teem::{Error, Options, Result, Scene, Simulation};

/// Opens the window on `scene`, and returns when it is closed.
pub fn open(scene: Scene, options: Options) -> Result<()> {
    let simulation = Simulation::new(scene, options)?;
    eframe::run_native("Teem", Default::default(), Box::new(|_| Ok(Box::new(Viewer(simulation))))).map_err(
        |error| {
            Error::failure(format!("cannot open a window: {error}"))
                .with_remedy("`teem render` draws a scene to a file without one")
        },
    )
}

struct Viewer(Simulation);

impl eframe::App for Viewer {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        ui.label(self.0.scene().name());
    }
}
