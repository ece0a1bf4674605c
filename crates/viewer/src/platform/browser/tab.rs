//! The window in a browser's tab, whose address always leads back to the scene with its edits.

use std::any::Any;

use eframe::egui::{self, accesskit};
use serde_json::{Value, json};
use teem::{Backend, Options, Result, Scene, wgpu};

use super::touch::TouchTranslator;
use super::{ImportedFile, disk, link, page};
use crate::action::Action;
use crate::{Document, Viewer};

/// The least seconds between two changes of the address, since browsers limit their rate.
const ADDRESS_PERIOD: f64 = 0.4;

/// A [`Viewer`] in a web page.
pub struct Tab {
    viewer: Viewer,
    context: egui::Context,
    device: Option<wgpu::Device>,
    touch: TouchTranslator,
    /// The scene and backend that the address holds, and when it was written on egui's clock.
    address: Option<(Scene, Backend, f64)>,
    has_failed: bool,
    /// The widgets as a screen reader sees them, once [`describe`](Self::describe) has been called.
    widgets: Vec<accesskit::Node>,
}

impl Tab {
    /// Starts running `scene` on the canvas's own device.
    pub fn new(creation: &eframe::CreationContext, scene: Scene, backend: Backend) -> Result<Self> {
        let file = disk::file_of(&scene);
        let mut viewer =
            Viewer::new(creation, Document::new(scene, file), Options::default().backend(backend))?;
        if page::is_handheld() {
            crate::chrome::set_handheld(&creation.egui_ctx);
        }
        viewer.use_system_dialogs();
        viewer.use_sound_device();
        Ok(Self {
            viewer,
            context: creation.egui_ctx.clone(),
            device: creation.wgpu_render_state.as_ref().map(|state| state.device.clone()),
            touch: TouchTranslator::default(),
            address: None,
            has_failed: false,
            widgets: Vec::new(),
        })
    }

    /// Takes files that have been [stored](super::keep_file): for the key that has asked for one, or else as dropped.
    pub fn receive_files(&mut self, names: &[String]) {
        match self.viewer.offer_to_inspector(names) {
            true => self.context.request_repaint(),
            false => self.receive(ImportedFile::of(names)),
        }
    }

    /// Takes files that the user has dropped or picked, or shows what is wrong with them.
    pub fn receive(&mut self, imported: Result<ImportedFile>) {
        let outcome = imported.and_then(|imported| self.viewer.apply_import(imported));
        self.viewer.session_mut().notices.report(outcome);
        self.context.request_repaint();
    }

    /// What is running and what is on the screen, for a script that drives the page.
    pub fn describe(&self) -> Value {
        self.context.enable_accesskit();
        self.context.request_repaint();
        let widget = |node: &accesskit::Node| {
            let (label, place) = (node.label().or(node.value())?, node.bounds()?);
            Some(
                json!({ "label": label, "x": place.x0, "y": place.y0, "width": place.width(), "height": place.height(), "on": node.toggled().map(|it| it == accesskit::Toggled::True) }),
            )
        };
        let simulation = self.viewer.timeline().simulation();
        let balls = self.viewer.pool_game().map(|pool_game| {
            pool_game.position().0.layout.map(|lie| lie.position().map(|center| center.to_array())).to_vec()
        });
        json!({
            "scene": self.viewer.document().name(),
            "backend": simulation.backend().to_string(),
            "steps": simulation.steps(),
            "frames": self.context.cumulative_frame_nr(),
            "balls": balls,
            "widgets": self.widgets.iter().filter_map(widget).collect::<Vec<_>>(),
        })
    }

    fn write_address(&self) -> Result<()> {
        let (document, backend) = (self.viewer.document(), self.viewer.timeline().simulation().backend());
        let text = link::text_of(document.scene());
        // A scene that is too large leaves its name alone, which is better than an earlier version.
        let carried = text.clone().ok().flatten();
        page::set_address(document.scene().name(), &backend.to_string(), carried, &document.name());
        text.map(drop)
    }

    fn keep_address_current(&mut self, context: &egui::Context) {
        let (scene, backend) =
            (self.viewer.document().scene(), self.viewer.timeline().simulation().backend());
        match &self.address {
            Some((written, on, _)) if written.is_clone_of(scene) && *on == backend => {}
            _ if context.input(|input| input.pointer.any_down()) => {}
            Some((.., since)) if context.time() < since + ADDRESS_PERIOD => {
                context.request_repaint_after_secs(ADDRESS_PERIOD as f32);
            }
            _ => {
                // Only someone who asks for the link needs to hear that there is none.
                self.write_address().ok();
                self.address = Some((scene.clone(), backend, context.time()));
            }
        }
    }

    fn perform(&mut self, action: Action) -> Result<()> {
        let written = self.write_address();
        if action == Action::CopyLink {
            written?;
            self.context.copy_text(page::address());
            let files = self.viewer.document().scene().files()?;
            let notices = &mut self.viewer.session_mut().notices;
            match Vec::from_iter(files.0.keys().map(String::as_str)).join(", ") {
                names if names.is_empty() => notices.info("Copied a link to this scene with your edits"),
                names => notices.warn(format!(
                    "Copied a link, but it cannot carry {names}. Send that along: the page will ask for it."
                )),
            }
        } else {
            page::show_gallery();
        }
        Ok(())
    }
}

impl eframe::App for Tab {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        if let Some(failure) = self.viewer.device_failure() {
            if !std::mem::replace(&mut self.has_failed, true) {
                self.write_address().ok();
                page::report_failure(&failure.to_string());
            }
            return;
        }
        self.viewer.ui(ui, frame);
        if let Some(state) = frame.wgpu_render_state().filter(|_| ui.cumulative_frame_nr() == 0) {
            state.queue.on_submitted_work_done(page::report_first_frame);
        }
        self.keep_address_current(ui);
        for action in self.viewer.take_page_actions() {
            let outcome = self.perform(action);
            self.viewer.session_mut().notices.report(outcome);
        }
    }

    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        self.touch.translate(context, input);
        self.viewer.raw_input_hook(context, input);
    }

    fn output_hook(&mut self, context: &egui::Context, output: &mut egui::FullOutput) {
        self.viewer.output_hook(context, output);
        if let Some(update) = output.platform_output.accesskit_update.take() {
            self.widgets = update.nodes.into_iter().map(|(_, node)| node).collect();
        }
    }

    fn as_any_mut(&mut self) -> Option<&mut dyn Any> {
        Some(self)
    }
}

impl Drop for Tab {
    /// A browser would keep the device's memory until it next collects garbage.
    fn drop(&mut self) {
        self.device.iter().for_each(wgpu::Device::destroy);
    }
}
