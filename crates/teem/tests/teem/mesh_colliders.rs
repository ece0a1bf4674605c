//! Colliders of triangles, against brute force in `f64` and against what must never happen.

use std::f64::consts::TAU;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{DVec3, dvec3};
use teem::{Command, Scene, Simulation};
use teem_compute::Simd;
use teem_compute::lane::{Float, HostLane, Mask, Scalar, Vec3};
use teem_core::{Assets, Files, Origin};
use teem_world::World;
use teem_world::colliders::{Meshes, Path};

use crate::support::{GRAVITY, assert_near, cpu, elements_at, gpu, hash, on_both, position, start, velocity};

type Triangle = [DVec3; 3];

const MESH: &str = "[colliders.mesh]\nshape = 'mesh'\nmodel = 'mesh.obj'\nup = 'z'";
const PARTICLES: &str = "[particles.balls]\ninitial = 'start.csv'";
/// m: how far a small mesh reaches beyond its triangles.
const THICKNESS: f64 = 1e-4;

fn files(triangles: &[Triangle], balls: &[(DVec3, DVec3)]) -> Files {
    let face = |corners: &Triangle| {
        corners.map(|it| format!("v {} {} {}\n", it.x, it.y, it.z)).concat() + "f -3 -2 -1\n"
    };
    let row = |(at, moving): &(DVec3, DVec3)| {
        format!("{},{},{},{},{},{}\n", at.x, at.y, at.z, moving.x, moving.y, moving.z)
    };
    let obj: String = triangles.iter().map(face).collect();
    let csv = "x,y,z,vx,vy,vz\n".to_owned() + &balls.iter().map(row).collect::<String>();
    Files([("mesh.obj".into(), obj.as_bytes().into()), ("start.csv".into(), csv.as_bytes().into())].into())
}

fn scene(lines: &[&str], assets: impl Assets + 'static) -> Scene {
    let toml = format!("version = 1\ndt = 0.01\n{}", lines.join("\n"));
    Scene::from_bytes("scene", toml.as_bytes(), Arc::new(assets)).unwrap_or_else(|error| panic!("{error}"))
}

/// A fixed point of the cube from -1 to 1 for each number and purpose.
fn random(number: u64, purpose: u64) -> DVec3 {
    let hash = xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), purpose);
    DVec3::from([0, 16, 32].map(|shift| f64::from((hash >> shift) as u16) / 32_768.0 - 1.0))
}

/// A surface over a grid of the unit square.
fn patch(cells: u32, point: impl Fn(f64, f64) -> DVec3) -> Vec<Triangle> {
    let cell = |index: u32| {
        let corner = |(u, v)| {
            point(
                f64::from(index % cells + u) / f64::from(cells),
                f64::from(index / cells + v) / f64::from(cells),
            )
        };
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(corner);
        [[a, b, c], [a, c, d]]
    };
    (0..cells * cells).flat_map(cell).collect()
}

/// An open funnel, `z = 2 r` up to a radius of 3, whose triangles shrink to nothing at its tip.
fn funnel() -> Vec<Triangle> {
    patch(12, |turn, up| (3.0 * up * glam::DVec2::from_angle(TAU * turn.fract())).extend(6.0 * up))
}

/// By the normal equations for the face, and by projection for the edges.
fn distance(triangles: &[Triangle], point: DVec3) -> f64 {
    let to_edge = |a: DVec3, b: DVec3| {
        point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
    };
    let to_triangle = |&[a, b, c]: &Triangle| {
        let (u, v, w) = (b - a, c - a, point - a);
        let gram = glam::DMat2::from_cols_array(&[u.dot(u), u.dot(v), u.dot(v), v.dot(v)]);
        let along = gram.inverse() * glam::dvec2(w.dot(u), w.dot(v));
        match along.min_element() >= 0.0 && along.element_sum() <= 1.0 {
            true => w.distance(u * along.x + v * along.y),
            false => to_edge(a, b).min(to_edge(b, c)).min(to_edge(c, a)),
        }
    };
    triangles.iter().map(to_triangle).fold(f64::MAX, f64::min)
}

