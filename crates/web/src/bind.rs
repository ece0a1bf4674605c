//! `bind BUILT SITE` turns the compiled modules in one folder into the files that the page loads from another.
//!
//! The engine is stored in lzip, which the page unpacks itself, so the download is small from any host.

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use lzma_rust2::{LzipOptions, LzipWriter};
use wasm_bindgen_cli_support::Bindgen;

/// xz's default. Higher ones take longer and gain next to nothing.
const PRESET: u32 = 6;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [built, site] = &arguments[..] else { return Err("usage: bind BUILT SITE".into()) };
    for (module, name) in [("teem_web.wasm", "teem"), ("teem_web_unpack.wasm", "unpack")] {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(built.join(module)).out_name(name).web(true)?.typescript(false);
        bindgen.remove_name_section(true).remove_producers_section(true).generate(site)?;
    }

    let engine = site.join("teem_bg.wasm");
    let mut packed = LzipWriter::new(File::create(site.join("teem.bin"))?, LzipOptions::with_preset(PRESET));
    packed.write_all(&fs::read(&engine)?)?;
    packed.finish()?;
    Ok(fs::remove_file(engine)?)
}
