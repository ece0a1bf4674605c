//! glTF's features, against values worked out by hand.

use glam::{Vec2, Vec3};
use serde_json::json;
use teem_geometry::{Alpha, Lens, ModelSpec, Up, Wrap, describe};

use crate::files::{Gltf, areas, assert_near, bytes_of, files, load};

#[test]
fn every_container_gives_the_same_model() {
    let gltf = Gltf::rigged();
    let expected = gltf.load().unwrap().pose(2.0);
    let beside = gltf.with_uri("./d%C3%A9j%C3%A0%20vu.bin");
    let with_mark = [b"\xEF\xBB\xBF", &gltf.embedded()[..]].concat();
    assert_eq!(
        load(&[("a/model.gltf", &beside), ("a/déjà vu.bin", &gltf.buffer)]).unwrap().pose(2.0),
        expected
    );
    assert_eq!(load(&[("MODEL.GLTF", &with_mark)]).unwrap().pose(2.0), expected);
}

#[test]
fn skins_and_sparse_morph_targets_move_their_vertices() {
    let model = Gltf::rigged().load().unwrap().model;
    // The joint turns by twice the angle whose cosine is 0.8, and the mesh's own node has no say.
    assert_near(model.pose(Some(0), 2.0).positions[1], [0.5 + 0.5 * 0.8, 0.5 * 0.6, 0.0]);
    assert_near(model.pose(Some(0), 2.0).positions[2], [0.0, 1.0, 0.0]);
    assert_near(model.pose(Some(1), 1.5).positions[2], [0.0, 1.0, 0.5]);
    assert_near(model.pose(Some(1), 1.5).positions[1], [1.0, 0.0, 0.0]);
}

#[test]
fn keys_step_glide_and_curve() {
    let mut gltf = Gltf::triangle();
    let ends = [0.0, 0.0, 0.0, 8.0, 0.0, 0.0];
    gltf.animate("step", 0, "translation", "STEP", &ends);
    gltf.animate("line", 0, "translation", "LINEAR", &ends);
    // x = (t - 1)³, with its slopes.
    let cubic = [9.0, 0.0, 0.0, 12.0, 8.0, 9.0].map(|x| [x, 0.0, 0.0]);
    gltf.animate("cubic", 0, "translation", "CUBICSPLINE", cubic.as_flattened());
    let model = gltf.load().unwrap().model;
    for (clip, time, x) in
        [(0, 2.9, 0.0), (0, 3.0, 8.0), (1, 1.5, 2.0), (2, 1.5, 0.125), (2, 0.0, 0.0), (2, 7.0, 8.0)]
    {
        assert_near(model.pose(Some(clip), time).positions[0], [x, 0.0, 0.0]);
    }
}

#[test]
fn interleaved_strips_and_fans_keep_their_winding() {
    for (mode, order) in [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])] {
        let mut gltf = Gltf::triangle();
        let square = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        let view = gltf.view(&bytes_of(
            order.map(|corner| [7.0, square[corner][0], square[corner][1], 0.0]).as_flattened(),
        ));
        gltf.json["bufferViews"][view]["byteStride"] = 16.into();
        gltf.json["accessors"][0] =
            json!({ "bufferView": view, "byteOffset": 4, "type": "VEC3", "componentType": 5126, "count": 4 });
        gltf.primitive()["mode"] = mode.into();
        assert_eq!(areas(&gltf.load().unwrap()), [Vec3::Z / 2.0; 2]);
    }
}

#[test]
fn a_mirrored_child_still_faces_out() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"] = json!([{ "mesh": 0, "children": [1], "translation": [0, 0, 5] }, { "mesh": 0, "scale": [-2, 1, 1] }, { "mesh": 0 }]);
    let loaded = gltf.load().unwrap();
    assert_eq!(areas(&loaded), [Vec3::Z / 2.0, Vec3::Z]);
    assert_eq!(loaded.pose(0.0).normals, [Vec3::Z; 6]);
    assert_near(loaded.pose(0.0).bounds().min, [-2.0, 0.0, 5.0]);
}

#[test]
fn materials_and_cameras_come_along() {
    let model = Gltf::rigged().load().unwrap().model;
    let material = &model.materials[model.topology().sections[0].material];
    let texture = material.base_color_texture.as_ref().unwrap();
    assert_eq!((material.roughness, material.alpha, material.double_sided), (0.25, Alpha::Mask(0.5), true));
    assert_eq!((texture.wrap, texture.is_pixelated), ([Wrap::Clamp, Wrap::Repeat], true));
    assert_eq!(texture.image.get_pixel(1, 1).0, [10, 20, 30, 255]);
    assert_eq!(model.topology().uvs[1], Vec2::new(2.5, 0.0));

    let view = model.viewpoint(0, Some(0), 2.0);
    assert_eq!(
        (model.cameras[0].name.as_str(), view.lens),
        ("eye", Lens::Perspective { fov: 0.5_f32.to_degrees() })
    );
    assert_near(view.position, [0.5, 0.0, 0.0]);
    assert_near(view.forward, [0.0, 0.0, -1.0]);
    assert_near(view.up, [-0.6, 0.8, 0.0]);
}

#[test]
fn a_scene_picks_the_axis_size_and_clip() {
    let assets = files(&[("model.glb", &Gltf::rigged().glb())]);
    let spec = ModelSpec {
        height: Some(3.0),
        scale: 2.0,
        clip: Some("lift".into()),
        ..ModelSpec::named("model.glb")
    };
    assert_near(spec.load(&assets).unwrap().pose(3.0 + 2.0).positions[2], [0.0, -6.0, 6.0]);

    let flat = ModelSpec { up: Some(Up::Z), ..spec.clone() }.load(&assets).unwrap_err();
    assert_eq!(flat.key().unwrap(), "height");
    let slip = ModelSpec { clip: Some("Lift".into()), ..spec }.load(&assets).unwrap_err();
    assert_eq!((slip.key().unwrap().as_str(), slip.remedy().unwrap()), ("clip", "did you mean `lift`?"));
}

#[test]
fn a_description_is_posed_only_when_asked() {
    let assets = files(&[("model.glb", &Gltf::rigged().glb())]);
    let highest = |at| describe(&assets, "model.glb", at).unwrap().bounds[1].into();
    assert_near(highest(None), [1.0, 1.0, 0.0]);
    assert_near(highest(Some(2.0)), [0.9, 1.0, 0.0]);
}
