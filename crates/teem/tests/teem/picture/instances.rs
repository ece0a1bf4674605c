//! Many of a model.

use super::*;

/// What the GPU drew of a field of walkers, in triangles, and how many pixels that covered.
fn walkers(count: u32, side: f64, camera: &str, size: [u32; 2]) -> (u64, usize) {
    let field = format!(
        "models.field = {{ model = 'person', copies = {{ count = {count}, area = [{side}, {side}] }} }}"
    );
    let mut simulation = start(&scene(&[camera, "sun.shadows = false", &field]), cpu());
    let mut renderer = renderer();
    renderer.set_transparent(true);
    let picture = renderer.capture(&mut simulation, size).wait().unwrap();
    (
        renderer.instanced_triangles().wait().unwrap(),
        picture.rgba.chunks(4).filter(|pixel| pixel[3] > 0).count(),
    )
}

#[test]
fn a_hundred_thousand_walkers_in_view_take_under_five_million_triangles() {
    let from_afar = walkers(100_000, 300.0, &camera([0.0, -520.0, 200.0], [0.0; 3]), [320, 180]);
    assert_eq!(from_afar.0, 2 * 100_000, "each is in view, as a dot");
    assert!(from_afar.1 > 5000);

    // Packed this tightly, each is large enough to ask for hundreds of triangles.
    let (triangles, _) = walkers(100_000, 8.0, &camera([0.0, -14.0, 6.0], [0.0; 3]), [320, 180]);
    assert!((500_000..5_000_000).contains(&triangles), "{triangles}");
}

#[test]
fn walkers_out_of_view_are_not_drawn_and_near_ones_have_more_triangles() {
    assert_eq!(walkers(1000, 30.0, &camera([0.0, -30.0, 2.0], [0.0, -40.0, 2.0]), SIZE), (0, 0));
    let by_distance =
        [3.0, 12.0, 30.0, 120.0].map(|y| walkers(1, 0.0, &camera([0.0, y, 1.0], [0.0, 0.0, 1.0]), SIZE));
    assert!(by_distance.is_sorted_by(|near, far| near.0 > far.0 && far.1 > 0), "{by_distance:?}");
}

fn outline(lines: &[&str], options: teem::Options, time: f64) -> Shot {
    let lens = camera([0.0, -5.0, 1.0], [0.0, 0.0, 1.0]);
    let mut simulation = start(&scene(&[&[lens.as_str()], lines].concat()), options);
    simulation.advance_to(time).unwrap();
    let mut renderer = renderer();
    renderer.set_transparent(true);
    Shot::take(&mut renderer, &mut simulation)
}

/// The share of the first outline by which the second differs.
fn mismatch(first: &Shot, second: &Shot) -> f32 {
    first.pixels().zip(second.pixels()).map(|(a, b)| (a.w - b.w).abs()).sum::<f32>()
        / first.weigh(|pixel| pixel.w).0
}

#[test]
fn a_systems_element_is_drawn_as_the_model_would_be_in_its_place_on_both_backends() {
    let placed = ["models.a = { model = 'person', position = [-0.6, 0, 0], rotation = [0, 0, 180] }"];
    let [midstride, later] = [0.3, 0.55].map(|time| outline(&placed, cpu(), time));
    assert!(mismatch(&midstride, &later) > 0.3, "it is animated");
    for options in [cpu(), gpu()] {
        let walker = "particles.walker.emitter = { burst = 1, velocity = [-2, 0, 0] }";
        let carried = outline(&[walker, "models.a = { model = 'person', system = 'walker' }"], options, 0.3);
        assert!(mismatch(&midstride, &carried) < 0.12, "{}", mismatch(&midstride, &carried));
    }
}

#[test]
fn copies_move_at_their_speed_and_come_back_in_at_the_other_side() {
    let cart = [
        "models.a = { model = 'block', size = [0.3, 0.3, 0.3], position = [0, 0, 1], copies = { count = 1, area = [3, 0], heading = 0, speed = 2 } }",
    ];
    for (time, x) in [(0.0, 0.0), (0.5, 1.0), (1.0, -1.0)] {
        let shot = outline(&cart, cpu(), time);
        assert!(shot.weigh(|pixel| pixel.w).1.distance(shot.place_of([x, 0.0, 1.0])) < 0.5, "at {time} s");
    }
}
