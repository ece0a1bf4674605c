use geo::Area;
use serde_json::{Value, json};
use teem_core::Result;
use teem_geometry::plan::{FloorPlan, PlanOptions};

use super::{assert_floor, assert_refused, is_walkable, load};

fn feature(properties: Value, [west, south, east, north]: [f64; 4]) -> Value {
    let ring = [[west, south], [east, south], [east, north], [west, north], [west, south]];
    json!({ "type": "Feature", "properties": properties, "geometry": { "type": "Polygon", "coordinates": [ring] } })
}

fn collection(features: &[Value]) -> Result<FloorPlan> {
    on_level(features, None)
}

fn on_level(features: &[Value], level: Option<f64>) -> Result<FloorPlan> {
    let text = json!({ "type": "FeatureCollection", "features": features }).to_string();
    load("a.geojson", text, &PlanOptions { level, ..PlanOptions::default() })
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
    assert_refused(collection(&floors), "the levels `0`, `1`");
    assert_refused(collection(&[json!({ "type": "Polygon", "coordinates": [[0, 0], [1, 1]] })]), "feature 1");
    assert_refused(
        load("a.geojson", "{\"type\":\n \"Polygon\",,}", &PlanOptions::default()),
        "a.geojson:2:12",
    );
    assert_refused(load("a.json", "{}", &PlanOptions::default()), "`type` is nothing");
}

#[test]
fn a_stated_reference_system_is_converted_or_refused() {
    let square = |name: &str| {
        let mut lot = feature(json!({}), [988_000.0, 212_000.0, 988_100.0, 212_100.0]);
        lot["geometry"]["crs"] = json!({ "type": "name", "properties": { "name": name } });
        collection(&[lot])
    };
    for (name, area) in [
        ("urn:ogc:def:crs:EPSG::2263", 929.034),
        ("EPSG:2222", 929.030),
        ("EPSG:2263+6360", 929.034),
        ("EPSG:27700", 1e4),
    ] {
        assert_floor(&square(name).unwrap(), area, 0, 1e-3);
    }
    for name in ["EPSG:3395", "EPSG:4087", "EPSG:4978", "EPSG:99999", "Site grid"] {
        assert_refused(square(name), name);
    }
}

#[test]
fn an_unknown_thing_on_the_floor_is_asked_about() {
    let with = |kind| {
        collection(&[
            feature(json!({}), [0.0, 0.0, 10.0, 5.0]),
            feature(json!({ "type": kind }), [2.0, 2.0, 3.0, 3.0]),
        ])
    };
    assert_floor(&with("column").unwrap(), 49.0, 1, 1e-6);
    assert_refused(with("kiosk"), "layers.obstacles = [\"kiosk\"]");
}

#[test]
fn an_indoor_map_gives_a_floor_for_each_level() {
    let node = |properties, at: [f64; 2]| json!({ "type": "Feature", "properties": properties, "geometry": { "type": "Point", "coordinates": at } });
    let features = [
        feature(json!({ "building": "yes" }), [-9.0, -9.0, 30.0, 30.0]),
        feature(json!({ "indoor": "corridor", "level": "-1-1" }), [0.0, 0.0, 20.0, 3.0]),
        feature(json!({ "indoor": "room", "level": "0;1", "layer": "1" }), [0.0, 3.0, 10.0, 8.0]),
        feature(json!({ "tags": { "indoor": "room", "level": "0" } }), [10.0, 3.0, 20.0, 8.0]),
        feature(json!({ "indoor": "column", "level": "0" }), [2.0, 5.0, 3.0, 6.0]),
        node(json!({ "door": "hinged", "width": "1,2 m", "level": "0", "repeat_on": "1" }), [5.0, 3.0]),
        node(json!({ "entrance": "main", "width": 2, "name": "West" }), [0.0, 1.5]),
        node(json!({ "entrance": "service", "access": "no" }), [20.0, 1.5]),
        node(json!({ "entrance": "entrance" }), [10.0, 0.0]),
    ];
    let [cellar, ground, first] = [-1.0, 0.0, 1.0].map(|level| on_level(&features, Some(level)).unwrap());
    for (plan, area) in [(&cellar, 60.0), (&ground, 159.0), (&first, 110.0)] {
        assert!((plan.walkable.unsigned_area() - area).abs() < 0.8 && plan.walkable.0.len() == 1, "{plan:?}");
    }
    // The first room has its door, and the second, which has none, is open to the corridor.
    let places = [(4.3, 3.0), (4.5, 3.0), (5.5, 3.0), (5.7, 3.0), (15.0, 3.0), (10.0, 5.0)];
    assert_eq!(places.map(|(x, y)| is_walkable(&ground, x, y)), [false, true, true, false, true, false]);
    assert!(
        matches!(&ground.exits[..], [exit] if exit.name == "West" && (exit.extent().unsigned_area() - 1.0).abs() < 1e-6)
    );
    assert!(first.exits.is_empty() && ground.warnings[0].contains("1 of its rooms"));
    assert_refused(on_level(&features, Some(2.0)), "no level 2");
}
