//! Works the real window by the names of its widgets.
//!
//! An X server knows only pixels. So a second window, which has no display, is given the same input. It says where
//! each widget lies, and how that must look on the screen before the real window is ready for what comes next.

use std::path::Path;

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use teem::{Backend, Options, Scene};
use teem_viewer::{Document, Viewer};

use crate::TEEM;
use crate::screen::{Process, SIZE, Screen, wait_for};

/// The frames, of a tenth of a second each, within which any menu has opened and any scrolling has ended.
const SETTLING_FRAMES: usize = 8;

pub struct MirroredWindow {
    teem: Process,
    screen: Screen,
    mirror: Harness<'static, Viewer>,
}

impl MirroredWindow {
    /// Opens both windows on a scene with nothing in it, simulating on the CPU. The real one runs in `folder`.
    pub fn open(folder: &Path) -> Self {
        let file = folder.join("blank.toml");
        std::fs::write(&file, "version = 1\n").unwrap();
        let screen = Screen::start(folder);
        let mut teem = screen.command(TEEM);
        // With no session bus and no programs to find, there is no file dialog, and the window asks for a path.
        teem.env_remove("DBUS_SESSION_BUS_ADDRESS").env("XDG_RUNTIME_DIR", folder).env("PATH", folder);
        teem.current_dir(folder).args(["view", "blank.toml", "--backend", "cpu"]);
        let teem = Process(teem.spawn().unwrap());

        let document = Document::new(Scene::load(&file).unwrap(), None);
        let builder =
            Harness::builder().with_size(SIZE.map(|side| side as f32)).with_step_dt(0.1).with_max_steps(0);
        let mut mirror = builder.wgpu().build_eframe(|creation| {
            Viewer::new(creation, document, Options::default().backend(Backend::Cpu).threads(1)).unwrap()
        });
        mirror.set_render_cursor(false);
        let mut window = Self { teem, screen, mirror };
        window.give([]);
        window.wait_to_see("Share");
        window.screen.xdotool("search --name Teem windowfocus --sync");
        window
    }

    /// The size of the picture of the scene, in pixels.
    pub fn picture_size(&self) -> [u32; 2] {
        let size = self.rect("Viewport").size();
        [size.x, size.y].map(|side| side.round() as u32)
    }

    /// Clicks each of these in turn.
    pub fn click(&mut self, labels: &[&str]) {
        labels.iter().for_each(|label| self.click_within(label, [0.5, 0.5]));
    }

    /// Clicks a widget at these shares of its width and height.
    pub fn click_within(&mut self, label: &str, shares: [f32; 2]) {
        let pos = self.rect(label).lerp_inside(shares).round();
        self.move_mouse(pos);
        self.wait_to_see(label);
        self.screen.xdotool("click 1");
        let button = PointerButton::Primary;
        self.give([true, false].map(|pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        }));
    }

    /// Types over what a field holds.
    pub fn type_into(&mut self, label: &str, text: &str) {
        self.click(&[label]);
        self.wait_to_see(label);
        self.press("ctrl+a", Modifiers::COMMAND, Key::A);
        let typing = self.screen.command("xdotool").args(["type", "--", text]).status();
        assert!(typing.unwrap().success());
        self.give([Event::Text(text.to_owned())]);
        self.wait_to_see(label);
    }

    /// Presses a key, which xdotool calls `name`.
    pub fn press(&mut self, name: &str, modifiers: Modifiers, key: Key) {
        self.screen.xdotool(&format!("key {name}"));
        self.give([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
    }

    /// Has the real window alone save a file under the name that it suggests, by the key that xdotool calls `name`.
    pub fn save(&mut self, name: &str, file: &Path) {
        wait_for("the file", || {
            // Each key does nothing unless it is the one that the window is waiting for.
            self.screen.xdotool(&format!("key {name} sleep 1 key Return sleep 1"));
            file.exists().then_some(())
        });
    }

    /// Waits until a widget looks on the screen as it does in the mirror.
    pub fn wait_to_see(&mut self, label: &str) {
        let (rect, expected) = (self.rect(label), self.mirror.render().unwrap());
        let span = |from: f32, to: f32, side: u32| from as u32..(to as u32).min(side);
        let (columns, rows) = (span(rect.min.x, rect.max.x, SIZE[0]), span(rect.min.y, rect.max.y, SIZE[1]));
        let pixels = Vec::from_iter(rows.flat_map(|row| columns.clone().map(move |column| (column, row))));
        assert!(!pixels.is_empty(), "{label} is off the screen");
        wait_for(label, || {
            assert_eq!(self.teem.0.try_wait().unwrap(), None, "the window closed");
            let shown = self.screen.picture();
            let differs = |at: &&(u32, u32)| {
                (0..3).any(|channel| shown[**at][channel].abs_diff(expected[**at][channel]) > 32)
            };
            // A text's cursor blinks, and takes about this many pixels.
            (pixels.iter().filter(differs).count() <= if self.is_typing() { 60 } else { 4 }).then_some(())
        });
    }

    fn is_typing(&self) -> bool {
        self.mirror.ctx.egui_wants_keyboard_input()
    }

    fn rect(&self, label: &str) -> Rect {
        // A tooltip may repeat the name, and comes later.
        self.mirror.get_all_by_label(label).next().unwrap().rect()
    }

    fn move_mouse(&mut self, to: Pos2) {
        self.screen.xdotool(&format!("mousemove {} {}", to.x, to.y));
        self.give([Event::PointerMoved(to)]);
    }

    /// Gives the mirror these events, one in each frame, and lets it settle.
    fn give(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            self.mirror.input_mut().events = vec![event];
            self.mirror.step();
        }
        self.mirror.run_steps(SETTLING_FRAMES);
        while self.mirror.state().timeline().is_seeking() {
            self.mirror.step();
        }
    }
}
