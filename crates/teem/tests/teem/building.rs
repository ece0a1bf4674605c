//! Scenes that are built from types and changed through handles, against the same scenes as text.

use serde_json::Value;
use teem::build::*;
use teem::internal::SceneSpec;
use teem::schema::key_path;
use teem::schema::to_toml;
use teem::{Command, Scene, Simulation, gallery};

use crate::support::{GRAVITY, assert_near, cpu, elements, elements_at, hash, on_both, scene, start};

fn reread(scene: &Scene) -> Scene {
    Scene::parse(&scene.to_toml()).unwrap()
}

fn puff() -> Particles {
    Particles::new().capacity(50).lifetime(1.0).emitter(PointEmitter::new().burst(50).speed([1.0, 2.0]))
}

/// The path and the value of each number, list and switch below `value`.
fn fields(value: &Value, path: Vec<String>) -> Vec<(Vec<String>, Value)> {
    match value {
        Value::Object(table) => table
            .iter()
            .flat_map(|(key, value)| fields(value, [&path[..], std::slice::from_ref(key)].concat()))
            .collect(),
        Value::String(_) => Vec::new(),
        _ => vec![(path, value.clone())],
    }
}

fn shrunk(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(shrunk).collect(),
        Value::Bool(is_on) => Value::Bool(!is_on),
        _ if value.is_f64() => value.as_f64().map(|number| 0.75 * number).into(),
        _ => value.clone(),
    }
}

fn is_same(one: &SceneSpec, other: &SceneSpec) -> bool {
    let [one, other] = [one, other].map(|SceneSpec { forces, colliders, stage, systems: it, .. }| {
        (forces, colliders, stage, &it.particles, &it.flock, &it.crowd, &it.cloth, &it.billiards)
    });
    one == other
}

#[test]
fn an_edit_of_any_field_in_the_gallery_gives_what_its_text_gives() {
    let mut edits = 0;
    for name in gallery::names() {
        let mut scene = Scene::load(name).unwrap();
        for (path, value) in fields(scene.values(), Vec::new()) {
            let before = scene.values().clone();
            match scene.set(&key_path(&path), to_toml(&shrunk(&value))) {
                Ok(()) => edits += 1,
                Err(_) => assert_eq!(scene.values(), &before),
            }
        }
        let text = reread(&scene);
        assert_eq!(scene.values(), text.values(), "{name}");
        assert!(is_same(&scene.spec_at(0.7).unwrap(), &text.spec_at(0.7).unwrap()), "{name}");
    }
    assert!(edits > 1000, "{edits}");
}

#[test]
fn a_built_scene_runs_as_its_text_does() {
    let mut built = Scene::new(Settings::new().seed(3)).unwrap();
    built.add("gravity", UniformForce::new([0.0, 0.0, -9.81])).unwrap();
    let ball = built.add("ball", SphereCollider::new(0.5).position([0.0, 0.0, -1.0])).unwrap();
    let heights = [-1.0, -0.6].map(|z| DriverValue::new([0.0, 0.0, z]));
    built.add("rise", KeyframesDriver::new(ball.position(), [0.0, 1.0], heights)).unwrap();
    built.add("puff", puff()).unwrap();
    let written = scene(&[
        "seed = 3",
        GRAVITY,
        "colliders.ball = { shape = 'sphere', radius = 0.5 }",
        "drivers.rise = { path = 'colliders.ball.position', times = [0, 1], values = [[0, 0, -1], [0, 0, -0.6]] }",
        "particles.puff = { capacity = 50, lifetime = 1, emitter = { burst = 50, speed = [1, 2] } }",
    ]);
    let hashes = [&built, &reread(&built), &written].map(|scene| {
        let mut simulation = start(scene, cpu());
        simulation.step(50).unwrap();
        hash(&simulation)
    });
    assert_eq!(hashes, [hashes[0]; 3]);
    assert!(built.add("ball", PlaneCollider::new()).unwrap_err().cause().contains("already"));
    assert!(built.remove(&ball).unwrap_err().to_string().contains("drivers.rise"));
}

