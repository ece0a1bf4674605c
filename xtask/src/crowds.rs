//! Holding crowds to what others have measured, and their files to what others read.

use std::path::Path;
use std::process::Command;

use crate::Result;
use crate::shell::{self, cargo, run};

const PEDPY_TEST: &str = "crates/cli/tests/pedpy";

/// With no options it rewrites the page, misses included.
pub fn validate(options: &[&str]) -> Result {
    // Built with the whole workspace, so that it shares the tests' dependencies.
    run(&mut cargo("build --workspace --example validate"))?;
    let options = match options {
        [] => &["--out", "docs"][..],
        ["--check"] => &["--check", "docs/validation.md"],
        _ => options,
    };
    run(Command::new(shell::program(shell::target()?.join("debug/examples/validate"))).args(options))
}

pub fn read_with_pedpy() -> Result {
    let python = shell::python("pedpy", &Path::new(PEDPY_TEST).join("requirements.txt"), &[])?;
    run(Command::new(python).arg(Path::new(PEDPY_TEST).join("read_outputs.py")).arg(shell::build_teem()?))
}