#[test]
fn distances_and_first_touches_agree_with_brute_force() {
    let soup: Vec<Triangle> =
        (0..60).map(|index| [1, 2, 3].map(|corner| random(index, 0) + 0.3 * random(index, corner))).collect();
    let scene = scene(&[MESH, "position = [0.5, 0, 0]\nrotation = [0, 0, 90]"], files(&soup, &[]));
    let placed: Vec<Triangle> =
        soup.iter().map(|corners| corners.map(|it| dvec3(0.5 - it.y, it.x, it.z))).collect();
    let mut world = World::new(Origin::default(), 0.01, &[], Origin::default());
    world.meshes = Meshes::load(&scene.spec().colliders, &**scene.assets()).unwrap();
    world.update(&scene.spec().forces, &scene.spec().colliders);
    let collider = world.colliders().next().unwrap();

    let lane = |vector: DVec3| Vec3::<Scalar>::splat(vector.as_vec3());
    let plain = |number: Float<Scalar>| f64::from(f32::from(number));
    let mut touches = 0;
    for index in 0..600 {
        let (from, along, radius) =
            (1.5 * random(index, 4), 2.0 * random(index, 5), [0.0, 0.05][index as usize % 2]);
        let nearest = collider.nearest(lane(from));
        let foot = from
            - DVec3::from([nearest.normal.x, nearest.normal.y, nearest.normal.z].map(plain))
                * distance(&placed, from);
        assert_near(plain(nearest.distance) + THICKNESS, distance(&placed, from), 1e-5);
        assert_near(distance(&placed, foot), 0.0, 1e-5);

        let gap = |time: f64| distance(&placed, from + along * time) - radius;
        if gap(0.0) < 2.0 * THICKNESS {
            continue;
        }
        let (offset, velocity) = collider.relative(lane(from), lane(along), Float::splat(0.0));
        let path =
            Path { offset, velocity, radius: Float::splat(radius as f32), duration: Float::splat(1.0) };
        let hit = collider.sweep(path, Mask::splat(true));
        // The path is free up to its end or the touch, and at a touch there is a triangle.
        let mut time = 0.0;
        while time < plain(hit.time) {
            assert!(gap(time) > 0.25 * THICKNESS, "path {index} goes through a triangle");
            time += gap(time) / along.length();
        }
        if Scalar::bitmask(hit.found) == 1 {
            assert!(gap(plain(hit.time)) < 1.25 * THICKNESS, "path {index} touches nothing");
            touches += 1;
        }
    }
    assert!(touches > 40, "{touches}");
}

#[test]
fn fast_points_bounce_off_both_sides_of_one_triangle() {
    let triangle = [dvec3(-1.0, -1.0, 0.0), dvec3(1.0, -1.0, 0.0), dvec3(-1.0, 1.0, 0.0)];
    let shot = |index| {
        let (target, wobble) = (random(index, 0).with_z(0.0), random(index, 1));
        let velocity = 50.0 * wobble.with_z(wobble.z.signum()).normalize();
        (target - velocity * (0.03 + 0.01 * wobble.z), velocity)
    };
    let shots: Vec<_> = (0..2000).map(shot).collect();
    let lines = [MESH, "restitution = 1", PARTICLES, "radius = 0"];
    for mut simulation in on_both(&scene(&lines, files(&[triangle], &shots))) {
        for (ball, (from, along)) in elements_at(&mut simulation, 0.1).iter().zip(&shots) {
            let (crossing, free) = (from - along * from.z / along.z, from + along * 0.1);
            let inside = (-crossing.x - crossing.y).min(crossing.x + 1.0).min(crossing.y + 1.0);
            if inside.abs() > 1e-3 {
                let expected = if inside > 0.0 { free.with_z(-free.z) } else { free };
                assert_near(position(ball).distance(expected), 0.0, 4.0 * THICKNESS);
            }
        }
    }
}

#[test]
fn balls_slide_over_seams_as_over_a_plane() {
    let floor = patch(24, |u, v| dvec3(12.0 * u - 6.0, 12.0 * v - 6.0, 0.0));
    // The first runs along a seam, and through the points where six triangles meet.
    let slide = |index| {
        (dvec3(0.0, 0.0, 0.03), if index == 0 { DVec3::X } else { 2.0 * random(index, 0).with_z(0.0) })
    };
    let balls: Vec<_> = (0..200).map(slide).collect();
    let lines = [GRAVITY, MESH, "restitution = 0", PARTICLES, "radius = 0.02"];
    for mut simulation in on_both(&scene(&lines, files(&floor, &balls))) {
        let settled = elements_at(&mut simulation, 0.2);
        for (ball, before) in elements_at(&mut simulation, 2.0).iter().zip(&settled) {
            assert_near(position(ball).z, 0.02 + THICKNESS, THICKNESS);
            assert_near(velocity(ball).distance(velocity(before)), 0.0, 1e-3);
        }
    }
}

