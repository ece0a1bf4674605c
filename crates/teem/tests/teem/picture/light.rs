//! Shading, shadows and reflections.

use super::*;

/// In the west and 45 degrees up, so that a shadow lies as far east of a point as that is high.
const SUN: &str = "sun = { azimuth = 270, elevation = 45, color = '#fff' }";

#[test]
fn a_matte_floor_follows_lamberts_cosine_law() {
    for elevation in [20.0_f64, 45.0, 80.0] {
        let sun = format!("sun = {{ elevation = {elevation}, color = '#fff' }}");
        let shot = Shot::of(&[&camera([0.0, 0.0, 5.0], [0.0; 3]), BLACK_SKY, &sun, FLOOR]);
        assert_near(shot.at([0.0; 3]).y.into(), elevation.to_radians().sin(), 0.04);
    }
}

#[test]
fn a_white_ball_under_an_even_sky_is_as_bright_as_the_sky() {
    let sky = "sky = { top = '#fff', horizon = '#fff', fill = 0, brightness = 0.5 }";
    let ball = "colliders.ball = { shape = 'sphere', radius = 1, color = '#fff' }";
    let shot = Shot::of(&[&camera([0.0, -4.0, 1.0], [0.0; 3]), sky, "sun.brightness = 0", ball]);
    assert!(shot.pixels().all(|pixel| (pixel.y - 0.5).abs() < 0.005));
}

#[test]
fn a_lamp_falls_off_with_the_square_of_the_distance_and_keeps_to_its_beam() {
    let lit_by = |lamp: &str| {
        Shot::of(&[&camera([0.0, 0.0, 12.0], [0.0; 3]), BLACK_SKY, "sun.brightness = 0", FLOOR, lamp])
    };
    let bare = lit_by("lamps.bulb = { position = [0, 0, 2], brightness = 4 }");
    for x in [0.0_f64, 1.0, 2.0] {
        assert_near(bare.at([x, 0.0, 0.0]).y.into(), 4.0 * 2.0 / x.hypot(2.0).powi(3), 0.05);
    }
    let spot =
        lit_by("lamps.spot = { position = [0, 0, 2], brightness = 4, direction = [0, 0, -1], angle = 40 }");
    assert_eq!((spot.at([0.5, 0.0, 0.0]).y, spot.at([2.0, 0.0, 0.0]).y), (bare.at([0.5, 0.0, 0.0]).y, 0.0));
}

#[test]
fn a_shadow_falls_where_the_sun_casts_it_at_any_scale_and_place() {
    for (scale, east) in [(0.03, 0.0), (1.0, 0.0), (100.0, 0.0), (1.0, 500_000.0)] {
        let place = |x: f64, y: f64, z: f64| [east + scale * x, scale * y, scale * z];
        let ball = format!(
            "colliders.ball = {{ shape = 'sphere', radius = {scale}, position = {:?} }}",
            place(-3.0, 0.0, 3.0)
        );
        let anchor = format!("particles.none.emitter.position = {:?}", place(0.0, 0.0, 0.0));
        let shot = Shot::of(&[
            &camera(place(0.0, 0.0, 8.0), place(0.0, 0.0, 0.0)),
            BLACK_SKY,
            SUN,
            FLOOR,
            &ball,
            &anchor,
        ]);
        // The shadow is an ellipse around the origin, 1 wide and √2 long.
        for step in 0..12 {
            let (sin, cos) = (f64::from(step) * 30_f64.to_radians()).sin_cos();
            let [inside, outside] =
                [0.92, 1.08].map(|reach| shot.at(place(reach * cos * 2_f64.sqrt(), reach * sin, 0.0)).y);
            assert!(inside < 0.01 && outside > 0.66, "{inside} and {outside} at {step}, scale {scale}");
        }
    }
}

#[test]
fn a_tabletop_in_a_wide_field_has_sharp_shadows_and_so_has_the_far_end() {
    let field = "colliders.field = { shape = 'box', size = [500, 500, 1], position = [0, 240, -0.5], color = '#fff', roughness = 1 }";
    let ball = "colliders.ball = { shape = 'sphere', radius = 0.03, position = [-0.1, 0, 0.1] }";
    let barn = "colliders.barn = { shape = 'box', size = [10, 120, 30], position = [-20, 300, 15] }";
    let from = |eye, target| Shot::of(&[&camera(eye, target), BLACK_SKY, SUN, field, ball, barn]);
    let near = from([0.0, -0.3, 0.3], [0.0; 3]);
    assert!(near.at([0.032, 0.0, 0.0]).y < 0.01 && near.at([0.054, 0.0, 0.0]).y > 0.66);

    let far = from([0.0, 0.0, 40.0], [0.0, 200.0, 0.0]);
    assert!(far.at([11.0, 300.0, 0.0]).y < 0.01);
    // The lit ground does not shadow itself, in any cascade.
    for y in (80..480).step_by(10) {
        assert!(far.at([0.1 * f64::from(y), f64::from(y), 0.0]).y > 0.66, "at {y} m");
    }
}

