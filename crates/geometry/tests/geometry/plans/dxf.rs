use std::f64::consts::PI;

use geo::Area;
use teem_core::Result;
use teem_geometry::plan::{FloorPlan, Layers, PlanOptions, Unit};

use super::{assert_floor, assert_refused, is_walkable, load};

/// A file from its pairs, each written here as `code=value`.
pub fn drawing(unit: u32, blocks: &str, entities: &str) -> String {
    let pairs = format!(
        "0=SECTION 2=HEADER 9=$INSUNITS 70={unit} 0=ENDSEC 0=SECTION 2=BLOCKS {blocks} 0=ENDSEC \
         0=SECTION 2=ENTITIES {entities} 0=ENDSEC 0=EOF"
    );
    pairs.split_whitespace().map(|pair| format!("  {}\r\n", pair.replace('=', "\r\n"))).collect()
}

pub fn rectangle(layer: &str, [west, south, east, north]: [f64; 4]) -> String {
    format!(
        "0=LWPOLYLINE 8={layer} 70=1 10={west} 20={south} 10={east} 20={south} 10={east} 20={north} 10={west} 20={north} "
    )
}

pub fn lines(layer: &str, lines: &[[f64; 4]]) -> String {
    lines
        .iter()
        .map(|[x, y, to_x, to_y]| format!("0=LINE 8={layer} 10={x} 20={y} 11={to_x} 21={to_y} "))
        .collect()
}

/// A room of 200 m² with these in it.
fn hall(blocks: &str, entities: &str) -> Result<FloorPlan> {
    let entities = rectangle("WalkableArea", [-10.0, 0.0, 10.0, 10.0]) + entities;
    load("a.dxf", drawing(6, blocks, &entities), &PlanOptions::default())
}

fn walled(entities: &str) -> FloorPlan {
    let layers = Layers { walls: vec!["a-wand".into()], exits: vec!["TÜR".into()], ..Layers::default() };
    load("a.dxf", drawing(6, "", entities), &PlanOptions { layers, ..PlanOptions::default() }).unwrap()
}

#[test]
fn jupedsim_layers_work_at_once_in_the_drawings_unit() {
    let entities = rectangle("jps-walkablearea", [0.0, 0.0, 10_000.0, 5000.0])
        + &rectangle("JPS-Obstacles", [2000.0, 2000.0, 3000.0, 3000.0])
        + &rectangle("jps-exits", [9000.0, 0.0, 10_000.0, 2000.0])
        + &rectangle("jps-distributions", [0.0, 0.0, 1000.0, 3000.0])
        + &lines("jps-journeys", &[[0.0, 0.0, 9000.0, 1000.0]]);
    let plan = load("a.dxf", drawing(4, "", &entities), &PlanOptions::default()).unwrap();
    assert_floor(&plan, 49.0, 1, 1e-6);
    assert_eq!((plan.exits[0].area.signed_area(), plan.starts[0].area.signed_area()), (2.0, 3.0));

    assert_refused(load("a.dxf", drawing(0, "", &entities), &PlanOptions::default()), "states no unit");
    let options = PlanOptions { unit: Some(Unit::Mm), ..PlanOptions::default() };
    assert_floor(&load("a.dxf", drawing(0, "", &entities), &options).unwrap(), 49.0, 1, 1e-6);
}

