//! What the window asks of the page around it. `crates/web/site/host.js` is the other side, and describes each.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = pickFiles)]
    pub fn pick_files(extensions: &str);
    #[wasm_bindgen(js_name = downloadText)]
    pub fn download_text(name: &str, text: &str);
    #[wasm_bindgen(js_name = downloadPicture)]
    pub fn download_picture(name: &str, width: u32, height: u32, rgba: &[u8]);

    #[wasm_bindgen(js_name = setAddress)]
    pub fn set_address(scene: &str, backend: &str, text: Option<String>, title: &str);
    #[wasm_bindgen(js_name = showGallery)]
    pub fn show_gallery();
    #[wasm_bindgen(js_name = reportFirstFrame)]
    pub fn report_first_frame();
    #[wasm_bindgen(js_name = reportFailure)]
    pub fn report_failure(message: &str);
    pub fn address() -> String;
    #[wasm_bindgen(js_name = isHandheld)]
    pub fn is_handheld() -> bool;

    pub type Speaker;
    #[wasm_bindgen(constructor)]
    pub fn new(rate: u32, fill: &Closure<dyn FnMut(usize) -> Vec<f32>>) -> Speaker;
    #[wasm_bindgen(method)]
    pub fn close(this: &Speaker);
}