#[test]
fn a_mirror_shows_what_is_before_it_as_far_behind_it_and_nothing_else() {
    let sky = "sky = { top = '#000', horizon = '#000', fill = 1 }";
    for normal in [DVec3::Z, DVec3::new(0.3, -0.2, 1.0).normalize()] {
        let mirror = format!(
            "colliders.mirror = {{ shape = 'plane', normal = {:?}, surface = 'mirror', metallic = 1, color = '#fff' }}",
            normal.to_array()
        );
        let before =
            "colliders.red = { shape = 'sphere', radius = 0.3, position = [-1, 0, 1.2], color = '#f00' }";
        let behind =
            "colliders.green = { shape = 'sphere', radius = 0.3, position = [1, 0, -1], color = '#0f0' }";
        let spark = "particles.spark = { color = '#00f', radius = 0.1, emitter = { position = [0.8, 0, 0.9], burst = 1 } }";
        let shot = Shot::of(&[
            &camera([0.5, -7.0, 3.0], [0.0; 3]),
            sky,
            "sun.brightness = 0",
            &mirror,
            before,
            behind,
            spark,
        ]);
        for (channel, center) in [(0, DVec3::new(-1.0, 0.0, 1.2)), (2, DVec3::new(0.8, 0.0, 0.9))] {
            let (image, [above, below]) =
                (center.reflect(normal), [center, center.reflect(normal)].map(|point| shot.place_of(point)));
            let purity = |pixel: Vec4| (pixel[channel] - pixel.y).max(0.0);
            assert!(purity(shot.at(image)) > 0.3, "{} at the image", shot.at(image));
            // All of that color lies on the line between the thing and its image.
            let middle = shot.weigh(purity).1;
            assert!((middle - above).perp_dot((below - above).normalize()).abs() < 0.5);
        }
        assert!(shot.pixels().all(|pixel| pixel.y <= pixel.x + 1e-3));
    }
}

#[test]
fn each_collider_covers_its_own_outline_and_can_be_hidden() {
    use std::f32::consts::PI;
    let stroke = "strokes = [{ radius = 0.5, points = [[-1, 0], [1, 0]] }]";
    for (shape, area, tolerance) in [
        ("shape = 'sphere', radius = 1".to_owned(), PI, 0.015),
        ("shape = 'sphere', radius = 1, surface = 'rock'".to_owned(), PI, 0.15),
        ("shape = 'box', size = [2, 1, 1.5], rotation = [0, 30, 0]".to_owned(), 3.0, 0.015),
        (
            "shape = 'capsule', radius = 0.5, length = 2, rotation = [0, 60, 0]".to_owned(),
            2.0 + PI / 4.0,
            0.015,
        ),
        (format!("shape = 'painted', {stroke}"), 2.0 + PI / 4.0, 0.015),
    ] {
        let lens = "camera = { position = [0, -200, 0], target = [0, 0, 0], field_of_view = 1, bloom = 0 }";
        let mut simulation = start(&scene(&[lens, &format!("colliders.solid = {{ {shape} }}")]), cpu());
        let mut renderer = renderer();
        renderer.set_transparent(true);
        let shot = Shot::take(&mut renderer, &mut simulation);
        let pixels_a_meter = shot.place_of([1.0, 0.0, 0.0]).x - shot.place_of([0.0; 3]).x;
        assert_near((shot.weigh(|pixel| pixel.w).0 / pixels_a_meter.powi(2) / area).into(), 1.0, tolerance);
        assert!(shot.pixels().any(|pixel| pixel.w > 0.0 && pixel.w < 1.0), "edges are smoothed");

        renderer.overrides_mut().hide_obstacles = true;
        assert_eq!(Shot::take(&mut renderer, &mut simulation).weigh(|pixel| pixel.w).0, 0.0);
    }
}