/// Balls of every size down to none, thrown about in a funnel whose tip lies at `tip`.
fn funnel_scene(tip: DVec3, more: &str) -> Scene {
    let balls: Vec<_> = (0..64)
        .map(|index| (tip + 0.3 * random(index, 0) + DVec3::Z * 1.2, 4.0 * random(index, 1)))
        .collect();
    let place = format!("position = {:?}\nrestitution = 0.3\nfriction = 0.1\n{more}", tip.to_array());
    scene(&[GRAVITY, MESH, &place, PARTICLES, "radius = [0, 0.004]"], files(&funnel(), &balls))
}

#[track_caller]
fn assert_in_funnel(simulation: &mut Simulation, time: f64, tip: DVec3) {
    let balls = elements_at(simulation, time);
    assert_eq!(balls.len(), 64);
    for place in balls.iter().map(|ball| position(ball) - tip) {
        assert!(place.z >= 2.0 * place.truncate().length(), "a ball has leaked to {place}");
    }
}

#[test]
fn nothing_leaks_from_a_funnel_near_or_far() {
    let far = dvec3(300.0, -200.0, 50.0);
    for (tip, options, time) in [(DVec3::ZERO, cpu(), 5.0), (far, cpu(), 5.0), (far, gpu(), 2.0)] {
        assert_in_funnel(&mut start(&funnel_scene(tip, ""), options), time, tip);
    }
}

#[test]
fn a_moving_funnel_carries_its_load() {
    let mut simulation = start(&funnel_scene(DVec3::ZERO, ""), cpu());
    simulation.step(300).unwrap();
    let tip = |step: u32| dvec3(0.003, 0.0, 0.01) * f64::from(step);
    for step in 1..=100 {
        simulation
            .apply(Command::set("colliders.mesh.position", format!("{:?}", tip(step).to_array())))
            .unwrap();
        simulation.step(1).unwrap();
    }
    assert_in_funnel(&mut simulation, 4.0, tip(100));
}

#[test]
fn a_ball_that_is_wider_than_its_gap_stays_in_it() {
    let walls = [-0.01, 0.02].map(|x| [dvec3(x, -90.0, -90.0), dvec3(x, 90.0, -90.0), dvec3(x, 0.0, 90.0)]);
    let lines = [GRAVITY, MESH, PARTICLES, "radius = 0.1"];
    for mut simulation in on_both(&scene(&lines, files(&walls, &[(DVec3::ZERO, DVec3::X)]))) {
        assert_near(position(&elements_at(&mut simulation, 1.0)[0]).x, 0.005, 0.015);
    }
}

#[test]
fn backends_agree() {
    let scene = funnel_scene(DVec3::ZERO, "rotation = [10, 0, 0]");
    let [on_cpu, on_gpu] = on_both(&scene).map(|mut simulation| elements_at(&mut simulation, 0.5));
    for (a, b) in on_cpu.iter().zip(&on_gpu) {
        assert_near(position(a).distance(position(b)), 0.0, 1e-3);
    }
    let after_a_second = |simd| {
        let mut simulation = start(&scene, cpu().simd(simd));
        simulation.step(100).unwrap();
        hash(&simulation)
    };
    assert!(Simd::available().into_iter().all(|simd| after_a_second(simd) == after_a_second(Simd::Scalar)));
}

#[test]
fn a_model_is_read_once_and_its_faults_name_its_key() {
    struct Counting(Files, Arc<AtomicU32>);
    impl Assets for Counting {
        fn read(&self, path: &str, limit: u64) -> teem::Result<Arc<[u8]>> {
            self.1.fetch_add(u32::from(path == "mesh.obj"), Ordering::Relaxed);
            self.0.read(path, limit)
        }
    }
    let (reads, twin) = (Arc::default(), MESH.replace("colliders.mesh", "colliders.twin"));
    let assets = Counting(files(&funnel(), &[(DVec3::Z, DVec3::ZERO)]), Arc::clone(&reads));
    let mut scene = scene(&[MESH, &twin, PARTICLES], assets);
    let mut simulation = start(&scene, cpu());
    simulation.apply(Command::set("colliders.mesh.rotation", "[0, 5, 0]")).unwrap();
    simulation.step(3).unwrap();
    assert_eq!(reads.load(Ordering::Relaxed), 1);
    assert!(simulation.apply(Command::set("colliders.mesh.scale", 2)).is_err());

    scene.set("colliders.twin.model", "'lost.obj'").unwrap();
    let error = scene.check().unwrap_err();
    assert!(error.is_bad_input() && error.key().unwrap() == "colliders.twin.model", "{error}");
}
