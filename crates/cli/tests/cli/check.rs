use serde_json::{Value, json};

use crate::test_dir::TestDir;

#[test]
fn a_scene_is_described() {
    let description = TestDir::new().json("check slab.toml --duration 3");
    assert_eq!([&description["steps"], &description["dt"]], [&json!(150), &json!(0.02)]);
    assert_eq!([&description["forces"], &description["colliders"]], [&json!(["gravity"]), &json!(["slab"])]);
    assert_eq!(description["systems"]["drops"]["capacity"], 1000);
}

#[test]
fn an_initial_file_is_described() {
    let expected = json!({
        "kind": "initial", "count": 2, "velocities": true, "bounds": [[-4.0, 2.0, 3.0], [0.1, 5.0, 6.0]],
        "warnings": [],
    });
    assert_eq!(TestDir::new().json("check start.csv"), expected);
}

#[test]
fn a_mesh_is_described_and_a_broken_one_refused() {
    let dir = TestDir::new();
    let quad = "mtllib absent.mtl\nv 0 0 0\nv 0.1 0 0\nv 0.1 2 0\nv 0 2 -3\nf 1 2 3 4\n";
    dir.write("quad.OBJ", quad);
    let description = dir.json("check quad.OBJ --at 1");
    assert_eq!([&description["kind"], &description["triangles"]], [&json!("mesh"), &json!(2)]);
    assert_eq!(description["bounds"], json!([[0.0, 0.0, -3.0], [0.1, 2.0, 0.0]]));
    assert!(description["warnings"][0].as_str().unwrap().contains("absent.mtl"));

    dir.write("broken.obj", quad.replace("3 4", "3 9"));
    assert!(dir.refusal("check broken.obj").contains("broken.obj"));
    assert!(dir.refusal("check slab.toml --at 1").contains("poses a mesh"));
}

#[test]
fn every_gallery_scene_is_listed_and_can_be_started_from() {
    let dir = TestDir::new();
    let listing = dir.run("scenes");
    let names: Vec<_> = listing.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(names, teem::gallery::names().collect::<Vec<_>>());
    assert_eq!(dir.json("scenes")["scenes"].as_array().unwrap().len(), names.len());
    for name in names {
        dir.write("copy.toml", dir.run(&format!("scenes {name}")));
        assert_eq!(dir.json("check copy.toml"), dir.json(&format!("check {name}")));
    }
}

#[test]
fn the_schema_is_json() {
    let schema: Value = serde_json::from_str(&TestDir::new().run("schema")).unwrap();
    assert_eq!(schema["properties"]["dt"]["type"], "number");
}
