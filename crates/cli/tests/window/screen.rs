//! An X server of the test's own, and what it shows.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};

/// The screen's width and height, in pixels.
pub const SIZE: [u32; 2] = [900, 720];

/// After this a wait counts as a hang.
const PATIENCE: Duration = Duration::from_secs(300);

/// A process that ends with the test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Screen {
    display: String,
    /// The server keeps its pixels in this file.
    dump: PathBuf,
    _server: Process,
}

impl Screen {
    pub fn start(folder: &Path) -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-nocursor",
            "-screen",
            "0",
            &format!("{}x{}x24", SIZE[0], SIZE[1]),
            "-fbdir",
        ]);
        let mut server = Process(
            server
                .arg(folder)
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb is installed"),
        );
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self { display: format!(":{}", number.trim()), dump: folder.join("Xvfb_screen0"), _server: server }
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            .env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    pub fn xdotool(&self, words: &str) {
        let status = self.command("xdotool").args(words.split(' ')).status().expect("xdotool is installed");
        assert!(status.success(), "xdotool {words}");
    }

    pub fn picture(&self) -> RgbImage {
        // An X window dump: a header of big-endian words, 12 bytes for each named color, then BGRx pixels.
        let dump = std::fs::read(&self.dump).unwrap();
        let word = |index: usize| u32::from_be_bytes(dump[4 * index..][..4].try_into().unwrap()) as usize;
        let (start, stride) = (word(0) + 12 * word(19), word(12));
        RgbImage::from_fn(SIZE[0], SIZE[1], |column, row| {
            let pixel = &dump[start + row as usize * stride + 4 * column as usize..];
            Rgb([pixel[2], pixel[1], pixel[0]])
        })
    }
}

pub fn wait_for<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}
