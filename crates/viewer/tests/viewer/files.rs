use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{DroppedFile, Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use image::AnimationDecoder;
use teem::{Backend, Scene};
use teem_viewer::Document;
use tempfile::TempDir;

use crate::user::{RAIN, User, keystroke};

fn scene_file(toml: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rain.toml");
    fs::write(&file, toml).unwrap();
    (folder, file)
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub fn drop_file(user: &mut User, file: &Path) {
    user.harness.input_mut().dropped_files.push(Arc::new(Dropped(file.to_owned())));
    user.settle();
    user.settle();
}

#[test]
fn saving_changes_only_what_was_edited() {
    let windows = RAIN.replace('\n', "\r\n");
    let (folder, file) = scene_file(&windows);
    let mut user = User::with_file(&file);
    user.click("particles.rain");
    user.click("forces.gravity");
    user.enter("forces.gravity.acceleration[2]", "-1.6");
    user.press_with(Modifiers::COMMAND, Key::S);
    assert_eq!(fs::read_to_string(&file).unwrap(), windows.replace("-9.81", "-1.6"));
    assert!(!user.document().is_unsaved());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "no draft is left");
}

#[test]
fn files_are_still_found_after_saving_elsewhere() {
    let (folder, file) =
        scene_file(&RAIN.replace("lifetime", "initial = \"start.csv\" # One drop\nlifetime"));
    fs::write(folder.path().join("start.csv"), "x,y,z\n0,0,3\n").unwrap();
    let copy = folder.path().join("copies/rain.toml");
    let mut user = User::with_file(&file);
    user.enter("particles.rain.opacity", "0.5");
    let save_as = |user: &mut User| {
        user.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        user.name_file(&copy.with_extension(""));
    };
    save_as(&mut user);
    assert!(user.sees("its folder does not exist") && user.document().is_unsaved());

    fs::create_dir(copy.parent().unwrap()).unwrap();
    save_as(&mut user);
    assert_eq!(user.document().file(), Some(copy.as_path()));
    assert!(fs::read_to_string(&copy).unwrap().contains("initial = \"../start.csv\" # One drop"));

    // The version before the edit was read from the old folder.
    user.undo();
    user.press_with(Modifiers::COMMAND, Key::S);
    let saved = Scene::load(&copy).unwrap();
    assert!(saved.check().is_ok() && !saved.to_toml().contains("opacity"));
}

#[test]
fn unsaved_edits_are_not_lost_without_a_warning() {
    let (folder, other) = scene_file(&RAIN.replace("ball", "globe"));
    let mut user = User::with(RAIN);
    user.enter("particles.rain.opacity", "0.5");
    let edited = user.toml();

    user.harness.input_mut().viewports.get_mut(&ViewportId::ROOT).unwrap().events.push(ViewportEvent::Close);
    user.frame([]);
    assert!(user.window_was_told(&ViewportCommand::CancelClose));
    user.settle();
    user.click("Cancel");

    let broken = folder.path().join("broken.toml");
    fs::write(&broken, "version = 1\nspeed = 3\n").unwrap();
    drop_file(&mut user, &broken);
    assert!(user.sees("broken.toml:2") && user.toml() == edited);

    let kept = folder.path().join("kept.toml");
    drop_file(&mut user, &other);
    user.click("Save");
    user.name_file(&kept);
    assert_eq!(fs::read_to_string(&kept).unwrap(), edited);
    assert!(user.value("colliders.globe").is_object());

    user.press_with(Modifiers::COMMAND, Key::O);
    user.name_file(&kept);
    assert_eq!(user.toml(), edited);
    user.frame(keystroke(Modifiers::COMMAND, Key::Q));
    assert!(user.window_was_told(&ViewportCommand::Close));
}

#[test]
fn a_changed_file_reloads_and_a_broken_one_keeps_the_last_good_scene() {
    let (_folder, file) = scene_file(RAIN);
    let mut user = User::with_file(&file);
    user.seek(1.0, 4.0);
    let larger = RAIN.replace("radius = 0.5", "radius = 0.75");
    fs::write(&file, &larger).unwrap();
    user.wait_until(|user| user.value("colliders.ball.radius") == 0.75);
    assert_eq!(user.steps(), 60, "the run goes on");

    fs::write(&file, RAIN.replace("radius", "raduis")).unwrap();
    user.wait_until(|user| user.sees("did you mean `radius`?"));
    assert_eq!(user.toml(), larger);

    user.enter("particles.rain.opacity", "0.5");
    for (text, answer) in [(&*larger, "Keep my edits"), (RAIN, "Reload")] {
        fs::write(&file, text).unwrap();
        user.wait_until(|user| user.sees("The file has changed"));
        assert!(user.toml().contains("opacity") && !user.sees("did you mean"));
        user.settle();
        user.click(answer);
    }
    assert!(user.toml() == RAIN && !user.document().is_unsaved());
    user.undo();
    assert!(user.toml().contains("opacity"));
}

#[test]
fn a_recording_has_a_picture_for_each_thirtieth_of_a_second() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rain.gif");
    let mut user = User::with(RAIN);
    user.click("Record…");
    user.name_file(&file);
    user.play_to(20);
    user.click("Record…");
    user.wait_until(|user| user.sees("Saved"));

    let decoder = image::codecs::gif::GifDecoder::new(std::io::BufReader::new(fs::File::open(file).unwrap()));
    let mut pictures: Vec<_> =
        decoder.unwrap().into_frames().map(|frame| frame.unwrap().into_buffer()).collect();
    // Pictures repeat while it is paused.
    pictures.dedup();
    assert_eq!(pictures.len() as u64, user.steps() / 2 + 1);
}

#[test]
fn a_faulty_file_is_shown_with_its_error_and_opens_once_it_is_mended() {
    let faulty = RAIN.replace("lifetime", "texture.file = \"\"\nlifetime");
    let (_folder, file) = scene_file(&faulty);
    let fault = Scene::load(&file).unwrap().check().unwrap_err();
    let empty = Document::new(Scene::parse("version = 1").unwrap(), Some(file.clone()));
    let mut user = User::start(empty, Backend::Cpu);
    user.harness.state_mut().show_load_error(fault);
    user.press_with(Modifiers::COMMAND, Key::S);
    user.click("Cancel");
    assert!(user.sees("particles.rain.texture") && fs::read_to_string(&file).unwrap() == faulty);

    fs::write(&file, RAIN).unwrap();
    user.wait_until(|user| user.toml() == RAIN && !user.sees("has an error"));
}