#[test]
fn curves_enclose_their_areas() {
    let root = 0.5_f64.sqrt();
    for (entities, area) in [
        ("0=CIRCLE 8=obstacles 10=0 20=5 40=2".to_owned(), 4.0 * PI),
        ("0=ELLIPSE 8=obstacles 10=0 20=5 11=0 21=3 40=0.5 41=0 42=6.283185307".to_owned(), 4.5 * PI),
        (format!("0=ARC 8=obstacles 10=0 20=5 40=2 50=270 51=90 {}", lines("obstacles", &[[0.0, 3.0, 0.0, 7.0]])), 2.0 * PI),
        ("0=LWPOLYLINE 8=obstacles 70=1 10=0 20=4 10=4 20=4 42=1 10=4 20=6 10=0 20=6 42=-1".to_owned(), 8.0),
        ("0=POLYLINE 8=obstacles 70=1 0=VERTEX 10=0 20=5 42=1 0=VERTEX 10=2 20=5 42=1 0=SEQEND".to_owned(), PI),
        (
            format!(
                "0=SPLINE 8=obstacles 71=2 40=0 40=0 40=0 40=1 40=1 40=1 41=1 41={root} 41=1 10=3 20=5 10=3 20=8 10=0 20=8 {}",
                lines("obstacles", &[[0.0, 5.0, 3.0, 5.0], [0.0, 5.0, 0.0, 8.0]])
            ),
            2.25 * PI,
        ),
        ("0=SOLID 8=walls 10=0 20=4 11=2 21=4 12=0 22=5 13=2 23=5".to_owned(), 2.0),
        ("0=HATCH 8=walls 10=0 20=0 91=1 92=1 93=2 72=1 10=0 20=7 11=0 21=3 72=2 10=0 20=5 40=2 50=270 51=90 73=1".to_owned(), 2.0 * PI),
        ("0=LWPOLYLINE 8=walls 43=0.5 10=0 20=4 10=4 20=4".to_owned(), 2.0),
        ("0=LWPOLYLINE 8=obstacles 10=0 20=4 10=0 20=5 40=1 41=1 10=4 20=5".to_owned(), 4.0),
        // A periodic cubic through the corners of a square encloses 61/40 of that square.
        ("0=SPLINE 8=obstacles 70=1 71=3 11=2 21=5 11=0 21=7 11=-2 21=5 11=0 21=3".to_owned(), 12.2),
        // A filled multiline 0.2 m wide and 4 m long.
        ("0=MLINE 8=walls 340=A 11=0 21=5 13=0 23=1 74=1 41=0.1 74=1 41=-0.1 11=4 21=5 13=0 23=1 74=1 41=0.1 74=1 41=-0.1 \
          0=ENDSEC 0=SECTION 2=OBJECTS 0=MLINESTYLE 5=A 70=1".to_owned(), 4.02 * 0.22),
    ] {
        assert_floor(&hall("", &entities).unwrap(), 200.0 - area, 1, 0.03);
    }
}

#[test]
fn nested_blocks_are_scaled_turned_mirrored_and_repeated() {
    let blocks = format!(
        "0=BLOCK 2=Desk 10=1 20=0 {} 0=ENDBLK 0=BLOCK 2=PAIR 0=INSERT 8=0 2=desk 70=2 44=2 0=ENDBLK",
        rectangle("0", [1.0, 0.0, 2.0, 0.5])
    );
    let plan =
        hall(&blocks, "0=INSERT 8=obstacles 2=PAIR 10=5 20=1 41=2 42=2 50=90 210=0 220=0 230=-1").unwrap();
    assert_floor(&plan, 196.0, 2, 1e-6);
    assert_eq!([2.0, 4.0, 6.0].map(|y| is_walkable(&plan, -4.5, y)), [false, true, false]);
    assert_refused(hall("0=BLOCK 2=A 0=INSERT 2=A 0=ENDBLK", "0=INSERT 2=A"), "contains itself");
}

#[test]
fn small_gaps_are_closed_and_large_ones_named() {
    let outline = |gap: f64| {
        let sides =
            [[0.0, 0.0, 10.0, 0.0], [10.0, 5.0, 0.0, 5.0], [10.0, 5.0, 10.0, -0.01], [0.0, gap, 0.0, 5.0]];
        load("a.dxf", drawing(6, "", &lines("walkablearea", &sides)), &PlanOptions::default())
    };
    assert_floor(&outline(0.03).unwrap(), 50.0, 0, 0.2);
    assert_refused(outline(0.5), "open between (0, 0) and (0, 0.5)");
}

