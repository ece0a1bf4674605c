//! The sliders that a scene opens with, and the editors of colors, gradients and curves.

use eframe::egui::{Key, PointerButton};
use serde_json::{Value, json};
use teem::{Scene, gallery};

use crate::user::{RAIN, User, assert_near};

const SLIDERS: &str = r#"duration = 4
sliders = [
    { path = "forces.gravity.acceleration", label = "Gravity", component = "z", min = -20, max = 0 },
    { path = "particles.rain.capacity", min = 100, max = 4100 },
    { path = "particles.rain.radius", min = 0, max = 0.1 },
    { path = "colliders.ball.color" },
]
"#;

fn rain_with(keys: &str) -> String {
    RAIN.replace("lifetime = 1.5\n", &format!("lifetime = 1.5\n{keys}\n"))
}

fn numbers(value: Value) -> Vec<f64> {
    serde_json::from_value(value).unwrap()
}

#[test]
fn a_scene_opens_with_its_sliders_and_every_key_is_a_click_away() {
    let mut user = User::with(&rain_with("radius = [0.02, 0.05]").replace("duration = 4\n", SLIDERS));
    assert!(user.sees("Slider of forces.gravity.acceleration[2]") && !user.sees("integrator"));
    let opened = user.toml();
    user.seek(1.0, 4.0);

    user.drag_within("Slider of forces.gravity.acceleration[2]", &[[0.5, 0.5], [0.6, 0.5], [0.75, 0.5]]);
    assert_near(&user.value("forces.gravity.acceleration"), &[0.0, 0.0, -5.0], 0.3);
    assert_eq!(user.steps(), 60, "a live value leaves the run alone");
    user.undo();
    assert_eq!(user.toml(), opened, "a drag is one step");
    user.enter("forces.gravity.acceleration[2]", "3");
    assert_near(&user.value("forces.gravity.acceleration"), &[0.0, 0.0, 3.0], 0.0);

    user.drag_within("Slider of particles.rain.radius", &[[0.5, 0.5], [0.7, 0.5], [0.8, 0.5]]);
    assert_near(&user.value("particles.rain.radius"), &[0.02, 0.08], 0.003);
    user.drag_within("Slider of particles.rain.capacity", &[[0.5, 0.5], [0.7, 0.5], [1.0, 0.5]]);
    assert_eq!((user.value("particles.rain.capacity"), user.steps()), (json!(4100), 0));

    user.click("All settings");
    assert!(user.sees("particles.rain.integrator") && !user.sees("Slider of"));
    // What is selected in the picture is shown, whichever page was open.
    user.click("Sliders");
    user.press(Key::V);
    user.stroke(&[[-1.0, 0.0, 1.0]]);
    assert!(user.sees("colliders.ball.radius"));
}

#[test]
fn a_value_is_pinned_labeled_ordered_and_taken_off() {
    let mut user = User::with(RAIN);
    user.point_at("Options of particles.rain.opacity");
    user.click("Pin particles.rain.opacity");
    user.choose(&["Options of particles.rain.brightness", "Pin to the sliders", "Sliders"]);
    assert!(user.sees("Slider of particles.rain.opacity"));

    user.click("Options of particles.rain.brightness");
    user.enter("Label of the slider", "Shine");
    user.enter("Max of the slider", "8");
    user.click("Move up");
    let first =
        "sliders = [\n    { path = \"particles.rain.brightness\", label = \"Shine\", min = 0, max = 8 },\n";
    assert!(user.toml().contains(first), "{}", user.toml());
    user.drag_within("Slider of particles.rain.brightness", &[[0.5, 0.5], [1.0, 0.5]]);
    assert_eq!(user.value("particles.rain.brightness"), 8.0);
    assert!(User::with(&user.toml()).sees("Slider of particles.rain.brightness"));

    user.choose(&["Options of particles.rain.brightness", "Take off the sliders"]);
    user.choose(&["Options of particles.rain.opacity", "Take off the sliders"]);
    assert!(user.sees("no sliders yet") && !user.toml().contains("sliders"));
}

