//! An empty folder to run the command in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// Drops that coast from the rows of `start.csv`, with no force on them.
pub const COAST: &str = r#"version = 1
dt = 0.1
duration = 1

[particles.drops]
initial = "start.csv"
capacity = 10
lifetime = 1000
radius = 0.25
"#;

pub struct TestDir(TempDir);

impl TestDir {
    /// Makes a folder that holds `slab.toml`, `coast.toml` and `start.csv`.
    pub fn new() -> Self {
        let dir = Self(tempfile::tempdir().unwrap());
        dir.write("slab.toml", include_str!("../../../../scenes/slab.toml"));
        dir.write("coast.toml", COAST);
        dir.write("start.csv", "x,y,z,vx,vy,vz\n0.1,2,3,1,0,0\n-4,5,6,0,-2,0.5\n");
        dir
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Lists a folder, hidden files included, less the files that the test began with.
    pub fn new_files(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| !["slab.toml", "coast.toml", "start.csv"].contains(&name.as_str()));
        names.sort();
        names
    }

    /// The command with no display. Its arguments are separated by spaces.
    pub fn teem(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_teem"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command
    }

    /// Runs a command that must succeed, and returns what it prints.
    pub fn run(&self, arguments: &str) -> String {
        ends_with(0, self.teem(arguments).output().unwrap()).0
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// Runs a command that must be refused as bad input, and returns its error message.
    pub fn refusal(&self, arguments: &str) -> String {
        let (printed, complaint) = ends_with(2, self.teem(arguments).output().unwrap());
        assert_eq!(printed, "", "{arguments}");
        complaint
    }

    /// What ffprobe finds of a video, after decoding all of it: width, height and frames.
    pub fn probe(&self, name: &str) -> String {
        let mut ffprobe = Command::new("ffprobe");
        ffprobe.args(
            "-v error -count_frames -show_entries stream=width,height,nb_read_frames -of csv=p=0".split(' '),
        );
        let (printed, complaint) = ends_with(0, ffprobe.arg(self.path(name)).output().unwrap());
        assert_eq!(complaint, "");
        printed.trim().to_owned()
    }

    /// A CSV file's rows below its header.
    pub fn rows(&self, name: &str) -> Vec<csv::StringRecord> {
        csv::Reader::from_path(self.path(name)).unwrap().into_records().map(Result::unwrap).collect()
    }
}

/// Standard output and standard error of a command that must have ended with `status`.
#[track_caller]
pub fn ends_with(status: i32, output: Output) -> (String, String) {
    let [printed, complaint] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{printed}{complaint}");
    (printed, complaint)
}
