//! Particles' own statements and attributes.

use glam::DVec3;
use teem::{Command, EventKind, Simd};

use super::{attribute, warnings};
use crate::support::*;

#[test]
fn particles_circle_count_their_path_turn_red_and_die() {
    let circling = scene(&[
        "dt = 0.005\nvalues.stiffness = 4.0\nforces.spring = { type = 'expression', acceleration = '-stiffness * position' }",
        "[particles.dots]\nemitter = { position = [1, 0, 0], burst = 100 }\nattributes.traveled = 0.0",
        "on_birth = 'velocity = vec3(0.0, 2.0, 0.0);'",
        "on_step = 'traveled += length(velocity) * dt; if traveled > 3.0 { color = vec3(1, 0, 0); } if traveled > 5.0 { die(); }'",
    ]);
    for options in [cpu(), gpu()] {
        let mut simulation = start(&circling, options.record_events());
        assert!(elements_at(&mut simulation, 1.49).iter().all(|dot| dot.color[2] == 1.0));
        for dot in elements_at(&mut simulation, 2.0) {
            assert!(
                position(&dot).distance(DVec3::new(4.0_f64.cos(), 4.0_f64.sin(), 0.0)) < 1e-4
                    && dot.color == [1.0, 0.0, 0.0]
            );
        }
        attribute(&mut simulation, "dots", "traveled")
            .into_iter()
            .for_each(|path| assert_near(path.into(), 4.0, 1e-4));
        assert_eq!(elements_at(&mut simulation, 2.49).len(), 100);
        simulation.advance(0.02).unwrap();
        let deaths = simulation.take_events("dots").wait().unwrap();
        assert!(deaths.len() == 100 && deaths.iter().all(|event| event.kind == EventKind::Death));
        assert_eq!(
            (simulation.summary().wait().unwrap().systems[0].count, warnings(&simulation)),
            (0, String::new())
        );
    }
}

#[test]
fn births_within_a_step_have_their_own_time_and_their_own_part_of_it() {
    for dt in [0.1, 0.01] {
        let lines = [
            &format!("dt = {dt}"),
            "[particles.dots]\nemitter.rate = 37\nlifetime = 0.6\ncapacity = 30\nattributes = { clock = 0.0, born = -1.0, share = 0.0 }",
            "on_birth = 'born = time; position.x = time; velocity.y = 1.0;'\non_step = 'clock += dt; share = life;'",
        ];
        for mut simulation in on_both(&scene(&lines)) {
            let dots = elements_at(&mut simulation, 2.0);
            let [clock, born, share] =
                ["clock", "born", "share"].map(|name| attribute(&mut simulation, "dots", name));
            assert!(dots.len() > 20);
            for (index, dot) in dots.iter().enumerate() {
                let age = dot.position[1];
                [clock[index], 2.0 - born[index], 2.0 - dot.position[0] as f32]
                    .into_iter()
                    .for_each(|it| assert_near(it.into(), age, 1e-3));
                assert_near(share[index].into(), age / 0.6, 2.0 * dt);
            }
        }
    }
}

#[test]
fn a_look_lasts_once_it_is_set_and_until_no_script_sets_it() {
    let lines = [
        GRAVITY,
        "colliders.floor = { shape = 'plane', restitution = 0 }",
        "[particles.dots]\nradius = [0.1, 0.2]\ncolor = '#00ff00'\nemitter = { position = [0, 0, 1], burst = 40 }",
        "on_birth = 'if id % 2 == 0 { radius *= 2.0; color = color.gbr; opacity = 7.0; }'",
    ];
    let mut plain = scene(&lines);
    plain.edit(&[Command::remove("particles.dots.on_birth")]).unwrap();
    let plain = elements(&mut start(&plain, cpu()));
    for mut simulation in on_both(&scene(&lines)) {
        for (dot, plain) in elements_at(&mut simulation, 2.0).iter().zip(&plain) {
            let expected =
                if dot.id % 2 == 0 { (2.0, [1.0, 0.0, 0.0], 1.0) } else { (1.0, [0.0, 1.0, 0.0], 0.8) };
            assert_eq!((dot.color, dot.opacity), (expected.1, expected.2));
            [dot.radius.into(), dot.position[2]]
                .into_iter()
                .for_each(|size| assert_near(size, expected.0 * f64::from(plain.radius), 1e-3));
        }
        simulation.apply(Command::set("particles.dots.on_birth", "''")).unwrap();
        assert!(elements(&mut simulation).iter().all(|dot| dot.color == [0.0, 1.0, 0.0]));
    }
}

