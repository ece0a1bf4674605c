//! The real window, on an X server of the test's own, under a mouse that xdotool moves.
//!
//! Every wait is for something that the screen or a file shows, so a slow machine only takes longer.

#![cfg(target_os = "linux")]

mod from_new;
mod mirror;
mod screen;

use std::ops::Range;
use std::process::Command;

use screen::{Process, Screen, wait_for};
use teem::{Backend, Options, Scene, Simulation};

const TEEM: &str = env!("CARGO_BIN_EXE_teem");

/// The inspector, which shows the drops' color too, lies to the right of this column.
const PICTURE_WIDTH: usize = 540;

/// A curtain of drops in a color that nothing else in the picture has.
const CURTAIN: &str = r##"# Paint into this.
version = 1

[camera]
position = [0, -12, 3]
target = [0, 0, 3]

[forces.gravity]
type = "uniform"
acceleration = [0, 0, -9.81]

[colliders.paint]
shape = "painted"
restitution = 0.2

[particles.drops]
capacity = 8000
lifetime = 1.1
radius = 0.02
color = "#ff00ff"

[particles.drops.emitter]
shape = "box"
position = [0, 0, 6]
size = [4, 0.2, 0]
rate = 4000
"##;

/// The column and row of each pixel that shows a drop.
fn drops(screen: &Screen) -> Vec<[usize; 2]> {
    let picture = screen.picture();
    let magenta =
        picture.enumerate_pixels().filter(|(.., pixel)| pixel[0].min(pixel[2]).saturating_sub(pixel[1]) > 60);
    magenta
        .map(|(column, row, _)| [column as usize, row as usize])
        .filter(|[column, _]| *column < PICTURE_WIDTH)
        .collect()
}

fn count_in(pixels: &[[usize; 2]], columns: &Range<usize>, rows: &Range<usize>) -> usize {
    pixels.iter().filter(|[column, row]| columns.contains(column) && rows.contains(row)).count()
}

/// The drops within these ranges of x and z, once the curtain is steady.
fn count_in_run(scene: Scene, across: Range<f64>, heights: Range<f64>) -> usize {
    let mut simulation = Simulation::new(scene, Options::default().backend(Backend::Cpu)).unwrap();
    simulation.advance_to(2.0).unwrap();
    let drops = simulation.elements("drops").wait().unwrap();
    drops
        .iter()
        .filter(|drop| across.contains(&drop.position[0]) && heights.contains(&drop.position[2]))
        .count()
}

#[test]
fn a_stroke_painted_with_the_mouse_shelters_what_is_beneath_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("curtain.toml");
    std::fs::write(&file, CURTAIN).unwrap();
    let screen = Screen::start(folder.path());
    let mut teem = Process(screen.command(TEEM).arg("view").arg(&file).spawn().unwrap());

    // The curtain is 4 m wide and falls 5.9 m. Its own width on the screen gives the scale.
    let (left, top, meter) = wait_for("the curtain to fall", || {
        assert_eq!(teem.0.try_wait().unwrap(), None, "the window closed");
        let drops = drops(&screen);
        let extent = |axis: usize| {
            Some((drops.iter().map(|at| at[axis]).min()?, drops.iter().map(|at| at[axis]).max()?))
        };
        let ((left, right), (top, bottom)) = (extent(0)?, extent(1)?);
        let meter = (right - left) / 4;
        (meter > 20 && bottom - top > 5 * meter).then_some((left, top, meter))
    });
    let row = top + 2 * meter;
    let beneath = row + meter / 2..row + 2 * meter;
    let (sheltered, open) = (left + 3 * meter / 2..left + 5 * meter / 2, left..left + meter / 2);
    let unpainted = count_in(&drops(&screen), &sheltered, &beneath);
    assert!(unpainted > 200, "only {unpainted} pixels show drops");

    screen.xdotool(&format!(
        "search --name Teem windowfocus --sync mousemove {} {row} mousedown 1",
        left + meter
    ));
    for part in 1..=8 {
        screen.xdotool(&format!("mousemove {} {row}", left + meter + part * meter / 4));
    }
    screen.xdotool("mouseup 1");
    wait_for("the stroke's shadow, with drops still falling beside it", || {
        let drops = drops(&screen);
        let is_shadowed = 10 * count_in(&drops, &sheltered, &beneath) < unpainted;
        (is_shadowed && 4 * count_in(&drops, &open, &beneath) > unpainted).then_some(())
    });

    screen.xdotool("key ctrl+s");
    let saved = wait_for("the save", || std::fs::read_to_string(&file).ok().filter(|text| text != CURTAIN));
    assert!(saved.starts_with("# Paint into this.\n"));
    let painted = Scene::load(&file).unwrap();
    let stroke = &painted.values()["colliders"]["paint"]["strokes"][0];
    let points: Vec<[f64; 2]> = serde_json::from_value(stroke["points"].clone()).unwrap();
    let ([from, height], [to, _]) = (points[0], points[points.len() - 1]);
    assert!((from + 1.0).abs() < 0.2 && (to - 1.0).abs() < 0.2 && (height - 4.0).abs() < 0.2, "{stroke}");

    let underside = height - stroke["radius"].as_f64().unwrap();
    let count = |scene| count_in_run(scene, from..to, underside - 1.0..underside);
    let (with_stroke, without) = (count(painted), count(Scene::parse(CURTAIN).unwrap()));
    assert!(without > 200 && 10 * with_stroke <= without, "{with_stroke} drops against {without}");

    screen.xdotool("key ctrl+q");
    assert!(wait_for("the window to close", || teem.0.try_wait().unwrap()).success());
}

#[test]
fn without_a_display_it_says_so() {
    let mut teem = Command::new(TEEM);
    let output =
        teem.arg("view").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    let output = output.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains("cannot open a window") && message.contains("teem render"), "{message}");
}

#[test]
fn without_a_graphics_driver_it_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let screen = Screen::start(folder.path());
    let no_driver = folder.path().join("none.json");
    let mut teem = screen.command(TEEM);
    let output = teem
        .arg("view")
        .env("VK_DRIVER_FILES", &no_driver)
        .env("VK_ICD_FILENAMES", &no_driver)
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains("install a graphics driver"), "{message}");
}
