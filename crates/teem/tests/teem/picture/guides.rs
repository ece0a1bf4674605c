//! The lines that show the forces.

use super::*;

fn shot(guides: &str) -> Shot {
    let fan =
        "forces.fan = { type = 'vortex', axis = [0, 1, 0], position = [2, 0, 1], region = { radius = 1.5 } }";
    let lines = [BLACK_SKY, &camera([0.0, -10.0, 0.0], [0.0; 3]), fan, guides];
    let (mut renderer, mut simulation) = (renderer(), start(&scene(&lines), cpu()));
    // A picture for compositing has no guides, so the pixels come from one to look at.
    let mut shot = Shot::take(&mut renderer, &mut simulation);
    let seen = renderer.capture(&mut simulation, SIZE).wait().unwrap();
    shot.picture.rgba = seen.rgba.iter().map(|byte| (f32::from(*byte) / 255.0).powf(2.2)).collect();
    shot
}

#[test]
fn forces_are_marked_and_the_field_is_drawn_where_they_act() {
    assert!(shot("").pixels().all(|pixel| pixel.truncate().max_element() < 1e-3));
    let marked = shot("guides.forces = true");
    assert!(marked.at([2.0, 0.0, 1.0]).x > 0.2 && marked.at([-2.0, 0.0, 1.0]).x < 1e-3);
    let field = shot("guides.field = true");
    let (light, center) = field.weigh(|pixel| pixel.z);
    assert!(light > 20.0 && center.distance(field.place_of([2.0, 0.0, 1.0])) < 3.0, "{light} at {center}");
}