#[test]
fn a_contact_counts_once_and_sub_emitters_inherit_attributes() {
    let lines = [
        GRAVITY,
        "colliders.floor = { shape = 'plane', restitution = 0.8, position = [0, 0, 100] }",
        "[particles.balls]\nemitter = { shape = 'box', position = [0, 0, 101], size = [9, 0, 1], burst = 300 }",
        "attributes = { bounces = 0.0, spot = [0, 0, 0], heat = 1.0 }",
        "on_contact = 'bounces += 1.0; spot = contact; if bounces == 3.0 { die(); }'",
        "[particles.sparks]\ncapacity = 999\nemitter.trigger = { system = 'balls', count = 2 }",
        "attributes = { spot = [0, 0, 0], own = 5.0, bounces = 0.0, heat = [8, 9] }\non_birth = 'own += bounces;'",
        "palette = { by = 'attribute', attribute = 'own', range = [0, 8], colors = ['#000', '#f00'] }",
    ];
    for mut simulation in on_both(&scene(&lines)) {
        assert!(elements_at(&mut simulation, 3.0).is_empty());
        let sparks = Vec::from_iter(simulation.elements("sparks").wait().unwrap().iter());
        assert_eq!(attribute(&mut simulation, "sparks", "own"), [8.0; 600]);
        assert_eq!(attribute(&mut simulation, "sparks", "heat"), [8.0, 9.0].repeat(600));
        for (spark, spot) in sparks.iter().zip(attribute(&mut simulation, "sparks", "spot").chunks(3)) {
            assert_near(spot[0].into(), spark.position[0], 1e-5);
            assert_near(spot[2].into(), 100.01, 1e-3);
            assert!(spark.color[0] > 0.999);
        }
    }
}

#[test]
fn births_can_be_turned_away_and_a_fault_removes_only_its_particle() {
    let lines = [
        "[particles.dots]\ninitial = 'start.csv'\nemitter.burst = 96\nattributes.size = 1.0",
        "on_birth = 'if id % 2 == 1 { die(); }'\non_step = 'size = 1.0 / (f32(id) - 10.0 * step(0.5, time) + step(time, 0.4999));'",
    ];
    for mut simulation in on_both(&scene_with_start(&lines, &[[0.0; 6]; 4])) {
        simulation.burst("dots", &[[0.0; 3]], 10).unwrap();
        assert_eq!(
            Vec::from_iter(elements_at(&mut simulation, 0.2).iter().map(|dot| dot.id)),
            Vec::from_iter((0..110).step_by(2))
        );
        assert_eq!(warnings(&simulation), "");
        assert_eq!(elements_at(&mut simulation, 1.0).len(), 54);
        assert!(warnings(&simulation).contains("division by zero"));
    }
}

#[test]
fn far_from_the_origin_a_small_move_is_kept() {
    let lines = [
        "[particles.dot]\nemitter = { position = [500000.003, 0, 0], burst = 1 }\non_step = 'position.y += 0.001; position.x += 0.5;'",
    ];
    let dot = elements_at(&mut start(&scene(&lines), cpu()), 1.0)[0];
    assert!(position(&dot).distance(DVec3::new(500_030.003, 0.06, 0.0)) < 1e-4, "{dot:?}");
}

const SUMMING: &str = "attributes = { near = 0.0, pull = [0, 0, 0], mass = 0.0 }\non_birth = 'mass = random();'
    on_step = 'near = sum(1.0); pull = mean(other.mass * (other.position - position) / (other.distance + mass));'";

