//! Particles and birds against a mesh collider that plays a clip.

use teem::Scene;

use crate::support::*;

/// A scene with a level square of 4 m as a collider. A morph target moves its corners by `moves` in the course of a second.
fn with_morphing_square(moves: [[f32; 3]; 4], keys: &str, lines: &[&str]) -> Scene {
    let corners = [[-2.0, -2.0, 0.0], [2.0, -2.0, 0.0], [2.0, 2.0, 0.0], [-2.0, 2.0, 0.0]];
    let in_triangles =
        |values: [[f32; 3]; 4]| [0, 1, 2, 0, 2, 3].into_iter().flat_map(move |corner| values[corner]);
    let numbers = in_triangles(corners).chain(in_triangles(moves)).chain([0.0, 1.0]);
    let bytes = Vec::from_iter(numbers.flat_map(f32::to_le_bytes));
    let accessor = |first: usize, count: usize, kind: &str| serde_json::json!({ "bufferView": 0, "byteOffset": 4 * first, "componentType": 5126, "count": count, "type": kind });
    let gltf = serde_json::json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "targets": [{ "POSITION": 1 }] }] }],
        "animations": [{
            "samplers": [{ "input": 2, "output": 2 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "weights" } }],
        }],
        "accessors": [accessor(0, 6, "VEC3"), accessor(18, 6, "VEC3"), accessor(36, 2, "SCALAR")],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "byteLength": bytes.len(), "uri": "square.bin" }],
    });
    let collider =
        format!("colliders.square = {{ shape = 'mesh', model = 'square.gltf', up = 'z', {keys} }}");
    let files = [("square.gltf", gltf.to_string().into_bytes()), ("square.bin", bytes)];
    scene_with_files(
        &[lines, &[&collider]].concat(),
        &files.each_ref().map(|(name, bytes)| (*name, &bytes[..])),
    )
}

const GRAINS: &str = "particles.grains = { radius = 0.01, lifetime = 9, emitter = { shape = 'box', size = [1, 1, 0], position = [0, 0, 0.1], burst = 200 } }";

#[test]
fn a_surface_that_rises_fast_bats_particles_off_at_twice_its_speed() {
    for mut simulation in on_both(&with_morphing_square([[0.0, 0.0, 30.0]; 4], "restitution = 1", &[GRAINS]))
    {
        for grain in elements_at(&mut simulation, 0.1) {
            assert_near(velocity(&grain).z, 60.0, 0.01);
            assert_near(grain.position[2], 0.1 + 60.0 * (0.1 - 0.09 / 30.0), 0.002);
        }
    }
}

#[test]
fn friction_carries_particles_along_with_the_skin() {
    // The square stretches along x, so each of its points moves at a quarter of its first x in each second.
    let moves = [-0.5, 0.5, 0.5, -0.5].map(|x| [x, 0.0, 0.0]);
    for mut simulation in
        on_both(&with_morphing_square(moves, "restitution = 0, friction = 1", &[GRAVITY, GRAINS]))
    {
        for grain in elements_at(&mut simulation, 0.8) {
            assert_near(velocity(&grain).x, 0.25 * grain.position[0] / 1.2, 0.002);
            assert_near(grain.position[2], 0.0104, 0.0005);
        }
    }
}

#[test]
fn nothing_falls_through_a_surface_that_tips_and_rises() {
    let moves = [0.4, 2.0, 2.0, 0.4].map(|z| [0.0, 0.0, z]);
    let birds = "flock.birds = { count = 100, size = [1, 1, 0.5], position = [0, 0, 0.4], speed_limits = [0.1, 0.5], radius = 0.02 }";
    for system in [GRAINS, birds] {
        for mut simulation in on_both(&with_morphing_square(moves, "restitution = 0.2", &[GRAVITY, system])) {
            for element in elements_at(&mut simulation, 0.9) {
                let [x, _, z] = element.position;
                assert!(z > 0.9 * (1.2 + 0.4 * x), "{:?} in {system}", element.position);
            }
        }
    }
}
