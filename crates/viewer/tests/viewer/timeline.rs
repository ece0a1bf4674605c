use eframe::egui::{Key, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use teem::{Backend, Options, Scene, Simulation};
use teem_viewer::Document;

use crate::user::{RAIN, User};

/// The hash of a run that takes these steps in one go, with no window.
fn plain_run(scene: Scene, steps: u64) -> u64 {
    let mut simulation = Simulation::new(scene, Options::default().backend(Backend::Cpu)).unwrap();
    simulation.step(steps).unwrap();
    simulation.state_hash().wait().unwrap()
}

#[test]
fn frame_rate_speed_and_stepping_never_change_the_result() {
    let mut user = User::with(RAIN);
    user.frame([]);
    assert_eq!(user.steps(), 0, "it is paused");
    user.click("Step forward");
    user.click("Step forward");
    user.click("Step back");
    assert_eq!(user.steps(), 1);

    user.click("Speed");
    user.click("1/8×");
    user.press(Key::Space);
    let before = user.timeline().time();
    user.frame([]);
    assert!((user.timeline().time() - before - 0.1 / 8.0).abs() < 1e-6);

    // A frame that takes a minute slows the scene down, and leaves no debt.
    (0..4).for_each(|_| user.press(Key::ArrowUp));
    let before = user.timeline().time();
    user.harness.input_mut().time = Some(1000.0);
    user.frame([]);
    user.harness.input_mut().time = None;
    user.frame([]);
    assert!(user.timeline().time() - before < 0.41);

    user.wait_until(|user| user.steps() > 100);
    user.click("Play or pause");
    assert_eq!(user.hash(), plain_run(Scene::parse(RAIN).unwrap(), user.steps()));
    user.wait_until(|user| user.sees("rain 1,") && user.sees("ms a step") && user.sees("CPU"));
}

fn seeking_replays_strokes_sliders_and_undo(backend: Backend) {
    let mut user = User::start(Document::new(Scene::parse(RAIN).unwrap(), None), backend);
    user.click("particles.rain");
    user.click("forces.gravity");
    user.press(Key::B);
    user.play_to(20);
    user.stroke(&[[0.0, 0.0, 2.5], [0.5, 0.0, 2.4], [1.0, 0.0, 2.5]]);
    user.play_to(60);
    user.stroke(&[[-1.0, 0.0, 3.0]]);
    user.press(Key::Space);
    user.undo();
    let slider = user.harness.get_by_label("forces.gravity.acceleration[0]").rect().center();
    user.drag(PointerButton::Primary, &[slider, slider + vec2(30.0, 0.0), slider + vec2(60.0, 0.0)]);
    user.press(Key::Space);
    assert!(user.value("forces.gravity.acceleration.0").as_f64().unwrap() > 0.0);

    // This is the first time that the run gets there.
    assert!(user.steps() < 180);
    user.seek(3.0, 4.0);
    assert_eq!(user.steps(), 180);
    let (played, edited) = (user.hash(), user.toml());

    for detour in [0.0, 3.9, 1.2] {
        user.seek(detour, 4.0);
        assert_ne!(user.hash(), played);
        user.seek(3.0, 4.0);
        assert_eq!(user.hash(), played, "by way of {detour} s");
    }
    user.seek(0.0, 4.0);
    assert!(user.value("colliders.paint").is_null(), "the stroke is yet to come");
    user.play_to(165);
    (user.steps()..180).for_each(|_| user.press(Key::ArrowRight));
    assert_eq!((user.steps(), user.hash(), user.toml()), (180, played, edited));
}

#[test]
fn seeking_gives_the_state_of_playing_on_the_cpu() {
    seeking_replays_strokes_sliders_and_undo(Backend::Cpu);
}

#[test]
fn seeking_gives_the_state_of_playing_on_the_gpu() {
    seeking_replays_strokes_sliders_and_undo(Backend::Gpu);
}

#[test]
fn an_edit_in_the_past_keeps_the_later_ones() {
    let mut user = User::with(RAIN);
    user.press(Key::B);
    user.seek(2.0, 4.0);
    user.stroke(&[[1.0, 0.0, 2.0]]);
    user.seek(3.0, 4.0);
    user.seek(1.0, 4.0);
    user.stroke(&[[0.0, 0.0, 3.0]]);
    user.seek(3.0, 4.0);

    let mut expected =
        Simulation::new(Scene::parse(RAIN).unwrap(), Options::default().backend(Backend::Cpu)).unwrap();
    expected.step(60).unwrap();
    expected.continue_as(user.document().scene().clone()).unwrap();
    expected.step(120).unwrap();
    assert_eq!(user.value("colliders.paint.strokes").as_array().unwrap().len(), 2);
    assert_eq!(user.hash(), expected.state_hash().wait().unwrap());

    user.click("Restart");
    user.seek(1.0, 4.0);
    assert_eq!(user.hash(), plain_run(user.document().scene().clone(), 60), "both are there from the start");
}

#[test]
fn snapshots_stay_within_their_memory() {
    // Each takes 66 MB, and the run would have had eight.
    let roomy = RAIN.replace("capacity = 2000", "capacity = 1_500_000");
    let mut user = User::with(&roomy);
    user.seek(4.0, 4.0);
    user.play_to(330);
    assert!((100 << 20..=256 << 20).contains(&user.timeline().snapshot_bytes()));
    user.seek(3.0, 8.0);
    assert_eq!(user.hash(), plain_run(Scene::parse(&roomy).unwrap(), 180));
}

#[test]
fn a_loop_starts_again_at_the_duration() {
    let mut user = User::with(RAIN);
    user.seek(3.5, 4.0);
    user.click("Loop");
    user.press(Key::Space);
    user.wait_until(|user| !(60..260).contains(&user.steps()));
    assert!(user.steps() < 60 && user.timeline().is_playing);
    user.seek(3.0, 4.0);
    assert_eq!(user.steps(), 180, "the ruler is as long as before");
}
