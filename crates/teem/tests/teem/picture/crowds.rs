//! Crowds and where they walk.

use glam::Vec4;
use teem::Command;

use super::*;

const ROOM: &str = "crowd.people.plan = 'POLYGON ((-5 -4, 5 -4, 5 4, -5 4), (2 1, 3 1, 3 2, 2 2))'";
const STANDING: &str = "crowd.people.groups.one = { count = 1, speed = 0, color = '#f00', area = 'POLYGON ((-0.2 -0.2, 0.2 -0.2, 0.2 0.2, -0.2 0.2))' }";

fn from_above(lines: &[&str]) -> Shot {
    Shot::of(&[&[&*camera([0.0, -0.1, 16.0], [0.0; 3]), "sun.elevation = 90", STANDING], lines].concat())
}

fn is_red(pixel: Vec4) -> bool {
    pixel.x > 0.1 && pixel.x > 6.0 * pixel.y
}

#[test]
fn floors_walls_and_exits_are_where_the_plan_has_them() {
    let shot = from_above(&[ROOM, "crowd.people.exits.out = 'POLYGON ((4 -3, 5 -3, 5 -1, 4 -1))'"]);
    let [floor, pillar, outside, exit] =
        [[-2.5, 2.5, 0.0], [2.5, 1.5, 1.2], [-6.5, 0.5, -0.2], [4.5, -2.0, 0.0]].map(|place| shot.at(place));
    assert!(
        floor.y > 3.0 * pillar.y && floor.y > 1.5 * outside.y && exit.y > 3.0 * exit.x,
        "{floor} {pillar} {outside} {exit}"
    );
}

#[test]
fn the_checkerboard_has_the_grids_cells() {
    let shot = from_above(&["crowd.people.show_grid = true", "crowd.people.cell_size = 3"]);
    let [a, b, c, d] = [[0.4, 1.5], [2.6, 1.5], [3.4, 1.5], [3.4, -1.5]].map(|[x, y]| shot.at([x, y, 0.0]).y);
    assert!(
        (a / b - 1.0).abs() < 0.05 && (a / d - 1.0).abs() < 0.05 && (a / c).ln().abs() > 0.4,
        "{a} {b} {c} {d}"
    );
}

#[test]
fn a_goals_marker_follows_it_and_can_be_hidden() {
    let lines = [
        &*camera([0.0, -0.1, 16.0], [0.0; 3]),
        STANDING,
        "crowd.people.goals.here = { position = [-3, 0], radius = 2 }",
    ];
    let (mut renderer, mut simulation) = (renderer(), start(&scene(&lines), cpu()));
    let mut green_after = |command: Command| {
        simulation.apply(command).unwrap();
        let shot = Shot::take(&mut renderer, &mut simulation);
        let (weight, center) = shot.weigh(|pixel| f32::from(pixel.y > 2.0 * pixel.x));
        (weight, center.x - shot.place_of([3.0, 0.0, 0.0]).x)
    };
    let (shown, off) = green_after(Command::set("crowd.people.goals.here.position", "[3, 0]"));
    assert!(shown > 100.0 && off.abs() < 4.0, "{shown} {off}");
    assert_eq!(green_after(Command::set("crowd.people.show_goals", false)).0, 0.0);
}

#[test]
fn people_are_walkers_with_shadows_unless_they_have_a_model_or_are_hidden() {
    let look = |lines: &[&str]| {
        Shot::of(
            &[
                &[
                    &*camera([0.0, -5.0, 3.0], [0.0, 0.0, 0.8]),
                    "sun = { azimuth = 270, elevation = 40 }",
                    STANDING,
                ],
                lines,
            ]
            .concat(),
        )
    };
    let height = |shot: &Shot| shot.weigh(|pixel| is_red(pixel).into()).1.y;
    let (walker, duck) =
        (look(&[]), look(&["models.duck = { model = 'duck', height = 0.5, system = 'people' }"]));
    assert!(
        (height(&walker) - walker.place_of([0.0, 0.0, 1.15]).y).abs() < 6.0
            && height(&duck) > height(&walker) + 12.0
    );

    let hidden = look(&["crowd.people.hide_above = -1"]);
    assert!(!hidden.pixels().any(is_red));
    let shaded = walker
        .pixels()
        .zip(hidden.pixels())
        .enumerate()
        .filter(|(index, (with, without))| index % 160 > 95 && with.y < 0.7 * without.y);
    assert!(shaded.count() > 20);
}
