//! The mesh menu, and the mouse's force on particles.

use eframe::egui::{Event, Key, PointerButton};
use teem::Command;

use crate::files::drop_file;
use crate::user::{RAIN, User, button_event};

#[test]
fn a_mesh_is_picked_from_the_menu_or_dropped_and_a_bad_one_changes_nothing() {
    let mut user = User::with(RAIN);
    user.play_to(20);
    user.click("Mesh");
    user.click("duck");
    user.wait_until(|user| user.value("particles.rain.target.model") == "duck");
    let size = user.value("particles.rain.target.size");
    assert!(size.as_f64().unwrap() > 1.0 && user.steps() >= 20);

    let folder = tempfile::tempdir().unwrap();
    let (logo, broken) = (folder.path().join("my logo.svg"), folder.path().join("broken.obj"));
    std::fs::write(
        &logo,
        "<svg xmlns='http://www.w3.org/2000/svg' width='8' height='8'><circle r='6'/></svg>",
    )
    .unwrap();
    std::fs::write(&broken, "v 0 0 0\nf 1 2 3\n").unwrap();
    drop_file(&mut user, &logo);
    user.wait_until(|user| user.value("particles.rain.target.model") == logo.to_str().unwrap());
    drop_file(&mut user, &broken);
    user.wait_until(|user| user.sees("out of range"));
    assert_eq!(user.value("particles.rain.target.model"), logo.to_str().unwrap());
    assert_eq!(user.value("particles.rain.target.size"), size);

    user.undo();
    assert_eq!(user.value("particles.rain.target.model"), "duck");
    user.click("Mesh");
    user.click("None");
    assert!(user.value("particles.rain.target").is_null());
}

#[test]
fn the_buttons_pull_and_push_alone_or_together_where_the_mouse_points() {
    let mut user = User::with(RAIN);
    user.press(Key::A);
    let at = user.at([0.0, 0.0, 2.0]);
    user.frame([Event::PointerMoved(at)]);
    let (left, right) = (PointerButton::Primary, PointerButton::Secondary);
    let cases = [
        (left, true, Some((1.0, 0.0))),
        (right, true, Some((1.0, 1.0))),
        (left, false, Some((0.0, 1.0))),
        (right, false, None),
    ];
    for (button, is_down, expected) in cases {
        user.frame([button_event(at, button, is_down)]);
        let held = match user.timeline().simulation().history().last().unwrap().1 {
            Command::Pointer { position: [x, y, z], pull, push, .. } => {
                assert!(x.hypot(y).hypot(z - 2.0) < 0.02);
                Some((pull, push))
            }
            _ => None,
        };
        assert_eq!(held, expected);
    }
}
