use eframe::egui::{Event, PointerButton};

use crate::user::{User, button_event};

const BIRDS: &str = "version = 1
duration = 4

[camera]
position = [0, -1, 50]
target = [0, 0, 0]

[flock.birds]
count = 600
size = [30, 30]
cohesion = 0
alignment = 0
separation = 0
";

/// The birds within this many meters of the pointer are well within its reach.
const NEAR: f64 = 2.0;

#[test]
fn the_left_button_attracts_and_the_right_scares_and_both_replay() {
    let mut user = User::with(BIRDS);
    let at = user.at([5.0, 4.0, 0.0]);
    let mut hold = |button, until| {
        user.frame([Event::PointerMoved(at), button_event(at, button, true)]);
        user.play_to(until);
        user.frame([button_event(at, button, false)]);
        user.steps()
    };
    let (attracted, scared) = (hold(PointerButton::Primary, 90), hold(PointerButton::Secondary, 180));
    let played = user.hash();
    assert!(user.toml() == BIRDS && !user.document().is_unsaved());

    // The run's own history, repeated without the window.
    let options = teem::Options::default().backend(teem::Backend::Cpu);
    let mut again = teem::Simulation::new(user.document().scene().clone(), options).unwrap();
    let history = user.timeline().simulation().history();
    let counts = [0, attracted, scared].map(|goal| {
        for step in again.steps()..goal {
            let commands = history.iter().filter(|(when, _)| *when == step);
            commands.for_each(|(_, command)| again.apply(command.clone()).unwrap());
            again.step(1).unwrap();
        }
        let birds = again.elements("birds").wait().unwrap();
        birds.iter().filter(|bird| (bird.position[0] - 5.0).hypot(bird.position[1] - 4.0) < NEAR).count()
    });
    assert!(counts[1] > 2 * counts[0] && 2 * counts[2] < counts[0], "{counts:?}");

    user.seek(0.7, 4.0);
    user.seek(scared as f32 / 60.0, 4.0);
    assert_eq!(user.hash(), played);
}
