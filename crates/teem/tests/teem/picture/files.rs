//! Skies, textures and materials from files, and what is said when those are bad.

use std::sync::Arc;

use image::{DynamicImage, ImageFormat, Rgb32FImage, RgbImage, RgbaImage};
use teem::assets::Files;

use super::*;

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn sky_toward(direction: [f64; 3], sky: &str, files: &[(&str, &[u8])]) -> Vec3 {
    let scene = scene_with_files(&[&camera([0.0; 3], direction), sky], files);
    Shot::take(&mut renderer(), &mut start(&scene, cpu())).at(direction).truncate()
}

#[test]
fn a_panorama_keeps_its_bearings_and_its_light_above_white() {
    // Red grows to the right and green downward.
    let ramps =
        Rgb32FImage::from_fn(64, 32, |x, y| [(x as f32 + 0.5) / 8.0, (y as f32 + 0.5) / 32.0, 0.0].into());
    let files = [("sky.exr", &*encoded(ramps, ImageFormat::OpenExr))];
    for (direction, rotation, expected) in [
        ([0.0, 1.0, 0.0], 0, [4.0, 0.5]),
        ([1.0, 0.0, 1.0], 0, [6.0, 0.25]),
        ([-1.0, 0.0, 0.0], 90, [4.0, 0.5]),
    ] {
        let sky = format!("sky = {{ type = 'panorama', file = 'sky.exr', rotation = {rotation} }}");
        let seen = sky_toward(direction, &sky, &files);
        assert!(seen.truncate().abs_diff_eq(expected.into(), 0.02), "{seen} toward {direction:?}");
    }
}

#[test]
fn a_radiance_panorama_is_linear_light() {
    let sky = encoded(Rgb32FImage::from_pixel(8, 4, [4.0, 0.5, 0.25].into()), ImageFormat::Hdr);
    let seen =
        sky_toward([0.0, 1.0, 0.0], "sky = { type = 'panorama', file = 'sky.hdr' }", &[("sky.hdr", &*sky)]);
    assert!(seen.abs_diff_eq([4.0, 0.5, 0.25].into(), 0.02), "{seen}");
}

#[test]
fn each_face_of_a_cube_map_is_in_its_place_and_the_right_way_up() {
    let names = ["px", "nx", "py", "ny", "pz", "nz"];
    let face = |index| {
        Rgb32FImage::from_fn(32, 32, |x, y| {
            [(x as f32 + 0.5) / 32.0, (y as f32 + 0.5) / 32.0, index as f32].into()
        })
    };
    let faces = [0, 1, 2, 3, 4, 5].map(|index| encoded(face(index), ImageFormat::OpenExr));
    let files: Vec<_> = names.into_iter().zip(faces.iter().map(Vec::as_slice)).collect();
    // Each is halfway to its face's right edge and a quarter of the way to its top.
    let directions = [
        [1.0, -0.5, 0.25],
        [-1.0, 0.5, 0.25],
        [0.5, -0.25, 1.0],
        [0.5, 0.25, -1.0],
        [0.5, 1.0, 0.25],
        [-0.5, -1.0, 0.25],
    ];
    for (index, direction) in directions.into_iter().enumerate() {
        let seen = sky_toward(direction, &format!("sky = {{ type = 'cube', files = {names:?} }}"), &files);
        assert!(seen.abs_diff_eq(Vec3::new(0.75, 0.375, index as f32), 0.02), "{seen} on {}", names[index]);
    }
}

/// A square from -1 to 1 that faces -y, with this glTF material and `texture.png`.
fn card(material: &str, texture: impl Into<DynamicImage>, lines: &[&str]) -> Shot {
    let gltf = format!(
        r#"{{"asset": {{"version": "2.0"}}, "scene": 0, "scenes": [{{"nodes": [0]}}], "nodes": [{{"mesh": 0}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0, "TEXCOORD_0": 1}}, "mode": 6, "material": 0}}]}}],
        "materials": [{material}], "textures": [{{"source": 0}}], "images": [{{"uri": "texture.png"}}],
        "buffers": [{{"uri": "card.bin", "byteLength": 80}}], "bufferViews": [{{"buffer": 0, "byteLength": 80}}],
        "accessors": [
            {{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]}},
            {{"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"}}]}}"#
    );
    let numbers = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0, 0, 1, 1, 1, 1, 0, 0, 0];
    let buffer: Vec<u8> = numbers.iter().flat_map(|number| (*number as f32).to_le_bytes()).collect();
    let files = [
        ("card.gltf", gltf.as_bytes()),
        ("card.bin", &buffer),
        ("texture.png", &encoded(texture, ImageFormat::Png)),
    ];
    let lens = camera([0.0, -6.0, 0.0], [0.0; 3]);
    let scene =
        scene_with_files(&[&[lens.as_str(), "models.card.model = 'card.gltf'"], lines].concat(), &files);
    Shot::take(&mut renderer(), &mut start(&scene, cpu()))
}

