use eframe::egui::{Event, PointerButton};
use serde_json::json;

use crate::user::{User, button_event};

const SHEET: &str = "version = 1
duration = 4
camera = { position = [0, -6, 0], target = [0, 0, 0] }

[cloth.sheet]
grid = [5, 5]
rotation = [90, 0, 0]
";

#[test]
fn cloth_is_pinned_cut_and_grabbed_and_it_all_replays() {
    let mut user = User::with(SHEET);
    user.click("Pin cloth");
    for (place, pins) in
        [([-0.5, 0.0, 0.5], json!([20])), ([0.5, 0.0, 0.5], json!([20, 24])), ([-0.5, 0.0, 0.5], json!([24]))]
    {
        user.click_at(user.at(place));
        assert_eq!(user.value("cloth.sheet.pins"), pins);
    }
    user.click("Cut cloth");
    user.stroke(&[[-0.7, 0.0, 0.1], [0.0, 0.0, 0.1], [0.7, 0.0, 0.1]]);
    user.play_to(6);
    assert_eq!(user.timeline().simulation().summary().wait().unwrap().systems[0].measures["torn"], 8.0);

    user.click("Grab cloth");
    let (from, to) = (user.at([0.0, 0.0, -0.5]), user.at([0.6, 0.0, -0.7]));
    user.frame([Event::PointerMoved(from), button_event(from, PointerButton::Primary, true)]);
    user.frame([Event::PointerMoved(to)]);
    user.play_to(60);
    user.frame([button_event(to, PointerButton::Primary, false)]);
    let (steps, played) = (user.steps(), user.hash());

    let options = teem::Options::default().backend(teem::Backend::Cpu);
    let mut copy = teem::Simulation::new(user.document().scene().clone(), options).unwrap();
    copy.restore(&user.timeline().simulation().snapshot().wait().unwrap()).unwrap();
    let held = copy.elements("sheet").wait().unwrap().iter().nth(2).unwrap();
    assert!(glam::DVec3::from(held.position).distance([0.6, 0.0, -0.7].into()) < 0.01, "{held:?}");

    user.seek(0.0, 4.0);
    user.seek(steps as f32 / 60.0, 4.0);
    assert_eq!(user.hash(), played);
}
