//! A simulated user, who drives the window through its widgets, keys and mouse.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::App;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, ViewportCommand, ViewportId};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::Value;
use teem::{Backend, Options, Scene, wgpu};
use teem_viewer::{Document, Timeline, Viewer};

pub const RAIN: &str = r##"# Rain on a ball.
version = 1
duration = 4

[camera]
position = [0, -10, 2]
target = [0, 0, 2]

[forces.gravity]
type = "uniform"
acceleration = [0, 0, -9.81] # Earth

# In the way.
[colliders.ball]
shape = "sphere"
position = [-1, 0, 1]
radius = 0.5
color = "#ff0000"

[particles.rain]
capacity = 2000
lifetime = 1.5

[particles.rain.emitter]
shape = "box"
position = [0, 0, 4]
size = [3, 0.2, 0]
rate = 1000
"##;

/// After this a wait counts as a hang.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct User {
    pub harness: Harness<'static, Viewer>,
    pub device: wgpu::Device,
}

impl User {
    /// Opens `toml` as a scene with no file, paused at time zero.
    pub fn with(toml: &str) -> Self {
        Self::start(Document::new(Scene::parse(toml).unwrap(), None), Backend::Cpu)
    }

    /// Opens a file, paused at time zero.
    pub fn with_file(file: &Path) -> Self {
        Self::start(Document::new(Scene::load(file).unwrap(), Some(file.to_owned())), Backend::Cpu)
    }

    /// Each frame takes a tenth of a second. Few pixels keep a software renderer quick.
    pub fn start(document: Document, backend: Backend) -> Self {
        let mut device = None;
        let builder =
            Harness::builder().with_size([1000.0, 1200.0]).with_pixels_per_point(0.25).with_step_dt(0.1);
        let harness = builder.with_max_steps(0).wgpu().build_eframe(|creation| {
            device = creation.wgpu_render_state.as_ref().map(|state| state.device.clone());
            Viewer::new(creation, document, Options::default().backend(backend).threads(1).record_history())
                .unwrap()
        });
        let mut user = Self { harness, device: device.unwrap() };
        user.press(Key::Space);
        user.press(Key::R);
        user
    }

    pub fn timeline(&self) -> &Timeline {
        self.harness.state().timeline()
    }

    pub fn document(&self) -> &Document {
        self.harness.state().document()
    }

    pub fn toml(&self) -> String {
        self.document().scene().to_toml()
    }

    /// What the running scene has at a dotted path.
    pub fn value(&self, path: &str) -> Value {
        let values = self.timeline().simulation().scene().values();
        values.pointer(&format!("/{}", path.replace('.', "/"))).cloned().unwrap_or_default()
    }

    pub fn steps(&self) -> u64 {
        self.timeline().simulation().steps()
    }

    pub fn hash(&self) -> u64 {
        self.timeline().simulation().state_hash().wait().unwrap()
    }

    /// Where a place in the world is on the screen.
    pub fn at(&self, place: [f64; 3]) -> Pos2 {
        self.harness.state().project(place).unwrap()
    }

    pub fn sees(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Whether the last frame gave the window this command.
    pub fn window_was_told(&self, command: &ViewportCommand) -> bool {
        self.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(command)
    }

    pub fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_done(self) {
            assert!(began.elapsed() < PATIENCE, "gave up waiting");
            self.frame([]);
        }
    }

