//! The seven scenes of the method's demo, run to their ends.

use super::*;

on_each_backend![the_small_scenes_are_sound,];

/// The outline of a square about a point, turned by some degrees.
fn square(x: f64, y: f64, side: f64, degrees: f64) -> Vec<[f64; 2]> {
    let corner = |quarters: u8| {
        let angle = (degrees + 45.0 + 90.0 * f64::from(quarters)).to_radians();
        (DVec2::new(x, y) + DVec2::from_angle(angle) * side / 2f64.sqrt()).into()
    };
    (0..5).map(corner).collect()
}

fn solids(name: &str, scene: &Scene) -> Vec<Vec<[f64; 2]>> {
    if name == "crowd-bottleneck" {
        return vec![square(-9.2, -10.0, 16.0, 0.0), square(9.2, -10.0, 16.0, 0.0)];
    }
    let boxes = scene.values()["colliders"].as_object().into_iter().flatten();
    let outline = |(_, keys): (_, &serde_json::Value)| {
        let [x, y, side, degrees] = [("position", 0), ("position", 1), ("size", 0), ("rotation", 2)]
            .map(|(key, axis)| keys[key][axis].as_f64().unwrap());
        square(x, y, side, degrees)
    };
    boxes.map(outline).collect()
}

/// Everyone arrives, nobody crosses a wall, and 99 % of overlaps stay under a tenth of the radius.
fn assert_sound(name: &str, count: u32, options: Options) {
    let scene = Scene::load(name).unwrap();
    let (solids, mut simulation) = (solids(name, &scene), start(&scene, options));
    let interval = if solids.is_empty() { FRAME * f64::from(count.div_ceil(500)) } else { FRAME };
    let (mut depths, mut last) = (Vec::new(), vec![None; count as usize]);
    follow(&mut simulation, interval, |time, people| {
        depths.extend(overlaps(&people));
        for person in people.iter().filter(|_| !solids.is_empty()) {
            let step =
                [last[person.id as usize].replace(place(person)).unwrap_or(place(person)), place(person)];
            let is_clear = solids.iter().all(|solid| clearance(step, solid) > 0.9 * f64::from(person.radius));
            assert!(is_clear, "{name}: someone is at {} after {time} s", step[1]);
        }
    });
    let deep = depths.iter().filter(|depth| **depth >= 0.1).count();
    println!("{name}: {deep} of {} overlaps are deep; over at {} s", depths.len(), simulation.time());
    assert_eq!(measure(&simulation, "arrived"), f64::from(count), "{name}");
    assert!(100 * deep <= depths.len(), "{name}");
}

fn the_small_scenes_are_sound(backend: Backend) {
    assert_sound("crowd-proximal", 64, backend());
    assert_sound("crowd-circle", 64, backend());
}

const MIDDLING: [(&str, u32); 4] =
    [("crowd-bottleneck", 512), ("crowd-obstacles", 1024), ("crowd-dispersed", 2048), ("crowd-sparse", 4096)];

#[test]
#[ignore = "slow"]
fn the_middling_scenes_are_sound() {
    MIDDLING.into_iter().for_each(|(name, count)| assert_sound(name, count, cpu()));
}

#[test]
#[ignore = "slow"]
fn the_scenes_with_walls_are_sound_on_the_gpu() {
    MIDDLING[..2].iter().for_each(|(name, count)| assert_sound(name, *count, gpu()));
}

#[test]
#[ignore = "slow"]
fn the_dense_scene_is_sound() {
    assert_sound("crowd-dense", 32_768, Options::default().backend(teem::Backend::Cpu));
}
