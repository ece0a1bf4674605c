//! Starting a scene, naming and picking its parts, and looking at one part alone.

use std::fs;

use eframe::egui::{Key, Modifiers, OutputCommand};
use serde_json::json;
use teem::{Backend, Options, Scene, Simulation};

use crate::user::{RAIN, User};

/// Red rain and blue snow, each under a force of its own.
const WEATHER: &str = r##"version = 1
duration = 4
camera = { position = [0, -10, 0], target = [0, 0, 0] }
sky = { top = "#000000", horizon = "#000000" }
forces.down = { type = "uniform", acceleration = [0, 0, -1] }
forces.east = { type = "uniform", acceleration = [1, 0, 0] }
particles.rain = { color = "#ff0000", radius = 0.5, emitter = { position = [-1, 0, 0], burst = 1 } }
particles.snow = { color = "#0000ff", radius = 0.5, emitter = { position = [1, 0, 0], burst = 1 } }
"##;

#[test]
fn every_template_runs_and_has_no_file_yet() {
    let mut user = User::with(RAIN);
    for name in ["Sparks", "Smoke", "Swirl", "Shape", "Flock", "Cloth", "Crowd", "Empty"] {
        user.choose(&["File", "New…", name]);
        user.wait_until(|user| user.steps() >= 2);
        user.press(Key::Space);
        let summary = user.timeline().simulation().summary().wait().unwrap();
        assert!(summary.warnings.is_empty(), "{name}: {:?}", summary.warnings);
        assert_eq!(summary.systems.iter().any(|system| system.count > 0), name != "Empty", "{name}");
        assert_eq!(user.sees("Slider of"), name != "Empty", "{name}");
        assert!(user.document().file().is_none() && !user.document().is_unsaved());
    }
}

#[test]
fn new_asks_before_edits_are_lost_and_never_saves_over_the_last_file() {
    let folder = tempfile::tempdir().unwrap();
    let (old, new) = (folder.path().join("rain.toml"), folder.path().join("new.toml"));
    fs::write(&old, RAIN).unwrap();
    let mut user = User::with_file(&old);
    user.enter("particles.rain.opacity", "0.5");
    let edited = user.toml();

    user.press_with(Modifiers::COMMAND, Key::N);
    user.press(Key::Escape);
    user.press_with(Modifiers::COMMAND, Key::N);
    user.choose(&["Empty", "Cancel"]);
    assert_eq!(user.toml(), edited);
    user.press_with(Modifiers::COMMAND, Key::N);
    user.choose(&["Empty", "Save"]);
    assert!(user.value("particles").is_null());
    user.press_with(Modifiers::COMMAND, Key::S);
    user.name_file(&new);
    assert_eq!([old, new].map(|file| fs::read_to_string(file).unwrap()), [edited, user.toml()]);
}

#[test]
fn a_system_is_renamed_and_duplicated_with_what_refers_to_it() {
    let mut user = User::with(&RAIN.replace("# Earth\n", "# Earth\nsystems = [\"rain\"]\n"));
    let before = user.toml();
    user.click("Rename particles.rain");
    user.frame([eframe::egui::Event::Text("hail".to_owned())]);
    user.press(Key::Escape);
    assert_eq!(user.toml(), before);
    user.click("Rename particles.rain");
    user.type_line("hail");
    assert_eq!(user.toml(), before.replace("rain", "hail"));

    user.click("Duplicate particles.hail");
    user.press_with(Modifiers::COMMAND, Key::D);
    assert_eq!(user.value("forces.gravity.systems"), json!(["hail", "hail-2", "hail-3"]));
    assert_eq!(user.value("particles.hail-3"), user.value("particles.hail"));
    user.choose(&["Rename particles.hail-3"]);
    user.type_line("hail");
    assert!(user.sees("is taken") && user.value("particles.hail-3").is_object());
}

