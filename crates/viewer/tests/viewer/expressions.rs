//! The editor of expressions, and the values and attributes that they read.

use std::fs;

use eframe::egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use serde_json::json;

use crate::user::{RAIN, User, assert_near, keystroke};

const FORCE: &str = "forces.push.acceleration";

/// Rain under a force that has a slider, so that its editor is on the first page.
fn pushed() -> String {
    let sliders = format!("duration = 4\nsliders = [{{ path = \"{FORCE}\" }}]\n");
    let force = "[forces.push]\ntype = \"expression\"\nacceleration = \"-position\"\n";
    format!("{}\n{force}", RAIN.replace("duration = 4\n", &sliders))
}

/// Types over an expression, and then waits a moment.
fn write(user: &mut User, path: &str, text: &str) {
    user.choose(&[path]);
    user.frame(keystroke(Modifiers::COMMAND, Key::A));
    user.frame(keystroke(Modifiers::NONE, Key::Backspace));
    user.frame([Event::Paste(text.to_owned())]);
    (0..8).for_each(|_| user.frame([]));
}

fn typed(user: &User, path: &str) -> String {
    user.harness.get_by_label(path).value().unwrap()
}

#[test]
fn the_last_good_version_runs_while_the_text_is_at_fault() {
    let mut user = User::with(&pushed());
    user.seek(1.0, 4.0);
    let good = "let r = length(position);\n-position / r";
    write(&mut user, FORCE, good);
    assert_eq!((user.value(FORCE), user.steps()), (json!(good), 60));

    let faulty = "let r = length(position);\n-positoin / r";
    write(&mut user, FORCE, faulty);
    assert!(user.sees("Line 2: there is no") && user.sees("did you mean `position`?"));
    user.press(Key::Escape);
    user.play_to(70);
    assert_eq!((user.value(FORCE), typed(&user, FORCE)), (json!(good), faulty.to_owned()));

    user.click(&format!("Revert {FORCE}"));
    assert!(typed(&user, FORCE) == good && !user.sees("Line 2"));
    // Undo drops a faulty text with the version that it grew from.
    write(&mut user, FORCE, faulty);
    user.click("Undo");
    assert_eq!((user.toml(), typed(&user, FORCE)), (pushed(), "-position".to_owned()));
}

#[test]
fn a_faulty_text_is_not_lost_without_a_word() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("pushed.toml");
    fs::write(&file, pushed()).unwrap();
    let mut user = User::with_file(&file);

    // Saving in the middle of the typing takes the text along.
    user.click(FORCE);
    user.frame(keystroke(Modifiers::COMMAND, Key::A));
    user.frame([Event::Text("-2.0 * position".to_owned())]);
    user.press_with(Modifiers::COMMAND, Key::S);
    let saved = pushed().replace("-position", "-2.0 * position");
    assert_eq!(fs::read_to_string(&file).unwrap(), saved);

    write(&mut user, FORCE, "-2.0 * ");
    user.press_with(Modifiers::COMMAND, Key::S);
    assert!(user.sees("the file has its last good version") && fs::read_to_string(&file).unwrap() == saved);
    user.choose(&["File", "New…", "Empty"]);
    assert!(user.sees("Leave an unfinished expression?"));
    user.click("Cancel");
    assert_eq!(typed(&user, FORCE), "-2.0 * ");
}