#[test]
fn a_handle_does_what_a_command_does_and_is_refused_alike() {
    let ball = "# A ball.\ncolliders.ball = { shape = 'sphere', radius = 0.3, position = [0, 0, -0.6] }";
    let mut first = scene(&[GRAVITY, ball]);
    let (puff, ball) = (first.add("puff", puff()).unwrap(), first.handle::<SphereCollider>("ball").unwrap());
    let [mut by_handle, mut by_command] = [(); 2].map(|()| start(&first, cpu()));
    for step in 0..30 {
        let z = 0.015_625 * f64::from(step) - 0.5;
        by_handle.set(&ball.position(), [0.0, 0.0, z]).unwrap();
        by_handle.set(&ball.color(), Color::hex(0xFF_8000)).unwrap();
        by_handle.set(&puff.radius(), 0.05).unwrap();
        for (path, value) in [
            ("colliders.ball.position", &*format!("[0, 0, {z}]")),
            ("colliders.ball.color", "\"#ff8000\""),
            ("particles.puff.radius", "0.05"),
        ] {
            by_command.apply(Command::set(path, value)).unwrap();
        }
        by_handle.step(1).and(by_command.step(1)).unwrap();
    }
    let emitter = puff.emitter().variant::<PointEmitter>();
    by_handle.set(&emitter.stop(), 1.0).and(by_command.set(&emitter.stop(), 1.0)).unwrap();
    for (refusal, why) in [
        (by_handle.set(&ball.radius(), -1.0), "out of range"),
        (by_handle.set(&ball.position(), [f64::NAN; 3]), "not finite"),
        (by_handle.set(&puff.capacity(), 9_u64), "structural"),
        (by_handle.set(&emitter.start(), 2.0), "stops before it starts"),
        (by_handle.set(&puff.emitter().variant::<BoxEmitter>().size(), [1.0; 3]), "means nothing"),
    ] {
        assert!(refusal.as_ref().is_err_and(|error| error.cause().contains(why)), "{refusal:?}");
    }
    assert_eq!(hash(&by_handle), hash(&by_command));
    assert_eq!(by_handle.scene().to_toml(), by_command.scene().to_toml());
    assert!(by_handle.scene().to_toml().contains("# A ball.") && by_command.history().is_empty());
}

#[test]
fn a_system_that_is_added_starts_its_own_clock_and_leaves_the_others_alone() {
    let first = scene(&[GRAVITY, "flock.birds.count = 20"]);
    let mut alone = scene(&[GRAVITY]);
    alone.add("puff", puff()).unwrap();
    for ((mut running, mut unbroken), mut alone) in
        on_both(&first).into_iter().zip(on_both(&first)).zip(on_both(&alone))
    {
        running.advance_to(1.99).unwrap();
        let added = running.add("puff", puff()).unwrap();
        assert_eq!(running.elements("puff").wait().unwrap().len(), 50);
        running.advance_to(2.5).unwrap();
        let late = running.elements(added.key()).wait().unwrap();
        assert_eq!(Vec::from_iter(late.iter()), elements_at(&mut alone, 0.5));
        running.remove(&added).unwrap();
        running.advance_to(3.0).and(unbroken.advance_to(3.0)).unwrap();
        assert_eq!(hash(&running), hash(&unbroken));
    }
}

#[test]
fn snapshots_and_checkpoints_bring_back_the_systems_and_the_colliders_of_their_time() {
    let (first, folder) = (scene(&[GRAVITY, "flock.birds.count = 5"]), tempfile::tempdir().unwrap());
    let mut running = start(&first, cpu());
    running.step(7).unwrap();
    let early = running.snapshot().wait().unwrap();
    let far = PointEmitter::new().burst(50).position([5e5, 0.0, 0.0]);
    running.add("far", puff().emitter(far)).and(running.add("puff", puff())).unwrap();
    running.remove(&first.handle::<Flock>("birds").unwrap()).unwrap();
    let ball = running.add("ball", SphereCollider::new(0.3).position([0.0, 0.0, -1.0])).unwrap();
    running.step(5).unwrap();
    // The next step sweeps it through the puff.
    running.set(&ball.position(), [0.0, 0.0, 1.0]).unwrap();
    let (late, file) = (running.snapshot().wait().unwrap(), folder.path().join("state"));
    running.save_checkpoint(&file).unwrap();
    let finish = |simulation: &mut Simulation| simulation.step(20).map(|()| hash(simulation)).unwrap();
    let unbroken = finish(&mut running);

    running.restore(&early).unwrap();
    assert_eq!(Vec::from_iter(running.systems()), ["birds"]);
    running.restore(&late).unwrap();
    let mut resumed = start(&first, cpu());
    resumed.load_checkpoint(&file).unwrap();
    assert_eq!([finish(&mut running), finish(&mut resumed)], [unbroken; 2]);
}