#[test]
fn mute_and_solo_change_what_is_seen_and_never_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("weather.toml");
    fs::write(&file, WEATHER).unwrap();
    let mut user = User::with_file(&file);
    let mut shots = 0;
    let mut sees_rain_and_snow = |user: &mut User| {
        shots += 1;
        let picture = user.screenshot(folder.path(), &format!("{shots}.png"));
        [[0, 2], [2, 0]]
            .map(|[own, other]| picture.pixels().any(|pixel| pixel[own].saturating_sub(pixel[other]) > 60))
    };
    let press = |user: &mut User, verb: &str, path: &str| {
        user.point_at(path);
        user.click(&format!("{verb} {path}"));
    };
    let velocity = |user: &mut User| {
        user.press(Key::R);
        user.seek(1.0, 4.0);
        let mut copy = Simulation::new(
            user.timeline().simulation().scene().clone(),
            Options::default().backend(Backend::Cpu),
        )
        .unwrap();
        copy.step(60).unwrap();
        assert_eq!(copy.state_hash().wait().unwrap(), user.hash());
        copy.elements("rain").wait().unwrap().iter().next().unwrap().velocity.map(|part| part.round())
    };

    assert_eq!((velocity(&mut user), sees_rain_and_snow(&mut user)), ([1.0, 0.0, -1.0], [true, true]));
    press(&mut user, "Mute", "particles.rain");
    assert_eq!(sees_rain_and_snow(&mut user), [false, true]);
    press(&mut user, "Mute", "particles.rain");
    press(&mut user, "Solo", "particles.rain");
    press(&mut user, "Solo", "forces.east");
    assert_eq!((velocity(&mut user), sees_rain_and_snow(&mut user)), ([1.0, 0.0, 0.0], [true, false]));

    // A solo outlasts edits and a new name, and ends with its force.
    press(&mut user, "Rename", "forces.east");
    user.type_line("wind");
    assert_eq!(velocity(&mut user), [1.0, 0.0, 0.0]);
    user.press_with(Modifiers::COMMAND, Key::S);
    assert_eq!(fs::read_to_string(&file).unwrap(), WEATHER.replace("east", "wind"));
    assert!(user.sees("Mute and solo are not saved"));
    press(&mut user, "Delete", "forces.wind");
    assert_eq!(velocity(&mut user), [0.0, 0.0, -1.0]);
    user.click("Unmute all");
    assert_eq!(sees_rain_and_snow(&mut user), [true, true]);
}

#[test]
fn systems_models_and_files_are_picked() {
    let folder = tempfile::tempdir().unwrap();
    let (file, picture) = (folder.path().join("weather.toml"), folder.path().join("puff.png"));
    fs::write(&file, format!("{WEATHER}models.prop.model = \"block\"\n")).unwrap();
    image::RgbaImage::new(4, 4).save(&picture).unwrap();
    let mut user = User::with_file(&file);

    user.choose(&["forces.east", "forces.east.systems", "rain"]);
    assert_eq!(user.value("forces.east.systems"), json!(["snow"]));
    user.press(Key::Escape);
    // A variant that needs a name waits for it.
    user.choose(&["forces.east.type", "elements"]);
    assert_eq!(user.value("forces.east.type"), "uniform");
    user.choose(&["forces.east.system", "rain"]);
    assert!(user.value("forces.east.type") == "elements" && user.value("forces.east.system") == "rain");
    user.choose(&["models.prop", "Pick models.prop.model", "duck", "models.prop.system", "snow"]);
    assert_eq!(user.value("models.prop"), json!({ "model": "duck", "system": "snow" }));

    user.choose(&["particles.rain", "Add particles.rain.texture", "Pick particles.rain.texture.file"]);
    user.name_file(&picture);
    assert_eq!(user.value("particles.rain.texture.file"), "puff.png", "it is named from the scene's folder");
    assert!(user.document().scene().check().is_ok());
}

#[test]
fn share_copies_the_scene_with_its_edits() {
    let mut user = User::with(RAIN);
    user.enter("particles.rain.opacity", "0.5");
    user.click("Share");
    let at = user.within("Copy the scene's text", [0.5, 0.5]);
    let [press, release] =
        [true, false].map(|down| crate::user::button_event(at, eframe::egui::PointerButton::Primary, down));
    user.frame([eframe::egui::Event::PointerMoved(at), press]);
    user.frame([release]);
    let [OutputCommand::CopyText(text)] = &user.harness.output().platform_output.commands[..] else {
        panic!("nothing was copied");
    };
    assert_eq!(Scene::parse(text).unwrap().values()["particles"]["rain"]["opacity"], 0.5);
}
