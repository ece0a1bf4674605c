//! The site: building it, serving it and testing it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::packages::{self, CHROMIUM, FFMPEG, PYTHON, PYTHON_PROGRAM};
use crate::shell::{self, cargo};
use crate::{Result, web_gallery, web_manual};

const TRIPLE: &str = "wasm32-unknown-unknown";
const PAGE: &str = "crates/web/site";
const TESTS: &str = "crates/web/tests";

pub fn run(options: &[&str]) -> Result {
    match options {
        [] => build().map(drop),
        ["--serve"] => serve(8000),
        ["--serve", port] => serve(port.parse().map_err(|_| format!("`{port}` is no port"))?),
        ["--test", "--teem", teem, for_pytest @ ..] => test(teem.into(), for_pytest),
        ["--test", for_pytest @ ..] => test(shell::build_teem()?, for_pytest),
        _ => Err(format!("`web` does not take `{}`; see `cargo xtask help`", options.join(" ")).into()),
    }
}

/// Returns the site's folder.
fn build() -> Result<PathBuf> {
    packages::ensure(&[FFMPEG])?;
    add_target()?;
    let mut compile = cargo("build --locked --package teem-web* --lib --profile web --target");
    // Flags from the environment would replace those in .cargo/config.toml, and so turn SIMD off.
    shell::run(compile.arg(TRIPLE).env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS"))?;

    let target = shell::target()?;
    let (built, site) = (target.join(TRIPLE).join("web"), target.join("site"));
    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    shell::run(cargo("run --locked --package teem-web --features bind --bin bind").arg(built).arg(&site))?;
    for file in fs::read_dir(PAGE)? {
        let file = file?;
        fs::copy(file.path(), site.join(file.file_name()))?;
    }
    let page = fs::read_to_string(site.join("index.html"))?
        .replace("@ENGINE_BYTES@", &site.join("teem.bin").metadata()?.len().to_string())
        .replace("@CARDS@", &web_gallery::write(&site)?);
    fs::write(site.join("index.html"), page)?;
    web_manual::write(&site)?;
    println!("The site is in {}, and takes {:.2} MB.", site.display(), bytes_in(&site)? as f64 / 1e6);
    Ok(site)
}

fn add_target() -> Result {
    let libraries =
        shell::read(Command::new("rustc").args(["--print", "target-libdir", "--target", TRIPLE]))?;
    if Path::new(libraries.trim()).is_dir() {
        return Ok(());
    }
    shell::run(Command::new("rustup").args(["target", "add", TRIPLE]))
        .map_err(|error| format!("{error}; the site needs Rust's standard library for {TRIPLE}").into())
}

fn bytes_in(path: &Path) -> Result<u64> {
    match path.is_dir() {
        true => fs::read_dir(path)?.map(|entry| bytes_in(&entry?.path())).sum(),
        false => Ok(path.metadata()?.len()),
    }
}

fn serve(port: u16) -> Result {
    packages::ensure(&[PYTHON])?;
    let site = build()?;
    let mut server = Command::new(PYTHON_PROGRAM);
    shell::run(
        server.args("-m http.server --bind 127.0.0.1 --directory".split(' ')).arg(site).arg(port.to_string()),
    )
}

fn test(teem: PathBuf, for_pytest: &[&str]) -> Result {
    packages::ensure(&[CHROMIUM])?;
    let site = build()?;
    let mut pytest =
        Command::new(shell::python("web-tests", &Path::new(TESTS).join("requirements.txt"), &[])?);
    pytest.args(["-m", "pytest", TESTS]).args(for_pytest);
    shell::run(pytest.env("TEEM_SITE", site).env("TEEM_COMMAND", teem))
}
