//! The models that need no file.

use glam::Vec3;
use teem_geometry::{Loaded, ModelSpec, built_in};

use crate::files::{corners, files};

fn person(clip: &str) -> Loaded {
    ModelSpec { clip: Some(clip.into()), height: Some(1.5), ..ModelSpec::named("person") }
        .load(&files(&[]))
        .unwrap()
}

#[test]
fn each_stands_on_the_ground_faces_out_and_loops() {
    let listed =
        schemars::schema_for!(ModelSpec).as_value()["properties"]["model"]["description"].to_string();
    for name in built_in::names() {
        assert!(listed.contains(&format!("`{name}`")), "the scene reference lacks {name}");
        let model = built_in::model(name).unwrap();
        let (topology, rest) = (model.topology(), model.pose(None, 0.0));
        assert!(["cape", "skirt"].contains(&name) || rest.bounds().min.z.abs() < 1e-3, "{name}");
        assert!(rest.positions.iter().all(|position| position.is_finite()), "{name}");

        let facing =
            corners(&topology, &rest).into_iter().zip(&topology.triangles).map(|([a, b, c], triangle)| {
                let area = (b - a).cross(c - a);
                (a.dot(area), area.length(), area.dot(rest.normals[triangle[0] as usize]))
            });
        let sums: Vec3 = facing.map(Vec3::from).sum();
        assert!(sums.x > 0.0 && sums.z > 0.8 * sums.y, "{name} faces in: {sums}");

        for (index, clip) in model.clips.iter().enumerate() {
            let [start, end] =
                [0.0, 0.999 * clip.duration].map(|time| model.pose(Some(index), time).positions);
            let jump = start.iter().zip(end).map(|(a, b)| a.distance(b)).fold(0.0, f32::max);
            assert!(jump < 0.01 * rest.bounds().size().max_element(), "{name} jumps in {}", clip.name);
        }
    }
}

#[test]
fn feet_neither_slide_nor_sink_nor_float() {
    const FRAMES: u32 = 333;
    for loaded in [person("walk"), person("stand")] {
        let duration = f64::from(loaded.model.clips[loaded.clip.unwrap()].duration);
        // Where each vertex came down, while it stays down.
        let mut prints = vec![None; loaded.pose(0.0).positions.len()];
        for loops in (0..2 * FRAMES).map(|frame| frame as f32 / FRAMES as f32) {
            let pose = loaded.pose(f64::from(loops) * duration);
            let lowest = pose.bounds().min.z;
            assert!((-0.001..0.006).contains(&lowest), "the lowest point is at {lowest} after {loops} loops");
            for (position, print) in pose.positions.iter().zip(&mut prints) {
                let on_the_ground =
                    position.truncate() + glam::Vec2::X * loops * loaded.stride().unwrap_or(0.0);
                *print = (position.z < 0.0005).then(|| print.unwrap_or(on_the_ground));
                let slide = print.map_or(0.0, |print| print.distance(on_the_ground));
                assert!(slide < 0.002, "a foot slides {slide} m after {loops} loops");
            }
        }
    }
}

#[test]
fn knees_and_elbows_bend_one_way() {
    let model = person("walk").model;
    for (joint, sign, least) in [("left knee", 1.0, 45.0), ("right elbow", -1.0, 30.0)] {
        let node = model.nodes.iter().position(|node| node.name == joint).unwrap();
        let mut channels = model.clips[0].channels.iter();
        let keys =
            channels.find(|it| it.node == node && it.property == teem_geometry::Property::Rotation).unwrap();
        let bends: Vec<f32> =
            keys.values.chunks(4).map(|xyzw| sign * 2.0 * xyzw[1].asin().to_degrees()).collect();
        assert!(
            bends.iter().all(|bend| *bend > -0.5) && bends.iter().any(|bend| *bend > least),
            "{joint}: {bends:?}"
        );
    }
}
