use geo::{BoundingRect, Coord};
use teem_core::{Files, Result};
use teem_geometry::plan::{self, FloorPlan, PlanOptions, Unit};

use super::{assert_floor, assert_refused, is_walkable, load};

const ROOM: &str = "POLYGON ((0 0, 10 0, 10 5, 0 5, 0 0), (2 2, 2 3, 3 3, 3 2, 2 2))";

fn inline(text: &str) -> Result<FloorPlan> {
    FloorPlan::load(&Files::default(), text, &PlanOptions::default())
}

#[test]
fn every_spelling_gives_the_same_room() {
    for text in [
        ROOM,
        "polygon((0 0,0 5,10 5,10 0),(2 2,3 2,3 3,2 3,2 2))",
        "SRID=25832;MultiPolygon (((0 0, 1e1 0, 10 5, 10 5, 0 5, 0 0), (2 2, 2 3, 3 3, 3 2, 2 2)))",
        "POLYGON Z ((0 0 3, 10 0 3, 10 5 3, 0 5 3, 0 0 3), (2 2 3, 2 3 3, 3 3 3, 3 2 3, 2 2 3))",
        "POLYGON ((0 0 3, 10 0 3, 10 5 3, 0 5 3, 0 0 3), (2 2 3, 2 3 3, 3 3 3, 3 2 3, 2 2 3))",
        "POLYGONZM ((0 0 0 9, 10 0 0 1, 10 5 0 1, 0 5 0 1), (2 2 0 1, 2 3 0 1, 3 3 0 1, 3 2 0 1))",
        &format!("GEOMETRYCOLLECTION (POLYGON EMPTY, GEOMETRYCOLLECTION ({ROOM}))"),
        // Round the hole in one stroke.
        "POLYGON ((0 0, 10 0, 10 5, 0 5, 0 2, 2 2, 2 3, 3 3, 3 2, 2 2, 0 2, 0 0))",
    ] {
        assert_floor(&inline(text).unwrap(), 49.0, 1, 1e-6);
    }
    let utf16: Vec<u8> =
        format!("\u{FEFF}WKT\r\n\"{ROOM}\"\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_floor(&load("room (1).wkt", utf16, &PlanOptions::default()).unwrap(), 49.0, 1, 0.0);
}

#[test]
fn a_valid_plan_keeps_its_coordinates() {
    let text = "POLYGON ((500000.1 5700000.1, 500010.3 5700000.1, 500010.3 5700005.7, 500000.1 5700000.1), \
                (500008.1 5700001.1, 500009.1 5700002.1, 500009.1 5700001.1, 500008.1 5700001.1))";
    assert_eq!(plan::to_wkt(&inline(text).unwrap().walkable), text);
}

#[test]
fn obstacles_and_rooms_may_touch_or_overlap() {
    let holes = "(2 2, 4 2, 4 4, 2 4), (3 3, 5 3, 5 5, 3 5), (5 3, 6 3, 6 4, 5 4), (9 0, 11 0, 11 1, 9 1)";
    assert_floor(&inline(&format!("POLYGON ((0 0, 10 0, 10 10, 0 10), {holes})")).unwrap(), 91.0, 1, 1e-6);
    let rooms = inline(
        "POLYGON ((0 0, 2 0, 2 2, 0 2))\nPOLYGON ((2 0, 2 2, 4 2, 4 0))\nPOLYGON ((3 1, 5 1, 5 2, 3 2))",
    );
    assert_floor(rooms.as_ref().unwrap(), 9.0, 0, 1e-6);
    assert_eq!(rooms.unwrap().walkable.0.len(), 1);
}

#[test]
fn a_line_beside_the_outline_is_a_wall() {
    let plan = inline(&format!("GEOMETRYCOLLECTION ({ROOM}, LINESTRING (6 0, 6 4))")).unwrap();
    assert!(!is_walkable(&plan, 6.0, 2.0) && is_walkable(&plan, 6.0, 4.5));
}

#[test]
fn a_crossing_is_refused_with_its_place() {
    assert_refused(inline("POLYGON ((0 0, 10 6, 10 0, 0 6, 0 0))"), "crosses itself at (5, 3)");
    assert_refused(inline("POLYGON ((0 0, 4 2, 12 6, 12 0, 4 2, 0 3, 0 0))"), "crosses itself at (4, 2)");
    assert_refused(
        inline("POLYGON ((0 0, 9 0, 9 9, 0 9), (1 1, 3 3, 3 1, 1 3))"),
        "crosses itself at (2, 2)",
    );
}

#[test]
fn floors_are_not_merged() {
    let at = |z: u32| format!("((0 0 {z}, 9 0 {z}, 9 9 {z}, 0 9 {z}))");
    assert_refused(inline(&format!("MULTIPOLYGON Z ({}, {})", at(0), at(3))), "two floors");
    assert_floor(&inline(&format!("MULTIPOLYGON M ({}, {})", at(0), at(3))).unwrap(), 81.0, 0, 1e-6);
}

#[test]
fn slips_are_refused() {
    for (text, words) in [
        ("POLYGON ((0 0, 10 0 10 5, 0 5, 0 0))", "not as many numbers"),
        ("POLYGON ((0 0, 10,5 0, 10,5 5, 0 5))", "expected a number"),
        ("POLYGON ((0 0, 10 0, 10 nan, 0 5))", "expected a number at `nan"),
        ("POLYGON ((0 0, 10 0, 10 5, 0 5)", "expected `,` or `)` at the end"),
        ("POLYGON ((0 0, 10 0, 10 5, 0 5)), (2 2, 3 2, 3 3))", "expected a kind of shape"),
        ("POLYGON ((0 0, 10 0, 20 0))", "encloses nothing"),
        ("POLYGON ((0 0, 1 0, 1 1), (5 5, 6 5, 6 6))", "outside its outline"),
        ("POLYGON ((0 0, 1e300 0, 1 1))", "out of range"),
        ("POLYGON EMPTY", "empty"),
        ("LINESTRING (0 0, 5 0, 5 5)", "open between (0, 0) and (5, 5)"),
        ("CURVEPOLYGON (CIRCULARSTRING (0 0, 4 0, 0 0))", "straight pieces"),
        (&"GEOMETRYCOLLECTION (".repeat(100_000), "nested too deeply"),
    ] {
        assert_eq!(assert_refused(inline(text), words).key().as_deref(), Some("plan"));
    }
    let error = assert_refused(load("a.wkt", "POLYGON ((0 0,\n 1 x))", &PlanOptions::default()), "a.wkt");
    assert_eq!(error.place().map(|place| (place.line, place.column)), Some((2, 4)));
    assert_refused(plan::area(&Files::default(), "LINESTRING (0 0, 1 1)"), "not an area");
    assert_refused(plan::lines(&Files::default(), ROOM), "not a line");
}

#[test]
fn a_unit_scales_the_plan() {
    let options = PlanOptions { unit: Some(Unit::Ft), ..PlanOptions::default() };
    assert_floor(&load("a.wkt", ROOM, &options).unwrap(), 49.0 * 0.3048 * 0.3048, 1, 1e-9);
    assert!(inline("POLYGON ((0 0, 9000 0, 9000 5000, 0 5000))").unwrap().warnings[0].contains("unit"));
}

#[test]
fn degrees_become_meters_of_the_utm_grid() {
    // PROJ gives this place in zone 32 north.
    let plan = inline("SRID=4326;POLYGON ((6.4 50.9, 6.401 50.9005, 6.4005 50.901))").unwrap();
    let corner = plan.walkable.0[0].exterior()[0] - Coord { x: 317_179.941, y: 5_641_924.686 };
    assert!(corner.x.hypot(corner.y) < 0.002, "{corner:?} off, in {:?}", plan.walkable.bounding_rect());
    assert!(plan.warnings[0].contains("32 north"));
    assert_refused(inline("POLYGON ((6.4 50.9, 6.401 50.9005, 6.4005 50.901))"), "SRID=4326");
}

#[test]
fn a_hole_of_no_area_is_passed_over() {
    let plan =
        inline("POLYGON ((0 0, 10 0, 10 8, 0 8, 0 0), (4 4, 4.000001 4.000004, 4.0004 3.5, 4 4))").unwrap();
    assert_floor(&plan, 80.0, 0, 0.0);
    assert!(plan.warnings[0].contains("(4, 4)"));
}

#[test]
fn separate_parts_are_joined_by_hairlines() {
    let parts = "MULTIPOLYGON (((0 0, 5 0, 5 5, 0 5)), ((10 1, 15 1, 15 6, 10 6)), ((5 5, 7 5, 7 7, 5 7)))";
    let joined = plan::connected(inline(parts).unwrap().walkable);
    assert!(joined.0.len() == 1 && (geo::Area::unsigned_area(&joined) - 54.0).abs() < 0.1, "{joined:?}");
}
