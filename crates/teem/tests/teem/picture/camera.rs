//! Projection, framing and moving cameras.

use super::*;

#[test]
fn a_ray_leads_back_to_the_point_that_was_projected() {
    let (eye, size) = (DVec3::new(5e6, -7.0, 3.0), Vec2::new(800.0, 600.0));
    let camera = Camera::new(eye, eye + DVec3::Y, 90.0);
    assert_eq!(camera.project(eye + DVec3::new(1.0, 2.0, 2.0), size), Some(Vec2::new(550.0, 0.0)));
    assert_eq!(camera.project(eye - DVec3::Y, size), None);
    assert!(camera.ray(Vec2::new(550.0, 0.0), size).abs_diff_eq(DVec3::new(1.0, 2.0, 2.0) / 3.0, 1e-6));
}

#[test]
fn a_scene_without_a_camera_is_framed() {
    for (name, time) in [("slab", 0.3), ("fountain", 3.0)] {
        let mut scene = fixed_scene(name);
        if name == "fountain" {
            scene.set("particles.spray.emitter.rate", 500).unwrap();
        }
        let mut simulation = start(&scene, cpu());
        let (elements, camera) =
            (elements_at(&mut simulation, time), renderer().scene_camera(&simulation).unwrap());
        let size = Vec2::new(16.0, 9.0);
        let places: Vec<Vec2> =
            elements.iter().filter_map(|element| camera.project(position(element), size)).collect();
        let in_view =
            places.iter().filter(|place| place.cmpge(Vec2::ZERO).all() && place.cmplt(size).all()).count();
        assert!(in_view as f64 > 0.98 * elements.len() as f64, "{name}");
        assert!(places.iter().any(|place| place.distance(places[0]) > 0.8), "{name} is not a speck");
    }
}

#[test]
fn a_driver_moves_the_camera() {
    let dolly =
        "drivers.dolly = { path = 'camera.position', times = [0, 2], values = [[0, -8, 0], [4, -8, 2]] }";
    let mut simulation = start(&scene(&[&camera([0.0, -8.0, 0.0], [0.0; 3]), dolly]), cpu());
    simulation.advance_to(0.5).unwrap();
    assert!(renderer().scene_camera(&simulation).unwrap().eye.abs_diff_eq(DVec3::new(1.0, -8.0, 0.5), 1e-9));
}

#[test]
fn a_gltf_camera_gives_its_lens_and_its_movement() {
    let gltf = r#"{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "Dolly", "camera": 0}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}],
        "buffers": [{"uri": "keys.bin", "byteLength": 32}], "bufferViews": [{"buffer": 0, "byteLength": 32}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [2]},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
        "animations": [{"samplers": [{"input": 0, "output": 1}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]}"#;
    let keys: Vec<u8> =
        [0.0_f32, 2.0, 0.0, 1.0, 6.0, 4.0, 1.0, 6.0].iter().flat_map(|key| key.to_le_bytes()).collect();
    let with = |camera| scene_with_files(&[camera], &[("shot.gltf", gltf.as_bytes()), ("keys.bin", &keys)]);

    let mut simulation = start(&with("camera.file = 'shot.gltf'"), cpu());
    simulation.advance_to(1.0).unwrap();
    let camera = renderer().scene_camera(&simulation).unwrap();
    // The file has y up, and a camera there looks along -z.
    assert!(
        camera.eye.abs_diff_eq(DVec3::new(2.0, -6.0, 1.0), 1e-5)
            && camera.axes()[2].abs_diff_eq(DVec3::Y, 1e-6)
    );
    assert_near(camera.field_of_view.into(), 0.5_f64.to_degrees(), 1e-4);

    let error = with("camera = { file = 'shot.gltf', name = 'Doly' }").check().unwrap_err();
    assert_eq!(
        (error.key().unwrap().as_str(), error.remedy()),
        ("camera.name", Some("did you mean `Dolly`?"))
    );
}

#[test]
fn a_flat_flock_fills_the_picture_from_above() {
    let simulation =
        start(&scene(&["flock.birds = { count = 1, size = [32, 18], position = [5, 0, 0] }"]), cpu());
    let (camera, size) = (renderer().scene_camera(&simulation).unwrap(), Vec2::new(160.0, 90.0));
    assert!(camera.project(DVec3::new(21.0, -9.0, 0.0), size).unwrap().abs_diff_eq(size, 0.01));
}
