use eframe::egui::{self, Event, Key, Modifiers, PointerButton, ViewportCommand, vec2};
use egui_kittest::kittest::Queryable;
use teem::{Backend, Scene};
use teem_viewer::Document;

use crate::user::{RAIN, User, assert_near, button_event};

const TARGET: [f64; 3] = [0.0, 0.0, 2.0];
const BALL: [f64; 3] = [-1.0, 0.0, 1.0];

#[test]
fn the_camera_orbits_pans_zooms_locks_and_resets_under_any_tool() {
    let mut user = User::with(RAIN);
    user.press(Key::B);
    let (middle, ball) = (user.at(TARGET), user.at(BALL));
    let drag = |user: &mut User, button| user.drag(button, &[middle, middle + vec2(100.0, 40.0)]);

    drag(&mut user, PointerButton::Middle);
    assert!(user.at(TARGET).distance(middle + vec2(100.0, 40.0)) < 0.1, "the target follows the mouse");
    user.press(Key::F);
    assert_eq!(user.at(BALL), ball);

    let (unit, phase, source) =
        (egui::MouseWheelUnit::Point, egui::TouchPhase::Move, egui::MouseWheelSource::Unknown);
    user.frame([Event::MouseWheel {
        unit,
        delta: vec2(0.0, 100.0),
        phase,
        source,
        modifiers: Modifiers::NONE,
    }]);
    (0..3).for_each(|_| user.settle());
    assert!(user.at(BALL).distance(middle) > 1.2 * ball.distance(middle));
    user.click("Reset the camera");

    user.click("Lock the camera");
    drag(&mut user, PointerButton::Secondary);
    assert_eq!(user.at(BALL), ball);
    user.press(Key::K);
    drag(&mut user, PointerButton::Secondary);
    assert!(user.at(TARGET).distance(middle) < 0.1);
    let near_side = user.at([0.0, -1.0, 2.0]) - middle;
    assert!(near_side.x > 10.0 && near_side.y > 10.0, "the near side follows the mouse");
    assert_eq!(user.toml(), RAIN);

    let orbited = user.at(BALL);
    user.click("View");
    user.click("Make this view the scene's camera");
    assert_near(&user.value("camera.target"), &TARGET, 0.0);
    user.press(Key::F);
    assert!(user.document().is_unsaved() && user.at(BALL).distance(orbited) < 0.5);
}

#[test]
fn a_screenshot_shows_the_view_with_or_without_obstacles() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::with(RAIN);
    let view = user.harness.get_by_label("Viewport").rect();
    let ball = (user.at(BALL) - view.min) / view.size();
    let is_ball_red = |picture: image::RgbaImage| {
        let [red, green, ..] =
            picture[((ball.x * picture.width() as f32) as u32, (ball.y * picture.height() as f32) as u32)].0;
        red / 2 > green
    };
    assert!(is_ball_red(user.screenshot(folder.path(), "shown.png")));
    user.click("Hide obstacles");
    assert!(!is_ball_red(user.screenshot(folder.path(), "hidden.png")));
}

#[test]
fn a_click_counts_though_the_mouse_moves_on_within_the_frame() {
    let mut user = User::with(RAIN);
    let at = user.harness.get_by_label("Loop").rect().center();
    let [press, release] = [true, false].map(|down| button_event(at, PointerButton::Primary, down));
    user.frame([Event::PointerMoved(at), press, release, Event::PointerMoved(user.at(TARGET))]);
    user.settle();
    assert!(user.timeline().is_looping);
}

#[test]
fn the_help_lists_the_controls() {
    let mut user = User::with(RAIN);
    user.press(Key::H);
    assert!(user.sees("Right-drag or Alt-drag") && user.sees("Larger brush") && user.sees("Space"));
    user.press(Key::Escape);
    assert!(!user.sees("Larger brush"));
}

#[test]
fn a_window_with_no_room_for_a_picture_keeps_running() {
    let mut user = User::with(RAIN);
    user.press(Key::Space);
    user.press(Key::H);
    for size in [[0.0, 0.0], [1.0, 1.0], [500.0, 0.0], [0.0, 500.0], [344.0, 104.0], [800.0, 600.0]] {
        let before = user.steps();
        user.harness.set_size(size.into());
        user.settle();
        assert!(user.steps() > before && user.harness.state().device_failure().is_none(), "at {size:?}");
    }
    assert!(user.sees("Viewport"));
}

#[test]
fn a_lost_device_closes_the_window_with_the_edits_intact() {
    let mut user = User::start(Document::new(Scene::parse(RAIN).unwrap(), None), Backend::Gpu);
    user.enter("particles.rain.opacity", "0.5");
    user.press(Key::Space);
    user.device.destroy();
    user.wait_until(|user| user.window_was_told(&ViewportCommand::Close));
    assert!(user.harness.state().device_failure().is_some());
    assert!(user.document().is_unsaved() && user.toml().contains("opacity = 0.5"));
}
