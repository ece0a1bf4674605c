//! Real garments and a real figure, from the shared folder.

#[path = "teem/cloth/crossings.rs"]
mod crossings;

use crossings::{cloth_surface, crossings, posed};
use teem::{Backend, Options, Scene, Simulation};
use teem_geometry::ModelSpec;

const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared");

fn start(path: &str, backend: Backend) -> Simulation {
    Simulation::new(
        Scene::load(format!("{SHARED}/{path}")).unwrap(),
        Options::default().backend(backend).threads(1),
    )
    .unwrap()
}

fn assert_cape_stays_clear(backend: Backend, stride: u64) {
    let body = ModelSpec::named("meshes/gltf/CesiumMan.glb").load(&teem_core::Folder(SHARED.into())).unwrap();
    let mut simulation = start("scenes/cape.toml", backend);
    while simulation.steps() < 240 {
        simulation.step(stride).unwrap();
        let (cape, body) = (cloth_surface(&mut simulation, "cape"), posed(&body, simulation.time()));
        assert_eq!(crossings((&cape.0, &cape.1), (&body.0, &body.1)), 0, "at {} s", simulation.time());
    }
}

#[test]
fn a_cape_never_crosses_the_figure_that_wears_it() {
    assert_cape_stays_clear(Backend::Cpu, 3);
}

#[test]
#[ignore = "a software GPU takes minutes"]
fn nor_does_it_on_the_gpu() {
    assert_cape_stays_clear(Backend::Gpu, 1);
}

#[test]
fn a_dress_with_slivers_hangs_without_tearing() {
    let mut simulation = start("faults/physics/dress.toml", Backend::Cpu);
    simulation.advance_to(0.5).unwrap();
    let measures = &simulation.summary().wait().unwrap().systems[0].measures;
    assert!(measures["torn"] == 0.0 && measures["max_strain"] < 0.1, "{measures:?}");
}
