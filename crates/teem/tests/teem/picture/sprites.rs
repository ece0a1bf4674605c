//! Sprites' shapes, textures and order, mesh particles, and the smoke behind them.

use std::f64::consts::TAU;

use image::{ImageFormat, Rgba, RgbaImage};
use teem::Command;

use super::*;

const WHITE: &str = "color = '#fff', opacity = 1";

fn cut_out(simulation: &mut Simulation) -> Shot {
    let mut renderer = renderer();
    renderer.set_transparent(true);
    Shot::take(&mut renderer, simulation)
}

/// A scene that looks along +y at the origin, with no sky.
fn seen_at(time: f64, lines: &[&str], files: &[(&str, &[u8])]) -> Shot {
    let camera = camera([0.0, -10.0, 0.0], [0.0; 3]);
    let mut simulation = start(&scene_with_files(&[&[camera.as_str()], lines].concat(), files), cpu());
    simulation.advance_to(time).unwrap();
    cut_out(&mut simulation)
}

fn one(keys: &str) -> String {
    format!("particles.one = {{ {WHITE}, {keys}, emitter.burst = 1 }}")
}

fn png(width: u32, height: u32, color: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    RgbaImage::from_fn(width, height, |x, y| Rgba(color(x, y)))
        .write_to(&mut bytes, ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

/// Three half-transparent squares in a row along x, red, green and blue. They are one system, and then
/// two. From any side, the pixel in the middle is their "over" from far to near.
#[test]
fn overlapping_translucent_sprites_keep_their_order_as_the_camera_circles() {
    let look = "radius = 2, opacity = 0.5, texture.file = 'white.png'";
    let palette = "palette = { by = 'position', from = [-0.5, 0, 0], to = [0.5, 0, 0], colors = ['#f00', '#0f0', '#00f'] }";
    let system = |name: &str| format!("particles.{name} = {{ initial = '{name}.csv', {look}, {palette} }}");
    let white = png(1, 1, |_, _| [255; 4]);
    let files: [(&str, &[u8]); 4] = [
        ("white.png", &white),
        ("all.csv", b"x,y\n0,0\n0.5,0\n-0.5,0\n"),
        ("ends.csv", b"x,y\n0.5,0\n-0.5,0\n"),
        ("middle.csv", b"x,y\n0,0\n"),
    ];
    for lines in [[system("all"), String::new()], [system("middle"), system("ends")]] {
        for mut simulation in on_both(&scene_with_files(
            &[&camera([9.0; 3], [0.0; 3]), BLACK_SKY, &lines[0], &lines[1]],
            &files,
        )) {
            for step in 0..8 {
                let (y, x) = (TAU * (f64::from(step) + 0.5) / 8.0).sin_cos();
                simulation
                    .apply(Command::set("camera.position", format!("{:?}", [12.0 * x, 12.0 * y, 1.0])))
                    .unwrap();
                let pixel = cut_out(&mut simulation).at([0.0; 3]);
                let expected =
                    if x > 0.0 { Vec3::new(1.0, 2.0, 4.0) } else { Vec3::new(4.0, 2.0, 1.0) } / 7.0;
                let shares = pixel.truncate() / pixel.truncate().element_sum();
                assert!(shares.abs_diff_eq(expected, 0.015), "{shares} at step {step}");
            }
        }
    }
}

#[test]
fn the_nearest_of_thousands_is_on_top_in_the_picture_and_in_a_mirror() {
    let cloud = "emitter = { shape = 'box', position = [0, 0, 1.5], size = [1, 6, 1], burst = 5000 }";
    let palette =
        "palette = { by = 'position', from = [0, -3, 0], to = [0, 3, 0], colors = ['#f00', '#00f'] }";
    let system = format!("particles.cloud = {{ radius = 0.15, opacity = 1, {palette}, {cloud} }}");
    let mirror = "colliders.floor = { shape = 'plane', surface = 'mirror', metallic = 1, color = '#fff' }";
    for y in [-3.0_f64, 3.0] {
        let shot = Shot::of(&[&camera([0.0, 5.0 * y, 0.5], [0.0; 3]), BLACK_SKY, mirror, &system]);
        for pixel in [shot.at([0.0, y, 1.5]), shot.at([0.0, y, -1.5])] {
            let (near, far) = if y < 0.0 { (pixel.x, pixel.z) } else { (pixel.z, pixel.x) };
            assert!(near > 0.3 && far < 0.05 * near, "{pixel}");
        }
    }
}

#[test]
fn each_shape_has_its_outline() {
    let shot = |shape: &str, radius: f64| {
        seen_at(0.0, &[&one(&format!("sprite = '{shape}', radius = {radius}"))], &[])
    };
    let around = |shot: &Shot, radius: f64, turns: f64| {
        let (x, z) = (TAU * turns).sin_cos();
        shot.at([radius * x, 0.0, radius * z]).w
    };
    let [ring, star, spark] = [shot("ring", 2.0), shot("star", 2.0), shot("spark", 1.0)];
    for fifth in (0..5).map(|point| f64::from(point) / 5.0) {
        assert!(
            around(&ring, 2.0, fifth) > 0.8 && around(&ring, 1.4, fifth) + around(&ring, 2.45, fifth) == 0.0
        );
        assert!(around(&star, 1.5, fifth) > 0.8 && around(&star, 1.5, fifth + 0.1) == 0.0);
    }
    for quarter in [0.0, 0.25, 0.5, 0.75] {
        assert!(around(&spark, 1.5, quarter) > 4.0 * around(&spark, 1.5, quarter + 0.125));
    }
}

#[test]
fn a_shape_gives_light_by_its_area_even_when_it_is_too_small_to_make_out() {
    for shape in ["ring", "star", "spark"] {
        let light = |radius: f32| {
            let shot = seen_at(0.0, &[&one(&format!("sprite = '{shape}', radius = {radius}"))], &[]);
            shot.weigh(|pixel| pixel.w).0 / (radius * radius)
        };
        let ratios = [0.01, 0.1, 0.25].map(|radius| light(radius) / light(1.0));
        assert!(ratios.iter().all(|ratio| (ratio - 1.0).abs() < 0.15), "{shape}: {ratios:?}");
    }
}

#[test]
fn a_texture_is_upright_and_in_proportion_and_a_clear_texel_lends_no_color() {
    // Red at the top left, green at the top right, and below a blue that cannot be seen.
    let flag = png(32, 16, |x, y| {
        if y >= 8 { [0, 0, 255, 0] } else { [255 * u8::from(x < 16), 255 * u8::from(x >= 16), 0, 255] }
    });
    let shot =
        seen_at(0.0, &[&one("radius = 2, texture.file = 'flag.png'"), "sky = {}"], &[("flag.png", &flag)]);
    assert!(shot.at([-1.7, 0.0, 0.5]).abs_diff_eq(Vec4::new(1.0, 0.0, 0.0, 1.0), 0.01));
    assert!(shot.at([1.7, 0.0, 0.5]).abs_diff_eq(Vec4::new(0.0, 1.0, 0.0, 1.0), 0.01));
    assert!(
        [[0.0, 0.0, 1.15], [0.0, 0.0, -0.3], [2.15, 0.0, 0.5]].iter().all(|place| shot.at(*place).w == 0.0)
    );
    assert_eq!(shot.weigh(|pixel| pixel.z).0, 0.0);
}

#[test]
fn a_flipbook_plays_over_the_life_or_loops_at_its_rate() {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    let book = png(16, 16, |x, y| colors[(x / 8 + 2 * (y / 8)) as usize]);
    for (fps, time, frame) in
        [("", 0.1, 0), ("", 0.7, 1), ("", 1.2, 2), ("", 1.95, 3), (", fps = 10", 0.65, 2)]
    {
        let system = one(&format!(
            "radius = 2, lifetime = 2, texture = {{ file = 'book.png', frames = [2, 2]{fps} }}"
        ));
        let shot = seen_at(time, &[&system, "sky = {}"], &[("book.png", &book)]);
        let expected = Vec4::from(colors[frame].map(f32::from)) / 255.0;
        for place in [[1.85, 0.0, -1.85], [-1.85, 0.0, 1.85]] {
            assert!(shot.at(place).abs_diff_eq(expected, 0.01), "{} at {time}", shot.at(place));
        }
    }
}

#[test]
fn a_sprite_spins_at_its_rate() {
    let hand = png(16, 16, |x, _| [255, 255, 255, 255 * u8::from(x >= 12)]);
    let [before, after] = [0.0, 0.5].map(|time| {
        let shot = seen_at(
            time,
            &[&one("radius = 2, spin = 90, texture.file = 'hand.png'")],
            &[("hand.png", &hand)],
        );
        shot.weigh(|pixel| pixel.w).1 - shot.place_of([0.0; 3])
    });
    // The picture's y points down, so counterclockwise is negative.
    assert_near(before.angle_to(after).to_degrees().into(), -45.0, 1.0);
}

#[test]
fn a_blurred_streak_is_fainter_the_longer_it_is_and_shows_as_much_in_all() {
    let shots = [0.0, 1.0, 4.0].map(|speed| {
        let emitter = format!(
            "emitter = {{ position = [{}, 0, 0], velocity = [{speed}, 0, 0], burst = 1 }}",
            -0.5 * speed
        );
        seen_at(
            1.0,
            &[&format!("particles.one = {{ {WHITE}, radius = 0.2, stretch = 1, blur = 1, {emitter} }}")],
            &[],
        )
    });
    let [still, slow, fast] = shots.each_ref().map(|shot| shot.at([0.0; 3]).w);
    assert!(still > 2.0 * slow && slow > 2.0 * fast && fast > 0.05);
    let totals = shots.map(|shot| shot.weigh(|pixel| pixel.w).0);
    assert!(totals.iter().all(|total| (total / totals[0] - 1.0).abs() < 0.02), "{totals:?}");
}

#[test]
fn a_sprite_fades_into_a_solid_instead_of_being_cut() {
    let slope = "colliders.slope = { shape = 'plane', normal = [1, -1, 0], color = '#000', metallic = 1 }";
    let lines = [&one("radius = 2, texture.file = 'white.png'"), slope, BLACK_SKY, "sun.brightness = 0"];
    let shot = seen_at(0.0, &lines, &[("white.png", &png(1, 1, |_, _| [255; 4]))]);
    let row: Vec<f32> = (-18..=18).map(|tenth| shot.at([0.1 * f64::from(tenth), 0.0, 0.0]).x).collect();
    assert!(row[0] == 0.0 && row[36] > 0.99, "{row:?}");
    assert!(row.windows(2).all(|pair| (0.0..0.12).contains(&(pair[1] - pair[0]))), "{row:?}");
}

#[test]
fn a_mesh_particle_takes_its_size_from_the_curve_and_tumbles() {
    let cube = "models.cube = { model = 'block', size = [7, 7, 7], system = 'one', sized = true }";
    let area = |time, keys: &str| {
        let system = one(&format!("radius = 1, lifetime = 2, {keys}"));
        let shot = seen_at(time, &[&system, cube], &[]);
        let meter = shot.place_of([1.0, 0.0, 0.0]).x - shot.place_of([0.0; 3]).x;
        f64::from(shot.weigh(|pixel| pixel.w).0 / (meter * meter))
    };
    // Its near face is a radius nearer than its middle.
    assert_near(area(0.0, "size_over_life = [1, 0]"), (2.0_f64 / 0.9).powi(2), 0.1);
    assert_near(area(1.0, "size_over_life = [1, 0]"), (1.0_f64 / 0.95).powi(2), 0.05);
    assert!((area(0.0, "spin = 40") - area(1.0, "spin = 40")).abs() > 0.1);
}

#[test]
fn smoke_drifts_and_shows_a_ball_under_the_pointer_while_it_is_held() {
    let mut simulation = start(&scene(&[&camera([0.0, -10.0, 0.0], [0.0; 3]), "sky.type = 'smoke'"]), cpu());
    let mut after = |command: Command| {
        simulation.apply(command).unwrap();
        Shot::take(&mut renderer(), &mut simulation)
    };
    let (place, elsewhere) = ([2.0, 0.0, 1.0], [-4.0, 0.0, -3.0]);
    let [pulling, pushing] = [1.0, 0.0].map(|pull| after(Command::pointer(place, 1.0, pull, 1.0 - pull)));
    let calm = after(Command::release_pointer());
    assert!(pulling.at(place).z > calm.at(place).z + 0.1 && pushing.at(place).x > calm.at(place).x + 0.1);
    assert!(pulling.at(elsewhere).abs_diff_eq(calm.at(elsewhere), 0.005));

    let mut change_by = |time| {
        simulation.advance_to(time).unwrap();
        let later = Shot::take(&mut renderer(), &mut simulation);
        later.pixels().zip(calm.pixels()).map(|(later, first)| (later.z - first.z).abs()).sum::<f32>()
    };
    let (soon, later) = (change_by(0.05), change_by(5.0));
    assert!(soon > 0.0 && later > 20.0 * soon, "{soon} {later}");
}

#[test]
fn debris_stops_turning_once_it_lies() {
    let floor = "colliders.floor = { shape = 'plane', friction = 1, restitution = 0, visible = false }";
    let debris =
        "particles.d = { radius = 0.1, spin = 200, emitter = { position = [0, 0, 0.2], burst = 1 } }";
    let chunk = "models.chunk = { model = 'block', size = [1, 0.7, 0.3], system = 'd', sized = true }";
    let mut simulation =
        start(&scene(&[&camera([0.0, -1.0, 0.2], [0.0, 0.0, 0.1]), GRAVITY, floor, debris, chunk]), cpu());
    let [falling, lying, later] = [0.0, 1.0, 1.708].map(|time| {
        simulation.advance_to(time).unwrap();
        renderer().capture(&mut simulation, SIZE).wait().unwrap().rgba
    });
    let differing = |a: &[u8], b: &[u8]| a.iter().zip(b).filter(|(a, b)| a.abs_diff(**b) > 8).count();
    assert!(differing(&falling, &lying) > 300 && differing(&lying, &later) < 10);
}

#[test]
fn a_system_is_drawn_alike_wherever_it_and_the_others_are() {
    let [home, near, far] = [0.0, 130.0, 5_600_000.0].map(|y| {
        let emitter = format!("{{ burst = 9, speed = 1, position = [0, {y}, 0] }}");
        let sparks = format!("particles.b = {{ radius = 0.05, trail.length = 0.4, emitter = {emitter} }}");
        let bystander = "particles.a.emitter.position = [0, 0, 0]";
        let mut simulation = start(
            &scene(&[&camera([0.0, y - 3.0, 0.0], [0.0, y, 0.0]), BLACK_SKY, bystander, &sparks]),
            gpu(),
        );
        simulation.advance_to(0.5).unwrap();
        Shot::take(&mut renderer(), &mut simulation).weigh(|pixel| pixel.x)
    });
    for (light, center) in [near, far] {
        assert!(home.0 > 5.0 && (light / home.0 - 1.0).abs() < 0.01 && center.distance(home.1) < 0.1);
    }
}