#[test]
fn an_architects_walls_enclose_the_floor() {
    // An L of 75 m² in double lines 0.2 m apart, with a front door and a partition that stops 3 cm short.
    let inner = [[0.0, 0.0, 4.0, 0.0], [5.0, 0.0, 10.0, 0.0], [10.0, 0.0, 10.0, 5.0], [10.0, 5.0, 5.0, 5.0]];
    let more = [[5.0, 5.0, 5.0, 10.0], [5.0, 10.0, 0.0, 10.0], [0.0, 10.0, 0.0, 0.0], [0.03, 5.0, 4.0, 5.0]];
    let outer = "0=LWPOLYLINE 8=A-WAND 10=5 20=0 10=5 20=-0.2 10=10.2 20=-0.2 10=10.2 20=5.2 10=5.2 20=5.2 \
                 10=5.2 20=10.2 10=-0.2 20=10.2 10=-0.2 20=-0.2 10=4 20=-0.2 10=4 20=0 ";
    let door = lines("T\\U+00FCr", &[[4.0, -0.1, 5.0, -0.1]]);
    let plan = walled(&(lines("A-WAND", &inner) + &lines("A-WAND", &more) + outer + &door));
    assert_floor(&plan, 75.0 - 0.4 - 0.08 + 0.35, 0, 0.1);
    assert_eq!(plan.walkable.0.len(), 1);
    assert!(
        is_walkable(&plan, 4.5, -0.1) && !is_walkable(&plan, 0.015, 5.0) && !is_walkable(&plan, 8.0, 6.0)
    );
    assert!((plan.exits[0].extent().signed_area() - 0.5).abs() < 1e-6);
}

#[test]
fn what_cannot_be_used_is_told() {
    assert!(
        hall("", "0=MLINE 8=walls 0=MTEXT 8=walls").unwrap().warnings[0].contains("1 MLINE on layer `walls`")
    );
    let walls = drawing(6, "", &rectangle("A-WALL", [0.0, 0.0, 5.0, 5.0]));
    assert_refused(load("a.dxf", &walls, &PlanOptions::default()), "layers.walls = [\"A-WALL\"]");
    let options = PlanOptions {
        layers: Layers { walls: vec!["A-WALLS".into()], ..Layers::default() },
        ..PlanOptions::default()
    };
    assert_refused(load("a.dxf", &walls, &options), "did you mean `a-wall`");
    assert_refused(hall("", &(rectangle("walkablearea", [0.0, 0.0, 5.0, 5.0]) + "38=3")), "two floors");
    assert_refused(load("a.dxf", "AC1027\0\0", &PlanOptions::default()), "DWG");
    for length in 0..walls.len() - 5 {
        assert_refused(load("a.dxf", &walls[..length], &PlanOptions::default()), "a.dxf");
    }
}

#[test]
fn a_binary_file_reads_as_its_text_does() {
    let text = drawing(5, "", &rectangle("walkablearea", [0.0, 0.0, 500.0, 400.0]));
    let mut bytes = b"AutoCAD Binary DXF\r\n\x1A\0".to_vec();
    for pair in text.split_whitespace().collect::<Vec<_>>().chunks(2) {
        let code: u16 = pair[0].parse().unwrap();
        bytes.extend(code.to_le_bytes());
        match code {
            10 | 20 => bytes.extend(pair[1].parse::<f64>().unwrap().to_le_bytes()),
            70 => bytes.extend(pair[1].parse::<i16>().unwrap().to_le_bytes()),
            _ => bytes.extend(pair[1].bytes().chain([0])),
        }
    }
    assert_floor(&load("a.dxf", bytes, &PlanOptions::default()).unwrap(), 20.0, 0, 1e-9);
}