#[test]
fn a_texture_lies_the_right_way_up_and_its_fine_detail_is_averaged_as_light() {
    // The top left quarter is a red checkerboard that is far finer than the pixels.
    let texture = RgbImage::from_fn(512, 512, |x, y| {
        [255 * u8::from(x < 256 && y < 256 && (x + y) % 2 == 0), 0, 0].into()
    });
    let shot = card(
        r#"{"emissiveTexture": {"index": 0}, "emissiveFactor": [1, 1, 1]}"#,
        texture,
        &[BLACK_SKY, "sun.brightness = 0"],
    );
    for x in [-0.7, -0.5, -0.3] {
        assert_near(shot.at([x, 0.0, 0.5]).x.into(), 0.5, 0.06);
    }
    assert_eq!([shot.at([0.5, 0.0, 0.5]).x, shot.at([-0.5, 0.0, -0.5]).x], [0.0; 2]);
}

#[test]
fn a_normal_texture_tilts_the_surface_as_gltf_says() {
    let material = r#"{"normalTexture": {"index": 0}, "pbrMetallicRoughness": {"metallicFactor": 0}}"#;
    // Each texel leans 45 degrees, to the right or upward, and so faces its sun squarely.
    for (texel, sun) in [
        ([218, 128, 218], "azimuth = 135, elevation = 0"),
        ([128, 218, 218], "azimuth = 180, elevation = 45"),
    ] {
        let shot = card(
            material,
            RgbImage::from_pixel(2, 2, texel.into()),
            &[BLACK_SKY, &format!("sun = {{ {sun}, color = '#fff' }}")],
        );
        assert_near(shot.at([0.0; 3]).y.into(), 1.0, 0.04);
    }
}

#[test]
fn a_cut_out_lets_the_sky_and_the_sun_through() {
    let material = r#"{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}"#;
    let left_half = RgbaImage::from_fn(16, 16, |x, _| [0, 0, 0, 255 * u8::from(x < 8)].into());
    let wall =
        "colliders.wall = { shape = 'plane', position = [0, 2, 0], normal = [0, -1, 0], color = '#fff' }";
    let shot = card(material, left_half, &[BLACK_SKY, "sun = { azimuth = 180, elevation = 45 }", wall]);
    for point in [DVec3::new(0.5, 0.0, 0.5), DVec3::new(0.5, 2.0, -2.0)] {
        assert!(shot.at(point).x > 0.5 && shot.at(point.with_x(-0.5)).x < 0.05, "at {point}");
    }
}

#[test]
fn bad_files_and_keys_are_refused_at_their_line_before_any_work() {
    let png = encoded(RgbImage::new(8, 4), ImageFormat::Png);
    let files =
        Arc::new(Files([("wide.png".into(), png[..].into()), ("cut.png".into(), png[..40].into())].into()));
    for (line, key, cause) in [
        ("sky = { type = 'panorama', file = 'none.png' }", "sky.file", "none.png"),
        ("sky = { type = 'panorama', file = 'cut.png' }", "sky.file", "cannot be read as a picture"),
        (&format!("sky = {{ type = 'cube', files = {:?} }}", ["wide.png"; 6]), "sky.files", "not square"),
        ("models.a.model = 'none.glb'", "models.a.model", "none.glb"),
        ("models.a = { model = 'person', clip = 'wlak' }", "models.a.clip", "no clip"),
        ("models.a = { model = 'duck', size = [1, 1, 1] }", "models.a.size", "only the model `block`"),
        ("models.a = { model = 'block', height = 2 }", "models.a.height", "no use"),
        ("models.a = { model = 'duck', system = 'pond' }", "models.a.system", "no system"),
        ("camera.file = 'duck'", "camera.file", "no camera"),
        ("camera = { position = [1, 2, 3], target = [1, 2, 3] }", "camera.target", "its own position"),
    ] {
        let scene = Scene::from_bytes("scene", format!("version = 1\n{line}").as_bytes(), files.clone());
        for error in [
            scene.clone().and_then(|scene| scene.check()).err(),
            scene.and_then(|scene| Simulation::new(scene, cpu())).err(),
        ] {
            let error = error.unwrap();
            assert!(error.is_bad_input() && error.cause().contains(cause), "{error}");
            assert_eq!(
                (error.key().as_deref(), error.place().map(|place| place.line)),
                (Some(key), Some(2)),
                "{error}"
            );
        }
    }
}

#[test]
fn a_missing_material_file_is_a_warning() {
    let obj = b"mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\nf 1 2 3\n";
    let scene = scene_with_files(&["models.a.model = 'a.obj'"], &[("a.obj", obj)]);
    for warnings in [scene.check().unwrap().warnings, start(&scene, cpu()).summary().wait().unwrap().warnings]
    {
        assert!(warnings.len() == 1 && warnings[0].contains("gone.mtl"), "{warnings:?}");
    }
}
