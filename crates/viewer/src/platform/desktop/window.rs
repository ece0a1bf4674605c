//! Opening the window, and opening it again when its graphics device fails.
//!
//! The interface is drawn by the same device as the scene, so a window cannot outlive it. The document
//! does: it goes on in a new window with a new device.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetup, WgpuSetupCreateNew};
use eframe::{AppCreator, NativeOptions, egui};
use teem::{Error, Options, Result, Scene, wgpu};

use super::disk;
use crate::{Document, Viewer};

/// The windows that one call opens before it gives up on a device that keeps failing.
const ATTEMPTS: usize = 3;

/// Opens the window on a scene, and returns when it is closed.
///
/// If the scene is from a `file` and has an error, the window shows that and waits for the file to be fixed.
/// Where no window opens, that error is returned.
pub fn open(scene: Result<Scene>, file: &Path, options: Options) -> Result<()> {
    match scene.and_then(|scene| scene.check().map(|_| scene)) {
        Ok(scene) => {
            let file = disk::file_of(&scene);
            keep_open(Document::new(scene, file), &options, None)
        }
        Err(load_error)
            if file.is_file() && file.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) =>
        {
            let empty = Document::new(Scene::parse("version = 1\n")?, Some(file.to_owned()));
            keep_open(empty, &options, Some(&load_error)).map_err(|_| load_error)
        }
        Err(load_error) => Err(load_error),
    }
}

fn keep_open(mut document: Document, options: &Options, mut load_error: Option<&Error>) -> Result<()> {
    let mut failures = Vec::new();
    loop {
        match run(&mut document, options, load_error.take(), failures.last()) {
            Ok(None) => return Ok(()),
            Ok(Some(failure)) if failures.len() + 1 < ATTEMPTS => failures.push(failure),
            Ok(Some(error)) | Err(error) => return Err(give_up(&document, error)),
        }
    }
}

/// Runs one window, which leaves its edits in `document`. If its device failed, that gives the failure.
fn run(
    document: &mut Document,
    options: &Options,
    load_error: Option<&Error>,
    earlier: Option<&Error>,
) -> Result<Option<Error>> {
    let mut failure = None;
    let failure_place = &mut failure;
    let create: AppCreator = Box::new(move |creation| {
        let mut viewer = Viewer::new(creation, document.clone(), options.clone())?;
        viewer.use_system_dialogs();
        viewer.use_sound_device();
        if let Some(load_error) = load_error {
            viewer.show_load_error(load_error.clone());
        }
        if let Some(earlier) = earlier {
            viewer.recover_from(earlier);
        }
        Ok(Box::new(Window { viewer, document, failure: failure_place }))
    });
    // egui's painter panics if the device is lost in the middle of a frame, and no window can follow that.
    let outcome = catch_unwind(AssertUnwindSafe(|| eframe::run_native("Teem", native_options(), create)));
    match outcome {
        Ok(result) => result.map(|()| failure).map_err(explain),
        Err(_) => Err(failure.unwrap_or_else(|| Error::failure("the window could not go on"))),
    }
}

fn native_options() -> NativeOptions {
    let mut setup = WgpuSetupCreateNew::without_display_handle();
    // The simulation and the renderer need compute shaders and storage buffers, which rules out OpenGL.
    setup.instance_descriptor.backends -= wgpu::Backends::GL;
    setup.instance_descriptor.flags = wgpu::InstanceFlags::empty().with_env();
    setup.device_descriptor = std::sync::Arc::new(|adapter| wgpu::DeviceDescriptor {
        required_limits: teem::Gpu::limits_for(adapter),
        ..Default::default()
    });
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("teem")
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([560.0, 360.0])
        .with_icon(crate::chrome::window_icon())
        .with_drag_and_drop(true);
    let wgpu_options = WgpuConfiguration { wgpu_setup: WgpuSetup::CreateNew(setup), ..Default::default() };
    NativeOptions { viewport, wgpu_options, ..Default::default() }
}

fn explain(error: eframe::Error) -> Error {
    match error {
        eframe::Error::AppCreation(error) => {
            error.downcast::<Error>().map_or_else(|other| Error::failure(other.to_string()), |error| *error)
        }
        eframe::Error::Wgpu(error) => Error::failure(format!("no GPU adapter was found: {error}")).with_remedy(
            "install a graphics driver (on Debian or Ubuntu: `apt-get install mesa-vulkan-drivers libvulkan1`); \
             `teem run` on the CPU backend needs none",
        ),
        error => {
            // winit's messages begin with a place in its own source.
            let message = error.to_string();
            let reason = message.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
            Error::failure(format!(
                "cannot open a window: {}",
                reason.map_or(&*message, |(_, reason)| reason)
            ))
            .with_remedy("run it on a desktop, or draw the scene to a file with `teem render`")
        }
    }
}

/// Saves any unsaved edits to a recovery file, and returns `error` with that file's name added.
fn give_up(document: &Document, error: Error) -> Error {
    let beside = document.file().map(PathBuf::from).unwrap_or_default();
    let name = |number| beside.with_file_name(format!("{}-recovered-{number}.toml", document.name()));
    let file = (1..).map(name).find(|file| !file.exists()).filter(|_| document.is_unsaved());
    match file.filter(|file| disk::save(document.scene(), file).is_ok()) {
        Some(file) => error.with_remedy(format!("your unsaved edits are in {}", file.display())),
        None => error,
    }
}

/// A viewer that hands back its document and its device's failure, however the window ends.
struct Window<'a> {
    viewer: Viewer,
    document: &'a mut Document,
    failure: &'a mut Option<Error>,
}

impl eframe::App for Window<'_> {
    fn logic(&mut self, context: &egui::Context, frame: &mut eframe::Frame) {
        self.viewer.logic(context, frame);
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.viewer.ui(ui, frame);
    }

    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        self.viewer.raw_input_hook(context, input);
    }

    fn output_hook(&mut self, context: &egui::Context, output: &mut egui::FullOutput) {
        self.viewer.output_hook(context, output);
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        (*self.document, *self.failure) = (self.viewer.document().clone(), self.viewer.device_failure());
    }
}