#[test]
fn a_mesh_comes_from_memory_and_joins_a_running_scene() {
    let mut first =
        scene(&[GRAVITY, "particles.drop = { capacity = 1, emitter = { burst = 1, position = [0, 0, 1] } }"]);
    first.add_file("tray.obj", *b"v -9 0 -9\nv 9 0 -9\nv 0 0 9\nf 1 2 3\n");
    let mut simulation = start(&first, cpu());
    simulation.step(5).unwrap();
    assert!(simulation.add("lost", MeshCollider::new("absent.obj")).is_err());
    simulation.add("tray", MeshCollider::new("tray.obj").restitution(0.0)).unwrap();
    simulation.step(60).unwrap();
    assert_near(elements(&mut simulation)[0].position[2], 0.01, 1e-3);
}

#[test]
fn a_key_reads_as_it_was_written_or_else_as_its_default() {
    let mut scene = scene(&[
        "colliders.floor.shape = 'plane'",
        "colliders.crate = { shape = 'box', size = [1, 2, 3], rotation = [0, 0, 30], color = '#ff0000' }",
        "crowd.people.groups.all = {}",
    ]);
    let puff = scene.add("puff", puff()).unwrap();
    let boxes = Vec::from_iter(scene.handles::<BoxCollider>());
    assert_eq!((boxes.len(), boxes[0].key(), scene.handles::<Collider>().count()), (1, "crate", 2));
    assert_eq!(scene.get(&boxes[0].color()), Some(Color::hex(0xFF_0000)));
    assert_eq!(scene.get(&puff.lifetime()), Some(1.0.into()));
    assert_eq!(scene.get(&boxes[0].position()), Some([0.0; 3]));
    scene.put(&boxes[0].position(), [4.0, 5.0, 6.0]).unwrap();
    let bounds = scene.collider_bounds("crate").unwrap();
    assert_eq!(
        [bounds.center, bounds.size, bounds.rotation],
        [[4.0, 5.0, 6.0], [1.0, 2.0, 3.0], [0.0, 0.0, 30.0]]
    );
    assert_eq!(scene.collider_bounds("floor"), None);
    assert!(scene.handle::<SphereCollider>("crate").is_err());
    scene.remove(&puff).unwrap();
    assert!(scene.put(&puff.radius(), 0.1).unwrap_err().cause().contains("has no `puff`"));

    let crowd = scene.handle::<Crowd>("people").unwrap();
    assert_eq!(scene.get(&crowd.model()), Some(CrowdModel::Weiss));
    assert_eq!(
        [crowd.groups("all"), crowd.groups("absent")].map(|it| scene.get(&it.count())),
        [Some(100), None]
    );
    assert_eq!(scene.get(&crowd.hide_above()), None);
    assert_eq!(scene.get(&Handle::settings().dt()), Some(scene.dt()));
}

#[test]
fn a_crowds_layout_follows_its_scene() {
    let mut scene = scene(&[
        "crowd.people.plan = 'POLYGON ((0 0, 9 0, 9 5, 0 5, 0 0))'",
        "crowd.people.elevation = 3",
        "crowd.people.goals.desk.position = [8, 1]",
        "crowd.people.groups.all = { count = 2, area = 'POLYGON ((1 1, 3 1, 3 3, 1 3, 1 1))', goals = ['desk'] }",
    ]);
    let mut layout = scene.crowd_layout("people").unwrap();
    assert!(layout.start_areas().map(|area| (area.group, area.outline.len())).eq([("all", 5)]));
    assert!(layout.is_on_floor(0, [5.5, 1.5]) && !layout.is_in_wall(0, [5.5, 1.5]));
    scene.set("crowd.people.goals.desk.position", "[8, 4]").unwrap();
    scene.set("crowd.people.walls.pillar", "'POLYGON ((5 1, 6 1, 6 2, 5 2, 5 1))'").unwrap();
    layout.update(&scene).unwrap();
    assert!(
        layout.goals().map(|goal| goal.position).eq([[8.0, 4.0, 3.0]]) && layout.is_in_wall(0, [5.5, 1.5])
    );
    assert!(scene.crowd_layout("poeple").is_err_and(|error| error.to_string().contains("`people`")));
}
