//! Internal to Teem: the functions that the site's page calls. It makes no compatibility promise.
//!
//! The page is in `site/`, and `cargo xtask web` puts the two together. On other targets this crate is empty.

#![cfg(target_family = "wasm")]

use eframe::{AppCreator, WebOptions, WebRunner};
use teem::{Backend, Options, Scene, Simulation};
use teem_viewer::{ImportedFile, Tab};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

thread_local! {
    /// The page's only runner. It is reused, since each new one adds a panic hook.
    static RUNNER: WebRunner = WebRunner::new();
}

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = reportFailure)]
    fn report_failure(message: &str);
}

#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| report_failure(&panic.to_string())));
}

/// Runs the scene that a link's `text` holds, or with none, the one of that `name`.
#[wasm_bindgen(js_name = openLink)]
pub async fn open_link(
    canvas: HtmlCanvasElement,
    name: String,
    text: Option<String>,
    backend: String,
) -> Result<(), JsValue> {
    let scene = teem_viewer::scene_from_link(&name, text.as_deref()).map_err(message)?;
    start(canvas, scene, &backend, None).await
}

/// Keeps a file that the user has dropped or picked.
#[wasm_bindgen(js_name = keepFile)]
pub fn keep_file(name: &str, content: &[u8]) {
    teem_viewer::keep_file(name, content);
}

/// Gives files that have been kept to the scene that is running, or else opens one for them.
#[wasm_bindgen(js_name = openFiles)]
pub async fn open_files(
    canvas: HtmlCanvasElement,
    names: Vec<String>,
    backend: String,
) -> Result<(), JsValue> {
    let runner = RUNNER.with(WebRunner::clone);
    if let Some(mut tab) = runner.app_mut::<Tab>() {
        tab.receive_files(&names);
        return Ok(());
    }
    let (scene, rest) = ImportedFile::of(&names).and_then(ImportedFile::into_first_scene).map_err(message)?;
    start(canvas, scene, &backend, rest).await
}

/// Shows a message over the scene that is running.
#[wasm_bindgen(js_name = showError)]
pub fn show_error(message: String) {
    RUNNER.with(|runner| {
        runner.app_mut::<Tab>().map(|mut tab| tab.receive(Err(teem::Error::failure(message))))
    });
}

/// Ends the scene that is running, and frees its GPU device.
#[wasm_bindgen]
pub fn stop() {
    RUNNER.with(WebRunner::destroy);
}

/// What is running and what is on the screen, as JSON, if a scene is open.
#[wasm_bindgen]
pub fn describe() -> Option<String> {
    RUNNER.with(|runner| runner.app_mut::<Tab>().map(|tab| tab.describe().to_string()))
}

/// The state hash of a gallery scene after `steps` on WebAssembly's SIMD, as `teem run --json` prints it.
#[wasm_bindgen(js_name = stateHash)]
pub fn state_hash(name: &str, steps: u32) -> Result<String, JsError> {
    let options = Options::default().backend(Backend::Cpu).simd(teem::Simd::Wasm);
    let mut simulation = Simulation::new(teem_viewer::scene_from_link(name, None)?, options)?;
    simulation.step(steps.into())?;
    Ok(format!("{:016x}", simulation.state_hash().wait()?))
}

async fn start(
    canvas: HtmlCanvasElement,
    scene: Scene,
    backend: &str,
    imported: Option<ImportedFile>,
) -> Result<(), JsValue> {
    let backend = backend.parse().map_err(message)?;
    let create: AppCreator = Box::new(move |creation| {
        let mut tab = Tab::new(creation, scene, backend)?;
        imported.into_iter().for_each(|imported| tab.receive(Ok(imported)));
        Ok(Box::new(tab))
    });
    RUNNER.with(WebRunner::clone).start(canvas, WebOptions::default(), create).await
}

/// Converts an error to a string, by which the page tells bad input from a crash.
fn message(error: teem::Error) -> JsValue {
    error.to_string().into()
}
