//! Cloth in pictures.

use teem::Command;

use super::*;

#[test]
fn cloth_shows_both_sides_and_its_stripes_casts_a_shadow_and_has_a_hole_where_it_is_cut() {
    let sheet =
        "cloth.sheet = { grid = [5, 5], size = [2, 2], position = [0, 0, 1], warp = ['#f00', '#00f'] }";
    for options in [cpu(), gpu()] {
        let lines = [BLACK_SKY, FLOOR, "sun.elevation = 90", &camera([0.0, -5.0, 5.0], [0.0; 3]), sheet];
        let mut simulation = start(&scene(&lines), options);
        let whole = Shot::take(&mut renderer(), &mut simulation);
        let (left, right) = (whole.at([-0.7, 0.25, 1.0]), whole.at([0.7, 0.25, 1.0]));
        assert!(left.x > 5.0 * left.z && right.z > 5.0 * right.x, "{left} and {right}");
        assert!(whole.at([0.0, -0.7, 0.0]).x < 0.01 * whole.at([0.0, -1.5, 0.0]).x);

        simulation.apply(Command::cut([[-9.0, -0.75, 0.0], [9.0, -0.75, 0.0], [0.0, -0.75, 9.0]])).unwrap();
        simulation.step(1).unwrap();
        let cut = Shot::take(&mut renderer(), &mut simulation);
        let (under_hole, beside) = (cut.at([0.0, -0.75, 0.0]).x, whole.at([0.0, -1.5, 0.0]).x);
        assert!(under_hole > 0.8 * beside, "{under_hole} against {beside}");
        assert!(cut.at([0.7, 0.25, 1.0]).abs_diff_eq(right, 0.01));
    }
    let from_below = Shot::of(&[&camera([0.0, -2.0, -4.0], [0.0, 0.0, 1.0]), sheet]).at([-0.5, 0.0, 1.0]);
    assert!(from_below.x > 2.0 * from_below.z, "{from_below}");
}
