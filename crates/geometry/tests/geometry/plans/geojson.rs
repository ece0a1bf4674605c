use geo::Area;
use serde_json::{Value, json};
use teem_core::Result;
use teem_geometry::plan::{FloorPlan, Reading};

use super::{assert_floor, assert_refused, load};

fn feature(properties: Value, [west, south, east, north]: [f64; 4]) -> Value {
    let ring = [[west, south], [east, south], [east, north], [west, north], [west, south]];
    json!({ "type": "Feature", "properties": properties, "geometry": { "type": "Polygon", "coordinates": [ring] } })
}

fn collection(features: &[Value]) -> Result<FloorPlan> {
    load(
        "a.geojson",
        json!({ "type": "FeatureCollection", "features": features }).to_string(),
        &Reading::default(),
    )
}

#[test]
fn properties_give_roles_and_names() {
    let plan = collection(&[
        feature(json!(null), [0.0, 0.0, 10.0, 5.0]),
        feature(json!({ "Type": "Obstacle" }), [2.0, 2.0, 3.0, 3.0]),
        feature(json!({ "layer": "exits", "name": "front\ndoor\0" }), [9.0, 0.0, 10.0, 2.0]),
        feature(json!({ "layer": "exits" }), [0.0, 0.0, 1.0, 1.0]),
        feature(json!({ "layer": "notes" }), [50.0, 50.0, 60.0, 60.0]),
    ])
    .unwrap();
    assert_floor(&plan, 49.0, 1, 1e-6);
    let exits: Vec<_> = plan.exits.iter().map(|exit| (&*exit.name, exit.area.signed_area())).collect();
    assert_eq!(exits, [("front door", 2.0), ("exit-1", 1.0)]);
}

#[test]
fn a_map_in_degrees_has_its_true_size() {
    // At the equator a thousandth of a degree is 111.32 m eastward and 110.57 m northward.
    let plan = collection(&[feature(json!({}), [3.0, 0.0, 3.001, 0.001])]).unwrap();
    assert_floor(&plan, 111.319 * 110.574, 0, 12.0);
}

#[test]
fn faults_are_refused() {
    let floors = [0, 1].map(|level| feature(json!({ "level": level }), [0.0, 0.0, 9.0, 9.0]));
    assert_refused(collection(&floors), "on floor `1`");
    assert_refused(collection(&[json!({ "type": "Polygon", "coordinates": [[0, 0], [1, 1]] })]), "feature 1");
    assert_refused(load("a.geojson", "{\"type\":\n \"Polygon\",,}", &Reading::default()), "a.geojson:2:12");
    assert_refused(load("a.json", "{}", &Reading::default()), "`type` is nothing");
}