    /// One frame, in which all these events arrive.
    pub fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        let (context, mut input) = (self.harness.ctx.clone(), RawInput::default());
        input.events.extend(events);
        self.harness.state_mut().raw_input_hook(&context, &mut input);
        self.harness.input_mut().events = input.events;
        self.harness.step();
        // A screen would hold the frames back to the renderer's pace.
        self.device.poll(wgpu::PollType::wait_indefinitely()).ok();
    }

    /// Lets what was just done take effect.
    pub fn settle(&mut self) {
        self.frame([]);
        self.frame([]);
        self.wait_until(|user| !user.timeline().is_seeking());
    }

    pub fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.frame(keystroke(modifiers, key));
        self.settle();
    }

    pub fn undo(&mut self) {
        self.press_with(Modifiers::COMMAND, Key::Z);
    }

    pub fn click(&mut self, label: &str) {
        self.click_at(self.harness.get_by_label(label).rect().center());
    }

    /// Clicks each of these in turn, after scrolling to it.
    pub fn choose(&mut self, labels: &[&str]) {
        for label in labels {
            self.scroll_to(label);
            self.click(label);
        }
    }

    /// The point at these shares of a widget's width and height.
    pub fn within(&self, label: &str, shares: [f32; 2]) -> Pos2 {
        self.harness.get_by_label(label).rect().lerp_inside(shares)
    }

    /// Drags the left button through a widget, by shares of its width and height.
    pub fn drag_within(&mut self, label: &str, path: &[[f32; 2]]) {
        let path = Vec::from_iter(path.iter().map(|shares| self.within(label, *shares)));
        self.drag(PointerButton::Primary, &path);
    }

    /// Moves the mouse onto a widget.
    pub fn point_at(&mut self, label: &str) {
        self.frame([Event::PointerMoved(self.within(label, [0.5, 0.5]))]);
        self.frame([]);
    }

    /// Types into the field that has the focus, and presses Enter.
    pub fn type_line(&mut self, text: &str) {
        self.frame([Event::Text(text.to_owned())]);
        self.press(Key::Enter);
    }

    pub fn scroll_to(&mut self, label: &str) {
        self.harness.get_by_label(label).scroll_to_me();
        (0..5).for_each(|_| self.frame([]));
    }

    pub fn click_at(&mut self, at: Pos2) {
        self.drag(PointerButton::Primary, &[at]);
    }

    /// Holds `button` down along `path`, a point each frame.
    pub fn drag(&mut self, button: PointerButton, path: &[Pos2]) {
        self.frame([Event::PointerMoved(path[0])]);
        self.frame([button_event(path[0], button, true)]);
        path[1..].iter().for_each(|at| self.frame([Event::PointerMoved(*at)]));
        self.frame([button_event(path[path.len() - 1], button, false)]);
        self.settle();
    }

    /// Drags the left button through places in the world.
    pub fn stroke(&mut self, places: &[[f64; 3]]) {
        let path: Vec<_> = places.iter().map(|place| self.at(*place)).collect();
        self.drag(PointerButton::Primary, &path);
    }

    /// Types over what a field holds.
    pub fn enter(&mut self, label: &str, text: &str) {
        self.click(label);
        self.frame(keystroke(Modifiers::COMMAND, Key::A));
        self.type_line(text);
    }

    /// Answers the question for a file.
    pub fn name_file(&mut self, file: &Path) {
        self.enter("Path", file.to_str().unwrap());
    }

    /// Plays on to at least this step, and pauses.
    pub fn play_to(&mut self, step: u64) {
        self.frame(keystroke(Modifiers::NONE, Key::Space));
        self.wait_until(|user| user.steps() >= step);
        self.press(Key::Space);
    }

    /// Clicks the ruler, which is `length` seconds long.
    pub fn seek(&mut self, time: f32, length: f32) {
        let ruler = self.harness.get_by_label("Time").rect();
        self.click_at(ruler.lerp_inside([time / length, 0.5]));
    }

    /// Takes a screenshot into `folder`, and reads it back.
    pub fn screenshot(&mut self, folder: &Path, name: &str) -> image::RgbaImage {
        let file: PathBuf = folder.join(name);
        self.press_with(Modifiers::COMMAND, Key::P);
        self.name_file(&file);
        self.wait_until(|_| file.exists());
        image::open(file).unwrap().into_rgba8()
    }
}

pub fn button_event(pos: Pos2, button: PointerButton, pressed: bool) -> Event {
    Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }
}

pub fn keystroke(modifiers: Modifiers, key: Key) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
}

/// Asserts that a list of numbers is within `tolerance` of what is expected.
#[track_caller]
pub fn assert_near(value: &Value, expected: &[f64], tolerance: f64) {
    let numbers: Vec<f64> = serde_json::from_value(value.clone()).unwrap_or_default();
    let is_near =
        numbers.iter().zip(expected).all(|(number, expected)| (number - expected).abs() <= tolerance);
    assert!(is_near && numbers.len() == expected.len(), "{value} is not {expected:?}");
}