#[test]
fn every_slider_of_the_gallery_has_a_value_within_its_ends() {
    for name in gallery::names() {
        let scene = Scene::load(name).unwrap();
        let sliders = scene.values()["sliders"].as_array().cloned().unwrap_or_default();
        let needs_none = ["values", "billiards"].iter().any(|table| scene.values()[table].is_object());
        assert!(!sliders.is_empty() || needs_none, "{name} has no sliders");
        for slider in sliders {
            let keys = teem::schema::split_path(slider["path"].as_str().unwrap()).unwrap();
            let (param, written) = teem::schema::Param::scene().find(scene.values(), &keys).unwrap();
            let value = Some(written).filter(|value| !value.is_null()).or(param.default.as_ref());
            let value = value.unwrap_or_else(|| panic!("{name}: {slider} has no value"));
            let axis = ["x", "y", "z"].iter().position(|axis| slider["component"] == *axis);
            if let Some((min, max)) = slider["min"].as_f64().zip(slider["max"].as_f64()) {
                let number = value.get(axis.unwrap_or(0)).unwrap_or(value).as_f64().unwrap();
                assert!((min..=max).contains(&number), "{name}: {slider} is at {value}");
            }
            assert!(scene.driven_value(&keys, 0.0).is_none(), "{name}: {slider} is driven");
        }
    }
}

#[test]
fn a_color_is_typed_in_hexadecimal_or_picked() {
    let mut user = User::with(RAIN);
    user.enter("particles.rain.color", "F80");
    assert!(user.toml().contains("color = \"#ff8800\""));
    user.enter("particles.rain.color", "orange");
    assert!(user.toml().contains("color = \"#ff8800\""));

    // The hue outlasts a visit to black.
    user.click("Pick particles.rain.color");
    user.drag_within("Saturation and brightness", &[[0.5, 0.5], [0.5, 1.2]]);
    assert_near(&user.value("particles.rain.color"), &[0.0; 3], 0.0);
    user.drag_within("Hue", &[[2.0 / 3.0, 0.5]]);
    user.drag_within("Saturation and brightness", &[[0.5, 0.5], [1.2, -0.2]]);
    assert_near(&user.value("particles.rain.color"), &[0.0, 0.0, 1.0], 0.02);
}

#[test]
fn a_gradient_gains_moves_and_loses_stops() {
    let path = "particles.rain.palette.colors";
    let mut user = User::with(&rain_with("palette = { by = \"age\", colors = [\"#ff0000\", \"#0000ff\"] }"));
    let has = |user: &User, colors: &str| assert!(user.toml().contains(colors), "{}", user.toml());
    user.scroll_to(&format!("{path}[0]"));
    user.drag_within(path, &[[0.5, 0.5]]);
    assert_near(&user.value(&format!("{path}.1")), &[0.5, 0.0, 0.5], 0.01);
    user.enter(&format!("{path}[1]"), "#00ff00");
    user.drag_within(path, &[[0.04, 0.5], [0.3, 0.5], [0.6, 0.5], [0.95, 0.5]]);
    has(&user, r##"["#00ff00", "#0000ff", "#ff0000"]"##);
    user.drag_within(path, &[[0.5, 0.5]]);
    user.click(&format!("Shorten {path}"));
    has(&user, r##"["#00ff00", "#ff0000"]"##);

    // A built-in palette takes the place of the colors.
    user.choose(&["Set particles.rain.palette.name"]);
    assert!(user.value(path).is_null() && user.value("particles.rain.palette.name").is_string());
}

#[test]
fn a_curve_is_dragged_by_a_point_and_drawn_anywhere_else() {
    let path = "particles.rain.opacity_over_life";
    let mut user = User::with(&rain_with("opacity_over_life = [1, 1, 0]"));
    user.scroll_to(&format!("{path}[0]"));
    user.drag_within(path, &[[0.5, 0.12], [0.6, 0.3], [0.9, 0.5]]);
    assert_near(&user.value(path), &[1.0, 0.5, 0.0], 0.0);
    user.enter(&format!("{path}[1]"), "0.25");
    user.click(&format!("Lengthen {path}"));
    assert_near(&user.value(path), &[1.0, 0.5, 0.1667, 0.0], 0.0);
    let before = user.toml();

    // A line from the lower left to beyond the top, which ends short of the last point.
    let line = [[0.03, 0.88], [0.26, 0.5], [0.5, 0.12], [0.7, -0.5]].map(|shares| user.within(path, shares));
    user.drag(PointerButton::Primary, &line);
    let drawn = numbers(user.value(path));
    assert_eq!((drawn.len(), drawn[0], drawn[10], drawn[15]), (16, 0.0, 1.0, 0.0));
    assert!(drawn[..=10].is_sorted() && (drawn[4] - 0.5).abs() < 0.1, "{drawn:?}");
    user.undo();
    assert_eq!(user.toml(), before);
}
