//! Keyframes, in the inspector, in the picture and on the timeline.

use eframe::egui::{Key, PointerButton};
use serde_json::json;
use teem::{Backend, Options, Scene, Simulation};

use crate::user::{RAIN, User, assert_near};

const RATE: &str = "particles.rain.emitter.rate";

/// Rain that swells from 1,000 drops a second at the start to 200 at two seconds.
fn animated() -> User {
    let mut user = User::with(RAIN);
    user.choose(&[&format!("Keyframe {RATE}")]);
    user.seek(2.0, 4.0);
    user.enter(RATE, "200");
    user
}

#[test]
fn keyframes_are_made_by_editing_and_hold_for_the_whole_run() {
    let mut user = animated();
    let driver = "[drivers.emitter-rate]\npath = \"particles.rain.emitter.rate\"\ntimes = [0, 2]\nvalues = [1000, 200]\n";
    assert!(user.toml().ends_with(driver) && user.toml().contains("rate = 1000"), "{}", user.toml());
    assert!(user.sees("Keyframes at 0 s") && user.sees("Keyframes at 2 s"));

    // The past is that of the saved scene, though the keyframe was made later.
    user.seek(1.0, 4.0);
    let mut fresh =
        Simulation::new(Scene::parse(&user.toml()).unwrap(), Options::default().backend(Backend::Cpu))
            .unwrap();
    fresh.step(60).unwrap();
    assert_eq!(user.hash(), fresh.state_hash().wait().unwrap());

    user.click(&format!("Keyframe {RATE}"));
    assert_near(&user.value("drivers.emitter-rate.values"), &[1000.0, 600.0, 200.0], 0.0);
    for time in ["1", "0", "2"] {
        user.click(&format!("Keyframes at {time} s"));
        user.click(&format!("Keyframe {RATE}"));
    }
    assert!(!user.toml().contains("drivers") && !user.sees("Keyframes at"), "{}", user.toml());
    assert_eq!(user.value(RATE), 200.0, "the value of the last keyframe stays");
}

#[test]
fn keyframes_are_dragged_eased_and_removed_on_the_timeline() {
    let mut user = animated();
    let drag = |user: &mut User, from: &str, to: f32| {
        let start = user.within(&format!("Keyframes at {from} s"), [0.5, 0.5]);
        let end = user.within("Time", [to / 4.0, 0.0]);
        user.drag(PointerButton::Primary, &[start, start.lerp(end, 0.5), end]);
    };
    let before = user.toml();
    drag(&mut user, "0", 2.0);
    assert!(user.sees("has a keyframe at 2 s") && user.toml() == before);
    drag(&mut user, "0", 3.0);
    assert_near(&user.value("drivers.emitter-rate.times"), &[2.0, 3.0], 0.0);
    assert_near(&user.value("drivers.emitter-rate.values"), &[200.0, 1000.0], 0.0);

    let open_menu =
        |user: &mut User| user.drag(PointerButton::Secondary, &[user.within("Keyframes at 3 s", [0.5; 2])]);
    open_menu(&mut user);
    user.choose(&["Easing", "Smooth"]);
    assert_eq!(user.value("drivers.emitter-rate.easing"), "smooth");
    open_menu(&mut user);
    user.click(&format!("Remove this keyframe of {RATE}"));
    assert_near(&user.value("drivers.emitter-rate.times"), &[2.0], 0.0);
}

#[test]
fn a_driver_lists_its_keyframes_and_goes_with_what_it_drives() {
    let mut user = animated();
    user.choose(&[&format!("Options of {RATE}"), "Show its driver"]);
    user.scroll_to("drivers.emitter-rate.times[1]");
    user.enter("drivers.emitter-rate.times[1]", "3.5");
    user.enter("drivers.emitter-rate.values[0]", "50");
    assert!(user.toml().ends_with("times = [0, 3.5]\nvalues = [50, 200]\n"), "{}", user.toml());
    user.choose(&["drivers.emitter-rate.path", "forces.gravity.enabled"]);
    assert!(user.sees("does not fit") && user.value("drivers.emitter-rate.path") == RATE);

    user.choose(&["Delete particles.rain"]);
    assert!(user.value("particles.rain").is_null() && !user.toml().contains("drivers"));
}

#[test]
fn colors_curves_switches_and_places_take_keyframes() {
    let mut user = User::with(&RAIN.replace("lifetime = 1.5\n", "lifetime = 1.5\nsize_over_life = [1, 0]\n"));
    assert!(!user.sees("Keyframe particles.rain.capacity"), "what restarts the run takes none");
    let keyed = ["color", "size_over_life", "sorted", "emitter.position"]
        .map(|key| format!("Keyframe particles.rain.{key}"));
    user.choose(&keyed.each_ref().map(String::as_str));
    user.seek(2.0, 4.0);
    user.scroll_to("particles.rain.color");
    user.enter("particles.rain.color", "#000000");
    user.choose(&["Lengthen particles.rain.size_over_life", "particles.rain.sorted"]);
    user.press(Key::V);
    user.stroke(&[[0.0, 0.0, 4.0], [1.0, 0.0, 4.0]]);

    assert_eq!(user.value("drivers.rain-color.values"), json!(["#9ccbff", "#000000"]));
    assert_eq!(user.value("drivers.rain-size-over-life.values"), json!([[1, 0.5, 0], [1, 0.5, 0]]));
    assert_eq!(user.value("drivers.rain-sorted.values"), json!([true, false]));
    assert_near(&user.value("drivers.emitter-position.values.1"), &[1.0, 0.0, 4.0], 0.01);
    // Halfway, the handle is where the emitter then is.
    user.seek(1.0, 4.0);
    user.stroke(&[[0.5, 0.0, 4.0], [0.5, 0.0, 3.0]]);
    assert_near(&user.value("drivers.emitter-position.values.1"), &[0.5, 0.0, 3.0], 0.02);
}

#[test]
fn a_value_follows_the_sound_from_its_menu() {
    let mut user = User::with(RAIN);
    user.choose(&[&format!("Options of {RATE}"), "Follow the sound"]);
    assert_eq!(user.value("drivers.emitter-rate.type"), "sound");
    user.scroll_to("drivers.emitter-rate.values[1]");
    user.enter("drivers.emitter-rate.values[1]", "5000");
    assert_near(&user.value("drivers.emitter-rate.values"), &[200.0, 5000.0], 0.0);
    user.choose(&[&format!("Options of {RATE}"), "Remove its driver"]);
    assert!(user.value("drivers.emitter-rate").is_null());
}