#[test]
fn values_are_added_moved_renamed_and_removed() {
    let mut user = User::with(&pushed());
    write(&mut user, FORCE, "-amount * position");
    assert!(user.sees("`amount`") && user.value(FORCE) == "-position");
    user.choose(&["Add", "Value", "Number"]);
    assert_eq!(user.value(FORCE), "-amount * position", "the text runs as soon as it has its value");

    user.choose(&["Options of values.amount", "Rename"]);
    user.type_line("pull");
    assert_eq!(user.value(FORCE), "-pull * position");
    user.click("Remove values.pull");
    assert!(user.sees("`pull`") && user.value("values.pull") == 1, "a value that is read stays");
    for (kind, name) in [("Vector", "wind"), ("Color", "tint"), ("Gradient", "fire"), ("Curve", "swell")] {
        user.choose(&["Add to values", kind]);
        user.type_line(name);
    }

    user.click("Sliders");
    user.drag_within("Slider of values.pull", &[[0.5, 0.5], [1.0, 0.5]]);
    user.enter("values.wind[1]", "3");
    user.enter("values.tint", "#102030");
    user.enter("values.fire[0]", "#ffffff");
    user.enter("values.swell.curve[0]", "0.5");
    let values = "[values]\npull = 2\nwind = [0, 3, 0]\ntint = \"#102030\"\nfire = [\"#ffffff\", \"#d638c4\", \"#1266c4\"]\n";
    assert!(user.toml().contains(values), "{}", user.toml());
    assert_near(&user.value("values.swell.curve"), &[0.5, 1.0, 0.0], 0.0);

    user.choose(&["Keyframe values.tint", "Keyframe values.fire", "Keyframe values.swell.curve"]);
    user.seek(2.0, 4.0);
    user.enter("values.tint", "#ff0000");
    user.choose(&["Lengthen values.fire", "All settings", "Remove values.swell"]);
    assert_eq!(user.value("drivers.values-tint.values"), json!(["#102030", "#ff0000"]));
    assert!(user.value("drivers.values-fire.values.0.3").is_string() && !user.toml().contains("swell"));
    user.play_to(125);
}

#[test]
fn every_kind_of_attribute_is_added_under_a_name_that_is_free() {
    let kinds = [
        ("Number", "amount"),
        ("Pair of numbers", "pair"),
        ("Vector", "offset"),
        ("Four numbers", "quad"),
        ("Color", "paint"),
    ];
    for (kind, name) in kinds {
        let mut user = User::with(RAIN);
        user.choose(&["Add to particles.rain.attributes", kind]);
        assert!(user.toml().contains(&format!("{name} = ")), "{}", user.toml());
    }
}

#[test]
fn particles_get_an_attribute_and_statements_of_their_own() {
    let mut user = User::with(RAIN);
    user.choose(&["Add to particles.rain.attributes", "Number"]);
    user.type_line("fallen");
    user.enter("particles.rain.attributes.fallen", "0");
    let script = "fallen -= velocity.z * dt;\nif fallen > 0.5 { die(); }";
    write(&mut user, "particles.rain.on_step", script);
    user.choose(&["Add particles.rain.palette", "particles.rain.palette.by", "attribute"]);
    user.choose(&["particles.rain.palette.attribute", "fallen"]);
    assert_eq!(user.value("particles.rain.palette.attribute"), "fallen");

    // Half a meter of falling takes 0.32 s, in which 320 are born.
    user.seek(1.0, 4.0);
    let count = user.timeline().simulation().summary().wait().unwrap().systems[0].count;
    assert!((290..350).contains(&count), "{count}");
    write(&mut user, "particles.rain.on_step", "");
    assert!(!user.toml().contains("on_step"));
}

#[test]
fn a_force_becomes_an_expression_and_an_expression_drives_a_value() {
    let mut user = User::with(RAIN);
    user.choose(&["forces.gravity", "forces.gravity.type", "expression"]);
    assert!(user.value("forces.gravity.acceleration").is_string());

    user.choose(&["Options of particles.rain.color", "Drive with an expression"]);
    assert_eq!(typed(&user, "particles.rain.color"), "#9ccbff", "it starts from the color that it had");
    user.choose(&["Options of particles.rain.opacity", "Drive with an expression"]);
    write(&mut user, "drivers.rain-opacity.expression", "time / 8.0");
    user.seek(2.0, 4.0);
    assert_eq!(typed(&user, "particles.rain.opacity"), "0.25");
}
