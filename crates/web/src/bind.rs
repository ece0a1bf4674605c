//! `bind MODULE FOLDER` turns the compiled module into the two files that the page loads: `teem.js` and
//! `teem.bin`.
//!
//! The second is the module in gzip, which the page unpacks itself. So the download is small from any host,
//! and under that name none takes it for a file to unpack on the way.

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use flate2::Compression;
use flate2::write::GzEncoder;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [module, folder] = &arguments[..] else { return Err("usage: bind MODULE FOLDER".into()) };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("teem").web(true)?.typescript(false).omit_default_module_path(true);
    bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?;

    let bound = folder.join("teem_bg.wasm");
    let mut packed = GzEncoder::new(File::create(folder.join("teem.bin"))?, Compression::best());
    packed.write_all(&fs::read(&bound)?)?;
    packed.finish()?;
    Ok(fs::remove_file(bound)?)
}
