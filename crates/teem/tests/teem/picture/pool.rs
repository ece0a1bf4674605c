//! A pool table's picture.

use super::*;

/// The height of a ball's center.
const R: f64 = 0.028575;

fn table(keys: &str, eye: [f64; 3], target: [f64; 3]) -> Shot {
    Shot::of(&[&camera(eye, target), "[billiards.table]", "room = 'none'", "balls.3 = [0.3, 0.3]", keys])
}

#[test]
fn a_ball_has_its_color_and_a_shadow_on_cloth_of_the_scenes_color() {
    let shot = table("cloth = '#2040c0'", [0.3, 0.05, 0.12], [0.3, 0.3, 0.0]);
    let (ball, open, shaded) =
        (shot.at([0.3, 0.3 - R, R]), shot.at([0.39, 0.3, 0.0]), shot.at([0.3, 0.272, 0.0]));
    assert!(ball.x > 3.0 * ball.y, "{ball}");
    assert!(open.z > 3.0 * open.y && shaded.z < 0.4 * open.z, "{open}, {shaded}");
}

#[test]
fn a_pocket_is_a_dark_hole_where_the_physics_has_it() {
    let shot = table("", [-0.03, 1.27, 0.5], [-0.03, 1.27, 0.0]);
    assert!(shot.at([-0.02, 1.27, 0.0]).y < 0.1 * shot.at([0.02, 1.27, 0.0]).y);
}

#[test]
fn at_a_party_the_bed_mirrors_the_balls() {
    let [cloth, glass] = ["", "party = true"]
        .map(|keys| table(keys, [0.3, 0.05, 0.12], [0.3, 0.3, 0.0]).at([0.3, 0.3 - R, -R]));
    assert!(cloth.x < cloth.y && glass.x > 2.0 * glass.y, "{cloth}, {glass}");
}
