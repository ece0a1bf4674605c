//! An effect that is made with the mouse and the keyboard alone.

use std::process::Command;

use eframe::egui::{Key, Modifiers};
use image::RgbImage;
use serde_json::json;
use teem::Scene;

use crate::TEEM;
use crate::mirror::MirroredWindow;

const WHIRL: &str = "amount * vec3(-position.y, position.x, 0.5)";

fn share_that_differs(one: &RgbImage, other: &RgbImage) -> f64 {
    assert_eq!(one.dimensions(), other.dimensions());
    let differing = one.pixels().zip(other.pixels()).filter(|(one, other)| one != other);
    differing.count() as f64 / one.pixels().len() as f64
}

#[test]
fn an_animated_effect_with_an_expression_is_made_from_new_and_renders_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let mut window = MirroredWindow::open(folder.path());
    window.click(&["File", "New…", "Sparks", "Play or pause", "Restart"]);

    window.click(&["Add", "Value", "Number", "Add", "Force", "Expression"]);
    window.type_into("forces.expression.acceleration", WHIRL);

    // The amount rises from 1 at the start to 9 at two seconds.
    window.click(&["Sliders", "Keyframe values.amount"]);
    window.click_within("Time", [1.0 / 3.0, 0.5]);
    window.type_into("values.amount", "9");
    window.press("Return", Modifiers::NONE, Key::Enter);
    window.click(&["Keyframes at 0 s", "Keyframes at 2 s"]);
    window.wait_to_see("Time");
    window.save("ctrl+s", &path("untitled.toml"));
    window.save("ctrl+p", &path("untitled.png"));

    let saved = Scene::load(path("untitled.toml")).unwrap();
    assert_eq!(saved.values()["forces"]["expression"]["acceleration"], WHIRL);
    let driver = &saved.values()["drivers"]["values-amount"];
    assert_eq!((&driver["times"], &driver["values"]), (&json!([0.0, 2.0]), &json!([1, 9])));

    let [width, height] = window.picture_size();
    let render = |changes: &str| {
        let arguments = format!(
            "render untitled.toml --backend cpu --at 2 --size {width}x{height} --out rendered.png {changes}"
        );
        let output = Command::new(TEEM)
            .current_dir(folder.path())
            .args(arguments.split_whitespace())
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        image::open(path("rendered.png")).unwrap().into_rgb8()
    };
    let shown = image::open(path("untitled.png")).unwrap().into_rgb8();
    assert_eq!(share_that_differs(&shown, &render("")), 0.0);
    // The picture does show the expression, and its animation.
    for change in ["--set forces.expression.enabled=false", "--set drivers.values-amount.values=[1,1]"] {
        assert!(share_that_differs(&shown, &render(change)) > 0.05, "{change}");
    }
}
