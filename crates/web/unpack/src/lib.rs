//! Internal to Teem: a small module that unpacks the large one. It makes no compatibility promise.
//!
//! Every browser can unpack gzip by itself, but in gzip the engine is half as large again as in lzip.

#![cfg(target_family = "wasm")]

use std::io::Read;

use lzma_rust2::LzipReader;
use wasm_bindgen::prelude::*;

/// The content of an lzip file.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut content = Vec::new();
    LzipReader::new(packed).read_to_end(&mut content)?;
    Ok(content)
}