#[test]
fn what_a_cad_program_hides_is_no_wall() {
    let wall = |layer| lines(layer, &[[0.0, 0.0, 0.0, 10.0]]);
    let blocks = format!("0=BLOCK 2=own {} 0=ENDBLK 0=BLOCK 2=plain {} 0=ENDBLK", wall("walls"), wall("0"));
    let layers = "0=ENDSEC 0=SECTION 2=TABLES 0=LAYER 2=Frozen 70=1 0=LAYER 2=Off 62=-7 0=LAYER 2=wall 70=1";
    for (entities, parts) in [
        (wall("walls") + "60=1", 1),
        ("0=INSERT 8=walls 2=plain 60=1".into(), 1),
        ("0=INSERT 8=FROZEN 2=own".into(), 1),
        ("0=INSERT 8=Off 2=own".into(), 2),
        (wall("wall"), 1),
    ] {
        assert_eq!(
            hall(&blocks, &format!("{entities} {layers}")).unwrap().walkable.0.len(),
            parts,
            "{entities}"
        );
    }
    let frozen = format!("{} {layers}", wall("wall"));
    assert!(hall("", &frozen).unwrap().warnings[0].contains("`wall` are off or frozen"));
    let named = PlanOptions {
        layers: Layers { walls: vec!["wall".into()], ..Layers::default() },
        ..PlanOptions::default()
    };
    let entities = rectangle("walkable", [-10.0, 0.0, 10.0, 10.0]) + &frozen;
    assert_eq!(load("a.dxf", drawing(6, "", &entities), &named).unwrap().walkable.0.len(), 2);
    assert!(
        hall("0=BLOCK 2=site 70=4 0=ENDBLK", "0=INSERT 2=site").unwrap().warnings[0].contains("other files")
    );
}

#[test]
fn a_door_that_is_cut_through_a_multiline_is_open() {
    let vertex = |y, cut| format!("11=0 21={y} 13=1 23=0 74=4 41=0.1 {cut} 74=4 41=-0.1 {cut} ");
    let plan =
        hall("", &format!("0=MLINE 8=walls {}{}", vertex(0, "41=0 41=4 41=5"), vertex(10, "41=0"))).unwrap();
    assert_eq!([3.9, 4.5, 5.1].map(|y| is_walkable(&plan, 0.1, y)), [false, true, false]);
}

#[test]
fn names_are_in_the_code_page_that_the_header_states() {
    let room = drawing(6, "", &rectangle("NAME", [0.0, 0.0, 5.0, 4.0]));
    let saved = |release: &str, page: &str, name: &[u8]| {
        let text = room.replace(
            "$INSUNITS",
            &format!("$ACADVER\n1\n{release}\n9\n$DWGCODEPAGE\n3\n{page}\n9\n$INSUNITS"),
        );
        let (before, after) = text.split_once("NAME").unwrap();
        let layers = Layers { walkable: vec!["Пол".into()], ..Layers::default() };
        load(
            "a.dxf",
            [before.as_bytes(), name, after.as_bytes()].concat(),
            &PlanOptions { layers, ..PlanOptions::default() },
        )
    };
    assert_floor(&saved("AC1015", "ANSI_1251", b"\xCF\xEE\xEB").unwrap(), 20.0, 0, 1e-9);
    assert_floor(&saved("AC1009", "dos866", b"\x8F\xAE\xAB").unwrap(), 20.0, 0, 1e-9);
    assert_floor(&saved("AC1027", "ANSI_1251", "Пол".as_bytes()).unwrap(), 20.0, 0, 1e-9);
    assert_refused(saved("AC1009", "dos855", b"\xDD\xD6\xD0"), "code page `dos855`");
}