#[test]
fn sums_over_neighbors_are_those_of_brute_force() {
    let cloud = "[particles.dots]\ncapacity = 3000\nneighbor_radius = 0.7\nemitter = { shape = 'sphere', radius = 3, burst = 1500 }";
    for mut simulation in on_both(&scene(&[cloud, SUMMING])) {
        let dots = elements_at(&mut simulation, 0.05);
        let [near, pull, mass] =
            ["near", "pull", "mass"].map(|name| attribute(&mut simulation, "dots", name));
        for (index, dot) in dots.iter().enumerate() {
            let offsets = dots.iter().enumerate().map(|(other, it)| (other, position(it) - position(dot)));
            let offsets = offsets.filter(|(other, offset)| *other != index && offset.length() < 0.7);
            let terms = Vec::from_iter(offsets.map(|(other, offset)| {
                offset * f64::from(mass[other]) / (offset.length() + f64::from(mass[index]))
            }));
            let expected = terms.iter().sum::<DVec3>() / terms.len().max(1) as f64;
            assert_eq!(near[index], terms.len() as f32);
            assert!(glam::Vec3::from_slice(&pull[3 * index..]).as_dvec3().distance(expected) < 1e-5);
        }
    }
}

#[test]
fn a_clump_is_sampled_and_its_sums_are_weighed_up() {
    let clump =
        "[particles.dots]\ncapacity = 6000\nemitter = { shape = 'sphere', radius = 0.1, burst = 6000 }";
    let clump = scene(&[clump, SUMMING]);
    let hashes = [cpu().simd(Simd::Scalar), cpu().threads(3), gpu()].map(|options| {
        let mut simulation = start(&clump, options);
        simulation.step(1).unwrap();
        attribute(&mut simulation, "dots", "near")
            .into_iter()
            .for_each(|count| assert_near(count.into(), 5999.0, 12.0));
        hash(&simulation)
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_script_that_is_added_later_goes_through_snapshots_and_checkpoints() {
    let (plain, folder) = (
        scene(&[GRAVITY, "particles.dots = { lifetime = 1, emitter = { rate = 300, speed = 2 } }"]),
        tempfile::tempdir().unwrap(),
    );
    for [mut simulation, mut resumed] in
        [[cpu(), cpu()], [gpu(), gpu()]].map(|options| options.map(|it| start(&plain, it)))
    {
        simulation.step(20).unwrap();
        let (before, first_hash) = (simulation.snapshot().wait().unwrap(), hash(&simulation));
        simulation
            .apply(Command::set(
                "particles.dots.on_step",
                "'radius += 0.01 * random(); velocity += mean(other.offset);'",
            ))
            .unwrap();
        simulation.step(20).unwrap();
        simulation.save_checkpoint(folder.path().join("run")).unwrap();
        resumed.load_checkpoint(folder.path().join("run")).unwrap();
        [&mut simulation, &mut resumed].into_iter().for_each(|run| run.step(40).unwrap());
        assert_eq!(hash(&simulation), hash(&resumed));
        assert!(mean(elements(&mut resumed).iter().map(|dot| dot.radius.into())) > 0.1);
        simulation.restore(&before).unwrap();
        assert_eq!(hash(&simulation), first_hash);
    }
}

#[test]
#[ignore = "it fills several pages of a GPU"]
fn wide_particles_keep_their_events_and_attributes_across_pages() {
    let lines = [
        "[particles.dots]\nemitter = { burst = 1_700_000, velocity = [1, 0, 0] }\nattributes.tag = [0, 0, 0, 0]",
        "on_step = 'tag.w = f32(id); if id % 100000 == 7 && time > 0.02 { die(); }'",
        "[particles.marks]\ncapacity = 99\nemitter.trigger.system = 'dots'\nattributes.tag = [0, 0, 0, 0]",
    ];
    let mut simulation = start(&scene(&lines), gpu());
    let dots = elements_at(&mut simulation, 0.04);
    assert!(dots.len() == 1_700_000 - 17 && dots.iter().all(|dot| (dot.position[0] - 0.04).abs() < 1e-6));
    let tags = Vec::from_iter(attribute(&mut simulation, "marks", "tag").into_iter().skip(3).step_by(4));
    assert_eq!(tags, Vec::from_iter((0..17).map(|index| (100_000 * index + 7) as f32)));
}
