//! Broken files are refused with a cause and a remedy, and nothing that is accepted can panic later.

use serde_json::{Value, json};
use teem_core::Result;
use teem_geometry::{Loaded, ModelSpec};

use crate::files::{Gltf, MTL, OBJ, STL, binary_stl, bytes_of, files, load, ply};
use crate::mutations::fuzz;

#[track_caller]
fn assert_refused(result: Result<Loaded>, cause: &str) {
    let error = result.expect_err(cause);
    assert!(error.cause().contains(cause), "{error}");
    assert!(error.is_bad_input() && error.remedy().is_some() && error.file().is_some(), "{error}");
}

#[test]
fn broken_gltf_names_its_fault() {
    for (pointer, value, cause) in [
        ("/accessors/0/count", json!(4_000_000_000_u64), "claims 4000000000 elements"),
        ("/accessors/0/count", json!(4), "claims 4 elements"),
        ("/accessors/0/count", json!(2), "vertex 2 is out of range"),
        ("/accessors/0/count", json!("3"), "accessors[0].count"),
        ("/accessors/7/count", json!(u64::MAX), "more than its buffer view holds"),
        ("/accessors/7/count", json!(2), "sparse element 2"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "beyond the end"),
        ("/buffers/0/byteLength", json!(1_u64 << 40), "buffer 0 claims"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(99), "accessor 99 is out of range"),
        ("/meshes/0/primitives/0/material", json!(1), "material 1 is out of range"),
        ("/skins/0/joints", json!([2]), "joint 1 is out of range"),
        ("/nodes/1", json!({ "children": [2] }), "cycle"),
        ("/nodes/0", json!({ "children": [1] }), "two parents"),
        ("/nodes/1/translation/0", json!(1e300), "not finite"),
        ("/asset/version", json!("1.0"), "version 1.0"),
    ] {
        let mut gltf = Gltf::rigged();
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        assert_refused(gltf.load(), cause);
    }
    let mut gltf = Gltf::triangle();
    assert_refused(load(&[("model.gltf", &gltf.with_uri("lost.bin"))]), "buffer 0 is missing");
    gltf.buffer[..4].copy_from_slice(&bytes_of(&[f32::NAN]));
    assert_refused(gltf.load(), "not finite");
    gltf.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert_refused(gltf.load(), "KHR_draco_mesh_compression");
}

#[test]
fn broken_text_is_pointed_at() {
    let ascii = String::from_utf8(ply("ascii")).unwrap();
    for (path, text, line, cause) in [
        ("a.obj", OBJ.replace("3/1/1 \\", "7/1/1 \\"), 13, "vertex 7 is out of range"),
        ("a.obj", OBJ.replace("-3/1/1", "-7/1/1"), 14, "vertex -7 is out of range"),
        ("a.obj", OBJ.replace("f 1/", "f 0/"), 13, "vertex 0 is out of range"),
        ("a.obj", OBJ.replace("v 2 1", "v nan 1"), 5, "not a finite number"),
        ("a.obj", OBJ.replace("v 2 1", "v2 1"), 5, "not an OBJ statement"),
        ("a.ply", ascii.replace("4 5\n", "4 6\n"), 20, "vertex 6 is out of range"),
        ("a.ply", ascii.replace("2 1 0 255", "2 1 255"), 15, "numbers of one `vertex`"),
        ("a.stl", STL.replace("3e0", "3,5"), 6, "not a finite number"),
    ] {
        let result = load(&[(path, text.as_bytes())]);
        assert_eq!(result.as_ref().unwrap_err().place().unwrap().line, line, "{cause}");
        assert_refused(result, cause);
    }
}

#[test]
fn a_header_cannot_claim_more_than_the_file_holds() {
    let mut stl = binary_stl();
    stl[80..84].fill(0xFF);
    assert_refused(load(&[("a.stl", &stl)]), "claims 4294967295 triangles");
    let header = "ply\nformat binary_big_endian 1.0\nelement vertex 18446744073709551615\nproperty float x\nend_header\n";
    assert_refused(load(&[("a.ply", header.as_bytes())]), "ends after 0");
}

fn samples() -> [(&'static str, Vec<u8>); 7] {
    [
        ("a.glb", Gltf::rigged().glb()),
        ("a.gltf", Gltf::rigged().embedded()),
        ("a.ply", ply("binary_little_endian")),
        ("a.ply", ply("ascii")),
        ("a.stl", binary_stl()),
        ("a.stl", STL.replace("endsolid one", "endsolid").into()),
        ("a.obj", OBJ.into()),
    ]
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    // OBJ states no length, so a cut between two faces cannot be seen.
    for (path, bytes) in samples().iter().filter(|(path, _)| *path != "a.obj") {
        for length in 0..bytes.trim_ascii_end().len() {
            assert_refused(load(&[(path, &bytes[..length])]), "");
        }
    }
}

/// Does with a model all that other crates do. Tells whether there was one.
fn exercise(result: Result<Loaded>) -> bool {
    let Ok(Loaded { model, .. }) = result.inspect_err(|error| assert!(error.is_bad_input(), "{error}"))
    else {
        return false;
    };
    let topology = model.topology();
    for clip in (0..model.clips.len()).map(Some).chain([None]) {
        let pose = model.pose(clip, 2.0);
        assert!(
            topology.triangles.as_flattened().iter().all(|corner| (*corner as usize) < pose.positions.len())
        );
        (0..model.cameras.len()).for_each(|camera| _ = model.viewpoint(camera, clip, 2.0));
    }
    assert!(topology.simplified(&model.pose(None, 0.0), 2).0.triangles.len() <= 2);
    true
}

#[test]
fn no_change_of_bytes_panics() {
    for (path, sample) in samples().into_iter().chain([("ell.mtl", MTL.into())]) {
        fuzz(path, &sample, |bytes| {
            let given = [("a.obj", OBJ.as_bytes()), (path, bytes)];
            exercise(load(&given[usize::from(path != "ell.mtl")..]))
        });
    }
}

/// The pointers to a value and to everything in it.
fn pointers(value: &Value, own: String) -> Vec<String> {
    let keys = value.as_object().into_iter().flatten().map(|(key, member)| (key.clone(), member));
    let items =
        value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    keys.chain(items)
        .flat_map(|(key, inner)| pointers(inner, format!("{own}/{key}")))
        .chain([own.clone()])
        .collect()
}

#[test]
fn no_change_of_a_gltf_value_panics() {
    let original = Gltf::rigged();
    let strangers = json!([
        0,
        1,
        2,
        3,
        7,
        5120,
        5125,
        u32::MAX,
        u64::MAX,
        -1,
        1e38,
        null,
        [],
        {},
        "VEC4",
        "CUBICSPLINE",
        "scale"
    ]);
    let mut accepted = 0;
    for pointer in pointers(&original.json, String::new()) {
        for stranger in strangers.as_array().unwrap() {
            let mut gltf = original.clone();
            *gltf.json.pointer_mut(&pointer).unwrap() = stranger.clone();
            accepted += usize::from(exercise(gltf.load()));
        }
    }
    assert!(accepted > 100);
}

#[test]
fn a_wrong_name_gets_a_hint() {
    let hint = |name| ModelSpec::named(name).load(&files(&[])).unwrap_err().to_string();
    assert!(hint("torusknot").contains("did you mean `torus-knot`?"));
    assert!(hint("fox.fbx").contains("export it as .glb"));
}