#[test]
fn scraps_are_passed_over_with_one_warning() {
    let sides = [[0.0, 0.0, 10.0, 0.0], [10.0, 0.0, 10.0, 8.0], [10.0, 8.0, 0.0, 8.0], [0.0, 8.0, 0.0, 0.0]];
    let strays = [[10.0, 0.0, 12.0, 0.0], [10.0, 8.0, 10.0, 0.0], [2.0, 8.0, 2.5, 8.0], [3.0, 3.0, 3.2, 3.4]];
    let entities = lines("walkable", &strays)
        + &lines("walkable", &sides)
        + &rectangle("walkable", [4.0, 4.0, 5.0, 4.0])
        + &lines("exits", &[[1.0, 0.0, 1.01, 0.0]]);
    let plan = load("a.dxf", drawing(6, "", &entities), &PlanOptions::default()).unwrap();
    assert_floor(&plan, 80.0, 0, 1e-9);
    assert!(
        plan.exits.is_empty() && matches!(&plan.warnings[..], [only] if only.contains("passed over: 6")),
        "{:?}",
        plan.warnings
    );
}

#[test]
fn a_size_that_suggests_another_unit_is_refused() {
    let rooms: String = (0..400)
        .map(|at| [at % 20, at / 20].map(|it| 4.0 * f64::from(it)))
        .map(|[x, y]| rectangle("walls", [x, y, x + 4.0, y + 4.0]))
        .collect();
    for (unit, size) in [(4, "0.0800 by 0.0800 m"), (1, "2.0320 by 2.0320 m"), (7, "80000 by 80000 m")] {
        assert!(
            assert_refused(load("a.dxf", drawing(unit, "", &rooms), &PlanOptions::default()), size)
                .to_string()
                .contains("`unit`")
        );
    }
}

#[test]
fn a_room_behind_a_wide_gate_is_floor_and_a_courtyard_is_not() {
    let walls = |corners: &[[f64; 2]]| {
        lines(
            "A-WAND",
            &Vec::from_iter(corners.windows(2).map(|ends| [ends[0][0], ends[0][1], ends[1][0], ends[1][1]])),
        )
    };
    let door = lines("TÜR", &[[0.0, 1.0, 0.0, 2.0]]);
    let house = rectangle("A-WAND", [0.0, 0.0, 20.0, 10.0]) + &door;
    for gate in [3.0, 5.0, 8.0] {
        let (left, right) = (16.0 - gate / 2.0, 16.0 + gate / 2.0);
        let garage = walls(&[[12.0, 0.0], [12.0, -6.0], [left, -6.0]])
            + &walls(&[[20.0, 0.0], [20.0, -6.0], [right, -6.0]]);
        let plan = walled(&(house.clone() + &garage));
        assert!(
            (plan.walkable.unsigned_area() - 247.0).abs() < 1.0 && is_walkable(&plan, 16.0, -5.0),
            "{gate}"
        );
    }
    let wings = [
        [0.0, 0.0],
        [20.0, 0.0],
        [20.0, 10.0],
        [14.0, 10.0],
        [14.0, 4.0],
        [6.0, 4.0],
        [6.0, 10.0],
        [0.0, 10.0],
        [0.0, 0.0],
    ];
    let plan = walled(&(walls(&wings) + &door));
    assert!(
        !is_walkable(&plan, 10.0, 7.0) && plan.warnings[0].contains("left out: 48 m²"),
        "{:?}",
        plan.warnings
    );
    let plan = walled(&(house + &lines("A-WAND", &[[90.0, 0.0, 90.0, 1.0]])));
    assert!((plan.walkable.unsigned_area() - 199.5).abs() < 1.0);
}

#[test]
fn a_small_outline_far_from_the_building_is_a_scrap() {
    let plan = walled(
        &(rectangle("A-WAND", [0.0, 0.0, 20.0, 10.0])
            + &rectangle("A-WAND", [38.0, 0.0, 39.5, 1.5])
            + &lines("TÜR", &[[0.0, 1.0, 0.0, 2.0]])),
    );
    assert_floor(&plan, 200.0, 0, 1.0);
    assert!(
        matches!(&plan.warnings[..], [only] if only.contains("passed over: 1, at (38.")),
        "{:?}",
        plan.warnings
    );
}
