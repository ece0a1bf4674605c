//! Running other programs. The current folder is the repository's root.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use crate::Result;
use crate::packages::{self, PYTHON, PYTHON_PROGRAM};

pub fn root() -> PathBuf {
    let own = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    Path::new(&own).with_file_name("")
}

/// Cargo's build folder, wherever it has been configured to be.
pub fn target() -> Result<PathBuf> {
    let metadata: serde_json::Value =
        serde_json::from_str(&read(&mut cargo("metadata --no-deps --format-version 1"))?)?;
    Ok(metadata["target_directory"].as_str().ok_or("cargo names no target directory")?.into())
}

/// Cargo, with arguments that are separated by spaces.
pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(arguments.split_whitespace());
    // Build scripts that watch these would take this program's own for a change, and rebuild.
    for (name, _) in env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command
}

/// Builds the `teem` command as the tests do, so that the dependencies are compiled once for both.
pub fn build_teem() -> Result<PathBuf> {
    run(&mut cargo("build --workspace --test cli"))?;
    Ok(program(target()?.join("debug/teem")))
}

/// The gallery's names, as that program lists them.
pub fn gallery_names(teem: &Path) -> Result<Vec<String>> {
    let listing = read(Command::new(teem).arg("scenes"))?;
    Ok(listing.lines().filter_map(|line| line.split_whitespace().next()).map(str::to_owned).collect())
}

/// The path with this platform's ending for programs.
pub fn program(path: PathBuf) -> PathBuf {
    path.with_extension(env::consts::EXE_EXTENSION)
}

/// The Python of a virtual environment in the build folder, with these requirements installed.
pub fn python(folder: &str, requirements: &Path, options: &[&str]) -> Result<PathBuf> {
    let home = target()?.join(folder);
    let python = program(home.join(if cfg!(windows) { "Scripts" } else { "bin" }).join("python"));
    if !python.exists() {
        packages::ensure(&[PYTHON])?;
        run(Command::new(PYTHON_PROGRAM).args(["-m", "venv"]).arg(&home))?;
    }
    let mut pip = Command::new(&python);
    pip.args("-m pip install --quiet --disable-pip-version-check --requirement".split(' '));
    run(pip.arg(requirements).args(options))?;
    Ok(python)
}

pub fn is_on_path(name: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|folder| program(folder.join(name)).is_file())
}

/// Shows a command, and runs it.
pub fn run(command: &mut Command) -> Result {
    eprintln!("$ {}", spell(command));
    let status = command.status();
    succeeded(command, status)
}

/// What a command prints.
pub fn read(command: &mut Command) -> Result<String> {
    let (status, printed) = match command.stderr(Stdio::inherit()).output() {
        Ok(output) => (Ok(output.status), output.stdout),
        Err(error) => (Err(error), Vec::new()),
    };
    succeeded(command, status)?;
    Ok(String::from_utf8(printed)?)
}

fn succeeded(command: &Command, status: std::io::Result<ExitStatus>) -> Result {
    match status {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("`{}` ended with {status}", spell(command)).into()),
        Err(error) => Err(format!("cannot start `{}`: {error}", spell(command)).into()),
    }
}

pub fn spell(command: &Command) -> String {
    let name = Path::new(command.get_program()).file_name();
    name.into_iter()
        .chain(command.get_args())
        .map(|word| word.to_string_lossy())
        .collect::<Vec<_>>()
        .join(" ")
}
