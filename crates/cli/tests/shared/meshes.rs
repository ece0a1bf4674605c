//! Other people's meshes: through `teem check`, against the figures that other programs gave for them, and as targets.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use teem::internal::core::Folder;
use teem::{Backend, Options, Scene, Simulation};
use teem_geometry::{ModelSpec, Scatter, ScatterPoint};

const MESHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/meshes");

/// The figures are rounded to three decimals.
const TOLERANCE: f64 = 2e-3;

fn check(file: &str, options: &[&str]) -> Output {
    let mut teem = Command::new(env!("CARGO_BIN_EXE_teem"));
    teem.current_dir(MESHES).args(["check", "--json", file]).args(options).output().unwrap()
}

/// The numbers in some text, in order.
fn numbers(text: &str) -> Vec<f64> {
    let words = text.split(|letter: char| !letter.is_ascii_digit() && !"-.e".contains(letter));
    words.filter_map(|word| word.parse().ok()).collect()
}

fn meshes_under(folder: &Path, found: &mut BTreeSet<String>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            meshes_under(&path, found);
        } else if teem_geometry::is_mesh_file(path.to_str().unwrap()) {
            found.insert(path.strip_prefix(MESHES).unwrap().to_str().unwrap().replace('\\', "/"));
        }
    }
}

#[test]
fn every_mesh_gives_the_triangles_and_bounds_in_its_sources() {
    let sources = std::fs::read_to_string(Path::new(MESHES).join("SOURCES.md")).expect("../shared is there");
    let mut unlisted = BTreeSet::new();
    meshes_under(Path::new(MESHES), &mut unlisted);
    assert!(!unlisted.is_empty());

    for entry in sources.split("\n## ").skip(1) {
        let file = entry.lines().next().unwrap();
        assert!(unlisted.remove(file), "{file}");
        let facts = entry.lines().rfind(|line| line.starts_with("- ")).unwrap();
        let output = check(file, if facts.contains("at t = 0.5 s") { &["--at", "0.5"] } else { &[] });
        let complaint = String::from_utf8_lossy(&output.stderr);
        if facts.contains("KHR_draco") {
            assert!(
                output.status.code() == Some(2) && complaint.to_lowercase().contains("draco"),
                "{complaint}"
            );
            continue;
        }
        assert!(output.status.success(), "{file}: {complaint}");
        let description: Value = serde_json::from_slice(&output.stdout).unwrap();

        let (counts, bounds) = facts.split_once("bounds").unwrap();
        let triangles = numbers(counts.rsplit_once(" triangles").unwrap().0).pop();
        assert_eq!(description["triangles"].as_f64(), triangles, "{file}");
        let (got, wanted) = (numbers(&description["bounds"].to_string()), numbers(bounds));
        assert!(
            (0..6).all(|at| (got[at] - wanted[at]).abs() <= TOLERANCE),
            "{file}: {got:?}, not {wanted:?}"
        );
    }
    assert_eq!(unlisted, BTreeSet::new());
}

#[test]
fn particles_gather_on_the_walking_cesium_man() {
    let file = format!("{MESHES}/gltf/CesiumMan.glb");
    let man = Scatter::load(&ModelSpec::named(&file), &Folder(Default::default())).unwrap();
    let toml = format!(
        "version = 1\nforces.stir.type = 'curl-noise'\n[particles.p]\ncapacity = 4000\ntarget.model = '{file}'
        emitter = {{ shape = 'sphere', radius = 5, burst = 4000, speed = 3 }}"
    );
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut simulation =
            Simulation::new(Scene::parse(&toml).unwrap(), Options::default().backend(backend)).unwrap();
        for time in [3.0, 3.5, 4.0, 4.1] {
            simulation.advance_to(time).unwrap();
            let pose = man.figure.pose(time);
            let particles = simulation.elements("p").wait().unwrap();
            let near = particles.iter().filter(|particle| {
                let ScatterPoint { corners, weights: [u, v], .. } = man.point(particle.id);
                let [a, b, c] = corners.map(|corner| pose.positions[corner as usize]);
                let spot = (a + (b - a) * u + (c - a) * v).as_dvec3();
                spot.distance(particle.position.into()) < 0.01 * f64::from(pose.bounds().size().max_element())
            });
            assert_eq!(near.count(), 4000, "at {time} s on the {backend}");
        }
    }
}
